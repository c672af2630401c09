/* Large files: the shortcuts that keep their cost in proportion give the same results. */
#include "bake/baked.h"
#include "stage.h"

#include <stdio.h>
#include <troupe/save.h>

enum { MANY = 2000 };

typedef struct Hints {
    size_t diagnostics, hinted;
} Hints;

static void count_hints(void *user, const TrpDiagnostic *diagnostic) {
    Hints *hints = user;
    hints->diagnostics++;
    hints->hinted += strstr(diagnostic->message, "did you mean") != NULL;
}

static void repeat(TrpBuffer *text, const char *start, const char *before, const char *after,
                   const char *end) {
    trp_buffer_append_text(text, start);
    for (int i = MANY; i-- > 0;) {
        trp_buffer_format(text, "%s%d%s", before, i, after);
    }
    trp_buffer_append_text(text, end);
}

static TrpBuffer wide_prefab(void) {
    TrpBuffer text = {0};
    repeat(&text, "<prefab name='Wide'>", "<var type='int' name='value", "'/>", "</prefab>");
    return text;
}

/* Each hint stands for a comparison with every member. */
TEST(suggestions_are_limited_in_one_load_and_come_back_in_the_next) {
    Hints hints = {0};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){.log = {count_hints, &hints}});
    TrpWorld *world = trp_world_create(registry, NULL);
    TrpBuffer prefab = wide_prefab(), scene = {0};
    repeat(&scene, "<scene><actor id='a' class='Wide'>", "<set value='1' name='valeu", "'/>",
           "</actor></scene>");
    assert_true(trp_project_add(registry, &(TrpSource){"wide", prefab.data, 0}, 1));
    assert_non_null(trp_scene_load_source(world, (TrpSource){"many", scene.data, 0}));
    assert_int_equal(hints.diagnostics, MANY);
    assert_in_range(hints.hinted, 1, MANY / 3);

    hints.hinted = 0;
    trp_scene_load_source(world,
                          (TrpSource){"one", "<scene><actor id='a' class='Wida'/></scene>", 0});
    assert_int_equal(hints.hinted, 1);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    trp_buffer_free(&prefab);
    trp_buffer_free(&scene);
}

TEST(a_wide_class_has_each_value_set_once_and_edited_in_place) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    TrpBuffer prefab = wide_prefab(), text = {0}, expected = {0};
    assert_true(stage_add(&stage, prefab.data));
    repeat(&text, "<scene><actor id='a' class='Wide'>", "<set value='1' name='value", "'/>",
           "\n<set name='value5' value='2'/></actor></scene>");
    assert_null(stage_load(&stage, text.data));
    assert_reported_at(&stage, TRP_DUPLICATE_SET, 2);

    trp_buffer_truncate(&text, 0);
    const char *start = "<scene>\n  <actor id=\"a\" class=\"Wide\">\n",
               *end = "  </actor>\n</scene>\n";
    repeat(&text, start, "    <set name=\"value", "\" value=\"1\"/>\n", end);
    repeat(&expected, start, "    <set name=\"value", "\" value=\"2\"/>\n", end);
    TrpScene *scene = stage_load(&stage, text.data);
    for (int i = 0; i < MANY; i++) {
        char name[32];
        snprintf(name, sizeof name, "value%d", i);
        const TrpProperty *property =
            trp_class_property(trp_class_find(stage.registry, "Wide"), name);
        assert_true(trp_property_set_number_(trp_find(scene, "a"), property, 2));
    }
    assert_string_equal(stage_write(&stage, scene), expected.data);
    trp_buffer_free(&prefab);
    trp_buffer_free(&text);
    trp_buffer_free(&expected);
    stage_close(&stage);
}

TEST(runs_of_components_are_restored_in_order) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    TrpBuffer text = {0};
    repeat(&text, "<scene><actor id='b' class='Actor'/><actor id='a' class='Actor'>",
           "<component class='Mesh' id='m", "'/>", "</actor></scene>");
    TrpScene *scene = stage_load(&stage, text.data);
    for (int i = 0; i < 10; i++) {
        char name[] = {(char)('a' + i), 0};
        TrpActor *actor = find_actor(scene, i % 2 ? "a" : "b");
        trp_set_name(trp_spawn(scene, trp_class(TrpMesh, scene), actor), name);
    }
    trp_buffer_truncate(&text, 0);
    assert_true(trp_world_save_text(stage.world, &text));
    TrpWorld *world =
        trp_world_load_source(stage.registry, (TrpSource){"save", text.data, 0}, NULL);
    TrpBuffer before = describe_tree(scene), after = describe_tree(trp_scene_current(world));
    assert_string_equal(after.data, before.data);
    trp_world_destroy(world);
    trp_buffer_free(&before);
    trp_buffer_free(&after);
    trp_buffer_free(&text);
    stage_close(&stage);
}

/* Loading refuses an id that is used twice. Among this many, 30 random bits would nearly always
 * collide somewhere. */
