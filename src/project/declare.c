/* Declaring a set of files: their tags, the project's settings and then their classes and types. */
#include "project/definition_read.h"
#include "project/project.h"
#include "project/tree_walk.h"

static bool read_definition(TrpRegistry *registry, TrpProjectFile *file) {
    const TrpElement *root = trp_document_root(file->document), *at = root;
    if (!trp_definition_read(registry, file->document, &registry->declared, file->defined)) {
        return false;
    }
    file->defined->has_file = true;
    uint32_t count = file->defined->definition.tree.count, depth = 0;
    file->elements = trp_until_reload(registry, count, sizeof at, _Alignof(TrpElement *));
    for (uint32_t i = 0; file->elements && i < count; i++) {
        file->elements[i] = at = trp_tree_next_item(at, root, &depth);
    }
    return file->elements != NULL;
}

static bool define_file(TrpRegistry *registry, TrpProjectFile *file, TrpDefinedList *list) {
    return trp_require_attribute(file->document, trp_document_root(file->document), "name") &&
           (file->defined = trp_defined_add(registry, list)) != NULL &&
           read_definition(registry, file);
}

void trp_project_file_unbake(const TrpProjectFile *file) {
    TrpClass *cls = file->cls;
    trp_baked_release(cls->baked);
    cls->baked = NULL;
    cls->defaults = NULL;
    cls->defaults_outlast_bake = cls->is_bake_shared = file->defined->failed_check = false;
}

bool trp_project_file_redefine(TrpRegistry *registry, TrpProjectFile *file, TrpDocument *document) {
    file->document = document;
    *file->defined =
        (TrpDefined){.cls = file->cls, .base_is_unknown = file->defined->base_is_unknown};
    return read_definition(registry, file) &&
           trp_problems_report(file->defined->member_problems, &registry->log);
}

bool trp_project_declare(TrpProject *project, uint32_t first, const TrpDocument *settings,
                         TrpDefinedList *classes) {
    TrpRegistry *registry = project->registry;
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    bool done = true;
    for (uint32_t i = first; i < project->files.count; i++) {
        TrpProjectFile *file = project->files.items[i];
        if (file->document && trp_document_root(file->document)->kind == TRP_XML_TAGS) {
            done &= trp_tag_file_declare(registry->tags, file->document);
        } else if (file->document) {
            done &= define_file(registry, file, classes);
        }
    }
    if (settings) {
        trp_check_markup(settings, trp_document_root(settings));
    }
    done = done && trp_tag_check_redirects(registry->tags) &&
           (!settings || trp_settings_declare(registry, settings)) &&
           trp_prefabs_declare(registry, classes);
    for (uint32_t i = first; i < project->files.count; i++) {
        TrpProjectFile *file = project->files.items[i];
        if (file->defined && (file->cls = file->defined->cls) != NULL) {
            file->cls->source = file;
        }
    }
    trp_offers_end_limit(registry, &offers);
    return done;
}

bool trp_prefab_compile_document(TrpClass *cls, const TrpDocument *document) {
    TrpArena arena = {.allocator = document->options.allocator};
    TrpDefined defined = {.cls = cls, .base_is_unknown = trp_base_is_unknown(cls)};
    bool done = trp_definition_read(cls->kind.registry, document, &arena, &defined) &&
                trp_prefab_compile(&defined);
    trp_arena_free(&arena);
    return done;
}

const TrpElement *trp_node_element(const TrpRegistry *registry, const TrpBakedNode *node) {
    const TrpProjectFile *file =
        node->declarer ? registry->classes.items[node->declarer - 1]->source : NULL;
    return file ? file->elements[node->item - 1] : NULL;
}
