/* Giving objects their values, names and timers, and keeping what they have no use for. An object's
 * values are those of its node's image, with its record's laid over them. */
#include "world/actor_tags.h"
#include "world/state/apply.h"

#include <stdlib.h>

/* An object, or a system's state. */
typedef struct Owner {
    const char *name;
    const TrpClass *cls; /* NULL for a system */
    const TrpType *layout;
    uint64_t key; /* of what it keeps */
    bool is_stand_in, lives_on;
} Owner;

typedef struct Values {
    Owner owner;
    TrpApply *apply;
    TrpTarget *target;
    char *wanted;            /* the object if it was just made, or else a copy to compare it with */
    TrpKeptValue **kept_end; /* NULL until something is kept */
    TRP_ARRAY(char) copy;
    TRP_ARRAY(bool) understood;
} Values;

/* ---- Values ---- */

static void bind_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Values *values = user;
    const TrpRestored *instance = values->target->instance;
    TrpWorld *world = values->apply->world;
    uint32_t node = trp_ref_node(*ref), part = node - instance->match->root;
    const TrpTarget *target =
        part < instance->match->count ? trp_living(&instance->targets[part]) : NULL;
    const TrpObject *object = target ? target->object
                              : node == TRP_NO_NODE
                                  ? trp_outside_target(world, instance->match->baked, *ref)
                                  : NULL;
    *ref = object ? trp_ref_fit(type, object->handle_, object->kind_) : 0;
}

static TrpKeptValue *keep_datum(Values *values, const TrpDatum *datum) {
    TrpKept *kept = values->apply->kept;
    TrpKeptObject *object = values->kept_end ? NULL : trp_kept_object(kept, values->owner.key);
    values->kept_end = object ? &object->values : values->kept_end;
    TrpKeptValue *value =
        values->kept_end ? trp_difference_new(&kept->store, TrpKeptValue, 1) : NULL;
    if (value) {
        value->datum = trp_datum_copy(&kept->store, values->apply->world->registry, datum);
        TRP_APPEND(values->kept_end, value);
    }
    return value;
}

static void note_applied(Values *values, TrpKeptValue *kept, TrpLeaf leaf, bool was_used) {
    TrpDifference *store = &values->apply->kept->store;
    void *applied = trp_arena_take(&store->arena, leaf.type->size, leaf.type->alignment);
    bool *understood = was_used && trp_type_has_items(leaf.type)
                           ? trp_difference_new(store, bool, values->understood.count)
                           : NULL;
    if (understood && values->understood.count) {
        memcpy(understood, values->understood.items, values->understood.count);
    }
    *kept =
        (TrpKeptValue){kept->datum, leaf.type, leaf.offset, applied, was_used, understood, NULL};
    store->failed |=
        !applied || !trp_value_own((TrpStore){&store->storage, NULL}, leaf.type,
                                   memcpy(applied, values->wanted + leaf.offset, leaf.type->size),
                                   TRP_COPY_BAKED);
}

static bool *make_room_for_flags(Values *values, const TrpDatum *datum) {
    values->understood.count = 0;
    for (const TrpDatum *item = datum->first; item; item = item->next) {
        (void)trp_apply_push(values->apply, &values->understood, false);
    }
    return values->apply->work.failed ? NULL : values->understood.items;
}

typedef struct TrpRecentLeaf {
    const TrpType *layout;
    const char *name;
    TrpLeaf leaf;
} TrpRecentLeaf;

static TrpLeaf find_leaf(TrpApply *apply, const Owner *owner, const char *name) {
    TrpRecentLeaf *recent = &apply->recent_leaves[trp_recent_index(owner->layout, name)];
    if (recent->name != name || recent->layout != owner->layout) {
        *recent =
            (TrpRecentLeaf){owner->layout, name,
                            trp_leaf_find(apply->world->registry, owner->cls, owner->layout, name)};
    }
    return recent->leaf;
}

