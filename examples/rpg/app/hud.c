/* Draws what lies over the level: bars, the quest, talk, the bag and menus. */
#include "view.h"

#include <stdio.h>
#include <time.h>

enum { MIDDLE = VIEW_WIDTH / 2, ROW = 16, BAG_ROWS = 8, LINE_SIZE = 320 };

static void label(View *view, int x, int y, char ink, Alignment alignment, const char *text) {
    paint_text(view, x, y, (TextStyle){ink_color(ink), alignment, 1}, text);
}

static void panel(View *view, Box box) {
    paint_box(view, (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, ink_color('D'), 1);
    paint_box(view, box, ink_color('K'), 0.93f);
}

static void bar(View *view, Box box, char ink, float value, float most) {
    paint_box(view, (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, ink_color('K'), 1);
    paint_box(view, box, ink_color('k'), 1);
    box.width = (int)ceilf(box.width * value / most);
    paint_box(view, box, ink_color(ink), 1);
}

static void icon(View *view, int x, int y, ItemClass item) {
    Picture picture = picture_named(trp_text(trp_defaults(item)->picture));
    paint_picture(view, &picture, x, y);
}

static void draw_status(View *view, const Hero *hero) {
    const Creature *body = &hero->super;
    char line[LINE_SIZE];
    bar(view, (Box){6, 6, (int)body->max_health.current * 2, 8}, 'r', body->health.current,
        body->max_health.current);
    snprintf(line, sizeof line, "%d/%d", (int)body->health.current, (int)body->max_health.current);
    label(view, 9, 7, 'w', LEFT, line);
    if (hero->worn[SLOT_RING].cls) {
        bar(view, (Box){6, 17, 60, 3}, 'o', hero->mana.current, hero->max_mana.current);
    }
    static const char *const counted[] = {"Coin", "Potion", "IronKey"};
    for (int i = 0; i < (int)TRP_COUNT(counted); i++) {
        ItemClass item = trp_class_named(Item, hero, counted[i]);
        if (i == 0 || hero_count(hero, item) > 0) {
            icon(view, 2 + 32 * i, 22, item);
            snprintf(line, sizeof line, "%d", hero_count(hero, item));
            label(view, 18 + 32 * i, 27, 'w', LEFT, line);
        }
    }
    int y = 6;
    TRP_EACH_COMPONENT (Quest, quest, hero) {
        label(view, VIEW_WIDTH - 6, y, y == 6 ? 'y' : 'c', RIGHT, trp_text(quest->goal));
        y += quest->goal.length > 0 ? LINE_HEIGHT : 0;
    }
}

static void draw_hints(View *view, const Player *player, const Hero *hero) {
    if (hero_usable(hero)) {
        TrpVec3 at = trp_world_position(hero_usable(hero));
        Box key = {(int)at.x - view->left - 4, (int)at.z - view->top - 21, 8, 9};
        panel(view, key);
        label(view, key.x + 2, key.y + 1, 'w', LEFT, "E");
    }
    if (player->notice_seconds > 0) {
        paint_box(view, (Box){0, 192, VIEW_WIDTH, 14}, ink_color('K'), 0.6f);
        label(view, MIDDLE, 196, 'w', CENTER, trp_text(player->notice));
    }
    TRP_EACH (Monster, boss, hero) {
        if (boss->title.length > 0 && boss->alert > 0) {
            label(view, MIDDLE, 216, 'w', CENTER, trp_text(boss->title));
            bar(view, (Box){MIDDLE - 80, 226, 160, 5}, 'p', boss->super.health.current,
                boss->super.max_health.current);
        }
    }
}

static void draw_choice(View *view, int x, int y, bool is_chosen, const char *text) {
    label(view, x - 8, y, 'y', LEFT, is_chosen ? ">" : "");
    label(view, x, y, is_chosen ? 'y' : 'W', LEFT, text);
}

static void draw_talk(View *view, const Player *player) {
    Box box = {40, 176, VIEW_WIDTH - 80, 56};
    panel(view, box);
    label(view, box.x + 8, box.y + 6, 'y', LEFT, trp_text(player->speaker));
    paint_paragraph(view, (Box){box.x + 8, box.y + 19, box.width - 56, 0}, ink_color('w'),
                    trp_text(player->words));
    for (int i = 0; i < choice_count(player); i++) {
        const char *text = menu_of(player->screen)->choices[i].label;
        draw_choice(view, box.x + box.width - 24, box.y + (text ? 24 + 12 * i : 44),
                    i == player->cursor, text ? text : "E");
    }
}

static void draw_bag(View *view, const Player *player, const Hero *hero) {
    Box box = {50, 44, VIEW_WIDTH - 100, BAG_ROWS * ROW + 30};
    panel(view, box);
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "Attack %d    Armor %d", (int)hero->super.attack.current,
             (int)hero->super.armor.current);
    label(view, box.x + 8, box.y + 8, 'y', LEFT, "Bag");
    label(view, box.x + box.width - 8, box.y + 8, 'c', RIGHT, line);
    int first = player->cursor < BAG_ROWS ? 0 : player->cursor - BAG_ROWS + 1;
    for (int i = first; i < (int)hero->bag.count && i < first + BAG_ROWS; i++) {
        Stack stack = hero->bag.items[i];
        const Item *item = trp_defaults(stack.item);
        int y = box.y + 22 + (i - first) * ROW;
        icon(view, box.x + 6, y, stack.item);
        draw_choice(view, box.x + 34, y + 5, i == player->cursor, trp_text(item->title));
        snprintf(line, sizeof line, "%d", stack.count);
        label(view, box.x + 150, y + 5, 'c', RIGHT,
              hero->worn[item->slot].cls == stack.item.cls ? "worn"
              : stack.count > 1                            ? line
                                                           : "");
        if (i == player->cursor) {
            paint_paragraph(view, (Box){box.x + 168, box.y + 27, 124, 0}, ink_color('w'),
                            trp_text(item->about));
        }
    }
    label(view, box.x + box.width - 8, box.y + box.height - 12, 'a', RIGHT, "E: wear or use");
}

static void draw_slot(View *view, Box box, int y, bool is_chosen, const TrpSaveLabel *slot) {
    draw_choice(view, box.x + 18, y, is_chosen, slot->title[0] ? slot->title : "Empty");
    time_t saved_at = (time_t)slot->saved_at;
    const struct tm *local = saved_at ? localtime(&saved_at) : NULL;
    char date[32];
    if (local && strftime(date, sizeof date, "%d %b, %H:%M", local)) {
        label(view, box.x + box.width - 8, y, 'a', RIGHT, date);
    }
}

static void draw_menu(View *view, const Game *game, const Player *player) {
    const Menu *menu = menu_of(player->screen);
    int width = menu->choices[0].label ? 124 : 250;
    Box box = {MIDDLE - width / 2, 132, width, choice_count(player) * 14 + 10};
    paint_box(view, (Box){0, 0, VIEW_WIDTH, VIEW_HEIGHT}, ink_color('K'), 0.3f);
    paint_text(view, MIDDLE, 50, (TextStyle){ink_color('y'), CENTER, 3}, menu->heading);
    panel(view, box);
    for (int i = 0; i < choice_count(player); i++) {
        int y = box.y + 9 + 14 * i;
        if (menu->choices[i].label) {
            draw_choice(view, box.x + 18, y, i == player->cursor, menu->choices[i].label);
        } else {
            draw_slot(view, box, y, i == player->cursor, &game->slots[i]);
        }
    }
    label(view, MIDDLE, 214, 'W', CENTER, "WASD: walk    E: use    J: sword    K: fire    L: dash");
    label(view, MIDDLE, 225, 'W', CENTER, "Q: drink    I: bag    Esc: menu");
}

void draw_hud(View *view, const Game *game) {
    const Player *player = trp_first(Player, game->world);
    if (!player) {
        return;
    }
    const Hero *hero = player_hero(player);
    if (hero) {
        draw_status(view, hero);
    }
    if (player->screen == SCREEN_PLAY && hero) {
        draw_hints(view, player, hero);
    } else if (player->screen == SCREEN_TALK || player->screen == SCREEN_QUESTION) {
        draw_talk(view, player);
    } else if (player->screen == SCREEN_BAG && hero) {
        draw_bag(view, player, hero);
    } else if (menu_of(player->screen)->heading) {
        draw_menu(view, game, player);
    }
}
