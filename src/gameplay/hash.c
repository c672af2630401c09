/* The gameplay layer's part of the state hash: the same facts that a save holds. */
#include "world/hash.h"

#include "gameplay/saving.h"
#include "gameplay/state.h"

static void add_fact(void *user, const TrpGameplayFact *fact) {
    TrpHasher *hasher = user;
    const TrpTagDictionary *tags = hasher->world->registry->tags;
    trp_hash_whole(hasher, fact->kind);
    trp_hash_object(hasher, fact->object);
    trp_hash_object(hasher, fact->actor);
    trp_hash_text(hasher, fact->actor_class ? fact->actor_class->name : NULL);
    trp_hash_text(hasher, fact->component_class ? fact->component_class->name : NULL);
    trp_hash_text(hasher, fact->feature);
    trp_hash_text(hasher, fact->function);
    trp_hash_text(hasher, fact->state.id ? trp_tag_name(tags, fact->state) : NULL);
    trp_hash_whole(hasher, fact->count);
}

void trp_gameplay_hash(const TrpWorld *world, TrpHasher *hasher) {
    trp_gameplay_visit(world, add_fact, hasher);
}
