/* A project's folder as a source of scenes. It looks at the disk each time, so a scene that was
 * written a moment ago is found. */
#include "files/system.h"
#include "project/definition_read.h"
#include "project/markup.h"
#include "project/project.h"
#include "xml/stepped_read.h"

static TrpProject *project_of(const TrpSceneSource *source) {
    return (TrpProject *)source;
}

/* Free the outcome. */
static TrpBuffer file_of(const TrpProject *project, const char *path) {
    TrpBuffer file = {.allocator = project->options.allocator};
    trp_path_join(&file, project->folder ? project->folder : ".", path);
    return file;
}

/* Windows finds a file in any letter case, but a level must have one path, the same everywhere.
 * This corrects the end of `file`, which is `path`, and says whether it had to. */
static bool respell(const TrpProject *project, TrpBuffer *file, const char *path) {
    return !project->options.loader.read && !file->failed && file->length >= strlen(path) &&
           trp_system_respell(file->data, file->length - strlen(path));
}

static bool has(const TrpSceneSource *source, const char *path) {
    TrpBuffer file = file_of(project_of(source), path);
    bool found = trp_kind_by_extension(path) == TRP_XML_SCENE &&
                 (!file.failed || trp_out_of_memory(&project_of(source)->options.log)) &&
                 trp_path_kind(file.data, &project_of(source)->options) == TRP_PATH_FILE &&
                 !respell(project_of(source), &file, path);
    trp_buffer_free(&file);
    return found;
}

static bool list(const TrpSceneSource *source, TrpBuffer *paths) {
    TrpProject *project = project_of(source);
    TRP_EACH_ITEM (file, project->files) {
        if ((*file)->is_on_disk && trp_kind_by_extension((*file)->path) == TRP_XML_SCENE) {
            const char *path = trp_project_path_of(project, (*file)->path);
            if (!path) {
                return false;
            }
            trp_buffer_append(paths, path, strlen(path) + 1);
        }
    }
    return true;
}

static void former_paths(const TrpSceneSource *source, const char *path, TrpBuffer *paths) {
    TrpFileOptions options = project_of(source)->options;
    options.log = trp_quiet_log(&paths->failed);
    TrpBuffer file = file_of(project_of(source), path);
    TrpDocument *document = file.failed ? NULL : trp_document_load(file.data, &options);
    const char *was = document ? trp_element_get(trp_document_root(document), "was") : NULL;
    trp_buffer_append_text(paths, was ? was : "");
    paths->failed |= file.failed;
    trp_document_free(document);
    trp_buffer_free(&file);
}

typedef struct Job {
    TrpSceneJob job;
    TrpProject *project;
    const char *path;
    TrpXmlRead *xml; /* while it is being parsed */
    TrpDocument *document;
    TrpSceneCursor cursor;
    TrpArena arena;
    TrpDefined scene;
    TrpSceneBake *bake;
} Job;

/* Of a large scene's time. */
static const float parse_share = 0.6f;

static TrpStep open_file(Job *job) {
    const TrpFileOptions *options = &job->project->options;
    TrpBuffer file = file_of(job->project, job->path);
    job->xml = !file.failed || trp_out_of_memory(&options->log)
                   ? trp_xml_read_begin(file.data, options)
                   : NULL;
    trp_buffer_free(&file);
    return job->xml ? TRP_STEP_MORE : TRP_STEP_FAILED;
}

/* Each pause makes expat count lines, so a job that runs to its end takes none. */
static TrpStep parse_step(Job *job) {
    TrpStep step = trp_xml_read_step(job->xml, job->job.runs_to_end ? 0 : TRP_STEP_SIZE);
    job->job.progress = parse_share * (step == TRP_STEP_MORE ? trp_xml_read_progress(job->xml) : 1);
    if (step == TRP_STEP_MORE) {
        return step;
    }
    job->document = trp_xml_read_end(job->xml, step == TRP_STEP_DONE);
    job->xml = NULL;
    return job->document && trp_expect_root(job->document, TRP_XML_SCENE) ? TRP_STEP_MORE
                                                                          : TRP_STEP_FAILED;
}

