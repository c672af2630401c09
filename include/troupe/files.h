/* Reading and writing whole files, and the text of paths. Paths are UTF-8 on every platform. */
#ifndef TROUPE_FILES_H
#define TROUPE_FILES_H

#include <troupe/base.h>

TRP_BEGIN_C

/* Where files are read from, for a game that keeps them in a pack. Zeroed, it is the file system.
 * Both functions add to a buffer, and give 0 or an errno value such as ENOENT. */
typedef struct TrpLoader {
    int (*read)(void *user, const char *path, TrpBuffer *bytes);
    /* Adds each entry's name and then a zero byte, in any order. A folder's name ends in '/'.
     * It may be NULL in a loader that is never asked for a folder. */
    int (*list)(void *user, const char *folder, TrpBuffer *names);
    void *user;
} TrpLoader;

/* What every call on files and documents takes. NULL stands for a zeroed one. */
typedef struct TrpFileOptions {
    TrpAllocator allocator;
    TrpLog log;
    TrpLoader loader;
} TrpFileOptions;

/* A file's contents. The path names it in diagnostics. A length of 0 means up to a zero byte. */
typedef struct TrpSource {
    const char *path;
    const char *bytes;
    size_t length;
} TrpSource;

/* ---- Files: these report why they fail ---- */

/* Adds the file's bytes to `bytes`. More than TRP_MAX_FILE_SIZE is refused. */
TRP_API bool trp_file_read(const char *path, TrpBuffer *bytes, const TrpFileOptions *options);

/* Replaces the file whole or not at all, even if the disk fills or the process dies. It keeps the
 * file's permissions, refuses a read-only file and writes through a symbolic link. A device or a
 * pipe is simply written to. Writing always goes to the file system, never to the loader. */
TRP_API bool trp_file_write(const char *path, const void *bytes, size_t length,
                            const TrpFileOptions *options);

/* Calls `visit` for each entry, in the byte order of the names. When `visit` gives false, so does
 * this. A link to a folder is a folder: use trp_path_resolve to notice a loop. */
TRP_API bool trp_folder_list(const char *folder,
                             bool (*visit)(void *user, const char *name, bool is_folder),
                             void *user, const TrpFileOptions *options);

/* Adds the absolute path, without links, of something that exists. Under a loader there is no such
 * thing, and the path is only tidied as trp_path_join does. */
TRP_API bool trp_path_resolve(TrpBuffer *result, const char *path, const TrpFileOptions *options);

typedef enum TrpPathKind {
    TRP_PATH_MISSING,
    TRP_PATH_FILE, /* or something that cannot be examined: reading it will say why */
    TRP_PATH_FOLDER,
    TRP_PATH_STREAM /* a device or a pipe */
} TrpPathKind;

/* Reports nothing but a NULL path. */
TRP_API TrpPathKind trp_path_kind(const char *path, const TrpFileOptions *options);

/* ---- The text of paths: these add to `result`, which their arguments must not point into ---- */

/* What follows the last separator. */
TRP_API const char *trp_path_name(const char *path);
/* `extension` includes its dot. ASCII case is ignored. */
TRP_API bool trp_path_has_extension(const char *path, const char *extension);
/* The folder that holds `path`: "." for a bare name, and a root for itself. */
TRP_API void trp_path_folder(TrpBuffer *result, const char *path);
/* `path` as read from `folder`, or alone if it is absolute, with "." and "name/.." taken out. */
TRP_API void trp_path_join(TrpBuffer *result, const char *folder, const char *path);
/* The way from `folder` to `path`, both as trp_path_resolve gives them. */
TRP_API void trp_path_relative(TrpBuffer *result, const char *folder, const char *path);

TRP_END_C

#endif
