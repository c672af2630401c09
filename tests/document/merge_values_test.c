/* Merging inside arrays, structs and tags. */
#include "merging.h"

#define LIST(name, items) SCENE("<set name='" #name "'>" items "</set>")
#define ARRAY(items) LIST(loot, items)
#define TAGS(items) LIST(tags, items)
#define STRUCT(members) "<prefab><var name='stats' type='Stats'>" members "</var></prefab>"
#define I(value) "<item value='" #value "'/>"
#define THING(what, count, weight) "<item>" SET(id, what) SET(n, count) SET(kg, weight) "</item>"
#define NESTED(items) "<item><set name='inner'>" items "</set></item>"
#define BINDING(listener) "<item ref='" #listener "' value='on_hit'/>"

/* One version a line is easier to compare. */
/* clang-format off */

TEST(changes_to_different_items_merge) {
    assert_merges(ARRAY(I(1) I(2)), ARRAY(I(10) I(2)), ARRAY(I(1) I(20)), ARRAY(I(10) I(20)));
    assert_merges(ARRAY(I(1)), ARRAY(I(1) I(2)), ARRAY(I(0) I(1)), ARRAY(I(0) I(1) I(2)));
    assert_merges(ARRAY(I(1) I(2) I(3)), ARRAY(I(2) I(3)), ARRAY(I(1) I(20) I(3)), ARRAY(I(20) I(3)));
    assert_merges(ARRAY(I(1) I(2) I(3) I(4)), ARRAY(I(3) I(4)), ARRAY(I(1) I(4)), ARRAY(I(4)));
    assert_merges(ARRAY(I(1) I(2)), ARRAY(I(1) I(2) I(3)), ARRAY(I(1) I(20)), ARRAY(I(1) I(20) I(3)));
    assert_merges(ARRAY(I(1) I(2) I(3) I(4)),
                  ARRAY(I(2) I(3) I(4) I(1)),
                  ARRAY(I(1) I(2) I(30) I(4)),
                  ARRAY(I(2) I(30) I(4) I(1)));
    assert_merges(ARRAY(I(1) "<!--first-->" I(2)),
                  ARRAY(I(10) "<!--first-->" I(2)),
                  ARRAY(I(1) "<!--start-->" I(2)),
                  ARRAY(I(10) "<!--start-->" I(2)));
}

TEST(changes_to_one_item_or_one_place_conflict) {
    assert_conflicts(ARRAY(I(1) I(2)), ARRAY(I(1) I(3)), ARRAY(I(1) I(4)), "loot");
    assert_conflicts(ARRAY(I(1) I(2)), ARRAY(I(1)), ARRAY(I(1) I(4)), "loot");
    assert_conflicts(ARRAY(I(1)), ARRAY(I(1) I(2)), ARRAY(I(1) I(3)), "loot");
    assert_conflicts(ARRAY(I(1) I(2)), ARRAY(""), ARRAY(I(1) I(3) I(2)), "loot");
    assert_conflicts(SCENE(""), ARRAY(I(1)), ARRAY(I(2)), "loot");
    assert_conflicts(ARRAY(I(1)), ARRAY(I(2)), SCENE(SET(loot, 3)), "loot");
}

TEST(a_moved_item_is_never_doubled_or_brought_back) {
    const char *base = ARRAY(I(a) I(b) I(c) I(d) I(e)), *moved = ARRAY(I(b) I(c) I(d) I(e) I(a));
    assert_conflicts(base, moved, ARRAY(I(b) I(c) I(a) I(d) I(e)), "loot");
    assert_conflicts(base, moved, ARRAY(I(b) I(c) I(d) I(e)), "loot");
    assert_conflicts(base, moved, ARRAY(I(x) I(b) I(c) I(d) I(e)), "loot");
    assert_conflicts(ARRAY(I(a) I(b) I(c)), ARRAY(I(b) I(a) I(c)), ARRAY(I(a) I(c) I(b)), "loot");
}

TEST(one_change_among_equal_items_is_not_made_twice) {
    const char *base = ARRAY(I(x) I(a) I(a) I(a) I(y));
    assert_conflicts(base, ARRAY(I(x) I(a) I(a) I(y)), ARRAY(I(z) I(a) I(a) I(y)), "loot");
    assert_conflicts(base, ARRAY(I(x) I(a) I(a) I(a) I(a) I(y)),
                     ARRAY(I(z) I(a) I(a) I(a) I(a) I(y)), "loot");
    assert_merges(ARRAY(I(0) I(1) I(0) I(2) I(0)),
                  ARRAY(I(1) I(0) I(2) I(0)),
                  ARRAY(I(0) I(1) I(0) I(2)),
                  ARRAY(I(1) I(0) I(2)));
}

