/* Telling of changes to actors' tags, and saving their counts. A change that a listener makes waits
 * until all have heard the one before, so every listener hears them in the same order. */
#include "world/actor_tags.h"
#include "world/systems.h"

#include <stdlib.h>

/* Listeners that answer one change with more than this many are taken never to stop. */
enum { MOST_ANSWERS = 100000 };

typedef struct Noted {
    TrpHandle actor;
    TrpTagChange change;
} Noted;

typedef struct TagSystem {
    TRP_ARRAY(Noted) queue;
    bool is_telling, counts_are_fixed;
} TagSystem;

TRP_DEFINE_STRUCT(TrpTagChange, TRP_PROPERTY(TrpTagChange, tag), TRP_PROPERTY(TrpTagChange, present));

/* ---- Telling ---- */

static bool hears(const TrpObject *object) {
    return (object->state_ & TRP_REGISTERED) && object->kind_->cls &&
           object->kind_->cls->hooks[TRP_HOOK_TAG_CHANGED].count;
}

static bool systems_hear(const TrpWorld *world, const TrpActor *actor) {
    return ((world->class_events | world->tracked_events) & TRP_OBJECT_TAG_CHANGED) &&
           !(actor->super.state_ & TRP_PENDING);
}

bool trp_tags_are_heard(const TrpActor *actor) {
    const TrpWorld *world = trp_world(actor);
    bool is_heard = systems_hear(world, actor) || hears(&actor->super);
    for (uint32_t place = actor->first_component_; place && !is_heard;) {
        const TrpObject *component = trp_object_at(world, place);
        is_heard = hears(component);
        place = component->next_;
    }
    return is_heard;
}

static void tell_later(TrpWorld *world, TrpObject *actor, void *data) {
    const TrpTagChange *change = data;
    if (trp_live_world(actor)) {
        trp_tag_change_note((TrpActor *)actor, change->tag, change->present);
        trp_tag_changes_tell(world);
    }
}

void trp_tag_change_note(TrpActor *actor, TrpTag tag, bool present) {
    TrpWorld *world = trp_world(actor);
    TagSystem *system = trp_tags_are_heard(actor) ? trp_system_find_(world, &trp_tag_system) : NULL;
    Noted noted = {actor->super.handle_, {tag, present}};
    if (system && trp_in_parallel(world)) {
        trp_queue_copy(world, tell_later, &actor->super, &noted.change, sizeof noted.change);
    } else if (system && !trp_list_push(&world->allocator, &system->queue, noted)) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
}

static void tell_object(TrpObject *object, TrpTagChange change) {
    if (hears(object)) {
        trp_run_hooks(object, object->kind_->cls, TRP_HOOK_TAG_CHANGED, &change);
    }
}

static void tell_all(TrpWorld *world, Noted noted) {
    TrpActor *actor = (TrpActor *)trp_resolve_(world, noted.actor);
    if (!actor) {
        return;
    }
    tell_object(&actor->super, noted.change);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        tell_object(component, noted.change);
    }
    if (systems_hear(world, actor)) {
        trp_systems_announce(world, &(TrpObjectEvent){.kind = TRP_OBJECT_TAG_CHANGED,
                                                      .object = &actor->super,
                                                      .tag = noted.change.tag,
                                                      .present = noted.change.present});
    }
}

void trp_tag_changes_tell(TrpWorld *world) {
    TagSystem *system = trp_system_find_(world, &trp_tag_system);
    if (!system || trp_in_parallel(world) || !system->queue.count || system->is_telling) {
        return;
    }
    size_t told = 0, first_count = system->queue.count;
    system->is_telling = true;
    trp_hooks_enter(world);
    /* One change may rightly be answered on every other actor. */
    while (told < system->queue.count &&
           told < first_count + MOST_ANSWERS + (size_t)world->object_count * 4) {
        tell_all(world, system->queue.items[told++]);
    }
    if (told < system->queue.count) {
        trp_warning(trp_world_log(world), TRP_RUNAWAY, TRP_NOWHERE,
                    "listeners keep changing tags, such as %s, in answer to one another; they "
                    "are not told of the last changes",
                    trp_tag_name(world->registry->tags, system->queue.items[told].change.tag));
    }
    trp_hooks_leave(world);
    system->is_telling = false;
    system->queue.count = 0;
}

static void pass_on(TrpTagEvents *self, TrpTag tag, bool present) {
    trp_broadcast(TrpTagChanged, self, &self->changed, tag, present);
}

TRP_DEFINE(TrpTagEvents,
    .one_per_actor = true,
    .tag_changed = pass_on,
    TRP_NEEDS(TrpTagChange),
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpTagEvents, changed, TrpTagChanged)));

TrpTagEvents *trp_tag_events_(TrpActor *actor) {
    TrpTagEvents *events = trp_component(TrpTagEvents, actor);
    return events || !trp_live_world(actor)
               ? events
               : trp_spawn(actor, trp_class(TrpTagEvents, actor), actor);
}

