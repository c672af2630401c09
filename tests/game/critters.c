#include "game/critters.h"

#include "game/ailments.h"
#include "game/levels.h"
#include "game/signals.h"
#include "net/host.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <troupe/extension.h>
#include <troupe/origins.h>

enum { CROWD = 90 };

typedef enum Mood { MOOD_CALM, MOOD_CROSS, MOOD_GLAD } Mood;
TRP_DEFINE_ENUM(Mood, TRP_MEMBER(MOOD_CALM, "Calm"), TRP_MEMBER(MOOD_CROSS, "Cross"), TRP_MEMBER(MOOD_GLAD, "Glad"));

typedef struct Memory {
    int times;
    TrpString words;
    TrpActorRef of;
} Memory;
TRP_DEFINE_STRUCT(Memory, TRP_PROPERTY(Memory, times), TRP_PROPERTY(Memory, words), TRP_PROPERTY_OF(Memory, of, TrpActorRef));

TRP_EVENT(Poked);

TRP_CLASS(Critter, TrpPawn);
struct Critter {
    TRP_EXTENDS(Critter, TrpPawn);
    int energy, begun, touching, known, notices;
    Mood mood;
    TrpActorRef pal;
    Memory last;
    TRP_ARRAY(Memory) memories;
    Poked poked;
    bool is_registered;
};

TRP_CLASS(Bag, TrpComponent);
struct Bag {
    TRP_EXTENDS(Bag, TrpComponent);
    int gold, begun;
    TrpHandle registered_on;
};

/* A component with a feature, which requests add too. */
TRP_CLASS(Charm, TrpComponent);
struct Charm {
    TRP_EXTENDS(Charm, TrpComponent);
    bool is_lit;
};

TrpActor *pick_actor(TrpWorld *world) {
    TrpActor *chosen = NULL;
    uint32_t wanted = trp_random_below(world, count_lasting_objects(world));
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            if (trp_is_transient(object)) {
                continue;
            }
            chosen = trp_is_a(TrpActor, object) ? trp_cast(TrpActor, object) : chosen;
            if (!wanted--) {
                return chosen;
            }
        }
    }
    return chosen;
}

static Critter *pick_critter(TrpWorld *world) {
    return trp_cast(Critter, pick_actor(world));
}

static TrpActorClass pick_class(TrpWorld *world) {
    static const char *const names[] = {"Actor",  "Critter",          "Pup",   "Dog",
                                        "Kennel", "PlayerController", "Waiter"};
    return trp_class_named(TrpActor, world, names[trp_random_below(world, TRP_COUNT(names))]);
}

static float pick_step(TrpWorld *world) {
    return (float)trp_random_below(world, 9) / 2 - 2;
}

static void change_tree(TrpWorld *world, TrpActor *actor, uint32_t choice) {
    bool is_crowded = count_lasting_objects(world) > CROWD, is_scene = trp_is_a(TrpScene, actor);
    if (is_crowded ? choice < 5 : choice == 0) {
        TrpObject *component = trp_component(TrpObject, actor);
        trp_destroy(component && trp_random_below(world, 2) ? component
                    : is_scene                              ? NULL
                                                            : trp_up(TrpObject, actor));
    } else if (choice == 1) {
        trp_spawn(world, pick_class(world), actor);
    } else if (choice == 2) {
        trp_spawn_deferred(world, pick_class(world), actor);
    } else if (choice == 3 && !is_scene) {
        trp_clone(actor, trp_random_below(world, 2) ? pick_actor(world) : NULL);
    } else if (choice == 4) {
        trp_spawn(world,
                  trp_random_below(world, 2) ? trp_class_named(TrpComponent, world, "Bag")
                                             : trp_class_named(TrpComponent, world, "SphereShape"),
                  actor);
    } else if (choice == 5) {
        trp_attach(actor, pick_actor(world));
    } else if (choice == 6) {
        trp_attach_in_place(actor, pick_actor(world));
    } else {
        trp_finish_spawn(actor);
    }
}

