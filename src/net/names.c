/* Tags and classes are sent as hashes of their names, since two builds may number them apart. */
#include "session.h"

#include <stdlib.h>

/* FNV-1a. */
uint64_t trp_net_name_key(const char *name) {
    uint64_t key = *name ? 0xCBF29CE484222325u : 0;
    for (; *name; name++) {
        key = (key ^ (uint8_t)*name) * 0x100000001B3u;
    }
    return key;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = ((const TrpNamed *)left)->key, b = ((const TrpNamed *)right)->key;
    return (a > b) - (a < b);
}

void trp_names_sort(TrpNameIndex *index) {
    if (index->count) {
        qsort(index->items, index->count, sizeof(TrpNamed), compare_keys);
    }
}

const TrpNamed *trp_names_search(const TrpNameIndex *index, uint64_t key) {
    return index->count ? bsearch(&(TrpNamed){.key = key}, index->items, index->count,
                                  sizeof(TrpNamed), compare_keys)
                        : NULL;
}

TrpTag trp_net_find_tag(TrpNet *net, uint64_t key) {
    const TrpTagDictionary *tags = trp_registry_tags(trp_registry(net->world));
    TrpNameIndex *index = &net->schema.tag_names;
    if (index->count < trp_tag_count(tags) &&
        trp_net_reserve(&net->memory, index, trp_tag_count(tags))) {
        for (; index->count < trp_tag_count(tags); index->count++) {
            TrpTag tag = trp_tag_at(tags, index->count);
            index->items[index->count] =
                (TrpNamed){.key = trp_net_name_key(trp_tag_name(tags, tag)), .tag = tag};
        }
        trp_names_sort(index);
    }
    const TrpNamed *found = trp_names_search(index, key);
    return found ? found->tag : (TrpTag){0};
}

const TrpClass *trp_net_find_class(TrpNet *net, uint64_t key) {
    TrpSchema *schema = &net->schema;
    uint32_t count = schema->class_names.count;
    for (const TrpClass *cls;
         (cls = trp_class_next(trp_registry(net->world), NULL, schema->last_named)) != NULL;
         schema->last_named = cls) {
        (void)trp_net_push(
            &net->memory, &schema->class_names,
            (TrpNamed){.key = trp_net_name_key(trp_class_name(cls)), .pointer = cls});
    }
    if (schema->class_names.count != count) {
        trp_names_sort(&schema->class_names);
    }
    const TrpNamed *found = trp_names_search(&schema->class_names, key);
    return found ? found->pointer : NULL;
}
