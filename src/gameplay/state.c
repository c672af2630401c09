#include "gameplay/state.h"

#include "reflect/type.h"

TrpGameplay *trp_gameplay_require(TrpWorld *world) {
    return trp_system_state(world, &trp_gameplay_system);
}

/* ---- Actors' records ---- */

static TrpActorInit **slot_of(const TrpWorld *world, TrpHandle actor) {
    const TrpGameplay *gameplay = trp_gameplay_of(world);
    size_t slot = trp_slot_number(world, actor), block = slot / TRP_BLOCK_SLOTS;
    return gameplay && block < gameplay->by_block.count && gameplay->by_block.items[block]
               ? &gameplay->by_block.items[block][slot % TRP_BLOCK_SLOTS]
               : NULL;
}

TrpActorInit *trp_actor_init_find(const TrpActor *actor) {
    const TrpWorld *world = trp_live_world(actor);
    TrpActorInit **slot = world ? slot_of(world, actor->super.handle_) : NULL;
    return slot && *slot && (*slot)->actor == actor->super.handle_ ? *slot : NULL;
}

static void discard(TrpWorld *world, TrpActorInit *init) {
    *slot_of(world, init->actor) = NULL;
    trp_list_free(trp_world_allocator(world), &init->features);
    trp_listeners_free(world, &init->listeners);
    trp_delete(trp_world_allocator(world), init);
}

void trp_gameplay_clear(TrpWorld *world) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TRP_EACH_ITEM (slots, gameplay->by_block) {
        for (uint32_t slot = 0; *slots && slot < TRP_BLOCK_SLOTS; slot++) {
            if ((*slots)[slot]) {
                discard(world, (*slots)[slot]);
            }
        }
    }
    gameplay->waiting.count = gameplay->waiting_holes = 0;
    trp_listeners_free(world, &gameplay->class_listeners);
    trp_subscriptions_free(world, &gameplay->requests, NULL);
    trp_extension_handlers_free(world, &gameplay->extension_handlers);
    gameplay->class_listeners = gameplay->requests = gameplay->extension_handlers =
        (TrpSubscriptionList){0};
}

/* NULL if memory runs out. */
static TrpActorInit **make_slot(TrpWorld *world, TrpGameplay *gameplay, const TrpActor *actor) {
    size_t slot = trp_slot_number(world, actor->super.handle_), block = slot / TRP_BLOCK_SLOTS;
    uint32_t count = gameplay->by_block.count;
    if (block >= count &&
        !trp_any_insert(trp_world_allocator(world), &gameplay->by_block.any, count,
                        block + 1 - count, sizeof *gameplay->by_block.items)) {
        return NULL;
    }
    TrpActorInit ***slots = &gameplay->by_block.items[block];
    if (!*slots) {
        *slots = trp_allocate(trp_world_allocator(world), TRP_BLOCK_SLOTS, sizeof **slots);
    }
    return *slots ? &(*slots)[slot % TRP_BLOCK_SLOTS] : NULL;
}

TrpActorInit *trp_actor_init_require(TrpActor *actor) {
    TrpWorld *world = actor->super.kind_->world;
    TrpGameplay *gameplay = trp_gameplay_require(world);
    if (!gameplay) {
        return NULL;
    }
    TrpActorInit **slot = make_slot(world, gameplay, actor);
    if (slot && *slot && (*slot)->actor == actor->super.handle_) {
        return *slot;
    }
    TrpActorInit *init = slot ? trp_new(trp_world_allocator(world), TrpActorInit) : NULL;
    if (!init) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    /* A record may be left over from an earlier actor in this slot: one with listeners but no
     * features has no hook to free it. */
    if (*slot) {
        discard(world, *slot);
    }
    init->actor = actor->super.handle_;
    return *slot = init;
}

void trp_actor_init_release(TrpWorld *world, TrpActorInit *init) {
    if (--init->users) {
        return;
    }
    uint32_t kept = 0;
    bool finished = true;
    TRP_EACH_ITEM (progress, init->features) {
        if (progress->feature) {
            finished &= trp_state_is_last(trp_registry(world)->init_order, progress->state);
            init->features.items[kept++] = *progress;
        }
    }
    init->features.count = kept;
    if (finished && init->waiting) {
        TrpGameplay *gameplay = trp_gameplay_of(world);
        gameplay->waiting.items[init->waiting - 1].object = 0;
        gameplay->waiting_holes++;
        init->waiting = 0;
    }
    if (!kept &&
        (!init->listeners.entries.count || !trp_is_live(trp_resolve_(world, init->actor)))) {
        discard(world, init);
    }
}

/* ---- The actors that wait ---- */

static void tidy_waiting(const TrpWorld *world, TrpGameplay *gameplay) {
    TrpAgedList *waiting = &gameplay->waiting;
    if (gameplay->waiting_loops) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; gameplay->waiting_holes < waiting->count && i < waiting->count; i++) {
        if (waiting->items[i].object) {
            waiting->items[kept++] = waiting->items[i];
        }
    }
    waiting->count = kept;
    gameplay->waiting_holes = 0;
    trp_sort_by_age(waiting);
    for (uint32_t i = 0; i < kept; i++) {
        (*slot_of(world, waiting->items[i].object))->waiting = i + 1;
    }
}

bool trp_waiting_add(TrpActor *actor, TrpActorInit *init) {
    TrpWorld *world = actor->super.kind_->world;
    TrpGameplay *gameplay = trp_gameplay_of(world);
    if (init->waiting) {
        return true;
    }
    if (gameplay->waiting_holes > gameplay->waiting.count / 2) {
        tidy_waiting(world, gameplay);
    }
    if (!trp_list_push(trp_world_allocator(world), &gameplay->waiting, trp_aged(&actor->super))) {
        return trp_out_of_memory(trp_world_log(world));
    }
    init->waiting = gameplay->waiting.count;
    return true;
}

void trp_waiting_visit(TrpWorld *world, TrpWaitingVisitor *visit, void *user) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    if (!gameplay) {
        return;
    }
    tidy_waiting(world, gameplay);
    gameplay->waiting_loops++;
    for (uint32_t i = 0, count = gameplay->waiting.count; i < count; i++) {
        TrpActor *actor = (TrpActor *)trp_resolve_(world, gameplay->waiting.items[i].object);
        if (actor) {
            visit(actor, trp_actor_init_find(actor), user);
        }
    }
    gameplay->waiting_loops--;
}

/* ---- Checking what the game passes in ---- */

const TrpFunction *trp_listener_function(TrpObject *listener, const char *name,
                                         const TrpInfo *event, const char *parameters) {
    const TrpClass *cls = listener->kind_->cls;
    const TrpFunction *function =
        trp_class_require_function(cls, name, TRP_AS_ERROR(trp_log_of(listener), TRP_NOWHERE));
    const TrpType *type = function ? trp_type_(listener->kind_->registry, event) : NULL;
    if (type && !trp_function_can_listen(function, type->signature)) {
        (void)trp_error(trp_log_of(listener), TRP_BAD_SIGNATURE, TRP_NOWHERE,
                        "%s's '%s' must give nothing, and take (%s) or the first few of those",
                        cls->name, name, parameters);
        return NULL;
    }
    return type ? function : NULL;
}

bool trp_check_actor_class(const TrpWorld *world, const TrpClass *cls) {
    return (cls && cls->is_actor && cls->kind.registry == trp_registry(world)) ||
           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                     "%s is not an actor class of this world's registry",
                     cls ? cls->name : "a null class reference");
}
