/* Calls that take a reference in place of a pointer, or a pointer in place of a reference. */
#include "world/stage.h"

#define Pushable_FUNCTIONS (float, push, (TrpVec3, force), (TrpActorRef, by), (bool, hard))
TRP_INTERFACE(Pushable);
TRP_DEFINE(Pushable);

TRP_CLASS(Cart, Crate);
struct Cart {
    TRP_EXTENDS(Cart, Crate);
    unsigned is_heavy : 1;
};

static float cart_push(Cart *self, TrpVec3 force, TrpActorRef by, bool hard) {
    self->super.target = by;
    return hard ? force.z : force.x;
}

TRP_DEFINE(Cart, TRP_IMPLEMENTS(Pushable, .push = cart_push));

STAGE_TEST(a_reference_is_followed_in_the_world_of_self) {
    const Veteran *self = stage_spawn(stage, Veteran, NULL, "self");
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    CrateRef ref = trp_ref(Crate, crate);

    assert_ptr_equal(trp_owner(Veteran, self->gear), self);
    trp_set_position(ref, trp_vec3(1, 2, 3));
    assert_true(trp_position(crate).y == 2 && trp_world_position(ref).z == 3);
    assert_string_equal(trp_name(ref), "crate");
    assert_ptr_equal(trp_get(ref), crate);
    assert_ptr_equal(trp_cast(Usable, ref), crate);
    assert_ptr_equal(trp_find(ref, "."), crate);
    assert_true(trp_call(Usable, use, ref, 4).ran);
    assert_true(trp_string_set(ref, &crate->label, "fragile"));
    Crate *copy = trp_clone(ref, ref);
    assert_int_equal(copy->weight, 4);
    assert_ptr_equal(trp_parent(copy), crate);
    trp_destroy(ref);
    assert_false(trp_is_active(crate));
}

STAGE_TEST(a_stale_or_foreign_reference_is_null) {
    TrpWorld *self = stage->world, *other = trp_world_create(stage->registry, NULL);
    trp_scene_create(other, "other");
    Crate *gone = stage_spawn(stage, Crate, NULL, "gone");
    Crate *foreign = trp_spawn(other, trp_class(Crate, other), NULL);
    CrateRef refs[] = {{0}, trp_ref(Crate, gone), trp_ref(Crate, foreign)};
    trp_destroy(gone);
    trp_world_flush(self);
    Crate *later = stage_spawn(stage, Crate, NULL, "later");
    assert_ptr_equal(later, gone);

    for (size_t i = 0; i < TRP_COUNT(refs); i++) {
        trp_set_position(refs[i], trp_vec3(1, 1, 1));
        assert_true(trp_position(refs[i]).x == 0);
        assert_false(trp_call(Usable, use, refs[i], 1).ran);
        assert_null(trp_get(refs[i]));
        trp_destroy(refs[i]);
    }
    assert_true(trp_is_active(later) && trp_position(later).x == 0);
    assert_true(trp_is_active(foreign) && trp_position(foreign).x == 0);
    trp_world_destroy(other);
}

STAGE_TEST(a_reference_is_set_from_a_pointer_or_a_reference) {
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Unit *unit = stage_spawn(stage, Unit, NULL, "unit");
    trp_ref_set(&unit->ally, unit);
    trp_ref_set(&crate->target, unit->ally);
    assert_ptr_equal(trp_get(crate, crate->target), unit);
    assert_true(trp_ref_equal(crate->target, unit) && !trp_ref_equal(crate, crate->target));
    trp_ref_set(&crate->target, NULL);
    assert_int_equal(crate->target.handle, 0);
    trp_destroy(unit);
    trp_ref_set(&crate->pair[0], unit);
    assert_int_equal(crate->pair[0].handle, 0);
}

STAGE_TEST(a_parameter_that_is_a_reference_takes_a_pointer) {
    assert_true(trp_register(Cart, stage->registry));
    Cart *self = stage_spawn(stage, Cart, NULL, "cart");
    Unit *unit = stage_spawn(stage, Unit, NULL, "unit");
    TrpActorRef *by = &self->super.target;
    TrpVec3 force = {1, 2, 3};

    assert_true(trp_call(Pushable, push, self, force, unit, self->is_heavy).value == 1);
    assert_ptr_equal(trp_get(*by), unit);
    assert_true(trp_call(Pushable, push, self, force, trp_ref(Cart, self), unit).value == 3);
    assert_ptr_equal(trp_get(*by), self);
    trp_call(Pushable, push, self, trp_world_transform(unit).x, NULL, true);
    assert_null(trp_get(*by));
    trp_call(Pushable, push, self, ((TrpVec3){4, 5, 6}), trp_parent(unit), true);
    assert_ptr_equal(trp_get(*by), stage->scene);
    assert_true(trp_call(Pushable, push, self, (TrpVec3){4, 5, 6}, *by, true).value == 6);

    assert_true(trp_bind(Rang, &self->super.on_rang, unit, "hear"));
    trp_ref_set(&unit->ally, unit);
    unit->health = 7;
    trp_broadcast(Rang, self, &self->super.on_rang, trp_get(unit->ally)->health, self);
    assert_int_equal(unit->heard, 7);
}

STAGE_TEST(each_argument_is_evaluated_once) {
    Crate *self = stage_spawn(stage, Crate, NULL, "crate");
    CrateRef ref = trp_ref(Crate, self);
    int uses = 0;
    trp_set_enabled((uses++, ref), true);
    trp_set_enabled((uses++, self), true);
    assert_non_null(trp_get((uses++, ref)));
    trp_ref_set(&self->target, (uses++, self));
    trp_broadcast(Rang, self, &self->on_rang, 1, (uses++, self));
    assert_int_equal(uses, 5);
}

STAGE_TEST(a_tag_is_tested_by_name) {
    TrpTagDictionary *tags = trp_registry_tags(stage->registry);
    TrpTag first = trp_tag_declare(tags, "Input.Spell.First", NULL, (TrpLocation){0});
    TrpTag use = trp_tag_declare(tags, "Input.Use", NULL, (TrpLocation){0});
    assert_true(trp_tag_is(stage->world, first, "Input.Spell"));
    assert_true(trp_tag_is(stage->scene, use, "Input.Use"));
    assert_false(trp_tag_is(stage->world, use, "Input.Spell"));
    assert_false(trp_tag_is(stage->world, (TrpTag){0}, "Input"));
    assert_refused(stage, trp_tag_is(stage->world, use, "Input.Uze"), TRP_UNKNOWN_TAG);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reference_is_followed_in_the_world_of_self),
        cmocka_unit_test(a_stale_or_foreign_reference_is_null),
        cmocka_unit_test(a_reference_is_set_from_a_pointer_or_a_reference),
        cmocka_unit_test(a_parameter_that_is_a_reference_takes_a_pointer),
        cmocka_unit_test(each_argument_is_evaluated_once),
        cmocka_unit_test(a_tag_is_tested_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
