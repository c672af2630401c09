/* Save games: what they keep, and what a changed build makes of them. */
#include "project/stage.h"

#include <stdio.h>

/* Its ticks depend on their order, the world's random numbers and its timers. */
TRP_CLASS(Breeder, TrpActor);
struct Breeder {
    TRP_EXTENDS(Breeder, TrpActor);
    int luck, rings;
    TrpActorRef child;
    int registered, begun;
};

static void breeder_register(Breeder *self) {
    self->registered++;
}

static void breeder_begin(Breeder *self) {
    self->begun++;
    trp_timer_repeat(self, "ring", 0.05 + trp_random(trp_world(self)) / 10);
}

static void breeder_ring(Breeder *self) {
    self->rings = (int)trp_random_below(trp_world(self), 1000);
}

static void breeder_tick(Breeder *self, float dt) {
    TrpWorld *world = trp_world(self);
    TrpActor *child = trp_get(self, self->child);
    bool is_crowded = trp_world_object_count(world) > 120;
    trp_set_position(self, trp_vec3(trp_position(self).x + dt, 0, 0));
    self->luck = (int)trp_random_below(world, 40);
    if (self->luck < 3 && !is_crowded) {
        const char *name = self->luck ? "Breeder" : "Nest";
        self->child = trp_ref(TrpActor, trp_spawn(world, trp_class_named(TrpActor, world, name),
                                                  self->luck == 1 ? self : NULL));
    } else if (self->luck == 3 && !is_crowded) {
        self->child = trp_ref(TrpActor, trp_clone(self, NULL));
    } else if (self->luck == 4 || (self->luck < 8 && is_crowded)) {
        trp_destroy(self->luck % 2 ? child : trp_up(TrpActor, self));
    } else if (self->luck == 8) {
        trp_attach(self, NULL);
    } else if (self->luck == 9) {
        trp_set_name(self, "\001odd");
    }
}

TRP_DEFINE(Breeder, .on_register = breeder_register, .begin_play = breeder_begin, .tick = breeder_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Breeder, luck), TRP_PROPERTY(Breeder, rings), TRP_PROPERTY(Breeder, child)),
    TRP_FUNCTION(breeder_ring, void, ring));

static const char nest[] = "<prefab name='Nest'><component id='mesh' class='Mesh'/>"
                           "<actor id='hen' class='Breeder'><set name='child' ref='egg'/>"
                           "<actor id='egg' class='Breeder'/></actor></prefab>";

static bool open_farm(Stage *stage, Probe *probe) {
    return stage_open(stage, probe) && trp_register(Breeder, stage->registry) &&
           stage_add(stage, nest) &&
           stage_load(stage, "<scene><actor id='a' class='Nest'/><actor id='b' class='Nest'>"
                             "<actor id='hen' class='Breeder'/></actor></scene>");
}

static void play(TrpWorld *world, uint32_t frames) {
    while (frames--) {
        trp_world_tick(world, 1.0f / 60);
    }
}

static const char *save_text(Stage *stage) {
    trp_buffer_truncate(&stage->text, 0);
    assert_true(trp_world_save_text(stage->world, &stage->text));
    return stage->text.data;
}

static bool load_text(Stage *stage, const char *text) {
    TrpWorld *loaded =
        trp_world_load_source(stage->registry, (TrpSource){"slot.save", text, 0}, NULL);
    if (loaded) {
        trp_world_destroy(stage->world);
        stage->world = loaded;
    }
    return loaded != NULL;
}

TEST(a_restored_world_plays_on_as_the_saved_one_does) {
    for (uint64_t run = 1; run <= 20; run++) {
        uint64_t seed = run;
        Stage straight, restored;
        assert_true(open_farm(&straight, NULL));
        assert_true(open_farm(&restored, NULL));
        for (int round = 0; round < 5; round++) {
            play(straight.world, random_below(&seed, 60));
            TRP_EACH (Breeder, victim, straight.world) {
                trp_destroy(random_below(&seed, 20) ? NULL : victim); /* and so is not flushed */
            }
            assert_true(load_text(&restored, save_text(&straight)));
            assert_int_equal(trp_world_hash(restored.world), trp_world_hash(straight.world));
            TRP_EACH (Breeder, each, restored.world) {
                assert_true(each->registered == 1 && each->begun == 0);
            }
            play(straight.world, 30);
            play(restored.world, 30);
            assert_int_equal(trp_world_hash(restored.world), trp_world_hash(straight.world));
        }
        assert_quiet(restored.probe);
        stage_close(&straight);
        stage_close(&restored);
    }
}

