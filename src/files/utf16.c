#include "files/utf16.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>

/* Writes at most three bytes for every two, and gives how many; 0 for broken text. */
static size_t convert_utf16(char *from, size_t size, bool big_endian, char *to) {
    if (big_endian) {
        _swab(from, from, (int)size);
    }
    int units = size % 2 ? 0 : (int)(size / 2);
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (void *)from, units, to,
                                     3 * units, NULL, NULL);
    if (big_endian) {
        _swab(from, from, (int)size);
    }
    return (size_t)length;
}
#else
#include <iconv.h>

/* Writes at most three bytes for every two, and gives how many; 0 for broken text. */
static size_t convert_utf16(char *from, size_t size, bool big_endian, char *to) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) {
        return 0;
    }
    char *end = to;
    size_t room = size / 2 * 3, result = iconv(converter, &from, &size, &end, &room);
    iconv_close(converter);
    return result == (size_t)-1 ? 0 : (size_t)(end - to);
}
#endif

bool trp_is_utf16(const TrpBuffer *bytes) {
    const char *start = trp_buffer_text(bytes);
    return strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0;
}

bool trp_utf16_to_utf8(TrpBuffer *text) {
    TrpBuffer utf8 = {.allocator = text->allocator};
    char *room = trp_buffer_reserve(&utf8, text->length / 2 * 3);
    size_t length = room ? convert_utf16(text->data, text->length, *text->data == '\xFE', room) : 0;
    if (!length) {
        text->failed = !room;
        trp_buffer_free(&utf8);
        return false;
    }
    trp_buffer_commit(&utf8, length);
    trp_buffer_free(text);
    *text = utf8;
    return true;
}
