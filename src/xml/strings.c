/* Which strings XML can hold, and the `hex` form of the others. */
#include "base/report.h"
#include "xml/tree.h"

/* The bytes of the character at `at`, which is not printable ASCII; 0 if XML forbids it. */
static size_t character_length(const unsigned char *at) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*at < 0xC0 || *at > 0xF4) {
        return *at == '\t' || *at == '\n' || *at == '\r';
    }
    size_t length = *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : 2;
    uint32_t code = *at & 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3Fu);
    }
    bool allowed = code < 0xD800 || (code >= 0xE000 && code <= 0xFFFD) ||
                   (code >= 0x10000 && code <= 0x10FFFF);
    return allowed && code >= least[length] ? length : 0;
}

size_t trp_xml_text_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    for (size_t length = 1; length; at += length) {
        while (*at >= ' ' && *at < 0x80) {
            at++;
        }
        length = character_length(at);
    }
    return (size_t)(at - (const unsigned char *)text);
}

bool trp_text_fits_xml(const char *text) {
    return !text[trp_xml_text_length(text)];
}

bool trp_check_xml_text(TrpDocument *document, const char *what, const char *text) {
    return trp_text_fits_xml(text) ||
           trp_edit_error(document, TRP_BAD_VALUE,
                          "XML cannot hold this %s; use UTF-8 without control characters", what);
}

bool trp_element_set_string(TrpDocument *document, TrpElement *element, const char *text) {
    if (trp_text_fits_xml(text)) {
        return trp_element_set(document, element, "value", text) &&
               trp_element_set(document, element, "hex", NULL);
    }
    TrpBuffer hex = {.allocator = document->options.allocator};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        static const char digits[] = "0123456789abcdef";
        trp_buffer_append(&hex, (char[]){digits[*at >> 4], digits[*at & 15]}, 2);
    }
    bool ok = hex.failed ? trp_edit_error(document, TRP_OUT_OF_MEMORY, "out of memory")
                         : trp_element_set(document, element, "hex", hex.data) &&
                               trp_element_set(document, element, "value", NULL);
    trp_buffer_free(&hex);
    return ok;
}

static int digit_value(char digit) {
    int letter = (digit | 0x20) - 'a';
    return digit >= '0' && digit <= '9' ? digit - '0'
           : letter >= 0 && letter < 6  ? letter + 10
                                        : -1;
}

bool trp_element_get_string(const TrpDocument *document, const TrpElement *element,
                            TrpBuffer *scratch, const char **text) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, element) ||
        !trp_check_given(&document->options.log, scratch) ||
        !trp_check_given(&document->options.log, text)) {
        return false;
    }
    const TrpLog *log = &document->options.log;
    const char *hex = trp_element_get(element, "hex");
    *text = trp_element_get(element, "value");
    if (!hex) {
        return true;
    }
    if (*text) {
        return trp_error(log, TRP_BAD_VALUE, trp_element_location(document, element),
                         "<%s> has both 'value' and 'hex'; keep one", element->name);
    }
    trp_buffer_truncate(scratch, 0);
    for (; *hex; hex += 2) {
        int high = digit_value(hex[0]), low = digit_value(hex[1]);
        if (high < 0 || low < 0 || high + low == 0) {
            return trp_error(log, TRP_BAD_VALUE, trp_element_location(document, element),
                             "'hex' takes two hexadecimal digits for each byte, and no zero byte; "
                             "correct '%.2s'",
                             hex);
        }
        trp_buffer_append(scratch, &(unsigned char){(unsigned char)(high * 16 + low)}, 1);
    }
    *text = trp_buffer_text(scratch);
    return !scratch->failed || trp_out_of_memory(log);
}
