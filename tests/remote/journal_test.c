/* Unsaved edits outlast the editor, however it ends. */
#include "desk.h"

#include "remote/element_log.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

#ifdef _WIN32
#define STATE_VARIABLE "LOCALAPPDATA"
#else
#include <sys/wait.h>
#include <unistd.h>
#define STATE_VARIABLE "XDG_STATE_HOME"
#endif

#define NAMED(name) "<scene>\r\n\t<actor class='Actor' id='a' name='" name "'/>\r\n</scene>"

static void name_it(Desk *desk, const char *file, const char *name) {
    ask(desk, "object.rename", "'file':'%s','address':'a','name':'%s'", file, name);
}

static const char *project(Desk *desk, const char *path) {
    return at(desk, ask(desk, "project.get", ""), path);
}

static void restart(Desk *desk) {
    trp_editor_stop(desk->editor);
    desk_start(desk, (TrpEditorOptions){0});
}

static bool note_journal(void *user, const char *name, bool is_folder) {
    if (!is_folder && trp_path_has_extension(name, ".journal")) {
        trp_buffer_format(user, ".troupe/%s", name);
    }
    return true;
}

/* The path of the one journal, in the scratch folder. */
static const char *find_journal(Desk *desk) {
    TrpBuffer name = {0};
    assert_true(
        trp_folder_list(scratch_path(&desk->scratch, ".troupe"), note_journal, &name, NULL));
    const char *path = scratch_path(&desk->scratch, trp_buffer_text(&name));
    trp_buffer_free(&name);
    return path;
}

static TrpBuffer read_journal(Desk *desk) {
    TrpBuffer bytes = {0};
    assert_true(trp_file_read(find_journal(desk), &bytes, NULL));
    return bytes;
}

static size_t journal_size(Desk *desk) {
    TrpBuffer bytes = read_journal(desk);
    size_t size = bytes.length;
    trp_buffer_free(&bytes);
    return size;
}

TEST(a_killed_editor_loses_no_edit_that_it_answered) {
#ifdef _WIN32
    skip(); /* it forks */
#else
    Desk desk;
    desk_write(&desk, FILES("a.scene", NAMED("A"), "B.scene", NAMED("B")));
    pid_t child = fork();
    if (!child) {
        desk_start(&desk, (TrpEditorOptions){0});
        name_it(&desk, "a.scene", "Mine");
        ask(&desk, "file.create", "'kind':'prefab','name':'New','folder':'föö'");
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_string_equal(scratch_read(&desk.scratch, ".troupe/.gitignore"), "*\n");
    desk_start(&desk, (TrpEditorOptions){0});
    restart(&desk);
    assert_string_equal(project(&desk, "journal"),
                        "{\"recovered\":2,\"failure\":null,\"notice\":null}");
    assert_string_equal(project(&desk, "files.*.unsaved"), "false true true");
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), NAMED("A"));
    assert_saved_project_is_sound(&desk);
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), NAMED("Mine"));
    assert_contains(scratch_read(&desk.scratch, "föö/New.prefab"), "New");
    assert_int_equal(trp_path_kind(scratch_path(&desk.scratch, ".troupe"), NULL), TRP_PATH_MISSING);
    desk_close(&desk);
#endif
}

/* Every file that is listed, with its text and whether it is saved. */
static void describe_project(Desk *desk, TrpBuffer *text) {
    json_t *answer = ask(desk, "project.get", ""), *files = json_object_get(answer, "files");
    trp_buffer_append_text(text, at(desk, answer, "removed"));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *path = at(desk, json_array_get(files, i), "path");
        trp_buffer_format(text, "%s %s\n%s", path, at(desk, json_array_get(files, i), "conflict"),
                          text_of(desk, path));
    }
}

