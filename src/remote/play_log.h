/* The warnings and errors of the world that is playing, each with the node that caused it. */
#ifndef TRP_REMOTE_PLAY_LOG_H
#define TRP_REMOTE_PLAY_LOG_H

#include "remote/workspace.h"

typedef struct TrpPlayLog {
    json_t *news;      /* an array: what the page has yet to be told */
    json_t *kept;      /* an object: each distinct one since play started, by its text */
    bool is_preparing; /* until play starts, a problem belongs to the request that starts it */
} TrpPlayLog;

/* In a game, this starts listening to the game's registry. */
void trp_play_log_open(TrpEditor *editor);
void trp_play_log_close(TrpEditor *editor);
/* The log for a registry that is played. */
TrpLog trp_play_log(TrpEditor *editor);
/* Forgets all that it has heard. */
void trp_play_log_clear(TrpEditor *editor);
/* Each gives a new array of Problems. */
json_t *trp_play_log_take_news(TrpEditor *editor);
json_t *trp_play_log_kept(const TrpEditor *editor);

#endif
