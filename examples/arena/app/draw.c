/* The tiles of the floor and the walls, and every FlatMesh. */
#include "draw.h"

#include "classes/hero.h"

#include <stdlib.h>

/* Tiled writes a colour as #AARRGGBB. */
static Color tile_color(const TrpTiledTileInfo *tile) {
    const TrpPropertyEntry *entry = tile ? trp_entry_find(&tile->properties, "color") : NULL;
    unsigned long bits = entry && entry->text.length ? strtoul(entry->text.text + 1, NULL, 16) : 0;
    TrpVec3 bytes = trp_vec3(bits >> 16 & 255, bits >> 8 & 255, bits & 255);
    return (Color){trp_vec3_scale(bytes, 1.0f / 255), (float)(bits >> 24) / 255};
}

static void draw_tiles(Window *window, const TrpCamera *view, const TrpTiledMap *map,
                       const TrpTiledTileLayer *layer) {
    float width = (float)map->tile_width, height = (float)map->tile_height;
    for (int y = layer->top; y < layer->top + layer->height; y++) {
        for (int x = layer->left; x < layer->left + layer->width; x++) {
            TrpVec2 centre = trp_camera_project(view, trp_cell_center(map, x, y));
            paint_rectangle(window, centre.x - width / 2, centre.y - height / 2, width - 1,
                            height - 1,
                            tile_color(trp_tile_info(map, trp_tile_at(layer, x, y).gid)));
        }
    }
}

static Figure figure_of(const FlatMesh *mesh, const TrpCamera *view) {
    FlatPlace own = flat_mesh_place(mesh);
    TrpMatrix place = trp_world_transform(trp_parent(mesh));
    return (Figure){
        .form = mesh->form,
        .centre = trp_camera_project(view, trp_matrix_point(&place, own.offset)),
        .size = {own.size.x * trp_vec3_length(place.x), own.size.z * trp_vec3_length(place.z)},
        .radians = atan2f(place.x.z, place.x.x) + mesh->degrees * 0.0174533f};
}

typedef void Brush(Window *window, const FlatMesh *mesh, Figure figure);

static void paint_shadow(Window *window, const FlatMesh *mesh, Figure figure) {
    if (mesh->solid) {
        figure.centre = (TrpVec2){figure.centre.x + 3, figure.centre.y + 6};
        paint_figure(window, figure, 2, (Color){.opacity = 0.3f});
    }
}

static void paint_mesh(Window *window, const FlatMesh *mesh, Figure figure) {
    if (mesh->solid) {
        paint_figure(window, figure, 1.8f, (Color){trp_vec3_scale(mesh->color, 0.2f), 1});
    }
    paint_figure(window, figure, 0, (Color){mesh->color, mesh->opacity});
}

/* In the order of the tree, so a prefab's later meshes cover its earlier ones. */
static void draw_layer(Window *window, TrpWorld *world, const TrpCamera *view, Layer layer,
                       Brush *brush) {
    TRP_EACH_IN_TREE (object, trp_scene_current(world)) {
        const FlatMesh *mesh = trp_cast(FlatMesh, object);
        if (mesh && mesh->layer == layer && trp_is_active(mesh)) {
            brush(window, mesh, figure_of(mesh, view));
        }
    }
}

void draw_world(Window *window, TrpWorld *world) {
    TrpCamera view = camera_view(world);
    const TrpTiledMap *map = trp_first(TrpTiledMap, world);
    TRP_EACH (TrpTiledTileLayer, layer, world) {
        draw_tiles(window, &view, map, layer);
    }
    draw_layer(window, world, &view, LAYER_FLOOR, paint_mesh);
    draw_layer(window, world, &view, LAYER_BODIES, paint_shadow);
    draw_layer(window, world, &view, LAYER_BODIES, paint_mesh);
    draw_layer(window, world, &view, LAYER_AIR, paint_mesh);
}
