/* What every part of Troupe shares: memory, diagnostics, arrays, text and limits. */
#ifndef TROUPE_BASE_H
#define TROUPE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <troupe/language.h>

TRP_QUIET_MACROS_

#define TRP_VERSION "0.2.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define TRP_VISIBLE_ __attribute__((visibility("default")))
#else
#define TRP_VISIBLE_
#endif
/* For a game's own DLL or shared library: what it exports while it is built, and what its users
 * import. See TRP_EXPORTED_CLASS. */
#if defined(_WIN32)
#define TRP_EXPORT __declspec(dllexport)
#define TRP_IMPORT __declspec(dllimport)
#else
#define TRP_EXPORT TRP_VISIBLE_
#define TRP_IMPORT TRP_VISIBLE_
#endif
/* A game that uses the DLL defines TRP_SHARED, as CMake's troupe::shared does for it. */
#if defined(_WIN32) && defined(TRP_SHARED)
#define TRP_API __declspec(dllimport)
#else
#define TRP_API TRP_VISIBLE_
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define TRP_PRINTF_STYLE_ gnu_printf /* plain printf would mean Microsoft's, which has no %zu */
#else
#define TRP_PRINTF_STYLE_ printf
#endif
#if defined(__GNUC__)
#define TRP_PRINTF(format_at) __attribute__((format(TRP_PRINTF_STYLE_, format_at, format_at + 1)))
#define TRP_UNUSED __attribute__((unused))
#else
#define TRP_PRINTF(format_at)
#define TRP_UNUSED
#endif
#define TRP_INLINE static inline TRP_UNUSED

/* Hints to the compiler, for Troupe and its modules. */
#ifdef __GNUC__
#define TRP_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TRP_NEVER_INLINE static __attribute__((noinline))
#else
#define TRP_UNLIKELY(condition) (condition)
#define TRP_NEVER_INLINE static __declspec(noinline)
#endif

/* A header's declarations stand between these, after its includes, so that C++ can link to them. */
#ifdef __cplusplus
#define TRP_BEGIN_C extern "C" {
#define TRP_END_C }
#else
#define TRP_BEGIN_C
#define TRP_END_C
#endif

TRP_BEGIN_C

#define TRP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The version of the linked library, to compare with TRP_VERSION. */
TRP_API const char *trp_version(void);

/* Input past one of these limits is refused with TRP_LIMIT_EXCEEDED. */
enum {
    TRP_MAX_FILE_SIZE = 512 << 20,
    TRP_MAX_OBJECTS = 16777215,
    TRP_MAX_HIERARCHY_DEPTH = 4100, /* levels of actors below a scene or a prefab's root */
    TRP_MAX_NATIVE_DEPTH = 20,      /* levels of C classes, Object included */
    TRP_MAX_PREFAB_DEPTH = 256,     /* levels of prefabs that extend prefabs */
    TRP_MAX_CLASSES = 65000,
    TRP_MAX_TAGS = 65000,
    TRP_MAX_OBJECT_SIZE = 500 << 10,
    TRP_MAX_VALUE_DEPTH = 16 /* structs and arrays inside one another */
};

/* ---- Memory ---- */

/* `resize` allocates (block is NULL), frees (new_size is 0) or reallocates, aligned as malloc
 * does. It gives NULL when memory runs out. A zeroed allocator means the C library's. */
typedef struct TrpAllocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} TrpAllocator;

/* A growing array of any type. It owns its items: do not copy one by assignment. */
typedef struct TrpArray {
    void *items;
    uint32_t count, capacity;
} TrpArray;

/* A growing array of T, as in `TRP_ARRAY(float) weights;`. Zeroed, it is empty. */
#define TRP_ARRAY(T) \
    union { \
        TRP_ANONYMOUS_ struct { \
            T *items; \
            uint32_t count, capacity; \
        }; \
        TrpArray any; \
    }

/* Declares `item` as a pointer to each item in turn. The loop must not resize the array. */
#define TRP_EACH_ITEM(item, array) \
    for (TRP_TYPE_OF_((array).items[0]) *item = (array).items; \
         item && item < (array).items + (array).count; item++)

/* Growing text, always followed by a zero byte once anything was added. Start with
 * `TrpBuffer text = {0}`. When memory runs out `failed` is set and later additions do nothing,
 * so one check at the end is enough. */
typedef struct TrpBuffer {
    char *data;
    size_t length, capacity;
    bool failed;
    TrpAllocator allocator;
} TrpBuffer;

/* What these add must not lie in the buffer itself, which may move. */
TRP_API void trp_buffer_append(TrpBuffer *buffer, const void *bytes, size_t length);
TRP_API void trp_buffer_append_text(TrpBuffer *buffer, const char *text);
/* Not for floats, which printf writes in the host's locale. */
TRP_API void trp_buffer_format(TrpBuffer *buffer, const char *format, ...) TRP_PRINTF(2);
/* Room for `length` more bytes, or NULL. Pass what was written to trp_buffer_commit. */
TRP_API char *trp_buffer_reserve(TrpBuffer *buffer, size_t length);
TRP_API void trp_buffer_commit(TrpBuffer *buffer, size_t length);
TRP_API void trp_buffer_truncate(TrpBuffer *buffer, size_t length);
/* The text so far; never NULL. */
TRP_API const char *trp_buffer_text(const TrpBuffer *buffer);
TRP_API void trp_buffer_free(TrpBuffer *buffer);

/* Reads one character of zero-terminated UTF-8, and moves past it. 0 for bytes that are not UTF-8.
 */
TRP_API uint32_t trp_utf8_next(const char **text);

