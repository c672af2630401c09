/* glTF files to prefab documents. */
#include "base/number.h"
#include "support/scratch.h"

#include <troupe/import.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>

#define GLTF(body) "{'asset':{'version':'2.0'}," body "}"
#define REQUIRED "'extensionsRequired':['KHR_lights_punctual','EXT_other_placement'],"
#define EXTENDED "'extensions':{'EXT_other_placement':{}}"

static const char rigged[] =
    GLTF("'scene':1,'scenes':[{'nodes':[3]},{'nodes':[1]}],'meshes':[{},{'name':'Fur\\u0001'}],"
         "'extensionsRequired':['KHR_draco_mesh_compression'],"
         "'skins':[{},{},{'joints':[2,1.0]}],'nodes':["
         "{'name':'Body <1>','mesh':1,'skin':2,'scale':[1,1,1]},"
         "{'name':'Hip','children':[2,0],'translation':[0.1,-0.0,1e2]},"
         "{'name':'a\\u0002b','rotation':[0,2,0,0]},{'name':'Unused'}]");

static int read_memory(void *user, const char *path, TrpBuffer *bytes) {
    (void)path;
    const TrpBuffer *file = user;
    trp_buffer_append(bytes, file->data, file->length);
    return 0;
}

static TrpDocument *import_bytes(Probe *probe, TrpBuffer *file) {
    TrpImportOptions options = {probe_file_options(probe), .output = "prefabs/3d fox.prefab"};
    options.files.loader = (TrpLoader){.read = read_memory, .user = file};
    return trp_import_gltf("art/fox.gltf", &options);
}

/* The tests write JSON with single quotes. */
static void add_json(TrpBuffer *file, const char *json) {
    for (; *json; json++) {
        trp_buffer_append(file, *json == '\'' ? "\"" : json, 1);
    }
}

static TrpDocument *import(Probe *probe, const char *json) {
    TrpBuffer file = {0};
    add_json(&file, json);
    TrpDocument *document = import_bytes(probe, &file);
    trp_buffer_free(&file);
    return document;
}

static bool import_rigged(Probe *probe) {
    TrpDocument *document = import(probe, rigged);
    TrpBuffer text = {0};
    bool ok = document && trp_document_write(document, &text);
    if (ok) {
        assert_string_equal(text.data,
                            "<prefab name=\"_3d_fox\" extends=\"Actor\">\n"
                            "  <actor id=\"Hip\" name=\"Hip\" class=\"Actor\">\n"
                            "    <set name=\"position\" value=\"0.1 0 100\"/>\n"
                            "    <actor id=\"a_b\" name=\"a?b\" class=\"Actor\">\n"
                            "      <set name=\"rotation\" value=\"0 1 0 0\"/>\n"
                            "    </actor>\n"
                            "    <actor id=\"Body__1_\" name=\"Body &lt;1>\" class=\"Actor\">\n"
                            "      <component id=\"Body__1_-mesh\" class=\"Mesh\">\n"
                            "        <set name=\"source\" value=\"../art/fox.gltf\"/>\n"
                            "        <set name=\"index\" value=\"1\"/>\n"
                            "        <set name=\"mesh_name\" hex=\"46757201\"/>\n"
                            "      </component>\n"
                            "      <component id=\"Body__1_-skin\" class=\"Skin\">\n"
                            "        <set name=\"index\" value=\"2\"/>\n"
                            "        <set name=\"joints\">\n"
                            "          <item ref=\"a_b\"/>\n"
                            "          <item ref=\"Hip\"/>\n"
                            "        </set>\n"
                            "      </component>\n"
                            "    </actor>\n"
                            "  </actor>\n"
                            "</prefab>\n");
    }
    trp_buffer_free(&text);
    trp_document_free(document);
    return ok;
}

TEST(the_default_scene_becomes_a_prefab_or_memory_runs_out) {
    fail_each_allocation(import_rigged);
}

