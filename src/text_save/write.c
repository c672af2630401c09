/* Writing a difference as XML. A failure is reported and sets the document's `failed`, and what
 * follows does nothing. */
#include "base/number.h"
#include "text_save/text_save.h"
#include "xml/tree.h"

typedef struct Writer {
    TrpRegistry *registry;
    TrpDocument *document;
    TrpElement *root;
    TrpMap lineages; /* to their ids */
    TrpBuffer text;
} Writer;

typedef struct NumberText {
    char text[TRP_NUMBER_TEXT_SIZE];
} NumberText;

/* The text lasts until the end of the statement. */
static NumberText whole_text(uint64_t number) {
    NumberText made;
    trp_uint_write(made.text, number);
    return made;
}

static NumberText real_text(double number) {
    NumberText made;
    trp_double_write(made.text, number);
    return made;
}

static bool check_memory(Writer *writer, bool had_enough) {
    if (!had_enough && !writer->document->failed) {
        writer->document->failed = !trp_out_of_memory(&writer->registry->log);
    }
    return !writer->document->failed;
}

static TrpBuffer *start_text(Writer *writer) {
    trp_buffer_truncate(&writer->text, 0);
    return &writer->text;
}

static const char *take_text(Writer *writer) {
    return check_memory(writer, !writer->text.failed) ? trp_buffer_text(&writer->text) : NULL;
}

static void add_word(TrpBuffer *text, const char *word) {
    trp_buffer_append(text, " ", text->length != 0);
    trp_buffer_append_text(text, word);
}

static void set(Writer *writer, TrpElement *element, const char *name, const char *value) {
    if (value) {
        trp_element_set(writer->document, element, name, value);
    }
}

static void set_address(Writer *writer, TrpElement *element, const char *name, TrpAddress address) {
    if (trp_address_is_set(address)) {
        trp_address_write(address, start_text(writer));
        set(writer, element, name, take_text(writer));
    }
}

/* ---- Values and records ---- */

static void write_datums(Writer *writer, TrpElement *holder, TrpElementKind kind,
                         const TrpDatum *datum) {
    for (; datum && !writer->document->failed; datum = datum->next) {
        const char *text = trp_datum_text(writer->registry, datum, &writer->text);
        bool is_plain = check_memory(writer, !writer->text.failed) && text &&
                        (datum->type || trp_text_fits_xml(text));
        const char *value = is_plain ? text : NULL;
        TrpElement *element =
            !datum->name
                ? trp_tag_add_known(writer->document, holder, TRP_XML_ITEM, NULL, NULL, NULL)
            : kind == TRP_XML_SET
                ? trp_tag_add_known(writer->document, holder, kind, datum->name, value, NULL)
                : trp_element_add(writer->document, holder, "var",
                                  TRP_ATTRIBUTES("name", datum->name));
        if (text && !(is_plain && datum->name && kind == TRP_XML_SET)) {
            trp_element_set_string(writer->document, element, text);
        }
        set_address(writer, element, "ref", datum->target);
        set(writer, element, "away", datum->is_away ? "true" : NULL);
        write_datums(writer, element, TRP_XML_SET, datum->first);
    }
}

static void write_entry(Writer *writer, TrpElement *holder, const TrpStateEntry *entry) {
    for (const TrpStateEntry *at = entry, *next; at && !writer->document->failed; at = next) {
        TrpElement *element = trp_element_add(writer->document, holder, at->tag, NULL);
        TRP_EACH_ITEM (field, at->fields) {
            if (field->serial) {
                set_address(writer, element, field->name, trp_field_address(field));
            } else {
                set(writer, element, field->name, field->text);
            }
        }
        if (at->text) {
            trp_element_add_text(writer->document, element, at->text);
        }
        write_datums(writer, element, TRP_XML_VAR, at->values);
        next = trp_entry_walk(at, entry);
        holder = element;
        for (const TrpStateEntry *up = at; holder && next && up != next->parent; up = up->parent) {
            holder = holder->parent;
        }
    }
}

static void fill_record(Writer *writer, TrpElement *element, const TrpRecord *record) {
    TrpDocument *document = writer->document;
    set(writer, element, "lineage", record->lineage);
    set(writer, element, "versions", record->versions);
    set_address(writer, element, "parent", record->parent);
    set_address(writer, element, "home", record->home);
    set(writer, element, "turn", record->turn ? whole_text(record->turn).text : NULL);
    set(writer, element, "deferred", record->is_deferred ? "true" : NULL);
    set(writer, element, "displaced", record->is_displaced ? "true" : NULL);
    set(writer, element, "transient", record->is_transient ? "true" : NULL);
    write_datums(writer, element, TRP_XML_SET, record->values);
    if (record->name) {
        trp_element_set_string(document, trp_element_add(document, element, "name", NULL),
                               record->name);
    }
    for (const TrpSavedTimer *timer = record->timers; timer; timer = timer->next) {
        trp_element_add(document, element, "timer",
                        TRP_ATTRIBUTES("function", timer->function, "due",
                                       real_text(timer->due).text, "period",
                                       timer->period > 0 ? real_text(timer->period).text : NULL,
                                       "turn", whole_text(timer->turn).text));
    }
    for (const TrpStateEntry *entry = record->unknown; entry; entry = entry->next) {
        write_entry(writer, element, entry);
    }
}

