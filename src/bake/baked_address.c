/* Addresses in a baked tree. */
#include "bake/baked.h"

#include <string.h>

uint32_t trp_baked_find(const TrpBaked *baked, uint32_t scope, const char *address) {
    if (address[0] == '.' && !address[1]) {
        return scope;
    }
    for (;; address++) {
        size_t length = 0;
        while (address[length] && address[length] != '/') {
            length++;
        }
        scope = trp_baked_part(baked, scope, address, length);
        address += length;
        if (scope == TRP_NO_NODE || !*address) {
            return scope;
        }
    }
}

bool trp_baked_address(const TrpBaked *baked, uint32_t scope, uint32_t node, TrpBuffer *address) {
    const TrpBakedNode *nodes = baked->nodes.items;
    if (node == scope) {
        trp_buffer_append_text(address, ".");
        return true;
    }
    size_t length = 0;
    for (uint32_t at = node; at != scope; at = nodes[at].scope) {
        if (!at) {
            return false;
        }
        length += strlen(nodes[at].id) + (at != node);
    }
    char *start = trp_buffer_reserve(address, length), *end = start ? start + length : NULL;
    for (uint32_t at = node; start && at != scope; at = nodes[at].scope) {
        size_t part = strlen(nodes[at].id);
        memcpy(end -= part, nodes[at].id, part);
        if (end != start) {
            *--end = '/';
        }
    }
    if (start) {
        trp_buffer_commit(address, length);
    }
    return true;
}

/* From a node, an address names one of its class's parts or else something that a file hung below
 * it. After a further slash it starts at the top of the file, which is never ambiguous. */
uint32_t trp_baked_find_below(const TrpBaked *baked, uint32_t from, const char *address) {
    if (*address == '/') {
        return trp_baked_find(baked, 0, address + 1);
    }
    const TrpBakedNode *nodes = baked->nodes.items;
    for (uint32_t scope = from; scope != TRP_NO_NODE; scope = nodes[scope].scope) {
        uint32_t node = trp_baked_find(baked, scope, address);
        if (node != TRP_NO_NODE && (scope == from || (node > from && node < nodes[from].end))) {
            return node;
        }
    }
    return TRP_NO_NODE;
}

void trp_baked_address_below(const TrpBaked *baked, uint32_t from, uint32_t node,
                             TrpBuffer *buffer) {
    size_t start = buffer->length;
    uint32_t scope = from;
    while (!trp_baked_address(baked, scope, node, buffer)) {
        scope = baked->nodes.items[scope].scope;
    }
    if (scope != from && !buffer->failed &&
        trp_baked_find_below(baked, from, buffer->data + start) != node) {
        trp_buffer_truncate(buffer, start);
        trp_buffer_append_text(buffer, "/");
        trp_baked_address(baked, 0, node, buffer);
    }
}
