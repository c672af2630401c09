/* A dictionary under a probe, and tags as strings to check it against. */
#ifndef TESTS_TAGS_FIXTURE_H
#define TESTS_TAGS_FIXTURE_H

#include "support/support.h"

#include <troupe/tags.h>

#define AT_LINE(line) ((TrpLocation){"game.tags", line, 3})

typedef struct Fixture {
    Probe probe;
    TrpAllocator allocator;
    TrpTagDictionary *dictionary;
} Fixture;

void fixture_open(Fixture *fixture);
/* Also checks that nothing is left allocated. */
void fixture_close(Fixture *fixture);

/* Must succeed. */
TrpTag declare(Fixture *fixture, const char *name);
/* Declares a name out of a small set, in which some parts begin with others. */
TrpTag declare_random(Fixture *fixture, uint64_t *seed);
TrpTags random_tags(Fixture *fixture, uint64_t *seed, uint32_t most);

/* Matching by string prefix, as the oracle. */
bool name_matches(const Fixture *fixture, TrpTag tag, TrpTag pattern, bool exact);
bool some_name_matches(const Fixture *fixture, const TrpTags *tags, TrpTag pattern, bool exact);

#endif
