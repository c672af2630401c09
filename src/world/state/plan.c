/* Deciding which of today's nodes get an object, and under which parent. What play destroyed stays
 * destroyed, what it placed stays placed, and all else that it had lives on where the files say. */
#include "world/state/apply.h"

#include <stdlib.h>

static bool is_actor(const TrpTarget *target) {
    return trp_target_node(target)->cls->is_actor;
}

static bool is_scene(const TrpTarget *target) {
    return trp_target_node(target)->cls->info == &trp_info_TrpScene;
}

static TrpTarget *living_actor(TrpTarget *target) {
    return target && target->fate == TRP_FATE_LIVES && is_actor(target) ? target : NULL;
}

static const TrpClass *class_begun(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    if (record && record->is_transient) {
        return NULL;
    }
    return record && (record->lineage || !target->former)
               ? trp_class_begun(apply, record->lineage, trp_target_node(target)->cls)
               : target->instance->match->begun[trp_target_part(target)];
}

/* What a file has put under a destroyed object is as good as destroyed, unless play had it. */
static void decide_fate(TrpApply *apply, TrpTarget *target, const TrpTarget *above) {
    target->begun = class_begun(apply, target);
    target->is_deferred = target->record && target->record->is_deferred;
    if (target->record ? target->record->is_destroyed
                       : !target->former && above && above->fate != TRP_FATE_LIVES) {
        target->fate = TRP_FATE_GONE;
    }
}

/* ---- Actors ---- */

static TrpTarget *first_scene(const TrpApply *apply) {
    for (uint32_t i = 0; i < apply->difference->instances.count; i++) {
        TrpTarget *root = apply->instances[i].targets;
        if (root->fate == TRP_FATE_LIVES && is_scene(root)) {
            return root;
        }
    }
    return NULL;
}

/* The nearest of those that it was under which is still there, or which is a scene. Losing the
 * player along with a platform that a patch took out would be far worse than moving her up. */
static TrpTarget *find_shelter(TrpApply *apply, const TrpTarget *target, bool must_be_scene) {
    const TrpRecord *record = target->record;
    TrpFormer *above = target->former ? trp_former_parent(apply, target->former) : NULL;
    if (!above && record && record->turn) {
        above = trp_apply_find(apply, record->parent).former;
        above =
            above ? above : trp_apply_find(apply, (TrpAddress){record->parent.serial, NULL}).former;
    }
    for (int level = 0; above && level <= TRP_MAX_HIERARCHY_DEPTH; level++) {
        TrpTarget *shelter = living_actor(above->successor);
        if (shelter && (!must_be_scene || is_scene(shelter))) {
            return shelter;
        }
        above = trp_former_parent(apply, above);
    }
    return first_scene(apply);
}

static void say_it_moves_up(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    trp_buffer_truncate(&apply->text, 0);
    trp_address_write(record->home.serial ? record->home : record->parent, &apply->text);
    trp_apply_say_gone(apply, record, TRP_UNKNOWN_ADDRESS,
                       "'%s' can no longer be this %s's parent, so it moves up",
                       trp_buffer_text(&apply->text), trp_target_node(target)->cls->name);
}

static bool take_shelter(TrpApply *apply, TrpTarget *target, bool must_be_scene) {
    const TrpRecord *record = target->record;
    target->parent = find_shelter(apply, target, must_be_scene);
    target->is_placed = true;
    if (!target->parent) {
        return trp_apply_damaged(apply, target->instance->saved->line,
                                 "it has objects, but no scene");
    }
    if (record && record->turn && !trp_is_stand_in(target->parent) && !trp_is_stand_in(target)) {
        say_it_moves_up(apply, target);
    }
    return true;
}

