/* Prefabs: variants, nesting, overrides and what goes wrong with them. */
#include "reflect/class.h"
#include "stage.h"

static const char sword[] = "<prefab name='Sword'>"
                            "<actor id='blade' class='Enemy'><set name='life' value='3'/></actor>"
                            "</prefab>";
static const char animator[] = "<prefab name='Animator' extends='Component'>"
                               "<var name='mesh' type='ref:Component'/>"
                               "<var name='speed' type='float' value='1' was='rate pace'/>"
                               "<var name='turn' type='quat'/>"
                               "</prefab>";
static const char goblin[] =
    "<prefab name='Goblin' extends='Enemy'>\n"
    "<set name='life' value='40'/><set name='target' ref='sword/blade'/>\n"
    "<component id='body' class='Mesh'/>\n"
    "<component id='anim' class='Animator'><set name='mesh' ref='body'/></component>\n"
    "<actor id='hand' name='Hand' class='Actor'><set name='position' value='0.4 1 0'/>\n"
    "<actor id='sword' class='Sword'/></actor>\n"
    "</prefab>";
static const char chief[] = "<prefab name='Chief' extends='Goblin'>"
                            "<override target='sword/blade'><set name='life' value='9'/></override>"
                            "<remove target='anim'/>"
                            "</prefab>";

static void open_with_goblins(Stage *stage) {
    stage_open(stage, NULL);
    assert_true(stage_add(stage, chief, goblin, sword, animator));
}

TEST(each_instance_refers_to_its_own_parts) {
    Stage stage;
    open_with_goblins(&stage);
    trp_scene_create(stage.world, "main");
    for (int i = 0; i < 3; i++) {
        Enemy *made = trp_spawn(stage.world, trp_class_named(Enemy, stage.world, "Goblin"), NULL);
        TrpObject *anim = trp_find(made, "anim");
        assert_ptr_equal(trp_get(made, trp_read(TrpComponentRef, anim, "mesh")),
                         trp_find(made, "body"));
        assert_ptr_equal(trp_get(made, made->target), trp_find(made, "sword/blade"));
        assert_true(trp_read(float, anim, "speed") == 1);
        assert_true(trp_read(TrpQuat, anim, "turn").w == 1);
        assert_string_equal(trp_name(trp_find(made, "hand")), "Hand");
        assert_true(trp_world_position(find_actor(made, "sword/blade")).x == 0.4f);
        assert_true(made->life == 40);
        made->life = 1; /* no instance can change the prefab */
    }
    assert_quiet(stage.probe);
    stage_close(&stage);
}

TEST(a_variant_beats_its_base_and_a_container_what_it_nests) {
    Stage stage;
    open_with_goblins(&stage);
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='trap' class='Enemy'><set name='target' ref='boss'/>"
                "<set name='friends'><item ref='boss'/><item ref='boss/sword'/></set></actor>"
                "<actor id='boss' class='Chief'><set name='life' value='77'/>"
                "<override target='sword'><actor id='rune' class='Actor'/></override></actor>"
                "<actor id='other' class='Chief'/>"
                "<override target='other/sword/blade'><set name='life' value='2'/></override>"
                "</scene>");
    assert_quiet(stage.probe);
    Enemy *boss = find_enemy(scene, "boss"), *trap = find_enemy(scene, "trap");
    assert_string_equal(trp_class_name(trp_class_of(Enemy, boss).cls), "Chief");
    assert_true(find_enemy(boss, "sword/blade")->life == 9);
    assert_true(find_enemy(scene, "other/sword/blade")->life == 2);
    assert_null(trp_find(boss, "anim"));
    assert_ptr_equal(trp_get(trap, trap->friends.items[1]), trp_find(scene, "boss/sword"));
    assert_ptr_equal(trp_parent(trp_find(scene, "rune")), trp_find(scene, "boss/sword"));
    assert_null(trp_find(scene, "boss/sword/rune"));
    assert_true(trap->target_life_at_start == 77); /* references are set before begin_play */
    stage_close(&stage);
}

