#include "base/bytes.h"
#include "base/list_index.h"
#include "base/names.h"
#include "base/report.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

TEST(map_agrees_with_an_array) {
    Probe probe = {0};
    TrpAllocator allocator = probe_allocator(&probe);
    TrpMap map = {0};
    uint64_t model[500] = {0}, seed = 1;
    for (int step = 0; step < 50000; step++) {
        uint32_t index = random_below(&seed, 500);
        uint64_t key = (uint64_t)(index + 1) << 32;
        const TrpMapEntry *entry = trp_map_find(&map, key);
        assert_int_equal(entry ? entry->number : 0, model[index]);
        model[index] = random_below(&seed, 2) ? random_next(&seed) | 1 : 0;
        if (model[index]) {
            assert_true(trp_map_set_number(&allocator, &map, key, model[index]));
        } else {
            trp_map_remove(&map, key);
        }
    }
    trp_map_free(&allocator, &map);
    assert_int_equal(probe.bytes, 0);
}

static uint64_t key_of_number(const void *item) {
    return *(const uint32_t *)item / 2; /* so that different items share keys */
}

static void *resize_sometimes(void *user, void *block, size_t old_size, size_t new_size) {
    uint32_t *calls = user;
    bool fails = new_size && ++*calls % 5 == 0;
    return fails ? NULL : trp_resize(&(TrpAllocator){0}, block, old_size, new_size);
}

TEST(a_list_index_finds_what_a_search_does_even_when_memory_is_short) {
    enum { COUNT = 600, GAP = 1000 };
    uint32_t numbers[COUNT], calls = 0, random = 1, looked_at = 0;
    TrpAllocator allocator = {.resize = resize_sometimes, .user = &calls};
    TrpListIndex *index = NULL;
    for (TrpArray list = {numbers, 1, COUNT}; list.count <= COUNT; list.count++) {
        random = random * 1664525 + 1013904223;
        numbers[list.count - 1] = (random >> 8) % 400;
        trp_list_index_update(&allocator, &index, &list, sizeof *numbers, key_of_number);
        assert_true(list.count > TRP_SHORT_LIST || !index);

        uint32_t gap = (random >> 12) % (list.count * 3), wanted = (random >> 20) % 400;
        if (gap < list.count) {
            trp_list_index_remove(index, key_of_number(&numbers[gap]), gap);
            numbers[gap] = GAP;
        }
        uint32_t next = (random >> 16) % list.count, from = next;
        TRP_EACH_CANDIDATE (at, index, key_of_number(&wanted), from, list.count) {
            for (; next < at; next++) {
                assert_int_not_equal(numbers[next], wanted);
            }
            assert_int_equal(next++, at);
            looked_at++;
        }
        for (; next < list.count; next++) {
            assert_int_not_equal(numbers[next], wanted);
        }
    }
    assert_in_range(looked_at, 100, COUNT * 4);
    trp_list_index_free(&allocator, &index);
}

TEST(names_are_stored_once) {
    Probe probe = {0};
    TrpNames names = {.arena.allocator = probe_allocator(&probe)};
    for (uint32_t round = 0; round < 2000; round++) {
        char text[16];
        size_t length = (size_t)snprintf(text, sizeof text, "name%u", round % 1000);
        assert_int_equal(trp_names_find(&names, text, length) != NULL, round >= 1000);
        const char *name = trp_names_add(&names, text, length);
        assert_string_equal(name, text);
        assert_int_equal(trp_name_number(name), round % 1000 + 1);
    }
    trp_names_free(&names);
    assert_int_equal(probe.bytes, 0);
}

TEST(a_failed_buffer_keeps_its_text) {
    Probe probe = {.fail_at = 2};
    TrpBuffer buffer = {.allocator = probe_allocator(&probe)};
    trp_buffer_format(&buffer, "%d apples", 3);
    trp_buffer_format(&buffer, "%500s", "");
    trp_buffer_append_text(&buffer, "!");
    assert_true(buffer.failed);
    assert_string_equal(trp_buffer_text(&buffer), "3 apples");
    trp_buffer_free(&buffer);
    assert_int_equal(probe.bytes, 0);
}

