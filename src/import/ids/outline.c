/* Reading a prefab's outline, and the comments that stand for the nodes that it once had. */
#include "import/ids/outline.h"

#include "base/number.h"
#include "base/report.h"
#include "xml/tree.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Then come the id and four hashes: the key, the name, the parent's id and the exact subtree. */
#define RETIRED " Retired id "

uint64_t trp_import_hash_text(const char *text, uint64_t seed) {
    return text && *text ? trp_hash(text, strlen(text), seed) : 0;
}

const TrpElement *trp_import_find_set(const TrpElement *owner, const char *name) {
    for (const TrpElement *set = owner ? owner->first_child : NULL; set; set = set->next) {
        const char *own = set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
        if (own && strcmp(own, name) == 0) {
            return set;
        }
    }
    return NULL;
}

const char *trp_import_value_of(const TrpElement *owner, const char *name) {
    const TrpElement *set = trp_import_find_set(owner, name);
    return set ? trp_element_get(set, "value") : NULL;
}

int32_t trp_import_whole_of(const TrpElement *owner, const char *name) {
    const char *text = trp_import_value_of(owner, name);
    int64_t number = 0;
    return text && trp_int_read(text, &number) && number == (int32_t)number ? (int32_t)number : 0;
}

static const char *comment_after(const TrpElement *element, const char *start) {
    size_t length = strlen(start);
    return element->kind == TRP_XML_COMMENT && strncmp(element->text, start, length) == 0
               ? element->text + length
               : NULL;
}

const char *trp_import_find_comment(const TrpElement *owner, const char *start) {
    const char *rest = NULL;
    for (const TrpElement *at = owner ? owner->first_child : NULL; at && !rest; at = at->next) {
        rest = comment_after(at, start);
    }
    return rest;
}

void trp_import_read_floats(const TrpElement *owner, const char *name, float *values,
                            size_t count) {
    const char *text = trp_import_value_of(owner, name);
    for (size_t i = 0; text && i < count; i++) {
        text = trp_float_read(text + strspn(text, " "), &values[i]);
    }
}

/* Rounded, since the last digits change from one export to the next. */
static void read_place(OutlineNode *node) {
    static const float identity[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    float numbers[TRP_COUNT(identity)];
    memcpy(numbers, identity, sizeof numbers);
    trp_import_read_floats(node->element, "position", numbers, 3);
    trp_import_read_floats(node->element, "rotation", numbers + 3, 4);
    trp_import_read_floats(node->element, "scale", numbers + 7, 3);
    memcpy(node->position, numbers, sizeof node->position);
    uint64_t *place = &node->traits[TRAIT_PLACE];
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        double steps = round(((double)numbers[i] - identity[i]) * 1e4);
        *place = steps != 0 ? trp_hash(&steps, sizeof steps, *place + i) : *place;
    }
    uint64_t above = node->parent->traits[TRAIT_PATH];
    node->traits[TRAIT_PATH] = *place ? trp_hash_number(*place, above) : above;
}

static OutlineNode *add_node(Outline *outline, const char *id) {
    TrpAllocator allocator = trp_arena_allocator(outline->arena);
    OutlineNode *node = trp_arena_new(outline->arena, OutlineNode, 1);
    uint64_t key = trp_import_hash_text(id, 0);
    if (!node || !trp_list_push(&allocator, &outline->nodes, node) ||
        (key && !trp_map_set_pointer(&allocator, &outline->by_id, key, node))) {
        return NULL;
    }
    node->id = id;
    return node;
}

static void link_node(OutlineNode *node, OutlineNode *parent) {
    node->parent = parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
    parent->last_child = node;
}

static bool read_actors(Outline *outline, const TrpIdScheme *scheme) {
    OutlineNode *last = outline->nodes.items[0];
    const TrpElement *root = last->element;
    for (TrpElement *at = root->first_child; at;) {
        const char *id = at->kind == TRP_XML_ACTOR ? trp_element_get(at, "id") : NULL;
        if (!id || !*id) {
            at = trp_element_after(at, root);
            continue;
        }
        OutlineNode *node = add_node(outline, id);
        if (!node) {
            return false;
        }
        while (last->element != at->parent) {
            last = last->parent;
        }
        link_node(node, last);
        node->element = at;
        node->parent_id = trp_import_hash_text(last->id, 0);
        TrpActorLook look = scheme->describe(at);
        node->traits[TRAIT_KEY] = look.key;
        node->traits[TRAIT_NAME] = look.name;
        node->traits[TRAIT_KIND] = look.kind;
        node->traits[TRAIT_CONTENT] = look.content;
        node->traits[TRAIT_INDEX] = look.index;
        node->traits[TRAIT_CLASS] = look.cls;
        outline->has_contents |= look.content != 0;
        read_place(node);
        last = node;
        at = trp_element_walk(at, root);
    }
    return true;
}