/* ---- Diagnostics ---- */

/* Every diagnostic, with the name that trp_code_name gives it. */
#define TRP_CODES(X) \
    X(TRP_OUT_OF_MEMORY, "out-of-memory") \
    X(TRP_LIMIT_EXCEEDED, "limit-exceeded") \
    X(TRP_BAD_CALL, "bad-call") \
    X(TRP_BAD_DECLARATION, "bad-declaration") \
    X(TRP_NOT_REGISTERED, "not-registered") \
    X(TRP_DUPLICATE_NAME, "duplicate-name") \
    X(TRP_MISSING_FUNCTION, "missing-function") \
    X(TRP_BAD_SIGNATURE, "bad-signature") \
    X(TRP_BAD_CAST, "bad-cast") \
    X(TRP_WRONG_CLASS, "wrong-class") \
    X(TRP_NOT_SPAWNABLE, "not-spawnable") \
    X(TRP_FORBIDDEN, "forbidden") \
    X(TRP_WRONG_OWNER, "wrong-owner") \
    X(TRP_DUPLICATE_COMPONENT, "duplicate-component") \
    X(TRP_NO_SCENE, "no-scene") \
    X(TRP_CYCLE, "cycle") \
    X(TRP_READ_FAILED, "read-failed") \
    X(TRP_WRITE_FAILED, "write-failed") \
    X(TRP_BAD_XML, "bad-xml") \
    X(TRP_BAD_DOCUMENT, "bad-document") \
    X(TRP_NEWER_VERSION, "newer-version") \
    X(TRP_BAD_VALUE, "bad-value") \
    X(TRP_BAD_ID, "bad-id") \
    X(TRP_DUPLICATE_ID, "duplicate-id") \
    X(TRP_DUPLICATE_SET, "duplicate-set") \
    X(TRP_FOREIGN_REFERENCE, "foreign-reference") \
    X(TRP_UNKNOWN_CLASS, "unknown-class") \
    X(TRP_UNKNOWN_PROPERTY, "unknown-property") \
    X(TRP_UNKNOWN_FUNCTION, "unknown-function") \
    X(TRP_UNKNOWN_MEMBER, "unknown-member") \
    X(TRP_UNKNOWN_ADDRESS, "unknown-address") \
    X(TRP_UNKNOWN_MARKUP, "unknown-markup") \
    X(TRP_RENAMED, "renamed") \
    X(TRP_CONVERTED, "converted") \
    X(TRP_BAD_MODULE, "bad-module") \
    X(TRP_BAD_IMPORT, "bad-import") \
    X(TRP_EDITED_BY_HAND, "edited-by-hand") \
    X(TRP_STALE_IMPORT, "stale-import") \
    X(TRP_MERGE_CONFLICT, "merge-conflict") \
    X(TRP_BAD_TAG, "bad-tag") \
    X(TRP_UNKNOWN_TAG, "unknown-tag") \
    X(TRP_BAD_QUERY, "bad-query") \
    X(TRP_UNKNOWN_STATE, "unknown-state") \
    X(TRP_DUPLICATE_FEATURE, "duplicate-feature") \
    X(TRP_CIRCULAR_WAIT, "circular-wait") \
    X(TRP_STALLED, "stalled") \
    X(TRP_BAD_SHAPE, "bad-shape") \
    X(TRP_BAD_NODE, "bad-node") \
    X(TRP_BAD_WIRE, "bad-wire") \
    X(TRP_POINTLESS_CAST, "pointless-cast") \
    X(TRP_GRAPH_FAULT, "graph-fault") \
    X(TRP_RUNAWAY, "runaway") \
    X(TRP_UNKNOWN_SCENE, "unknown-scene") \
    X(TRP_PEER_DROPPED, "peer-dropped")

#define TRP_CODE_MEMBER_(code, name) code,
typedef enum TrpCode { TRP_CODES(TRP_CODE_MEMBER_) } TrpCode;

/* An error means that the call failed. After a warning or a note it went on. */
typedef enum TrpSeverity { TRP_ERROR, TRP_WARNING, TRP_NOTE } TrpSeverity;

/* Lines and columns start at 1. NULL and 0 mean unknown. */
typedef struct TrpLocation {
    const char *file;
    uint32_t line, column;
} TrpLocation;

/* Its strings last only for the call that receives it. */
typedef struct TrpDiagnostic {
    TrpCode code;
    TrpSeverity severity;
    TrpLocation location;
    const char *message;
} TrpDiagnostic;

/* Where diagnostics go. A zeroed log prints them with trp_diagnostic_print. That is also where a
 * call reports a NULL world, registry, path or buffer when it has no other log to hand. */
typedef struct TrpLog {
    void (*write)(void *user, const TrpDiagnostic *diagnostic);
    void *user;
} TrpLog;

TRP_API const char *trp_code_name(TrpCode code);
/* Prints `file:line:column: error: message` on standard error. */
TRP_API void trp_diagnostic_print(const TrpDiagnostic *diagnostic);
/* Formats a message and sends it to `log`. Control characters in it become '?'. */
TRP_API void trp_report(const TrpLog *log, TrpSeverity severity, TrpCode code, TrpLocation location,
                        const char *format, ...) TRP_PRINTF(5);

/* Finds the known name nearest to a misspelt one. Start with `{.wanted = name}`. */
typedef struct TrpSuggestion {
    const char *wanted;
    size_t distance;
    char hint[160]; /* "; did you mean 'x'?" for the end of a message, or empty */
} TrpSuggestion;

TRP_API void trp_suggestion_offer(TrpSuggestion *suggestion, const char *known);

TRP_END_C

#endif
