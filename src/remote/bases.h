/* The prefabs that an object comes from, to which its overrides can be applied. */
#ifndef TRP_REMOTE_BASES_H
#define TRP_REMOTE_BASES_H

#include "remote/stage.h"

/* A prefab that gives the object, and so could set its properties in place of this file. */
typedef struct TrpBase {
    const TrpClass *prefab;
    uint32_t scope; /* the stage's node that is an instance of it */
    uint32_t node;  /* the object's, in the prefab */
} TrpBase;

typedef TRP_ARRAY(TrpBase) TrpBases;

/* Lists them in place of what it held, in the order in which they beat one another: a container
 * before what it nests. False with an error. */
bool trp_bases_find(const TrpStage *stage, const TrpObject *object, TrpBases *bases);
bool trp_base_has(const TrpBase *base, const TrpProperty *property);

#endif
