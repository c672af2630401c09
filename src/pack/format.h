/* The bytes of a pack. docs/shipping.md describes them in full.
 *
 *     header      magic, version, size, checksum of the rest
 *     files       for each: its kind, path, name, former names, and contents
 *     contents    a TrpDefinition, as a struct; a scene's tree follows it item by item
 *     struct      a bit for each row of its table that is not zero, and then those fields
 *
 * A file's contents depend on no other file, so they can be left unread until they are wanted. */
#ifndef TRP_PACK_FORMAT_H
#define TRP_PACK_FORMAT_H

#include "base/bytes.h"
#include "definition/fields.h"

#define TRP_PACK_MAGIC "\x89TPK\r\n\x1A\n"
enum { TRP_PACK_VERSION = 1, TRP_PACK_MAGIC_SIZE = 8, TRP_PACK_HEADER_SIZE = 24 };

/* A pack's flags. */
enum { TRP_PACK_STANDS_ALONE = 1 }; /* it was checked with no other, and lists classes in order */

/* Tags and settings are definitions too, with a value for each of their elements. */
typedef enum TrpPackedKind {
    TRP_PACKED_SETTINGS,
    TRP_PACKED_TAGS,
    TRP_PACKED_SCENE,
    TRP_PACKED_PREFAB,     /* whose declaration can wait, since only its own name leads to it */
    TRP_PACKED_CLASS,      /* any other class, or an interface */
    TRP_PACKED_VALUE_TYPE, /* it declares a name, but no class */
    TRP_PACKED_KIND_COUNT
} TrpPackedKind;

/* The strings and the contents lie in the pack. */
typedef struct TrpPackedFile {
    const char *path, *name, *was; /* the last two may be empty */
    const void *contents;
    uint32_t size;
    TrpPackedKind kind;
} TrpPackedFile;

typedef TRP_ARRAY(TrpPackedFile) TrpPackedFiles;

/* A text starts with a varint, whose two lowest bits give its form. */
enum {
    TRP_TEXT_PLAIN,      /* the rest is its length; its bytes and a zero byte follow */
    TRP_TEXT_REMEMBERED, /* the same, and it joins the file's list of texts */
    TRP_TEXT_REPEATED,   /* the rest is its index in that list */
    TRP_TEXT_FLOATS,     /* the rest is how many floats follow; it is how those are written */
    TRP_TEXT_FORM_BITS = 2
};

/* A longer text is written out each time, so a small pack cannot stand for a vast one. */
enum { TRP_LONGEST_REMEMBERED = 128 };

/* ---- Writing (write.c): check the buffer's `failed` once, at the end ---- */

TrpPackedKind trp_packed_kind_of(const TrpDefinition *definition);
/* Appends a file's contents. */
void trp_pack_write_contents(TrpBuffer *contents, TrpPackedKind kind,
                             const TrpDefinition *definition);
/* Appends a whole pack. */
void trp_pack_write(TrpBuffer *pack, uint32_t flags, const TrpPackedFile *files, size_t count);

/* ---- Reading (read.c): each call reports its own failure ---- */

/* Checks the pack, and adds its files to the list. */
bool trp_pack_read(const TrpRegistry *registry, const char *name, const void *bytes, size_t size,
                   uint32_t *flags, TrpPackedFiles *files);

/* Reads one file's contents. The definition borrows its strings from the pack. */
typedef struct TrpUnpacker {
    TrpTreeReader tree; /* for a scene */
    TrpRegistry *registry;
    TrpArena *arena; /* for lists */
    /* If set, it hears of each text that could name a class. */
    void (*on_text)(void *user, const char *text);
    void *user;

    TrpByteReader bytes;
    const char *path;
    TRP_ARRAY(const char *) texts;
    uint32_t line, depth, structs_left;
    bool ran_out, is_newer;
    TrpTreeItem item; /* the last that `tree` gave */
    TRP_ARRAY(TrpLiteral) values;
    TRP_ARRAY(TrpFloats) floats;
} TrpUnpacker;

/* Fill in `registry` and `arena` first, and free the unpacker even if this fails. A scene's tree is
 * left for `defined->tree_reader`. */
bool trp_unpack(TrpUnpacker *unpacker, const TrpPackedFile *file, TrpDefined *defined);
void trp_unpacker_free(TrpUnpacker *unpacker);

#endif
