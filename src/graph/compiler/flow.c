/* Following exec wires from an event, and laying their nodes out as code. */
#include "graph/compiler/emit.h"

static uint64_t key_in_scope(const TrpScope *scope, const TrpPin *pin) {
    return (uint64_t)(scope ? scope->number : 0) << 32 | pin->number;
}

void trp_branch(TrpEmitter *emitter, uint32_t jump, TrpPin *exit) {
    TrpBranch branch = {jump, emitter->steps, exit, emitter->scope};
    (void)trp_checker_push(emitter->checker, &emitter->branches, branch);
}

TrpPin *trp_enter(TrpEmitter *emitter, TrpPin *exit) {
    TrpChecker *checker = emitter->checker;
    const TrpScope *outer = emitter->scope;
    uint64_t key = key_in_scope(outer, exit);
    TrpScope *scope = trp_map_pointer(&emitter->scopes, key);
    if (outer && outer->level == TRP_DEEPEST_SCOPE) {
        trp_node_error(exit->node, TRP_LIMIT_EXCEEDED,
                       "it is inside more than %d loops and sequences; use functions",
                       TRP_DEEPEST_SCOPE);
    } else if (!scope && (scope = trp_checker_take(checker, 1, sizeof *scope)) != NULL) {
        emitter->label = emitter->code.count;
        *scope = (TrpScope){
            outer,          exit,          emitter->scopes.count + 1, outer ? outer->level + 1 : 1,
            emitter->label, emitter->steps};
        if (!trp_map_set_pointer(&checker->scratch, &emitter->scopes, key, scope)) {
            trp_checker_ran_out(checker);
        }
    }
    emitter->scope = scope;
    return exit;
}

void trp_aim_back(TrpEmitter *emitter, uint32_t target, uint32_t steps) {
    trp_aim(emitter, trp_last_index(emitter), target);
    if (!emitter->checker->failed) {
        emitter->code.items[trp_last_index(emitter)].c = (int32_t)emitter->steps - (int32_t)steps;
    }
}

void trp_go_back(TrpEmitter *emitter, const TrpPin *entrance) {
    uint64_t position =
        trp_map_find(&emitter->positions, key_in_scope(emitter->scope, entrance))->number;
    trp_emit(emitter, TRP_OP_GO, 0, 0, 0);
    trp_aim_back(emitter, (uint32_t)position, (uint32_t)(position >> 32));
    emitter->has_left = true;
}

static const char *name_place(TrpEmitter *emitter) {
    TrpRegistry *registry = emitter->checker->registry;
    const TrpPin *exits[TRP_DEEPEST_SCOPE];
    size_t count = 0;
    for (const TrpScope *scope = emitter->scope; scope; scope = scope->outer) {
        exits[count++] = scope->exit;
    }
    TrpBuffer place = {.allocator = registry->allocator};
    while (count-- && trp_emit_work(emitter)) {
        trp_buffer_format(&place, "%s.%s/", exits[count]->node->written->id,
                          exits[count]->view.name);
    }
    trp_buffer_append_text(&place, emitter->node->written->id);
    const char *name = !place.failed || trp_checker_ran_out(emitter->checker)
                           ? trp_checker_intern(emitter->checker, place.data)
                           : NULL;
    trp_buffer_free(&place);
    return name;
}

/* Both flavours meet the same waits in the same order. */
void trp_note_wait(TrpEmitter *emitter) {
    TrpChecker *checker = emitter->checker;
    TrpBody *body = emitter->body;
    if (emitter->flavour == TRP_FAST) {
        TrpWait wait = {.place = name_place(emitter)};
        if (!trp_list_push(&checker->registry->until_reload, &body->waits, wait)) {
            trp_checker_ran_out(checker);
        }
    }
    if (!checker->failed) {
        body->waits.items[emitter->waits].instruction[emitter->flavour] = trp_last_index(emitter);
        emitter->code.items[trp_last_index(emitter)].c = (int32_t)emitter->waits++;
    }
}

