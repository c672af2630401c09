/* The parts of a value: a coordinate, an angle, an item, a member or a tag. With several objects
 * selected, an edit must change only the part that was typed, since the rest differs among them. */
#ifndef TRP_REMOTE_VALUE_PARTS_H
#define TRP_REMOTE_VALUE_PARTS_H

#include "remote/overrides.h"

/* The parameters of object.set, which docs/editor-protocol.md describes. */
typedef struct TrpPartEdit {
    json_t *value, *path;   /* either may be NULL */
    const char *change;     /* NULL to set the part */
    int axis, angle, index; /* negative where not given */
} TrpPartEdit;

/* Sets `*has_part` unless the field's list is too short to have the item that the edit is about,
 * in which case it is left alone. False with an error. */
bool trp_field_edit(const TrpField *field, const TrpPartEdit *edit, bool *has_part);

/* Adds the parts in which `other` differs from `shown` to the member `key` of `marks`, in the form
 * that the protocol calls Mixed. False if memory runs out. */
bool trp_mark_mixed(const TrpStage *stage, const TrpType *type, const void *shown,
                    const void *other, json_t *marks, const char *key);

#endif