static void assert_ids(const char *json, const char *expected) {
    Probe probe = {0};
    TrpDocument *document = import(&probe, json);
    assert_quiet(&probe);
    TrpBuffer ids = {0};
    for (const TrpElement *at = document->top; at; at = trp_element_walk(at, document->top)) {
        if (trp_element_get(at, "id")) {
            trp_buffer_format(&ids, "%s ", trp_element_get(at, "id"));
        }
    }
    assert_string_equal(trp_buffer_text(&ids), expected);
    trp_buffer_free(&ids);
    trp_document_free(document);
    assert_int_equal(probe.bytes, 0);
}

TEST(ids_are_unique_and_do_not_depend_on_order) {
    assert_ids(GLTF("'nodes':[{'name':'a'},{'name':'a'},{'name':''},{'name':'node0'}]"),
               "node0_ node1 node2 node0 ");
    assert_ids(GLTF("'meshes':[{}],'nodes':[{'name':'a','mesh':0},{'name':'a-mesh'}]"),
               "a a-mesh_ a-mesh ");
    assert_ids(GLTF("'nodes':[{'name':'a.b'},{'name':'a_b'},{'name':'\\u043a'}]"),
               "a_b_062dfa1d a_b __b03a7887 ");
    assert_ids(GLTF("'nodes':[{'name':'\\u043a'},{'name':'a_b'},{'name':'a.b'}]"),
               "__b03a7887 a_b a_b_062dfa1d ");
    assert_ids(GLTF("'scenes':[{'nodes':[1]},{'nodes':[0]}],'nodes':[{},{}]"), "node1 ");
    assert_ids(GLTF("'scenes':[{}]"), "");
}

static const TrpElement *find_set(const TrpElement *owner, const char *name) {
    TRP_EACH_CHILD_TAG (child, owner) {
        if (child->kind == TRP_XML_SET && strcmp(trp_element_get(child, "name"), name) == 0) {
            return child;
        }
    }
    return NULL;
}

static void read_floats(const TrpElement *actor, const char *name, float *values) {
    const TrpElement *set = find_set(actor, name);
    for (const char *at = set ? trp_element_get(set, "value") : ""; *at; at += *at == ' ') {
        at = trp_float_read(at, values++);
    }
}

static void rotate(const float q[4], double point[3]) {
    double twice[3];
    for (int i = 0; i < 3; i++) {
        twice[i] = 2 * (q[(i + 1) % 3] * point[(i + 2) % 3] - q[(i + 2) % 3] * point[(i + 1) % 3]);
    }
    for (int i = 0; i < 3; i++) {
        point[i] += q[3] * twice[i] + q[(i + 1) % 3] * twice[(i + 2) % 3] -
                    q[(i + 2) % 3] * twice[(i + 1) % 3];
    }
}

/* Takes a point from the actor's space to the prefab's, and gives the actor's depth. */
static int to_world(const TrpElement *actor, double point[3]) {
    int depth = 0;
    for (; actor->kind == TRP_XML_ACTOR; actor = actor->parent, depth++) {
        float position[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
        read_floats(actor, "position", position);
        read_floats(actor, "rotation", rotation);
        read_floats(actor, "scale", scale);
        for (int i = 0; i < 3; i++) {
            point[i] *= scale[i];
        }
        rotate(rotation, point);
        for (int i = 0; i < 3; i++) {
            point[i] += position[i];
        }
    }
    return depth;
}

TEST(matrices_decompose_even_when_mirrored_or_flat) {
    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        float turn[4], squares = 0;
        for (int i = 0; i < 4; i++) {
            turn[i] = round % 2 ? random_between(&seed, -1, 1) : (float)(i == (int)(round / 2 % 4));
            squares += turn[i] * turn[i];
        }
        for (int i = 0; i < 4; i++) {
            turn[i] /= sqrtf(squares);
        }
        double columns[4][3] = {{0}};
        TrpBuffer json = {0};
        trp_buffer_append_text(&json, "{'asset':{'version':'2.0'},'nodes':[{'matrix':[");
        for (int i = 0; i < 4; i++) {
            double *column = columns[i];
            column[i % 3] = random_below(&seed, 4) ? random_between(&seed, -3, 3) : 0;
            rotate(turn, column);
            trp_buffer_format(&json, "%.9g,%.9g,%.9g,%s", column[0], column[1], column[2],
                              i < 3 ? "0," : "1]}]}");
        }
        Probe probe = {0};
        TrpDocument *document = import(&probe, json.data);
        assert_quiet(&probe);
        double point[3] = {1, 2, 3};
        to_world(trp_document_root(document)->first_child, point);
        for (int i = 0; i < 3; i++) {
            double expected = columns[0][i] + 2 * columns[1][i] + 3 * columns[2][i] + columns[3][i];
            assert_true(fabs(point[i] - expected) < 1e-4);
        }
        trp_document_free(document);
        trp_buffer_free(&json);
        assert_int_equal(probe.bytes, 0);
    }
}

