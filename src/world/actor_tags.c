/* Adding, removing and counting an actor's own gameplay tags. */
#include "world/actor_tags.h"

/* From this many tags on, adding one asks the ledger in place of searching the list. */
enum { MANY_TAGS = 64 };

bool trp_has_tag_(const TrpActor *actor, TrpTag tag) {
    return actor && trp_tags_has(trp_registry(actor)->tags, trp_actor_tags(actor), tag);
}

/* ---- The ledger ---- */

static TrpTagLedger *ledger_of(const TrpActor *actor) {
    const TrpWorld *world = trp_live_world(actor);
    const TrpExtras *extras = world ? trp_extras_of(world, &actor->super) : NULL;
    return extras ? extras->tags : NULL;
}

static uint64_t holds_of(const TrpTagLedger *ledger, TrpTag tag) {
    const TrpMapEntry *entry = tag.id ? trp_map_find(&ledger->holds, tag.id) : NULL;
    return entry ? entry->number : 0;
}

static void release(const TrpAllocator *allocator, TrpTagLedger *ledger) {
    trp_tags_free(allocator, &ledger->known);
    trp_map_free(allocator, &ledger->holds);
}

void trp_tag_ledger_free(TrpWorld *world, TrpTagLedger *ledger) {
    if (ledger) {
        release(&world->allocator, ledger);
        trp_delete(&world->allocator, ledger);
    }
}

/* Added tags must be appended first. */
static bool append(const TrpAllocator *allocator, TrpTagLedger *ledger, TrpTag tag,
                   uint64_t holds) {
    ledger->added_count += holds & TRP_TAG_ADDED;
    return trp_list_push(allocator, &ledger->known, tag) &&
           trp_map_set_number(allocator, &ledger->holds, tag.id, holds);
}

/* A ledger of `tags`, with the holds in `like`; or if that is NULL, with each of them added. */
static TrpTagLedger *make_ledger(TrpWorld *world, const TrpTags *tags, const TrpTagLedger *like) {
    TrpTagLedger *ledger = trp_new(&world->allocator, TrpTagLedger);
    bool done = ledger != NULL;
    TRP_EACH_ITEM (tag, *tags) {
        done = done && (!tag->id || append(&world->allocator, ledger, *tag,
                                           like ? holds_of(like, *tag) : TRP_TAG_ADDED));
    }
    if (!done) {
        trp_tag_ledger_free(world, ledger);
    }
    return done ? ledger : NULL;
}

bool trp_tag_ledger_copy(TrpWorld *world, TrpTagLedger **copy, const TrpTagLedger *ledger) {
    return (*copy = make_ledger(world, &ledger->known, ledger)) != NULL;
}

/* NULL, with an error, if memory runs out. */
static TrpTagLedger *open_ledger(TrpActor *actor) {
    TrpWorld *world = trp_world(actor);
    TrpExtras *extras = trp_extras_add(world, &actor->super);
    if (!extras || (!extras->tags && !(extras->tags = make_ledger(world, &actor->tags_, NULL)))) {
        (void)trp_owner_ran_out(&actor->super);
        return NULL;
    }
    return extras->tags;
}

/* Moves the tag to the part of the list that its holds put it in, or out of the list. */
static bool set_holds(TrpActor *actor, TrpTagLedger *ledger, TrpTag tag, uint64_t holds) {
    const TrpAllocator *allocator = actor->super.kind_->allocator;
    TrpTags *lists[] = {&ledger->known, &actor->tags_};
    uint64_t before = holds_of(ledger, tag);
    size_t room = ledger->known.count + 1u;
    if (holds && !(trp_list_reserve(allocator, lists[0], room) &&
                   trp_list_reserve(allocator, lists[1], room) &&
                   trp_map_set_number(allocator, &ledger->holds, tag.id, holds))) {
        return trp_owner_ran_out(&actor->super);
    }
    if (!holds) {
        trp_map_remove(&ledger->holds, tag.id);
    }
    if (before && holds && (before & TRP_TAG_ADDED) == (holds & TRP_TAG_ADDED)) {
        return true;
    }
    trp_log_change(&actor->super, TRP_LOGGED_TAGS);
    ledger->added_count -= before & TRP_TAG_ADDED;
    for (size_t i = 0; i < TRP_COUNT(lists); i++) {
        if (before) {
            trp_tags_remove(lists[i], tag);
        }
        uint32_t at = holds & TRP_TAG_ADDED ? ledger->added_count : lists[i]->count;
        if (holds && trp_any_insert(allocator, &lists[i]->any, at, 1, sizeof tag)) {
            lists[i]->items[at] = tag;
        }
    }
    ledger->added_count += holds & TRP_TAG_ADDED;
    return true;
}

