/* Every type of property, and reflected functions. */
#include "world/stage.h"

typedef enum Element { FIRE = -1, ICE = 5 } Element;
TRP_DEFINE_ENUM(Element, TRP_MEMBER(FIRE, "Fire"), TRP_MEMBER(ICE, "Ice"));

typedef struct Vector3 {
    float x, y, z;
} Vector3;
TRP_DEFINE_VECTOR(Vector3);

typedef TRP_ARRAY(TrpString) Row;
TRP_DEFINE_ARRAY(Row, TrpString);

typedef struct Stats {
    short armor;
    Row titles;
} Stats;
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor, .was = "mail"), TRP_PROPERTY_OF(Stats, titles, Row));

TRP_DEFINE_TAG(Status_Alive, "Status.Alive", "");

/* The field, its value, its type as files name it and the value as they write it. */
#define VALUES(X) \
    X(bool, flag, true, "bool", "true") \
    X(int8_t, i8, INT8_MIN, "int8", "-128") \
    X(int16_t, i16, INT16_MIN, "int16", "-32768") \
    X(int, i32, INT32_MIN, "int", "-2147483648") \
    X(int64_t, i64, INT64_MIN, "int64", "-9223372036854775808") \
    X(uint8_t, u8, UINT8_MAX, "uint8", "255") \
    X(uint16_t, u16, UINT16_MAX, "uint16", "65535") \
    X(unsigned, u32, UINT32_MAX, "uint32", "4294967295") \
    X(uint64_t, u64, UINT64_MAX, "uint64", "18446744073709551615") \
    X(float, single, 0.1f, "float", "0.1") \
    X(double, precise, 0.1234567890123, "double", "0.1234567890123") \
    X(TrpString, text, TRP_STRING(" é "), "string", " é ") \
    X(TrpVec2, flat, ((TrpVec2){1, 2}), "vec2", "1 2") \
    X(TrpVec4, colour, ((TrpVec4){1, 2, 3, 4}), "vec4", "1 2 3 4") \
    X(TrpQuat, turn, ((TrpQuat){0, 0, 0, 1}), "quat", "0 0 0 1") \
    X(TrpTag, status, trp_native_tag(self, &Status_Alive), "tag", "Status.Alive")
#define NAMED_VALUES(X) \
    X(Element, element, FIRE, "Element", "Fire") \
    X(Vector3, spot, ((Vector3){1, 2, 3}), "vec3", "1 2 3") \
    X(UnitClass, summons, trp_class_as(Unit, trp_class(Veteran, self)), "class:Unit", "Veteran")

#define FIELD(Type, field, ...) Type field;
TRP_CLASS(Sample, TrpActor);
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): odd offsets are what is tested */
struct Sample {
    TRP_EXTENDS(Sample, TrpActor);
    VALUES(FIELD)
    NAMED_VALUES(FIELD)
    float health;
    int changes;
    UnitRef ally;
    UsableRef handle;
    Stats stats;
    TRP_ARRAY(Row) table;
    TRP_ARRAY(int) unlisted;
    _Alignas(128) char aligned;
};

static void sample_changed(Sample *self) {
    self->changes++;
}

static double sample_mix(const Sample *self, int8_t small, double large, TrpString text) {
    return self->health + small + large + text.length;
}

static int sample_census(TrpWorld *world) {
    return (int)trp_world_object_count(world);
}

#define LINE(Type, field, ...) TRP_PROPERTY(Sample, field),
#define NAMED_LINE(Type, field, ...) TRP_PROPERTY_OF(Sample, field, Type),
TRP_DEFINE(Sample,
    TRP_PROPERTIES(VALUES(LINE) NAMED_VALUES(NAMED_LINE)),
    TRP_PROPERTIES(
        TRP_PROPERTY(Sample, health, .min = 0, .max = 9, .was = "hp life", .on_change = sample_changed),
        TRP_PROPERTY_OF(Sample, ally, UnitRef), TRP_PROPERTY_OF(Sample, handle, UsableRef),
        TRP_PROPERTY_OF(Sample, stats, Stats), TRP_ARRAY_OF(Sample, table, Row)),
    TRP_PURE_FUNCTION(sample_mix, double, mix, (int8_t, small), (double, large), (TrpString, text)),
    TRP_STATIC_FUNCTION(sample_census, int, census),
    TRP_TAGS(&Status_Alive));

