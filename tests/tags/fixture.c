#include "fixture.h"

#include <stdio.h>
#include <string.h>

void fixture_open(Fixture *fixture) {
    *fixture = (Fixture){0};
    fixture->allocator = probe_allocator(&fixture->probe);
    fixture->dictionary = trp_tag_dictionary_create(fixture->allocator, probe_log(&fixture->probe));
    assert_non_null(fixture->dictionary);
}

void fixture_close(Fixture *fixture) {
    trp_tag_dictionary_destroy(fixture->dictionary);
    assert_int_equal(fixture->probe.bytes, 0);
}

TrpTag declare(Fixture *fixture, const char *name) {
    TrpTag tag = trp_tag_declare(fixture->dictionary, name, NULL, AT_LINE(1));
    assert_int_not_equal(tag.id, 0);
    return tag;
}

TrpTag declare_random(Fixture *fixture, uint64_t *seed) {
    static const char *const parts[] = {"A", "AB", "any", "x (y)"};
    char name[64];
    int length = 0;
    do {
        length += snprintf(name + length, sizeof name - length, "%s%s", length ? "." : "",
                           parts[random_below(seed, TRP_COUNT(parts))]);
    } while (length < 20 && random_below(seed, 3));
    return declare(fixture, name);
}

TrpTags random_tags(Fixture *fixture, uint64_t *seed, uint32_t most) {
    TrpTags tags = {0};
    for (uint32_t left = random_below(seed, most + 1); left; left--) {
        assert_true(trp_tags_add(&fixture->allocator, &tags, declare_random(fixture, seed)));
    }
    return tags;
}

bool name_matches(const Fixture *fixture, TrpTag tag, TrpTag pattern, bool exact) {
    const char *name = trp_tag_name(fixture->dictionary, tag);
    const char *prefix = trp_tag_name(fixture->dictionary, pattern);
    size_t length = strlen(prefix);
    return length && strncmp(name, prefix, length) == 0 &&
           (!name[length] || (!exact && name[length] == '.'));
}

bool some_name_matches(const Fixture *fixture, const TrpTags *tags, TrpTag pattern, bool exact) {
    for (uint32_t i = 0; i < tags->count; i++) {
        if (name_matches(fixture, tags->items[i], pattern, exact)) {
            return true;
        }
    }
    return false;
}
