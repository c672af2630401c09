/* Maps. Pure nodes read one from a wire; the others change a variable in place. Each service's
 * `type` is the map's. The loop over a map is with the other loops, in flow.c. */
#include "graph/compiler/emit.h"
#include "reflect/bounds.h"
#include "reflect/entries.h"

static const TrpType *key_type(const TrpType *map) {
    return map ? trp_key_member(map)->type : NULL;
}

static const TrpType *value_type(const TrpType *map) {
    return map ? trp_value_member(map)->type : NULL;
}

/* ---- Reading the map in `b`. The key is in `c`. ---- */

typedef enum Reading { LENGTH, CONTAINS, FIND, KEYS, VALUES } Reading;

static const char *find_entry(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type;
    trp_spend_on_value(frame, key_type(type), frame->registers + at->c);
    return trp_entries_find(frame->machine->world, type, TRP_AT(TrpArray, frame, at->b),
                            frame->registers + at->c);
}

static void run_contains(TrpFrame *frame, const TrpInstruction *at) {
    *TRP_AT(bool, frame, at->a) = find_entry(frame, at) != NULL;
}

/* a = the value or zero, and just after it whether there was one. */
static void run_find(TrpFrame *frame, const TrpInstruction *at) {
    const TrpProperty *value = trp_value_member(at->service->type);
    const char *entry = find_entry(frame, at);
    if (entry) {
        memcpy(frame->registers + at->a, entry + value->offset, value->type->size);
    } else {
        memset(frame->registers + at->a, 0, value->type->size);
    }
    *TRP_AT(bool, frame, at->a + (int32_t)value->type->size) = entry != NULL;
}

/* a, which owns an array of the type `data`, = the member `property` of each entry. */
static void run_list(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->data;
    const TrpArray *map = TRP_AT(TrpArray, frame, at->b);
    TrpArray *list = TRP_AT(TrpArray, frame, at->a);
    bool done = trp_value_resize(trp_frame_store(frame), type, list, map->count);
    if (!done) {
        trp_frame_ran_out(frame);
    }
    TRP_EACH_PART (entry, at->service->type, map) {
        done = done &&
               trp_frame_assign(frame, type->item, trp_value_part(type, list, entry.index).value,
                                (char *)entry.value + at->service->property->offset);
    }
}

static void shape_reading(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpType *map = trp_add_generic(node, "map", TRP_PIN_MAP)->view.type;
    Reading reading = (Reading)node->kind->variant;
    if (reading == LENGTH) {
        trp_add_output(node, "length", types->integer);
    } else if (reading == CONTAINS || reading == FIND) {
        trp_add_input(node, "key", key_type(map));
        if (reading == FIND) {
            trp_add_output(node, "value", value_type(map));
        }
        trp_add_output(node, "found", types->boolean);
    } else {
        const TrpType *item = (reading == KEYS ? key_type : value_type)(map);
        trp_add_output(node, reading == KEYS ? "keys" : "values",
                       trp_array_of(node->checker, item));
    }
}

static TrpPin *emit_reading(TrpEmitter *emitter, TrpNode *node) {
    Reading reading = (Reading)node->kind->variant;
    TrpOperand map = trp_input(node, 0), *result = &node->outputs.items[0]->operand;
    const TrpType *type = node->outputs.items[0]->view.type;
    TrpService service = {run_contains, .type = map.type};
    if (reading == LENGTH) {
        *result = trp_emit_length(emitter, map);
        return NULL;
    }
    if (reading == CONTAINS) {
        *result = trp_new_operand(emitter, type);
    } else if (reading == FIND) {
        int32_t at = trp_temporary(emitter, type->size + sizeof(bool), type->alignment);
        *result = (TrpOperand){type, .at = at, .borrowed = map.borrowed};
        node->outputs.items[1]->operand =
            (TrpOperand){emitter->checker->types.boolean, .at = at + (int32_t)type->size};
        service.run = run_find;
    } else {
        *result = trp_owning_operand(emitter, type);
        service = (TrpService){run_list, map.type, map.type->item->members[reading == VALUES],
                               .data = type};
    }
    int32_t key = node->inputs.count > 1 ? trp_input_register(emitter, node, 1) : 0;
    trp_emit_service(emitter, service, result->at, trp_register_of(emitter, map), key);
    return NULL;
}

