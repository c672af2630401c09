/* Arrays. Pure nodes read one from a wire; the others change a variable in place. Each service's
 * `type` is the array's. */
#include "graph/compiler/emit.h"
#include "reflect/bounds.h"

static char *item_at(const TrpType *type, TrpArray items, uint32_t index) {
    return (char *)items.items + (size_t)index * type->item->size;
}

static bool check_index(TrpFrame *frame, const TrpInstruction *at, int32_t index, uint64_t count) {
    bool fits = index >= 0 && (uint64_t)index < count;
    if (!fits) {
        trp_fault(frame, at, "its index is outside the array, so it was skipped");
    }
    return fits;
}

/* Its index, or -1. */
static int32_t find_item(TrpFrame *frame, const TrpType *type, TrpArray items, const void *item) {
    for (uint32_t i = 0; i < items.count && i <= INT32_MAX; i++) {
        if (trp_frame_equal(frame, type->item, item_at(type, items, i), item)) {
            return (int32_t)i;
        }
    }
    return -1;
}

/* ---- Reading the array in `b` ---- */

static TrpArray items_in(const TrpFrame *frame, const TrpInstruction *at) {
    return trp_value_items(at->service->type, frame->registers + at->b);
}

static TrpOperand emit_reading(TrpEmitter *emitter, TrpServiceRun *run, const TrpType *result_type,
                               TrpOperand array, int32_t c) {
    TrpOperand result = trp_new_operand(emitter, result_type);
    trp_emit_service(emitter, (TrpService){.run = run, .type = array.type}, result.at,
                     trp_register_of(emitter, array), c);
    result.borrowed = array.borrowed;
    return result;
}

static void run_length(TrpFrame *frame, const TrpInstruction *at) {
    *TRP_AT(int32_t, frame, at->a) = (int32_t)items_in(frame, at).count;
}

TrpOperand trp_emit_length(TrpEmitter *emitter, TrpOperand array) {
    return emit_reading(emitter, run_length, emitter->checker->types.integer, array, 0);
}

static void run_item(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type;
    TrpArray items = items_in(frame, at);
    int32_t index = *TRP_AT(int32_t, frame, at->c);
    if (check_index(frame, at, index, items.count)) {
        memcpy(frame->registers + at->a, item_at(type, items, (uint32_t)index), type->item->size);
    } else {
        memset(frame->registers + at->a, 0, type->item->size);
    }
}

TrpOperand trp_emit_item(TrpEmitter *emitter, TrpOperand array, TrpOperand index) {
    const TrpType *type = array.type->item;
    TrpOperand item = emit_reading(emitter, run_item, type, array, trp_register_of(emitter, index));
    if (trp_type_grows(array.type) && !emitter->checker->failed) {
        trp_make_copy(&emitter->code.items[trp_last_index(emitter)], TRP_OP_ITEM_1, type);
        item = trp_just_made(emitter, item);
    }
    return item;
}

static void run_find(TrpFrame *frame, const TrpInstruction *at) {
    *TRP_AT(int32_t, frame, at->a) =
        find_item(frame, at->service->type, items_in(frame, at), frame->registers + at->c);
}

enum { LENGTH, GET, FIND };

static void shape_reading(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpType *array = trp_add_generic(node, "array", TRP_PIN_ARRAY)->view.type;
    const TrpType *item = array ? array->item : NULL;
    if (node->kind->variant == LENGTH) {
        trp_add_output(node, "length", types->integer);
    } else if (node->kind->variant == GET) {
        trp_add_input(node, "index", types->integer);
        trp_add_output(node, "item", item);
    } else {
        trp_add_input(node, "item", item);
        trp_add_output(node, "index", types->integer);
        trp_add_output(node, "found", types->boolean);
    }
}

