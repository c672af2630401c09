/* Draws the level: its tiles, its sprites from back to front, and then its light. */
#include "view.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SPRITES = 512, MARGIN = 2 * PICTURE_SIZE };

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static void follow(View *view, const TrpTiledMap *map, TrpVec3 point) {
    view->left =
        clamp((int)lroundf(point.x) - VIEW_WIDTH / 2, 0, map->width * map->tile_width - VIEW_WIDTH);
    view->top = clamp((int)lroundf(point.z) - VIEW_HEIGHT / 2, 0,
                      map->height * map->tile_height - VIEW_HEIGHT);
}

static TrpVec3 in_view(const View *view, TrpVec3 point) {
    return trp_vec3(roundf(point.x) - view->left, 0, roundf(point.z) - view->top);
}

static void draw_layer(View *view, const TrpTiledTileLayer *layer, double time) {
    const TrpTiledMap *map = trp_map_of(layer);
    for (int y = view->top / PICTURE_SIZE; y * PICTURE_SIZE < view->top + VIEW_HEIGHT; y++) {
        for (int x = view->left / PICTURE_SIZE; x * PICTURE_SIZE < view->left + VIEW_WIDTH; x++) {
            uint32_t gid = trp_tile_at(layer, x, y).gid, id = gid - 1;
            const TrpTiledTileInfo *info = trp_tile_info(map, gid);
            if (info && info->frames.count > 0) {
                uint32_t frame = (uint32_t)(time * 1000 / info->frames.items[0].milliseconds);
                id = (uint32_t)info->frames.items[frame % info->frames.count].tile_id;
            }
            if (id < TILE_COUNT) {
                paint_picture(view, &view->tiles[id], x * PICTURE_SIZE - view->left,
                              y * PICTURE_SIZE - view->top);
            }
        }
    }
}

static Picture picture_facing(const char *name, TrpVec3 facing) {
    char turned[64];
    snprintf(turned, sizeof turned, "%s_%s", name,
             fabsf(facing.x) > 0.6f ? "side"
             : facing.z < 0         ? "back"
                                    : "front");
    return picture_named(picture_exists(turned) ? turned : name);
}

static void draw_sprite(View *view, const Sprite *sprite, double time) {
    const Creature *creature = trp_owner(Creature, sprite);
    Picture picture =
        picture_facing(trp_text(sprite->picture), creature ? creature->facing : trp_vec3(0, 0, 1));
    TrpMatrix place = trp_world_transform(trp_parent(sprite));
    place.origin = in_view(view, place.origin);
    float size = trp_vec3_length(place.x);
    if (creature || sprite->hovers) {
        Box shadow = {(int)(place.origin.x - 5 * size), (int)(place.origin.z + 4 * size),
                      (int)(10 * size), (int)(3 * size)};
        paint_box(view, shadow, ink_color('K'), 0.3f);
    }
    if (sprite->hovers) {
        place.origin.z -= roundf(2 + 1.5f * (float)sin(time * 5));
    } else if (creature) {
        place.origin.z -= trp_vec3_length(creature->heading) > 0 && sin(time * 22) > 0 ? 2 : 1;
    }
    char ink = 0;
    if (creature) {
        place.x.x *= creature->facing.x < 0 ? -1 : 1;
        bool blinks = sin(time * 50) > 0.3;
        ink = creature->flash > 0                                                  ? 'w'
              : blinks && trp_has_tag(creature, trp_tag(sprite, "Status.Guarded")) ? 'c'
              : blinks && trp_has_tag(creature, trp_tag(sprite, "Status.Burning")) ? 'o'
                                                                                   : 0;
    }
    paint_placed(view, &picture, &place, ink);
}

static int by_depth(const void *a, const void *b) {
    float first = trp_world_position(trp_parent(*(const Sprite *const *)a)).z;
    float second = trp_world_position(trp_parent(*(const Sprite *const *)b)).z;
    return (first > second) - (first < second);
}

static void draw_sprites(View *view, TrpWorld *world) {
    const Sprite *sprites[MOST_SPRITES];
    size_t count = 0;
    TRP_EACH (Sprite, sprite, world) {
        TrpVec3 at = in_view(view, trp_world_position(trp_parent(sprite)));
        if (trp_is_active(sprite) && count < MOST_SPRITES && at.x > -MARGIN && at.z > -MARGIN &&
            at.x < VIEW_WIDTH + MARGIN && at.z < VIEW_HEIGHT + MARGIN) {
            sprites[count++] = sprite;
        }
    }
    qsort(sprites, count, sizeof sprites[0], by_depth);
    for (size_t i = 0; i < count; i++) {
        draw_sprite(view, sprites[i], trp_world_time(world));
    }
}

static void add_glow(View *view, TrpVec3 at, float radius) {
    int bottom = clamp((int)(at.z + radius), 0, VIEW_HEIGHT);
    int right = clamp((int)(at.x + radius), 0, VIEW_WIDTH);
    for (int y = clamp((int)(at.z - radius), 0, VIEW_HEIGHT); y < bottom; y++) {
        for (int x = clamp((int)(at.x - radius), 0, VIEW_WIDTH); x < right; x++) {
            float rest = 1 - ((x - at.x) * (x - at.x) + (y - at.z) * (y - at.z)) / radius / radius;
            view->light[y][x] += rest > 0 ? rest * rest : 0;
        }
    }
}

static uint8_t lit(uint8_t channel, float brightness) {
    return (uint8_t)clamp((int)(channel * brightness), 0, UINT8_MAX);
}

static void draw_light(View *view, TrpWorld *world, TrpVec3 daylight) {
    TRP_EACH (Sprite, sprite, world) {
        TrpVec3 at = in_view(view, trp_world_position(trp_parent(sprite)));
        add_glow(view, at, sprite->glow * (1 + 0.02f * (float)sin(trp_world_time(world) * 9)));
    }
    TrpVec3 flame = trp_vec3_subtract(trp_vec3(1.15f, 1.05f, 0.9f), daylight);
    for (int y = 0; y < VIEW_HEIGHT; y++) {
        for (int x = 0; x < VIEW_WIDTH; x++) {
            float glow = view->light[y][x] < 1 ? view->light[y][x] : 1;
            Color *pixel = &view->pixels[y][x];
            *pixel = (Color){lit(pixel->red, daylight.x + flame.x * glow),
                             lit(pixel->green, daylight.y + flame.y * glow),
                             lit(pixel->blue, daylight.z + flame.z * glow)};
            view->light[y][x] = 0;
        }
    }
}

void draw_scenery(View *view, TrpWorld *world) {
    const TrpTiledMap *map = trp_first(TrpTiledMap, world);
    const Region *region = trp_first(Region, world);
    const TrpPawn *hero = trp_player_pawn(world, 0);
    if (!map || !region) {
        return;
    }
    follow(view, map, hero ? trp_world_position(hero) : trp_world_position(region));
    TRP_EACH_CHILD (TrpActor, layer, trp_parent(map)) {
        const TrpTiledTileLayer *tiles = trp_component(TrpTiledTileLayer, layer);
        if (tiles) {
            draw_layer(view, tiles, trp_world_time(world));
        }
    }
    draw_sprites(view, world);
    draw_light(view, world, region->daylight);
    TRP_EACH (Flourish, words, world) {
        TrpVec3 at = in_view(view, trp_world_position(words));
        Color color = {lit(255, words->color.x), lit(255, words->color.y),
                       lit(255, words->color.z)};
        paint_text(view, (int)at.x, (int)at.z, (TextStyle){color, CENTER, 1},
                   trp_text(words->text));
    }
}