TrpTags trp_added_tags(const TrpActor *actor) {
    const TrpTagLedger *ledger = ledger_of(actor);
    TrpTags added = actor->tags_;
    added.count = ledger && ledger->added_count < added.count ? ledger->added_count : added.count;
    return added;
}

/* ---- One tag at a time ---- */

static bool follow_assignment(TrpActor *actor, TrpTagLedger *ledger, bool was_read);

/* trp_array_push and the like can reach `tags` through trp_property_at, and run no on_change. */
static bool catch_up(TrpActor *actor) {
    TrpTagLedger *ledger = ledger_of(actor);
    return !ledger || ledger->known.count == actor->tags_.count ||
           follow_assignment(actor, ledger, true);
}

static bool may_change(TrpActor *actor, TrpTag tag) {
    return trp_class_of(TrpActor, actor).cls && trp_check_writable(&actor->super) &&
           trp_check_own(trp_world(actor), &actor->super, "changing the tags") && catch_up(actor) &&
           (tag.id <= trp_tag_count(trp_registry(actor)->tags) ||
            trp_error(trp_log_of(&actor->super), TRP_BAD_TAG, TRP_NOWHERE,
                      "that tag is not in this registry's dictionary"));
}

static void tell(TrpActor *actor, TrpTag tag, bool present) {
    if (trp_live_world(actor)) {
        trp_log_change(&actor->super, TRP_LOGGED_TAGS);
        trp_tag_change_note(actor, tag, present);
        trp_tag_changes_tell(trp_world(actor));
    }
}

static bool change_holds(TrpActor *actor, TrpTagLedger *ledger, TrpTag tag, uint64_t holds) {
    uint64_t before = holds_of(ledger, tag);
    bool done = holds == before || set_holds(actor, ledger, tag, holds);
    if (done && !holds != !before) {
        tell(actor, tag, holds != 0);
    }
    return done;
}

bool trp_add_tag_(TrpActor *actor, TrpTag tag) {
    if (!may_change(actor, tag)) {
        return false;
    }
    TrpWorld *world = trp_live_world(actor);
    if (world && actor->tags_.count >= MANY_TAGS && !trp_in_parallel(world) &&
        !open_ledger(actor)) {
        return false;
    }
    TrpTagLedger *ledger = ledger_of(actor);
    if (ledger && tag.id) {
        return change_holds(actor, ledger, tag, holds_of(ledger, tag) | TRP_TAG_ADDED);
    }
    uint32_t count = actor->tags_.count;
    bool done = trp_tags_add(actor->super.kind_->allocator, &actor->tags_, tag);
    if (actor->tags_.count != count) {
        tell(actor, tag, true);
    }
    return done || trp_owner_ran_out(&actor->super);
}

void trp_remove_tag_(TrpActor *actor, TrpTag tag) {
    if (!may_change(actor, (TrpTag){0})) {
        return;
    }
    TrpTagLedger *ledger = ledger_of(actor);
    if (ledger) {
        change_holds(actor, ledger, tag, holds_of(ledger, tag) & ~(uint64_t)TRP_TAG_ADDED);
    } else if (trp_tags_remove(&actor->tags_, tag)) {
        tell(actor, tag, false);
    }
}

static void push_later(TrpWorld *world, TrpObject *actor, void *tag) {
    (void)world;
    trp_push_tag_((TrpActor *)actor, *(TrpTag *)tag);
}

static void pop_later(TrpWorld *world, TrpObject *actor, void *tag) {
    (void)world;
    trp_pop_tag_((TrpActor *)actor, *(TrpTag *)tag);
}

bool trp_push_tag_(TrpActor *actor, TrpTag tag) {
    TrpWorld *world = trp_live_world(actor);
    if (trp_in_parallel(world)) {
        return trp_queue_copy(world, push_later, &actor->super, &tag, sizeof tag);
    }
    if (!may_change(actor, tag)) {
        return false;
    }
    if (!world || !tag.id) {
        return trp_error(trp_log_of(&actor->super), TRP_BAD_CALL, TRP_NOWHERE, "%s",
                         world ? "the null tag cannot be pushed"
                               : "a default object's tags are not counted; use trp_add_tag");
    }
    if (trp_tag_counts_are_fixed(world)) {
        return true;
    }
    TrpTagLedger *ledger = open_ledger(actor);
    return ledger &&
           (holds_of(ledger, tag) / TRP_TAG_PUSH < TRP_MOST_PUSHES ||
            trp_error(trp_world_log(world), TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                      "%s has been pushed too often to count",
                      trp_tag_name(world->registry->tags, tag))) &&
           change_holds(actor, ledger, tag, holds_of(ledger, tag) + TRP_TAG_PUSH);
}

