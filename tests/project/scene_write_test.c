/* Writing a live world back: only what changed is edited, and nothing is lost. */
#include "stage.h"

#include <stdio.h>

static const char every_type[] =
    "<!-- The first level -->\n"
    "<scene>\n"
    "  <actor id=\"a\" name=\"Ann &amp; Co\" class=\"Enemy\">\n"
    "    <set name=\"position\" value=\"1.5 0 -0\"/> <!-- by the gate -->\n"
    "    <set name=\"life\" value=\"10\"/>\n"
    "    <set name=\"wealth\" value=\"0.1\"/>\n"
    "    <set name=\"level\" value=\"255\"/>\n"
    "    <set name=\"experience\" value=\"-9223372036854775808\"/>\n"
    "    <set name=\"element\" value=\"Ice\"/>\n"
    "    <set name=\"title\" value=\" two&#10;lines \"/>\n"
    "    <set name=\"faction\" value=\"Team.Red\"/>\n"
    "    <set name=\"tool\" ref=\"door\"/>\n"
    "    <set name=\"damage_type\" value=\"DamageType\"/>\n"
    "    <set name=\"stats.armor\" value=\"4\"/>\n"
    "    <set name=\"history\">\n"
    "      <item>\n"
    "        <set name=\"trainer\" ref=\"door\"/>\n"
    "        <set name=\"marks\">\n"
    "          <item value=\"2.5\"/>\n"
    "        </set>\n"
    "      </item>\n"
    "    </set>\n"
    "    <set name=\"slots\">\n"
    "      <item value=\"7\"/>\n"
    "    </set>\n"
    "    <set name=\"on_opened\">\n"
    "      <item value=\"alarm\" ref=\"a\"/>\n"
    "    </set>\n"
    "  </actor>\n"
    "\n"
    "  <actor id=\"door\" class=\"Door\"/>\n"
    "</scene>\n";

/* Checks that writing gives `before` with one stretch of text replaced. */
static void assert_edit(Stage *stage, const TrpScene *scene, const char *before, const char *old,
                        const char *replacement) {
    const char *at = strstr(before, old);
    assert_non_null(at);
    TrpBuffer expected = {0};
    trp_buffer_format(&expected, "%.*s%s%s", (int)(at - before), before, replacement,
                      at + strlen(old));
    assert_string_equal(stage_write(stage, scene), expected.data);
    trp_buffer_free(&expected);
}

static const char *canonical(Stage *stage, const char *text, TrpBuffer *outcome) {
    TrpFileOptions options = probe_file_options(stage->probe);
    TrpDocument *document = trp_document_parse("", text, strlen(text), &options);
    assert_true(trp_document_write(document, outcome));
    trp_document_free(document);
    return outcome->data;
}

TEST(every_type_loads_and_an_untouched_file_gives_the_same_bytes) {
    Stage stage;
    stage_open(&stage, NULL);
    TrpBuffer text = {0};
    TrpScene *scene = stage_load(&stage, canonical(&stage, every_type, &text));
    assert_quiet(stage.probe);
    Enemy *a = find_enemy(scene, "a");
    assert_true(a->wealth == 0.1 && a->level == 255 && a->experience == INT64_MIN);
    assert_true(a->element == ICE && a->stats.armor == 4 && a->slots[0] == 7 && a->slots[1] == 0);
    assert_string_equal(trp_text(a->title), " two\nlines ");
    assert_ptr_equal(trp_get(a, a->tool), trp_find(scene, "door"));
    assert_true(a->history.items[0].marks.items[0] == 2.5f);
    trp_broadcast(Opened, a, &a->on_opened, trp_ref(TrpActor, a));
    assert_int_equal(a->alarms, 1);
    a->cache = 5;
    assert_string_equal(stage_write(&stage, scene), text.data); /* nothing is added or dropped */

    a->history.items[0].marks.items[0] = 3;
    assert_edit(&stage, scene, text.data, "2.5", "3");
    trp_buffer_free(&text);
    stage_close(&stage);
}

