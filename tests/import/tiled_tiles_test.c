/* Tile layers: every encoding, infinite maps, and data that does not fit its size. */
#include "tiled_level.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

typedef enum Form { XML, CSV, BASE64, ZLIB, GZIP, ZSTD, FORM_COUNT } Form;

static const char *const attributes[] = {"",
                                         "encoding='csv'",
                                         "encoding='base64'",
                                         "encoding='base64' compression='zlib'",
                                         "encoding='base64' compression='gzip'",
                                         "encoding='base64' compression='zstd'"};

static void add_base64(TrpBuffer *text, const uint8_t *bytes, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < length; at += 3) {
        size_t left = length - at;
        uint32_t bits = (uint32_t)bytes[at] << 16 | (left > 1 ? bytes[at + 1] << 8 : 0) |
                        (left > 2 ? bytes[at + 2] : 0);
        for (size_t i = 0; i < 4; i++) {
            trp_buffer_append(text, i <= left ? &digits[bits >> (18 - 6 * i) & 63] : "=", 1);
        }
    }
}

/* `cut` bytes are left off the end of the binary forms. */
static void add_cells(TrpBuffer *text, Form form, const uint32_t *cells, size_t count, size_t cut) {
    size_t length = count * 4, room = length + length / 8 + 256;
    uint8_t *bytes = malloc(room), *packed = malloc(room);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(cells[i / 4] >> i % 4 * 8);
    }
    for (size_t i = 0; form <= CSV && i < count; i++) {
        trp_buffer_format(text, form == XML ? "<tile gid='%u'/>" : i ? ",\r\n%u" : "%u", cells[i]);
    }
    if (form == BASE64) {
        add_base64(text, bytes, length - cut);
    } else if (form == ZSTD) {
        add_base64(text, packed, ZSTD_compress(packed, room, bytes, length, 1) - cut);
    } else if (form > BASE64) {
        z_stream stream = {.next_in = bytes,
                           .avail_in = (uInt)length,
                           .next_out = packed,
                           .avail_out = (uInt)room};
        deflateInit2(&stream, 1, Z_DEFLATED, form == GZIP ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        add_base64(text, packed, stream.total_out - cut);
        deflateEnd(&stream);
    }
    free(bytes);
    free(packed);
}

/* The data starts on line 2. */
static const char *write_map(TrpBuffer *text, Form form, int width, int height,
                             const uint32_t *cells, size_t count, size_t cut) {
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text, MAP_START "\n<layer id='1' width='%d' height='%d'><data %s>\n  ", width,
                      height, attributes[form]);
    add_cells(text, form, cells, count, cut);
    trp_buffer_append_text(text, "\n</data></layer></map>");
    return text->data;
}

static const TrpTiledTileLayer *layer_of(const Level *level) {
    return trp_component(TrpTiledTileLayer, level_actor(level, "l1"));
}

static uint32_t bits_at(const TrpTiledTileLayer *layer, int32_t x, int32_t y) {
    TrpTiledTile tile = trp_tile_at(layer, x, y);
    return tile.gid | (uint32_t)tile.flip_horizontal << 31 | (uint32_t)tile.flip_vertical << 30 |
           (uint32_t)tile.flip_diagonal << 29 | (uint32_t)tile.turn_120 << 28;
}

TEST(every_encoding_gives_every_cell_back) {
    enum { WIDTH = 97, HEIGHT = 65, COUNT = WIDTH * HEIGHT };
    /* A cell takes another digit past 63 different tiles, and past 4,095. */
    const uint32_t varieties[] = {1, 63, 64, 4095, 4096, 6000};
    uint32_t *cells = malloc(COUNT * sizeof *cells);
    TrpBuffer text = {0};
    uint64_t seed = 23;
    for (Form form = 0; form < FORM_COUNT; form++) {
        for (size_t v = 0; v < TRP_COUNT(varieties); v++) {
            for (uint32_t i = 0; i < COUNT; i++) {
                uint32_t gid = i < varieties[v] ? i + 1 : random_below(&seed, varieties[v] + 1);
                cells[i] = gid | gid << 28;
            }
            Level level;
            level_start(&level);
            level_load_quietly(&level, write_map(&text, form, WIDTH, HEIGHT, cells, COUNT, 0));
            const TrpTiledTileLayer *layer = layer_of(&level);
            assert_true(layer->width == WIDTH && layer->height == HEIGHT);
            for (int y = -1; y <= HEIGHT; y++) {
                for (int x = -1; x <= WIDTH; x++) {
                    bool inside = x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
                    assert_int_equal(bits_at(layer, x, y), inside ? cells[y * WIDTH + x] : 0);
                }
            }
            level_end(&level);
        }
    }
    trp_buffer_free(&text);
    free(cells);
}

