/* Renaming classes, types and tags, and moving and deleting files. */
#include "village.h"

#include <troupe/import.h>

#define assert_no_problems(desk) \
    assert_string_equal(at(desk, ask(desk, "project.problems", ""), "problems"), "[]")
#define paths_of(desk) at(desk, ask(desk, "project.get", ""), "files.*.path")

static bool is_on_disk(const Desk *desk, const char *file) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", desk->scratch.folder, file);
    return trp_path_kind(path, NULL) == TRP_PATH_FILE;
}

static json_t *rename_root(Desk *desk, const char *file, const char *name) {
    return ask(desk, "member.rename", "'file':'%s','kind':'file','new_name':'%s'", file, name);
}

static void move(Desk *desk, const char *file, const char *to) {
    ask(desk, "file.move", "'moves':[{'file':'%s','to':'%s'}]", file, to);
}

TEST(renaming_classes_leaves_every_scene_as_it_was_and_is_undone_to_the_byte) {
    Desk desk;
    village_open(&desk, NULL);
    TrpBuffer scenes = describe_scenes(&desk);
    rename_root(&desk, "kinds/Big.prefab", "Giant");
    rename_root(&desk, "Usable.interface", "Tool");
    assert_scenes_are(&desk, &scenes);
    assert_string_equal(at(&desk, rename_root(&desk, "P.prefab", "Person"), "file"),
                        "Person.prefab");
    assert_contains(text_of(&desk, "Person.prefab"), "was=\"P\"");
    assert_contains(text_of(&desk, "Mayor.prefab"), "class='Person'><set name='score' value='8'/>");
    assert_no_problems(&desk);
    assert_saved_project_is_sound(&desk);
    assert_true(is_on_disk(&desk, "kinds/Giant.prefab") && !is_on_disk(&desk, "kinds/Big.prefab"));
    for (int i = 0; i < 3; i++) {
        ask(&desk, "project.undo", "");
    }
    for (const char *const *file = village_files; *file; file += 2) {
        assert_string_equal(text_of(&desk, file[0]), file[1]);
    }
    assert_saved_project_is_sound(&desk);
    assert_true(!is_on_disk(&desk, "kinds/Giant.prefab") && is_on_disk(&desk, "kinds/Big.prefab"));
    ask(&desk, "project.redo", "");
    assert_saved_project_is_sound(&desk);
    assert_true(is_on_disk(&desk, "kinds/Giant.prefab") && !is_on_disk(&desk, "kinds/Big.prefab"));
    trp_buffer_free(&scenes);
    desk_close(&desk);
}

static const char *const game_files[] = {
    "troupe.xml",
    "<project start='./cave.scene'/>\n",
    "game.tags",
    "<tags><tag name='Status.Hot'/><tag name='Status.Hot.Very'/><tag name='Other'/></tags>",
    "Gem.prefab",
    "<prefab name='Gem'><component id='glow' class='BoxShape'/></prefab>",
    "Chest.prefab",
    "<prefab name='Chest'>\r\n"
    "\t<var name='loot' type='class:Gem[]'><item value='Gem'/></var>\r\n"
    "\t<var name='label' type='string' value='Gem'/>\r\n"
    "\t<var name='next' type='scene' value='cave.scene'/>\r\n"
    "\t<var name='when' type='query' value='all(Status.Hot, none(\"status.hot.very\", "
    "Other))'/>\r\n"
    "\t<function name='pick' result='class:Gem'><parameter name='like' "
    "type='ref:Gem'/></function>\r\n"
    "\t<graph><var name='kind' type='class:Actor' value='Gem'/>\r\n"
    "\t<node id='pick' type='event' name='pick'/><node id='kind' type='get' name='kind'/>\r\n"
    "\t<node id='which' type='switch'/><node id='give' type='return'><set name='result' "
    "value='Gem'/></node>\r\n"
    "\t<wire from='pick.then' to='which.exec'/><wire from='kind.value' to='which.value'/>\r\n"
    "\t<wire from='which.Gem' to='give.exec'/></graph>\r\n"
    "</prefab>\r\n",
    "cave.scene",
    ("<scene><actor id='gem' name='Gem' class='Gem'><override target='glow'><set name='enabled' "
     "value='false'/></override>"
     "<set name='tags'><item value='Status.Hot.Very'/></set></actor></scene>"),
    NULL};