TEST(casts_and_class_references_bake_nothing) {
    Stage stage;
    open_with_goblins(&stage);
    EnemyClass cls = trp_class_named(Enemy, stage.world, "Chief");
    const TrpClass *nested = trp_class_find(stage.registry, "Sword");
    assert_true(trp_class_is_a(cls.cls, trp_class_find(stage.registry, "Goblin")));
    assert_non_null(trp_class_property(trp_class_find(stage.registry, "Animator"), "speed"));
    assert_null(cls.cls->baked);
    assert_null(nested->baked);
    assert_true(trp_defaults(cls)->life == 40);
    assert_int_equal(trp_defaults(cls)->target.handle, 0);
    assert_non_null(nested->baked);

    TrpBuffer names = {0}; /* in name order, but each after its base */
    const TrpClass *base = trp_class(Enemy, stage.world).cls;
    for (const TrpClass *each = NULL; (each = trp_class_next(stage.registry, base, each));) {
        trp_buffer_format(&names, "%s ", trp_class_name(each));
    }
    assert_string_equal(names.data, "Enemy Goblin Chief ");
    trp_buffer_free(&names);
    stage_close(&stage);
}

TEST(a_removal_comes_after_moves_and_nulls_inherited_references) {
    Stage stage;
    open_with_goblins(&stage);
    TrpScene *scene =
        stage_load(&stage, "<scene><actor id='a' class='Goblin'><remove target='hand'/></actor>"
                           "<actor id='b' class='Goblin'><remove target='sword'/>"
                           "<override target='sword/blade' parent='b/hand' name='Shard'/>"
                           "</actor></scene>");
    assert_quiet(stage.probe);
    assert_null(trp_find(scene, "a/sword/blade"));
    assert_int_equal(find_enemy(scene, "a")->target.handle, 0);
    TrpActor *shard = trp_get(scene, find_enemy(scene, "b")->target);
    assert_ptr_equal(shard, trp_find(scene, "b/sword/blade"));
    assert_ptr_equal(trp_parent(shard), trp_find(scene, "b/hand"));
    assert_string_equal(trp_name(shard), "Shard");
    stage_close(&stage);
}

static const char red_cart[] = "<prefab name='RedCart' extends='Cart'>\n"
                               "<override target='wheel'><set name='title' value='red'/>\n"
                               "<actor id='bell' name='Bell' class='Actor'/></override></prefab>";

TEST(renaming_and_moving_in_the_base_breaks_nothing) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, red_cart,
              "<prefab name='Cart'><actor id='new' name='Wheel' class='Enemy'/>"
              "<actor id='axle' class='Actor'><actor id='wheel' name='Tyre' class='Enemy'/></actor>"
              "</prefab>");
    TrpScene *scene = stage_load(&stage, "<scene><actor id='c' class='RedCart'/></scene>");
    assert_quiet(stage.probe);
    Enemy *tyre = trp_cast(Enemy, trp_parent(trp_find(scene, "c/bell")));
    assert_string_equal(trp_name(tyre), "Tyre");
    assert_string_equal(trp_text(tyre->title), "red");
    assert_string_equal(trp_text(find_enemy(scene, "c/new")->title), "");
    stage_close(&stage);
}

TEST(orphaned_edits_are_named_and_do_nothing) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, red_cart, "<prefab name='Cart'><actor id='wheels' class='Enemy'/></prefab>");
    TrpScene *scene = stage_load(&stage, "<scene><actor id='c' class='RedCart'/></scene>");
    assert_reported_at(&stage, TRP_UNKNOWN_ADDRESS, 2);
    assert_contains(assert_reported(stage.probe, TRP_UNKNOWN_ADDRESS)->message, "'wheels'");
    assert_int_equal(stage.probe->errors, 0);
    assert_null(trp_find(scene, "c/bell"));
    assert_int_equal(trp_world_object_count(stage.world), 3);
    stage_close(&stage);
}

