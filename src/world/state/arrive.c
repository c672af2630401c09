/* Loading a partial save into a running world. The world is captured as for a reload, the partial
 * save is joined to that difference, and the whole is applied. So references are found by their
 * addresses in both directions, and a system needs nothing beyond its `save` and `load`.
 *
 * What comes back to its own game keeps its serials, and takes up its places in the instances that
 * it shared with objects that stayed. Anything else arrives as a copy, with new serials.
 *
 * Mostly the two share no instance. The world's objects are then only bystanders: they stay where
 * they are, and of their values only the references to what is away are captured and applied. */
#include "base/number.h"
#include "world/state/apart.h"
#include "world/state/apply.h"
#include "world/state/capture.h"

#include <troupe/snapshot.h>

typedef struct Arrival {
    TrpWorld *world;
    TrpDifference *whole, *partial;
    bool is_own;  /* its addresses are this game's */
    bool is_copy; /* so its instance i gets the serial `first_serial` + i */
    uint64_t first_serial;
    double shift;       /* from its clock to the world's */
    TrpMap alive_parts; /* by serial: what index_alive gives */
} Arrival;

/* ---- Instances that both sides have ---- */

/* Before the two are joined. */
static const TrpSavedInstance *find_live(const Arrival *arrival, uint64_t serial) {
    const TrpDifference *whole = arrival->whole;
    return trp_instances_find(whole->has_bystanders ? &whole->bystanders : &whole->instances,
                              serial);
}

/* From the address of each part that has a record to that record. */
static TrpMap index_records(TrpDifference *store, const TrpSavedInstance *instance) {
    TrpMap records = {0};
    for (TrpRecord *record = instance->records; record; record = record->next) {
        store->failed |=
            !trp_map_set_pointer(&store->storage, &records, trp_part_key(record->part), record);
    }
    return records;
}

/* The addresses of the parts that have objects in the world. */
static TrpMap index_alive(TrpDifference *store, const TrpSavedInstance *live) {
    TrpMap alive = {0};
    for (uint32_t i = 0; i < live->source->count; i++) {
        store->failed |=
            live->places[i] &&
            !trp_map_add(&store->storage, &alive, trp_part_key(live->source->parts[i].address));
    }
    return alive;
}

/* Whether a part is alive in both, as when the original of a saved actor is still here. */
static bool clashes(TrpDifference *store, const TrpSavedInstance *live,
                    const TrpSavedInstance *arriving) {
    TrpMap alive = index_alive(store, live), records = index_records(store, arriving);
    for (uint32_t i = 0; i < arriving->source->count; i++) {
        uint64_t key = trp_part_key(arriving->source->parts[i].address);
        const TrpRecord *record = trp_map_pointer(&records, key);
        if (trp_map_find(&alive, key) && !(record && record->is_destroyed)) {
            return true;
        }
    }
    return false;
}

static bool can_keep_serials(const Arrival *arrival) {
    TRP_EACH_ITEM (arriving, arrival->partial->instances) {
        const TrpSavedInstance *live = find_live(arrival, arriving->serial);
        if (arriving->serial >= arrival->whole->next_serial ||
            (live && (!arriving->source->has_tree || clashes(arrival->whole, live, arriving)))) {
            return false;
        }
    }
    return true;
}

static void add_source(TrpDifference *whole, TrpSavedSource *source) {
    (void)trp_difference_push(whole, &whole->sources, source);
    source->number = whole->sources.count;
}

/* The arriving parts are listed as their tree was when they left, and the live ones as it is now.
 * The live ones that the former tree lacks come last, with any parents that they need. */
