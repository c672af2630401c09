#include "project/value_write.h"

#include "definition/literal.h"
#include "project/tree_walk.h"
#include "reflect/channels.h"
#include "reflect/entries.h"
#include "world/world.h"
#include "xml/tree.h"

typedef struct Comparison {
    TrpValueWriter *writer;
    bool lost_target; /* the base refers to something that is gone */
} Comparison;

static const TrpObject *live_target(const TrpValueWriter *writer, TrpHandle ref) {
    const TrpObject *target = trp_resolve_(writer->world, ref & ~TRP_UNFIT_);
    return target && writer->root && trp_is_transient_addition(target, writer->root) ? NULL
                                                                                     : target;
}

static bool same_target(void *user, TrpHandle ref, TrpHandle base_ref) {
    Comparison *comparison = user;
    TrpValueWriter *writer = comparison->writer;
    const TrpObject *expected = base_ref ? writer->base_target(writer, base_ref) : NULL;
    comparison->lost_target |= base_ref && !expected;
    return live_target(writer, ref) == expected;
}

typedef enum Difference {
    SAME,
    SAME_BUT_DANGLING, /* it reads the same, but names something that the document will lack */
    DIFFERENT
} Difference;

static Difference compare(TrpValueWriter *writer, const TrpType *type, const void *value,
                          const void *base) {
    Comparison comparison = {.writer = writer};
    /* With no base, a reader starts from zero, unless the type has a `start`. */
    bool starts_as_zero = trp_type_grows(type) || !type->plan_->has_start;
    if (!(base ? trp_value_compare(type, value, base, same_target, &comparison)
               : starts_as_zero && trp_value_is_zero(type, value))) {
        return DIFFERENT;
    }
    return comparison.lost_target ? SAME_BUT_DANGLING : SAME;
}

/* The text in the working space, or NULL after a failure. */
static const char *take_text(TrpValueWriter *writer, const TrpBuffer *text) {
    if (text->failed && !writer->document->failed) {
        writer->document->failed = !trp_out_of_memory(&writer->document->options.log);
    }
    return writer->document->failed ? NULL : trp_buffer_text(text);
}

static void write_ref(TrpValueWriter *writer, TrpElement *element, TrpHandle ref,
                      const char *function) {
    const TrpObject *target = live_target(writer, ref);
    trp_buffer_truncate(&writer->text, 0);
    if (target && !writer->address(writer, target, &writer->text)) {
        writer->document->failed = true;
    }
    trp_element_set(writer->document, element, "ref",
                    target ? take_text(writer, &writer->text) : NULL);
    trp_element_set(writer->document, element, "value", target ? function : "");
}

static const char *text_of(TrpValueWriter *writer, const TrpType *type, const void *value) {
    trp_buffer_truncate(&writer->text, 0);
    trp_value_write(trp_registry(writer->world), type, value, &writer->text);
    return take_text(writer, &writer->text);
}

static const char *channels_text(TrpValueWriter *writer, const void *value) {
    trp_buffer_truncate(&writer->text, 0);
    trp_channels_write(trp_registry(writer->world), *(const uint32_t *)value, &writer->text);
    return take_text(writer, &writer->text);
}

/* Any 32-bit integer may hold channels, and a designer who has used their names says that it does.
 */
static bool names_channels(const TrpElement *element, const TrpType *type) {
    bool may_hold = (type->kind == TRP_TYPE_INT || type->kind == TRP_TYPE_UINT) &&
                    type->size == sizeof(uint32_t);
    const char *text = may_hold ? trp_element_get(element, "value") : NULL;
    return text && !strchr("0123456789+-.,", text[strspn(text, " \t\r\n")]);
}

static TrpElement *next_item(TrpElement *element) {
    while (element && element->kind != TRP_XML_ITEM) {
        element = element->next;
    }
    return element;
}

static const char *key_text(const TrpElement *item) {
    TRP_EACH_CHILD_TAG (set, item) {
        const char *name = trp_element_get(item, "key") ? NULL : trp_element_get(set, "name");
        if (name && strcmp(name, "key") == 0) {
            return trp_element_get(set, "value");
        }
    }
    return trp_element_get(item, "key");
}

/* The next <item> that is in the value. One whose name or key was not understood is left alone. */
static TrpElement *next_used(const TrpValueWriter *writer, const TrpType *whole, TrpElement *item) {
    while ((item = next_item(item)) != NULL &&
           !trp_item_is_known(trp_registry(writer->world), whole,
                              whole->kind == TRP_TYPE_MAP ? key_text(item)
                                                          : trp_element_get(item, "value"))) {
        item = item->next;
    }
    return item;
}

