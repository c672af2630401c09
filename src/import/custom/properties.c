/* Custom properties as a flat list of typed entries. */
#include "import/custom/custom.h"

#include <float.h>
#include <inttypes.h>

typedef struct Writer {
    Importer *importer;
    TrpElement *owner, *array;
    bool on_actor; /* elsewhere, an object's id is not one of the map's */
    const TrpClass *cls;
    TrpMap taken;
} Writer;

/* A class's value or a list that is being walked. */
typedef struct Level {
    SourceNode next;
    size_t name_length;
    uint32_t index;
    bool is_list, matches;
} Level;

CustomValue trp_custom_value(Importer *importer, SourceNode property) {
    static const char *const types[] = {"string", "int",    "float", "bool", "color",
                                        "file",   "object", "class", "list", NULL};
    size_t type = trp_source_choice(importer, property, "type", types);
    CustomValue value = {(TrpEntryType)type, types[type], .text = source_get(property, "value")};
    if (source_get(property, "hex") && !value.text) { /* a string of JSON that XML cannot hold */
        importer->prefab->failed |= !trp_element_get_string(
            property.file->document, property.element, &importer->long_value, &value.text);
    } else if (!value.text && value.type < TRP_ENTRY_CLASS) {
        trp_buffer_truncate(&importer->long_value, 0);
        trp_element_text(property.element, &importer->long_value);
        value.text = importer_text(importer, &importer->long_value);
    }
    value.text = value.text ? value.text : "";
    switch (value.type) {
    case TRP_ENTRY_INT:
    case TRP_ENTRY_FLOAT:
        value.number =
            trp_source_parse_real(importer, property, "this property", value.text, DBL_MAX);
        value.text = *value.text ? value.text : "0";
        break;
    case TRP_ENTRY_BOOL:
        value.number = trp_source_parse_flag(importer, property, "this property", value.text);
        value.text = value.number != 0 ? "true" : "false";
        break;
    case TRP_ENTRY_FILE:
        value.text = trp_source_path(importer, property, value.text);
        break;
    case TRP_ENTRY_OBJECT:
        value.number = (double)trp_source_whole(importer, property, "value", 0, INT32_MAX);
        value.object = trp_map_pointer(&importer->targets, (uint64_t)value.number);
        break;
    case TRP_ENTRY_LIST:
        SOURCE_EACH(importer, item, property) {
            value.number++;
        }
        break;
    default:
        break;
    }
    return value;
}

/* The first member of a class's value or the first item of a list. */
static SourceNode first_part(SourceNode property, TrpEntryType type) {
    return source_first(type == TRP_ENTRY_LIST ? property : source_child(property, "properties"));
}

void trp_custom_check_target(Importer *importer, SourceNode property, const CustomTarget *target) {
    if (target->has_namesake) {
        importer_report(
            importer, TRP_WARNING, TRP_DUPLICATE_ID, property,
            "several objects have the id %s, so '%s' leads to the first, on line %" PRIu32
            "; give the others unused ids",
            source_get(property, "value"), trp_buffer_text(&importer->entry_name), target->line);
    }
}

static void add_reference(Importer *importer, SourceNode property, CustomValue value,
                          TrpElement *item) {
    if (value.object) {
        trp_custom_check_target(importer, property, value.object);
        trp_element_add(importer->prefab, item, "set",
                        TRP_ATTRIBUTES("name", "object", "ref", value.object->id));
    } else if (value.number != 0) {
        importer_report(importer, TRP_WARNING, TRP_UNKNOWN_ADDRESS, property,
                        "the map has no object %s, so '%s' is null; choose another in Tiled",
                        value.text, trp_buffer_text(&importer->entry_name));
    }
}

static void add_entry(Writer *writer, SourceNode property) {
    Importer *importer = writer->importer;
    if (writer->on_actor && !writer->array) {
        TrpElement *component =
            trp_importer_add_component(importer, writer->owner, "properties", "Properties");
        writer->array =
            trp_element_add(importer->prefab, component, "set", TRP_ATTRIBUTES("name", "entries"));
    }
    TrpElement *item = trp_importer_add_item(importer, writer->owner, "properties", &writer->array);
    CustomValue value = trp_custom_value(importer, property);
    trp_importer_set(importer, item, "name", trp_buffer_text(&importer->entry_name));
    trp_importer_set(importer, item, "type", value.type_name);
    trp_importer_set(importer, item, "custom_type", source_get(property, "propertytype"));
    if (value.type == TRP_ENTRY_BOOL) {
        trp_importer_set(importer, item, "flag", value.text);
    } else if (value.type == TRP_ENTRY_STRING || value.type == TRP_ENTRY_COLOR ||
               value.type == TRP_ENTRY_FILE) {
        trp_importer_set(importer, item, "text", value.text);
    } else if (value.type != TRP_ENTRY_CLASS) {
        trp_importer_set_number(importer, item, "number", value.number);
    }
    if (value.type == TRP_ENTRY_OBJECT && writer->on_actor) {
        add_reference(importer, property, value, item);
    }
}