TEST(a_class_is_renamed_in_types_values_and_cases_but_not_in_text) {
    Desk desk;
    desk_open(&desk, game_files);
    json_t *uses = ask(&desk, "member.uses", "'file':'Gem.prefab','kind':'file'");
    assert_int_equal(json_array_size(json_object_get(uses, "uses")), 8);
    rename_root(&desk, "Gem.prefab", "Jewel");
    const char *chest = text_of(&desk, "Chest.prefab");
    assert_contains(chest,
                    "\t<var name='loot' type='class:Jewel[]'><item value='Jewel'/></var>\r\n");
    assert_contains(chest, "type='string' value='Gem'");
    assert_contains(chest, "from='which.Jewel'");
    assert_contains(text_of(&desk, "cave.scene"), "name='Gem' class='Jewel'");
    assert_no_problems(&desk);
    static const char *const taken[] = {"Gem", "Jewel", "Actor", "BoxShape"};
    for (size_t i = 0; i < TRP_COUNT(taken); i++) {
        assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                       "'file':'Chest.prefab','kind':'file','new_name':'%s'", taken[i]);
    }
    assert_refused(&desk, TRP_DUPLICATE_NAME, "file.create", "'kind':'prefab','name':'Gem'");
    rename_root(&desk, "Jewel.prefab", "Gem");
    assert_contains(text_of(&desk, "Gem.prefab"), "was=\"Jewel\"");
    desk_close(&desk);
}

TEST(a_tag_is_renamed_with_those_under_it) {
    Desk desk;
    desk_open(&desk, game_files);
    ask(&desk, "member.rename",
        "'file':'game.tags','kind':'tag','name':'Status.Hot','new_name':'Heat'");
    assert_contains(text_of(&desk, "Chest.prefab"), "all(Heat, none(");
    assert_contains(text_of(&desk, "cave.scene"), "<item value='Heat.Very'/>");
    assert_contains(text_of(&desk, "game.tags"), "from=\"Status.Hot.Very\" to=\"Heat.Very\"");
    assert_no_problems(&desk);
    ask(&desk, "member.rename",
        "'file':'game.tags','kind':'tag','name':'Heat','new_name':'Status.Hot'");
    assert_no_problems(&desk);
    assert_refused(&desk, TRP_DUPLICATE_NAME, "member.rename",
                   "'file':'game.tags','kind':'tag','name':'Other','new_name':'status.hot'");
    assert_refused(&desk, TRP_CYCLE, "member.rename",
                   "'file':'game.tags','kind':'tag','name':'Other','new_name':'Other.One'");
    desk_close(&desk);
}

TEST(an_id_is_changed_in_every_address) {
    Desk desk;
    desk_open(&desk, game_files);
    ask(&desk, "member.rename",
        "'file':'Gem.prefab','kind':'object','name':'glow','new_name':'box'");
    assert_contains(text_of(&desk, "Gem.prefab"), "was=\"glow\"");
    assert_contains(text_of(&desk, "cave.scene"), "target='box'");
    assert_no_problems(&desk);
    desk_close(&desk);
}

