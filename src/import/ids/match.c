/* Finding which nodes of a new import are those of the one before.
 *
 * Rules are tried from the surest to the weakest. Each names some traits, and groups the nodes that
 * agree in them; a group of one old and one new node is a pair. Where the rules cannot tell, a node
 * stays unpaired and gets a new id: an override that has lost its target draws a warning, while one
 * on the wrong node would go unnoticed. */
#include "import/ids/outline.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEY = 1 << TRAIT_KEY,
    NAME = 1 << TRAIT_NAME,
    KIND = 1 << TRAIT_KIND,
    CONTENT = 1 << TRAIT_CONTENT,
    INDEX = 1 << TRAIT_INDEX,
    PLACE = 1 << TRAIT_PLACE,
    PATH = 1 << TRAIT_PATH,
    TREE = 1 << TRAIT_TREE,
    EXACT = 1 << TRAIT_EXACT
};

/* What to do with a group of more than two. */
typedef enum Choice { GIVE_UP, IN_ORDER, NEAREST } Choice;

typedef struct Rule {
    unsigned same;   /* the traits that must agree */
    unsigned needed; /* the rule skips a node that has none of these; 0 skips none */
    Choice choice;
    bool with_retired;
    bool across_keys; /* it pairs only nodes whose key has changed: see was_renumbered */
} Rule;

/* In the whole prefab, before keys are trusted: mending a merge gives a node another key. */
static const Rule renumbered[] = {
    {NAME | KIND | PLACE | PATH, .needed = NAME | PLACE, .across_keys = true},
    {NAME | KIND, .needed = NAME, .across_keys = true}};

/* In the whole prefab. A retired node counts, so a name that was shared does not pass for unique
 * once its other holders are gone. */
static const Rule by_name[] = {{KEY | NAME, .needed = KEY | NAME, .with_retired = true},
                               {KEY, .needed = KEY},
                               {NAME, .needed = NAME, .with_retired = true}};

/* In the whole prefab, for a node whose parent was changed or renamed. */
static const Rule by_looks[] = {{TREE, .needed = TREE},
                                {NAME | KIND | CONTENT, .needed = CONTENT},
                                {NAME | KIND | PLACE, .needed = PLACE},
                                {NAME | KIND | PATH, .needed = PATH},
                                {NAME | KIND, .needed = KIND}};

/* Among the children of a pair. */
enum { SURE_SIBLING_RULES = 4 };
static const Rule among_siblings[] = {{KEY | EXACT, .choice = IN_ORDER, .with_retired = true},
                                      {EXACT, .choice = IN_ORDER},
                                      {KEY | TREE, .needed = TREE},
                                      {KEY | NAME | KIND | PLACE, .needed = PLACE},
                                      /* The weaker ones. */
                                      {TREE, .needed = TREE},
                                      {NAME | KIND | CONTENT, .needed = CONTENT},
                                      {NAME | KIND | PLACE | INDEX, .needed = INDEX},
                                      {NAME | PLACE, .needed = PLACE},
                                      {KEY | NAME | KIND, .needed = KEY, .choice = NEAREST},
                                      {NAME | KIND, .choice = NEAREST},
                                      {KEY | NAME, .needed = KEY | NAME},
                                      {KEY, .needed = KEY},
                                      {KIND | PLACE, .needed = KIND | PLACE},
                                      {KIND | CONTENT | PLACE, .needed = CONTENT}};

/* Comparing distances takes the square of a group's size. */
enum { LARGEST_NEAREST_GROUP = 256 };

typedef struct Entry {
    uint64_t signature;
    uint32_t order; /* old nodes come before new ones */
    bool is_new;
    OutlineNode *node;
} Entry;

/* The old or the new nodes of a group. */
typedef struct Side {
    const Entry *entries;
    size_t count;
} Side;

typedef struct Matcher {
    Outline *old, *new;
    const TrpAllocator *allocator;
    Entry *entries; /* has room for all nodes */
    uint32_t count, unpaired;
    TrpMap open_names; /* by parent and name, of the unpaired nodes; see note_open_names */
    TrpMap census;     /* a set of census_key */
} Matcher;

/* What can be looked up of all the nodes on one side. */
typedef enum Census { OLD_LABELS, NEW_LABELS, NEW_KEYS, NEW_NAMES } Census;

static uint64_t census_key(Census census, const OutlineNode *node) {
    return trp_hash_number(census == NEW_KEYS    ? node->traits[TRAIT_KEY]
                           : census == NEW_NAMES ? node->traits[TRAIT_NAME]
                                                 : trp_outline_label(node),
                           census);
}