static const char with_unknowns[] = "<scene>\n"
                                    "  <actor id=\"crate\" class=\"Enemy\">\n"
                                    "    <set name=\"position\" value=\"1 2 3\"/>\n"
                                    "    <set name=\"lief\" value=\"5\"/>\n"
                                    "    <set name=\"element\" value=\"Poison\"/>\n"
                                    "    <set name=\"target\" ref=\"nowhere\"/>\n"
                                    "    <set name=\"tags\">\n"
                                    "      <item value=\"Audio.Loud\"/>\n"
                                    "    </set>\n"
                                    "    <component id=\"sound\" class=\"AudioSource\">\n"
                                    "      <set name=\"follows\" ref=\"crate\"/>\n"
                                    "    </component>\n"
                                    "    <override target=\"lid\">\n"
                                    "      <actor id=\"bell\" class=\"Actor\">\n"
                                    "        <actor id=\"clapper\" class=\"Actor\"/>\n"
                                    "      </actor>\n"
                                    "    </override>\n"
                                    "  </actor>\n"
                                    "  <actor id=\"speaker\" class=\"Speaker\">\n"
                                    "    <actor id=\"stand\" class=\"Door\"/>\n"
                                    "  </actor>\n"
                                    "  <weather rain=\"yes\"/>\n"
                                    "</scene>\n";

TEST(what_is_unknown_is_reported_and_kept) {
    Stage stage;
    stage_open(&stage, NULL);
    TrpScene *scene = stage_load(&stage, with_unknowns);
    assert_int_equal(stage.probe->errors, 0);
    assert_reported_at(&stage, TRP_UNKNOWN_PROPERTY, 4);
    assert_contains(assert_reported(stage.probe, TRP_UNKNOWN_PROPERTY)->message, "'life'");
    assert_reported_at(&stage, TRP_UNKNOWN_MEMBER, 5);
    assert_reported_at(&stage, TRP_UNKNOWN_ADDRESS, 6);
    assert_reported_at(&stage, TRP_UNKNOWN_TAG, 8);
    assert_reported_at(&stage, TRP_UNKNOWN_CLASS, 10);
    assert_reported_at(&stage, TRP_UNKNOWN_MARKUP, 22);
    assert_true(trp_is_a(Door, trp_find(scene, "stand")));

    Enemy *crate = find_enemy(scene, "crate");
    trp_set_position(crate, trp_vec3(4, 5, 6));
    assert_edit(&stage, scene, with_unknowns, "1 2 3", "4 5 6");
    trp_set_position(crate, trp_vec3(1, 2, 3));
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);
    trp_destroy(trp_find(scene, "stand"));
    assert_edit(&stage, scene, with_unknowns,
                ">\n    <actor id=\"stand\" class=\"Door\"/>\n  </actor>", "/>");
    trp_snapshot_restore(snapshot);
    trp_snapshot_destroy(snapshot);
    trp_add_tag(crate, trp_tag(crate, "Team.Red"));
    assert_edit(&stage, scene, with_unknowns, "    </set>\n",
                "      <item value=\"Team.Red\"/>\n    </set>\n");
    stage_close(&stage);
}

TEST(former_names_load_and_are_edited_in_place) {
    static const char text[] = "<scene>\n"
                               "  <actor id=\"a\" class=\"Monster\">\n"
                               "    <set name=\"hp\" value=\"6\"/>\n"
                               "    <set name=\"stats.armour\" value=\"2\"/>\n"
                               "    <set name=\"element\" value=\"Flame\"/>\n"
                               "  </actor>\n"
                               "</scene>\n";
    Stage stage;
    stage_open(&stage, NULL);
    TrpScene *scene = stage_load(&stage, text);
    assert_quiet(stage.probe);
    assert_int_equal(stage.probe->notes, 4);
    Enemy *a = find_enemy(scene, "a");
    assert_true(a->life == 6 && a->stats.armor == 2 && a->element == FIRE);
    a->stats.armor = 3;
    assert_edit(&stage, scene, text, "\"2\"", "\"3\"");
    stage_close(&stage);
}

