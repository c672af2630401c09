/* The calls that a parallel tick queues. Each copies its arguments, and makes the ordinary call
 * later, so that is also when it is checked. Pointers to objects last until the frame's flush. */
#include "world/bindings.h"
#include "world/parallel.h"

#include <string.h>
#include <troupe/events.h>

/* Lays out the parts of a change's data: first with no `start`, to measure them. */
typedef struct Layout {
    char *start;
    size_t size;
} Layout;

static void *next_part(Layout *layout, size_t size) {
    size_t at = layout->size;
    layout->size += trp_align_up(size, TRP_QUEUE_ALIGNMENT);
    return layout->start ? layout->start + at : NULL;
}

static void *add_part(Layout *layout, const void *bytes, size_t size) {
    void *part = next_part(layout, size);
    return part && size ? memcpy(part, bytes, size) : part;
}

/* Queues `head` followed by `tail`. */
static bool queue_two(const TrpWorld *world, TrpChange *change, const TrpObject *object,
                      const void *head, size_t head_size, const void *tail, size_t tail_size) {
    size_t size = trp_align_up(head_size, TRP_QUEUE_ALIGNMENT) + tail_size;
    Layout layout = {trp_queue(world, change, object, size < tail_size ? SIZE_MAX : size), 0};
    add_part(&layout, head, head_size);
    add_part(&layout, tail, tail_size);
    return layout.start != NULL;
}

static void *tail_of(void *data, size_t head_size) {
    return (char *)data + trp_align_up(head_size, TRP_QUEUE_ALIGNMENT);
}

static bool queue_text(const TrpWorld *world, TrpChange *change, const TrpObject *object,
                       const char *text) {
    text = text ? text : "";
    return trp_queue_copy(world, change, object, text, strlen(text) + 1);
}

/* The tick may change or free the strings and arrays that it lent. False if memory runs out. */
static bool take_copies(const TrpWorld *world, const TrpType *type, void *value) {
    bool done = trp_value_own((TrpStore){&world->allocator, NULL}, type, value, TRP_COPY_ALL);
    if (!done) {
        trp_queue_ran_out(world);
    }
    return done;
}

/* ---- The game's own ---- */

static void call_function(TrpWorld *world, TrpObject *object, void *data) {
    TrpDeferred **function = data;
    (void)object;
    (*function)(world, tail_of(data, sizeof *function));
}

bool trp_defer_(TrpWorld *world, TrpDeferred *function, const void *data, size_t size) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), function) ||
        !trp_check_items(trp_world_log(world), data, size)) {
        return false;
    }
    if (trp_in_parallel(world)) {
        return queue_two(world, call_function, NULL, &function, sizeof function, data, size);
    }
    function(world, data);
    return true;
}

/* ---- Spawning ---- */

/* Each value's name and data follow the values. */
typedef struct Spawn {
    const TrpClass *cls;
    size_t count;
    bool whole;
} Spawn;

typedef struct HeldValue {
    const TrpType *type; /* NULL if it is not registered, and so holds nothing that could fit */
    size_t name_size, size;
} HeldValue;

static void spawn(TrpWorld *world, TrpObject *parent, void *data) {
    Layout layout = {data, 0};
    const Spawn *head = next_part(&layout, sizeof *head);
    TrpValue *values = next_part(&layout, head->count * sizeof *values);
    const HeldValue *held = next_part(&layout, head->count * sizeof *held);
    for (size_t i = 0; i < head->count; i++) {
        values[i].name = next_part(&layout, held[i].name_size);
        values[i].data = next_part(&layout, held[i].size);
    }
    if (head->whole && (!parent || trp_class_of_(parent))) {
        trp_spawn_(world, head->cls, (TrpActor *)parent, values, head->count, false);
    }
    for (size_t i = 0; i < head->count; i++) {
        if (held[i].type) {
            trp_value_release(&world->allocator, held[i].type, (void *)values[i].data);
        }
    }
}

static void lay_out_spawn(const TrpWorld *world, Layout *layout, Spawn given,
                          const TrpValue *values) {
    Spawn *head = add_part(layout, &given, sizeof given);
    add_part(layout, values, given.count * sizeof *values);
    HeldValue *held = next_part(layout, given.count * sizeof *held);
    for (size_t i = 0; i < given.count; i++) {
        const TrpType *type = trp_known_type(world->registry, values[i].type);
        HeldValue each = {type, strlen(values[i].name) + 1,
                          type ? type->size : values[i].type->size};
        add_part(layout, values[i].name, each.name_size);
        void *value = add_part(layout, values[i].data, each.size);
        if (layout->start) {
            held[i] = each;
            head->whole &= !type || take_copies(world, type, value);
        }
    }
}