TEST(random_edits_undos_and_saves_come_back_to_the_byte) {
    for (uint64_t round = 1; round <= 15; round++) {
        uint64_t seed = round;
        Desk desk;
        desk_open_for_random_edits(&desk);
        for (int run = 0; run < 2; run++) {
            for (int edit = 0; edit < 40; edit++) {
                static const char *const others[] = {"project.undo", "project.undo", "project.undo",
                                                     "project.redo", "project.save", "file.reload"};
                uint32_t choice = random_below(&seed, 20);
                if (choice < TRP_COUNT(others)) {
                    ask_and_agree(&desk, others[choice],
                                  random_files[random_below(&seed, RANDOM_FILES)]);
                } else {
                    desk_edit_at_random(&desk, &seed);
                }
            }
            TrpBuffer before = {0}, after = {0};
            desk_scan(&desk);
            describe_project(&desk, &before);
            restart(&desk);
            describe_project(&desk, &after);
            assert_string_equal(after.data, before.data);
            assert_string_equal(project(&desk, "journal.notice"), "null");
            trp_buffer_free(&before);
            trp_buffer_free(&after);
        }
        desk_close(&desk);
    }
}

/* Stops the editor, and starts it on this journal alone. */
static void start_on(Desk *desk, const char *bytes, size_t length) {
    desk_respond(desk, "file.reload", "'file':'a.scene'");
    trp_editor_stop(desk->editor);
    scratch_write_bytes(&desk->scratch, ".troupe/left.journal", bytes, length);
    desk_start(desk, (TrpEditorOptions){0});
}

TEST(a_journal_that_is_cut_short_or_damaged_gives_its_whole_records) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A")));
    name_it(&desk, "a.scene", "One");
    size_t first = journal_size(&desk);
    name_it(&desk, "a.scene", "Two");
    TrpBuffer bytes = read_journal(&desk);
    for (size_t length = bytes.length % 7; length <= bytes.length; length += 7) {
        start_on(&desk, bytes.data, length);
        assert_string_equal(text_of(&desk, "a.scene"), length < first          ? NAMED("A")
                                                       : length < bytes.length ? NAMED("One")
                                                                               : NAMED("Two"));
        assert_string_equal(project(&desk, "journal.notice"), "null");
    }
    bytes.data[bytes.length - 9] ^= 1;
    start_on(&desk, bytes.data, bytes.length);
    assert_string_equal(text_of(&desk, "a.scene"), NAMED("One"));
    assert_contains(project(&desk, "journal.notice"), "left.journal.damaged");
    assert_non_null(scratch_read(&desk.scratch, ".troupe/left.journal.damaged"));
    start_on(&desk, "troupe journal 2\n", 17);
    assert_contains(project(&desk, "journal.notice"), "version");
    assert_non_null(scratch_read(&desk.scratch, ".troupe/left.journal"));
    trp_buffer_free(&bytes);
    desk_close(&desk);
}

TEST(a_journal_names_only_the_projects_files_and_only_trees) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A")));
    const char *paths[] = {"../x.scene", "/x.scene", ".git/x.scene", "x.c", "b/../../x.scene", ""};
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        TrpBuffer json = {0}, bytes = {0};
        trp_buffer_format(&json, "[{\"path\":\"%s\",\"disk\":\"0\",\"basis\":1,\"elements\":[]}]\n",
                          paths[i]);
        trp_buffer_format(&bytes, "troupe journal 1\n%zu %llu\n%sx", json.length + 1,
                          (unsigned long long)trp_hash("x", 1, trp_hash(json.data, json.length, 0)),
                          json.data);
        start_on(&desk, bytes.data, bytes.length);
        assert_int_equal(trp_editor_unsaved(desk.editor), 0);
        assert_contains(project(&desk, "journal.notice"), "damaged");
        trp_buffer_free(&json);
        trp_buffer_free(&bytes);
    }
    const char *wrong[] = {"[[2,1,0,0,[]]]",
                           "[[2,0,2,0,[]]]",
                           "[[2,9,0,0,[]]]",
                           "[[9,0,0,0,[]]]",
                           "[[0,0,0,0,[]]]",
                           "[[2,0,0,0,[\"id\"]]]",
                           "[[3,0,0,0,[],9,\"x\",0,0]]"};
    TrpBuffer basis = {0};
    trp_buffer_append_text(&basis, NAMED("A"));
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        TrpBuffer text = {0};
        json_t *states = json_loads(wrong[i], 0, NULL);
        assert_false(trp_element_log_replay(
            &basis, states, &(TrpFileOptions){.log = trp_quiet_log(&(bool){false})}, &text));
        json_decref(states);
        trp_buffer_free(&text);
    }
    trp_buffer_free(&basis);
    desk_close(&desk);
}

