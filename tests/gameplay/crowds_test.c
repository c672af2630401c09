/* Long lists of handlers, requests, features and timers keep the orders that short ones have. */
#include "fixture.h"

#include <stdio.h>

enum { KINDS = 40, EARS = 25 };

/* Frees the text. */
static TrpActorClass add_prefab(Game *game, const char *name, TrpBuffer *text) {
    bool done = trp_project_add(game->registry, &(TrpSource){name, text->data, 0}, 1);
    trp_buffer_free(text);
    return done ? trp_class_named(TrpActor, game->world, name) : (TrpActorClass){0};
}

/* They form a binary tree, with the first at its root. */
static bool add_kinds(Game *game, TrpActorClass *kinds, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        char name[16];
        TrpBuffer text = {0};
        snprintf(name, sizeof name, "K%u", (unsigned)i);
        trp_buffer_format(&text, "<prefab name='%s' extends='%s'/>", name,
                          i ? trp_class_name(kinds[(i - 1) / 2].cls) : "Pawn");
        if (!(kinds[i] = add_prefab(game, name, &text)).cls) {
            return false;
        }
    }
    return true;
}

static bool descends(uint32_t kind, uint32_t ancestor) {
    while (kind > ancestor) {
        kind = (kind - 1) / 2;
    }
    return kind == ancestor;
}

/* What the world should hold, oldest first. Each pair is a kind and, times KINDS, another number.
 */
typedef struct Pairs {
    uint32_t items[KINDS * EARS], count;
} Pairs;

/* Adds it last, or removes it. Gives whether it is there now. */
static bool toggle(Pairs *pairs, uint32_t pair) {
    uint32_t kept = 0, count = pairs->count;
    for (uint32_t i = 0; i < count; i++) {
        if (pairs->items[i] != pair) {
            pairs->items[kept++] = pairs->items[i];
        }
    }
    if (kept == count) {
        pairs->items[kept++] = pair;
    }
    pairs->count = kept;
    return kept > count;
}

static Ear *spawn_numbered_ear(Game *game, uint32_t number) {
    char name[16];
    snprintf(name, sizeof name, "%u", (unsigned)number);
    return spawn_ear(game, name);
}

static void assert_handlers_hear(Game *game, const Pairs *pairs, uint32_t kind, char sign) {
    TrpBuffer expected = {0};
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (descends(kind, pairs->items[i] % KINDS)) {
            trp_buffer_format(&expected, "%s%u%c", expected.length ? " " : "",
                              (unsigned)(pairs->items[i] / KINDS), sign);
        }
    }
    assert_journal(game, trp_buffer_text(&expected));
    trp_buffer_free(&expected);
}

TEST(handlers_for_many_classes_hear_in_the_order_in_which_they_were_added) {
    Game game;
    TrpActorClass kinds[KINDS];
    Ear *ears[EARS];
    Pairs pairs = {0};
    uint64_t seed = 5;
    game_start(&game);
    assert_true(add_kinds(&game, kinds, KINDS));
    for (uint32_t i = 0; i < EARS; i++) {
        ears[i] = spawn_numbered_ear(&game, i);
    }
    for (int step = 1; step <= 5000; step++) {
        uint32_t ear = random_below(&seed, EARS), kind = random_below(&seed, KINDS);
        assert_true(toggle(&pairs, ear * KINDS + kind)
                        ? trp_add_extension_handler(kinds[kind], ears[ear], "extend")
                        : trp_remove_extension_handler(kinds[kind], ears[ear], "extend"));
        if (step % 200 == 0) {
            trp_destroy(ears[ear]);
            ears[ear] = spawn_numbered_ear(&game, ear);
            for (uint32_t i = pairs.count; i--;) {
                (void)(pairs.items[i] / KINDS == ear && toggle(&pairs, pairs.items[i]));
            }
        }
        if (step % 10 == 0) {
            TrpActor *actor = trp_spawn(game.world, kinds[kind], NULL);
            assert_handlers_hear(&game, &pairs, kind, '+');
            trp_destroy(actor);
            assert_handlers_hear(&game, &pairs, kind, '-');
        }
    }
    game_stop(&game);
}