TEST(floats_do_not_drift) {
    const float values[] = {0.1f, 1.0f / 3, 16777216, 1e-45f, -0.0f, 1.5f};
    Stage stage;
    stage_open(&stage, NULL);
    TrpScene *scene = trp_scene_create(stage.world, NULL);
    Enemy *enemy = trp_spawn(stage.world, trp_class(Enemy, stage.world), NULL);
    for (size_t i = 0; i < TRP_COUNT(values); i++) {
        trp_array_push(enemy, &enemy->stats.marks, values[i]);
    }
    TrpBuffer first = {0};
    trp_buffer_append_text(&first, stage_write(&stage, scene));
    assert_contains(first.data, "value=\"0.1\"");
    assert_contains(first.data, "value=\"1.5\"");
    for (int round = 0; round < 10; round++) {
        scene = stage_load(&stage, stage.text.data);
        TRP_EACH_CHILD (Enemy, loaded, scene) {
            assert_memory_equal(loaded->stats.marks.items, values, sizeof values);
        }
        assert_string_equal(stage_write(&stage, scene), first.data);
    }
    trp_buffer_free(&first);
    stage_close(&stage);
}

TEST(a_reference_into_another_scene_cannot_be_written) {
    Stage stage;
    stage_open(&stage, NULL);
    Scratch scratch = scratch_create();
    const char *path =
        scratch_write(&scratch, "a.scene", "<scene><actor id='a' class='Enemy'/></scene>");
    TrpScene *first = trp_scene_load(stage.world, path),
             *second = trp_scene_load(stage.world, path);
    assert_string_equal(trp_name(first), "a");
    find_enemy(first, "a")->target = trp_ref(TrpActor, find_actor(second, "a"));
    assert_false(trp_scene_save(first, path));
    assert_reported(stage.probe, TRP_FOREIGN_REFERENCE);
    assert_string_equal(scratch_read(&scratch, "a.scene"),
                        "<scene><actor id='a' class='Enemy'/></scene>");
    trp_destroy(second); /* a reference to a dead object is null, as in the file */
    assert_true(trp_scene_save(first, path));
    assert_null(strstr(scratch_read(&scratch, "a.scene"), "target"));
    scratch_remove(&scratch);
    stage_close(&stage);
}

static const char turret[] =
    "<prefab name='Turret' extends='Enemy'><set name='target' ref='barrel'/>"
    "<set name='friends'><item ref='tip'/><item ref='.'/></set>"
    "<component id='skin' class='Skin'/>"
    "<actor id='barrel' class='Enemy'><actor id='tip' class='Door'/></actor>"
    "<actor id='base' name='Base' class='Actor'/></prefab>";
static const char fort[] =
    "<prefab name='Fort'><actor id='left' class='Turret'/>"
    "<actor id='right' class='Turret'><set name='target' ref='left/tip'/>"
    "<override target='base' parent='left'/><remove target='skin'/></actor></prefab>";

TEST(a_cloned_instance_records_no_override) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, turret);
    TrpScene *scene = stage_load(&stage, "<scene><actor id='t' class='Turret'/></scene>");
    Enemy *copy = trp_clone(find_enemy(scene, "t"), NULL);
    assert_ptr_equal(trp_get(copy, copy->target), trp_find(copy, "barrel"));
    const char *text = stage_write(&stage, scene);
    assert_contains(text, "<actor id=\"turret-");
    assert_null(strstr(text, "<set"));
    assert_null(strstr(text, "<override"));
    stage_close(&stage);
}

static TrpObject *pick(TrpScene *scene, uint64_t *seed) {
    TrpObject *chosen = NULL;
    uint32_t seen = 0;
    TRP_EACH_IN_TREE (object, scene) {
        chosen = random_below(seed, ++seen) ? chosen : object;
    }
    return chosen;
}

