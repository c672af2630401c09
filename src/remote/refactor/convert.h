/* Converting a value, as a file holds it, to another type. Nothing is rounded or cut off: 2.5 does
 * not become an int, nor a list of two a single value. This recurses only as deep as types nest. */
#ifndef TRP_REMOTE_CONVERT_H
#define TRP_REMOTE_CONVERT_H

#include "remote/refactor/survey.h"

typedef enum TrpConverted {
    TRP_CONVERTED_WHOLE,
    TRP_CONVERTED_IN_PART, /* the items that did not are zero, and such members are unset */
    TRP_NOT_CONVERTED      /* so it is unchanged */
} TrpConverted;

/* Of a <set> or a <var> in the survey's current file. `from` is NULL if that type is not here. With
 * `document` NULL it only says what would happen. */
TrpConverted trp_convert_value(TrpSurvey *survey, TrpDocument *document, TrpElement *element,
                               const TrpType *from, const TrpType *to);
/* The type at a path such as ".stats.armor", or "", inside a type that may be NULL. NULL if there
 * is none. */
const TrpType *trp_type_at(TrpSurvey *survey, const TrpType *type, const char *path);

#endif
