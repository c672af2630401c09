#include "output.h"

#include <stdio.h>
#include <string.h>

/* The length of the UTF-8 sequence of two to four bytes at `at`, or 0 if there is none. */
static size_t sequence_length(const unsigned char *at, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *at >= 0xF8 ? 0 : *at >= 0xF0 ? 4 : *at >= 0xE0 ? 3 : *at >= 0xC0 ? 2 : 0;
    if (!length || length > left) {
        return 0;
    }
    uint32_t point = *at & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        point = point << 6 | (at[i] & 0x3Fu);
    }
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point >= least[length] && point <= 0x10FFFF && !is_surrogate ? length : 0;
}

static void add_escape(TrpBuffer *output, unsigned point) {
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *found = point && point < 0x80 ? strchr(special, (int)point) : NULL;
    if (found) {
        trp_buffer_append(output, (char[]){'\\', letters[found - special]}, 2);
    } else {
        trp_buffer_format(output, "\\u%04x", point);
    }
}

void output_quoted_bytes(TrpBuffer *output, const char *bytes, size_t length) {
    const unsigned char *at = (const unsigned char *)bytes, *end = at + length, *plain = at;
    trp_buffer_append(output, "\"", 1);
    while (at < end) {
        size_t size = *at < 0x80 ? 1 : sequence_length(at, (size_t)(end - at));
        bool is_control = *at < ' ' || *at == 0x7F || (size == 2 && at[0] == 0xC2 && at[1] < 0xA0);
        if (size && !is_control && *at != '"' && *at != '\\') {
            at += size;
            continue;
        }
        trp_buffer_append(output, plain, (size_t)(at - plain));
        add_escape(output, size ? at[size - 1] : 0xFFFD);
        plain = at += size ? size : 1;
    }
    trp_buffer_append(output, plain, (size_t)(at - plain));
    trp_buffer_append(output, "\"", 1);
}

void output_quoted(TrpBuffer *output, const char *text) {
    output_quoted_bytes(output, text, strlen(text));
}

void output_name(TrpBuffer *output, const char *name) {
    if (*name) {
        output_quoted(output, name);
    } else {
        trp_buffer_append_text(output, "null");
    }
}

void output_item(TrpBuffer *output, size_t index) {
    trp_buffer_append_text(output, index ? ",\n  " : "\n  ");
}

static bool write_out(TrpBuffer *output) {
    if (output->failed) {
        return false;
    }
    fwrite(trp_buffer_text(output), 1, output->length, stdout);
    trp_buffer_truncate(output, 0);
    return !ferror(stdout);
}

bool output_drain(TrpBuffer *output) {
    enum { WORTH_WRITING = 64 << 10 };
    return output->length < WORTH_WRITING ? !output->failed : write_out(output);
}

void output_finish(Tool *tool, TrpBuffer *output) {
    if (!write_out(output) && output->failed) {
        (void)tool_out_of_memory(tool);
    }
    trp_buffer_free(output);
}