TEST(paths_follow_a_moved_scene) {
    Desk desk;
    desk_open(&desk, game_files);
    move(&desk, "cave.scene", "levels/deep cave.scene");
    assert_contains(text_of(&desk, "troupe.xml"), "start='levels/deep cave.scene'");
    ask(&desk, "project.save", "'file':'levels/deep cave.scene'");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    move(&desk, "levels/deep cave.scene", "a.scene");
    move(&desk, "a.scene", "b.scene");
    assert_contains(text_of(&desk, "b.scene"), "was=\"cave.scene levels/deep cave.scene\"");
    assert_contains(text_of(&desk, "Chest.prefab"), "value='b.scene'");
    assert_true(trp_scene_exists(trp_catalog_registry(desk.editor), "levels/deep cave.scene"));
    assert_refused(&desk, TRP_DUPLICATE_NAME, "file.create", "'kind':'scene','name':'cave'");
    ask(&desk, "file.create", "'kind':'scene','name':'other'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "file.move",
                   "'moves':[{'file':'other.scene','to':'cave.scene'}]");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_move_stays_in_the_project_and_is_whole_or_not_at_all) {
    static const char *const wrong[] = {
        "../Gem.prefab", "/tmp/Gem.prefab",  ".git/Gem.prefab", "Gem.scene",
        "Chest.prefab",  "a/../Gem2.prefab", "out/Gem.prefab",  "",
        "Aux.prefab",    "nul/Gem.prefab",   "Gem?.prefab",     "a./Gem.prefab",
        "a /Gem.prefab", "C:Gem.prefab",     "..\\\\Gem.prefab"};
    Desk desk;
    Scratch outside = scratch_create();
    desk_open(&desk, game_files);
    if (PLATFORM_HAS_LINKS) {
        scratch_link(&desk.scratch, "out", outside.folder);
    } else {
        scratch_write(&desk.scratch, "out/troupe.xml", "<project/>");
    }
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        json_t *response = desk_respond(
            &desk, "file.move",
            "'moves':[{'file':'cave.scene','to':'b.scene'},{'file':'Gem.prefab','to':'%s'}]",
            wrong[i]);
        assert_string_equal(at(&desk, response, "error.code"), "1");
        assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    }
    assert_refused(&desk, TRP_FORBIDDEN, "file.delete", "'files':['troupe.xml']");

    /* A file stands where the last one's folder should be, so the save fails halfway. */
    ask(&desk, "file.move",
        "'moves':[{'file':'Gem.prefab','to':'Stone.prefab'},{'file':'cave.scene','to':'levels/"
        "cave.scene'}]");
    scratch_write(&desk.scratch, "levels", "");
    assert_non_null(json_object_get(desk_respond(&desk, "project.save", ""), "error"));
    assert_true(is_on_disk(&desk, "Gem.prefab") && !is_on_disk(&desk, "Stone.prefab"));
    scratch_delete(&desk.scratch, "levels");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
    scratch_remove(&outside);
}

#ifdef _WIN32
/* Elsewhere these are two files. */
TEST(names_that_differ_in_case_never_overwrite_each_other) {
    Desk desk;
    desk_open(&desk, FILES("a.scene", "<scene/>"));
    ask(&desk, "file.create", "'kind':'scene','name':'New'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "file.create", "'kind':'scene','name':'NEW'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "file.create", "'kind':'scene','name':'A'");
    ask(&desk, "file.move", "'moves':[{'file':'a.scene','to':'b.scene'}]");
    ask(&desk, "project.save", "");
    ask(&desk, "file.move", "'moves':[{'file':'b.scene','to':'A.scene'}]");
    ask(&desk, "project.save", "");
    ask(&desk, "project.undo", "");
    ask(&desk, "project.undo", "");
    ask(&desk, "project.save", "'overwrite':true");
    desk_scan(&desk);
    assert_string_equal(at(&desk, ask(&desk, "project.get", ""), "files.*.kind"), "scene scene");
    assert_string_equal(scratch_read(&desk.scratch, "a.scene"), "<scene/>");
    desk_close(&desk);
}

TEST(windows_spellings_are_neither_imported_nor_uploaded) {
    static const char *const paths[] = {"..\\\\a.tmx", "C:a.tmx", "con.tmx", "a.scene:a.tmx",
                                        "x./a.tmx"};
    Desk desk;
    desk_open(&desk, FILES("a.scene", "<scene/>"));
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        assert_refused(&desk, TRP_FORBIDDEN, "import.run", "'source':'%s','file':'A.prefab'",
                       paths[i]);
        assert_refused(&desk, TRP_FORBIDDEN, "import.upload",
                       "'folder':'','name':'%s','offset':0,'size':1,'data':'QQ=='", paths[i]);
    }
    desk_close(&desk);
}
#endif

TEST(discarding_either_end_of_a_move_takes_all_of_it_back) {
    static const char *const ends[] = {"Jewel.prefab", "Gem.prefab", "cave.scene"};
    for (size_t i = 0; i < 2 * TRP_COUNT(ends); i++) {
        Desk desk;
        desk_open(&desk, game_files);
        rename_root(&desk, "Gem.prefab", "Jewel");
        if (i % 2) {
            ask(&desk, "variable.add", "'file':'Jewel.prefab','name':'worth','type':'int'");
        }
        ask_and_agree(&desk, "file.reload", ends[i / 2]);
        assert_string_equal(paths_of(&desk), "Chest.prefab Gem.prefab cave.scene game.tags");
        assert_int_equal(trp_editor_unsaved(desk.editor), 0);
        desk_close(&desk);
    }
}

