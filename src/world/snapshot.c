#include "base/large.h"
#include "world/safe_point.h"
#include "world/state/kept.h"

#include <string.h>
#include <troupe/snapshot.h>

enum {
    STATE_START = offsetof(TrpWorld, head.page_origins),
    STATE_SIZE = offsetof(TrpWorld, heap) + sizeof(TrpHeapState) - STATE_START
};

struct TrpSnapshot {
    TrpWorld *world; /* NULL once it is destroyed or reloaded */
    TrpSnapshot *next;
    TrpAllocator allocator;
    TrpLog log;
    char state[STATE_SIZE];
    TRP_ARRAY(size_t) used; /* of each chunk */
    char *bytes;
    size_t capacity;
    TrpHeldScenes scenes; /* the baked scenes that its objects came from */
    TrpKept *kept;
};

static bool check_usable(const TrpSnapshot *snapshot, const char *call) {
    if (snapshot && !snapshot->world) {
        return trp_error(&snapshot->log, TRP_BAD_CALL, TRP_NOWHERE,
                         "this snapshot's world has been destroyed or reloaded; create a new one");
    }
    return snapshot && trp_world_check_idle(snapshot->world, call);
}

/* Makes `held`, which has the room, hold just what `wanted` does. */
static void hold_scenes(TrpHeldScenes *held, TrpHeldScenes wanted) {
    TRP_EACH_ITEM (baked, wanted) {
        (*baked)->holders++;
    }
    TRP_EACH_ITEM (baked, *held) {
        trp_baked_release(*baked);
    }
    for (held->count = 0; held->count < wanted.count; held->count++) {
        held->items[held->count] = wanted.items[held->count];
    }
}

static void share_kept(TrpKept **held, TrpKept *wanted) {
    if (wanted) {
        wanted->sharers++;
    }
    trp_kept_free(*held);
    *held = wanted;
}

static bool make_room(TrpSnapshot *snapshot, const TrpWorld *world) {
    const TrpHeap *heap = &world->heap;
    size_t size = 0;
    TRP_EACH_ITEM (chunk, heap->chunks) {
        size += chunk->used;
    }
    if (!trp_list_reserve(&snapshot->allocator, &snapshot->used, heap->chunks.count) ||
        !trp_list_reserve(&snapshot->allocator, &snapshot->scenes, world->held_scenes.count)) {
        return false;
    }
    if (size > snapshot->capacity) {
        size += size / 4;
        char *bytes = trp_resize(&snapshot->allocator, NULL, 0, size);
        if (!bytes) {
            return false;
        }
        trp_expect_filling(&snapshot->allocator, bytes, size);
        trp_resize(&snapshot->allocator, snapshot->bytes, snapshot->capacity, 0);
        snapshot->bytes = bytes;
        snapshot->capacity = size;
    }
    return true;
}

bool trp_snapshot_retake(TrpSnapshot *snapshot) {
    if (!trp_check_given(NULL, snapshot)) {
        return false;
    }
    if (!check_usable(snapshot, "taking a snapshot")) {
        return false;
    }
    const TrpWorld *world = snapshot->world;
    if (!make_room(snapshot, world)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    trp_heap_expose(&world->heap);
    memcpy(snapshot->state, (const char *)world + STATE_START, STATE_SIZE);
    hold_scenes(&snapshot->scenes, world->held_scenes);
    share_kept(&snapshot->kept, world->kept);
    snapshot->used.count = 0;
    char *bytes = snapshot->bytes;
    TRP_EACH_ITEM (chunk, world->heap.chunks) {
        snapshot->used.items[snapshot->used.count++] = chunk->used;
        memcpy(bytes, chunk->bytes, chunk->used);
        bytes += chunk->used;
    }
    return true;
}

TrpSnapshot *trp_snapshot_create(TrpWorld *world) {
    if (!trp_check_given(NULL, world)) {
        return NULL;
    }
    if (!trp_check_serial(world, "taking a snapshot")) {
        return NULL;
    }
    TrpSnapshot *snapshot = trp_new(&world->heap.source, TrpSnapshot);
    if (!snapshot) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    snapshot->world = world;
    snapshot->log = world->registry->game_log;
    snapshot->allocator = world->heap.source;
    snapshot->next = world->snapshots;
    world->snapshots = snapshot;
    if (!trp_snapshot_retake(snapshot)) {
        trp_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

static void run_on_restore(TrpWorld *world) {
    trp_hooks_enter(world);
    uint64_t next_serial = world->head.next_serial;
    for (uint32_t number = 1; number < world->head.kinds.count; number++) {
        const TrpClass *cls = world->head.kinds.items[number]->cls;
        if (!cls || !cls->hooks[TRP_HOOK_ON_RESTORE].count || world->head.is_inert) {
            continue;
        }
        TrpEach loop = trp_each_(world, cls);
        loop.next_serial = next_serial;
        for (TrpObject *object; (object = trp_each_next_(&loop)) && loop.number == number;) {
            trp_run_hooks(object, cls, TRP_HOOK_ON_RESTORE, NULL);
        }
    }
    trp_hooks_leave(world);
}

void trp_snapshot_rewind(const TrpSnapshot *snapshot) {
    TrpWorld *world = snapshot->world;
    trp_heap_expose(&world->heap);
    memcpy((char *)world + STATE_START, snapshot->state, STATE_SIZE);
    const char *bytes = snapshot->bytes;
    for (uint32_t i = 0; i < world->heap.chunks.count; i++) {
        TrpChunk *chunk = &world->heap.chunks.items[i];
        chunk->used = i < snapshot->used.count ? snapshot->used.items[i] : 0;
        memcpy(chunk->bytes, bytes, chunk->used);
        bytes += chunk->used;
    }
    hold_scenes(&world->held_scenes, snapshot->scenes); /* the world's list never shrinks */
    world->may_release_scenes = true;
    share_kept(&world->kept, snapshot->kept);
}

bool trp_snapshot_restore(const TrpSnapshot *snapshot) {
    if (!trp_check_given(NULL, snapshot)) {
        return false;
    }
    if (!check_usable(snapshot, "trp_snapshot_restore")) {
        return false;
    }
    trp_reach_safe_point(snapshot->world);
    trp_snapshot_rewind(snapshot);
    trp_systems_tell(snapshot->world, TRP_WORLD_ROLLED_BACK);
    run_on_restore(snapshot->world);
    return true;
}

void trp_snapshot_destroy(TrpSnapshot *snapshot) {
    if (!snapshot || !trp_check_serial(snapshot->world, "trp_snapshot_destroy")) {
        return;
    }
    for (TrpSnapshot **link = snapshot->world ? &snapshot->world->snapshots : NULL; link;) {
        bool found = *link == snapshot;
        *link = found ? snapshot->next : *link;
        link = found ? NULL : &(*link)->next;
    }
    TrpAllocator allocator = snapshot->allocator;
    hold_scenes(&snapshot->scenes, (TrpHeldScenes){0});
    share_kept(&snapshot->kept, NULL);
    trp_list_free(&allocator, &snapshot->scenes);
    trp_list_free(&allocator, &snapshot->used);
    trp_resize(&allocator, snapshot->bytes, snapshot->capacity, 0);
    trp_delete(&allocator, snapshot);
}

void trp_snapshots_orphan(TrpWorld *world) {
    for (TrpSnapshot *snapshot = world->snapshots; snapshot; snapshot = snapshot->next) {
        snapshot->world = NULL;
        share_kept(&snapshot->kept, NULL);
        hold_scenes(&snapshot->scenes, (TrpHeldScenes){0});
    }
    world->snapshots = NULL;
}