static void change_values(Enemy *enemy, TrpActor *other, uint64_t *seed) {
    TrpActorRef ref = trp_ref(TrpActor, other);
    switch (random_below(seed, 9)) {
    case 0:
        enemy->target = ref;
        break;
    case 1:
        enemy->tool = trp_as(Usable, other);
        break;
    case 2:
        trp_array_push(enemy, &enemy->friends, ref);
        break;
    case 3:
        trp_array_push(enemy, &enemy->history,
                       {.armor = (int)random_below(seed, 2), .trainer = ref});
        break;
    case 4:
        if (enemy->friends.count && enemy->history.count) {
            trp_array_remove(enemy, &enemy->friends, random_below(seed, enemy->friends.count));
            trp_array_remove(enemy, &enemy->history, random_below(seed, enemy->history.count));
        }
        break;
    case 5:
        trp_string_set(enemy, &enemy->stats.motto, random_below(seed, 2) ? "<\x01>" : "");
        break;
    case 6:
        enemy->slots[random_below(seed, 3)] = (int)random_below(seed, 2);
        break;
    case 7:
        trp_bind(Opened, &enemy->on_opened, trp_cast(Enemy, other), "alarm");
        break;
    default:
        trp_add_tag(enemy, trp_tag(enemy, random_below(seed, 2) ? "Team.Red" : "Team.Blue"));
    }
}

static void change_something(Stage *stage, TrpScene *scene, uint64_t *seed) {
    static const char *const classes[] = {"Actor", "Enemy", "Door", "Turret", "Fort", "Skin"};
    TrpObject *object = pick(scene, seed);
    TrpActor *other = trp_cast(TrpActor, pick(scene, seed));
    bool is_fixed = trp_is_a(TrpScene, object) || trp_is_a(TrpMesh, object);
    switch (random_below(seed, 9)) {
    case 0:
        trp_spawn(stage->world,
                  trp_class_named(TrpObject, stage->world, classes[random_below(seed, 6)]),
                  other ? other : trp_up(TrpActor, scene));
        break;
    case 1:
        trp_clone(is_fixed || trp_world_object_count(stage->world) > 150 ? NULL : object, other);
        break;
    case 2:
        trp_destroy(is_fixed ? NULL : object);
        break;
    case 3:
    case 4:
        trp_attach(trp_cast(TrpActor, object), other);
        break;
    case 5:
        trp_set_name(object, random_below(seed, 2) ? "Named" : "");
        trp_set_enabled(object, random_below(seed, 2));
        break;
    default:
        if (trp_is_a(Enemy, object)) {
            change_values(trp_cast(Enemy, object), other, seed);
        }
    }
}

static void assert_same_tree(TrpBuffer *expected, const void *root, const char *text) {
    TrpBuffer found = describe_tree(root);
    if (strcmp(found.data, expected->data) != 0) {
        fprintf(stderr, "%s\ngave\n%s\nnot\n%s", text, found.data, expected->data);
        fail();
    }
    trp_buffer_free(&found);
    trp_buffer_free(expected);
}

/* Each round edits the file that the last one wrote, so moves and removals pile up in it. */
TEST(random_edits_survive_writing_and_loading) {
    for (uint64_t run = 1; run <= 120; run++) {
        uint64_t seed = run;
        Stage stage;
        stage_open(&stage, NULL);
        stage_add(&stage, turret, fort);
        TrpScene *scene = stage_load(
            &stage, "<scene><actor id='f' class='Fort'><actor id='t' class='Turret'/>"
                    "<override target='left/base' parent='t'><actor id='u' class='Turret'/>"
                    "<override target='right/tip' name='Tip'/></override></actor><actor id='e' "
                    "class='Enemy'><actor id='g' class='Turret'/></actor>"
                    "<override target='g' parent='.'/>"
                    "<override target='e' parent='t/base'/></scene>");
        for (int round = 0; round < 8; round++) {
            for (uint32_t changes = random_below(&seed, 12); changes--;) {
                change_something(&stage, scene, &seed);
            }
            probe_clear(stage.probe); /* of moves that were refused */
            TrpBuffer expected = describe_tree(scene);
            const char *text = stage_write(&stage, scene);
            assert_quiet(stage.probe);
            trp_destroy(scene);
            scene = stage_load(&stage, text);
            fputs(stage.probe->count ? text : "", stderr);
            assert_quiet(stage.probe);
            assert_same_tree(&expected, scene, text);
            trp_world_flush(stage.world);
        }
        stage_close(&stage);
    }
}

