/* Tiled's JSON forms, its projects and its worlds. */
#include "import/tiled/pattern.h"
#include "tiled_level.h"

static const char xml_map[] =
    "<map orientation='isometric' width='2' height='1' tilewidth='32' tileheight='16' infinite='0' "
    "nextobjectid='5'>"
    "<properties><property name='music' type='file' value='../a.ogg'/></properties>"
    "<tileset firstgid='1' name='set' tilewidth='32' tileheight='16' tilecount='4' columns='2'>"
    "<tileoffset x='1' y='2'/><grid orientation='isometric' width='32' height='16'/>"
    "<image width='64' height='32' source='set.png' trans='ff00ff'/>"
    "<tile id='1' type='Door'><objectgroup draworder='index' id='2'><object id='1' width='4' "
    "height='4'><ellipse/></object></objectgroup>"
    "<animation><frame tileid='0' duration='100'/></animation></tile>"
    "<wangsets><wangset name='w' type='corner' tile='-1'><wangcolor name='c' color='#ff0000' "
    "tile='-1' probability='1'/>"
    "<wangtile tileid='0' wangid='0,1,0,1,0,1,0,1'/></wangset></wangsets></tileset>"
    "<layer id='1' name='a' width='2' height='1' visible='0' opacity='0.5'><data "
    "encoding='csv'>2147483650,0</data></layer>"
    "<layer id='5' width='2' height='1'><data encoding='base64'>AQAAAAIAAAA=</data></layer>"
    "<group id='2' offsetx='1.5'><imagelayer id='3' repeatx='1'><image "
    "source='sky.png'/></imagelayer>"
    "<objectgroup id='4'><object id='1' x='1' y='2' rotation='30'><polygon points='0,0 4.5,0 4,4'/>"
    "<properties><property name='n' type='int' value='1000000'/><property name='to' type='object' "
    "value='2'/>"
    "<property name='l' type='list'><item type='bool' value='true'/><item value='x'/></property>"
    "<property name='c' type='class' propertytype='C'><properties><property name='f' type='float' "
    "value='0.1'/></properties></property></properties></object>"
    "<object id='2' template='t.tx' visible='1'/>"
    "<object id='3' width='9' height='9'><text wrap='1' halign='center'>Hi "
    "&lt;you&gt;</text></object>"
    "<object id='4' visible='0'><point/></object></objectgroup></group></map>";

#define LAYER "'x':0,'y':0,'visible':true,'opacity':1,'name':'',"
#define OBJECT "'name':'','type':'','rotation':0,'visible':true,"

static const char json_map[] =
    "\xEF\xBB\xBF{'compressionlevel':-1,'height':1,'infinite':false,'layers':["
    "{'data':[2147483650,0],'height':1,'id':1,'name':'a','opacity':0.5,'type':'tilelayer','visible'"
    ":false,'width':2},"
    "{" LAYER "'data':'AQAAAAIAAAA=','encoding':'base64','compression':'','height':1,'id':5,'type':"
    "'tilelayer','width':2},"
    "{" LAYER "'id':2,'offsetx':1.5,'type':'group','layers':[{" LAYER
    "'id':3,'image':'sky.png','repeatx':true,'type':'imagelayer'},"
    "{" LAYER "'draworder':'topdown','id':4,'type':'objectgroup','objects':["
    "{'id':1,'x':1,'y':2,'rotation':30,'polygon':[{'x':0,'y':0},{'x':4.5,'y':0},{'x':4,'y':4}],"
    "'properties':[{'name':'n','type':'int','value':1000000},{'name':'to','type':'object','value':"
    "2},"
    "{'name':'l','type':'list','value':[{'type':'bool','value':true},{'type':'string','value':'x'}]"
    "},"
    "{'name':'c','type':'class','propertytype':'C','value':{'f':0.1}}]},"
    "{'id':2,'template':'t.tx','visible':true},"
    "{" OBJECT
    "'id':3,'width':9,'height':9,'text':{'halign':'center','text':'Hi <you>','wrap':true}},"
    "{'id':4,'point':true,'ellipse':false,'visible':false}]}]}],"
    "'nextobjectid':5,'orientation':'isometric','properties':[{'name':'music','type':'file','value'"
    ":'../a.ogg'}],"
    "'tiledversion':'1.11.0','tileheight':16,'tilesets':[{'columns':2,'firstgid':1,"
    "'grid':{'height':16,'orientation':'isometric','width':32},'image':'set.png','imageheight':32,'"
    "imagewidth':64,"
    "'margin':0,'name':'set','spacing':0,'tilecount':4,'tileheight':16,'tileoffset':{'x':1,'y':2},"
    "'tiles':[{'animation':[{'duration':100,'tileid':0}],'id':1,'objectgroup':{" LAYER
    "'draworder':'index','id':2,"
    "'objects':[{" OBJECT
    "'ellipse':true,'height':4,'id':1,'width':4}],'type':'objectgroup'},'type':'Door'}],"
    "'tilewidth':32,'transparentcolor':'#ff00ff','wangsets':[{'colors':[{'color':'#ff0000','name':'"
    "c','probability':1,'tile':-1}],"
    "'name':'w','tile':-1,'type':'corner','wangtiles':[{'tileid':0,'wangid':[0,1,0,1,0,1,0,1]}]}]}]"
    ","
    "'tilewidth':32,'type':'map','version':'1.10','width':2}";

