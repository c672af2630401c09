/* Ids for layers and objects. They come from Tiled's, which a map may lack or use twice. */
#include "base/number.h"
#include "import/tiled/importer.h"

#include <inttypes.h>
#include <stdio.h>

/* An actor whose id does not start with Tiled's has a comment that gives it, 0 for none. */
#define TILED_ID " Tiled id "

static uint64_t read_id(Tiled *tiled, TiledNode node) {
    return (uint64_t)trp_tiled_whole(tiled, node, "id", 0, INT32_MAX);
}

void trp_tiled_note_id(Tiled *tiled, TiledNode node, TiledIds *ids) {
    uint64_t id = read_id(tiled, node);
    ids->highest = id > ids->highest ? id : ids->highest;
}

uint64_t trp_tiled_choose_id(Tiled *tiled, TiledNode node, TiledIds *ids,
                             char text[TILED_ID_SIZE]) {
    uint64_t id = read_id(tiled, node);
    size_t length =
        (size_t)snprintf(text, TILED_ID_SIZE, "%c%" PRIu64, ids->letter, id ? id : ++ids->highest);
    TrpMapEntry *uses = id ? trp_map_add(&tiled->lasting, &ids->uses, id) : NULL;
    if (!id || !tiled_memory(tiled, uses)) {
        return id;
    }
    /* The count of uses is in the low half, and the line of the first in the high one. */
    uses->number = (uses->number ? uses->number : (uint64_t)node.element->line << 32) + 1;
    if ((uint32_t)uses->number > 1) {
        snprintf(text + length, TILED_ID_SIZE - length, "_%" PRIu32, (uint32_t)uses->number);
        tiled_report(tiled, TRP_WARNING, TRP_DUPLICATE_ID, node,
                     "the id %" PRIu64 " is also that of line %" PRIu64
                     ", so one of the two gets a number after it in the prefab; give this one an "
                     "unused id",
                     id, uses->number >> 32);
    }
    return id;
}

bool trp_tiled_id_is_shared(const TiledIds *ids, uint64_t id) {
    const TrpMapEntry *uses = trp_map_find(&ids->uses, id);
    return uses && (uint32_t)uses->number > 1;
}

void trp_tiled_record_id(TrpDocument *prefab, TrpElement *actor, uint64_t id) {
    char text[sizeof TILED_ID + TILED_ID_SIZE];
    snprintf(text, sizeof text, TILED_ID "%" PRIu64 " ", id);
    TrpElement *comment = actor ? trp_element_add_comment(prefab, actor, text) : NULL;
    if (comment && comment != actor->first_child) {
        trp_element_move(prefab, comment, actor, actor->first_child);
    }
}

/* Layers and objects are numbered apart, so the lowest bit says which of the two it is. */
static uint64_t key_of(const TrpElement *actor) {
    const char *id = trp_element_get(actor, "id");
    const char *recorded = trp_import_find_comment(actor, TILED_ID);
    uint64_t number = 0;
    trp_uint_read(recorded ? recorded : id + 1, &number);
    return number ? number << 1 | (*id == 'o') : 0;
}

static void renamed(TrpDocument *prefab, TrpElement *actor, uint64_t key) {
    if (key_of(actor) != key) {
        trp_tiled_record_id(prefab, actor, key >> 1);
    }
}

/* All that is set on the actor and its components, but for its transform and any ids. */
static uint64_t hash_values(const TrpElement *actor) {
    const TrpElement *position = trp_import_find_set(actor, "position");
    const TrpElement *rotation = trp_import_find_set(actor, "rotation");
    uint64_t hash = 1;
    for (const TrpElement *at = actor->first_child; at;) {
        if (at->kind == TRP_XML_ACTOR || at == position || at == rotation) {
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
    const TrpElement *component = trp_element_child(actor, "component");
    uint64_t letter = (unsigned char)*trp_element_get(actor, "id");
    return (TrpActorLook){
        .key = key_of(actor),
        .name = trp_import_hash_text(trp_element_get(actor, "name"), letter) +
                trp_import_hash_text(trp_import_value_of(component, "class_name"), ~letter),
        .kind = trp_import_hash_text(component ? trp_element_get(component, "class") : NULL, 0) +
                trp_import_hash_text(trp_import_value_of(component, "shape.kind"), 0),
        .content = hash_values(actor)};
}

const TrpIdScheme trp_tiled_id_scheme = {describe, renamed, "layer object properties"};
