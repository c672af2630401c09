/* Opening a project: reading its files, and declaring them whole or not at all. */
#include "project/project.h"

#include "project/markup.h"
#include "tags/dictionary.h"

static void drop_files(TrpProject *project, uint32_t first) {
    while (project->files.count > first) {
        trp_document_free(project->files.items[--project->files.count]->document);
    }
}

static void release_project(void *user) {
    TrpProject *project = user;
    drop_files(project, 0);
    trp_list_free(&project->options.allocator, &project->files);
}

static bool has_files(const void *user) {
    return ((const TrpProject *)user)->files.count != 0;
}

TrpProject *trp_project_ensure(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    trp_registry_lock(registry);
    TrpProject *project = trp_project_of(registry);
    if (!project && trp_register_built_ins(registry) &&
        (project = trp_lasting_new(registry, TrpProject, 1)) != NULL) {
        *project =
            (TrpProject){.registry = registry,
                         .options = {.allocator = registry->allocator, .log = registry->log}};
        registry->baker.release = release_project;
        registry->baker.has_files = has_files;
        trp_project_offer_scenes(project);
        trp_publish(registry->baker.user, project);
    }
    trp_registry_unlock(registry);
    return project;
}

bool trp_check_declaring_root(const TrpDocument *document, bool is_on_disk) {
    TrpElementKind kind =
        is_on_disk ? trp_kind_by_extension(document->path) : trp_document_root(document)->kind;
    if (kind == TRP_XML_TAGS || kind == TRP_XML_INTERFACE || kind == TRP_XML_STRUCT ||
        kind == TRP_XML_ENUM) {
        return trp_expect_root(document, kind);
    }
    return trp_expect_root(document, TRP_XML_PREFAB);
}

/* Takes over the document, which is NULL for a scene: those are read when they are wanted. */
static bool add_file(TrpProject *project, const char *path, TrpDocument *document,
                     bool is_on_disk) {
    TrpRegistry *registry = project->registry;
    TrpProjectFile *file = trp_until_reload(registry, 1, sizeof *file, _Alignof(TrpProjectFile));
    if (!file || !(file->path = trp_intern(registry, path ? path : "")) ||
        !(trp_list_push(&registry->allocator, &project->files, file) ||
          trp_out_of_memory(&registry->log))) {
        trp_document_free(document);
        return false;
    }
    file->document = document;
    file->is_on_disk = is_on_disk;
    return !document || trp_check_declaring_root(document, is_on_disk);
}

/* `loaded` says whether all the files from `first` on were read. */
static bool declare_or_forget(TrpProject *project, uint32_t first, bool loaded,
                              const TrpDocument *settings) {
    TrpRegistry *registry = project->registry;
    TrpRegistryMark classes = trp_registry_mark(registry);
    TrpTagMark tags = trp_tag_dictionary_mark(registry->tags);
    TrpDefinedList list = {0};
    bool done = loaded && trp_project_declare(project, first, settings, &list);
    trp_list_free(&registry->allocator, &list);
    if (done) {
        return true;
    }
    trp_registry_roll_back(registry, classes);
    trp_tag_dictionary_roll_back(registry->tags, tags);
    drop_files(project, first);
    return false;
}

static bool load_file(TrpProject *project, const char *path) {
    if (trp_kind_by_extension(path) == TRP_XML_SCENE) {
        return add_file(project, path, NULL, true);
    }
    TrpDocument *document = trp_document_load(path, &project->options);
    return document && add_file(project, path, document, true);
}

