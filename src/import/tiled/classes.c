/* Choosing the project's class for an object, and fitting that class's bounds to it. */
#include "bake/baked.h"
#include "import/project.h"
#include "import/tiled/importer.h"

#include <troupe/collision.h>

/* Placing it would make the map contain itself. That can be known only when importing again. */
static bool holds_the_map(Tiled *tiled, const TrpClass *cls, const TrpBaked *baked) {
    const char *name = trp_element_get(trp_document_root(tiled->prefab), "name");
    const TrpClass *map = trp_class_find(tiled->project, name);
    for (uint32_t i = 0; map && baked && i < baked->nodes.count; i++) {
        if (trp_class_is_a(baked->nodes.items[i].cls, map)) {
            return true;
        }
    }
    return map && trp_class_is_a(cls, map);
}

typedef struct Baking {
    Tiled *tiled;
    TrpBuffer first_error;
} Baking;

static void note_first_error(void *user, const TrpDiagnostic *diagnostic) {
    Baking *baking = user;
    if (tiled_memory(baking->tiled, diagnostic->code != TRP_OUT_OF_MEMORY) &&
        diagnostic->severity == TRP_ERROR && !baking->first_error.length) {
        const char *file = diagnostic->location.file;
        trp_buffer_format(&baking->first_error, "%s%s%s", file ? file : "", file ? ": " : "",
                          diagnostic->message);
    }
}

/* A fault in the class is not the map's, and its objects can be placed all the same. */
static const TrpBaked *bake_or_warn(Baking *baking, TiledNode node, const TrpClass *cls) {
    Tiled *tiled = baking->tiled;
    trp_buffer_truncate(&baking->first_error, 0);
    const TrpBaked *baked = trp_class_baked(cls);
    if (!baked) {
        tiled_report(tiled, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                     "the class '%s' has an error (%s); its objects are placed, but if it has "
                     "bounds, mend it and import again to fit them",
                     cls->name, tiled_text(tiled, &baking->first_error));
    }
    return baked;
}

static const TrpClass *find_class(Baking *baking, TiledNode node, const char *name) {
    enum { MOST_SUGGESTIONS = 256 }; /* each looks at every class */
    Tiled *tiled = baking->tiled;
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
    const TrpBaked *baked = placeable ? bake_or_warn(baking, node, cls) : NULL;
    if (placeable && !holds_the_map(tiled, cls, baked)) {
        return cls;
    }
    tiled_report(tiled, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                 "the class '%s' %s, so such objects are plain actors; rename one of the two", name,
                 placeable ? "is or holds this map" : "is not an actor that can be placed");
    return NULL;
}

static const TrpClass *choose_class(Baking *baking, TiledNode node, const char *name) {
    Tiled *tiled = baking->tiled;
    if (!name) {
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
        entry->pointer = (void *)find_class(baking, node, name);
    }
    return entry->pointer;
}

void trp_tiled_choose_classes(Tiled *tiled) {
    if (!tiled->project) {
        return;
    }
    Baking baking = {tiled, .first_error.allocator = tiled->options->files.allocator};
    TrpLog log = tiled->project->log;
    trp_import_set_log(tiled->project, (TrpLog){note_first_error, &baking});
    for (uint32_t i = 0; i < tiled->objects.count && tiled_ok(tiled); i++) {
        TiledObject *object = &tiled->objects.items[i];
        object->cls = choose_class(&baking, object->node, object->class_name);
    }
    trp_import_set_log(tiled->project, log);
    trp_buffer_free(&baking.first_error);
}

/* The scale that the actor will have: that of a custom property, or else its class's. */
static TrpVec3 scale_of(Tiled *tiled, const TrpElement *actor, const TrpBaked *baked) {
    TrpVec3 scale = ((const TrpActor *)baked->nodes.items[0].image)->scale_;
    const char *text = trp_import_value_of(actor, "scale");
    if (text) {
        trp_value_parse(tiled->project, (TrpStore){0},
                        trp_class_property(baked->cls, "scale")->type, text, &scale, "scale",
                        TRP_NOWHERE);
    }
    return scale;
}

static float unscale(double length, float scale) {
    return (float)(scale != 0 ? length / scale : length);
}

void trp_tiled_fit_bounds(Tiled *tiled, TrpElement *actor, const TrpClass *cls, TiledBox box) {
    const TrpBaked *baked = cls && actor && (box.size.x > 0 || box.size.y > 0) ? cls->baked : NULL;
    uint32_t node = baked ? trp_baked_find(baked, 0, "bounds") : TRP_NO_NODE;
    if (!baked || node >= baked->count || baked->nodes.items[node].parent != 0 ||
        !trp_class_cast(TrpBoxShape, (TrpObjectClass){baked->nodes.items[node].cls}).cls) {
        return;
    }
    const TrpBoxShape *bounds = (const TrpBoxShape *)baked->nodes.items[node].image;
    /* The actor's scale applies to the box, which must come out as large as it was drawn. */
    TrpVec3 scale = scale_of(tiled, actor, baked);
    float offset[] = {unscale(box.center.x, scale.x), bounds->super.offset.y,
                      unscale(box.center.y, scale.z)};
    float half[] = {unscale(box.size.x / 2, fabsf(scale.x)), bounds->half_extents.y,
                    unscale(box.size.y / 2, fabsf(scale.z))};
    TrpElement *override =
        trp_element_add(tiled->prefab, actor, "override", TRP_ATTRIBUTES("target", "bounds"));
    trp_import_set_floats(tiled->prefab, override, "offset", offset, 3);
    trp_import_set_floats(tiled->prefab, override, "half_extents", half, 3);
}
