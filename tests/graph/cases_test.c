/* Plays each project in cases/, and compares what happens with what its file expects.
 *
 * A case is a description and then sections, each after a line "--- NAME": files, and last
 * "expected". Its prefab Main is spawned and runs ten frames of a tenth of a second. A printed line
 * is expected after its frame's number. A diagnostic is expected with the first attribute on its
 * line, which names a node or a wire's start. If its description says "Also restored", it is
 * played with a save and a load before each frame too, and with a reload. */
#include "graph/game.h"

#include "graph/machine/waits.h"
#include "world/internal.h"

#include <stdio.h>

enum { MOST_FILES = 10, FRAMES = 10 };

typedef enum Way {
    PLAINLY,
    WATCHED,
    REMADE_BY_NAMES,
    ROLLED_BACK,
    LOADED,
    RELOADED,
    WAY_COUNT
} Way;

typedef struct Case {
    const char *name, *expected;
    TrpBuffer text;
    TrpSource files[MOST_FILES];
    size_t file_count;
    Game game;
} Case;

static void read_case(Case *test, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s/graph/cases/%s", TESTS_FOLDER, name);
    *test = (Case){.name = name};
    assert_true(trp_file_read(path, &test->text, NULL));
    for (char *mark = test->text.data; (mark = strstr(mark, "\n--- ")) != NULL;) {
        char *title = mark + strlen("\n--- "), *end = title + strcspn(title, "\n");
        *mark = *end = '\0';
        mark = end + 1;
        assert_true(test->file_count < MOST_FILES);
        test->files[test->file_count++] = (TrpSource){title, mark, 0};
    }
    test->expected = test->files[--test->file_count].bytes;
}

static void record_diagnostic(void *user, const TrpDiagnostic *diagnostic) {
    Case *test = user;
    const char *line = "";
    for (size_t i = 0; diagnostic->location.file && i < test->file_count; i++) {
        line = strcmp(test->files[i].path, diagnostic->location.file) ? line : test->files[i].bytes;
    }
    for (uint32_t i = 1; i < diagnostic->location.line; i++) {
        line += strcspn(line, "\n") + (*line != '\0');
    }
    line += strcspn(line, "\"");
    line += *line != '\0';
    trp_buffer_format(&test->game.output, "%s %s at %.*s\n",
                      diagnostic->severity == TRP_ERROR ? "error" : "warning",
                      trp_code_name(diagnostic->code), (int)strcspn(line, "\""), line);
    TrpLog log = probe_log(test->game.probe);
    log.write(log.user, diagnostic);
}

/* Reads every value, so that a sanitizer sees one that is not there. */
static void read_step(void *user, const TrpGraphStep *step) {
    TrpBuffer text = {0};
    for (size_t i = 0; i < step->pin_count; i++) {
        trp_value_write(user, step->pins[i].type, trp_graph_step_value(step, i), &text);
    }
    trp_buffer_free(&text);
}

static TrpWaitingFrame *copy_by_names(TrpWorld *world, TrpWaitingFrame *caller,
                                      const TrpWaitingFrame *old) {
    bool failed = false;
    const TrpObject *self =
        old->data ? trp_defaults_in_(world, old->data) : trp_resolve_(world, old->self);
    TrpWaitingFrame *frame = trp_waiting_frame_create(caller, self, old->body->cls->name,
                                                      old->body->event, trp_waiting_place(old),
                                                      trp_world_log(world), TRP_NOWHERE, &failed);
    assert_non_null(frame);
    TRP_EACH_ITEM (from, old->body->registers) {
        const TrpRegister *to = trp_waiting_register(frame, from->name);
        assert_ptr_equal(to->type, from->type);
        assert_true(trp_value_assign((TrpStore){trp_world_allocator(world), NULL}, to->type,
                                     frame->registers + to->offset, old->registers + from->offset));
    }
    return frame;
}

/* As a save and a load would. */
static void remake_frames(TrpMachine *machine, TrpWaitingCall *call) {
    TrpWaitingFrame *first = copy_by_names(machine->world, NULL, call->outermost), *frame = first;
    for (const TrpWaitingFrame *old = call->outermost->callee; old; old = old->callee) {
        frame = copy_by_names(machine->world, frame, old);
    }
    trp_waiting_frame_free(machine, call->outermost);
    if (call->ties) {
        trp_wait_unlink(&machine->by_node, &call->ties->by_node);
    }
    trp_wait_give_frames(machine, call, first);
}