TEST(an_unsaved_move_outlasts_the_editor) {
    Desk desk;
    desk_open(&desk, game_files);
    rename_root(&desk, "Gem.prefab", "Jewel");
    trp_editor_stop(desk.editor);
    desk_start(&desk, (TrpEditorOptions){0});
    assert_string_equal(paths_of(&desk), "Chest.prefab Jewel.prefab cave.scene game.tags");
    assert_saved_project_is_sound(&desk);
    assert_false(is_on_disk(&desk, "Gem.prefab"));
    desk_close(&desk);
}

TEST(deleting_a_file_names_what_still_uses_it_and_can_be_undone_after_a_save) {
    Desk desk;
    desk_open(&desk, game_files);
    json_t *result = ask(&desk, "file.delete", "'files':['cave.scene']");
    assert_string_equal(at(&desk, result, "notes.*.file"), "troupe.xml Chest.prefab");
    assert_true(is_on_disk(&desk, "cave.scene"));
    ask(&desk, "project.save", "");
    assert_false(is_on_disk(&desk, "cave.scene"));
    ask(&desk, "project.undo", "");
    assert_saved_project_is_sound(&desk);
    assert_string_equal(text_of(&desk, "cave.scene"), game_files[9]);
    desk_close(&desk);
}

/* ---- Imports ---- */

static const char map[] =
    "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
    "<tileset firstgid='1' source='ground.tsx'/><objectgroup id='1'><object id='1' type='Gem'>"
    "<properties><property name='worth' type='int' value='3'/><property name='sound' type='file' "
    "value='ground.tsx'/>"
    "<property name='icon' type='file' value='gem.png'/></properties></object></objectgroup></map>";
static const char tileset[] =
    "<tileset name='ground' tilewidth='8' tileheight='8' tilecount='1' columns='1'>"
    "<image source='ground.png' width='8' height='8'/></tileset>";

/* It is what `troupe check` tests: an import from the disk would change nothing. */
static void assert_imports_are_fresh(Desk *desk) {
    Probe probe = {0};
    assert_saved_project_is_sound(desk);
    TrpRegistry *registry = trp_registry_create(NULL);
    assert_true(trp_project_open(registry, desk->scratch.folder, NULL));
    bool is_fresh = trp_import_check(registry, desk->scratch.folder,
                                     &(TrpFileOptions){.log = probe_log(&probe)});
    trp_registry_destroy(registry);
    assert_quiet(&probe);
    assert_true(is_fresh);
}

TEST(an_import_stays_fresh_through_renames_and_moves) {
    Desk desk;
    desk_open(&desk, FILES("art/town.tmx", map, "art/ground.tsx", tileset, "Gem.prefab",
                           ("<prefab name='Gem'><var name='worth' type='int'/><var name='sound' "
                            "type='string'/></prefab>")));
    assert_string_equal(at(&desk, ask(&desk, "import.sources", ""), "sources.*.path"),
                        "art/town.tmx");
    ask(&desk, "import.run", "'source':'art/town.tmx','file':'maps/Town.prefab'");
    assert_contains(text_of(&desk, "maps/Town.prefab"), "../art/ground.png");
    assert_imports_are_fresh(&desk);
    rename_root(&desk, "Gem.prefab", "Jewel");
    ask(&desk, "variable.change", "'file':'Jewel.prefab','name':'worth','new_name':'price'");
    assert_imports_are_fresh(&desk);
    move(&desk, "maps/Town.prefab", "Town.prefab");
    rename_root(&desk, "Town.prefab", "City");
    assert_contains(text_of(&desk, "City.prefab"), "\"art/ground.png");
    assert_imports_are_fresh(&desk);
    ask(&desk, "import.again", "'file':'City.prefab'");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    assert_refused(&desk, TRP_EDITED_BY_HAND, "variable.add",
                   "'file':'City.prefab','name':'a','type':'int'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "import.run",
                   "'source':'art/town.tmx','file':'Jewel.prefab'");
    desk_close(&desk);
}

