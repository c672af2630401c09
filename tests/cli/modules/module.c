/* A game's module, with a property of every kind. The build makes faulty forms of it too. */
#include <troupe/troupe.h>

#include <stdio.h>

typedef enum Element { FIRE, ICE } Element;
TRP_DEFINE_ENUM(Element, TRP_MEMBER(FIRE, "Fire"), TRP_MEMBER(ICE, "Ice"));

typedef struct Stats {
    int8_t armor;
    double weight;
} Stats;
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor), TRP_PROPERTY(Stats, weight));

TRP_INTERFACE(Usable);
TRP_DEFINE(Usable);
TRP_EVENT(Rang);

TRP_CLASS(Chest, TrpActor);
struct Chest {
    TRP_EXTENDS(Chest, TrpActor);
    Element element;
    Stats stats;
    uint64_t serial;
    int16_t code[2];
    TrpActorClass loot;
    UsableRef twin;
    Rang on_rang;
};

static void chest_open(Chest *self) {
    self->serial = 0;
}

static void chest_begin_play(Chest *self) {
    trp_bind(Rang, &self->on_rang, self, "open");
}

TRP_DEFINE(Chest,
    .begin_play = chest_begin_play,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Chest, element, Element),
                   TRP_PROPERTY_OF(Chest, stats, Stats),
                   TRP_PROPERTY(Chest, serial),
                   TRP_FIXED_ARRAY_OF(Chest, code, int16_t),
                   TRP_PROPERTY_OF(Chest, loot, TrpActorClass),
                   TRP_PROPERTY_OF(Chest, twin, UsableRef),
                   TRP_PROPERTY_OF(Chest, on_rang, Rang)),
    TRP_FUNCTION(chest_open, void, open),
    TRP_IMPLEMENTS(Usable));

/* Spawns an actor in its second frame, and says when it has played ten. */
TRP_CLASS(Clock, TrpActor);
struct Clock {
    TRP_EXTENDS(Clock, TrpActor);
#if defined(RESHAPED)
    char inserted[40];
#endif
    int frames;
    float step;
    TrpActorRef made;
};

static void clock_tick(Clock *self, float dt) {
    self->step = dt;
    if (++self->frames == 2) {
        self->made = trp_ref(TrpActor, trp_spawn(self, trp_class(TrpActor, self), NULL));
    } else if (self->frames == 10) {
        puts("ten frames");
    }
#if defined(RESHAPED)
    if (self->frames > 10 && !self->inserted[0]++) {
        puts("reshaped, and past ten frames");
    }
#endif
}

static void clock_end_play(Clock *self, TrpEndReason reason) {
    if (self->frames >= 10 && reason == TRP_END_WORLD_DESTROYED) {
        puts("ended");
    }
}

TRP_DEFINE(Clock,
    .tick = clock_tick,
    .end_play = clock_end_play,
    TRP_PROPERTIES(TRP_PROPERTY(Clock, frames), TRP_PROPERTY(Clock, step), TRP_PROPERTY(Clock, made)));

typedef struct Tide {
    int level;
} Tide;
TRP_DEFINE_STRUCT(Tide, TRP_PROPERTY(Tide, level));

static void rise(TrpWorld *world, void *tide, float dt) {
    (void)world, (void)dt;
    ((Tide *)tide)->level++;
}

const TrpSystem tide_system = {.name = "Tide", .state = TRP_INFO(Tide), .frame = rise};

bool register_classes(TrpRegistry *registry) {
#if defined(REFUSING)
    return !registry;
#elif defined(WITH_SYSTEM)
    return trp_register_system(registry, &tide_system);
#else
    /* The tool itself never asks for a hash, so this needs it to export the whole library. */
    uint64_t (*volatile unused_by_the_tool)(const TrpWorld *) = trp_world_hash;
    return unused_by_the_tool && trp_register(Chest, registry) && trp_register(Clock, registry);
#endif
}

#if defined(OTHER_VERSION)
#undef TRP_VERSION
#define TRP_VERSION "0.0.0"
#endif

#if !defined(NO_ENTRY)
TRP_MODULE(register_classes);
#endif
