/* Reading the records and entries of a text save, and the values in them. */
#include "base/number.h"
#include "project/markup.h"
#include "text_save/text_save.h"

static bool check_number(const TrpSaveReader *reader, const TrpElement *element, const char *name,
                         const char *rest) {
    return (rest && !*rest) ||
           trp_save_damaged(reader, element, "<%s> needs a number for %s", element->name, name);
}

bool trp_save_read_whole(const TrpSaveReader *reader, const TrpElement *element, const char *name,
                         uint64_t *value) {
    const char *text = trp_element_get(element, name);
    return check_number(reader, element, name, text ? trp_uint_read(text, value) : NULL);
}

bool trp_save_read_real(const TrpSaveReader *reader, const TrpElement *element, const char *name,
                        double *value) {
    const char *text = trp_element_get(element, name),
               *rest = text ? trp_double_read(text, value) : NULL;
    return check_number(reader, element, name, rest && *value >= 0 ? rest : NULL);
}

bool trp_save_read_string(TrpSaveReader *reader, const TrpElement *element, const char **text) {
    if (!trp_element_get_string(reader->document, element, &reader->scratch, text)) {
        return false;
    }
    if (*text && *text == reader->scratch.data) {
        *text = trp_difference_text(reader->difference, *text);
    }
    return true;
}

/* ---- Values ---- */

/* Whether a datum can say all that the element does. Any other is kept as it is written. */
static bool is_value(const TrpElement *element, int depth) {
    const char *name = trp_element_get(element, "name");
    int known = (name != NULL) + (trp_element_get(element, "ref") != NULL) +
                (trp_element_get(element, "away") != NULL) +
                (trp_element_get(element, "value") || trp_element_get(element, "hex"));
    bool is_sound = known == element->attribute_count && depth <= TRP_MAX_DATUM_DEPTH &&
                    (element->kind == TRP_XML_ITEM ? !name : name && *name);
    for (const TrpElement *child = element->first_child; is_sound && child; child = child->next) {
        is_sound = child->kind == TRP_XML_COMMENT ||
                   ((child->kind == TRP_XML_SET || child->kind == TRP_XML_ITEM) &&
                    is_value(child, depth + 1));
    }
    return is_sound;
}

static TrpDatum *read_datum(TrpSaveReader *reader, const TrpElement *element) {
    TrpDatum *datum = trp_difference_new(reader->difference, TrpDatum, 1);
    if (!datum || !trp_save_read_string(reader, element, &datum->text)) {
        return NULL;
    }
    datum->name = trp_element_get(element, "name");
    datum->target = trp_address_read(trp_element_get(element, "ref"));
    datum->is_away = datum->target.serial && trp_element_get(element, "away");
    datum->line = element->line;
    TrpDatum **end = &datum->first;
    TRP_EACH_CHILD_TAG (child, element) {
        if (!(*end = read_datum(reader, child))) {
            return NULL;
        }
        end = &(*end)->next;
    }
    return datum;
}

/* ---- Entries ---- */

static bool is_entry_value(const TrpElement *element) {
    return element->kind == TRP_XML_VAR && is_value(element, 1);
}

static TrpStateEntry *read_entry_alone(TrpSaveReader *reader, const TrpElement *element,
                                       TrpStateEntry *parent) {
    TrpDifference *difference = reader->difference;
    TrpStateEntry *entry = trp_difference_new(difference, TrpStateEntry, 1);
    TrpField *fields = trp_difference_new(difference, TrpField, element->attribute_count);
    if (!entry || !fields) {
        return NULL;
    }
    *entry = (TrpStateEntry){.tag = element->name, .parent = parent, .line = element->line};
    for (entry->fields.items = fields; entry->fields.count < element->attribute_count; fields++) {
        const TrpAttribute *attribute = &element->attributes[entry->fields.count++];
        *fields = (TrpField){attribute->name, attribute->value, 0};
    }
    trp_buffer_truncate(&reader->scratch, 0);
    trp_element_text(element, &reader->scratch);
    if (reader->scratch.length || reader->scratch.failed) {
        entry->text = trp_difference_buffer(difference, &reader->scratch);
    }
    TrpDatum **end = &entry->values;
    TRP_EACH_CHILD_TAG (child, element) {
        if (is_entry_value(child) && !(*end = read_datum(reader, child))) {
            return NULL;
        }
        end = *end ? &(*end)->next : end;
    }
    return entry;
}

static const TrpElement *next_inner_entry(const TrpElement *element) {
    while (element && (!trp_element_is_tag(element) || is_entry_value(element))) {
        element = element->next;
    }
    return element;
}