static void open_art(Desk *desk) {
    desk_open(desk, FILES("art/town.tmx", map, "art/ground.tsx", tileset, "art/ground.png",
                          "pixels", "art/notes.txt", "", "Gem.prefab",
                          ("<prefab name='Gem'><var name='worth' type='int'/><var name='sound' "
                           "type='string'/></prefab>")));
    ask(desk, "import.run", "'source':'art/town.tmx','file':'art/Town.prefab'");
    ask(desk, "import.run", "'source':'art/town.tmx','file':'Far.prefab'");
    assert_imports_are_fresh(desk);
}

static void assert_images_are(const Desk *desk, bool in_art, bool in_world) {
    assert_int_equal(is_on_disk(desk, "art/ground.png"), in_art);
    assert_int_equal(is_on_disk(desk, "world/maps/ground.png"), in_world);
}

#define MOVE_ART "folder.move", "'folder':'art','to':'world/maps'"

TEST(a_folder_takes_its_maps_and_images_along) {
    Desk desk;
    open_art(&desk);
    assert_null(json_object_get(ask(&desk, MOVE_ART), "notes"));
    assert_contains(text_of(&desk, "world/maps/Town.prefab"), "\"ground.png");
    assert_contains(text_of(&desk, "Far.prefab"), "\"world/maps/ground.png");
    assert_images_are(&desk, true, true); /* the saved files still need the old ones */
    ask(&desk, "project.undo", "");
    assert_images_are(&desk, true, false);
    assert_int_equal(trp_path_kind(scratch_path(&desk.scratch, "world"), NULL), TRP_PATH_MISSING);
    ask(&desk, "project.redo", "");
    ask_and_agree(&desk, "file.reload", "world/maps/Town.prefab");
    assert_images_are(&desk, true, false);
    ask(&desk, "project.undo", "");
    assert_imports_are_fresh(&desk);
    assert_true(is_on_disk(&desk, "world/maps/notes.txt"));
    assert_int_equal(trp_path_kind(scratch_path(&desk.scratch, "art"), NULL), TRP_PATH_MISSING);
    ask(&desk, "project.undo", "");
    assert_images_are(&desk, true, true);
    assert_imports_are_fresh(&desk);
    assert_images_are(&desk, true, false);
    desk_close(&desk);
}

TEST(a_folder_move_loses_no_image_and_names_the_paths_that_it_breaks) {
    Desk desk;
    open_art(&desk);
    scratch_write(&desk.scratch, "other/ground.png", "another");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "folder.move", "'folder':'art','to':'other'");
    assert_refused(&desk, TRP_FORBIDDEN, "folder.move", "'folder':'art','to':'../out'");
    scratch_write(&desk.scratch, "art/walls.tsj", "{\"image\":\"..\\/other\\/ground.png\"}");
    assert_contains(at(&desk, ask(&desk, MOVE_ART), "notes.*.message"),
                    "world/maps/walls.tsj no longer finds other/ground.png");
    scratch_write(&desk.scratch, "art/ground.png", "painted meanwhile");
    ask(&desk, "project.save", "");
    assert_images_are(&desk, true, true);
    assert_false(is_on_disk(&desk, "art/town.tmx"));
    desk_close(&desk);
}

TEST(a_class_that_cannot_be_baked_does_not_stop_an_import) {
    Desk desk;
    desk_open(&desk,
              FILES("town.tmx", map, "ground.tsx", tileset, "Gem.prefab",
                    "<prefab name='Gem'><var name='worth' type='int' value='much'/></prefab>"));
    json_t *result = ask(&desk, "import.run", "'source':'town.tmx','file':'Town.prefab'");
    assert_contains(at(&desk, result, "notes.0.message"), "Gem.prefab: 'worth' is of type int");
    desk_close(&desk);
}

