/* The parts of a replicated actor that are not replicated themselves, such as its shapes. The actor
 * carries a list of those that are disabled or destroyed: how many parts it has, and then an index
 * for each of those, shifted past a bit that tells which. */
#include "client.h"

void trp_parts_put(TrpNet *net, const TrpObject *actor) {
    for (size_t i = 0, count = trp_part_count(actor); i < count; i++) {
        const TrpObject *part = trp_part_at(actor, i);
        if (!part || (!trp_enabled(part) && !trp_entity_id(net, part))) {
            if (!net->value.bits) {
                trp_put_number(&net->value, count);
            }
            trp_put_number(&net->value, i << 1 | !part);
        }
    }
}

static uint32_t hash_of(const TrpBytes *list) {
    uint32_t hash = 0x811C9DC5u;
    TRP_EACH_ITEM (byte, *list) {
        hash = (hash ^ *byte) * 0x9E3779B1u;
        hash ^= hash >> 15;
    }
    return hash;
}

static uint64_t take_entry(TrpBitReader *list) {
    return trp_bytes_left(list) && !list->failed ? trp_take_number(list, UINT32_MAX) : UINT64_MAX;
}

void trp_parts_apply(TrpClient *client, TrpObject *actor, const TrpBytes *list, uint32_t *applied) {
    TrpBitReader reader = trp_bit_reader(list->items, list->count);
    size_t count = trp_part_count(actor);
    /* With another number of parts, it was made from another source. */
    if (*applied == hash_of(list) || (list->count && take_entry(&reader) != count)) {
        return;
    }
    *applied = hash_of(list);
    uint64_t entry = take_entry(&reader);
    for (size_t i = 0; i < count; i++) {
        TrpObject *part = trp_part_at(actor, i);
        bool is_listed = entry >> 1 == i, is_destroyed = is_listed && entry & 1;
        entry = is_listed ? take_entry(&reader) : entry;
        if (!part || trp_entity_id(&client->net, part)) {
            continue;
        }
        if (is_destroyed) {
            trp_mirror_destroy(client, part);
        } else {
            trp_set_enabled(part, !is_listed);
        }
    }
}
