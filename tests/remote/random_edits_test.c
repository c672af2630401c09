/* Seeded sessions of random edits of every kind, through the protocol. With two numbers as its
 * arguments it runs that range of seeds, and with one it also prints that seed's requests and what
 * they write. */
#include "recipes.h"
#include "village.h"

#include "remote/problems.h"

#include <stdlib.h>

enum { EDITS_IN_A_SESSION = 120, TRIES_OF_AN_EDIT = 6 };

#define METHOD_LABEL(group, name, label) label,
static const char *const labels[] = {TRP_METHODS(METHOD_LABEL)};

static uint64_t first_seed = 1, last_seed = 6;
static bool shows_requests;

static const char *const odd_files[] = {
    "town.tmx", "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'/>",
    "odd.scene",
    "<scene>\n"
    "  <actor id='camp' name='Camp' class='Actor'>\n"
    "    <actor id='dragon' name='Dragon' class='Dragon'>\n"
    "      <set name='prey' ref='flag'/><wings>two</wings>\n"
    "      <override target='neck'><actor id='rider' class='P'/></override>\n"
    "    </actor>\n"
    "    <actor id='flag' name='Tent' class='P'><set name='link' ref='dragon'/></actor>\n"
    "  </actor>\n"
    "</scene>\n",
    NULL};

typedef struct Trial {
    Desk desk;
    Session session;
    uint64_t seed;
} Trial;

static json_t *problems_shown(Trial *trial) {
    return json_object_get(ask(&trial->desk, "project.problems", ""), "problems");
}

/* ---- What `troupe check` says of the saved files ---- */

static void expect_shown(void *user, const TrpDiagnostic *diagnostic) {
    Trial *trial = user;
    const json_t *shown = trial->session.chosen;
    const char *path = diagnostic->location.file ? diagnostic->location.file : "";
    size_t folder = strlen(trial->desk.scratch.folder) + 1;
    for (size_t i = 0; i < json_array_size(shown); i++) {
        const json_t *problem = json_array_get(shown, i);
        if (trp_text_is(trp_json_member(problem, "code", NULL), trp_code_name(diagnostic->code)) &&
            trp_text_is(trp_json_member(problem, "file", ""),
                        strlen(path) > folder ? path + folder : "") &&
            json_integer_value(json_object_get(problem, "line")) == diagnostic->location.line) {
            return;
        }
    }
    fail_msg("the editor did not show %s:%u: %s\nin %s", path, diagnostic->location.line,
             diagnostic->message, json_dumps(shown, JSON_INDENT(1)));
}

static void save_and_check(Trial *trial) {
    trial->session.chosen = problems_shown(trial);
    ask(&trial->desk, "project.save", "");
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){.log = {expect_shown, trial}});
    assert_true(trp_register_built_ins(registry) && village_register(registry) &&
                trp_project_open(registry, trial->desk.scratch.folder, NULL));
    bool is_sound = trp_project_check(registry, NULL);
    assert_int_equal(is_sound, !trp_first_error(trial->session.chosen, NULL));
    trp_registry_destroy(registry);
}

/* ---- Edits ---- */

static json_t *all_texts(Trial *trial) {
    json_t *texts = keep(&trial->session, json_object());
    TRP_EACH_ITEM (file, trial->desk.editor->files) {
        if ((*file)->draft) {
            const TrpBuffer *text = trp_file_text(trial->desk.editor, *file);
            json_object_set_new(texts, (*file)->path, json_string(trp_buffer_text(text)));
        }
    }
    return texts;
}

static void assert_texts_are(Trial *trial, json_t *expected) {
    json_t *found = all_texts(trial), *text;
    const char *path;
    json_object_foreach(expected, path, text) {
        assert_string_equal(trp_json_member(found, path, "no file"), json_string_value(text));
    }
    assert_int_equal(json_object_size(found), json_object_size(expected));
}

