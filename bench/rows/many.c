/* Unusual worlds: each row plays one at two sizes, where the cost for each thing should be level.
 */
#include "shared/stage.h"

#include <stdio.h>
#include <stdlib.h>

enum { CROWD = 100000, CLASSES = 5000, OF_A_CLASS = 4, GRAPH_NODES = 20000, FRAMES = 4 };
enum { BULLET_COUNT = 20000 };

TRP_EVENT(Rang, (int, volume));

TRP_CLASS(Member, TrpActor);
struct Member {
    TRP_EXTENDS(Member, TrpActor);
    int count;
    Rang on_rang;
};

static void member_hear(Member *self, int volume) {
    self->count += volume;
}

TRP_DEFINE(Member,
    TRP_PROPERTIES(TRP_PROPERTY(Member, count), TRP_PROPERTY_OF(Member, on_rang, Rang)),
    TRP_FUNCTION(member_hear, void, hear, (int, volume)));

TRP_CLASS(Gadget, TrpComponent);
struct Gadget {
    TRP_EXTENDS(Gadget, TrpComponent);
};
TRP_DEFINE(Gadget);

static Member *members[CROWD];

static TrpWorld *crowd_stage(void) {
    TrpWorld *world = stage_create();
    BENCH_REQUIRE(trp_register(Member, trp_registry(world)) &&
                  trp_register(Gadget, trp_registry(world)));
    return world;
}

/* Frees the text. */
static MemberClass add_prefab(TrpWorld *world, const char *name, TrpBuffer *body) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<prefab name='%s' extends='Member'>%s</prefab>", name, body->data);
    BENCH_REQUIRE(
        trp_project_add(trp_registry(world), &(TrpSource){"bench.prefab", text.data, 0}, 1));
    trp_buffer_free(&text);
    trp_buffer_free(body);
    return trp_class_named(Member, world, name);
}

/* A node that adds 1 to `count`, run by the pin `after`. */
static void write_count(TrpBuffer *graph, uint32_t number, const char *after) {
    trp_buffer_format(
        graph,
        "<node id='hear%u' type='call' name='hear'><set name='volume' value='1'/></node>"
        "<wire from='%s' to='hear%u.exec'/>",
        number, after, number);
}

static uint64_t count_and_destroy(TrpWorld *world, uint32_t size) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < size; i++) {
        sum += (uint64_t)members[i]->count;
        trp_destroy(members[i]);
    }
    trp_world_flush(world);
    return sum;
}

/* Spawns objects of these classes in turn, plays and destroys them. Each counts up to `expected`.
 */
static void time_lives(Bench *bench, TrpWorld *world, const MemberClass *classes,
                       uint32_t class_count, uint32_t size, uint64_t expected) {
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (uint32_t i = 0; i < size; i++) {
            members[i] = trp_spawn(world, classes[i % class_count], NULL);
        }
        for (int frame = 0; frame < FRAMES; frame++) {
            trp_world_tick(world, 1);
        }
        uint64_t sum = count_and_destroy(world, size);
        bench_stop(bench, size);
        bench_expect(bench, sum - size * expected, 0);
    }
    stage_destroy(world);
}

static void time_classes(Bench *bench, uint32_t size) {
    static MemberClass classes[CLASSES];
    TrpWorld *world = crowd_stage();
    for (uint32_t i = 0; i < size; i++) {
        char name[16];
        snprintf(name, sizeof name, "Kind%u", (unsigned)i);
        TrpBuffer body = {0};
        trp_buffer_append_text(&body, "<component id='gadget' class='Gadget'/><graph><node id='on' "
                                      "type='event' name='tick'/>");
        write_count(&body, 0, "on.then");
        trp_buffer_append_text(&body, "</graph>");
        classes[i] = add_prefab(world, name, &body);
    }
    time_lives(bench, world, classes, size, size * OF_A_CLASS, FRAMES);
}

