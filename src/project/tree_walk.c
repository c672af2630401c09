#include "project/tree_walk.h"

static TrpElement *comment_after(const TrpElement *element) {
    return element->next && element->next->ends_line ? element->next : NULL;
}

void trp_detach_with_comment(TrpElement *element) {
    trp_element_detach(comment_after(element));
    trp_element_detach(element);
}

void trp_move_with_comment(TrpDocument *document, TrpElement *element, TrpElement *parent,
                           TrpElement *before) {
    TrpElement *comment = comment_after(element);
    trp_element_detach(comment);
    trp_element_move(document, element, parent, before);
    if (comment) {
        trp_element_move(document, comment, parent, before);
    }
}

static uint32_t find(const TrpTreeWalk *walk, uint32_t scope, const char *attribute) {
    const char *address = trp_element_get(walk->element, attribute);
    return address && scope != TRP_NO_NODE ? trp_baked_find(walk->baked, scope, address)
                                           : TRP_NO_NODE;
}

/* Nodes mostly come in the order of their elements, which spares a search. */
static uint32_t find_declared(TrpTreeWalk *walk) {
    const TrpBakedNode *nodes = walk->baked->nodes.items;
    uint32_t count = walk->baked->nodes.count, node = walk->last_declared + 1;
    while (node < count && nodes[node].scope) {
        walk->last_declared = node++;
    }
    const char *id = trp_element_get(walk->element, "id");
    if (node >= count || !id || strcmp(nodes[node].id, id) != 0) {
        node = find(walk, 0, "id");
    }
    if (node != TRP_NO_NODE && node > walk->last_declared) {
        walk->last_declared = node;
    }
    return node;
}

bool trp_tree_step(TrpTreeWalk *walk) {
    const TrpRegistry *registry = walk->baked->registry;
    TrpElement *element = trp_tree_next(walk->element ? walk->element : walk->root, walk->root);
    walk->element = element;
    if (!element || walk->failed) {
        trp_list_free(&registry->allocator, &walk->levels);
        return false;
    }
    while (walk->levels.count &&
           walk->levels.items[walk->levels.count - 1].element != element->parent) {
        walk->levels.count--;
    }
    TrpTreeLevel level =
        walk->levels.count ? walk->levels.items[walk->levels.count - 1] : (TrpTreeLevel){0};
    walk->holder = walk->node = level.node;
    walk->scope = level.scope;
    if (trp_declares_node(element)) {
        walk->node = find_declared(walk);
    } else if (element->kind == TRP_XML_OVERRIDE || element->kind == TRP_XML_REMOVE) {
        walk->node = find(walk, level.scope, "target");
    }
    level = (TrpTreeLevel){element, walk->node,
                           element->kind == TRP_XML_ACTOR ? walk->node : level.scope};
    if (trp_holds_node(element) && !trp_list_push(&registry->allocator, &walk->levels, level)) {
        walk->failed = !trp_out_of_memory(&registry->log);
    }
    return true;
}
