/* The interpreter. The handlers of typed instructions come from the tables in bytecode.h. */
#include "graph/machine/services.h"

/* A register's bytes hold different types in turn, so they are read and written by copying. */
#define ACCESSORS(T) \
    static inline T load_##T(const void *at) { \
        T value; \
        memcpy(&value, at, sizeof value); \
        return value; \
    } \
    static inline void store_##T(void *at, T value) { \
        memcpy(at, &value, sizeof value); \
    }
ACCESSORS(int32_t)
ACCESSORS(float)
ACCESSORS(double)
ACCESSORS(_Bool)
ACCESSORS(TrpHandle)
#define LOAD(T, at) TRP_JOIN_(load_, T)(at)
#define STORE(T, at, value) TRP_JOIN_(store_, T)(at, value)

static inline int32_t divide_by_constant(int32_t x, const TrpInstruction *pc) {
    uint32_t size = x < 0 ? 0 - (uint32_t)x : (uint32_t)x;
    int32_t quotient = (int32_t)((uint64_t)size * pc->multiplier >> pc->shift);
    return x < 0 ? -quotient : quotient;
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
#define TRP_OP(name) &&op_##name,
#define DISPATCHER \
    static const void *const handlers[] = {TRP_EVERY_OP}; \
    DISPATCH
#define DISPATCH goto *handlers[pc->op]
#else
#define TRP_OP(name) \
    case TRP_OP_##name: \
        goto op_##name;
#define DISPATCHER \
    dispatch: \
    switch (pc->op) { TRP_EVERY_OP } \
    return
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
#define JUMP pc = (const TrpInstruction *)(const void *)((const char *)pc + pc->d); DISPATCH
#define STEP_IF(condition) if (condition) { STEP; } JUMP
#define SPEND(steps) \
    if (TRP_UNLIKELY((machine->fuel -= (steps)) < 0) && \
        !trp_machine_refuel(machine, pc->node)) { goto stop; }
/* `target` is the object that was reached last, and most often the one that is wanted next. */
#define NEED_TARGET if (target->handle_ != LOAD(TrpHandle, B)) { goto find_target; }

#define COMPUTE(T, into, left, right, expression) { \
    T x = LOAD(T, left), y = LOAD(T, right); \
    STORE(T, into, expression); \
    STEP; \
}
#define ARITHMETIC(name, T, expression) \
    op_##name: COMPUTE(T, A, B, C, expression) \
    op_##name##_K: COMPUTE(T, A, B, &pc->c, expression) \
    op_##name##_OWN: COMPUTE(T, OWN(pc->a), OWN(pc->a), C, expression) \
    op_##name##_OWN_K: COMPUTE(T, OWN(pc->a), OWN(pc->a), &pc->c, expression) \
    op_##name##_FIELD: NEED_TARGET COMPUTE(T, FIELD(pc->a), FIELD(pc->a), C, expression) \
    op_##name##_FIELD_K: NEED_TARGET COMPUTE(T, FIELD(pc->a), FIELD(pc->a), &pc->c, expression)

#define COMPARE(T, right, outcome) { T x = LOAD(T, B), y = LOAD(T, right); outcome; }
#define COMPARISON(name, T, expression) \
    op_##name: COMPARE(T, C, STORE(bool, A, expression); STEP) \
    op_##name##_K: COMPARE(T, &pc->c, STORE(bool, A, expression); STEP) \
    op_UNLESS_##name: COMPARE(T, C, STEP_IF(expression)) \
    op_UNLESS_##name##_K: COMPARE(T, &pc->c, STEP_IF(expression))

#define DIVISION(name, expression) \
    op_##name: { \
        int32_t x = LOAD(int32_t, B), y = LOAD(int32_t, C); \
        if (TRP_UNLIKELY(!y)) { goto divided_by_zero; } \
        int32_t quotient = y == -1 ? TRP_WRAP(0, -, x) : x / y; \
        STORE(int32_t, A, expression); \
        STEP; \
    } \
    op_##name##_K: { \
        int32_t x = LOAD(int32_t, B), y = pc->c, quotient = divide_by_constant(x, pc); \
        (void)y; \
        STORE(int32_t, A, expression); \
        STEP; \
    }

/* Both sources are read whole first, since a repeated number may be part of the destination. */
#define VECTOR_OP(name, expression) \
    op_##name: { \
        float results[4]; \
        for (size_t i = 0; i < (size_t)pc->d; i++) { \
            float x = LOAD(float, B + i * pc->b_stride), y = LOAD(float, C + i * pc->c_stride); \
            results[i] = expression; \
        } \
        memcpy(A, results, 2 * sizeof(float)); \
        for (size_t i = 2; i < (size_t)pc->d && i < 4; i++) { \
            STORE(float, A + i * sizeof(float), results[i]); \
        } \
        STEP; \
    }

#define UNARY_OP(name, R, T, expression) \
    op_##name: { T x = LOAD(T, B); STORE(R, A, expression); STEP; }

#define COPY(name, size) \
    op_MOVE_##name: memmove(A, B, size); STEP; \
    op_CONSTANT_##name: memcpy(A, pc->constant, size); STEP; \
    op_GET_OWN_##name: memcpy(A, OWN(pc->c), size); STEP; \
    op_GET_FIELD_##name: NEED_TARGET memcpy(A, FIELD(pc->c), size); STEP; \
    op_SET_OWN_##name: memcpy(OWN(pc->a), C, size); STEP; \
    op_SET_FIELD_##name: NEED_TARGET memcpy(FIELD(pc->a), C, size); STEP; \
    op_ARGUMENT_##name: memcpy(A, frame->block + pc->b, size); STEP; \
    op_RESULT_##name: if (frame->block) { memcpy(frame->block + pc->a, B, size); } STEP;

