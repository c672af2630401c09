#include "programs.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *run_command(Scratch *scratch, int status, const char *command) {
    TrpBuffer line = {0};
    trp_buffer_format(&line, "cd '%s' && (%s) >.printed 2>&1", scratch->folder, command);
    int result = system(trp_buffer_text(&line));
    trp_buffer_free(&line);
    const char *printed = scratch_read(scratch, ".printed");
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status) {
        fail_msg("%s did not end with status %d:\n%s", command, status, printed);
    }
    return printed;
}

/* Xvfb keeps its screen in an XWD file, which ends with the pixels. */
Patch find_color(Session *session, uint32_t color, Area area) {
    size_t size = sizeof(uint32_t) * session->width * session->height;
    uint32_t *screen = malloc(size);
    FILE *file = fopen(scratch_path(&session->scratch, "Xvfb_screen0"), "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, -(long)size, SEEK_END), 0);
    assert_int_equal(fread(screen, 1, size, file), size);
    fclose(file);
    Patch patch = {0};
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            if ((screen[y * session->width + x] & 0xFFFFFF) == color) {
                patch = (Patch){patch.pixels + 1, patch.x + x, patch.y + y};
            }
        }
    }
    free(screen);
    return patch.pixels ? (Patch){patch.pixels, patch.x / patch.pixels, patch.y / patch.pixels}
                        : patch;
}

void pause_before(time_t deadline, const char *what) {
    if (time(NULL) > deadline) {
        fail_msg("still waiting for %s", what);
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static pid_t start(Session *session, const char *command) {
    pid_t process = fork();
    if (process == 0) {
        alarm(10 * PATIENCE_SECONDS);
        if (chdir(session->scratch.folder) == 0) {
            execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        }
        _exit(127);
    }
    assert_true(process > 0);
    return process;
}

Session *start_session(const char *program, int width, int height) {
    Session *session = calloc(1, sizeof *session);
    assert_non_null(session);
    *session = (Session){.scratch = scratch_create(), .width = width, .height = height};
    scratch_write(&session->scratch, "display", "");
    char line[160];
    snprintf(line, sizeof line,
             "exec Xvfb -displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 %dx%dx24 >display",
             width, height);
    session->server = start(session, line);
    WAIT_UNTIL(strchr(scratch_read(&session->scratch, "display"), '\n'));
    snprintf(line, sizeof line, ":%ld",
             strtol(scratch_read(&session->scratch, "display"), NULL, 10));
    setenv("DISPLAY", line, 1);
    /* With no OpenGL driver and no D-Bus, whose leaks and start-up time are not the game's. */
    scratch_write(&session->scratch, "leaks", "leak:libdbus-1\n");
    TrpBuffer command = {0};
    trp_buffer_format(&command,
                      "export SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy SDL_RENDER_DRIVER=software "
                      "SDL_FRAMEBUFFER_ACCELERATION=0 LSAN_OPTIONS=suppressions=leaks "
                      "DBUS_SESSION_BUS_ADDRESS=unix:path=no-bus "
                      "DBUS_SYSTEM_BUS_ADDRESS=unix:path=no-bus; "
                      "exec '%s'",
                      program);
    session->game = start(session, trp_buffer_text(&command));
    trp_buffer_free(&command);
    return session;
}

static void stop(pid_t process) {
    if (process > 0 && kill(process, SIGTERM) == 0) {
        waitpid(process, NULL, 0);
    }
}

int close_session(void **state) {
    Session *session = *state;
    stop(session->game);
    stop(session->server);
    scratch_remove(&session->scratch);
    free(session);
    return 0;
}

void send_input(Session *session, const char *words) {
    char command[128];
    snprintf(command, sizeof command, "xdotool %s", words);
    run_command(&session->scratch, 0, command);
}

void expect_game_to_end(Session *session) {
    int status = -1;
    WAIT_UNTIL(waitpid(session->game, &status, WNOHANG) == session->game);
    session->game = 0;
    assert_int_equal(status, 0);
}
