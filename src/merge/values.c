/* Building both views of a value whose items or members both sides changed. */
#include "merge/values.h"

#include "merge/model.h"
#include "xml/tree.h"

/* Each level is hashed again, so what is deeper than any type can be counts as one value. */
enum { DEEPEST_VALUE = 32 };

/* A value whose children are yet to be merged, into an element for each view. */
typedef struct Task {
    const TrpElement *in[VERSIONS];
    TrpElement *shown[SIDES];
    uint32_t depth;
} Task;

typedef struct Builder {
    Merge *merge;
    TRP_ARRAY(Task) tasks;
} Builder;

static bool has_parts(const TrpElement *element) {
    return trp_schema[element->kind].has_value && !trp_element_get(element, "value") &&
           !trp_element_get(element, "ref") && !trp_element_get(element, "hex");
}

bool trp_merge_has_parts(const TrpElement *const in[VERSIONS]) {
    /* Items that are appended mean something else than those of a whole list. */
    return in[BASE] && has_parts(in[BASE]) && has_parts(in[OURS]) && has_parts(in[THEIRS]) &&
           trp_set_appends(in[BASE]) == trp_set_appends(in[OURS]) &&
           trp_set_appends(in[BASE]) == trp_set_appends(in[THEIRS]);
}

/* The file does not say which type a <set> has, but these cases show it. */
static bool is_set(const TrpElement *element) {
    const TrpElement *first = trp_element_skip_to_tag(element->first_child);
    return has_attribute(element, element->kind == TRP_XML_VAR ? "type" : "name", "tags") ||
           (first && trp_element_get(first, "ref") && trp_element_get(first, "value"));
}

static const TrpElement *next_entry(const TrpElement *element) {
    return skip_remarks(element->next);
}

static bool list_entries(Value *value, const Task *task, int version) {
    uint32_t count = 0;
    for (const TrpElement *at = task->in[version]->first_child; at; at = next_entry(at)) {
        count++;
    }
    Entry *entry = trp_arena_new(&value->arena, Entry, count + 1);
    uint64_t *key = trp_arena_new(&value->arena, uint64_t, count + 1);
    if (!entry || !key) {
        return false;
    }
    value->entries[version] = entry;
    value->keys[version] = (Sequence){key, count};
    for (const TrpElement *at = task->in[version]->first_child; at; at = next_entry(at), entry++) {
        *entry = (Entry){.element = at, .hash = trp_element_hash(at)};
        for (const TrpElement *remark = at->next; is_remark(remark); remark = remark->next) {
            entry->remarks_hash = trp_hash(remark->text, strlen(remark->text), entry->remarks_hash);
        }
        const char *name = value->is_struct
                               ? trp_element_get(at, at->kind == TRP_XML_ITEM ? "key" : "name")
                               : NULL;
        *key++ = name ? trp_hash(name, strlen(name), 0) : entry_key(entry);
    }
    return true;
}

/* The side that each view takes one part of an entry from. */
static int source_of(uint64_t base, uint64_t ours, uint64_t theirs, int view) {
    return ours == theirs || base == theirs ? OURS : base == ours ? THEIRS : view;
}

static void add_choice(Builder *builder, const Task *task, const Choice *choice) {
    TrpDocument *scratch = builder->merge->scratch;
    const Entry *const *in = choice->in;
    bool merges = in[BASE] && in[OURS] && in[THEIRS];
    Task inner = {.depth = task->depth + 1};
    for (int version = 0; merges && version < VERSIONS; version++) {
        inner.in[version] = in[version]->element;
    }
    bool descends = merges && inner.depth < DEEPEST_VALUE &&
                    source_of(in[BASE]->hash, in[OURS]->hash, in[THEIRS]->hash, SIDES) == SIDES &&
                    trp_merge_has_parts(inner.in) &&
                    trp_element_equal_alone(inner.in[BASE], inner.in[OURS]) &&
                    trp_element_equal_alone(inner.in[BASE], inner.in[THEIRS]);
    for (int view = 0; view < SIDES; view++) {
        if (!in[view]) {
            continue;
        }
        int content =
            merges ? source_of(in[BASE]->hash, in[OURS]->hash, in[THEIRS]->hash, view) : view;
        int remarks = merges ? source_of(in[BASE]->remarks_hash, in[OURS]->remarks_hash,
                                         in[THEIRS]->remarks_hash, view)
                             : view;
        TrpElement bare = *in[content]->element;
        bare.first_child = descends ? NULL : bare.first_child;
        inner.shown[view] = trp_element_add_copy(scratch, task->shown[view],
                                                 descends ? &bare : in[content]->element);
        trp_merge_copy_run(builder->merge, task->shown[view], in[remarks]->element->next, true);
    }
    if (descends) {
        merge_push(builder->merge, &builder->tasks, inner);
    }
}

static void run_task(Builder *builder, const Task *task) {
    Merge *merge = builder->merge;
    Value value = {.arena.allocator = merge->allocator};
    value.allocator = trp_arena_allocator(&value.arena);
    bool has_items = false, has_members = false, has_keys = false, done = true;
    for (int version = 0; version < VERSIONS; version++) {
        const TrpElement *item = trp_element_child(task->in[version], "item");
        has_items |= item != NULL;
        has_keys |= item && trp_element_get(item, "key");
        has_members |= trp_element_child(task->in[version], "set") != NULL;
        value.is_set |= is_set(task->in[version]);
    }
    /* A map's entries go by their keys, as a struct's members do by their names. */
    value.is_struct = (has_members && !has_items) || has_keys;
    value.is_set &= !has_keys;
    for (int version = 0; version < VERSIONS; version++) {
        done = done && list_entries(&value, task, version);
    }
    done = trp_merge_has_memory(merge, done && trp_merge_entries(&value));
    if (done && (value.is_tangled || (has_members && has_items))) {
        for (int view = 0; view < SIDES; view++) {
            trp_merge_copy_run(merge, task->shown[view], task->in[view]->first_child, false);
        }
    } else if (done) {
        TRP_EACH_ITEM (choice, value.choices) {
            add_choice(builder, task, choice);
        }
    }
    trp_arena_free(&value.arena);
}

void trp_merge_parts(Merge *merge, const TrpElement *const in[VERSIONS], TrpElement *shown[SIDES]) {
    Builder builder = {.merge = merge};
    Task task = {.shown = {shown[OURS], shown[THEIRS]}};
    memcpy(task.in, in, sizeof task.in);
    merge_push(merge, &builder.tasks, task);
    while (builder.tasks.count && !merge->scratch->failed) {
        task = builder.tasks.items[--builder.tasks.count];
        run_task(&builder, &task);
    }
    trp_list_free(&merge->allocator, &builder.tasks);
}
