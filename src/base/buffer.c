#include "base/large.h"
#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *trp_buffer_reserve(TrpBuffer *buffer, size_t length) {
    if (!trp_check_given(NULL, buffer)) {
        return NULL;
    }
    if (buffer->failed) {
        return NULL;
    }
    if (TRP_UNLIKELY(length >= buffer->capacity - buffer->length)) {
        size_t needed = buffer->length + length + 1;
        size_t capacity = buffer->capacity * 2 + 64;
        capacity = capacity < needed ? needed : capacity;
        char *data = needed > length
                         ? trp_resize(&buffer->allocator, buffer->data, buffer->capacity, capacity)
                         : NULL;
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        trp_expect_filling(&buffer->allocator, data, capacity);
        data[buffer->length] = '\0';
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->length;
}

void trp_buffer_commit(TrpBuffer *buffer, size_t length) {
    if (!trp_check_given(NULL, buffer)) {
        return;
    }
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void trp_buffer_append(TrpBuffer *buffer, const void *bytes, size_t length) {
    if (!trp_check_items(NULL, bytes, length)) {
        return;
    }
    char *room = trp_buffer_reserve(buffer, length);
    if (room && length) {
        memcpy(room, bytes, length);
        trp_buffer_commit(buffer, length);
    }
}

void trp_buffer_append_text(TrpBuffer *buffer, const char *text) {
    if (!trp_check_given(NULL, text)) {
        return;
    }
    trp_buffer_append(buffer, text, strlen(text));
}

void trp_buffer_format(TrpBuffer *buffer, const char *format, ...) {
    if (!trp_check_given(NULL, buffer) || !trp_check_given(NULL, format)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    buffer->failed |= length < 0;
    char *room = trp_buffer_reserve(buffer, (size_t)length);
    if (room) {
        va_start(arguments, format);
        vsnprintf(room, (size_t)length + 1, format, arguments);
        va_end(arguments);
        trp_buffer_commit(buffer, (size_t)length);
    }
}

void trp_buffer_truncate(TrpBuffer *buffer, size_t length) {
    if (!trp_check_given(NULL, buffer)) {
        return;
    }
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

const char *trp_buffer_text(const TrpBuffer *buffer) {
    if (!trp_check_given(NULL, buffer)) {
        return "";
    }
    return buffer->data ? buffer->data : "";
}

void trp_buffer_free(TrpBuffer *buffer) {
    if (!buffer) {
        return;
    }
    trp_resize(&buffer->allocator, buffer->data, buffer->capacity, 0);
    *buffer = (TrpBuffer){.allocator = buffer->allocator};
}
