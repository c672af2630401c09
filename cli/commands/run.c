/* troupe run: plays without a window. */
#include "loop.h"
#include "platform.h"
#include "watch.h"

#include <stdio.h>
#include <troupe/init_states.h>
#include <troupe/save.h>

enum {
    FRAME_NANOSECONDS = 1000000000 / FRAMES_PER_SECOND,
    MILLISECOND = 1000000,
    /* After a pause or a slow stretch, time slips rather than racing to catch up. */
    MOST_FRAMES_BEHIND = 6
};

typedef struct Player {
    Game *game;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t interrupt, terminate;
    uint64_t next_frame_at, frames_left;
} Player;

static void play_due_frames(uv_timer_t *timer) {
    Player *player = timer->loop->data;
    uint64_t now = uv_hrtime();
    if (now >= player->next_frame_at) {
        uint64_t due = (now - player->next_frame_at) / FRAME_NANOSECONDS + 1;
        player->next_frame_at += due * FRAME_NANOSECONDS;
        due = due < MOST_FRAMES_BEHIND ? due : MOST_FRAMES_BEHIND;
        due = due < player->frames_left ? due : player->frames_left;
        player->frames_left -= due;
        game_play(player->game, due);
    }
    fflush(stderr);
    if (fflush(stdout) != 0 || ferror(stdout) || !player->frames_left) {
        uv_stop(timer->loop);
    }
    /* Never 0, which would keep the loop from hearing a signal. */
    uv_timer_start(timer, play_due_frames, (player->next_frame_at - now) / MILLISECOND + 1, 0);
}

static void stop(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static int stop_on(uv_loop_t *loop, uv_signal_t *handle, int number) {
    int result = uv_signal_init(loop, handle);
    /* Only once, so that a second Ctrl-C ends a game that hangs. */
    return result ? result : uv_signal_start_oneshot(handle, stop, number);
}

/* Gives 0 or a libuv error. */
static int play_in_real_time(Game *game) {
    const Tool *tool = game->tool;
    Player player = {.game = game,
                     .next_frame_at = uv_hrtime(),
                     .frames_left =
                         tool->options[OPTION_FRAMES] ? tool->numbers[OPTION_FRAMES] : UINT64_MAX};
    Watch *watch = NULL;
    int result = uv_loop_init(&player.loop);
    if (result) {
        return result;
    }
    player.loop.data = &player;
    result = stop_on(&player.loop, &player.interrupt, SIGINT);
    result = result ? result : stop_on(&player.loop, &player.terminate, SIGNAL_TO_END);
    if (!result) {
        uv_timer_init(&player.loop, &player.timer);
        uv_timer_start(&player.timer, play_due_frames, 0, 0);
        watch =
            tool->options[OPTION_WATCH] ? watch_start(game, tool->operands[0], &player.loop) : NULL;
        uv_run(&player.loop, UV_RUN_DEFAULT);
    }
    loop_close(&player.loop);
    watch_free(watch);
    return result;
}

static void play(Game *game) {
    Tool *tool = game->tool;
    if (tool->options[OPTION_FRAMES] && !tool->options[OPTION_WATCH]) {
        game_play(game, tool->numbers[OPTION_FRAMES]);
        return;
    }
    int result = play_in_real_time(game);
    if (result) {
        (void)tool_error(tool, TRP_BAD_CALL, NULL, "cannot play in real time: %s",
                         uv_strerror(result));
    }
}

static void run(Tool *tool) {
    Game game = {.tool = tool};
    if (tool->options[OPTION_WATCH] &&
        (path_is_pack(tool->operands[0]) || tool->options[OPTION_BASE])) {
        (void)tool_bad_call(tool, "--watch follows a project's files, so it takes no pack");
    } else if (game_load(&game, tool->operands[0])) {
        play(&game);
        trp_report_stalls(game.world);
        if (tool->options[OPTION_SAVE]) {
            trp_world_save(game.world, tool->options[OPTION_SAVE]);
        }
    }
    game_close(&game);
}

const Command run_command = {
    .name = "run",
    .operands = "PATH",
    .options = TAKES(OPTION_FRAMES) | TAKES(OPTION_SAVE) | TAKES(OPTION_WATCH) |
               TAKES(OPTION_BASE) | TAKES(OPTION_MODULE),
    .summary = "Play a scene, a prefab or a save",
    .details =
        "PATH is a .scene, a .prefab, a .save, or a .pack or a project's folder for its start\n"
        "scene. A frame is 1/60 of a second. Without --frames, or with --watch, it plays in\n"
        "real time. At the end it warns of each feature whose init states have stalled.",
    .run = run};
