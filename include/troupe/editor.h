/* Serving the editor, from the tool or from a game in development. Link troupe::remote, and leave
 * it out of a game that ships.
 *
 *     TrpEditor *editor = trp_editor_start(&(TrpEditorOptions){
 *         .path = "content", .register_classes = register_classes, .world = world});
 *     puts(trp_editor_url(editor));
 *     while (running) {
 *         if (trp_editor_poll(editor)) {
 *             trp_world_tick(world, dt);
 *         }
 *     }
 *     trp_editor_stop(editor);
 *
 * It listens on 127.0.0.1 alone, and answers only those who know the token in its address. Its own
 * threads only carry messages: every callback runs inside trp_editor_poll or trp_world_tick.
 * Unsaved edits are kept in a journal in the project's folder .troupe, which git ignores.
 * On Unix, starting it makes the process ignore SIGPIPE: set any handler of your own afterwards.
 * Each call does nothing for a NULL editor, so a game needs no second path for going without. */
#ifndef TROUPE_EDITOR_H
#define TROUPE_EDITOR_H

#include <troupe/world.h>

TRP_BEGIN_C

typedef struct TrpEditor TrpEditor;

typedef struct TrpEditorOptions {
    const char *path; /* a project's folder, or a file in it; NULL is the current folder */
    uint16_t port;    /* 0 picks a free one */
    /* Registers the game's C classes. The editor makes new registries as prefabs change. */
    bool (*register_classes)(TrpRegistry *registry);
    /* Runs before it, for a tool that has optional modules to offer: see extension.h. */
    bool (*offer_modules)(TrpRegistry *registry);
    /* The game's own world, which must outlast the editor. The page then hears its prints and its
     * registry's log, and trp_editor_poll reloads it after an edit to a file: see reload.h. If
     * NULL, the editor plays its own. */
    TrpWorld *world;
    /* Called about 20 times a second while a breakpoint holds the game, for it to keep its window
     * alive. It must leave the world alone. False lets the game go on. */
    bool (*while_held)(void *user);
    void *user;
    TrpAllocator allocator;
    TrpLog log; /* hears why the editor cannot start; all else goes to the page */
} TrpEditorOptions;

/* `options` may be NULL. NULL, with an error, if there is no such project, the port is taken, or
 * the library was built without the page. */
TRP_API TrpEditor *trp_editor_start(const TrpEditorOptions *options);
/* The address to open, token included. It lasts as long as the editor. */
TRP_API const char *trp_editor_url(const TrpEditor *editor);
/* Answers the requests that are waiting. Call it once a frame, outside any hook. False while the
 * page has paused the game, which should then not tick its world. */
TRP_API bool trp_editor_poll(TrpEditor *editor);
/* For a loop with nothing else to do: sleeps until there is work for trp_editor_poll, or at most
 * that long. */
TRP_API void trp_editor_wait(TrpEditor *editor, uint32_t milliseconds);
/* How many files have unsaved edits. Just after the start, these are the last run's. */
TRP_API size_t trp_editor_unsaved(const TrpEditor *editor);
/* Whether the next start will have those edits again. False if no journal can be written. */
TRP_API bool trp_editor_keeps_unsaved(const TrpEditor *editor);
/* It may take two seconds. */
TRP_API void trp_editor_stop(TrpEditor *editor);

/* Renames what a file of the project declares, as the page does, and saves at once. It needs no
 * page and no port. `old_name` is "Class", "Class.member" or "Class.function.parameter", where a
 * struct or an enum may stand for the class. It adds the path of each file that it wrote, and a
 * zero byte, to `written`, which may be NULL. After an error no file has changed. */
TRP_API bool trp_project_rename(const TrpEditorOptions *options, const char *old_name,
                                const char *new_name, TrpBuffer *written);

TRP_END_C

#endif
