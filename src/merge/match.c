/* Deciding which elements of the three versions are the same item. */
#include "base/names.h"
#include "graph/nodes/kind.h"
#include "merge/model.h"
#include "merge/stamp.h"

/* The items with one key, in the order that they were met. */
typedef struct Group {
    Item *first, *last;
    Item *passed[VERSIONS]; /* those up to this one are taken in that version */
} Group;

static uint64_t add_to_key(uint64_t key, const char *text) {
    return trp_hash(text, text ? strlen(text) : 0, key);
}

static uint64_t start_key(const Item *parent, int kind) {
    return trp_hash(&parent, sizeof parent, (uint64_t)kind);
}

/* A value's input may have the name of another kind's exec input, so these go by node.pin. */
static void list_entrances(Merge *merge) {
    for (int version = 0; version < VERSIONS; version++) {
        const TrpDocument *document = merge->documents[version];
        const TrpElement *root = document ? trp_document_root(document) : NULL;
        for (const TrpElement *at = root; at; at = trp_element_walk(at, root)) {
            const TrpNodeKind *kind =
                at->kind == TRP_XML_NODE ? trp_node_kind(trp_element_get(at, "type")) : NULL;
            for (size_t i = 0; kind && i < TRP_COUNT(kind->entrances) && kind->entrances[i]; i++) {
                uint64_t node = add_to_key(0, trp_element_get(at, "id"));
                trp_merge_has_memory(merge, trp_map_add(&merge->allocator, &merge->entrances,
                                                        add_to_key(node, kind->entrances[i])));
            }
        }
    }
}

/* A wire is named by the end that takes only one: the output of a flow, the input of a value. */
static const char *wire_end(const Merge *merge, const TrpElement *wire) {
    const char *to = trp_element_get(wire, "to"), *dot = to ? strchr(to, '.') : NULL;
    bool is_flow = dot && (strcmp(dot + 1, "exec") == 0 ||
                           trp_map_find(&merge->entrances,
                                        add_to_key(trp_hash(to, (size_t)(dot - to), 0), dot + 1)));
    return is_flow ? "from" : "to";
}

static bool is_root(const TrpElement *element) {
    return element->parent->kind == TRP_XML_TOP && trp_element_is_tag(element);
}

/* 0 if nothing names the element. */
static uint64_t key_of(const Merge *merge, const Item *parent, const TrpElement *element) {
    if (is_root(element) || element->kind == TRP_XML_DOCTYPE) {
        return start_key(parent, is_root(element) ? TRP_XML_TOP : TRP_XML_DOCTYPE);
    }
    uint64_t key = start_key(parent, element->kind);
    if (trp_is_stamp(element)) {
        return key;
    }
    const TrpElementSchema *schema = &trp_schema[element->kind];
    if (schema->key[0]) {
        for (size_t i = 0; i < TRP_COUNT(schema->key) && schema->key[i]; i++) {
            key = add_to_key(key, trp_element_get(element, schema->key[i]));
        }
        return key;
    }
    const char *attribute = element->kind == TRP_XML_WIRE    ? wire_end(merge, element)
                            : trp_element_get(element, "id") ? "id"
                                                             : "name";
    const char *value = trp_element_get(element, attribute);
    return value ? add_to_key(add_to_key(add_to_key(key, element->name), attribute), value) : 0;
}

/* Such an element is the same item wherever it hangs. */
static const char *file_wide_id(const TrpElement *element) {
    return is_object(element) && !is_root(element) ? trp_element_get(element, "id") : NULL;
}

static bool is_container(const Merge *merge, const TrpElement *element) {
    if (is_root(element)) {
        bool is_prose = false;
        for (int version = 0; version < VERSIONS; version++) {
            const TrpDocument *document = merge->documents[version];
            is_prose |= document && trp_element_is_prose(trp_document_root(document));
        }
        return !is_prose;
    }
    return file_wide_id(element) || trp_schema[element->kind].merges_children;
}

static Item *create_item(Merge *merge, bool container) {
    Item *item = trp_arena_new(&merge->arena, Item, 1);
    if (!trp_merge_has_memory(merge, item) || !merge_push(merge, &merge->all, item)) {
        return NULL;
    }
    item->is_container = container;
    return item;
}

static void enrol(Merge *merge, Likeness likeness, uint64_t key, Item *item) {
    TrpMapEntry *entry = trp_map_add(&merge->allocator, &merge->groups[likeness], key);
    if (entry && !entry->pointer) {
        entry->pointer = trp_arena_new(&merge->arena, Group, 1);
    }
    Group *group = entry ? entry->pointer : NULL;
    if (trp_merge_has_memory(merge, group)) {
        *(group->last ? &group->last->next_alike[likeness] : &group->first) = item;
        group->last = item;
    }
}