/* A stand-in has no image to tell what its values differ from, so it keeps them all. */
static void apply_datum(Values *values, const TrpDatum *datum, bool may_keep) {
    TrpApply *apply = values->apply;
    const Owner *owner = &values->owner;
    TrpLeaf leaf = find_leaf(apply, owner, datum->name);
    if (leaf.name) {
        trp_apply_say(apply, datum, TRP_NOTE, TRP_RENAMED, "%s's '%s' is now called '%s'",
                      owner->name, datum->name, leaf.name);
    }
    if (!leaf.type && may_keep && !owner->is_stand_in && !datum->is_transient) {
        trp_apply_say_gone(apply, datum, TRP_UNKNOWN_PROPERTY,
                           "%s has no property '%s', so its value is kept but not used",
                           owner->name, datum->name);
    }
    bool is_usable =
        leaf.type && leaf.type->kind != TRP_TYPE_STRUCT &&
        (datum->is_transient ? leaf.is_transient && owner->lives_on : !leaf.is_transient);
    if (is_usable && !owner->cls) { /* a system has no image to fall back on */
        trp_value_release(&apply->world->allocator, leaf.type, values->wanted + leaf.offset);
        trp_value_start(leaf.type, memset(values->wanted + leaf.offset, 0, leaf.type->size));
    }
    TrpConverted converted =
        is_usable ? trp_convert(apply, datum, leaf.type, values->wanted + leaf.offset,
                                make_room_for_flags(values, datum))
                  : TRP_CONVERTED_NOT;
    if (!may_keep || datum->is_transient ||
        (converted == TRP_CONVERTED_WHOLE && !owner->is_stand_in)) {
        return;
    }
    TrpKeptValue *kept = keep_datum(values, datum);
    if (kept && is_usable) {
        note_applied(values, kept, leaf, converted != TRP_CONVERTED_NOT);
    }
}

/* A reference to what is about to be destroyed may stay, since it will read null soon enough. */
static bool reads_the_same(void *user, TrpHandle ref, TrpHandle wanted) {
    const TrpWorld *world = user;
    const TrpObject *target = wanted || !ref ? NULL : trp_resolve_(world, ref & ~TRP_UNFIT_);
    return wanted ? ref == wanted : !target || trp_is_leaving(world, target);
}

static void refit_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const TrpObject *target = trp_resolve_(user, *ref & ~TRP_UNFIT_);
    *ref = target ? trp_ref_fit(type, target->handle_, target->kind_) : *ref;
}

/* Only what differs is assigned, so the rest keeps its memory and its unreflected members. Gives
 * whether anything did. */
static bool assign_changes(Values *values, void *to) {
    TrpApply *apply = values->apply;
    const TrpType *layout = values->owner.layout;
    TrpStore store = {&apply->world->allocator, NULL};
    TrpLeaves leaves = trp_leaves_of(&apply->work, &apply->leaves, layout);
    const TrpProperty *last = NULL;
    TRP_EACH_ITEM (leaf, leaves) {
        if (trp_leaf_equal(leaf, to, values->wanted, reads_the_same, apply->world)) {
            continue;
        }
        apply->work.failed |= !trp_value_assign(store, leaf->type, (char *)to + leaf->offset,
                                                values->wanted + leaf->offset);
        if (values->owner.cls && leaf->property->on_change.call && leaf->property != last) {
            (void)trp_apply_push(apply, &apply->changed,
                                 (TrpChanged){values->owner.key, leaf->property});
        }
        last = leaf->property;
    }
    if (layout->plan_->has_refs) {
        trp_value_visit_refs(layout, to, refit_ref, apply->world);
    }
    trp_value_release(store.allocator, layout, values->wanted);
    return last != NULL;
}

static char *copy_bytes(Values *values, const void *from) {
    const TrpType *layout = values->owner.layout;
    TrpApply *apply = values->apply;
    if (!trp_list_reserve(&apply->work.storage, &values->copy, layout->size + layout->alignment)) {
        apply->work.failed = true;
        return NULL;
    }
    size_t padding = (0 - (uintptr_t)values->copy.items) & (layout->alignment - 1);
    return memcpy(values->copy.items + padding, from, layout->size);
}

static void apply_list(Values *values, const TrpRecord *record, bool may_keep) {
    for (const TrpDatum *datum = record ? record->values : NULL; datum; datum = datum->next) {
        apply_datum(values, datum, may_keep);
    }
}

/* What a migration is about to read draws no warning until it is known to be left over. */
static bool give_values(Values *values, const TrpRecord *override) {
    TrpApply *apply = values->apply;
    TrpTarget *target = values->target;
    const TrpBakedNode *node = trp_target_node(target);
    bool is_outdated = false;
    values->owner = (Owner){node->cls->name,         node->cls,
                            &node->cls->layout,      target->object->handle_,
                            trp_is_stand_in(target), !target->is_made};
    values->wanted = target->is_made ? (char *)target->object : copy_bytes(values, node->image);
    values->kept_end = NULL;
    if (!values->wanted) {
        return false;
    }
    if (!target->instance->is_intact) {
        apply->work.failed |= !trp_value_own((TrpStore){&apply->world->allocator, NULL},
                                             &node->cls->layout, values->wanted, TRP_COPY_BAKED);
        trp_value_visit_refs(&node->cls->layout, values->wanted, bind_ref, values);
    }
    bool done = !target->is_made || trp_check_versions(apply, target, &is_outdated);
    apply->is_muted = is_outdated;
    apply_list(values, override, false);
    apply_list(values, target->record, true);
    apply->is_muted = false;
    if (!target->is_made) {
        done &= trp_tags_before_reload(target->object);
        if (assign_changes(values, target->object) && node->cls->is_actor) {
            trp_actor_moved((TrpActor *)target->object);
        }
        done &= trp_tags_after_reload(target->object);
    }
    return done && (!is_outdated || trp_apply_push(apply, &apply->outdated, target));
}