TEST(what_happened_on_disk_between_two_runs_is_a_conflict) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A"), "b.scene", NAMED("B"), "c.scene", NAMED("C"),
                           "d.scene", NAMED("D")));
    const char *files[] = {"a.scene", "b.scene", "c.scene", "d.scene"};
    for (size_t i = 0; i < TRP_COUNT(files); i++) {
        name_it(&desk, files[i], "Mine");
    }
    scratch_rename(&desk.scratch, "d.scene", "e.scene");
    desk_scan(&desk);
    trp_editor_stop(desk.editor);
    scratch_write(&desk.scratch, "a.scene", NAMED("Theirs"));
    scratch_delete(&desk.scratch, "b.scene");
    scratch_write(&desk.scratch, "c.scene", NAMED("Mine"));
    desk_start(&desk, (TrpEditorOptions){0});
    assert_string_equal(project(&desk, "files.*.path"), "a.scene b.scene c.scene e.scene");
    assert_string_equal(project(&desk, "files.*.unsaved"), "true true false true");
    assert_string_equal(project(&desk, "files.*.conflict"), "true true false false");
    assert_string_equal(project(&desk, "files.*.missing"), "false true false false");
    assert_string_equal(text_of(&desk, "a.scene"), NAMED("Mine"));
    assert_string_equal(text_of(&desk, "b.scene"), NAMED("Mine"));
    desk_close(&desk);
}

TEST(two_editors_on_one_project_keep_their_edits_apart) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A"), "b.scene", NAMED("B")));
    TrpEditor *editors[3];
    for (size_t i = 0; i < TRP_COUNT(editors); i++) {
        if (i) {
            desk_start(&desk, (TrpEditorOptions){0});
        }
        assert_int_equal(trp_editor_unsaved(editors[i] = desk.editor), 0);
        name_it(&desk, i < 2 ? "a.scene" : "b.scene", i ? "Second" : "First");
    }
    for (size_t i = 0; i < TRP_COUNT(editors); i++) {
        trp_editor_stop(editors[i]);
    }
    desk_start(&desk, (TrpEditorOptions){0});
    assert_string_equal(text_of(&desk, "b.scene"), NAMED("Second"));
    assert_contains(project(&desk, "journal.notice"), "a.scene");
    bool has_first = strcmp(text_of(&desk, "a.scene"), NAMED("First")) == 0;
    ask(&desk, "project.save", "");
    restart(&desk);
    assert_string_equal(text_of(&desk, "a.scene"), has_first ? NAMED("Second") : NAMED("First"));
    assert_string_equal(project(&desk, "files.*.conflict"), "true false");
    desk_close(&desk);
}

/* Permissions do not stop root, so a file stands where each folder would go. */
TEST(a_project_that_cannot_hold_the_journal_uses_the_users_folder_or_says_so) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", (NAMED("A")), ".troupe", "", ".state", ""));
    assert_int_equal(uv_os_setenv(STATE_VARIABLE, scratch_path(&desk.scratch, ".state")), 0);
    name_it(&desk, "a.scene", "One");
    assert_false(trp_editor_keeps_unsaved(desk.editor));
    assert_contains(project(&desk, "journal.failure"), "directory");
    scratch_delete(&desk.scratch, ".state");
    name_it(&desk, "a.scene", "Two");
    assert_true(trp_editor_keeps_unsaved(desk.editor));
    restart(&desk);
    assert_string_equal(text_of(&desk, "a.scene"), NAMED("Two"));
    desk_close(&desk);
}

