/* Carrying the gameplay layer's facts from one world into another. */
#include "fixture.h"

#include "gameplay/saving.h"
#include "gameplay/state.h"
#include "world/internal.h"

typedef struct Facts {
    TrpGameplayFact items[16];
    size_t count;
} Facts;

static void keep(void *user, const TrpGameplayFact *fact) {
    Facts *facts = user;
    assert_in_range(facts->count, 0, TRP_COUNT(facts->items) - 1);
    facts->items[facts->count++] = *fact;
}

/* Sets itself up in on_register, which runs again when a save is restored. */
TRP_CLASS(Rules, Ear);
struct Rules {
    TRP_EXTENDS(Rules, Ear);
};

static void rules_on_register(Rules *self) {
    trp_listen_to_class(trp_class(Knight, self), self, "hear", .feature = "Health",
                        .state = trp_tag(self, TRP_INIT_GAMEPLAY_READY), .at_once = true);
    trp_request_component(self, trp_class(Knight, self), trp_class(Health, self));
    trp_add_extension_handler(trp_class(Knight, self), self, "extend");
}

TRP_DEFINE(Rules, .on_register = rules_on_register);

/* Makes an object as a save would: with its on_register, and without its begin_play. */
static TrpObject *remake(TrpWorld *world, const TrpObject *original, TrpObject *parent) {
    TrpObject *root =
        trp_spawn_deferred(world, trp_class_of(TrpObject, original), (TrpActor *)parent);
    trp_set_name(root, trp_name(original));
    TRP_EACH_IN_TREE (object, root) {
        object->state_ = (uint8_t)((object->state_ & ~TRP_PENDING) | TRP_REGISTERED | TRP_BEGUN);
        trp_require_teardown(world, object);
        trp_run_hooks(object, object->kind_->cls, TRP_HOOK_ON_REGISTER, NULL);
    }
    return root;
}

static TrpObject *counterpart(TrpWorld *world, const TrpObject *original) {
    TRP_EACH_OF (trp_class_of(TrpObject, original), object, world) {
        return object;
    }
    return NULL;
}

TEST(a_restored_world_goes_on_from_where_the_saved_one_was) {
    Game game;
    game_start(&game);
    trp_register(Rules, game.registry);
    Rules *rules = spawn(Rules, &game, NULL);
    Knight *knight = spawn(Knight, &game, NULL);
    trp_set_name(rules, "r");
    trp_set_name(knight, "k");
    trp_listen_to_actor(knight, rules, "hear", .feature = "PawnExtension");
    trp_request_component(rules, trp_class(Knight, rules), trp_class(Health, rules));
    assert_journal(&game, "Health>1 Health>2 +");
    Facts facts = {0};
    trp_gameplay_visit(game.world, keep, &facts);
    assert_int_equal(facts.count, 6);

    TrpWorld *saved = game.world;
    assert_true(game_add_world(&game));
    TrpWorld *world = game.world;
    assert_non_null(trp_system_state(world, &trp_gameplay_system));
    trp_gameplay_begin_restore(world);
    TrpObject *pawn = remake(world, trp_up(TrpObject, knight), NULL);
    TrpObject *health = remake(world, trp_up(TrpObject, trp_component(Health, knight)), pawn);
    trp_mark_requested(health);
    remake(world, trp_up(TrpObject, rules), NULL);
    for (size_t i = 0; i < facts.count; i++) {
        TrpGameplayFact fact = facts.items[i];
        fact.object = counterpart(world, fact.object);
        fact.actor = fact.actor ? (TrpActor *)pawn : NULL;
        assert_true(trp_gameplay_restore(world, &fact, trp_world_log(world), TRP_NOWHERE));
    }
    trp_gameplay_end_restore(world);
    tick(&game);
    assert_journal(&game, "");

    for (int turn = 0; turn < 2; turn++) {
        TrpPawn *each = turn ? trp_cast(TrpPawn, pawn) : trp_up(TrpPawn, knight);
        give_data(each);
        give_controller(each);
        assert_journal(&game, "r:PawnExtension=2 r:PawnExtension=3 r:PawnExtension=4 "
                              "Health>3 Health>4 r:Health=4");
        for (int requests = 2; requests; requests--) {
            assert_non_null(trp_component(Health, each));
            trp_withdraw_component(each, trp_class(Knight, each), trp_class(Health, each));
        }
        assert_null(trp_component(Health, each));
        trp_destroy(each);
        assert_journal(&game, "r-k");
    }
    trp_world_destroy(saved);
    game_stop(&game);
}

TEST(facts_that_no_longer_fit_are_reported_and_a_new_feature_starts_afresh) {
    Game game;
    game_start(&game);
    TrpWorld *world = game.world;
    assert_non_null(trp_system_state(world, &trp_gameplay_system));
    trp_gameplay_begin_restore(world);
    TrpObject *pawn =
        remake(world, trp_up(TrpObject, trp_defaults(trp_class(Knight, world))), NULL);
    TrpLocation line = {"a.save", 7, 1};
    const struct {
        TrpGameplayFact fact;
        TrpCode code;
    } cases[] = {
        {{TRP_FACT_FEATURE, pawn, .feature = "Gone"}, TRP_UNKNOWN_MEMBER},
        {{TRP_FACT_LISTENER, pawn, (TrpActor *)pawn, .function = "gone"}, TRP_UNKNOWN_FUNCTION},
        {{TRP_FACT_FEATURE, pawn, .feature = "Gone", .state = trp_tag(world, "InitState")},
         TRP_UNKNOWN_STATE},
        {{TRP_FACT_REQUEST, .count = 0}, TRP_BAD_DOCUMENT},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        assert_false(trp_gameplay_restore(world, &cases[i].fact, trp_world_log(world), line));
        assert_int_equal(game.probe->recorded[0].line, 7);
        assert_refused(&game, cases[i].code);
    }
    trp_gameplay_end_restore(world);
    assert_int_equal(state_of((TrpActor *)pawn, "PawnExtension"), 0);
    tick(&game);
    assert_int_equal(state_of((TrpActor *)pawn, "PawnExtension"), 1);
    game_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_from_where_the_saved_one_was),
        cmocka_unit_test(facts_that_no_longer_fit_are_reported_and_a_new_feature_starts_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
