/* Real Tiled maps, against values worked out elsewhere. */
#include "tiled_level.h"

#include <jansson.h>
#include <stdio.h>

static void add_to(json_t *found, const char *key, json_int_t amount) {
    json_object_set_new(found, key,
                        json_integer(json_integer_value(json_object_get(found, key)) + amount));
}

static void count_tiles(json_t *found, const TrpTiledTileLayer *layer) {
    add_to(found, "tile_layers", 1);
    for (int32_t y = layer->top; y < layer->top + layer->height; y++) {
        for (int32_t x = layer->left; x < layer->left + layer->width; x++) {
            TrpTiledTile tile = trp_tile_at(layer, x, y);
            add_to(found, "nonempty_tiles", tile.gid != 0);
            add_to(found, "flipped_tiles",
                   tile.flip_horizontal || tile.flip_vertical || tile.flip_diagonal);
        }
    }
}

static void check_reference(const Level *level, const json_t *reference) {
    int owner = 0, target = 0;
    const char *name = NULL;
    assert_int_equal(json_unpack((json_t *)reference, "[isi]", &owner, &name, &target), 0);
    char owner_id[16], target_id[16];
    snprintf(owner_id, sizeof owner_id, "o%d", owner);
    snprintf(target_id, sizeof target_id, "o%d", target);
    assert_ptr_equal(trp_get(level->world, level_entry(level, owner_id, name)->object),
                     level_actor(level, target_id));
}

static void check_template_gid(const Level *level, const char *file, const json_t *gids) {
    size_t instances = 0;
    TRP_EACH (TrpTiledObject, object, level->world) {
        if (strstr(trp_text(object->template_file), file)) {
            assert_int_equal(object->shape.tile.gid,
                             json_integer_value(json_object_get(gids, "in_map")));
            instances++;
        }
    }
    assert_true(instances > 0);
}

static void check_map(const char *name, const json_t *expected) {
    char path[4096];
    snprintf(path, sizeof path, REAL_FOLDER "/%s", name);
    Level level;
    level_start(&level);
    assert_true(level_load_file(&level, path));
    assert_quiet(&level.probe);

    json_t *found = json_object(), *value;
    size_t references = 0, index;
    TRP_EACH (TrpTiledObject, object, level.world) {
        add_to(found, "objects", 1);
        add_to(found, "template_instances", object->template_file.length != 0);
    }
    TRP_EACH (TrpTiledTileLayer, layer, level.world) {
        count_tiles(found, layer);
    }
    TRP_EACH (TrpProperties, properties, level.world) {
        TRP_EACH_ITEM (entry, properties->entries) {
            references += trp_get(level.world, entry->object) != NULL;
        }
    }
    const char *key;
    json_object_foreach((json_t *)expected, key, value) {
        if (json_is_integer(value) &&
            json_integer_value(value) != json_integer_value(json_object_get(found, key))) {
            fail_msg("%s: %s differs", name, key);
        }
    }
    json_array_foreach(json_object_get(expected, "references"), index, value) {
        check_reference(&level, value);
    }
    assert_int_equal(references, index);
    json_object_foreach(json_object_get(expected, "template_gids"), key, value) {
        check_template_gid(&level, key, value);
    }
    json_decref(found);
    level_end(&level);
}

TEST(every_real_map_is_as_expected) {
    json_t *all = json_load_file(REAL_FOLDER "/expected.json", 0, NULL), *expected;
    if (!all) {
        skip();
    }
    const char *name;
    size_t maps = 0;
    json_object_foreach(all, name, expected) {
        if (trp_path_has_extension(name, ".tmx")) {
            check_map(name, expected);
            maps++;
        }
    }
    assert_true(maps > 0);
    json_decref(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_real_map_is_as_expected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
