/* Saving, undoing, the disk changing meanwhile, and staying inside the project. */
#include "desk.h"

#define SCENE "'file':'a.scene',"

static const char plain[] = "<scene>\n  <actor id=\"a\" class=\"Actor\"/>\n</scene>\n";

static void move(Desk *desk, const char *address, const char *position) {
    ask(desk, "object.set", SCENE "'address':'%s','property':'position','value':'%s'", address,
        position);
}

TEST(a_save_changes_only_the_lines_that_were_edited) {
#define HEAD "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<!-- top -->\r\n<scene >\r\n\r\n\r\n"
#define ODD "\t<future b='&#65;'>some <![CDATA[<raw>]]> text<i/></future>\r\n"
    Desk desk;
    desk_open(&desk, FILES("a.scene", HEAD
                           "\t<actor class = 'Actor'\r\n\t       id='a'><set value='1.0 2 3' "
                           "name='position' /></actor>\r\n" ODD
                           "\t<actor class=\"Actor\" id=\"b\" /> <!-- b -->\r\n"
                           "\t<actor id='c' class='Actor'></actor> <!-- c -->\r\n"
                           "\t<actor id='d' class='Actor' name='a > b'></actor >\r\n</scene>"));
    move(&desk, "a", "4 5 6");
    move(&desk, "b", "7 8 9");
    ask(&desk, "object.delete", SCENE "'addresses':['c']");
    ask(&desk, "object.rename", SCENE "'address':'d','name':'it\\u0027s'");
    ask(&desk, "project.save", "");
    assert_string_equal(
        scratch_read(&desk.scratch, "a.scene"), HEAD
        "\t<actor class = 'Actor'\r\n\t       id='a'><set value='4 5 6' name='position' "
        "/></actor>\r\n" ODD
        "\t<actor class=\"Actor\" id=\"b\">\r\n\t\t<set name=\"position\" value=\"7 8 9\"/>\r\n"
        "\t</actor> <!-- b -->\r\n"
        "\t<actor id='d' class='Actor' name='it&#39;s'></actor >\r\n</scene>");
    desk_close(&desk);
}

static void widen(TrpBuffer *wide, const char *text) {
    trp_buffer_append(wide, "\xFF\xFE", 2);
    for (; *text; text++) {
        trp_buffer_append(wide, (char[]){*text, 0}, 2);
    }
}

TEST(a_file_keeps_its_encoding) {
#define LATIN "<?xml version='1.0' encoding='ISO-8859-1'?>\n"
#define START \
    "<scene>\n <actor id='a' class='Actor' name='S\xFC" \
    "d'/>\n <actor id='b' class='Actor' name="
    Desk desk;
    TrpBuffer before = {0}, after = {0}, saved = {0};
    widen(&before, START "''/>\n</scene>");
    widen(&after, START "'&#233;'/>\n</scene>");
    desk_write(&desk, FILES("b.scene", LATIN START "''/>\n</scene>"));
    const char *path = scratch_write_bytes(&desk.scratch, "a.scene", before.data, before.length);
    desk_start(&desk, (TrpEditorOptions){0});
    ask(&desk, "object.rename", SCENE "'address':'b','name':'é'");
    ask(&desk, "object.rename", "'file':'b.scene','address':'b','name':'é'");
    assert_saved_project_is_sound(&desk);
    assert_string_equal(scratch_read(&desk.scratch, "b.scene"), LATIN START "'&#233;'/>\n</scene>");
    assert_true(trp_file_read(path, &saved, NULL));
    assert_int_equal(saved.length, after.length);
    assert_memory_equal(saved.data, after.data, after.length);
    trp_buffer_free(&before);
    trp_buffer_free(&after);
    trp_buffer_free(&saved);
    desk_close(&desk);
}

static void assert_text_is_the_document(Desk *desk, const char *path) {
    const char *text = text_of(desk, path);
    TrpDocument *read = trp_document_parse(path, text, strlen(text), NULL);
    assert_non_null(read);
    assert_true(trp_element_equal(
        read->top, trp_file_document(desk->editor, trp_file_named(desk->editor, path))->top));
    trp_document_free(read);
}

