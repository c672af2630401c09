/* Finding what has changed, so that a game's C can go on writing plain fields. Each class has a row
 * for each of its entities, with a copy of the bytes that are replicated and a hash of each value
 * that owns memory. A server sends what differs, and a client puts it back. */
#include "session.h"

/* A row is a Head; for an actor, a Body; and then one word for each word or hash of the class's. */
typedef struct Head {
    union {
        const TrpObject *object;
        uint64_t wide;
    };
    TrpHandle handle;
    uint32_t parent;
    uint32_t id_and_enabled;
} Head;

typedef struct Body {
    uint64_t transform[5];
    uint64_t tags;
} Body;

_Static_assert(offsetof(TrpActor, scale_) + sizeof(TrpVec3) - offsetof(TrpActor, position_) ==
                   sizeof((Body *)0)->transform,
               "an actor's transform is not in one piece");

static size_t first_word(const TrpNetClass *type) {
    return (sizeof(Head) + (type->is_actor ? sizeof(Body) : 0)) / sizeof(uint64_t);
}

static size_t row_words(const TrpNetClass *type) {
    return first_word(type) + type->words.count + type->hashed.count;
}

static TrpWatchedWord *word_for(TrpNet *net, TrpNetClass *type, size_t offset) {
    for (uint32_t i = type->words.count; i--;) {
        if (offset - type->words.items[i].offset < sizeof(uint64_t)) {
            return &type->words.items[i];
        }
    }
    size_t last = trp_class_layout(type->cls)->size - sizeof(uint64_t);
    TrpWatchedWord word = {.offset = offset < last ? offset : last};
    return trp_net_push(&net->memory, &type->words, word)
               ? &type->words.items[type->words.count - 1]
               : NULL;
}