TEST(a_variant_can_set_the_class_default_again) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage,
              "<prefab name='Bat' extends='Enemy'><set name='flying' value='true'/></prefab>",
              "<prefab name='Tired' extends='Bat'><set name='flying' value='false'/></prefab>");
    assert_true(trp_defaults(trp_class_named(Enemy, stage.world, "Bat"))->flying);
    assert_false(trp_defaults(trp_class_named(Enemy, stage.world, "Tired"))->flying);
    stage_close(&stage);
}

TEST(a_prefab_that_contains_itself_is_refused_with_the_loop) {
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(stage_add(&stage, "<prefab name='A'>\n<actor id='b' class='B'/></prefab>",
                          "<prefab name='B' extends='A'/>",
                          "<prefab name='Pair'><var name='next' type='class:Pair' value='Pair'/>"
                          "<actor id='l' class='Door'/><actor id='r' class='Door'/></prefab>"));
    assert_null(stage_load(&stage, "<scene><actor id='x' class='A'/></scene>"));
    assert_contains(assert_reported(stage.probe, TRP_CYCLE)->message, "A contains B extends A");
    assert_int_equal(trp_world_object_count(stage.world), 0);
    assert_non_null(stage_load(&stage, "<scene><actor id='x' class='Pair'/></scene>"));

    probe_clear(stage.probe);
    assert_false(stage_add(&stage, "<prefab name='C' extends='D'/>",
                           "<prefab name='D' extends='C'/>", "<prefab name='Fine'/>",
                           "<tags><tag name='New.Tag'/></tags>"));
    assert_contains(assert_reported(stage.probe, TRP_CYCLE)->message, "C extends D extends C");
    assert_int_equal(stage.probe->errors, 1);
    assert_null(trp_class_find(stage.registry, "Fine"));
    assert_int_equal(trp_tag_find(trp_registry_tags(stage.registry), "New.Tag").id, 0);
    assert_true(stage_add(&stage, "<prefab name='Fine'/>"));
    stage_close(&stage);
}

TEST(bad_input_is_an_error_at_its_line_and_changes_nothing) {
    static const struct {
        TrpCode code;
        const char *second_line;
    } cases[] = {
        {TRP_BAD_XML, "<actor id='b' cla"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='life' value='lots'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='life' value='1,5'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='life'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='level' value='256'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Actor'><set name='scale' value='1 2'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='target' value='a'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='stats' value='1'/></actor>"},
        {TRP_BAD_VALUE, "<actor id='b' class='Enemy'><set name='friends' ref='a'/></actor>"},
        {TRP_BAD_VALUE, "<override target='a'><set name='slots'><item value='1'/><item value='1'/>"
                        "<item value='1'/><item value='1'/></set></override>"},
        {TRP_WRONG_CLASS, "<override target='a'><set name='damage_type' value='Door'/></override>"},
        {TRP_WRONG_CLASS, "<override target='a'><set name='target' ref='a/body'/></override>"},
        {TRP_WRONG_CLASS, "<actor id='b' class='Mesh'/>"},
        {TRP_DUPLICATE_ID, "<actor id='a' class='Actor'/>"},
        {TRP_BAD_ID, "<actor id='a/b' class='Actor'/>"},
        {TRP_BAD_DOCUMENT, "<actor class='Actor'/>"},
        {TRP_BAD_DOCUMENT, "<actor id='b'/>"},
        {TRP_BAD_DOCUMENT, "<override target='a'><set value='1'/></override>"},
        {TRP_BAD_DOCUMENT, "<override/>"},
        {TRP_BAD_VALUE, "<override target='a'><set name='level' hex='31'/></override>"},
        {TRP_DUPLICATE_SET, "<override target='a'><set name='hp' value='1'/></override>"},
        {TRP_NOT_SPAWNABLE, "<actor id='b' class='Usable'/>"},
        {TRP_NOT_SPAWNABLE, "<actor id='b' class='Scene'/>"},
        {TRP_FORBIDDEN, "<override target='a'><component id='b' class='Secret'/></override>"},
        {TRP_FORBIDDEN, "<actor id='b' class='Door'><remove target='body'/></actor>"},
        {TRP_WRONG_OWNER, "<component id='b' class='Mesh'/>"},
        {TRP_WRONG_OWNER, "<override target='a/body'><actor id='b' class='Actor'/></override>"},
        {TRP_CYCLE, "<override target='a/hand' parent='a/sword'/>"},
    };
    Stage stage;
    open_with_goblins(&stage);
    stage_load(&stage, "<scene><actor id='old' class='Goblin'/></scene>");
    uint64_t before = trp_world_hash(stage.world);
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        TrpBuffer text = {0};
        trp_buffer_format(
            &text,
            "<scene><actor id='a' class='Goblin'><set name='life' value='1'/></actor>\n%s</scene>",
            cases[i].second_line);
        probe_clear(stage.probe);
        assert_null(stage_load(&stage, text.data));
        assert_reported_at(&stage, cases[i].code, 2);
        assert_string_equal(assert_reported(stage.probe, cases[i].code)->file, "level.scene");
        assert_int_equal(trp_world_hash(stage.world), before);
        trp_buffer_free(&text);
    }
    stage_close(&stage);
}

