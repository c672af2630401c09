#include <troupe/base.h>

uint32_t trp_utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)*(*text)++;
    if (lead < 0x80) {
        return lead;
    }
    unsigned following = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    uint32_t point = lead & 0x3Fu >> following;
    for (unsigned i = 0; i < following; i++) {
        if ((**text & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (uint32_t)(*(*text)++ & 0x3F);
    }
    bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    bool valid = lead >= 0xC0 && lead < 0xF8 && point >= least[following] && point <= 0x10FFFF;
    return valid && !surrogate ? point : 0;
}