static Sample *spawn_sample(Stage *stage) {
    assert_true(trp_register(Sample, stage->registry));
    return stage_spawn(stage, Sample, NULL, "");
}

static const TrpProperty *property_of(const Sample *sample, const char *name) {
    return trp_class_property(trp_class_of(Sample, sample).cls, name);
}

static void assert_written(Stage *stage, Sample *sample, const char *name, const char *type,
                           const char *text) {
    const TrpProperty *property = property_of(sample, name);
    assert_string_equal(property->type->name, type);
    stage_forget(stage);
    trp_value_write(stage->registry, property->type, trp_property_at(sample, property),
                    &stage->trace);
    assert_string_equal(stage->trace.data, text);
}

STAGE_TEST(every_type_is_set_cloned_and_written) {
    Sample *self = spawn_sample(stage);
#define SET(Type, field, value, ...) assert_true(trp_set(self, #field, Type, value));
    VALUES(SET)
    NAMED_VALUES(SET)
    Sample *copy = trp_clone(self, NULL);
#define CHECK(Type, field, value, type, text) assert_written(stage, copy, #field, type, text);
    VALUES(CHECK)
    NAMED_VALUES(CHECK)
    assert_true(trp_value_equal(trp_class_layout(trp_class(Sample, self).cls), self, copy));
    assert_int_equal((uintptr_t)&copy->aligned % 128, 0);
}

STAGE_TEST(numbers_convert_only_when_nothing_is_lost) {
    Sample *self = spawn_sample(stage);
    assert_true(trp_set(self, "u64", int64_t, INT64_MAX - 1) && self->u64 == INT64_MAX - 1);
    assert_true(trp_read(int64_t, self, "u64") == INT64_MAX - 1);
    assert_true(trp_set(self, "i8", double, -3) && trp_read(float, self, "i8") == -3);
    assert_refused(stage, trp_set(self, "i8", int, 128), TRP_BAD_VALUE);
    assert_refused(stage, trp_set(self, "u64", int, -1), TRP_BAD_VALUE);
    assert_refused(stage, trp_set(self, "i64", uint64_t, UINT64_MAX), TRP_BAD_VALUE);
    assert_refused(stage, trp_set(self, "i32", float, 0.5f), TRP_BAD_VALUE);
    assert_refused(stage, trp_set(self, "single", double, 1e300), TRP_BAD_VALUE);
    assert_refused(stage, trp_set(self, "element", int, 5), TRP_BAD_VALUE);
    assert_refused(stage, trp_read(TrpString, self, "i8").text, TRP_BAD_VALUE);
    assert_int_equal(self->i8, -3);
}

STAGE_TEST(setting_clamps_and_reports_changes) {
    Sample *self = spawn_sample(stage);
    const TrpProperty *health = property_of(self, "life");
    assert_true(trp_property_set_float(self, health, 50) && self->health == 9);
    assert_true(trp_set(self, "hp", int, 9) && self->changes == 1);
    assert_true(trp_property_set(self, health, &(float){-1}) && self->health == 0);
    assert_int_equal(self->changes, 2);
    assert_true(trp_property_set_float(self, property_of(self, "single"), 2) && self->single == 2);
    assert_true(trp_set(self, "stats.mail", int, 4) && self->stats.armor == 4);
    assert_refused(stage, trp_property_set_float(stage->scene, health, 1), TRP_UNKNOWN_PROPERTY);
    assert_refused(stage, trp_set(self, "stats.armor.x", int, 4), TRP_UNKNOWN_PROPERTY);
}

