/* Finding a project's folder, its settings and its files. */
#include "files/options.h"
#include "project/markup.h"
#include "project/project.h"

static const char settings_name[] = "troupe.xml";

static void replace(TrpBuffer *text, TrpBuffer *with) {
    trp_buffer_truncate(text, 0);
    trp_buffer_append_text(text, trp_buffer_text(with));
    text->failed |= with->failed;
    trp_buffer_truncate(with, 0);
}

static bool holds_settings(const char *folder, const TrpFileOptions *options, TrpBuffer *file) {
    trp_buffer_truncate(file, 0);
    trp_path_join(file, folder, settings_name);
    return !file->failed && trp_path_kind(file->data, options) == TRP_PATH_FILE;
}

/* Climbs by the path as it was given, so that messages name files as the user would. */
static bool climb(TrpProjectInfo *info, const TrpFileOptions *options) {
    TrpBuffer at = {.allocator = options->allocator}, next = at;
    bool done = trp_path_resolve(&next, trp_buffer_text(&info->folder), options), found = false;
    size_t levels = 1;
    for (const char *letter = trp_buffer_text(&next); *letter; letter++) {
        levels += *letter == '/' || *letter == '\\';
    }
    trp_buffer_truncate(&next, 0);
    trp_buffer_append_text(&at, trp_buffer_text(&info->folder));
    while (done && !(found = holds_settings(trp_buffer_text(&at), options, &info->file)) &&
           levels-- && !(options->loader.read && strcmp(trp_buffer_text(&at), ".") == 0)) {
        trp_path_join(&next, trp_buffer_text(&at), "..");
        replace(&at, &next);
    }
    info->folder.failed |= at.failed;
    if (found) {
        replace(&info->folder, &at);
    } else {
        trp_buffer_truncate(&info->file, 0);
    }
    trp_buffer_free(&at);
    trp_buffer_free(&next);
    return done;
}

static bool read_settings(TrpProjectInfo *info, const TrpFileOptions *options) {
    TrpDocument *document = trp_document_load(info->file.data, options);
    bool done = document && trp_expect_root(document, TRP_XML_PROJECT);
    const char *start = done ? trp_element_get(trp_document_root(document), "start") : NULL;
    const char *module = done ? trp_element_get(trp_document_root(document), "module") : NULL;
    if (start && *start) {
        trp_path_join(&info->start, info->folder.data, start);
    }
    if (module && *module) {
        trp_path_join(&info->module, info->folder.data, module);
    }
    trp_document_free(document);
    return done;
}

static bool check_memory(const TrpProjectInfo *info, const TrpFileOptions *options) {
    return !(info->folder.failed || info->file.failed || info->start.failed ||
             info->module.failed) ||
           trp_out_of_memory(&options->log);
}

bool trp_project_find(const char *path, const TrpFileOptions *options, TrpProjectInfo *info) {
    options = trp_file_options(options);
    if (!trp_check_given(&options->log, info)) {
        return false;
    }
    TrpBuffer empty = {.allocator = options->allocator};
    *info = (TrpProjectInfo){empty, empty, empty, empty};
    if (!trp_check_given(&options->log, path)) {
        return false;
    }
    TrpPathKind kind = trp_path_kind(path, options);
    if (kind == TRP_PATH_MISSING) {
        return trp_error(&options->log, TRP_READ_FAILED, ((TrpLocation){.file = path}),
                         "there is no such file or folder");
    }
    if (kind == TRP_PATH_FOLDER) {
        trp_path_join(&info->folder, ".", path);
    } else {
        trp_path_folder(&info->folder, path);
    }
    return check_memory(info, options) && climb(info, options) && check_memory(info, options) &&
           (!info->file.length || read_settings(info, options)) && check_memory(info, options);
}

void trp_project_info_free(TrpProjectInfo *info) {
    if (!info) {
        return;
    }
    trp_buffer_free(&info->folder);
    trp_buffer_free(&info->file);
    trp_buffer_free(&info->start);
    trp_buffer_free(&info->module);
}

TrpElementKind trp_kind_by_extension(const char *path) {
    if (!trp_check_given(NULL, path)) {
        return TRP_XML_OTHER;
    }
    for (unsigned kind = 0; kind < TRP_XML_OTHER; kind++) {
        const char *extension = trp_schema[kind].extension;
        if (extension && trp_path_has_extension(path, extension)) {
            return (TrpElementKind)kind;
        }
    }
    return TRP_XML_OTHER;
}

typedef struct Listing {
    const TrpFileOptions *options;
    bool descends;
    TrpBuffer folder, scratch;
    TrpBuffer waiting; /* folders, each with a zero byte after it */
    TrpBuffer *paths;
    TrpNames visited; /* by their real paths, since links can make loops */
} Listing;

/* Hidden entries are other programs' business, such as an editor's lock files. */
static bool note_entry(void *user, const char *name, bool is_folder) {
    Listing *listing = user;
    if (*name != '.' &&
        (is_folder ? listing->descends : trp_kind_by_extension(name) != TRP_XML_OTHER)) {
        TrpBuffer *list = is_folder ? &listing->waiting : listing->paths;
        trp_path_join(list, listing->folder.data, name);
        trp_buffer_append(list, "", 1);
    }
    return true;
}

/* A folder with a troupe.xml of its own is another project. */
static bool list_folder(Listing *listing, bool is_top) {
    TrpBuffer *scratch = &listing->scratch;
    if (!is_top && holds_settings(listing->folder.data, listing->options, scratch)) {
        return true;
    }
    trp_buffer_truncate(scratch, 0);
    if (!trp_path_resolve(scratch, listing->folder.data, listing->options)) {
        return false;
    }
    if (trp_names_find(&listing->visited, scratch->data, scratch->length)) {
        return true;
    }
    return (trp_names_add(&listing->visited, scratch->data, scratch->length) ||
            trp_out_of_memory(&listing->options->log)) &&
           trp_folder_list(listing->folder.data, note_entry, listing, listing->options);
}

bool trp_project_list(const TrpProjectInfo *info, const TrpFileOptions *options, TrpBuffer *paths) {
    TrpBuffer empty = {.allocator = options->allocator};
    Listing listing = {options,
                       info->file.length != 0,
                       empty,
                       empty,
                       empty,
                       paths,
                       .visited.arena.allocator = options->allocator};
    trp_buffer_append(&listing.waiting, info->folder.data, info->folder.length + 1);
    bool done = true;
    for (size_t at = 0; done && at < listing.waiting.length; at += listing.folder.length + 1) {
        trp_buffer_truncate(&listing.folder, 0);
        trp_buffer_append_text(&listing.folder, listing.waiting.data + at);
        done = (!(listing.folder.failed || listing.waiting.failed) ||
                trp_out_of_memory(&options->log)) &&
               list_folder(&listing, at == 0);
    }
    done = done && (!(listing.waiting.failed || paths->failed) || trp_out_of_memory(&options->log));
    trp_buffer_free(&listing.folder);
    trp_buffer_free(&listing.scratch);
    trp_buffer_free(&listing.waiting);
    trp_names_free(&listing.visited);
    return done;
}