TEST(an_import_reads_nothing_outside_the_project) {
    Desk desk;
    Scratch outside = scratch_create();
    scratch_write(&outside, "town.tmx", map);
    scratch_write(&outside, "ground.tsx", tileset);
    desk_open(&desk, FILES("town.tmx", map, ".hidden/town.tmx", map));
    scratch_link(&desk.scratch, "out", outside.folder);
    scratch_link(&desk.scratch, "ground.tsx", "out/ground.tsx");
    const char *sources[] = {"town.tmx", "out/town.tmx", ".hidden/town.tmx", "../town.tmx",
                             scratch_path(&outside, "town.tmx")};
    for (size_t i = 0; i < TRP_COUNT(sources); i++) {
        assert_refused(&desk, TRP_FORBIDDEN, "import.run", "'source':'%s','file':'Town.prefab'",
                       sources[i]);
    }
    assert_string_equal(at(&desk, ask(&desk, "import.sources", ""), "sources.*.path"), "town.tmx");
    static const char *const uploads[][2] = {{"", "game.so"},  {"", "troupe.xml"},
                                             {"", "../a.png"}, {"..", "a.png"},
                                             {"out", "a.png"}, {"", "ground.tsx"}};
    for (size_t i = 0; i < TRP_COUNT(uploads); i++) {
        assert_refused(&desk, TRP_FORBIDDEN, "import.upload",
                       "'folder':'%s','name':'%s','offset':0,'size':1,'data':'QQ==','replace':true",
                       uploads[i][0], uploads[i][1]);
    }
    desk_close(&desk);
    scratch_remove(&outside);
}

TEST(an_upload_is_written_once_it_is_whole_and_replaces_nothing_unasked) {
    Desk desk;
    desk_open(&desk, FILES(NULL));
#define UPLOAD "import.upload", "'folder':'art','name':'a.bin',"
    ask(&desk, UPLOAD "'offset':0,'size':4,'data':'QUJD'");
    assert_false(is_on_disk(&desk, "art/a.bin"));
    ask(&desk, UPLOAD "'offset':3,'size':4,'data':'RA=='");
    assert_true(is_on_disk(&desk, "art/a.bin"));
    ask(&desk, UPLOAD "'offset':0,'size':4,'data':'QUJDRA=='");
    assert_refused(&desk, TRP_DUPLICATE_NAME, UPLOAD "'offset':0,'size':3,'data':'QUJD'");
    assert_refused(&desk, TRP_BAD_CALL, UPLOAD "'offset':3,'size':4,'data':'RA=='");
    assert_refused(&desk, TRP_BAD_CALL, UPLOAD "'offset':0,'size':2,'data':'QUJD'");
    assert_refused(&desk, TRP_LIMIT_EXCEEDED, UPLOAD "'offset':0,'size':9000000000,'data':''");
    ask(&desk, UPLOAD "'offset':0,'size':3,'data':'QUJD','replace':true,'batch':'b'");
    ask(&desk, "import.upload",
        "'folder':'new/er','name':'b.png','offset':0,'size':1,'data':'QQ==','batch':'b'");
    ask(&desk, "import.withdraw", "'batch':'b'");
    assert_string_equal(scratch_read(&desk.scratch, "art/a.bin"), "ABCD");
    assert_int_equal(trp_path_kind(scratch_path(&desk.scratch, "new"), NULL), TRP_PATH_MISSING);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renaming_classes_leaves_every_scene_as_it_was_and_is_undone_to_the_byte),
        cmocka_unit_test(a_class_is_renamed_in_types_values_and_cases_but_not_in_text),
        cmocka_unit_test(a_tag_is_renamed_with_those_under_it),
        cmocka_unit_test(an_id_is_changed_in_every_address),
        cmocka_unit_test(paths_follow_a_moved_scene),
        cmocka_unit_test(a_move_stays_in_the_project_and_is_whole_or_not_at_all),
#ifdef _WIN32
        cmocka_unit_test(names_that_differ_in_case_never_overwrite_each_other),
        cmocka_unit_test(windows_spellings_are_neither_imported_nor_uploaded),
#endif
        cmocka_unit_test(discarding_either_end_of_a_move_takes_all_of_it_back),
        cmocka_unit_test(an_unsaved_move_outlasts_the_editor),
        cmocka_unit_test(deleting_a_file_names_what_still_uses_it_and_can_be_undone_after_a_save),
        cmocka_unit_test(an_import_stays_fresh_through_renames_and_moves),
        cmocka_unit_test(a_folder_takes_its_maps_and_images_along),
        cmocka_unit_test(a_folder_move_loses_no_image_and_names_the_paths_that_it_breaks),
        cmocka_unit_test(a_class_that_cannot_be_baked_does_not_stop_an_import),
        cmocka_unit_test(an_import_reads_nothing_outside_the_project),
        cmocka_unit_test(an_upload_is_written_once_it_is_whole_and_replaces_nothing_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
