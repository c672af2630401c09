/* Making types. Each of these reports its own failure and gives NULL or false. */
#ifndef TRP_REFLECT_TYPE_H
#define TRP_REFLECT_TYPE_H

#include "reflect/type_table.h"

/* A string, a reference, a binding or a growing array, somewhere in a value. */
typedef struct TrpSlot {
    uint32_t offset;
    const TrpType *type;
} TrpSlot;

typedef struct TrpRange {
    uint32_t offset, size;
} TrpRange;

/* Of a struct or an enum that a definition declares. Both last until the next reload. */
typedef struct TrpTypeDeclaration {
    struct TrpDefined *defined;
    const void *defaults; /* of a struct */
} TrpTypeDeclaration;

/* A type with its structs and fixed arrays flattened, so that copying one walks two lists. */
typedef struct TrpPlan {
    TRP_ARRAY(TrpSlot) slots;
    TRP_ARRAY(uint32_t) capacities; /* where each string and growing array keeps its capacity */
    TRP_ARRAY(TrpRange) kept;       /* the bytes that are reflected and not transient */
    uint32_t depth;
    uint32_t nesting; /* of growing arrays alone */
    bool has_refs, has_storage;
    bool has_bounds; /* a member with a min or a max, at any depth */
    bool has_start;  /* likewise, a value that does not start as zeros */
    /* Likewise, a struct or an enum that a definition declares. A patch may change what its zeros
     * stand for, so a save leaves none of them out. */
    bool is_defined;
    TrpTypeDeclaration declaration;
} TrpPlan;

/* The owner, in an index key, of a type's former name. */
enum { TRP_FORMER_TYPE_NAMES = 2 };

bool trp_type_plan(TrpRegistry *registry, const TrpAllocator *storage, TrpType *type);
/* As trp_type_named, but tells an unknown name from a failure. The first is reported in `context`,
 * and gives true with a NULL type. False, with an error, if the type cannot be made. */
bool trp_type_look_up(TrpRegistry *registry, const char *name, const TrpDiagnosticContext *context,
                      const TrpType **found);
/* Gives the registry's type of that name if it has one; otherwise adds a copy of `type`. */
const TrpType *trp_type_keep(TrpRegistry *registry, TrpType type);
/* A lasting copy with its plan, which no name finds. */
const TrpType *trp_type_make(TrpRegistry *registry, TrpType type);
bool trp_check_type_depth(const TrpLog *log, const char *name, size_t depth, TrpLocation location);
/* Makes room at the end of a struct for a member of that type, and gives its offset. */
uint32_t trp_type_place(TrpType *whole, const TrpType *type);
/* Interns the text, unless it is NULL. */
bool trp_keep_text(TrpRegistry *registry, const char **text);
bool trp_property_intern(TrpRegistry *registry, TrpProperty *property);
/* A lasting copy, its strings included. */
TrpProperty *trp_property_keep(TrpRegistry *registry, TrpProperty property);
/* The same for the members of a struct. */
const TrpProperty *const *trp_properties_keep(TrpRegistry *registry, const TrpProperty *properties,
                                              size_t count);

/* NULL unless a built-in type has that name. */
const TrpBuiltInType *trp_built_in_named(const char *name);
const TrpType *trp_type_of_built_in(TrpRegistry *registry, const TrpBuiltInType *built_in);
/* The built-in type whose C type is `info`, which may be NULL; or else one of that kind and size.
 */
const TrpType *trp_type_built_in(TrpRegistry *registry, TrpTypeKind kind, size_t size,
                                 const TrpInfo *info);
/* `kind` is TRP_TYPE_REF or TRP_TYPE_CLASS. */
const TrpType *trp_type_referring(TrpRegistry *registry, TrpTypeKind kind, const TrpClass *cls);
/* A growing array if `fixed_count` is 0. */
const TrpType *trp_type_array(TrpRegistry *registry, const TrpType *item, uint32_t fixed_count);
/* `location` is for the error about a type that cannot be a key. */
const TrpType *trp_type_map(TrpRegistry *registry, const TrpType *key, const TrpType *value,
                            const TrpDiagnosticContext *context);
/* An event whose listeners take `signature`'s parameters, or the first few of them. */
const TrpType *trp_type_event(TrpRegistry *registry, const char *name, TrpFunction signature);

typedef struct TrpParameter {
    const char *name;
    const TrpType *type;
    const char *was; /* former names, or NULL */
    bool is_bounded;
    double min, max;
} TrpParameter;

/* Fills in a function's parameters and result, laid out as a C struct of them would be. */
bool trp_function_lay_out(TrpRegistry *registry, TrpFunction *function,
                          const TrpParameter *parameters, size_t count, const TrpType *result);
/* Whether `listener` can be called with the block of `signature`, which may be NULL for none. */
bool trp_function_can_listen(const TrpFunction *listener, const TrpFunction *signature);
/* Whether a value of type `from` is, byte for byte, also a valid `to`. */
bool trp_type_accepts(const TrpType *to, const TrpType *from);

#endif
