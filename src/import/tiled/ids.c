/* Ids for layers and objects. They come from Tiled's, which a map may lack or use twice. */
#include "base/number.h"
#include "import/tiled/map.h"

#include <inttypes.h>
#include <stdio.h>

/* An actor whose id does not start with Tiled's has a comment that gives it, 0 for none. */
#define TILED_ID " Tiled id "

static uint64_t read_id(Importer *importer, SourceNode node) {
    return (uint64_t)trp_source_whole(importer, node, "id", 0, INT32_MAX);
}

void trp_tiled_note_id(Importer *importer, SourceNode node, TiledIds *ids) {
    uint64_t id = read_id(importer, node);
    ids->highest = id > ids->highest ? id : ids->highest;
}

const char *trp_tiled_choose_id(Importer *importer, SourceNode node, TiledIds *ids,
                                uint64_t *tiled_id) {
    uint64_t id = *tiled_id = read_id(importer, node);
    TrpBuffer *text = &importer->text;
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text, "%s%c%" PRIu64, importer->map->id_prefix, ids->letter,
                      id ? id : ++ids->highest);
    TrpMapEntry *uses = id ? trp_map_add(&importer->lasting, &ids->uses, id) : NULL;
    if (id && importer_memory(importer, uses)) {
        /* The count of uses is in the low half, and the line of the first in the high one. */
        uses->number = (uses->number ? uses->number : (uint64_t)node.element->line << 32) + 1;
    }
    if (uses && (uint32_t)uses->number > 1) {
        trp_buffer_format(text, "_%" PRIu32, (uint32_t)uses->number);
        importer_report(
            importer, TRP_WARNING, TRP_DUPLICATE_ID, node,
            "the id %" PRIu64 " is also that of line %" PRIu64
            ", so one of the two gets a number after it in the prefab; give this one an "
            "unused id",
            id, uses->number >> 32);
    }
    const char *kept =
        trp_arena_text(&importer->arena, importer_text(importer, text), text->length);
    return importer_memory(importer, kept) ? kept : "";
}

void trp_tiled_record_id(TrpDocument *prefab, TrpElement *actor, uint64_t id) {
    char text[sizeof TILED_ID + TRP_NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, TILED_ID "%" PRIu64 " ", id);
    TrpElement *comment = actor ? trp_element_add_comment(prefab, actor, text) : NULL;
    if (comment && comment != actor->first_child) {
        trp_element_move(prefab, comment, actor, actor->first_child);
    }
}

bool trp_tiled_starts_with(const TrpElement *actor, const char *component_class) {
    const TrpElement *component = trp_element_child(actor, "component");
    const char *class_name = component ? trp_element_get(component, "class") : NULL;
    return class_name && strcmp(class_name, component_class) == 0;
}

static bool is_map(const TrpElement *actor) {
    return trp_tiled_starts_with(actor, "TiledMap");
}

/* An id without the map's name that comes before it in a world. */
static const char *local_id(const char *id) {
    const char *hyphen = strrchr(id, '-');
    return hyphen ? hyphen + 1 : id;
}

/* Layers and objects are numbered apart, so the lowest bit says which of the two it is. So are the
 * maps of a world, and the high half says which of those it is in. */
static uint64_t key_of(const TrpElement *actor) {
    const char *id = trp_element_get(actor, "id"), *local = local_id(id);
    const char *recorded = trp_import_find_comment(actor, TILED_ID);
    uint64_t number = 0, map = local > id ? trp_hash(id, (size_t)(local - id), 0) : 0;
    trp_uint_read(recorded ? recorded : local + (*local != 0), &number);
    return number ? map << 32 | number << 1 | (*local == 'o') : 0;
}

static void renamed(TrpDocument *prefab, TrpElement *actor, uint64_t key) {
    if (!is_map(actor) && key_of(actor) != key) {
        trp_tiled_record_id(prefab, actor, (uint32_t)key >> 1);
    }
}

static bool is_collider(const TrpElement *element) {
    const char *role = element->kind == TRP_XML_COMPONENT ? trp_element_get(element, "id") : NULL;
    return element->kind == TRP_XML_OVERRIDE ||
           (role && strncmp(local_id(role), "shape", strlen("shape")) == 0);
}

/* All that is set on the actor and its components, but for its transform and any ids. Colliders
 * only follow from the rest, and an import by an older Troupe has none. */
static uint64_t hash_values(const TrpElement *actor) {
    const TrpElement *position = trp_import_find_set(actor, "position");
    const TrpElement *rotation = trp_import_find_set(actor, "rotation");
    uint64_t hash = 1;
    for (const TrpElement *at = actor->first_child; at;) {
        if (at->kind == TRP_XML_ACTOR || at == position || at == rotation || is_collider(at)) {
            at = trp_element_after(at, actor);
            continue;
        }
        hash += trp_import_hash_text(trp_element_get(at, "name"), hash);
        hash += trp_import_hash_text(trp_element_get(at, "value"), hash);
        at = trp_element_walk(at, actor);
    }
    return hash;
}

/* The class counts as part of the name, which most objects lack. */
static TrpActorLook describe(const TrpElement *actor) {
    if (is_map(actor)) {
        /* Another file in the same place is another map. */
        uint64_t name = trp_import_hash_text(trp_element_get(actor, "name"), 0);
        return (TrpActorLook){.name = name, .cls = name};
    }
    const TrpElement *component = trp_element_child(actor, "component");
    const char *id = trp_element_get(actor, "id"), *local = local_id(id);
    /* With the map's name in it, so that no id passes to a namesake in another map. */
    uint64_t letter =
        (unsigned char)*local + (local > id ? trp_hash(id, (size_t)(local - id), 0) : 0);
    return (TrpActorLook){
        .key = key_of(actor),
        .name = trp_import_hash_text(trp_element_get(actor, "name"), letter) +
                trp_import_hash_text(trp_import_value_of(component, "class_name"), ~letter),
        .kind = trp_import_hash_text(component ? trp_element_get(component, "class") : NULL, 0) +
                trp_import_hash_text(trp_import_value_of(component, "shape.kind"), 0),
        .content = hash_values(actor),
        .cls = trp_import_hash_text(trp_import_value_of(component, "class_name"), 0)};
}

const TrpIdScheme trp_tiled_id_scheme = {describe, renamed,
                                         "settings layer object properties shape"};
