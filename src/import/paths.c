#include "import/paths.h"

#include "base/report.h"

#include <string.h>

static bool resolve_folder_of(TrpBuffer *result, const char *path, const TrpFileOptions *options) {
    TrpBuffer folder = {.allocator = options->allocator};
    trp_buffer_append(&folder, path, (size_t)(trp_path_name(path) - path));
    trp_buffer_append_text(&folder, ".");
    bool ok = folder.failed ? trp_out_of_memory(&options->log)
                            : trp_path_resolve(result, folder.data, options);
    trp_buffer_free(&folder);
    return ok;
}

bool trp_import_relative_path(TrpBuffer *result, const char *path, const char *source,
                              const TrpImportOptions *options) {
    const TrpFileOptions *files = &options->files;
    TrpBuffer from = {.allocator = files->allocator}, to = from;
    bool ok = resolve_folder_of(&from, options->output ? options->output : source, files) &&
              resolve_folder_of(&to, path, files);
    if (ok) {
        trp_buffer_format(&to, "/%s", trp_path_name(path));
        trp_path_relative(result, from.data, to.data);
        ok = (!to.failed && !result->failed) || trp_out_of_memory(&files->log);
    }
    trp_buffer_free(&from);
    trp_buffer_free(&to);
    return ok;
}

bool trp_import_find_whether_outside(const char *real, const char *given,
                                     const TrpFileOptions *options, bool *is_outside) {
    TrpBuffer folder = {.allocator = options->allocator}, way = folder;
    bool ok = resolve_folder_of(&folder, given, options);
    if (ok) {
        trp_path_relative(&way, folder.data, real);
        ok = !way.failed || trp_out_of_memory(&options->log);
    }
    /* There is no way to another drive, only the path itself. */
    *is_outside = ok && (strncmp(way.data, "../", 3) == 0 ||
                         (strcmp(folder.data, ".") != 0 && strcmp(way.data, real) == 0));
    trp_buffer_free(&folder);
    trp_buffer_free(&way);
    return ok;
}
