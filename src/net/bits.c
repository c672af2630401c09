#include "bits.h"

#include <string.h>

/* It touches no byte beyond those bits. */
static uint64_t peek(const uint8_t *data, size_t first, unsigned count) {
    uint64_t word = 0;
    for (size_t i = count ? (first % 8 + count + 7) / 8 : 0; i--;) {
        word = word << 8 | data[first / 8 + i];
    }
    return trp_low_bits(word >> first % 8, count);
}

/* ---- Writing ---- */

void trp_patch_bits(TrpBitWriter *writer, size_t at, uint32_t value) {
    if (at / 8 + 8 <= writer->room.capacity) {
        uint8_t *bytes = writer->room.items + at / 8;
        trp_bits_store(bytes, trp_bits_load(bytes) | (uint64_t)value << at % 8);
    }
}

void trp_put_word(TrpBitWriter *writer, uint64_t word) {
    trp_put_bits(writer, (uint32_t)word, 32);
    trp_put_bits(writer, word >> 32, 32);
}

void trp_put_float(TrpBitWriter *writer, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    trp_put_bits(writer, bits, 32);
}

void trp_put_double(TrpBitWriter *writer, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    trp_put_word(writer, bits);
}

void trp_put_number(TrpBitWriter *writer, uint64_t number) {
    for (; number > 127; number >>= 7) {
        trp_put_bits(writer, (number & 127) | 128, 8);
    }
    trp_put_bits(writer, number, 8);
}

void trp_put_span(TrpBitWriter *writer, const uint8_t *data, size_t first, size_t count) {
    for (; count >= 64; count -= TRP_BITS_AT_ONCE, first += TRP_BITS_AT_ONCE) {
        uint64_t word = trp_bits_load(data + first / 8) >> first % 8;
        trp_put_bits(writer, trp_low_bits(word, TRP_BITS_AT_ONCE), TRP_BITS_AT_ONCE);
    }
    for (unsigned piece; count; count -= piece, first += piece) {
        piece = count < TRP_BITS_AT_ONCE ? (unsigned)count : TRP_BITS_AT_ONCE;
        trp_put_bits(writer, peek(data, first, piece), piece);
    }
}

void trp_put_sized_bytes(TrpBitWriter *writer, const void *bytes, size_t size) {
    trp_put_number(writer, size);
    trp_put_span(writer, bytes, 0, size * 8);
}

void trp_put_sized_text(TrpBitWriter *writer, const char *text) {
    trp_put_sized_bytes(writer, text, text ? strlen(text) : 0);
}

/* ---- Reading ---- */

static uint64_t fail(TrpBitReader *reader) {
    reader->failed = true;
    reader->bits = reader->end;
    return 0;
}

uint64_t trp_take_last_bits(TrpBitReader *reader, unsigned count) {
    if (count > reader->end - reader->bits) {
        return fail(reader);
    }
    reader->bits += count;
    return peek(reader->data, reader->bits - count, count);
}

uint32_t trp_take_gamma(TrpBitReader *reader) {
    for (unsigned rest = 0; rest < 28; rest++) {
        if (trp_take_bits(reader, 1)) {
            return (uint32_t)(1u << rest | trp_take_bits(reader, rest));
        }
    }
    return (uint32_t)fail(reader);
}

uint64_t trp_take_word(TrpBitReader *reader) {
    uint64_t low = trp_take_bits(reader, 32);
    return low | trp_take_bits(reader, 32) << 32;
}

float trp_take_float(TrpBitReader *reader) {
    uint32_t bits = (uint32_t)trp_take_bits(reader, 32);
    float number;
    memcpy(&number, &bits, sizeof bits);
    return number;
}

double trp_take_double(TrpBitReader *reader) {
    uint64_t bits = trp_take_word(reader);
    double number;
    memcpy(&number, &bits, sizeof bits);
    return number;
}

uint64_t trp_take_number(TrpBitReader *reader, uint64_t most) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = trp_take_bits(reader, 8);
        number |= (byte & 127) << shift;
        if (byte < 128) {
            return number <= most && !reader->failed ? number : fail(reader);
        }
    }
    return fail(reader);
}

TrpBitReader trp_take_sized_bytes(TrpBitReader *reader, size_t most) {
    size_t size = (size_t)trp_take_number(reader, most);
    if (size > trp_bytes_left(reader)) {
        size = (size_t)fail(reader);
    }
    reader->bits += size * 8;
    return (TrpBitReader){reader->data, reader->bits - size * 8, reader->bits, false};
}

void trp_copy_bytes(TrpBitReader bytes, void *to) {
    for (size_t i = 0, size = trp_bytes_left(&bytes); i < size; i++) {
        ((uint8_t *)to)[i] = (uint8_t)trp_take_bits(&bytes, 8);
    }
}

void trp_take_sized_text(TrpBitReader *reader, char *text, size_t room) {
    TrpBitReader bytes = trp_take_sized_bytes(reader, room - 1);
    trp_copy_bytes(bytes, text);
    text[trp_bytes_left(&bytes)] = 0;
    if (strlen(text) != trp_bytes_left(&bytes)) {
        fail(reader);
    }
}