/* To something whose other values stay as they are. */
static void apply_over(TrpApply *apply, Owner owner, void *to, const TrpDatum *first) {
    Values values = {.owner = owner, .apply = apply};
    if (!(values.wanted = copy_bytes(&values, to))) {
        return;
    }
    apply->work.failed |= !trp_value_own((TrpStore){&apply->world->allocator, NULL}, owner.layout,
                                         values.wanted, TRP_COPY_ALL);
    for (const TrpDatum *datum = first; datum; datum = datum->next) {
        apply_datum(&values, datum, true);
    }
    assign_changes(&values, to);
}

void trp_apply_system_values(TrpApply *apply, const TrpRunningSystem *running,
                             const TrpDatum *first) {
    apply_over(apply,
               (Owner){running->system->name, NULL, running->state_type,
                       trp_kept_key_of(running->system), .lives_on = apply->difference->is_live},
               running->state, first);
}

static void apply_to_bystander(TrpApply *apply, const TrpSavedInstance *saved) {
    for (const TrpRecord *record = saved->records; record; record = record->next) {
        const TrpTarget *target =
            trp_apply_find(apply, (TrpAddress){saved->serial, record->part}).target;
        if (target) {
            const TrpClass *cls = target->object->kind_->cls;
            apply_over(
                apply,
                (Owner){cls->name, cls, &cls->layout, target->object->handle_, .lives_on = true},
                target->object, record->values);
        }
    }
}

/* ---- The rest of a record ---- */

static void list_timers(TrpApply *apply, const TrpTarget *target) {
    const TrpClass *cls = target->object->kind_->cls;
    TrpSavedTimer *unused = NULL, **end = &unused;
    for (const TrpSavedTimer *timer = target->record->timers; timer; timer = timer->next) {
        const TrpFunction *function = trp_class_function(cls, timer->function);
        if (function && trp_function_can_listen(function, NULL)) {
            (void)trp_apply_push(
                apply, &apply->timers,
                (TrpTimerToSet){target->object->handle_, function, timer, apply->timers.count});
            continue;
        }
        if (!trp_is_stand_in(target)) {
            trp_apply_say(
                apply, timer, TRP_WARNING, TRP_UNKNOWN_FUNCTION,
                "%s has no function '%s' that a timer can call, so the timer is kept but not set",
                cls->name, timer->function);
        }
        TRP_APPEND(end, trp_saved_timer_copy(&apply->kept->store, timer));
    }
    TrpKeptObject *kept = unused ? trp_kept_object(apply->kept, target->object->handle_) : NULL;
    if (kept) {
        kept->timers = unused;
    }
}

/* A level loads a plain object in place of one whose class is not here. */
static bool stands_in_for_class(TrpApply *apply, const TrpTarget *target, const char *lineage) {
    return lineage && target->begun == target->object->kind_->cls &&
           !trp_lineage_class(apply, lineage);
}

static TrpAddress lost_home(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    if (!record || !record->turn || !target->is_placed || !target->parent ||
        !(target->object->state_ & TRP_IS_ACTOR)) {
        return (TrpAddress){0};
    }
    TrpAddress home = record->home.serial ? record->home : record->parent;
    return trp_apply_find(apply, home).target != target->parent ? home : (TrpAddress){0};
}