static void add_item(TrpValueWriter *writer, TrpElement *array, TrpElement *before,
                     const TrpType *type, const void *value) {
    TrpElement *item = trp_tag_add_known(writer->document, array, TRP_XML_ITEM, NULL, NULL, NULL);
    if (item && before) {
        trp_element_move(writer->document, item, array, before);
    }
    trp_value_write_into(writer, item, type, value, NULL);
}

/* The components that requests added come, and bind, afresh. */
static bool is_kept(const TrpValueWriter *writer, const TrpBinding *binding) {
    const TrpObject *listener = live_target(writer, binding->listener.handle);
    return listener && !trp_origin_of(listener).is_requested;
}

/* Tags and bindings that were not understood are not in the value, so they are left alone. */
static void write_set(TrpValueWriter *writer, TrpElement *element, const TrpType *type,
                      TrpArray items) {
    const TrpTagDictionary *tags = trp_registry(writer->world)->tags;
    for (TrpElement *item = next_item(element->first_child), *next; item; item = next) {
        const char *name = trp_element_get(item, "value");
        next = next_item(item->next);
        if (type->kind == TRP_TYPE_TAGS ? !name || !*name || trp_tag_find(tags, name).id
                                        : writer->was_bound(writer, item)) {
            trp_element_detach(item);
        }
    }
    for (size_t i = 0; i < items.count; i++) {
        const void *value = (char *)items.items + i * type->item->size;
        if (type->kind == TRP_TYPE_TAGS || is_kept(writer, value)) {
            add_item(writer, element, NULL, type->item, value);
        }
    }
}

/* Items that agree at the start and at the end keep their elements, with whatever is in them, and
 * so do two neighbours that trade places. Others are edited in order, and the rest added or
 * removed. */
static void write_items(TrpValueWriter *writer, TrpElement *element, const TrpType *whole,
                        TrpArray items, TrpArray base) {
    const TrpType *type = whole->item;
    size_t size = type->size, written = 0, head = 0, tail = 0;
    for (TrpElement *item = next_used(writer, whole, element->first_child); item;
         item = next_used(writer, whole, item->next)) {
        written++;
    }
    written = written < base.count ? written : base.count;
    const char *now = items.items, *then = base.items;
    size_t shared = written < items.count ? written : items.count;
    while (head < shared && compare(writer, type, now + head * size, then + head * size) == SAME) {
        head++;
    }
    while (head + tail < shared && compare(writer, type, now + (items.count - 1 - tail) * size,
                                           then + (written - 1 - tail) * size) == SAME) {
        tail++;
    }
    bool is_swap = written == items.count && head + 2 + tail == written &&
                   compare(writer, type, now + head * size, then + (head + 1) * size) == SAME &&
                   compare(writer, type, now + (head + 1) * size, then + head * size) == SAME;
    TrpElement *item = next_used(writer, whole, element->first_child);
    for (size_t i = 0; i + tail < written; i++) {
        TrpElement *next = next_used(writer, whole, item->next);
        if (is_swap && i == head) {
            trp_move_with_comment(writer->document, next, element, item);
            return;
        }
        if (i + tail >= items.count) {
            trp_element_detach(item);
        } else if (compare(writer, type, now + i * size, then + i * size) != SAME) {
            trp_value_write_into(writer, item, type, now + i * size, then + i * size);
        }
        item = next;
    }
    for (size_t i = written - tail; i + tail < items.count; i++) {
        add_item(writer, element, item, type, now + i * size);
    }
}

static TrpArray items_from(const TrpType *type, TrpArray items, uint32_t first) {
    return first < items.count ? (TrpArray){(char *)items.items + (size_t)first * type->item->size,
                                            items.count - first, 0}
                               : (TrpArray){0};
}

/* Once an inherited item has changed or gone, the element has to list them all. */
static void write_array(TrpValueWriter *writer, TrpElement *element, const TrpType *type,
                        TrpArray items, TrpArray base, const TrpArray *inherited) {
    if (trp_set_appends(element)) {
        uint32_t count = inherited ? inherited->count : 0;
        bool stays = inherited && count <= items.count && count <= base.count;
        for (size_t at = 0; stays && at < (size_t)count * type->item->size;
             at += type->item->size) {
            stays = compare(writer, type->item, (char *)items.items + at,
                            (char *)base.items + at) != DIFFERENT;
        }
        items = stays ? items_from(type, items, count) : items;
        base = inherited ? items_from(type, base, count) : (TrpArray){0};
        if (!stays) {
            trp_element_set(writer->document, element, "append", NULL);
        }
        for (TrpElement *item; !inherited && !trp_type_is(type, TRP_SET) &&
                               (item = next_used(writer, type, element->first_child)) != NULL;) {
            trp_element_detach(item);
        }
    }
    if (trp_type_is(type, TRP_SET)) {
        write_set(writer, element, type, items);
    } else {
        write_items(writer, element, type, items, base);
    }
}

