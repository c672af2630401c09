/* Counted tags and input actions: who hears what, and what lasts through clones, saves and patches.
 */
#include "saves/patched.h"

#include <stdio.h>

/* Writes down what it hears, in a string that saves carry along. */
TRP_CLASS(Ear, TrpComponent);
struct Ear {
    TRP_EXTENDS(Ear, TrpComponent);
    TrpString heard;
    TrpTag pushes, toggles; /* while it is registered; in answer to each change */
};

static void note(Ear *self, const char *mark, TrpTag tag) {
    char text[1024];
    snprintf(text, sizeof text, "%s%s%s ", trp_text(self->heard), mark,
             trp_tag_name(trp_registry_tags(trp_registry(self)), tag));
    trp_string_set(self, &self->heard, text);
}

static void ear_on_register(Ear *self) {
    if (self->pushes.id) {
        trp_push_tag(trp_parent(self), self->pushes);
    }
}

static void ear_tag_changed(Ear *self, TrpTag tag, bool present) {
    if (!self->toggles.id) {
        note(self, present ? "+" : "-", tag);
    } else if (!trp_pop_tag(trp_parent(self), self->toggles)) {
        trp_push_tag(trp_parent(self), self->toggles);
    }
}

static void ear_input(Ear *self, const TrpInput *input) {
    bool is_zero = trp_vec3_length(input->value) == 0;
    note(self, input->pressed ? "v" : input->released ? "^" : is_zero ? "0" : "~", input->action);
}

static void ear_bound(Ear *self, TrpTag action) {
    note(self, "!", action);
}

TRP_DEFINE(Ear, .on_register = ear_on_register, .tag_changed = ear_tag_changed, .input = ear_input,
    TRP_PROPERTIES(TRP_PROPERTY(Ear, heard), TRP_PROPERTY(Ear, pushes), TRP_PROPERTY(Ear, toggles)),
    TRP_FUNCTION(ear_bound, void, bound, (TrpTag, action)));

static bool register_ear(TrpRegistry *registry) {
    return trp_register(Ear, registry);
}

#define TAGS "<tags><tag name='A'/><tag name='B'/><tag name='C.D'/><tag name='Go'/></tags>"
#define EAR(id) "<component id='" id "' class='Ear'/>"
#define SCENE(own) \
    "<scene><actor id='a' class='Pawn'><set name='tags'>" own \
    "</set>" EAR("e1") "</actor>" \
                       "<actor id='b' class='Pawn'>" EAR( \
                           "e2") "</actor>" \
                                 "<actor id='mind' class='PlayerController'><set name='pawn' " \
                                 "ref='a'/>" EAR("e3") "</actor></scene>"
#define TAG(name) trp_tag(world, name)

static TrpWorld *start(Patched *game) {
    patched_start_for(game, register_ear, "t.tags", TAGS, "l.scene", SCENE("<item value='A'/>"));
    return game->world;
}

static void assert_heard(TrpActor *actor, const char *expected) {
    Ear *ear = trp_component(Ear, actor);
    assert_string_equal(trp_text(ear->heard), expected);
    trp_string_set(ear, &ear->heard, "");
}

static void assert_tags(const TrpActor *actor, const char *expected) {
    TrpBuffer text = {0};
    TRP_EACH_ITEM (tag, *trp_actor_tags(actor)) {
        trp_buffer_format(&text, "%s*%d ",
                          trp_tag_name(trp_registry_tags(trp_registry(actor)), *tag),
                          trp_count_tag(actor, *tag));
    }
    assert_string_equal(trp_buffer_text(&text), expected);
    trp_buffer_free(&text);
}

/* ---- Tags ---- */