static const char guard[] =
    "<prefab name='Guard' extends='Enemy'><actor id='left' name='Left' class='Enemy'/>"
    "<actor id='right' name='Right' class='Door'/></prefab>";

static void reverse_records(Stage *stage) {
    TrpFileOptions options = probe_file_options(stage->probe);
    TrpDocument *document = trp_document_parse("", stage->text.data, stage->text.length, &options);
    TrpElement *root = trp_document_root(document);
    for (TrpElement *first = root->first_child; first->next;) {
        trp_element_move(document, first->next, root, root->first_child);
    }
    trp_buffer_truncate(&stage->text, 0);
    trp_document_write(document, &stage->text);
    trp_document_free(document);
}

TEST(an_instance_keeps_its_own_state_whatever_the_order_of_records) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, guard);
    trp_scene_create(stage.world, "first");
    trp_scene_make_current(trp_scene_create(stage.world, "second"));
    Enemy *guards[3];
    for (int i = 0; i < 3; i++) {
        guards[i] = trp_spawn(stage.world, trp_class_named(Enemy, stage.world, "Guard"), NULL);
    }
    Enemy *watcher = trp_spawn_deferred(stage.world, trp_class(Enemy, stage.world),
                                        trp_scene_next(stage.world, NULL));
    watcher->target = trp_ref(TrpActor, find_actor(guards[1], "left"));
    watcher->tool = trp_as(Usable, guards[0]);
    guards[1]->faction = trp_tag(stage.world, "Team.Blue");
    trp_add_tag(guards[1], guards[1]->faction);
    trp_bind(Opened, &guards[1]->on_opened, watcher, "alarm");
    trp_spawn(stage.world, trp_class(Secret, stage.world), guards[1]);
    trp_destroy(trp_find(guards[2], "right/body"));
    uint64_t hash = trp_world_hash(stage.world);

    save_text(&stage);
    reverse_records(&stage);
    assert_true(load_text(&stage, stage.text.data));
    assert_quiet(stage.probe);
    assert_int_equal(trp_world_hash(stage.world), hash);
    watcher = find_enemy(stage.world, "@6");
    assert_ptr_equal(trp_get(watcher, watcher->target), trp_find(stage.world, "@4/left"));
    assert_null(trp_get(watcher, watcher->tool));
    assert_ptr_equal(trp_ref_object(watcher, watcher->tool), trp_find(stage.world, "@3"));
    assert_non_null(trp_component(Secret, find_actor(stage.world, "@4")));
    assert_string_equal(trp_name(trp_scene_current(stage.world)), "second");
    assert_true(watcher->target_life_at_start == 0);
    trp_finish_spawn(watcher);
    assert_true(watcher->target_life_at_start == 10);
    stage_close(&stage);
}

/* A project folder whose files a test rewrites between builds. */
static void open_build(Stage *stage, Scratch *scratch) {
    stage_open(stage, NULL);
    assert_true(trp_register(Breeder, stage->registry) &&
                trp_project_open(stage->registry, scratch->folder, NULL));
}

static void load_slot(Stage *stage, Scratch *scratch) {
    open_build(stage, scratch);
    trp_world_destroy(stage->world);
    stage->world = trp_world_load(stage->registry, scratch_path(scratch, "slot.save"), NULL);
    assert_non_null(stage->world);
    assert_int_equal(stage->probe->errors, 0);
}

static void save_slot_and_close(Stage *stage, Scratch *scratch) {
    assert_true(trp_world_save(stage->world, scratch_path(scratch, "slot.save")));
    stage_close(stage);
}