#define MULTIPLY_ADD(factor, term) { \
    float product = LOAD(float, B) * LOAD(float, factor); \
    STORE(float, A, product + LOAD(float, term)); \
    STEP; \
}

void trp_machine_run(TrpMachine *machine, const TrpInstruction *pc) {
    TrpFrame *frame = machine->top;
    TrpObject *target = frame->self;
    char *r = frame->registers;
    const TrpCallable *callable;
    DISPATCHER;

    TRP_ARITHMETIC(ARITHMETIC)
    TRP_COMPARISONS(COMPARISON)
    TRP_DIVISIONS(DIVISION)
    TRP_VECTOR_OPS(VECTOR_OP)
    TRP_UNARY_OPS(UNARY_OP)
    TRP_COPY_SIZES(COPY)

op_MULTIPLY_ADD: MULTIPLY_ADD(C, D)
op_MULTIPLY_ADD_KR: MULTIPLY_ADD(&pc->c, D)
op_MULTIPLY_ADD_RK: MULTIPLY_ADD(C, &pc->d)
op_MULTIPLY_ADD_KK: MULTIPLY_ADD(&pc->c, &pc->d)
op_UNLESS_REMAINDER: {
    int32_t x = LOAD(int32_t, B);
    STEP_IF(x - divide_by_constant(x, pc) * pc->c == pc->a);
}
op_ZERO: memset(A, 0, (size_t)pc->d); STEP;

op_JUMP: JUMP;
op_IF: STEP_IF(!LOAD(bool, B));
op_UNLESS: STEP_IF(LOAD(bool, B));
op_GO: SPEND(pc->c) JUMP;
op_NEXT: {
    int32_t index = LOAD(int32_t, A);
    if (TRP_UNLIKELY(index >= LOAD(int32_t, B))) { STEP; }
    STORE(int32_t, A, index + 1);
    SPEND(pc->c)
    JUMP;
}
op_SHARED:
    if (LOAD(int32_t, A)) { STEP; }
    STORE(int32_t, A, pc->d);
    JUMP;
op_SHARED_END:
    /* `d` leads to the start of the shared code, and `a` holds the jump that led there. */
    pc = (const TrpInstruction *)(const void *)((const char *)pc + pc->d - LOAD(int32_t, A));
    STEP;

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
    target = frame->self;
    callable = &pc->function->callable;
    goto call_c;
op_CALL_C:
    NEED_TARGET
    callable = &pc->function->callable;
call_c:
    frame->at = pc;
    callable->call(target, A, callable);
    SPEND(TRP_CALL_STEPS)
    STEP;
op_CALL_PARENT:
    NEED_TARGET
    callable = trp_kind_callable(&frame->body->cls->parent->kind, pc->function);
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
        STEP;
    }
    SPEND(entry->body->steps)
    frame->at = pc;
    bool waits = entry->awaited || pc->op == TRP_OP_CALL_PARENT;
    frame = trp_machine_push(machine, entry->body, target, A,
                             waits ? TRP_CALLER_WAITS : TRP_CALLER_GOES_ON);
    if (!frame) { goto stop; }
    r = frame->registers;
    pc = entry->body->code[trp_flavour_of(machine->world)];
    DISPATCH;
}
op_SERVICE:
    frame->at = pc;
    pc->service->run(frame, pc);
    SPEND(1)
    STEP;

op_DELAY:
    SPEND(frame->body->steps)
    frame->at = pc;
    frame = trp_machine_suspend(machine, LOAD(double, B));
    goto pop;
op_RETURN:
    machine->fuel -= pc->c;
    if (TRP_UNLIKELY(frame->body->owned.count)) {
        trp_registers_release(machine->world, frame->body, r, 0, UINT32_MAX);
    }
pop:
    machine->top = frame->caller;
    if (frame->called_by == TRP_FROM_C) { return; }
    frame = frame->caller;
    r = frame->registers;
    pc = frame->at;
    STEP;

find_target: {
    TrpObject *object = trp_resolve_(machine->world, LOAD(TrpHandle, B));
    if (TRP_UNLIKELY(!object)) {
        miss_target(frame, pc);
        STEP;
    }
    target = object;
    DISPATCH;
}
divided_by_zero:
    trp_fault_of_division(frame, pc);
    STORE(int32_t, A, 0);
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

TRP_NEVER_INLINE void refuse_call(const TrpObject *self, const TrpEntry *entry, void *block) {
    trp_clear_result(entry->function, block);
    if (!self->kind_->world && self->kind_->cls && entry->function) {
        (void)trp_error(trp_log_of(self), TRP_BAD_CALL, TRP_NOWHERE,
                        "%s's '%s' is a graph, which runs only on an object in a world, and not on "
                        "a class's default object",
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
                            machine->nesting > TRP_DEEPEST_NESTING) &&
               !may_start(machine, body)) {
        unwind(machine);
    } else {
        trp_machine_run(machine, body->code[trp_flavour_of(world)]);
    }
    trp_machine_leave(machine);
}