void trp_queue_spawn(TrpWorld *world, const TrpClass *cls, TrpActor *parent, const TrpValue *values,
                     size_t count) {
    Spawn head = {cls, count, true};
    Layout measured = {0};
    lay_out_spawn(world, &measured, head, values);
    Layout layout = {trp_queue(world, spawn, (TrpObject *)parent, measured.size), 0};
    lay_out_spawn(world, &layout, head, values);
}

/* ---- Objects ---- */

static void destroy(TrpWorld *world, TrpObject *object, void *data) {
    (void)world;
    (void)data;
    trp_destroy(object);
}

void trp_queue_destroy(TrpObject *object) {
    trp_queue(trp_world(object), destroy, object, 0);
}

static void set_enabled(TrpWorld *world, TrpObject *object, void *enabled) {
    (void)world;
    trp_set_enabled(object, *(bool *)enabled);
}

void trp_queue_set_enabled(TrpObject *object, bool enabled) {
    trp_queue_copy(trp_world(object), set_enabled, object, &enabled, sizeof enabled);
}

static void set_name(TrpWorld *world, TrpObject *object, void *name) {
    (void)world;
    trp_set_name(object, name);
}

bool trp_queue_set_name(TrpObject *object, const char *name) {
    return queue_text(trp_world(object), set_name, object, name);
}

typedef struct Attach {
    TrpActor *parent;
    bool in_place;
} Attach;

static void attach(TrpWorld *world, TrpObject *actor, void *data) {
    const Attach *move = data;
    (void)world;
    if (!move->parent || trp_live_world(move->parent)) {
        trp_attach_((TrpActor *)actor, move->parent, move->in_place);
    }
}

bool trp_queue_attach(TrpActor *actor, TrpActor *parent, bool in_place) {
    Attach move = {parent, in_place};
    return trp_queue_copy(trp_world(actor), attach, &actor->super, &move, sizeof move);
}

/* ---- Timers and events ---- */

typedef struct Timer {
    double seconds;
    bool repeats;
} Timer;

static void set_timer(TrpWorld *world, TrpObject *object, void *data) {
    const Timer *timer = data;
    (void)world;
    trp_timer_set_(object, tail_of(data, sizeof *timer), timer->seconds, timer->repeats);
}

bool trp_queue_timer_set(TrpObject *object, const char *function, double seconds, bool repeats) {
    Timer timer = {seconds, repeats};
    function = function ? function : "";
    return queue_two(trp_world(object), set_timer, object, &timer, sizeof timer, function,
                     strlen(function) + 1);
}

static void cancel_timer(TrpWorld *world, TrpObject *object, void *function) {
    (void)world;
    trp_timer_cancel(object, function);
}

void trp_queue_timer_cancel(TrpObject *object, const char *function) {
    queue_text(trp_world(object), cancel_timer, object, function);
}

/* The bindings follow it, and then the arguments. The event itself may move or end meanwhile. */
typedef struct Broadcast {
    const TrpArray *event;     /* only compared */
    const TrpFunction *widest; /* the listener that takes the most arguments */
    uint32_t count;
    bool whole;
} Broadcast;

static void broadcast(TrpWorld *world, TrpObject *object, void *data) {
    Layout layout = {data, 0};
    const Broadcast *head = next_part(&layout, sizeof *head);
    TrpBinding *bindings = next_part(&layout, head->count * sizeof *bindings);
    void *block = next_part(&layout, head->widest->block_size);
    (void)object;
    if (head->whole) {
        trp_call_listeners(world, head->event, bindings, head->count, block);
    }
    trp_value_release(&world->allocator, head->widest->parameters, block);
}

void trp_queue_broadcast(TrpWorld *world, const TrpArray *event, const void *block) {
    const TrpBinding *bindings = event->items;
    Broadcast given = {event, trp_watched_signature(world, event), event->count, true};
    for (uint32_t i = 0; i < event->count; i++) {
        if (!given.widest ||
            bindings[i].function->parameters->count > given.widest->parameters->count) {
            given.widest = bindings[i].function;
        }
    }
    if (!given.widest) {
        return;
    }
    Layout measured = {0};
    next_part(&measured, sizeof given);
    next_part(&measured, event->count * sizeof *bindings);
    next_part(&measured, given.widest->block_size);
    Layout layout = {trp_queue(world, broadcast, NULL, measured.size), 0};
    if (layout.start) {
        Broadcast *head = add_part(&layout, &given, sizeof given);
        add_part(&layout, bindings, event->count * sizeof *bindings);
        const TrpType *parameters = given.widest->parameters;
        head->whole = take_copies(world, parameters, add_part(&layout, block, parameters->size));
    }
}

static void print(TrpWorld *world, TrpObject *object, void *line) {
    (void)object;
    trp_print(world, line);
}

void trp_queue_print(const TrpWorld *world, const char *line) {
    queue_text(world, print, NULL, line);
}
