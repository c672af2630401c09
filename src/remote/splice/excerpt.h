/* A few of a scene's actors, copied into a scene of their own. Baking that gives them the values
 * that they would get in the whole scene, at the cost of those few. */
#ifndef TRP_REMOTE_SPLICE_EXCERPT_H
#define TRP_REMOTE_SPLICE_EXCERPT_H

#include "remote/stage.h"

/* How much of an actor's element is copied. */
typedef enum TrpExtent {
    TRP_COPY_WHOLE = 1,
    TRP_COPY_ALONE, /* with its components and its overrides, but no other actor */
    TRP_COPY_STUB   /* the same with no values, for others to refer to */
} TrpExtent;

typedef struct TrpExcerpted {
    TrpElement *original;
    TrpExtent extent;
} TrpExcerpted;

/* Start with `{.stage = stage}`. */
typedef struct TrpExcerpt {
    TrpStage *stage;
    TrpDocument *document;
    TRP_ARRAY(TrpExcerpted) declarations; /* all that were copied, components too */
    TrpMap ids;                           /* the hashes of theirs */
    TrpBaked *baked;
} TrpExcerpt;

/* These fail, and need not say why, if the actors cannot be told apart from the rest. */

/* It does nothing for an actor that it has already. */
bool trp_excerpt_add(TrpExcerpt *excerpt, TrpElement *actor, TrpExtent extent);
/* Adds stubs for all that the actors refer to, and then bakes and checks them. */
bool trp_excerpt_bake(TrpExcerpt *excerpt);
void trp_excerpt_free(TrpExcerpt *excerpt);

/* The stage's part that has the address's first id, or NULL. */
TrpPart *trp_declared_part(const TrpStage *stage, const char *address);

#endif
