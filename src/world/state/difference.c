#include "world/difference.h"

#include "base/number.h"

const TrpTransform trp_unmoved = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

void trp_difference_start(TrpDifference *difference, TrpAllocator allocator) {
    *difference = (TrpDifference){.arena.allocator = allocator};
    difference->storage = trp_arena_allocator(&difference->arena);
}

void trp_difference_free(TrpDifference *difference) {
    trp_arena_free(&difference->arena);
}

/* Serials rise by at least one a step, which leaves little to search unless many have died. */
TrpSavedInstance *trp_instances_find(const TrpSavedInstances *instances, uint64_t serial) {
    TrpSavedInstance *items = instances->items;
    uint64_t count = instances->count;
    if (!count || serial < items[0].serial || serial > items[count - 1].serial) {
        return NULL;
    }
    uint64_t from_first = serial - items[0].serial, from_last = items[count - 1].serial - serial;
    uint64_t low = from_last < count ? count - 1 - from_last : 0;
    for (uint64_t high = from_first < count ? from_first : count - 1; low < high;) {
        uint64_t middle = (low + high) / 2;
        if (items[middle].serial < serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return items[low].serial == serial ? &items[low] : NULL;
}

const char *trp_difference_text(TrpDifference *difference, const char *text) {
    const char *copy = text ? trp_arena_text(&difference->arena, text, strlen(text)) : NULL;
    difference->failed |= text && !copy;
    return copy;
}

const char *trp_difference_buffer(TrpDifference *difference, const TrpBuffer *text) {
    difference->failed |= text->failed;
    return trp_difference_text(difference, trp_buffer_text(text));
}

const char *trp_datum_text(const TrpRegistry *registry, const TrpDatum *datum, TrpBuffer *scratch) {
    if (!datum->type) {
        return datum->text;
    }
    trp_buffer_truncate(scratch, 0);
    trp_value_write(registry, datum->type, datum->bytes, scratch);
    return scratch->failed ? NULL : trp_buffer_text(scratch);
}

static const TrpField *find_field(const TrpStateEntry *entry, const char *name) {
    TRP_EACH_ITEM (field, entry->fields) {
        if (*field->name == *name && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

const char *trp_entry_get(const TrpStateEntry *entry, const char *name) {
    const TrpField *field = find_field(entry, name);
    return field ? field->text : NULL;
}

TrpAddress trp_field_address(const TrpField *field) {
    return field->serial ? (TrpAddress){field->serial, *field->text ? field->text : NULL}
                         : trp_address_read(field->text);
}

TrpAddress trp_entry_address(const TrpStateEntry *entry, const char *name) {
    const TrpField *field = find_field(entry, name);
    return field ? trp_field_address(field) : (TrpAddress){0};
}

const TrpStateEntry *trp_entry_walk(const TrpStateEntry *entry, const TrpStateEntry *within) {
    if (entry->first) {
        return entry->first;
    }
    while (entry != within && !entry->next) {
        entry = entry->parent;
    }
    return entry == within ? NULL : entry->next;
}

TrpAddress trp_address_read(const char *text) {
    uint64_t serial = 0;
    const char *rest = text && *text == '@' ? trp_uint_read(text + 1, &serial) : NULL;
    if (!rest || !serial || (*rest && *rest != '/')) {
        return (TrpAddress){0, text && *text ? text : NULL};
    }
    return (TrpAddress){serial, *rest ? rest + 1 : NULL};
}

void trp_address_write(TrpAddress address, TrpBuffer *text) {
    if (address.serial) {
        char serial[TRP_NUMBER_TEXT_SIZE + 2] = "@";
        size_t length = 1 + trp_uint_write(serial + 1, address.serial);
        serial[length] = '/';
        trp_buffer_append(text, serial, length + (address.part != NULL));
    }
    trp_buffer_append_text(text, address.part ? address.part : "");
}

bool trp_was_placed_in_play(const TrpRecord *record) {
    const TrpDatum *datum = record ? record->values : NULL;
    while (datum && strcmp(datum->name, "position") != 0) {
        datum = datum->next;
    }
    return datum || (record && record->turn);
}

/* The parts below one follow it, so the first with an earlier parent ends the search. */
uint32_t trp_find_landmarks(const TrpSavedSource *source, uint32_t part,
                            uint32_t landmarks[TRP_LANDMARKS]) {
    uint32_t count = 0;
    for (uint32_t i = part + 1; source->has_tree && count < TRP_LANDMARKS && i < source->count &&
                                source->parts[i].parent >= part;
         i++) {
        if (source->parts[i].parent == part &&
            trp_names_include(source->parts[i].lineage, "Actor")) {
            landmarks[count++] = i;
        }
    }
    return count;
}
