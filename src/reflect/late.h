/* Classes that have their numbers already, but are declared only when they are first asked for. So
 * opening a pack costs almost nothing for each prefab, and yet loops over objects, which go by
 * class number, run in the same order as with a project's files.
 *
 * Until then the class's entry in `classes` is a placeholder with no name and no members. */
#ifndef TRP_REFLECT_LATE_H
#define TRP_REFLECT_LATE_H

#include "reflect/class.h"

typedef struct TrpLateClasses {
    /* The number that is kept for that name, or 0. It takes no lock. */
    uint32_t (*number_of)(const struct TrpLateClasses *late, const char *name, size_t length);
    /* Declares that class, or all of them for 0, and those that they name. The lock is held. */
    bool (*declare)(struct TrpLateClasses *late, uint32_t number);
    TrpClass placeholder;
    bool is_declaring;
    uint32_t waiting, failures; /* counts of placeholders, and of declarations that failed */
} TrpLateClasses;

/* The number of a class with that name that waits to be declared, or 0. Hold the lock. */
uint32_t trp_late_number(const TrpRegistry *registry, const char *name);
/* As the index's entry for a class's present name, for a registry that has late classes. */
const TrpClass *trp_late_find(const TrpRegistry *registry, const char *name);
/* As trp_names_find. A class's name is interned only as it is declared, so this declares it. */
const char *trp_late_name(const TrpRegistry *registry, const char *text, size_t length);
/* For code that must meet every class. False with an error. */
bool trp_late_declare_all(const TrpRegistry *registry);
/* For a rollback that takes a class out of the index: a late one waits again. */
void trp_late_forget(TrpRegistry *registry, TrpClass *cls);

#endif