TEST(random_changes_agree_with_a_plain_count) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *actor = find_actor(world, "b");
    const TrpTag tags[] = {TAG("A"), TAG("B"), TAG("C"), TAG("C.D")};
    int pushes[4] = {0};
    bool added[4] = {0};
    uint64_t seed = 19;
    for (int step = 0; step < 2000; step++) {
        uint32_t i = random_below(&seed, 4), deed = random_below(&seed, 5);
        bool had = pushes[i] || added[i];
        if (deed == 0) {
            added[i] = trp_add_tag(actor, tags[i]);
        } else if (deed == 1) {
            trp_remove_tag(actor, tags[i]);
            added[i] = false;
        } else if (deed == 2) {
            pushes[i] += trp_push_tag(actor, tags[i]);
        } else {
            assert_int_equal(trp_pop_tag(actor, tags[i]), pushes[i] > 0);
            pushes[i] -= pushes[i] > 0;
        }
        bool has = pushes[i] || added[i];
        char expected[16];
        snprintf(expected, sizeof expected, "%c%s ", has ? '+' : '-',
                 trp_tag_name(trp_registry_tags(game.stage.registry), tags[i]));
        assert_heard(actor, has == had ? "" : expected);
        for (i = 0; i < 4; i++) {
            assert_int_equal(trp_count_tag(actor, tags[i]), pushes[i] + added[i]);
            assert_int_equal(trp_tags_has_exact(trp_actor_tags(actor), tags[i]),
                             pushes[i] || added[i]);
        }
    }
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(setting_the_whole_list_is_heard_and_leaves_pushes_alone) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *actor = find_actor(world, "a");
    TrpTag list[] = {TAG("Go"), TAG("B")};
    assert_true(trp_set(actor, "tags", TrpTags, {.items = list, .count = 1}));
    assert_heard(actor, "-A +Go ");
    trp_push_tag(actor, TAG("B"));
    trp_push_tag(actor, TAG("C"));
    list[0] = TAG("A");
    assert_true(trp_set(actor, "tags", TrpTags, {.items = list, .count = 2}));
    assert_tags(actor, "A*1 B*1 C*1 ");
    trp_pop_tag(actor, TAG("B"));
    assert_heard(actor, "+B +C -Go +A -B ");
    assert_null(strstr(stage_write(&game.stage, trp_scene_of(actor)), "\"C\""));
    assert_tags(trp_spawn(world, trp_prefab_from(TrpActor, actor, "Copy"), NULL), "A*1 ");
    patched_stop(&game);
}

static void look_at_patched_tags(TrpWorld *world) {
    assert_tags(find_actor(world, "a"), "B*3 Go*1 A*1 C*1 ");
}

TEST(counts_last_and_do_not_hide_a_patch) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *actor = find_actor(world, "a");
    trp_push_tag(actor, TAG("A"));
    trp_push_tag(actor, TAG("B"));
    trp_push_tag(actor, TAG("B"));
    TrpActor *copy = trp_clone(actor, NULL);
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    uint64_t hash = trp_world_hash(world);
    trp_pop_tag(copy, TAG("B"));
    assert_int_not_equal(trp_world_hash(world), hash);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    assert_tags(copy, "A*2 B*2 ");
    trp_destroy(copy);

    trp_spawn_with(world, trp_class(Ear, world), actor, TRP_VALUE("pushes", TrpTag, TAG("C")));
    TRP_EACH_COMPONENT (Ear, ear, actor) {
        trp_destroy(ear->pushes.id ? NULL : ear);
    }
    assert_true(trp_world_save(world, scratch_path(&game.scratch, "slot.save")));
    scratch_write(&game.scratch, "l.scene", SCENE("<item value='B'/><item value='Go'/>"));
    assert_heard(actor, "+C ");
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    look_at_patched_tags(world);
    assert_heard(find_actor(world, "a"), "+Go ");
    patched_load(&game);
    look_at_patched_tags(game.world);
    patched_apply(&game, look_at_patched_tags, "other.tags", "<tags><tag name='E'/></tags>");
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(counts_go_with_an_actor_that_is_saved_alone_and_not_with_a_transient_one) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *a = find_actor(world, "a"), *b = find_actor(world, "b");
    trp_set_transient(b, true);
    uint64_t hash = trp_world_hash(world);
    trp_push_tag(b, TAG("B"));
    assert_int_equal(trp_world_hash(world), hash);
    trp_push_tag(a, TAG("A"));
    TrpBuffer bytes = {0};
    assert_true(trp_actor_save_bytes(a, &bytes));
    assert_tags(trp_actor_load_bytes(world, bytes.data, bytes.length, NULL), "A*2 ");
    assert_tags(a, "A*2 ");
    assert_true(trp_explain(a, &game.stage.text));
    assert_string_equal(trp_buffer_text(&game.stage.text), "A: pushed 1, and added\n");
    assert_true(
        trp_project_reload_sources(game.stage.registry,
                                   &(TrpSource){scratch_path(&game.scratch, "t.tags"),
                                                "<tags><tag name='A'/><tag name='B'/></tags>", 0},
                                   1));
    assert_tags(b, "B*1 ");
    trp_buffer_free(&bytes);
    patched_stop(&game);
}

static void count_changes(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    *(int *)state += event->tag.id != TAG("B").id ? 0 : event->present ? 1 : 10;
}