static bool place_actor(TrpApply *apply, TrpTarget *target) {
    const TrpRecord *record = target->record;
    TrpTarget *above = trp_file_parent(target);
    if (above && !(record && record->turn)) {
        target->is_placed = above->fate != TRP_FATE_LIVES;
        while (above && above->fate != TRP_FATE_LIVES) {
            above = trp_file_parent(above);
        }
        target->parent = above;
    } else if (record && !is_scene(target)) {
        target->is_placed = true;
        target->parent = living_actor(trp_apply_find(apply, record->parent).target);
        if (!target->parent) {
            target->parent = living_actor(trp_apply_find(apply, record->home).target);
        }
    } else {
        target->is_placed = true;
    }
    return target->parent || is_scene(target) || take_shelter(apply, target, false);
}

/* It is the same one whenever this difference is applied, since targets lie in that order. */
static TrpTarget *first_placed_on_loop(TrpTarget *start) {
    TrpTarget *chosen = start;
    for (TrpTarget *at = start->parent; at && at != start; at = at->parent) {
        bool is_earlier =
            at->instance != chosen->instance ? at->instance < chosen->instance : at < chosen;
        chosen = at->is_placed && (is_earlier || !chosen->is_placed) ? at : chosen;
    }
    return chosen;
}

/* A file may now put an actor under one that play had put under it. */
static bool break_loops(TrpApply *apply) {
    uint32_t before = apply->marks;
    TRP_EACH_ITEM (each, apply->placed) {
        uint32_t walk = ++apply->marks;
        TrpTarget *at = *each;
        for (; at->parent && at->mark <= before; at = at->parent) {
            at->mark = walk;
        }
        if (at->mark == walk && !take_shelter(apply, first_placed_on_loop(at), true)) {
            return false;
        }
    }
    return true;
}

/* Each actor that had moved up goes back, unless that would make a loop. */
static void return_home(TrpApply *apply) {
    TRP_EACH_ITEM (each, apply->placed) {
        TrpTarget *target = *each;
        TrpTarget *home =
            target->record && target->record->home.serial && target->parent && is_actor(target)
                ? living_actor(trp_apply_find(apply, target->record->home).target)
                : NULL;
        const TrpTarget *above = home;
        for (int level = 0; above && above != target && level <= TRP_MAX_HIERARCHY_DEPTH; level++) {
            above = above->parent;
        }
        if (above) {
            say_it_moves_up(apply, target);
        } else if (home) {
            target->parent = home;
        }
    }
}

/* ---- Components ---- */

static bool can_hold(TrpTarget *actor, const TrpTarget *component) {
    const TrpClass *needed = trp_target_node(component)->cls->owner_class;
    return living_actor(actor) && !actor->instance->stands_by && !is_scene(actor) &&
           !trp_is_stand_in(actor) &&
           (!needed || trp_class_is_a(trp_target_node(actor)->cls, needed));
}

static void set_aside(TrpApply *apply, TrpTarget *target, TrpCode code, const char *why) {
    target->fate = target->record ? TRP_FATE_SET_ASIDE : TRP_FATE_GONE;
    target->instance->has_unused_records = true;
    if (target->record) {
        trp_apply_say(apply, target->record, TRP_WARNING, code,
                      "this %s %s, so it is kept but not used", trp_target_node(target)->cls->name,
                      why);
    }
}

static void displace(TrpApply *apply, TrpTarget *target) {
    target->is_displaced = true;
    set_aside(apply, target, TRP_DUPLICATE_COMPONENT, "has a twin that its actor cannot have too");
}

/* Only a patch brings it back. Play may have destroyed its twin since, but the world that was saved
 * played on without it. */
static bool stays_displaced(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    const TrpClass *cls = trp_target_node(target)->cls;
    if (!record || !record->is_displaced || !cls->unique_class ||
        trp_lineage_class(apply, trp_saved_lineage(record, target->former)) != cls) {
        return false;
    }
    const TrpFormer *before = target->former ? trp_former_parent(apply, target->former) : NULL;
    return record->turn || (before && before->successor == trp_file_parent(target));
}

