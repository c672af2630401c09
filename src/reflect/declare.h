/* What a C table's describing function is given. Higher layers add table entries with it. */
#ifndef TRP_REFLECT_DECLARE_H
#define TRP_REFLECT_DECLARE_H

#include "reflect/class.h"

/* A TRP_FUNCTION_WAS entry, which may stand before its function's. */
typedef struct TrpFormerNames {
    const char *name, *was;
} TrpFormerNames;

struct TrpDeclaring {
    TrpRegistry *registry;
    const TrpInfo *info;
    TrpClass *cls;       /* when describing a class or an interface */
    const TrpType *type; /* otherwise, the outcome */
    bool failed;         /* set it after reporting; later entries then do nothing */
    bool tick_parallel;  /* as this class's own table has it */
    /* If an entry sets this, it runs after the class's last entry, and reports its own failure. */
    bool (*finish)(TrpClass *cls);
    TRP_ARRAY(TrpFormerNames) renamed; /* from the registry's arena */
    TRP_ARRAY(TrpRunsOnInfo) routed;   /* the same */
};

/* One registration, whole or not at all: `declare` names classes and makes types, and then each new
 * class is described and given its defaults. */
typedef bool TrpDeclarer(TrpRegistry *registry, const void *user);
bool trp_register_with(TrpRegistry *registry, TrpDeclarer *declare, const void *user);

/* During a registration: the class, which may not have been described yet, or the type. */
TrpClass *trp_declare_class(TrpRegistry *registry, const TrpInfo *info);
const TrpType *trp_declare_type(TrpRegistry *registry, const TrpInfo *info);
/* Runs a class's table, after its parent's, unless that has been done. */
bool trp_describe_class(TrpClass *cls);
/* After a table's last entry: gives its functions their former names. */
bool trp_declare_former_names(TrpDeclaring *declaring);
/* The same for where they run. */
bool trp_declare_routes(TrpDeclaring *declaring);
/* Makes a callable of a table's function that takes only its object. `info` is that table's. */
bool trp_native_callable(TrpRegistry *registry, const TrpInfo *info, TrpAnyFunction *function,
                         TrpCallable *callable);

#endif