TEST(a_long_chain_of_prefabs_is_not_all_kept_and_each_link_still_spawns) {
    enum { LINKS = 800 };
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    assert_true(stage_add(&stage, "<prefab name='L0'/>"));
    for (int i = 1; i < LINKS; i++) {
        char text[80];
        snprintf(text, sizeof text, "<prefab name='L%d'><actor id='in' class='L%d'/></prefab>", i,
                 i - 1);
        assert_true(stage_add(&stage, text));
    }
    assert_non_null(stage_load(&stage, "<scene><actor id='a' class='L799'/></scene>"));
    assert_true(stage.probe->bytes < sizeof(TrpActor) * LINKS * LINKS / 2);
    size_t objects = 0;
    TrpActor *middle = trp_spawn(stage.world, trp_class_named(TrpActor, stage.world, "L99"), NULL);
    TRP_EACH_IN_TREE (object, middle) {
        objects++;
    }
    assert_int_equal(objects, 100);
    assert_quiet(stage.probe);
    stage_close(&stage);
}

TEST(a_base_is_found_by_any_former_name_that_no_class_has_now) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    assert_true(stage_add(&stage, "<prefab name='A' extends='Older'/>",
                          "<prefab name='B' extends='Y'/>", "<prefab name='Y'/>",
                          "<prefab name='X' was='Y, Old Older'/>",
                          "<prefab name='Z' was='Older'/>"));
    assert_string_equal(trp_class_name(trp_class_parent(trp_class_find(stage.registry, "A"))), "X");
    assert_string_equal(trp_class_name(trp_class_parent(trp_class_find(stage.registry, "B"))), "Y");
    stage_close(&stage);
}

TEST(made_up_ids_stay_apart) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    TrpScene *scene = trp_scene_create(stage.world, NULL);
    for (int i = 0; i < 100000; i++) {
        trp_spawn(scene, trp_class(TrpActor, scene), NULL);
    }
    assert_non_null(stage_load(&stage, stage_write(&stage, scene)));
    assert_quiet(stage.probe);
    stage_close(&stage);
}

/* Values are checked a word at a time. */
TEST(every_byte_at_every_place_in_a_value_is_refused_or_read_back) {
    Probe probe = {0};
    TrpFileOptions options = {.allocator = probe_allocator(&probe), .log = probe_log(&probe)};
    TrpBuffer text = {0};
    for (size_t length = 1; length < 19; length++) {
        for (size_t each = 0; each < 255 * length; each++) {
            char value[20] = "";
            memset(value, 'x', length);
            value[each / 255] = (char)(each % 255 + 1);
            TrpDocument *document = trp_document_create("a", &options);
            bool is_set = trp_element_set(document, trp_document_root(document), "b", value);
            assert_int_equal(is_set, trp_text_fits_xml(value));
            trp_buffer_truncate(&text, 0);
            if (is_set && trp_document_write(document, &text)) {
                TrpDocument *read = trp_document_parse(NULL, text.data, text.length, &options);
                assert_non_null(read);
                assert_string_equal(trp_element_get(trp_document_root(read), "b"), value);
                trp_document_free(read);
            }
            trp_document_free(document);
        }
    }
    trp_buffer_free(&text);
    assert_int_equal(probe.bytes, 0);
}

TEST(an_unloaded_scene_leaves_none_of_its_ids_behind) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    size_t settled = 0;
    for (int round = 0; round < 8; round++) {
        char before[48];
        TrpBuffer text = {0};
        snprintf(before, sizeof before, "<actor class='Door' id='round%d-", round);
        repeat(&text, "<scene>", before, "'/>", "</scene>");
        TrpScene *scene = stage_load(&stage, text.data);
        trp_buffer_free(&text);
        snprintf(before, sizeof before, "round%d-7/body", round);
        assert_non_null(trp_find(scene, before));
        trp_destroy(scene);
        trp_world_flush(stage.world);
        settled = round < 2 ? stage.probe->bytes : settled;
        assert_int_equal(stage.probe->bytes, settled);
    }
    stage_close(&stage);
}

TEST(ids_with_one_hash_are_different_nodes) {
    TrpMap seen = {0};
    char ids[2][16];
    const TrpMapEntry *twin = NULL;
    for (uint32_t i = 0; !twin; i++) {
        uint64_t key = 1ull + trp_id_hash(ids[0], snprintf(ids[0], sizeof ids[0], "n%u", i));
        if (!(twin = trp_map_find(&seen, key))) {
            assert_true(trp_map_set_number(&(TrpAllocator){0}, &seen, key, i));
        }
    }
    snprintf(ids[1], sizeof ids[1], "n%u", (uint32_t)twin->number);
    trp_map_free(&(TrpAllocator){0}, &seen);

    Stage stage;
    char text[128];
    assert_true(stage_open(&stage, NULL));
    snprintf(text, sizeof text,
             "<scene><actor id='%s' class='Door'/><actor id='%s' class='Enemy'/></scene>", ids[0],
             ids[1]);
    TrpScene *scene = stage_load(&stage, text);
    assert_non_null(trp_cast(Door, trp_find(scene, ids[0])));
    assert_non_null(find_enemy(scene, ids[1]));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suggestions_are_limited_in_one_load_and_come_back_in_the_next),
        cmocka_unit_test(a_wide_class_has_each_value_set_once_and_edited_in_place),
        cmocka_unit_test(runs_of_components_are_restored_in_order),
        cmocka_unit_test(a_long_chain_of_prefabs_is_not_all_kept_and_each_link_still_spawns),
        cmocka_unit_test(a_base_is_found_by_any_former_name_that_no_class_has_now),
        cmocka_unit_test(made_up_ids_stay_apart),
        cmocka_unit_test(every_byte_at_every_place_in_a_value_is_refused_or_read_back),
        cmocka_unit_test(an_unloaded_scene_leaves_none_of_its_ids_behind),
        cmocka_unit_test(ids_with_one_hash_are_different_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
