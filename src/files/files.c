/* Whole files and folders, from a loader or from the system, with their diagnostics. */
#include "base/memory.h"
#include "base/report.h"
#include "files/options.h"
#include "files/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_STEP = 64 << 10 };

const TrpFileOptions *trp_file_options(const TrpFileOptions *given) {
    static const TrpFileOptions defaults = {0};
    return given ? given : &defaults;
}

static bool check(int error, TrpCode code, const char *what, const char *path,
                  const TrpFileOptions *options) {
    if (error == ENOMEM) {
        return trp_out_of_memory(&options->log);
    }
    return !error || trp_error(&options->log, code, (TrpLocation){.file = path}, "%s: %s", what,
                               error == EBUSY ? "another program is using it" : strerror(error));
}

static int read_from_system(const char *path, size_t enough, TrpBuffer *bytes) {
    FILE *file;
    uint64_t size;
    int error = trp_system_open(path, &file, &size);
    if (error) {
        return error;
    }
    /* Asking for a byte more than the size finds the end in the same call. */
    size = size < enough ? size : enough - 1;
    size_t start = bytes->length, step = (size_t)size + 1;
    for (; size <= TRP_MAX_FILE_SIZE && size < enough && !feof(file) && !error;
         step = STREAM_STEP) {
        char *room = trp_buffer_reserve(bytes, step);
        if (!room) {
            break;
        }
        trp_buffer_commit(bytes, fread(room, 1, step, file));
        error = ferror(file) ? errno : 0;
        size = bytes->length - start;
    }
    fclose(file);
    return size > TRP_MAX_FILE_SIZE ? EFBIG : error;
}

bool trp_file_read(const char *path, TrpBuffer *bytes, const TrpFileOptions *options) {
    return trp_file_read_start(path, SIZE_MAX, bytes, options);
}

bool trp_file_read_start(const char *path, size_t enough, TrpBuffer *bytes,
                         const TrpFileOptions *options) {
    options = trp_file_options(options);
    if (!trp_check_given(&options->log, path) || !trp_check_given(&options->log, bytes)) {
        return false;
    }
    const TrpLoader *loader = &options->loader;
    size_t start = bytes->length;
    int error = loader->read ? loader->read(loader->user, path, bytes)
                             : read_from_system(path, enough, bytes);
    if (error == EFBIG || bytes->length - start > TRP_MAX_FILE_SIZE) {
        return trp_error(&options->log, TRP_LIMIT_EXCEEDED, (TrpLocation){.file = path},
                         "the file is larger than %d MiB; split it", TRP_MAX_FILE_SIZE >> 20);
    }
    return check(bytes->failed ? ENOMEM : error, TRP_READ_FAILED, "cannot read the file", path,
                 options);
}

bool trp_file_write(const char *path, const void *bytes, size_t length,
                    const TrpFileOptions *options) {
    options = trp_file_options(options);
    if (!trp_check_given(&options->log, path) || !trp_check_items(&options->log, bytes, length)) {
        return false;
    }
    int error = trp_system_write(path, bytes, length, options->allocator);
    if (error == ENOENT) {
        return trp_error(&options->log, TRP_WRITE_FAILED, (TrpLocation){.file = path},
                         "cannot write the file, since its folder does not exist; make that first");
    }
    return check(error, TRP_WRITE_FAILED, "cannot write the file, so nothing was changed", path,
                 options);
}

static int list(const char *folder, TrpBuffer *names, const TrpLoader *loader) {
    int error = loader->list   ? loader->list(loader->user, folder, names)
                : loader->read ? ENOTSUP
                               : trp_system_list(folder, names);
    return names->failed ? ENOMEM : error;
}

typedef struct Entry {
    const char *name;
    bool is_folder;
} Entry;

static int by_name(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

bool trp_folder_list(const char *folder,
                     bool (*visit)(void *user, const char *name, bool is_folder), void *user,
                     const TrpFileOptions *options) {
    options = trp_file_options(options);
    if (!trp_check_given(&options->log, folder) || !trp_check_given(&options->log, visit)) {
        return false;
    }
    TrpBuffer names = {.allocator = options->allocator};
    TRP_ARRAY(Entry) entries = {0};
    int error = list(folder, &names, &options->loader);
    for (size_t at = 0; !error && at < names.length;) {
        char *name = names.data + at;
        size_t length = strlen(name);
        Entry entry = {name, length && name[length - 1] == '/'};
        name[length - entry.is_folder] = '\0';
        error = trp_list_push(&options->allocator, &entries, entry) ? 0 : ENOMEM;
        at += length + 1;
    }
    bool ok = check(error, TRP_READ_FAILED, "cannot list the folder", folder, options);
    if (entries.items) {
        qsort(entries.items, entries.count, sizeof *entries.items, by_name);
    }
    TRP_EACH_ITEM (entry, entries) {
        ok = ok && visit(user, entry->name, entry->is_folder);
    }
    trp_list_free(&options->allocator, &entries);
    trp_buffer_free(&names);
    return ok;
}

bool trp_path_resolve(TrpBuffer *result, const char *path, const TrpFileOptions *options) {
    options = trp_file_options(options);
    if (!trp_check_given(&options->log, result) || !trp_check_given(&options->log, path)) {
        return false;
    }
    int error = 0;
    if (options->loader.read) {
        trp_path_join(result, ".", path);
    } else {
        error = trp_system_resolve(path, result);
    }
    return check(result->failed ? ENOMEM : error, TRP_READ_FAILED, "cannot follow the path", path,
                 options);
}

TrpPathKind trp_path_kind(const char *path, const TrpFileOptions *options) {
    if (!trp_check_given(&trp_file_options(options)->log, path)) {
        return TRP_PATH_MISSING;
    }
    const TrpLoader *loader = &trp_file_options(options)->loader;
    TrpPathKind kind = TRP_PATH_FILE;
    int error;
    if (loader->read) {
        /* A failed buffer ignores appends, so the loader copies no bytes. */
        TrpBuffer ignored = {.failed = true};
        if (loader->list && loader->list(loader->user, path, &ignored) == 0) {
            return TRP_PATH_FOLDER;
        }
        error = loader->read(loader->user, path, &ignored);
    } else {
        error = trp_system_kind(path, &kind);
    }
    return error == ENOENT || error == ENOTDIR ? TRP_PATH_MISSING : kind;
}
