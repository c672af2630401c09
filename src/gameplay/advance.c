/* Registering features, moving them through their states, and removing them. Only one loop runs on
 * an actor at a time: a change that a handler or a listener makes there sends that loop round
 * again. */
#include "gameplay/state.h"

TRP_ALWAYS_INLINE bool may_move(const TrpActor *actor, const TrpProgress *progress) {
    return progress->feature && progress->started && trp_is_live(progress->implementer) &&
           trp_is_live(actor);
}

static void run_handlers(const TrpActor *actor, const TrpActorInit *init, TrpProgress entered) {
    TRP_EACH_ITEM (handler, entered.feature->handlers) {
        if ((!handler->state.id || handler->state.id == entered.state.id) &&
            may_move(actor, &entered)) {
            TrpInitBlock block = trp_init_block(init, entered);
            handler->callable.call(entered.implementer, &block, &handler->callable);
        }
    }
}

/* Moves a feature on by one state, if its gates allow: runs the handlers, stores the state, and
 * notifies listeners. Room for the notification is reserved first, so that none can be lost. */
static bool step(TrpWorld *world, const TrpActor *actor, TrpActorInit *init, uint32_t index) {
    TrpProgress entered = init->features.items[index];
    entered.state = trp_progress_next(trp_registry(world)->init_order, &init->features, index);
    if (!entered.state.id || !trp_notifications_reserve(world)) {
        return false;
    }
    TrpGameplay *gameplay = trp_gameplay_of(world);
    gameplay->reserved_notifications++;
    run_handlers(actor, init, entered);
    gameplay->reserved_notifications--;
    if (may_move(actor, &init->features.items[index])) {
        init->features.items[index].state = entered.state;
        if (trp_has_listeners(gameplay, init)) {
            trp_notify(world, trp_init_block(init, entered));
        }
    }
    return true;
}

static bool has_rule_for(const TrpFeature *feature, TrpTag state) {
    bool has_rule = false;
    for (uint32_t i = 0; i < feature->gates.count; i++) {
        has_rule |= feature->gates.items[i].state.id == state.id;
    }
    for (uint32_t i = 0; i < feature->handlers.count; i++) {
        TrpTag wanted = feature->handlers.items[i].state;
        has_rule |= !wanted.id || wanted.id == state.id;
    }
    return has_rule;
}

/* Moves a feature on for as long as its gates allow, and gives whether it moved. A state that has
 * no gate, handler or listener needs no step of its own. */
static bool advance(TrpWorld *world, const TrpActor *actor, TrpActorInit *init, uint32_t index) {
    const TrpGameplay *gameplay = trp_gameplay_of(world);
    for (bool has_moved = false;; has_moved = true) {
        TrpProgress *progress = &init->features.items[index];
        if (!may_move(actor, progress)) {
            return has_moved;
        }
        const TrpInitOrder *order = trp_registry(world)->init_order;
        uint32_t rank = trp_state_rank(order, progress->state);
        while (rank < order->count && !trp_has_listeners(gameplay, init) &&
               !has_rule_for(progress->feature, order->states[rank])) {
            progress->state = order->states[rank++];
            has_moved = true;
        }
        if (rank == order->count || !step(world, actor, init, index)) {
            return has_moved;
        }
    }
}

static void advance_features(TrpActor *actor, TrpActorInit *init) {
    TrpWorld *world = actor->super.kind_->world;
    init->check_again = true;
    if (init->users) {
        return;
    }
    init->users++;
    trp_hooks_enter(world);
    for (bool is_first = true; init->check_again && !trp_gameplay_of(world)->restoring;
         is_first = false) {
        init->check_again = false;
        for (uint32_t i = 0; i < init->features.count; i++) {
            /* A chain of n features may take n rounds, so those that still wait must be cheap to
             * skip. */
            if (!is_first && trp_progress_still_waits(&init->features, i)) {
                continue;
            }
            if (advance(world, actor, init, i)) {
                init->check_again |= i > 0; /* those after it have their turn still to come */
            }
        }
    }
    trp_hooks_leave(world);
    trp_actor_init_release(world, init);
}

void trp_features_retry_(TrpActor *actor) {
    TrpActorInit *init = trp_actor_init_find(actor);
    if (init && init->waiting && trp_check_serial(trp_world(actor), "trp_features_retry")) {
        advance_features(actor, init);
    }
}

void trp_features_register(TrpObject *self, void *block, const TrpCallable *callable) {
    TrpWorld *world = self->kind_->world;
    TrpActor *actor = trp_actor_of(self);
    TrpActorInit *init = trp_actor_init_require(actor);
    (void)block;
    (void)callable;
    if (!init) {
        return;
    }
    init->users++;
    const TrpFeature *first = trp_waiting_add(actor, init) ? self->kind_->cls->feature : NULL;
    for (const TrpFeature *feature = first; feature; feature = feature->next) {
        trp_progress_add(trp_world_allocator(world), &init->features, feature, self, TRP_NOWHERE);
    }
    trp_actor_init_release(world, init);
}

/* Starts or removes an object's features, and lets the actor's others have their turn. */
static void change_features(TrpObject *implementer, bool starts) {
    TrpActor *actor = trp_actor_of(implementer);
    TrpActorInit *init = trp_actor_init_find(actor);
    if (!init) {
        return;
    }
    bool has_any = false;
    TRP_EACH_ITEM (progress, init->features) {
        if (progress->implementer == implementer) {
            progress->started = starts;
            progress->feature = starts ? progress->feature : NULL;
            has_any = true;
        }
    }
    /* One that a reload removes has none by now, and a load would give the others no turn. */
    if (has_any || starts) {
        advance_features(actor, init);
    }
}

void trp_features_start(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)block;
    (void)callable;
    change_features(self, true);
}

void trp_features_unregister(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)block;
    (void)callable;
    change_features(self, false);
}

static void check_waiting(TrpActor *actor, TrpActorInit *init, void *user) {
    (void)user;
    advance_features(actor, init);
}

void trp_features_frame(TrpWorld *world, void *gameplay, float dt) {
    (void)gameplay;
    (void)dt;
    trp_waiting_visit(world, check_waiting, NULL);
}
