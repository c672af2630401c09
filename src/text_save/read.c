/* Reading a text save into a difference. Its elements may come in any order. */
#include "base/number.h"
#include "project/markup.h"
#include "text_save/text_save.h"

#include <stdlib.h>

typedef TRP_ARRAY(const TrpElement *) Elements;

static bool read_world(TrpSaveReader *reader, const TrpElement *root) {
    TrpDifference *difference = reader->difference;
    const TrpElement *element = trp_element_child(root, "world");
    if (!element) {
        return trp_save_damaged(reader, root, "it has no <world>");
    }
    difference->current_scene = trp_address_read(trp_element_get(element, "scene"));
    return trp_save_read_whole(reader, element, "frame", &difference->frame) &&
           trp_save_read_real(reader, element, "time", &difference->time) &&
           trp_save_read_real(reader, element, "reached", &difference->reached) &&
           trp_save_read_whole(reader, element, "random", &difference->random) &&
           trp_save_read_whole(reader, element, "next", &difference->next_serial) &&
           (trp_difference_is_in_range(difference) ||
            trp_save_damaged(reader, element, "its time or its next @n is out of range"));
}

/* Slots only decide the order of ticks, so one that cannot be read is simply chosen afresh. */
static const char *next_slot(const char *slots, uint32_t *slot) {
    uint64_t number = 0;
    slots += *slots == ' ';
    *slot = trp_uint_read(slots, &number) && number < TRP_MAX_OBJECTS * 2ull ? (uint32_t)number
                                                                             : TRP_ANY_SLOT;
    while (*slots && *slots != ' ') {
        slots++;
    }
    return slots;
}

static bool read_held(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    TrpHeldSlots held = {.class_name = trp_element_get(element, "class")};
    uint32_t slot;
    for (const char *slots = trp_element_get(element, "slots"); slots && *slots;) {
        slots = next_slot(slots, &slot);
        (void)trp_difference_push(difference, &held.slots, slot);
    }
    return trp_difference_push(difference, &difference->held, held);
}

/* A short line must not take the memory of a large source, so too few slots count as none. */
static uint32_t *read_slots(TrpSaveReader *reader, const TrpElement *element, uint32_t count) {
    const char *text = trp_element_get(element, "slots");
    uint32_t *slots = text && strlen(text) >= count
                          ? trp_difference_new(reader->difference, uint32_t, count)
                          : NULL;
    for (uint32_t i = 0; slots && i < count; i++) {
        text = next_slot(text, &slots[i]);
    }
    return slots;
}

static bool read_instance(TrpSaveReader *reader, const TrpElement *element,
                          TrpSavedInstance *instance) {
    uint64_t source = 0;
    *instance =
        (TrpSavedInstance){.line = element->line, .is_actor = element->kind == TRP_XML_ACTOR};
    if (!trp_save_read_whole(reader, element, "id", &instance->serial) ||
        !trp_save_read_whole(reader, element, "source", &source)) {
        return false;
    }
    if (!(instance->source = trp_map_pointer(&reader->sources, source))) {
        return trp_save_damaged(reader, element, "it has no <source> with the id %llu",
                                (unsigned long long)source);
    }
    instance->slots = read_slots(reader, element, instance->source->count);
    TrpRecord *root = trp_save_read_record(reader, element), **end = root ? &root->next : NULL;
    bool root_has_own = false;
    for (const TrpElement *child = element->first_child; end && child; child = child->next) {
        if (child->kind == TRP_XML_OVERRIDE || child->kind == TRP_XML_REMOVE) {
            TrpRecord *record = *end = trp_save_read_record(reader, child);
            root_has_own |= record && !record->part && record->is_destroyed;
            end = record ? &record->next : NULL;
        }
    }
    instance->records = root && root_has_own ? root->next : root;
    return end != NULL;
}

static int compare_serials(const void *left, const void *right) {
    uint64_t a = ((const TrpSavedInstance *)left)->serial,
             b = ((const TrpSavedInstance *)right)->serial;
    return (a > b) - (a < b);
}

static bool read_instances(TrpSaveReader *reader, const Elements *elements) {
    TrpDifference *difference = reader->difference;
    TrpSavedInstance *items = trp_difference_new(difference, TrpSavedInstance, elements->count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < elements->count; i++) {
        if (!items || !read_instance(reader, elements->items[i], &items[i])) {
            return false;
        }
        is_sorted &= !i || items[i - 1].serial < items[i].serial;
    }
    if (!is_sorted) {
        qsort(items, elements->count, sizeof *items, compare_serials);
    }
    for (uint32_t i = 0; i < elements->count; i++) {
        if (items[i].serial <= (i ? items[i - 1].serial : 0) ||
            items[i].serial >= difference->next_serial) {
            return trp_error(&reader->document->options.log, TRP_BAD_DOCUMENT,
                             ((TrpLocation){difference->path, items[i].line, 1}),
                             "the save is damaged: this id is used twice, or is out of range");
        }
    }
    difference->instances.items = items;
    difference->instances.count = elements->count;
    return true;
}