/* ---- Saving ---- */

typedef struct Counted {
    uint64_t seniority;
    const TrpObject *actor;
    const TrpTagLedger *ledger;
} Counted;

static int compare_ages(const void *a, const void *b) {
    uint64_t first = ((const Counted *)a)->seniority, second = ((const Counted *)b)->seniority;
    return (first > second) - (first < second);
}

static uint32_t pushes_of(const TrpTagLedger *ledger, TrpTag tag) {
    const TrpMapEntry *holds = trp_map_find(&ledger->holds, tag.id);
    return holds ? (uint32_t)(holds->number / TRP_TAG_PUSH) : 0;
}

static void save_pushes(TrpWorld *world, const TrpObject *actor, const TrpTagLedger *ledger,
                        TrpStateWriter *writer) {
    TRP_EACH_ITEM (tag, ledger->known) {
        uint32_t pushes = pushes_of(ledger, *tag);
        if (pushes) {
            trp_write_begin(writer, "pushed-tag");
            trp_write_object(writer, "object", actor);
            trp_write_text(writer, "tag", trp_tag_name(world->registry->tags, *tag));
            trp_write_number(writer, "count", pushes);
            /* The value of `tags` in a hash does not tell the two parts apart. */
            if (trp_writing(writer) == TRP_WRITING_HASH) {
                trp_write_number(writer, "added", ledger->added_count);
            }
            trp_write_end(writer);
        }
    }
}

static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    TRP_ARRAY(Counted) list = {0};
    bool done = true;
    (void)state;
    if (trp_writing_has_bystanders(writer)) {
        return; /* their counts stay where they are, and `load` would add to them */
    }
    for (uint32_t i = 0; done && i < world->extras.capacity; i++) {
        const TrpMapEntry *entry = &world->extras.entries[i];
        const TrpTagLedger *ledger = entry->key ? ((const TrpExtras *)entry->pointer)->tags : NULL;
        if (ledger) {
            const TrpObject *actor = trp_object_at(world, (uint32_t)entry->key);
            Counted counted = {trp_seniority(world, actor), actor, ledger};
            done = trp_list_push(&world->heap.source, &list, counted);
        }
    }
    if (!done) {
        (void)trp_out_of_memory(trp_world_log(world));
        trp_write_failure(writer);
    } else if (list.count) {
        qsort(list.items, list.count, sizeof *list.items, compare_ages);
    }
    TRP_EACH_ITEM (counted, list) {
        save_pushes(world, counted->actor, counted->ledger, writer);
    }
    trp_list_free(&world->heap.source, &list);
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    const char *name = trp_entry_text(entry, "tag");
    TrpTag tag = trp_tag_find(world->registry->tags, name ? name : "");
    TrpObject *object;
    double count;
    (void)state;
    if (!trp_entry_number(entry, "count", &count)) {
        return TRP_LOAD_FAILED;
    }
    TrpPresence presence = trp_entry_object(entry, "object", &object);
    if (presence == TRP_ABSENT || presence == TRP_LEAVING || !trp_is_a(TrpActor, object)) {
        return TRP_LOAD_KEEP;
    }
    if (!tag.id) {
        trp_warning(entry->log, TRP_UNKNOWN_TAG, entry->location,
                    "there is no tag '%s', so its count is kept but not used", name ? name : "");
        return TRP_LOAD_KEEP;
    }
    return trp_tags_load_pushes((TrpActor *)object, tag,
                                (uint32_t)fmin(fmax(count, 0), TRP_MOST_PUSHES))
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}

static void explain(TrpWorld *world, void *state, const TrpObject *object, TrpBuffer *text) {
    const TrpExtras *extras = trp_extras_of(world, object);
    (void)state;
    for (uint32_t i = 0; extras && extras->tags && i < extras->tags->known.count; i++) {
        TrpTag tag = extras->tags->known.items[i];
        if (pushes_of(extras->tags, tag)) {
            trp_buffer_format(text, "%s: pushed %lu%s\n", trp_tag_name(world->registry->tags, tag),
                              (unsigned long)pushes_of(extras->tags, tag),
                              i < extras->tags->added_count ? ", and added" : "");
        }
    }
}

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    TagSystem *system = state;
    (void)world;
    if (event == TRP_RESTORE_REGISTERING || event == TRP_RESTORE_REGISTERED) {
        system->counts_are_fixed = event == TRP_RESTORE_REGISTERING;
    }
}

bool trp_tag_counts_are_fixed(const TrpWorld *world) {
    const TagSystem *system = trp_system_find_(world, &trp_tag_system);
    return system && system->counts_are_fixed;
}

const TrpSystem trp_tag_system = {
    .name = "TrpTagCounts",
    .order = -100,
    .state_size = sizeof(TagSystem),
    .on_world = on_world,
    .entries = "pushed-tag",
    .save = save,
    .load = load,
    .explain = explain,
};
