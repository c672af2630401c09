/* Opening the project that receives an import, faults and all. An import needs only the classes'
 * properties and the tags, so whatever keeps a file from being declared is cut out of a copy of it.
 */
#include "project/project.h"
#include "import/prefab.h"
#include "merge/markers.h"
#include "merge/stamp.h"

#include <troupe/import_tiled.h>

/* One fault can hide another, so a file may be cut several times before it is given up. */
enum { MOST_CUTS = 8 };

typedef struct File {
    const char *path;
    TrpBuffer text;
    TrpMap faults; /* by position_key, since it was last cut */
    uint32_t cuts;
    bool is_reported, is_left_out;
} File;

/* All that its registry reports goes to note_fault, for as long as it lasts. */
struct TrpImportProject {
    TrpRegistry *registry;
    TrpLog log;           /* the caller's */
    TrpFileOptions quiet; /* logs to note_fault too */
    TrpBuffer paths;
    TRP_ARRAY(File) files;
    TrpMap by_path; /* by a path's hash, to the index of its file */
    bool failed;    /* in a way that no file is to blame for */
};

static uint64_t position_key(uint32_t line, uint32_t column) {
    return ((uint64_t)line << 32 | column) + 1;
}

static bool check_memory(TrpImportProject *receiver, bool enough) {
    receiver->failed = receiver->failed || !(enough || trp_out_of_memory(&receiver->log));
    return !receiver->failed;
}

static void note_fault(void *user, const TrpDiagnostic *diagnostic) {
    TrpImportProject *receiver = user;
    TrpLocation at = diagnostic->location;
    const TrpMapEntry *entry =
        at.file ? trp_map_find(&receiver->by_path, trp_hash(at.file, strlen(at.file), 0)) : NULL;
    if (!entry || diagnostic->code == TRP_OUT_OF_MEMORY) {
        trp_log_write(&receiver->log, diagnostic);
        receiver->failed |= diagnostic->severity == TRP_ERROR;
        return;
    }
    if (diagnostic->severity != TRP_ERROR) {
        return;
    }
    File *file = &receiver->files.items[entry->number];
    /* Only the first, since the lines of a copy that was cut are not those of the file. */
    if (!file->is_reported) {
        trp_warning(&receiver->log, diagnostic->code, at,
                    "%s. The import goes on without this; if the map needs it, mend it and import "
                    "again",
                    diagnostic->message);
        file->is_reported = true;
    }
    check_memory(receiver, trp_map_add(&receiver->quiet.allocator, &file->faults,
                                       position_key(at.line, at.column)));
}

static TrpDocument *parse(TrpImportProject *receiver, const File *file) {
    return trp_document_parse(file->path, trp_buffer_text(&file->text), file->text.length,
                              &receiver->quiet);
}

static bool holds_fault(const File *file, const TrpElement *part) {
    const TrpElement *at = part;
    while (at && !trp_map_find(&file->faults, position_key(at->line, at->column))) {
        at = trp_element_walk(at, part);
    }
    return at != NULL;
}

/* Takes out each child of the root that holds a fault, or else leaves the whole file out. */
static void cut(TrpImportProject *receiver, File *file) {
    TrpDocument *document = file->cuts++ < MOST_CUTS ? parse(receiver, file) : NULL;
    file->is_left_out = true;
    TrpElement *next = document ? trp_document_root(document)->first_child : NULL;
    for (TrpElement *part; (part = next) != NULL;) {
        next = part->next;
        if (holds_fault(file, part)) {
            trp_element_detach(part);
            file->is_left_out = false;
        }
    }
    if (!file->is_left_out) {
        trp_buffer_truncate(&file->text, 0);
        file->is_left_out = !trp_document_write(document, &file->text);
    }
    trp_document_free(document);
    trp_map_free(&receiver->quiet.allocator, &file->faults);
}

static void declare_files(TrpImportProject *receiver) {
    TRP_ARRAY(TrpSource) sources = {0};
    bool was_cut = true;
    while (was_cut && check_memory(receiver, trp_list_reserve(&receiver->quiet.allocator, &sources,
                                                              receiver->files.count))) {
        sources.count = 0;
        TRP_EACH_ITEM (file, receiver->files) {
            if (!file->is_left_out) {
                sources.items[sources.count++] =
                    (TrpSource){file->path, trp_buffer_text(&file->text), file->text.length};
            }
        }
        bool done = trp_project_add(receiver->registry, sources.items, sources.count);
        was_cut = false;
        TRP_EACH_ITEM (file, receiver->files) {
            if (!done && !file->is_left_out && file->faults.count) {
                cut(receiver, file);
                was_cut = true;
            }
        }
        receiver->failed |= !done && !was_cut;
    }
    trp_list_free(&receiver->quiet.allocator, &sources);
}

/* An empty prefab of the same name stands in for one that was left out, so that the map's objects
 * keep their class. If the file does not parse, the best guess at that name is the file's own. */
