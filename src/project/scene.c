/* Loading scenes into a world, and checking files without one. */
#include "project/definition_read.h"
#include "project/project.h"
#include "world/world.h"

static void free_document(void *document) {
    trp_document_free(document);
}

static TrpBaked *bake_again(const TrpBaked *former) {
    return trp_project_bake_successor(former, trp_document_copy(former->document));
}

TrpBaked *trp_scene_keep_document(TrpBaked *baked, TrpDocument *document) {
    if (!baked) {
        trp_document_free(document);
        return NULL;
    }
    baked->document = document;
    baked->release_document = free_document;
    baked->bake_again = bake_again;
    return baked;
}

TrpBaked *trp_project_bake_scene(TrpProject *project, TrpDocument *document) {
    TrpArena arena = {.allocator = project->registry->allocator};
    TrpDefined scene = {0};
    TrpBaked *baked = document && trp_expect_root(document, TRP_XML_SCENE) &&
                              trp_definition_read(project->registry, document, &arena, &scene)
                          ? trp_scene_bake(project->registry, &scene, project->is_checking_scenes)
                          : NULL;
    trp_arena_free(&arena);
    return trp_scene_keep_document(baked, document);
}

TrpBaked *trp_project_bake_successor(const TrpBaked *former, TrpDocument *document) {
    TrpBaked *baked = trp_project_bake_scene(trp_project_of(former->registry), document);
    if (baked) {
        baked->is_from_file = former->is_from_file;
        baked->path = former->path;
    }
    return baked;
}

TrpBaked *trp_project_bake_scene_file(TrpProject *project, const char *path) {
    TrpBaked *baked = trp_project_bake_scene(project, trp_document_load(path, &project->options));
    if (baked) {
        baked->is_from_file = true;
    }
    if (baked && trp_kind_by_extension(path) == TRP_XML_SCENE &&
        !(baked->path = trp_project_path_of(project, path))) {
        trp_baked_release(baked);
        return NULL;
    }
    return baked;
}

static TrpProject *project_to_load_from(const TrpWorld *world) {
    return trp_check_given(NULL, world) && trp_check_serial(world, "loading a scene")
               ? trp_project_ensure(trp_registry(world))
               : NULL;
}

TrpScene *trp_scene_load(TrpWorld *world, const char *path) {
    TrpProject *project = project_to_load_from(world);
    return project ? trp_scene_start_baked(world, trp_project_bake_scene_file(project, path))
                   : NULL;
}

TrpScene *trp_scene_load_source(TrpWorld *world, TrpSource source) {
    TrpProject *project = project_to_load_from(world);
    return project ? trp_scene_start_baked(
                         world, trp_project_bake_scene(project, trp_source_parse(project, source)))
                   : NULL;
}

bool trp_check_baked(const TrpBaked *baked, const TrpDocument *document) {
    const TrpElement *root = trp_document_root(document);
    TrpLocation location = trp_element_location(document, root);
    return (!baked->path || trp_check_path_claims(baked->registry, baked->path,
                                                  trp_element_get(root, "was"), location)) &&
           trp_check_tree(baked, location);
}

bool trp_project_bake_all(TrpProject *project) {
    TrpRegistry *registry = project->registry;
    TrpDefinedList list = {0};
    bool listed = true;
    TRP_EACH_ITEM (file, project->files) {
        listed = listed &&
                 (!(*file)->cls || trp_list_push(&registry->allocator, &list, (*file)->defined));
    }
    bool sound = listed ? trp_prefabs_bake_all(registry, &list) : trp_out_of_memory(&registry->log);
    trp_list_free(&registry->allocator, &list);
    return sound;
}

static bool check_scene(TrpProject *project, const char *path) {
    TrpBaked *baked = trp_project_bake_scene_file(project, path);
    bool sound = baked && trp_check_baked(baked, baked->document);
    trp_baked_release(baked);
    return sound;
}

/* Tags and interfaces were checked when they were declared. */
static bool check_file(TrpProject *project, const char *path) {
    const TrpProjectFile *file = trp_project_file(project, path);
    if (!file || trp_kind_by_extension(path) == TRP_XML_SCENE) {
        return check_scene(project, path);
    }
    if (!trp_class_is_prefab(file->cls)) {
        return true;
    }
    const TrpBaked *baked = trp_class_baked(file->cls);
    return baked && trp_check_baked(baked, file->document);
}

bool trp_project_check(TrpRegistry *registry, const char *path) {
    TrpProject *project = trp_project_ensure(registry);
    if (!project || path) {
        return project && check_file(project, path);
    }
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    bool sound = trp_project_bake_all(project);
    project->is_checking_scenes = true;
    TRP_EACH_ITEM (file, project->files) {
        if (!(*file)->cls && trp_kind_by_extension((*file)->path) == TRP_XML_SCENE) {
            sound &= check_scene(project, (*file)->path);
        }
    }
    project->is_checking_scenes = false;
    trp_offers_end_limit(registry, &offers);
    return sound;
}
