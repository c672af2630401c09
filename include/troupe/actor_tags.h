/* Counting an actor's tags, and hearing of their changes. actor.h has trp_add_tag and trp_has_tag.
 *
 * An actor has a tag while that is added, or has been pushed more often than popped. The two ways
 * are independent: trp_remove_tag takes back no push, and trp_pop_tag no added tag. When a tag
 * comes or goes, the `tag_changed` hooks of the actor and of its components hear of it, and then
 * systems. docs/tags.md has the manual. */
#ifndef TROUPE_ACTOR_TAGS_H
#define TROUPE_ACTOR_TAGS_H

#include <troupe/events.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* False, with an error, if it cannot be counted. */
#define trp_push_tag(actor, tag) trp_push_tag_(TRP_UP_(TrpActor, actor), tag)
/* Takes back one push, and says whether there was one. */
#define trp_pop_tag(actor, tag) trp_pop_tag_(TRP_UP_(TrpActor, actor), tag)
/* How many pushes of exactly this tag hold, plus one if it is added. */
#define trp_count_tag(actor, tag) trp_count_tag_(TRP_UP_(TrpActor, actor), tag)

TRP_LIBRARY_TYPE(TrpTagChange);
TRP_EVENT(TrpTagChanged, (TrpTag, tag), (bool, present));

/* Passes its actor's changes on to other objects:
 *
 *     trp_bind(TrpTagChanged, &trp_tag_events(hero)->changed, self, "on_tag"); */
TRP_LIBRARY_CLASS(TrpTagEvents, TrpComponent);
struct TrpTagEvents {
    TRP_EXTENDS(TrpTagEvents, TrpComponent);
    TrpTagChanged changed;
};

/* The actor's, which is added if it has none. NULL if that fails. */
#define trp_tag_events(actor) trp_tag_events_(TRP_UP_(TrpActor, actor))

/* ==== What the macros above are made of ==== */

TRP_API bool trp_push_tag_(TrpActor *actor, TrpTag tag);
TRP_API bool trp_pop_tag_(TrpActor *actor, TrpTag tag);
TRP_API int trp_count_tag_(const TrpActor *actor, TrpTag tag);
TRP_API TrpTagEvents *trp_tag_events_(TrpActor *actor);

TRP_END_C

#endif
