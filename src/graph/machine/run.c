/* The interpreter. The handlers of typed instructions come from the tables in bytecode.h. */
#include "graph/machine/waits.h"
#include "reflect/replication.h"

/* A register's bytes hold different types in turn, so they are read and written by copying. */
#define LOADER(T) \
    static inline T load_##T(const void *at) { \
        T value; \
        memcpy(&value, at, sizeof value); \
        return value; \
    }
#define STORER(T) \
    static inline void store_##T(void *at, T value) { \
        memcpy(at, &value, sizeof value); \
    }
#define ACCESSORS(T) LOADER(T) STORER(T)
ACCESSORS(int32_t)
ACCESSORS(float)
STORER(double)
ACCESSORS(_Bool)
ACCESSORS(TrpHandle)
LOADER(TrpVec3)
LOADER(TrpArray)
#define LOAD(T, at) TRP_JOIN_(load_, T)(at)
#define STORE(T, at, value) TRP_JOIN_(store_, T)(at, value)

/* Hides a value's origin, so that the compiler keeps the code around it as it is written. */
static inline uintptr_t opaque(uintptr_t value) {
#ifdef __GNUC__
    __asm__("" : "+r"(value));
#endif
    return value;
}

static inline int32_t divide_by_constant(uintptr_t bits, const TrpInstruction *pc) {
    int32_t x = (int32_t)bits;
    return (int32_t)((int64_t)x * pc->multiplier >> pc->shift) + (x < 0);
}

/* Lemire's method: the product with the reciprocal wraps to the fraction of x / c, and that times c
 * is the remainder. It is exact for every x of 32 bits. */
static inline int32_t remainder_of(uintptr_t x, const TrpInstruction *pc) {
    uint64_t fraction = x * pc->reciprocal, divisor = (uint32_t)pc->c;
#ifdef __SIZEOF_INT128__
    return (int32_t)((__uint128_t)fraction * divisor >> 64);
#else
    return (int32_t)(((fraction >> 32) * divisor + ((uint32_t)fraction * divisor >> 32)) >> 32);
#endif
}

static inline int32_t modulo_by_constant(uintptr_t bits, const TrpInstruction *pc) {
    return TRP_UNLIKELY((int32_t)bits < 0) ? -remainder_of(0 - (uint32_t)bits, pc)
                                           : remainder_of(bits, pc);
}

static inline int32_t multiply_add_int32_t(int32_t x, int32_t y, int32_t term) {
    return TRP_WRAP(TRP_WRAP(x, *, y), +, term);
}

static inline float multiply_add_float(float x, float y, float term) {
    float product = x * y;
    return product + term;
}

/* What an instruction gives when its target is null, has ended, or lacks the interface. */
static void miss_target(TrpFrame *frame, const TrpInstruction *pc) {
    char *registers = frame->registers;
    TrpHandle handle = LOAD(TrpHandle, registers + pc->b);
    if (pc->op >= TRP_OP_CALL_C) {
        trp_clear_result(pc->function, registers + pc->a);
    } else if (pc->op >= TRP_OP_MOVE_1 && (pc->op - TRP_OP_MOVE_1) % TRP_COPY_FORM_COUNT ==
                                              TRP_OP_GET_FIELD_1 - TRP_OP_MOVE_1) {
        memset(registers + pc->a, 0, (size_t)pc->d);
    }
    if (pc->op >= TRP_OP_CALL) {
        STORE(bool, registers + pc->d, false);
    }
    if (pc->op != TRP_OP_CALL || !trp_resolve_(frame->machine->world, handle & ~TRP_UNFIT_)) {
        trp_fault_of_target(frame, pc);
    }
}

static bool calls_own_data(const TrpFrame *frame, const TrpInstruction *pc) {
    return pc->op >= TRP_OP_CALL_C && pc->b == TRP_SELF_REGISTER && trp_is_data(frame->self) &&
           (!pc->function->is_static || pc->function->overridable);
}

static void unwind(TrpMachine *machine) {
    for (bool last = false; !last; machine->top = machine->top->caller) {
        TrpFrame *frame = machine->top;
        trp_registers_release(machine->world, frame->body, frame->registers, 0, UINT32_MAX);
        trp_clear_result(frame->body->function, frame->block);
        last = frame->called_by == TRP_FROM_C;
    }
}

/* A jump of its own at the end of each handler predicts better than one shared switch. */
#if defined(__GNUC__) && !defined(__wasm__) && !defined(TRP_DISPATCH_BY_SWITCH)
#pragma GCC diagnostic ignored "-Wpedantic"
#define DISPATCH_BY_ADDRESS
#define DISPATCH goto *handlers[pc->op]
#else
#define DISPATCH goto dispatch
#endif