static const Recorded *assert_failed(Probe *probe, const TrpDocument *document, TrpCode code) {
    assert_null(document);
    assert_int_equal(probe->errors, 1);
    assert_int_equal(probe->bytes, 0);
    assert_string_equal(assert_reported(probe, code)->file, "art/fox.gltf");
    return &probe->recorded[0];
}

TEST(a_broken_model_is_refused_with_the_path_to_the_fault) {
    static const char *const cases[][2] = {
        {GLTF("'nodes':[{'children':[1]}]"), "nodes[0].children[0]"},
        {GLTF("'nodes':[{},{'children':[-1]}]"), "nodes[1].children[0]"},
        {GLTF("'nodes':[{},{'children':[0.5]}]"), "nodes[1].children[0]"},
        {GLTF("'nodes':[{},{'children':['0']}]"), "nodes[1].children[0]"},
        {GLTF("'nodes':[{'children':1}]"), "nodes[0].children"},
        {GLTF("'nodes':[{'children':[2]},{'children':[2]},{}]"), "nodes[1].children[0]"},
        {GLTF("'nodes':[{},{'children':[1,0]}]"), "nodes[1].children"},
        {GLTF("'nodes':[{'children':[1]},{'children':[0]}]"), "cycle"},
        {GLTF("'nodes':[{'mesh':0}]"), "nodes[0].mesh"},
        {GLTF("'nodes':[{'skin':1e30}]"), "nodes[0].skin"},
        {GLTF("'nodes':[{'camera':0}]"), "nodes[0].camera"},
        {GLTF("'cameras':[{}],'nodes':[{'camera':0}]"), "cameras[0]"},
        {GLTF("'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}}]"), ".light"},
        {GLTF("'nodes':[{'name':1}]"), "nodes[0].name"},
        {GLTF("'nodes':[{'name':'a\\u0000b'}]"), "nodes[0].name"},
        {GLTF("'nodes':[1]"), "nodes[0]"},
        {GLTF("'nodes':{}"), "nodes"},
        {GLTF("'nodes':[{'scale':[1,1]}]"), "nodes[0].scale"},
        {GLTF("'nodes':[{'translation':[1e39,0,0]}]"), "nodes[0].translation"},
        {GLTF("'nodes':[{'rotation':[0,0,0,0]}]"), "nodes[0].rotation"},
        {GLTF("'nodes':[{'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]}]"), "nodes[0].matrix"},
        {GLTF("'nodes':[{'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}]"), "nodes[0].matrix"},
        {GLTF("'nodes':[{'matrix':[],'scale':[]}]"), "nodes[0]"},
        {GLTF("'scene':0"), "scene"},
        {GLTF("'scenes':[{'nodes':[0]}]"), "scenes[0].nodes[0]"},
        {GLTF("'scenes':[{'nodes':[0,0]}],'nodes':[{}]"), "scenes[0].nodes[1]"},
        {GLTF("'scenes':[{'nodes':[0]}],'nodes':[{},{'children':[0]}]"), "scenes[0].nodes[0]"},
        {GLTF("'skins':[{'joints':[0,7]}],'nodes':[{'skin':0}]"), "skins[0].joints[1]"},
        {GLTF("'scenes':[{'nodes':[0]}],'skins':[{'joints':[1]}],'nodes':[{'skin':0},{}]"),
         "skins[0].joints[0]"},
        {GLTF("'extensionsRequired':'A_b'"), "extensionsRequired"},
        {GLTF("'extensionsRequired':[1]"), "extensionsRequired"},
        {GLTF(REQUIRED "'nodes':[{},{" EXTENDED "}]"), "nodes[1]"},
        {GLTF(REQUIRED "'scene':1,'scenes':[{},{" EXTENDED "}]"), "scenes[1]"},
        {GLTF(REQUIRED "'skins':[{'joints':[0]," EXTENDED "}],'nodes':[{'skin':0}]"), "skins[0]"},
        {"{'asset':{'version':'1.0'}}", "asset.version"},
        {"{'asset':{'version':'2.1','minVersion':'2.1'}}", "asset.minVersion"},
        {"[]", "asset.version"},
        {"", "JSON"},
        {"\xFF\xFE{", "UTF-16"},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Probe probe = {0};
        TrpDocument *document = import(&probe, cases[i][0]);
        assert_contains(assert_failed(&probe, document, TRP_BAD_IMPORT)->message, cases[i][1]);
    }
    Probe probe = {0};
    assert_int_equal(assert_failed(&probe, import(&probe, "{\n\n,"), TRP_BAD_IMPORT)->line, 3);
    assert_ids("\xEF\xBB\xBF\r\n" GLTF("'nodes':[{}]"), "node0 ");
}

