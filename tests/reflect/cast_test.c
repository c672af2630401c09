/* Casts, interfaces, overridable functions and class references. */
#include "world/stage.h"

#define EMPTY_CLASS(T, Parent) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
    }

#define Lockable_FUNCTIONS (int, difficulty), (TrpVec3, keyhole, (bool, front), (double, height))
TRP_INTERFACE(Lockable, Usable);
TRP_INTERFACE(Safe, Lockable);
TRP_INTERFACE(Shiny);

static int lockable_difficulty(Lockable *self) {
    return self != NULL;
}

static int safe_difficulty(Safe *self) {
    return self ? 9 : 0;
}

TRP_DEFINE(Lockable, TRP_IMPLEMENTS(Lockable, .difficulty = lockable_difficulty));
TRP_DEFINE(Safe, TRP_IMPLEMENTS(Lockable, .difficulty = safe_difficulty), TRP_IMPLEMENTS(Shiny));
TRP_DEFINE(Shiny);

EMPTY_CLASS(Chest, Crate);

static int chest_use(Chest *self, int times) {
    return -trp_call_parent(Chest, Usable, use, self, times * 2).value;
}

static TrpVec3 chest_keyhole(Chest *self, bool front, double height) {
    return trp_vec3((float)self->super.weight, (float)height, front);
}

TRP_DEFINE(Chest,
    TRP_IMPLEMENTS(Usable, .use = chest_use),
    TRP_IMPLEMENTS(Lockable, .keyhole = chest_keyhole));

EMPTY_CLASS(Vault, Chest);
TRP_DEFINE(Vault, TRP_IMPLEMENTS(Safe));

EMPTY_CLASS(Lock, TrpActor);
TRP_DEFINE(Lock, .abstract = true, TRP_IMPLEMENTS(Lockable));
EMPTY_CLASS(Padlock, Lock);
TRP_DEFINE(Padlock);

static Vault *spawn_vault(Stage *stage) {
    assert_true(trp_register(Vault, stage->registry));
    return stage_spawn(stage, Vault, NULL, "vault");
}

STAGE_TEST(a_cast_gives_the_same_object_or_null) {
    Vault *vault = spawn_vault(stage);
    TrpObject *objects[] = {trp_up(TrpObject, vault), NULL}, **at = objects;
    assert_ptr_equal(trp_cast(Crate, *at++), vault);
    assert_null(trp_cast(TrpObject, *at++));
    assert_ptr_equal(trp_find(*(at -= 2), "."), vault);
    assert_ptr_equal(at, objects);
    assert_true(trp_is_a(Vault, *at) && !trp_is_a(Unit, *at) && !trp_is_a(Lock, *at));
    assert_null(trp_cast(Vault, stage_spawn(stage, Chest, NULL, "")));
    assert_true(trp_cast_exact(Vault, *at) && !trp_cast_exact(Chest, *at));
    Vault *instance = trp_spawn(vault, trp_prefab_from(Vault, vault, "BankVault"), NULL);
    assert_true(trp_cast(Vault, instance) && !trp_cast_exact(Vault, instance));

    assert_true(trp_cast_checked(Crate, *at) && !trp_cast_checked(Crate, at[1]));
    assert_quiet(&stage->probe);
    assert_null(trp_cast_checked(Unit, vault));
    const Recorded *report = assert_reported(&stage->probe, TRP_BAD_CAST);
    assert_int_equal(report->line, __LINE__ - 2);
    assert_true(strstr(report->message, "Vault") && strstr(report->message, "Unit"));
    probe_clear(&stage->probe);
}

/* clang-format off */
#define LEVEL(T, Parent) EMPTY_CLASS(T, Parent); TRP_DEFINE(T);
LEVEL(L2, TrpActor) LEVEL(L3, L2) LEVEL(L4, L3) LEVEL(L5, L4) LEVEL(L6, L5) LEVEL(L7, L6)
LEVEL(L8, L7) LEVEL(L9, L8) LEVEL(L10, L9) LEVEL(L11, L10) LEVEL(L12, L11) LEVEL(L13, L12)
LEVEL(L14, L13) LEVEL(L15, L14) LEVEL(L16, L15) LEVEL(L17, L16) LEVEL(L18, L17) LEVEL(L19, L18)
    /* clang-format on */

    STAGE_TEST(casts_work_at_every_depth) {
    assert_true(trp_register(L19, stage->registry));
    L2 *deep = trp_up(L2, stage_spawn(stage, L19, NULL, ""));
    assert_true(trp_cast(L19, deep) && trp_cast(L10, deep) && !trp_cast(Crate, deep));
    assert_null(trp_cast(L19, stage_spawn(stage, L18, NULL, "")));
}

STAGE_TEST(subclasses_inherit_override_and_call_the_parent) {
    Vault *vault = spawn_vault(stage);
    assert_int_equal(trp_call(Usable, use, vault, 3).value, -6);
    assert_int_equal(trp_call(Usable, use, stage_spawn(stage, Crate, NULL, ""), 3).value, 3);
    TrpVec3 keyhole = trp_call(Lockable, keyhole, vault, true, 0.5).value;
    assert_true(keyhole.x == 6 && keyhole.y == 0.5f && keyhole.z == 1);
    assert_int_equal(trp_call(Lockable, difficulty, stage_spawn(stage, Chest, NULL, "")).value, 1);
    assert_int_equal(trp_call(Lockable, difficulty, vault).value, 9);
}

