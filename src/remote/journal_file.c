#include "remote/journal_file.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <uv.h>

#ifdef _WIN32
#define STATE_VARIABLE "LOCALAPPDATA"
#else
#include <sys/file.h>
#define STATE_VARIABLE "XDG_STATE_HOME"
#endif

#define JOURNAL ".journal"
#define IGNORE_FILE ".gitignore"

typedef enum Place { IN_PROJECT, IN_STATE_FOLDER, PLACE_COUNT } Place;

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static int open_file(const char *path, int flags) {
    uv_fs_t request;
    flags |= UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, 0600, NULL));
}

/* Gives `error` or, failing that, the error of closing. */
static int close_file(int file, int error) {
    uv_fs_t request;
    int closing = finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return error ? error : closing;
}

static int remove_file(const char *path) {
    uv_fs_t request;
    int error = finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
    return error == UV_ENOENT ? 0 : error;
}

static int write_to(const char *path, int flags, const char *bytes, size_t length) {
    int file = open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags), written = 0;
    if (file < 0) {
        return file;
    }
    for (; length && written >= 0; bytes += written, length -= (size_t)written) {
        uv_fs_t request;
        uv_buf_t piece =
            uv_buf_init((char *)bytes, length < 1u << 30 ? (unsigned)length : 1u << 30);
        written = finish(&request, uv_fs_write(NULL, &request, file, &piece, 1, -1, NULL));
        if (written <= 0) {
            return close_file(file, written ? written : UV_EIO);
        }
    }
    return close_file(file, 0);
}

/* A link does not count, since one that came with the project could lead anywhere. */
static bool is_of_type(const char *path, uint64_t type) {
    uv_fs_t request;
    int error = uv_fs_lstat(NULL, &request, path, NULL);
    bool is = !error && (request.statbuf.st_mode & S_IFMT) == type;
    uv_fs_req_cleanup(&request);
    return is;
}

/* ---- Folders ---- */

/* Leaves `folder` empty if the user has no such place. */
static void find_folder(const TrpEditor *editor, Place place, TrpBuffer *folder) {
    trp_buffer_truncate(folder, 0);
    if (place == IN_PROJECT) {
        trp_path_join(folder, editor->folder.data, ".troupe");
        return;
    }
    char top[4096];
    bool is_set = uv_os_getenv(STATE_VARIABLE, top, &(size_t){sizeof top}) == 0 && *top;
    if (is_set || uv_os_homedir(top, &(size_t){sizeof top}) == 0) {
        trp_buffer_format(
            folder, "%s%s/troupe/%016llx", top, is_set ? "" : "/.local/state",
            (unsigned long long)trp_hash(editor->folder.data, editor->folder.length, 0));
    }
}

static int make_folders(char *path) {
    int error = 0;
    for (char *end = path + 1; end[-1]; end++) {
        char letter = *end;
        if (!letter || letter == '/') {
            uv_fs_t request;
            *end = '\0';
            error = finish(&request, uv_fs_mkdir(NULL, &request, path, 0700, NULL));
            *end = letter;
        }
    }
    return is_of_type(path, S_IFDIR) ? 0 : error == UV_EEXIST ? UV_ENOTDIR : error;
}

static bool is_ignore_file(void *user, const char *name, bool is_folder) {
    (void)user;
    return !is_folder && strcmp(name, IGNORE_FILE) == 0;
}

static void remove_folder_if_unused(const char *inside, TrpAllocator allocator) {
    TrpFileOptions quiet = {.allocator = allocator, .log = trp_quiet_log(&(bool){false})};
    TrpBuffer folder = {.allocator = allocator}, ignore_file = folder;
    trp_path_folder(&folder, inside);
    trp_path_join(&ignore_file, trp_buffer_text(&folder), IGNORE_FILE);
    if (!folder.failed && !ignore_file.failed &&
        trp_folder_list(folder.data, is_ignore_file, NULL, &quiet)) {
        uv_fs_t request;
        (void)remove_file(ignore_file.data);
        (void)finish(&request, uv_fs_rmdir(NULL, &request, folder.data, NULL));
    }
    trp_buffer_free(&folder);
    trp_buffer_free(&ignore_file);
}

/* ---- Locks ---- */

