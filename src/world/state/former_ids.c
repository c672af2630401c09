/* Following a saved part whose address today's tree lacks. It may have a new id, with the old one
 * as its `was`; or it may have kept its id and moved into or out of a nested prefab, as the things
 * in a room do when the room becomes a prefab.
 *
 * Only the nodes that no saved part has claimed are candidates. Each is indexed by its id and its
 * former ids, paired with the nodes that it lies in. */
#include "world/state/apply.h"

#define AMBIGUOUS (TRP_NO_NODE - 1)

/* How a candidate is related to the node that it is indexed under. */
typedef enum Relation { RENAMED_IN_SCOPE, CHILD, NESTED_IN_SCOPE } Relation;

typedef struct Search {
    TrpApply *apply;
    TrpMatch *match;
    TrpMap candidates;    /* to a node, or AMBIGUOUS */
    uint32_t *successors; /* for each saved part its node, or TRP_NO_NODE */
} Search;

static uint64_t key_of(Relation relation, uint32_t node, const char *id, size_t length) {
    return trp_hash(id, length, (uint64_t)node << 2 | relation);
}

static void offer(Search *search, uint64_t key, uint32_t node) {
    TrpDifference *work = &search->apply->work;
    const TrpMapEntry *other = trp_map_find(&search->candidates, key);
    work->failed |= !trp_map_set_number(&work->storage, &search->candidates, key,
                                        other && other->number != node ? AMBIGUOUS : node);
}

static void offer_as(Search *search, uint32_t node, const char *id, size_t length) {
    const TrpBakedNode *nodes = search->match->baked->nodes.items;
    offer(search, key_of(CHILD, nodes[node].parent, id, length), node);
    for (uint32_t scope = nodes[node].scope; scope != TRP_NO_NODE; scope = nodes[scope].scope) {
        offer(search, key_of(NESTED_IN_SCOPE, scope, id, length), node);
    }
}

static void index_candidates(Search *search) {
    const TrpMatch *match = search->match;
    for (uint32_t part = 1; part < match->count; part++) {
        uint32_t node = match->root + part;
        const TrpBakedNode *baked = &match->baked->nodes.items[node];
        if (match->predecessors[part] != TRP_NO_NODE) {
            continue;
        }
        offer_as(search, node, baked->id, strlen(baked->id));
        const char *was = baked->was;
        for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
            offer(search, key_of(RENAMED_IN_SCOPE, baked->scope, was, length), node);
            offer_as(search, node, was, length);
        }
    }
}

static uint32_t find_candidate(const Search *search, Relation relation, uint32_t node,
                               const char *id) {
    const TrpMapEntry *entry =
        node != TRP_NO_NODE
            ? trp_map_find(&search->candidates, key_of(relation, node, id, strlen(id)))
            : NULL;
    return entry && entry->number != AMBIGUOUS ? (uint32_t)entry->number : TRP_NO_NODE;
}

/* Today's node for the first `length` bytes of a saved address. */
static uint32_t find_scope(const Search *search, const char *address, size_t length) {
    const TrpMatch *match = search->match;
    if (!length) {
        return *address == '/' ? 0 : match->root;
    }
    uint32_t part = trp_saved_part(search->apply, search->match, address, length);
    return part != TRP_NO_NODE ? search->successors[part] : TRP_NO_NODE;
}

/* With no `was`, only the id says that two objects are one, so their classes must agree too. */
static bool is_alike(const Search *search, const TrpSavedPart *part, uint32_t node) {
    const TrpClass *now = search->match->baked->nodes.items[node].cls,
                   *then = trp_lineage_class(search->apply, part->lineage);
    return !part->lineage || trp_class_is_a(now, then);
}