static void place_component(TrpApply *apply, TrpTarget *target) {
    if (stays_displaced(apply, target)) {
        displace(apply, target);
        return;
    }
    TrpTarget *in_file = trp_file_parent(target), *actor = NULL;
    bool has_turn = target->record && target->record->turn;
    if (has_turn) {
        actor = trp_apply_find(apply, target->record->parent).target;
    }
    if (!can_hold(actor, target) && in_file && in_file->fate == TRP_FATE_LIVES) {
        target->parent = in_file;
        return;
    }
    if (!has_turn && target->former) {
        const TrpFormer *before = trp_former_parent(apply, target->former);
        actor = before ? before->successor : NULL;
    }
    if (can_hold(actor, target)) {
        target->parent = actor;
        target->is_placed = true;
    } else {
        set_aside(apply, target, TRP_WRONG_OWNER, "has no actor to be on any more");
    }
}

/* A component that the actor's file gives it, and that cannot stand beside `added`. */
static TrpTarget *find_twin(const TrpTarget *added) {
    const TrpClass *cls = trp_target_node(added)->cls;
    const TrpRestored *instance = added->parent->instance;
    bool is_requested = added->instance->saved->is_requested;
    for (TrpTarget *twin = added->parent + 1;
         (cls->unique_class || is_requested) && twin < instance->targets + instance->match->count &&
         !is_actor(twin);
         twin++) {
        const TrpClass *other = trp_target_node(twin)->cls;
        if (twin->fate == TRP_FATE_LIVES && !twin->is_placed &&
            (trp_class_is_a(other, cls->unique_class) ||
             (is_requested && other == cls && !twin->begun))) {
            return twin;
        }
    }
    return NULL;
}

/* What play added has the player's data. It becomes the file's new component if it can, so that the
 * file's address, values and references all reach it; otherwise it stands in that one's place. */
static void settle_twins(TrpApply *apply, TrpTarget *added, TrpTarget *twin) {
    const TrpClass *own = trp_target_node(added)->cls, *other = trp_target_node(twin)->cls;
    if (!twin->begun && added->former && trp_class_is_a(other, own)) {
        twin->instance->has_unused_records = added->instance->has_unused_records = true;
        twin->record = added->record;
        twin->former = added->former;
        twin->former->successor = twin;
        twin->begun = added->begun;
        twin->is_deferred = added->is_deferred;
        *added =
            (TrpTarget){.instance = added->instance, .substitute = twin, .fate = TRP_FATE_GONE};
        return;
    }
    displace(apply, twin);
    twin->substitute = trp_class_is_a(own, other) ? added : NULL;
}

static bool keep_components_unique(TrpApply *apply) {
    TrpMap taken = {0};
    TRP_EACH_ITEM (each, apply->placed) {
        TrpTarget *added = *each;
        if (is_actor(added)) {
            continue;
        }
        const void *pair[] = {added->parent, trp_target_node(added)->cls->unique_class};
        TrpMapEntry *entry =
            pair[1] ? trp_map_add(&apply->work.storage, &taken, trp_hash(pair, sizeof pair, 0))
                    : NULL;
        apply->work.failed |= pair[1] && !entry;
        TrpTarget *twin = find_twin(added);
        if (entry && entry->number++) {
            displace(apply, added);
        } else if (twin) {
            settle_twins(apply, added, twin);
        }
    }
    return !apply->work.failed;
}

/* ---- The whole ---- */

static uint64_t turn_of(const TrpTarget *target) {
    return target->record ? target->record->turn : 0;
}