static bool import_text(Probe *probe, const char *path, TrpBuffer *text) {
    TrpDocument *prefab =
        trp_import_tiled(path, NULL, &(TrpImportOptions){.files = probe_file_options(probe)});
    bool ok = prefab && trp_document_write(prefab, text);
    trp_document_free(prefab);
    return ok;
}

TEST(both_forms_give_one_prefab) {
    Level level;
    level_start(&level);
    TrpBuffer from_xml = {0}, from_json = {0};
    scratch_write(&level.scratch, "t.tx",
                  "<template><object name='t' gid='2' visible='0'/><tileset firstgid='1' "
                  "name='own' tilecount='3'/></template>");
    assert_true(
        import_text(&level.probe, scratch_write(&level.scratch, "m.tmx", xml_map), &from_xml));
    level_write_json(&level, "t.tx",
                     "{'object':{'name':'t','gid':2,'visible':false},'tileset':{'firstgid':1,'name'"
                     ":'own','tilecount':3},'type':'template'}");
    assert_true(import_text(&level.probe, level_write_json(&level, "m.tmj", json_map), &from_json));
    assert_quiet(&level.probe);
    assert_string_equal(from_json.data, from_xml.data);
    trp_buffer_free(&from_xml);
    trp_buffer_free(&from_json);
    level_end(&level);
}

TEST(the_json_of_tiled_1_1_is_read) {
    Level level;
    level_start(&level);
    assert_true(level_load_file(
        &level, level_write_json(
                    &level, "m.json",
                    "{'infinite':true,'properties':{'hp':3},'propertytypes':{'hp':'float'},'"
                    "tilesets':[{'firstgid':1,'tilecount':9,"
                    "'tiles':{'2':{'type':'Ice'}},'tileproperties':{'2':{'a':'b'},'3':{'c':'d'}}}],"
                    "'layers':[{'type':'tilelayer','startx':-16,'starty':4,'width':2,'height':1,'"
                    "data':[3,4]}]}")));
    assert_quiet(&level.probe);
    assert_int_equal(trp_custom_property(level.root, "hp")->type, TRP_ENTRY_FLOAT);
    const TrpTiledMap *map = trp_component(TrpTiledMap, level.root);
    assert_string_equal(trp_text(trp_tile_info(map, 3)->class_name), "Ice");
    assert_non_null(trp_entry_find(&trp_tile_info(map, 3)->properties, "a"));
    assert_non_null(trp_entry_find(&trp_tile_info(map, 4)->properties, "c"));
    assert_int_equal(
        trp_tile_at(trp_component(TrpTiledTileLayer, level_actor(&level, "l1")), -15, 4).gid, 4);
    level_end(&level);
}