TEST(random_edits_are_undone_and_redone_to_the_byte) {
    enum { EDITS = 40 };
    for (uint64_t round = 1; round <= 12; round++) {
        uint64_t seed = round;
        Desk desk;
        desk_open_for_random_edits(&desk);
        const char *texts[EDITS + 1][RANDOM_FILES];
        size_t steps = 0;
        for (size_t edit = 0; edit <= EDITS; edit++) {
            uint64_t revision = desk.editor->revision;
            if (edit) {
                desk_edit_at_random(&desk, &seed);
            }
            bool is_step = revision != desk.editor->revision;
            steps += is_step;
            for (size_t i = 0; i < RANDOM_FILES; i++) {
                texts[steps][i] =
                    is_step || !edit ? text_of(&desk, random_files[i]) : texts[steps][i];
                assert_string_equal(text_of(&desk, random_files[i]), texts[steps][i]);
                assert_text_is_the_document(&desk, random_files[i]);
            }
        }
        assert_in_range(steps, 5, EDITS);
        for (size_t turn = 1; turn <= 2 * steps; turn++) {
            ask(&desk, turn <= steps ? "project.undo" : "project.redo", "");
            for (size_t i = 0; i < RANDOM_FILES; i++) {
                assert_string_equal(text_of(&desk, random_files[i]),
                                    texts[turn <= steps ? steps - turn : turn - steps][i]);
                assert_text_is_the_document(&desk, random_files[i]);
            }
            assert_true((trp_editor_unsaved(desk.editor) == 0) == (turn == steps));
        }
        assert_null(
            strstr(at(&desk, ask(&desk, "project.problems", ""), "problems.*.severity"), "error"));
        desk_close(&desk);
    }
}

TEST(undo_goes_back_past_a_save) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    ask(&desk, "file.create", "'kind':'scene','name':'b'");
    move(&desk, "a", "1 0 0");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "undo"), "Set position");
    assert_string_equal(at(&desk, ask(&desk, "project.save", ""), "saved.*"), "a.scene b.scene");
    ask(&desk, "project.undo", "");
    ask(&desk, "project.undo", "");
    desk_scan(&desk);
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "files.*.unsaved"), "true");
    ask(&desk, "project.save", "");
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), plain);
    desk_close(&desk);
}

TEST(a_file_changed_on_disk_is_never_overwritten_silently) {
    static const char theirs[] = "<scene>\n  <actor id=\"z\" class=\"Actor\"/>\n</scene>\n";
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain));
    move(&desk, "a", "1 0 0");
    ask(&desk, "file.create", "'kind':'scene','name':'b'");
    ask(&desk, "file.create", "'kind':'scene','name':'c'");
    scratch_write(&desk.scratch, "a.scene", theirs);
    scratch_write(&desk.scratch, "b.scene", theirs);
    json_t *response = desk_respond(&desk, "project.save", "");
    assert_string_equal(at(&desk, response, "error.code"), "2");
    assert_string_equal(at(&desk, response, "error.data.files.*"), "a.scene b.scene");
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), theirs);
    assert_null(scratch_read(&desk.scratch, "c.scene"));

    ask(&desk, "file.reload", "'file':'a.scene'");
    assert_string_equal(text_of(&desk, "a.scene"), theirs);
    ask(&desk, "project.undo", "");
    desk_scan(&desk);
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "files.*.conflict"),
                        "true true false");
    ask(&desk, "project.save", SCENE "'overwrite':true");
    assert_contains(scratch_read(&desk.scratch, "a.scene"), "1 0 0");
    assert_string_equal(scratch_read(&desk.scratch, "b.scene"), theirs);
    desk_close(&desk);
}

TEST(a_file_without_edits_follows_the_disk) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", plain, "b.scene", plain));
    move(&desk, "a", "1 0 0");
    ask(&desk, "project.save", "");
    scratch_write(&desk.scratch, "a.scene", "<scene><actor id='z' class='Actor'/></scene>");
    scratch_write(&desk.scratch, "new/C.prefab", "<prefab name='C'/>");
    scratch_delete(&desk.scratch, "b.scene");
    desk_scan(&desk);
    json_t *project = ask(&desk, "project.get", "");
    assert_string_equal(at(&desk, project, "files.*.path"), "a.scene new/C.prefab");
    assert_string_equal(at(&desk, project, "undo"), "Set position");
    assert_string_equal(at(&desk, ask(&desk, "outline.rows", SCENE "'first':1"), "rows.*.address"),
                        "z");
    desk_close(&desk);
}

TEST(a_broken_file_is_listed_as_a_problem_and_the_rest_can_be_edited) {
    Desk desk;
    desk_open(
        &desk,
        FILES(
            "Bad.prefab", "<prefab name='Bad'>\n<actor", "a.scene",
            "<scene>\n<actor id='a' class='Actor'>\n<set name='nope' value='1'/></actor></scene>"));
    json_t *problems = ask(&desk, "project.problems", "");
    assert_string_equal(at(&desk, problems, "problems.*.code"), "bad-xml unknown-property");
    assert_string_equal(at(&desk, problems, "problems.*.line"), "2 3");
    assert_string_equal(at(&desk, problems, "problems.1.address"), "a");
    assert_refused(&desk, TRP_BAD_XML, "outline.rows", "'file':'Bad.prefab'");
    assert_refused(&desk, TRP_BAD_XML, "play.start", "'file':'a.scene'");
    ask(&desk, "object.delete", SCENE "'addresses':['a']");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.code"),
                        "bad-xml");
    desk_close(&desk);
}

