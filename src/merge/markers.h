/* Git's conflict markers in a text. */
#ifndef TRP_MERGE_MARKERS_H
#define TRP_MERGE_MARKERS_H

#include <troupe/base.h>

enum { TRP_USUAL_MARKER_SIZE = 7 };

/* Each but the last starts a part of a conflict. Its value is the character that it repeats. */
typedef enum TrpMarker {
    TRP_MARKER_OURS = '<',
    TRP_MARKER_BASE = '|',
    TRP_MARKER_THEIRS = '=',
    TRP_MARKER_END = '>'
} TrpMarker;

/* With its label, but no line end. */
void trp_marker_write(TrpBuffer *text, TrpMarker marker, size_t size);

/* The size of the longest marker that opens a conflict, or 0. Where conflicts nest, the outer one
 * has the longer markers. */
size_t trp_markers_size(const char *text, size_t length);

/* Adds the text to `kept`, with only that part of each conflict whose markers have that size. False
 * if such a marker is missing or out of turn. */
bool trp_markers_keep(const char *text, size_t length, size_t size, TrpMarker part,
                      TrpBuffer *kept);

/* Just past the line feed that ends the line, or `end`. */
const char *trp_next_line(const char *line, const char *end);

#endif
