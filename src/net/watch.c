/* Finding what has changed, so that a game's C can go on writing plain fields. Each class has a row
 * for each of its entities, with a copy of the bytes that are replicated and a hash of each value
 * that owns memory. A server sends what differs, and a client puts it back. */
#include "session.h"

enum { BLOCK_SIZE = 16 };

/* A row is this, two words for each block, and one for each hash. */
typedef struct Row {
    union {
        const TrpObject *object;
        uint64_t word;
    };
    TrpHandle handle;
    uint64_t id;
} Row;

enum { ROW_WORDS = sizeof(Row) / sizeof(uint64_t) };

static size_t row_words(const TrpNetClass *type) {
    return ROW_WORDS + 2 * (size_t)type->blocks.count + type->hashed.count;
}

static TrpWatchedBlock *block_for(TrpNet *net, TrpNetClass *type, size_t offset) {
    for (uint32_t i = type->blocks.count; i--;) {
        if (offset - type->blocks.items[i].offset < BLOCK_SIZE) {
            return &type->blocks.items[i];
        }
    }
    size_t last = trp_class_layout(type->cls)->size - BLOCK_SIZE;
    TrpWatchedBlock block = {.offset = offset < last ? offset : last};
    return trp_net_push(&net->memory, &type->blocks, block)
               ? &type->blocks.items[type->blocks.count - 1]
               : NULL;
}

void trp_watch_bytes(TrpNet *net, TrpNetClass *type, size_t offset, size_t size, uint64_t groups) {
    for (size_t at = offset; at < offset + size; at++) {
        TrpWatchedBlock *block = block_for(net, type, at);
        if (block) {
            ((uint8_t *)block->masks)[at - block->offset] = 0xFF;
            block->groups[(at - block->offset) / sizeof(uint64_t)] |= groups;
        }
    }
}

/* ---- Hashes, which stay in this process ---- */

static uint64_t load_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    hash = mix(hash, size);
    if (size >= 8) {
        for (size_t at = 0; at + 8 < size; at += 8) {
            hash = mix(hash, load_word(bytes + at));
        }
        return mix(hash, load_word(bytes + size - 8));
    }
    uint32_t ends[2] = {0};
    if (size >= 4) {
        memcpy(&ends[0], bytes, 4);
        memcpy(&ends[1], bytes + size - 4, 4);
    } else if (size) {
        ends[0] = (uint8_t)bytes[0] | (uint32_t)(uint8_t)bytes[size / 2] << 8;
        ends[1] = (uint8_t)bytes[size - 1];
    }
    return mix(hash, ends[0] | (uint64_t)ends[1] << 32);
}

static bool is_all_bytes(const TrpType *type) {
    return type->kind != TRP_TYPE_STRING && type->kind != TRP_TYPE_STRUCT &&
           !trp_type_has_items(type);
}

static uint64_t hash_value(uint64_t hash, const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_STRING) {
        const TrpString *string = value;
        return hash_bytes(hash, string->text, string->length);
    }
    if (is_all_bytes(type)) {
        return hash_bytes(hash, value, type->size);
    }
    if (trp_type_has_items(type)) {
        TrpArray items = trp_value_items(type, value);
        if (is_all_bytes(type->item)) {
            return hash_bytes(hash, items.items, (size_t)items.count * type->item->size);
        }
        hash = mix(hash, items.count);
    }
    TRP_EACH_PART (part, type, value) {
        hash = trp_is_sent(part.member) ? hash_value(hash, part.type, part.value) : hash;
    }
    return hash;
}

/* Most are a string, or an array that is empty. */
static inline uint64_t hash_of(const TrpWatchedValue *watched, const char *object) {
    const void *value = object + watched->offset;
    if (watched->type->kind == TRP_TYPE_STRING) {
        return hash_bytes(1, ((const TrpString *)value)->text, ((const TrpString *)value)->length);
    }
    return trp_type_grows(watched->type) && !((const TrpArray *)value)->count
               ? 0
               : hash_value(1, watched->type, value);
}

/* ---- Rows ---- */

