/* Plain and counted containers. */
#include "fixture.h"

#include <stdio.h>

TEST(a_container_widens_only_its_own_tags) {
    Fixture f;
    fixture_open(&f);
    TrpTag a = declare(&f, "A"), ab = declare(&f, "A.B"), abc = declare(&f, "A.B.C");
    TrpTags tags = {0}, nothing = {0};
    assert_true(trp_tags_add(&f.allocator, &tags, ab));
    assert_true(trp_tags_add(&f.allocator, &tags, ab));
    assert_true(trp_tags_add(&f.allocator, &tags, (TrpTag){0}));
    assert_int_equal(tags.count, 1);
    assert_true(trp_tags_has(f.dictionary, &tags, a));
    assert_false(trp_tags_has_exact(&tags, a));
    assert_false(trp_tags_has(f.dictionary, &tags, abc));
    assert_false(trp_tags_has(f.dictionary, &tags, (TrpTag){0}));
    assert_false(trp_tags_has_any(f.dictionary, &tags, &nothing));
    assert_true(trp_tags_has_all(f.dictionary, &tags, &nothing));
    assert_false(trp_tags_remove(&tags, a));
    assert_true(trp_tags_remove(&tags, ab));
    assert_false(trp_tags_has(f.dictionary, &tags, a));
    trp_tags_free(&f.allocator, &tags);
    fixture_close(&f);
}

TEST(a_tag_is_found_at_each_place_in_containers_of_each_size) {
    Fixture f;
    fixture_open(&f);
    TrpTag wanted = declare(&f, "Wanted"), child = declare(&f, "Wanted.Child");
    TrpTag items[20];
    for (uint32_t count = 1; count < TRP_COUNT(items); count++) {
        for (uint32_t place = 0; place <= count; place++) {
            for (uint32_t i = 0; i <= count; i++) {
                char name[16];
                snprintf(name, sizeof name, "Other.%u", (unsigned)i);
                items[i] = i == place ? child : declare(&f, name);
            }
            TrpTags tags = {.items = items, .count = count};
            assert_int_equal(trp_tags_has(f.dictionary, &tags, wanted), place < count);
        }
    }
    fixture_close(&f);
}

static void check_has(Fixture *f, const TrpTags *tags, const TrpTags *wanted, bool exact) {
    uint32_t held = 0;
    for (uint32_t i = 0; i < wanted->count; i++) {
        held += some_name_matches(f, tags, wanted->items[i], exact);
    }
    assert_int_equal(held != 0, exact ? trp_tags_has_any_exact(tags, wanted)
                                      : trp_tags_has_any(f->dictionary, tags, wanted));
    assert_int_equal(held == wanted->count, exact ? trp_tags_has_all_exact(tags, wanted)
                                                  : trp_tags_has_all(f->dictionary, tags, wanted));
}

static void check_filter(Fixture *f, const TrpTags *tags, const TrpTags *patterns, bool exact) {
    TrpTags filtered = {0};
    assert_true(trp_tags_add_all(&f->allocator, &filtered, tags));
    if (exact) {
        trp_tags_filter_exact(&filtered, patterns);
    } else {
        trp_tags_filter(f->dictionary, &filtered, patterns);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tags->count; i++) {
        bool matches = false;
        for (uint32_t j = 0; j < patterns->count; j++) {
            matches |= name_matches(f, tags->items[i], patterns->items[j], exact);
        }
        if (matches) {
            assert_int_equal(filtered.items[kept++].id, tags->items[i].id);
        }
    }
    assert_int_equal(filtered.count, kept);
    trp_tags_free(&f->allocator, &filtered);
}

TEST(containers_small_and_large_agree_with_their_names) {
    Fixture f;
    fixture_open(&f);
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        uint32_t most = i % 5 ? 4 : 100;
        TrpTags tags = random_tags(&f, &seed, most), others = random_tags(&f, &seed, most);
        for (int exact = 0; exact < 2; exact++) {
            check_has(&f, &tags, &others, exact);
            check_filter(&f, &tags, &others, exact);
        }
        uint32_t only_in_tags = 0;
        for (uint32_t j = 0; j < tags.count; j++) {
            only_in_tags += !some_name_matches(&f, &others, tags.items[j], true);
        }
        assert_true(trp_tags_add_all(&f.allocator, &tags, &others));
        assert_true(trp_tags_add_all(&f.allocator, &tags, &tags));
        assert_int_equal(tags.count, only_in_tags + others.count);
        check_has(&f, &tags, &others, false);
        check_has(&f, &tags, &others, true);
        trp_tags_remove_all(&tags, &others);
        assert_int_equal(tags.count, only_in_tags);
        assert_false(trp_tags_has_any_exact(&tags, &others));
        trp_tags_free(&f.allocator, &tags);
        trp_tags_free(&f.allocator, &others);
    }
    fixture_close(&f);
}

TEST(add_add_remove_leaves_one) {
    Fixture f;
    fixture_open(&f);
    TrpTag status = declare(&f, "Status"), wet = declare(&f, "Status.Wet");
    TrpTag slow = declare(&f, "Status.Slow"), added[] = {wet, slow, wet, {0}};
    TrpCountedTags counted = {0};
    for (size_t i = 0; i < TRP_COUNT(added); i++) {
        assert_true(trp_counted_tags_add(&f.allocator, &counted, added[i]));
    }
    assert_int_equal(trp_counted_tags_count(f.dictionary, &counted, status), 3);
    assert_int_equal(trp_counted_tags_count_exact(&counted, status), 0);
    assert_true(trp_counted_tags_remove(&counted, wet));
    assert_int_equal(trp_counted_tags_count_exact(&counted, wet), 1);
    assert_true(trp_counted_tags_remove(&counted, wet));
    assert_false(trp_counted_tags_remove(&counted, wet));
    assert_false(trp_tags_has(f.dictionary, &counted.tags, wet));
    assert_int_equal(trp_counted_tags_count_exact(&counted, slow), 1);
    counted.counts.items[0] = UINT32_MAX;
    assert_false(trp_counted_tags_add(&f.allocator, &counted, slow));
    assert_int_equal(trp_counted_tags_count_exact(&counted, slow), UINT32_MAX);
    trp_counted_tags_free(&f.allocator, &counted);
    fixture_close(&f);
}

TEST(a_container_that_cannot_grow_is_unchanged) {
    for (size_t failing = 1; failing <= 2; failing++) {
        Fixture f;
        fixture_open(&f);
        TrpTag two[] = {declare(&f, "A"), declare(&f, "B")};
        TrpTags tags = {0}, others = {.items = two, .count = 2};
        TrpCountedTags counted = {0};
        f.probe.fail_at = f.probe.allocations + failing;
        assert_false(trp_tags_add_all(&f.allocator, &tags, &others));
        f.probe.fail_at = f.probe.allocations + failing;
        assert_false(trp_counted_tags_add(&f.allocator, &counted, two[0]));
        assert_int_equal(tags.count + counted.tags.count + counted.counts.count, 0);
        trp_tags_free(&f.allocator, &tags);
        trp_counted_tags_free(&f.allocator, &counted);
        fixture_close(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_widens_only_its_own_tags),
        cmocka_unit_test(a_tag_is_found_at_each_place_in_containers_of_each_size),
        cmocka_unit_test(containers_small_and_large_agree_with_their_names),
        cmocka_unit_test(add_add_remove_leaves_one),
        cmocka_unit_test(a_container_that_cannot_grow_is_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
