/* troupe run: plays without a window. */
#include "game.h"

#include <signal.h>
#include <stdio.h>
#include <troupe/init_states.h>
#include <uv.h>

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
    uint64_t next_frame_at;
} Player;

static void play_due_frames(uv_timer_t *timer) {
    Player *player = timer->loop->data;
    uint64_t now = uv_hrtime();
    if (now >= player->next_frame_at) {
        uint64_t due = (now - player->next_frame_at) / FRAME_NANOSECONDS + 1;
        player->next_frame_at += due * FRAME_NANOSECONDS;
        game_play(player->game, due < MOST_FRAMES_BEHIND ? due : MOST_FRAMES_BEHIND);
    }
    if (fflush(stdout) != 0) {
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

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

/* Gives 0 or a libuv error. */
static int play_until_interrupted(Game *game) {
    Player player = {.game = game, .next_frame_at = uv_hrtime()};
    int result = uv_loop_init(&player.loop);
    if (result) {
        return result;
    }
    player.loop.data = &player;
    result = stop_on(&player.loop, &player.interrupt, SIGINT);
    result = result ? result : stop_on(&player.loop, &player.terminate, SIGTERM);
    if (!result) {
        uv_timer_init(&player.loop, &player.timer);
        uv_timer_start(&player.timer, play_due_frames, 0, 0);
        uv_run(&player.loop, UV_RUN_DEFAULT);
    }
    uv_walk(&player.loop, close_handle, NULL);
    uv_run(&player.loop, UV_RUN_DEFAULT);
    uv_loop_close(&player.loop);
    return result;
}

static void play(Game *game) {
    Tool *tool = game->tool;
    if (tool->options[OPTION_FRAMES]) {
        game_play(game, tool->numbers[OPTION_FRAMES]);
        return;
    }
    int result = play_until_interrupted(game);
    if (result) {
        (void)tool_error(tool, TRP_BAD_CALL, NULL, "cannot play in real time: %s",
                         uv_strerror(result));
    }
}

static void run(Tool *tool) {
    Game game = {.tool = tool};
    if (game_load(&game, tool->operands[0])) {
        play(&game);
        trp_report_stalls(game.world);
    }
    game_close(&game);
}

const Command run_command = {
    .name = "run",
    .operands = "PATH",
    .options = TAKES(OPTION_FRAMES),
    .summary = "Play a scene or a prefab",
    .details =
        "PATH is a .scene, a .prefab, or a project's folder for its start scene. A frame is\n"
        "1/60 of a second. Without --frames it plays in real time until Ctrl-C.\n"
        "At the end it warns of each feature whose init states have stalled.",
    .run = run};