static void keep_the_rest(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    if (target->instance->match->is_unchanged &&
        !(record && (record->lineage || record->unknown || record->turn))) {
        return;
    }
    const char *lineage = trp_saved_lineage(record, target->former);
    TrpDifference *store = &apply->kept->store;
    TrpAddress home = lost_home(apply, target);
    bool stands_in = trp_is_stand_in(target) || stands_in_for_class(apply, target, lineage);
    TrpKeptObject *kept = stands_in || home.serial || (record && record->unknown)
                              ? trp_kept_object(apply->kept, target->object->handle_)
                              : NULL;
    if (!kept) {
        return;
    }
    if (stands_in) {
        kept->lineage = trp_difference_text(store, lineage);
        kept->versions = trp_difference_text(store, record ? record->versions : NULL);
    }
    if (home.serial) {
        kept->home = (TrpAddress){home.serial, trp_difference_text(store, home.part)};
        const TrpTarget *there = trp_living(trp_apply_find(apply, home).target);
        kept->living_home = there && trp_is_a(TrpActor, target->object)
                                ? trp_ref(TrpActor, trp_cast(TrpActor, there->object)).handle
                                : 0;
        kept->shelter = target->parent->object->handle_;
    }
    TrpStateEntry **end = &kept->unknown;
    for (const TrpStateEntry *entry = record ? record->unknown : NULL; entry; entry = entry->next) {
        TRP_APPEND(end, trp_entry_copy(store, apply->world->registry, entry));
    }
}

static bool apply_to_target(Values *values, TrpTarget *target) {
    TrpApply *apply = values->apply;
    const TrpRecord *const *overrides = target->instance->match->overrides;
    const TrpRecord *record = target->record,
                    *override = overrides ? overrides[trp_target_part(target)] : NULL;
    const char *name = record && record->name ? record->name : override ? override->name : NULL;
    TrpExtras *extras = trp_extras_of(apply->world, target->object);
    if (extras) {
        trp_timers_release(apply->world, extras);
    }
    values->target = target;
    trp_prefetch_next_of_class(target->object);
    if (!give_values(values, override) || (name && !trp_set_name(target->object, name))) {
        return false;
    }
    if (record && record->is_transient && !trp_is_transient(target->object)) {
        apply->work.failed |= !trp_mark_transient(apply->world, target->object, true);
    }
    if (record) {
        list_timers(apply, target);
    }
    keep_the_rest(apply, target);
    return !apply->work.failed && !apply->kept->store.failed;
}

static int compare_turns(const void *left, const void *right) {
    const TrpTimerToSet *a = left, *b = right;
    if (a->saved->turn != b->saved->turn) {
        return a->saved->turn < b->saved->turn ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void trp_set_saved_timers(TrpApply *apply) {
    TrpWorld *world = apply->world;
    TRP_EACH_ITEM (timer, apply->timers) {
        TrpObject *object = trp_resolve_(world, timer->object);
        /* One that was kept through play may be long overdue, and must not catch up on it all. */
        double due = fmax(timer->saved->due, world->time - 1), period = timer->saved->period;
        apply->work.failed |=
            object && !trp_timer_schedule(world, object, timer->function, (TrpDeadline){due, 0, 1},
                                          period > 0 ? fmax(period, 0.001) : 0);
    }
}

static void note_conversions(TrpApply *apply, const TrpSavedClass *saved) {
    const TrpRegistry *registry = apply->world->registry;
    const TrpClass *cls = trp_class_find(registry, saved->name);
    for (uint32_t i = 0; cls && i < saved->numbers.count; i++) {
        TrpField number = saved->numbers.items[i];
        const TrpType *type = trp_leaf_find(registry, cls, &cls->layout, number.name).type;
        if (type && strcmp(type->name, number.text) != 0) {
            trp_note(&apply->log, TRP_CONVERTED, trp_apply_location(apply, saved->line),
                     "%s's '%s' was of type %s, and is now of type %s", cls->name, number.name,
                     number.text, type->name);
        }
    }
}

bool trp_apply_values(TrpApply *apply) {
    Values values = {.apply = apply};
    if (!(apply->recent_leaves = trp_apply_new(apply, TrpRecentLeaf, TRP_RECENT))) {
        return false;
    }
    TRP_EACH_ITEM (saved, apply->difference->classes) {
        note_conversions(apply, saved);
    }
    TRP_EACH_TARGET(target, apply) {
        if (target == target->instance->targets) {
            trp_prefetch_instance(target->instance);
        }
        if (target->object && (target->record || !target->instance->is_intact) &&
            !apply_to_target(&values, target)) {
            return false;
        }
    }
    TRP_EACH_ITEM (saved, apply->difference->bystanders) {
        apply_to_bystander(apply, saved);
    }
    TRP_EACH_ITEM (former, apply->leaving) {
        trp_value_visit_refs(&(*former)->object->kind_->cls->layout, (*former)->object, refit_ref,
                             apply->world);
    }
    if (apply->timers.count) {
        qsort(apply->timers.items, apply->timers.count, sizeof(TrpTimerToSet), compare_turns);
    }
    trp_set_saved_timers(apply);
    return !apply->work.failed;
}
