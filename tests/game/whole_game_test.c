/* A whole game, played at random: saves from inside hooks, rollbacks, and patches to its files.
 *
 * `game_whole_game_test GAMES FIRST_SEED` plays more games than the few that it does by default. */
#include "game/critters.h"
#include "game/levels.h"
#include "game/patches.h"
#include "game/shipping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <troupe/net.h>

static uint64_t games = 25, first_seed = 1;

/* One run of the game, with a registry of its own, as another process would have. */
typedef struct Game {
    Probe probe;
    Director director;
    TrpRegistry *registry;
    TrpWorld *world;
    bool is_packed; /* then a patch is a further pack */
} Game;

typedef struct Match {
    uint64_t number, seed;
    int round;
    Project project;
    Game *game;
    TrpBuffer save, binary; /* of the same moment */
    uint64_t saved_hash;
    bool is_saved, is_still, is_hosted;
    bool were_files_apart; /* in this session; what arrived then may have another address */
} Match;

static Game *open_game(Match *match, const TrpBuffer *save) {
    Game *game = calloc(1, sizeof *game);
    game->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&game->probe), probe_log(&game->probe)});
    game->is_packed = !random_below(&match->seed, 4);
    assert_true(register_critters(game->registry) &&
                (!match->is_hosted || trp_register_net(game->registry)) &&
                (game->is_packed
                     ? open_as_pack(game->registry, &match->project.scratch)
                     : trp_project_open(game->registry, match->project.scratch.folder, NULL)));
    TrpWorldOptions options = {.user = &game->director, .seed = match->number};
    game->director = (Director){.is_patching = true, .is_still = match->is_still};
    game->world =
        save ? trp_world_load_source(game->registry,
                                     (TrpSource){"slot.save", save->data, save->length}, &options)
             : trp_world_create(game->registry, &options);
    game->director = (Director){0};
    if (!game->world) {
        fail_msg("game %llu, round %d: %s", (unsigned long long)match->number, match->round,
                 game->probe.recorded[game->probe.count - 1].message);
    }
    assert_true(save || trp_scene_open(game->world, "level.scene"));
    return game;
}

static Game *open_saved_game(Match *match) {
    return open_game(match, random_below(&match->seed, 2) ? &match->save : &match->binary);
}

static void close_game(Game *game) {
    trp_world_destroy(game->world);
    trp_registry_destroy(game->registry);
    assert_int_equal(game->probe.bytes, 0);
    free(game);
}

static void play(Game *game, uint32_t frames) {
    while (frames--) {
        copy_through_a_save(game->world);
        act_on_streams(game->world);
        act_at_random(game->world);
        trp_world_tick(game->world, 1.0f / 30);
    }
}

/* On a difference it leaves both worlds' saves in the project's folder, to be compared. */
static void expect_hash(Match *match, Game *other, uint64_t hash, const char *what) {
    if (trp_world_hash(other->world) == hash) {
        return;
    }
    Scratch *scratch = &match->project.scratch;
    scratch_write(scratch, "loaded-from.txt", trp_buffer_text(&match->save));
    trp_world_save(match->game->world, scratch_path(scratch, "played-on.txt"));
    trp_world_save(other->world, scratch_path(scratch, "loaded.txt"));
    fail_msg("game %llu, round %d: the worlds differ %s; see %s", (unsigned long long)match->number,
             match->round, what, scratch->folder);
}

static void expect_same(Match *match, Game *other, const char *what) {
    expect_hash(match, other, trp_world_hash(match->game->world), what);
}

/* Either of the two then goes on. */
static void play_side_by_side(Match *match, Game *loaded, const char *what) {
    for (uint32_t frames = 1 + random_below(&match->seed, 12); frames--;) {
        play(match->game, 1);
        play(loaded, 1);
        expect_same(match, loaded, what);
    }
    Game *dropped = random_below(&match->seed, 3) ? loaded : match->game;
    match->game = dropped == loaded ? match->game : loaded;
    close_game(dropped);
}

static void receive_save(void *user, const char *text, size_t length) {
    Match *match = user;
    assert_non_null(text);
    trp_buffer_truncate(&match->save, 0);
    trp_buffer_append(&match->save, text, length);
    trp_buffer_truncate(&match->binary, 0);
    assert_true(trp_save_convert(match->game->registry, (TrpSource){"slot.save", text, length},
                                 TRP_SAVE_BINARY, &match->binary));
    match->saved_hash = trp_world_hash(match->game->world);
    match->is_saved = true;
}

