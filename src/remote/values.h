/* Types and values as the protocol has them. These recurse only as deep as types nest. */
#ifndef TRP_REMOTE_VALUES_H
#define TRP_REMOTE_VALUES_H

#include "remote/stage.h"

json_t *trp_type_json(const TrpStage *stage, const TrpType *type);
json_t *trp_value_json(const TrpStage *stage, const TrpType *type, const void *value);
/* Gives an empty <set> or <item> the value. False, with an error, if it has the wrong shape. */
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