static TrpPin *emit_reading_node(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand array = trp_input(node, 0), *result = &node->outputs.items[0]->operand;
    if (node->kind->variant == LENGTH) {
        *result = trp_emit_length(emitter, array);
    } else if (node->kind->variant == GET) {
        *result = trp_emit_item(emitter, array, trp_input(node, 1));
    } else {
        *result = emit_reading(emitter, run_find, emitter->checker->types.integer, array,
                               trp_input_register(emitter, node, 1));
        node->outputs.items[1]->operand = trp_emit_comparison(
            emitter, TRP_OP_GREATER_EQUAL_INT, *result, trp_zero(emitter, result->type));
    }
    return NULL;
}

/* The items lie in temporaries, one after another, so the array only borrows them. */
static void run_make_array(TrpFrame *frame, const TrpInstruction *at) {
    *TRP_AT(TrpArray, frame, at->a) = (TrpArray){frame->registers + at->b, (uint32_t)at->c, 0};
}

static void shape_make_array(TrpNode *node) {
    trp_add_numbered(node, &node->inputs, "item_", TRP_PIN_ANY);
    const TrpType *item = trp_unify_inputs(node, 0);
    if (!item && !node->is_broken) {
        trp_node_error(node, TRP_BAD_NODE, "it needs an item, or the items' type in of=\"...\"");
    }
    trp_add_output(node, "array", trp_array_of(node->checker, item));
}

static TrpPin *emit_make_array(TrpEmitter *emitter, TrpNode *node) {
    int32_t at = trp_output_register(emitter, node, 0);
    TrpOperand *array = &node->outputs.items[0]->operand;
    const TrpType *item = array->type->item;
    uint32_t count = node->inputs.count - 1;
    int32_t items = trp_temporary(emitter, (size_t)count * item->size, item->alignment);
    for (uint32_t i = count; i-- && !emitter->checker->failed;) {
        trp_put(emitter, items + (int32_t)(i * item->size), trp_input(node, i));
        array->borrowed |= trp_input(node, i).borrowed;
    }
    trp_emit_service(emitter, (TrpService){.run = run_make_array}, at, items, (int32_t)count);
    return NULL;
}

/* ---- Changing a variable. The index is in `a`, and the item in `c`. ---- */

typedef enum Change { ADD, INSERT, SET, REMOVE, REMOVE_ITEM, CLEAR } Change;

static bool takes_index(Change change) {
    return change == INSERT || change == SET || change == REMOVE;
}

static bool takes_item(Change change) {
    return change != REMOVE && change != CLEAR;
}

static void clamp_item(const TrpInstruction *at, void *item) {
    const TrpProperty *bounds = at->service->property;
    if (bounds && trp_has_bounds(bounds)) {
        trp_value_clamp(bounds, at->service->type->item, item);
    }
}

static bool insert_item(TrpFrame *frame, const TrpInstruction *at, TrpArray *array,
                        uint32_t index) {
    const TrpType *item = at->service->type->item;
    if ((array->count + (uint64_t)1) * item->size > TRP_LARGEST_VALUE) {
        trp_fault(frame, at, "the array would be larger than 16 MiB, so nothing was added");
        return false;
    }
    /* The item may borrow from this very array, so it is copied before the array moves. */
    TrpStore store = trp_frame_store(frame);
    void *copy = frame->registers + at->c;
    trp_spend_on_value(frame, item, copy);
    void *slot = trp_value_own(store, item, copy, TRP_COPY_ALL)
                     ? trp_any_insert(store.allocator, array, index, 1, item->size)
                     : NULL;
    if (!slot) {
        trp_value_release(store.allocator, item, copy);
        trp_frame_ran_out(frame);
        return false;
    }
    clamp_item(at, memcpy(slot, copy, item->size));
    return true;
}