static void save_from_a_hook(Match *match) {
    Director *director = &match->game->director;
    *director = (Director){.saves_wanted = 1 + (int)random_below(&match->seed, 8),
                           .receive = receive_save,
                           .receiver = match};
    for (match->is_saved = false; !match->is_saved;) {
        trp_world_tick(match->game->world, 1.0f / 30);
        if (!match->is_saved) {
            act_at_random(match->game->world);
            trp_world_flush(match->game->world);
        }
    }
    Game *loaded = open_saved_game(match);
    expect_hash(match, loaded, match->saved_hash, "after a load");
    if (match->saved_hash != trp_world_hash(match->game->world)) {
        close_game(loaded); /* it was saved at once, and the game has acted since */
        return;
    }
    trp_world_flush(loaded->world);
    play_side_by_side(match, loaded, "in play after a load");
}

static void roll_back(Match *match) {
    TrpWorld *world = match->game->world;
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    uint32_t frames = 1 + random_below(&match->seed, 10);
    play(match->game, frames);
    uint64_t hash = trp_world_hash(world);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    play(match->game, frames);
    assert_int_equal(trp_world_hash(world), hash);
}

/* Whatever a patch does, each actor that play spawned is still there, with what play gave it. */
static TrpBuffer describe_spawned(TrpWorld *world) {
    TrpBuffer text = {0};
    for (uint64_t serial = 2; serial < 1000; serial++) {
        char address[32];
        snprintf(address, sizeof address, "@%llu", (unsigned long long)serial);
        const TrpActor *actor = trp_cast(TrpActor, trp_find(world, address));
        if (actor) {
            trp_buffer_format(&text, "%s:%d ", address, trp_enabled(actor));
        }
    }
    return text;
}

static void reload(Match *match, Game *game) {
    probe_clear(&game->probe);
    game->director.is_patching = true;
    if (!(game->is_packed ? open_as_pack(game->registry, &match->project.scratch)
                          : trp_project_reload(game->registry, NULL, 0))) {
        fail_msg("game %llu, round %d: %s", (unsigned long long)match->number, match->round,
                 game->probe.recorded[game->probe.count - 1].message);
    }
    game->director.is_patching = false;
}

static void patch(Match *match) {
    Game *game = match->game;
    for (uint32_t acts = random_below(&match->seed, 4); acts--;) {
        act_at_random(game->world); /* so that some of what was destroyed is not yet flushed */
    }
    assert_true(trp_world_save_to(game->world, receive_save, match));
    project_patch(&match->project);
    match->is_still = random_below(&match->seed, 2);
    game->director = (Director){.is_still = match->is_still};
    TrpBuffer before = describe_spawned(game->world);
    reload(match, game);
    game->director = (Director){0};
    TrpBuffer after = describe_spawned(game->world);
    if (match->is_still) {
        assert_string_equal(trp_buffer_text(&after), trp_buffer_text(&before));
    }
    trp_buffer_free(&before);
    trp_buffer_free(&after);
    Game *loaded = open_saved_game(match);
    expect_same(match, loaded, "after a load and a reload");
    play_side_by_side(match, loaded, "in play after a load and a reload");
}

TEST(a_load_and_a_reload_give_the_world_that_played_on) {
    for (uint64_t number = first_seed; number < first_seed + games; number++) {
        Match match = {.number = number, .seed = number, .project = project_create(number)};
        write_other_levels(&match.project.scratch);
        write_streamed_level(&match.project.scratch);
        match.game = open_game(&match, NULL);
        for (match.round = 0; match.round < 16; match.round++) {
            play(match.game, random_below(&match.seed, 10));
            uint32_t choice = random_below(&match.seed, 6);
            if (choice == 0) {
                roll_back(&match);
            } else if (choice == 1) {
                save_from_a_hook(&match);
            } else {
                patch(&match);
            }
        }
        close_game(match.game);
        trp_buffer_free(&match.save);
        trp_buffer_free(&match.binary);
        scratch_remove(&match.project.scratch);
    }
}

/* ---- As a server with one client ---- */

static void join(Game *client, TrpLink *link) {
    assert_true(
        trp_net_join(client->world, trp_link_client(link), &(TrpJoinOptions){.key = "key"}));
}

static TrpLink *host_for(Match *match, Game *client) {
    TrpLink *link =
        trp_link_create(&(TrpLinkOptions){.seed = match->seed, .loss = 0.2f, .latency = 0.05});
    match->were_files_apart = false;
    assert_true(trp_net_host(match->game->world, trp_link_server(link), NULL));
    join(client, link);
    return link;
}

static void play_together(Match *match, Game *client, TrpLink *link, uint32_t frames) {
    while (frames--) {
        play(match->game, 1);
        trp_world_tick(client->world, 1.0f / 30);
        trp_link_advance(link, 1.0 / 30);
    }
}

