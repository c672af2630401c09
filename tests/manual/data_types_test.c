/* Runs the samples of data-types.md. */
#include "stage.h"

#include "data-types.inc"

TEST(a_smith_has_the_data_that_the_page_gives) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Shop, stage.registry));
    stage_copy(&stage, "data-types/Mood.enum", "Mood.enum");
    stage_copy(&stage, "data-types/Line.struct", "Line.struct");
    stage_copy(&stage, "data-types/Trader.prefab", "Trader.prefab");
    stage_copy(&stage, "data-types/Smith.prefab", "Smith.prefab");
    scratch_write(&stage.scratch, "game.tags", "<tags><tag name='Status.Wanted'/></tags>");
    TrpWorld *world = stage_play(&stage);
    const TrpClass *smith = trp_class_find(stage.registry, "Smith");
    Shop *shop = trp_spawn(world, (ShopClass){smith}, NULL);
    assert_int_equal(restock(shop), 30);
    assert_int_equal(shop->prices.count, 2);
    const TrpArray *loot = trp_property_at(shop, trp_class_property(smith, "loot"));
    assert_int_equal(loot->count, 2);

    TrpActor *buyer = trp_spawn(world, trp_class(TrpActor, world), NULL);
    assert_true(price_for(shop, buyer, 100, 5) == 75);
    trp_add_tag(buyer, trp_tag(world, "Status.Wanted"));
    assert_true(price_for(shop, buyer, 100, 5) == 200);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_smith_has_the_data_that_the_page_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