TEST(an_extension_that_leaves_the_prefab_right_is_ignored) {
    assert_ids(GLTF(REQUIRED "'nodes':[{'extensions':{'KHR_lights_punctual':{}}}]"), "node0 ");
    assert_ids(GLTF(REQUIRED "'meshes':[{" EXTENDED "}],'nodes':[{'mesh':0}]"),
               "node0 node0-mesh ");
    assert_ids(GLTF(REQUIRED "'scenes':[{'nodes':[0]}],'nodes':[{},{" EXTENDED "}]"), "node0 ");
}

TEST(a_glb_with_any_wrong_header_byte_or_cut_short_is_refused) {
    const uint32_t length = sizeof rigged; /* padded with one zero */
    TrpBuffer file = {0};
    trp_buffer_append(&file, (uint32_t[]){0x46546C67, 2, 20 + length, length, 0x4E4F534A}, 20);
    add_json(&file, rigged);
    trp_buffer_append(&file, "", 1);
    Probe probe = {0};
    trp_document_free(import_bytes(&probe, &file));
    assert_quiet(&probe);
    for (size_t i = 0; i < 20; i++) {
        probe_clear(&probe);
        file.data[i] ^= 0x10;
        assert_failed(&probe, import_bytes(&probe, &file), TRP_BAD_IMPORT);
        file.data[i] ^= 0x10;
    }
    while (file.length) {
        probe_clear(&probe);
        trp_buffer_truncate(&file, file.length - 1);
        assert_failed(&probe, import_bytes(&probe, &file), TRP_BAD_IMPORT);
    }
    trp_buffer_free(&file);
}

static TrpDocument *import_chain(Probe *probe, int length, int joints) {
    TrpBuffer json = {0};
    trp_buffer_append_text(&json, "{'asset':{'version':'2.0'},'skins':[{'joints':[0");
    while (--joints) {
        trp_buffer_append_text(&json, ",0");
    }
    trp_buffer_append_text(&json, "]}],'nodes':[");
    for (int i = 1; i < length; i++) {
        trp_buffer_format(&json, "{'skin':0,'children':[%d]},", i);
    }
    trp_buffer_append_text(&json, "{}]}");
    TrpDocument *document = import(probe, json.data);
    trp_buffer_free(&json);
    return document;
}