/* clang-format off */

#define A (r + pc->a)
#define B (r + pc->b)
#define C (r + pc->c)
#define D (r + pc->d)
#define OWN(offset) ((char *)frame->self + (offset))
#define FIELD(offset) ((char *)target + (offset))
#define STEP pc++; DISPATCH
#define DESTINATION ((const TrpInstruction *)(const void *)((const char *)pc + pc->d))
#define JUMP pc = DESTINATION; DISPATCH
/* A loop most often goes back to where it went last. Taking that from `loop_start`, and only
 * checking it, lets the processor begin the next round before it has read the jump. */
#define LOOP \
    if (TRP_UNLIKELY(opaque((uintptr_t)DESTINATION) != (uintptr_t)loop_start)) { goto new_loop; } \
    pc = loop_start; \
    DISPATCH
#define STEP_IF(condition) if (condition) { STEP; } JUMP
#define SPEND(steps) \
    if (TRP_UNLIKELY((machine->fuel -= (steps)) < 0)) { \
        if (!trp_machine_refuel(machine, pc->node)) { goto stop; } \
        FORGET; \
    }
/* `target` is the object that was reached last, and most often the one that is wanted next. */
#define NEED_TARGET if (target->handle_ != LOAD(TrpHandle, B)) { goto find_target; }

#define LAST(T) LAST_##T
#define LAST_int32_t ((int32_t)last_int)
#define LAST_float last_x
#define LAST_TrpVec3 trp_vec3(last_x, last_y, last_z)
#define KEEP_int32_t(value) last_int = (uint32_t)(value)
#define KEEP_float(value) last_x = (value)
/* Follows a call. Without it, the compiler would keep the accumulator in memory for the call's sake. */
#define FORGET last_x = last_y = last_z = 0; last_int = 0

