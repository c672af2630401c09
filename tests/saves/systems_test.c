/* A game's own systems, made with the public headers alone. */
#include "saves/patched.h"

#include <stdio.h>
#include <string.h>

static char journal[512];

static void note(const char *what, const char *name) {
    size_t length = strlen(journal);
    snprintf(journal + length, sizeof journal - length, "%s%s ", what, name);
}

#define assert_journal(expected) (assert_string_equal(journal, expected), journal[0] = 0)

/* ---- Reflected state ---- */

typedef struct Weather {
    int frames, rain;
    TrpString name;
    TrpActorRef struck;
    TRP_ARRAY(TrpActorRef) wet;
    BombClass hail;
} Weather;

TRP_DEFINE_STRUCT(Weather, TRP_PROPERTY(Weather, frames), TRP_PROPERTY(Weather, rain),
                  TRP_PROPERTY(Weather, name), TRP_PROPERTY_OF(Weather, struck, TrpActorRef),
                  TRP_ARRAY_OF(Weather, wet, TrpActorRef), TRP_PROPERTY_OF(Weather, hail, BombClass));

static void weather_frame(TrpWorld *world, void *state, float dt) {
    (void)world, (void)dt;
    ((Weather *)state)->frames++;
}

static void weather_on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    (void)world;
    if (event == TRP_SYSTEM_STARTED) {
        ((Weather *)state)->rain = 5;
    }
}

static const TrpSystem weather_system = {.name = "Weather",
                                         .state = TRP_INFO(Weather),
                                         .frame = weather_frame,
                                         .on_world = weather_on_world};

/* A later build's: it renames the system and one member, and drops the rest. */
typedef struct Climate {
    double ticks;
} Climate;

TRP_DEFINE_STRUCT(Climate, TRP_PROPERTY(Climate, ticks, .was = "frames"));

static const TrpSystem climate_system = {
    .name = "Climate", .was = "Weather", .state = TRP_INFO(Climate)};

#define LEVEL(cls) "<scene><actor id='a' class='" cls "'/><actor id='b' class='Bomb'/></scene>"

static TrpActor *find(TrpWorld *world, const char *address) {
    return trp_cast(TrpActor, trp_find(trp_scene_current(world), address));
}

static void start_storm(Patched *game) {
    patched_start(game, "l.scene", LEVEL("Bomb"));
    TrpWorld *world = game->world;
    Weather *weather = trp_system_state(world, &weather_system);
    assert_int_equal(weather->rain, 5);
    play_frames(world, 3);
    weather->rain = 0;
    weather->struck = trp_ref(TrpActor, find(world, "a"));
    assert_true(trp_string_set(world, &weather->name, "storm <\1>"));
    assert_true(trp_array_push(world, &weather->wet, trp_ref(TrpActor, find(world, "b"))));
}

static void assert_storm(TrpWorld *world) {
    const Weather *weather = trp_system_state(world, &weather_system);
    assert_int_equal(weather->frames, 3);
    assert_int_equal(weather->rain, 0);
    assert_string_equal(trp_text(weather->name), "storm <\1>");
    assert_non_null(trp_get(world, weather->struck));
    assert_ptr_equal(trp_get(world, weather->struck), find(world, "a"));
    assert_int_equal(weather->wet.count, 1);
    assert_ptr_equal(trp_get(world, weather->wet.items[0]), find(world, "b"));
}

/* Saves, and loads in a new build that has that system, which may be NULL. */
static void load_with(Patched *game, const TrpSystem *system) {
    assert_true(trp_world_save(game->world, scratch_path(&game->scratch, "slot.save")));
    game->system = system;
    patched_load(game);
}

TEST(reflected_state_survives_a_snapshot_a_reload_and_a_save) {
    Patched game;
    start_storm(&game);
    TrpWorld *world = game.world;
    uint64_t hash = trp_world_hash(world);
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    Weather *weather = trp_system_state(world, &weather_system);
    assert_true(trp_string_set(world, &weather->name, "calm"));
    assert_int_not_equal(trp_world_hash(world), hash);
    play_frames(world, 2);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    assert_storm(world);
    assert_int_equal(trp_world_hash(world), hash);
    game.system = &weather_system;
    patched_apply(&game, assert_storm, "l.scene", LEVEL("Clock"));
    patched_stop(&game);
}

