/* The state of a merge.
 *
 * An item is one element followed through the three versions. The merge works out two outcomes,
 * called views: one settles every conflict for ours, the other for theirs. Where they agree the
 * text is written once, and where they differ both stand between markers. Each view is a whole
 * tree, so either side of the markers is well-formed. */
#ifndef TRP_MERGE_MODEL_H
#define TRP_MERGE_MODEL_H

#include "base/arena.h"
#include "base/map.h"
#include "base/report.h"
#include "merge/versions.h"
#include "xml/tree.h"

#include <troupe/merge.h>

typedef enum Conflict {
    TWO_VALUES,
    DELETED_AND_EDITED,
    DELETED_AND_REFERRED_TO,
    TWO_ADDITIONS,
    TWO_MOVES,
    LOOP,
    TWO_PAINTINGS,
    RENUMBERED_TILES,
    TWO_SETTLEMENTS,
    CONFLICT_KINDS
} Conflict;

/* Siblings are matched by their whole content first, then by what names them. So one of several
 * alike is never taken for its neighbour, and an edit is still seen as an edit. BY_EDIT is the
 * content that ours gave to an item, so that the same edit by theirs finds it. */
typedef enum Likeness { BY_CONTENT, BY_EDIT, BY_KEY, LIKENESSES } Likeness;

/* A position among the children in the result: the one that the item has in one version. */
typedef struct Place {
    struct Item *item;
    struct Place *next;
} Place;

/* The comments at the end of an element's lines, its remarks, are part of its item. */
typedef struct Item {
    /* Matching */
    const TrpElement *in[VERSIONS]; /* NULL where it is absent */
    struct Item *parent[VERSIONS];
    struct {
        uint32_t first, count;
    } children[VERSIONS]; /* in Merge.in_order */
    struct Item *next_alike[LIKENESSES];
    bool is_container; /* its children are items; otherwise they are one value */
    bool is_whole;     /* its attributes do not merge one by one */
    bool has_id;
    bool is_hollow[SIDES]; /* an <override> that this side dropped, read as an empty one */

    /* What each side did */
    bool edited[SIDES];       /* added, moved to another parent, or changed in itself */
    bool edited_below[SIDES]; /* that, or anything in it */
    bool is_placed[SIDES];    /* not left where the base has it */

    /* Decisions */
    bool takes_sides; /* each view shows its own side's version, unmerged */
    bool differs_below, clashes, is_contested, differs_past_start_tag, is_misordered;
    uint16_t conflicts;   /* a bit for each Conflict */
    const char *disputed; /* the attribute with two values */
    uint32_t mark, base_index;
    struct Item *follows;

    /* The views */
    const TrpElement *shown[SIDES];
    struct Item *holder[SIDES];
    bool is_alive[SIDES];
    Place places[VERSIONS], *first_place;
    Place *place[SIDES]; /* NULL if the view leaves it out */
} Item;

typedef TRP_ARRAY(Item *) Items;

/* What is learnt from merging the same two sides against each of several possible bases. */
typedef struct Doubts {
    TrpMap origins; /* by an element of a side: a hash of what the bases have for it */
    bool are_known; /* every base has been tried, and what they disagree on is to be a conflict */
} Doubts;

typedef struct Merge {
    const TrpDocument *documents[VERSIONS];
    const TrpLog *log;
    size_t marker_size;
    Doubts *doubts; /* NULL if there is one base */
    TrpAllocator allocator;
    TrpArena arena;
    TrpDocument *scratch; /* elements that no version has; its `failed` is the merge's */
    Item *top;
    Items all, in_order[VERSIONS]; /* in_order has parents first, and siblings together */
    TrpMap by_id, groups[LIKENESSES];
    TrpMap entrances; /* the nodes' exec inputs, by the hashes of node.pin */
} Merge;

/* Gives `succeeded`. Otherwise reports a lack of memory, once. */
TRP_INLINE bool trp_merge_has_memory(Merge *merge, bool succeeded) {
    if (!succeeded && !merge->scratch->failed) {
        (void)trp_edit_error(merge->scratch, TRP_OUT_OF_MEMORY, "out of memory");
    }
    return succeeded;
}

#define merge_push(merge, list, item) \
    trp_merge_has_memory(merge, trp_list_push(&(merge)->allocator, list, item))

/* Declares `child` as a pointer to each of the item's children in that version. */
#define EACH_CHILD(child, merge, item, version) \
    for (Item **child = (merge)->in_order[version].items + (item)->children[version].first, \
              **child##_end = child + (item)->children[version].count; \
         child < child##_end; child++)

TRP_INLINE void add_conflict(Item *item, Conflict conflict) {
    item->conflicts |= (uint16_t)(1u << conflict);
}

/* Each view shows the item as its own side has it, or not at all. */
TRP_INLINE void take_sides(Item *item, Conflict conflict) {
    item->takes_sides = true;
    item->is_contested = item->in[BASE] && !(item->in[OURS] && item->in[THEIRS]);
    add_conflict(item, conflict);
}

TRP_INLINE bool is_deleted_only_by(const Item *item, int side) {
    return item->in[BASE] && !item->in[side] && item->in[!side];
}

TRP_INLINE bool is_in_view(const Place *place, int view) {
    return place->item->place[view] == place;
}

TRP_INLINE bool is_object(const TrpElement *element) {
    return element->kind == TRP_XML_ACTOR || element->kind == TRP_XML_COMPONENT;
}

TRP_INLINE bool is_remark(const TrpElement *element) {
    return element && element->ends_line;
}

TRP_INLINE const TrpElement *skip_remarks(const TrpElement *element) {
    while (is_remark(element)) {
        element = element->next;
    }
    return element;
}

TRP_INLINE bool has_attribute(const TrpElement *element, const char *name, const char *value) {
    const char *own = trp_element_get(element, name);
    return own && strcmp(own, value) == 0;
}

/* Runs all the steps. `options` is complete, and says where memory and diagnostics go. */
TrpMergeResult trp_merge_documents(const TrpDocument *const documents[VERSIONS],
                                   const TrpMergeOptions *options, Doubts *doubts, TrpBuffer *text);

/* The steps, in order. Those that can fail set `scratch->failed`. */
void trp_merge_match(Merge *merge);
void trp_merge_find_edits(Merge *merge);
void trp_merge_check_references(Merge *merge);
void trp_merge_doubts(Merge *merge);
void trp_merge_tiles(Merge *merge);
void trp_merge_fields(Merge *merge);
void trp_merge_structure(Merge *merge);
void trp_merge_order(Merge *merge);
TrpMergeResult trp_merge_write(Merge *merge, TrpBuffer *text);

/* Whether every version gives the value as children: an array's items, or a struct's members. */
bool trp_merge_has_parts(const TrpElement *const in[VERSIONS]);
/* Adds the merged children of such a value to an element for each view. */
void trp_merge_parts(Merge *merge, const TrpElement *const in[VERSIONS], TrpElement *shown[SIDES]);

/* Adds copies of `at` and the siblings after it, or only as long as they are remarks. */
void trp_merge_copy_run(Merge *merge, TrpElement *parent, const TrpElement *at, bool remarks_only);

/* The graph's node with that id, or NULL. */
Item *trp_merge_find_node(const Merge *merge, const Item *graph, const char *id, size_t length);

#endif