void trp_outline_retire(TrpDocument *prefab, const OutlineNode *node) {
    TrpBuffer text = {.allocator = prefab->options.allocator};
    trp_buffer_append_text(&text, RETIRED);
    /* A comment cannot hold two hyphens in a row, and an id never holds a dot. */
    for (const char *at = node->id; *at; at++) {
        trp_buffer_append(&text, at[0] == '-' && at[1] == '-' ? "." : at, 1);
    }
    trp_buffer_format(&text, " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " ",
                      node->traits[TRAIT_KEY], node->traits[TRAIT_NAME], node->parent_id,
                      node->traits[TRAIT_EXACT]);
    if (text.failed) {
        (void)trp_edit_error(prefab, TRP_OUT_OF_MEMORY, "out of memory");
    } else {
        trp_element_add_comment(prefab, trp_document_root(prefab), text.data);
    }
    trp_buffer_free(&text);
}

static bool read_retired(Outline *outline, const char *text) {
    size_t length = strcspn(text, " ");
    char *id = trp_arena_text(outline->arena, text, length);
    if (!id) {
        return false;
    }
    for (char *dot = id; (dot = strchr(dot, '.')) != NULL;) {
        *dot = '-';
    }
    if (!length || trp_map_find(&outline->by_id, trp_import_hash_text(id, 0))) {
        return true; /* a merge of two branches can list an id twice */
    }
    OutlineNode *node = add_node(outline, id);
    if (node) {
        char *rest;
        node->traits[TRAIT_KEY] = strtoull(text + length, &rest, 16);
        node->traits[TRAIT_NAME] = strtoull(rest, &rest, 16);
        node->parent_id = strtoull(rest, &rest, 16);
        node->traits[TRAIT_EXACT] = strtoull(rest, &rest, 16);
    }
    return node != NULL;
}

bool trp_outline_read(Outline *outline, const TrpDocument *prefab, const TrpIdScheme *scheme) {
    OutlineNode *root = add_node(outline, NULL);
    if (!root) {
        return false;
    }
    root->element = trp_document_root(prefab);
    bool ok = read_actors(outline, scheme);
    uint32_t present = outline->nodes.count;
    for (const TrpElement *at = root->element->first_child; ok && at; at = at->next) {
        const char *text = comment_after(at, RETIRED);
        ok = !text || read_retired(outline, text);
    }
    for (uint32_t i = present; i < outline->nodes.count; i++) {
        OutlineNode *node = outline->nodes.items[i];
        OutlineNode *parent =
            node->parent_id ? trp_map_pointer(&outline->by_id, node->parent_id) : root;
        if (parent) {
            link_node(node, parent);
        }
    }
    return ok;
}

/* Children come before this. Their hashes are summed, so that their order does not count. */
static void summarise_subtree(OutlineNode *node, bool by_content) {
    uint64_t *traits = node->traits, trees = 0, exacts = 0;
    for (const OutlineNode *child = node->first_child; child && child->element;
         child = child->next) {
        trees += trp_hash_number(child->traits[TRAIT_TREE], child->traits[TRAIT_NAME]);
        exacts += child->traits[TRAIT_EXACT];
    }
    uint64_t own = trp_hash_number(traits[TRAIT_PLACE],
                                   trp_hash_number(traits[TRAIT_KIND], traits[TRAIT_NAME]));
    uint64_t content = traits[by_content && traits[TRAIT_CONTENT] ? TRAIT_CONTENT : TRAIT_INDEX];
    bool is_bare = !trees && !traits[TRAIT_PLACE] && !traits[TRAIT_KIND];
    traits[TRAIT_TREE] = is_bare ? 0 : trp_hash_number(trees, own);
    traits[TRAIT_EXACT] = trp_hash_number(exacts, trp_hash_number(content, own));
}

static uint64_t tally_key(const OutlineNode *node, Trait trait) {
    return trp_hash_number(node->traits[trait], trait);
}

bool trp_outline_summarise(Outline *outline, bool by_content) {
    const TrpAllocator *allocator = &outline->arena->allocator;
    TrpMap tally = {0};
    if (!trp_map_reserve(allocator, &tally, 2 * (size_t)outline->nodes.count)) {
        return false;
    }
    for (uint32_t i = outline->nodes.count; i--;) {
        OutlineNode *node = outline->nodes.items[i];
        if (node->element) {
            summarise_subtree(node, by_content);
            trp_map_add(allocator, &tally, tally_key(node, TRAIT_KEY))->number++;
            trp_map_add(allocator, &tally, tally_key(node, TRAIT_NAME))->number++;
        }
    }
    TRP_EACH_ITEM (each, outline->nodes) {
        OutlineNode *node = *each;
        node->has_own_key = node->element && node->traits[TRAIT_KEY] &&
                            trp_map_find(&tally, tally_key(node, TRAIT_KEY))->number == 1;
        node->has_own_name = node->element && node->traits[TRAIT_NAME] &&
                             trp_map_find(&tally, tally_key(node, TRAIT_NAME))->number == 1;
    }
    trp_map_free(allocator, &tally);
    return true;
}
