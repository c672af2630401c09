/* Making and ending a world, and its scenes. */
#include "reflect/recent_names.h"
#include "world/actor_tags.h"
#include "world/bindings.h"
#include "world/parallel.h"
#include "world/safe_point.h"
#include "world/state/kept.h"
#include "world/systems.h"
#include "world/work_list.h"

#include <stdio.h>

static void join_registry(TrpWorld *world, TrpRegistry *registry) {
    trp_registry_lock(registry);
    world->registry = registry;
    world->id = ++registry->worlds_made;
    world->previous_of_registry = registry->newest_world;
    *(registry->newest_world ? &registry->newest_world->next_of_registry : &registry->worlds) =
        world;
    registry->newest_world = world;
    trp_registry_unlock(registry);
}

static void leave_registry(const TrpWorld *world) {
    trp_registry_lock(world->registry);
    TrpWorld *previous = world->previous_of_registry, *next = world->next_of_registry;
    *(previous ? &previous->next_of_registry : &world->registry->worlds) = next;
    *(next ? &next->previous_of_registry : &world->registry->newest_world) = previous;
    trp_registry_unlock(world->registry);
}

/* Two worlds mostly put the same objects in the same places, so each shifts the class numbers and
 * the generations in its handles. The class offsets fill the room between the last class and the
 * mark of the dead, and repeat only after that many worlds. Successive worlds' offsets lie far
 * apart, so that no two of their classes are likely to meet either. */
static void offset_handles(TrpWorld *world) {
    enum { CLASS_OFFSETS = 0xFFFF - TRP_MAX_CLASSES, CLASS_STEP = 331 };
    enum { GENERATION_OFFSETS = 1 << 14, GENERATION_STEP = 10133 };
    _Static_assert(CLASS_OFFSETS % CLASS_STEP, "the steps are primes, and must visit every offset");
    uint64_t turn = world->registry->salt % UINT32_MAX + world->id;
    world->head.class_offset = (uint32_t)(turn * CLASS_STEP % CLASS_OFFSETS);
    world->unused_handle =
        TRP_DEAD_CLASS | turn * GENERATION_STEP % GENERATION_OFFSETS * TRP_GENERATION_ONE;
}

static bool check_jobs(const TrpRegistry *registry, const TrpJobs *jobs) {
    bool is_whole = jobs->thread_count && jobs->run && jobs->thread && jobs->lock && jobs->unlock;
    return is_whole || (!jobs->thread_count && !jobs->run) ||
           trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                     "a world's `jobs` needs all of thread_count, run, thread, lock and unlock");
}

typedef struct WorldBlock {
    TrpWorld world;
    TrpRecentNames recent_names;
} WorldBlock;

static TrpWorld *create_world(TrpRegistry *registry, TrpWorldOptions chosen, bool is_inert) {
    if (!trp_register(TrpScene, registry) || !trp_register_system(registry, &trp_tag_system) ||
        !trp_register_system(registry, &trp_time_scale_system) ||
        !check_jobs(registry, &chosen.jobs)) {
        return NULL;
    }
    TrpAllocator source = chosen.allocator.resize ? chosen.allocator : registry->allocator;
    WorldBlock *block = trp_new(&source, WorldBlock);
    TrpWorld *world = block ? &block->world : NULL;
    if (world) {
        world->head.recent_names = &block->recent_names;
        world->heap.source = source;
        world->allocator = trp_heap_allocator(&world->heap);
        world->blank = trp_blank_kind(registry, world, &world->allocator);
        world->head.kind = &world->blank;
        world->head.next_serial = 1;
        world->head.is_inert = is_inert;
        world->head.before_tags_set = trp_tags_before_set;
        join_registry(world, registry);
        offset_handles(world);
        world->user = chosen.user;
        world->print = chosen.print;
        world->graph_steps = chosen.graph_steps;
        world->random = chosen.seed;
        world->jobs = chosen.jobs;
    }
    /* Page 0 is empty, which is what makes the zero handle null. */
    if (!world || trp_page_add(world, 0, 0) == TRP_NO_NODE) {
        trp_world_destroy(world);
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    if (!is_inert && !trp_systems_catch_up(world)) {
        trp_world_destroy(world);
        return NULL;
    }
    return world;
}

TrpWorld *trp_world_create(TrpRegistry *registry, const TrpWorldOptions *options) {
    return trp_check_given(NULL, registry)
               ? create_world(registry, options ? *options : (TrpWorldOptions){0}, false)
               : NULL;
}

TrpWorld *trp_world_create_inert(TrpRegistry *registry) {
    return create_world(registry, (TrpWorldOptions){0}, true);
}

const TrpAllocator *trp_work_allocator(const TrpWorld *world) {
    return &world->heap.source;
}

uint64_t trp_world_id(const TrpWorld *world) {
    return world->id;
}

TrpWorld *trp_world_next(const TrpRegistry *registry, const TrpWorld *after) {
    return after ? after->next_of_registry : registry->worlds;
}

uint64_t trp_world_graph_steps(const TrpWorld *world) {
    return world->graph_steps;
}

double trp_world_reached(const TrpWorld *world) {
    return world->reached;
}

bool trp_world_is_ending(const TrpWorld *world) {
    return world->ending;
}

size_t trp_slot_number(const TrpWorld *world, TrpHandle handle) {
    uint32_t place = trp_handle_place(handle);
    return (size_t)trp_block_index(world, place) * TRP_BLOCK_SLOTS + place % TRP_BLOCK_SLOTS;
}

bool trp_work_list_grow(TrpWorld *world, TrpWorkList *list, size_t room) {
    bool is_own = trp_in_parallel(world);
    TrpArray *space = is_own ? &list->own.any : &world->scratch.any;
    list->failed =
        list->failed ||
        !trp_any_reserve(is_own ? &world->allocator : &world->heap.source, space, room, 1);
    list->items = space->items;
    list->room = list->failed ? 0 : space->capacity;
    return !list->failed;
}

bool trp_world_check_idle(const TrpWorld *world, const char *call) {
    if (!trp_check_serial(world, call)) {
        return false;
    }
    return !trp_in_hook(world) ||
           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                     "%s cannot be called from inside a hook; call it from the "
                     "game's loop",
                     call);
}

