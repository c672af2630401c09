/* The regular expressions by which a world finds its maps. The C library's are another dialect than
 * Tiled's, are missing on Windows, and can take exponential time. */
#ifndef TRP_IMPORT_TILED_PATTERN_H
#define TRP_IMPORT_TILED_PATTERN_H

#include <troupe/base.h>

enum { PATTERN_MOST_STEPS = 256, PATTERN_LONGEST_NAME = 255 };

typedef enum PatternStepKind {
    PATTERN_BYTE, /* takes one of `bytes` */
    PATTERN_FORK, /* tries the step at `first`, and then the one at `second` */
    PATTERN_JUMP, /* goes on at `first` */
    PATTERN_MARK, /* notes the position as mark number `first` */
    PATTERN_START,
    PATTERN_END
} PatternStepKind;

typedef struct PatternStep {
    PatternStepKind kind;
    int first, second; /* a step is counted from this one */
    uint8_t bytes[32]; /* a bit for each */
} PatternStep;

typedef struct Pattern {
    PatternStep steps[PATTERN_MOST_STEPS];
    int count, captures;
} Pattern;

/* Reads literals, `.`, classes, \d \w \s, groups, `|`, anchors and repeats. Gives NULL, or the
 * place in the text that is malformed, too long, or beyond those. */
const char *trp_pattern_read(Pattern *pattern, const char *text);

/* Whether the pattern matches anywhere in the name. If so, `marks` holds where the first two
 * captures start and end. The time grows with the name's length times the pattern's. */
bool trp_pattern_match(const Pattern *pattern, const char *name, uint8_t marks[4]);

#endif
