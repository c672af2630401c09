/* What has happened to objects, for a library that keeps a copy of a world, as the network module
 * does. The world notes all that only Troupe's calls can change, so that the library need compare
 * no more than the game's own fields. */
#ifndef TROUPE_CHANGE_LOG_H
#define TROUPE_CHANGE_LOG_H

#include <troupe/world.h>

TRP_BEGIN_C

/* Each says that it was set, which may have left it as it was. After a load, a reload or a
 * rollback, the log does not hold all that has changed. */
typedef enum TrpLoggedChange {
    TRP_LOGGED_END = 1, /* it was destroyed */
    TRP_LOGGED_PARENT = 2,
    TRP_LOGGED_ENABLED = 4,
    TRP_LOGGED_POSITION = 8,
    TRP_LOGGED_ROTATION = 16,
    TRP_LOGGED_SCALE = 32,
    TRP_LOGGED_TAGS = 64,
    TRP_LOGGED_OTHER = 128 /* the library's to use */
} TrpLoggedChange;

/* The library owns both arrays, and empties them. Only places below `size` are logged. */
typedef struct TrpChangeLog {
    uint8_t *changes; /* by place */
    uint32_t *places; /* those whose changes are not 0, with room for `size` and one more */
    uint32_t size, count;
} TrpChangeLog;

/* A world has one, which starts zeroed. No snapshot holds it. */
TRP_API TrpChangeLog *trp_change_log(TrpWorld *world);

/* A small number that no other live object of its world has. */
TRP_INLINE uint32_t trp_handle_place(TrpHandle handle) {
    return (uint32_t)(handle & (TRP_UNFIT_ - 1));
}

TRP_INLINE void trp_change_log_add(TrpChangeLog *log, uint32_t place, unsigned changes) {
    if (place < log->size) {
        uint8_t before = log->changes[place];
        log->places[log->count] = place;
        log->count += before == 0;
        log->changes[place] = (uint8_t)(before | changes);
    }
}

TRP_END_C

#endif