TEST(systems_and_other_objects_hear_too) {
    static const TrpSystem system = {.name = "Counter",
                                     .state_size = sizeof(int),
                                     .objects = TRP_INFO(TrpPawn),
                                     .events = TRP_OBJECT_TAG_CHANGED,
                                     .on_object = count_changes};
    Patched game;
    TrpWorld *world = start(&game);
    const int *count = trp_system_state(world, &system);
    TrpActor *a = find_actor(world, "a"), *mind = find_actor(world, "mind");
    assert_true(
        trp_bind(TrpTagChanged, &trp_tag_events(a)->changed, trp_component(Ear, mind), "bound"));
    trp_push_tag(a, TAG("B"));
    trp_pop_tag(a, TAG("B"));
    trp_add_tag(mind, TAG("B"));
    assert_int_equal(*count, 11);
    assert_heard(mind, "!B !B +B ");

    trp_component(Ear, a)->toggles = TAG("C");
    trp_push_tag(a, TAG("B"));
    assert_reported(game.stage.probe, TRP_RUNAWAY);
    patched_stop(&game);
}

TEST(a_long_list_holds_each_tag_once_in_order) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
    TrpTag tags[300];
    for (int i = 0; i < 600; i++) {
        char name[16];
        snprintf(name, sizeof name, "T%d", i % 300);
        tags[i % 300] =
            trp_tag_declare(trp_registry_tags(game.stage.registry), name, NULL, (TrpLocation){0});
        assert_true(trp_add_tag(actor, tags[i % 300]));
    }
    assert_int_equal(trp_actor_tags(actor)->count, 300);
    assert_memory_equal(trp_actor_tags(actor)->items, tags, sizeof tags);
    patched_stop(&game);
}

/* ---- Input ---- */

#define mind_of(world) trp_cast(TrpController, trp_find(world, "mind"))

TEST(a_new_pawn_hears_a_held_value_but_no_press) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *a = find_actor(world, "a"), *b = find_actor(world, "b");
    TrpController *mind = mind_of(world);
    trp_press_input(mind, TAG("Go"));
    trp_press_input(mind, TAG("Go"));
    trp_set_input(mind, TAG("Go"), trp_vec3(0, 2, 0));
    assert_true(trp_input_value(trp_component(Ear, a), TAG("Go")).y == 2);
    trp_possess(mind, trp_cast(TrpPawn, b));
    assert_true(!trp_input_held(a, TAG("Go")) && trp_input_held(b, TAG("Go")));
    play_frames(world, 2);
    trp_release_all_input(mind);
    assert_heard(a, "vGo ~Go ^Go ");
    assert_heard(b, "~Go 0Go ");
    assert_heard(&mind->super, "vGo ~Go ^Go ");

    trp_press_input(mind, TAG("Go"));
    trp_destroy(b);
    trp_possess(mind, trp_cast(TrpPawn, a));
    play_frames(world, 1);
    trp_destroy(mind);
    assert_heard(a, "~Go 0Go ");
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(a_paused_pawn_hears_releases_and_catches_up_later) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *a = find_actor(world, "a");
    TrpController *mind = mind_of(world);
    trp_press_input(mind, TAG("A"));
    trp_set_time_scale(trp_scene_of(a), 0);
    trp_press_input(mind, TAG("B"));
    trp_press_input(mind, TAG("Go"));
    trp_release_input(mind, TAG("A"));
    trp_release_input(mind, TAG("B"));
    play_frames(world, 2);
    assert_heard(a, "vA ^A ");
    assert_heard(&mind->super, "vA vB vGo ^A ^B ");
    trp_set_time_scale(trp_scene_of(a), 1);
    play_frames(world, 2);
    assert_heard(a, "~Go ");
    assert_false(trp_set_input(mind, TAG("Go"), trp_vec3(NAN, 0, 0)));
    assert_reported(game.stage.probe, TRP_BAD_VALUE);
    patched_stop(&game);
}

/* `Go` is held with no press, and counts again once it has been let go. */
static void assert_go_was_carried(TrpWorld *world) {
    TrpActor *pawn = find_actor(world, "a");
    TrpController *mind = mind_of(world);
    trp_press_input(mind, TAG("Go")); /* as a game does that sets it in every frame */
    play_frames(world, 1);
    trp_release_input(mind, TAG("Go"));
    trp_press_input(mind, TAG("Go"));
    trp_release_input(mind, TAG("Go"));
    assert_heard(&mind->super, "~Go 0Go vGo ^Go ");
    assert_heard(pawn, "~Go 0Go vGo ^Go ");
}