TEST(no_path_leads_outside_the_project) {
    Desk desk;
    desk_write(&desk,
               FILES("game/troupe.xml", "<project/>", "game/a.scene", plain, "game/sub/b.scene",
                     plain, "game/other/troupe.xml", "<project/>", "game2/secret.scene", plain));
    Scratch *scratch = &desk.scratch;
    scratch_link(scratch, "game/out", "../game2");
    scratch_link(scratch, "game/link.scene", "../game2/secret.scene");
    scratch_link(scratch, "game/dangling.scene", "../game2/new.scene");
    desk_start(&desk, (TrpEditorOptions){.path = scratch_path(scratch, "game/sub/b.scene")});
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "named"), "sub/b.scene");
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "files.*.path"),
                        "a.scene sub/b.scene");
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems.*.code"),
                        "forbidden forbidden");
    const char *paths[] = {"../game2/secret.scene", "out/secret.scene", "link.scene",
                           scratch_path(scratch, "game2/secret.scene")};
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        assert_refused(&desk, TRP_READ_FAILED, "file.text", "'file':'%s'", paths[i]);
    }
    const char *folders[] = {"..",   "sub/../..", "out",     "out/deeper",
                             ".git", "other",     "..\\\\x", scratch->folder};
    for (size_t i = 0; i < TRP_COUNT(folders); i++) {
        assert_refused(&desk, TRP_FORBIDDEN, "file.create",
                       "'kind':'scene','name':'x','folder':'%s'", folders[i]);
    }
    assert_refused(&desk, TRP_BAD_ID, "file.create", "'kind':'scene','name':'../x'");
    assert_refused(&desk, TRP_FORBIDDEN, "file.create", "'kind':'scene','name':'dangling'");

    /* A link that appears after the file was opened. */
    move(&desk, "a", "1 0 0");
    scratch_delete(scratch, "game/a.scene");
    scratch_link(scratch, "game/a.scene", "../game2/secret.scene");
    assert_refused(&desk, TRP_FORBIDDEN, "project.save", "'overwrite':true");
    assert_refused(&desk, TRP_FORBIDDEN, "file.reload", "'file':'a.scene'");
    assert_string_equal(scratch_read(scratch, "game2/secret.scene"), plain);
    desk_close(&desk);
}
TEST(setting_many_parts_of_an_instance_takes_memory_in_proportion) {
    enum { PARTS = 500 };
    static const char scene[] = "<scene>\n  <actor id=\"town\" class=\"Town\"/>\n</scene>\n";
    TrpBuffer prefab = {0}, addresses = {0};
    trp_buffer_append_text(&prefab, "<prefab name='Town'>");
    for (int i = 0; i < PARTS; i++) {
        trp_buffer_format(&prefab, "<actor id='a%d' class='Actor'/>", i);
        trp_buffer_format(&addresses, "%s'town/a%d'", i ? "," : "", i);
    }
    trp_buffer_append_text(&prefab, "</prefab>");
    Desk desk;
    desk_open(&desk, FILES("Town.prefab", prefab.data, "a.scene", scene));
    ask(&desk, "outline.rows", "'file':'a.scene'");
    size_t before = desk.probe.bytes;
    ask(&desk, "object.set", "'file':'a.scene','addresses':[%s],'property':'scale','value':'2 2 2'",
        addresses.data);
    assert_in_range(desk.probe.bytes - before, 1, PARTS * 1000);
    const char *edited = text_of(&desk, "a.scene");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "a.scene"), scene);
    assert_string_equal(detail(&desk, "a.scene", "town/a77", "scale", "value"), "1 1 1");
    ask(&desk, "project.redo", "");
    assert_string_equal(text_of(&desk, "a.scene"), edited);
    assert_string_equal(detail(&desk, "a.scene", "town/a77", "scale", "value"), "2 2 2");
    trp_buffer_free(&prefab);
    trp_buffer_free(&addresses);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_changes_only_the_lines_that_were_edited),
        cmocka_unit_test(a_file_keeps_its_encoding),
        cmocka_unit_test(random_edits_are_undone_and_redone_to_the_byte),
        cmocka_unit_test(undo_goes_back_past_a_save),
        cmocka_unit_test(a_file_changed_on_disk_is_never_overwritten_silently),
        cmocka_unit_test(a_file_without_edits_follows_the_disk),
        cmocka_unit_test(a_broken_file_is_listed_as_a_problem_and_the_rest_can_be_edited),
        cmocka_unit_test(no_path_leads_outside_the_project),
        cmocka_unit_test(setting_many_parts_of_an_instance_takes_memory_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