uint32_t trp_set_offset(const TrpRegistry *registry, const TrpElement *set, const TrpClass *cls,
                        const TrpType *layout) {
    const char *name = set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
    for (uint32_t offset = 0; name; cls = NULL) {
        const char *dot = strchr(name, '.');
        const char *part =
            dot ? trp_names_find(&registry->names, name, (size_t)(dot - name)) : name;
        const TrpProperty *member = !part ? NULL
                                    : cls ? trp_class_property(cls, part)
                                          : trp_type_member(layout, part);
        if (!member || !dot) {
            return member ? offset + member->offset : TRP_NO_OFFSET;
        }
        name = dot + 1;
        offset += member->offset;
        layout = member->type;
    }
    return TRP_NO_OFFSET;
}

TrpElement *trp_find_set(const TrpRegistry *registry, const TrpElement *holder,
                         const TrpType *layout, uint32_t offset) {
    TRP_EACH_CHILD_TAG (set, holder) {
        if (trp_set_offset(registry, set, NULL, layout) == offset) {
            return set;
        }
    }
    return NULL;
}

typedef struct Item {
    const TrpRegistry *registry;
    TrpElement *element;
    const TrpType *type;
    bool is_new;
} Item;

static TrpElement *find_in_item(TrpSets *sets, uint32_t offset) {
    const Item *item = sets->user;
    return item->is_new ? NULL : trp_find_set(item->registry, item->element, item->type, offset);
}

static TrpElement *item_itself(TrpSets *sets) {
    return ((const Item *)sets->user)->element;
}

static void clear_item(TrpValueWriter *writer, TrpElement *item) {
    static const char *const attributes[] = {"key", "value", "ref", "hex"};
    for (size_t i = 0; i < TRP_COUNT(attributes); i++) {
        trp_element_set(writer->document, item, attributes[i], NULL);
    }
    while (item->first_child) {
        trp_element_detach(item->first_child);
    }
}

/* As <item key="k" value="v"/>, unless the element is in the long form or the key is no text that
 * an attribute can hold. Gives whether it wrote it. */
static bool write_short_entry(TrpValueWriter *writer, TrpElement *item, const TrpType *entry,
                              const char *value, const char *base) {
    const TrpProperty *key = entry->members[0], *held = entry->members[1];
    if (item->first_child && !trp_element_get(item, "key")) {
        return false;
    }
    bool is_text = trp_type_has_text(key->type);
    const char *text = is_text ? text_of(writer, key->type, value + key->offset) : NULL;
    if (!text || !trp_text_fits_xml(text)) {
        clear_item(writer, item);
        return false;
    }
    if (!base || compare(writer, key->type, value + key->offset, base + key->offset) != SAME) {
        trp_element_set(writer->document, item, "key", text);
    }
    if (!base || compare(writer, held->type, value + held->offset, base + held->offset) != SAME) {
        trp_value_write_into(writer, item, held->type, value + held->offset,
                             base ? base + held->offset : NULL);
    }
    return true;
}

static void write_struct(TrpValueWriter *writer, TrpElement *element, const TrpType *type,
                         const void *value, const void *base) {
    if (trp_type_is_entry(type) && write_short_entry(writer, element, type, value, base)) {
        return;
    }
    Item item = {trp_registry(writer->world), element, type, !element->first_child};
    TrpSets sets = {find_in_item, item_itself, .user = &item};
    if (!item.is_new || !(type->plan_->is_defined || trp_type_is_entry(type))) {
        trp_members_write(writer, type, value, base, &sets);
        return;
    }
    /* A reader starts from the defaults, so those are what need not be written. */
    TrpArena arena = {.allocator = writer->document->options.allocator};
    TrpAllocator scratch = trp_arena_allocator(&arena);
    void *start = trp_arena_zeroed(&arena, 1, type->size, type->alignment);
    if (start && trp_value_start_in((TrpStore){&scratch, NULL}, type, start)) {
        trp_members_write(writer, type, value, start, &sets);
    } else {
        writer->document->failed = !trp_out_of_memory(&writer->document->options.log);
    }
    trp_arena_free(&arena);
}

void trp_value_write_into(TrpValueWriter *writer, TrpElement *element, const TrpType *type,
                          const void *value, const void *base) {
    if (!element || writer->document->failed) {
        return;
    }
    if (type->kind == TRP_TYPE_STRUCT) {
        write_struct(writer, element, type, value, base);
    } else if (trp_type_has_items(type)) {
        write_array(writer, element, type, trp_value_items(type, value),
                    base ? trp_value_items(type, base) : (TrpArray){0}, NULL);
    } else if (trp_type_is(type, TRP_REFERS)) {
        write_ref(writer, element, *(const TrpHandle *)value, trp_bound_function(type, value));
    } else if (type->kind == TRP_TYPE_STRING) {
        trp_element_set_string(writer->document, element, trp_text(*(const TrpString *)value));
    } else if (names_channels(element, type)) {
        trp_element_set(writer->document, element, "value", channels_text(writer, value));
    } else {
        trp_element_set(writer->document, element, "value", text_of(writer, type, value));
    }
}

