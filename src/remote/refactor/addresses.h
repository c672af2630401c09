/* Addresses in the markup of a prefab or a scene. Nothing here needs a class, so it all works as
 * well on objects whose class is missing. */
#ifndef TRP_REMOTE_ADDRESSES_H
#define TRP_REMOTE_ADDRESSES_H

#include "project/tree_walk.h"

/* The element's attribute that holds an address from the top of the file, or NULL. */
const char *trp_address_attribute(const TrpElement *element);
/* The <actor> at which the `target` of this element starts, or NULL for the top of the file. */
const TrpElement *trp_enclosing_actor(const TrpElement *element);
/* Appends to an address, which is empty for the top of the file, one that starts there. */
void trp_address_extend(TrpBuffer *address, const char *rest);
/* Extends the address by that of the object which an element declares, overrides or removes. Any
 * other element is about the object of the one that holds it. */
void trp_subject_address(const TrpElement *element, TrpBuffer *address);

/* The same without a buffer, but only the id at the address's start is sure to be right. */
const char *trp_subject_id(const TrpElement *element);

TRP_INLINE bool trp_is_edit(const TrpElement *element) {
    return element->kind == TRP_XML_OVERRIDE || element->kind == TRP_XML_REMOVE;
}

/* The node that the file itself declares, and that is this one or brings it along. */
TRP_INLINE uint32_t trp_baked_head(const TrpBaked *baked, uint32_t node) {
    while (node && baked->nodes.items[node].scope) {
        node = baked->nodes.items[node].scope;
    }
    return node;
}

/* A map's key for the id at which an address starts. */
TRP_INLINE uint64_t trp_first_id_key(const char *address) {
    return trp_hash(address, strcspn(address, "/"), 0) | 1;
}

/* The node of the address's longest start that leads to an object, and what is left of the address:
 * "" or "/...". The node is TRP_NO_NODE if no start does. */
typedef struct TrpReached {
    uint32_t node;
    const char *rest;
} TrpReached;

TrpReached trp_address_follow(const TrpBaked *baked, const char *address);

/* Gives what an address becomes, or NULL to clear it. */
typedef const char *TrpRedirect(void *user, const char *address);
/* Applies that to each `ref` and `parent` in `within`. A binding that is cleared is removed. */
void trp_redirect_addresses(TrpDocument *document, TrpElement *within, TrpRedirect *redirect,
                            void *user);

/* Adds a copy that is new to the file's text: of all that `source` holds or, unless `is_deep`, only
 * of its tag. With `parent` NULL, the copy of a tag is left detached. */
TrpElement *trp_markup_copy(TrpDocument *document, TrpElement *parent, const TrpElement *source,
                            bool is_deep);

#endif
