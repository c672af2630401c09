/* Giving a literal a type. Each call reports its own failure. */
#ifndef TRP_DEFINITION_LITERAL_H
#define TRP_DEFINITION_LITERAL_H

#include "definition/definition.h"

typedef struct TrpRecentPath {
    const TrpType *layout;
    const char *name;
    TrpPath path;
} TrpRecentPath;

typedef struct TrpLiteralReader {
    TrpRegistry *registry;
    TrpStore store;
    /* Finds what a literal's `ref` names, and gives its class. If there is nothing, it warns and
     * gives NULL. It also gives NULL for an object whose class is not here. If this is NULL, no
     * `ref` is allowed. */
    const TrpClass *(*find)(void *user, const TrpLiteral *literal, TrpHandle *handle);
    void *user;
    const TrpLog *log;        /* NULL for the registry's */
    TrpRecentPath recent[32]; /* starts zeroed */
} TrpLiteralReader;

/* Replaces `value`. What is unknown draws a warning and leaves a single value as it was; in a
 * fixed array it is zero, and in any other, or in the keys of a map, it is left out. `what` names
 * it in messages. */
bool trp_literal_read(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                      void *value, const char *what);
/* Finds the property that a literal names, with a note if it goes by a former name. `cls` is NULL
 * for a struct. After a warning `path->leaf` is NULL. */
bool trp_literal_find(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpClass *cls,
                      const TrpType *layout, TrpPath *path);
/* Reads the literal into that part of `owner`, and warns of a number outside its range. */
bool trp_literal_assign(TrpLiteralReader *reader, const TrpLiteral *literal, TrpPath path,
                        void *owner);
/* False if the text, which may be NULL, names a map's key or an array's item that is not here,
 * and so is left out. `type` is the map's or the array's. */
bool trp_item_is_known(TrpRegistry *registry, const TrpType *type, const char *text);
/* Reports that two places set the same thing, at the later of them, and gives false. */
bool trp_report_set_twice(const TrpLog *log, TrpLocation one, TrpLocation other, const char *what);

#endif
