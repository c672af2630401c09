/* A level that was laid out in a model: custom properties, instances, cameras, lights and scenes.
 */
#include "tiled_level.h"

#include <troupe/model.h>

#define GLTF(body) "{'asset':{'version':'2.0'}," body "}"
/* One mesh of two parts, from (-1, 0, -2) to (3, 4, 2). The second is quantised. */
#define MESH(extras) \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0}},{'attributes':{'POSITION':1}}]" extras \
    "}],"
#define BOUNDS \
    "{'min':[0,0,-2],'max':[3,4,2]},{'componentType':5120,'normalized':true,'min':[-127,0,0],'" \
    "max':[127,0,0]}"

static const char crate[] = "<prefab name='Crate' extends='Actor'><set name='position' value='9 9 "
                            "9'/><set name='scale' value='5 5 5'/>"
                            "<var name='hp' type='int' value='10'/><var name='open' "
                            "type='bool'/><var name='push' type='vec3'/>"
                            "<var name='key' type='ref:Actor'/><var name='next' type='ref:Actor'/>"
                            "<component id='bounds' class='BoxShape'/></prefab>";

static void load(Level *level, const char *json) {
    bool loaded = level_load_file(level, level_write_json(level, "m.gltf", json));
    assert_quiet(&level->probe);
    assert_true(loaded);
}

static const char laid_out[] = GLTF(
    MESH(",'extras':{'class':'Crate','hp':20,'open':1}") "'accessors':[" BOUNDS "],"
                                                         "'scenes':[{'nodes':[0,1,2,3],'extras':{'"
                                                         "music':'cave'}}],'nodes':["
                                                         "{'name':'A','mesh':0,'translation':[10,0,"
                                                         "0],'scale':[2,1,1],'extras':{'hp':50.0,'"
                                                         "push':[1,0,2.5],"
                                                         "'key':{'name':'B','type':'Object'},'next'"
                                                         ":'Sign','scale':3,'notes':{'by':['"
                                                         "a\\u0001',1e300]}}},"
                                                         "{'name':'B','mesh':0},{'name':'Sign','"
                                                         "extras':{'class':'Poster','tags':'Red','"
                                                         "to':{'name':'A','type':'Object'}}},"
                                                         "{'name':'Sign-properties','extras':7}]");

TEST(custom_properties_pick_the_class_and_set_it) {
    Level level;
    level_start(&level);
    level_declare(&level, "<tags><tag name='Red'/></tags>");
    level_declare(&level, crate);
    load(&level, laid_out);
    assert_int_equal(*(const int32_t *)level_value(&level, "A", "hp"), 50);
    assert_true(*(const bool *)level_value(&level, "A", "open"));
    assert_near(*(const TrpVec3 *)level_value(&level, "A", "push"), 1, 0, 2.5f);
    assert_int_equal(*(const int32_t *)level_value(&level, "B", "hp"), 20);
    assert_near(*(const TrpVec3 *)level_value(&level, "B", "position"), 0, 0, 0);
    assert_near(*(const TrpVec3 *)level_value(&level, "B", "scale"), 1, 1, 1);
    assert_ptr_equal(trp_get(level.world, *(const TrpActorRef *)level_value(&level, "A", "key")),
                     level_actor(&level, "B"));
    assert_ptr_equal(trp_get(level.world, *(const TrpActorRef *)level_value(&level, "A", "next")),
                     level_actor(&level, "Sign"));

    assert_null(trp_custom_property(level_actor(&level, "B"), "class"));
    assert_true(level_entry(&level, "A", "scale")->number == 3);
    assert_string_equal(trp_text(level_entry(&level, "A", "notes/by/0")->text), "a\x01");
    assert_true(level_entry(&level, "A", "notes/by/1")->number == 1e300);
    assert_string_equal(trp_text(level_entry(&level, "Sign", "class")->text), "Poster");
    assert_null(trp_custom_property(level_actor(&level, "Sign"), "tags"));
    assert_ptr_equal(trp_get(level.world, level_entry(&level, "Sign", "to")->object),
                     level_actor(&level, "A"));
    assert_true(level_entry(&level, "Sign-properties", "extras")->number == 7);
    assert_string_equal(trp_text(trp_custom_property(level.root, "music")->text), "cave");

    const TrpMesh *mesh = trp_component(TrpMesh, level_actor(&level, "A"));
    assert_near(mesh->bounds_min, -1, 0, -2);
    assert_near(mesh->bounds_max, 3, 4, 2);
    TrpHit hit =
        trp_cast_ray(level.world, trp_ray_between(trp_vec3(50, 3, 1), trp_vec3(0, 3, 1)), NULL);
    assert_near(hit.point, 16, 3, 1);
    level_end(&level);
}