TEST(a_patched_level_and_a_new_default_reach_an_old_save) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "Guard.prefab", guard);
    const char *level =
        scratch_write(&scratch, "main.scene",
                      "<scene><actor id='hurt' class='Guard'/><actor id='well' class='Guard'/>"
                      "<actor id='dead' class='Guard'/><actor id='lift' class='Actor'/></scene>");
    Stage stage;
    open_build(&stage, &scratch);
    trp_scene_load(stage.world, level);
    find_enemy(stage.world, "hurt")->life = 3;
    trp_destroy(trp_find(stage.world, "dead"));
    trp_set_position(find_actor(stage.world, "lift"), trp_vec3(0, 5, 0));
    trp_set_name(
        trp_spawn(stage.world, trp_class(Enemy, stage.world), find_actor(stage.world, "lift")),
        "Player");
    trp_spawn(stage.world, trp_class(TrpSkin, stage.world), find_actor(stage.world, "lift"));
    save_slot_and_close(&stage, &scratch);
    assert_null(strstr(scratch_read(&scratch, "slot.save"), scratch.folder));

    const char *original = scratch_read(&scratch, "main.scene");
    scratch_write(&scratch, "Guard.prefab",
                  "<prefab name='Guard' extends='Enemy'><set name='life' value='50'/>"
                  "<actor id='left' class='Enemy'/><actor id='pet' class='Breeder'/></prefab>");
    scratch_write(&scratch, "main.scene",
                  "<scene><actor id='well' class='Guard'/><actor id='hurt' class='Guard'/><actor "
                  "id='dead' class='Guard'/></scene>");
    load_slot(&stage, &scratch);
    assert_reported(stage.probe, TRP_UNKNOWN_ADDRESS);
    assert_reported(stage.probe, TRP_WRONG_OWNER);
    assert_true(find_enemy(stage.world, "hurt")->life == 3 &&
                find_enemy(stage.world, "well")->life == 50);
    assert_int_equal(trp_cast(Breeder, trp_find(stage.world, "well/pet"))->begun, 1);
    assert_null(trp_find(stage.world, "dead/pet"));
    assert_true(trp_is_a(TrpScene, trp_parent(trp_find(stage.world, "@2"))));
    save_slot_and_close(&stage, &scratch);

    scratch_write(&scratch, "main.scene", original); /* the lift comes back as it was left */
    load_slot(&stage, &scratch);
    assert_true(trp_world_position(find_actor(stage.world, "@2")).y == 5);
    assert_string_equal(trp_name(trp_find(stage.world, "@2")), "Player");
    assert_non_null(trp_component(TrpSkin, find_actor(stage.world, "lift")));
    assert_int_equal(trp_cast(Breeder, trp_find(stage.world, "well/pet"))->begun, 0);
    stage_close(&stage);
    scratch_remove(&scratch);
}

TEST(an_actor_that_leaves_a_loop_of_parents_keeps_its_turn_and_its_children) {
    Scratch scratch = scratch_create();
    const char *level = scratch_write(
        &scratch, "main.scene",
        "<scene><actor id='cart' class='Actor'/><actor id='ox' class='Actor'/></scene>");
    Stage stage;
    open_build(&stage, &scratch);
    trp_scene_load(stage.world, level);
    trp_attach(find_actor(stage.world, "cart"), find_actor(stage.world, "ox"));
    trp_spawn(stage.world, trp_class(TrpActor, stage.world), find_actor(stage.world, "cart"));
    save_slot_and_close(&stage, &scratch);
    scratch_write(
        &scratch, "main.scene",
        "<scene><actor id='cart' class='Actor'><actor id='ox' class='Actor'/></actor></scene>");
    for (int round = 0; round < 3; round++) {
        load_slot(&stage, &scratch);
        assert_reported(stage.probe, TRP_UNKNOWN_ADDRESS);
        TrpActor *cart = find_actor(stage.world, "cart");
        int turn = 0;
        TRP_EACH_CHILD (TrpActor, child, trp_scene_current(stage.world)) {
            assert_int_equal(child == cart, turn++ == 0);
        }
        assert_int_equal(turn, 1 + round);
        assert_ptr_equal(trp_parent(find_actor(stage.world, "@2")), cart);
        trp_spawn(stage.world, trp_class(TrpActor, stage.world), NULL);
        save_slot_and_close(&stage, &scratch);
    }
    scratch_remove(&scratch);
}

