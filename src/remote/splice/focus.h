/* The part of a scene that an edit is about: some of its objects, and whatever else must be seen to
 * bake those as the whole scene would. An object stands for itself and for the parts of its class.
 *
 * Say what is wanted of a few, and trp_focus_complete works out which elements that takes. */
#ifndef TRP_REMOTE_SPLICE_FOCUS_H
#define TRP_REMOTE_SPLICE_FOCUS_H

#include "remote/splice/scene_index.h"

/* What is wanted of an object. Each of the first four includes those before it. */
enum {
    TRP_ITS_PLACE = 1,     /* it marks a turn among siblings, and a plain actor stands in for it */
    TRP_ITS_STRUCTURE = 3, /* its parts, its components, their parents and their transforms */
    TRP_ITS_VALUES = 7,
    TRP_ITS_TURN = 15, /* the siblings that it and its moved parts come after */

    TRP_ITS_CHILDREN = 16,  /* their structure */
    TRP_ITS_REFERRERS = 32, /* their values */
    /* All the same is wanted of what lies below it. */
    TRP_BELOW_ITS_PARTS = 64,
    TRP_BELOW_ITSELF = 128,
    TRP_ALL_BELOW = TRP_BELOW_ITS_PARTS | TRP_BELOW_ITSELF,
    TRP_ALL_IT_AFFECTS = TRP_ITS_TURN | TRP_ITS_REFERRERS | TRP_ALL_BELOW
};

typedef struct TrpFocused {
    const char *id; /* it ends at any slash, and is "." for the root */
    unsigned wants;
    bool is_waiting;
} TrpFocused;

typedef struct TrpShown {
    TrpElement *element;
    const char *subject; /* the id that it is about */
    TrpElement *one_child;
    uint32_t child_count; /* of those that are shown */
} TrpShown;

typedef struct TrpFocus {
    TrpSceneIndex *index;
    TRP_ARRAY(TrpFocused) objects;
    TRP_ARRAY(TrpShown) shown;
    TrpMap object_numbers, shown_numbers; /* an index plus one, by id and by element */
    TRP_ARRAY(uint32_t) waiting;
    bool failed; /* memory ran out, or it is so much of the scene that the whole is cheaper */
} TrpFocus;

/* `index` may be NULL after a failure. */
TrpFocus trp_focus_start(TrpSceneIndex *index);
/* `address` lasts as long as the focus, or is NULL. */
void trp_focus_add(TrpFocus *focus, const char *address, unsigned wants);
/* Adds what moving a declaration's element could put out of order, besides the object itself. */
void trp_focus_add_carried(TrpFocus *focus, const TrpElement *declaration, unsigned wants);
/* False if it has failed. */
bool trp_focus_complete(TrpFocus *focus);
void trp_focus_free(TrpFocus *focus);

/* Both give NULL for what is out of focus. */
const TrpFocused *trp_focus_find(const TrpFocus *focus, const char *address);
TrpShown *trp_focus_shown(const TrpFocus *focus, const TrpElement *element);

TRP_INLINE unsigned trp_focus_wants(const TrpFocus *focus, const char *address) {
    const TrpFocused *object = trp_focus_find(focus, address);
    return object ? object->wants : 0;
}

TRP_INLINE bool trp_wants(unsigned wants, unsigned what) {
    return (wants & what) == what;
}

#endif
