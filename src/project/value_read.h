/* Reading a value of any type from a <set>, a <var> or an <item>. */
#ifndef TRP_PROJECT_VALUE_READ_H
#define TRP_PROJECT_VALUE_READ_H

#include "project/markup.h"
#include "reflect/value.h"

typedef struct TrpRecentPath {
    const TrpType *layout;
    const char *name; /* in the document */
    TrpPath path;
} TrpRecentPath;

typedef struct TrpValueReader {
    TrpRegistry *registry;
    const TrpDocument *document;
    TrpStore store;
    /* Finds what a `ref` names, and gives its class. If there is nothing, it warns and gives NULL.
     * It also gives NULL for an object whose class is not here. NULL: no `ref` is allowed. */
    const TrpClass *(*find)(struct TrpValueReader *reader, const TrpElement *element,
                            const char *address, TrpHandle *handle);
    void *user;
    TrpBuffer scratch;        /* for the caller to free */
    uint32_t unknowns;        /* counts what was passed over */
    TrpRecentPath recent[32]; /* starts zeroed */
} TrpValueReader;

/* Replaces `value`. What is unknown draws a warning and leaves a single value as it was; in an
 * array it is zero, and in tags or an event it is left out. False after an error. */
bool trp_value_read(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                    void *value, const char *what);
/* Finds the property of a <set>, with a note if it goes by a former name. `cls` is NULL for a
 * struct. After a warning `path->leaf` is NULL. False after an error. */
bool trp_set_find(TrpValueReader *reader, const TrpElement *set, const TrpClass *cls,
                  const TrpType *layout, TrpPath *path);
/* Reads the element into that part of `owner`, and warns of a number outside its range. */
bool trp_set_read(TrpValueReader *reader, const TrpElement *element, TrpPath path, void *owner);
/* Reports that `again` sets what `first` did, and gives false. */
bool trp_report_set_twice(const TrpDocument *document, const TrpElement *first,
                          const TrpElement *again, const char *what);

#endif