void trp_property_write_into(TrpValueWriter *writer, TrpElement *set, const TrpProperty *property,
                             const void *value, const void *base, const void *inherited) {
    if (set && trp_holds_channels(property)) {
        trp_element_set(writer->document, set, "value", channels_text(writer, value));
    } else if (set && inherited && base) {
        write_array(writer, set, property->type, *(const TrpArray *)value, *(const TrpArray *)base,
                    inherited);
    } else {
        trp_value_write_into(writer, set, property->type, value, base);
    }
}

TrpElement *trp_add_set(TrpValueWriter *writer, TrpElement *holder, const char *name,
                        const char *text) {
    TrpElement *last = holder ? holder->last_child : NULL;
    TrpElement *set = trp_tag_add_known(writer->document, holder, TRP_XML_SET, name, text, NULL);
    if (!set || !last || last->kind == TRP_XML_SET) {
        return set;
    }
    TrpElement *before = holder->first_child;
    for (TrpElement *at = before; at != set && at->kind != TRP_XML_ACTOR; at = at->next) {
        bool stays_above =
            at->kind == TRP_XML_SET || at->kind == TRP_XML_VAR || (at == before && at->ends_line);
        before = stays_above ? at->next : before;
    }
    return before == set || trp_element_move(writer->document, set, holder, before) ? set : NULL;
}

typedef struct Members {
    TrpSets *sets;
    TrpElement *last_added;
} Members;

/* Only an object's first new <set> has to search for its place. */
static TrpElement *add_next_set(TrpValueWriter *writer, Members *members, const char *name,
                                const char *text) {
    TrpElement *last = members->last_added;
    if (!last) {
        return members->last_added =
                   trp_add_set(writer, members->sets->holder(members->sets), name, text);
    }
    TrpElement *before = last->next;
    TrpElement *set =
        trp_tag_add_known(writer->document, last->parent, TRP_XML_SET, name, text, NULL);
    if (set && before) {
        trp_element_move(writer->document, set, last->parent, before);
    }
    return members->last_added = set;
}

static void write_member(TrpValueWriter *writer, const char *name, const TrpProperty *member,
                         const void *value, const void *base, uint32_t offset, Members *members) {
    const TrpType *type = member->type;
    Difference difference = compare(writer, type, value, base);
    TrpElement *set = difference == SAME ? NULL : members->sets->find(members->sets, offset);
    if (set) {
        TrpSets *sets = members->sets;
        bool appends = sets->inherited && trp_set_appends(set);
        trp_property_write_into(writer, set, member, value, base,
                                appends ? sets->inherited(sets, offset) : NULL);
    } else if (difference == DIFFERENT && trp_holds_channels(member)) {
        add_next_set(writer, members, name, channels_text(writer, value));
    } else if (difference == DIFFERENT) {
        if (trp_type_has_text(type) && type->kind != TRP_TYPE_STRING) {
            add_next_set(writer, members, name, text_of(writer, type, value));
        } else {
            trp_value_write_into(writer, add_next_set(writer, members, name, NULL), type, value,
                                 NULL);
        }
    }
}

/* The writer's `path` holds, from `start` on, the names of the structs around these members. */
static void write_members(TrpValueWriter *writer, const TrpType *layout, const char *value,
                          const char *base, uint32_t offset, size_t start, Members *members) {
    size_t length = writer->path.length;
    for (uint32_t i = 0; i < layout->count && !writer->document->failed; i++) {
        const TrpProperty *member = layout->members[i];
        const TrpType *type = member->type;
        const char *name = member->name;
        uint32_t at = offset + member->offset;
        if (member->transient) {
            continue;
        }
        if (type->kind == TRP_TYPE_STRUCT || length > start) {
            trp_buffer_append_text(&writer->path, name);
            name = take_text(writer, &writer->path) ? writer->path.data + start : NULL;
        }
        if (type->kind == TRP_TYPE_STRUCT) {
            trp_buffer_append_text(&writer->path, ".");
            write_members(writer, type, value, base, at, start, members);
        } else if (name) {
            write_member(writer, name, member, value + at, base ? base + at : NULL, at, members);
        }
        if (writer->path.length > length) {
            trp_buffer_truncate(&writer->path, length);
        }
    }
}

void trp_members_write(TrpValueWriter *writer, const TrpType *layout, const void *value,
                       const void *base, TrpSets *sets) {
    write_members(writer, layout, value, base, 0, writer->path.length, &(Members){sets, NULL});
}
