/* Capturing a world: its own state, the order of siblings, and its instances by their serials. */
#include "world/state/capture.h"

#include "base/bits.h"
#include "world/state/entries.h"
#include "world/systems.h"

static void list_instances(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    TrpScope *scope = &capture->scope;
    trp_scope_find(scope, difference);
    difference->instances.items =
        trp_difference_new(difference, TrpSavedInstance, scope->pieces.count);
    for (uint32_t i = 0; i < scope->pieces.count && !difference->failed; i++) {
        TrpPiece *piece = &scope->pieces.items[i];
        piece->source = trp_capture_source(capture, piece);
        difference->instances.items[difference->instances.count++] =
            (TrpSavedInstance){.serial = piece->serial, .source = piece->source};
    }
}

/* Once play has undone the loop that kept it out, the home is forgotten: a load would move it
 * there, though no file had changed. */
TrpAddress trp_home_of(const TrpKeptObject *kept, const TrpObject *object) {
    const TrpActor *parent = kept ? trp_parent(object) : NULL;
    if (!parent || parent->super.handle_ != kept->shelter) {
        return (TrpAddress){0};
    }
    const TrpObject *above = trp_resolve_(object->kind_->world, kept->living_home);
    while (above && above != object) {
        above = trp_up(TrpObject, trp_parent(above));
    }
    return above || !kept->living_home ? kept->home : (TrpAddress){0};
}

/* The siblings that are where their file puts them come first, and need no turn. Gives whether any
 * of them is taken. */
static bool number_siblings(TrpCapture *capture, const TrpObject *parent, uint32_t place,
                            uint32_t *turn) {
    const TrpWorld *world = capture->world;
    uint32_t before = parent ? parent->node_ : TRP_NO_NODE;
    bool has_any = false;
    for (const TrpObject *object; place; place = object->next_) {
        object = trp_object_at(world, place);
        if (capture->scope.marks && !trp_piece_of(&capture->scope, object)) {
            continue;
        }
        bool in_place = parent && object->instance_ == parent->instance_ &&
                        object->node_ > before &&
                        trp_node_of(world, object)->parent == parent->node_ &&
                        !trp_home_of(trp_kept_of(world, object), object).serial;
        before = in_place ? object->node_ : TRP_NO_NODE;
        has_any = true;
        if (!in_place) {
            *trp_capture_turn(capture, place) = ++*turn;
        }
    }
    return has_any;
}

static void number_tree(TrpCapture *capture, const TrpActor *root) {
    for (const TrpActor *actor = root; actor; actor = trp_next_actor(capture->world, root, actor)) {
        uint32_t turn = 0;
        number_siblings(capture, &actor->super, actor->first_component_, &turn);
        if (number_siblings(capture, &actor->super, actor->first_child_, &turn)) {
            trp_capture_parent(capture, &actor->super);
        }
    }
}

static void number_turns(TrpCapture *capture) {
    const TrpWorld *world = capture->world;
    const TrpObject *root = capture->scope.root;
    if (root) {
        *trp_capture_turn(capture, trp_place_of(root)) = 1;
        number_tree(capture, (const TrpActor *)root);
        return;
    }
    number_siblings(capture, NULL, world->first_scene, &(uint32_t){0});
    for (const TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        number_tree(capture, &scene->super);
    }
}

static void capture_held_slots(const TrpWorld *world, TrpDifference *difference) {
    TRP_EACH_ITEM (block, world->blocks) {
        TrpHeldSlots held = {.class_name = block->pool->kind.cls->name};
        for (uint64_t dying = block->dying; dying; dying &= dying - 1) {
            (void)trp_difference_push(difference, &held.slots,
                                      trp_slot_of(world, block->place + trp_lowest_bit(dying)));
        }
        if (held.slots.count) {
            (void)trp_difference_push(difference, &difference->held, held);
        }
    }
}

/* A partial save takes only the entries that are about its own objects. */
static bool still_matters(const TrpCapture *capture, const TrpStateEntry *entry) {
    bool matters = !capture->scope.root;
    for (const TrpStateEntry *at = entry; at; at = trp_entry_walk(at, entry)) {
        const char *address = trp_entry_get(at, "object");
        if (address &&
            !trp_difference_find(capture->difference, trp_address_read(address).serial)) {
            return false;
        }
        matters |= address != NULL;
    }
    return matters;
}

static void include_kept_entries(const TrpCapture *capture, const TrpKept *kept) {
    TRP_EACH_ITEM (entry, kept->store.entries) {
        if (still_matters(capture, *entry)) {
            (void)trp_difference_push(capture->difference, &capture->difference->entries, *entry);
        }
    }
}

static bool capture_world(TrpCapture *capture) {
    TrpWorld *world = capture->world;
    TrpDifference *difference = capture->difference;
    list_instances(capture);
    if (difference->failed) {
        return false;
    }
    number_turns(capture);
    for (uint32_t i = 0; i < difference->instances.count && !difference->failed; i++) {
        trp_capture_instance(capture, &capture->scope.pieces.items[i],
                             &difference->instances.items[i]);
    }
    if (capture->scope.root) {
        trp_capture_incoming(capture);
    } else {
        difference->current_scene =
            trp_capture_address(capture, trp_resolve_(world, world->chosen_scene));
        difference->history = *trp_history_of(world);
        capture_held_slots(world, difference);
    }
    bool done = difference->failed || trp_capture_systems(capture);
    if (world->kept) {
        include_kept_entries(capture, world->kept);
    }
    return done;
}

bool trp_capture_with(TrpWorld *world, TrpDifference *difference, const TrpActor *root,
                      const TrpActor *asked, TrpAddress *address) {
    /* Looking up an @n must not be what fails, since that would look like a dead instance. */
    if ((world->kept && !trp_instance_find(world, 1) && !world->indexes_serials) ||
        !trp_systems_catch_up(world)) {
        return false;
    }
    TrpCapture capture = {.world = world,
                          .difference = difference,
                          .scope = {.world = world, .root = trp_up(TrpObject, root)},
                          .turns = trp_difference_new(
                              difference, uint32_t, (size_t)world->blocks.count * TRP_BLOCK_SLOTS),
                          .text.allocator = world->heap.source};
    bool done = !difference->failed && capture_world(&capture);
    if (done && asked && !difference->failed) {
        *address = trp_capture_address(&capture, &asked->super);
    }
    difference->frame = world->frame;
    difference->time = world->time;
    difference->reached = world->reached;
    difference->random = world->random;
    difference->next_serial = world->head.next_serial;
    trp_buffer_free(&capture.text);
    return difference->failed ? trp_out_of_memory(trp_world_log(world)) : done;
}

bool trp_capture(TrpWorld *world, TrpDifference *difference) {
    return trp_capture_with(world, difference, NULL, NULL, NULL);
}

bool trp_capture_partial(const TrpActor *root, TrpDifference *difference) {
    return trp_capture_with(trp_world(root), difference, root, root, &difference->root);
}
