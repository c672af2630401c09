/* Editing a prefab while 10,000 of it play, which should show within 50 ms. */
#include "harness/bench.h"
#include "shared/stage.h"

#include <troupe/troupe.h>

enum { GOBLINS = 10000 };

static const char animator[] =
    "<prefab name='Animator' extends='Component'>"
    "<var name='mesh' type='ref:Mesh'/><var name='speed' type='float'/></prefab>";

/* Every edit changes a value, and adds or removes a variable and a child. */
static TrpSource goblin_source(TrpBuffer *text, int edit) {
    trp_buffer_truncate(text, 0);
    trp_buffer_format(
        text,
        "<prefab name='Goblin' extends='Character'>%s<var name='health' type='int' value='%d'/>"
        "<component id='body' class='Mesh'/><component id='shape' class='SphereShape'/>"
        "<component id='anim' class='Animator'><set name='mesh' ref='body'/></component>"
        "<actor id='hand' class='Actor'><actor id='club' class='Actor'/></actor>%s</prefab>",
        edit % 2 ? "<var name='title' type='string' value='Chief'/>" : "", edit,
        edit % 2 ? "<actor id='hat' class='Actor'/>" : "");
    return (TrpSource){"Goblin.prefab", text->data, text->length};
}

static TrpWorld *create_goblins(bool placed_in_scene) {
    TrpWorld *world = stage_create();
    TrpBuffer text = {0};
    BENCH_REQUIRE(trp_project_add(
        trp_registry(world),
        (TrpSource[]){goblin_source(&text, 0), {"Animator.prefab", animator, 0}}, 2));
    TrpActorClass goblin = trp_class_named(TrpActor, world, "Goblin");
    if (placed_in_scene) {
        trp_buffer_truncate(&text, 0);
        trp_buffer_append_text(&text, "<scene>");
        for (int i = 0; i < GOBLINS; i++) {
            trp_buffer_format(
                &text,
                "<actor id='g%d' class='Goblin'><set name='position' value='%d 0 %d'/></actor>", i,
                i % 100 * 5, i / 100 * 5);
        }
        trp_buffer_append_text(&text, "</scene>");
        BENCH_REQUIRE(
            trp_scene_load_source(world, (TrpSource){"cave.scene", text.data, text.length}));
    }
    for (int i = 0; !placed_in_scene && i < GOBLINS; i++) {
        trp_set_position(trp_spawn(world, goblin, NULL), trp_vec3((float)i * 5, 0, 0));
    }
    trp_buffer_free(&text);
    return world;
}

static void time_reloading(Bench *bench, bool placed_in_scene) {
    TrpWorld *world = create_goblins(placed_in_scene);
    TrpActorClass goblin = trp_class_named(TrpActor, world, "Goblin");
    TrpBuffer text = {0};
    for (int edit = 1; bench_next_pass(bench);) {
        uint64_t followed = 0;
        for (int last = edit + 2; edit < last; edit++) {
            trp_world_tick(world, 1.0f / 60);
            TrpSource source = goblin_source(&text, edit);
            bench_start(bench);
            BENCH_REQUIRE(trp_project_reload_sources(trp_registry(world), &source, 1));
            bench_stop(bench, 1);
            TRP_EACH_OF (goblin, each, world) {
                followed += trp_read(int, each, "health") == edit &&
                            (trp_find(each, "hat") != NULL) == edit % 2;
            }
        }
        bench_expect(bench, followed, 2 * GOBLINS);
    }
    trp_buffer_free(&text);
    stage_destroy(world);
}

static void time_placed(Bench *bench) {
    time_reloading(bench, true);
}

static void time_spawned(Bench *bench) {
    time_reloading(bench, false);
}

/* What a game without live reload would do, less the making of a new registry. */
static void time_restarting(Bench *bench) {
    TrpWorld *world = create_goblins(true);
    TrpBuffer save = {0};
    while (bench_next_pass(bench)) {
        trp_buffer_truncate(&save, 0);
        bench_start(bench);
        BENCH_REQUIRE(trp_world_save_text(world, &save));
        TrpWorld *next = trp_world_load_source(trp_registry(world),
                                               (TrpSource){"", save.data, save.length}, NULL);
        trp_world_destroy(world);
        bench_stop(bench, 1);
        uint64_t restored = 0;
        world = next;
        TRP_EACH (TrpCharacter, each, world) {
            restored += 2;
        }
        bench_expect(bench, restored, 2 * GOBLINS);
    }
    trp_buffer_free(&save);
    stage_destroy(world);
}

BENCH_SIDES({"reload", time_placed, BENCH_OURS, "a text save and its load"},
            {"reload", time_restarting, BENCH_BASELINE},
            {"reload", time_spawned, BENCH_MARK, "spawned, not placed"});