static void join_parts(TrpDifference *whole, TrpSavedInstance *live,
                       const TrpSavedSource *arriving) {
    const TrpSavedSource *now = live->source;
    TrpSavedSource *joined = trp_difference_new(whole, TrpSavedSource, 1);
    TrpSavedPart *parts = trp_difference_new(whole, TrpSavedPart, arriving->count + now->count);
    uint32_t *places = trp_difference_new(whole, uint32_t, arriving->count + now->count),
             *joined_part = trp_difference_new(whole, uint32_t, now->count);
    bool *is_needed = trp_difference_new(whole, bool, now->count);
    TrpMap listed = {0};
    for (uint32_t i = 0; i < arriving->count; i++) {
        whole->failed |= !trp_map_set_number(&whole->storage, &listed,
                                             trp_part_key(arriving->parts[i].address), i);
    }
    if (whole->failed) {
        return;
    }
    *joined = *now;
    /* A level that returns was baked just now, and its file may have moved or changed meanwhile. */
    joined->level = arriving->level && arriving->level->baked ? arriving->level : now->level;
    joined->parts = memcpy(parts, arriving->parts, arriving->count * sizeof *parts);
    joined->count = arriving->count;
    joined->arriving = arriving;
    for (uint32_t i = now->count - 1; i; i--) {
        is_needed[now->parts[i].parent] |= is_needed[i] || live->places[i];
    }
    for (uint32_t i = 0; i < now->count; i++) {
        const TrpMapEntry *entry = trp_map_find(&listed, trp_part_key(now->parts[i].address));
        if (entry || is_needed[i] || live->places[i]) {
            joined_part[i] = entry ? (uint32_t)entry->number : joined->count++;
        }
        if (live->places[i] || (!entry && is_needed[i])) {
            parts[joined_part[i]] = now->parts[i];
            parts[joined_part[i]].parent = i ? joined_part[now->parts[i].parent] : TRP_NO_NODE;
            places[joined_part[i]] = live->places[i];
        }
    }
    add_source(whole, joined);
    live->source = joined;
    live->places = places;
}

/* Each side has the other's parts as destroyed. Where the world has no object, the arriving record
 * stands; and so a part that a patch has added meanwhile is made. */
static void join_records(TrpDifference *whole, TrpSavedInstance *live,
                         const TrpSavedInstance *arriving) {
    TrpMap alive = index_alive(whole, live), arriving_records = index_records(whole, arriving);
    TrpRecord *first = NULL, **end = &first;
    for (TrpRecord *record = live->records; record; record = record->next) {
        uint64_t key = trp_part_key(record->part);
        if (!record->is_destroyed &&
            (trp_map_find(&alive, key) || !trp_map_find(&arriving_records, key))) {
            TRP_APPEND(end, record);
        }
    }
    for (TrpRecord *record = arriving->records; record; record = record->next) {
        if (!trp_map_find(&alive, trp_part_key(record->part))) {
            TRP_APPEND(end, record);
        }
    }
    *end = NULL;
    live->records = first;
}

static void join_instances(const Arrival *arrival) {
    TrpDifference *whole = arrival->whole;
    const TrpSavedInstance *live = whole->instances.items,
                           *live_end = live ? live + whole->instances.count : NULL;
    TrpSavedInstance *items =
        trp_difference_new(whole, TrpSavedInstance,
                           (size_t)whole->instances.count + arrival->partial->instances.count);
    uint32_t count = 0;
    TRP_EACH_ITEM (arriving, arrival->partial->instances) {
        while (items && live != live_end && live->serial < arriving->serial) {
            items[count++] = *live++;
        }
        if (items && live != live_end && live->serial == arriving->serial) {
            items[count] = *live++;
            join_records(whole, &items[count], arriving);
            join_parts(whole, &items[count++], arriving->source);
        } else if (items) {
            items[count] = *arriving;
            items[count++].slots = NULL; /* other objects may have them by now */
        }
    }
    while (items && live != live_end) {
        items[count++] = *live++;
    }
    whole->instances.items = items;
    whole->instances.count = count;
}

/* ---- Addresses and times ---- */

/* Unset if it led out of the save, and means nothing here. */
static TrpAddress translate(const Arrival *arrival, TrpAddress address, bool leads_out) {
    const TrpDifference *partial = arrival->partial;
    const TrpSavedInstance *inside =
        leads_out ? NULL : trp_difference_find(partial, address.serial);
    if (inside && arrival->is_copy) {
        address.serial = arrival->first_serial + (uint64_t)(inside - partial->instances.items);
    }
    return inside || arrival->is_own ? address : (TrpAddress){0};
}

