/* Writing values into a document, changing as little as will do. What the document held that was
 * not understood stays. A failure sets the document's `failed`. */
#ifndef TRP_PROJECT_VALUE_WRITE_H
#define TRP_PROJECT_VALUE_WRITE_H

#include "reflect/class.h"
#include "reflect/value.h"

#include <troupe/document.h>

typedef struct TrpValueWriter {
    const TrpWorld *world; /* of the values that are written */
    TrpDocument *document;
    /* Appends a live object's address. False, with an error, if the document cannot refer to it. */
    bool (*address)(struct TrpValueWriter *writer, const TrpObject *target, TrpBuffer *text);
    /* The live object for a non-null reference in a base value, or NULL if it is gone. */
    const TrpObject *(*base_target)(struct TrpValueWriter *writer, TrpHandle ref);
    /* Whether an event's <item> was understood when the document was read. */
    bool (*was_bound)(struct TrpValueWriter *writer, const TrpElement *item);
    void *user;
    TrpBuffer text, path; /* working space, for the caller to free */
    /* If set, references to the transient objects that play added below it are written as null. */
    const TrpObject *root;
} TrpValueWriter;

/* Where one object's or one item's <set>s are. */
typedef struct TrpSets {
    /* The <set> for the member at that offset, or NULL. See trp_find_set. */
    TrpElement *(*find)(struct TrpSets *sets, uint32_t offset);
    /* The element that new ones go into. NULL after a failure. */
    TrpElement *(*holder)(struct TrpSets *sets);
    void *user;
    /* What the member would be without the document's own <set>. It may be NULL, or give NULL. */
    const void *(*inherited)(struct TrpSets *sets, uint32_t offset);
} TrpSets;

/* Writes a <set> for each member of `value` that is not as it is in `base`, which is what the
 * document gives now. A NULL base is all zeros. Transient members are left out. */
void trp_members_write(TrpValueWriter *writer, const TrpType *layout, const void *value,
                       const void *base, TrpSets *sets);
/* Makes a <set> or an <item> that reads as `base` read as `value`. Not for a <set> of a struct. */
void trp_value_write_into(TrpValueWriter *writer, TrpElement *element, const TrpType *type,
                          const void *value, const void *base);
/* The same for a <set> of that property. A shape's channels are written by their names. One that
 * appends still does, if the value starts with as many of the base's items as `inherited` has. */
void trp_property_write_into(TrpValueWriter *writer, TrpElement *set, const TrpProperty *property,
                             const void *value, const void *base, const void *inherited);
/* Adds a <set> after the others, and so before the children. `text` is its value, or NULL. */
TrpElement *trp_add_set(TrpValueWriter *writer, TrpElement *holder, const char *name,
                        const char *text);
/* The offset of the member that a <set> names, by any of its names. `cls` is the layout's class, or
 * NULL. TRP_NO_OFFSET for any other element. */
#define TRP_NO_OFFSET UINT32_MAX
uint32_t trp_set_offset(const TrpRegistry *registry, const TrpElement *set, const TrpClass *cls,
                        const TrpType *layout);
/* The child of `holder` that sets the member at that offset, by any of its names, or NULL. */
TrpElement *trp_find_set(const TrpRegistry *registry, const TrpElement *holder,
                         const TrpType *layout, uint32_t offset);

#endif
