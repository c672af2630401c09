/* A former path or id that something else has too sends a save's data to the wrong place. */
#include "bake/scenes.h"

bool trp_check_path_claims(TrpRegistry *registry, const char *path, const char *was,
                           TrpLocation location) {
    TrpBuffer former = {.allocator = registry->allocator};
    while (trp_take_scene_path(&was, &former)) {
        const char *found = trp_scene_path_find(registry, former.data);
        if (!found || strcmp(found, path) == 0) {
            continue;
        }
        if (strcmp(found, former.data) == 0) {
            trp_warning(&registry->log, TRP_DUPLICATE_NAME, location,
                        "this scene was '%s', but another has that path now and would get what "
                        "older saves hold of this one; give the other a new path",
                        found);
        } else {
            trp_warning(&registry->log, TRP_DUPLICATE_NAME, location,
                        "both this scene and '%s' were '%s', and older saves follow only that one; "
                        "take the path out of one `was`",
                        found, former.data);
        }
    }
    bool done = !former.failed;
    trp_buffer_free(&former);
    return done || trp_out_of_memory(&registry->log);
}

/* A clash between two inherited parts is reported in the prefab that has it first. */
static bool is_own(const TrpBaked *baked, const TrpBakedNode *node) {
    return node->item && node->declarer == (baked->cls ? baked->cls->number : 0);
}

/* `claims` holds the first node to list each former id. */
static bool check_former_id(const TrpBaked *baked, uint32_t index, const char *id, size_t length,
                            TrpMap *claims, TrpLocation location) {
    const TrpLog *log = &baked->registry->log;
    TrpMapEntry *claim = trp_map_add(&baked->registry->allocator, claims, trp_hash(id, length, 0));
    if (!claim) {
        return trp_out_of_memory(log);
    }
    claim->number = claim->number ? claim->number : index;
    uint32_t holder = trp_baked_part(baked, 0, id, length);
    const TrpBakedNode *node = &baked->nodes.items[index];
    const TrpBakedNode *other = &baked->nodes.items[holder < baked->count ? holder : claim->number];
    if (other == node || !(is_own(baked, node) || is_own(baked, other))) {
        return true;
    }
    if (holder < baked->count) {
        trp_warning(log, TRP_DUPLICATE_ID, location,
                    "'%s' was '%s', but another object has that id now and would get its data from "
                    "older saves; give the other a new id",
                    node->id, other->id);
    } else {
        trp_warning(
            log, TRP_DUPLICATE_ID, location,
            "both '%s' and '%s' were '%.*s', so older saves can follow neither; take the id "
            "out of one `was`",
            other->id, node->id, (int)length, id);
    }
    return true;
}

bool trp_check_id_claims(const TrpBaked *baked, TrpLocation location) {
    TrpMap claims = {0};
    bool done = true;
    for (uint32_t i = 1; i < baked->count; i++) {
        const char *was = baked->nodes.items[i].scope ? NULL : baked->nodes.items[i].was;
        for (size_t length; done && (length = trp_next_word(&was)) != 0; was += length) {
            done = check_former_id(baked, i, was, length, &claims, location);
        }
    }
    trp_map_free(&baked->registry->allocator, &claims);
    return done;
}