TEST(what_a_build_does_not_know_survives_it) {
    static const char full[] =
        "<prefab name='Bard' extends='Enemy'><var name='song' type='string'/>"
        "<var name='volume' type='float'/><var name='gold' type='int64'/></prefab>";
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "Bard.prefab", full);
    scratch_write(
        &scratch, "Lute.prefab",
        "<prefab name='Lute' extends='Breeder'><actor id='string' class='Enemy'/></prefab>");
    scratch_write(&scratch, "game.tags", "<tags><tag name='Mood.Merry'/></tags>");
    Stage stage;
    open_build(&stage, &scratch);
    trp_scene_create(stage.world, NULL);
    Enemy *bard =
        trp_spawn_with(stage.world, trp_class_named(Enemy, stage.world, "Bard"), NULL,
                       TRP_VALUE("song", TrpString, TRP_STRING("la")),
                       TRP_VALUE("volume", float, 2.5f), TRP_VALUE("gold", int64_t, 16777217));
    TrpActor *lute = trp_spawn(bard, trp_class_named(TrpActor, bard, "Lute"), bard);
    find_enemy(lute, "string")->life = 1;
    bard->target = trp_ref(TrpActor, find_actor(lute, "string"));
    trp_spawn(bard, trp_class(Door, bard), find_actor(lute, "string"));
    trp_array_push(bard, &bard->friends, bard->target);
    trp_add_tag(bard, trp_tag(bard, "Mood.Merry"));

    TrpBuffer text = {0};
    trp_world_save_text(stage.world, &text);
    trp_add_tag(bard, trp_tag(bard, "Team.Red"));
    trp_array_push(bard, &bard->friends, trp_ref(TrpActor, bard));
    uint64_t expected = trp_world_hash(stage.world);
    stage_close(&stage);
    scratch_write(&scratch, "slot.save", text.data);
    trp_buffer_free(&text);

    const char *lute_file = scratch_read(&scratch, "Lute.prefab");
    scratch_write(&scratch, "Bard.prefab",
                  "<prefab name='Bard' extends='Enemy'><var name='volume' type='int'/><var "
                  "name='gold' type='float'/></prefab>");
    scratch_write(&scratch, "Lute.prefab", "<prefab name='Drum'/>");
    scratch_write(&scratch, "game.tags", "<tags/>");
    for (int round = 0; round < 2; round++) {
        load_slot(&stage, &scratch);
        const TrpCode codes[] = {TRP_UNKNOWN_CLASS, TRP_UNKNOWN_PROPERTY, TRP_UNKNOWN_TAG,
                                 TRP_UNKNOWN_ADDRESS, TRP_BAD_VALUE};
        for (size_t i = 0; i < TRP_COUNT(codes); i++) {
            assert_reported(stage.probe, codes[i]);
        }
        bard = find_enemy(stage.world, "@2");
        assert_true(trp_read(float, bard, "gold") == 16777216);
        if (!round) {
            assert_reported(stage.probe, TRP_CONVERTED);
            trp_add_tag(bard, trp_tag(bard, "Team.Red"));
            trp_array_push(bard, &bard->friends, trp_ref(TrpActor, bard));
        }
        save_slot_and_close(&stage, &scratch);
    }

    scratch_write(&scratch, "Bard.prefab", full);
    scratch_write(&scratch, "Lute.prefab", lute_file);
    scratch_write(&scratch, "game.tags", "<tags><tag name='Mood.Merry'/></tags>");
    load_slot(&stage, &scratch);
    assert_quiet(stage.probe);
    assert_int_equal(trp_world_hash(stage.world), expected);
    assert_true(trp_timer_remaining(trp_find(stage.world, "@3"), "ring") > 0);
    stage_close(&stage);
    scratch_remove(&scratch);
}

