/* Sorting, shuffling, reversing and filtering. Each node is pure: it chooses an order for the items
 * of the array in `b`, and gives a copy in that order. */
#include "graph/compiler/emit.h"

#include <stdlib.h>

typedef enum Arrangement { SORT, SHUFFLE, REVERSE, FILTER } Arrangement;

/* One item, with what it is sorted by. Of the three parts of a key, a type uses one or two. */
typedef struct Entry {
    uint32_t index;
    bool is_descending;
    double real;
    uint64_t whole;
    const char *text;
} Entry;

/* The service's `data`. */
typedef struct Plan {
    const TrpFunction *function;
    const TrpType *result;
} Plan;

typedef struct Job {
    TrpFrame *frame;
    const TrpType *item;
    const TrpFunction *function; /* which gives an item's key, or NULL if the item is its own */
    TrpArray items;
    Entry *entries;
    uint32_t count;
    TrpArena arena;
} Job;

static bool has_order(const TrpType *type) {
    return trp_type_is_number(type) || type->kind == TRP_TYPE_BOOL || type->kind == TRP_TYPE_ENUM ||
           type->kind == TRP_TYPE_STRING || type->kind == TRP_TYPE_TAG;
}

static void *item_at(const Job *job, uint32_t index) {
    return (char *)job->items.items + (size_t)index * job->item->size;
}

/* The key lasts until the next call with this block. */
static const void *key_of(const Job *job, uint32_t index, char *block) {
    const TrpFunction *function = job->function;
    if (!function) {
        return item_at(job, index);
    }
    const TrpType *parameter = function->parameters->members[0]->type;
    memset(block, 0, function->block_size);
    if (trp_type_is_number(parameter)) {
        trp_number_convert(parameter, block, job->item, item_at(job, index));
    } else {
        memcpy(block, item_at(job, index), job->item->size);
    }
    trp_invoke(job->frame->self, function, block);
    return block + function->result_offset;
}

/* ---- Sorting ---- */

static int fold(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

static int compare_texts(const char *a, const char *b) {
    size_t i = 0;
    while (a[i] && fold(a[i]) == fold(b[i])) {
        i++;
    }
    return fold(a[i]) != fold(b[i]) ? fold(a[i]) - fold(b[i]) : strcmp(a, b);
}

/* Equal keys keep their order, and NaN goes last, in either direction. */
static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (!isnan(a->real) != !isnan(b->real)) {
        return isnan(a->real) ? 1 : -1;
    }
    int order =
        a->text ? compare_texts(a->text, b->text) : (a->real > b->real) - (a->real < b->real);
    order = order ? order : (a->whole > b->whole) - (a->whole < b->whole);
    return !order             ? (a->index > b->index) - (a->index < b->index)
           : a->is_descending ? -order
                              : order;
}

static bool read_key(Job *job, Entry *entry, const TrpType *type, const void *key) {
    if (type->kind == TRP_TYPE_STRING) {
        TrpString string = *(const TrpString *)key;
        char *copy = trp_arena_take(&job->arena, string.length + 1u, 1);
        job->frame->machine->fuel -= string.length / TRP_BYTES_A_STEP;
        entry->text = copy ? memcpy(copy, trp_text(string), string.length + 1u) : NULL;
        return copy != NULL;
    }
    type = type->kind == TRP_TYPE_ENUM ? type->item : type;
    if (type->kind == TRP_TYPE_TAG) {
        entry->text =
            trp_tag_name(trp_registry(job->frame->machine->world)->tags, *(const TrpTag *)key);
    } else if (type->kind == TRP_TYPE_BOOL) {
        entry->real = *(const bool *)key;
    } else {
        entry->real = trp_number_load(type, key);
        /* Integers that one double stands for have one sign, so their bits tell them apart. */
        entry->whole = trp_type_is_integer(type) ? (uint64_t)trp_integer_load(type, key) : 0;
    }
    return true;
}

static bool sort(Job *job, char *block, bool is_descending) {
    const TrpType *type = job->function ? job->function->result : job->item;
    for (uint32_t i = 0; i < job->count && job->frame->machine->fuel > 0; i++) {
        job->entries[i].is_descending = is_descending;
        if (!read_key(job, &job->entries[i], type, key_of(job, i, block))) {
            return false;
        }
    }
    if (job->frame->machine->fuel > 0) {
        qsort(job->entries, job->count, sizeof(Entry), compare_entries);
    }
    for (uint32_t left = job->count; left > 1; left /= 2) {
        job->frame->machine->fuel -= job->count;
    }
    return true;
}

/* ---- The others ---- */

static void filter(Job *job, char *block) {
    const TrpType *type = job->function ? job->function->result : job->item;
    job->count = 0;
    for (uint32_t i = 0; i < job->items.count && job->frame->machine->fuel > 0; i++) {
        const void *key = key_of(job, i, block);
        bool stays = type->kind == TRP_TYPE_REF
                         ? trp_resolve_(job->frame->machine->world, *(const TrpHandle *)key) != NULL
                         : !trp_value_is_zero(type, key);
        job->entries[job->count].index = i;
        job->count += stays;
    }
}

static void shuffle(Job *job) {
    for (uint32_t left = job->count; left > 1; left--) {
        Entry *drawn = &job->entries[trp_random_below(job->frame->machine->world, left)];
        uint32_t index = drawn->index;
        drawn->index = job->entries[left - 1].index;
        job->entries[left - 1].index = index;
    }
}