static bool read_label(TrpSaveReader *reader, const TrpElement *element) {
    const char *saved = trp_element_get(element, "saved");
    uint64_t seconds = 0;
    bool is_early = saved && *saved == '-';
    if (saved && !trp_uint_read(saved + is_early, &seconds)) {
        return trp_save_damaged(reader, element, "<label> needs a number for saved");
    }
    reader->difference->saved_at = (int64_t)(is_early ? 0 - seconds : seconds);
    return trp_save_read_string(reader, element, &reader->difference->title);
}

static bool read_partial(TrpSaveReader *reader, const TrpElement *element) {
    reader->difference->root = trp_address_read(trp_element_get(element, "root"));
    return trp_save_read_whole(reader, element, "ticket", &reader->difference->ticket);
}

static bool read_tickets(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    const char *text = trp_element_get(element, "value");
    for (uint64_t ticket; trp_next_word(&text) && (text = trp_uint_read(text, &ticket));) {
        (void)trp_difference_push(difference, &difference->history.tickets, ticket);
    }
    return text || trp_save_damaged(reader, element, "<tickets> needs numbers");
}

/* A world keeps a level that was left in binary. The inner save cannot hold further ones. */
static bool read_remembered(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference, level;
    const TrpElement *save = trp_element_child(element, "save");
    const char *path = trp_element_get(element, "path");
    if (!save || !path || element->parent != trp_document_root(reader->document)) {
        return trp_save_damaged(reader, element, "<remembered> needs a path, and one <save>");
    }
    TrpBuffer bytes = {.allocator = difference->storage};
    trp_difference_start(&level, difference->arena.allocator);
    bool done = trp_difference_read(reader->registry, reader->document, save, &level) &&
                trp_binary_write(reader->registry, &level, &bytes) &&
                trp_difference_push(difference, &difference->history.levels,
                                    (TrpRemembered){path, bytes.data, bytes.length});
    trp_difference_free(&level);
    return done;
}

/* Those that name others by their ids wait for them. */
typedef struct Later {
    Elements sources, instances, requested;
} Later;

static bool read_element(TrpSaveReader *reader, const TrpElement *element, Later *later) {
    TrpDifference *difference = reader->difference;
    Elements *list = element->kind == TRP_XML_ACTOR || element->kind == TRP_XML_COMPONENT
                         ? &later->instances
                     : trp_is_named(element, "source")    ? &later->sources
                     : trp_is_named(element, "requested") ? &later->requested
                                                          : NULL;
    if (list || trp_is_named(element, "world")) {
        return !list || trp_difference_push(difference, list, element);
    }
    static const struct {
        const char *name;
        bool (*read)(TrpSaveReader *reader, const TrpElement *element);
    } readers[] = {
        {"level", trp_save_read_level}, {"class", trp_save_read_class}, {"held", read_held},
        {"label", read_label},          {"partial", read_partial},      {"tickets", read_tickets},
        {"remembered", read_remembered}};
    for (size_t i = 0; i < TRP_COUNT(readers); i++) {
        if (trp_is_named(element, readers[i].name)) {
            return readers[i].read(reader, element);
        }
    }
    TrpStateEntry *entry = trp_save_read_entry(reader, element);
    return entry && trp_difference_push(difference, &difference->entries, entry);
}

static bool read_save(TrpSaveReader *reader, const TrpElement *root) {
    Later later = {0};
    bool done = read_world(reader, root);
    TRP_EACH_CHILD_TAG (element, root) {
        done = done && read_element(reader, element, &later);
    }
    TRP_EACH_ITEM (element, later.sources) {
        done = done && trp_save_read_source(reader, *element);
    }
    done = done && read_instances(reader, &later.instances);
    for (uint32_t i = 0; done && i < later.requested.count; i++) {
        TrpAddress address = trp_address_read(trp_element_get(later.requested.items[i], "object"));
        TrpSavedInstance *instance = trp_difference_find(reader->difference, address.serial);
        if (instance && !address.part) {
            instance->is_requested = true;
        }
    }
    return done;
}

bool trp_difference_read(TrpRegistry *registry, const TrpDocument *document, const TrpElement *root,
                         TrpDifference *difference) {
    TrpSaveReader reader = {registry, document, difference,
                            .scratch.allocator = difference->arena.allocator};
    difference->path = document->path;
    bool done = read_save(&reader, root);
    trp_buffer_free(&reader.scratch);
    return difference->failed ? trp_out_of_memory(&registry->log) : done;
}
