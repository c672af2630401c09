/* Reading a project's files again, and finding which have changed. */
#include "prefab/renewal.h"
#include "project/markup.h"
#include "reload/reload.h"

#include <troupe/reload.h>

/* What the caller says may have changed: the sources if there are any, else the paths, else all. */
typedef struct Request {
    const char *const *paths;
    const TrpSource *sources;
    size_t count;
    /* Only paths with the same last part can be one file, so those are chained, by index plus one.
     */
    TrpMap first_by_name;
    size_t *next_by_name;
} Request;

static const char *path_at(Request request, size_t index) {
    return request.sources ? request.sources[index].path : request.paths[index];
}

static uint64_t name_key(const char *path) {
    const char *name = trp_path_name(path);
    return trp_hash(name, strlen(name), 0);
}

static bool chain_paths(const TrpRegistry *registry, Request *request) {
    request->next_by_name = trp_allocate(&registry->allocator, request->count, sizeof(size_t));
    if (!request->next_by_name ||
        !trp_map_reserve(&registry->allocator, &request->first_by_name, request->count)) {
        return trp_out_of_memory(&registry->log);
    }
    for (size_t i = request->count; i--;) {
        const char *path = path_at(*request, i);
        if (path) {
            TrpMapEntry *first =
                trp_map_add(&registry->allocator, &request->first_by_name, name_key(path));
            request->next_by_name[i] = (size_t)first->number;
            first->number = i + 1;
        }
    }
    return true;
}

/* Where the request first names that file, plus one; or 0. */
static size_t find_path(const TrpProject *project, Request request, const char *path) {
    const TrpMapEntry *first = trp_map_find(&request.first_by_name, name_key(path));
    size_t at = first ? (size_t)first->number : 0;
    while (at && !trp_is_same_file(project, path, path_at(request, at - 1))) {
        at = request.next_by_name[at - 1];
    }
    return at;
}

/* Leaves `*document` NULL unless the file is to be read, and differs from `former`, which may be
 * NULL. */
static bool read_again(TrpProject *project, Request request, const char *path, bool is_on_disk,
                       const TrpDocument *former, TrpDocument **document) {
    size_t at = find_path(project, request, path);
    bool is_named = at != 0;
    *document = NULL;
    if (is_named && request.sources) {
        TrpSource source = request.sources[at - 1];
        source.path = path;
        *document = trp_source_parse(project, source);
    } else if (is_on_disk && (!former || is_named || !(request.paths || request.sources))) {
        *document = trp_document_load(path, &project->options);
    } else {
        return true;
    }
    bool is_read = *document != NULL;
    if (is_read && former &&
        trp_element_equal(trp_document_root(former), trp_document_root(*document))) {
        trp_document_free(*document);
        *document = NULL;
    }
    return is_read;
}

static bool add_file(TrpReload *reload, Request request, const TrpProjectFile *former,
                     TrpNextFile file) {
    TrpProject *project = reload->project;
    TrpDocument *document = NULL;
    bool done = (file.is_on_disk && trp_kind_by_extension(file.path) == TRP_XML_SCENE) ||
                read_again(project, request, file.path, file.is_on_disk,
                           former ? former->document : NULL, &document);
    file.is_new = document != NULL;
    file.document = document ? document : former ? former->document : NULL;
    /* A new scene may be one that was moved, and values of the `scene` type follow it. */
    reload->changes_classes |= file.is_new || !former;
    if (!trp_list_push(&project->options.allocator, &reload->files, file)) {
        trp_document_free(document);
        return trp_out_of_memory(&project->options.log);
    }
    return done && (!document || trp_check_declaring_root(document, file.is_on_disk));
}

static bool list_folder(TrpProject *project, TrpBuffer *paths) {
    TrpProjectInfo info = {0};
    bool done = trp_project_find(project->folder, &project->options, &info) &&
                trp_project_list(&info, &project->options, paths);
    trp_project_info_free(&info);
    return done;
}