TEST(structs_merge_by_member) {
    assert_merges(STRUCT(SET(a, 1) SET(b, 1) SET(c, 1)),
                  STRUCT(SET(a, 2) SET(b, 1) SET(d, 4) SET(e, 5)),
                  STRUCT(SET(a, 1) SET(b, 3) SET(c, 1) SET(e, 5) SET(f, 6)),
                  STRUCT(SET(a, 2) SET(b, 3) SET(d, 4) SET(e, 5) SET(f, 6)));
    assert_conflicts(STRUCT(SET(a, 1)), STRUCT(""), STRUCT(SET(a, 2)), "stats");
    assert_conflicts(STRUCT(""), STRUCT(SET(a, 1)), STRUCT(SET(a, 2)), "stats");
    assert_merges(ARRAY(THING(gem, 1, 1) THING(key, 1, 1)),
                  ARRAY(THING(gem, 2, 1) THING(key, 3, 1)),
                  ARRAY(THING(axe, 1, 9) THING(gem, 1, 1) THING(key, 1, 1) THING(map, 1, 1)),
                  ARRAY(THING(axe, 1, 9) THING(gem, 2, 1) THING(key, 3, 1) THING(map, 1, 1)));
    assert_merges(ARRAY(THING(gem, 1, 1) THING(key, 1, 1)),
                  ARRAY(THING(gem, 2, 1) THING(key, 3, 1)),
                  ARRAY(THING(gem, 1, 1) THING(key, 1, 5)),
                  ARRAY(THING(gem, 2, 1) THING(key, 3, 5)));
    assert_merges(ARRAY(NESTED(I(1) I(2))), ARRAY(NESTED(I(3) I(2))), ARRAY(NESTED(I(1) I(4))),
                  ARRAY(NESTED(I(3) I(4))));
}

TEST(an_edit_does_not_land_on_an_item_that_shifted_into_its_place) {
    const char *base = ARRAY(THING(gem, 1, 1) THING(key, 1, 1));
    const char *heavier_gem = ARRAY(THING(gem, 1, 5) THING(key, 1, 1));
    assert_conflicts(base, ARRAY(THING(key, 2, 1) THING(map, 2, 1)), heavier_gem, "loot");
    assert_conflicts(base, ARRAY(THING(key, 1, 1) THING(gem, 1, 1)), heavier_gem, "loot");
}

TEST(tags_and_bindings_take_both_sides_additions_once) {
    assert_merges(TAGS(I(A)), TAGS(I(A) I(B)), TAGS(I(A) I(C)), TAGS(I(A) I(B) I(C)));
    assert_merges(TAGS(I(A)), TAGS(I(B) I(A)), TAGS(I(A) I(B) I(C)), TAGS(I(B) I(A) I(C)));
    assert_merges(TAGS(I(A) I(B)), TAGS(I(A)), TAGS(I(A) I(B) I(C)), TAGS(I(A) I(C)));
    assert_conflicts(TAGS(I(Red)), TAGS(I(Blue)), TAGS(I(Green)), "tags");
    assert_merges(LIST(hit, ""), LIST(hit, BINDING(a)), LIST(hit, BINDING(b)),
                  LIST(hit, BINDING(a) BINDING(b)));
}

/* clang-format on */

static bool merge_with_a_conflict(Probe *probe) {
    TrpBuffer merged = {0};
    TrpMergeResult result = merge_texts(probe, ARRAY(I(1) I(2) I(3) NESTED(I(4) I(5))),
                                        ARRAY(I(10) I(20) I(3) NESTED(I(40) I(5))),
                                        ARRAY(I(1) I(21) I(3) NESTED(I(4) I(50))), &merged);
    if (result != TRP_MERGE_FAILED) {
        assert_contains(merged.data, "    <item value=\"10\"/>\n"
                                     "<<<<<<< ours\n"
                                     "    <item value=\"20\"/>\n"
                                     "=======\n"
                                     "    <item value=\"21\"/>\n"
                                     ">>>>>>> theirs\n"
                                     "    <item value=\"3\"/>\n");
        assert_side(merged.data, ALL_THEIRS, ARRAY(I(10) I(21) I(3) NESTED(I(40) I(50))));
        assert_int_equal(assert_reported(probe, TRP_MERGE_CONFLICT)->line, 4);
    }
    trp_buffer_free(&merged);
    return result != TRP_MERGE_FAILED;
}

TEST(only_the_item_in_dispute_is_between_markers) {
    fail_each_allocation(merge_with_a_conflict);
}

/* Bit 0 of `version` inserts items, and bit 1 changes others; each thousands of them. */
TEST(a_long_array_with_many_changes_merges) {
    TrpBuffer texts[4] = {{0}};
    for (int version = 0; version < 4; version++) {
        trp_buffer_append_text(&texts[version], "<scene><set name='long'>");
        for (int i = 0; i < 50000; i++) {
            trp_buffer_append_text(&texts[version], version & 1 && i % 10 == 0 ? I(new) : "");
            trp_buffer_format(&texts[version], "<item value='%d'/>",
                              version & 2 && i % 10 == 5 ? -i : i);
        }
        trp_buffer_append_text(&texts[version], "</set></scene>");
    }
    assert_merges(texts[0].data, texts[1].data, texts[2].data, texts[3].data);
    for (int i = 0; i < 4; i++) {
        trp_buffer_free(&texts[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_to_different_items_merge),
        cmocka_unit_test(changes_to_one_item_or_one_place_conflict),
        cmocka_unit_test(a_moved_item_is_never_doubled_or_brought_back),
        cmocka_unit_test(one_change_among_equal_items_is_not_made_twice),
        cmocka_unit_test(structs_merge_by_member),
        cmocka_unit_test(an_edit_does_not_land_on_an_item_that_shifted_into_its_place),
        cmocka_unit_test(tags_and_bindings_take_both_sides_additions_once),
        cmocka_unit_test(only_the_item_in_dispute_is_between_markers),
        cmocka_unit_test(a_long_array_with_many_changes_merges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