static bool change_array(TrpFrame *frame, const TrpInstruction *at, void *variable) {
    const TrpType *type = at->service->type;
    Change change = (Change)at->service->count;
    TrpArray items = trp_value_items(type, variable);
    int64_t index = change == ADD ? (int64_t)items.count : change == CLEAR ? 0 : -1;
    if (change == REMOVE_ITEM) {
        index = find_item(frame, type, items, frame->registers + at->c);
    } else if (takes_index(change) && check_index(frame, at, *TRP_AT(int32_t, frame, at->a),
                                                  items.count + (uint64_t)(change == INSERT))) {
        index = *TRP_AT(int32_t, frame, at->a);
    }
    if (index < 0) {
        return false;
    }
    if (change != REMOVE_ITEM && takes_item(change) &&
        trp_refuses_nan(frame, at, type->item, frame->registers + at->c)) {
        return false;
    }
    if (change == SET) {
        char *item = item_at(type, items, (uint32_t)index);
        bool is_set = trp_frame_assign(frame, type->item, item, frame->registers + at->c);
        clamp_item(at, item);
        return is_set;
    }
    frame->machine->fuel -= (items.count - index) * type->item->size / (4 * TRP_BYTES_A_STEP);
    if (change == CLEAR) {
        return trp_value_resize(trp_frame_store(frame), type, variable, 0) && items.count;
    }
    if (change == ADD || change == INSERT) {
        return insert_item(frame, at, variable, (uint32_t)index);
    }
    trp_value_release(trp_frame_store(frame).allocator, type->item,
                      item_at(type, items, (uint32_t)index));
    trp_any_remove(variable, (size_t)index, 1, type->item->size);
    return true;
}

static void run_change(TrpFrame *frame, const TrpInstruction *at) {
    trp_change_variable(frame, at, change_array);
}

static void shape_change(TrpNode *node) {
    Change change = (Change)node->kind->variant;
    const TrpType *type = node->type = trp_add_variable(node, true);
    if (type && type->kind != TRP_TYPE_ARRAY &&
        (type->kind != TRP_TYPE_FIXED_ARRAY || change != SET)) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is of type %s, not %s", node->written->name,
                       type->name,
                       type->kind == TRP_TYPE_TAGS ? "an array; call add_tag or remove_tag"
                                                   : "a growing array");
        type = NULL;
    }
    if (takes_index(change)) {
        trp_add_input(node, "index", node->checker->types.integer);
    }
    if (takes_item(change)) {
        trp_add_input(node, "item", type ? type->item : NULL);
    }
}

static TrpPin *emit_change(TrpEmitter *emitter, TrpNode *node) {
    Change change = (Change)node->kind->variant;
    int32_t index = 0, item = 0;
    /* The item gets a register of its own, which the service may use up. */
    if (takes_item(change)) {
        item = trp_new_operand(emitter, node->type->item).at;
        trp_put(emitter, item, trp_input(node, node->inputs.count - 1));
    }
    if (takes_index(change)) {
        index = trp_input_register(emitter, node, node->local ? 0 : 1);
    }
    TrpService service = {run_change, node->type, node->property, .count = change};
    trp_emit_service(emitter, service, index,
                     node->local ? node->local->kept : trp_input_register(emitter, node, 0), item);
    return node->exits.items[0];
}

#define READING(type, what) \
    { type, .shape = shape_reading, emit_reading_node, .deciding = "array", .variant = what }
#define CHANGE(type, what) \
    { \
        type, TRP_STEP, shape_change, emit_change, .deciding = "target", .variant = what, \
                                                   .names = TRP_NAMES_WRITTEN_ARRAY \
    }

const TrpNodeKind trp_array_nodes[] = {
    {"make_array", .shape = shape_make_array, emit_make_array, .deciding = "*",
     .gives_array = true},
    READING("array_length", LENGTH),
    READING("array_get", GET),
    READING("array_find", FIND),
    CHANGE("array_add", ADD),
    CHANGE("array_insert", INSERT),
    CHANGE("array_set", SET),
    CHANGE("array_remove", REMOVE),
    CHANGE("array_remove_item", REMOVE_ITEM),
    CHANGE("array_clear", CLEAR),
    {0},
};