TEST(a_value_that_does_not_fit_names_its_node) {
    Level level;
    level_start(&level);
    level_declare(&level, crate);
    assert_true(level_load_file(
        &level,
        level_write_json(&level, "m.gltf",
                         GLTF("'nodes':[{'name':'Box','extras':{'class':'Crate','hp':'many'}}]"))));
    assert_contains(assert_reported(&level.probe, TRP_BAD_VALUE)->message, "nodes[0] 'Box'");
    assert_string_equal(trp_text(level_entry(&level, "Box", "hp")->text), "many");
    level_end(&level);
}

TEST(cameras_and_lights_become_components_of_the_chosen_scene) {
    static const char *const choices[] = {"Night", "1"};
    for (size_t i = 0; i < TRP_COUNT(choices); i++) {
        Level level;
        level_start(&level);
        level.scene = choices[i];
        load(
            &level,
            GLTF(
                "'scenes':[{'nodes':[2]},{'name':'Night','nodes':[0,1]}],"
                "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.25}},"
                "{'name':'Top','type':'orthographic','orthographic':{'xmag':4,'ymag':3,'zfar':9}}],"
                "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0.5,0],'"
                "spot':{'innerConeAngle':0.25}}]}},"
                "'nodes':[{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},{'camera':"
                "1},{}]"));
        assert_null(trp_find(level.root, "node2"));
        const TrpModelCamera *eye = trp_component(TrpModelCamera, level_actor(&level, "node0"));
        assert_true(!eye->orthographic && eye->field_of_view == 0.5f && eye->near_plane == 0.25f &&
                    eye->far_plane == 0);
        const TrpModelCamera *top = trp_component(TrpModelCamera, level_actor(&level, "node1"));
        assert_true(top->orthographic && top->view_width == 8 && top->view_height == 6 &&
                    top->far_plane == 9);
        const TrpModelLight *light = trp_component(TrpModelLight, level_actor(&level, "node0"));
        assert_true(light->kind == TRP_LIGHT_SPOT && light->intensity == 1 &&
                    light->inner_cone_angle == 0.25f);
        assert_near(light->color, 1, 0.5f, 0);

        level.scene = "Nigt";
        assert_false(level_load_file(&level, scratch_path(&level.scratch, "m.gltf")));
        assert_contains(assert_reported(&level.probe, TRP_BAD_IMPORT)->message, "Night");
        level_end(&level);
    }
}

/* Two translations, 16 bytes apart; two rotations as shorts; and the index of one scale. */
static const struct {
    float translations[2][4];
    int16_t rotations[2][4];
    uint32_t scaled;
} instance_data = {{{1, 2, 3}, {20, 0, 0}}, {{0, 0, 0, INT16_MAX}, {0, INT16_MIN, 0, 0}}, 1};

#define INSTANCED(buffer, length, more) \
    GLTF(MESH( \
        "") "'buffers':[" buffer "],'bufferViews':[{'buffer':0,'byteLength':32,'byteStride':16}," \
            "{'buffer':0,'byteOffset':32,'byteLength':" length "}],'accessors':[" BOUNDS "," \
            "{'bufferView':0,'componentType':5126,'count':2,'type':'VEC3'}," \
            "{'bufferView':1,'componentType':5122,'normalized':true,'count':2,'type':'VEC4'}," \
            "{'componentType':5126,'count':2,'type':'VEC3','sparse':{'count':1,'values':{'" \
            "bufferView':0}," \
            "'indices':{'bufferView':1,'byteOffset':16,'componentType':5125}}}]," \
            "'extensionsRequired':['EXT_mesh_gpu_instancing'],'nodes':[{'name':'Trees','mesh':" \
            "0," more "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':2,'" \
            "ROTATION':3,'SCALE':4}}}}]")

static const char *write_glb(Level *level, const char *json) {
    level_write_json(level, "json", json);
    TrpBuffer glb = {0};
    uint32_t length = (uint32_t)strlen(json), size = sizeof instance_data;
    trp_buffer_append(&glb, "glTF", 4);
    trp_buffer_append(&glb, (uint32_t[]){2, 28 + length + size, length}, 12);
    trp_buffer_format(&glb, "JSON%s", scratch_read(&level->scratch, "json"));
    trp_buffer_append(&glb, &size, 4);
    trp_buffer_append(&glb, "BIN", 4);
    trp_buffer_append(&glb, &instance_data, size);
    const char *path = scratch_write_bytes(&level->scratch, "m.glb", glb.data, glb.length);
    trp_buffer_free(&glb);
    return path;
}