/* The state hash must be the same after a load, or after a reload that changes nothing. */
static void restore(Case *test, Way way) {
    Game *game = &test->game;
    uint64_t hash = trp_world_hash(game->world);
    TrpBuffer text = {0};
    if (way == LOADED) {
        assert_true(trp_world_save_text(game->world, &text) && game_load(game, &text));
    } else {
        TrpSource source = test->files[0];
        trp_buffer_format(&text, "%s<!-- %d -->", source.bytes, (int)trp_world_frame(game->world));
        source.bytes = text.data;
        assert_true(trp_project_reload_sources(game->registry, &source, 1));
    }
    if (trp_world_hash(game->world) != hash) {
        trp_buffer_format(&game->output, "the hash has changed\n");
    }
    trp_buffer_free(&text);
}

static void run_frame(Case *test, Way way) {
    Game *game = &test->game;
    if (way == REMADE_BY_NAMES) {
        trp_waits_sweep(trp_machine_of(game->world));
        trp_waits_visit(trp_machine_of(game->world), remake_frames);
    } else if (way >= LOADED) {
        restore(test, way);
    } else if (way == ROLLED_BACK) {
        size_t length = game->output.length;
        TrpSnapshot *snapshot = trp_snapshot_create(game->world);
        trp_world_tick(game->world, 0.1f);
        assert_true(trp_snapshot_restore(snapshot));
        trp_snapshot_destroy(snapshot);
        trp_buffer_truncate(&game->output, length);
    }
    trp_world_tick(game->world, 0.1f);
}

/* Close the game afterwards. */
static void play(Case *test, Way way, Probe *probe) {
    Game *game = &test->game;
    if (!game_open(game, probe, &(TrpLog){record_diagnostic, test}) ||
        !trp_project_add(game->registry, test->files, test->file_count) ||
        !trp_project_check(game->registry, NULL)) {
        return;
    }
    TrpGraphDebugger debugger = {.on_step = read_step, .user = game->registry};
    trp_graph_debug(game->world, way == WATCHED ? &debugger : NULL);
    trp_spawn(game->world, trp_class_named(TrpActor, game->world, "Main"), NULL);
    for (int frame = 0; frame < FRAMES; frame++) {
        run_frame(test, way);
    }
    trp_graph_debug(game->world, NULL);
}

static bool check_case(void *failures, const char *name, bool is_folder) {
    Case test;
    assert_false(is_folder);
    read_case(&test, name);
    int ways = strstr(test.text.data, "Also restored") ? WAY_COUNT : LOADED;
    for (int way = 0; way < ways; way++) {
        play(&test, (Way)way, NULL);
        const char *output = trp_buffer_text(&test.game.output);
        if (strcmp(output, test.expected) != 0) {
            fprintf(stderr, "%s, played in way %d, gave:\n%s", name, way, output);
            for (size_t i = 0; i < test.game.probe->count; i++) {
                fprintf(stderr, "  %s\n", test.game.probe->recorded[i].message);
            }
            ++*(int *)failures;
            way = WAY_COUNT;
        }
        game_close(&test.game);
    }
    trp_buffer_free(&test.text);
    return true;
}

TEST(each_case_gives_what_it_expects_however_it_is_played) {
    int failures = 0;
    assert_true(trp_folder_list(TESTS_FOLDER "/graph/cases", check_case, &failures, NULL));
    assert_int_equal(failures, 0);
}

static Case swept;

static bool play_swept(Probe *probe) {
    play(&swept, PLAINLY, probe);
    bool as_expected = strcmp(trp_buffer_text(&swept.game.output), swept.expected) == 0;
    game_close(&swept.game);
    return as_expected;
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    static const char *const names[] = {"arrays.case",  "flow.case",      "delays.case",
                                        "objects.case", "lifecycle.case", "growing_text.case"};
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        read_case(&swept, names[i]);
        fail_each_allocation(play_swept);
        trp_buffer_free(&swept.text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_gives_what_it_expects_however_it_is_played),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
