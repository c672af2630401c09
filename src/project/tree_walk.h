/* A walk over the elements of a prefab or a scene that says which baked node each is about. */
#ifndef TRP_PROJECT_TREE_WALK_H
#define TRP_PROJECT_TREE_WALK_H

#include "bake/baked.h"
#include "xml/tree.h"

TRP_INLINE bool trp_declares_node(const TrpElement *element) {
    return element->kind == TRP_XML_ACTOR || element->kind == TRP_XML_COMPONENT;
}

/* Whether the element's children are about a node. */
TRP_INLINE bool trp_holds_node(const TrpElement *element) {
    return trp_declares_node(element) || element->kind == TRP_XML_OVERRIDE;
}

/* The next element that stands directly in the root or in an element that holds a node. */
TRP_INLINE TrpElement *trp_tree_next(const TrpElement *element, const TrpElement *root) {
    trp_element_look_ahead(element);
    return element == root || trp_holds_node(element) ? trp_element_walk(element, root)
                                                      : trp_element_after(element, root);
}

/* The same, but only to an element that makes an item of a definition's tree. `*depth` is that of
 * the element, and starts at 0 for the root. */
TRP_INLINE TrpElement *trp_tree_next_item(const TrpElement *element, const TrpElement *root,
                                          uint32_t *depth) {
    trp_element_look_ahead(element);
    TrpElement *next = element == root || trp_holds_node(element) ? element->first_child : NULL;
    for (++*depth;; next = element->next, element = element->parent, --*depth) {
        while (next && !trp_holds_node(next) && next->kind != TRP_XML_REMOVE) {
            next = next->next;
        }
        if (next || element == root) {
            *depth -= !next;
            return next;
        }
    }
}

/* A comment at the end of an element's line goes where the element goes. */
void trp_detach_with_comment(TrpElement *element);
void trp_move_with_comment(TrpDocument *document, TrpElement *element, TrpElement *parent,
                           TrpElement *before);

typedef struct TrpTreeLevel {
    const TrpElement *element;
    uint32_t node;
    uint32_t scope; /* where a `target` inside it starts */
} TrpTreeLevel;

/* Start with `{.baked = baked, .root = root}`. Every node that the document declares is in `baked`.
 * A node is TRP_NO_NODE where a target leads nowhere. */
typedef struct TrpTreeWalk {
    const TrpBaked *baked;
    TrpElement *root, *element;
    uint32_t holder; /* the node of the element around this one */
    uint32_t node;   /* that it declares, overrides or removes; for any other element, `holder` */
    uint32_t scope;  /* where its `target` starts */
    uint32_t last_declared; /* the next element is likely to declare a node soon after it */
    TRP_ARRAY(TrpTreeLevel) levels;
    bool failed; /* memory ran out, which was reported */
} TrpTreeWalk;

/* Moves to the next element, comments and text included. Call it until it gives false. */
bool trp_tree_step(TrpTreeWalk *walk);

#endif
