/* Bringing the world that is playing in line with the files, as they are edited. */
#ifndef TRP_REMOTE_PLAY_RELOAD_H
#define TRP_REMOTE_PLAY_RELOAD_H

#include "remote/workspace.h"

typedef struct TrpPlayReload {
    TrpMap versions;    /* of the files that the world follows, by TrpEditorFile */
    uint64_t revision;  /* the editor's, when they were last compared */
    uint64_t next_time; /* in nanoseconds; a run of edits leaves the game time to play */
    json_t *obstacle;   /* why the last edits could not be applied, or NULL */
} TrpPlayReload;

/* The world has the files as they are now. */
void trp_play_reload_start(TrpEditor *editor);
void trp_play_reload_free(TrpEditor *editor);
/* Reloads what has changed. Not while the world is in a call. */
void trp_play_reload_if_due(TrpEditor *editor, bool at_once);

#endif