static void expect_json_refusal(const char *name, const char *json, uint32_t line) {
    Level level;
    level_start(&level);
    if (level_load_file(&level, level_write_json(&level, name, json))) {
        fail_msg("this was imported: %s", json);
    }
    assert_int_equal(level.probe.errors, 1);
    assert_int_equal(level.probe.recorded[0].line, line);
    level_end(&level);
}

TEST(damaged_json_is_refused_at_its_line) {
    static const char *const maps[] = {
        "{'layers':[\n}",
        "{'layers':[],\n'layers':[]}",
        "\n{'name':'not a map'}",
        "\n{'type':'tileset'}",
        "{'a':'{','layers':[\n{'type':'sound'}]}",
        "\n{'layers':7}",
        "\n{'layers':[7]}",
        "{'layers':[\n{'type':'tilelayer','width':2,'height':1,'data':[0]}]}",
        "{'layers':[\n{'type':'tilelayer','width':1,'height':1,'data':[0.5]}]}",
        "{'layers':[{'type':'objectgroup','objects':[{},\n{'x':'left'}]}]}",
        "{'layers':[{'type':'objectgroup','objects':[\n{'polygon':[{'x':1}]}]}]}",
        "{'layers':[],'properties':[\n{'name':'a','type':'string','value':{}}]}"};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        expect_json_refusal("m.tmj", maps[i], 2);
    }
    expect_json_refusal("w.world", "{'maps':[\n{'fileName':'gone.tmx'}]}", 2);
    expect_json_refusal("w.world", "{'patterns':[\n{'regexp':'(a)'}]}", 2);
    expect_json_refusal("w.world", "{'patterns':[\n{'regexp':'(?=a)(b)(c)'}]}", 2);
}

static const char project[] =
    "{'folders':['../maps'],'propertyTypes':["
    "{'name':'Crate','type':'class','useAs':['object','tile'],'members':[{'name':'hp','type':'int',"
    "'value':50},"
    "{'name':'loot','type':'class','propertyType':'Loot','value':{'gold':2}},"
    "{'name':'teams','type':'int','propertyType':'Teams','value':5}]},"
    "{'name':'Loot','type':'class','useAs':['property'],'members':[{'name':'gold','type':'float','"
    "value':1},"
    "{'name':'icon','type':'file','value':'gem.png'},{'name':'owner','type':'object','value':0}]},"
    "{'name':'Teams','type':'enum','valuesAsFlags':true,'values':['Red','Green','Blue']},"
    "{'name':'Walls','type':'class','useAs':['layer'],'members':[{'name':'solid','type':'bool','"
    "value':true}]}]}";

static const char crates[] =
    "{'layers':[{'type':'tilelayer','id':2,'class':'Walls'},{'type':'objectgroup','id':1,'objects':"
    "[{'id':1,'type':'Crate'},"
    "{'id':2,'type':'Crate','properties':[{'name':'hp','type':'int','value':7},"
    "{'name':'loot','type':'class','propertytype':'Loot','value':{'owner':1}}]},{'id':3,'type':'"
    "Walls'}]}]}";