TEST(requests_for_many_classes_are_served_in_the_order_in_which_they_were_made) {
    Game game;
    TrpActorClass kinds[KINDS];
    TrpComponentClass parts[EARS];
    Pairs pairs = {0};
    uint64_t seed = 7;
    game_start(&game);
    assert_true(add_kinds(&game, kinds, KINDS));
    for (uint32_t i = 0; i < EARS; i++) {
        char name[16];
        TrpBuffer text = {0};
        snprintf(name, sizeof name, "Part%u", (unsigned)i);
        trp_buffer_format(&text, "<prefab name='%s' extends='Component'/>", name);
        assert_true(trp_project_add(game.registry, &(TrpSource){name, text.data, 0}, 1));
        parts[i] = trp_class_named(TrpComponent, game.world, name);
        trp_buffer_free(&text);
    }
    for (int step = 0; step < 3000; step++) {
        uint32_t part = random_below(&seed, EARS), kind = random_below(&seed, KINDS);
        assert_true(toggle(&pairs, part * KINDS + kind)
                        ? trp_request_component(game.world, kinds[kind], parts[part])
                        : trp_withdraw_component(game.world, kinds[kind], parts[part]));
        TrpActor *actor = trp_spawn(game.world, kinds[kind], NULL);
        const TrpClass *expected[EARS + 1] = {0}, **next = expected;
        bool served[EARS] = {0};
        for (uint32_t i = 0; i < pairs.count; i++) {
            part = pairs.items[i] / KINDS;
            if (descends(kind, pairs.items[i] % KINDS) && !served[part]) {
                served[part] = true;
                *next++ = parts[part].cls;
            }
        }
        next = expected;
        TRP_EACH_COMPONENT (TrpComponent, component, actor) {
            assert_ptr_equal(trp_class_of(TrpComponent, component).cls, *next++);
        }
        assert_null(*next);
        trp_destroy(actor);
    }
    game_stop(&game);
}

TEST(a_handler_hears_the_end_of_an_actor_that_a_reload_took_out_of_its_class) {
    Game game;
    TrpActorClass kinds[3];
    game_start(&game);
    assert_true(add_kinds(&game, kinds, 3));
    trp_add_extension_handler(kinds[0], spawn_ear(&game, "a"), "extend");
    TrpActorRef actor = trp_ref(TrpActor, trp_spawn(game.world, kinds[2], NULL));
    assert_true(trp_project_reload_sources(
        game.registry, &(TrpSource){"K2", "<prefab name='K2' extends='Pawn'/>", 0}, 1));
    trp_destroy(trp_get(game.world, actor));
    assert_journal(&game, "a+ a-");
    game_stop(&game);
}

TEST(the_longest_chain_of_features_moves_link_by_link) {
    Game game;
    TrpBuffer text = {0}, expected = {0};
    game_start(&game);
    trp_buffer_append_text(&text, "<prefab name='Chain'><var name='go' type='bool'/>");
    for (int i = 0; i < TRP_MAX_FEATURES; i++) {
        trp_buffer_format(&text, "<feature name='F%d'><gate state='InitState.GameplayReady' ", i);
        if (i + 1 < TRP_MAX_FEATURES) {
            trp_buffer_format(&text, "feature='F%d'/></feature>", i + 1);
        }
        trp_buffer_format(&expected, "%sa:F%d=4", i ? " " : "", TRP_MAX_FEATURES - 1 - i);
    }
    trp_buffer_append_text(&text, "property='go'/></feature></prefab>");
    TrpActor *chain = trp_spawn(game.world, add_prefab(&game, "Chain", &text), NULL);
    trp_listen_to_actor(chain, spawn_ear(&game, "a"), "hear", 0);
    tick(&game);
    assert_journal(&game, "");
    trp_set(chain, "go", bool, true);
    tick(&game);
    assert_journal(&game, expected.data);
    trp_buffer_free(&expected);
    game_stop(&game);
}