static bool take_census(Matcher *matcher) {
    bool ok = true;
    for (Census census = OLD_LABELS; census <= NEW_NAMES; census++) {
        TRP_EACH_ITEM (node, (census == OLD_LABELS ? matcher->old : matcher->new)->nodes) {
            ok = ok && trp_map_add(matcher->allocator, &matcher->census, census_key(census, *node));
        }
    }
    return ok;
}

static bool is_among(const Matcher *matcher, Census census, const OutlineNode *node) {
    return trp_map_find(&matcher->census, census_key(census, node)) != NULL;
}

static bool agree_in(const OutlineNode *old, const OutlineNode *new, Trait trait) {
    return old->traits[trait] == new->traits[trait];
}

/* The name that a user gave it; NULL if none. TRAIT_NAME may count its class in too. */
static const char *given_name(const OutlineNode *node) {
    const char *name = node->element ? trp_element_get(node->element, "name") : NULL;
    return name && *name ? name : NULL;
}

/* For the only two of their name. A new node that its own key accounts for was merely moved. */
static bool was_renumbered(const Matcher *matcher, const OutlineNode *old, const OutlineNode *new) {
    if (old->partner || new->partner || !old->traits[TRAIT_KEY] || !new->traits[TRAIT_KEY] ||
        is_among(matcher, OLD_LABELS, new)) {
        return false;
    }
    if (agree_in(old, new, TRAIT_PLACE) && agree_in(old, new, TRAIT_PATH)) {
        return old->traits[TRAIT_NAME] || agree_in(old->parent, new->parent, TRAIT_KEY);
    }
    /* It has moved too, so its former key must have gone to something else. */
    return given_name(old) && is_among(matcher, NEW_KEYS, old) &&
           !is_among(matcher, NEW_LABELS, old);
}

/* For two with the same key, which is then all that they have in common. */
static bool are_strangers(const OutlineNode *old, const OutlineNode *new) {
    const char *old_name = given_name(old), *new_name = given_name(new);
    return old->traits[TRAIT_CLASS] && new->traits[TRAIT_CLASS] &&
           !agree_in(old, new, TRAIT_CLASS) && !agree_in(old, new, TRAIT_PLACE) &&
           !(old_name && new_name && strcmp(old_name, new_name) == 0);
}

/* Whether a node without a key has changed in nothing but its name, which no node has now. */
static bool was_renamed(const Matcher *matcher, const OutlineNode *old, const OutlineNode *new) {
    /* A group is known by its children, before the groups around it are. */
    bool has_same_parent = old->parent->partner == new->parent ||
                           (old->first_child && !old->parent->partner && !new->parent->partner);
    return has_same_parent && !is_among(matcher, NEW_NAMES, old) &&
           agree_in(old, new, TRAIT_CLASS) && agree_in(old, new, TRAIT_PLACE) &&
           agree_in(old, new, TRAIT_KIND) &&
           agree_in(old, new, old->traits[TRAIT_CONTENT] ? TRAIT_CONTENT : TRAIT_INDEX);
}

static uint64_t name_under(const OutlineNode *parent, const OutlineNode *node) {
    return trp_hash_number(trp_pointer_key(parent), node->traits[TRAIT_NAME]);
}

static void note_open_names(Matcher *matcher, const Outline *outline) {
    TRP_EACH_ITEM (node, outline->nodes) {
        if ((*node)->element && !(*node)->partner) {
            trp_map_add(matcher->allocator, &matcher->open_names,
                        name_under((*node)->parent, *node));
        }
    }
}

/* If each has a namesake left under the other's parent, no node went from one parent to another. */
static bool both_stayed(const Matcher *matcher, const OutlineNode *old, const OutlineNode *new) {
    return old->element &&
           old->parent->partner !=
               new->parent &&trp_map_find(&matcher->open_names,
                                          name_under(old->parent->partner, old)) &&
           trp_map_find(&matcher->open_names, name_under(new->parent->partner, new));
}

/* `is_exact` says that the two are alike in all but their keys. */
static bool may_pair(const Matcher *matcher, const OutlineNode *old, const OutlineNode *new,
                     bool is_exact) {
    uint64_t old_key = old->traits[TRAIT_KEY], new_key = new->traits[TRAIT_KEY];
    if (old->partner || new->partner || both_stayed(matcher, old, new)) {
        return false;
    }
    if (old_key && new_key) {
        /* A shared key is a fault, which its owner may have mended. */
        return old_key == new_key ? !are_strangers(old, new) : is_exact && !old->has_own_key;
    }
    if (!old->element) {
        /* After a gap, a name alone does not show that this is the same node. */
        return old->traits[TRAIT_EXACT] == new->traits[TRAIT_EXACT] ||
               (old->parent && old->parent->traits[TRAIT_NAME] == new->parent->traits[TRAIT_NAME]);
    }
    /* Without a key, a name of its own is what a node is known by. */
    return !old->has_own_name || agree_in(old, new, TRAIT_NAME) || was_renamed(matcher, old, new);
}

