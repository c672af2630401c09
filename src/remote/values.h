/* Types and values as the protocol has them. These recurse only as deep as types nest. */
#ifndef TRP_REMOTE_VALUES_H
#define TRP_REMOTE_VALUES_H

#include "remote/stage.h"

json_t *trp_type_json(const TrpStage *stage, const TrpType *type);
json_t *trp_value_json(const TrpStage *stage, const TrpType *type, const void *value);
/* False, with an error, if the text of a number or a vector holds nan or inf. A file may hold
 * those, since a game can come by them, but typed they are a slip that spreads to all they touch.
 */
bool trp_check_finite(const TrpLog *log, const char *numbers);
/* The same for each number in a value. */
bool trp_json_check_finite(const TrpLog *log, const TrpType *type, const json_t *value);
/* Gives an empty <set> or <item> a value that was typed. False, with an error, if it has the wrong
 * shape or is not finite. */
bool trp_json_into_element(TrpDocument *document, TrpElement *element, const TrpType *type,
                           const json_t *value);

/* A value that belongs to no object. Its strings and arrays are in the stage's world. */
typedef struct TrpLooseValue {
    const TrpStage *stage;
    const TrpType *type;
    void *data;
} TrpLooseValue;

/* Each reads as a file would, but refuses anything unknown. Free it even after a failure. */
bool trp_loose_from_element(TrpLooseValue *value, const TrpDocument *document,
                            const TrpElement *element, const char *what);
bool trp_loose_from_json(TrpLooseValue *value, const json_t *json, const char *what);
bool trp_loose_copy(TrpLooseValue *value, const void *source);
void trp_loose_free(TrpLooseValue *value);

#endif
