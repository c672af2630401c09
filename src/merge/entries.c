/* Which entries a merged array or struct has. An array's items have no ids, so they are followed
 * by their content and their neighbours, and what remains in doubt is a conflict. */
#include "merge/values.h"

/* How often a key occurs. */
typedef struct Tally {
    uint32_t count[VERSIONS], last[VERSIONS];
    uint32_t shown[SIDES]; /* in each view of the result */
    uint32_t number;       /* among those that every version has once */
} Tally;

typedef struct Chooser {
    Value *value;
    TrpMap tallies;
    TrpMap members; /* how many of the base's items hold a member with that hash */
    Hunks hunks[SIDES];
    bool *stands_alone[SIDES]; /* by index in the base: the side changed it, but no neighbour */
    bool failed;
} Chooser;

#define push(chooser, list, item) \
    ((chooser)->failed |= !trp_list_push(&(chooser)->value->allocator, list, item))

static Tally *tally_of(const Chooser *chooser, int version, uint32_t index) {
    return trp_map_pointer(&chooser->tallies, chooser->value->keys[version].keys[index]);
}

static bool count_keys(Chooser *chooser) {
    Value *value = chooser->value;
    for (int version = 0; version < VERSIONS; version++) {
        for (uint32_t i = 0; i < value->keys[version].count; i++) {
            TrpMapEntry *entry =
                trp_map_add(&value->allocator, &chooser->tallies, value->keys[version].keys[i]);
            if (entry && !entry->pointer) {
                entry->pointer = trp_arena_new(&value->arena, Tally, 1);
            }
            Tally *tally = entry ? entry->pointer : NULL;
            if (!tally) {
                return false;
            }
            tally->count[version]++;
            tally->last[version] = i;
            value->is_tangled |= value->is_struct && tally->count[version] > 1;
        }
    }
    return true;
}

/* ---- What each side did ---- */

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* In an array that kept its length, items were edited in place unless a shift explains it better.
 */
static void prefer_edits_in_place(Chooser *chooser, Sequence base, Sequence side, Hunks *hunks) {
    uint32_t by_diff = 0, in_place = 0;
    TRP_EACH_ITEM (hunk, *hunks) {
        by_diff += larger(range_length(hunk->base), range_length(hunk->side));
    }
    for (uint32_t i = 0; i < base.count; i++) {
        in_place += base.keys[i] != side.keys[i];
    }
    if (in_place > by_diff) {
        return;
    }
    hunks->count = 0;
    for (uint32_t from = 0, to; from < base.count; from = to + 1) {
        for (to = from; to < base.count && base.keys[to] != side.keys[to];) {
            to++;
        }
        if (from < to) {
            push(chooser, hunks, ((Hunk){{from, to}, {from, to}}));
        }
    }
}

/* A hunk that keeps its length becomes one hunk for each item. */
static bool find_hunks(Chooser *chooser, int side) {
    Value *value = chooser->value;
    Sequence base = value->keys[BASE], own = value->keys[side];
    Hunks found = {0};
    chooser->stands_alone[side] = trp_arena_new(&value->arena, bool, base.count + 1);
    if (!chooser->stands_alone[side] || !trp_diff(&value->arena, base, own, &found)) {
        return false;
    }
    if (base.count == own.count) {
        prefer_edits_in_place(chooser, base, own, &found);
    }
    TRP_EACH_ITEM (hunk, found) {
        if (range_length(hunk->base) != range_length(hunk->side)) {
            push(chooser, &chooser->hunks[side], *hunk);
            continue;
        }
        chooser->stands_alone[side][hunk->base.from] = range_length(hunk->base) == 1;
        for (uint32_t x = hunk->base.from, y = hunk->side.from; x < hunk->base.to; x++, y++) {
            push(chooser, &chooser->hunks[side], ((Hunk){{x, x + 1}, {y, y + 1}}));
        }
    }
    return !chooser->failed;
}

/* Among equal items, an insertion or a deletion could as well have been further along. Gives the
 * part of the base that a hunk of that kind could lie in. */
static Range reach_of(const Chooser *chooser, int side, const Hunk *hunk) {
    const Hunks *hunks = &chooser->hunks[side];
    uint32_t floor = hunk > hunks->items ? hunk[-1].base.to : 0;
    uint32_t ceiling = hunk + 1 < hunks->items + hunks->count ? hunk[1].base.from
                                                              : chooser->value->keys[BASE].count;
    bool grows = hunk_grows(hunk);
    const uint64_t *keys = chooser->value->keys[grows ? side : BASE].keys;
    Range longer = grows ? hunk->side : hunk->base, reach = hunk->base;
    uint32_t period = range_length(longer) - range_length(grows ? hunk->base : hunk->side);
    for (uint32_t at = longer.from - 1; reach.from > floor && keys[at] == keys[at + period]; at--) {
        reach.from--;
    }
    for (uint32_t at = longer.to; reach.to < ceiling && keys[at] == keys[at - period]; at++) {
        reach.to++;
    }
    return reach;
}

