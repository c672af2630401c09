/* A world with one scene, and the classes that the tests of the object model share. */
#ifndef TESTS_WORLD_STAGE_H
#define TESTS_WORLD_STAGE_H

#include "support/support.h"

#include <string.h>
#include <troupe/events.h>
#include <troupe/snapshot.h>
#include <troupe/world.h>

#define Usable_FUNCTIONS (int, use, (int, times))
TRP_INTERFACE(Usable);

TRP_EVENT(Rang, (int, volume), (TrpActorRef, source));

typedef struct Link {
    TrpActorRef target;
    TrpString label;
    TRP_ARRAY(TrpActorRef) more;
    int cache; /* transient */
} Link;

/* Has no hooks, and holds a reference in every kind of place. Using it adds to `weight`. */
TRP_CLASS(Crate, TrpActor);
struct Crate {
    TRP_EXTENDS(Crate, TrpActor);
    int weight;
    TrpString label;
    TrpActorRef target;
    TrpActorRef pair[2];
    UsableRef handle;
    Link link;
    TRP_ARRAY(Link) links;
    Rang on_rang;
    int scratch;     /* transient; 7 by default */
    int unreflected; /* 9 by default */
};

/* These three trace their hooks. A Unit's functions `ping`, `pong` and `hear` trace too. */
TRP_CLASS(Part, TrpComponent);
struct Part {
    TRP_EXTENDS(Part, TrpComponent);
};

TRP_CLASS(Unit, TrpActor);
struct Unit {
    TRP_EXTENDS(Unit, TrpActor);
    int health;
    UnitRef ally;
    int heard;
};

/* Its own hooks are traced in capitals. It has a Part, with the id `gear`. */
TRP_CLASS(Veteran, Unit);
struct Veteran {
    TRP_EXTENDS(Veteran, Unit);
    PartRef gear;
};

typedef struct Stage {
    Probe probe;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpScene *scene;
    TrpBuffer trace;     /* "name.hook " for each hook that ran */
    TrpEndReason reason; /* of the last end_play */
    /* Runs inside each traced hook. */
    void (*react)(struct Stage *stage, TrpObject *object, const char *hook);
    void *user;
} Stage;

bool stage_register(TrpRegistry *registry);
void stage_open(Stage *stage);
/* Checks that nothing unexpected was reported, and that nothing leaked. */
void stage_close(Stage *stage);
void stage_trace(TrpObject *object, const char *hook);
/* Whether the trace ends with "name.hook": for `react` to pick its moment. */
bool stage_is_at(const Stage *stage, const char *step);
void stage_forget(Stage *stage);
/* The first object with that name, which must exist. */
TrpObject *stage_object(Stage *stage, const char *name);
#define stage_actor(stage, name) trp_cast(TrpActor, stage_object(stage, name))
TrpObject *stage_spawn_named(Stage *stage, const TrpClass *cls, TrpActor *parent, const char *name);
#define stage_spawn(stage, T, parent, name) \
    ((T *)stage_spawn_named(stage, trp_class(T, (stage)->world).cls, trp_up(TrpActor, parent), \
                            name))
/* Checks that the address of each live object finds it again. */
void stage_check_addresses(Stage *stage);

/* A test with an open `stage`. */
#define STAGE_TEST(name) \
    static void name##_body(Stage *stage); \
    TEST(name) { \
        Stage stage; \
        stage_open(&stage); \
        name##_body(&stage); \
        stage_close(&stage); \
    } \
    static void name##_body(Stage *stage)

/* Each of these two forgets what it checked. */
#define assert_trace(stage, expected) \
    do { \
        trp_buffer_truncate(&(stage)->trace, (stage)->trace.length - 1); \
        assert_string_equal(trp_buffer_text(&(stage)->trace), expected); \
        stage_forget(stage); \
    } while (0)
#define assert_refused(stage, outcome, code) \
    do { \
        assert_false(outcome); \
        assert_reported(&(stage)->probe, code); \
        probe_clear(&(stage)->probe); \
    } while (0)

#endif
