/* Changes that leave XML and JSON well formed. Few of libFuzzer's own get past the parser. */
#include "support/support.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

enum { LONGEST_PIECE = 1024, MOST_PIECES = 1024 };

typedef struct Input {
    uint8_t *bytes;
    size_t length, room;
    uint64_t seed;
} Input;

typedef struct Piece {
    size_t start, length;
} Piece;

/* What stands between two quotes. */
static Piece choose_value(Input *input) {
    Piece chosen = {0};
    for (uint32_t at = 0, count = 0; at < input->length; at++) {
        uint8_t *quote = input->bytes + at, *end = NULL;
        if (*quote == '"' || *quote == '\'') {
            end = memchr(quote + 1, *quote, input->length - at - 1);
        }
        if (end) {
            chosen = random_below(&input->seed, ++count)
                         ? chosen
                         : (Piece){at + 1, (size_t)(end - quote - 1)};
            at = (uint32_t)(end - input->bytes);
        }
    }
    return chosen;
}

/* An element with all that it holds. */
static Piece choose_element(Input *input) {
    Piece chosen = {0};
    size_t open[MOST_PIECES];
    const uint8_t *bytes = input->bytes;
    for (uint32_t at = 1, depth = 0, count = 0; at < input->length && depth < MOST_PIECES; at++) {
        if (bytes[at - 1] == '<' && bytes[at] != '/' && bytes[at] != '!' && bytes[at] != '?') {
            open[depth++] = at - 1;
        } else if (depth &&
                   (!memcmp(bytes + at - 1, "/>", 2) || !memcmp(bytes + at - 1, "</", 2))) {
            const uint8_t *end = memchr(bytes + at, '>', input->length - at);
            if (--depth && end && !random_below(&input->seed, ++count)) {
                chosen = (Piece){open[depth], (size_t)(end + 1 - bytes) - open[depth]};
            }
        }
    }
    return chosen;
}

static void replace(Input *input, Piece old, const uint8_t *bytes, size_t length) {
    if (input->length - old.length + length <= input->room) {
        uint8_t *at = input->bytes + old.start;
        memmove(at + length, at + old.length, input->length - old.start - old.length);
        memcpy(at, bytes, length);
        input->length += length - old.length;
    }
}

static void change(Input *input) {
    enum { MUTATE_VALUE, COPY_VALUE, COPY_VALUE_TOO, ADD_ELEMENT, DROP_ELEMENT, KINDS };
    uint32_t kind = random_below(&input->seed, KINDS);
    Piece (*choose)(Input *) = kind < ADD_ELEMENT ? choose_value : choose_element;
    Piece old = choose(input), source = kind == MUTATE_VALUE ? old : choose(input);
    uint8_t piece[LONGEST_PIECE];
    size_t length = kind == DROP_ELEMENT || source.length > sizeof piece / 2 ? 0 : source.length;
    memcpy(piece, input->bytes + source.start, length);
    if (kind == MUTATE_VALUE) {
        length *= random_below(&input->seed, 2); /* from nothing, it often makes one whole word */
        length = LLVMFuzzerMutate(piece, length, length + 32);
    }
    old.length *= kind != ADD_ELEMENT;
    replace(input, old, piece, length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    Input input = {bytes, length, room, seed};
    if (length > room || !random_below(&input.seed, 4) || !choose_value(&input).start) {
        return LLVMFuzzerMutate(bytes, length, room);
    }
    change(&input);
    return input.length ? input.length : LLVMFuzzerMutate(bytes, 0, room);
}