TEST(bad_declarations_are_refused) {
    static const struct {
        TrpCode code;
        const char *text;
    } cases[] = {
        {TRP_DUPLICATE_NAME, "<prefab name='Goblin'/>"},
        {TRP_DUPLICATE_NAME, "<prefab name='Door'/>"},
        {TRP_DUPLICATE_NAME,
         "<prefab name='X' extends='Enemy'><var name='life' type='int'/></prefab>"},
        {TRP_FORBIDDEN, "<prefab name='X' extends='Secret'/>"},
        {TRP_WRONG_CLASS, "<prefab name='X' extends='Usable'/>"},
        {TRP_BAD_DECLARATION, "<prefab name='Two words'/>"},
        {TRP_BAD_DOCUMENT, "<prefab/>"},
        {TRP_BAD_DOCUMENT, "<scene/>"},
        {TRP_NEWER_VERSION, "<prefab name='X' version='2'/>"},
    };
    Stage stage;
    open_with_goblins(&stage);
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        probe_clear(stage.probe);
        assert_false(stage_add(&stage, cases[i].text));
        assert_reported_at(&stage, cases[i].code, 1);
        assert_null(trp_class_find(stage.registry, "X"));
    }
    stage_close(&stage);
}

TEST(an_id_that_a_base_has_names_both_lines) {
    Stage stage;
    open_with_goblins(&stage);
    stage_add(&stage,
              "<prefab name='Clash' extends='Chief'>\n<actor id='hand' class='Actor'/></prefab>");
    assert_false(trp_project_check(stage.registry, NULL));
    assert_reported_at(&stage, TRP_DUPLICATE_ID, 2);
    assert_contains(assert_reported(stage.probe, TRP_DUPLICATE_ID)->message, "1:5");
    stage_close(&stage);
}

/* Prefab n holds `width` of prefab n - 1, or extends it if that is 0. */
static bool add_chain(Stage *stage, int length, int width) {
    TrpBuffer text = {0};
    TrpSource *sources = test_calloc((size_t)length, sizeof *sources);
    for (int n = 0; n < length; n++) {
        size_t start = text.length;
        trp_buffer_format(&text, "<prefab name='P%d' extends='%s%.0d'>", n + 1,
                          n && !width ? "P" : "Actor", width ? 0 : n);
        for (int i = 0; n && i < width; i++) {
            trp_buffer_format(&text, "<actor id='c%d' class='P%d'/>", i, n);
        }
        trp_buffer_append_text(&text, "</prefab>");
        sources[n] = (TrpSource){"chain", NULL, text.length - start};
    }
    for (int n = 0; n < length; n++) {
        sources[n].bytes = n ? sources[n - 1].bytes + sources[n - 1].length : text.data;
    }
    bool done = trp_project_add(stage->registry, sources, (size_t)length);
    test_free(sources);
    trp_buffer_free(&text);
    return done;
}

