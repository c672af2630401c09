#include "import/source/encodings.h"

#include "xml/tree.h"

#include <ctype.h>
#include <stdlib.h>

static int base64_digit(char letter) {
    return letter >= 'A' && letter <= 'Z'   ? letter - 'A'
           : letter >= 'a' && letter <= 'z' ? letter - 'a' + 26
           : letter >= '0' && letter <= '9' ? letter - '0' + 52
           : letter == '+'                  ? 62
           : letter == '/'                  ? 63
                                            : -1;
}

const char *trp_base64_decode(TrpBuffer *text) {
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    const char *at = trp_buffer_text(text);
    for (;; at++) {
        int digit = base64_digit(*at);
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (!*at || !strchr(TRP_XML_SPACE, *at)) {
            break;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            text->data[length++] = (char)(bits >> bit_count);
        }
    }
    if (at[strspn(at, "=" TRP_XML_SPACE)]) {
        return at;
    }
    trp_buffer_truncate(text, length);
    return NULL;
}

void trp_url_decode(TrpBuffer *plain, const char *at, const char *end) {
    while (at < end) {
        bool is_escape = *at == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
                         isxdigit((unsigned char)at[2]);
        char letter = (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
        trp_buffer_append(plain, &letter, 1);
        at += is_escape ? 3 : 1;
    }
}