static bool gather_files(TrpReload *reload, Request request) {
    TrpProject *project = reload->project;
    const TrpAllocator *allocator = &project->options.allocator;
    TrpBuffer paths = {.allocator = *allocator};
    TrpMap unseen = {0}; /* the files in the folder that the project does not have yet */
    bool lists = project->folder && !request.sources;
    bool listed = !lists || list_folder(project, &paths);
    for (size_t at = 0; listed && at < paths.length; at += strlen(paths.data + at) + 1) {
        const char *path = trp_intern(project->registry, paths.data + at);
        listed = path && (trp_map_add(allocator, &unseen, trp_pointer_key(path)) ||
                          trp_out_of_memory(&project->options.log));
    }
    bool done = listed;
    for (uint32_t i = 0; listed && i < project->files.count; i++) {
        const TrpProjectFile *file = project->files.items[i];
        bool is_gone = lists && file->is_on_disk &&
                       !trp_map_find(&unseen, trp_pointer_key(file->path)) &&
                       trp_path_kind(file->path, &project->options) == TRP_PATH_MISSING;
        trp_map_remove(&unseen, trp_pointer_key(file->path));
        if (!is_gone && !file->is_left_over) {
            done &= add_file(reload, request, file,
                             (TrpNextFile){.path = file->path, .is_on_disk = file->is_on_disk});
        }
    }
    for (size_t at = 0; listed && at < paths.length; at += strlen(paths.data + at) + 1) {
        const char *path = trp_interned(project->registry, paths.data + at);
        if (trp_map_find(&unseen, trp_pointer_key(path))) {
            done &=
                add_file(reload, request, NULL, (TrpNextFile){.path = path, .is_on_disk = true});
        }
    }
    trp_map_free(allocator, &unseen);
    trp_buffer_free(&paths);
    return done;
}

static bool add_scene(TrpReload *reload, Request request, TrpBaked *baked) {
    TrpProject *project = reload->project;
    const TrpDocument *former = baked->document;
    TrpDocument *document = NULL;
    bool is_on_disk =
        baked->is_from_file && trp_path_kind(former->path, &project->options) != TRP_PATH_MISSING;
    if (former->path && !trp_map_find(&reload->scenes, trp_pointer_key(baked)) &&
        !read_again(project, request, former->path, is_on_disk, former, &document)) {
        return false;
    }
    if (document && !trp_map_set_pointer(&project->options.allocator, &reload->scenes,
                                         trp_pointer_key(baked), document)) {
        trp_document_free(document);
        return trp_out_of_memory(&project->options.log);
    }
    return true;
}

static bool reload_project(TrpRegistry *registry, Request request) {
    TrpReload reload = {.project = trp_project_ensure(registry)};
    bool is_idle = reload.project && chain_paths(registry, &request) &&
                   trp_renewal_ready(registry, "trp_project_reload"),
         done = is_idle;
    done = done && gather_files(&reload, request);
    for (TrpWorld *world = NULL; is_idle && (world = trp_world_next(registry, world));) {
        TrpHeldScenes scenes = trp_release_scenes(world);
        TRP_EACH_ITEM (baked, scenes) {
            done &= !(*baked)->document || add_scene(&reload, request, *baked);
        }
    }
    done = done && (!(reload.scenes.count || reload.changes_classes) || trp_reload_apply(&reload));
    trp_scenes_changed(registry);
    TRP_EACH_ITEM (file, reload.files) {
        trp_document_free(file->is_new ? file->document : NULL);
    }
    for (uint32_t i = 0; i < reload.scenes.capacity; i++) {
        trp_document_free(reload.scenes.entries[i].pointer);
    }
    trp_list_free(&registry->allocator, &reload.files);
    trp_map_free(&registry->allocator, &reload.scenes);
    trp_map_free(&registry->allocator, &request.first_by_name);
    trp_free(&registry->allocator, request.next_by_name, request.count, sizeof(size_t));
    return done;
}

bool trp_project_reload(TrpRegistry *registry, const char *const *paths, size_t count) {
    bool is_given = trp_check_given(NULL, registry);
    for (size_t i = 0; is_given && paths && i < count; i++) {
        is_given = trp_check_given(&registry->log, paths[i]);
    }
    return is_given &&
           reload_project(registry, (Request){.paths = paths, .count = paths ? count : 0});
}

bool trp_project_reload_sources(TrpRegistry *registry, const TrpSource *sources, size_t count) {
    return trp_check_given(NULL, registry) &&
           (!count || (trp_check_given(&registry->log, sources) &&
                       reload_project(registry, (Request){.sources = sources, .count = count})));
}
