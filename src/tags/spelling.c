/* Checks a tag's name, splits it into parts and folds its case. */
#include "tags/spelling.h"

#include "base/report.h"

#include <string.h>

static char *encode(char *text, uint32_t point) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *text++ = (char)(leads[following] | point >> 6 * following);
    while (following--) {
        *text++ = (char)(0x80 | (point >> 6 * following & 0x3F));
    }
    return text;
}

static const char *character_fault(uint32_t point) {
    if (!point) {
        return "is not UTF-8; save its file as UTF-8";
    }
    bool invisible = point == 0x200B || point == 0xFEFF || point == 0xFFFE || point == 0xFFFF;
    if (point < ' ' || (point >= 0x7F && point <= 0x9F) || invisible) {
        return "holds a control character or an invisible one; remove it";
    }
    if (point == 0xA0) {
        return "holds a no-break space; remove it, or type a plain one";
    }
    if (point == '"' || point == '\'' || (point >= 0x2018 && point <= 0x201F)) {
        return "holds a quote; remove it";
    }
    return point == ',' ? "holds a comma; remove it, or separate the parts with dots" : NULL;
}

/* Folds the part at `*at`, which it moves to the dot or the end. Gives what is wrong, or NULL. */
static const char *fold_part(const char **at, char **out) {
    const char *start = *at;
    while (**at && **at != '.') {
        uint32_t point = trp_utf8_next(at);
        const char *fault = character_fault(point);
        if (fault) {
            return fault;
        }
        *out = encode(*out, trp_fold_case(point));
    }
    if (*at == start) {
        return "has an empty part; write names joined by single dots, as in Status.Burning";
    }
    return *start == ' ' || (*at)[-1] == ' ' ? "has a space around a part; remove it" : NULL;
}

bool trp_fold_tag_name(const char *name, TrpFoldedName *folded, const TrpLog *log,
                       TrpLocation location) {
    name = name ? name : "";
    bool fits = strlen(name) <= TRP_MAX_TAG_LENGTH;
    char *out = folded->text;
    folded->parts = 0;
    for (const char *at = name; fits && folded->parts < TRP_MAX_TAG_PARTS; at++) {
        const char *fault = fold_part(&at, &out);
        if (fault) {
            return log && trp_error(log, TRP_BAD_TAG, location, "the tag '%s' %s", name, fault);
        }
        folded->end[folded->parts] = (uint16_t)(out - folded->text);
        folded->original_end[folded->parts++] = (uint16_t)(at - name);
        if (!*at) {
            return true;
        }
        *out++ = '.';
    }
    return log && trp_error(log, TRP_LIMIT_EXCEEDED, location,
                            "a tag may have %d bytes in %d parts; shorten '%s'", TRP_MAX_TAG_LENGTH,
                            TRP_MAX_TAG_PARTS, name);
}
