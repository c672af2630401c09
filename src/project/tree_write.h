/* Writing a live tree as a scene or a prefab. Its objects are matched with the nodes that loading
 * the document would give (tree_match.c), the document's structure is edited to agree
 * (tree_place.c), and then its values are (tree_write.c). */
#ifndef TRP_PROJECT_TREE_WRITE_H
#define TRP_PROJECT_TREE_WRITE_H

#include "project/value_write.h"
#include "world/world.h"

/* An <override> or a <remove> of one node. */
typedef struct TrpEdit {
    TrpElement *element;
    const struct TrpPart *around; /* whose element it stands in, or NULL if that is an override's */
    bool was_empty;
    struct TrpEdit *next;
} TrpEdit;

/* A node that loading the document would give. */
typedef struct TrpPart {
    struct TrpGroup *group;
    const TrpObject *object; /* NULL if no live object in the tree stands for it */
    TrpElement *element;     /* that declares it; NULL if it comes with a class */
    TrpEdit *edits;
    TrpElement *nest;  /* the one element that places its children, if any does */
    bool is_scattered; /* more than one does */
    bool is_nested;    /* what places it lies inside another node's element */
    bool is_loose;     /* the document declares it in one place and moves it to another */
    bool was_placed;   /* by the writer, after its siblings */
    bool is_anchored;  /* its element and its ancestors' lie each in the next, and stay there */
    bool has_survivor; /* one of its class's parts is in the tree, whether or not it is itself */
} TrpPart;

/* The document's own baked tree, or that of the class of an object that is new to the document. */
typedef struct TrpGroup {
    const TrpBaked *baked;
    const char *id; /* of the new object; NULL for the document's own */
    TrpPart *parts; /* by node */
    struct TrpGroup *next;
} TrpGroup;

/* The caller fills the first group of members, and zeroes the rest. */
typedef struct TrpTreeWriter {
    const TrpObject *root;
    TrpDocument *document;
    bool is_blank;        /* the document says nothing yet */
    uint64_t seed;        /* of the ids that are made up */
    TrpMap *given_ids;    /* for new objects, by place; may be NULL */
    uint32_t spare_nodes; /* room for parts, should the baked tree gain nodes */

    const TrpWorld *world;
    TrpArena arena;
    TrpGroup *groups;              /* the document's own comes first */
    TRP_ARRAY(TrpPart *) in_order; /* those that have an object, in tree order */
    TrpMap part_of;                /* by block of places, an array with a part for each */
    TrpMap ids;                    /* the numbers that were drawn for them */
    bool restructures;             /* some element must move or go */
    TrpBuffer text;
} TrpTreeWriter;

TRP_INLINE uint32_t trp_part_node(const TrpPart *part) {
    return (uint32_t)(part - part->group->parts);
}

/* Whether the document has yet to declare it, or did until it was written. */
TRP_INLINE bool trp_part_is_new(const TrpPart *part) {
    return part->group->id && part == part->group->parts;
}

TRP_INLINE const TrpBakedNode *trp_part_baked(const TrpPart *part) {
    return &part->group->baked->nodes.items[trp_part_node(part)];
}

TRP_INLINE uint64_t trp_part_block_key(uint32_t place) {
    return place / TRP_BLOCK_SLOTS + 1;
}

/* The part that the object at that place stands for, or may. NULL if there is none. */
TRP_INLINE TrpPart *trp_part_at(const TrpTreeWriter *writer, uint32_t place) {
    TrpPart **block = trp_map_pointer(&writer->part_of, trp_part_block_key(place));
    return block ? block[place % TRP_BLOCK_SLOTS] : NULL;
}

/* A component that a request added is left out, since loading will add it again. */
TRP_INLINE bool trp_tree_leaves_out(const TrpTreeWriter *writer, const TrpObject *object) {
    return object != writer->root &&
           (trp_origin_of(object).is_requested || trp_is_transient_addition(object, writer->root));
}

