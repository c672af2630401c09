/* Showing and editing several objects at once, numbers that are refused, and leftover overrides. */
#include "desk.h"

typedef struct Drop {
    int32_t count;
    TrpVec3 offset;
} Drop;
TRP_DEFINE_STRUCT(Drop, TRP_PROPERTY(Drop, count, .max = 9), TRP_PROPERTY(Drop, offset));

TRP_CLASS(Chest, TrpActor);
struct Chest {
    TRP_EXTENDS(Chest, TrpActor);
    TRP_ARRAY(Drop) drops;
};
TRP_DEFINE(Chest, TRP_PROPERTIES(TRP_ARRAY_OF(Chest, drops, Drop)));

static bool register_chest(TrpRegistry *registry) {
    return trp_register(Chest, registry);
}

#define SCENE "'file':'a.scene',"
#define ALL SCENE "'addresses':['a','b','c'],"

static void open_level(Desk *desk) {
    desk_write(
        desk,
        FILES("game.tags", "<tags><tag name='Red'/><tag name='Big'/><tag name='Old'/></tags>",
              "Box.prefab",
              "<prefab name='Box' extends='Chest'><var name='gold' type='float'/>"
              "<var name='words' type='string[]'/><actor id='lid' class='Actor'/>"
              "<actor id='lock' class='Actor'/><component id='body' class='BoxShape'/></prefab>",
              "Crate.prefab",
              "<prefab name='Crate' extends='Box'><set name='gold' value='1'/></prefab>",
              "Purse.prefab",
              "<prefab name='Purse'><var name='gold' type='float'/>"
              "<var name='words' type='int'/></prefab>",
              "a.scene",
              "<scene><actor id='a' class='Box'/><actor id='b' class='Box'/>"
              "<actor id='c' class='Crate'/><actor id='purse' class='Purse'/></scene>"));
    desk_start(desk, (TrpEditorOptions){.register_classes = register_chest});
}

static void set(Desk *desk, const char *address, const char *property, const char *how) {
    ask(desk, "object.set", SCENE "'address':'%s','property':'%s',%s", address, property, how);
}

static const char *value(Desk *desk, const char *address, const char *property) {
    return detail(desk, "a.scene", address, property, "value");
}

/* Of the three boxes, with `a` shown. */
static const char *shared(Desk *desk, const char *path) {
    json_t *details = ask(desk, "object.details", SCENE "'address':'a','others':['b','gone','c']");
    return at(desk, json_object_get(details, "properties"), path);
}

TEST(typing_one_angle_leaves_each_object_its_other_two) {
    Desk desk;
    open_level(&desk);
    set(&desk, "a", "rotation", "'angle':0,'value':'30'");
    set(&desk, "b", "rotation", "'angle':2,'value':'-60'");
    set(&desk, "c", "rotation", "'value':'0 0 0 -1'");
    assert_string_equal(value(&desk, "a", "rotation"), "0.25881904 0 0 0.9659258");
    assert_string_equal(shared(&desk, "name=rotation.mixed"), "{\"0\":true,\"2\":true}");
    ask(&desk, "object.set", ALL "'property':'rotation','angle':1,'value':'90'");
    assert_string_equal(value(&desk, "a", "rotation"), "0.1830127 0.6830127 -0.1830127 0.6830127");
    assert_string_equal(value(&desk, "b", "rotation"),
                        "-0.35355338 0.61237246 -0.35355338 0.61237246");
    assert_string_equal(value(&desk, "c", "rotation"), "0 0.70710677 0 0.70710677");
    ask(&desk, "object.set", ALL "'property':'rotation','angle':0,'value':'90'");
    ask(&desk, "object.set", ALL "'property':'rotation','angle':1,'value':'10'");
    assert_string_equal(shared(&desk, "name=rotation.mixed"), "(none)");
    assert_refused(&desk, TRP_BAD_VALUE, "object.set",
                   ALL "'property':'rotation','angle':1,'value':'nan'");
    assert_refused(&desk, TRP_BAD_CALL, "object.set",
                   ALL "'property':'scale','angle':1,'value':'1'");
    desk_close(&desk);
}

