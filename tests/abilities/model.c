/* Random effects, against a plain model that keeps each stack apart and counts whole frames. */
#include "fixture.h"

enum { EFFECTS = 12, ATTRIBUTES = 2, MOST_MODIFIERS = 3, MOST_STACKS = 3, FRAMES_A_SECOND = 8 };

static const char *const attributes[] = {"speed", "strength"};
static const char *const operations[] = {"Add", "Percent", "Multiply", "AddFinal", "Override"};

typedef struct Kind {
    char name[8];
    int duration, period, max_stacks, count;
    struct {
        int attribute, operation;
        double amount;
    } modifiers[MOST_MODIFIERS];
    int ends, acts; /* frames */
    TrpEffectHandle handle;
} Kind;

typedef struct Model {
    Kind kinds[EFFECTS];
    int stacks[EFFECTS * MOST_STACKS], count, frame; /* each stack's kind, oldest first */
    float bases[ATTRIBUTES];
} Model;

static void invent(Kind *kind, int number, uint64_t *seed, TrpBuffer *text) {
    static const int durations[] = {0, 0, -FRAMES_A_SECOND, 3, 8, 21};
    *kind = (Kind){.name = {'E', (char)('a' + number)}};
    kind->duration = durations[random_below(seed, TRP_COUNT(durations))];
    kind->max_stacks = 1 + (int)random_below(seed, MOST_STACKS);
    kind->count = 1 + (int)random_below(seed, MOST_MODIFIERS);
    /* Only one has a period, so the order of those that fall due together does not matter. */
    kind->period = !number && kind->duration ? 1 + (int)random_below(seed, 4) : 0;
    trp_buffer_format(text,
                      "<prefab name='%s' extends='GameplayEffect'>" SET("duration", "%de-3")
                          SET("period", "%de-3") SET("max_stacks", "%d") "<set name='modifiers'>",
                      kind->name, kind->duration * 125, kind->period * 125, kind->max_stacks);
    for (int i = 0; i < kind->count; i++) {
        int operation = (int)random_below(seed, 9) / 2, quarters = (int)random_below(seed, 81) - 40;
        quarters = operation == TRP_MODIFY_MULTIPLY ? quarters / 8 : quarters;
        kind->modifiers[i].attribute = (int)random_below(seed, ATTRIBUTES);
        kind->modifiers[i].operation = operation;
        kind->modifiers[i].amount = quarters / 4.0;
        trp_buffer_format(text, MODIFIER("%s", "%s", "%de-2", ""),
                          attributes[kind->modifiers[i].attribute], operations[operation],
                          quarters * 25);
    }
    trp_buffer_append_text(text, "</set></prefab>");
}

static float formula(const Model *model, const int *stacks, int count, int attribute) {
    double sums[] = {0, 0, 1, 0, NAN};
    for (int stack = 0; stack < count; stack++) {
        const Kind *kind = &model->kinds[stacks[stack]];
        for (int i = 0; i < kind->count; i++) {
            int operation = kind->modifiers[i].operation;
            double amount = kind->modifiers[i].amount, *sum = &sums[operation];
            if (kind->modifiers[i].attribute == attribute) {
                *sum = operation == TRP_MODIFY_OVERRIDE   ? amount
                       : operation == TRP_MODIFY_MULTIPLY ? *sum * amount
                                                          : *sum + amount;
            }
        }
    }
    return (float)(isnan(sums[4])
                       ? (model->bases[attribute] + sums[0]) * (1 + sums[1] / 100) * sums[2] +
                             sums[3]
                       : sums[4]);
}

static int count_stacks(const Model *model, int kind) {
    int count = 0;
    for (int i = 0; i < model->count; i++) {
        count += model->stacks[i] == kind;
    }
    return count;
}

/* The oldest go first. */
static void drop_stacks(Model *model, int kind, int most) {
    int kept = 0;
    for (int i = 0; i < model->count; i++) {
        if (model->stacks[i] != kind || most-- <= 0) {
            model->stacks[kept++] = model->stacks[i];
        }
    }
    model->count = kept;
}

