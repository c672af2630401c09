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

typedef struct Baking {
    Importer *importer;
    TrpBuffer first_error;
} Baking;

static void note_first_error(void *user, const TrpDiagnostic *diagnostic) {
    Baking *baking = user;
    if (importer_memory(baking->importer, diagnostic->code != TRP_OUT_OF_MEMORY) &&
        diagnostic->severity == TRP_ERROR && !baking->first_error.length) {
        const char *file = diagnostic->location.file;
        trp_buffer_format(&baking->first_error, "%s%s%s", file ? file : "", file ? ": " : "",
                          diagnostic->message);
    }
}

/* A fault in the class is not the import's, and its objects can be placed all the same. */
static const TrpBaked *bake_or_warn(Baking *baking, SourceNode node, const TrpClass *cls) {
    Importer *importer = baking->importer;
    trp_buffer_truncate(&baking->first_error, 0);
    const TrpBaked *baked = trp_class_baked(cls);
    if (!baked) {
        importer_report(importer, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                        "the class '%s' has an error (%s); its objects are placed, but if it has "
                        "bounds, mend it and import again to fit them",
                        cls->name, importer_text(importer, &baking->first_error));
    }
    return baked;
}

static const TrpClass *find_class(Baking *baking, SourceNode node, const char *name) {
    enum { MOST_SUGGESTIONS = 256 }; /* each looks at every class */
    Importer *importer = baking->importer;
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
    const TrpBaked *baked = placeable ? bake_or_warn(baking, node, cls) : NULL;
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
        Baking baking = {importer, importer_buffer(importer)};
        trp_registry_divert(importer->project, &(TrpLog){note_first_error, &baking});
        entry->pointer = (void *)find_class(&baking, node, name);
        trp_registry_end_diversion(importer->project);
        trp_buffer_free(&baking.first_error);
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
