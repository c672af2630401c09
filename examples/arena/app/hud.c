/* What lies over the world: health, spells, the score, the news and the hovered enemy's card. */
#include "draw.h"

#include "classes/hero.h"
#include "classes/match.h"
#include "classes/menu.h"

#include <stdio.h>

enum { MARGIN = 32, TOP = 9, BOTTOM = SCREEN_HEIGHT - 23, LINE_SIZE = 80 };

static const Color white = {{0.93f, 0.94f, 1}, 1}, grey = {{0.48f, 0.5f, 0.64f}, 1};
static const Color red = {{0.95f, 0.3f, 0.4f}, 1}, gold = {{1, 0.78f, 0.25f}, 1};
static const Color panel = {{0.05f, 0.05f, 0.09f}, 0.88f}, ice = {{0.4f, 0.85f, 1}, 1};

static void draw_bar(Window *window, const Health *health, float left, float top, float width,
                     float height) {
    paint_rectangle(window, left - 1, top - 1, width + 2, height + 2, panel);
    paint_rectangle(window, left, top, width, height, (Color){red.rgb, 0.2f});
    const TrpActor *actor = trp_parent(health);
    paint_rectangle(window, left, top,
                    width * health->health.current / fmaxf(health->max_health.current, 1), height,
                    trp_has_tag(actor, trp_tag(actor, "Status.Frozen"))    ? ice
                    : trp_has_tag(actor, trp_tag(actor, "Status.Burning")) ? gold
                                                                           : red);
}

static void draw_wounds(Window *window, TrpWorld *world, const TrpCamera *view) {
    TRP_EACH (Hostile, hostile, world) {
        TrpActor *actor = trp_cast(TrpActor, hostile);
        const Health *health = trp_component(Health, actor);
        if (health && health->health.current < health->max_health.current) {
            TrpVec2 at = trp_camera_project(view, trp_world_position(actor));
            draw_bar(window, health, at.x - 16, at.y + 31 * trp_scale(actor).z, 32, 4);
        }
    }
}

static void draw_card(Window *window, TrpActor *enemy, const TrpCamera *view) {
    const Health *health = trp_component(Health, enemy);
    const DamageType *weakness = health ? trp_defaults(health->weakness) : NULL;
    if (!weakness) {
        return;
    }
    TrpVec2 at = trp_camera_project(view, trp_world_position(enemy));
    /* Away from the middle of the screen, where the fighting is. */
    float gap = 40 * trp_scale(enemy).z;
    float top = roundf(at.y < SCREEN_HEIGHT / 2.0f ? at.y - gap - 50 : at.y + gap);
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "Fears %s", trp_text(weakness->label));
    paint_rectangle(window, at.x - 74, top, 148, 50, panel);
    paint_text(window, at.x, top + 8, 0.5f, 2, white,
               trp_class_name(trp_class_of(TrpActor, enemy).cls));
    paint_text(window, at.x, top + 28, 0.5f, 2, (Color){weakness->color, 1}, line);
}

static void draw_spells(Window *window, const Player *player) {
    TrpPawn *hero = trp_pawn_of(player);
    unsigned i = 0;
    TRP_EACH_COMPONENT (TrpGameplayAbility, spell, hero) {
        if (trp_tags_has_exact(&spell->tags, trp_tag(hero, "Ability.Spell"))) {
            const Projectile *shot = trp_defaults(trp_read(ProjectileClass, spell, "projectile"));
            const DamageType *type = shot ? trp_defaults(shot->damage_type) : NULL;
            bool is_chosen = trp_query_matches(spell->requirement, trp_actor_tags(hero));
            char line[LINE_SIZE];
            snprintf(line, sizeof line, "%u %s", i + 1, type ? trp_text(type->label) : "");
            paint_text(window, MARGIN + 104 * (float)i++, BOTTOM, 0, 2,
                       is_chosen && type ? (Color){type->color, 1} : grey, line);
        }
    }
}

static void draw_player(Window *window, const Player *player, const TrpCamera *view) {
    const Health *health = trp_component(Health, trp_pawn_of(player));
    if (health) {
        paint_text(window, MARGIN, TOP, 0, 2, white, "Health");
        draw_bar(window, health, MARGIN + 84, TOP, 180, 14);
    }
    draw_spells(window, player);
    draw_card(window, trp_cast(TrpActor, trp_get(player, player->hovered)), view);
}

static void draw_match(Window *window, const Match *match, bool is_solo) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "Score %d", match->score);
    paint_text(window, SCREEN_WIDTH - MARGIN, TOP, 1, 2, gold, line);
    if (match->result == RESULT_OPEN) {
        paint_text(window, SCREEN_WIDTH / 2.0f, TOP, 0.5f, 2, white, trp_text(match->news));
    } else {
        paint_rectangle(window, 0, 260, SCREEN_WIDTH, 120, panel);
        paint_text(window, SCREEN_WIDTH / 2.0f, 285, 0.5f, 5,
                   match->result == RESULT_WON ? gold : red, trp_text(match->news));
        paint_text(window, SCREEN_WIDTH / 2.0f, 342, 0.5f, 2, white,
                   is_solo ? "Press R to play again" : "Press Escape to leave");
    }
}

static void draw_menu(Window *window, const Menu *menu) {
    static const char *const labels[MENU_ITEMS] = {"Resume", "Resume in slow motion"};
    const float middle = SCREEN_WIDTH / 2.0f;
    Color chosen = {gold.rgb, 0.9f + 0.1f * cosf(menu->seconds * 6)};
    paint_rectangle(window, 0, 210, SCREEN_WIDTH, 220, panel);
    paint_text(window, middle, 235, 0.5f, 5, white, "Paused");
    for (MenuItem item = 0; item < MENU_ITEMS; item++) {
        paint_text(window, middle, 300 + 36 * (float)item, 0.5f, 3,
                   item == menu->item ? chosen : grey, labels[item]);
    }
    paint_text(window, middle, 395, 0.5f, 2, grey, "W S choose   E accept");
}

void draw_hud(Window *window, TrpWorld *world, bool is_solo) {
    TrpCamera view = camera_view(world);
    draw_wounds(window, world, &view);
    paint_rectangle(window, 0, 0, SCREEN_WIDTH, MARGIN, panel);
    paint_rectangle(window, 0, SCREEN_HEIGHT - MARGIN, SCREEN_WIDTH, MARGIN, panel);
    paint_text(window, SCREEN_WIDTH - MARGIN, BOTTOM, 1, 2, grey,
               is_solo ? "WASD walk   Click shoot   E use   P pause   F5 save   F9 load"
                       : "WASD walk   Click shoot   E use");
    const Player *player = trp_cast(Player, trp_player_controller(world, 0));
    if (player) {
        draw_player(window, player, &view);
    }
    TRP_EACH (Match, match, world) {
        draw_match(window, match, is_solo);
    }
    TRP_EACH (Menu, menu, world) {
        draw_menu(window, menu);
    }
}
