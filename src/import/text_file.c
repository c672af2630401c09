#include "import/text_file.h"

#include "base/report.h"
#include "files/utf16.h"

#include <string.h>

bool trp_text_file_read(const char *path, TrpBuffer *text, const TrpFileOptions *options) {
    if (!trp_file_read(path, text, options)) {
        return false;
    }
    TrpLocation location = {path, 1, 1};
    if (trp_is_utf16(text) && !trp_utf16_to_utf8(text) && !text->failed) {
        return trp_error(&options->log, TRP_BAD_IMPORT, location,
                         "this UTF-16 text is cut off or broken; save it again as UTF-8");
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
