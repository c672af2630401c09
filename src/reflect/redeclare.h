/* Declaring every class and type that is not written in C again, for live reload, in a way that
 * can be undone.
 *
 * Games and worlds hold pointers to classes, properties and functions, and handles hold class
 * numbers. So whatever is declared again under its old name is rebuilt where it stood. */
#ifndef TRP_REFLECT_REDECLARE_H
#define TRP_REFLECT_REDECLARE_H

#include "reflect/class.h"
#include "reflect/type.h"

/* A class as it was, with copies of the members that are about to be overwritten. */
typedef struct TrpFormerClass {
    TrpClass cls;
    TrpProperty *properties; /* all that it had, inherited ones too */
    TrpFunction *functions;
    void *defaults; /* NULL if it was not baked */
} TrpFormerClass;

typedef struct TrpFormerType {
    const TrpType *type;
    TrpTypeDeclaration declaration;
} TrpFormerType;

typedef struct TrpRedeclaration {
    TrpRegistry *registry;
    TrpArena arena;
    TrpFormerClass **former; /* by class number less one; NULL for a class in C */
    uint32_t class_count;
    TrpMap index;
    TrpArray journal;
    TrpArena declared;
    TRP_ARRAY(TrpFormerType) types; /* the structs and enums that definitions declared */
} TrpRedeclaration;

/* Takes those classes' names out of the registry. Afterwards, undo it or keep it. If this
 * fails, with an error, nothing has changed and there is nothing to end. */
bool trp_redeclare_begin(TrpRedeclaration *redeclaration, TrpRegistry *registry);
/* Lets a class called `name` take the place of one that was called by any of the `former_names`. */
bool trp_redeclare_rename(TrpRegistry *registry, const char *name, const char *former_names);
void trp_redeclare_undo(TrpRedeclaration *redeclaration);
/* Members that were not declared again stay safe to use, and do nothing. */
void trp_redeclare_keep(TrpRedeclaration *redeclaration);
/* After keeping it, once no object comes from the classes' former baked trees. */
void trp_redeclare_free(TrpRedeclaration *redeclaration);

TRP_INLINE const TrpFormerClass *trp_former_class(const TrpRedeclaration *redeclaration,
                                                  const TrpClass *cls) {
    return redeclaration && cls->number <= redeclaration->class_count
               ? redeclaration->former[cls->number - 1]
               : NULL;
}

/* What had that key before the redeclaration under way, or NULL. It is given out only once. */
void *trp_take_former(TrpRegistry *registry, uint64_t key);
/* Whether values of the two are laid out alike. What their references may lead to can differ. */
bool trp_types_alike(const TrpType *a, const TrpType *b);
bool trp_signatures_equal(const TrpFunction *a, const TrpFunction *b);

#endif
