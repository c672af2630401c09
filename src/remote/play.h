/* The world that is playing: the editor's own or the game's, running, paused or held at a node. */
#ifndef TRP_REMOTE_PLAY_H
#define TRP_REMOTE_PLAY_H

#include "remote/live_edits.h"
#include "remote/play_input.h"
#include "remote/play_log.h"
#include "remote/play_network.h"
#include "remote/play_reload.h"
#include "remote/trace.h"

/* One run of a file. In a game it has only the game's world. */
typedef struct TrpSession {
    TrpRegistry *registry;
    TrpWorld *world;
    TrpPlayNetwork *network; /* owns that world, and others; NULL without clients */
    const TrpEditorFile *file;
    TrpBaked *scene;
    const TrpClass *prefab;
    bool is_due; /* to be loaded: no request may do that, since a breakpoint would hold it up */
} TrpSession;

typedef struct TrpPlay {
    TrpSession session;
    TrpSession ended; /* stopped while it was held, so it is still in a call */
    bool is_paused;
    bool stops_at_next_node;
    size_t frames_owed;
    const TrpGraphStep *held;
    TrpBuffer fault; /* why the condition of that breakpoint could not be worked out */
    uint64_t next_frame, next_report; /* in nanoseconds */
    bool has_news;
    json_t *output; /* since the last report */
    TrpPlayLog log;
    TrpGraphDebugger debugger;
    TrpTrace trace;
    TrpLiveEdits edits;
    TrpPlayReload reload;
    TrpInputQueue inputs;
} TrpPlay;

bool trp_play_create(TrpEditor *editor);
void trp_play_free(TrpEditor *editor);

/* Each reports its own failure. */
/* The editor goes on without a broken file, but the game would not. */
bool trp_play_check_whole_project(TrpEditor *editor);
bool trp_play_start(TrpEditor *editor, TrpEditorFile *file, TrpNetworkWish wish);
bool trp_play_stage(TrpEditor *editor, TrpStage *stage);
void trp_play_stop(TrpEditor *editor);
/* Lets go of a breakpoint. If `pauses`, it runs only that many frames. */
void trp_play_run(TrpEditor *editor, bool pauses, size_t frames);
/* Adds a line to the output. `speaker` is NULL, or the name of its world. */
void trp_play_print(const TrpPlay *play, const char *speaker, const char *line);
/* The protocol's PlayState. */
json_t *trp_play_state(TrpEditor *editor);

/* Plays the frames that are due, and tells the page. Gives whether a game should tick. */
bool trp_play_advance(TrpEditor *editor);
/* How long until that has work to do. 0 if it must run before the next request. */
uint64_t trp_play_idle_time(const TrpEditor *editor);

TRP_INLINE bool trp_play_owes_steps(const TrpEditor *editor) {
    return editor->play->frames_owed || editor->play->session.is_due;
}

/* An actor's init states. `is_stalled` may be NULL. */
json_t *trp_features_json(const TrpEditor *editor, const TrpActor *actor, bool *is_stalled);

#endif
