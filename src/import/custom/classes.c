/* Choosing the project's class for an object, and what that class gives its actors. */
#include "bake/baked.h"
#include "import/custom/custom.h"

/* Placing it would make the prefab contain itself. That can be known only when importing again. */
static bool holds_the_import(Importer *importer, const TrpClass *cls, const TrpBaked *baked) {
    const char *name = trp_element_get(trp_document_root(importer->prefab), "name");
    const TrpClass *own = trp_class_find(importer->project, name);
    for (uint32_t i = 0; own && baked && i < baked->nodes.count; i++) {
        if (trp_class_is_a(baked->nodes.items[i].cls, own)) {
            return true;
        }
    }
    return own && trp_class_is_a(cls, own);
}

/* The project's log hears of a fault in the class. That is not the import's, and its objects can be
 * placed all the same. */
static const TrpBaked *bake(Importer *importer, const TrpClass *cls) {
    trp_registry_lock(importer->project);
    uint32_t shortages = importer->project->memory_shortages;
    const TrpBaked *baked = trp_class_baked(cls);
    importer_memory(importer, shortages == importer->project->memory_shortages);
    trp_registry_unlock(importer->project);
    return baked;
}

static const TrpClass *find_class(Importer *importer, SourceNode node, const char *name) {
    enum { MOST_SUGGESTIONS = 256 }; /* each looks at every class */
    const TrpClass *cls = trp_class_find(importer->project, name);
    if (!cls) {
        TrpSuggestion suggestion = importer->classes_by_name.count <= MOST_SUGGESTIONS
                                       ? trp_suggest_class(importer->project, name)
                                       : (TrpSuggestion){0};
        if (*suggestion.hint) {
            importer_report(importer, TRP_NOTE, TRP_UNKNOWN_CLASS, node,
                            "the project has no class '%s', so such objects are plain actors%s",
                            name, suggestion.hint);
        }
        return NULL;
    }
    bool placeable = cls->is_actor && !cls->settings.abstract && !cls->settings.attached_in_c &&
                     cls->info != &trp_info_TrpScene;
    const TrpBaked *baked = placeable ? bake(importer, cls) : NULL;
    if (placeable && !holds_the_import(importer, cls, baked)) {
        return cls;
    }
    importer_report(importer, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                    "the class '%s' %s, so such objects are plain actors; rename one of the two",
                    name,
                    placeable ? "is or holds this import" : "is not an actor that can be placed");
    return NULL;
}

const TrpClass *trp_custom_class(Importer *importer, SourceNode node, const char *name) {
    if (!name || !importer->project) {
        return NULL;
    }
    name = trp_importer_keep(importer, name);
    TrpMap *classes = &importer->classes_by_name;
    uint32_t known = classes->count;
    TrpMapEntry *entry = trp_map_add(&importer->lasting, classes, trp_pointer_key(name));
    if (!importer_memory(importer, entry)) {
        return NULL;
    }
    if (classes->count != known) {
        entry->pointer = (void *)find_class(importer, node, name);
    }
    return entry->pointer;
}

const TrpBoxShape *trp_custom_bounds(const TrpClass *cls, const TrpClass **box_class) {
    const TrpBaked *baked = cls ? cls->baked : NULL;
    uint32_t node = baked ? trp_baked_find(baked, 0, "bounds") : TRP_NO_NODE;
    if (!baked || node >= baked->count || baked->nodes.items[node].parent != 0) {
        return NULL;
    }
    *box_class = baked->nodes.items[node].cls;
    return trp_class_cast(TrpBoxShape, (TrpObjectClass){*box_class}).cls
               ? (const TrpBoxShape *)baked->nodes.items[node].image
               : NULL;
}

TrpVec3 trp_custom_scale(Importer *importer, const TrpElement *actor, const TrpClass *cls) {
    const TrpBaked *baked = cls ? cls->baked : NULL;
    TrpVec3 scale =
        baked ? ((const TrpActor *)baked->nodes.items[0].image)->scale_ : trp_vec3(1, 1, 1);
    const char *text = cls ? trp_import_value_of(actor, "scale") : NULL;
    if (text) {
        trp_value_parse(importer->project, (TrpStore){0}, trp_class_property(cls, "scale")->type,
                        text, &scale, "scale", TRP_NOWHERE);
    }
    return scale;
}
