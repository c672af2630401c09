/* Comparing and merging what an item has in itself: name, attributes, value and remarks. */
#include "merge/model.h"
#include "merge/stamp.h"

/* The base of an item that both sides added. */
static const TrpElement nothing = {.name = "", .text = "", .kind = TRP_XML_TOP};

static bool same_run(const TrpElement *a, const TrpElement *b, bool remarks_only) {
    for (;; a = a->next, b = b->next) {
        bool has_a = a && (!remarks_only || a->ends_line);
        bool has_b = b && (!remarks_only || b->ends_line);
        if (!has_a || !has_b || !trp_element_equal(a, b)) {
            return !has_a && !has_b;
        }
    }
}

/* A property's value may move between these attributes and children, and is one thing. */
static const char *const value_attributes[] = {"value", "ref", "hex", "append"};

static bool is_part_of_value(const TrpElement *element, const char *attribute) {
    for (size_t i = 0; i < TRP_COUNT(value_attributes) && trp_schema[element->kind].has_value;
         i++) {
        if (strcmp(attribute, value_attributes[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* One field of an item, as a test of whether two versions agree on it. */
typedef bool Same(const Item *item, const TrpElement *a, const TrpElement *b, const char *name);

static bool same_attribute(const Item *item, const TrpElement *a, const TrpElement *b,
                           const char *name) {
    (void)item;
    const char *in_a = trp_element_get(a, name), *in_b = trp_element_get(b, name);
    return in_a && in_b ? strcmp(in_a, in_b) == 0 : in_a == in_b;
}

static bool same_name(const Item *item, const TrpElement *a, const TrpElement *b,
                      const char *name) {
    (void)item, (void)name;
    return strcmp(a->name, b->name) == 0;
}

/* Of a container, only the remarks on its start tag. */
static bool same_content(const Item *item, const TrpElement *a, const TrpElement *b,
                         const char *name) {
    (void)name;
    bool same =
        item->is_container || trp_schema[a->kind].has_value == trp_schema[b->kind].has_value;
    for (size_t i = 0; i < TRP_COUNT(value_attributes) && trp_schema[a->kind].has_value; i++) {
        same = same && same_attribute(item, a, b, value_attributes[i]);
    }
    return same && same_run(a->first_child, b->first_child, item->is_container);
}

static bool same_last_remarks(const Item *item, const TrpElement *a, const TrpElement *b,
                              const char *name) {
    (void)item, (void)name;
    return same_run(a->next, b->next, true);
}

static bool same_in_all(const Item *item, const TrpElement *a, const TrpElement *b,
                        const char *name) {
    return trp_element_equal_alone(a, b) &&
           same_run(a->first_child, b->first_child, item->is_container) &&
           same_last_remarks(item, a, b, name);
}

/* The side whose field wins, or SIDES if they conflict. */
static int choose(const Item *item, Same *same, const char *name) {
    const TrpElement *base = item->in[BASE] ? item->in[BASE] : &nothing;
    if (same(item, item->in[OURS], item->in[THEIRS], name) ||
        same(item, base, item->in[THEIRS], name)) {
        return OURS;
    }
    return same(item, base, item->in[OURS], name) ? THEIRS : SIDES;
}

static const TrpElement *source_of(Item *item, int view, Same *same, const char *name) {
    int side = choose(item, same, name);
    if (side == SIDES) {
        add_conflict(item, TWO_VALUES);
        item->disputed = item->disputed ? item->disputed : name;
        item->differs_past_start_tag |= same == same_name || same == same_last_remarks;
    }
    return item->in[side == SIDES ? view : side];
}

void trp_merge_copy_run(Merge *merge, TrpElement *parent, const TrpElement *at, bool remarks_only) {
    for (; remarks_only ? is_remark(at) : at != NULL; at = at->next) {
        trp_element_add_copy(merge->scratch, parent, at);
    }
}

/* With `by_parts`, it leaves out the children. */
static TrpElement *blend(Merge *merge, Item *item, int view, bool by_parts) {
    TrpDocument *scratch = merge->scratch;
    const TrpElement *content =
        by_parts ? item->in[OURS] : source_of(item, view, same_content, NULL);
    TrpElement *holder = trp_tag_create(scratch, "holder", NULL);
    TrpElement *element =
        trp_tag_create(scratch, source_of(item, view, same_name, NULL)->name, NULL);
    if (!holder || !element) {
        return NULL;
    }
    trp_element_link(element, holder, NULL);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < item->in[side]->attribute_count; i++) {
            const char *name = item->in[side]->attributes[i].name;
            const TrpElement *source = is_part_of_value(element, name)
                                           ? content
                                           : source_of(item, view, same_attribute, name);
            const char *value = trp_element_get(source, name);
            if (value && !trp_element_get(element, name)) {
                trp_tag_add_attribute(scratch, element, name, value);
            }
        }
    }
    element->blank_line_before_end = content->blank_line_before_end;
    trp_merge_copy_run(merge, element, by_parts ? NULL : content->first_child, item->is_container);
    trp_merge_copy_run(merge, holder, source_of(item, view, same_last_remarks, NULL)->next, true);
    return element;
}

static void blend_views(Merge *merge, Item *item) {
    bool by_parts = trp_merge_has_parts(item->in) && choose(item, same_content, NULL) == SIDES;
    TrpElement *shown[SIDES] = {blend(merge, item, OURS, by_parts)};
    if (by_parts || item->conflicts & 1u << TWO_VALUES) {
        shown[THEIRS] = blend(merge, item, THEIRS, by_parts);
    }
    if (by_parts && shown[OURS] && shown[THEIRS]) {
        trp_merge_parts(merge, item->in, shown);
        if (!same_run(shown[OURS]->first_child, shown[THEIRS]->first_child, false)) {
            add_conflict(item, TWO_VALUES);
        }
    }
    item->shown[OURS] = shown[OURS];
    item->shown[THEIRS] = shown[item->conflicts & 1u << TWO_VALUES ? THEIRS : OURS];
}

static bool are_two_stamps(const Item *item) {
    return trp_is_stamp(item->in[OURS]) && trp_is_stamp(item->in[THEIRS]) &&
           same_last_remarks(item, item->in[OURS], item->in[THEIRS], NULL);
}

static void merge_fields(Merge *merge, Item *item) {
    if (item->shown[OURS]) {
        return; /* an earlier step has merged it */
    }
    if (!item->in[OURS] || !item->in[THEIRS]) {
        item->shown[OURS] = item->shown[THEIRS] = item->in[item->in[OURS] ? OURS : THEIRS];
        return;
    }
    int side = item->takes_sides ? SIDES : choose(item, same_in_all, NULL);
    if (side == SIDES && are_two_stamps(item)) {
        side = OURS; /* neither fits the result, which gets a new one if it deserves it */
    }
    if (side != SIDES) {
        item->shown[OURS] = item->shown[THEIRS] = item->in[side];
    } else if (item->takes_sides || item->is_whole) {
        bool agree = same_in_all(item, item->in[OURS], item->in[THEIRS], NULL);
        item->shown[OURS] = item->in[OURS];
        item->shown[THEIRS] = item->in[agree ? OURS : THEIRS];
        item->differs_past_start_tag =
            !same_name(item, item->in[OURS], item->in[THEIRS], NULL) ||
            !same_last_remarks(item, item->in[OURS], item->in[THEIRS], NULL);
        if (!item->takes_sides) {
            add_conflict(item, TWO_VALUES);
        }
    } else {
        blend_views(merge, item);
    }
}

/* Of an item that both sides added, once the same is known of its children. */
static bool additions_differ(const Merge *merge, const Item *item) {
    if (item->parent[OURS] != item->parent[THEIRS] ||
        item->children[OURS].count != item->children[THEIRS].count ||
        !same_in_all(item, item->in[OURS], item->in[THEIRS], NULL)) {
        return true;
    }
    Item **theirs = merge->in_order[THEIRS].items + item->children[THEIRS].first;
    EACH_CHILD(child, merge, item, OURS) {
        if (*child != *theirs++ || (*child)->differs_below) {
            return true;
        }
    }
    return false;
}

/* Two additions with one id are different things: nothing new in them is blended. */
static void find_clashes(Merge *merge) {
    for (size_t i = merge->in_order[OURS].count; i--;) {
        Item *item = merge->in_order[OURS].items[i];
        item->differs_below = !item->in[BASE] && item->in[THEIRS] && additions_differ(merge, item);
    }
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 1; i < merge->in_order[side].count; i++) {
            Item *item = merge->in_order[side].items[i];
            bool is_inside = !item->in[BASE] && item->parent[side]->clashes;
            if (!is_inside && item->has_id && item->differs_below) {
                add_conflict(item, TWO_ADDITIONS);
            }
            item->clashes |= is_inside || (item->has_id && item->differs_below);
            item->takes_sides = item->clashes;
        }
    }
}

void trp_merge_find_edits(Merge *merge) {
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = merge->in_order[side].count; --i;) {
            Item *item = merge->in_order[side].items[i];
            item->edited[side] = item->parent[side] != item->parent[BASE] ||
                                 !same_in_all(item, item->in[BASE], item->in[side], NULL);
            item->edited_below[side] |= item->edited[side];
            item->parent[side]->edited_below[side] |= item->edited_below[side];
        }
    }
    find_clashes(merge);
}

void trp_merge_fields(Merge *merge) {
    for (size_t i = 0; i < merge->all.count && !merge->scratch->failed; i++) {
        merge_fields(merge, merge->all.items[i]);
    }
}