/* NULL for an object outside the tree. */
TRP_INLINE TrpPart *trp_part_of(const TrpTreeWriter *writer, const TrpObject *object) {
    TrpPart *part = trp_part_at(writer, trp_place_of(object));
    return part && part->object == object ? part : NULL;
}

/* A pass over `in_order` calls this at each step, to fetch what it is coming to. */
TRP_INLINE void trp_tree_look_ahead(const TrpTreeWriter *writer, uint32_t step) {
    enum { CLOSE = 12, DISTANT = 2 * CLOSE };
    if (step + DISTANT < writer->in_order.count) {
        const TrpPart *part = writer->in_order.items[step + CLOSE];
        trp_prefetch(writer->in_order.items[step + DISTANT]);
        /* New children lie further on, and are placed with their parent. */
        trp_prefetch_beyond(writer->in_order.items[step], 32 << 10, 2);
        trp_prefetch(part->group);
        trp_prefetch(part->element);
        trp_prefetch(part->object);
        trp_prefetch((const char *)part->object + TRP_CACHE_LINE);
    }
}

typedef struct TrpMadeId {
    char text[28];
} TrpMadeId;

/* What an id can hold of the word, and 30 random bits, as in goblin-7fk2qa. */
TrpMadeId trp_id_make(const char *word, uint64_t random);

/* Each of these reports its own failure. */

/* Matches the tree with `baked`, which is what the document gives. Close it even if this fails. */
bool trp_tree_open(TrpTreeWriter *writer, const TrpBaked *baked);
/* Edits the document to give the tree as it was when it was opened. Once only. */
bool trp_tree_write(TrpTreeWriter *writer);
void trp_tree_close(TrpTreeWriter *writer);
/* The <var> that declares the property, if the part is the root of the prefab that does. */
TrpElement *trp_part_variable(const TrpPart *part, const TrpProperty *property);
/* The <set> or <var> that holds the value at that offset of the part's object, or NULL. */
TrpElement *trp_part_find_set(const TrpPart *part, uint32_t offset);
/* What its class or its base prefab gives the part at that offset, before this document has its
 * say. NULL if they do not have the property. Its references are those of another tree. */
const void *trp_part_inherited(const TrpPart *part, uint32_t offset);

typedef struct TrpHeldValue {
    TrpElement *element; /* a <set> or a <var> */
    uint32_t offset, turn;
} TrpHeldValue;

/* For finding many of a part's sets, since a search for each takes the square of a class's size.
 * The caller gives `tree`, and zeroes the rest. */
typedef struct TrpHeldValues {
    const TrpTreeWriter *tree;
    TRP_ARRAY(TrpHeldValue) list;
    bool is_unsorted;
} TrpHeldValues;

/* Lists the part's sets in place of what it held. Free it even after a failure. */
bool trp_held_list(TrpHeldValues *values, const TrpPart *part);
/* What trp_part_find_set gave when they were listed. */
TrpElement *trp_held_find(const TrpHeldValues *values, uint32_t offset);
void trp_held_free(TrpHeldValues *values);

bool trp_tree_match(TrpTreeWriter *writer, const TrpBaked *baked);
/* Lets the object stand for the part of a node that was gained. */
bool trp_tree_adopt(TrpTreeWriter *writer, TrpPart *part, const TrpObject *object);
bool trp_tree_place(TrpTreeWriter *writer);
/* The element that holds the part's <set>s: its own, or an <override> that is added if need be. */
TrpElement *trp_part_holder(TrpTreeWriter *writer, TrpPart *part);
/* In a tree with no new objects: that element, or the one to which it would be added. */
TrpElement *trp_part_around(TrpPart *part);
/* Appends its address from the top of the document. */
void trp_part_address(const TrpPart *part, TrpBuffer *address);
bool trp_part_note_edit(TrpTreeWriter *writer, TrpPart *part, TrpEdit edit);
/* The last step: drops the overrides that the others have left with nothing to say. */
void trp_tree_tidy(const TrpTreeWriter *writer);

#endif
