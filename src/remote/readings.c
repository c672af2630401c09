#include "remote/readings.h"

#include "remote/text.h"

enum { MOST_PIECES = 80, MOST_STRING_BYTES = 200 }; /* of one value */

#define ELLIPSIS "\xE2\x80\xA6"

typedef enum PieceKind { WORDS, STRING, SINGLE, ITEM_COUNT, END } PieceKind;

typedef struct TrpPiece {
    PieceKind kind;
    const TrpType *type; /* of a SINGLE, which is any value without parts or storage */
    union {
        const char *words; /* which last as long as the registry */
        struct {
            size_t start, length; /* in `strings` */
        };
        size_t count;
        TrpHandle handle;
        char bytes[TRP_LARGEST_SINGLE];
    } as;
} Piece;

/* One value on its way in, and how much more of it may be kept. */
typedef struct Copying {
    TrpReadings *readings;
    uint32_t last_piece;
    size_t bytes_left;
} Copying;

void trp_readings_clear(TrpReadings *readings) {
    readings->pieces.count = 0;
    trp_buffer_truncate(&readings->strings, 0);
}

void trp_readings_free(TrpReadings *readings) {
    trp_list_free(&readings->strings.allocator, &readings->pieces);
    trp_buffer_free(&readings->strings);
}

static void add_piece(TrpReadings *readings, Piece piece) {
    readings->strings.failed |=
        !trp_list_push(&readings->strings.allocator, &readings->pieces, piece);
}

static void add_words(TrpReadings *readings, const char *words) {
    add_piece(readings, (Piece){WORDS, .as.words = words});
}

static void add_string(Copying *copying, TrpString string, const char *quote) {
    TrpReadings *readings = copying->readings;
    const char *text = trp_text(string);
    size_t length = string.length < copying->bytes_left ? string.length : copying->bytes_left;
    while (length && length < string.length && (text[length] & 0xC0) == 0x80) {
        length--; /* back to the start of a character */
    }
    Piece piece = {STRING, .as.start = readings->strings.length};
    trp_buffer_append_text(&readings->strings, quote);
    trp_buffer_append(&readings->strings, text, length);
    trp_buffer_append_text(&readings->strings, length < string.length ? ELLIPSIS : "");
    trp_buffer_append_text(&readings->strings, quote);
    piece.as.length = readings->strings.length - piece.as.start;
    add_piece(readings, piece);
    copying->bytes_left -= length;
}

/* Leads up to the part at `index`. False if there is no room for it. */
static bool begin_part(const Copying *copying, uint32_t index) {
    TrpReadings *readings = copying->readings;
    bool has_room = readings->pieces.count < copying->last_piece && copying->bytes_left &&
                    !readings->strings.failed;
    if (index) {
        add_words(readings, ", ");
    }
    if (!has_room) {
        add_words(readings, ELLIPSIS);
    }
    return has_room;
}

/* Recurses only as deep as types nest. */
static void add_value(Copying *copying, const TrpType *type, const char *value, const char *quote) {
    TrpReadings *readings = copying->readings;
    if (type->kind == TRP_TYPE_STRING) {
        add_string(copying, *(const TrpString *)(const void *)value, quote);
    } else if (trp_type_is(type, TRP_HAS_TEXT_ | TRP_REFERS)) {
        Piece piece = {SINGLE, type, {0}};
        memcpy(piece.as.bytes, value, type->size);
        add_piece(readings, piece);
    } else {
        bool is_array = trp_type_has_items(type), is_cut = false;
        add_words(readings, is_array ? "[" : "{");
        TRP_EACH_PART (part, type, value) {
            if ((is_cut = !begin_part(copying, part.index))) {
                break;
            }
            if (part.member) {
                add_words(readings, part.member->name);
                add_words(readings, ": ");
            }
            add_value(copying, part.type, part.value, "\"");
        }
        add_words(readings, is_array ? "]" : "}");
        if (is_array && is_cut) {
            add_piece(readings,
                      (Piece){ITEM_COUNT, .as.count = trp_value_items(type, value).count});
        }
    }
}

void trp_readings_add(TrpReadings *readings, const TrpType *type, const void *value) {
    add_value(&(Copying){readings, readings->pieces.count + MOST_PIECES, MOST_STRING_BYTES}, type,
              value, "");
    add_piece(readings, (Piece){.kind = END});
}

static void write_single(const TrpStage *stage, const Piece *piece, TrpBuffer *text) {
    size_t before = text->length;
    bool refers = trp_type_is(piece->type, TRP_REFERS);
    if (refers) {
        trp_stage_address(stage, trp_resolve_(stage->world, piece->as.handle & ~TRP_UNFIT_), text);
    } else {
        trp_value_write(trp_registry(stage->world), piece->type, &piece->as, text);
    }
    if (text->length == before) {
        trp_buffer_append_text(text, refers && piece->as.handle ? "destroyed" : "none");
    }
}

json_t *trp_readings_text(const TrpReadings *readings, const TrpStage *stage, uint32_t *position) {
    if (readings->strings.failed) {
        return NULL;
    }
    TrpBuffer text = trp_editor_buffer(stage->editor);
    for (const Piece *piece; (piece = &readings->pieces.items[(*position)++])->kind != END;) {
        if (piece->kind == WORDS) {
            trp_buffer_append_text(&text, piece->as.words);
        } else if (piece->kind == STRING) {
            trp_buffer_append(&text, trp_buffer_text(&readings->strings) + piece->as.start,
                              piece->as.length);
        } else if (piece->kind == ITEM_COUNT) {
            trp_buffer_format(&text, " (%lu items)", (unsigned long)piece->as.count);
        } else {
            write_single(stage, piece, &text);
        }
    }
    json_t *json = trp_json_take(&text);
    trp_buffer_free(&text);
    return json;
}
