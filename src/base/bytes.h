/* Writing and reading binary files. Numbers are little-endian, and a varint is LEB128: seven bits
 * to a byte, lowest first, with the top bit set on every byte but the last. */
#ifndef TRP_BASE_BYTES_H
#define TRP_BASE_BYTES_H

#include "base/memory.h"

enum { TRP_MAX_VARINT_SIZE = 10 };

/* Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that small negative numbers make short varints. */
TRP_INLINE uint64_t trp_zigzag(int64_t number) {
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

TRP_INLINE int64_t trp_unzigzag(uint64_t number) {
    return (int64_t)(number >> 1) ^ -(int64_t)(number & 1);
}

/* ---- Writing: check the buffer's `failed` once, at the end ---- */

/* As trp_buffer_reserve, without a call while there is room. */
TRP_INLINE char *trp_put_room(TrpBuffer *buffer, size_t size) {
    return size < buffer->capacity - buffer->length && !buffer->failed
               ? buffer->data + buffer->length
               : trp_buffer_reserve(buffer, size);
}

TRP_INLINE void trp_put_bytes(TrpBuffer *buffer, const void *bytes, size_t size) {
    char *room = size ? trp_put_room(buffer, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
        room[size] = '\0';
        buffer->length += size;
    }
}

TRP_INLINE void trp_put_varint(TrpBuffer *buffer, uint64_t number) {
    unsigned char *room = (unsigned char *)trp_put_room(buffer, TRP_MAX_VARINT_SIZE), *at = room;
    if (room) {
        for (; number >= 0x80; number >>= 7) {
            *at++ = (unsigned char)(number | 0x80);
        }
        *at++ = (unsigned char)number;
        buffer->length += (size_t)(at - room);
        *at = 0;
    }
}

/* Every supported platform is little-endian. */
TRP_INLINE void trp_put_u32(TrpBuffer *buffer, uint32_t number) {
    trp_put_bytes(buffer, &number, sizeof number);
}

TRP_INLINE void trp_put_u64(TrpBuffer *buffer, uint64_t number) {
    trp_put_bytes(buffer, &number, sizeof number);
}

/* Its length, its bytes and then a zero byte, so that a reader can use it where it lies. */
TRP_INLINE void trp_put_text(TrpBuffer *buffer, const char *text) {
    size_t length = strlen(text);
    trp_put_varint(buffer, length);
    trp_put_bytes(buffer, text, length + 1);
}

/* ---- Reading ----
 *
 * A read past the end, or of something malformed, sets `failed` and moves to the end. It and every
 * later read give 0 or NULL, so one check at the end is enough. */

typedef struct TrpByteReader {
    const unsigned char *at, *end;
    bool failed;
} TrpByteReader;

TRP_INLINE TrpByteReader trp_byte_reader(const void *bytes, size_t size) {
    const unsigned char *first = size ? bytes : (const void *)"";
    return (TrpByteReader){first, first + size, false};
}

TRP_INLINE size_t trp_bytes_left(const TrpByteReader *reader) {
    return (size_t)(reader->end - reader->at);
}

/* Gives false. */
TRP_INLINE bool trp_reader_fail(TrpByteReader *reader) {
    reader->at = reader->end;
    reader->failed = true;
    return false;
}

/* The next `size` bytes, where they lie. */
TRP_INLINE const void *trp_take_bytes(TrpByteReader *reader, uint64_t size) {
    const unsigned char *bytes = reader->at;
    if (TRP_UNLIKELY(size > trp_bytes_left(reader) || reader->failed)) {
        (void)trp_reader_fail(reader);
        return NULL;
    }
    reader->at += size;
    return bytes;
}

/* Copies the next `size` bytes, or else zeroes. */
TRP_INLINE void trp_take_into(TrpByteReader *reader, void *into, size_t size) {
    const void *bytes = trp_take_bytes(reader, size);
    if (bytes) {
        memcpy(into, bytes, size);
    } else {
        memset(into, 0, size);
    }
}

TRP_INLINE uint32_t trp_take_u32(TrpByteReader *reader) {
    uint32_t number;
    trp_take_into(reader, &number, sizeof number);
    return number;
}

TRP_INLINE uint64_t trp_take_u64(TrpByteReader *reader) {
    uint64_t number;
    trp_take_into(reader, &number, sizeof number);
    return number;
}

uint64_t trp_take_long_varint(TrpByteReader *reader);

TRP_INLINE uint64_t trp_take_varint(TrpByteReader *reader) {
    return reader->at < reader->end && *reader->at < 0x80 ? *reader->at++
                                                          : trp_take_long_varint(reader);
}

/* A varint that must be less than `limit`, such as an index. */
TRP_INLINE uint32_t trp_take_below(TrpByteReader *reader, uint64_t limit) {
    uint64_t number = trp_take_varint(reader);
    return TRP_UNLIKELY(number >= limit || number > UINT32_MAX) ? trp_reader_fail(reader)
                                                                : (uint32_t)number;
}

/* The number of items that follow, each of which takes at least a byte. So a damaged count cannot
 * ask for more memory than a small multiple of the file's size. */
TRP_INLINE uint32_t trp_take_count(TrpByteReader *reader) {
    uint32_t count = trp_take_below(reader, UINT32_MAX);
    return TRP_UNLIKELY(count > trp_bytes_left(reader)) ? trp_reader_fail(reader) : count;
}

/* What trp_put_text wrote, where it lies. */
TRP_INLINE const char *trp_take_text(TrpByteReader *reader) {
    uint32_t length = trp_take_count(reader);
    const char *text = trp_take_bytes(reader, (uint64_t)length + 1);
    return text && (!text[length] || trp_reader_fail(reader)) ? text : NULL;
}

/* Finds accidental damage, at several bytes a cycle; it is no defence against a forger. Files hold
 * it, so it must never change. */
uint64_t trp_checksum(const void *bytes, size_t size);

#endif