TEST(a_tag_is_added_and_removed_among_each_objects_own) {
    Desk desk;
    open_level(&desk);
    set(&desk, "a", "tags", "'value':['Red']");
    set(&desk, "b", "tags", "'value':['Big']");
    ask(&desk, "object.set", ALL "'property':'tags','change':'remove','value':'Red'");
    assert_string_equal(detail(&desk, "a.scene", "c", "tags", "overridden"), "false");
    ask(&desk, "object.set", ALL "'property':'tags','change':'add','value':'Old'");
    assert_string_equal(value(&desk, "a", "tags"), "[\"Old\"]");
    assert_contains(value(&desk, "b", "tags"), "Big");
    assert_contains(value(&desk, "b", "tags"), "Old");
    assert_string_equal(shared(&desk, "name=tags.mixed"), "{\"Big\":true}");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_list_is_edited_item_by_item) {
    Desk desk;
    open_level(&desk);
    set(&desk, "a", "words", "'value':['x','y']");
    set(&desk, "b", "words", "'value':['x']");
    ask(&desk, "object.set", ALL "'property':'words','change':'add','value':'z'");
    ask(&desk, "object.set", ALL "'property':'words','path':[1],'value':'w'");
    ask(&desk, "object.set", ALL "'property':'words','change':'move_up','index':2");
    assert_string_equal(value(&desk, "a", "words"), "[\"x\",\"z\",\"w\"]");
    assert_string_equal(value(&desk, "b", "words"), "[\"x\",\"w\"]");
    assert_string_equal(value(&desk, "c", "words"), "[\"z\"]");
    assert_string_equal(shared(&desk, "name=words.mixed.length"), "true");
    ask(&desk, "object.set", ALL "'property':'words','change':'remove','index':0");
    assert_string_equal(value(&desk, "b", "words"), "[\"w\"]");
    assert_string_equal(value(&desk, "c", "words"), "[]");
    const char *wrong[] = {"'path':[7],'value':''", "'path':['x'],'value':''", "'change':'remove'",
                           "'change':'sort','index':0", "'path':[-1],'value':''"};
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        assert_refused(&desk, TRP_BAD_CALL, "object.set", ALL "'property':'words',%s", wrong[i]);
    }

    ask(&desk, "object.set", ALL "'property':'drops','change':'add','value':{}");
    set(&desk, "b", "drops", "'path':[0,'offset'],'value':'1 2 3'");
    ask(&desk, "object.set", ALL "'property':'drops','path':[0,'offset'],'axis':1,'value':'0 5 0'");
    ask(&desk, "object.set", ALL "'property':'drops','path':[0,'count'],'value':'50'");
    assert_string_equal(value(&desk, "b", "drops"), "[{\"count\":\"9\",\"offset\":\"1 5 3\"}]");
    assert_string_equal(shared(&desk, "name=drops.mixed"),
                        "{\"0\":{\"offset\":{\"0\":true,\"2\":true}}}");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_selection_shows_the_properties_that_it_shares) {
    Desk desk;
    open_level(&desk);
    set(&desk, "purse", "gold", "'value':'3'");
    json_t *details = ask(&desk, "object.details", SCENE "'address':'a','others':['purse']");
    assert_string_equal(at(&desk, details, "properties.*.name"),
                        "enabled position rotation scale tags gold");
    assert_string_equal(at(&desk, details, "properties.name=gold.mixed"), "true");
    assert_string_equal(at(&desk, details, "properties.name=gold.overridden"), "true");
    assert_string_equal(at(&desk, details, "properties.name=gold.bases.*.class"), "Purse");
    desk_close(&desk);
}

TEST(applying_takes_the_whole_selection) {
    Desk desk;
    open_level(&desk);
    set(&desk, "c", "gold", "'value':'7'");
    set(&desk, "b", "gold", "'value':'8'");
    assert_string_equal(shared(&desk, "name=gold.bases.*.class"), "Box");
    const char *before = text_of(&desk, "a.scene");
    assert_refused(&desk, TRP_BAD_VALUE, "object.apply",
                   ALL "'property':'gold','base':'Box.prefab'");
    assert_string_equal(text_of(&desk, "a.scene"), before);
    assert_string_equal(value(&desk, "a", "gold"), "0");
    set(&desk, "b", "gold", "'value':'7'");
    assert_refused(&desk, TRP_BAD_VALUE, "object.apply",
                   ALL "'property':'gold','base':'Box.prefab'");
    set(&desk, "a", "gold", "'value':'7'");
    ask(&desk, "object.apply", ALL "'property':'gold','base':'Box.prefab'");
    assert_string_equal(shared(&desk, "name=gold.value"), "7");
    assert_string_equal(shared(&desk, "name=gold.mixed"), "(none)");
    assert_string_equal(shared(&desk, "name=gold.overridden"), "false");

    set(&desk, "a/lid", "position", "'value':'1 0 0'");
    set(&desk, "c/lock", "position", "'value':'2 0 0'");
    ask(&desk, "object.apply",
        SCENE "'addresses':['a/lid','c/lock'],'property':'position','base':'Box.prefab'");
    assert_string_equal(value(&desk, "b/lid", "position"), "1 0 0");
    assert_string_equal(value(&desk, "b/lock", "position"), "2 0 0");
    assert_null(strstr(text_of(&desk, "a.scene"), "override"));
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_number_is_finite_and_a_size_is_not_negative) {
    Desk desk;
    open_level(&desk);
    const char *wrong[] = {"'gold','value':'nan'", "'gold','value':' -inf'",
                           "'gold','value':'1e39'", "'position','value':'0 inf 0'",
                           "'drops','value':[{'offset':'0 0 nan'}]"};
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        assert_refused(&desk, TRP_BAD_VALUE, "object.set", ALL "'property':%s", wrong[i]);
    }
    assert_refused(&desk, TRP_BAD_VALUE, "object.add",
                   SCENE "'class':'Actor','position':'nan 0 0'");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    set(&desk, "a/body", "half_extents", "'value':'1 -2 3'");
    assert_string_equal(value(&desk, "a/body", "half_extents"), "1 0 3");
    set(&desk, "a", "scale", "'value':'-1 1 1'");
    assert_string_equal(value(&desk, "a", "scale"), "-1 1 1");
    desk_close(&desk);
}