static void time_heavy(Bench *bench, uint32_t size) {
    static const char *const arrays[][2] = {
        {"int", "value='7'"}, {"string", "value='a few words'"}, {"ref:Actor", "ref='.'"}};
    TrpWorld *world = crowd_stage();
    TrpBuffer body = {0};
    trp_buffer_append_text(&body, "<set name='count' value='1'/>");
    for (int i = 0; i < 8; i++) {
        trp_buffer_format(&body, "<var name='text%d' type='string' value='a line of text'/>", i);
    }
    for (size_t i = 0; i < TRP_COUNT(arrays); i++) {
        trp_buffer_format(&body, "<var name='list%zu' type='%s[]'>", i, arrays[i][0]);
        for (int item = 0; item < 16; item++) {
            trp_buffer_format(&body, "<item %s/>", arrays[i][1]);
        }
        trp_buffer_append_text(&body, "</var>");
    }
    MemberClass cls = add_prefab(world, "Heavy", &body);
    time_lives(bench, world, &cls, 1, size, 1);
}

static void time_delays(Bench *bench, uint32_t size) {
    TrpWorld *world = crowd_stage();
    TrpBuffer body = {0};
    trp_buffer_append_text(
        &body, "<graph><node id='on' type='event' name='begin_play'/>"
               "<node id='wait' type='delay'><set name='seconds' value='0.9'/></node>"
               "<wire from='on.then' to='wait.exec'/><wire from='hear0.then' to='wait.exec'/>");
    write_count(&body, 0, "wait.then");
    trp_buffer_append_text(&body, "</graph>");
    MemberClass cls = add_prefab(world, "Waiter", &body);
    time_lives(bench, world, &cls, 1, size, FRAMES);
}

static void time_compiling(Bench *bench, uint32_t size) {
    while (bench_next_pass(bench)) {
        TrpWorld *world = crowd_stage();
        TrpBuffer body = {0};
        char after[32] = "on.then";
        trp_buffer_append_text(&body, "<graph><node id='on' type='event' name='begin_play'/>");
        for (uint32_t i = 0; i < size; i++) {
            write_count(&body, i, after);
            snprintf(after, sizeof after, "hear%u.then", (unsigned)i);
        }
        trp_buffer_append_text(&body, "</graph>");
        bench_start(bench);
        const Member *member = trp_spawn(world, add_prefab(world, "Long", &body), NULL);
        bench_stop(bench, size);
        bench_expect(bench, member && member->count == (int)size, true);
        stage_destroy(world);
    }
}

static void time_listeners(Bench *bench, uint32_t size) {
    TrpWorld *world = crowd_stage();
    while (bench_next_pass(bench)) {
        for (uint32_t i = 0; i < size; i++) {
            members[i] = trp_spawn(world, trp_class(Member, world), NULL);
        }
        Rang *event = &members[0]->on_rang;
        bench_start(bench);
        for (uint32_t i = 0; i < size; i++) {
            trp_bind(Rang, event, members[i], "hear");
        }
        trp_broadcast(Rang, world, event, 1);
        for (uint32_t i = 0; i < size; i++) {
            trp_unbind(Rang, event, members[i], "hear");
        }
        trp_broadcast(Rang, world, event, 1);
        bench_stop(bench, size);
        bench_expect(bench, count_and_destroy(world, size) - size, 0);
    }
    stage_destroy(world);
}

/* They leave newest first, which is the worst order for a list with no backward links. */
static void time_siblings(Bench *bench, uint32_t size) {
    static Gadget *gadgets[CROWD];
    TrpWorld *world = crowd_stage();
    Member *parent = trp_spawn(world, trp_class(Member, world), NULL);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        for (uint32_t i = 0; i < size; i++) {
            members[i] = trp_spawn(world, trp_class(Member, world), parent);
            gadgets[i] = trp_spawn(world, trp_class(Gadget, world), parent);
        }
        size_t most = trp_world_object_count(world);
        for (uint32_t i = size; i--;) {
            trp_destroy(members[i]);
            trp_destroy(gadgets[i]);
        }
        trp_world_flush(world);
        bench_stop(bench, 2 * (size_t)size);
        bench_expect(bench, most - trp_world_object_count(world) - 2 * (size_t)size, 0);
    }
    stage_destroy(world);
}