TEST(billions_of_objects_are_refused_before_any_is_made) {
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(add_chain(&stage, 12, 10));
    size_t bytes = stage.probe->bytes;
    assert_null(stage_load(&stage, "<scene><actor id='x' class='P12'/></scene>"));
    assert_reported(stage.probe, TRP_LIMIT_EXCEEDED);
    assert_true(stage.probe->bytes < bytes + 100000);
    assert_false(trp_project_check(stage.registry, NULL));
    assert_true(stage.probe->bytes < bytes + 20000000);
    stage_close(&stage);
}

TEST(variants_go_as_deep_as_the_limit_and_no_deeper) {
    for (int extra = 0; extra < 2; extra++) {
        Stage stage;
        stage_open(&stage, NULL);
        assert_int_equal(add_chain(&stage, TRP_MAX_PREFAB_DEPTH + extra, 0), !extra);
        if (extra) {
            assert_reported(stage.probe, TRP_LIMIT_EXCEEDED);
        } else {
            assert_non_null(stage_load(&stage, "<scene><actor id='x' class='P256'/></scene>"));
        }
        stage_close(&stage);
    }
}

TEST(a_long_chain_of_nesting_does_not_keep_its_square) {
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(add_chain(&stage, 1500, 1));
    assert_non_null(stage_load(&stage, "<scene><actor id='x' class='P1500'/></scene>"));
    assert_int_equal(trp_world_object_count(stage.world), 1501);
    assert_true(stage.probe->bytes < 60000000);
    assert_non_null(trp_spawn(stage.world, trp_class_named(TrpActor, stage.world, "P20"), NULL));
    stage_close(&stage);
}

static bool load_edit_and_write(Probe *probe) {
    Stage stage;
    bool done = stage_open(&stage, probe) && stage_add(&stage, chief, goblin, sword, animator);
    TrpScene *scene =
        done ? stage_load(
                   &stage,
                   "<scene><actor id='a' class='Chief'><set name='history'><item>"
                   "<set name='trainer' ref='b'/></item></set><set name='tags'>"
                   "<item value='Team.Red'/></set></actor><actor id='b' class='Door'/></scene>")
             : NULL;
    Enemy *copy = scene ? trp_clone(find_enemy(scene, "a"), NULL) : NULL;
    if (copy) {
        trp_destroy(trp_find(scene, "a/sword"));
        trp_attach(find_actor(scene, "a/hand"), copy);
    }
    done = copy && stage_write(&stage, scene);
    stage_close(&stage);
    return done;
}

TEST(any_allocation_may_fail) {
    fail_each_allocation(load_edit_and_write);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_refers_to_its_own_parts),
        cmocka_unit_test(a_variant_beats_its_base_and_a_container_what_it_nests),
        cmocka_unit_test(casts_and_class_references_bake_nothing),
        cmocka_unit_test(a_removal_comes_after_moves_and_nulls_inherited_references),
        cmocka_unit_test(renaming_and_moving_in_the_base_breaks_nothing),
        cmocka_unit_test(orphaned_edits_are_named_and_do_nothing),
        cmocka_unit_test(a_variant_can_set_the_class_default_again),
        cmocka_unit_test(a_prefab_that_contains_itself_is_refused_with_the_loop),
        cmocka_unit_test(bad_input_is_an_error_at_its_line_and_changes_nothing),
        cmocka_unit_test(bad_declarations_are_refused),
        cmocka_unit_test(an_id_that_a_base_has_names_both_lines),
        cmocka_unit_test(billions_of_objects_are_refused_before_any_is_made),
        cmocka_unit_test(variants_go_as_deep_as_the_limit_and_no_deeper),
        cmocka_unit_test(a_long_chain_of_nesting_does_not_keep_its_square),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