TEST(the_project_gives_class_defaults_and_the_types_of_members) {
    static const char *const places[][2] = {{"maps/a.tiled-project", "maps/gem.png"},
                                            {"a.tiled-project", "gem.png"},
                                            {"projects/a.tiled-project", "projects/gem.png"}};
    for (size_t i = 0; i < TRP_COUNT(places); i++) {
        Level level;
        level_start(&level);
        level_declare(&level, "<tags><tag name='Red'/><tag name='Blue'/></tags>");
        level_declare(&level, "<prefab name='Crate' extends='Actor'><var name='hp' type='int' "
                              "value='10'/><var name='teams' type='tags'/></prefab>");
        level_write_json(&level, places[i][0], project);
        assert_true(level_load_file(&level, level_write_json(&level, "maps/m.tmj", crates)));
        assert_quiet(&level.probe);
        assert_int_equal(*(const int32_t *)level_value(&level, "o1", "hp"), 50);
        assert_int_equal(*(const int32_t *)level_value(&level, "o2", "hp"), 7);
        assert_null(trp_custom_property(level_actor(&level, "o1"), "teams"));
        assert_true(level_entry(&level, "o1", "loot/gold")->number == 2);
        assert_int_equal(level_entry(&level, "o1", "loot/gold")->type, TRP_ENTRY_FLOAT);
        assert_true(level_entry(&level, "o2", "loot/gold")->number == 1);
        assert_string_equal(trp_text(level_entry(&level, "o1", "loot/icon")->text), places[i][1]);
        assert_string_equal(trp_text(level_entry(&level, "o2", "loot/icon")->text), places[i][1]);
        assert_ptr_equal(trp_get(level.world, level_entry(&level, "o2", "loot/owner")->object),
                         level_actor(&level, "o1"));
        assert_true(level_entry(&level, "l2", "solid")->flag);
        assert_null(trp_custom_property(level_actor(&level, "o3"), "solid"));
        level_end(&level);
    }
}

TEST(of_two_projects_the_one_that_lists_the_map_counts_with_its_object_types) {
    Level level;
    level_start(&level);
    level_write_json(&level, "a.tiled-project", "{'folders':['other']}");
    level_write_json(&level, "b.tiled-project", "{'folders':['.'],'objectTypesFile':'types.xml'}");
    scratch_write(&level.scratch, "types.xml",
                  "<objecttypes><objecttype name='Crate'><property name='hp' type='int' "
                  "default='50'/></objecttype></objecttypes>");
    level_load_quietly(&level, OBJECTS("<object id='1' type='Crate'/>"));
    assert_true(level_entry(&level, "o1", "hp")->number == 50);
    level_end(&level);
}

TEST(a_class_that_holds_itself_is_refused) {
    Level level;
    level_start(&level);
    level_write_json(&level, "a.tiled-project",
                     "{'propertyTypes':[{'name':'A','type':'class','members':[{'name':'a','type':'"
                     "class','propertyType':'A','value':{}}]}]}");
    assert_false(level_load(&level, OBJECTS("")));
    assert_reported(&level.probe, TRP_LIMIT_EXCEEDED);
    level_end(&level);
}

static const char linked[] =
    OBJECTS("<object id='1' x='1'><properties><property name='to' type='object' "
            "value='2'/></properties></object><object id='2'/>");
static const char world[] =
    "{'maps':[{'fileName':'in/"
    "cave.tmx','x':100,'y':-50},{'fileName':'f_-2_0.tmx','x':7}],'type':'world',"
    "'patterns':[{'regexp':'f_(-?\\\\d+)_(\\\\d+)','multiplierX':32,'multiplierY':16,'offsetY':1}]"
    "}";

static const char *write_world(Level *level) {
    static const char *const files[] = {"in/cave.tmx", "f_-1_03.tmx", "f_-2_0.tmx", "f_0_0.png"};
    for (size_t i = 0; i < TRP_COUNT(files); i++) {
        scratch_write(&level->scratch, files[i], linked);
    }
    return level_write_json(level, "land.world", world);
}

TEST(a_world_places_its_maps_and_keeps_their_ids_apart) {
    Level level;
    level_start(&level);
    assert_true(level_load_file(&level, write_world(&level)));
    assert_quiet(&level.probe);
    assert_near(trp_world_position(level_actor(&level, "in_cave-o1")), 101, 0, -50);
    assert_near(trp_world_position(level_actor(&level, "f__1_03")), -32, 0, 49);
    assert_near(trp_world_position(level_actor(&level, "f__2_0")), 7, 0, 0);
    assert_non_null(trp_component(TrpTiledMap, level_actor(&level, "f__2_0")));
    assert_null(trp_find(level.root, "f_0_0"));
    assert_ptr_equal(trp_get(level.world, level_entry(&level, "f__2_0-o1", "to")->object),
                     level_actor(&level, "f__2_0-o2"));
    level_end(&level);
}

