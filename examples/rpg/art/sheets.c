/* Writes the art as PNG files, with a palette and no compression. The game itself reads none. */
#include "art.h"

#include <string.h>
#include <troupe/files.h>

enum { COLUMNS = 8, MOST_ROWS = 8, WIDTH = COLUMNS * PICTURE_SIZE, INKS = 128 };

typedef struct Sheet {
    uint8_t lines[MOST_ROWS * PICTURE_SIZE][1 + WIDTH]; /* each starts with its filter: none */
    int count;
} Sheet;

static void add_picture(Sheet *sheet, Picture picture) {
    int top = sheet->count / COLUMNS * PICTURE_SIZE, left = sheet->count % COLUMNS * PICTURE_SIZE;
    for (int y = 0; y < PICTURE_SIZE; y++) {
        memcpy(&sheet->lines[top + y][1 + left], picture.inks[y], PICTURE_SIZE);
    }
    sheet->count++;
}

static void add_number(TrpBuffer *bytes, uint32_t number) {
    uint8_t big_endian[] = {number >> 24, number >> 16 & 255, number >> 8 & 255, number & 255};
    trp_buffer_append(bytes, big_endian, sizeof big_endian);
}

/* Empties `body`. */
static void add_chunk(TrpBuffer *file, const char *type, TrpBuffer *body) {
    add_number(file, (uint32_t)body->length);
    size_t start = file->length;
    trp_buffer_append_text(file, type);
    trp_buffer_append(file, trp_buffer_text(body), body->length);
    uint32_t crc = UINT32_MAX;
    for (size_t i = start; i < file->length; i++) {
        crc ^= (uint8_t)file->data[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        }
    }
    add_number(file, ~crc);
    trp_buffer_truncate(body, 0);
}

/* A zlib stream of one stored block. */
static void add_pixels(TrpBuffer *body, const uint8_t *pixels, uint16_t size) {
    uint8_t start[] = {0x78, 1, 1, size & 255, size >> 8, ~size & 255, 255 - (size >> 8)};
    trp_buffer_append(body, start, sizeof start);
    trp_buffer_append(body, pixels, size);
    uint32_t sum = 1, sum_of_sums = 0;
    for (int i = 0; i < size; i++) {
        sum = (sum + pixels[i]) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    add_number(body, sum_of_sums << 16 | sum);
}

static bool write_sheet(const Sheet *sheet, const char *folder, const char *name) {
    int height = (sheet->count + COLUMNS - 1) / COLUMNS * PICTURE_SIZE;
    TrpBuffer file = {0}, body = {0}, path = {0};
    trp_buffer_append_text(&file, "\x89PNG\r\n\x1A\n");
    add_number(&body, WIDTH);
    add_number(&body, (uint32_t)height);
    trp_buffer_append(&body, "\10\3\0\0", 5); /* a byte for each pixel, from a palette */
    add_chunk(&file, "IHDR", &body);
    for (int ink = 0; ink < INKS; ink++) {
        Color color = ink_color((char)ink);
        trp_buffer_append(&body, (uint8_t[]){color.red, color.green, color.blue}, 3);
    }
    add_chunk(&file, "PLTE", &body);
    trp_buffer_append(&body, "", 1); /* the first ink is clear */
    add_chunk(&file, "tRNS", &body);
    add_pixels(&body, (const uint8_t *)sheet->lines, (uint16_t)(height * (1 + WIDTH)));
    add_chunk(&file, "IDAT", &body);
    add_chunk(&file, "IEND", &body);
    trp_path_join(&path, folder, name);
    bool written = !file.failed && !body.failed && !path.failed &&
                   trp_file_write(path.data, file.data, file.length, NULL);
    trp_buffer_free(&file);
    trp_buffer_free(&body);
    trp_buffer_free(&path);
    return written;
}

static bool write_drawings(const Drawing *drawing, const char *folder, const char *name) {
    Sheet sheet = {0};
    for (; drawing->name && sheet.count < COLUMNS * MOST_ROWS; drawing++) {
        add_picture(&sheet, picture_of(drawing));
    }
    return write_sheet(&sheet, folder, name);
}

bool write_sheets(const char *folder) {
    Sheet tiles = {0};
    for (int id = 0; id < TILE_COUNT; id++) {
        add_picture(&tiles, tile_picture(id));
    }
    return write_sheet(&tiles, folder, "tiles.png") &&
           write_drawings(creatures, folder, "creatures.png") &&
           write_drawings(things, folder, "things.png");
}