TEST(an_override_of_what_is_gone_is_listed_and_can_be_removed) {
    static const char scene[] =
        "<scene><actor id='a' class='Box'><set name='gold' value='3'/><!-- rich -->"
        "<override target='lid'><set name='open' value='true'/></override>"
        "<override target='lock'><set name='scale' value='2 2 2'/></override>"
        "<set name='scale' value='3 3 3'/></actor></scene>";
    Desk desk;
    desk_open(&desk,
              FILES("Box.prefab", "<prefab name='Box'><actor id='lid' class='Actor'/></prefab>",
                    "a.scene", scene));
    assert_string_equal(at(&desk, ask(&desk, "object.details", SCENE "'address':'a'"), "leftovers"),
                        "[{\"property\":\"gold\",\"value\":\"3\"},{\"target\":\"lock\"}]");
    assert_refused(&desk, TRP_UNKNOWN_ADDRESS, "object.revert",
                   SCENE "'address':'a','target':'lid'");
    assert_refused(&desk, TRP_UNKNOWN_PROPERTY, "object.revert",
                   SCENE "'address':'a','property':'open'");
    ask(&desk, "object.revert", SCENE "'address':'a','property':'gold'");
    ask(&desk, "object.revert", SCENE "'address':'a/lid','property':'open'");
    ask(&desk, "object.revert", SCENE "'address':'a','target':'lock'");
    assert_string_equal(
        text_of(&desk, "a.scene"),
        "<scene><actor id='a' class='Box'><set name='scale' value='3 3 3'/></actor></scene>");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_shift_moves_each_value_from_where_it_is) {
    Desk desk;
    open_level(&desk);
    set(&desk, "a", "position", "'value':'1 3 5'");
    set(&desk, "a", "drops", "'value':[{'count':'8','offset':'0 0 0'}]");
    set(&desk, "b", "drops", "'value':[{'count':'-4','offset':'0 0 0'}]");
    set(&desk, "a", "rotation", "'angle':1,'value':'-90'");
    ask(&desk, "object.set", ALL "'property':'position','change':'shift','axis':1,'value':'0.6'");
    ask(&desk, "object.set", ALL "'property':'gold','change':'shift','value':'-0.1'");
    ask(&desk, "object.set", ALL "'property':'rotation','change':'shift','angle':1,'value':'90'");
    ask(&desk, "object.set",
        ALL "'property':'drops','change':'shift','path':[0,'count'],'value':'3'");
    assert_string_equal(value(&desk, "a", "position"), "1 3.6 5");
    assert_string_equal(value(&desk, "b", "position"), "0 0.6 0");
    assert_string_equal(value(&desk, "a", "gold"), "-0.1");
    assert_string_equal(value(&desk, "c", "gold"), "0.9");
    assert_string_not_equal(value(&desk, "a", "rotation"), value(&desk, "b", "rotation"));
    assert_string_equal(detail(&desk, "a.scene", "a", "drops", "value.0.count"), "9");
    assert_string_equal(detail(&desk, "a.scene", "b", "drops", "value.0.count"), "-1");
    assert_refused(&desk, TRP_BAD_CALL, "object.set",
                   ALL "'property':'words','change':'shift','value':'1'");
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typing_one_angle_leaves_each_object_its_other_two),
        cmocka_unit_test(a_tag_is_added_and_removed_among_each_objects_own),
        cmocka_unit_test(a_list_is_edited_item_by_item),
        cmocka_unit_test(a_selection_shows_the_properties_that_it_shares),
        cmocka_unit_test(applying_takes_the_whole_selection),
        cmocka_unit_test(a_number_is_finite_and_a_size_is_not_negative),
        cmocka_unit_test(an_override_of_what_is_gone_is_listed_and_can_be_removed),
        cmocka_unit_test(a_shift_moves_each_value_from_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
