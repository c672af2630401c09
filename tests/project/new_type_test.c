/* A type that is nothing but its row works wherever values go. */
#include "project/stage.h"
#include "reflect/type.h"

#include <stdlib.h>
#include <troupe/save.h>

static void write_percent(const TrpWrite *write, const void *value) {
    trp_buffer_format(write->text, "%ld%%", (long)*(const int32_t *)value);
}

static TrpParsed parse_percent(const TrpParse *parse, void *value) {
    char *rest;
    long number = strtol(parse->text, &rest, 10);
    bool is_good = rest != parse->text && strcmp(rest, "%") == 0;
    *(int32_t *)value = is_good ? (int32_t)number : *(int32_t *)value;
    return trp_parsed_if(parse, is_good);
}

static void open_with_percent(Stage *stage) {
    static const TrpTypeOps ops = {"percent", TRP_HAS_TEXT_ | TRP_PLAIN | TRP_TRIMMED,
                                   "a share, such as 50%", .write = write_percent,
                                   .parse = parse_percent};
    TrpType type = {"percent", TRP_TYPE_OPAQUE, sizeof(int32_t), _Alignof(int32_t), .ops_ = &ops};
    assert_true(stage_open(stage, NULL));
    assert_non_null(trp_type_keep(stage->registry, type));
}

static bool add_prefab(const Stage *stage, const char *text) {
    return trp_project_add(stage->registry, &(TrpSource){"Tank.prefab", text, 0}, 1);
}

static void *variable(TrpActor *actor, const char *name) {
    return trp_property_at(actor, trp_class_property(trp_class_of(TrpActor, actor).cls, name));
}

TEST(it_is_read_computed_cloned_hashed_and_saved) {
    Stage stage;
    open_with_percent(&stage);
    assert_true(add_prefab(
        &stage,
        "<prefab name='Tank'><var name='fuel' type='percent'/><var name='label' type='string'/>"
        "<var name='marks' type='percent[]'><item value='25%'/><item value=' 75% '/></var>"
        "<graph><var name='full' type='percent' value='100%'/>"
        "<node id='go' type='event' name='begin_play'/><node id='full' type='get' name='full'/>"
        "<node id='fill' type='set' name='fuel'/><node id='text' type='to_string'/>"
        "<node id='label' type='set' name='label'/>"
        "<wire from='go.then' to='fill.exec'/><wire from='full.value' to='fill.value'/>"
        "<wire from='fill.then' to='label.exec'/><wire from='full.value' to='text.value'/>"
        "<wire from='text.result' to='label.value'/></graph></prefab>"));
    TrpScene *scene = stage_load(&stage, "<scene><actor id='tank' class='Tank'/></scene>");
    TrpActor *tank = trp_cast(TrpActor, trp_find(scene, "tank"));
    assert_int_equal(*(int32_t *)variable(tank, "fuel"), 100);
    assert_string_equal(trp_read(TrpString, tank, "label").text, "100%");

    int sum = 0;
    const TrpType *marks = trp_type_named(stage.registry, "percent[]", TRP_ERROR, TRP_NOWHERE);
    void *copied = variable(trp_clone(tank, NULL), "marks");
    TRP_EACH_PART (part, marks, copied) {
        sum += *(int32_t *)part.value;
    }
    assert_int_equal(sum, 100);

    uint64_t before = trp_world_hash(stage.world);
    *(int32_t *)variable(tank, "fuel") = 42;
    assert_int_not_equal(trp_world_hash(stage.world), before);

    TrpBuffer save = {0};
    assert_true(trp_world_save_text(stage.world, &save));
    assert_contains(save.data, "<set name=\"fuel\" value=\"42%\"/>");
    TrpWorld *loaded =
        trp_world_load_source(stage.registry, (TrpSource){"a.save", save.data, 0}, NULL);
    assert_int_equal(trp_world_hash(loaded), trp_world_hash(stage.world));
    assert_quiet(stage.probe);
    trp_world_destroy(loaded);
    trp_buffer_free(&save);
    stage_close(&stage);
}

TEST(a_bad_text_is_refused_with_the_form_of_the_type) {
    Stage stage;
    open_with_percent(&stage);
    assert_true(
        add_prefab(&stage, "<prefab name='Tank'><var name='fuel' type='percent'/></prefab>"));
    assert_null(stage_load(
        &stage,
        "<scene><actor id='tank' class='Tank'><set name='fuel' value='half'/></actor></scene>"));
    assert_contains(assert_reported(stage.probe, TRP_BAD_VALUE)->message,
                    "write a share, such as 50%");
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_read_computed_cloned_hashed_and_saved),
        cmocka_unit_test(a_bad_text_is_refused_with_the_form_of_the_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
