/* What each type can do, as one row of traits and operations. The rows are in type_table.c.
 *
 * A value is one of four things: a text, a reference, a struct or an array. Code that handles any
 * value (files, saves, the hash, the editor) tells only those apart, asks the row about a text, and
 * visits the last two with TRP_EACH_PART. So it needs no change for a new type. */
#ifndef TRP_REFLECT_TYPE_TABLE_H
#define TRP_REFLECT_TYPE_TABLE_H

#include "reflect/registry.h"

/* These join the three in troupe/reflect.h. */
enum {
    TRP_PLAIN = 8,      /* its bytes are all there is to it: it owns and points to nothing */
    TRP_REFERS = 16,    /* it starts with a TrpHandle */
    TRP_REAL = 32,      /* its text is floating-point numbers */
    TRP_DISCRETE = 64,  /* a graph can switch on it */
    TRP_ROTATION = 128, /* a quaternion, which is shown as angles and has no arithmetic */
    TRP_SET = 256,      /* its items stand for themselves, and not for their positions */
    TRP_TRIMMED = 512   /* `parse` gets its text without the spaces around it */
};

/* Where a value's strings and arrays live. Outside a world, strings are interned and so need
 * neither copying nor freeing: that is why spawning can borrow them. */
typedef struct TrpStore {
    const TrpAllocator *allocator;
    TrpNames *names; /* NULL in a world */
} TrpStore;

typedef enum TrpParsed {
    TRP_PARSED,
    TRP_PARSED_UNKNOWN, /* it names a class, tag or enum member that is not here; warned about */
    TRP_PARSED_BAD      /* reported as an error */
} TrpParsed;

typedef struct TrpWrite {
    const TrpRegistry *registry;
    const TrpType *type;
    TrpBuffer *text; /* to append to */
} TrpWrite;

typedef struct TrpParse {
    const TrpLog *log;
    TrpRegistry *registry;
    TrpStore store;
    const TrpType *type;
    const char *text, *what; /* `what` names the property in messages */
    TrpLocation location;
} TrpParse;

/* An operation that a type has no use for is NULL. */
typedef struct TrpTypeOps {
    const char *field; /* which control the editor's page shows */
    uint32_t traits;
    const char *form; /* how to write one, for the error about a text that does not parse */

    /* With TRP_HAS_TEXT_. `parse` changes the value only if it succeeds. */
    void (*write)(const TrpWrite *write, const void *value);
    TrpParsed (*parse)(const TrpParse *parse, void *value);

    /* Makes zeroed bytes the value that a variable starts with. */
    void (*start)(void *zeroed);
    /* A graph's idea of equal, where that is not the same bits. */
    bool (*equal)(const TrpType *type, const void *a, const void *b);
    /* Quicker than hashing the text, and like it the same on every platform. */
    uint64_t (*hash)(const TrpType *type, const void *value, uint64_t seed);
    /* Puts right an array whose items were just read. False if memory runs out. */
    bool (*tidy)(const TrpAllocator *allocator, const TrpType *type, TrpArray *array);
    /* Adds a built-in type's `item` or `members`, as a registry first meets it. */
    bool (*complete)(TrpRegistry *registry, TrpType *type);
} TrpTypeOps;

/* No built-in type has more bytes, so that code can keep any single value on its stack. */
enum { TRP_LARGEST_SINGLE = 16 };

/* A type that files can name without declaring it. */
typedef struct TrpBuiltInType {
    const char *name;
    TrpTypeKind kind;
    uint32_t size, alignment;
    const TrpTypeOps *ops; /* NULL for the row of its kind */
    const TrpInfo *info;   /* its C type; if NULL, the first of a kind and size is used */
    bool is_rare;          /* the editor does not offer it for a new variable */
} TrpBuiltInType;

extern const TrpBuiltInType trp_built_ins[]; /* ends with a NULL name */
extern const TrpTypeOps trp_ops_of_kind[];   /* for a type that has no row of its own */

/* Reports that the text is not in the type's `form`, unless it `is_good`. */
TrpParsed trp_parsed_if(const TrpParse *parse, bool is_good);

TRP_INLINE bool trp_type_is(const TrpType *type, uint32_t any_of_traits) {
    return (type->traits_ & any_of_traits) != 0;
}

#endif