static void write_record(Writer *writer, TrpElement *holder, const TrpRecord *record) {
    fill_record(writer,
                trp_element_add(writer->document, holder,
                                record->is_destroyed ? "remove" : "override",
                                TRP_ATTRIBUTES("target", record->part ? record->part : ".")),
                record);
}

static void set_slots(Writer *writer, TrpElement *element, const uint32_t *slots, uint32_t count) {
    TrpBuffer *text = start_text(writer);
    for (uint32_t i = 0; i < count; i++) {
        add_word(text, slots[i] != TRP_ANY_SLOT ? whole_text(slots[i]).text : "-");
    }
    set(writer, element, "slots", take_text(writer));
}

static void write_instance(Writer *writer, const TrpSavedInstance *instance) {
    TrpElement *element =
        trp_element_add(writer->document, writer->root, instance->is_actor ? "actor" : "component",
                        TRP_ATTRIBUTES("id", whole_text(instance->serial).text, "source",
                                       whole_text(instance->source->number).text));
    if (instance->slots) {
        set_slots(writer, element, instance->slots, instance->source->count);
    }
    for (const TrpRecord *record = instance->records; record; record = record->next) {
        if (record->part || record->is_destroyed) {
            write_record(writer, element, record);
        } else {
            fill_record(writer, element, record);
        }
    }
    if (instance->is_requested) {
        set_address(writer, trp_element_add(writer->document, writer->root, "requested", NULL),
                    "object", (TrpAddress){instance->serial, NULL});
    }
}

/* ---- Sources ---- */

/* Gives the key's id, and whether this is the first time that it is asked for. */
static bool number(Writer *writer, TrpMap *map, const void *key, uint64_t *id) {
    TrpMapEntry *entry = trp_map_add(&writer->text.allocator, map, trp_pointer_key(key));
    bool is_new = check_memory(writer, entry != NULL) && entry && !entry->number;
    *id = !entry ? 0 : is_new ? (entry->number = map->count) : entry->number;
    return is_new;
}

static void write_level(Writer *writer, const TrpSavedLevel *level) {
    TrpDocument *document = writer->document;
    TrpElement *element =
        trp_element_add(document, writer->root, "level",
                        TRP_ATTRIBUTES("id", whole_text(level->number).text, "path", level->path));
    if (level->text) {
        TrpDocument *scene =
            trp_document_parse(NULL, level->text, strlen(level->text), &document->options);
        document->failed |=
            !scene || !trp_element_add_copy(document, element, trp_document_root(scene));
        trp_document_free(scene);
    } else if (!level->path) {
        trp_element_add(document, element, "scene", TRP_ATTRIBUTES("name", ""));
    }
}

static void write_transform(Writer *writer, TrpElement *source, uint32_t part,
                            const TrpTransform *transform) {
    float numbers[sizeof *transform / sizeof(float)], usual[TRP_COUNT(numbers)];
    memcpy(numbers, transform, sizeof numbers);
    memcpy(usual, &trp_unmoved, sizeof usual);
    TrpBuffer *text = start_text(writer);
    bool is_usual = true;
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        NumberText one;
        trp_float_write(one.text, numbers[i]);
        add_word(text, one.text);
        is_usual &= numbers[i] == usual[i];
    }
    if (!is_usual) {
        trp_element_add(writer->document, source, "transform",
                        TRP_ATTRIBUTES("part", whole_text(part).text, "value", take_text(writer)));
    }
}

static void write_tree(Writer *writer, TrpElement *element, const TrpSavedSource *source) {
    TrpBuffer *text = start_text(writer);
    for (uint32_t i = 0; i < source->count; i++) {
        uint64_t id;
        if (number(writer, &writer->lineages, source->parts[i].lineage, &id)) {
            trp_element_add(
                writer->document, writer->root, "class",
                TRP_ATTRIBUTES("id", whole_text(id).text, "lineage", source->parts[i].lineage));
        }
        add_word(text, whole_text(id).text);
    }
    set(writer, element, "classes", take_text(writer));
    start_text(writer);
    for (uint32_t i = 0; i < source->count; i++) {
        add_word(text, i ? whole_text(source->parts[i].parent).text : "-");
    }
    set(writer, element, "parents", take_text(writer));
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->parts[i].transform) {
            write_transform(writer, element, i, source->parts[i].transform);
        }
    }
}

