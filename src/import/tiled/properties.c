/* Custom properties as a flat list of typed entries. */
#include "import/tiled/importer.h"

#include <inttypes.h>

typedef struct Writer {
    Tiled *tiled;
    TrpElement *owner, *array;
    bool on_actor; /* elsewhere, an object's id is not one of the map's */
    const TrpClass *cls;
    TrpMap taken;
} Writer;

/* A class's value or a list that is being walked. */
typedef struct Level {
    TiledNode next;
    size_t name_length;
    uint32_t index;
    bool is_list, matches;
} Level;

TiledValue trp_tiled_value(Tiled *tiled, TiledNode property) {
    static const char *const types[] = {"string", "int",    "float", "bool", "color",
                                        "file",   "object", "class", "list", NULL};
    size_t type = trp_tiled_choice(tiled, property, "type", types);
    TiledValue value = {(TrpEntryType)type, types[type], .text = tiled_get(property, "value")};
    if (!value.text && value.type < TRP_ENTRY_CLASS) {
        trp_buffer_truncate(&tiled->long_value, 0);
        trp_element_text(property.element, &tiled->long_value);
        value.text = tiled_text(tiled, &tiled->long_value);
    }
    value.text = value.text ? value.text : "";
    switch (value.type) {
    case TRP_ENTRY_INT:
    case TRP_ENTRY_FLOAT:
        value.number = trp_tiled_parse_real(tiled, property, "this property", value.text);
        value.text = *value.text ? value.text : "0";
        break;
    case TRP_ENTRY_BOOL:
        value.number = trp_tiled_parse_flag(tiled, property, "this property", value.text);
        value.text = value.number != 0 ? "true" : "false";
        break;
    case TRP_ENTRY_FILE:
        value.text = trp_tiled_path(tiled, property, value.text);
        break;
    case TRP_ENTRY_OBJECT:
        value.number = (double)trp_tiled_whole(tiled, property, "value", 0, INT32_MAX);
        value.object = trp_map_pointer(&tiled->objects_by_id, (uint64_t)value.number);
        break;
    case TRP_ENTRY_LIST:
        TILED_EACH(tiled, item, property) {
            value.number++;
        }
        break;
    default:
        break;
    }
    return value;
}

/* The first member of a class's value or the first item of a list. */
static TiledNode first_part(TiledNode property, TrpEntryType type) {
    return tiled_first(type == TRP_ENTRY_LIST ? property : tiled_child(property, "properties"));
}

void trp_tiled_check_target(Tiled *tiled, TiledNode property, const TiledObject *target) {
    if (trp_tiled_id_is_shared(&tiled->object_ids, target->tiled_id)) {
        tiled_report(
            tiled, TRP_WARNING, TRP_DUPLICATE_ID, property,
            "several objects have the id %" PRIu64 ", so '%s' leads to the first, on line %" PRIu32
            "; give the others unused ids",
            target->tiled_id, trp_buffer_text(&tiled->entry_name), target->node.element->line);
    }
}

static void add_reference(Tiled *tiled, TiledNode property, TiledValue value, TrpElement *item) {
    if (value.object) {
        trp_tiled_check_target(tiled, property, value.object);
        trp_element_add(tiled->prefab, item, "set",
                        TRP_ATTRIBUTES("name", "object", "ref", value.object->id));
    } else if (value.number != 0) {
        tiled_report(tiled, TRP_WARNING, TRP_UNKNOWN_ADDRESS, property,
                     "the map has no object %s, so '%s' is null; choose another in Tiled",
                     value.text, trp_buffer_text(&tiled->entry_name));
    }
}

static void add_entry(Writer *writer, TiledNode property) {
    Tiled *tiled = writer->tiled;
    if (writer->on_actor && !writer->array) {
        TrpElement *component =
            trp_tiled_add_component(tiled, writer->owner, "properties", "Properties");
        writer->array =
            trp_element_add(tiled->prefab, component, "set", TRP_ATTRIBUTES("name", "entries"));
    }
    TrpElement *item = trp_tiled_add_item(tiled, writer->owner, "properties", &writer->array);
    TiledValue value = trp_tiled_value(tiled, property);
    trp_tiled_set(tiled, item, "name", trp_buffer_text(&tiled->entry_name));
    trp_tiled_set(tiled, item, "type", value.type_name);
    trp_tiled_set(tiled, item, "custom_type", tiled_get(property, "propertytype"));
    if (value.type == TRP_ENTRY_BOOL) {
        trp_tiled_set(tiled, item, "flag", value.text);
    } else if (value.type == TRP_ENTRY_STRING || value.type == TRP_ENTRY_COLOR ||
               value.type == TRP_ENTRY_FILE) {
        trp_tiled_set(tiled, item, "text", value.text);
    } else if (value.type != TRP_ENTRY_CLASS) {
        trp_tiled_set_number(tiled, item, "number", value.number);
    }
    if (value.type == TRP_ENTRY_OBJECT && writer->on_actor) {
        add_reference(tiled, property, value, item);
    }
}