TEST(a_build_without_the_system_keeps_its_state_for_one_that_has_it) {
    Patched game;
    start_storm(&game);
    load_with(&game, NULL);
    assert_contains(assert_reported(game.stage.probe, TRP_UNKNOWN_MARKUP)->message, "'Weather'");
    play_frames(game.world, 2);
    load_with(&game, &weather_system);
    assert_storm(game.world);
    patched_stop(&game);
}

TEST(a_load_follows_former_names_and_keeps_the_members_that_are_gone) {
    Patched game;
    start_storm(&game);
    load_with(&game, &climate_system);
    assert_true(((Climate *)trp_system_state(game.world, &climate_system))->ticks == 3);
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(game.world, &save));
    assert_contains(save.data, "<var name=\"struck\" ref=\"@1/a\"/>");
    trp_buffer_free(&save);
    patched_stop(&game);
}

static void assert_nothing_struck(TrpWorld *world) {
    assert_null(trp_get(world, ((Weather *)trp_system_state(world, &weather_system))->struck));
}

TEST(a_reference_returns_with_its_object) {
    Patched game;
    start_storm(&game);
    game.system = &weather_system;
    patched_apply(&game, assert_nothing_struck, "l.scene", "<scene/>");
    patched_apply(&game, assert_storm, "l.scene", LEVEL("Bomb"));
    patched_stop(&game);
}

static void assert_no_hail(TrpWorld *world) {
    assert_null(((Weather *)trp_system_state(world, &weather_system))->hail.cls);
}

TEST(a_class_reference_that_no_longer_fits_is_null) {
    Patched game;
    patched_start(&game, "l.scene", "<scene/>", "Hail.prefab",
                  "<prefab name='Hail' extends='Bomb'/>");
    game.system = &weather_system;
    ((Weather *)trp_system_state(game.world, &weather_system))->hail =
        trp_class_named(Bomb, game.world, "Hail");
    patched_apply(&game, assert_no_hail, "Hail.prefab", "<prefab name='Hail' extends='Clock'/>");
    patched_stop(&game);
}

TEST(a_system_cannot_start_afresh_beside_its_kept_state) {
    Patched game;
    start_storm(&game);
    load_with(&game, NULL);
    probe_clear(game.stage.probe);
    assert_null(trp_system_state(game.world, &weather_system));
    assert_contains(assert_reported(game.stage.probe, TRP_BAD_CALL)->message, "before loading");
    patched_stop(&game);
}

/* ---- Entries ---- */

typedef struct Mail {
    TrpObjectRef to[4];
    int count;
} Mail;

static bool forgets_to_end;

static void mail_save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    const Mail *mail = state;
    for (int i = 0; i < mail->count; i++) {
        trp_write_begin(writer, "letter");
        trp_write_begin(writer, "stamp");
        trp_write_number(writer, "price", 1.5);
        trp_write_end(writer);
        trp_write_object(writer, "object", trp_get(world, mail->to[i]));
        trp_write_value(writer, "weight", trp_type(int, world), &i);
        if (!forgets_to_end) {
            trp_write_end(writer);
        }
    }
}

typedef struct Weight {
    const TrpType *type;
    int value;
} Weight;

static void *find_weight(void *user, const char *name, const TrpType **type) {
    Weight *weight = user;
    assert_string_equal(name, "weight");
    *type = weight->type;
    return &weight->value;
}

static TrpLoaded mail_load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    Mail *mail = state;
    TrpObject *to;
    if (trp_entry_object(entry, "object", &to) != TRP_PRESENT) {
        return TRP_LOAD_KEEP;
    }
    double price = 0;
    TrpSavedEntry stamp = trp_entry_first(entry);
    assert_true(trp_entry_number(&stamp, "price", &price) && price == 1.5);
    assert_null(trp_entry_next(&stamp).name);
    Weight weight = {trp_type(int, world), -1};
    trp_entry_values(entry, find_weight, &weight);
    assert_in_range(weight.value, 0, 1);
    mail->to[mail->count++] = trp_ref(TrpObject, to);
    return TRP_LOADED;
}