/* A binding to nothing is dropped, and a reference becomes null. */
static void translate_datums(const Arrival *arrival, TrpDatum **link) {
    while (*link) {
        TrpDatum *datum = *link;
        bool is_lost = datum->target.serial &&
                       !(datum->target = translate(arrival, datum->target, datum->is_away)).serial;
        if (is_lost && datum->text) {
            *link = datum->next;
            continue;
        }
        datum->text = is_lost ? "" : datum->text;
        translate_datums(arrival, &datum->first);
        link = &datum->next;
    }
}

/* False if it names an object that means nothing here. */
static bool translate_field(const Arrival *arrival, TrpField *field) {
    TrpAddress address = trp_field_address(field);
    double time;
    if (address.serial) {
        *field = trp_address_field(field->name, translate(arrival, address, false));
        return field->serial != 0;
    }
    if (strncmp(field->text, TRP_TIME_MARK, strlen(TRP_TIME_MARK)) == 0 &&
        trp_double_read(field->text + strlen(TRP_TIME_MARK), &time)) {
        char number[TRP_NUMBER_TEXT_SIZE];
        trp_double_write(number, time + arrival->shift);
        field->text = trp_difference_text(arrival->whole, number);
    }
    return true;
}

/* Only what takes the place of its original answers to that one's address. */
static bool takes_its_place(Arrival *arrival, const TrpStateEntry *formerly) {
    TrpAddress address = trp_entry_address(formerly, "as");
    const TrpSavedInstance *live = find_live(arrival, address.serial);
    TrpMapEntry *alive =
        live ? trp_map_add(&arrival->whole->storage, &arrival->alive_parts, live->serial) : NULL;
    if (alive && !alive->pointer &&
        (alive->pointer = trp_difference_new(arrival->whole, TrpMap, 1))) {
        *(TrpMap *)alive->pointer = index_alive(arrival->whole, live);
    }
    arrival->whole->failed |= live && !alive;
    return !arrival->is_copy &&
           !(alive && alive->pointer && trp_map_find(alive->pointer, trp_part_key(address.part)));
}

static void join_entry(Arrival *arrival, TrpStateEntry *entry) {
    bool is_whole = strcmp(entry->tag, "formerly") != 0 || takes_its_place(arrival, entry);
    for (TrpStateEntry *at = entry; at; at = (TrpStateEntry *)trp_entry_walk(at, entry)) {
        TRP_EACH_ITEM (field, at->fields) {
            is_whole &= translate_field(arrival, field);
        }
        translate_datums(arrival, &at->values);
    }
    if (is_whole) {
        (void)trp_difference_push(arrival->whole, &arrival->whole->entries, entry);
    }
}

static void translate_record(const Arrival *arrival, TrpRecord *record) {
    record->parent = translate(arrival, record->parent, false);
    record->home = translate(arrival, record->home, false);
    translate_datums(arrival, &record->values);
    for (TrpSavedTimer *timer = record->timers; timer; timer = timer->next) {
        timer->due += arrival->shift;
        timer->turn += arrival->world->next_timer_order;
    }
}

/* The partial save has its own copy of each kept entry about its instances. */
static void drop_kept_twins(const Arrival *arrival) {
    TrpDifference *whole = arrival->whole;
    uint32_t count = 0;
    TRP_EACH_ITEM (entry, whole->entries) {
        uint64_t serial = trp_entry_address(*entry, "object").serial;
        if (arrival->is_copy || !(*entry)->was_kept ||
            !trp_difference_find(arrival->partial, serial)) {
            whole->entries.items[count++] = *entry;
        }
    }
    whole->entries.count = count;
}

/* ---- The whole ---- */

static TrpRecord *find_root_record(const TrpDifference *partial) {
    const TrpSavedInstance *instance = trp_difference_find(partial, partial->root.serial);
    TrpRecord *record = instance ? instance->records : NULL;
    while (record && trp_part_key(record->part) != trp_part_key(partial->root.part)) {
        record = record->next;
    }
    return record && !record->is_destroyed ? record : NULL;
}