static int compare_turns(const void *left, const void *right) {
    const TrpTarget *a = *(TrpTarget *const *)left, *b = *(TrpTarget *const *)right;
    if (turn_of(a) != turn_of(b)) {
        return turn_of(a) < turn_of(b) ? -1 : 1;
    }
    if (a->instance != b->instance) {
        return a->instance < b->instance ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void keep_unused_records(TrpApply *apply, TrpRestored *instance) {
    const TrpRegistry *registry = apply->world->registry;
    TrpDifference *store = &apply->kept->store;
    TrpMatch *match = instance->match;
    TrpRecord *first = NULL, **end = &first;
    for (const TrpRecord *record = instance->saved->records; record; record = record->next) {
        TrpFound found = trp_apply_find(apply, (TrpAddress){instance->saved->serial, record->part});
        if (found.target ? found.target->fate != TRP_FATE_SET_ASIDE
                         : record->part && trp_address_is_taken(apply, instance, record->part)) {
            continue;
        }
        if (!found.target && !match->is_missing && !record->is_destroyed) {
            trp_apply_say_gone(apply, record, TRP_UNKNOWN_ADDRESS,
                               "%s has no part '%s' any more, so what play did to it is kept but "
                               "not used",
                               match->baked->path && !match->root ? match->baked->path
                                                                  : match->saved->class_name,
                               record->part);
        }
        TrpRecord *copy = trp_record_copy(store, registry, record);
        if (copy) {
            copy->lineage = trp_difference_text(store, trp_saved_lineage(record, found.former));
            copy->is_displaced = found.target && found.target->is_displaced;
        }
        TRP_APPEND(end, copy);
    }
    if (match->is_missing && !match->kept) {
        match->kept = trp_source_copy(store, registry, match->saved);
    }
    TrpKeptInstance *kept =
        first || match->is_missing ? trp_kept_instance(apply->kept, instance->saved->serial) : NULL;
    if (kept) {
        *kept = (TrpKeptInstance){first, match->kept, instance->saved->is_actor};
    }
}

/* Most parts are simply where their file puts them, which needs no look at any other instance. The
 * rest join `placed`, until it is known where they go. */
static bool plan_instance(TrpApply *apply, TrpRestored *instance) {
    trp_prefetch_saved(instance->saved);
    bool done = trp_match_instance(apply, instance);
    uint32_t in_place = 0;
    for (uint32_t i = 0; done && i < instance->match->count; i++) {
        TrpTarget *target = &instance->targets[i], *above = trp_file_parent(target);
        const TrpRecord *record = target->record;
        decide_fate(apply, target, above);
        if (target->fate != TRP_FATE_LIVES) {
            continue;
        }
        if (above && above->fate == TRP_FATE_LIVES &&
            !(record && (record->turn || record->is_displaced))) {
            target->parent = above;
            in_place++;
        } else {
            done = trp_apply_push(apply, &apply->placed, target);
        }
    }
    const TrpMatch *match = instance->match;
    instance->is_intact = done && match->is_unchanged && !match->root && !match->overrides &&
                          instance->saved->slots && instance->targets->fate == TRP_FATE_LIVES &&
                          in_place + 1 == match->count;
    return done;
}

static bool place_the_rest(TrpApply *apply) {
    uint32_t count = 0;
    bool is_sorted = true;
    TRP_EACH_ITEM (each, apply->placed) {
        TrpTarget *target = *each;
        if (!is_actor(target)) {
            place_component(apply, target);
        } else if (!place_actor(apply, target)) {
            return false;
        }
        if (target->is_placed) {
            is_sorted &= !count || compare_turns(&apply->placed.items[count - 1], each) < 0;
            apply->placed.items[count++] = target;
        }
    }
    apply->placed.count = count;
    if (!is_sorted) {
        qsort(apply->placed.items, count, sizeof(TrpTarget *), compare_turns);
    }
    return true;
}

bool trp_plan(TrpApply *apply) {
    for (uint32_t i = 0; i < apply->difference->instances.count; i++) {
        if (!plan_instance(apply, &apply->instances[i])) {
            return false;
        }
    }
    if (!place_the_rest(apply)) {
        return false;
    }
    if (!break_loops(apply) || !keep_components_unique(apply)) {
        return false;
    }
    return_home(apply);
    for (uint32_t i = 0; i < apply->difference->instances.count; i++) {
        TrpRestored *instance = &apply->instances[i];
        instance->is_intact &= !instance->has_unused_records;
        if (instance->has_unused_records || instance->match->is_missing) {
            keep_unused_records(apply, instance);
        }
    }
    return !apply->work.failed;
}