/* ---- Changing a variable. The key is in `a`, and the value in `c`. ---- */

typedef enum Change { ADD, REMOVE, CLEAR } Change;

static bool add_entry(TrpFrame *frame, const TrpInstruction *at, TrpArray *map) {
    const TrpType *type = at->service->type;
    const TrpWorld *world = frame->machine->world;
    const TrpProperty *bounds = at->service->property;
    const void *key = frame->registers + at->a, *value = frame->registers + at->c;
    const char *fault = trp_key_is_void(world, type, key)
                            ? "its key is null or was destroyed, so nothing was added"
                        : (map->count + (uint64_t)1) * type->item->size > TRP_LARGEST_VALUE &&
                                !trp_entries_find(world, type, map, key)
                            ? "the map would be larger than 16 MiB, so nothing was added"
                            : NULL;
    if (fault) {
        trp_fault(frame, at, fault);
        return false;
    }
    if (trp_refuses_nan(frame, at, value_type(type), value)) {
        return false;
    }
    trp_spend_on_value(frame, value_type(type), value);
    char *entry = trp_entries_put(trp_frame_store(frame), type, map, key, value);
    if (!entry) {
        trp_frame_ran_out(frame);
    } else if (bounds && trp_has_bounds(bounds)) {
        trp_value_clamp(bounds, type->item, entry);
    }
    return entry != NULL;
}

static bool change_map(TrpFrame *frame, const TrpInstruction *at, void *variable) {
    const TrpType *type = at->service->type;
    const TrpWorld *world = frame->machine->world;
    TrpStore store = trp_frame_store(frame);
    TrpArray *map = variable;
    uint32_t count = map->count;
    if (at->service->count == CLEAR) {
        frame->machine->fuel -= count;
        return trp_value_resize(store, type, map, 0) && count;
    }
    const void *key = frame->registers + at->a;
    trp_spend_on_value(frame, key_type(type), key);
    if (at->service->count == ADD) {
        return add_entry(frame, at, map);
    }
    frame->machine->fuel -= trp_key_is_void(world, type, key) ? count : 0;
    return trp_entries_erase(world, store.allocator, type, map, key);
}

static void run_change(TrpFrame *frame, const TrpInstruction *at) {
    trp_change_variable(frame, at, change_map);
}

static void shape_change(TrpNode *node) {
    const TrpType *type = node->type = trp_add_variable(node, true);
    if (type && type->kind != TRP_TYPE_MAP) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is of type %s, not a map", node->written->name,
                       type->name);
        type = NULL;
    }
    if (node->kind->variant != CLEAR) {
        trp_add_input(node, "key", key_type(type));
    }
    if (node->kind->variant == ADD) {
        trp_add_input(node, "value", value_type(type));
    }
}

static TrpPin *emit_change(TrpEmitter *emitter, TrpNode *node) {
    Change change = (Change)node->kind->variant;
    uint32_t first = node->local ? 0 : 1;
    int32_t key = change != CLEAR ? trp_input_register(emitter, node, first) : 0;
    int32_t value = change == ADD ? trp_input_register(emitter, node, first + 1) : 0;
    TrpService service = {run_change, node->type, node->property, .count = change};
    trp_emit_service(emitter, service, key,
                     node->local ? node->local->kept : trp_input_register(emitter, node, 0), value);
    return node->exits.items[0];
}

#define READING(type, what, ...) \
    { type, .shape = shape_reading, emit_reading, .deciding = "map", .variant = what, __VA_ARGS__ }
#define CHANGE(type, what) \
    { \
        type, TRP_STEP, shape_change, emit_change, .deciding = "target", .variant = what, \
                                                   .names = TRP_NAMES_WRITTEN_MAP \
    }

const TrpNodeKind trp_map_nodes[] = {
    READING("map_length", LENGTH, ),
    READING("map_contains", CONTAINS, ),
    READING("map_find", FIND, ),
    READING("map_keys", KEYS, .gives_array = true),
    READING("map_values", VALUES, .gives_array = true),
    CHANGE("map_add", ADD),
    CHANGE("map_remove", REMOVE),
    CHANGE("map_clear", CLEAR),
    {0},
};