static void pair(Matcher *matcher, OutlineNode *old, OutlineNode *new) {
    old->partner = new;
    new->partner = old;
    matcher->unpaired--;
}

static void pair_in_order(Matcher *matcher, Side old, Side new, bool is_exact) {
    for (size_t i = 0, j = 0; i < old.count && j < new.count;) {
        OutlineNode *a = old.entries[i].node, *b = new.entries[j].node;
        if (may_pair(matcher, a, b, is_exact)) {
            pair(matcher, a, b);
        }
        bool skips_new = b->partner != NULL;
        j += skips_new;
        i += !skips_new;
    }
}

/* The one that is at most half as far from `node` as any other, or NULL. */
static OutlineNode *clearly_nearest(const OutlineNode *node, Side side) {
    OutlineNode *nearest = NULL;
    double least = INFINITY, second = INFINITY;
    for (size_t i = 0; i < side.count; i++) {
        double square = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            double step = (double)side.entries[i].node->position[axis] - node->position[axis];
            square += step * step;
        }
        second = fmin(second, fmax(least, square));
        nearest = square < least ? side.entries[i].node : nearest;
        least = fmin(least, square);
    }
    return second > 0 && 4 * least <= second ? nearest : NULL;
}

/* Pairs all that are left on one side, or none: when a whole row was shifted, each node is nearest
 * to where its neighbour stood, and one is left over at either end. */
static void pair_nearest(Matcher *matcher, Side old, Side new) {
    if (old.count > LARGEST_NEAREST_GROUP || new.count > LARGEST_NEAREST_GROUP) {
        return;
    }
    OutlineNode *found[LARGEST_NEAREST_GROUP];
    size_t pairs = 0, old_left = 0, new_left = 0;
    for (size_t i = 0; i < new.count; i++) {
        new_left += !new.entries[i].node->partner;
    }
    for (size_t i = 0; i < old.count; i++) {
        const OutlineNode *node = old.entries[i].node;
        OutlineNode *other = node->partner ? NULL : clearly_nearest(node, new);
        bool fits =
            other && may_pair(matcher, node, other, false) && clearly_nearest(other, old) == node;
        found[i] = fits ? other : NULL;
        pairs += fits;
        old_left += !node->partner;
    }
    for (size_t i = 0; i < old.count && (pairs == old_left || pairs == new_left); i++) {
        if (found[i]) {
            pair(matcher, old.entries[i].node, found[i]);
        }
    }
}

