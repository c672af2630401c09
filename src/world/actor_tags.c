/* An actor's own gameplay tags. */
#include "world/internal.h"

bool trp_has_tag_(const TrpActor *actor, TrpTag tag) {
    return actor && trp_tags_has(trp_registry(actor)->tags, trp_actor_tags(actor), tag);
}

static bool may_change_tags(const TrpActor *actor) {
    return trp_class_of(TrpActor, actor).cls && trp_check_writable(&actor->super) &&
           trp_check_own(trp_world(actor), &actor->super, "changing the tags");
}

bool trp_add_tag_(TrpActor *actor, TrpTag tag) {
    return may_change_tags(actor) &&
           (tag.id <= trp_tag_count(trp_registry(actor)->tags) ||
            trp_error(trp_log_of(&actor->super), TRP_BAD_TAG, TRP_NOWHERE,
                      "that tag is not in this registry's dictionary")) &&
           (trp_tags_add(actor->super.kind_->allocator, &actor->tags_, tag) ||
            trp_owner_ran_out(&actor->super));
}

void trp_remove_tag_(TrpActor *actor, TrpTag tag) {
    if (may_change_tags(actor)) {
        trp_tags_remove(&actor->tags_, tag);
    }
}
