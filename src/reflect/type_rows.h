/* For the types whose rows have files of their own. */
#ifndef TRP_REFLECT_TYPE_ROWS_H
#define TRP_REFLECT_TYPE_ROWS_H

#include "reflect/type_table.h"

#include <troupe/curve.h>
#include <troupe/query.h>
#include <troupe/scene_path.h>

extern const TrpTypeOps trp_query_ops, trp_curve_ops, trp_scene_ops;

TRP_INLINE const char *trp_skip_spaces(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        text++;
    }
    return text;
}

/* What follows `word` at the start of the text, in either letter case. NULL if it is not there. */
const char *trp_skip_word(const char *text, const char *word);

#endif