/* Paired nodes are listed too: what they share with another does not single that one out. */
static void list_node(Matcher *matcher, const Rule *rule, OutlineNode *node, bool is_new) {
    uint64_t signature = 0;
    bool applies = !rule->needed;
    for (unsigned trait = 0; trait < TRAIT_COUNT; trait++) {
        if (rule->same >> trait & 1) {
            signature = trp_hash_number(node->traits[trait], signature);
            applies |= (rule->needed >> trait & 1) && node->traits[trait];
        }
    }
    if (applies && (node->element || rule->with_retired)) {
        matcher->entries[matcher->count] = (Entry){signature, matcher->count, is_new, node};
        matcher->count++;
    }
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->signature != b->signature) {
        return a->signature < b->signature ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void pair_listed(Matcher *matcher, const Rule *rule) {
    qsort(matcher->entries, matcher->count, sizeof(Entry), compare_entries);
    const Entry *at = matcher->entries, *end = at + matcher->count;
    while (at < end) {
        Side old = {at, 0}, new = {NULL, 0};
        for (; at < end && at->signature == old.entries->signature; at++) {
            ++*(at->is_new ? &new.count : &old.count);
        }
        new.entries = old.entries + old.count;
        bool are_two = old.count == 1 && new.count == 1;
        if (rule->across_keys) {
            if (are_two && was_renumbered(matcher, old.entries->node, new.entries->node)) {
                pair(matcher, old.entries->node, new.entries->node);
            }
        } else if (rule->choice == IN_ORDER || are_two) {
            pair_in_order(matcher, old, new, rule->same & EXACT);
        } else if (rule->choice == NEAREST && new.count) {
            pair_nearest(matcher, old, new);
        }
    }
    matcher->count = 0;
}

static void match_everywhere(Matcher *matcher, const Rule *rules, size_t count) {
    for (const Rule *rule = rules; rule < rules + count && matcher->unpaired; rule++) {
        TRP_EACH_ITEM (node, matcher->old->nodes) {
            list_node(matcher, rule, *node, false);
        }
        TRP_EACH_ITEM (node, matcher->new->nodes) {
            list_node(matcher, rule, *node, true);
        }
        pair_listed(matcher, rule);
    }
}

static bool has_unpaired_child(const OutlineNode *parent) {
    const OutlineNode *child = parent ? parent->first_child : NULL;
    while (child && child->partner) {
        child = child->next;
    }
    return child != NULL;
}

/* Parents come first, so one pass goes all the way down. */
static void match_siblings(Matcher *matcher, size_t rules) {
    TRP_EACH_ITEM (each, matcher->new->nodes) {
        const OutlineNode *new = *each, *old = new->partner;
        for (size_t i = 0; i < rules && has_unpaired_child(new) && has_unpaired_child(old); i++) {
            for (OutlineNode *child = old->first_child; child; child = child->next) {
                list_node(matcher, &among_siblings[i], child, false);
            }
            for (OutlineNode *child = new->first_child; child; child = child->next) {
                list_node(matcher, &among_siblings[i], child, true);
            }
            pair_listed(matcher, &among_siblings[i]);
        }
    }
}

/* The parent that a child has in the other outline, if that one is still unpaired. */
static OutlineNode *vote_of(const OutlineNode *child) {
    const OutlineNode *other = child->element ? child->partner : NULL;
    return other && other->element && !other->parent->partner ? other->parent : NULL;
}

/* The one that more than half of the children vote for, by Boyer and Moore's method. */
static OutlineNode *childrens_choice(const OutlineNode *node) {
    OutlineNode *leader = NULL;
    int64_t lead = 0;
    for (const OutlineNode *child = node->first_child; child; child = child->next) {
        if (vote_of(child)) {
            leader = lead ? leader : vote_of(child);
            lead += vote_of(child) == leader ? 1 : -1;
        }
    }
    lead = 0;
    for (const OutlineNode *child = node->first_child; child; child = child->next) {
        lead += !vote_of(child) ? 0 : vote_of(child) == leader ? 1 : -1;
    }
    return lead > 0 ? leader : NULL;
}

/* Children come first, so one pass goes all the way up. */
static void match_by_children(Matcher *matcher) {
    for (uint32_t i = matcher->new->nodes.count; i--;) {
        OutlineNode *new = matcher->new->nodes.items[i];
        OutlineNode *old = new->partner ? NULL : childrens_choice(new);
        if (!old) {
            continue;
        }
        /* Many new nodes may ask one old node, which counts its votes once. */
        old->choice = old->has_chosen ? old->choice : childrens_choice(old);
        old->has_chosen = true;
        if (old->choice == new &&may_pair(matcher, old, new, false)) {
            pair(matcher, old, new);
        }
    }
}

static bool match_the_rest(Matcher *matcher, size_t nodes) {
    if (!trp_map_reserve(matcher->allocator, &matcher->open_names, nodes)) {
        return false;
    }
    note_open_names(matcher, matcher->old);
    note_open_names(matcher, matcher->new);
    match_everywhere(matcher, by_looks, TRP_COUNT(by_looks));
    match_siblings(matcher, SURE_SIBLING_RULES);
    match_by_children(matcher);
    match_siblings(matcher, TRP_COUNT(among_siblings));
    trp_map_free(matcher->allocator, &matcher->open_names);
    return true;
}

bool trp_outline_match(Outline *old, Outline *new) {
    size_t nodes = (size_t)old->nodes.count + new->nodes.count;
    Matcher matcher = {old, new, &new->arena->allocator, trp_arena_new(new->arena, Entry, nodes),
                       .unpaired = new->nodes.count};
    bool ok = matcher.entries && take_census(&matcher);
    if (ok) {
        pair(&matcher, old->nodes.items[0], new->nodes.items[0]);
        match_everywhere(&matcher, renumbered, TRP_COUNT(renumbered));
        match_everywhere(&matcher, by_name, TRP_COUNT(by_name));
        match_siblings(&matcher, SURE_SIBLING_RULES);
        ok = !matcher.unpaired || match_the_rest(&matcher, nodes);
    }
    trp_map_free(matcher.allocator, &matcher.census);
    return ok;
}