static void act(Model *model, int kind, int stacks) {
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        model->bases[attribute] = formula(model, (int[]){kind, kind, kind},
                                          stacks < MOST_STACKS ? stacks : MOST_STACKS, attribute);
    }
}

static void model_apply(Model *model, int number) {
    Kind *kind = &model->kinds[number];
    if (!kind->duration) {
        act(model, number, 1);
        return;
    }
    kind->acts = count_stacks(model, number) ? kind->acts : model->frame + kind->period;
    kind->ends = kind->duration > 0 ? model->frame + kind->duration : -1;
    drop_stacks(model, number, count_stacks(model, number) == kind->max_stacks);
    model->stacks[model->count++] = number;
}

static void model_tick(Model *model) {
    model->frame++;
    for (int number = 0; number < EFFECTS; number++) {
        Kind *kind = &model->kinds[number];
        if (kind->period && kind->acts == model->frame && count_stacks(model, number)) {
            act(model, number, count_stacks(model, number));
            kind->acts += kind->period;
        }
        drop_stacks(model, number, kind->ends == model->frame ? MOST_STACKS : 0);
    }
}

static void compare(Model *model, const Game *game) {
    int held[EFFECTS * MOST_STACKS] = {0}, count = 0;
    for (int i = 0; i < model->count; i++) {
        held[count] = model->stacks[i];
        count += !model->kinds[model->stacks[i]].period;
    }
    for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        TrpGameplayAttribute value = trp_attribute(game->hero, attributes[attribute]);
        float current = formula(model, held, count, attribute);
        assert_float_equal(value.base, model->bases[attribute], 0);
        assert_float_equal(value.current, current, 1e-6f * fabsf(current));
    }
}

static void step(Model *model, Game *game, uint64_t *seed) {
    int number = (int)random_below(seed, EFFECTS), choice = (int)random_below(seed, 10);
    Kind *kind = &model->kinds[number];
    if (choice < 4) {
        kind->handle = apply(game->hero, kind->name);
        model_apply(model, number);
    } else if (choice < 6) {
        trp_remove_effect_stacks(game->world, kind->handle, choice - 4);
        drop_stacks(model, number, choice == 4 ? MOST_STACKS : 1);
    } else if (choice == 6) {
        model->bases[number % ATTRIBUTES] = random_between(seed, -9, 9);
        trp_set_attribute(game->hero, attributes[number % ATTRIBUTES],
                          model->bases[number % ATTRIBUTES]);
    } else {
        int frames = 1 + (int)random_below(seed, 3);
        trp_world_tick(game->world, (float)frames / FRAMES_A_SECOND);
        while (frames--) {
            model_tick(model);
        }
    }
}

TEST(random_effects_follow_the_formula) {
    for (uint64_t round = 1; round <= 40; round++) {
        uint64_t seed = round;
        Model model = {.bases = {4, 10}};
        TrpBuffer texts[EFFECTS] = {0};
        const char *files[EFFECTS + 1] = {0};
        for (int i = 0; i < EFFECTS; i++) {
            invent(&model.kinds[i], i, &seed, &texts[i]);
            files[i] = texts[i].data;
        }
        Game game;
        game_start_(&game, files);
        for (int steps = 0; steps < 300; steps++) {
            step(&model, &game, &seed);
            compare(&model, &game);
        }
        trp_remove_effects(game.hero, trp_class(TrpGameplayEffect, game.world));
        assert_attribute(game.hero->speed, model.bases[0], model.bases[0]);
        assert_attribute(game.hero->strength, model.bases[1], model.bases[1]);
        game_stop(&game);
        for (int i = 0; i < EFFECTS; i++) {
            trp_buffer_free(&texts[i]);
        }
    }
}

int run_model_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_effects_follow_the_formula)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
