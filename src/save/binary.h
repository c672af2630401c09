/* A difference as a binary save. docs/file-formats.md describes the bytes. */
#ifndef TRP_SAVE_BINARY_H
#define TRP_SAVE_BINARY_H

#include "base/bytes.h"
#include "world/restore.h"

#include <troupe/binary_save.h>

/* As in PNG, these bytes show a transfer that changed line ends or dropped the top bit. */
#define TRP_SAVE_MAGIC "\x89TSV\r\n\x1A\n"
enum { TRP_SAVE_MAGIC_SIZE = sizeof TRP_SAVE_MAGIC - 1, TRP_BINARY_SAVE_VERSION = 1 };
enum { TRP_MAX_SAVE_HEADER = 64 + TRP_MAX_SAVE_TITLE };

/* Items of a list are each led by flags, which say which of their fields follow. */
enum {
    TRP_DATUM_NEXT = 1,
    TRP_DATUM_TEXT = 2,
    TRP_DATUM_TARGET = 4,
    TRP_DATUM_AWAY = 8,
    TRP_DATUM_CHILDREN = 16,
    TRP_DATUM_BYTES = 32
};
enum {
    TRP_RECORD_NEXT = 1 << 0,
    TRP_RECORD_VALUES = 1 << 1,
    TRP_RECORD_PLACE = 1 << 2,
    TRP_RECORD_DESTROYED = 1 << 3,
    TRP_RECORD_TIMERS = 1 << 4,
    TRP_RECORD_VERSIONS = 1 << 5,
    TRP_RECORD_NAME = 1 << 6,
    TRP_RECORD_HOME = 1 << 7,
    TRP_RECORD_LINEAGE = 1 << 8,
    TRP_RECORD_UNKNOWN = 1 << 9,
    TRP_RECORD_DEFERRED = 1 << 10,
    TRP_RECORD_DISPLACED = 1 << 11,
    TRP_RECORD_TRANSIENT = 1 << 12
};
enum { TRP_ENTRY_NEXT = 1, TRP_ENTRY_CHILDREN = 2, TRP_ENTRY_VALUES = 4 };
enum {
    TRP_INSTANCE_ACTOR = 1,
    TRP_INSTANCE_REQUESTED = 2,
    TRP_INSTANCE_SLOTS = 4,
    TRP_INSTANCE_RECORDS = 8
};

/* A string is one of the first two, or else the third plus its number among the new ones. */
enum { TRP_STRING_NULL, TRP_STRING_NEW, TRP_STRING_FIRST };

/* Numbers and vectors are saved as their bytes. All else goes by its text, and so by names. */
TRP_INLINE bool trp_is_saved_as_bytes(TrpTypeKind kind) {
    return kind == TRP_TYPE_BOOL || kind == TRP_TYPE_INT || kind == TRP_TYPE_UINT ||
           kind == TRP_TYPE_FLOAT || kind == TRP_TYPE_VECTOR;
}

/* Each of these is false with an error. */

/* The difference's levels are described. On failure the buffer is as long as it was. */
bool trp_binary_write(const TrpRegistry *registry, const TrpDifference *difference,
                      TrpBuffer *bytes);
typedef struct TrpSaveRequest {
    const char *title; /* may be NULL */
    int64_t saved_at;
    const TrpActor *root; /* of a partial save, or NULL */
    uint64_t ticket;
} TrpSaveRequest;

/* The same for an idle world, which it captures as it writes. */
bool trp_binary_save(TrpWorld *world, TrpSaveRequest request, TrpBuffer *bytes);
/* Fills a difference that was just started and has its `path`. It borrows from the bytes. */
bool trp_binary_read(TrpRegistry *registry, const void *bytes, size_t size,
                     TrpDifference *difference);

/* ---- header.c ---- */

void trp_header_begin(TrpBuffer *bytes, const TrpDifference *difference, bool is_partial);
/* After the body. The file starts at `start` in the buffer. */
void trp_header_end(TrpBuffer *bytes, size_t start);
/* Unless `body` is NULL it checks the whole file, and gives what follows the header. */
bool trp_header_read(const void *bytes, size_t size, const TrpLog *log, const char *path,
                     TrpSaveLabel *label, TrpByteReader *body);

#endif
