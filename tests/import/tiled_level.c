#include "tiled_level.h"

void level_start(Level *level) {
    *level = (Level){.scratch = scratch_create()};
    level->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&level->probe), probe_log(&level->probe)});
    assert_true(trp_register_built_ins(level->registry));
}

void level_end(Level *level) {
    trp_world_destroy(level->world);
    trp_registry_destroy(level->registry);
    scratch_remove(&level->scratch);
    assert_int_equal(level->probe.bytes, 0);
}

void level_declare(Level *level, const char *source) {
    bool added = trp_project_add(level->registry, &(TrpSource){"declared", source, 0}, 1);
    assert_quiet(&level->probe);
    assert_true(added);
}

bool level_load_file(Level *level, const char *path) {
    TrpImportOptions options = {.files = probe_file_options(&level->probe),
                                .output = scratch_path(&level->scratch, "Level.prefab")};
    options.project = level->registry;
    options.scene = level->scene;
    bool is_model = trp_path_has_extension(path, ".gltf") || trp_path_has_extension(path, ".glb");
    TrpDocument *prefab = is_model ? trp_import_gltf(path, &options)
                                   : trp_import_tiled(path, level->registry, &options);
    if (!prefab) {
        return false;
    }
    TrpBuffer text = {0};
    assert_true(trp_document_write(prefab, &text));
    trp_document_free(prefab);
    level->prefab_size = text.length;

    /* Whatever was imported must load without a word. */
    size_t reports = level->probe.count;
    trp_project_add(level->registry, &(TrpSource){options.output, text.data, text.length}, 1);
    trp_buffer_free(&text);
    level->world = trp_world_create(level->registry, NULL);
    level->root = trp_spawn(level->world, trp_class_named(TrpActor, level->world, "Level"),
                            trp_scene_create(level->world, ""));
    if (level->probe.count != reports) {
        assert_quiet(&level->probe);
    }
    assert_non_null(level->root);
    return true;
}

const char *level_write_json(Level *level, const char *name, const char *json) {
    TrpBuffer text = {0};
    for (; *json; json++) {
        trp_buffer_append(&text, *json == '\'' ? "\"" : json, 1);
    }
    const char *path = scratch_write(&level->scratch, name, text.data);
    trp_buffer_free(&text);
    return path;
}

bool level_load(Level *level, const char *map) {
    return level_load_file(level, scratch_write(&level->scratch, "maps/level.tmx", map));
}

void level_load_quietly(Level *level, const char *map) {
    bool loaded = level_load(level, map);
    assert_quiet(&level->probe);
    assert_true(loaded);
}

void expect_refusal(const char *map, TrpCode code, uint32_t line) {
    Level level;
    level_start(&level);
    if (level_load(&level, map)) {
        fail_msg("this map was imported: %.400s", map);
    }
    const Recorded *error = assert_reported(&level.probe, code);
    assert_contains(error->file, "level.tmx");
    assert_int_equal(error->line, line);
    assert_int_equal(level.probe.errors, 1);
    level_end(&level);
}

TrpActor *level_actor(const Level *level, const char *id) {
    TrpActor *actor = trp_cast(TrpActor, trp_find(level->root, id));
    assert_non_null(actor);
    return actor;
}

const TrpTiledShape *level_shape(const Level *level, const char *id) {
    const TrpTiledObject *object = trp_component(TrpTiledObject, level_actor(level, id));
    assert_non_null(object);
    return &object->shape;
}

const TrpPropertyEntry *level_entry(const Level *level, const char *id, const char *name) {
    const TrpPropertyEntry *entry = trp_custom_property(level_actor(level, id), name);
    if (!entry) {
        fail_msg("%s has no entry %s", id, name);
    }
    return entry;
}

const void *level_value(const Level *level, const char *id, const char *name) {
    TrpActor *actor = level_actor(level, id);
    const TrpProperty *property = trp_class_property(trp_class_of(TrpActor, actor).cls, name);
    assert_non_null(property);
    return trp_property_at(actor, property);
}

void assert_near(TrpVec3 found, float x, float y, float z) {
    if (!(trp_vec3_length(trp_vec3_subtract(found, trp_vec3(x, y, z))) < 1e-3f)) {
        fail_msg("(%g, %g, %g) is not (%g, %g, %g)", found.x, found.y, found.z, x, y, z);
    }
}
