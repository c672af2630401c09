#include "base/bytes.h"

uint64_t trp_take_long_varint(TrpByteReader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; reader->at < reader->end; shift += 7) {
        unsigned char byte = *reader->at++;
        if (shift == 63 && byte > 1) {
            break;
        }
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    return trp_reader_fail(reader);
}

/* One-to-one in each argument, so damage within one word always changes the checksum. */
static uint64_t mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15u;
    return sum ^ sum >> 32;
}

static uint64_t word_at(const unsigned char *bytes, size_t index) {
    uint64_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

/* Four sums, each of every fourth word, so that the processor can overlap their multiplications. */
uint64_t trp_checksum(const void *bytes, size_t size) {
    enum { ROW = 4 * sizeof(uint64_t) };
    uint64_t a = 1, b = 2, c = 3, d = 4;
    const unsigned char *at = bytes;
    for (size_t rows = size / ROW; rows--; at += ROW) {
        a = mix(a, word_at(at, 0));
        b = mix(b, word_at(at, 1));
        c = mix(c, word_at(at, 2));
        d = mix(d, word_at(at, 3));
    }
    unsigned char rest[ROW] = {0};
    if (size % ROW) {
        memcpy(rest, at, size % ROW);
    }
    uint64_t sum = mix(mix(mix(mix(size, a), b), c), d);
    for (size_t i = 0; i < 4; i++) {
        sum = mix(sum, word_at(rest, i));
    }
    return sum;
}