TEST(depth_and_size_are_limited) {
    Probe probe = {0};
    trp_document_free(import_chain(&probe, TRP_MAX_HIERARCHY_DEPTH, 1));
    assert_quiet(&probe);
    assert_failed(&probe, import_chain(&probe, TRP_MAX_HIERARCHY_DEPTH + 1, 1), TRP_LIMIT_EXCEEDED);
    probe_clear(&probe);
    assert_failed(&probe, import_chain(&probe, 4000, 10000), TRP_LIMIT_EXCEEDED);
}

TEST(strings_may_hold_zeros) {
    assert_ids(GLTF("'extras':'a\\u0000b','nodes':[{'name':'Hip\\u0000'},{'name':'\\u0000'}]"),
               "scene-properties Hip node1 ");
}

static TrpDocument *import_nested(Probe *probe, int depth) {
    TrpBuffer json = {0};
    trp_buffer_append_text(&json, "{'asset':{'version':'2.0','generator':'\\'[[\\\\'},\n'extras':");
    for (int i = 0; i < 2 * (depth - 1); i++) {
        trp_buffer_append_text(&json, i < depth - 1 ? "[" : "]");
    }
    trp_buffer_append_text(&json, "}");
    TrpDocument *document = import(probe, json.data);
    trp_buffer_free(&json);
    return document;
}

TEST(the_nesting_of_json_is_limited) {
    Probe probe = {0};
    trp_document_free(import_nested(&probe, 128));
    assert_quiet(&probe);
    assert_int_equal(assert_failed(&probe, import_nested(&probe, 129), TRP_LIMIT_EXCEEDED)->line,
                     2);
}

static void *no_memory(size_t size) {
    (void)size;
    return NULL;
}

TEST(the_json_parser_running_out_of_memory_is_not_blamed_on_the_file) {
    Probe probe = {0};
    json_malloc_t take;
    json_free_t give_back;
    json_get_alloc_funcs(&take, &give_back);
    json_set_alloc_funcs(no_memory, give_back);
    TrpDocument *document = import(&probe, rigged);
    json_set_alloc_funcs(take, give_back);
    assert_null(document);
    assert_reported(&probe, TRP_OUT_OF_MEMORY);
    assert_int_equal(probe.bytes, 0);
}

static void check_probe(const TrpElement *root, const json_t *expected) {
    const char *name = json_string_value(json_object_get(expected, "name"));
    char id[32];
    snprintf(id, sizeof id, "node%d", (int)json_integer_value(json_object_get(expected, "index")));
    int found = 0;
    for (const TrpElement *at = root; at; at = trp_element_walk(at, root)) {
        const char *value = trp_element_get(at, name ? "name" : "id");
        if (at->kind != TRP_XML_ACTOR || !value || strcmp(value, name ? name : id) != 0) {
            continue;
        }
        double point[3] = {0};
        found++;
        assert_int_equal(to_world(at, point),
                         json_integer_value(json_object_get(expected, "depth")));
        for (size_t i = 0; i < 3; i++) {
            const json_t *axis = json_array_get(json_object_get(expected, "world_translation"), i);
            assert_true(fabs(point[i] - json_number_value(axis)) < 1e-4);
        }
    }
    assert_int_equal(found, 1);
}

static void check_model(const TrpElement *root, const json_t *expected) {
    size_t actors = 0, skins = 0;
    int deepest = 0;
    for (const TrpElement *at = root; at; at = trp_element_walk(at, root)) {
        int depth = to_world(at, (double[3]){0});
        deepest = depth > deepest ? depth : deepest;
        actors += depth > 0;
        if (at->kind == TRP_XML_COMPONENT && find_set(at, "joints")) {
            json_int_t joints = 0;
            TRP_EACH_CHILD_TAG (item, find_set(at, "joints")) {
                joints++;
            }
            const json_t *counts = json_object_get(expected, "joints_per_skin");
            assert_int_equal(joints, json_integer_value(json_array_get(counts, skins++)));
        }
    }
    assert_int_equal(actors,
                     json_integer_value(json_object_get(expected, "nodes_in_default_scene")));
    assert_int_equal(skins, json_integer_value(json_object_get(expected, "skinned_nodes")));
    assert_int_equal(deepest, json_integer_value(json_object_get(expected, "max_depth")));
    const json_t *probes = json_object_get(expected, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++) {
        check_probe(root, json_array_get(probes, i));
    }
}

