/* Tile data in every encoding, decoded a piece at a time so that its size is never trusted. */
#include "import/source/encodings.h"
#include "import/tiled/map.h"
#include "xml/tree.h"

#include <inttypes.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { PIECE_CELLS = 512, CELL_BYTES = 4 };
typedef enum Encoding { ENCODING_XML, ENCODING_CSV, ENCODING_BASE64 } Encoding;
typedef enum Compression { UNCOMPRESSED, WITH_GZIP, WITH_ZLIB, WITH_ZSTD } Compression;

typedef struct Decoder {
    Importer *importer;
    SourceNode block;
    uint64_t expected, count;
    TiledSink *sink;
    void *user;
    uint8_t bytes[PIECE_CELLS * CELL_BYTES];
    size_t byte_count; /* that are waiting to make up a cell */
} Decoder;

#define damaged(decoder, format, ...) \
    importer_error((decoder)->importer, (decoder)->block, \
                   "the tile data " format "; save the map again in Tiled, or restore it", \
                   __VA_ARGS__)

static bool put_cells(Decoder *decoder, const uint32_t *cells, size_t count) {
    decoder->count += count;
    if (decoder->count > decoder->expected) {
        return damaged(decoder, "holds more than the %" PRIu64 " cells of its width and height",
                       decoder->expected);
    }
    return !decoder->sink || decoder->sink(decoder->user, cells, count);
}

/* Takes the `added` bytes that were just put after those waiting. */
static bool put_bytes(Decoder *decoder, size_t added) {
    uint32_t cells[PIECE_CELLS];
    size_t total = decoder->byte_count + added, count = total / CELL_BYTES;
    const uint8_t *at = decoder->bytes;
    for (size_t i = 0; i < count; i++, at += CELL_BYTES) {
        cells[i] = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    }
    decoder->byte_count = total % CELL_BYTES;
    memmove(decoder->bytes, at, decoder->byte_count);
    return put_cells(decoder, cells, count);
}

static bool read_plain(Decoder *decoder, const char *bytes, size_t length) {
    for (size_t at = 0; at < length; at += sizeof decoder->bytes) {
        size_t piece = length - at < sizeof decoder->bytes ? length - at : sizeof decoder->bytes;
        memcpy(decoder->bytes, bytes + at, piece);
        if (!put_bytes(decoder, piece)) {
            return false;
        }
    }
    return true;
}

static bool read_deflated(Decoder *decoder, const char *bytes, size_t length) {
    enum { ZLIB_OR_GZIP = 15 + 32 };
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)length};
    int result = inflateInit2(&stream, ZLIB_OR_GZIP);
    while (result == Z_OK && importer_ok(decoder->importer)) {
        size_t room = sizeof decoder->bytes - decoder->byte_count;
        stream.next_out = decoder->bytes + decoder->byte_count;
        stream.avail_out = (uInt)room;
        result = inflate(&stream, Z_NO_FLUSH);
        put_bytes(decoder, room - stream.avail_out);
    }
    const char *why = stream.msg        ? stream.msg
                      : stream.avail_in ? "bytes follow it"
                                        : "it is cut off";
    inflateEnd(&stream);
    return importer_memory(decoder->importer, result != Z_MEM_ERROR) &&
           ((result == Z_STREAM_END && !stream.avail_in) ||
            damaged(decoder, "cannot be decompressed: %s", why));
}

static bool read_zstd(Decoder *decoder, const char *bytes, size_t length) {
    ZSTD_DStream *stream = ZSTD_createDStream();
    ZSTD_inBuffer input = {bytes, length, 0};
    size_t result = 1;
    bool going = importer_memory(decoder->importer, stream);
    while (going) {
        ZSTD_outBuffer output = {decoder->bytes + decoder->byte_count,
                                 sizeof decoder->bytes - decoder->byte_count, 0};
        result = ZSTD_decompressStream(stream, &output, &input);
        going = !ZSTD_isError(result) && put_bytes(decoder, output.pos) &&
                (input.pos < input.size || (result && output.pos == output.size));
    }
    ZSTD_freeDStream(stream);
    return importer_memory(decoder->importer,
                           ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation) &&
           (!result || damaged(decoder, "cannot be decompressed: %s",
                               ZSTD_isError(result) ? ZSTD_getErrorName(result) : "it is cut off"));
}

static bool decode_base64(Decoder *decoder, TrpBuffer *text) {
    const char *fault = trp_base64_decode(text);
    return !fault || damaged(decoder, "is not base64 at '%.12s'", fault);
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t') {
        text++;
    }
    return text;
}

static bool read_csv(Decoder *decoder, const char *text) {
    for (text = skip_spaces(text); *text;) {
        const char *end = text;
        uint64_t number = 0;
        for (; *end >= '0' && *end <= '9' && number <= UINT32_MAX; end++) {
            number = number * 10 + (uint64_t)(*end - '0');
        }
        const char *next = skip_spaces(end);
        if (end == text || number > UINT32_MAX || (*next && *next != ',')) {
            return damaged(decoder, "has '%.12s' as cell %" PRIu64 ", not a gid and a comma", text,
                           decoder->count + 1);
        }
        if (!put_cells(decoder, &(uint32_t){(uint32_t)number}, 1)) {
            return false;
        }
        text = skip_spaces(next + (*next == ','));
    }
    return true;
}

static void read_elements(Decoder *decoder) {
    SOURCE_EACH(decoder->importer, tile, decoder->block) {
        uint32_t cell = (uint32_t)trp_source_whole(decoder->importer, tile, "gid", 0, UINT32_MAX);
        put_cells(decoder, &cell, source_is(tile, "tile"));
    }
}

bool trp_tiled_decode(Importer *importer, SourceNode data, SourceNode block, uint64_t expected,
                      TiledSink *sink, void *user) {
    static const char *const encodings[] = {"xml", "csv", "base64", NULL};
    static const char *const compressions[] = {"none", "gzip", "zlib", "zstd", NULL};
    Encoding encoding = (Encoding)trp_source_choice(importer, data, "encoding", encodings);
    Compression compression =
        (Compression)trp_source_choice(importer, data, "compression", compressions);
    Decoder decoder = {importer, block, expected, .sink = sink, .user = user};
    TrpBuffer *text = &importer->long_value;
    trp_buffer_truncate(text, 0);
    trp_element_text(block.element, text);
    if (!importer_memory(importer, !text->failed) || !importer_ok(importer)) {
        return false;
    }
    if (encoding == ENCODING_XML) {
        read_elements(&decoder);
    } else if (encoding == ENCODING_CSV) {
        read_csv(&decoder, trp_buffer_text(text));
    } else if (decode_base64(&decoder, text)) {
        (compression == UNCOMPRESSED ? read_plain
         : compression == WITH_ZSTD  ? read_zstd
                                    : read_deflated)(&decoder, trp_buffer_text(text), text->length);
    }
    if (decoder.count != expected || decoder.byte_count) {
        return damaged(&decoder,
                       "holds %" PRIu64 " cells%s, where its width and height make %" PRIu64,
                       decoder.count, decoder.byte_count ? " and a part of one" : "", expected);
    }
    return importer_ok(importer);
}