void trp_emit_return(TrpEmitter *emitter, const TrpOperand *result) {
    const TrpFunction *function = emitter->body->function;
    const TrpType *type = function ? function->result : NULL;
    if (type) {
        int32_t offset = (int32_t)function->result_offset;
        int32_t source = trp_register_of(emitter, result ? *result : trp_zero(emitter, type));
        if (result && type->plan_->has_storage) {
            trp_emit_service(emitter, (TrpService){.run = trp_service_lend, .type = type}, offset,
                             source, 0);
        } else {
            trp_emit_copy(emitter, TRP_OP_RESULT_1, type, offset, source, 0);
        }
    }
    trp_emit(emitter, TRP_OP_RETURN, 0, 0, (int32_t)emitter->steps);
    emitter->has_left = true;
}

static void start_turn(TrpEmitter *emitter, TrpNode *node) {
    emitter->node = node;
    emitter->turn++;
    emitter->temporaries = 0;
}

/* A wire back into a loop or a sequence from inside it leaves that, and all that lies between. */
static bool leave_scopes_of(TrpEmitter *emitter, const TrpNode *node) {
    for (const TrpScope *scope = emitter->scope; scope; scope = scope->outer) {
        if (scope->exit->node == node) {
            emitter->scope = scope->outer;
            return true;
        }
    }
    return false;
}

static TrpPin *emit_node(TrpEmitter *emitter, const TrpPin *from) {
    TrpChecker *checker = emitter->checker;
    TrpPin *entrance = from->link;
    TrpNode *node = entrance->node;
    if (trp_cancels(node, entrance->view.name)) {
        start_turn(emitter, node);
        return trp_emit_cancel(emitter);
    }
    bool is_loop = node->kind->resume && !node->kind->runs_apart;
    bool was_inside = is_loop && leave_scopes_of(emitter, node);
    if (is_loop && entrance != node->entrances.items[0]) {
        if (!was_inside) {
            trp_pin_error(node, entrance->view.name, TRP_BAD_WIRE, from->wire->location,
                          "only a node in the loop's own body can break it");
        }
        return trp_find_pin(&node->exits, "completed");
    }
    uint64_t key = key_in_scope(emitter->scope, entrance);
    if (trp_map_find(&emitter->positions, key)) {
        trp_go_back(emitter, entrance);
        return NULL;
    }
    emitter->label = emitter->code.count;
    if (!trp_map_set_number(&checker->scratch, &emitter->positions, key,
                            (uint64_t)emitter->steps << 32 | emitter->label)) {
        trp_checker_ran_out(checker);
    }
    start_turn(emitter, node);
    emitter->entrance = entrance;
    if (node->kind->prepare) {
        node->kind->prepare(emitter, node);
    }
    trp_evaluate_inputs(emitter, node);
    if (checker->failed) {
        return NULL;
    }
    trp_emit_trace(emitter, node, NULL);
    return node->kind->emit(emitter, node);
}

static void follow(TrpEmitter *emitter, TrpPin *exit) {
    for (emitter->has_left = false; !emitter->has_left && trp_emit_work(emitter);) {
        const TrpScope *scope = emitter->scope;
        if (exit) {
            trp_emit_trace(emitter, exit->node, exit);
        }
        if (exit && exit->link) {
            exit = emit_node(emitter, exit);
        } else if (scope) {
            start_turn(emitter, scope->exit->node);
            emitter->scope = scope->outer;
            exit = emitter->node->kind->resume(emitter, scope);
        } else {
            trp_emit_return(emitter, NULL);
        }
    }
}

void trp_emit_flow(TrpEmitter *emitter) {
    TrpNode *event = emitter->event;
    emitter->code.count = emitter->waits = emitter->label = emitter->steps = 0;
    emitter->scopes = emitter->positions = (TrpMap){0};
    emitter->scope = NULL;
    start_turn(emitter, event);
    TrpPin *first = event->kind->emit(emitter, event);
    trp_emit_trace(emitter, event, NULL);
    follow(emitter, first);
    while (emitter->branches.count && !emitter->checker->failed) {
        TrpBranch branch = emitter->branches.items[--emitter->branches.count];
        trp_land(emitter, branch.jump);
        start_turn(emitter, branch.exit->node);
        emitter->steps = branch.steps;
        emitter->scope = branch.scope;
        follow(emitter, branch.exit);
    }
}
