/* Writing a live tree as a scene or a prefab. Its objects are matched with the nodes that loading
 * the document would give (tree_match.c), the document's structure is edited to agree
 * (tree_place.c), and then its values are (tree_write.c). */
#ifndef TRP_DOCUMENT_TREE_WRITE_H
#define TRP_DOCUMENT_TREE_WRITE_H

#include "document/project/value_write.h"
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
    bool has_survivor; /* one of its class's parts is in the tree, whether or not it is itself */
} TrpPart;

/* The document's own baked tree, or that of the class of an object that is new to the document. */
typedef struct TrpGroup {
    const TrpBaked *baked;
    const char *id; /* of the new object; NULL for the document's own */
    TrpPart *parts; /* by node */
    struct TrpGroup *next;
} TrpGroup;

typedef struct TrpTreeWriter {
    const TrpWorld *world;
    const TrpObject *root;
    TrpDocument *document;
    TrpArena arena;
    TrpGroup *groups;              /* the document's own comes first */
    TRP_ARRAY(TrpPart *) in_order; /* those that have an object, in tree order */
    TrpMap part_of;                /* by place */
    TrpMap ids;                    /* the hashes of those that were made up */
    bool restructures;             /* some element must move or go */
    TrpBuffer text;
} TrpTreeWriter;

TRP_INLINE uint32_t trp_part_node(const TrpPart *part) {
    return (uint32_t)(part - part->group->parts);
}

TRP_INLINE const TrpBakedNode *trp_part_baked(const TrpPart *part) {
    return &part->group->baked->nodes.items[trp_part_node(part)];
}

/* NULL for an object outside the tree. */
TRP_INLINE TrpPart *trp_part_of(const TrpTreeWriter *writer, const TrpObject *object) {
    TrpPart *part = trp_map_pointer(&writer->part_of, trp_place_of(object));
    return part && part->object == object ? part : NULL;
}

/* Each of these reports its own failure. */
bool trp_tree_match(TrpTreeWriter *writer, const TrpBaked *baked);
bool trp_tree_place(TrpTreeWriter *writer);
/* The element that holds the part's <set>s: its own, or an <override> that is added if need be. */
TrpElement *trp_part_holder(TrpTreeWriter *writer, TrpPart *part);
/* Appends its address from the top of the document. */
void trp_part_address(const TrpPart *part, TrpBuffer *address);
bool trp_part_note_edit(TrpTreeWriter *writer, TrpPart *part, TrpEdit edit);
/* The last step: drops the overrides that the others have left with nothing to say. */
void trp_tree_tidy(const TrpTreeWriter *writer);

#endif