static void warn_once(TrpSaveReader *reader, const TrpElement *element) {
    TrpMapEntry *entry = trp_map_add(&reader->difference->storage, &reader->warned,
                                     trp_hash(element->name, element->name_length, 0));
    reader->difference->failed |= !entry;
    if (entry && !entry->number++) {
        trp_warning_at(reader->document, element, TRP_UNKNOWN_MARKUP,
                       "this <%s> means nothing to this build, so it is kept but not used",
                       element->name);
    }
}

TrpStateEntry *trp_save_read_entry(TrpSaveReader *reader, const TrpElement *element) {
    if (element->parent->kind != TRP_XML_SAVE ||
        !trp_is_known_entry(reader->registry, element->name)) {
        warn_once(reader, element);
    }
    TrpStateEntry *root = read_entry_alone(reader, element, NULL), *entry = root;
    for (const TrpElement *at = element, *next; entry; at = next) {
        if ((next = next_inner_entry(at->first_child)) != NULL) {
            entry = entry->first = read_entry_alone(reader, next, entry);
            continue;
        }
        for (; entry->parent && !(next = next_inner_entry(at->next)); at = at->parent) {
            entry = entry->parent;
        }
        if (!entry->parent) {
            return root;
        }
        entry = entry->next = read_entry_alone(reader, next, entry->parent);
    }
    return NULL;
}

/* ---- Records ---- */

static TrpSavedTimer *read_timer(TrpSaveReader *reader, const TrpElement *element) {
    TrpSavedTimer *timer = trp_difference_new(reader->difference, TrpSavedTimer, 1);
    if (!timer) {
        return NULL;
    }
    timer->line = element->line;
    timer->function = trp_require_attribute(reader->document, element, "function");
    return timer->function && trp_save_read_real(reader, element, "due", &timer->due) &&
                   trp_save_read_whole(reader, element, "turn", &timer->turn) &&
                   (!trp_element_get(element, "period") ||
                    trp_save_read_real(reader, element, "period", &timer->period))
               ? timer
               : NULL;
}

static bool read_children(TrpSaveReader *reader, const TrpElement *element, TrpRecord *record) {
    TrpDatum **values = &record->values;
    TrpSavedTimer **timers = &record->timers;
    TrpStateEntry **unknown = &record->unknown;
    bool done = true;
    for (const TrpElement *child = element->first_child; done && child; child = child->next) {
        trp_element_look_ahead(child);
        if (!trp_element_is_tag(child) || child->kind == TRP_XML_OVERRIDE ||
            child->kind == TRP_XML_REMOVE) {
            continue;
        }
        if (child->kind == TRP_XML_SET && is_value(child, 1)) {
            done = (*values = read_datum(reader, child)) != NULL;
            values = done ? &(*values)->next : values;
        } else if (trp_is_named(child, "timer")) {
            done = (*timers = read_timer(reader, child)) != NULL;
            timers = done ? &(*timers)->next : timers;
        } else if (trp_is_named(child, "name")) {
            done = trp_save_read_string(reader, child, &record->name);
        } else {
            done = (*unknown = trp_save_read_entry(reader, child)) != NULL;
            unknown = done ? &(*unknown)->next : unknown;
        }
    }
    return done;
}

TrpRecord *trp_save_read_record(TrpSaveReader *reader, const TrpElement *element) {
    bool is_part = element->kind == TRP_XML_OVERRIDE || element->kind == TRP_XML_REMOVE;
    const char *part = is_part ? trp_require_attribute(reader->document, element, "target") : ".";
    TrpRecord *record = part ? trp_difference_new(reader->difference, TrpRecord, 1) : NULL;
    if (!record) {
        return NULL;
    }
    *record = (TrpRecord){.part = strcmp(part, ".") != 0 ? part : NULL,
                          .line = element->line,
                          .is_destroyed = element->kind == TRP_XML_REMOVE};
    if (element->attribute_count > 1) {
        record->lineage = trp_element_get(element, "lineage");
        record->versions = trp_element_get(element, "versions");
        record->parent = trp_address_read(trp_element_get(element, "parent"));
        record->home = trp_address_read(trp_element_get(element, "home"));
        record->is_deferred = trp_element_get(element, "deferred") != NULL;
        record->is_displaced = trp_element_get(element, "displaced") != NULL;
        record->is_transient = trp_element_get(element, "transient") != NULL;
    }
    return (!trp_element_get(element, "turn") ||
            trp_save_read_whole(reader, element, "turn", &record->turn)) &&
                   read_children(reader, element, record)
               ? record
               : NULL;
}
