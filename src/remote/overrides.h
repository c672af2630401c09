/* One property of one object on a stage: whether its file sets it, setting it, and taking that
 * back. Each call reports its own failure. */
#ifndef TRP_REMOTE_OVERRIDES_H
#define TRP_REMOTE_OVERRIDES_H

#include "remote/stage.h"

typedef struct TrpField {
    TrpStage *stage;
    TrpObject *object;
    const char *name; /* such as "stats.armor" */
    TrpPath path;
} TrpField;

/* `object` may be NULL after a failure. */
bool trp_field_find(TrpField *field, TrpStage *stage, TrpObject *object, const char *name);

TRP_INLINE void *trp_field_value(const TrpField *field) {
    return (char *)field->object + field->path.offset;
}

/* Whether a <set> or a <var>, which may be NULL, gives a value. */
bool trp_set_overrides(const TrpElement *set);
/* Whether the stage's file sets it. */
bool trp_field_is_overridden(const TrpField *field);
/* Writes it into the file even if it equals its base. In play it changes the object alone. */
bool trp_field_set(const TrpField *field, const void *value);
/* The stage goes on showing the old value until the edit is finished. */
bool trp_field_revert(const TrpField *field);

#endif