static bool name_entry(Tiled *tiled, TiledNode property, Level *around) {
    TrpBuffer *name = &tiled->entry_name;
    const char *own = tiled_get(property, "name");
    trp_buffer_truncate(name, around->name_length);
    if (around->is_list) {
        trp_buffer_format(name, "%" PRIu32, around->index++);
    } else if (own) {
        trp_buffer_append_text(name, own);
    } else {
        return tiled_error(tiled, property, "<%s> among properties needs a name",
                           property.element->name);
    }
    return tiled_memory(tiled, !name->failed) &&
           (name->length <= TRP_MAX_ENTRY_NAME ||
            tiled_refuse(tiled, TRP_LIMIT_EXCEEDED, property,
                         "with those around it, this property's name is longer than %d bytes; "
                         "shorten the names or nest less",
                         TRP_MAX_ENTRY_NAME));
}

/* Gives the level that holds its parts, if it has any that are still to be written. */
static Level write_one(Writer *writer, TiledNode property, Level *around) {
    Tiled *tiled = writer->tiled;
    if (!name_entry(tiled, property, around)) {
        return (Level){0};
    }
    TiledMatch match = around->matches
                           ? trp_tiled_match(tiled, property, trp_buffer_text(&tiled->entry_name),
                                             writer->owner, writer->cls, &writer->taken)
                           : TILED_UNMATCHED;
    if (match == TILED_UNMATCHED) {
        add_entry(writer, property);
    }
    TrpEntryType type = trp_tiled_value(tiled, property).type;
    if (match == TILED_SET || type < TRP_ENTRY_CLASS) {
        return (Level){0};
    }
    trp_buffer_append_text(&tiled->entry_name, "/");
    return (Level){first_part(property, type), tiled->entry_name.length,
                   .is_list = type == TRP_ENTRY_LIST, .matches = match == TILED_STRUCT};
}

static void write_tree(Writer *writer, TiledNode property) {
    Tiled *tiled = writer->tiled;
    const TrpAllocator *allocator = &tiled->options->files.allocator;
    TRP_ARRAY(Level) outer = {0};
    Level level =
        write_one(writer, property, &(Level){.matches = writer->on_actor && tiled->project});
    while (tiled_ok(tiled) && (level.next.element || outer.count)) {
        if (!level.next.element) {
            level = outer.items[--outer.count];
            continue;
        }
        TiledNode part = level.next;
        level.next = tiled_next(part);
        Level inner = write_one(writer, part, &level);
        if (inner.next.element && tiled_memory(tiled, trp_list_push(allocator, &outer, level))) {
            level = inner;
        }
    }
    trp_list_free(allocator, &outer);
}

static uint64_t name_key(Tiled *tiled, TiledNode property) {
    const char *name = tiled_get(property, "name");
    name = trp_names_add(&tiled->names, name ? name : "", name ? strlen(name) : 0);
    return tiled_memory(tiled, name) ? trp_pointer_key(name) : 1;
}

/* As in Tiled, a later property of the same name replaces an earlier one whole. */
static void write_all(Writer writer, const TiledNode *nodes, size_t count) {
    Tiled *tiled = writer.tiled;
    const TrpAllocator *allocator = &tiled->options->files.allocator;
    TRP_ARRAY(TiledNode) winners = {0};
    TrpMap places = {0};
    for (size_t i = 0; i < count; i++) {
        TILED_EACH(tiled, property, nodes[i]) {
            TrpMapEntry *place = trp_map_add(allocator, &places, name_key(tiled, property));
            if (tiled_memory(tiled, place) && place->number) {
                winners.items[place->number - 1] = property;
            } else if (place && tiled_memory(tiled, trp_list_push(allocator, &winners, property))) {
                place->number = winners.count;
            }
        }
    }
    for (uint32_t i = 0; i < winners.count && tiled_ok(tiled); i++) {
        write_tree(&writer, winners.items[i]);
    }
    trp_list_free(allocator, &winners);
    trp_map_free(allocator, &places);
    trp_map_free(allocator, &writer.taken);
}

void trp_tiled_add_properties(Tiled *tiled, const TiledNode *nodes, size_t count, TrpElement *actor,
                              const TrpClass *cls) {
    write_all((Writer){tiled, actor, .on_actor = true, .cls = cls}, nodes, count);
}

void trp_tiled_list_properties(Tiled *tiled, const TiledNode *nodes, size_t count,
                               TrpElement *item) {
    write_all((Writer){tiled, .owner = item}, nodes, count);
}