static bool name_entry(Importer *importer, SourceNode property, Level *around) {
    TrpBuffer *name = &importer->entry_name;
    const char *own = source_get(property, "name");
    trp_buffer_truncate(name, around->name_length);
    if (around->is_list) {
        trp_buffer_format(name, "%" PRIu32, around->index++);
    } else if (own) {
        trp_buffer_append_text(name, own);
    } else {
        return importer_error(importer, property, "<%s> among properties needs a name",
                              property.element->name);
    }
    return importer_memory(importer, !name->failed) &&
           (name->length <= TRP_MAX_ENTRY_NAME ||
            importer_refuse(importer, TRP_LIMIT_EXCEEDED, property,
                            "with those around it, this property's name is longer than %d bytes; "
                            "shorten the names or nest less",
                            TRP_MAX_ENTRY_NAME));
}

/* Gives the level that holds its parts, if it has any that are still to be written. */
static Level write_one(Writer *writer, SourceNode property, Level *around) {
    Importer *importer = writer->importer;
    if (!name_entry(importer, property, around)) {
        return (Level){0};
    }
    CustomMatch match =
        around->matches
            ? trp_custom_match(importer, property, trp_buffer_text(&importer->entry_name),
                               writer->owner, writer->cls, &writer->taken)
            : CUSTOM_UNMATCHED;
    if (match == CUSTOM_UNMATCHED) {
        add_entry(writer, property);
    }
    TrpEntryType type = trp_custom_value(importer, property).type;
    if (match == CUSTOM_SET || type < TRP_ENTRY_CLASS) {
        return (Level){0};
    }
    trp_buffer_append_text(&importer->entry_name, "/");
    return (Level){first_part(property, type), importer->entry_name.length,
                   .is_list = type == TRP_ENTRY_LIST, .matches = match == CUSTOM_STRUCT};
}

static void write_tree(Writer *writer, SourceNode property) {
    Importer *importer = writer->importer;
    const TrpAllocator *allocator = &importer->options->files.allocator;
    TRP_ARRAY(Level) outer = {0};
    Level level =
        write_one(writer, property, &(Level){.matches = writer->on_actor && importer->project});
    while (importer_ok(importer) && (level.next.element || outer.count)) {
        if (!level.next.element) {
            level = outer.items[--outer.count];
            continue;
        }
        SourceNode part = level.next;
        level.next = source_next(part);
        Level inner = write_one(writer, part, &level);
        if (inner.next.element &&
            importer_memory(importer, trp_list_push(allocator, &outer, level))) {
            level = inner;
        }
    }
    trp_list_free(allocator, &outer);
}

static uint64_t name_key(Importer *importer, SourceNode property) {
    const char *name = source_get(property, "name");
    return trp_pointer_key(trp_importer_keep(importer, name ? name : ""));
}

/* As in Tiled, a later property of the same name replaces an earlier one whole. */
static TrpElement *write_all(Writer writer, const SourceNode *nodes, size_t count) {
    Importer *importer = writer.importer;
    const TrpAllocator *allocator = &importer->options->files.allocator;
    TRP_ARRAY(SourceNode) winners = {0};
    TrpMap places = {0};
    for (size_t i = 0; i < count; i++) {
        SOURCE_EACH(importer, property, nodes[i]) {
            TrpMapEntry *place = trp_map_add(allocator, &places, name_key(importer, property));
            if (importer_memory(importer, place) && place->number) {
                winners.items[place->number - 1] = property;
            } else if (place &&
                       importer_memory(importer, trp_list_push(allocator, &winners, property))) {
                place->number = winners.count;
            }
        }
    }
    for (uint32_t i = 0; i < winners.count && importer_ok(importer); i++) {
        write_tree(&writer, winners.items[i]);
    }
    trp_list_free(allocator, &winners);
    trp_map_free(allocator, &places);
    trp_map_free(allocator, &writer.taken);
    return writer.array;
}

TrpElement *trp_custom_add_properties(Importer *importer, const SourceNode *nodes, size_t count,
                                      TrpElement *actor, const TrpClass *cls) {
    TrpElement *entries =
        write_all((Writer){importer, actor, .on_actor = true, .cls = cls}, nodes, count);
    return entries ? entries->parent : NULL;
}

void trp_custom_list_properties(Importer *importer, const SourceNode *nodes, size_t count,
                                TrpElement *item) {
    write_all((Writer){importer, .owner = item}, nodes, count);
}

SourceNode trp_custom_find(Importer *importer, const SourceNode *nodes, size_t count,
                           const char *name) {
    SourceNode found = {0};
    for (size_t i = 0; i < count; i++) {
        SOURCE_EACH(importer, property, nodes[i]) {
            found = source_has(property, "name", name) ? property : found;
        }
    }
    return found;
}
