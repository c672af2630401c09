/* A stage: the objects that a request is about. For a prefab or a scene they stand in an inert
 * world, each matched with the elements that describe it. */
#ifndef TRP_REMOTE_STAGE_H
#define TRP_REMOTE_STAGE_H

#include "project/tree_write.h"
#include "remote/workspace.h"

typedef struct TrpStage {
    TrpEditor *editor;
    TrpEditorFile *file; /* NULL for the world that is playing, which has only the next two */
    TrpWorld *world;
    TrpObject *root; /* in play, the current scene; NULL if there is none */
    const TrpBaked *baked;
    TrpTreeWriter tree;
    struct TrpView *view; /* that knows this stage's actors, or NULL */
    /* For splices: each node's next among those of one declaration, or 0; and a bound on memory. */
    uint32_t *next_parts;
    size_t most_bytes;
    /* Edits have left `baked` with old values, or with its nodes out of tree order. */
    bool is_stale;
} TrpStage;

/* The file's stage, which lasts until the file is outdated. NULL with an error. */
TrpStage *trp_stage_of(TrpEditor *editor, TrpEditorFile *file);
/* The same, but not stale, for the tree writer and for all that counts on the order of nodes. */
TrpStage *trp_stage_fresh(TrpEditor *editor, TrpEditorFile *file);
/* One that the file does not keep, of a document and what that bakes to. */
TrpStage *trp_stage_create(TrpEditor *editor, TrpEditorFile *file, const TrpBaked *baked,
                           TrpDocument *document);
void trp_stage_free(TrpStage *stage);

/* Quietly NULL if there is none, or `address` is NULL. */
TrpObject *trp_stage_look_up(const TrpStage *stage, const char *address);
/* The same, with an error. */
TrpObject *trp_stage_find(const TrpStage *stage, const char *address);
/* Appends nothing for NULL. */
void trp_stage_address(const TrpStage *stage, const TrpObject *object, TrpBuffer *address);
json_t *trp_stage_address_json(const TrpStage *stage, const TrpObject *object);
/* {address, name, class} */
json_t *trp_stage_describe(const TrpStage *stage, const TrpObject *object);
/* Whether its name, address or class holds the text. `scratch` is working space. */
bool trp_stage_matches(const TrpStage *stage, const TrpObject *object, const char *search,
                       TrpBuffer *scratch);

/* NULL for a root. */
TrpObject *trp_stage_parent(const TrpStage *stage, const TrpObject *object);
/* The outermost instance that it came with, or itself. */
const TrpObject *trp_stage_owner(const TrpStage *stage, const TrpObject *object);
/* The id of the object's declaration, or of its instance's, from a scene's document. */
const char *trp_stage_declared_id(const TrpStage *stage, const TrpObject *object);
/* In tree order, starting with `object` NULL. Unless `enters`, it passes over what is below. */
TrpObject *trp_stage_next(const TrpStage *stage, const TrpObject *object, bool enters);
/* Whether it comes with a class, and is not declared in the stage's file. */
bool trp_stage_inherits(const TrpStage *stage, const TrpObject *object);

#define TRP_EACH_ON_STAGE(name, stage) \
    for (TrpObject *name = trp_stage_next(stage, NULL, true); name; \
         name = trp_stage_next(stage, name, true))

TRP_INLINE const char *trp_object_kind_name(const TrpObject *object) {
    return trp_is_a(TrpActor, object) ? "actor" : "component";
}

#endif
