/* Real models and tag files, through the tool, against values worked out elsewhere. */
#include "running.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void need_real_files(void) {
    if (trp_path_kind(REAL_FOLDER "/expected.json", NULL) != TRP_PATH_FILE) {
        skip();
    }
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static size_t count_of(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

static json_t *joints_of(const json_t *object) {
    return json_object_get(json_object_get(object, "properties"), "joints");
}

/* Also checks that ids are unique and that parents come first. */
static json_t *index_objects(const json_t *dump) {
    json_t *by_id = json_object(), *object;
    size_t i;
    json_array_foreach(json_object_get(dump, "objects"), i, object) {
        const char *parent = text_of(object, "parent");
        const json_t *above = parent ? json_object_get(by_id, parent) : NULL;
        assert_true(!parent || above);
        assert_null(json_object_get(by_id, text_of(object, "id")));
        json_object_set_new(object, "depth",
                            json_integer(above ? (json_int_t)count_of(above, "depth") + 1 : 0));
        json_object_set(by_id, text_of(object, "id"), object);
    }
    return by_id;
}

static bool is_at(const json_t *object, const json_t *probe) {
    const char *name = text_of(probe, "name");
    bool same = strcmp(text_of(object, "name"), name ? name : "") == 0 &&
                count_of(object, "depth") == count_of(probe, "depth");
    for (size_t axis = 0; same && axis < 3; axis++) {
        const json_t *found = json_array_get(json_object_get(object, "world_position"), axis);
        const json_t *wanted = json_array_get(json_object_get(probe, "world_translation"), axis);
        same = found && fabs(json_number_value(found) - json_number_value(wanted)) < 1e-3;
    }
    return same;
}

static void check_model(Scratch *scratch, const char *path, const json_t *expected) {
    run_quietly(scratch, WORDS("import", path, "-o", "Model.prefab"));
    json_t *dump = run_for_json(scratch, WORDS("dump", "Model.prefab", "--json"));
    json_t *objects = index_objects(dump), *skins = json_array(), *object, *probe;
    const json_t *probes = json_object_get(expected, "probes");
    size_t nodes = 0, deepest = 0, i;
    unsigned probes_found = 0;
    const char *id;
    json_object_foreach(objects, id, object) {
        if (json_object_get(object, "world_position") && strcmp(id, ".") != 0) {
            nodes++;
            deepest = count_of(object, "depth") > deepest ? count_of(object, "depth") : deepest;
        } else if (joints_of(object)) {
            json_array_append_new(skins,
                                  json_integer((json_int_t)json_array_size(joints_of(object))));
        }
        json_array_foreach(probes, i, probe) {
            probes_found |= (unsigned)is_at(object, probe) << i;
        }
    }
    assert_int_equal(nodes, count_of(expected, "nodes_in_default_scene"));
    assert_int_equal(deepest, count_of(expected, "max_depth"));
    assert_int_equal(json_array_size(skins), count_of(expected, "skinned_nodes"));
    assert_true(json_equal(skins, json_object_get(expected, "joints_per_skin")));
    assert_int_equal(probes_found, (1u << json_array_size(probes)) - 1);
    json_decref(skins);
    json_decref(objects);
    json_decref(dump);
}

static void check_tags(Scratch *scratch, const char *path, const json_t *expected) {
    json_t *listed = run_for_json(scratch, WORDS("tags", path, "--json")), *tag;
    assert_int_equal(run_tool(scratch, WORDS("import", path, "-o", "Game.tags")).status, 0);
    const char *project = run_tool(scratch, WORDS("tags", ".", "--json")).output;
    size_t explicit = 0, i;
    json_array_foreach(json_object_get(listed, "tags"), i, tag) {
        explicit += json_is_true(json_object_get(tag, "explicit"));
        assert_contains(project, text_of(tag, "name"));
    }
    assert_int_equal(explicit, count_of(expected, "explicit"));
    assert_int_equal(i, count_of(expected, "with_parents"));
    assert_int_equal(json_array_size(json_object_get(listed, "redirects")),
                     count_of(expected, "redirects"));
    json_decref(listed);
}

static void check_each(const char *folder, void (*check)(Scratch *, const char *, const json_t *)) {
    need_real_files();
    json_t *all = json_load_file(REAL_FOLDER "/expected.json", 0, NULL), *expected;
    const char *name;
    size_t count = 0;
    json_object_foreach(all, name, expected) {
        if (strncmp(name, folder, strlen(folder)) == 0) {
            char path[4096];
            snprintf(path, sizeof path, REAL_FOLDER "/%s", name);
            Scratch scratch = scratch_create();
            check(&scratch, path, expected);
            scratch_remove(&scratch);
            count++;
        }
    }
    assert_true(count > 0);
    json_decref(all);
}

TEST(every_model_dumps_as_expected) {
    check_each("gltf/", check_model);
}

TEST(every_tag_file_lists_as_expected) {
    check_each("tags/", check_tags);
}

TEST(each_of_a_thousand_foxes_has_its_own_joints) {
    enum { FOXES = 1000, JOINTS = 24 };
    need_real_files();
    Scratch scratch = scratch_create();
    const char *fox = REAL_FOLDER "/gltf/Fox/Fox.gltf";
    run_quietly(&scratch, WORDS("import", fox, "-o", "Fox.prefab"));
    TrpBuffer scene = {0};
    trp_buffer_append_text(&scene, "<scene>");
    for (int i = 0; i < FOXES; i++) {
        trp_buffer_format(&scene, "<actor id='fox%d' class='Fox'/>", i);
    }
    trp_buffer_append_text(&scene, "</scene>");
    scratch_write(&scratch, "den.scene", scene.data);
    run_quietly(&scratch, WORDS("run", "den.scene", "--frames", "60"));

    json_t *dump = run_for_json(&scratch, WORDS("dump", "den.scene", "--frames", "1", "--json"));
    json_t *objects = index_objects(dump), *first = NULL, *object, *joint;
    size_t skins = 0, i;
    const char *id;
    json_object_foreach(objects, id, object) {
        if (joints_of(object)) {
            first = skins++ ? first : joints_of(object);
            assert_int_equal(json_array_size(joints_of(object)), JOINTS);
        }
        json_array_foreach(joints_of(object), i, joint) {
            const char *address = json_string_value(joint);
            assert_non_null(json_object_get(objects, address));
            assert_memory_equal(address, id, strcspn(id, "/") + 1);
            assert_string_equal(strchr(address, '/'),
                                strchr(json_string_value(json_array_get(first, i)), '/'));
        }
    }
    assert_int_equal(skins, FOXES);
    json_decref(objects);
    json_decref(dump);
    trp_buffer_free(&scene);
    scratch_remove(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_dumps_as_expected),
        cmocka_unit_test(every_tag_file_lists_as_expected),
        cmocka_unit_test(each_of_a_thousand_foxes_has_its_own_joints)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