#define WITH(T, left, right, outcome) { T x = left, y = right; outcome; }
#define PUT(T, into, expression) KEEP_##T(expression); STORE(T, into, LAST(T)); STEP
/* The five forms whose sources are registers, a constant or the accumulator. */
#define BINARY(name, T, outcome) \
    HANDLER(name): WITH(T, LOAD(T, B), LOAD(T, C), outcome) \
    HANDLER(name##_B): WITH(T, LAST(T), LOAD(T, C), outcome) \
    HANDLER(name##_C): WITH(T, LOAD(T, B), LAST(T), outcome) \
    HANDLER(name##_K): WITH(T, LOAD(T, B), LOAD(T, &pc->c), outcome) \
    HANDLER(name##_K_B): WITH(T, LAST(T), LOAD(T, &pc->c), outcome)

#define UPDATE(T, field, right, expression) \
    WITH(T, LOAD(T, field), LOAD(T, right), PUT(T, field, expression))
#define ARITHMETIC(name, T, expression) \
    BINARY(name, T, PUT(T, A, expression)) \
    HANDLER(name##_OWN): UPDATE(T, OWN(pc->a), C, expression) \
    HANDLER(name##_OWN_K): UPDATE(T, OWN(pc->a), &pc->c, expression) \
    HANDLER(name##_FIELD): NEED_TARGET UPDATE(T, FIELD(pc->a), C, expression) \
    HANDLER(name##_FIELD_K): NEED_TARGET UPDATE(T, FIELD(pc->a), &pc->c, expression)

#define MULTIPLY_ADD(name, T, d_is_register) \
    BINARY(name, T, PUT(T, A, multiply_add_##T(x, y, LOAD(T, (d_is_register) ? D : (const char *)&pc->d))))

#define COMPARISON(name, T, expression) \
    HANDLER(name): WITH(T, LOAD(T, B), LOAD(T, C), STORE(bool, A, expression); STEP) \
    HANDLER(name##_K): WITH(T, LOAD(T, B), LOAD(T, &pc->c), STORE(bool, A, expression); STEP) \
    BINARY(UNLESS_##name, T, STEP_IF(expression))

#define DIVISION(name, expression, by_constant) \
    HANDLER(name): { \
        int32_t x = LOAD(int32_t, B), y = LOAD(int32_t, C); \
        if (TRP_UNLIKELY(!y)) { goto divided_by_zero; } \
        int32_t quotient = y == -1 ? TRP_WRAP(0, -, x) : x / y; \
        PUT(int32_t, A, expression); \
    } \
    HANDLER(name##_K): PUT(int32_t, A, by_constant((uint32_t)LOAD(int32_t, B), pc)); \
    HANDLER(name##_K_B): PUT(int32_t, A, by_constant(last_int, pc));

/* Both sources are read whole first, since a repeated number may be part of the destination.
 * Only vec3s are chained. */
#define LANE_B(i) LOAD(float, B + (size_t)(i) * pc->b_stride)
#define LANE_C(i) LOAD(float, C + (size_t)(i) * pc->c_stride)
#define VECTOR_OP(name, operator) \
    HANDLER(name): \
        last_x = LANE_B(0) operator LANE_C(0); \
        last_y = LANE_B(1) operator LANE_C(1); \
        if (pc->d == 2) { goto put_two_floats; } \
        last_z = LANE_B(2) operator LANE_C(2); \
        if (pc->d == 4) { PUT_LANE(3, LANE_B(3) operator LANE_C(3)); } \
        PUT_VEC3; \
    HANDLER(name##_B): \
        if (!pc->b_stride) { last_y = last_z = last_x; } \
        last_x = last_x operator LANE_C(0); \
        last_y = last_y operator LANE_C(1); \
        last_z = last_z operator LANE_C(2); \
        PUT_VEC3; \
    HANDLER(name##_C): \
        if (!pc->c_stride) { last_y = last_z = last_x; } \
        last_x = LANE_B(0) operator last_x; \
        last_y = LANE_B(1) operator last_y; \
        last_z = LANE_B(2) operator last_z; \
        PUT_VEC3;
#define PUT_LANE(i, value) STORE(float, A + (i) * sizeof(float), value)
#define PUT_VEC3 PUT_LANE(0, last_x); PUT_LANE(1, last_y); PUT_LANE(2, last_z); STEP
#define VECTOR_MEASURE(name, expression) \
    HANDLER(name): WITH(TrpVec3, LOAD(TrpVec3, B), LOAD(TrpVec3, C), PUT(float, A, expression))

#define UNARY_OP(name, R, T, expression) \
    HANDLER(name): { T x = LOAD(T, B); PUT(R, A, expression); } \
    HANDLER(name##_B): { T x = LAST(T); PUT(R, A, expression); }

#define TWINNED_HANDLERS \
    TRP_ARITHMETIC(ARITHMETIC) TRP_MULTIPLY_ADDS(MULTIPLY_ADD) TRP_COMPARISONS(COMPARISON) \
    TRP_DIVISIONS(DIVISION) TRP_VECTOR_OPS(VECTOR_OP) TRP_VECTOR_MEASURES(VECTOR_MEASURE) \
    TRP_UNARY_OPS(UNARY_OP)

/* A copy of no fixed size is a call. */
#define COPIED(name) if (TRP_OP_MOVE_##name == TRP_OP_MOVE_ANY) { FORGET; } STEP
#define COPY(name, size) \
    op_MOVE_##name: memmove(A, B, size); COPIED(name); \
    op_CONSTANT_##name: memcpy(A, pc->constant, size); COPIED(name); \
    op_GET_OWN_##name: memcpy(A, OWN(pc->c), size); COPIED(name); \
    op_GET_FIELD_##name: NEED_TARGET memcpy(A, FIELD(pc->c), size); COPIED(name); \
    op_SET_OWN_##name: memcpy(OWN(pc->a), C, size); COPIED(name); \
    op_SET_FIELD_##name: NEED_TARGET memcpy(FIELD(pc->a), C, size); COPIED(name); \
    op_ARGUMENT_##name: memcpy(A, frame->block + pc->b, size); COPIED(name); \
    op_RESULT_##name: if (frame->block) { memcpy(frame->block + pc->a, B, size); } COPIED(name); \
    op_ITEM_##name: { \
        TrpArray array = LOAD(TrpArray, B); \
        uint32_t index = (uint32_t)LOAD(int32_t, C); \
        if (TRP_UNLIKELY(index >= array.count)) { goto op_SERVICE; } \
        memcpy(A, (char *)array.items + (size_t)index * (size), size); \
        COPIED(name); \
    }

/* No reference has its handle. Data has the handle 0, and so would be taken for any null target. */
static const TrpObject no_target = {.handle_ = UINT64_MAX};

TRP_NEVER_INLINE void run(TrpMachine *machine, const TrpInstruction *pc, TrpObject *target) {
    TrpFrame *frame = machine->top;
    char *r = frame->registers;
    const TrpCallable *callable;
    const TrpInstruction *loop_start = pc;
    /* These four are the accumulator. The int's bits fill a word, so that no step widens them. */
    uintptr_t last_int = 0;
    float last_x = 0, last_y = 0, last_z = 0;

#ifdef DISPATCH_BY_ADDRESS
    static const void *const handlers[] = {
#define TRP_OP(name) [TRP_OP_##name] = &&op_##name,
        TRP_TWINNED_OPS TRP_OTHER_OPS
#undef TRP_OP
#define TRP_OP(name) [TRP_OP_FIRST_TWIN + TRP_OP_##name] = &&twin_##name,
        TRP_TWINNED_OPS
    };
    DISPATCH;
#define HANDLER(name) twin_##name
    TWINNED_HANDLERS
#undef HANDLER
#else
dispatch:
    switch (pc->op) {
#define TRP_OP(name) case TRP_OP_##name: goto op_##name;
        TRP_TWINNED_OPS TRP_OTHER_OPS
#undef TRP_OP
/* With one shared jump, a second copy would gain nothing. */
#define TRP_OP(name) case TRP_OP_FIRST_TWIN + TRP_OP_##name: goto op_##name;
        TRP_TWINNED_OPS
    }
    return;
#endif

#define HANDLER(name) op_##name
    TWINNED_HANDLERS
    TRP_COPY_SIZES(COPY)

put_two_floats: PUT_LANE(0, last_x); PUT_LANE(1, last_y); STEP;
op_NOT: STORE(bool, A, !LOAD(bool, B)); STEP;
op_FLOAT_TO_DOUBLE: STORE(double, A, LOAD(float, B)); STEP;
op_ZERO: memset(A, 0, (size_t)pc->d); FORGET; STEP;

op_JUMP: JUMP;
op_IF: STEP_IF(!LOAD(bool, B));
op_UNLESS: STEP_IF(LOAD(bool, B));
op_GO: SPEND(pc->c) JUMP;
op_NEXT: {
    int32_t index = LOAD(int32_t, A);
    if (TRP_UNLIKELY(index >= LOAD(int32_t, B))) { STEP; }
    STORE(int32_t, A, index + 1);
    SPEND(pc->c)
    LOOP;
}
new_loop: loop_start = DESTINATION; JUMP;
op_SHARED:
    if (LOAD(int32_t, A)) { STEP; }
    STORE(int32_t, A, pc->d);
    JUMP;
op_SHARED_END:
    /* `d` leads to the start of the shared code, and `a` holds the jump that led there. */
    pc = (const TrpInstruction *)(const void *)((const char *)pc + pc->d - LOAD(int32_t, A));
    STEP;

op_INLINED:
    callable = trp_kind_callable(frame->self->kind_, pc->body->function);
    if (TRP_UNLIKELY(!callable || callable->call != trp_graph_call ||
                     ((const TrpEntry *)callable->data)->body != pc->body)) {
        pc = DESTINATION - 2; /* the call */
        DISPATCH;
    }
    SPEND(pc->c)
    JUMP;

op_CAST: {
    TrpObject *object = trp_resolve_(machine->world, LOAD(TrpHandle, B));
    if (object && trp_kind_is_a(object->kind_, pc->cls)) {
        target = object;
        STORE(TrpHandle, A, object->handle_);
        STEP;
    }
    STORE(TrpHandle, A, 0);
    JUMP;
}
op_CAST_CLASS: {
    const TrpClass *cls;
    memcpy(&cls, B, sizeof cls);
    cls = trp_class_is_a(cls, pc->cls) ? cls : NULL;
    memcpy(A, &cls, sizeof cls);
    STEP_IF(cls);
}

op_CALL_STATIC:
    frame->at = pc;
    pc->function->callable.call(frame->self, A, &pc->function->callable);
    goto called;
op_CALL_C:
    NEED_TARGET
    callable = &pc->function->callable;
call_c:
    frame->at = pc;
    callable->call(target, A, callable);
called:
    SPEND(TRP_CALL_STEPS)
    FORGET;
    STEP;
op_CALL_PARENT:
    NEED_TARGET
    callable = trp_past_route(trp_kind_callable(&frame->body->cls->parent->kind, pc->function));
    goto call;
op_CALL:
    NEED_TARGET
    callable = trp_kind_callable(target->kind_, pc->function);
call: {
    STORE(bool, D, callable != NULL);
    if (callable && callable->call != trp_graph_call) { goto call_c; }
    const TrpEntry *entry = callable ? callable->data : NULL;
    if (!entry || !entry->body) {
        trp_clear_result(pc->function, A);
        FORGET;
        STEP;
    }
    SPEND(entry->body->steps)
    frame->at = pc;
    bool waits = entry->awaited || pc->op == TRP_OP_CALL_PARENT;
    frame = trp_machine_push(machine, entry->body, target, A,
                             waits ? TRP_CALLER_WAITS : TRP_CALLER_GOES_ON);
    if (!frame) { goto stop; }
    FORGET;
    r = frame->registers;
    pc = entry->body->code[machine->debugger ? TRP_TRACED : TRP_FAST];
    DISPATCH;
}
op_CALL_CLASS: {
    const TrpInstruction *code = trp_call_on_data(frame, pc);
    if (!code) { goto called; }
    frame = machine->top;
    r = frame->registers;
    pc = code;
    SPEND(0)
    FORGET;
    DISPATCH;
}
op_SERVICE:
    frame->at = pc;
    pc->service->run(frame, pc);
    SPEND(1)
    FORGET;
    STEP;

op_WAIT: {
    SPEND(frame->body->steps)
    frame->at = pc;
    TrpWaited waited = pc->waiter->begin(machine);
    if (waited == TRP_GOES_ON) { goto called; }
    if (waited == TRP_LEFT_TO_C) { return; }
    frame = machine->top;
    goto returned;
}
op_RETURN:
    machine->fuel -= pc->c;
    if (TRP_UNLIKELY(frame->body->owned.count)) {
        trp_registers_release(machine->world, frame->body, r, 0, UINT32_MAX);
    }
    machine->top = frame->caller;
    if (frame->called_by == TRP_FROM_C) { return; }
    frame = frame->caller;
returned:
    FORGET;
    r = frame->registers;
    pc = frame->at;
    STEP;

find_target: {
    TrpObject *object = trp_resolve_(machine->world, LOAD(TrpHandle, B));
    if (TRP_UNLIKELY(!object)) {
        if (calls_own_data(frame, pc)) { goto op_CALL_CLASS; }
        miss_target(frame, pc);
        FORGET;
        STEP;
    }
    target = object;
    DISPATCH;
}
divided_by_zero:
    trp_fault_of_division(frame, pc);
    STORE(int32_t, A, 0);
    FORGET;
    STEP;
stop:
    unwind(machine);
}

/* clang-format on */

static bool may_start(TrpMachine *machine, const TrpBody *body) {
    if (machine->nesting > TRP_DEEPEST_NESTING) {
        trp_machine_stop(machine, body->event_node,
                         "events set one another off 48 deep, and were stopped; look for one that "
                         "leads back to itself");
    }
    return trp_machine_refuel(machine, body->event_node);
}

void trp_machine_go_on(TrpMachine *machine, const TrpInstruction *pc) {
    if (TRP_UNLIKELY(machine->fuel < 0 || machine->nesting > TRP_DEEPEST_NESTING) &&
        !may_start(machine, machine->top->body)) {
        unwind(machine);
    } else {
        TrpObject *self = machine->top->self;
        run(machine, pc, trp_is_data(self) ? (TrpObject *)&no_target : self);
    }
}

TRP_NEVER_INLINE void refuse_call(const TrpObject *self, const TrpEntry *entry, void *block) {
    trp_clear_result(entry->function, block);
    if (!self->kind_->world && self->kind_->cls && entry->function) {
        (void)trp_error(trp_log_of(self), TRP_BAD_CALL, TRP_NOWHERE,
                        "%s's '%s' is a graph, which needs a world; call it on trp_defaults_in, "
                        "not on trp_defaults",
                        self->kind_->cls->name, entry->function->name);
    }
}

void trp_graph_call(TrpObject *self, void *block, const TrpCallable *callable) {
    const TrpEntry *entry = callable->data;
    const TrpBody *body = entry->body;
    TrpWorld *world = self->kind_->world;
    TrpMachine *machine =
        body && world && trp_check_serial(world, "running a graph") ? trp_machine_of(world) : NULL;
    if (TRP_UNLIKELY(!machine)) {
        refuse_call(self, entry, block);
        return;
    }
    trp_machine_enter(machine);
    if (TRP_UNLIKELY(!trp_machine_push(machine, body, self, block, TRP_FROM_C))) {
        trp_clear_result(entry->function, block);
    } else if (TRP_UNLIKELY((machine->fuel -= body->steps) < 0 ||
                            machine->nesting > TRP_DEEPEST_NESTING || machine->debugger ||
                            trp_is_data(self))) {
        trp_machine_go_on(machine, body->code[trp_flavour_of(machine, body, self)]);
    } else {
        run(machine, body->code[TRP_FAST], self);
    }
    trp_machine_leave(machine);
}