/* Either side may have the new files first. Only other replicated classes end the session. */
static void patch_both(Match *match, Game *client, TrpLink *link) {
    project_patch(&match->project);
    bool is_server_first = random_below(&match->seed, 2);
    reload(match, is_server_first ? match->game : client);
    if (!random_below(&match->seed, 3)) {
        match->were_files_apart = true;
        play_together(match, client, link, 4);
    }
    reload(match, is_server_first ? client : match->game);
    play_together(match, client, link, 1);
    TrpNetStatus status = trp_net_status(client->world);
    if (status.state == TRP_NET_DROPPED) {
        assert_contains(status.reason, "a reload has changed the replicated classes");
        join(client, link);
    }
}

/* What lies below another player's controller is not sent. Waiting spawns are started, so that they
 * can be moved. */
static void bring_all_into_view(Game *game) {
    for (TrpScene *scene = NULL; (scene = trp_scene_next(game->world, scene)) != NULL;) {
        for (bool has_moved = true; has_moved;) {
            has_moved = false;
            TRP_EACH_IN_TREE (object, scene) {
                TrpActor *actor = trp_cast(TrpActor, object);
                if (trp_is_deferred(object)) {
                    trp_finish_spawn(object);
                }
                if (actor && trp_is_a(TrpPlayerController, trp_parent(actor))) {
                    has_moved |= trp_attach(actor, scene);
                }
            }
        }
    }
}

/* No hook acts meanwhile: the client may only now be let in, which spawns its pawn. */
static void expect_mirrored(const Match *match, Game *client, TrpLink *link) {
    TrpWorld *server = match->game->world;
    match->game->director.is_still = true;
    bring_all_into_view(match->game);
    for (int frame = 0, calm = 0; calm < 4; frame++) {
        assert_true(frame < 1000);
        trp_net_exchange(server, 1.0f / 30);
        trp_net_exchange(client->world, 1.0f / 30);
        trp_link_advance(link, 1.0 / 30);
        calm = trp_net_status(server).is_settled && trp_net_status(client->world).is_settled
                   ? calm + 1
                   : 0;
    }
    match->game->director.is_still = false;
    TrpBuffer expected = {0}, found = {0};
    describe_critters(server, !match->were_files_apart, &expected);
    describe_critters(client->world, !match->were_files_apart, &found);
    TrpNetStatus status = trp_net_status(client->world);
    if (status.state != TRP_NET_JOINED ||
        strcmp(trp_buffer_text(&found), trp_buffer_text(&expected)) != 0) {
        fail_msg("game %llu, round %d: the server has\n%sand the client\n%s%s",
                 (unsigned long long)match->number, match->round, trp_buffer_text(&expected),
                 trp_buffer_text(&found), status.reason);
    }
    trp_buffer_free(&expected);
    trp_buffer_free(&found);
    for (const Recorded *each = client->probe.recorded;
         each < client->probe.recorded + client->probe.count; each++) {
        if (each->severity == TRP_ERROR) {
            fail_msg("game %llu, round %d: the client says: %s", (unsigned long long)match->number,
                     match->round, each->message);
        }
    }
    probe_clear(&client->probe);
}

TEST(a_client_follows_play_rollbacks_loads_and_patches) {
    for (uint64_t number = first_seed; number <= first_seed + games / 5; number++) {
        Match match = {
            .number = number, .seed = number, .project = project_create(number), .is_hosted = true};
        write_other_levels(&match.project.scratch);
        write_streamed_level(&match.project.scratch);
        match.game = open_game(&match, NULL);
        Game *client = open_game(&match, NULL);
        client->director.is_still = true;
        probe_clear(&client->probe); /* of what its hooks tried while it was alone */
        TrpLink *link = host_for(&match, client);
        for (match.round = 0; match.round < 8; match.round++) {
            uint32_t choice = random_below(&match.seed, 6);
            if (choice == 0) {
                TrpSnapshot *snapshot = trp_snapshot_create(match.game->world);
                play(match.game, 3);
                assert_true(trp_snapshot_restore(snapshot));
                trp_snapshot_destroy(snapshot);
            } else if (choice == 1) {
                assert_true(trp_world_save_to(match.game->world, receive_save, &match));
                close_game(match.game);
                match.game = open_saved_game(&match);
                trp_link_destroy(link);
                link = host_for(&match, client);
            } else if (choice < 4) {
                patch_both(&match, client, link);
            }
            play_together(&match, client, link, random_below(&match.seed, 16));
            expect_mirrored(&match, client, link);
        }
        close_game(client);
        close_game(match.game);
        trp_link_destroy(link);
        trp_buffer_free(&match.save);
        trp_buffer_free(&match.binary);
        scratch_remove(&match.project.scratch);
    }
}

int main(int count, char **arguments) {
    games = count > 1 ? strtoull(arguments[1], NULL, 10) : games;
    first_seed = count > 2 ? strtoull(arguments[2], NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_and_a_reload_give_the_world_that_played_on),
        cmocka_unit_test(a_client_follows_play_rollbacks_loads_and_patches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
