/* Structural edits that touch only a few elements of a scene, and so cost the same in any size of
 * scene. They take objects that the scene itself declares, and that no override moves.
 *
 * Each gives the method's result. NULL means that the edit is not local, or is wrong: the caller
 * then takes it back and makes it with the tree writer, which reports any mistake. */
#ifndef TRP_REMOTE_SPLICE_LOCAL_EDITS_H
#define TRP_REMOTE_SPLICE_LOCAL_EDITS_H

#include "remote/call.h"
#include "remote/refactor/notes.h"

/* `name` and `position` may be NULL. */
json_t *trp_local_add(TrpStage *stage, const TrpClass *cls, const TrpActor *parent,
                      const char *name, const TrpVec3 *position);
json_t *trp_local_rename(TrpStage *stage, TrpObject *object, const char *name);

/* No object may lie below another. */
json_t *trp_local_delete(TrpStage *stage, const TrpObjects *objects, TrpNotes *notes);
/* This one gives only the addresses of the copies. */
json_t *trp_local_duplicate(TrpStage *stage, const TrpObjects *objects, const json_t *names);
/* `before` may be NULL. */
json_t *trp_local_reparent(TrpStage *stage, const TrpObjects *objects, TrpActor *parent,
                           const TrpObject *before);

#endif
