#include "saves/patched.h"

static void bomb_begin_play(Bomb *self) {
    self->begun++;
}

static void bomb_ring(Bomb *self) {
    self->rung++;
}

static void bomb_begin_overlap(Bomb *self, TrpActor *other) {
    self->touching += trp_is_a(Bomb, other);
}

static void bomb_end_overlap(Bomb *self, TrpActor *other) {
    self->touching -= trp_is_a(Bomb, other);
}

static void bomb_meet(Bomb *self, TrpActorRef actor, bool added) {
    (void)actor;
    self->known += added ? 1 : -1;
}

TRP_DEFINE(Bomb, .begin_play = bomb_begin_play, .begin_overlap = bomb_begin_overlap, .end_overlap = bomb_end_overlap,
    TRP_PROPERTIES(TRP_PROPERTY(Bomb, begun), TRP_PROPERTY(Bomb, rung), TRP_PROPERTY(Bomb, touching),
                   TRP_PROPERTY(Bomb, known), TRP_PROPERTY(Bomb, other), TRP_PROPERTY_OF(Bomb, died, Died)),
    TRP_FUNCTION(bomb_ring, void, ring), TRP_FUNCTION(bomb_meet, void, meet, (TrpActorRef, actor), (bool, added)));

static void clock_begin_play(Clock *self) {
    self->begun += 10;
}

static void clock_ring(Clock *self) {
    self->rung++;
}

TRP_DEFINE(Clock, .begin_play = clock_begin_play,
    TRP_PROPERTIES(TRP_PROPERTY(Clock, begun), TRP_PROPERTY(Clock, rung)), TRP_FUNCTION(clock_ring, void, ring));

static void purse_begin_play(Purse *self) {
    self->begun++;
}

TRP_DEFINE(Purse, .one_per_actor = true, .begin_play = purse_begin_play,
    TRP_PROPERTIES(TRP_PROPERTY(Purse, gold), TRP_PROPERTY(Purse, size), TRP_PROPERTY(Purse, begun)));

static void write_files(Patched *game, const char *const *files) {
    for (; *files; files += 2) {
        scratch_write(&game->scratch, files[0], files[1]);
    }
}

static void open_build(Patched *game) {
    Stage *stage = &game->stage;
    stage_open(stage, NULL);
    assert_true(trp_register(Bomb, stage->registry) && trp_register(Clock, stage->registry) &&
                trp_register(Purse, stage->registry) &&
                (!game->register_classes || game->register_classes(stage->registry)) &&
                trp_project_open(stage->registry, game->scratch.folder, NULL));
    game->world = stage->world;
}

void patched_start_with(Patched *game, const char *const *files) {
    patched_start_for_(game, NULL, files);
}

void patched_start_for_(Patched *game, bool (*register_classes)(TrpRegistry *registry),
                        const char *const *files) {
    game->register_classes = register_classes;
    game->scratch = scratch_create();
    game->system = NULL;
    write_files(game, files);
    open_build(game);
    assert_non_null(trp_scene_load(game->world, scratch_path(&game->scratch, "l.scene")));
}

void patched_load(Patched *game) {
    stage_close(&game->stage);
    open_build(game);
    assert_true(!game->system || trp_register_system(game->stage.registry, game->system));
    trp_world_destroy(game->world);
    game->world = game->stage.world =
        trp_world_load(game->stage.registry, scratch_path(&game->scratch, "slot.save"), NULL);
    if (!game->world) {
        assert_quiet(game->stage.probe);
    }
    assert_int_equal(game->stage.probe->errors, 0);
}

void patched_apply_with(Patched *game, void (*look)(TrpWorld *world), const char *const *files) {
    assert_true(trp_world_save(game->world, scratch_path(&game->scratch, "slot.save")));
    write_files(game, files);
    assert_true(trp_project_reload(game->stage.registry, NULL, 0));
    assert_int_equal(game->stage.probe->errors, 0);
    uint64_t hash = trp_world_hash(game->world);
    look(game->world);
    patched_load(game);
    assert_int_equal(trp_world_hash(game->world), hash);
    look(game->world);
}

void patched_stop(Patched *game) {
    stage_close(&game->stage);
    scratch_remove(&game->scratch);
}

void play_frames(TrpWorld *world, int frames) {
    while (frames--) {
        trp_world_tick(world, 1.0f / 60);
    }
}

TrpActor *spawn_named(TrpWorld *world, const char *name, TrpActor *parent) {
    return trp_spawn(world, trp_class_named(TrpActor, world, name), parent);
}
