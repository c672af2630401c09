/* An event is a plain array, which is searched. A long one that is searched often in one frame gets
 * an index until the frame ends. */
#include "world/bindings.h"

#include "base/list_index.h"

enum { LONG_EVENT = 256, SEARCHES_BEFORE_AN_INDEX = 16, MOST_INDEXES = 16 };

typedef struct TrpBindingIndex {
    const TrpArray *event; /* only compared */
    /* The event as it was last seen, which shows whether it has been given another value since. */
    const void *items;
    uint32_t count;
    TrpBinding last;
    uint32_t searches;
    TrpListIndex *positions;
} TrpBindingIndex;

static bool is_same(TrpBinding a, TrpBinding b) {
    return a.listener.handle == b.listener.handle && a.function == b.function;
}

static uint64_t key_of(const void *item) {
    const TrpBinding *binding = item;
    return binding->listener.handle ^ trp_pointer_key(binding->function) << 16;
}

TRP_ALWAYS_INLINE TrpBinding *find(const TrpArray *event, const TrpBindingIndex *index,
                                   TrpBinding wanted) {
    const TrpListIndex *positions = index ? index->positions : NULL;
    TrpBinding *bindings = event->items;
    TRP_EACH_CANDIDATE (at, positions, key_of(&wanted), 0, event->count) {
        if (is_same(bindings[at], wanted)) {
            return &bindings[at];
        }
    }
    return NULL;
}

static void note_state(TrpBindingIndex *index) {
    if (index) {
        index->items = index->event->items;
        index->count = index->event->count;
        index->last = ((const TrpBinding *)index->items)[index->count - 1];
    }
}

static void reset(TrpWorld *world, TrpBindingIndex *index) {
    trp_list_index_free(&world->allocator, &index->positions);
    *index = (TrpBindingIndex){.event = index->event};
}

/* NULL unless the event is long. */
static TrpBindingIndex *index_of(TrpWorld *world, const TrpArray *event) {
    if (event->count < LONG_EVENT) {
        return NULL;
    }
    TrpBindingIndex *index = NULL;
    TRP_EACH_ITEM (each, world->binding_indexes) {
        index = each->event == event ? each : index;
    }
    if (!index && (world->binding_indexes.count == MOST_INDEXES ||
                   !(index = trp_list_add(&world->allocator, &world->binding_indexes)))) {
        return NULL;
    }
    index->event = event;
    /* A value that was assigned has no spare room, and may be in the buffer of an earlier one. */
    if (event->count >= event->capacity || index->items != event->items ||
        index->count != event->count ||
        !is_same(index->last, ((const TrpBinding *)event->items)[event->count - 1])) {
        reset(world, index);
        note_state(index);
    }
    if (index->positions || ++index->searches >= SEARCHES_BEFORE_AN_INDEX) {
        trp_list_index_update(&world->allocator, &index->positions, event, sizeof(TrpBinding),
                              key_of);
    }
    return index;
}

/* A full event is swept, and then left at most half full, so that sweeping stays rare. */
static bool make_room(TrpWorld *world, TrpArray *event) {
    TrpBinding *bindings = event->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < event->count; i++) {
        if (trp_resolve_(world, bindings[i].listener.handle)) {
            bindings[kept++] = bindings[i];
        }
    }
    event->count = kept;
    return trp_any_reserve(&world->allocator, event, kept ? (size_t)kept * 2 : 1, sizeof *bindings);
}

bool trp_event_add(TrpArray *event, TrpObject *listener, const TrpFunction *function) {
    TrpWorld *world = listener->kind_->world;
    TrpBinding binding = {{listener->handle_}, function};
    TrpBindingIndex *index = index_of(world, event);
    if (find(event, index, binding)) {
        return true;
    }
    if (event->count >= event->capacity) {
        index = NULL;
        if (!make_room(world, event)) {
            return trp_out_of_memory(trp_world_log(world));
        }
    }
    ((TrpBinding *)event->items)[event->count++] = binding;
    note_state(index);
    return true;
}

/* In a long event it leaves a gap, as a destroyed listener does. */
void trp_event_remove(TrpArray *event, TrpObject *listener, const TrpFunction *function) {
    TrpWorld *world = listener->kind_->world;
    TrpBinding wanted = {{listener->handle_}, function};
    TrpBindingIndex *index = index_of(world, event);
    TrpBinding *binding = find(event, index, wanted);
    size_t position = binding ? (size_t)(binding - (TrpBinding *)event->items) : SIZE_MAX;
    if (binding && event->count < LONG_EVENT) {
        trp_any_remove(event, position, 1, sizeof *binding);
    } else if (binding) {
        binding->listener.handle = 0;
        note_state(index);
    }
    if (index) {
        trp_list_index_remove(index->positions, key_of(&wanted), (uint32_t)position);
        /* Without spare room, the index would be dropped at every removal. */
        (void)trp_any_reserve(&world->allocator, event, event->count + 1u, sizeof *binding);
    }
    for (TrpBroadcast *each = world->broadcasts; each; each = each->outer) {
        TrpBinding *copies = each->bindings.items;
        if (each->event != event) {
            continue;
        }
        bool is_in_place = position < each->bindings.count && is_same(copies[position], wanted);
        if ((binding = is_in_place ? &copies[position] : find(&each->bindings, NULL, wanted))) {
            binding->listener.handle = 0;
        }
    }
}

void trp_forget_binding_indexes(TrpWorld *world) {
    TRP_EACH_ITEM (index, world->binding_indexes) {
        reset(world, index);
    }
    world->binding_indexes.count = 0;
}
