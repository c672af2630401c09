/* Built-in functions on tags: counting them, testing several, and changing containers. */
#include "graph/nodes/library.h"

#include <troupe/actor_tags.h>

struct TrpTagLibrary {
    TRP_EXTENDS(TrpTagLibrary, TrpObject);
};

static void push_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag)) {
        trp_push_tag(trp_get(world, target), tag);
    }
}

static void pop_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag) && !trp_pop_tag(trp_get(world, target), tag)) {
        fault(world, "its target has no push of that tag to take back");
    }
}

static int count_tag(WORLD, TrpActorRef target, TrpTag tag) {
    return trp_count_tag(trp_get(world, target), tag);
}

static TrpTagEventsRef tag_events(WORLD, TrpActorRef target) {
    return trp_ref(TrpTagEvents, trp_tag_events(trp_get(world, target)));
}

/* ---- Testing several. With `exact`, a tag does not stand for its parents. ---- */

static const TrpTagDictionary *dictionary_of(const TrpWorld *world) {
    return trp_registry(world)->tags;
}

static bool tags_have(WORLD, TrpTags tags, TrpTag tag, bool exact) {
    spend(world, tags.count / 8);
    return exact ? trp_tags_has_exact(&tags, tag) : trp_tags_has(dictionary_of(world), &tags, tag);
}

static bool tags_have_any(WORLD, TrpTags tags, TrpTags wanted, bool exact) {
    spend(world, tags.count + wanted.count);
    return exact ? trp_tags_has_any_exact(&tags, &wanted)
                 : trp_tags_has_any(dictionary_of(world), &tags, &wanted);
}

static bool tags_have_all(WORLD, TrpTags tags, TrpTags wanted, bool exact) {
    spend(world, tags.count + wanted.count);
    return exact ? trp_tags_has_all_exact(&tags, &wanted)
                 : trp_tags_has_all(dictionary_of(world), &tags, &wanted);
}

static bool has_any_tags(WORLD, TrpActorRef target, TrpTags tags, bool exact) {
    return tags_have_any(world, *trp_actor_tags(trp_get(world, target)), tags, exact);
}

static bool has_all_tags(WORLD, TrpActorRef target, TrpTags tags, bool exact) {
    return tags_have_all(world, *trp_actor_tags(trp_get(world, target)), tags, exact);
}

/* ---- Making containers ---- */

static TrpTags tags_union(WORLD, TrpTags tags, TrpTags others) {
    enum { STEPS_A_SET = 500 };
    TrpTags all = {0};
    TrpBuffer result = new_result(world);
    spend(world, STEPS_A_SET + tags.count + others.count);
    result.failed = !trp_tags_add_all(&result.allocator, &all, &tags) ||
                    !trp_tags_add_all(&result.allocator, &all, &others);
    if (all.count) {
        trp_buffer_append(&result, (const char *)all.items, all.count * sizeof(TrpTag));
    }
    trp_tags_free(&result.allocator, &all);
    return (TrpTags){.any = lend(world, result, sizeof(TrpTag))};
}

static TrpTags tags_difference(WORLD, TrpTags tags, TrpTags others) {
    TrpTags rest = tags_union(world, tags, (TrpTags){0});
    trp_tags_remove_all(&rest, &others);
    return rest;
}

static TrpTags tags_filter(WORLD, TrpTags tags, TrpTags patterns, bool exact) {
    TrpTags kept = tags_union(world, tags, (TrpTags){0});
    if (exact) {
        trp_tags_filter_exact(&kept, &patterns);
    } else {
        trp_tags_filter(dictionary_of(world), &kept, &patterns);
    }
    return kept;
}

static TrpTags tags_with(WORLD, TrpTags tags, TrpTag tag) {
    return tags_union(world, tags, (TrpTags){.items = &tag, .count = 1});
}

static TrpTags tags_without(WORLD, TrpTags tags, TrpTag tag) {
    return tags_difference(world, tags, (TrpTags){.items = &tag, .count = 1});
}

static TrpTag tag_parent(WORLD, TrpTag tag) {
    return trp_tag_parent(dictionary_of(world), tag);
}

static TrpTag tag_named(WORLD, TrpString name) {
    spend(world, name.length);
    return trp_tag_find(dictionary_of(world), trp_text(name));
}

#define TAGS (TrpTags, tags)
#define EXACT (bool, exact)

TRP_DEFINE(TrpTagLibrary,
    .abstract = true,
    .sealed = true,
    IMPURE(push_tag, void, push_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(pop_tag, void, pop_tag, (TrpActorRef, target), (TrpTag, tag)),
    PURE(count_tag, int, count_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(tag_events, TrpTagEventsRef, tag_events, (TrpActorRef, target)),
    PURE(has_any_tags, bool, has_any_tags, (TrpActorRef, target), TAGS, EXACT),
    PURE(has_all_tags, bool, has_all_tags, (TrpActorRef, target), TAGS, EXACT),
    PURE(tags_have, bool, tags_have, TAGS, (TrpTag, tag), EXACT),
    PURE(tags_have_any, bool, tags_have_any, TAGS, (TrpTags, wanted), EXACT),
    PURE(tags_have_all, bool, tags_have_all, TAGS, (TrpTags, wanted), EXACT),
    PURE(tags_with, TrpTags, tags_with, TAGS, (TrpTag, tag)),
    PURE(tags_without, TrpTags, tags_without, TAGS, (TrpTag, tag)),
    PURE(tags_union, TrpTags, tags_union, TAGS, (TrpTags, others)),
    PURE(tags_difference, TrpTags, tags_difference, TAGS, (TrpTags, others)),
    PURE(tags_filter, TrpTags, tags_filter, TAGS, (TrpTags, patterns), EXACT),
    PURE(tag_parent, TrpTag, tag_parent, (TrpTag, tag)),
    PURE(tag_named, TrpTag, tag_named, (TrpString, name)));
