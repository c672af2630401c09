#include "graph/compiler/emit.h"

/* The owning temporaries of one type, which each exec node uses afresh. */
typedef struct OwningPool {
    TRP_ARRAY(int32_t) registers;
    uint32_t turn, used;
} OwningPool;

bool trp_emit_work(TrpEmitter *emitter) {
    if (++*emitter->work > TRP_MOST_WORK && !emitter->checker->failed) {
        trp_node_error(emitter->event, TRP_LIMIT_EXCEEDED,
                       "the graphs of %s are past the limit of %d instructions; move nodes that "
                       "many paths share into a function",
                       emitter->checker->cls->name, TRP_MOST_WORK / 2);
    }
    return !emitter->checker->failed;
}

TrpInstruction *trp_emit(TrpEmitter *emitter, TrpOp op, int32_t a, int32_t b, int32_t c) {
    TrpChecker *checker = emitter->checker;
    TrpInstruction *instruction =
        trp_emit_work(emitter) ? trp_list_add(&checker->arena.allocator, &emitter->code) : NULL;
    if (!instruction) {
        (void)(checker->failed || trp_checker_ran_out(checker));
        return &emitter->lost;
    }
    emitter->steps++;
    *instruction = (TrpInstruction){
        .op = op, .node = (uint32_t)(emitter->node - checker->nodes), .a = a, .b = b, .c = c};
    return instruction;
}

TrpInstruction *trp_emit_service(TrpEmitter *emitter, TrpService service, int32_t a, int32_t b,
                                 int32_t c) {
    TrpService *kept = trp_checker_keep(emitter->checker, sizeof service);
    TrpInstruction *instruction = trp_emit(emitter, TRP_OP_SERVICE, a, b, c);
    if (kept) {
        *kept = service;
    }
    instruction->service = kept;
    return instruction;
}

void trp_make_copy(TrpInstruction *instruction, TrpOp op, const TrpType *type) {
    uint32_t size = type->size;
    uint32_t rank = size == 1 ? 0 : size % 4 == 0 && size <= 16 ? size / 4 : 5;
    instruction->op = op + rank * TRP_COPY_FORM_COUNT;
    instruction->d = (int32_t)size;
}

TrpInstruction *trp_emit_copy(TrpEmitter *emitter, TrpOp op, const TrpType *type, int32_t a,
                              int32_t b, int32_t c) {
    TrpInstruction *instruction = trp_emit(emitter, op, a, b, c);
    trp_make_copy(instruction, op, type);
    return instruction;
}

void trp_emit_own_write(TrpEmitter *emitter, const TrpType *type, int32_t offset, int32_t source) {
    emitter->body->writes_self = true;
    if (emitter->flavour == TRP_FAST) {
        trp_emit_copy(emitter, TRP_OP_SET_OWN_1, type, offset, TRP_SELF_REGISTER, source);
    } else {
        trp_emit_service(emitter, (TrpService){.run = trp_service_set_own, .type = type}, offset,
                         TRP_SELF_REGISTER, source);
    }
}

void trp_aim(TrpEmitter *emitter, uint32_t jump, uint32_t target) {
    if (!emitter->checker->failed) {
        emitter->code.items[jump].d =
            ((int32_t)target - (int32_t)jump) * (int32_t)sizeof(TrpInstruction);
    }
}

void trp_land(TrpEmitter *emitter, uint32_t jump) {
    emitter->label = emitter->code.count;
    trp_aim(emitter, jump, emitter->label);
}

TrpOperand trp_just_made(TrpEmitter *emitter, TrpOperand operand) {
    operand.made_by = emitter->flavour == TRP_FAST ? emitter->code.count : 0;
    return operand;
}

TrpInstruction *trp_maker_of(TrpEmitter *emitter, TrpOperand operand) {
    bool is_last = operand.made_by && operand.made_by == emitter->code.count &&
                   emitter->label != emitter->code.count && !emitter->checker->failed;
    return is_last ? &emitter->code.items[trp_last_index(emitter)] : NULL;
}

uint32_t trp_emit_unless(TrpEmitter *emitter, TrpOperand condition) {
    TrpInstruction *maker = trp_maker_of(emitter, condition);
    if (maker && maker->op >= TRP_OP_EQUAL_INT && maker->op < TRP_OP_DIVIDE_INT) {
        maker->op += TRP_FORM_UNLESS;
    } else if (maker && maker->op == TRP_OP_NOT) {
        maker->op = TRP_OP_IF;
    } else {
        trp_emit(emitter, TRP_OP_UNLESS, 0, trp_register_of(emitter, condition), 0);
    }
    return trp_last_index(emitter);
}