TEST(a_live_tree_becomes_a_prefab_file) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, turret);
    TrpScene *scene = trp_scene_create(stage.world, NULL);
    Enemy *source = trp_spawn(scene, trp_class_named(Enemy, scene, "Turret"), NULL);
    source->tool =
        trp_as(Usable, trp_spawn(scene, trp_class(Door, scene), find_actor(source, "base")));
    trp_destroy(trp_find(source, "tip"));
    trp_set_name(source, "Sentry");
    TrpDocument *document = trp_prefab_document(source, "Sentry");
    assert_true(trp_document_write(document, &stage.text));
    trp_document_free(document);
    assert_true(stage_add(&stage, stage.text.data));
    TrpBuffer expected = describe_tree(source);
    assert_same_tree(&expected, trp_spawn(scene, trp_class_named(Enemy, scene, "Sentry"), NULL),
                     stage.text.data);
    assert_quiet(stage.probe);
    stage_close(&stage);
}

TRP_CLASS(Spy, TrpComponent);
struct Spy {
    TRP_EXTENDS(Spy, TrpComponent);
};

static void spy_listen(Spy *self) {
    (void)self;
}

TRP_DEFINE(Spy, TRP_FUNCTION(spy_listen, void, listen));

TEST(a_requested_component_is_left_out_of_scenes_and_prefabs) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    assert_true(trp_register(Spy, stage.registry));
    assert_true(trp_request_component(stage.world, trp_class(Enemy, stage.world),
                                      trp_class(Spy, stage.world)));
    TrpScene *scene = stage_load(&stage, every_type);
    Enemy *enemy = find_enemy(scene, "a");
    assert_true(trp_bind(Opened, &enemy->on_opened, trp_component(Spy, enemy), "listen"));
    assert_string_equal(stage_write(&stage, scene), every_type);

    trp_spawn(scene, trp_class(TrpMesh, scene), enemy);
    const char *text = stage_write(&stage, scene);
    assert_contains(text, "class=\"Mesh\"");
    assert_null(strstr(text, "Spy"));

    Enemy *plain = trp_spawn(scene, trp_class(Enemy, scene), NULL);
    TrpDocument *prefab = trp_prefab_document(plain, "Copy");
    assert_null(trp_element_child(trp_document_root(prefab), "component"));
    trp_document_free(prefab);

    EnemyClass captured = trp_prefab_from(Enemy, enemy, "Captured");
    assert_true(trp_withdraw_component(stage.world, trp_class(Enemy, stage.world),
                                       trp_class(Spy, stage.world)));
    Enemy *copy = trp_spawn(scene, captured, NULL);
    assert_non_null(copy);
    assert_null(trp_component(Spy, copy));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_loads_and_an_untouched_file_gives_the_same_bytes),
        cmocka_unit_test(what_is_unknown_is_reported_and_kept),
        cmocka_unit_test(former_names_load_and_are_edited_in_place),
        cmocka_unit_test(floats_do_not_drift),
        cmocka_unit_test(a_reference_into_another_scene_cannot_be_written),
        cmocka_unit_test(a_cloned_instance_records_no_override),
        cmocka_unit_test(random_edits_survive_writing_and_loading),
        cmocka_unit_test(a_live_tree_becomes_a_prefab_file),
        cmocka_unit_test(a_requested_component_is_left_out_of_scenes_and_prefabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
