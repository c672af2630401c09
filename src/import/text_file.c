#include "import/text_file.h"

#include "base/report.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>

/* Writes at most three bytes for every two, and gives how many; 0 for broken text. */
static size_t convert_utf16(char *from, size_t size, bool big_endian, char *to) {
    if (big_endian) {
        _swab(from, from, (int)size);
    }
    int units = size % 2 ? 0 : (int)(size / 2);
    return (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (void *)from, units, to,
                                       3 * units, NULL, NULL);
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

static bool replace_utf16(TrpBuffer *text, TrpLocation location, const TrpLog *log) {
    TrpBuffer utf16 = *text;
    *text = (TrpBuffer){.allocator = utf16.allocator};
    char *room = trp_buffer_reserve(text, utf16.length / 2 * 3);
    if (room) {
        trp_buffer_commit(text,
                          convert_utf16(utf16.data, utf16.length, *utf16.data == '\xFE', room));
    }
    trp_buffer_free(&utf16);
    if (!room) {
        return trp_out_of_memory(log);
    }
    return text->length ||
           trp_error(log, TRP_BAD_IMPORT, location,
                     "this UTF-16 text is cut off or broken; save it again as UTF-8");
}

bool trp_text_file_read(const char *path, TrpBuffer *text, const TrpFileOptions *options) {
    if (!trp_file_read(path, text, options)) {
        return false;
    }
    TrpLocation location = {path, 1, 1};
    const char *start = trp_buffer_text(text);
    bool utf16 = strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0;
    if (utf16 && !replace_utf16(text, location, &options->log)) {
        return false;
    }
    trp_buffer_append_text(text, "\n");
    if (text->failed) {
        return trp_out_of_memory(&options->log);
    }
    size_t length = 0;
    for (const char *at = text->data; at < text->data + text->length; at++) {
        if (!*at) {
            return trp_error(&options->log, TRP_BAD_IMPORT, location,
                             "a zero byte: this is not UTF-8 text, nor UTF-16 with a byte-order "
                             "mark; save it as UTF-8");
        }
        bool starts_line = !length || text->data[length - 1] == '\n';
        if (starts_line && strncmp(at, "\xEF\xBB\xBF", 3) == 0) {
            at += 2; /* files that were joined have a mark further down too */
        } else if (*at != '\r' || at[1] != '\n') {
            text->data[length] = (char)(*at == '\r' ? '\n' : *at);
            location.line += text->data[length++] == '\n';
        }
    }
    trp_buffer_truncate(text, length);
    return true;
}
