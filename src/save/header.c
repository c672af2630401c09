/* The header of a binary save, and the checksums that guard it and the body. Later versions must
 * keep the header as it is, so that any build can say that a save is newer. */
#include "save/binary.h"

enum { SIZE_OFFSET = TRP_SAVE_MAGIC_SIZE + 2 * sizeof(uint32_t), IS_PARTIAL = 1 };

bool trp_is_binary_save(const void *bytes, size_t size) {
    return bytes && size && memcmp(bytes, TRP_SAVE_MAGIC, size < 4 ? size : 4) == 0;
}

void trp_header_begin(TrpBuffer *bytes, const TrpDifference *difference, bool is_partial) {
    trp_put_bytes(bytes, TRP_SAVE_MAGIC, TRP_SAVE_MAGIC_SIZE);
    trp_put_u32(bytes, TRP_BINARY_SAVE_VERSION);
    trp_put_u32(bytes, is_partial ? IS_PARTIAL : 0);
    trp_put_u64(bytes, 0); /* the size, and at the end the checksum, are filled in later */
    trp_put_u64(bytes, (uint64_t)difference->saved_at);
    trp_put_bytes(bytes, &difference->time, sizeof difference->time);
    trp_put_text(bytes, difference->title ? difference->title : "");
    trp_put_u64(bytes, 0);
}

void trp_header_end(TrpBuffer *bytes, size_t start) {
    if (bytes->failed) {
        return;
    }
    char *file = bytes->data + start;
    uint64_t size = bytes->length - start + sizeof size;
    memcpy(file + SIZE_OFFSET, &size, sizeof size);
    TrpByteReader reader = trp_byte_reader(file, bytes->length - start);
    trp_take_bytes(&reader, SIZE_OFFSET + 3 * sizeof(uint64_t));
    trp_take_text(&reader);
    size_t checked = (size_t)((const char *)reader.at - file), header = checked + sizeof(uint64_t);
    uint64_t checksum = trp_checksum(file, checked);
    memcpy(file + checked, &checksum, sizeof checksum);
    trp_put_u64(bytes, trp_checksum(file + header, bytes->length - start - header));
}

static const char *what_it_is_instead(const void *bytes, size_t size) {
    return trp_is_binary_save(bytes, size)
               ? "the save is damaged at its start, as by a copy that took it for text"
           : memchr(bytes, '<', size < 8 ? size : 8)
               ? "this is a text save; load it with trp_world_load, or convert it with `troupe "
                 "convert`"
               : "this is not a Troupe save";
}

bool trp_header_read(const void *bytes, size_t size, const TrpLog *log, const char *path,
                     TrpSaveLabel *label, TrpByteReader *body) {
    TrpLocation file = {.file = path};
    TrpByteReader reader = trp_byte_reader(bytes, size);
    if (size && memcmp(bytes, TRP_SAVE_MAGIC,
                       size < TRP_SAVE_MAGIC_SIZE ? size : TRP_SAVE_MAGIC_SIZE) != 0) {
        return trp_error(log, TRP_BAD_DOCUMENT, file, "%s", what_it_is_instead(bytes, size));
    }
    trp_take_bytes(&reader, TRP_SAVE_MAGIC_SIZE);
    uint32_t version = trp_take_u32(&reader), flags = trp_take_u32(&reader);
    uint64_t whole_size = trp_take_u64(&reader);
    TrpSaveLabel read = {.saved_at = (int64_t)trp_take_u64(&reader),
                         .is_partial = flags & IS_PARTIAL};
    trp_take_into(&reader, &read.world_time, sizeof read.world_time);
    const char *title = trp_take_text(&reader);
    size_t checked = size - trp_bytes_left(&reader);
    uint64_t checksum = trp_take_u64(&reader);
    if (reader.failed && size < TRP_MAX_SAVE_HEADER && (size < whole_size || !whole_size)) {
        return trp_error(log, TRP_BAD_DOCUMENT, file, "the save is cut short, after %llu bytes",
                         (unsigned long long)size);
    }
    if (reader.failed || checksum != trp_checksum(bytes, checked) ||
        strlen(title) > TRP_MAX_SAVE_TITLE || !version) {
        return trp_error(log, TRP_BAD_DOCUMENT, file,
                         "the save is damaged: its header does not match its checksum");
    }
    memcpy(read.title, title, strlen(title));
    *label = read;
    if (!body) {
        return true;
    }
    if (version > TRP_BINARY_SAVE_VERSION) {
        return trp_error(log, TRP_NEWER_VERSION, file,
                         "the save has version %lu, and this build reads up to %d; load it with a "
                         "newer one",
                         (unsigned long)version, TRP_BINARY_SAVE_VERSION);
    }
    if (size != whole_size || trp_bytes_left(&reader) < sizeof checksum) {
        return trp_error(log, TRP_BAD_DOCUMENT, file, "the save is %s: it has %llu bytes, not %llu",
                         size < whole_size ? "cut short" : "damaged", (unsigned long long)size,
                         (unsigned long long)whole_size);
    }
    *body = trp_byte_reader(reader.at, trp_bytes_left(&reader) - sizeof checksum);
    memcpy(&checksum, body->end, sizeof checksum);
    return checksum == trp_checksum(body->at, trp_bytes_left(body)) ||
           trp_error(log, TRP_BAD_DOCUMENT, file,
                     "the save is damaged: its contents do not match their checksum");
}
