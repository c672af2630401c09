/* Folders are watched, each by itself: a watch on a file dies when an editor saves by renaming, and
 * Linux has no recursive one. */
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <troupe/reload.h>

enum {
    QUIET_MILLISECONDS = 100, /* one save, or one build, gives a burst of events */
    MOST_LINKS = 40,
    LONGEST_NAME = 1024
};

/* What matters in a folder. */
typedef struct Interest {
    /* Where a link leads: the name of the one file that matters there, and that of the link. */
    const char *target, *link_name;
    bool descends;
} Interest;

typedef struct Folder {
    uv_fs_event_t handle;
    struct Watch *watch;
    struct Folder *next;
    Interest interest;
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
    return *name != '.' && trp_kind_by_extension(name) != TRP_XML_OTHER;
}

/* In any letter case, as on Windows. Elsewhere that costs a needless reload at worst. */
static bool is_named(const char *name, const char *wanted) {
    return strlen(name) == strlen(wanted) && trp_path_has_extension(name, wanted);
}

static bool is_code(const Game *game, const char *name) {
    const char *module = trp_path_name(trp_buffer_text(&game->project.module));
    char file[LONGEST_NAME];
    snprintf(file, sizeof file, "%s" MODULE_SUFFIX, module);
    return is_named(name, "troupe.xml") || (*module && is_named(name, file));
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
    if (status < 0) {
        uv_fs_event_stop(handle); /* Windows would repeat the error without end */
    }
    if (name && folder->interest.target) {
        if (strcmp(name, folder->interest.target) != 0) {
            return;
        }
        name = folder->interest.link_name;
    }
    bool may_be_code = status < 0 || !name || is_code(watch->game, name);
    watch->code_changed |= may_be_code;
    if (may_be_code || is_project_file(name) ||
        ((events & UV_RENAME) && is_visible_folder(folder, name))) {
        uv_timer_start(&watch->timer, settle, QUIET_MILLISECONDS, 0);
    }
}

/* The interest's names are copied. */
static bool add_folder(Watch *watch, Folder **link, const char *path, Interest interest) {
    TrpBuffer texts = {0};
    trp_buffer_format(&texts, "%s%c%s%c%s", path, '\0', interest.target ? interest.target : "",
                      '\0', interest.target ? interest.link_name : "");
    Folder *folder = texts.failed ? NULL : calloc(1, sizeof *folder + texts.length + 1);
    if (folder) {
        *folder =
            (Folder){.handle.data = folder, .watch = watch, .next = *link, .interest = interest};
        memcpy(folder->path, texts.data, texts.length);
        if (interest.target) {
            folder->interest.target = folder->path + strlen(path) + 1;
            folder->interest.link_name = folder->interest.target + strlen(interest.target) + 1;
        }
        uv_fs_event_init(watch->timer.loop, &folder->handle);
        *link = folder;
    }
    trp_buffer_free(&texts);
    return folder || tool_out_of_memory(watch->game->tool);
}

static void ignore(void *user, const TrpDiagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
}

/* A folder may vanish at any time, and reloading reports one that cannot be read. */
static const TrpFileOptions quiet = {.log.write = ignore};

static bool is_searched(const Watch *watch, const char *path) {
    const Folder *folder = watch->folders;
    while (folder && !(folder->interest.descends && strcmp(folder->path, path) == 0)) {
        folder = folder->next;
    }
    return folder;
}

/* The project follows links, which can make loops, so each is followed to a folder only once. */
static bool add_subfolder(Folder *parent, const char *name) {
    Watch *watch = parent->watch;
    TrpBuffer path = {0}, real = {0};
    bool done;
    trp_path_join(&path, parent->path, name);
    if (!path.failed && trp_path_resolve(&real, path.data, &quiet) &&
        (strcmp(path.data, real.data) == 0 || !is_searched(watch, real.data))) {
        done = add_folder(watch, &parent->next, real.data, (Interest){.descends = true});
    } else {
        done = !(path.failed || real.failed) || tool_out_of_memory(watch->game->tool);
    }
    trp_buffer_free(&path);
    trp_buffer_free(&real);
    return done;
}

/* If the file is a link, this watches each step of its way, whether or not that ends in a file. */
static bool add_link_targets(Folder *parent, const char *name) {
    Watch *watch = parent->watch;
    TrpBuffer path = {0}, folder = {0}, real = {0};
    bool done = true, is_link = true;
    trp_path_join(&path, parent->path, name);
    trp_buffer_append_text(&real, parent->path);
    for (int step = 0; done && is_link && !path.failed && step < MOST_LINKS; step++) {
        uv_fs_t request;
        is_link = uv_fs_readlink(watch->timer.loop, &request, path.data, NULL) == 0;
        if (is_link) {
            trp_buffer_truncate(&path, 0);
            trp_path_join(&path, trp_buffer_text(&real), request.ptr);
            trp_buffer_truncate(&folder, 0);
            trp_path_folder(&folder, trp_buffer_text(&path));
            trp_buffer_truncate(&real, 0);
            is_link = trp_path_resolve(&real, trp_buffer_text(&folder), &quiet);
        }
        uv_fs_req_cleanup(&request);
        Interest interest = {.target = trp_path_name(trp_buffer_text(&path)), .link_name = name};
        done = !is_link || add_folder(watch, &parent->next, real.data, interest);
    }
    bool failed = path.failed || folder.failed || real.failed;
    trp_buffer_free(&path);
    trp_buffer_free(&folder);
    trp_buffer_free(&real);
    return done && (!failed || tool_out_of_memory(watch->game->tool));
}

static bool add_entry(void *user, const char *name, bool is_folder) {
    Folder *parent = user;
    Watch *watch = parent->watch;
    if (is_folder) {
        watch->ran_out = parent->interest.descends && *name != '.' && !add_subfolder(parent, name);
    } else if (is_project_file(name) || is_code(watch->game, name)) {
        watch->ran_out = !add_link_targets(parent, name);
    }
    return !watch->ran_out;
}

static bool add_entries(Watch *watch, Folder *folder) {
    watch->ran_out = false;
    return trp_folder_list(folder->path, add_entry, folder, &quiet) || !watch->ran_out;
}

static bool watch_folders(Watch *watch) {
    const TrpProjectInfo *project = &watch->game->project;
    Folder *former = watch->folders;
    watch->folders = NULL;
    TrpBuffer top = {0}, built = {0};
    trp_path_folder(&built, trp_buffer_text(&project->module));
    bool done = trp_path_resolve(&top, project->folder.data, &watch->game->tool->files) &&
                (!built.failed || tool_out_of_memory(watch->game->tool)) &&
                add_folder(watch, &watch->folders, top.data,
                           (Interest){.descends = project->file.length != 0}) &&
                (!project->module.length ||
                 add_folder(watch, &watch->folders, built.data, (Interest){.descends = false}));
    trp_buffer_free(&top);
    trp_buffer_free(&built);
    for (Folder *folder = watch->folders; done && folder; folder = folder->next) {
        int result = uv_fs_event_start(&folder->handle, on_event, folder->path, 0);
        done = (!result || result == UV_ENOENT ||
                tool_error(watch->game->tool, TRP_READ_FAILED, folder->path,
                           "cannot watch this folder: %s", uv_strerror(result))) &&
               (folder->interest.target || add_entries(watch, folder));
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