TEST(a_journal_that_is_deleted_is_written_again) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A"), "b.scene", NAMED("B")));
    name_it(&desk, "a.scene", "One");
    scratch_rename(&desk.scratch, ".troupe", ".trash");
    name_it(&desk, "b.scene", "Two");
    restart(&desk);
    assert_string_equal(text_of(&desk, "a.scene"), NAMED("One"));
    desk_close(&desk);
}

TEST(an_edit_costs_the_journal_no_more_in_a_large_scene) {
    TrpBuffer scene = {0};
    trp_buffer_append_text(&scene, "<scene>\n");
    for (int i = 0; i < 5000; i++) {
        trp_buffer_format(&scene, "<actor id='a%d' class='Actor'/>\n", i);
    }
    trp_buffer_append_text(&scene, "<actor id='a' class='Actor'/></scene>\n");
    Desk desk;
    desk_open(&desk, FILES("a.scene", scene.data));
    name_it(&desk, "a.scene", "One");
    size_t size = journal_size(&desk);
    assert_in_range(size, scene.length, scene.length + 300);
    ask(&desk, "object.duplicate", "'file':'a.scene','addresses':['a77']");
    ask(&desk, "object.set", "'file':'a.scene','address':'a9','property':'scale','value':'2 2 2'");
    assert_in_range(journal_size(&desk) - size, 1, 800);
    trp_buffer_free(&scene);
    desk_close(&desk);
}

TEST(a_long_run_of_edits_does_not_grow_the_journal_for_ever) {
    enum { LENGTH = 200000 };
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A")));
    for (int i = 0; i < 30; i++) {
        ask(&desk, "object.rename", "'file':'a.scene','address':'a','name':'%0*d'", LENGTH, i);
    }
    assert_in_range(journal_size(&desk), LENGTH, 20 * LENGTH);
    restart(&desk);
    assert_contains(text_of(&desk, "a.scene"), "0029'");
    desk_close(&desk);
}

TEST(a_start_that_runs_out_of_memory_leaves_the_journal_for_the_next) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", NAMED("A")));
    name_it(&desk, "a.scene", "Mine");
    ask(&desk, "file.create", "'kind':'scene','name':'b','folder':'sub'");
    for (size_t failing = 1, made = 1; failing <= made; failing++) {
        trp_editor_stop(desk.editor);
        assert_int_equal(desk.probe.bytes, 0);
        desk.probe = (Probe){.fail_at = failing};
        desk.editor =
            trp_editor_create(&(TrpEditorOptions){.path = desk.scratch.folder,
                                                  .allocator = probe_allocator(&desk.probe),
                                                  .log = probe_log(&desk.probe)});
        desk.probe.fail_at = 0;
        assert_true(!desk.editor || trp_editor_unsaved(desk.editor) == 2);
        made = desk.probe.allocations >= failing ? failing + 1 : 0;
    }
    assert_string_equal(text_of(&desk, "a.scene"), NAMED("Mine"));
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_editor_loses_no_edit_that_it_answered),
        cmocka_unit_test(random_edits_undos_and_saves_come_back_to_the_byte),
        cmocka_unit_test(a_journal_that_is_cut_short_or_damaged_gives_its_whole_records),
        cmocka_unit_test(a_journal_names_only_the_projects_files_and_only_trees),
        cmocka_unit_test(what_happened_on_disk_between_two_runs_is_a_conflict),
        cmocka_unit_test(two_editors_on_one_project_keep_their_edits_apart),
        cmocka_unit_test(a_project_that_cannot_hold_the_journal_uses_the_users_folder_or_says_so),
        cmocka_unit_test(a_journal_that_is_deleted_is_written_again),
        cmocka_unit_test(an_edit_costs_the_journal_no_more_in_a_large_scene),
        cmocka_unit_test(a_long_run_of_edits_does_not_grow_the_journal_for_ever),
        cmocka_unit_test(a_start_that_runs_out_of_memory_leaves_the_journal_for_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
