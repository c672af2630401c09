/* Writing a live tree's names and values. */
#include "project/tree_write.h"

#include "project/project.h"

#include <stdlib.h>

typedef struct Values {
    TrpTreeWriter *tree;
    TrpPart *part;      /* that is being written */
    TrpHeldValues held; /* what the document said of it before */
    bool is_listed;
} Values;

static bool write_address(TrpValueWriter *writer, const TrpObject *target, TrpBuffer *text) {
    const Values *values = writer->user;
    const TrpPart *part = trp_part_of(values->tree, target);
    if (part) {
        trp_part_address(part, text);
        return true;
    }
    const TrpObject *object = values->part->object;
    trp_address(object, NULL, text);
    trp_buffer_format(text, " (a %s) refers to ", object->kind_->cls->name);
    trp_address(target, NULL, text);
    return trp_error(trp_world_log(writer->world), TRP_FOREIGN_REFERENCE, TRP_NOWHERE,
                     "%s, which is outside what is being written; clear the reference, make it "
                     "transient, or write a save game",
                     trp_buffer_text(text));
}

static const TrpObject *base_target(TrpValueWriter *writer, TrpHandle ref) {
    const TrpGroup *group = ((const Values *)writer->user)->part->group;
    uint32_t node = trp_ref_node(ref);
    if (node != TRP_NO_NODE) {
        return group->parts[node].object;
    }
    return trp_outside_target(writer->world, group->baked, ref);
}

static bool was_bound(TrpValueWriter *writer, const TrpElement *item) {
    const TrpBaked *baked = ((const Values *)writer->user)->tree->groups->baked;
    uint32_t node = trp_baked_find(baked, 0, trp_element_get(item, "ref"));
    return node != TRP_NO_NODE &&
           trp_class_function(baked->nodes.items[node].cls, trp_element_get(item, "value"));
}

TrpElement *trp_part_variable(const TrpPart *part, const TrpProperty *property) {
    if (!part->element || part->element->kind != TRP_XML_PREFAB ||
        property->owner != part->object->kind_->cls) {
        return NULL;
    }
    TRP_EACH_CHILD_TAG (var, part->element) {
        const char *name = var->kind == TRP_XML_VAR ? trp_element_get(var, "name") : NULL;
        if (name && strcmp(name, property->name) == 0) {
            return var;
        }
    }
    return NULL;
}

/* Each visit gives true to stop there. */
typedef bool SetVisitor(void *user, TrpHeldValue held);

static bool visit_children(const TrpClass *cls, const TrpProperty *within, const TrpElement *holder,
                           SetVisitor *visit, void *user) {
    TRP_EACH_CHILD_TAG (set, holder) {
        uint32_t offset = within ? trp_set_offset(cls->kind.registry, set, NULL, within->type)
                                 : trp_set_offset(cls->kind.registry, set, cls, &cls->layout);
        if (offset != TRP_NO_OFFSET &&
            visit(user, (TrpHeldValue){set, offset + (within ? within->offset : 0), 0})) {
            return true;
        }
    }
    return false;
}

static bool visit_variables(const TrpClass *cls, const TrpElement *prefab, SetVisitor *visit,
                            void *user) {
    TRP_EACH_CHILD_TAG (var, prefab) {
        const TrpProperty *property =
            var->kind == TRP_XML_VAR ? trp_class_property(cls, trp_element_get(var, "name")) : NULL;
        if (property && property->owner == cls &&
            (property->type->kind == TRP_TYPE_STRUCT
                 ? visit_children(cls, property, var, visit, user)
                 : visit(user, (TrpHeldValue){var, property->offset, 0}))) {
            return true;
        }
    }
    return false;
}

/* Every element that holds one of the part's values, and last its <var>s. */
static bool visit_sets(const TrpPart *part, SetVisitor *visit, void *user) {
    const TrpClass *cls = part->object->kind_->cls;
    const TrpElement *own = part->element;
    bool stopped = own && visit_children(cls, NULL, own, visit, user);
    for (const TrpEdit *edit = part->edits; edit && !stopped; edit = edit->next) {
        stopped = visit_children(cls, NULL, edit->element, visit, user);
    }
    return stopped ||
           (own && own->kind == TRP_XML_PREFAB && visit_variables(cls, own, visit, user));
}

static bool take_if_wanted(void *user, TrpHeldValue held) {
    TrpHeldValue *wanted = user;
    wanted->element = held.offset == wanted->offset ? held.element : NULL;
    return wanted->element != NULL;
}

TrpElement *trp_part_find_set(const TrpPart *part, uint32_t offset) {
    TrpHeldValue wanted = {.offset = offset};
    visit_sets(part, take_if_wanted, &wanted);
    return wanted.element;
}

static bool list_held(void *user, TrpHeldValue held) {
    TrpHeldValues *values = user;
    values->is_unsorted |=
        values->list.count && values->list.items[values->list.count - 1].offset >= held.offset;
    held.turn = values->list.count;
    return !trp_list_push(&values->tree->arena.allocator, &values->list, held);
}

static int compare_held(const void *left, const void *right) {
    const TrpHeldValue *a = left, *b = right;
    uint64_t first = (uint64_t)a->offset << 32 | a->turn,
             second = (uint64_t)b->offset << 32 | b->turn;
    return (first > second) - (first < second);
}