/* Its events f0, f1 and so on print their numbers. */
static TrpActorClass add_clock(Game *game, uint32_t count) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<prefab name='Clock'>");
    for (unsigned i = 0; i < count; i++) {
        trp_buffer_format(&text,
                          "<event name='f%u'/><graph name='g%u'><node id='on' type='event' "
                          "name='f%u'/><node id='say' type='print'><set name='text' value='%u'/>"
                          "</node><wire from='on.then' to='say.exec'/></graph>",
                          i, i, i, i);
    }
    trp_buffer_append_text(&text, "</prefab>");
    return add_prefab(game, "Clock", &text);
}

static void write_line(void *journal, const char *line) {
    trp_buffer_format(journal, "%s ", line);
}

TEST(many_timers_of_one_object_and_its_clone_fire_as_they_were_set) {
    enum { TIMERS = KINDS * EARS };
    Game game;
    Pairs set = {0};
    uint64_t seed = 9;
    game_start(&game);
    TrpWorld *world = trp_world_create(
        game.registry, &(TrpWorldOptions){.user = &game.journal, .print = write_line});
    trp_scene_create(world, NULL);
    TrpActor *clock = trp_spawn(world, add_clock(&game, TIMERS), NULL);
    for (int steps = 3; steps < 10 * TIMERS; steps *= 3) {
        for (int step = 0; step < steps; step++) {
            char name[16];
            uint32_t timer = random_below(&seed, TIMERS);
            snprintf(name, sizeof name, "f%u", (unsigned)timer);
            bool is_new = toggle(&set, timer);
            assert_true(trp_timer_remaining(clock, name) == (is_new ? -1 : 1));
            if (is_new || (step % 2 && toggle(&set, timer))) {
                assert_true(trp_timer_once(clock, name, 1));
            } else {
                trp_timer_cancel(clock, name);
            }
        }
        TrpBuffer expected = {0};
        for (uint32_t i = 0; i < 2 * set.count; i++) {
            trp_buffer_format(&expected, "%u ", (unsigned)set.items[i % set.count]);
        }
        TrpActor *clone = trp_clone(clock, NULL);
        trp_world_tick(world, 1);
        assert_journal(&game, trp_buffer_text(&expected));
        trp_destroy(clone);
        trp_buffer_free(&expected);
        set.count = 0;
    }
    trp_world_destroy(world);
    game_stop(&game);
}

static bool fill_lists(Probe *probe) {
    enum { COUNT = 36 };
    Game game;
    TrpActorClass kinds[COUNT], clocks = {0};
    bool done = game_try_start(&game, probe) && add_kinds(&game, kinds, COUNT) &&
                (clocks = add_clock(&game, COUNT)).cls;
    TrpActor *clock = done ? trp_spawn(game.world, clocks, NULL) : NULL;
    Ear *ear = clock ? spawn(Ear, &game, NULL) : NULL;
    done = ear != NULL;
    for (unsigned i = 0; done && i < COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%u", i);
        done = trp_timer_once(clock, name, 1) && trp_add_extension_handler(kinds[i], ear, "extend");
    }
    if (done && (done = trp_spawn(game.world, kinds[7], NULL) && !probe->errors)) {
        assert_journal(&game, "+ + + +");
    }
    game_stop(&game);
    return done;
}

TEST(running_out_of_memory_in_long_lists_is_an_error_and_leaks_nothing) {
    fail_each_allocation(fill_lists);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handlers_for_many_classes_hear_in_the_order_in_which_they_were_added),
        cmocka_unit_test(requests_for_many_classes_are_served_in_the_order_in_which_they_were_made),
        cmocka_unit_test(a_handler_hears_the_end_of_an_actor_that_a_reload_took_out_of_its_class),
        cmocka_unit_test(the_longest_chain_of_features_moves_link_by_link),
        cmocka_unit_test(many_timers_of_one_object_and_its_clone_fire_as_they_were_set),
        cmocka_unit_test(running_out_of_memory_in_long_lists_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