static void show_changed_texts(Trial *trial, const json_t *before) {
    json_t *now = all_texts(trial), *text;
    const char *path;
    json_object_foreach(now, path, text) {
        if (!json_equal(text, json_object_get(before, path))) {
            fprintf(stderr, "--- %s\n%s\n", path, json_string_value(text));
        }
    }
}

static bool is_refactoring(const char *method, const json_t *parameters) {
    if (trp_names_include("variable.change function.set event.set dispatcher.set", method)) {
        return json_object_get(parameters, "new_name") && !json_object_get(parameters, "type") &&
               !json_object_get(parameters, "min") && !json_object_get(parameters, "parameters") &&
               !json_object_get(parameters, "result");
    }
    return trp_names_include("member.rename member.forget object.make_prefab", method);
}

static size_t count_errors(const json_t *problems) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(problems); i++) {
        count += trp_problem_is_error(json_array_get(problems, i));
    }
    return count;
}

/* Only of one object, since references among several lead to one another's copies. */
static void assert_copy_is_alike(Trial *trial, const json_t *parameters, const json_t *result) {
    const json_t *originals = json_object_get(parameters, "addresses");
    const char *file = trp_json_member(parameters, "file", "");
    TrpBuffer original = {0}, copy = {0};
    if (json_array_size(originals) == 1) {
        describe_tree(&trial->desk, file, at(&trial->desk, originals, "0"), &original);
        describe_tree(&trial->desk, file, at(&trial->desk, result, "addresses.0"), &copy);
    }
    assert_same_lines(&original, &copy);
    trp_buffer_free(&original);
    trp_buffer_free(&copy);
}

/* False if it was refused. Most edits that break a graph are undone, so that scenes go on playing.
 */
static bool try_edit(Trial *trial, const char *method) {
    unsigned char recipe[64];
    for (size_t i = 0; i < sizeof recipe; i++) {
        recipe[i] = (unsigned char)random_below(&trial->seed, 256);
    }
    json_t *request = follow_recipe_for(&trial->session, method, recipe, sizeof recipe);
    if (!request) {
        fail_msg("%s has no recipe in recipes.c", method);
    }
    json_object_del(trial->session.parameters, "live");
    if (shows_requests) {
        json_dumpf(request, stderr, JSON_COMPACT);
        fputc('\n', stderr);
    }
    bool keeps_values = is_refactoring(method, trial->session.parameters);
    TrpBuffer scenes = keeps_values ? describe_scenes(&trial->desk) : (TrpBuffer){0};
    size_t errors = count_errors(problems_shown(trial));
    json_t *texts = all_texts(trial);
    uint64_t revision = trial->desk.editor->revision;
    const json_t *result = json_object_get(send_request(&trial->session, request), "result");
    if (shows_requests) {
        show_changed_texts(trial, texts);
    }
    bool breaks = count_errors(problems_shown(trial)) > errors;
    if (!result) {
        assert_texts_are(trial, texts);
    } else if (keeps_values) {
        assert_false(breaks);
        assert_scenes_are(&trial->desk, &scenes);
    } else if (strcmp(method, "object.duplicate") == 0) {
        assert_copy_is_alike(trial, trial->session.parameters, result);
    }
    bool is_own_step = revision != trial->desk.editor->revision &&
                       !json_object_get(trial->session.parameters, "gesture");
    json_t *outside_graphs =
        keep(&trial->session, trp_catalog_problems(trial->desk.editor, TRP_CHECK_SCENES));
    bool spoils_files = trp_first_error(outside_graphs, NULL) != NULL;
    if (spoils_files) {
        assert_string_equal(method, "file.reload"); /* which takes the disk as it is */
    }
    if (spoils_files || (is_own_step && random_below(&trial->seed, 20) < (breaks ? 19 : 2))) {
        ask(&trial->desk, "project.undo", "");
        assert_texts_are(trial, texts);
        fputs(shows_requests ? "undone\n" : "", stderr);
    }
    trp_buffer_free(&scenes);
    return result != NULL;
}