TEST(an_infinite_map_has_cells_anywhere) {
    static const int32_t corners[][2] = {{500000000, -7}, {-33, -1}, {-1, 31}};
    static const uint32_t cells[] = {1, 2, 3, 0, 5, 6};
    for (Form form = 0; form < FORM_COUNT; form++) {
        TrpBuffer text = {0};
        trp_buffer_format(&text,
                          "<map infinite='1'><tileset firstgid='1'/>"
                          "<layer id='2' width='9' height='9'><data %s/></layer>"
                          "<layer id='1' width='9' height='9'><data %s>\n",
                          attributes[form], attributes[form]);
        for (size_t i = 0; i < TRP_COUNT(corners); i++) {
            trp_buffer_format(&text, "<chunk x='%d' y='%d' width='3' height='2'>", corners[i][0],
                              corners[i][1]);
            add_cells(&text, form, cells, TRP_COUNT(cells), 0);
            trp_buffer_append_text(&text, "</chunk>\n");
        }
        trp_buffer_append_text(&text, "</data></layer></map>");
        Level level;
        level_start(&level);
        level_load_quietly(&level, text.data);
        const TrpTiledTileLayer *layer = layer_of(&level);
        assert_true(layer->left == -33 && layer->top == -7);
        assert_true(layer->width == 500000036 && layer->height == 40);
        for (size_t i = 0; i < TRP_COUNT(corners); i++) {
            for (int j = 0; j < 6; j++) {
                assert_int_equal(bits_at(layer, corners[i][0] + j % 3, corners[i][1] + j / 3),
                                 cells[j]);
            }
        }
        assert_int_equal(bits_at(layer, INT32_MIN, INT32_MAX), 0);
        assert_int_equal(bits_at(NULL, 0, 0), 0);
        trp_buffer_free(&text);
        level_end(&level);
    }
}

TEST(a_large_layer_stays_compact) {
    enum { SIDE = 1024, COUNT = SIDE * SIDE };
    uint32_t *cells = malloc(COUNT * sizeof *cells);
    TrpBuffer text = {0};
    uint64_t seed = 1;
    for (int varied = 0; varied < 2; varied++) {
        for (size_t i = 0; i < COUNT; i++) {
            cells[i] = 1 + (varied ? random_below(&seed, 60) : 0);
        }
        Level level;
        level_start(&level);
        level_load_quietly(&level, write_map(&text, ZSTD, SIDE, SIDE, cells, COUNT, 0));
        assert_in_range(level.prefab_size, 0, COUNT * varied + COUNT / 6);
        assert_int_equal(bits_at(layer_of(&level), SIDE - 1, SIDE - 1), cells[COUNT - 1]);
        level_end(&level);
    }
    trp_buffer_free(&text);
    free(cells);
}

#define LAYER(data) MAP_START "\n<layer width='2' height='1'><data " data "</data></layer></map>"

TEST(data_that_does_not_fit_is_refused) {
    static const uint32_t cells[] = {1, 2, 3, 4, 5};
    TrpBuffer text = {0};
    for (Form form = 0; form < FORM_COUNT; form++) {
        for (size_t count = 0; count <= 5; count += count == 3 ? 2 : 1) {
            expect_refusal(write_map(&text, form, 2, 2, cells, count, 0), TRP_BAD_IMPORT, 2);
        }
        if (form >= BASE64) {
            expect_refusal(write_map(&text, form, 2, 2, cells, 4, 1), TRP_BAD_IMPORT, 2);
        }
        expect_refusal(write_map(&text, form, 100000, 100000, cells, 4, 0), TRP_LIMIT_EXCEEDED, 2);
        expect_refusal(write_map(&text, form, -2, -2, cells, 4, 0), TRP_BAD_IMPORT, 2);
    }
    trp_buffer_free(&text);
    expect_refusal(LAYER("encoding='csv'>1,,2"), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='csv'>1,-2"), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='csv'>1,4294967296"), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='hex'>0102"), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='base64'>AQAAAAIA*AAA="), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='base64' compression='lzma'>AQAAAAIAAAA="), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='base64' compression='zlib'>AQAAAAIAAAA="), TRP_BAD_IMPORT, 2);
    expect_refusal(LAYER("encoding='base64' compression='zstd'>AQAAAAIAAAA="), TRP_BAD_IMPORT, 2);
}

static void *resize_within_a_megabyte(void *user, void *block, size_t old_size, size_t new_size) {
    Probe *probe = user;
    assert_in_range(probe->bytes + new_size, 0, 1 << 20);
    return probe_allocator(probe).resize(probe, block, old_size, new_size);
}

TEST(a_bomb_is_refused_before_it_is_stored) {
    enum { COUNT = 2 << 20 };
    uint32_t *cells = malloc(COUNT * sizeof *cells);
    for (size_t i = 0; i < COUNT; i++) {
        cells[i] = 1;
    }
    const int sides[] = {4, 8000};
    TrpBuffer text = {0};
    Scratch scratch = scratch_create();
    for (size_t i = 0; i < 2 * TRP_COUNT(sides); i++) {
        Probe probe = {0};
        TrpImportOptions options = {
            .files = {.allocator = {resize_within_a_megabyte, &probe}, .log = probe_log(&probe)}};
        write_map(&text, i % 2 ? ZSTD : ZLIB, sides[i / 2], sides[i / 2], cells, COUNT, 0);
        assert_null(trp_import_tiled(scratch_write(&scratch, "a.tmx", text.data), NULL, &options));
        assert_reported(&probe, TRP_BAD_IMPORT);
        assert_int_equal(probe.bytes, 0);
    }
    scratch_remove(&scratch);
    trp_buffer_free(&text);
    free(cells);
}

TEST(a_tile_past_its_tileset_is_kept_with_a_warning) {
    Level level;
    level_start(&level);
    assert_true(level_load(&level, LAYER("encoding='csv'>100001,100002,")));
    assert_int_equal(assert_reported(&level.probe, TRP_BAD_IMPORT)->line, 2);
    assert_int_equal(level.probe.warnings, 1);
    assert_int_equal(bits_at(layer_of(&level), 1, 0), 100002);
    level_end(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_every_cell_back),
        cmocka_unit_test(an_infinite_map_has_cells_anywhere),
        cmocka_unit_test(a_large_layer_stays_compact),
        cmocka_unit_test(data_that_does_not_fit_is_refused),
        cmocka_unit_test(a_bomb_is_refused_before_it_is_stored),
        cmocka_unit_test(a_tile_past_its_tileset_is_kept_with_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