static void change_actor(TrpWorld *world, TrpActor *actor, uint32_t choice) {
    Bag *bag = trp_component(Bag, actor);
    Charm *charm = trp_component(Charm, actor);
    if (choice == 0) {
        float x = pick_step(world);
        trp_set_position(actor, trp_vec3(x, 0, pick_step(world)));
    } else if (choice == 1) {
        trp_set_rotation(actor, trp_quat_from_axis(trp_vec3(0, 1, 0), pick_step(world)));
    } else if (choice == 2) {
        trp_set_name(actor, trp_random_below(world, 2) ? "<odd\001>" : "");
    } else if (choice == 3 && !trp_is_a(TrpScene, actor)) {
        trp_set_enabled(actor, trp_random_below(world, 4) != 0);
    } else if (choice == 4) {
        act_on_signals(world, actor, trp_up(TrpActor, pick_critter(world)));
    } else if (choice == 5 && bag) {
        bag->gold += 100;
    } else if (choice == 6 && charm) {
        charm->is_lit = true;
    } else {
        TRP_EACH (TrpPlayerController, controller, world) {
            if (!trp_pawn_of(controller)) {
                trp_possess(controller, trp_cast(TrpPawn, actor));
            }
        }
    }
}

static void change_critter(TrpWorld *world, Critter *self, uint32_t choice) {
    Critter *other = pick_critter(world);
    const TrpProperty *score = trp_class_property(trp_class_of(Critter, self).cls, "score");
    if (choice == 0) {
        self->pal = trp_ref(TrpActor, pick_actor(world));
        self->mood = (Mood)trp_random_below(world, 3);
    } else if (choice == 1) {
        self->last.of = trp_as(TrpActor, other);
        self->last.times++;
        trp_string_set(self, &self->last.words, "woof");
        trp_array_resize(self, &self->memories, self->memories.count % 3);
        trp_array_push(self, &self->memories, self->last);
    } else if (choice == 2) {
        trp_timer_repeat(self, "ring", 0.03 + trp_random(world) / 4);
    } else if (choice == 3) {
        trp_timer_once(self, "act", trp_random(world));
    } else if (choice == 4 && other) {
        trp_bind(Poked, &self->poked, other, "act");
    } else if (choice == 5) {
        trp_broadcast(Poked, self, &self->poked);
    } else if (choice == 6 && score) {
        trp_property_set_float(self, score, (float)trp_random_below(world, 400));
    } else if (choice == 7 && other) {
        trp_listen_to_actor(other, self, "notice", .at_once = true);
    } else if (choice == 8) {
        trp_add_extension_handler(trp_class_named(TrpActor, world, "Pup"), self, "meet");
    } else if (choice == 9) {
        (void)(trp_random_below(world, 2)
                   ? trp_request_component(world, trp_class_named(TrpActor, world, "Dog"),
                                           trp_class(Charm, world))
                   : trp_withdraw_component(world, trp_class_named(TrpActor, world, "Dog"),
                                            trp_class(Charm, world)));
    }
}

void act_at_random(TrpWorld *world) {
    Director *director = trp_world_user(world);
    if (director->saves_wanted && !--director->saves_wanted) {
        trp_world_save_to(world, director->receive, director->receiver);
    }
    if (director->depth > 2 || director->is_still) {
        return;
    }
    director->depth++;
    TrpActor *actor = pick_actor(world);
    Critter *critter = trp_cast(Critter, actor);
    uint32_t choice = trp_random_below(world, 26);
    if (actor && !trp_random_below(world, 10)) {
        act_on_levels(world, actor);
    } else if (actor && !trp_random_below(world, 6)) {
        ail_at_random(actor, pick_actor(world));
    } else if (actor && choice < 8) {
        change_tree(world, actor, choice);
    } else if (actor && choice < 16) {
        change_actor(world, actor, choice - 8);
    } else if (critter) {
        change_critter(world, critter, choice - 16);
    }
    director->depth--;
}

