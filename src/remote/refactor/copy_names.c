/* Naming copies: each counts on from the highest number that a sibling of the same stem has. */
#include "remote/refactor/trees.h"

#include <stdlib.h>

/* "Gate 12" has the stem "Gate" and the number 12. A name without a number counts as 1. */
typedef struct NumberedName {
    const char *text;
    size_t stem_length;
    uint64_t number;
    uint64_t key; /* of the stem and the parent */
} NumberedName;

static NumberedName read_name(const TrpObject *object) {
    enum { MOST_DIGITS = 15 };
    const char *text = trp_name(object), *space = strrchr(text, ' ');
    size_t digits = space ? strspn(space + 1, "0123456789") : 0;
    bool has_number = digits && digits <= MOST_DIGITS && !space[1 + digits];
    size_t length = has_number ? (size_t)(space - text) : strlen(text);
    return (NumberedName){text, length, has_number ? strtoull(space + 1, NULL, 10) : 1,
                          trp_hash(text, length, trp_place_of(&trp_parent(object)->super))};
}

static void note_sibling(TrpMap *highest, const TrpObject *sibling) {
    NumberedName name = read_name(sibling);
    TrpMapEntry *entry = trp_map_find(highest, name.key);
    if (entry && entry->number < name.number) {
        entry->number = name.number;
    }
}

json_t *trp_names_for_copies(const TrpStage *stage, const TrpObjects *objects) {
    const TrpAllocator *allocator = &stage->editor->io.allocator;
    TrpMap highest = {0}, parents = {0};
    bool done = true;
    TRP_EACH_ITEM (object, *objects) {
        done = done && trp_map_set_number(allocator, &highest, read_name(*object).key, 0);
    }
    json_t *names = json_array();
    for (uint32_t i = 0; done && i < objects->count; i++) {
        const TrpActor *parent = trp_parent(objects->items[i]);
        NumberedName name = read_name(objects->items[i]);
        if (*name.text && !trp_map_find(&parents, trp_place_of(&parent->super))) {
            done = trp_map_set_number(allocator, &parents, trp_place_of(&parent->super), 0);
            for (const TrpObject *sibling = trp_stage_next(stage, &parent->super, true);
                 sibling && trp_parent(sibling) == parent;
                 sibling = trp_stage_next(stage, sibling, false)) {
                note_sibling(&highest, sibling);
            }
        }
        TrpMapEntry *entry = trp_map_find(&highest, name.key);
        trp_json_add(&names, *name.text && entry
                                 ? json_sprintf("%.*s %llu", (int)name.stem_length, name.text,
                                                (unsigned long long)++entry->number)
                                 : json_null());
    }
    trp_map_free(allocator, &highest);
    trp_map_free(allocator, &parents);
    return trp_result(done || trp_editor_ran_out(stage->editor), names);
}