/* The first item with the key that this version has not yet matched. */
static Item *claim(Merge *merge, Likeness likeness, uint64_t key, int version) {
    Group *group = trp_map_pointer(&merge->groups[likeness], key);
    if (!group) {
        return NULL;
    }
    Item *passed = group->passed[version];
    Item *item = passed ? passed->next_alike[likeness] : group->first;
    for (; item && item->in[version]; item = item->next_alike[likeness]) {
        group->passed[version] = item;
    }
    if (item && likeness == BY_KEY && group->first != group->last) {
        item->is_whole = true; /* the match is a guess, so it must not blend two of them */
    }
    return item;
}

Item *trp_merge_find_node(const Merge *merge, const Item *graph, const char *id, size_t length) {
    const Group *group = trp_map_pointer(&merge->groups[BY_KEY],
                                         trp_hash(id, length, start_key(graph, TRP_XML_NODE)));
    return group ? group->first : NULL;
}

static Item *match_by_id(Merge *merge, const TrpElement *element, const char *id, int version) {
    uint64_t key = add_to_key(0, id);
    Item *item = trp_map_pointer(&merge->by_id, key);
    if (item && item->in[version]) {
        merge->scratch->failed = true;
        trp_report(merge->log, TRP_ERROR, TRP_DUPLICATE_ID,
                   trp_element_location(merge->documents[version], element),
                   "the id '%s' is also on line %lu; change one, then merge again", id,
                   (unsigned long)item->in[version]->line);
        return NULL;
    }
    if (!item && (item = create_item(merge, true)) != NULL) {
        item->has_id = true;
        trp_merge_has_memory(merge,
                             trp_map_set_pointer(&merge->allocator, &merge->by_id, key, item));
    }
    return item;
}

/* 0 for what is matched by its key alone. That saves much work for <set>, which is never there
 * twice in a valid file. */
static uint64_t content_key_of(const Merge *merge, const Item *parent, const TrpElement *element) {
    if (element->kind == TRP_XML_SET || is_root(element) || is_container(merge, element)) {
        return 0;
    }
    return trp_hash(&parent, sizeof parent, trp_element_hash(element));
}

/* `neighbour` is the last sibling before it that has a name. */
static Item *match_by_key(Merge *merge, const Item *parent, const TrpElement *element,
                          const Item *neighbour, int version) {
    uint64_t key = key_of(merge, parent, element);
    bool is_named = key != 0;
    if (!is_named) {
        bool is_tag = trp_element_is_tag(element);
        key = add_to_key(start_key(parent, element->kind), element->name);
        key = is_tag ? key : trp_hash(&neighbour, sizeof neighbour, key);
        key = add_to_key(key, "unnamed");
    }
    Item *item = claim(merge, BY_KEY, key, version);
    uint64_t content = content_key_of(merge, parent, element);
    if (item && content && version == OURS) {
        enrol(merge, BY_EDIT, content, item);
    }
    if (item || !(item = create_item(merge, is_container(merge, element)))) {
        return item;
    }
    item->has_id = trp_element_get(element, "id") != NULL;
    item->is_whole = !trp_element_is_tag(element) || element->kind == TRP_XML_WIRE;
    /* Two new things without names are two things, not two versions of one. */
    if (is_named || version == BASE) {
        enrol(merge, BY_KEY, key, item);
    }
    if (content) {
        enrol(merge, BY_CONTENT, content, item);
    }
    return item;
}

/* The first item that some version has under the element's own key, or NULL. */
static Item *namesake_of(const Merge *merge, const Item *parent, const TrpElement *element) {
    const Group *group = trp_map_pointer(&merge->groups[BY_KEY], key_of(merge, parent, element));
    return group ? group->first : NULL;
}

/* The former names of a declaration that is known by its name, or NULL. */
static const char *former_names(const TrpElement *element) {
    const char *key = trp_schema[element->kind].key[0];
    return key && strcmp(key, "name") == 0 && !is_root(element) ? trp_element_get(element, "was")
                                                                : NULL;
}