/* Version 1 had `percent`; version 2 replaced it with `fraction`; version 3 doubled that. */
TRP_CLASS(Tank, TrpActor);
struct Tank {
    TRP_EXTENDS(Tank, TrpActor);
    float fraction;
    int count;
};

static void tank_migrate(Tank *self, TrpOldValues *old) {
    int percent;
    if (trp_old_version(old) < 2 && trp_old_read(int, old, "percent", &percent)) {
        self->fraction = (float)percent / 100;
    }
    self->fraction *= 2;
}

TRP_DEFINE(Tank, .version = 3, .migrate = tank_migrate, .was = "Vat Barrel",
    TRP_PROPERTIES(TRP_PROPERTY(Tank, fraction), TRP_PROPERTY(Tank, count, .was = "n number")));

static bool load_tank(Stage *stage, const char *versions, const char *sets) {
    char text[1024];
    snprintf(text, sizeof text,
             "<save><world frame='0' time='0' reached='0' random='0' next='3'/><level "
             "id='1'><scene/></level>"
             "<source id='1' class='Scene' level='1' parts='.'/><source id='2' class='Barrel' "
             "parts='.'/>"
             "<class name='Barrel'><var name='n' type='float'/></class>"
             "<actor id='1' source='1' turn='1'/><actor id='2' source='2' parent='@1' turn='1' "
             "versions='%s'>%s</actor></save>",
             versions, sets);
    probe_clear(stage->probe);
    return load_text(stage, text);
}

TEST(former_names_conversions_and_migrations_are_applied_once_and_reported) {
    Stage stage;
    stage_open(&stage, NULL);
    trp_register(Tank, stage.registry);
    assert_true(
        load_tank(&stage, "Vat:1", "<set name='percent' value='25'/><set name='n' value='4'/>"));
    assert_quiet(stage.probe);
    assert_reported(stage.probe, TRP_RENAMED);
    assert_reported(stage.probe, TRP_CONVERTED);
    for (int round = 0; round < 2; round++) {
        const Tank *tank = trp_cast(Tank, trp_find(stage.world, "@2"));
        assert_true(tank->fraction == 0.5f && tank->count == 4);
        assert_null(strstr(save_text(&stage), "percent"));
        assert_true(load_text(&stage, stage.text.data));
    }
    assert_true(load_tank(&stage, "Tank:2",
                          "<set name='fraction' value='0.25'/><set name='colour' value='red'/>"));
    assert_true(trp_read(float, trp_find(stage.world, "@2"), "fraction") == 0.5f);
    assert_reported(stage.probe, TRP_UNKNOWN_PROPERTY);
    assert_contains(save_text(&stage), "colour");
    assert_false(load_tank(&stage, "Tank:4", "<set name='fraction' value='1'/>"));
    assert_reported(stage.probe, TRP_NEWER_VERSION);
    assert_false(load_text(&stage, "<save version='2'/>"));
    assert_int_equal(stage.probe->recorded[stage.probe->count - 1].code, TRP_NEWER_VERSION);
    stage_close(&stage);
}

TEST(a_save_cut_at_any_byte_is_refused) {
    Stage stage;
    assert_true(open_farm(&stage, NULL));
    play(stage.world, 10);
    uint64_t hash = trp_world_hash(stage.world);
    save_text(&stage);
    for (size_t length = 1; length + 1 < stage.text.length; length++) {
        assert_null(trp_world_load_source(stage.registry,
                                          (TrpSource){"slot.save", stage.text.data, length}, NULL));
    }
    assert_int_equal(stage.probe->errors, stage.text.length - 2);
    assert_int_equal(trp_world_hash(stage.world), hash);
    stage_close(&stage);
}

