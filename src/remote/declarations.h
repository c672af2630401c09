/* Telling how far an edit to a prefab reaches. */
#ifndef TRP_REMOTE_DECLARATIONS_H
#define TRP_REMOTE_DECLARATIONS_H

#include <troupe/document.h>

/* Each includes those before it. */
typedef enum TrpLikeness {
    TRP_UNLIKE,
    TRP_SAME_CLASS,   /* by its names, its options, its base and its interfaces */
    TRP_SAME_MEMBERS, /* though not their defaults, nor its tree */
    TRP_SAME_OBJECTS  /* so only the insides of its graphs can differ */
} TrpLikeness;

TrpLikeness trp_prefabs_compare(const TrpDocument *one, const TrpDocument *other);

#endif