static void mail_on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    if (event == TRP_RESTORE_BEGINS) {
        assert_true(trp_world_is_restoring(world));
        ((Mail *)state)->count = 0;
    }
}

static const TrpSystem mail_system = {.name = "Mail",
                                      .state_size = sizeof(Mail),
                                      .on_world = mail_on_world,
                                      .entries = "letter",
                                      .save = mail_save,
                                      .load = mail_load};

static void assert_letter_for_b(TrpWorld *world) {
    const Mail *mail = trp_system_state(world, &mail_system);
    assert_int_equal(mail->count, 1);
    assert_ptr_equal(trp_get(world, mail->to[0]), find(world, "b"));
}

static void assert_two_letters(TrpWorld *world) {
    assert_int_equal(((Mail *)trp_system_state(world, &mail_system))->count, 2);
}

TEST(entries_wait_for_an_object_that_a_patch_takes_away) {
    Patched game;
    patched_start(&game, "l.scene", LEVEL("Bomb"));
    game.system = &mail_system;
    Mail *mail = trp_system_state(game.world, &mail_system);
    uint64_t empty = trp_world_hash(game.world);
    *mail = (Mail){
        {trp_ref(TrpObject, find(game.world, "a")), trp_ref(TrpObject, find(game.world, "b"))}, 2};
    assert_int_not_equal(trp_world_hash(game.world), empty);
    patched_apply(&game, assert_letter_for_b, "l.scene",
                  "<scene><actor id='b' class='Bomb'/></scene>");
    patched_apply(&game, assert_two_letters, "l.scene", LEVEL("Bomb"));

    forgets_to_end = true;
    assert_false(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    forgets_to_end = false;
    assert_contains(assert_reported(game.stage.probe, TRP_BAD_CALL)->message, "'Mail'");
    patched_stop(&game);
}

/* ---- Order and events ---- */

#define NOTING_FRAME(name) \
    static void name(TrpWorld *world, void *state, float dt) { \
        (void)world, (void)state, (void)dt; \
        note(#name, ""); \
    }
NOTING_FRAME(early)
NOTING_FRAME(first)
NOTING_FRAME(second)
NOTING_FRAME(third)
NOTING_FRAME(last)

TEST(systems_go_by_phase_then_order_then_name) {
    static const TrpSystem systems[] = {
        {.name = "E", .phase = TRP_LAST_PHASE, .order = -9, .frame = last},
        {.name = "D", .frame = third},
        {.name = "C", .frame = second},
        {.name = "Z", .order = -1, .frame = first},
        {.name = "Y", .phase = TRP_BEFORE_TICKS, .order = 9, .frame = early},
    };
    Patched game;
    patched_start(&game, "l.scene", "<scene/>");
    for (size_t i = 0; i < TRP_COUNT(systems); i++) {
        assert_true(trp_register_system(game.stage.registry, &systems[i]));
        assert_true(trp_register_system(game.stage.registry, &systems[i]));
    }
    play_frames(game.world, 1);
    assert_journal("early first second third last ");
    patched_stop(&game);
}

static const char *name_of(const TrpObject *object) {
    return *trp_name(object) ? trp_name(object)
                             : trp_class_name(trp_class_of(TrpObject, object).cls);
}

static void hear(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    static const char *const kinds[] = {"new:",  "begun:",    "end:",     "still:",    "moved:",
                                        "flip:", "replaced:", "removed:", "reclassed:"};
    size_t bit = 0;
    (void)world, (void)state;
    while (event->kind != 1u << bit) {
        bit++;
    }
    note(kinds[bit], name_of(event->object));
}

static const TrpSystem purses_system = {
    .name = "Purses", .objects = TRP_INFO(Purse), .events = ~0u, .on_object = hear};

#define PURSE_LEVEL(parts) "<scene><actor id='a' class='Bomb'>" parts "</actor></scene>"

TEST(a_system_hears_of_the_objects_of_its_class_alone) {
    Patched game;
    patched_start(&game, "l.scene", PURSE_LEVEL("<component id='p' name='p' class='Purse'/>"));
    TrpWorld *world = game.world;
    assert_non_null(trp_system_state(world, &purses_system));
    TrpActor *a = find(world, "a"), *other = spawn_named(world, "Bomb", NULL);
    trp_set_position(other, trp_vec3(1, 0, 0));
    trp_set_position(a, trp_vec3(1, 0, 0));
    trp_set_position(a, trp_vec3(2, 0, 0));
    trp_set_enabled(a, false);
    trp_set_enabled(a, true);
    assert_journal("moved:p flip:p flip:p ");
    trp_spawn(world, trp_class(Purse, world), other);
    trp_destroy(other);
    assert_journal("new:Purse begun:Purse end:Purse ");

    trp_system_listen(world, &purses_system, 0);
    trp_destroy(trp_spawn(world, trp_class(Purse, world), spawn_named(world, "Bomb", NULL)));
    assert_journal("");
    trp_system_listen(world, &purses_system, ~0u);
    scratch_write(
        &game.scratch, "l.scene",
        PURSE_LEVEL(
            "<actor id='x' class='Actor'><component id='q' name='q' class='Purse'/></actor>"));
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    assert_journal("removed:p end:p new:q begun:q ");
    patched_stop(&game);
    assert_journal("end:q ");
}

static void count(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    (void)world;
    *(int *)state += event->kind == TRP_OBJECT_CREATED ? 1 : -1;
}

static const TrpSystem census_system = {.name = "Census",
                                        .state_size = sizeof(int),
                                        .objects = TRP_INFO(Bomb),
                                        .events = TRP_OBJECT_CREATED | TRP_OBJECT_ENDING,
                                        .on_object = count};

static void assert_census_is_right(TrpWorld *world) {
    int bombs = 0;
    TRP_EACH (Bomb, bomb, world) {
        bombs++;
    }
    assert_int_equal(*(int *)trp_system_state(world, &census_system), bombs);
}

TEST(a_count_of_objects_is_right_after_any_patch) {
    Patched game;
    patched_start(&game, "l.scene", "<scene/>", "Big.prefab",
                  "<prefab name='Big' extends='Bomb'/>");
    game.system = &census_system;
    assert_true(trp_register_system(game.stage.registry, &census_system));
    const char *const levels[] = {LEVEL("Bomb"), LEVEL("Big"), LEVEL("Clock"), LEVEL("Big"),
                                  "<scene/>"};
    for (size_t i = 0; i < TRP_COUNT(levels); i++) {
        patched_apply(&game, assert_census_is_right, "l.scene", levels[i]);
    }
    patched_stop(&game);
}

TEST(a_system_that_starts_too_late_to_count_is_an_error) {
    Patched game;
    patched_start(&game, "l.scene", LEVEL("Bomb"));
    assert_non_null(spawn_named(game.world, "Bomb", NULL));
    assert_non_null(spawn_named(game.world, "Clock", NULL));
    assert_non_null(trp_system_state(game.world, &census_system));
    assert_contains(assert_reported(game.stage.probe, TRP_NOT_REGISTERED)->message,
                    "'Census' started late, and has missed the start of 3 Bomb objects; call "
                    "trp_register_system");
    probe_clear(game.stage.probe);
    patched_stop(&game);
}

static void destroy_it(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    (void)world, (void)state;
    trp_destroy(event->object);
}

TEST(a_system_may_destroy_an_object_that_is_being_replaced) {
    static const TrpSystem wrecker = {.name = "Wrecker",
                                      .objects = TRP_INFO(Bomb),
                                      .events = TRP_OBJECT_REPLACED,
                                      .on_object = destroy_it};
    Patched game;
    patched_start(&game, "l.scene", LEVEL("Bomb"));
    assert_non_null(trp_system_state(game.world, &wrecker));
    scratch_write(&game.scratch, "l.scene", LEVEL("Clock"));
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    assert_non_null(trp_cast(Clock, find(game.world, "a")));
    patched_stop(&game);
}

static void count_objects_at_the_end(TrpWorld *world, void *count, TrpWorldEvent event) {
    if (event == TRP_RESTORE_ENDED) {
        *(size_t *)count = trp_world_object_count(world);
    }
}

TEST(what_was_replaced_is_gone_when_a_reload_has_ended) {
    static const TrpSystem counter = {
        .name = "Counter", .state_size = sizeof(size_t), .on_world = count_objects_at_the_end};
    Patched game;
    patched_start(&game, "l.scene", LEVEL("Bomb"));
    const size_t *count = trp_system_state(game.world, &counter);
    scratch_write(&game.scratch, "l.scene", LEVEL("Clock"));
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    assert_int_equal(*count, trp_world_object_count(game.world));
    patched_stop(&game);
}

static void meddle(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    TrpActor *actor = trp_cast(TrpActor, event->object);
    const char *name = name_of(event->object);
    (void)state;
    note("", name);
    if (strcmp(name, "doomed") == 0) {
        trp_destroy(actor);
    } else if (strcmp(name, "parent") == 0) {
        spawn_named(world, "Bomb", actor);
    } else if (strcmp(name, "traitor") == 0) {
        trp_destroy(trp_parent(actor));
    }
}

TEST(a_system_may_change_the_tree_as_it_hears_of_new_objects) {
    static const TrpSystem meddler = {.name = "Meddler",
                                      .objects = TRP_INFO(Bomb),
                                      .events = TRP_OBJECT_CREATED,
                                      .on_object = meddle};
    Patched game;
    const char *nest = "<prefab name='Nest'><actor id='doomed' name='doomed' class='Bomb'>"
                       "<actor id='below' name='below' class='Bomb'/></actor>"
                       "<actor id='parent' name='parent' class='Bomb'/></prefab>";
    patched_start(&game, "l.scene", "<scene/>", "Nest.prefab", nest, "Plot.prefab",
                  "<prefab name='Plot'><actor id='traitor' name='traitor' class='Bomb'/></prefab>");
    assert_non_null(trp_system_state(game.world, &meddler));
    assert_non_null(spawn_named(game.world, "Nest", NULL));
    assert_journal("doomed parent Bomb ");
    spawn_named(game.world, "Plot", NULL);
    assert_journal("traitor ");
    int begun = 0;
    TRP_EACH (Bomb, bomb, game.world) {
        assert_int_equal(bomb->begun, 1);
        begun++;
    }
    assert_int_equal(begun, 2);
    patched_stop(&game);
}

TEST(a_descriptor_that_cannot_work_is_refused) {
    static const TrpSystem wrong[] = {
        {.name = NULL},
        {.name = "Collision"},
        {.name = "A", .was = "Graphs"},
        {.name = "A", .entries = "overlap", .save = mail_save, .load = mail_load},
        {.name = "A", .entries = "x source", .save = mail_save, .load = mail_load},
        {.name = "A", .entries = "x", .save = mail_save},
        {.name = "A", .events = TRP_OBJECT_BEGUN},
        {.name = "A", .state = TRP_INFO(Bomb)},
        {.name = "A", .objects = TRP_INFO(Weather)},
    };
    Patched game;
    patched_start(&game, "l.scene", "<scene/>");
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        assert_null(trp_system_state(game.world, &wrong[i]));
        assert_reported(game.stage.probe, TRP_BAD_CALL);
        probe_clear(game.stage.probe);
    }
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reflected_state_survives_a_snapshot_a_reload_and_a_save),
        cmocka_unit_test(a_build_without_the_system_keeps_its_state_for_one_that_has_it),
        cmocka_unit_test(a_load_follows_former_names_and_keeps_the_members_that_are_gone),
        cmocka_unit_test(a_reference_returns_with_its_object),
        cmocka_unit_test(a_class_reference_that_no_longer_fits_is_null),
        cmocka_unit_test(a_system_cannot_start_afresh_beside_its_kept_state),
        cmocka_unit_test(entries_wait_for_an_object_that_a_patch_takes_away),
        cmocka_unit_test(systems_go_by_phase_then_order_then_name),
        cmocka_unit_test(a_system_hears_of_the_objects_of_its_class_alone),
        cmocka_unit_test(a_count_of_objects_is_right_after_any_patch),
        cmocka_unit_test(a_system_that_starts_too_late_to_count_is_an_error),
        cmocka_unit_test(a_system_may_destroy_an_object_that_is_being_replaced),
        cmocka_unit_test(what_was_replaced_is_gone_when_a_reload_has_ended),
        cmocka_unit_test(a_system_may_change_the_tree_as_it_hears_of_new_objects),
        cmocka_unit_test(a_descriptor_that_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