static uint32_t follow(const Search *search, const TrpSavedPart *part) {
    const char *slash = strrchr(part->address, '/'), *id = slash ? slash + 1 : part->address;
    uint32_t scope = find_scope(search, part->address, slash ? (size_t)(slash - part->address) : 0);
    uint32_t node = scope != TRP_NO_NODE
                        ? trp_baked_part(search->match->baked, scope, id, strlen(id))
                        : TRP_NO_NODE;
    node = node != TRP_NO_NODE ? node : find_candidate(search, RENAMED_IN_SCOPE, scope, id);
    if (node != TRP_NO_NODE) {
        return node;
    }
    uint32_t parent = part->parent != TRP_NO_NODE ? search->successors[part->parent] : TRP_NO_NODE;
    node = find_candidate(search, CHILD, parent, id);
    node = node != TRP_NO_NODE ? node : find_candidate(search, NESTED_IN_SCOPE, parent, id);
    node = node != TRP_NO_NODE ? node : find_candidate(search, NESTED_IN_SCOPE, scope, id);
    return node != TRP_NO_NODE && is_alike(search, part, node) ? node : TRP_NO_NODE;
}

/* Gives how many it matched. */
static uint32_t follow_each(Search *search) {
    TrpMatch *match = search->match;
    uint32_t followed = 0;
    for (uint32_t i = 1; i < match->saved->count; i++) {
        uint32_t node = search->successors[i] == TRP_NO_NODE
                            ? follow(search, &match->saved->parts[i])
                            : TRP_NO_NODE;
        uint32_t part = node - match->root;
        if (node != TRP_NO_NODE && part < match->count &&
            match->predecessors[part] == TRP_NO_NODE) {
            match->predecessors[part] = i;
            search->successors[i] = node;
            followed++;
        }
    }
    return followed;
}

void trp_follow_former_ids(TrpApply *apply, TrpMatch *match) {
    Search search = {apply, match,
                     .successors = trp_apply_new(apply, uint32_t, match->saved->count)};
    if (!search.successors) {
        return;
    }
    memset(search.successors, 0xFF, match->saved->count * sizeof *search.successors);
    for (uint32_t part = 0; part < match->count; part++) {
        if (match->predecessors[part] != TRP_NO_NODE) {
            search.successors[match->predecessors[part]] = match->root + part;
        }
    }
    index_candidates(&search);
    /* A part mostly comes after the one whose prefab declares it, but an override can move it. */
    if (follow_each(&search)) {
        follow_each(&search);
    }
}

/* ---- Addresses with former ids in them ---- */

static uint64_t former_key(const TrpBaked *baked, uint32_t scope, const char *id, size_t length) {
    return trp_hash(id, length, trp_hash_word(trp_pointer_key(baked), scope));
}

static void index_former_ids(TrpApply *apply, const TrpBaked *baked) {
    TrpDifference *work = &apply->work;
    uint64_t is_indexed = former_key(baked, TRP_NO_NODE, "", 0);
    if (trp_map_find(&apply->former_ids, is_indexed)) {
        return;
    }
    work->failed |= !trp_map_add(&work->storage, &apply->former_ids, is_indexed);
    for (uint32_t node = 1; node < baked->count; node++) {
        const char *was = baked->nodes.items[node].was;
        for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
            work->failed |= !trp_map_set_number(
                &work->storage, &apply->former_ids,
                former_key(baked, baked->nodes.items[node].scope, was, length), node);
        }
    }
}

uint32_t trp_find_renamed(TrpApply *apply, const TrpBaked *baked, uint32_t scope,
                          const char *address) {
    for (size_t length; scope != TRP_NO_NODE && *address; address += length + !!address[length]) {
        length = strcspn(address, "/");
        uint32_t node = trp_baked_part(baked, scope, address, length);
        if (node == TRP_NO_NODE) {
            index_former_ids(apply, baked);
            const TrpMapEntry *entry =
                trp_map_find(&apply->former_ids, former_key(baked, scope, address, length));
            node = entry ? (uint32_t)entry->number : TRP_NO_NODE;
        }
        scope = node;
    }
    return scope;
}
