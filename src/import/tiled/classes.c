/* Choosing the project's class for an object, and fitting that class's bounds to it. */
#include "import/tiled/importer.h"
#include "world/baked.h"

#include <troupe/collision.h>

/* Placing it would make the map contain itself. That can be known only when importing again. */
static bool holds_the_map(Tiled *tiled, const TrpBaked *baked) {
    const char *name = trp_element_get(trp_document_root(tiled->prefab), "name");
    const TrpClass *map = trp_class_find(tiled->project, name);
    for (uint32_t i = 0; map && i < baked->nodes.count; i++) {
        if (trp_class_is_a(baked->nodes.items[i].cls, map)) {
            return true;
        }
    }
    return false;
}

static const TrpClass *find_class(Tiled *tiled, TiledNode node, const char *name) {
    enum { MOST_SUGGESTIONS = 256 }; /* each looks at every class */
    const TrpClass *cls = trp_class_find(tiled->project, name);
    if (!cls) {
        TrpSuggestion suggestion = tiled->classes_by_name.count <= MOST_SUGGESTIONS
                                       ? trp_suggest_class(tiled->project, name)
                                       : (TrpSuggestion){0};
        if (*suggestion.hint) {
            tiled_report(tiled, TRP_NOTE, TRP_UNKNOWN_CLASS, node,
                         "the project has no class '%s', so such objects are plain actors%s", name,
                         suggestion.hint);
        }
        return NULL;
    }
    bool placeable = cls->is_actor && !cls->settings.abstract && !cls->settings.attached_in_c &&
                     cls->info != &trp_info_TrpScene;
    const TrpBaked *baked = placeable ? trp_class_baked(cls) : NULL;
    if (placeable && !baked) {
        (void)tiled_fail(tiled);
    } else if (baked && !holds_the_map(tiled, baked)) {
        return cls;
    }
    tiled_report(tiled, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                 "the class '%s' %s, so such objects are plain actors; rename one of the two", name,
                 baked ? "is or holds this map" : "is not an actor that can be placed");
    return NULL;
}

const TrpClass *trp_tiled_choose_class(Tiled *tiled, TiledNode node, const char *name) {
    if (!tiled->project || !name) {
        return NULL;
    }
    name = trp_names_add(&tiled->names, name, strlen(name));
    uint32_t known = tiled->classes_by_name.count;
    TrpMapEntry *entry =
        name ? trp_map_add(&tiled->lasting, &tiled->classes_by_name, trp_pointer_key(name)) : NULL;
    if (!tiled_memory(tiled, entry)) {
        return NULL;
    }
    if (tiled->classes_by_name.count != known) {
        entry->pointer = (void *)find_class(tiled, node, name);
    }
    return entry->pointer;
}

void trp_tiled_fit_bounds(Tiled *tiled, TrpElement *actor, const TrpClass *cls, TiledBox box) {
    const TrpBaked *baked = cls && (box.size.x > 0 || box.size.y > 0) ? cls->baked : NULL;
    uint32_t node = baked ? trp_baked_find(baked, 0, "bounds") : TRP_NO_NODE;
    if (!baked || node >= baked->count || baked->nodes.items[node].parent != 0 ||
        !trp_class_cast(TrpBoxShape, (TrpObjectClass){baked->nodes.items[node].cls}).cls) {
        return;
    }
    const TrpBoxShape *bounds = (const TrpBoxShape *)baked->nodes.items[node].image;
    float offset[] = {(float)box.center.x, bounds->super.offset.y, (float)box.center.y};
    float half[] = {(float)box.size.x / 2, bounds->half_extents.y, (float)box.size.y / 2};
    TrpElement *override =
        trp_element_add(tiled->prefab, actor, "override", TRP_ATTRIBUTES("target", "bounds"));
    trp_import_set_floats(tiled->prefab, override, "offset", offset, 3);
    trp_import_set_floats(tiled->prefab, override, "half_extents", half, 3);
}