static void act_unless_patching(TrpWorld *world) {
    if (!((Director *)trp_world_user(world))->is_patching) {
        act_at_random(world);
    }
}

/* ---- The classes ---- */

static void check(bool holds, const char *what) {
    if (!holds) {
        fail_msg("%s", what);
    }
}

/* An actor that a reload ends loses its abilities' tags, and others may be listening for that. */
static bool may_hear_of_an_end(TrpWorld *world) {
    bool is_any_ending = false;
    TRP_EACH (TrpTagEvents, events, world) {
        is_any_ending |= trp_is_ending(trp_parent(events));
    }
    return is_any_ending;
}

static void critter_act(Critter *self) {
    TrpWorld *world = trp_world(self);
    if (!((Director *)trp_world_user(world))->is_patching || !may_hear_of_an_end(world)) {
        act_at_random(world);
    }
}

static void critter_on_register(Critter *self) {
    check(!self->is_registered, "a critter registered twice");
    self->is_registered = true;
}

static void critter_begin_play(Critter *self) {
    check(self->is_registered, "a critter began before it registered");
    self->begun++;
    critter_act(self);
}

static void critter_tick(Critter *self, float dt) {
    (void)dt;
    check(self->is_registered, "a critter ticks, but never registered");
    self->energy = (int)trp_random_below(trp_world(self), 12);
    if (!self->energy) {
        critter_act(self);
    }
}

static void critter_end_play(Critter *self, TrpEndReason reason) {
    if (reason != TRP_END_WORLD_DESTROYED) {
        act_unless_patching(trp_world(self));
    }
}

static void critter_begin_overlap(Critter *self, TrpActor *other) {
    (void)other;
    self->touching++;
    critter_act(self);
}

static void critter_end_overlap(Critter *self, TrpActor *other) {
    check(trp_class_of(TrpActor, other).cls != NULL, "an overlap ended with no other actor");
    self->touching--;
    act_unless_patching(trp_world(self));
}

static void critter_meet(Critter *self, TrpActorRef actor, bool added) {
    (void)actor;
    self->known += added ? 1 : -1;
}

static void critter_notice(Critter *self) {
    self->notices++;
}

TRP_DEFINE(Critter,
    .replicated = true,
    .on_register = critter_on_register, .begin_play = critter_begin_play, .tick = critter_tick,
    .end_play = critter_end_play, .begin_overlap = critter_begin_overlap, .end_overlap = critter_end_overlap,
    TRP_PROPERTIES(TRP_PROPERTY(Critter, energy, .replicated = true), TRP_PROPERTY(Critter, begun), TRP_PROPERTY(Critter, touching),
                   TRP_PROPERTY(Critter, known), TRP_PROPERTY(Critter, notices), TRP_PROPERTY_OF(Critter, mood, Mood, .replicated = true),
                   TRP_PROPERTY(Critter, pal, .replicated = true), TRP_PROPERTY_OF(Critter, last, Memory, .replicated = true),
                   TRP_ARRAY_OF(Critter, memories, Memory, .replicated = true), TRP_PROPERTY_OF(Critter, poked, Poked)),
    TRP_FUNCTION(critter_act, void, act), TRP_FUNCTION(critter_act, void, ring),
    TRP_FUNCTION(critter_meet, void, meet, (TrpActorRef, actor), (bool, added)),
    TRP_FUNCTION(critter_notice, void, notice));

static int compare_lines(const void *a, const void *b) {
    return strcmp(a, b);
}

/* Clients lack the actors above a loose one, so it stands in for those. */
static bool is_enabled_for_clients(const Critter *critter) {
    const TrpNet *net = trp_net_of(trp_world(critter));
    bool is_loose = net && !net->is_client &&
                    trp_ids_have(&((const TrpHost *)net)->loose, trp_entity_id(net, critter));
    return is_loose ? trp_is_active(critter) : trp_enabled(critter);
}