TEST(real_models_match_their_expected_values) {
    json_t *all = json_load_file(REAL_FOLDER "/expected.json", 0, NULL), *expected;
    if (!all) {
        skip();
    }
    Scratch scratch = scratch_create();
    const char *name;
    size_t models = 0;
    json_object_foreach(all, name, expected) {
        if (strncmp(name, "gltf/", 5) != 0) {
            continue;
        }
        Probe probe = {0};
        TrpImportOptions options = {probe_file_options(&probe), scratch_path(&scratch, "M.prefab"),
                                    .class_name = "Model"};
        TrpBuffer path = {0};
        trp_path_join(&path, REAL_FOLDER, name);
        TrpDocument *imported = trp_import_gltf(path.data, &options);
        assert_quiet(&probe);
        assert_true(trp_import_save(imported, options.output));
        TrpDocument *saved = trp_document_load(options.output, &options.files);
        check_model(trp_document_root(saved), expected);
        for (const TrpElement *at = saved->top; at; at = trp_element_walk(at, saved->top)) {
            const TrpElement *source = find_set(at, "source");
            if (source) {
                trp_buffer_truncate(&path, 0);
                trp_path_join(&path, scratch.folder, trp_element_get(source, "value"));
                assert_int_equal(trp_path_kind(path.data, NULL), TRP_PATH_FILE);
            }
        }
        scratch_write(&scratch, "M.prefab", ""); /* the next model is not an edit of this one */
        trp_document_free(imported);
        trp_document_free(saved);
        trp_buffer_free(&path);
        assert_int_equal(probe.bytes, 0);
        models++;
    }
    assert_true(models > 0);
    scratch_remove(&scratch);
    json_decref(all);
}

TEST(what_is_left_out_is_named_once) {
    static const char *const cases[][2] = {
        {GLTF("'nodes':[{},{" EXTENDED "},{" EXTENDED "}]"), "EXT_other_placement"},
        {GLTF("'scenes':[{},{'name':'Night'}]"), "scenes[1] 'Night'"},
        {GLTF("'scenes':[{'nodes':[0]}],'nodes':[{},{'name':'Stray'},{}]"), "nodes[1] 'Stray'"},
        {GLTF("'nodes':[{'weights':[1]}]"), "weights"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Probe probe = {0};
        TrpDocument *document = import(&probe, cases[i][0]);
        assert_non_null(document);
        assert_int_equal(probe.count, 1);
        assert_int_equal(probe.warnings, i == 0);
        assert_contains(probe.recorded[0].message, cases[i][1]);
        trp_document_free(document);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_scene_becomes_a_prefab_or_memory_runs_out),
        cmocka_unit_test(ids_are_unique_and_do_not_depend_on_order),
        cmocka_unit_test(matrices_decompose_even_when_mirrored_or_flat),
        cmocka_unit_test(a_broken_model_is_refused_with_the_path_to_the_fault),
        cmocka_unit_test(an_extension_that_leaves_the_prefab_right_is_ignored),
        cmocka_unit_test(a_glb_with_any_wrong_header_byte_or_cut_short_is_refused),
        cmocka_unit_test(depth_and_size_are_limited),
        cmocka_unit_test(strings_may_hold_zeros),
        cmocka_unit_test(the_nesting_of_json_is_limited),
        cmocka_unit_test(the_json_parser_running_out_of_memory_is_not_blamed_on_the_file),
        cmocka_unit_test(what_is_left_out_is_named_once),
        cmocka_unit_test(real_models_match_their_expected_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
