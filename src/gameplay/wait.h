/* What a feature waits for, and saying so. Play and the static check both decide it here. */
#ifndef TRP_GAMEPLAY_WAIT_H
#define TRP_GAMEPLAY_WAIT_H

#include "gameplay/feature.h"
#include "world/world.h"

/* One feature on one actor. */
typedef struct TrpProgress {
    const TrpFeature *feature; /* NULL once its implementer has unregistered */
    /* NULL in the static check, where only the gates between the listed features count. */
    TrpObject *implementer;
    TrpTag state;
    /* What the feature was waiting for when trp_progress_next last refused: the other feature's
     * state then, and its index plus one. `awaited` is 0 if it waits for no listed feature. */
    TrpTag awaited_state;
    uint16_t awaited;
    bool started;
} TrpProgress;

typedef TRP_ARRAY(TrpProgress) TrpProgressList;

enum { TRP_NO_FEATURE = TRP_MAX_FEATURES + 1 };

/* The index of the feature with that interned name, or TRP_NO_FEATURE. */
TRP_INLINE uint32_t trp_progress_find(const TrpProgressList *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].feature && list->items[i].feature->name.text == name) {
            return i;
        }
    }
    return TRP_NO_FEATURE;
}

/* False, with an error, if there is no room for `name` beside `count` others. */
bool trp_check_feature_count(const TrpRegistry *registry, uint32_t count, const char *name,
                             TrpLocation location);
/* Appends a feature. False, with an error, if its name is taken or there is no room. Here and
 * below, `fallback` is the location to report where no file declares what is at fault. */
bool trp_progress_add(const TrpAllocator *allocator, TrpProgressList *list,
                      const TrpFeature *feature, TrpObject *implementer, TrpLocation fallback);
/* The state that a feature may enter now, or the null tag. This calls gate functions. */
TrpTag trp_progress_next(const TrpInitOrder *order, TrpProgressList *list, uint32_t index);
/* Whether trp_progress_next is sure to refuse again, because the awaited feature has not moved.
 * Valid only while the list keeps its indices. */
TRP_INLINE bool trp_progress_still_waits(const TrpProgressList *list, uint32_t index) {
    const TrpProgress *progress = &list->items[index];
    const TrpProgress *other = progress->awaited ? &list->items[progress->awaited - 1] : NULL;
    return other && other->feature && other->state.id == progress->awaited_state.id;
}

typedef struct TrpStall {
    bool found, circular;
    TrpLocation location; /* of the first gate that a file declares */
} TrpStall;

/* Follows the waits from one feature to their root cause. Appends nothing unless it finds one. */
TrpStall trp_progress_explain(const TrpRegistry *registry, const TrpProgressList *list,
                              uint32_t index, TrpBuffer *text);
/* Reports each stall that is not part of another's explanation, after `prefix`. Gives how many. */
size_t trp_progress_report(const TrpRegistry *registry, const TrpProgressList *list,
                           TrpSeverity severity, const char *prefix, TrpLocation fallback);

#endif
