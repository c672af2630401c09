/* Runs the samples of command-line.md. */
#include "stage.h"

TRP_CLASS(Enemy, TrpActor);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
};
TRP_DEFINE(Enemy);

TRP_CLASS(Projectile, TrpActor);
struct Projectile {
    TRP_EXTENDS(Projectile, TrpActor);
};
TRP_DEFINE(Projectile);

#include "command-line/native-modules.inc"

TEST(a_project_names_a_module_that_registers_its_classes) {
    Stage stage;
    stage_open(&stage);
    TrpModule module;
    trp_module_(&module);
    assert_true(module.register_classes(stage.registry));
    assert_non_null(trp_class_find(stage.registry, "Projectile"));

    stage_copy(&stage, "command-line/native-modules.xml", "troupe.xml");
    TrpProjectInfo info = {0};
    assert_true(trp_project_find(".", NULL, &info));
    assert_contains(trp_buffer_text(&info.module), "build/game");
    trp_project_info_free(&info);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_names_a_module_that_registers_its_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