/* Gives the open file, or an error. Where a file system has no locks, taking one always works. */
static int take_lock(const char *path) {
#ifdef _WIN32
    return open_file(path, UV_FS_O_RDONLY | UV_FS_O_CREAT | UV_FS_O_EXLOCK);
#else
    int file = open_file(path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    file = file < 0 && file != UV_ENOENT && is_of_type(path, S_IFREG)
               ? open_file(path, UV_FS_O_RDONLY)
               : file;
    return file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
               ? close_file(file, UV_EBUSY)
               : file;
#endif
}

static void forget(TrpJournalFile *file) {
    trp_buffer_free(&file->path);
    trp_buffer_free(&file->lock_path);
    *file = (TrpJournalFile){0};
}

static int lock_name(const TrpEditor *editor, const char *folder, const char *name, size_t length,
                     TrpJournalFile *file) {
    file->path = file->lock_path = trp_editor_buffer(editor);
    trp_buffer_format(&file->path, "%s/%.*s" JOURNAL, folder, (int)length, name);
    trp_buffer_format(&file->lock_path, "%s/%.*s.lock", folder, (int)length, name);
    int lock =
        file->path.failed || file->lock_path.failed ? UV_ENOMEM : take_lock(file->lock_path.data);
    if (lock < 0) {
        forget(file);
        return lock;
    }
    file->lock = lock;
    return 0;
}

static int claim_in(TrpEditor *editor, TrpBuffer *folder, TrpJournalFile *file) {
    /* Time counts down in the name, so that a sorted listing has the newest first. */
    char name[40];
    snprintf(name, sizeof name, "%016llx-%016llx", ~(unsigned long long)time(NULL),
             (unsigned long long)trp_editor_random(editor));
    int error = make_folders(folder->data);
    error = error ? error : lock_name(editor, folder->data, name, strlen(name), file);
    trp_buffer_append_text(folder, "/" IGNORE_FILE);
    if (!error && !folder->failed) {
        (void)write_to(folder->data, UV_FS_O_EXCL, "*\n", 2);
    }
    return error;
}

int trp_journal_file_claim(TrpEditor *editor, TrpJournalFile *file) {
    TrpBuffer folder = trp_editor_buffer(editor);
    int error = UV_ENOENT;
    for (Place place = IN_PROJECT; error && error != UV_ENOMEM && place < PLACE_COUNT; place++) {
        find_folder(editor, place, &folder);
        error = folder.failed ? UV_ENOMEM : folder.length ? claim_in(editor, &folder, file) : error;
    }
    trp_buffer_free(&folder);
    return error;
}

typedef struct Search {
    TrpEditor *editor;
    TrpBuffer folder;
    TrpJournalFiles *found;
    bool ran_out;
} Search;

/* Another editor may have taken the journal over and removed it since the folder was listed. */
static bool claim_if_orphan(void *user, const char *name, bool is_folder) {
    Search *search = user;
    TrpJournalFile file = {0};
    int error = is_folder || !trp_path_has_extension(name, JOURNAL)
                    ? UV_EINVAL
                    : lock_name(search->editor, search->folder.data, name,
                                strlen(name) - strlen(JOURNAL), &file);
    bool is_orphan = !error && is_of_type(file.path.data, S_IFREG);
    if (is_orphan && trp_list_push(&search->editor->io.allocator, search->found, file)) {
        return true;
    }
    trp_journal_file_release(&file);
    search->ran_out |= is_orphan || error == UV_ENOMEM;
    return !search->ran_out;
}

bool trp_journal_files_claim_orphans(TrpEditor *editor, TrpJournalFiles *files) {
    Search search = {editor, trp_editor_buffer(editor), files, false};
    TrpFileOptions quiet = {.allocator = editor->io.allocator,
                            .log = trp_quiet_log(&search.ran_out)};
    for (Place place = IN_PROJECT; !search.ran_out && place < PLACE_COUNT; place++) {
        find_folder(editor, place, &search.folder);
        search.ran_out |= search.folder.failed;
        if (!search.ran_out && is_of_type(trp_buffer_text(&search.folder), S_IFDIR)) {
            (void)trp_folder_list(search.folder.data, claim_if_orphan, &search, &quiet);
        }
    }
    trp_buffer_free(&search.folder);
    return !search.ran_out;
}

void trp_journal_file_release(TrpJournalFile *file) {
    if (file->path.length) {
        (void)close_file(file->lock, 0);
        if (!is_of_type(file->path.data, S_IFREG)) {
            (void)remove_file(file->lock_path.data);
            remove_folder_if_unused(file->path.data, file->path.allocator);
        }
    }
    forget(file);
}

/* ---- Contents ---- */

int trp_journal_file_append(const TrpJournalFile *file, const TrpBuffer *bytes) {
    return write_to(file->path.data, UV_FS_O_APPEND, bytes->data, bytes->length);
}

int trp_journal_file_sync(const TrpJournalFile *file) {
    uv_fs_t request;
    int open = open_file(file->path.data, UV_FS_O_WRONLY);
    return open < 0 ? open
                    : close_file(open, finish(&request, uv_fs_fsync(NULL, &request, open, NULL)));
}

void trp_journal_file_set_aside(const TrpJournalFile *file) {
    TrpBuffer aside = {.allocator = file->path.allocator};
    trp_buffer_format(&aside, "%s.damaged", file->path.data);
    if (!aside.failed) {
        uv_fs_t request;
        (void)finish(&request, uv_fs_rename(NULL, &request, file->path.data, aside.data, NULL));
    }
    trp_buffer_free(&aside);
}

int trp_journal_file_remove(const TrpJournalFile *file) {
    return remove_file(file->path.data);
}