/* Whether both sides may have made one insertion or deletion, which the diffs put at two places. It
 * would then be made twice. */
static bool may_repeat_a_change(const Chooser *chooser, const Stretches *stretches) {
    struct {
        bool exists;
        uint32_t end;
    } earlier[SIDES][2] = {0}; /* the reach of hunks in earlier stretches, by whether they grow */
    uint32_t next[SIDES] = {0};
    TRP_EACH_ITEM (stretch, *stretches) {
        __typeof__(earlier) known;
        memcpy(known, earlier, sizeof known);
        for (int side = 0; side < SIDES; side++) {
            const Hunks *hunks = &chooser->hunks[side];
            for (; stretch->changed[side] && next[side] < hunks->count; next[side]++) {
                const Hunk *hunk = &hunks->items[next[side]];
                if (hunk->base.to > stretch->in[BASE].to || hunk->side.to > stretch->in[side].to) {
                    break;
                }
                if (range_length(hunk->base) == range_length(hunk->side)) {
                    continue;
                }
                bool grows = hunk_grows(hunk);
                Range reach = reach_of(chooser, side, hunk);
                if (known[!side][grows].exists && reach.from < known[!side][grows].end + grows) {
                    return true;
                }
                earlier[side][grows].exists = true;
                earlier[side][grows].end = reach.to;
            }
        }
    }
    return false;
}

/* ---- Choosing ---- */

static void count_members(Chooser *chooser) {
    Value *value = chooser->value;
    for (uint32_t i = 0; i < value->keys[BASE].count; i++) {
        TRP_EACH_CHILD_TAG (member, value->entries[BASE][i].element) {
            TrpMapEntry *entry =
                trp_map_add(&value->allocator, &chooser->members, trp_element_hash(member));
            if (!entry) {
                chooser->failed = true;
                return;
            }
            entry->number++;
        }
    }
}

/* Where a side changed several structs in a row, they may have shifted too. An item is then known
 * by a member that it kept, and that no other item has. */
static bool is_same_item(Chooser *chooser, int side, uint32_t index, const Entry *edited) {
    const Entry *base = &chooser->value->entries[BASE][index];
    if (chooser->stands_alone[side][index] || base->hash == edited->hash ||
        !base->element->first_child) {
        return true;
    }
    if (!chooser->members.count) {
        count_members(chooser);
    }
    const TrpElement *old = trp_element_skip_to_tag(base->element->first_child);
    TRP_EACH_CHILD_TAG (member, edited->element) {
        const TrpMapEntry *entry = old && trp_element_equal(old, member)
                                       ? trp_map_find(&chooser->members, trp_element_hash(old))
                                       : NULL;
        if (entry && entry->number == 1) {
            return true;
        }
        old = old ? trp_element_skip_to_tag(old->next) : NULL;
    }
    return false;
}

/* Shows a side's entries in that side's view, or in both. */
static void show(Chooser *chooser, int side, Range range, bool in_both) {
    Value *value = chooser->value;
    for (uint32_t i = range.from; i < range.to; i++) {
        Tally *tally = tally_of(chooser, side, i);
        bool is_repeat = value->is_set && !tally->count[BASE];
        Choice choice = {0};
        for (int view = 0; view < SIDES; view++) {
            if ((in_both || view == side) && !(is_repeat && tally->shown[view])) {
                choice.in[view] = &value->entries[side][i];
                tally->shown[view]++;
            }
        }
        push(chooser, &value->choices, choice);
    }
}

static void choose_items(Chooser *chooser, const Stretch *stretch) {
    Value *value = chooser->value;
    const Range *in = stretch->in;
    if (!stretch->changed[OURS] || !stretch->changed[THEIRS] ||
        same_keys(slice(value->keys[OURS], in[OURS]), slice(value->keys[THEIRS], in[THEIRS]))) {
        int side = stretch->changed[OURS] || !stretch->changed[THEIRS] ? OURS : THEIRS;
        show(chooser, side, in[side], true);
        return;
    }
    if (stretch->only_deletes) {
        return;
    }
    Choice edit = {0};
    for (int version = 0; version < VERSIONS; version++) {
        const Entry *entry = &value->entries[version][in[version].from];
        bool is_one_item = range_length(in[version]) == 1 && entry->element->kind == TRP_XML_ITEM;
        edit.in[version] = is_one_item ? entry : NULL;
    }
    if (edit.in[BASE] && edit.in[OURS] && edit.in[THEIRS]) {
        value->is_tangled |= !is_same_item(chooser, OURS, in[BASE].from, edit.in[OURS]) ||
                             !is_same_item(chooser, THEIRS, in[BASE].from, edit.in[THEIRS]);
        tally_of(chooser, OURS, in[OURS].from)->shown[OURS]++;
        tally_of(chooser, THEIRS, in[THEIRS].from)->shown[THEIRS]++;
        push(chooser, &value->choices, edit);
        return;
    }
    for (int side = 0; side < SIDES; side++) {
        show(chooser, side, in[side], value->is_set && !range_length(in[BASE]));
    }
}

