/* Conflicts that show only through addresses: one side refers to what the other deleted, or
 * overrides move inherited nodes into a loop. */
#include "merge/model.h"

/* What a key in the table stands for. The first two are for a <remove> that only that side has. */
enum { REMOVED_BY_OURS = OURS, REMOVED_BY_THEIRS = THEIRS, OVERRIDDEN, OLD_REFERENCE };

typedef struct Checker {
    Merge *merge;
    TrpMap table;
} Checker;

static uint64_t table_key(uint64_t key, int meaning) {
    return trp_hash(&key, sizeof key, (uint64_t)meaning);
}

static void remember(Checker *checker, uint64_t key, int meaning, Item *item) {
    trp_merge_has_memory(checker->merge,
                         trp_map_set_pointer(&checker->merge->allocator, &checker->table,
                                             table_key(key, meaning), item));
}

static Item *recall(const Checker *checker, uint64_t key, int meaning) {
    return trp_map_pointer(&checker->table, table_key(key, meaning));
}

/* An address's key is made part by part, so that a lone id has the key that Merge.by_id uses. */
static uint64_t add_part(uint64_t key, const char **address) {
    const char *part = *address;
    size_t length = strcspn(part, "/");
    *address += length + (part[length] == '/');
    return length == 1 && *part == '.' ? key : trp_hash(part, length, key);
}

static uint64_t address_key(uint64_t key, const char *address) {
    while (address && *address) {
        key = add_part(key, &address);
    }
    return key;
}

/* Where a `target` starts: at the actor around it, else at the top. */
static uint64_t target_start(const Item *item, int side) {
    const TrpElement *around = item->parent[side]->in[side];
    return around->kind == TRP_XML_ACTOR ? address_key(0, trp_element_get(around, "id")) : 0;
}

static uint64_t target_key(const Item *item, int side) {
    return address_key(target_start(item, side), trp_element_get(item->in[side], "target"));
}

/* Both go between markers, so that keeping the deletion leaves no reference dangling. */
static void contest(Item *deletion, Item *referrer) {
    add_conflict(deletion, DELETED_AND_REFERRED_TO);
    deletion->is_contested = deletion->in[BASE] != NULL;
    deletion->takes_sides |= !deletion->in[BASE];
    referrer->takes_sides = true;
}

static void check_address(Checker *checker, Item *referrer, int side, uint64_t key,
                          const char *address) {
    while (address && *address) {
        key = add_part(key, &address);
        Item *target = trp_map_pointer(&checker->merge->by_id, key);
        Item *removal = recall(checker, key, !side);
        if (target && is_deleted_only_by(target, !side)) {
            contest(target, referrer);
        } else if (removal) {
            contest(removal, referrer);
        }
    }
}

static void check_pin(Checker *checker, Item *wire, int side, const char *pin) {
    Item *node = trp_merge_find_node(checker->merge, wire->parent[side], pin, strcspn(pin, "."));
    if (node && is_deleted_only_by(node, !side)) {
        contest(node, wire);
    }
}

static bool is_reference(const TrpElement *element, const char *attribute) {
    return element->kind == TRP_XML_WIRE
               ? strcmp(attribute, "from") == 0 || strcmp(attribute, "to") == 0
               : strcmp(attribute, element->kind == TRP_XML_OVERRIDE ? "parent" : "ref") == 0;
}

/* Checks the references in the side's version. Those of another version are noted as not new. */
static void visit_references(Checker *checker, Item *item, int version, int side) {
    const TrpElement *whole = item->in[version];
    for (const TrpElement *at = whole; at;
         at = item->is_container ? NULL : trp_element_walk(at, whole)) {
        for (size_t i = 0; i < at->attribute_count; i++) {
            const TrpAttribute *attribute = &at->attributes[i];
            if (!is_reference(at, attribute->name)) {
                continue;
            }
            uint64_t key =
                trp_hash(attribute->value, attribute->length, trp_pointer_key(item) + (size_t)side);
            if (version != side) {
                remember(checker, key, OLD_REFERENCE, item);
            } else if (recall(checker, key, OLD_REFERENCE)) {
                continue;
            } else if (at->kind == TRP_XML_WIRE) {
                check_pin(checker, item, side, attribute->value);
            } else {
                check_address(checker, item, side, 0, attribute->value);
            }
        }
    }
}

static void check_item(Checker *checker, Item *item, int side) {
    if (item->edited[side]) {
        visit_references(checker, item, BASE, side);
        visit_references(checker, item, !side, side);
        visit_references(checker, item, side, side);
    }
    if (item->edited_below[side] && item->in[side]->kind == TRP_XML_OVERRIDE) {
        check_address(checker, item, side, target_start(item, side),
                      trp_element_get(item->in[side], "target"));
    }
}

static const char *new_parent(const Item *item, int version) {
    const TrpElement *element = item->in[version];
    return element && element->kind == TRP_XML_OVERRIDE ? trp_element_get(element, "parent") : NULL;
}

static bool hang_alike(const Item *item, int a, int b) {
    const char *in_a = new_parent(item, a), *in_b = new_parent(item, b);
    return item->parent[a] == item->parent[b] &&
           (in_a && in_b ? strcmp(in_a, in_b) == 0 : in_a == in_b);
}

static int moving_side(const Item *item) {
    return hang_alike(item, OURS, BASE) ? THEIRS : OURS;
}

/* What the item's object will hang from, as far as this file tells. */
static Item *above(const Checker *checker, const Item *item) {
    int side = moving_side(item);
    if (!new_parent(item, side)) {
        return item->parent[side];
    }
    uint64_t key = address_key(0, new_parent(item, side));
    Item *own = trp_map_pointer(&checker->merge->by_id, key);
    return own ? own : recall(checker, key, OVERRIDDEN);
}

static void check_loop(const Checker *checker, Item *start) {
    bool needs[SIDES] = {false, false};
    Item *at = start;
    do {
        needs[moving_side(at)] |= !hang_alike(at, OURS, THEIRS);
    } while ((at = above(checker, at)) != start);
    do {
        if (needs[OURS] && needs[THEIRS] && new_parent(at, moving_side(at)) &&
            !hang_alike(at, OURS, THEIRS)) {
            add_conflict(at, LOOP);
            at->takes_sides = true;
        }
    } while ((at = above(checker, at)) != start);
}

static void find_override_loops(const Checker *checker) {
    const Items *all = &checker->merge->all;
    for (uint32_t walk = 1; walk <= all->count; walk++) {
        Item *at = all->items[walk - 1];
        if (new_parent(at, moving_side(at))) {
            for (; at && !at->mark; at = above(checker, at)) {
                at->mark = walk;
            }
            if (at && at->mark == walk) {
                check_loop(checker, at);
            }
        }
    }
}

void trp_merge_check_references(Merge *merge) {
    Checker checker = {.merge = merge};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 1; i < merge->in_order[side].count; i++) {
            Item *item = merge->in_order[side].items[i];
            if (item->in[side]->kind == TRP_XML_OVERRIDE) {
                remember(&checker, target_key(item, side), OVERRIDDEN, item);
            } else if (item->in[side]->kind == TRP_XML_REMOVE && !item->in[BASE] &&
                       !item->in[!side]) {
                remember(&checker, target_key(item, side), side, item);
            }
        }
    }
    for (int side = 0; side < SIDES; side++) {
        TRP_EACH_ITEM (item, merge->in_order[side]) {
            check_item(&checker, *item, side);
        }
    }
    find_override_loops(&checker);
    trp_map_free(&merge->allocator, &checker.table);
}
