/* Files on every system but Windows. */
#define _XOPEN_SOURCE 700

#include "files/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LARGEST_WRITE = 1 << 30 };

static int error_of(int result) {
    return result < 0 ? errno : 0;
}

int trp_system_open(const char *path, FILE **file, uint64_t *size) {
    struct stat status;
    *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    *size = *file && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return *file ? 0 : errno;
}

int trp_system_list(const char *folder, TrpBuffer *names) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return errno;
    }
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing)) != NULL;) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            struct stat status;
            bool is_folder =
                fstatat(dirfd(listing), name, &status, 0) == 0 && S_ISDIR(status.st_mode);
            trp_buffer_format(names, "%s%s%c", name, is_folder ? "/" : "", '\0');
        }
    }
    int error = errno;
    closedir(listing);
    return error;
}

int trp_system_kind(const char *path, TrpPathKind *kind) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return errno;
    }
    *kind = S_ISREG(status.st_mode)   ? TRP_PATH_FILE
            : S_ISDIR(status.st_mode) ? TRP_PATH_FOLDER
                                      : TRP_PATH_STREAM;
    return 0;
}

int trp_system_resolve(const char *path, TrpBuffer *result) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved)) {
        return errno;
    }
    trp_buffer_append_text(result, resolved);
    return 0;
}

static int write_all(int file, const char *bytes, size_t length) {
    while (length) {
        ssize_t written = write(file, bytes, length < LARGEST_WRITE ? length : LARGEST_WRITE);
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (!written || errno != EINTR) {
            return written ? errno : EIO;
        }
    }
    return 0;
}

static int close_after(int error, int file) {
    int closing = error_of(close(file));
    return error ? error : closing;
}

static size_t folder_length(const TrpBuffer *path) {
    return (size_t)(trp_path_name(path->data) - path->data);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(TrpBuffer *path) {
    for (int links = 0; links < MOST_LINKS; links++) {
        if (path->failed) {
            return ENOMEM;
        }
        char target[PATH_MAX];
        ssize_t length = readlink(path->data, target, sizeof target);
        if (length <= 0) {
            return 0;
        }
        trp_buffer_truncate(path, target[0] == '/' ? 0 : folder_length(path));
        trp_buffer_append(path, target, (size_t)length);
    }
    return ELOOP;
}

/* `temporary` holds the folder's path on entry, and the new file's on return. */
static int create_temporary(TrpBuffer *temporary, mode_t mode, int *file) {
    size_t folder = temporary->length;
    for (unsigned attempt = 0;; attempt++) {
        trp_buffer_truncate(temporary, folder);
        trp_buffer_format(temporary, ".troupe-%ld-%u.tmp", (long)getpid(), attempt);
        if (temporary->failed) {
            return ENOMEM;
        }
        *file = open(temporary->data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*file >= 0 || errno != EEXIST) {
            return error_of(*file);
        }
    }
}

static int copy_permissions(int file, const struct stat *old) {
    /* Only root may give a file away, but any member may keep its group. */
    bool kept_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & 07777;
    if (!kept_group) {
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3; /* the new group gains nothing */
    }
    /* File systems without permissions, such as FAT, refuse the call. */
    int error = error_of(fchmod(file, mode));
    return error == EPERM || error == ENOTSUP ? 0 : error;
}

/* The file is in place by now, and some file systems cannot do this: failing is no error. */
static void sync_folder(const char *path) {
    int folder = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static int replace(const TrpBuffer *target, const struct stat *old, const char *bytes,
                   size_t length) {
    TrpBuffer temporary = {.allocator = target->allocator};
    trp_buffer_append(&temporary, target->data, folder_length(target));
    int file = -1, error = create_temporary(&temporary, old ? 0600 : 0666, &file);
    if (file >= 0) {
        error = write_all(file, bytes, length);
        error = error || !old ? error : copy_permissions(file, old);
        error = close_after(error ? error : error_of(fsync(file)), file);
        error = error ? error : error_of(rename(temporary.data, target->data));
        if (error) {
            unlink(temporary.data);
        } else {
            trp_buffer_truncate(&temporary, folder_length(target));
            sync_folder(temporary.data);
        }
    }
    trp_buffer_free(&temporary);
    return error;
}

int trp_system_write(const char *path, const char *bytes, size_t length, TrpAllocator allocator) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return errno;
    }
    if (exists && !S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        return file < 0 ? errno : close_after(write_all(file, bytes, length), file);
    }
    TrpBuffer target = {.allocator = allocator};
    trp_buffer_append_text(&target, path);
    int error = follow_links(&target);
    error = error ? error : replace(&target, exists ? &old : NULL, bytes, length);
    trp_buffer_free(&target);
    return error;
}

bool trp_system_same_name(const char *one, const char *other) {
    return strcmp(one, other) == 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it */
bool trp_system_respell(char *path, size_t start) {
    (void)path, (void)start;
    return false;
}

#endif
