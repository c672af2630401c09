/* The classes and types that a binding declares. Each gets a descriptor at run time, so the rest of
 * the library takes it for one that is written in C. Every call here reports its own failure. */
#ifndef TRP_FLAT_DECLARED_H
#define TRP_FLAT_DECLARED_H

#include "flat/arguments.h"
#include "graph/model.h"
#include "reflect/declare.h"
#include "reflect/type.h"

typedef TRP_ARRAY(TrpFlatDefault) TrpDefaultTexts;

typedef struct TrpDeclaredClass {
    TrpInfo info;
    const TrpFlatDeclaration *declaration; /* only while trp_flat_declare runs */
    uint32_t level;                        /* among a kind's `ancestors` */
    uint32_t fields_offset;
    TrpDefaultTexts defaults;
    const struct TrpKeptCallback *migrate, *shape_solid, *shape_parts; /* its own, or NULL */
} TrpDeclaredClass;

/* The `describe` of each. */
void trp_describe_declared_class(TrpDeclaring *declaring);

/* NULL for any other class. */
TRP_INLINE TrpDeclaredClass *trp_declared_class(const TrpClass *cls) {
    return cls->info && cls->info->describe == trp_describe_declared_class
               ? (TrpDeclaredClass *)cls->info
               : NULL;
}

#define trp_refuse_declaration(registry, ...) \
    trp_error(&(registry)->log, TRP_BAD_DECLARATION, TRP_NOWHERE, __VA_ARGS__)

/* ---- Parts of a declaration ---- */

/* These two refuse what a file declares, since a reload may change it or take it away. */
const TrpClass *trp_native_class(TrpRegistry *registry, const char *name);
const TrpType *trp_native_type(TrpRegistry *registry, const char *name);
/* All but its offset, its default and its on_change. `owner` is a name, for errors. */
bool trp_read_flat_property(TrpRegistry *registry, const char *owner, const TrpFlatProperty *flat,
                            TrpProperty *property);
/* Gives `function` its parameters and its result. */
bool trp_read_flat_signature(TrpRegistry *registry, const TrpFlatFunction *flat,
                             TrpFunction *function);
/* A struct, an event or an enum. */
bool trp_declare_flat_type(TrpRegistry *registry, const TrpFlatDeclaration *declaration);

/* ---- Callbacks ---- */

/* Makes a callable of one of `cls`'s callbacks. `function` is NULL for an on_change. */
bool trp_flat_callable(TrpClass *cls, TrpFlatCallback flat, const TrpFunction *function,
                       TrpCallable *callable);
bool trp_add_flat_hook(TrpDeclaring *declaring, const TrpFlatOverride *hook);
bool trp_add_flat_feature(TrpDeclaring *declaring, const TrpFlatFeature *feature);
/* Gives a default object the kind of shape that its class's own hooks make, if they make one. */
bool trp_set_flat_shape_kind(TrpObject *defaults);
/* The `apply` of each class, for its features' handlers. */
void trp_apply_flat_handler(TrpAnyFunction *handler, TrpObject *self);

#endif
