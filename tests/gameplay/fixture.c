#include "fixture.h"

#include <stdio.h>

void game_write(TrpObject *self, TrpActor *actor, const char *format, ...) {
    Game *game = trp_world_user(trp_world(self));
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    trp_buffer_format(&game->journal, "%s%s", game->journal.length ? " " : "", text);
    if (game->on_call) {
        game->on_call(game, (Call){text, self, actor});
    }
}

#define HANDLER(T, number) \
    static void T##_entered_##number(T *self) { \
        game_write(trp_up(TrpObject, self), trp_parent(self), #T ">" #number); \
    }
#define HANDLERS(T) HANDLER(T, 1) HANDLER(T, 2) HANDLER(T, 3) HANDLER(T, 4)
/* clang-format off */
#define HANDLER_RULES(T) \
    {TRP_INIT_SPAWNED, .handler = T##_entered_1}, \
    {TRP_INIT_DATA_AVAILABLE, .handler = T##_entered_2}, \
    {TRP_INIT_DATA_INITIALIZED, .handler = T##_entered_3}, \
    {TRP_INIT_GAMEPLAY_READY, .handler = T##_entered_4}
/* clang-format on */

HANDLERS(Hero)
TRP_DEFINE(Hero,
    TRP_FEATURE(Hero, HANDLER_RULES(Hero),
        {TRP_INIT_DATA_AVAILABLE, .property = "input"},
        {TRP_INIT_DATA_INITIALIZED, .feature = "PawnExtension"}),
    TRP_PROPERTIES(TRP_PROPERTY(Hero, input)));

HANDLERS(Health)
TRP_DEFINE(Health,
    TRP_FEATURE(Health, HANDLER_RULES(Health),
        {TRP_INIT_DATA_INITIALIZED, .feature = "PawnExtension"}));

static const char *camera_can_see(const Camera *self) {
    return self->blinded ? "the lens is covered" : NULL;
}

HANDLERS(Camera)
TRP_DEFINE(Camera,
    TRP_PROPERTIES(TRP_PROPERTY(Camera, blinded)),
    TRP_FEATURE(Camera, HANDLER_RULES(Camera),
        {TRP_INIT_DATA_AVAILABLE, .gate = camera_can_see},
        {TRP_INIT_GAMEPLAY_READY, .feature = "Hero", .reached = TRP_INIT_DATA_INITIALIZED}));

TRP_DEFINE(Knight, TRP_COMPONENT(extension, TrpPawnExtension));

static void ear_hear(Ear *self, TrpActorRef actor, TrpString feature, TrpTag state,
                     TrpObjectRef implementer) {
    assert_non_null(trp_get(self, actor));
    assert_true(implementer.handle != 0);
    game_write(trp_up(TrpObject, self), trp_get(self, actor), "%s:%s=%d", trp_name(self),
               feature.text, state_number(trp_registry(self), state));
}

static void ear_extend(Ear *self, TrpActorRef actor, bool added) {
    TrpActor *other = trp_get(self, actor);
    assert_non_null(other);
    game_write(trp_up(TrpObject, self), other, "%s%c%s", trp_name(self), added ? '+' : '-',
               trp_name(other));
}

TRP_DEFINE(Ear,
    TRP_FUNCTION(ear_hear, void, hear, (TrpActorRef, actor), (TrpString, feature), (TrpTag, state),
                 (TrpObjectRef, implementer)),
    TRP_FUNCTION(ear_extend, void, extend, (TrpActorRef, actor), (bool, added)));

bool game_add_world(Game *game) {
    game->world = trp_world_create(game->registry, &(TrpWorldOptions){.user = game});
    return game->world && trp_scene_create(game->world, NULL);
}

bool game_try_start(Game *game, Probe *probe) {
    *game = (Game){.probe = probe ? probe : &game->own_probe};
    TrpRegistry *registry = game->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(game->probe), probe_log(game->probe)});
    return registry && trp_register_gameplay(registry) && trp_register(Hero, registry) &&
           trp_register(Health, registry) && trp_register(Camera, registry) &&
           trp_register(Knight, registry) && trp_register(Ear, registry) && game_add_world(game);
}

void game_start(Game *game) {
    assert_true(game_try_start(game, NULL));
}

void game_stop(Game *game) {
    game->on_call = NULL;
    trp_world_destroy(game->world);
    trp_registry_destroy(game->registry);
    trp_buffer_free(&game->journal);
    assert_quiet(&game->own_probe);
    assert_int_equal(game->probe->bytes, 0);
}

TrpTag state_tag(const Game *game, int number) {
    return trp_init_state_at(game->registry, (size_t)number - 1);
}

int state_number(const TrpRegistry *registry, TrpTag state) {
    int number = state.id != 0;
    while (number && trp_init_state_at(registry, (size_t)number - 1).id != state.id) {
        number++;
    }
    return number;
}

Ear *spawn_ear(Game *game, const char *name) {
    Ear *ear = spawn(Ear, game, NULL);
    trp_set_name(ear, name);
    return ear;
}

void give_data(TrpPawn *pawn) {
    trp_set(trp_component(TrpPawnExtension, pawn), "pawn_data", TrpPawnDataClass,
            trp_class(TrpPawnData, pawn));
}

TrpPlayerController *give_controller(TrpPawn *pawn) {
    TrpPlayerController *controller = trp_spawn(pawn, trp_class(TrpPlayerController, pawn), NULL);
    trp_possess(controller, pawn);
    return controller;
}

TrpPawn *spawn_hero(Game *game) {
    Knight *knight = trp_spawn_deferred(game->world, trp_class(Knight, game->world), NULL);
    assert_non_null(knight);
    spawn(Hero, game, knight)->input = TRP_STRING("pad");
    assert_true(trp_finish_spawn(knight));
    return trp_up(TrpPawn, knight);
}

TrpPawn *spawn_ready_hero(Game *game) {
    TrpPawn *pawn = spawn_hero(game);
    give_data(pawn);
    give_controller(pawn);
    trp_buffer_truncate(&game->journal, 0);
    return pawn;
}

void tick(Game *game) {
    trp_world_tick(game->world, 1.0f / 60);
}