static TrpStep define_step(Job *job) {
    TrpRegistry *registry = job->project->registry;
    TrpStep step =
        trp_scene_definition_step(registry, job->document, &job->arena, &job->scene, &job->cursor);
    if (step != TRP_STEP_DONE) {
        return step;
    }
    job->bake = trp_scene_bake_begin(registry, &job->scene, false);
    return job->bake ? TRP_STEP_MORE : TRP_STEP_FAILED;
}

static TrpStep step_job(TrpSceneJob *stepped) {
    Job *job = (Job *)stepped;
    if (!job->bake) {
        return job->document ? define_step(job) : job->xml ? parse_step(job) : open_file(job);
    }
    float baked = 0;
    TrpStep step = trp_scene_bake_step(job->bake, &baked);
    stepped->progress = fmaxf(stepped->progress, parse_share + (1 - parse_share) * baked);
    return step;
}

static TrpBaked *end_job(TrpSceneJob *ended) {
    Job *job = (Job *)ended;
    if (job->xml) {
        trp_xml_read_end(job->xml, false);
    }
    TrpBaked *baked =
        trp_scene_keep_document(job->bake ? trp_scene_bake_end(job->bake) : NULL, job->document);
    if (baked) {
        baked->path = job->path;
        baked->is_from_file = true;
    }
    trp_arena_free(&job->arena);
    trp_delete(&job->project->options.allocator, job);
    return baked;
}

static TrpSceneJob *read_scene(const TrpSceneSource *source, const char *path) {
    TrpProject *project = project_of(source);
    Job *job = trp_new(&project->options.allocator, Job);
    if (!job) {
        (void)trp_out_of_memory(&project->options.log);
        return NULL;
    }
    *job = (Job){
        {step_job, .end = end_job}, project, path, .arena.allocator = project->options.allocator};
    return &job->job;
}

/* The scene's name would otherwise come from its file's. */
static bool write_text(const TrpBaked *baked, TrpBuffer *text) {
    TrpDocument *copy = trp_document_copy(baked->document);
    const char *name = baked->nodes.items[0].name;
    bool done = copy && trp_element_set(copy, trp_document_root(copy), "name", name ? name : "") &&
                trp_document_write(copy, text);
    trp_document_free(copy);
    return done;
}

static TrpBaked *bake_text(TrpRegistry *registry, const char *file, const char *text) {
    TrpProject *project = trp_project_of(registry);
    return trp_project_bake_scene(project, trp_source_parse(project, (TrpSource){file, text, 0}));
}

void trp_project_offer_scenes(TrpProject *project) {
    project->registry->scenes.write_text = write_text;
    project->registry->scenes.bake_text = bake_text;
    project->scenes = (TrpSceneSource){
        .has = has, .list = list, .former_paths = former_paths, .read = read_scene};
    trp_scenes_add_source(project->registry, &project->scenes);
}

/* What follows the folder in a file's path, going by their text alone; or NULL. Both are tidy. */
static const char *below(const char *folder, const char *file) {
    size_t length = strlen(folder);
    if (strcmp(folder, ".") == 0) {
        return strncmp(file, "../", 3) != 0 && *file != '/' && !strchr(file, ':') ? file : NULL;
    }
    return strncmp(file, folder, length) == 0 && file[length] == '/' &&
                   strncmp(file + length, "/../", 4) != 0
               ? file + length + 1
               : NULL;
}

/* The text is tried first, so that a linked folder keeps the name that it has in the project. */
const char *trp_project_path_of(const TrpProject *project, const char *file) {
    TrpBuffer tidy = {.allocator = project->options.allocator}, folder = tidy, whole = tidy,
              way = tidy;
    trp_path_join(&tidy, ".", file);
    const char *path = trp_buffer_text(&tidy);
    path = project->folder ? below(project->folder, path) : path;
    if (path) {
        (void)respell(project, &tidy, path);
    } else if (trp_path_resolve(&folder, project->folder, &project->options) &&
               trp_path_resolve(&whole, file, &project->options)) {
        trp_path_relative(&way, folder.data, whole.data);
        path = trp_buffer_text(&way);
    }
    path = path && (!(tidy.failed || way.failed) || trp_out_of_memory(&project->options.log))
               ? trp_intern(project->registry, path)
               : NULL;
    trp_buffer_free(&tidy);
    trp_buffer_free(&folder);
    trp_buffer_free(&whole);
    trp_buffer_free(&way);
    return path;
}
