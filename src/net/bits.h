/* Writing and reading strings of bits, lowest first. */
#ifndef TRP_NET_BITS_H
#define TRP_NET_BITS_H

#include "lists.h"

enum { TRP_BITS_AT_ONCE = 56 };

/* Lower `bits` to take back what was written. If memory runs out, writing does nothing. */
typedef struct TrpBitWriter {
    TrpNetMemory *memory;
    TrpBytes room;
    size_t bits;
} TrpBitWriter;

/* Once it has `failed`, it gives zeros. */
typedef struct TrpBitReader {
    const uint8_t *data;
    size_t bits, end;
    bool failed;
} TrpBitReader;

TRP_INLINE uint64_t trp_low_bits(uint64_t value, unsigned count) {
    return value & (((uint64_t)1 << count) - 1);
}

/* Compilers turn each of these two into one instruction. */
TRP_INLINE void trp_bits_store(uint8_t *at, uint64_t word) {
    at[0] = (uint8_t)word, at[1] = (uint8_t)(word >> 8);
    at[2] = (uint8_t)(word >> 16), at[3] = (uint8_t)(word >> 24);
    at[4] = (uint8_t)(word >> 32), at[5] = (uint8_t)(word >> 40);
    at[6] = (uint8_t)(word >> 48), at[7] = (uint8_t)(word >> 56);
}

TRP_INLINE uint64_t trp_bits_load(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

/* ---- Writing ---- */

/* `value` has no bits above those `count`, which is at most TRP_BITS_AT_ONCE. */
TRP_INLINE void trp_put_bits(TrpBitWriter *writer, uint64_t value, unsigned count) {
    size_t bits = writer->bits;
    if (trp_net_reserve(writer->memory, &writer->room, bits / 8 + 8)) {
        writer->bits = bits + count;
        uint8_t *at = writer->room.items + bits / 8;
        trp_bits_store(at, trp_low_bits(*at, bits % 8) | value << bits % 8);
    }
}

/* Elias's gamma code, for a number from 1 up to but not 2^28. Small ones take few bits. */
TRP_INLINE unsigned trp_gamma_size(uint32_t number) {
    return 2 * trp_net_bit_length(number) - 1;
}

TRP_INLINE uint64_t trp_gamma_code(uint32_t number) {
    unsigned rest = trp_net_bit_length(number) - 1;
    return (trp_low_bits(number, rest) << 1 | 1) << rest;
}

TRP_INLINE void trp_put_gamma(TrpBitWriter *writer, uint32_t number) {
    trp_put_bits(writer, trp_gamma_code(number), trp_gamma_size(number));
}

/* Fills in bits that were written as zeros. */
void trp_patch_bits(TrpBitWriter *writer, size_t at, uint32_t value);
void trp_put_word(TrpBitWriter *writer, uint64_t word);
void trp_put_float(TrpBitWriter *writer, float number);
void trp_put_double(TrpBitWriter *writer, double number);
/* Seven bits to a byte. */
void trp_put_number(TrpBitWriter *writer, uint64_t number);
/* `count` bits of `data`, from bit `first` on. */
void trp_put_span(TrpBitWriter *writer, const uint8_t *data, size_t first, size_t count);
/* Their number, and then the bytes. */
void trp_put_sized_bytes(TrpBitWriter *writer, const void *bytes, size_t size);
void trp_put_sized_text(TrpBitWriter *writer, const char *text);

TRP_INLINE size_t trp_written_size(const TrpBitWriter *writer) {
    return (writer->bits + 7) / 8;
}

/* ---- Reading ---- */

TRP_INLINE TrpBitReader trp_bit_reader(const void *data, size_t size) {
    return (TrpBitReader){data, 0, size * 8, false};
}

uint64_t trp_take_last_bits(TrpBitReader *reader, unsigned count);

/* `count` is at most TRP_BITS_AT_ONCE. */
TRP_INLINE uint64_t trp_take_bits(TrpBitReader *reader, unsigned count) {
    size_t first = reader->bits;
    if (TRP_UNLIKELY(reader->end - first < 64)) {
        return trp_take_last_bits(reader, count);
    }
    reader->bits += count;
    return trp_low_bits(trp_bits_load(reader->data + first / 8) >> first % 8, count);
}

uint32_t trp_take_gamma(TrpBitReader *reader);
uint64_t trp_take_word(TrpBitReader *reader);
float trp_take_float(TrpBitReader *reader);
double trp_take_double(TrpBitReader *reader);
/* Fails if it is above `most`. */
uint64_t trp_take_number(TrpBitReader *reader, uint64_t most);
/* Passes over what trp_put_sized_bytes wrote, and gives a reader of those bytes alone. */
TrpBitReader trp_take_sized_bytes(TrpBitReader *reader, size_t most);
/* Copies all that is left of such a reader. */
void trp_copy_bytes(TrpBitReader bytes, void *to);
/* Fails unless it fits `room` with a zero byte after it, and has none inside. */
void trp_take_sized_text(TrpBitReader *reader, char *text, size_t room);

TRP_INLINE size_t trp_bytes_left(const TrpBitReader *reader) {
    return (reader->end - reader->bits) / 8;
}

#endif