TEST(the_key_that_starts_a_new_game_is_not_pressed_in_it) {
    Patched game;
    TrpWorld *world = start(&game);
    trp_press_input(mind_of(world), TAG("Go"));
    assert_true(trp_travel(world, "l.scene", &(TrpTravelOptions){.new_game = true}));
    play_frames(world, 1);
    assert_go_was_carried(world);
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(a_loaded_world_takes_over_the_keys_that_are_down) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpBuffer save = {0};
    trp_press_input(mind_of(world), TAG("A"));
    assert_true(trp_world_save_bytes(world, &save, NULL, 0));
    trp_release_input(mind_of(world), TAG("A"));
    trp_press_input(mind_of(world), TAG("Go"));

    TrpWorld *loaded = trp_world_load_bytes(trp_registry(world), save.data, save.length, NULL);
    assert_true(trp_carry_input(loaded, world));
    assert_false(trp_input_held(mind_of(loaded), TAG("A")));
    TRP_EACH (Ear, ear, loaded) {
        if (ear->heard.length) {
            assert_string_equal(trp_text(ear->heard), "vA ^A ~Go ");
            trp_string_set(ear, &ear->heard, "~Go ");
        }
    }
    assert_go_was_carried(loaded);
    assert_quiet(game.stage.probe);

    assert_false(trp_carry_input(loaded, NULL));
    assert_reported(game.stage.probe, TRP_BAD_CALL);
    trp_world_destroy(loaded);
    trp_buffer_free(&save);
    patched_stop(&game);
}

static void look_at_held(TrpWorld *world) {
    assert_true(trp_input_held(trp_find(world, "a"), TAG("C.D")));
}

TEST(held_actions_and_bindings_last_through_a_save) {
    Patched game;
    TrpWorld *world = start(&game);
    TrpActor *a = find_actor(world, "a"), *b = find_actor(world, "b");
    assert_true(trp_bind_input(a, TAG("C"), TRP_RELEASED, trp_component(Ear, b), "bound"));
    assert_true(trp_bind_input(a, TAG("Go"), TRP_PRESSED, trp_component(Ear, b), "bound"));
    trp_unbind_input(a, TAG("Go"), TRP_PRESSED, trp_component(Ear, b), "bound");
    trp_press_input(mind_of(world), TAG("C.D"));
    patched_apply(&game, look_at_held, "other.tags", "<tags><tag name='E'/></tags>");
    world = game.world;
    trp_release_input(mind_of(world), TAG("C.D"));
    trp_press_input(mind_of(world), TAG("Go"));
    assert_heard(find_actor(world, "a"), "vC.D ^C.D vGo ");
    assert_heard(find_actor(world, "b"), "!C.D ");
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

TEST(the_keys_in_a_project_are_checked) {
    const struct {
        const char *attributes;
        size_t errors, warnings;
    } rows[] = {{"action='go' key=' mouse LEFT' value=' 0 -1'", 0, 0},
                {"action='Go' key='Spcae'", 0, 1},
                {"action='Stop' key='S'", 0, 1},
                {"action='Go' key='W' value='0,1'", 1, 0},
                {"action='Go' key='W' value='1 2 3 4'", 1, 0},
                {"key='W'", 1, 0}};
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        Scratch scratch = scratch_create();
        Stage stage;
        char text[128];
        stage_open(&stage, NULL);
        snprintf(text, sizeof text, "<project>\n<input %s/></project>", rows[i].attributes);
        scratch_write(&scratch, "troupe.xml", text);
        scratch_write(&scratch, "t.tags", TAGS);
        assert_int_equal(trp_project_open(stage.registry, scratch.folder, NULL), !rows[i].errors);
        assert_int_equal(stage.probe->errors, rows[i].errors);
        assert_int_equal(stage.probe->warnings, rows[i].warnings);
        assert_true(!stage.probe->count || stage.probe->recorded[0].line == 2);
        stage_close(&stage);
        scratch_remove(&scratch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_agree_with_a_plain_count),
        cmocka_unit_test(setting_the_whole_list_is_heard_and_leaves_pushes_alone),
        cmocka_unit_test(counts_last_and_do_not_hide_a_patch),
        cmocka_unit_test(counts_go_with_an_actor_that_is_saved_alone_and_not_with_a_transient_one),
        cmocka_unit_test(systems_and_other_objects_hear_too),
        cmocka_unit_test(a_long_list_holds_each_tag_once_in_order),
        cmocka_unit_test(a_new_pawn_hears_a_held_value_but_no_press),
        cmocka_unit_test(a_paused_pawn_hears_releases_and_catches_up_later),
        cmocka_unit_test(the_key_that_starts_a_new_game_is_not_pressed_in_it),
        cmocka_unit_test(a_loaded_world_takes_over_the_keys_that_are_down),
        cmocka_unit_test(held_actions_and_bindings_last_through_a_save),
        cmocka_unit_test(the_keys_in_a_project_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