/* However many there are, they share one small field, and ignore one another but not the target. */
static void time_bullets(Bench *bench, uint32_t size) {
    enum { BULLETS = 2, FIELD = 20 };
    TrpWorld *world = crowd_stage();
    BENCH_REQUIRE(trp_register_collision(trp_registry(world)));
    TrpActor *target = trp_spawn(world, trp_class(TrpActor, world), NULL);
    trp_sphere_set_radius(trp_spawn(world, trp_class(TrpSphereShape, world), target), 2 * FIELD);
    while (bench_next_pass(bench)) {
        uint64_t state = 1;
        bench_start(bench);
        for (uint32_t i = 0; i < size; i++) {
            float x = (float)(bench_random(&state) % 1000),
                  z = (float)(bench_random(&state) % 1000);
            members[i] = trp_spawn(world, trp_class(Member, world), NULL);
            trp_set_position(members[i], trp_vec3_scale(trp_vec3(x, 0, z), FIELD / 1000.0f));
            TrpSphereShape *shape = trp_spawn(world, trp_class(TrpSphereShape, world), members[i]);
            trp_shape_set_channels(shape, BULLETS, BULLETS);
        }
        trp_world_tick(world, 1);
        size_t hits = trp_overlapping_actors(target, NULL, 0);
        count_and_destroy(world, size);
        bench_stop(bench, size);
        bench_expect(bench, hits - size, 0);
    }
    stage_destroy(world);
}

static void time_appending(Bench *bench, uint32_t size) {
    TrpWorld *world = crowd_stage();
    TrpBuffer body = {0};
    trp_buffer_format(
        &body,
        "<var name='log' type='string'/><graph><node id='on' type='event' name='begin_play'/>"
        "<node id='loop' type='for'><set name='last' value='%u'/></node>"
        "<node id='log' type='get' name='log'/><node id='set' type='set' name='log'/>"
        "<node id='join' type='append'><set name='b' value='word '/></node>"
        "<wire from='log.value' to='join.a'/><wire from='join.result' to='set.value'/>"
        "<wire from='on.then' to='loop.exec'/><wire from='loop.body' to='set.exec'/></graph>",
        (unsigned)size - 1);
    MemberClass cls = add_prefab(world, "Writer", &body);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        members[0] = trp_spawn(world, cls, NULL);
        bench_stop(bench, size);
        bench_expect(bench, trp_read(TrpString, members[0], "log").length - size * 5, 0);
        count_and_destroy(world, 1);
    }
    stage_destroy(world);
}

BENCH_AT_TWO_SIZES(time_classes, CLASSES)
BENCH_AT_TWO_SIZES(time_heavy, CROWD)
BENCH_AT_TWO_SIZES(time_delays, CROWD)
BENCH_AT_TWO_SIZES(time_compiling, GRAPH_NODES)
BENCH_AT_TWO_SIZES(time_listeners, CROWD)
BENCH_AT_TWO_SIZES(time_siblings, CROWD)
BENCH_AT_TWO_SIZES(time_bullets, BULLET_COUNT)
BENCH_AT_TWO_SIZES(time_appending, CROWD)

BENCH_SIDES(BENCH_SCALING("many_classes", time_classes), BENCH_SCALING("many_arrays", time_heavy),
            BENCH_SCALING("many_delays", time_delays), BENCH_SCALING("many_nodes", time_compiling),
            BENCH_SCALING("many_listeners", time_listeners),
            BENCH_SCALING("many_siblings", time_siblings),
            BENCH_SCALING("many_bullets", time_bullets),
            BENCH_SCALING("many_appends", time_appending));