/* Makes `*used` larger by a register, whose far end it then is. */
static void make_room(TrpEmitter *emitter, uint32_t *used, size_t size, size_t alignment) {
    if (*used + size <= TRP_LARGEST_FRAME && alignment <= TRP_REGISTER_ALIGNMENT) {
        *used = (uint32_t)trp_align_up(*used + size, alignment);
    } else if (!emitter->checker->failed) {
        trp_node_error(
            emitter->node, TRP_LIMIT_EXCEEDED,
            "a call's values must fit in %d KiB, and need no more than %d-byte alignment",
            TRP_LARGEST_FRAME >> 10, TRP_REGISTER_ALIGNMENT);
    }
}

int32_t trp_temporary(TrpEmitter *emitter, size_t size, size_t alignment) {
    make_room(emitter, &emitter->temporaries, size, alignment);
    if (emitter->temporaries > emitter->body->below) {
        emitter->body->below = (uint32_t)trp_align_up(emitter->temporaries, TRP_REGISTER_ALIGNMENT);
    }
    return -(int32_t)emitter->temporaries;
}

TrpOperand trp_new_operand(TrpEmitter *emitter, const TrpType *type) {
    return (TrpOperand){.type = type, .at = trp_temporary(emitter, type->size, type->alignment)};
}

int32_t trp_lasting_register(TrpEmitter *emitter, TrpRegister named) {
    const TrpType *type = named.type;
    TrpBody *body = emitter->body;
    const TrpAllocator *lasting = &emitter->checker->registry->until_reload;
    make_room(emitter, &body->above, type->size, type->alignment);
    named.offset = body->above - type->size;
    TrpSlot owned = {named.offset, type};
    if ((named.name && !trp_list_push(lasting, &body->registers, named)) ||
        (type->plan_->has_storage && !trp_list_push(lasting, &body->owned, owned))) {
        trp_checker_ran_out(emitter->checker);
    }
    return (int32_t)named.offset;
}

TrpOperand trp_owning_operand(TrpEmitter *emitter, const TrpType *type) {
    TrpChecker *checker = emitter->checker;
    TrpMapEntry *entry =
        trp_map_add(&checker->scratch, &emitter->owning_pools, trp_pointer_key(type));
    if (entry && !entry->pointer) {
        entry->pointer = trp_checker_take(checker, 1, sizeof(OwningPool));
    }
    OwningPool *pool = entry ? entry->pointer : NULL;
    if (pool && pool->turn != emitter->turn) {
        pool->turn = emitter->turn;
        pool->used = 0;
    }
    if (!pool || (pool->used == pool->registers.count &&
                  !trp_list_push(&checker->scratch, &pool->registers,
                                 trp_lasting_register(emitter, (TrpRegister){.type = type})))) {
        trp_checker_ran_out(checker);
        return (TrpOperand){.type = type};
    }
    return (TrpOperand){.type = type, .at = pool->registers.items[pool->used++]};
}

TrpOperand trp_zero(TrpEmitter *emitter, const TrpType *type) {
    return (TrpOperand){.type = type, .constant = trp_checker_keep(emitter->checker, type->size)};
}

TrpOperand trp_constant(TrpEmitter *emitter, const TrpType *type, const void *value) {
    TrpOperand operand = trp_zero(emitter, type);
    if (operand.constant) {
        memcpy((void *)operand.constant, value, type->size);
    }
    return operand;
}

int32_t trp_register_of(TrpEmitter *emitter, TrpOperand operand) {
    if (operand.constant) {
        operand.at = trp_new_operand(emitter, operand.type).at;
        trp_put(emitter, operand.at, operand);
    }
    return operand.at;
}

void trp_put(TrpEmitter *emitter, int32_t at, TrpOperand operand) {
    TrpInstruction *maker = trp_maker_of(emitter, operand);
    if (operand.constant) {
        trp_emit_copy(emitter, TRP_OP_CONSTANT_1, operand.type, at, 0, 0)->constant =
            operand.constant;
    } else if (maker) {
        maker->a = at;
    } else {
        trp_emit_copy(emitter, TRP_OP_MOVE_1, operand.type, at, operand.at, 0);
    }
}

void trp_keep(TrpEmitter *emitter, int32_t at, TrpOperand operand) {
    if (operand.type->plan_->has_storage) {
        trp_emit_service(emitter, (TrpService){.run = trp_service_assign, .type = operand.type}, at,
                         trp_register_of(emitter, operand), 0);
    } else {
        trp_put(emitter, at, operand);
    }
}

TrpOperand trp_secure(TrpEmitter *emitter, TrpOperand operand) {
    if (!operand.borrowed || !operand.type->plan_->has_storage) {
        return operand;
    }
    TrpOperand copy = trp_owning_operand(emitter, operand.type);
    trp_keep(emitter, copy.at, operand);
    return copy;
}