bool trp_held_list(TrpHeldValues *values, const TrpPart *part) {
    values->list.count = 0;
    values->is_unsorted = false;
    bool ran_out = visit_sets(part, list_held, values);
    if (values->is_unsorted) {
        qsort(values->list.items, values->list.count, sizeof(TrpHeldValue), compare_held);
    }
    return !ran_out || trp_out_of_memory(trp_world_log(values->tree->world));
}

TrpElement *trp_held_find(const TrpHeldValues *values, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = values->list.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (values->list.items[middle].offset < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < values->list.count && values->list.items[low].offset == offset
               ? values->list.items[low].element
               : NULL;
}

void trp_held_free(TrpHeldValues *values) {
    trp_list_free(&values->tree->arena.allocator, &values->list);
}

static TrpElement *find_set(TrpSets *sets, uint32_t offset) {
    Values *values = sets->user;
    if (!values->is_listed) {
        values->is_listed = true;
        values->tree->document->failed |= !trp_held_list(&values->held, values->part);
    }
    return trp_held_find(&values->held, offset);
}

static TrpElement *holder_of_sets(TrpSets *sets) {
    const Values *values = sets->user;
    return trp_part_holder(values->tree, values->part);
}

/* The outermost prefab that brings the part has the last word. */
const void *trp_part_inherited(const TrpPart *part, uint32_t offset) {
    const TrpBaked *baked = part->group->baked;
    TrpBuffer address = {.allocator = baked->registry->allocator};
    const void *found = NULL;
    for (uint32_t scope = trp_part_node(part); scope != TRP_NO_NODE;
         scope = baked->nodes.items[scope].scope) {
        const TrpClass *cls = baked->nodes.items[scope].cls;
        cls = scope || !baked->cls ? cls : cls->parent;
        const TrpBaked *base = trp_class_baked(cls);
        trp_buffer_truncate(&address, 0);
        trp_baked_address(baked, scope, trp_part_node(part), &address);
        uint32_t node = base ? trp_baked_find(base, 0, trp_buffer_text(&address)) : TRP_NO_NODE;
        if (node != TRP_NO_NODE && offset < base->nodes.items[node].cls->layout.size) {
            found = (const char *)base->nodes.items[node].image + offset;
        }
    }
    found = address.failed ? NULL : found;
    trp_buffer_free(&address);
    return found;
}

static const void *inherited_value(TrpSets *sets, uint32_t offset) {
    return trp_part_inherited(((const Values *)sets->user)->part, offset);
}

/* A prefab's `name` is its class's, so its root's label goes in an override. */
static void write_name(TrpTreeWriter *writer, TrpPart *part) {
    if (trp_part_is_new(part)) {
        return; /* its element was made with it */
    }
    const char *name = trp_name(part->object), *baked = trp_part_baked(part)->name;
    if (strcmp(name, baked ? baked : "") == 0) {
        return;
    }
    TrpElement *holder = NULL;
    for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
        holder = trp_element_get(edit->element, "name") ? edit->element : holder;
    }
    holder = holder ? holder : trp_part_holder(writer, part);
    if (holder && holder->kind == TRP_XML_PREFAB) {
        holder =
            trp_element_add(writer->document, holder, "override", TRP_ATTRIBUTES("target", "."));
    }
    trp_element_set(writer->document, holder, "name", name);
}

static bool write_values(TrpTreeWriter *tree) {
    TrpBuffer empty = {.allocator = tree->arena.allocator};
    Values values = {.tree = tree, .held.tree = tree};
    TrpValueWriter writer = {tree->world, tree->document, write_address, base_target, was_bound,
                             &values,     empty,          empty,         tree->root};
    for (uint32_t i = 0; i < tree->in_order.count && !tree->document->failed; i++) {
        TrpPart *part = values.part = tree->in_order.items[i];
        trp_tree_look_ahead(tree, i);
        values.held.list.count = 0;
        values.is_listed = part->group->id || tree->is_blank;
        write_name(tree, part);
        /* A file holds no pushed tags. */
        TrpActor *actor = trp_cast(TrpActor, (TrpObject *)part->object);
        uint32_t pushed =
            actor && actor->tags_.count ? actor->tags_.count - trp_added_tags(actor).count : 0;
        if (pushed) {
            actor->tags_.count -= pushed;
        }
        trp_members_write(&writer, &part->object->kind_->cls->layout, part->object,
                          trp_part_baked(part)->image,
                          &(TrpSets){find_set, holder_of_sets, &values, inherited_value});
        if (pushed) {
            actor->tags_.count += pushed;
        }
    }
    trp_held_free(&values.held);
    trp_buffer_free(&writer.text);
    trp_buffer_free(&writer.path);
    return !tree->document->failed;
}

bool trp_tree_open(TrpTreeWriter *writer, const TrpBaked *baked) {
    writer->world = writer->root->kind_->world;
    writer->arena.allocator = writer->text.allocator = trp_registry(writer->world)->allocator;
    return writer->document && !writer->document->failed && trp_tree_match(writer, baked);
}

bool trp_tree_write(TrpTreeWriter *writer) {
    bool done = trp_tree_place(writer) && write_values(writer);
    if (done) {
        trp_tree_tidy(writer);
    }
    return done;
}

void trp_tree_close(TrpTreeWriter *writer) {
    const TrpAllocator *allocator = &writer->text.allocator;
    trp_list_free(allocator, &writer->in_order);
    trp_map_free(allocator, &writer->part_of);
    trp_map_free(allocator, &writer->ids);
    trp_buffer_free(&writer->text);
    trp_arena_free(&writer->arena);
}
