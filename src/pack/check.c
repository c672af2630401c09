/* Checking the open packs, as trp_project_check does a project's files. */
#include "pack/packs.h"

#include <troupe/pack.h>

static bool check_prefabs(TrpRegistry *registry) {
    TrpDefinedList list = {0};
    bool listed = true;
    TRP_EACH_ITEM (cls, registry->classes) {
        listed = listed &&
                 (!(*cls)->defined || trp_list_push(&registry->allocator, &list, (*cls)->defined));
    }
    bool sound = listed ? trp_prefabs_bake_all(registry, &list) : trp_out_of_memory(&registry->log);
    trp_list_free(&registry->allocator, &list);
    return sound;
}

bool trp_packs_check(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    /* A scene would only repeat the errors of its prefabs. */
    bool has_classes = trp_late_declare_all(registry) && check_prefabs(registry),
         sound = has_classes;
    const char *path;
    for (size_t i = 0; has_classes && (path = trp_scene_path_at(registry, i)) != NULL; i++) {
        TrpBaked *baked = trp_scene_bake_path(registry, path);
        const TrpPackedFile *file = registry->packs ? trp_packs_scene(registry->packs, path) : NULL;
        TrpLocation location = {.file = path};
        sound &= baked &&
                 trp_check_path_claims(registry, path, file ? file->was : NULL, location) &&
                 trp_check_tree(baked, location);
        trp_baked_release(baked);
    }
    trp_offers_end_limit(registry, &offers);
    return sound;
}