static void write_source(Writer *writer, const TrpSavedSource *source) {
    uint64_t level = source->level ? source->level->number : 0;
    TrpBuffer *parts = start_text(writer);
    for (uint32_t i = 0; i < source->count; i++) {
        add_word(parts, i ? source->parts[i].address : ".");
    }
    TrpElement *element = trp_element_add(
        writer->document, writer->root, "source",
        TRP_ATTRIBUTES("id", whole_text(source->number).text, "class", source->class_name, "level",
                       level ? whole_text(level).text : NULL, "prefab", source->prefab, "root",
                       source->root, "parts", take_text(writer)));
    if (source->has_tree) {
        write_tree(writer, element, source);
    }
    for (const TrpRecord *record = source->overrides; record; record = record->next) {
        write_record(writer, element, record);
    }
}

/* ---- The whole ---- */

static void write_class(Writer *writer, const TrpSavedClass *saved) {
    TrpElement *element = trp_element_add(writer->document, writer->root, "class",
                                          TRP_ATTRIBUTES("name", saved->name));
    TRP_EACH_ITEM (each, saved->numbers) {
        trp_element_add(writer->document, element, "var",
                        TRP_ATTRIBUTES("name", each->name, "type", each->text));
    }
}

static void write_label(Writer *writer, const TrpDifference *difference) {
    if (difference->title || difference->saved_at) {
        trp_buffer_format(start_text(writer), "%lld", (long long)difference->saved_at);
        TrpElement *label = trp_element_add(writer->document, writer->root, "label",
                                            TRP_ATTRIBUTES("saved", take_text(writer)));
        if (difference->title) {
            trp_element_set_string(writer->document, label, difference->title);
        }
    }
    if (difference->root.serial) {
        set_address(writer,
                    trp_element_add(writer->document, writer->root, "partial",
                                    TRP_ATTRIBUTES("ticket", whole_text(difference->ticket).text)),
                    "root", difference->root);
    }
}

static void write_difference(Writer *writer, const TrpDifference *difference) {
    TrpDocument *document = writer->document;
    TrpElement *world =
        trp_element_add(document, writer->root, "world",
                        TRP_ATTRIBUTES("frame", whole_text(difference->frame).text, "time",
                                       real_text(difference->time).text, "reached",
                                       real_text(difference->reached).text, "random",
                                       whole_text(difference->random).text, "next",
                                       whole_text(difference->next_serial).text));
    set_address(writer, world, "scene", difference->current_scene);
    write_label(writer, difference);
    TRP_EACH_ITEM (level, difference->levels) {
        write_level(writer, *level);
    }
    TRP_EACH_ITEM (source, difference->sources) {
        write_source(writer, *source);
    }
    TRP_EACH_ITEM (saved, difference->classes) {
        write_class(writer, saved);
    }
    for (uint32_t i = 0; i < difference->instances.count && !document->failed; i++) {
        write_instance(writer, &difference->instances.items[i]);
    }
    TRP_EACH_ITEM (held, difference->held) {
        set_slots(writer,
                  trp_element_add(document, writer->root, "held",
                                  TRP_ATTRIBUTES("class", held->class_name)),
                  held->slots.items, held->slots.count);
    }
    TRP_EACH_ITEM (entry, difference->entries) {
        write_entry(writer, writer->root, *entry);
    }
}

static void write_under(TrpRegistry *registry, TrpDocument *document, TrpElement *root,
                        const TrpDifference *difference) {
    Writer writer = {registry, document, root, .text.allocator = document->options.allocator};
    write_difference(&writer, difference);
    start_text(&writer);
    TRP_EACH_ITEM (ticket, difference->history.tickets) {
        add_word(&writer.text, whole_text(*ticket).text);
    }
    if (difference->history.tickets.count) {
        trp_element_add(document, root, "tickets", TRP_ATTRIBUTES("value", take_text(&writer)));
    }
    trp_map_free(&writer.text.allocator, &writer.lineages);
    trp_buffer_free(&writer.text);
}

static void write_remembered(TrpRegistry *registry, TrpDocument *document,
                             const TrpRemembered *remembered) {
    TrpElement *element = trp_element_add(document, trp_document_root(document), "remembered",
                                          TRP_ATTRIBUTES("path", remembered->path));
    TrpDifference level;
    trp_difference_start(&level, document->options.allocator);
    level.path = remembered->path;
    document->failed =
        document->failed || !trp_binary_read(registry, remembered->bytes, remembered->size, &level);
    if (!document->failed) {
        write_under(registry, document, trp_element_add(document, element, "save", NULL), &level);
    }
    trp_difference_free(&level);
}

TrpDocument *trp_difference_write(TrpRegistry *registry, const TrpDifference *difference) {
    TrpDocument *document = trp_document_create(
        "save", &(TrpFileOptions){.allocator = difference->arena.allocator, .log = registry->log});
    if (!document) {
        return NULL;
    }
    TrpElement *root = trp_document_root(document);
    trp_element_set(document, root, "version", whole_text(TRP_FORMAT_VERSION).text);
    write_under(registry, document, root, difference);
    TRP_EACH_ITEM (level, difference->history.levels) {
        write_remembered(registry, document, level);
    }
    if (document->failed) {
        trp_document_free(document);
        return NULL;
    }
    return document;
}