STAGE_TEST(references_are_checked_when_set) {
    Sample *self = spawn_sample(stage);
    TrpActorRef unit = trp_ref(TrpActor, stage_spawn(stage, Unit, NULL, ""));
    assert_true(trp_set(self, "ally", TrpActorRef, unit) && trp_ref_equal(self->ally, unit));
    assert_true(trp_set(self, "handle", TrpActorRef, unit) && !trp_get(self, self->handle));
    assert_true(trp_get(self, trp_read(UnitRef, self, "handle")));
    assert_false(trp_set(self, "ally.enabled", bool, false));
    assert_contains(assert_reported(&stage->probe, TRP_UNKNOWN_PROPERTY)->message,
                    "'ally' is a reference, and a path cannot pass through one; use 'enabled'");
    probe_clear(&stage->probe);
    assert_refused(stage, trp_set(self, "ally", SampleRef, trp_ref(Sample, self)), TRP_WRONG_CLASS);
    assert_refused(stage, trp_set(self, "summons", CrateClass, trp_class(Crate, self)),
                   TRP_WRONG_CLASS);
}

STAGE_TEST(nested_arrays_own_their_items) {
    Sample *self = spawn_sample(stage);
    char text[] = "first";
    trp_array_push(self, &self->stats.titles, {text, 5, 0});
    *text = 'w';
    trp_array_push(self, &self->stats.titles, {text, 5, 0});
    trp_array_push(self, &self->table, self->stats.titles);
    trp_array_push(self, &self->table, self->table.items[0]);
    assert_true(trp_array_remove(self, &self->table.items[1], 0));
    assert_true(trp_set(self, "stats.titles", Row, self->table.items[1]));
    assert_true(trp_array_resize(self, &self->table, 1));
    TrpString *title = self->stats.titles.items;
    assert_true(trp_string_set(self, title, title->text + 1));
    assert_string_equal(title->text, "irst");
    assert_string_equal(self->table.items[0].items[0].text, "first");
    assert_refused(stage, trp_array_remove(self, &self->table, 1), TRP_BAD_CALL);
    assert_refused(stage, trp_array_push(self, &self->unlisted, 1), TRP_BAD_CALL);
}

STAGE_TEST(a_reflected_function_takes_a_block_laid_out_as_a_struct) {
    Sample *self = spawn_sample(stage);
    const TrpClass *cls = trp_class(Sample, self).cls;
    struct Block {
        int8_t small;
        double large;
        TrpString text;
        double result;
    } block = {-1, 0.5, TRP_STRING("four"), 0};
    const TrpFunction *mix = trp_class_function(cls, "mix");
    assert_true(mix->pure && mix->block_size == sizeof block);
    assert_int_equal(mix->result_offset, offsetof(struct Block, result));
    assert_true(trp_invoke(self, mix, &block) && block.result == 3.5);
    assert_false(trp_invoke(stage->scene, mix, &block));
    int count = 0;
    assert_true(trp_invoke(stage->scene, trp_class_function(cls, "census"), &count) && count == 2);
}

STAGE_TEST(a_class_brings_its_tags) {
    assert_refused(stage, trp_native_tag(stage->world, &Status_Alive).id, TRP_NOT_REGISTERED);
    Sample *self = spawn_sample(stage);
    TrpTag alive = trp_tag_declare_native(trp_registry_tags(stage->registry), &Status_Alive);
    assert_true(alive.id && trp_tag(self, "status.alive").id == alive.id);
    assert_false(trp_tag(self, "Status.Dead").id);
    assert_contains(assert_reported(&stage->probe, TRP_UNKNOWN_TAG)->message, "Status.Dead");
    probe_clear(&stage->probe);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_set_cloned_and_written),
        cmocka_unit_test(numbers_convert_only_when_nothing_is_lost),
        cmocka_unit_test(setting_clamps_and_reports_changes),
        cmocka_unit_test(references_are_checked_when_set),
        cmocka_unit_test(nested_arrays_own_their_items),
        cmocka_unit_test(a_reflected_function_takes_a_block_laid_out_as_a_struct),
        cmocka_unit_test(a_class_brings_its_tags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