/* Whatever loads must be a world that plays, saves and loads again. */
TEST(a_damaged_save_is_refused_or_loads_sound) {
    static const char *const values[] = {"0",      "1",    "2",    "4",  "@1",  "@2",
                                         "@3/hen", ".",    "",     "-1", "nan", "99999999999",
                                         "Scene",  "Mesh", "Nest", "a"};
    Stage stage;
    assert_true(open_farm(&stage, NULL));
    play(stage.world, 40);
    TrpFileOptions options = probe_file_options(stage.probe);
    save_text(&stage);
    TrpDocument *sound = trp_document_parse("", stage.text.data, stage.text.length, &options);
    uint64_t seed = 7;
    int loaded = 0, tries = 1500;
    for (int i = 0; i < tries; i++) {
        TrpDocument *document = trp_document_copy(sound);
        TrpElement *root = trp_document_root(document), *chosen = root;
        for (uint32_t damage = 1 + random_below(&seed, 3), seen = 0; damage--; seen = 0) {
            for (TrpElement *at = root; (at = trp_element_walk(at, root)) != NULL;) {
                chosen = random_below(&seed, ++seen) ? chosen : at;
            }
            if (chosen->attribute_count && random_below(&seed, 5)) {
                trp_element_set(
                    document, chosen,
                    chosen->attributes[random_below(&seed, chosen->attribute_count)].name,
                    random_below(&seed, 8) ? values[random_below(&seed, TRP_COUNT(values))] : NULL);
            } else if (random_below(&seed, 2)) {
                trp_element_detach(chosen);
            } else {
                trp_element_add_copy(document, chosen->parent, chosen);
            }
        }
        trp_buffer_truncate(&stage.text, 0);
        trp_document_write(document, &stage.text);
        trp_document_free(document);
        probe_clear(stage.probe);
        if (load_text(&stage, stage.text.data)) {
            loaded++;
            play(stage.world, 2);
            assert_true(load_text(&stage, save_text(&stage)));
        } else {
            assert_true(stage.probe->errors > 0);
        }
    }
    assert_in_range(loaded, 100, tries - 100);
    trp_document_free(sound);
    stage_close(&stage);
}

static bool save_and_load(Probe *probe) {
    Stage stage;
    size_t fail_at = probe->fail_at;
    probe->fail_at = 0;
    assert_true(open_farm(&stage, probe));
    play(stage.world, 30);
    uint64_t hash = trp_world_hash(stage.world);
    probe->allocations = 0;
    probe->fail_at = fail_at;
    stage.text.allocator = probe_allocator(probe);
    bool done = trp_world_save_text(stage.world, &stage.text) && load_text(&stage, stage.text.data);
    size_t allocations = probe->allocations;
    probe->fail_at = 0;
    assert_int_equal(trp_world_hash(stage.world), hash);
    stage_close(&stage);
    probe->allocations = allocations;
    return done;
}

TEST(any_allocation_may_fail) {
    fail_each_allocation(save_and_load);
}

TEST(a_stand_in_with_a_nameless_set_is_saved_again) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    assert_true(load_text(
        &stage, "<save><world frame='0' time='0' reached='0' random='1' next='3'/>"
                "<level id='1'><scene/></level><source id='1' class='Scene' level='1' parts='.'/>"
                "<source id='2' class='Gone' parts='.'/><actor id='1' source='1' turn='1'/>"
                "<actor id='2' source='2' parent='@1' turn='1'><set name='a' value='first'/>"
                "<set value='second'/><set name='b' value='third'/></actor></save>"));
    assert_reported(stage.probe, TRP_UNKNOWN_CLASS);
    const char *text = save_text(&stage);
    assert_true(strstr(text, "first") && strstr(text, "second") && strstr(text, "third"));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_plays_on_as_the_saved_one_does),
        cmocka_unit_test(an_instance_keeps_its_own_state_whatever_the_order_of_records),
        cmocka_unit_test(a_patched_level_and_a_new_default_reach_an_old_save),
        cmocka_unit_test(an_actor_that_leaves_a_loop_of_parents_keeps_its_turn_and_its_children),
        cmocka_unit_test(what_a_build_does_not_know_survives_it),
        cmocka_unit_test(former_names_conversions_and_migrations_are_applied_once_and_reported),
        cmocka_unit_test(a_save_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_damaged_save_is_refused_or_loads_sound),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_stand_in_with_a_nameless_set_is_saved_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