/* A declaration whose name the base lacks is the one that its `was` names there. */
static Item *match_by_former_name(Merge *merge, const Item *parent, const TrpElement *element,
                                  int version) {
    const char *was = version != BASE ? former_names(element) : NULL;
    const Item *namesake = was ? namesake_of(merge, parent, element) : NULL;
    if (namesake && namesake->in[BASE]) {
        return NULL;
    }
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        const Group *group = trp_map_pointer(
            &merge->groups[BY_KEY], trp_hash(was, length, start_key(parent, element->kind)));
        if (group && group->first->in[BASE] && !group->first->in[version]) {
            return group->first;
        }
    }
    return NULL;
}

/* One side may have renamed an item to the name of what the other side added or renamed. */
static void check_new_name(Merge *merge, TrpMap *renamed, Item *item, int side) {
    const TrpElement *element = item->in[side];
    if (!item->in[BASE] || !element || !former_names(element)) {
        return;
    }
    uint64_t key = key_of(merge, item->parent[side], element);
    Item *other = trp_map_pointer(renamed, key);
    other = other ? other : namesake_of(merge, item->parent[side], element);
    if (other && other != item && other->in[!side] &&
        key_of(merge, other->parent[!side], other->in[!side]) == key &&
        key_of(merge, item->parent[BASE], item->in[BASE]) != key) {
        item->clashes = other->clashes = true;
        add_conflict(item, TWO_ADDITIONS);
    }
    trp_merge_has_memory(merge, trp_map_set_pointer(&merge->allocator, renamed, key, item));
}

static Item *attach(Item *item, Item *parent, const TrpElement *element, int version) {
    if (item) {
        item->in[version] = element;
        item->parent[version] = parent;
    }
    return item;
}

static void match_children(Merge *merge, Item *parent, int version) {
    Items *order = &merge->in_order[version];
    const TrpElement *first = skip_remarks(parent->in[version]->first_child), *child;
    parent->children[version].first = order->count;
    for (child = first; child; child = skip_remarks(child->next)) {
        const char *id = file_wide_id(child);
        uint64_t content = content_key_of(merge, parent, child);
        Item *item = id ? match_by_id(merge, child, id, version) : NULL;
        for (Likeness likeness = BY_CONTENT; content && !item && likeness < BY_KEY; likeness++) {
            item = claim(merge, likeness, content, version);
        }
        item = item ? item : match_by_former_name(merge, parent, child, version);
        if (merge->scratch->failed ||
            !merge_push(merge, order, attach(item, parent, child, version))) {
            return;
        }
        parent->children[version].count++;
    }
    const Item *neighbour = NULL;
    uint32_t index = parent->children[version].first;
    for (child = first; child; child = skip_remarks(child->next)) {
        Item **item = &order->items[index++];
        if (!*item) {
            *item = attach(match_by_key(merge, parent, child, neighbour, version), parent, child,
                           version);
        }
        neighbour = child->kind < TRP_XML_OTHER ? *item : neighbour;
    }
}

/* An <override> only groups edits. One side reverting its last property must not stand against the
 * other side setting another, so a dropped one counts as emptied. */
static void hollow_out(Merge *merge, Item *item, int side) {
    const TrpElement *base = item->in[BASE];
    if (is_deleted_only_by(item, side) && base->kind == TRP_XML_OVERRIDE &&
        item->parent[BASE]->in[side]) {
        TrpElement *empty = trp_tag_create(
            merge->scratch, base->name, TRP_ATTRIBUTES("target", trp_element_get(base, "target")));
        if (empty) {
            empty->blank_line_before = base->blank_line_before;
            item->is_hollow[side] = true;
            attach(item, item->parent[BASE], empty, side);
        }
    }
}

void trp_merge_match(Merge *merge) {
    static const int versions[] = {BASE, OURS, THEIRS};
    list_entrances(merge);
    merge->top = create_item(merge, true);
    for (size_t v = 0; v < VERSIONS && !merge->scratch->failed; v++) {
        int version = versions[v];
        Items *order = &merge->in_order[version];
        const TrpDocument *document = merge->documents[version];
        merge->top->in[version] = document ? document->top : merge->scratch->top;
        merge->top->is_whole = true;
        merge_push(merge, order, merge->top);
        for (size_t i = 0; i < order->count && !merge->scratch->failed; i++) {
            if (order->items[i]->is_container) {
                match_children(merge, order->items[i], version);
            }
        }
    }
    TrpMap renamed = {0}; /* by the new key */
    for (size_t i = 0; i < merge->all.count && !merge->scratch->failed; i++) {
        for (int side = 0; side < SIDES; side++) {
            hollow_out(merge, merge->all.items[i], side);
            check_new_name(merge, &renamed, merge->all.items[i], side);
        }
    }
    trp_map_free(&merge->allocator, &renamed);
}
