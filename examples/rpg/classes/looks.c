#include "looks.h"

#include "../art/art.h"

/* For the editor: a rectangle for each run of pixels. */
static void sprite_draw(const Sprite *self, TrpCanvas *canvas) {
    Picture picture = picture_named(trp_text(self->picture));
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int left = 0, right = 0; left < PICTURE_SIZE; left = right) {
            char ink = picture.inks[y][left];
            while (right < PICTURE_SIZE && picture.inks[y][right] == ink) {
                right++;
            }
            if (ink) {
                Color color = ink_color(ink);
                trp_draw(canvas, &(TrpFigure){
                                     .center = {(left + right - PICTURE_SIZE) / 2.0f, 0,
                                                y + (1 - PICTURE_SIZE) / 2.0f},
                                     .half_size = {(right - left) / 2.0f, 0, 0.5f},
                                     .color = trp_vec3_scale(
                                         trp_vec3(color.red, color.green, color.blue), 1 / 255.f)});
            }
        }
    }
}

TRP_DEFINE(Sprite,
    .draw = sprite_draw,
    TRP_PROPERTIES(TRP_PROPERTY(Sprite, picture),
                   TRP_PROPERTY(Sprite, glow, .min = 0),
                   TRP_PROPERTY(Sprite, hovers)));

static void flourish_tick(Flourish *self, float dt) {
    trp_set_position(self, trp_vec3_add(trp_position(self), trp_vec3_scale(self->velocity, dt)));
    self->seconds -= dt;
    if (self->seconds <= 0) {
        trp_destroy(self);
    }
}

TRP_DEFINE(Flourish,
    .transient = true,
    .tick = flourish_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Flourish, text),
                   TRP_PROPERTY(Flourish, color),
                   TRP_PROPERTY(Flourish, velocity),
                   TRP_PROPERTY(Flourish, seconds, .min = 0)));

TRP_DEFINE(Region, TRP_PROPERTIES(TRP_PROPERTY(Region, title), TRP_PROPERTY(Region, daylight)));

void float_text(TrpWorld *world, TrpVec3 point, TrpVec3 color, const char *text) {
    Flourish *words = trp_spawn(world, trp_class_named(Flourish, world, "FloatingText"), NULL);
    if (words) {
        trp_set_position(words, trp_vec3_add(point, trp_vec3(0, 0, -14)));
        trp_string_set(words, &words->text, text);
        words->color = color;
    }
}