static inline uint64_t update_blocks(const TrpNetClass *type, const char *object,
                                     uint64_t *copies) {
    uint64_t groups = 0;
    for (uint32_t i = 0; i < type->blocks.count; i++) {
        const TrpWatchedBlock *block = &type->blocks.items[i];
        for (size_t half = 0; half < 2; half++, copies++) {
            uint64_t word = load_word(object + block->offset + 8 * half) & block->masks[half];
            groups |= word != *copies ? block->groups[half] : 0;
            *copies = word;
        }
    }
    return groups;
}

static inline uint64_t update_hashes(const TrpNetClass *type, const char *object,
                                     uint64_t *hashes) {
    uint64_t groups = 0;
    for (uint32_t i = 0; i < type->hashed.count; i++) {
        uint64_t hash = hash_of(&type->hashed.items[i], object);
        if (hash != hashes[i]) {
            hashes[i] = hash;
            groups |= type->hashed.items[i].groups;
        }
    }
    return groups;
}

static inline bool blocks_differ(const TrpNetClass *type, const char *object,
                                 const uint64_t *copies) {
    uint64_t differences[2] = {0};
    for (uint32_t i = 0; i < type->blocks.count; i++, copies += 2) {
        const TrpWatchedBlock *block = &type->blocks.items[i];
        for (size_t half = 0; half < 2; half++) {
            differences[half] |=
                (load_word(object + block->offset + 8 * half) & block->masks[half]) ^ copies[half];
        }
    }
    return differences[0] | differences[1];
}

uint64_t trp_watch_update(TrpNet *net, uint32_t id) {
    const TrpEntity *entity = &net->entities.items[id];
    const TrpNetClass *type = entity->type;
    const char *object = (const char *)trp_entity_object(net, id);
    if (!object || !entity->row) {
        return 0;
    }
    size_t words = row_words(type);
    uint64_t *row = type->rows.items + (entity->row - 1) * words;
    return update_blocks(type, object, row + ROW_WORDS) |
           update_hashes(type, object, row + words - type->hashed.count);
}

void trp_watch_take(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    TrpNetClass *type = entity->type;
    const TrpObject *object = trp_entity_object(net, id);
    size_t words = type ? row_words(type) : 0;
    if (!type ||
        (!entity->row && !trp_net_lengthen(&net->memory, &type->rows, type->rows.count + words))) {
        return;
    }
    entity->row = entity->row ? entity->row : (uint32_t)(type->rows.count / words);
    uint64_t *row = type->rows.items + (entity->row - 1) * words;
    /* One that is gone gets an object that cannot match, so that the next scan tells of it. */
    Row head = {{object ? object : &trp_no_actor_.super}, object ? entity->handle : 1, id};
    memcpy(row, &head, sizeof head);
    trp_watch_update(net, id);
}

void trp_watch_stop(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    if (entity->row) {
        size_t words = row_words(entity->type);
        uint64_t *rows = entity->type->rows.items, *row = rows + (entity->row - 1) * words;
        entity->type->rows.count -= (uint32_t)words;
        Row moved;
        memcpy(&moved, memmove(row, rows + entity->type->rows.count, words * sizeof *row),
               sizeof moved);
        net->entities.items[moved.id].row = entity->row;
        entity->row = 0;
    }
}

static void scan_class(TrpNet *net, const TrpNetClass *type) {
    size_t words = row_words(type);
    uint64_t *row = type->rows.items, *end = row + type->rows.count;
    for (; row != end; row += words) {
        Row head;
        memcpy(&head, row, sizeof head);
        const char *object = (const char *)head.object;
        uint64_t groups = 0;
        if (head.object->handle_ == head.handle) {
            if (blocks_differ(type, object, row + ROW_WORDS)) {
                groups = update_blocks(type, object, row + ROW_WORDS);
            }
            if (!(groups |= update_hashes(type, object, row + words - type->hashed.count))) {
                continue;
            }
        }
        (void)trp_net_push(&net->memory, &net->changes, (TrpChange){(uint32_t)head.id, groups});
    }
}

void trp_watch_scan(TrpNet *net) {
    net->changes.count = 0;
    TRP_EACH_ITEM (type, net->schema.classes) {
        if (type->rows.count) {
            scan_class(net, type);
        }
    }
}
