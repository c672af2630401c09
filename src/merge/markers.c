#include "merge/markers.h"

#include <string.h>

void trp_marker_write(TrpBuffer *text, TrpMarker marker, size_t size) {
    char *room = trp_buffer_reserve(text, size);
    if (room) {
        memset(room, (int)marker, size);
        trp_buffer_commit(text, size);
    }
    trp_buffer_append_text(text, marker == TRP_MARKER_OURS  ? " ours"
                                 : marker == TRP_MARKER_END ? " theirs"
                                                            : "");
}

const char *trp_next_line(const char *line, const char *end) {
    const char *feed = memchr(line, '\n', (size_t)(end - line));
    return feed ? feed + 1 : end;
}

/* 0 if the line is no marker. */
static size_t marker_size(const char *line, const char *end) {
    const char *at = line;
    while (at < end && *at == *line) {
        at++;
    }
    return *line && strchr("<|=>", *line) && (at == end || (*at && strchr(" \r\n", *at)))
               ? (size_t)(at - line)
               : 0;
}

size_t trp_markers_size(const char *text, size_t length) {
    size_t longest = 0;
    for (const char *line = text, *end = text + length; line < end;
         line = trp_next_line(line, end)) {
        size_t size = *line == TRP_MARKER_OURS ? marker_size(line, end) : 0;
        longest = size > longest ? size : longest;
    }
    return longest;
}

static bool may_follow(TrpMarker earlier, TrpMarker marker) {
    return earlier == TRP_MARKER_END ? marker == TRP_MARKER_OURS
           : earlier == TRP_MARKER_THEIRS
               ? marker == TRP_MARKER_END
               : marker == TRP_MARKER_THEIRS ||
                     (earlier == TRP_MARKER_OURS && marker == TRP_MARKER_BASE);
}

bool trp_markers_keep(const char *text, size_t length, size_t size, TrpMarker part,
                      TrpBuffer *kept) {
    TrpMarker latest = TRP_MARKER_END;
    for (const char *line = text, *end = text + length, *next; line < end; line = next) {
        next = trp_next_line(line, end);
        if (size && marker_size(line, end) == size) {
            if (!may_follow(latest, (TrpMarker)*line)) {
                return false;
            }
            latest = (TrpMarker)*line;
        } else if (latest == TRP_MARKER_END || latest == part) {
            trp_buffer_append(kept, line, (size_t)(next - line));
        }
    }
    return latest == TRP_MARKER_END;
}
