/* Declaring every class again, and having every world follow: the part of a reload, or of opening a
 * later pack, that does not depend on where definitions come from. It is done whole or not at all,
 * and until its last step none of the game's code runs. */
#ifndef TRP_PREFAB_RENEWAL_H
#define TRP_PREFAB_RENEWAL_H

#include "prefab/prefab.h"
#include "reflect/redeclare.h"

/* The first member of a larger struct. Each call reports its own failure. */
typedef struct TrpRenewal {
    TrpRegistry *registry;
    bool
        changes_classes; /* otherwise only scenes have changed, and the next three are not called */
    /* Says which classes are renamed, with trp_redeclare_rename. */
    bool (*prepare)(struct TrpRenewal *renewal);
    /* Declares the new definitions along with those in the list, which have no file. */
    bool (*declare)(struct TrpRenewal *renewal, TrpDefinedList *list);
    /* The rest may be NULL. This one is a last chance to refuse the classes. */
    bool (*check)(struct TrpRenewal *renewal);
    /* Sets `*baked` if the scene itself has changed. */
    bool (*bake_scene)(struct TrpRenewal *renewal, const TrpBaked *former, TrpBaked **baked);
    /* After it has succeeded, just before the former classes' memory is freed. */
    void (*keep)(struct TrpRenewal *renewal);

    TrpRedeclaration redeclaration;
} TrpRenewal;

/* False, with an error that names `call`, unless every world is idle. Then it brings each to a safe
 * point. Call it first. */
bool trp_renewal_ready(TrpRegistry *registry, const char *call);
bool trp_renew(TrpRenewal *renewal);

#endif
