/* Folders are watched, each by itself: a watch on a file dies when an editor saves by renaming, and
 * Linux has no recursive one. */
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <troupe/reload.h>

enum { QUIET_MILLISECONDS = 100 }; /* one save, or one build, gives a burst of events */

typedef struct Folder {
    uv_fs_event_t handle;
    struct Watch *watch;
    struct Folder *next;
    bool descends;
    char path[];
} Folder;

struct Watch {
    Game *game;
    const char *path;
    uv_timer_t timer;
    Folder *folders;
    bool code_changed;
    bool ran_out; /* of memory, while listing a folder */
};

static bool is_project_file(const char *name) {
    static const char *const extensions[] = {".prefab", ".scene", ".interface", ".tags"};
    bool found = false;
    for (size_t i = 0; i < TRP_COUNT(extensions); i++) {
        found |= trp_path_has_extension(name, extensions[i]);
    }
    return found && *name != '.';
}

static bool is_code(const Game *game, const char *name) {
    const char *module = trp_path_name(trp_buffer_text(&game->project.module));
    size_t length = strlen(module);
    return strcmp(name, "troupe.xml") == 0 || (length && strncmp(name, module, length) == 0 &&
                                               strcmp(name + length, MODULE_SUFFIX) == 0);
}

static void free_folder(uv_handle_t *handle) {
    free(handle->data);
}

static void settle(uv_timer_t *timer);

static bool is_visible_folder(const Folder *inside, const char *name) {
    TrpBuffer path = {0};
    trp_path_join(&path, inside->path, name);
    bool is_folder = *name != '.' && trp_path_kind(trp_buffer_text(&path), NULL) == TRP_PATH_FOLDER;
    trp_buffer_free(&path);
    return is_folder;
}

/* Without a name, events were lost, and any file may have changed. */
static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    const Folder *folder = handle->data;
    Watch *watch = folder->watch;
    bool may_be_code = status < 0 || !name || is_code(watch->game, name);
    watch->code_changed |= may_be_code;
    if (may_be_code || is_project_file(name) ||
        ((events & UV_RENAME) && is_visible_folder(folder, name))) {
        uv_timer_start(&watch->timer, settle, QUIET_MILLISECONDS, 0);
    }
}

static Folder *add_folder(Watch *watch, Folder **link, const char *inside, const char *name,
                          bool descends) {
    TrpBuffer path = {0};
    trp_path_join(&path, inside, name);
    Folder *folder = path.failed ? NULL : calloc(1, sizeof *folder + path.length + 1);
    if (folder) {
        *folder =
            (Folder){.handle.data = folder, .watch = watch, .next = *link, .descends = descends};
        memcpy(folder->path, path.data, path.length);
        uv_fs_event_init(watch->timer.loop, &folder->handle);
        *link = folder;
    } else {
        (void)tool_out_of_memory(watch->game->tool);
    }
    trp_buffer_free(&path);
    return folder;
}

static void ignore(void *user, const TrpDiagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
}

/* A folder may vanish at any time, and reloading reports one that cannot be read. */
static const TrpFileOptions quiet = {.log.write = ignore};

static bool is_searched(const Watch *watch, const char *path) {
    const Folder *folder = watch->folders;
    while (folder && !(folder->descends && strcmp(folder->path, path) == 0)) {
        folder = folder->next;
    }
    return folder;
}

/* The project follows links, which can make loops, so each is followed to a folder only once. */
static bool add_subfolder(void *user, const char *name, bool is_folder) {
    Folder *parent = user;
    Watch *watch = parent->watch;
    if (!is_folder || *name == '.') {
        return true;
    }
    TrpBuffer path = {0}, real = {0};
    trp_path_join(&path, parent->path, name);
    if (!path.failed && trp_path_resolve(&real, path.data, &quiet) &&
        (strcmp(path.data, real.data) == 0 || !is_searched(watch, real.data))) {
        watch->ran_out = !add_folder(watch, &parent->next, real.data, ".", true);
    } else if (path.failed || real.failed) {
        watch->ran_out = !tool_out_of_memory(watch->game->tool);
    }
    trp_buffer_free(&path);
    trp_buffer_free(&real);
    return !watch->ran_out;
}

static bool add_subfolders(Watch *watch, Folder *folder) {
    watch->ran_out = false;
    return trp_folder_list(folder->path, add_subfolder, folder, &quiet) || !watch->ran_out;
}

static bool watch_folders(Watch *watch) {
    const TrpProjectInfo *project = &watch->game->project;
    Folder *former = watch->folders;
    watch->folders = NULL;
    TrpBuffer top = {0};
    bool done = trp_path_resolve(&top, project->folder.data, &watch->game->tool->files) &&
                add_folder(watch, &watch->folders, top.data, ".", project->file.length != 0) &&
                (!project->module.length ||
                 add_folder(watch, &watch->folders, project->module.data, "..", false));
    trp_buffer_free(&top);
    for (Folder *folder = watch->folders; done && folder; folder = folder->next) {
        int result = uv_fs_event_start(&folder->handle, on_event, folder->path, 0);
        done = (!result || result == UV_ENOENT ||
                tool_error(watch->game->tool, TRP_READ_FAILED, folder->path,
                           "cannot watch this folder: %s", uv_strerror(result))) &&
               (!folder->descends || add_subfolders(watch, folder));
    }
    for (; former; former = former->next) {
        uv_close((uv_handle_t *)&former->handle, free_folder);
    }
    return done;
}

/* A file that is broken for a while is the usual thing here, so it does not fail the run. */
static void settle(uv_timer_t *timer) {
    Watch *watch = timer->data;
    Game *game = watch->game;
    Status status = game->tool->status;
    (void)watch_folders(watch);
    bool done = watch->code_changed ? game_restart(game, watch->path)
                                    : trp_project_reload(game->registry, NULL, 0);
    fprintf(stderr, "troupe: %s\n",
            !done                 ? "not reloaded; the game goes on as it was"
            : watch->code_changed ? "reloaded the module and the project"
                                  : "reloaded");
    watch->code_changed &= !done;
    game->tool->status = status;
}

Watch *watch_start(Game *game, const char *path, uv_loop_t *loop) {
    Watch *watch = calloc(1, sizeof *watch);
    if (!watch) {
        (void)tool_out_of_memory(game->tool);
        return NULL;
    }
    *watch = (Watch){.game = game, .path = path, .timer.data = watch};
    uv_timer_init(loop, &watch->timer);
    if (!watch_folders(watch)) {
        uv_stop(loop);
    }
    return watch;
}

void watch_free(Watch *watch) {
    while (watch && watch->folders) {
        Folder *folder = watch->folders;
        watch->folders = folder->next;
        free(folder);
    }
    free(watch);
}