void trp_watch_bytes(TrpNet *net, TrpNetClass *type, size_t offset, size_t size, uint64_t groups) {
    for (size_t at = offset; at < offset + size; at++) {
        TrpWatchedWord *word = word_for(net, type, at);
        if (word) {
            ((uint8_t *)&word->mask)[at - word->offset] = 0xFF;
            word->groups |= groups;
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

TRP_NET_INLINE uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    uint64_t last = 0;
    hash = (hash + size) * 0xD6E8FEB86659FD93u;
    if (size > 16) {
        for (size_t at = 0; at + 8 < size; at += 8) {
            hash = mix(hash, load_word(bytes + at));
        }
        last = load_word(bytes + size - 8);
    } else if (size >= 8) {
        hash = mix(hash, load_word(bytes));
        last = load_word(bytes + size - 8);
    } else if (size >= 4) {
        uint32_t start, end;
        memcpy(&start, bytes, 4);
        memcpy(&end, bytes + size - 4, 4);
        last = start | (uint64_t)end << 32;
    } else if (size) {
        last = (uint8_t)bytes[0] | (uint64_t)(uint8_t)bytes[size / 2] << 8 |
               (uint64_t)(uint8_t)bytes[size - 1] << 16;
    }
    return mix(hash, last);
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

/* ---- Rows. Each of these brings a part of one up to date, and gives the groups that differed.
 * ---- */

TRP_NET_INLINE uint64_t update_head(Head *head, const TrpObject *object) {
    uint64_t groups = 0;
    if (head->parent != object->parent_) {
        head->parent = object->parent_;
        groups = TRP_GROUP(ROLE) | TRP_GROUP(PARENT);
    }
    if ((head->id_and_enabled ^ object->enabled_) & 1) {
        head->id_and_enabled ^= 1;
        groups |= TRP_GROUP(ENABLED);
    }
    return groups;
}

TRP_NET_INLINE uint64_t update_body(Body *body, const TrpActor *actor) {
    enum { ROTATION = sizeof(TrpVec3), SCALE = ROTATION + sizeof(TrpQuat) };
    const char *now = (const char *)actor + offsetof(TrpActor, position_);
    const char *before = (const char *)body->transform;
    uint64_t groups = 0;
#define DIFFERS(at) (load_word(now + (at)) ^ load_word(before + (at)))
    if (DIFFERS(0) | DIFFERS(8) | DIFFERS(16) | DIFFERS(24) | DIFFERS(32)) {
        groups = (DIFFERS(0) | DIFFERS(4) ? TRP_GROUP(POSITION) : 0) |
                 (DIFFERS(ROTATION) | DIFFERS(ROTATION + 8) ? TRP_GROUP(ROTATION) : 0) |
                 (DIFFERS(SCALE) | DIFFERS(SCALE + 4) ? TRP_GROUP(SCALE) : 0);
        memcpy(body->transform, now, sizeof body->transform);
    }
#undef DIFFERS
    if (actor->tags_.count | body->tags) {
        size_t size = actor->tags_.count * sizeof(TrpTag);
        uint64_t hash = size ? hash_bytes(1, (const char *)actor->tags_.items, size) : 0;
        groups |= hash != body->tags ? TRP_GROUP(TAGS) : 0;
        body->tags = hash;
    }
    return groups;
}

/* Rows are gone through a few at a time, with a short loop for each thing that is watched. */
enum { BATCH = 64 };

typedef struct Batch {
    size_t count;
    const char *objects[BATCH];
    uint64_t *rows[BATCH];
    uint64_t groups[BATCH];
} Batch;

/* Fills the batch with the rows whose objects are alive, and lists the others. */
TRP_NET_INLINE uint64_t *start_batch(Batch *batch, const TrpNetClass *type, bool is_actor,
                                     uint64_t *row, size_t count, TrpChange **change) {
    size_t words = row_words(type), taken = 0;
    for (uint64_t *end = row + count * words; row != end; row += words) {
        Head *head = (Head *)(void *)row;
        const TrpObject *object = head->object;
        if (object->handle_ != head->handle) {
            *(*change)++ = (TrpChange){head->id_and_enabled >> 1, 0, NULL};
            continue;
        }
        batch->objects[taken] = (const char *)object;
        batch->rows[taken] = row;
        batch->groups[taken++] =
            update_head(head, object) |
            (is_actor ? update_body((Body *)(void *)(head + 1), (const TrpActor *)object) : 0);
    }
    batch->count = taken;
    return row;
}

TRP_NET_INLINE void update_copy(Batch *batch, size_t i, size_t column, uint64_t word,
                                uint64_t groups) {
    if (word != batch->rows[i][column]) {
        batch->rows[i][column] = word;
        batch->groups[i] |= groups;
    }
}

static void update_batch(Batch *batch, const TrpNetClass *type) {
    size_t column = first_word(type), count = batch->count;
    for (uint32_t each = 0; each < type->words.count; each++, column++) {
        TrpWatchedWord word = type->words.items[each];
        for (size_t i = 0; i < count; i++) {
            update_copy(batch, i, column, load_word(batch->objects[i] + word.offset) & word.mask,
                        word.groups);
        }
    }
    for (uint32_t each = 0; each < type->hashed.count; each++, column++) {
        TrpWatchedValue value = type->hashed.items[each];
        for (size_t i = 0; value.type->kind == TRP_TYPE_STRING && i < count; i++) {
            const TrpString *string = (const void *)(batch->objects[i] + value.offset);
            update_copy(batch, i, column, hash_bytes(0, string->text, string->length),
                        value.groups);
        }
        for (size_t i = 0; value.type->kind != TRP_TYPE_STRING && i < count; i++) {
            const void *held = batch->objects[i] + value.offset;
            bool is_empty = trp_type_grows(value.type) && !((const TrpArray *)held)->count;
            update_copy(batch, i, column, is_empty ? 0 : hash_value(1, value.type, held),
                        value.groups);
        }
    }
}

/* Lists what has changed in that many rows, and gives the end of the list. */
static TrpChange *scan_rows(const TrpNetClass *type, uint64_t *row, size_t count,
                            TrpChange *change) {
    for (size_t next; count; count -= next) {
        Batch batch;
        next = count < BATCH ? count : BATCH;
        row = type->is_actor ? start_batch(&batch, type, true, row, next, &change)
                             : start_batch(&batch, type, false, row, next, &change);
        update_batch(&batch, type);
        for (size_t i = 0, end = batch.count; i < end; i++) {
            if (batch.groups[i]) {
                const Head *head = (const Head *)(void *)batch.rows[i];
                *change++ = (TrpChange){head->id_and_enabled >> 1, batch.groups[i], head->object};
            }
        }
    }
    return change;
}

static Head *row_at(const TrpNetClass *type, uint32_t row) {
    return (Head *)(void *)(type->rows.items + (row - 1) * row_words(type));
}

uint64_t trp_watch_update(TrpNet *net, uint32_t id) {
    const TrpEntity *entity = &net->entities.items[id];
    const TrpNetClass *type = entity->type;
    TrpChange change = {0};
    if (entity->row) {
        scan_rows(type, (uint64_t *)(void *)row_at(type, entity->row), 1, &change);
    }
    return change.groups;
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
    /* One that is gone gets an object that cannot match, so that the next scan tells of it. */
    *row_at(type, entity->row) =
        (Head){{object ? object : &trp_no_actor_.super}, object ? entity->handle : 1, 0, id << 1};
    trp_watch_update(net, id);
}

void trp_watch_stop(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    TrpNetClass *type = entity->type;
    if (entity->row) {
        type->rows.count -= (uint32_t)row_words(type);
        const Head *moved = memmove(row_at(type, entity->row), type->rows.items + type->rows.count,
                                    row_words(type) * sizeof(uint64_t));
        net->entities.items[moved->id_and_enabled >> 1].row = entity->row;
        entity->row = 0;
    }
}

void trp_watch_scan(TrpNet *net) {
    net->changes.count = 0;
    if (!net->entity_count || !trp_net_reserve(&net->memory, &net->changes, net->entity_count)) {
        return;
    }
    TrpChange *change = net->changes.items;
    TRP_EACH_ITEM (type, net->schema.classes) {
        change = scan_rows(type, type->rows.items, type->rows.count / row_words(type), change);
    }
    net->changes.count = (uint32_t)(change - net->changes.items);
}
