/* troupe run: plays without a window. */
#include "loop.h"
#include "network.h"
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
    bool goes_on;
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
        for (; due && player->goes_on; due--) {
            game_play(player->game, 1);
            player->goes_on = network_goes_on(player->game);
        }
    }
    fflush(stderr);
    if (fflush(stdout) != 0 || ferror(stdout) || !player->frames_left || !player->goes_on) {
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
                     .goes_on = true,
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

static bool has_network(const Tool *tool) {
    return tool->options[OPTION_HOST] || tool->options[OPTION_JOIN];
}

static void play(Game *game) {
    Tool *tool = game->tool;
    if (tool->options[OPTION_FRAMES] && !tool->options[OPTION_WATCH] && !has_network(tool)) {
        game_play(game, tool->numbers[OPTION_FRAMES]);
        return;
    }
    int result = play_in_real_time(game);
    if (result) {
        (void)tool_error(tool, TRP_BAD_CALL, NULL, "cannot play in real time: %s",
                         uv_strerror(result));
    }
}

static bool check_options(Tool *tool) {
    const char *const *given = tool->options;
    if (given[OPTION_WATCH] && (path_is_pack(tool->operands[0]) || given[OPTION_BASE])) {
        return tool_bad_call(tool, "--watch follows a project's files, so it takes no pack");
    }
    if (given[OPTION_WATCH] && has_network(tool)) {
        return tool_bad_call(
            tool,
            "--watch would change only one side of a session; use the editor's Play with clients");
    }
    return !given[OPTION_HOST] || !given[OPTION_JOIN] ||
           tool_bad_call(tool, "give either --host or --join");
}

static void run(Tool *tool) {
    Game game = {.tool = tool};
    bool (*start)(Game *, const char *) = tool->options[OPTION_HOST]   ? network_host
                                          : tool->options[OPTION_JOIN] ? network_join
                                                                       : game_load;
    if (check_options(tool) && start(&game, tool->operands[0])) {
        play(&game);
        network_check_joined(&game);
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
               TAKES(OPTION_HOST) | TAKES(OPTION_JOIN) | TAKES(OPTION_BASE) | TAKES(OPTION_MODULE),
    .summary = "Play a scene, a prefab or a save",
    .details =
        "PATH is a .scene, a .prefab, a .save, or a .pack or a project's folder for its start\n"
        "scene. A frame is 1/60 of a second. Without --frames, or with --watch, --host or\n"
        "--join, it plays in real time. At the end it warns of each feature whose init states\n"
        "have stalled. An ADDRESS is HOST, PORT or HOST:PORT. Only this machine can join, unless\n"
        "--host has an address such as 0.0.0.0. Nothing is encrypted.",
    .run = run};