void trp_world_destroy(TrpWorld *world) {
    if (!world || !trp_world_check_idle(world, "trp_world_destroy")) {
        return;
    }
    trp_end_scenes(world);
    leave_registry(world);
    trp_snapshots_orphan(world);
    trp_kept_free(world->kept);
    TRP_EACH_ITEM (baked, world->held_scenes) {
        trp_baked_release(*baked);
    }
    TrpAllocator source = world->heap.source;
    trp_map_free(&source, &world->attachments);
    trp_list_free(&source, &world->held_scenes);
    trp_list_free(&source, &world->postponed);
    trp_list_free(&source, &world->starting);
    trp_list_free(&source, &world->scratch);
    trp_list_free(&source, &world->departures);
    trp_parallel_free(world);
    trp_heap_free(&world->heap);
    trp_free(&source, world, 1, sizeof(WorldBlock));
}

void trp_world_sweep(TrpWorld *world) {
    trp_pools_flush(world);
    trp_forget_departures(world);
    trp_forget_binding_indexes(world);
}

void trp_world_flush(TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return;
    }
    if (trp_world_check_idle(world, "trp_world_flush")) {
        trp_world_sweep(world);
        trp_release_scenes(world);
        trp_reach_safe_point(world);
    }
}

void *trp_world_user(const TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    return world->user;
}

void trp_print(const TrpWorld *world, const char *line) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), line)) {
        return;
    }
    if (trp_in_parallel(world)) {
        trp_queue_print(world, line);
        return;
    }
    if (world->print_listener) {
        world->print_listener(world->print_listener_user, line);
    }
    if (world->print) {
        world->print(world->user, line);
    } else {
        puts(line);
    }
}

void trp_world_listen_to_prints(TrpWorld *world, void (*listener)(void *user, const char *line),
                                void *user) {
    world->print_listener = listener;
    world->print_listener_user = user;
}

double trp_world_time(const TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return world->time;
}

uint64_t trp_world_frame(const TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return world->frame;
}

/* The hash of a counter, so that the whole state is one number. */
static uint64_t random_32_bits(TrpWorld *world) {
    if (trp_in_parallel(world)) {
        return trp_worker_random(world) >> 32;
    }
    world->random += 0x9E3779B97F4A7C15u;
    return trp_hash(&world->random, sizeof world->random, 0) >> 32;
}

float trp_random(TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return (float)(random_32_bits(world) >> 8) * 0x1p-24f;
}

uint32_t trp_random_below(TrpWorld *world, uint32_t bound) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return (uint32_t)(random_32_bits(world) * bound >> 32);
}

size_t trp_world_object_count(const TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return world->object_count;
}

TrpScene *trp_scene_make_empty(TrpWorld *world) {
    TrpDraft draft;
    if (!trp_draft_start(&draft, world->registry, NULL, TRP_NOWHERE)) {
        trp_draft_discard(&draft);
        return NULL;
    }
    TrpBaked *baked = trp_draft_finish(&draft);
    TrpScene *scene = baked ? trp_scene_instantiate(world, baked) : NULL;
    trp_baked_release(baked);
    return scene;
}

TrpScene *trp_scene_create(TrpWorld *world, const char *name) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    if (!trp_check_serial(world, "trp_scene_create")) {
        return NULL;
    }
    TrpObject *root = (TrpObject *)trp_scene_make_empty(world);
    if (root && name && !trp_set_name(root, name)) {
        trp_discard(world, root);
        return NULL;
    }
    return root && trp_start(world, &root, 1) ? (TrpScene *)root : NULL;
}

TrpScene *trp_scene_next(const TrpWorld *world, const TrpScene *after) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    if (after && trp_world(after) != world) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "trp_scene_next was given a scene of another world");
        return NULL;
    }
    /* A destroyed scene keeps its link, so a loop can unload as it goes. */
    for (uint32_t place = after ? after->super.super.next_ : world->first_scene; place;) {
        TrpObject *scene = trp_object_at(world, place);
        if (trp_class_of_(scene)) {
            return (TrpScene *)scene;
        }
        place = scene->next_;
    }
    return NULL;
}

TrpScene *trp_scene_current(const TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    TrpObject *chosen = trp_resolve_(world, world->chosen_scene);
    return chosen ? (TrpScene *)chosen : trp_scene_next(world, NULL);
}

void(trp_scene_make_current)(TrpScene *scene) {
    TrpWorld *world = trp_live_world(scene);
    if (world && trp_check_serial(world, "trp_scene_make_current")) {
        world->chosen_scene = trp_ref(TrpScene, scene).handle;
    }
}