TEST(suggestions_pick_the_nearest_name) {
    TrpSuggestion near = {.wanted = "helath"}, far = {.wanted = "zzz"};
    const char *known[] = {"wealth", "Health", "speed"};
    for (size_t i = 0; i < TRP_COUNT(known); i++) {
        trp_suggestion_offer(&near, known[i]);
        trp_suggestion_offer(&far, known[i]);
    }
    assert_contains(near.hint, "'Health'");
    assert_string_equal(far.hint, "");
}

TEST(messages_stay_on_one_line) {
    Probe probe = {0};
    TrpLog log = probe_log(&probe);
    trp_warning(&log, TRP_BAD_VALUE, TRP_NOWHERE, "got '%s'", "a\n\x1b[2J");
    assert_string_equal(assert_reported(&probe, TRP_BAD_VALUE)->message, "got 'a??[2J'");
}

TEST(a_buffer_keeps_only_the_committed_part_of_its_room) {
    Probe probe = {0};
    TrpBuffer buffer = {.allocator = probe_allocator(&probe)};
    trp_buffer_append_text(&buffer, "a");
    char *room = trp_buffer_reserve(&buffer, 1000);
    assert_non_null(room);
    memset(room, 'b', 1000);
    trp_buffer_commit(&buffer, 2);
    assert_string_equal(trp_buffer_text(&buffer), "abb");
    assert_null(trp_buffer_reserve(&buffer, SIZE_MAX));
    assert_true(buffer.failed);
    assert_string_equal(trp_buffer_text(&buffer), "abb");
    trp_buffer_free(&buffer);
    assert_int_equal(probe.bytes, 0);
}

TEST(bytes_read_back_and_every_cut_is_noticed) {
    const int64_t numbers[] = {0, -1, 63, 64, -65, INT32_MAX, INT64_MAX, INT64_MIN};
    TrpBuffer file = {0};
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        trp_put_varint(&file, trp_zigzag(numbers[i]));
    }
    trp_put_text(&file, "cave");
    trp_put_u32(&file, 0x01020304);
    assert_memory_equal(file.data, "\x00\x01\x7E\x80\x01\x81\x01", 7);
    for (size_t size = 0; size <= file.length; size++) {
        TrpByteReader reader = trp_byte_reader(file.data, size);
        for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
            int64_t number = trp_unzigzag(trp_take_varint(&reader));
            assert_true(number == (reader.failed ? 0 : numbers[i]));
        }
        const char *text = trp_take_text(&reader);
        assert_true(reader.failed ? !text : strcmp(text, "cave") == 0);
        assert_int_equal(trp_take_u32(&reader), size == file.length ? 0x01020304 : 0);
        assert_int_equal(reader.failed, size < file.length);
    }
    TrpByteReader overlong = trp_byte_reader("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02", 10);
    TrpByteReader too_many = trp_byte_reader("\x03xy", 3);
    assert_true(!trp_take_varint(&overlong) && overlong.failed);
    assert_true(!trp_take_count(&too_many) && too_many.failed);
    trp_buffer_free(&file);
}

TEST(a_checksum_changes_with_any_bit_and_with_the_length) {
    unsigned char bytes[77] = {0};
    uint64_t sum = trp_checksum(bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] ^= 1u << bit % 8;
        assert_true(trp_checksum(bytes, sizeof bytes) != sum);
        bytes[bit / 8] = 0;
        assert_true(trp_checksum(bytes, bit / 8) != sum);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_read_back_and_every_cut_is_noticed),
        cmocka_unit_test(a_checksum_changes_with_any_bit_and_with_the_length),
        cmocka_unit_test(map_agrees_with_an_array),
        cmocka_unit_test(a_list_index_finds_what_a_search_does_even_when_memory_is_short),
        cmocka_unit_test(names_are_stored_once),
        cmocka_unit_test(a_failed_buffer_keeps_its_text),
        cmocka_unit_test(suggestions_pick_the_nearest_name),
        cmocka_unit_test(messages_stay_on_one_line),
        cmocka_unit_test(a_buffer_keeps_only_the_committed_part_of_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