bool trp_project_open(TrpRegistry *registry, const char *path, const TrpLoader *loader) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, path)) {
        return false;
    }
    TrpProject *project = trp_project_ensure(registry);
    if (!project) {
        return false;
    }
    TrpLoader earlier_loader = project->options.loader;
    project->options.loader = loader ? *loader : (TrpLoader){0};
    TrpProjectInfo info;
    TrpBuffer paths = {.allocator = registry->allocator};
    TrpDocument *settings = NULL;
    uint32_t first = project->files.count;
    bool listed =
        trp_project_find(path, &project->options, &info) &&
        trp_project_list(&info, &project->options, &paths) &&
        (!info.file.length || (settings = trp_document_load(info.file.data, &project->options)));
    bool loaded = listed;
    for (size_t at = 0; listed && at < paths.length; at += strlen(paths.data + at) + 1) {
        loaded &= load_file(project, paths.data + at);
    }
    if (loaded && settings && info.start.length &&
        trp_path_kind(info.start.data, &project->options) == TRP_PATH_MISSING) {
        trp_warning_at(settings, trp_document_root(settings), TRP_READ_FAILED,
                       "the start scene %s does not exist", info.start.data);
    }
    const char *folder = loaded ? trp_intern(registry, info.folder.data) : NULL;
    const char *start = settings ? trp_element_get(trp_document_root(settings), "start") : NULL;
    start = folder && start && *start ? trp_scene_path_intern(registry, start) : "";
    const char *earlier_folder = project->folder;
    project->folder = earlier_folder ? earlier_folder : folder; /* declarations may name scenes */
    trp_scenes_changed(registry);
    bool done = declare_or_forget(project, first, folder && start, settings);
    if (done && !earlier_folder) {
        project->scenes.start = *start ? start : NULL;
    } else if (!done) {
        project->folder = earlier_folder;
        project->options.loader = earlier_loader;
    }
    trp_scenes_changed(registry);
    trp_document_free(settings);
    trp_buffer_free(&paths);
    trp_project_info_free(&info);
    return done;
}

TrpDocument *trp_source_parse(const TrpProject *project, TrpSource source) {
    const char *bytes = source.bytes ? source.bytes : "";
    return trp_document_parse(source.path, bytes, source.length ? source.length : strlen(bytes),
                              &project->options);
}

bool trp_project_add(TrpRegistry *registry, const TrpSource *sources, size_t count) {
    if (!trp_check_given(NULL, registry) || !trp_check_items(&registry->log, sources, count)) {
        return false;
    }
    TrpProject *project = trp_project_ensure(registry);
    if (!project) {
        return false;
    }
    uint32_t first = project->files.count;
    bool loaded = true;
    for (size_t i = 0; i < count; i++) {
        TrpDocument *document = trp_source_parse(project, sources[i]);
        loaded &= document && add_file(project, sources[i].path, document, false);
    }
    return declare_or_forget(project, first, loaded, NULL);
}

bool trp_is_same_file(const TrpProject *project, const char *a, const char *b) {
    const TrpFileOptions *options = &project->options;
    if (strcmp(trp_path_name(a), trp_path_name(b)) != 0 || strcmp(a, b) == 0 ||
        trp_path_kind(a, options) == TRP_PATH_MISSING ||
        trp_path_kind(b, options) == TRP_PATH_MISSING) {
        return strcmp(a, b) == 0;
    }
    TrpBuffer left = {.allocator = options->allocator}, right = left;
    bool same = trp_path_resolve(&left, a, options) && trp_path_resolve(&right, b, options) &&
                strcmp(left.data, right.data) == 0;
    trp_buffer_free(&left);
    trp_buffer_free(&right);
    return same;
}

TrpProjectFile *trp_project_file(const TrpProject *project, const char *path) {
    for (uint32_t i = 0; project && i < project->files.count; i++) {
        if (trp_is_same_file(project, project->files.items[i]->path, path)) {
            return project->files.items[i];
        }
    }
    return NULL;
}

const char *trp_project_file_at(const TrpRegistry *registry, size_t index) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    const TrpProject *project = trp_project_of(registry);
    return project && index < project->files.count ? project->files.items[index]->path : NULL;
}

const TrpClass *trp_project_class_in(const TrpRegistry *registry, const char *path) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, path)) {
        return NULL;
    }
    const TrpProjectFile *file = trp_project_file(trp_project_of(registry), path);
    return file ? file->cls : NULL;
}