TEST(each_map_of_a_world_has_its_own_project) {
    Level level;
    level_start(&level);
    level_write_json(&level, "a/a.tiled-project", project);
    static const char *const maps[] = {"a/m.tmj", "b/m.tmj", "a/n.tmj"};
    for (size_t i = 0; i < TRP_COUNT(maps); i++) {
        level_write_json(&level, maps[i], crates);
    }
    assert_true(level_load_file(
        &level,
        level_write_json(
            &level, "land.world",
            "{'maps':[{'fileName':'a/m.tmj'},{'fileName':'b/m.tmj'},{'fileName':'a/n.tmj'}]}")));
    assert_true(level_entry(&level, "a_m-o1", "hp")->number == 50);
    assert_null(trp_custom_property(level_actor(&level, "b_m-o1"), "hp"));
    assert_true(level_entry(&level, "a_n-o1", "hp")->number == 50);
    level_end(&level);
}

static bool import_everything(Probe *probe) {
    Level level;
    level_start(&level);
    level_write_json(&level, "a.tiled-project", project);
    level_write_json(&level, "f_1_1.tmj", crates);
    TrpBuffer text = {0};
    bool ok = import_text(
        probe, level_write_json(&level, "land.world", "{'patterns':[{'regexp':'(.)_(.).tmj'}]}"),
        &text);
    trp_buffer_free(&text);
    level_end(&level);
    return ok;
}

TEST(memory_may_run_out_anywhere) {
    fail_each_allocation(import_everything);
}

TEST(patterns_capture_as_tiled_does) {
    static const char *const cases[][4] = {
        {"ow-p0*(\\d+)-n0*(\\d+)-o0000\\.tmx", "ow-p0012-n0000-o0000.tmx", "12", "0"},
        {"^m([-+]?[0-9]{1,2})([^_]*?)\\.(?:tmx|tmj|json)$", "m-123.json", "-12", "3"},
        {".*(\\d+)\\D(\\d{2,})", "a12x345", "2", "345"},
        {"(a|ab|abc)(c|)$", "abc", "ab", "c"},
        {"^(\\w)(\\w)$", "abc", NULL},
        {"(?:a*)*(b)(c)", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab", NULL}};
    Pattern pattern;
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        uint8_t marks[4];
        assert_null(trp_pattern_read(&pattern, cases[i][0]));
        assert_int_equal(trp_pattern_match(&pattern, cases[i][1], marks), cases[i][2] != NULL);
        for (size_t j = 0; cases[i][2] && j < 2; j++) {
            assert_int_equal(marks[2 * j + 1] - marks[2 * j], strlen(cases[i][2 + j]));
            assert_memory_equal(cases[i][1] + marks[2 * j], cases[i][2 + j],
                                strlen(cases[i][2 + j]));
        }
    }
    static const char *const refused[] = {"(",  ")",   "[a",     "a**",         "\\1",
                                          "\\", "a{2", "a{3,1}", "a{200}b{200}"};
    for (size_t i = 0; i < TRP_COUNT(refused); i++) {
        assert_non_null(trp_pattern_read(&pattern, refused[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_give_one_prefab),
        cmocka_unit_test(the_json_of_tiled_1_1_is_read),
        cmocka_unit_test(damaged_json_is_refused_at_its_line),
        cmocka_unit_test(the_project_gives_class_defaults_and_the_types_of_members),
        cmocka_unit_test(of_two_projects_the_one_that_lists_the_map_counts_with_its_object_types),
        cmocka_unit_test(a_class_that_holds_itself_is_refused),
        cmocka_unit_test(a_world_places_its_maps_and_keeps_their_ids_apart),
        cmocka_unit_test(each_map_of_a_world_has_its_own_project),
        cmocka_unit_test(memory_may_run_out_anywhere),
        cmocka_unit_test(patterns_capture_as_tiled_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
