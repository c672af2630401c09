/* The values on pins, as a debugger shows them. Writing a value as text costs as much as hundreds
 * of nodes, so a running graph only copies its pieces, and the text is made when the page asks. */
#ifndef TRP_REMOTE_READINGS_H
#define TRP_REMOTE_READINGS_H

#include "remote/stage.h"

/* Several values, one after another. Start with a zeroed one, whose `strings` has an allocator. */
typedef struct TrpReadings {
    TRP_ARRAY(struct TrpPiece) pieces;
    TrpBuffer strings;
} TrpReadings;

void trp_readings_clear(TrpReadings *readings);
void trp_readings_free(TrpReadings *readings);
/* Of a long string or array it keeps only the beginning. A lack of memory fails `strings`. */
void trp_readings_add(TrpReadings *readings, const TrpType *type, const void *value);
/* The text of the value at `*position`, which starts at 0 and is moved on to the next value. */
json_t *trp_readings_text(const TrpReadings *readings, const TrpStage *stage, uint32_t *position);

#endif