TEST(instances_are_read_from_a_file_a_uri_or_the_glb) {
    static const char *const models[] = {
        INSTANCED("{}", "20", ""), INSTANCED("{'uri':'the%20data.bin'}", "20", ""),
        INSTANCED("{'uri':'data:application/"
                  "octet-stream;base64,AACAPwAAAEAAAEBAAAAAAAAAoEEAAAAAAAAAAAAAAAAAAAAAAAD/"
                  "fwAAAIAAAAAAAQAAAA=='}",
                  "20", "")};
    for (size_t i = 0; i < TRP_COUNT(models); i++) {
        Level level;
        level_start(&level);
        scratch_write_bytes(&level.scratch, "the data.bin", &instance_data, sizeof instance_data);
        assert_true(level_load_file(&level, i ? level_write_json(&level, "m.gltf", models[i])
                                              : write_glb(&level, models[i])));
        assert_quiet(&level.probe);
        const TrpMesh *mesh = trp_component(TrpMesh, level_actor(&level, "Trees"));
        assert_int_equal(mesh->instances.count, 2);
        assert_near(mesh->instances.items[0].position, 1, 2, 3);
        assert_near(mesh->instances.items[0].scale, 0, 0, 0);
        assert_near(mesh->instances.items[1].position, 20, 0, 0);
        assert_near(mesh->instances.items[1].scale, 1, 2, 3);
        assert_true(mesh->instances.items[0].rotation.w == 1 &&
                    mesh->instances.items[1].rotation.y == -1);
        level_end(&level);
    }
}

static const char instanced_crates[] =
    INSTANCED("{}", "20", "'extras':{'class':'Crate','hp':3,'age':1},");

TEST(instances_with_a_class_are_actors) {
    Level level;
    level_start(&level);
    level_declare(&level, crate);
    assert_true(level_load_file(&level, write_glb(&level, instanced_crates)));
    assert_quiet(&level.probe);
    assert_int_equal(*(const int32_t *)level_value(&level, "Trees-1", "hp"), 3);
    assert_true(level_entry(&level, "Trees-1", "age")->number == 1);
    TrpHit hit =
        trp_cast_ray(level.world, trp_ray_between(trp_vec3(50, 7, 5), trp_vec3(10, 7, 5)), NULL);
    assert_near(hit.point, 21, 7, 5);
    level_end(&level);
}

TEST(instances_outside_their_data_are_refused) {
    static const char *const models[] = {
        INSTANCED("{}", "19", ""), INSTANCED("{}", "21", ""),
        INSTANCED("{'uri':'gone.bin'}", "20", ""), INSTANCED("{'uri':'.'}", "20", ""),
        GLTF("'meshes':[{}],'accessors':[{'count':4e9}],'nodes':[{'mesh':0,'extensions':{'EXT_mesh_"
             "gpu_instancing':{'attributes':{'_ID':0}}}}]")};
    for (size_t i = 0; i < TRP_COUNT(models); i++) {
        Level level;
        level_start(&level);
        assert_false(level_load_file(&level, write_glb(&level, models[i])));
        assert_int_equal(level.probe.errors, 1);
        level_end(&level);
    }
}

static bool import_both(Probe *probe) {
    Level level;
    level_start(&level);
    level_declare(&level, crate);
    TrpImportOptions options = {probe_file_options(probe), .project = level.registry};
    TrpDocument *first = trp_import_gltf(level_write_json(&level, "m.gltf", laid_out), &options);
    TrpDocument *second =
        first ? trp_import_gltf(write_glb(&level, instanced_crates), &options) : NULL;
    bool ok = second != NULL;
    trp_document_free(first);
    trp_document_free(second);
    level_end(&level);
    return ok;
}

TEST(memory_may_run_out_anywhere) {
    fail_each_allocation(import_both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(custom_properties_pick_the_class_and_set_it),
        cmocka_unit_test(a_value_that_does_not_fit_names_its_node),
        cmocka_unit_test(cameras_and_lights_become_components_of_the_chosen_scene),
        cmocka_unit_test(instances_are_read_from_a_file_a_uri_or_the_glb),
        cmocka_unit_test(instances_with_a_class_are_actors),
        cmocka_unit_test(instances_outside_their_data_are_refused),
        cmocka_unit_test(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