void describe_critters(TrpWorld *world, bool with_addresses, TrpBuffer *text) {
    enum { LINE = 128 };
    TrpBuffer address = {0};
    char(*lines)[LINE] = calloc(trp_world_object_count(world) + 1, LINE);
    size_t count = 0;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            const Critter *self = trp_cast(Critter, object);
            trp_buffer_truncate(&address, 0);
            if (self && with_addresses) {
                trp_buffer_format(&address, "@%llu/", (unsigned long long)trp_spawn_number(object));
                trp_address_of_part(object, NULL, &address);
                trp_buffer_append_text(&address, " ");
            }
            if (self) {
                snprintf(lines[count++], LINE, "%s%s %d %d %d %d '%s' %u %d\n",
                         trp_buffer_text(&address), trp_class_name(trp_class_of(Critter, self).cls),
                         is_enabled_for_clients(self), self->energy, (int)self->mood,
                         self->last.times, trp_text(self->last.words),
                         (unsigned)self->memories.count,
                         trp_is_a(Critter, trp_get(world, self->pal)));
            }
        }
    }
    qsort(lines, count, LINE, compare_lines);
    for (size_t i = 0; i < count; i++) {
        trp_buffer_append_text(text, lines[i]);
    }
    free(lines);
    trp_buffer_free(&address);
}

static void bag_on_register(Bag *self) {
    self->registered_on = trp_ref(TrpActor, trp_parent(self)).handle;
}

static void bag_begin_play(Bag *self) {
    self->begun++;
}

static void bag_on_unregister(Bag *self) {
    check(self->registered_on == trp_ref(TrpActor, trp_parent(self)).handle,
          "a bag leaves another actor than it registered on");
}

TRP_DEFINE(Bag, .one_per_actor = true, .on_register = bag_on_register, .begin_play = bag_begin_play,
    .on_unregister = bag_on_unregister, TRP_PROPERTIES(TRP_PROPERTY(Bag, gold), TRP_PROPERTY(Bag, begun)));

TRP_DEFINE(Charm, .one_per_actor = true, TRP_PROPERTIES(TRP_PROPERTY(Charm, is_lit)),
    TRP_FEATURE(Charm, {TRP_INIT_DATA_AVAILABLE, .property = "is_lit"}));

/* ---- A system ---- */

/* Remembers the newest critter, and acts on its own too. */
typedef struct Warden {
    int frames;
    Memory newest;
} Warden;
TRP_DEFINE_STRUCT(Warden, TRP_PROPERTY(Warden, frames), TRP_PROPERTY_OF(Warden, newest, Memory));

static void warden_frame(TrpWorld *world, void *state, float dt) {
    (void)dt;
    if (++((Warden *)state)->frames % 3 == 0) {
        act_at_random(world);
    }
}

static void warden_hear(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    Memory *newest = &((Warden *)state)->newest;
    if (!((Director *)trp_world_user(world))->is_patching) {
        newest->times++;
        newest->of = trp_as(TrpActor, event->object);
        trp_string_set(world, &newest->words, trp_name(event->object));
    }
}

static const TrpSystem warden_system = {.name = "Warden",
                                        .phase = TRP_BEFORE_TICKS,
                                        .state = TRP_INFO(Warden),
                                        .frame = warden_frame,
                                        .objects = TRP_INFO(Critter),
                                        .events = TRP_OBJECT_CREATED | TRP_OBJECT_BEGUN,
                                        .on_object = warden_hear};

bool register_critters(TrpRegistry *registry) {
    return trp_register(Critter, registry) && trp_register(Bag, registry) &&
           trp_register(Charm, registry) && register_level_classes(registry) &&
           register_ailments(registry) && trp_register_system(registry, &warden_system);
}