/* Refactorings get a third of the turns, and edits to trees, which give them work, another. */
static size_t choose_method(Trial *trial) {
    static const char *const favourites[] = {
        "member.rename object.make_prefab variable.change",
        "object.add object.reparent object.duplicate object.set", NULL};
    const char *among = favourites[random_below(&trial->seed, TRP_COUNT(favourites))];
    for (;;) {
        size_t index = random_below(&trial->seed, TRP_COUNT(methods));
        if (labels[index] && (!among || trp_names_include(among, methods[index]))) {
            return index;
        }
    }
}

static void undo_and_redo_all(Trial *trial, json_t *first_texts) {
    Desk *desk = &trial->desk;
    json_t *last_texts = all_texts(trial), *text;
    size_t steps = 0;
    for (; trp_history_label(desk->editor, false); steps++) {
        ask(desk, "project.undo", "");
    }
    assert_texts_are(trial, first_texts);
    ask(desk, "project.save", "");
    const char *path;
    json_object_foreach(last_texts, path, text) {
        const char *on_disk = scratch_read(&desk->scratch, path);
        assert_string_equal(on_disk ? on_disk : "no file",
                            trp_json_member(first_texts, path, "no file"));
    }
    for (; steps; steps--) {
        ask(desk, "project.redo", "");
    }
    assert_texts_are(trial, last_texts);
}

static void start_trial(Trial *trial, uint64_t seed) {
    *trial = (Trial){.seed = seed};
    village_open(&trial->desk, odd_files);
    desk_write_imported(&trial->desk, "Map.prefab",
                        "<!-- Imported from town.tmx --><prefab name='Map'><actor id='inn' "
                        "class='P'><set name='items'/></actor></prefab>");
    assert_true(trp_files_scan(trial->desk.editor));
    trial->desk.editor->seed = seed;
    trial->session = (Session){.editor = trial->desk.editor, .kept = trial->desk.kept};
}

/* Or the sessions would prove nothing of that method. */
TEST(the_recipe_of_every_edit_can_succeed) {
    enum { MOST_TRIES = 2000 };
    Trial trial;
    start_trial(&trial, 1);
    for (size_t i = 0; i < TRP_COUNT(methods); i++) {
        for (int tries = 0; labels[i] && !try_edit(&trial, methods[i]); tries++) {
            if (tries == MOST_TRIES) {
                fail_msg("%s is always refused", methods[i]);
            }
        }
        while (trp_history_move(trial.desk.editor, false)) {
        }
    }
    desk_close(&trial.desk);
}

static void run_session(uint64_t seed) {
    Trial trial;
    start_trial(&trial, seed);
    json_t *first_texts = all_texts(&trial);
    for (int i = 0; i < EDITS_IN_A_SESSION; i++) {
        const char *method = methods[choose_method(&trial)];
        for (int tries = 0; tries < TRIES_OF_AN_EDIT && !try_edit(&trial, method); tries++) {
        }
        if (random_below(&trial.seed, 12) == 0) {
            save_and_check(&trial);
        }
    }
    save_and_check(&trial);
    undo_and_redo_all(&trial, first_texts);
    assert_false(trial.session.was_out_of_memory);
    desk_close(&trial.desk);
}

TEST(random_edits_lose_nothing_and_hide_no_problem) {
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        print_message("seed %llu\n", (unsigned long long)seed);
        run_session(seed);
    }
}

int main(int count, char **arguments) {
    if (count > 1) {
        first_seed = strtoull(arguments[1], NULL, 10);
        last_seed = strtoull(arguments[count - 1], NULL, 10);
        shows_requests = count == 2;
        cmocka_set_test_filter("random_*");
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recipe_of_every_edit_can_succeed),
        cmocka_unit_test(random_edits_lose_nothing_and_hide_no_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