static bool join(Arrival *arrival, TrpAddress parent) {
    TrpDifference *whole = arrival->whole, *partial = arrival->partial;
    TrpRecord *root = find_root_record(partial);
    if (!root) {
        return trp_error(trp_world_log(arrival->world), TRP_BAD_DOCUMENT,
                         (TrpLocation){.file = partial->path},
                         "the save is damaged: it has no record of its root");
    }
    arrival->is_copy = !arrival->is_own || !can_keep_serials(arrival);
    arrival->first_serial = whole->next_serial;
    whole->next_serial += arrival->is_copy ? partial->instances.count : 0;
    drop_kept_twins(arrival);
    TRP_EACH_ITEM (entry, partial->entries) {
        join_entry(arrival, *entry);
    }
    TRP_EACH_ITEM (instance, partial->instances) {
        for (TrpRecord *record = instance->records; record; record = record->next) {
            translate_record(arrival, record);
        }
    }
    root->turn = UINT64_MAX;
    root->parent = parent;
    root->home = (TrpAddress){0};
    whole->root = translate(arrival, partial->root, false);
    for (uint32_t i = 0; arrival->is_copy && i < partial->instances.count; i++) {
        partial->instances.items[i].serial = arrival->first_serial + i;
    }
    TRP_EACH_ITEM (source, partial->sources) {
        add_source(whole, *source);
    }
    TRP_EACH_ITEM (saved, partial->classes) {
        (void)trp_difference_push(whole, &whole->classes, *saved);
    }
    join_instances(arrival);
    whole->path = partial->path;
    return !whole->failed || trp_out_of_memory(trp_world_log(arrival->world));
}

static bool has_issued(const TrpWorld *world, uint64_t ticket) {
    TRP_EACH_ITEM (each, trp_history_of(world)->tickets) {
        if (*each == ticket) {
            return true;
        }
    }
    return false;
}

/* Runs no hook, so a snapshot can undo it. */
static bool capture_and_join(Arrival *arrival, const TrpActor *parent) {
    TrpAddress address = {0};
    return trp_capture_with(arrival->world, arrival->whole, NULL, parent, &address) &&
           join(arrival, address) && trp_bake_levels(arrival->world, arrival->whole);
}

TrpActor *trp_world_receive(TrpWorld *world, TrpDifference *partial, TrpReceiving how) {
    trp_world_sweep(world);
    TrpDifference whole;
    trp_difference_start(&whole, world->heap.source);
    Arrival arrival = {world, &whole, partial, how.is_own || has_issued(world, partial->ticket),
                       .shift = world->time - partial->time};
    whole.is_live = whole.is_arrival = true;
    whole.has_bystanders = trp_arrives_apart(world, partial, arrival.is_own);
    TrpApply apply = {.world = world, .difference = &whole, .lacks_base = how.lacks_base};
    TrpSnapshot *before =
        capture_and_join(&arrival, how.parent) ? trp_snapshot_create(world) : NULL;
    bool is_applied = before && trp_apply(&apply);
    const TrpTarget *root =
        is_applied ? trp_living(trp_apply_find(&apply, whole.root).target) : NULL;
    TrpActorRef made = trp_ref(TrpActor, trp_cast(TrpActor, root ? root->object : NULL));
    if (before && !made.handle) {
        trp_snapshot_rewind(before);
    }
    if (is_applied && !made.handle) {
        (void)trp_error(trp_world_log(world), TRP_BAD_DOCUMENT,
                        (TrpLocation){.file = partial->path},
                        "nothing of this save could be loaded");
    }
    trp_snapshot_destroy(before);
    if (root && made.handle && how.prepare) {
        trp_hooks_enter(world);
        how.prepare(trp_cast(TrpScene, root->object), how.user);
        trp_hooks_leave(world);
    }
    if (made.handle) {
        (void)trp_apply_finish(&apply);
    }
    trp_apply_free(&apply);
    trp_difference_free(&whole);
    return trp_get(world, made);
}