/* Members are found by name, so the stretch only decides their order. */
static void choose_members(Chooser *chooser, const Stretch *stretch) {
    Value *value = chooser->value;
    for (int turn = 0; turn < SIDES; turn++) {
        int side = stretch->changed[OURS] ? turn : !turn;
        for (uint32_t i = stretch->in[side].from; i < stretch->in[side].to; i++) {
            Tally *tally = tally_of(chooser, side, i);
            Choice choice = {0};
            for (int version = 0; version < VERSIONS; version++) {
                choice.in[version] =
                    tally->count[version] ? &value->entries[version][tally->last[version]] : NULL;
            }
            const Entry *own = &value->entries[side][i], *base = choice.in[BASE];
            bool is_deleted = base && !choice.in[!side] && entry_key(base) == entry_key(own);
            choice.in[!side] = base || choice.in[!side] ? choice.in[!side] : own;
            if (!tally->shown[OURS]++ && !is_deleted) {
                push(chooser, &value->choices, choice);
            }
        }
    }
}

/* ---- Moves, which a diff sees as a deletion and an insertion ---- */

/* A side that has as many of an item as before may have moved it, but then it is the other side
 * that decides how many there are. */
static bool counts_add_up(const Chooser *chooser) {
    for (uint32_t i = 0; i < chooser->value->keys[BASE].count; i++) {
        const Tally *tally = tally_of(chooser, BASE, i);
        for (int side = 0; side < SIDES; side++) {
            bool is_settled = tally->shown[OURS] == tally->shown[THEIRS];
            if (tally->count[side] == tally->count[BASE] &&
                (!is_settled || tally->shown[side] != tally->count[!side])) {
                return false;
            }
        }
    }
    return true;
}

static bool is_once_in_each(const Tally *tally) {
    return tally->count[BASE] == 1 && tally->count[OURS] == 1 && tally->count[THEIRS] == 1;
}

/* Whether the items that nobody changed stand in the order that both sides' moves call for. */
static bool keeps_both_orders(Chooser *chooser) {
    Value *value = chooser->value;
    uint32_t count = 0;
    for (uint32_t i = 0; i < value->keys[BASE].count; i++) {
        Tally *tally = tally_of(chooser, BASE, i);
        tally->number = is_once_in_each(tally) ? count++ : NO_INDEX;
    }
    uint32_t *order = trp_arena_new(&value->arena, uint32_t, 5 * (size_t)count + 1);
    if (!order) {
        chooser->failed = true;
        return false;
    }
    uint32_t *const ranks[SIDES] = {order + count, order + 2 * count};
    for (uint32_t i = 0; i < value->keys[BASE].count; i++) {
        const Tally *tally = tally_of(chooser, BASE, i);
        for (int side = 0; side < SIDES && is_once_in_each(tally); side++) {
            ranks[side][tally->number] = tally->last[side];
        }
    }
    if (!trp_merge_orders(ranks, count, order, order + 3 * count)) {
        return false;
    }
    TRP_EACH_ITEM (choice, value->choices) {
        const Entry *entry = choice->in[OURS];
        const Tally *tally = entry ? trp_map_pointer(&chooser->tallies, entry_key(entry)) : NULL;
        if (tally && is_once_in_each(tally) && tally->number != *order++) {
            return false;
        }
    }
    return true;
}

bool trp_merge_entries(Value *value) {
    Chooser chooser = {.value = value};
    Stretches stretches = {0};
    if (!count_keys(&chooser) || !find_hunks(&chooser, OURS) || !find_hunks(&chooser, THEIRS) ||
        !trp_diff_align(&value->arena, chooser.hunks, value->keys[BASE].count, false, &stretches)) {
        return false;
    }
    TRP_EACH_ITEM (stretch, stretches) {
        (value->is_struct ? choose_members : choose_items)(&chooser, stretch);
    }
    if (!value->is_struct && !chooser.failed) {
        value->is_tangled |= may_repeat_a_change(&chooser, &stretches) ||
                             !counts_add_up(&chooser) || !keeps_both_orders(&chooser);
    }
    return !chooser.failed;
}