/* Gives the items in their new order, still borrowed. NULL if memory runs out. */
static char *arrange(Job *job, const TrpInstruction *at) {
    Arrangement arrangement = (Arrangement)at->service->count;
    size_t size = job->item->size;
    char *block = trp_arena_take(&job->arena, job->function ? job->function->block_size : 1, 16);
    char *arranged = trp_arena_take(&job->arena, job->count * size + 1, job->item->alignment);
    job->entries =
        trp_arena_take(&job->arena, (job->count + (size_t)1) * sizeof(Entry), _Alignof(Entry));
    if (!block || !arranged || !job->entries) {
        return NULL;
    }
    for (uint32_t i = 0; i < job->count; i++) {
        job->entries[i] = (Entry){.index = arrangement == REVERSE ? job->count - 1 - i : i};
    }
    if (arrangement == SHUFFLE) {
        shuffle(job);
    } else if (arrangement == FILTER) {
        filter(job, block);
    } else if (arrangement == SORT && !sort(job, block, *TRP_AT(bool, job->frame, at->c))) {
        return NULL;
    }
    for (uint32_t i = 0; i < job->count; i++) {
        memcpy(arranged + i * size, item_at(job, job->entries[i].index), size);
    }
    return arranged;
}

/* The result is in `a`, and for a sort `descending` is in `c`. */
static void run_arrange(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type;
    const Plan *plan = at->service->data;
    TrpArray items = trp_value_items(type, frame->registers + at->b);
    Job job = {
        frame, type->item,           plan->function,
        items, .count = items.count, .arena.allocator = *trp_work_allocator(frame->machine->world)};
    frame->machine->fuel -= items.count;
    char *arranged = arrange(&job, at);
    if (arranged) {
        trp_frame_assign(frame, plan->result, frame->registers + at->a,
                         &(TrpArray){arranged, job.count, 0});
    } else {
        trp_frame_ran_out(frame);
    }
    trp_arena_free(&job.arena);
}

/* ---- The nodes ---- */

static void check_function(TrpNode *node, const TrpType *item) {
    const TrpFunction *function = node->function;
    const TrpType *parameter =
        function->parameters->count == 1 ? function->parameters->members[0]->type : NULL;
    bool sorts = node->kind->variant == SORT;
    bool takes_item =
        parameter && (!item || parameter == item ||
                      (!trp_type_has_items(parameter) && trp_type_converts(parameter, item) &&
                       (trp_type_is_number(item) || parameter->kind == item->kind)));
    if (!function->pure || !takes_item || !function->result ||
        !(sorts ? has_order(function->result) : function->result->kind == TRP_TYPE_BOOL)) {
        trp_node_error(node, TRP_BAD_SIGNATURE, "'%s' must be pure, take one %s, and give %s",
                       function->name, item ? item->name : "item",
                       sorts ? "a number, string, enum, tag or bool to sort by" : "a bool");
    }
}

static void shape_arrange(TrpNode *node) {
    TrpChecker *checker = node->checker;
    const TrpType *array = trp_add_generic(node, "array", TRP_PIN_ARRAY)->view.type;
    const char *name = node->kind->has_listener ? node->written->function : NULL;
    if (node->kind->variant == SORT) {
        trp_add_input(node, "descending", checker->types.boolean);
    }
    trp_add_output(node, "result",
                   array && array->kind == TRP_TYPE_FIXED_ARRAY ? trp_array_of(checker, array->item)
                                                                : array);
    if (name) {
        node->function = trp_class_require_function(
            checker->cls, name, TRP_AS_ERROR(&checker->log, node->written->location));
    }
    if (node->function) {
        trp_note_node_name(node, node->function->owner->name, name, node->function->name);
        check_function(node, array ? array->item : NULL);
    } else if (!name && array && node->kind->variant == SORT && !has_order(array->item)) {
        trp_node_error(node, TRP_BAD_NODE,
                       "items of type %s have no order; name a pure function that gives each one's "
                       "key, in function=\"...\"",
                       array->item->name);
    }
}

static TrpPin *emit_arrange(TrpEmitter *emitter, TrpNode *node) {
    TrpPin *output = node->outputs.items[0];
    /* A function in C may change the array, although it says that it is pure. */
    TrpOperand array =
        node->function ? trp_secure(emitter, trp_input(node, 0)) : trp_input(node, 0);
    Plan *plan = trp_checker_keep(emitter->checker, sizeof *plan);
    if (plan) {
        *plan = (Plan){node->function, output->view.type};
    }
    int32_t b = trp_register_of(emitter, array);
    int32_t c = node->kind->variant == SORT ? trp_input_register(emitter, node, 1) : 0;
    output->operand = trp_owning_operand(emitter, output->view.type);
    TrpService service = {run_arrange, array.type, .data = plan,
                          .count = (uint32_t)node->kind->variant};
    trp_emit_service(emitter, service, output->operand.at, b, c);
    return NULL;
}

#define ARRANGING(what) \
    .shape = shape_arrange, emit_arrange, .deciding = "array", .variant = what, .gives_array = true

const TrpNodeKind trp_array_order_nodes[] = {
    {"array_sort", ARRANGING(SORT), .has_listener = true},
    {"array_filter", ARRANGING(FILTER), .has_listener = true},
    {"array_shuffle", ARRANGING(SHUFFLE)},
    {"array_reverse", ARRANGING(REVERSE)},
    {0},
};