static void declare_stand_in(TrpImportProject *receiver, const File *file) {
    TrpDocument *document = parse(receiver, file);
    const char *given = document ? trp_element_get(trp_document_root(document), "name") : NULL;
    TrpBuffer name = {.allocator = receiver->quiet.allocator}, text = name;
    if (given) {
        trp_buffer_append_text(&name, given);
    } else {
        trp_import_add_class_name(&name, file->path);
    }
    trp_buffer_format(&text, "<prefab name=\"%s\"/>", trp_buffer_text(&name));
    if (check_memory(receiver, !name.failed && !text.failed) &&
        trp_is_plain_name(trp_buffer_text(&name)) &&
        !trp_class_find(receiver->registry, name.data)) {
        trp_project_add(receiver->registry, &(TrpSource){file->path, text.data, text.length}, 1);
    }
    trp_buffer_free(&name);
    trp_buffer_free(&text);
    trp_document_free(document);
}

static void read_files(TrpImportProject *receiver, const char *output) {
    const TrpBuffer *paths = &receiver->paths;
    const TrpAllocator *allocator = &receiver->quiet.allocator;
    for (size_t at = 0; at < paths->length; at += strlen(paths->data + at) + 1) {
        const char *path = paths->data + at;
        if (trp_kind_by_extension(path) == TRP_XML_SCENE) {
            continue;
        }
        File *file = trp_list_add(allocator, &receiver->files);
        if (!check_memory(receiver, file && trp_map_set_number(allocator, &receiver->by_path,
                                                               trp_hash(path, strlen(path), 0),
                                                               receiver->files.count - 1))) {
            return;
        }
        *file = (File){path, .text.allocator = *allocator};
        file->is_left_out =
            !trp_file_read(path, &file->text, &receiver->quiet) || !file->text.length;
        /* The faults of a file that is about to be replaced are no news. */
        bool has_conflicts = trp_markers_size(trp_buffer_text(&file->text), file->text.length);
        file->is_reported |=
            (output && trp_is_same_file(trp_project_of(receiver->registry), path, output)) ||
            (has_conflicts && trp_stamp_check_text(&file->text, allocator) == TRP_STAMP_FITS);
    }
}

/* The init states of troupe.xml are tags, and prefabs name them. */
static bool declare_settings(TrpProject *project, const TrpProjectInfo *info) {
    if (!info->file.length) {
        return true;
    }
    TrpDocument *settings = trp_document_load(info->file.data, &project->options);
    /* Keys name tags that are not declared yet, and are of no use to an import. */
    TrpElement *next = settings ? trp_document_root(settings)->first_child : NULL;
    for (TrpElement *part; (part = next) != NULL;) {
        next = part->next;
        if (part->kind == TRP_XML_INPUT) {
            trp_element_detach(part);
        }
    }
    bool done = settings && trp_settings_declare(project->registry, settings);
    trp_document_free(settings);
    return done;
}

TrpImportProject *trp_import_project_create(const TrpRegistryOptions *options) {
    TrpRegistryOptions chosen = options ? *options : (TrpRegistryOptions){0};
    TrpImportProject *receiver = trp_new(&chosen.allocator, TrpImportProject);
    if (!receiver) {
        (void)trp_out_of_memory(&chosen.log);
        return NULL;
    }
    receiver->log = chosen.log;
    chosen.log = (TrpLog){note_fault, receiver};
    receiver->quiet = (TrpFileOptions){.allocator = chosen.allocator, .log = chosen.log};
    receiver->paths.allocator = chosen.allocator;
    if (!(receiver->registry = trp_registry_create(&chosen))) {
        trp_import_project_destroy(receiver);
        return NULL;
    }
    return receiver;
}

TrpRegistry *trp_import_project_registry(const TrpImportProject *receiver) {
    return receiver ? receiver->registry : NULL;
}

bool trp_import_project_open(TrpImportProject *receiver, const char *path) {
    TrpProject *project =
        trp_check_given(NULL, receiver) ? trp_project_ensure(receiver->registry) : NULL;
    if (!project) {
        return false;
    }
    if (receiver->paths.length) {
        return trp_error(&receiver->log, TRP_BAD_CALL, TRP_NOWHERE, "this project is open already");
    }
    TrpProjectInfo info;
    uint32_t first = project->files.count;
    receiver->failed = !trp_project_find(path, &project->options, &info) ||
                       !declare_settings(project, &info) ||
                       !trp_project_list(&info, &project->options, &receiver->paths);
    if (!receiver->failed) {
        read_files(receiver, trp_kind_by_extension(path) == TRP_XML_PREFAB ? path : NULL);
        declare_files(receiver);
    }
    TRP_EACH_ITEM (file, receiver->files) {
        if (!receiver->failed && file->is_left_out &&
            trp_kind_by_extension(file->path) == TRP_XML_PREFAB) {
            declare_stand_in(receiver, file);
        }
        trp_buffer_free(&file->text);
    }
    for (uint32_t i = first; i < project->files.count; i++) {
        /* So that an unfinished graph does not keep its prefab from being baked. */
        TrpDefined *defined = project->files.items[i]->defined;
        if (defined) {
            defined->compiled = true;
        }
    }
    trp_project_info_free(&info);
    return !receiver->failed;
}

void trp_import_project_destroy(TrpImportProject *receiver) {
    if (!receiver) {
        return;
    }
    TrpAllocator allocator = receiver->quiet.allocator;
    trp_registry_destroy(receiver->registry);
    TRP_EACH_ITEM (file, receiver->files) {
        trp_map_free(&allocator, &file->faults);
    }
    trp_list_free(&allocator, &receiver->files);
    trp_map_free(&allocator, &receiver->by_path);
    trp_buffer_free(&receiver->paths);
    trp_delete(&allocator, receiver);
}
