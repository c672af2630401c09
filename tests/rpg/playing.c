#include "playing.h"

#include <stdlib.h>

int open_play(void **state) {
    Play *play = *state = calloc(1, sizeof *play);
    assert_non_null(play);
    play->scratch = scratch_create();
    TrpRegistry *registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&play->probe), probe_log(&play->probe)});
    assert_true(register_rpg_classes(registry));
    assert_true(trp_project_open(registry, RPG_FOLDER, NULL));
    assert_true(game_start(&play->game, registry, play->scratch.folder, "test"));
    return 0;
}

int close_play(void **state) {
    Play *play = *state;
    game_stop(&play->game);
    trp_registry_destroy(play->game.registry);
    scratch_remove(&play->scratch);
    assert_quiet(&play->probe);
    assert_int_equal(play->probe.bytes, 0);
    free(play);
    return 0;
}

void play_frame(Play *play) {
    Controls controls = script_controls(&play->script, &play->game);
    game_step(&play->game, &controls);
    if (script_is_stuck(&play->script)) {
        assert_quiet(&play->probe);
        fail_msg("the script is stuck at %s", play->script.step->name);
    }
}

void play_steps(Play *play, const Step *steps) {
    for (play->script.step = steps; play->script.step->deed != DO_END;) {
        play_frame(play);
    }
}

void hold(Play *play, Controls controls, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        game_step(&play->game, &controls);
    }
    play->script.last = controls;
}

void press(Play *play, Button button) {
    Controls controls = {0};
    hold(play, controls, 1);
    controls.held[button] = true;
    hold(play, controls, 1);
}

Player *player_in(const Play *play) {
    return trp_first(Player, play->game.world);
}

Hero *hero_in(const Play *play) {
    return player_hero(player_in(play));
}

int count_carried(const Play *play, const char *item) {
    return hero_count(hero_in(play), trp_class_named(Item, play->game.world, item));
}

int count_in_level(const Play *play, const char *class_name) {
    TrpWorld *world = play->game.world;
    int count = 0;
    TRP_EACH_OF (trp_class_named(TrpActor, world, class_name), actor, world) {
        count++;
    }
    return count;
}

const char *level_of(const Play *play) {
    return trp_scene_path(trp_scene_current(play->game.world));
}