STAGE_TEST(only_an_abstract_class_may_lack_a_function) {
    assert_refused(stage, trp_register(Padlock, stage->registry), TRP_MISSING_FUNCTION);
    assert_null(trp_class_find(stage->registry, "Lock"));
    assert_true(trp_register(Lock, stage->registry));
    TrpWorld *world = stage->world;
    assert_refused(stage, trp_spawn(world, trp_class(Lock, world), NULL), TRP_NOT_SPAWNABLE);
    assert_refused(stage, trp_spawn(world, trp_class(Usable, world), NULL), TRP_NOT_SPAWNABLE);
    assert_refused(stage, trp_spawn(world, (CrateClass){0}, NULL), TRP_NOT_SPAWNABLE);
}

STAGE_TEST(casts_go_to_between_and_from_interfaces) {
    Vault *vault = spawn_vault(stage);
    Shiny *shiny = trp_cast(Shiny, vault);
    assert_ptr_equal(trp_cast(Chest, trp_up(Usable, trp_cast(Safe, shiny))), vault);
    assert_null(trp_cast(Safe, stage_spawn(stage, Chest, NULL, "")));
    SafeRef safe = trp_ref_cast(Safe, vault, trp_as(Shiny, vault));
    assert_ptr_equal(trp_get(vault, trp_ref_as(Usable, safe)), vault);
    assert_ptr_equal(trp_get(vault, trp_ref_cast(Crate, vault, safe)), vault);
    assert_int_equal(trp_ref_cast(Unit, vault, safe).handle, 0);
    assert_int_equal(trp_ref_cast(Usable, vault, (SafeRef){0}).handle, 0);
}

STAGE_TEST(a_false_interface_reference_runs_nothing) {
    Unit *unit = stage_spawn(stage, Unit, NULL, "");
    UsableRef unfit = trp_as(Usable, unit);
    assert_null(trp_get(unit, unfit));
    assert_ptr_equal(trp_ref_object(unit, unfit), unit);
    assert_true(trp_ref_equal(unfit, trp_ref(Unit, unit)));
    assert_ptr_equal(trp_get(unit, trp_ref_cast(Unit, unit, unfit)), unit);

    Crate *dead = stage_spawn(stage, Crate, NULL, "");
    UsableRef ref = trp_as(Usable, dead);
    trp_destroy(dead);
    TrpObject *receivers[] = {trp_up(TrpObject, trp_get(unit, ref)), trp_up(TrpObject, dead),
                              trp_up(TrpObject, unit)};
    for (size_t i = 0; i < TRP_COUNT(receivers); i++) {
        Usable_use_Result result = trp_call(Usable, use, receivers[i], 5);
        assert_true(!result.ran && result.value == 0);
    }
}

STAGE_TEST(class_references_hold_only_what_fits) {
    TrpWorld *world = stage->world;
    assert_non_null(trp_prefab_from(Vault, spawn_vault(stage), "BankVault").cls);
    TrpObjectClass any = trp_class_named(TrpObject, world, "BankVault");
    CrateClass crate = trp_class_as(Crate, trp_class_cast(Chest, any));
    assert_true(crate.cls == any.cls && trp_class_cast(Safe, any).cls == any.cls);
    assert_null(trp_class_cast(Unit, any).cls);
    assert_refused(stage, trp_class_named(Unit, world, "Vault").cls, TRP_WRONG_CLASS);
    assert_refused(stage, trp_class_named(Unit, world, "Veterna").cls, TRP_UNKNOWN_CLASS);

    const TrpClass *base = trp_class(Lockable, world).cls;
    for (const TrpClass *cls = NULL; (cls = trp_class_next(stage->registry, base, cls)) != NULL;) {
        trp_buffer_format(&stage->trace, "%s ", trp_class_name(cls));
    }
    assert_trace(stage, "Chest Vault BankVault");
}

STAGE_TEST(a_default_object_is_read_only) {
    const Crate *defaults = trp_defaults(trp_class(Crate, stage->world));
    assert_true(trp_cast(Usable, defaults) && !trp_world(defaults));
    assert_refused(stage, trp_set(defaults, "scratch", int, 1), TRP_BAD_CALL);
    trp_set_enabled(defaults, false);
    assert_refused(stage, !trp_enabled(defaults), TRP_BAD_CALL);
    trp_destroy(defaults);
    assert_int_equal(stage_spawn(stage, Crate, NULL, "")->scratch, 7);
}

STAGE_TEST(a_class_lists_its_own_functions_and_all_its_interfaces) {
    assert_true(trp_register(Vault, stage->registry));
    const TrpClass *chest = trp_class_find(stage->registry, "Chest");
    const TrpClass *lockable = trp_class_find(stage->registry, "Lockable");
    assert_true(trp_class_is_interface(lockable));
    assert_false(trp_class_is_interface(chest));
    assert_string_equal(trp_class_name(trp_class_interface_at(chest, 0)), "Usable");
    assert_ptr_equal(trp_class_interface_at(chest, 1), lockable);
    assert_null(trp_class_interface_at(chest, 2));
    assert_string_equal(trp_class_function_at(lockable, 0)->name, "difficulty");
    assert_string_equal(trp_class_function_at(lockable, 1)->name, "keyhole");
    assert_null(trp_class_function_at(lockable, 2));
    assert_null(trp_class_function_at(chest, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cast_gives_the_same_object_or_null),
        cmocka_unit_test(casts_work_at_every_depth),
        cmocka_unit_test(subclasses_inherit_override_and_call_the_parent),
        cmocka_unit_test(only_an_abstract_class_may_lack_a_function),
        cmocka_unit_test(casts_go_to_between_and_from_interfaces),
        cmocka_unit_test(a_false_interface_reference_runs_nothing),
        cmocka_unit_test(class_references_hold_only_what_fits),
        cmocka_unit_test(a_default_object_is_read_only),
        cmocka_unit_test(a_class_lists_its_own_functions_and_all_its_interfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