bool trp_pop_tag_(TrpActor *actor, TrpTag tag) {
    TrpWorld *world = trp_live_world(actor);
    if (trp_in_parallel(world)) {
        return trp_queue_copy(world, pop_later, &actor->super, &tag, sizeof tag);
    }
    TrpTagLedger *ledger = ledger_of(actor);
    return ledger && catch_up(actor) && holds_of(ledger, tag) >= TRP_TAG_PUSH &&
           (trp_tag_counts_are_fixed(world) ||
            change_holds(actor, ledger, tag, holds_of(ledger, tag) - TRP_TAG_PUSH));
}

int trp_count_tag_(const TrpActor *actor, TrpTag tag) {
    const TrpTagLedger *ledger = ledger_of(actor);
    uint64_t holds =
        ledger ? holds_of(ledger, tag) : trp_tags_has_exact(trp_actor_tags(actor), tag);
    return (int)(holds / TRP_TAG_PUSH + (holds & TRP_TAG_ADDED));
}

bool trp_tags_load_pushes(TrpActor *actor, TrpTag tag, uint32_t count) {
    TrpTagLedger *ledger = open_ledger(actor);
    if (!ledger) {
        return false;
    }
    uint64_t holds = holds_of(ledger, tag), room = TRP_MOST_PUSHES - holds / TRP_TAG_PUSH;
    return set_holds(actor, ledger, tag, holds + (count < room ? count : room) * TRP_TAG_PUSH);
}

/* ---- All at once ---- */

/* Takes `tags` as the added ones, and brings back those that are pushed. A list that was read from
 * `tags` holds the pushed ones too; with `was_read`, that does not make them added. */
static bool follow_assignment(TrpActor *actor, TrpTagLedger *ledger, bool was_read) {
    const TrpAllocator *allocator = actor->super.kind_->allocator;
    TrpTagLedger next = {0};
    bool done = true;
    TRP_EACH_ITEM (tag, actor->tags_) {
        uint64_t holds = holds_of(ledger, *tag);
        if (tag->id && !holds_of(&next, *tag) && !(was_read && holds && !(holds & TRP_TAG_ADDED))) {
            done = done && append(allocator, &next, *tag, holds | TRP_TAG_ADDED);
        }
    }
    TRP_EACH_ITEM (tag, ledger->known) {
        uint64_t pushes = holds_of(ledger, *tag) & ~(uint64_t)TRP_TAG_ADDED;
        done = done && (!pushes || holds_of(&next, *tag) || append(allocator, &next, *tag, pushes));
    }
    if (!done || !trp_list_reserve(allocator, &actor->tags_, next.known.count)) {
        release(allocator, &next);
        return trp_owner_ran_out(&actor->super);
    }
    TRP_EACH_ITEM (tag, ledger->known) {
        if (!holds_of(&next, *tag)) {
            trp_tag_change_note(actor, *tag, false);
        }
    }
    trp_log_change(&actor->super, TRP_LOGGED_TAGS);
    actor->tags_.count = 0;
    TRP_EACH_ITEM (tag, next.known) {
        actor->tags_.items[actor->tags_.count++] = *tag;
        if (!holds_of(ledger, *tag)) {
            trp_tag_change_note(actor, *tag, true);
        }
    }
    release(allocator, ledger);
    *ledger = next;
    return true;
}

bool trp_tags_before_set(TrpObject *object) {
    TrpActor *actor = (TrpActor *)object;
    return ledger_of(actor) || !trp_tags_are_heard(actor) ||
           (trp_check_serial(trp_world(actor), "setting tags that have a listener") &&
            open_ledger(actor));
}

void trp_tags_after_set(TrpActor *actor) {
    trp_log_change(&actor->super, TRP_LOGGED_TAGS);
    TrpTagLedger *ledger = ledger_of(actor);
    if (ledger && follow_assignment(actor, ledger, true)) {
        trp_tag_changes_tell(trp_world(actor));
    }
}

bool trp_tags_before_reload(TrpObject *object) {
    TrpActor *actor = trp_cast(TrpActor, object);
    if (actor) {
        actor->tags_ = trp_added_tags(actor);
    }
    return !actor || trp_tags_before_set(object);
}

/* What has changed is told when the reload runs the property's on_change. */
bool trp_tags_after_reload(TrpObject *object) {
    TrpActor *actor = trp_cast(TrpActor, object);
    TrpTagLedger *ledger = ledger_of(actor);
    if (!ledger || !follow_assignment(actor, ledger, false)) {
        return !ledger;
    }
    actor->tags_.count = ledger->added_count;
    TrpTagLedger *added = make_ledger(trp_world(actor), &actor->tags_, NULL);
    trp_tag_ledger_free(trp_world(actor), ledger);
    trp_extras_of(trp_world(actor), object)->tags = added;
    return added || trp_owner_ran_out(object);
}
