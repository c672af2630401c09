/* Finding what has changed. The world logs what only its calls can change, such as transforms. The
 * rest is compared, so that a game's C can go on writing plain fields: each class has a row for
 * each of its entities, with a copy of the bytes that are replicated and a hash of each value that
 * owns memory. A server sends what differs, and a client puts it back. */
#include "session.h"

#define SAME_BIT(group) (TRP_LOGGED_##group == TRP_GROUP(group))
_Static_assert(SAME_BIT(PARENT) && SAME_BIT(ENABLED) && SAME_BIT(POSITION) && SAME_BIT(ROTATION) &&
                   SAME_BIT(SCALE) && SAME_BIT(TAGS),
               "a logged change is not its group's bit");

/* A row is its object, and then one of these for each word or hash of the class's. */
typedef union Cell {
    const char *object;
    uint64_t copy;
} Cell;

TRP_NET_INLINE Cell *row_at(const TrpNetClass *type, size_t index) {
    return (Cell *)(void *)type->rows.items + index * type->row_size;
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

static uint64_t scramble(uint64_t word) {
    word *= 0x9E3779B97F4A7C15u;
    return word ^ word >> 32;
}

/* With one round, a change in one word's top byte could be undone by a small one in the next. */
static uint64_t mix(uint64_t hash, uint64_t word) {
    return scramble(hash + scramble(word));
}

TRP_NEVER_INLINE uint64_t hash_middle(uint64_t hash, const char *bytes, size_t size) {
    for (size_t at = 8; at + 8 < size; at += 8) {
        hash = mix(hash, load_word(bytes + at));
    }
    return hash;
}

/* The last word is only added, which is enough to tell values apart and is all that most need. */
TRP_NET_INLINE uint64_t hash_bytes(const char *bytes, size_t size) {
    uint64_t hash = 0, last = 0;
    if (size >= 8) {
        hash = scramble(load_word(bytes));
        hash = TRP_UNLIKELY(size > 16) ? hash_middle(scramble(hash), bytes, size) : hash;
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
    return (hash + size) * 0xD6E8FEB86659FD93u + last;
}

static bool is_all_bytes(const TrpType *type) {
    return type->kind != TRP_TYPE_STRING && type->kind != TRP_TYPE_STRUCT &&
           !trp_type_has_items(type);
}

static uint64_t hash_value(uint64_t hash, const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_STRING) {
        const TrpString *string = value;
        return mix(hash, hash_bytes(string->text, string->length));
    }
    if (is_all_bytes(type)) {
        return mix(hash, hash_bytes(value, type->size));
    }
    if (trp_type_has_items(type)) {
        TrpArray items = trp_value_items(type, value);
        if (is_all_bytes(type->item)) {
            return mix(hash, hash_bytes(items.items, (size_t)items.count * type->item->size));
        }
        hash = mix(hash, items.count);
    }
    TRP_EACH_PART (part, type, value) {
        hash = trp_is_sent(part.member) ? hash_value(hash, part.type, part.value) : hash;
    }
    return hash;
}

TRP_NET_INLINE uint64_t hash_of(const TrpWatchedValue *value, const char *object, bool is_string) {
    const void *held = object + value->offset;
    if (is_string) {
        return hash_bytes(((const TrpString *)held)->text, ((const TrpString *)held)->length);
    }
    return trp_type_grows(value->type) && !((const TrpArray *)held)->count
               ? 0
               : hash_value(1, value->type, held);
}

/* ---- One entity ---- */

/* These bring it up to date, and give the groups that differed. */
TRP_NET_INLINE uint64_t update_words(const TrpNetClass *type, Cell *row) {
    const char *object = row->object;
    const TrpWatchedWord *word = type->words.items;
    uint64_t groups = 0;
    for (uint32_t left = type->words.count; left; left--, word++) {
        uint64_t now = load_word(object + word->offset) & word->mask;
        groups |= now != (++row)->copy ? word->groups : 0;
        row->copy = now;
    }
    return groups;
}

static uint64_t update_row(const TrpNetClass *type, Cell *row) {
    uint64_t groups = update_words(type, row);
    Cell *cell = row + 1 + type->words.count;
    TRP_EACH_ITEM (value, type->hashed) {
        uint64_t now = hash_of(value, row->object, value->is_string);
        groups |= now != cell->copy ? value->groups : 0;
        cell++->copy = now;
    }
    return groups;
}

TRP_NET_INLINE uint64_t logged_groups(unsigned logged) {
    return (logged & ~(unsigned)(TRP_LOGGED_END | TRP_LOGGED_OTHER)) |
           (logged & TRP_LOGGED_PARENT) >> (TRP_GROUP_PARENT - TRP_GROUP_ROLE);
}

/* The place stays listed, so something must stay logged for it. */
static unsigned take_logged(TrpNet *net, const TrpEntity *entity, unsigned taken) {
    uint8_t *at = &net->log->changes[trp_handle_place(entity->handle)], logged = *at;
    *at = (uint8_t)(logged ? (logged & ~taken) | TRP_LOGGED_OTHER : 0);
    return logged;
}

void trp_watch_excuse_move(TrpNet *net, uint32_t id) {
    if (net->entities.items[id].row) {
        take_logged(net, &net->entities.items[id], TRP_TRANSFORM_GROUPS);
    }
}

/* It also drops the end of whatever had the place before. */
uint64_t trp_watch_update(TrpNet *net, uint32_t id) {
    const TrpEntity *entity = &net->entities.items[id];
    return entity->row && trp_entity_object(net, id)
               ? logged_groups(take_logged(net, entity, UINT8_MAX)) |
                     update_row(entity->type, row_at(entity->type, entity->row - 1))
               : 0;
}

void trp_watch_take(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    TrpNetClass *type = entity->type;
    const TrpObject *object = trp_entity_object(net, id);
    if (!object) {
        trp_watch_stop(net, id);
    } else if (!entity->row && !net->memory.ran_out &&
               trp_net_lengthen(&net->memory, &type->rows, type->rows.count + type->row_size) &&
               trp_net_push(&net->memory, &type->watched, id)) {
        entity->row = type->watched.count;
    }
    if (entity->row) {
        row_at(type, entity->row - 1)->object = (const char *)object;
        trp_watch_update(net, id);
    }
}

void trp_watch_stop(TrpNet *net, uint32_t id) {
    TrpEntity *entity = &net->entities.items[id];
    TrpNetClass *type = entity->type;
    if (entity->row) {
        uint32_t last = --type->watched.count, moved = type->watched.items[last];
        memmove(row_at(type, entity->row - 1), row_at(type, last), type->row_size * sizeof(Cell));
        type->rows.count -= (uint32_t)type->row_size;
        type->watched.items[entity->row - 1] = moved;
        net->entities.items[moved].row = entity->row;
        entity->row = 0;
    }
}

/* ---- What the world has logged ---- */

bool trp_watch_cover(TrpNet *net, uint32_t place) {
    if (place >= net->by_place.count) {
        (void)(trp_net_lengthen(&net->memory, &net->logged_changes, place + 1u) &&
               trp_net_lengthen(&net->memory, &net->logged_places, place + 2u) &&
               trp_net_lengthen(&net->memory, &net->by_place, place + 1u));
        *net->log = (TrpChangeLog){net->logged_changes.items, net->logged_places.items,
                                   net->by_place.count, net->log->count};
    }
    return place < net->by_place.count;
}

void trp_watch_place(TrpNet *net, const TrpObject *object, uint32_t id) {
    uint32_t place = trp_handle_place(trp_handle_(object));
    if (!trp_watch_cover(net, place)) {
        return;
    }
    /* The log would no longer lead to whatever had the place until lately. */
    if (net->by_place.items[place] && net->log->changes[place] & TRP_LOGGED_END) {
        trp_ids_add(&net->memory, &net->bereft, net->by_place.items[place]);
    }
    net->by_place.items[place] = id;
}

static void take_bereft(TrpNet *net) {
    TRP_EACH_ID (id, &net->bereft) {
        const TrpEntity *entity = &net->entities.items[id];
        const TrpObject *object = trp_entity_object(net, id);
        if (entity->row && !(object && net->is_client)) {
            net->changes.items[net->changes.count++] =
                (TrpChange){id, object ? TRP_GROUP(ENABLED) : 0, object};
        }
        if (!object) {
            trp_watch_stop(net, id);
        }
    }
    trp_ids_clear(&net->bereft);
}

void trp_watch_take_log(TrpNet *net) {
    enum { FETCH_AHEAD = 16 }; /* a large world's entities do not fit the cache */
    net->changes.count = 0;
    if (!net->log->count || !net->entities.count ||
        !trp_net_reserve(&net->memory, &net->changes, (size_t)net->entity_count * 2 + 1)) {
        return;
    }
    const TrpEntity *entities = net->entities.items;
    const uint32_t *by_place = net->by_place.items, *places = net->log->places;
    uint8_t *all_logged = net->log->changes;
    TrpChange *change = net->changes.items;
    for (uint32_t left = net->log->count; left; left--) {
        uint32_t place = *places++, id = by_place[place], logged = all_logged[place];
        const TrpEntity *entity = &entities[id];
        all_logged[place] = 0;
        if (left > FETCH_AHEAD) {
            TRP_NET_PREFETCH(&entities[by_place[places[FETCH_AHEAD - 1]]].row);
        }
        if (TRP_UNLIKELY(!entity->row || logged & TRP_LOGGED_END ||
                         trp_handle_place(entity->handle) != place)) {
            /* Of a plain part, only its end and its `enabled` matter. */
            if (entity->row && logged & (TRP_LOGGED_END | TRP_LOGGED_ENABLED)) {
                trp_ids_add(&net->memory, &net->bereft, id);
            }
            continue;
        }
        /* What moves has mostly changed a field too, and is in the cache now. */
        Cell *row = row_at(entity->type, entity->row - 1);
        uint64_t groups = logged_groups(logged) | update_words(entity->type, row);
        *change = (TrpChange){id, groups, (const void *)row->object};
        change += groups != 0;
        TRP_NET_PREFETCH(entity->state.slots + entity->type->groups[TRP_GROUP_POSITION].first);
    }
    net->log->count = 0;
    net->changes.count = (uint32_t)(change - net->changes.items);
    take_bereft(net);
}

/* ---- Comparing all rows ---- */

/* Rows are gone through a few at a time, with a short loop for each thing that is watched. */
enum { ROWS_AT_ONCE = 64 };

TRP_NEVER_INLINE void list_change(TrpNet *net, const TrpNetClass *type, Cell *row) {
    size_t index = (size_t)(row - row_at(type, 0)) / type->row_size;
    TrpChange change = {type->watched.items[index], update_row(type, row),
                        (const void *)row->object};
    (void)trp_net_push(&net->memory, &net->changes, change);
}

TRP_NET_INLINE void compare_hashes(TrpNet *net, const TrpNetClass *type, Cell *row, const Cell *end,
                                   size_t column, bool is_string) {
    const TrpWatchedValue value = type->hashed.items[column - 1 - type->words.count];
    size_t size = type->row_size, left = (size_t)(row_at(type, type->watched.count) - end);
    size_t ahead = left < ROWS_AT_ONCE * size ? left : ROWS_AT_ONCE * size;
    for (; row != end; row += size) {
        TRP_NET_PREFETCH(row[ahead].object + value.offset);
        if (TRP_UNLIKELY(hash_of(&value, row->object, is_string) != row[column].copy)) {
            list_change(net, type, row);
        }
    }
}

static void compare_rows(TrpNet *net, const TrpNetClass *type, Cell *first, const Cell *end) {
    size_t column = 1, size = type->row_size;
    for (uint32_t i = 0; i < type->words.count; i++, column++) {
        const TrpWatchedWord word = type->words.items[i];
        for (Cell *row = first; row != end; row += size) {
            if (TRP_UNLIKELY((load_word(row->object + word.offset) & word.mask) !=
                             row[column].copy)) {
                list_change(net, type, row);
            }
        }
    }
    for (uint32_t i = 0; i < type->hashed.count; i++, column++) {
        if (type->hashed.items[i].is_string) {
            compare_hashes(net, type, first, end, column, true);
        } else {
            compare_hashes(net, type, first, end, column, false);
        }
    }
}

void trp_watch_compare(TrpNet *net) {
    TRP_EACH_ITEM (type, net->schema.classes) {
        for (size_t first = 0, count = type->watched.count; first < count; first += ROWS_AT_ONCE) {
            compare_rows(net, type, row_at(type, first),
                         row_at(type, count - first < ROWS_AT_ONCE ? count : first + ROWS_AT_ONCE));
        }
    }
}
