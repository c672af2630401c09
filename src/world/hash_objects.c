/* Hashing every object, quickly enough for a lockstep game to do it in each frame.
 *
 * An object's hash is a sum with one term for each value: the value times a key that depends only
 * on its position among the class's members. No term waits for another, and neither offsets nor
 * padding can reach the sum. A class's terms are listed when its first object is met. */
#include "world/hash.h"

#include <string.h>

enum { REMEMBERED_NODES = 256 };

typedef struct Term {
    uint64_t key;
    uint32_t offset;
} Term;

/* A string, array or the like. Objects of a class mostly agree in these, and the same
 * bytes give the same hash for as long as the world stands still. */
typedef struct SlowTerm {
    Term term;
    const TrpType *type;
    uint64_t last_bytes[2], last_hash; /* the hash is 0 until there is one */
} SlowTerm;

typedef struct ClassTerms {
    uint64_t name_hash;
    uint32_t count;
    bool has_tick_interval;
    TRP_ARRAY(Term) floats, words, bytes, refs;
    TRP_ARRAY(SlowTerm) others;
} ClassTerms;

/* What all the objects that came from one baked node have in common. */
typedef struct TrpNodeHashes {
    const TrpBakedNode *node;
    uint32_t root; /* of the instance, from which the address is read */
    uint64_t address, name;
    /* Most parts of a prefab never change, so an object mostly has the values of the last one. */
    const TrpObject *last;
    uint64_t last_sum;
} TrpNodeHashes;

/* ---- Which object ---- */

TRP_NEVER_INLINE void hash_node(TrpHasher *hasher, const TrpInstance *instance, uint32_t node,
                                TrpNodeHashes *hashes) {
    const TrpBakedNode *baked = &instance->baked->nodes.items[node];
    if (node != instance->root) {
        trp_baked_address_below(instance->baked, instance->root, node, &hasher->text);
    }
    *hashes = (TrpNodeHashes){baked,
                              instance->root,
                              trp_hash_of_text(trp_buffer_text(&hasher->text)),
                              trp_hash_of_text(baked->name),
                              NULL,
                              0};
    trp_buffer_truncate(&hasher->text, 0);
}

TRP_ALWAYS_INLINE TrpNodeHashes *hashes_of(TrpHasher *hasher, const TrpObject *object) {
    const TrpInstance *instance = trp_instance_of(hasher->world, object);
    const TrpBakedNode *node = &instance->baked->nodes.items[object->node_];
    TrpNodeHashes *hashes =
        &hasher->nodes[((uintptr_t)instance->baked / 16 + object->node_) % REMEMBERED_NODES];
    if (TRP_UNLIKELY(hashes->node != node || hashes->root != instance->root)) {
        hash_node(hasher, instance, object->node_, hashes);
    }
    return hashes;
}

/* Which spawn made it, and its path inside what that made. It still has to be mixed. */
TRP_ALWAYS_INLINE uint64_t address_of(TrpHasher *hasher, const TrpObject *object,
                                      const TrpNodeHashes *hashes) {
    uint32_t *label = &hasher->labels[object->instance_];
    if (!*label) {
        *label = ++hasher->label_count;
    }
    return hashes->address + ((uint64_t)*label << 32);
}

uint64_t trp_address_hash(TrpHasher *hasher, const TrpObject *object) {
    return address_of(hasher, object, hashes_of(hasher, object));
}

/* ---- A class's terms ---- */

static Term next_term(ClassTerms *terms, uint32_t offset) {
    return (Term){trp_hash_word(0, ++terms->count) | 1, offset};
}

/* It recurses only as deep as structs may nest. */
static bool list_terms(const TrpAllocator *arena, ClassTerms *terms, const TrpType *type,
                       uint32_t offset) {
    bool done = true;
    bool is_floats = type->kind == TRP_TYPE_VECTOR ||
                     (type->kind == TRP_TYPE_FLOAT && type->size == sizeof(float));
    bool is_whole = type->kind == TRP_TYPE_BOOL || type->kind == TRP_TYPE_INT ||
                    type->kind == TRP_TYPE_UINT || type->kind == TRP_TYPE_ENUM;
    if (type->kind == TRP_TYPE_STRUCT) {
        for (uint32_t i = 0; done && i < type->count; i++) {
            const TrpProperty *member = type->members[i];
            done = member->transient ||
                   list_terms(arena, terms, member->type, offset + member->offset);
        }
    } else if (is_floats || is_whole) {
        uint32_t step = type->size % sizeof(uint32_t) ? 1 : sizeof(uint32_t);
        for (uint32_t at = 0; done && at < type->size; at += step) {
            Term term = next_term(terms, offset + at);
            done = trp_list_push(arena,
                                 is_floats   ? &terms->floats
                                 : step == 1 ? &terms->bytes
                                             : &terms->words,
                                 term);
        }
    } else if (type->kind == TRP_TYPE_REF) {
        done = trp_list_push(arena, &terms->refs, next_term(terms, offset));
    } else {
        SlowTerm other = {.term = next_term(terms, offset), .type = type};
        done = trp_list_push(arena, &terms->others, other);
    }
    return done;
}

static ClassTerms *make_terms(const TrpAllocator *arena, const TrpClass *cls) {
    ClassTerms *terms = trp_new(arena, ClassTerms);
    if (!terms || !list_terms(arena, terms, &cls->layout, 0)) {
        return NULL;
    }
    terms->name_hash = trp_hash_of_text(cls->name);
    terms->has_tick_interval = cls->settings.tick_interval > 0;
    return terms;
}

/* ---- Objects ---- */

TRP_ALWAYS_INLINE uint32_t word_at(const char *object, const Term *term) {
    uint32_t word;
    memcpy(&word, object + term->offset, sizeof word);
    return word;
}

TRP_ALWAYS_INLINE uint64_t hash_of_other(TrpHasher *hasher, SlowTerm *other, const char *value) {
    uint64_t bytes[2] = {0};
    size_t size = other->type->size;
    bool is_remembered = size == sizeof bytes || size == sizeof *bytes;
    if (is_remembered) {
        memcpy(&bytes[0], value, sizeof *bytes);
        memcpy(&bytes[1], value + size - sizeof *bytes, sizeof *bytes);
    }
    if (!is_remembered || !other->last_hash || bytes[0] != other->last_bytes[0] ||
        bytes[1] != other->last_bytes[1]) {
        hasher->hash = 1;
        trp_hash_value(hasher, other->type, value);
        other->last_hash = hasher->hash;
        memcpy(other->last_bytes, bytes, sizeof bytes);
    }
    return other->last_hash;
}

/* It uses `hasher->hash` as working space. */
TRP_ALWAYS_INLINE uint64_t sum_terms(TrpHasher *hasher, const ClassTerms *terms,
                                     const char *object) {
    const uint32_t infinity = 0x7F800000, not_a_number = 0x7FC00000;
    uint64_t sum = terms->name_hash;
    TRP_EACH_ITEM (term, terms->floats) {
        uint32_t bits = word_at(object, term); /* processors differ in which NaN they make */
        sum += term->key * (TRP_UNLIKELY(bits << 1 > infinity << 1) ? not_a_number : bits);
    }
    TRP_EACH_ITEM (term, terms->words) {
        sum += term->key * word_at(object, term);
    }
    TRP_EACH_ITEM (term, terms->bytes) {
        sum += term->key * (uint8_t)object[term->offset];
    }
    TRP_EACH_ITEM (term, terms->refs) {
        TrpHandle handle;
        memcpy(&handle, object + term->offset, sizeof handle);
        const TrpObject *target = handle ? trp_resolve_(hasher->world, handle & ~TRP_UNFIT_) : NULL;
        if (target && !trp_is_unsaved(hasher->world, target)) {
            sum += trp_hash_word(term->key, address_of(hasher, target, hashes_of(hasher, target)));
        }
    }
    TRP_EACH_ITEM (other, terms->others) {
        sum += other->term.key * hash_of_other(hasher, other, object + other->term.offset);
    }
    return sum;
}

TRP_ALWAYS_INLINE bool have_same_values(const TrpObject *a, const TrpObject *b) {
    size_t start = a->state_ & TRP_IS_ACTOR ? offsetof(TrpActor, position_) : sizeof *a;
    return b && a->kind_ == b->kind_ && a->enabled_ == b->enabled_ &&
           memcmp((const char *)a + start, (const char *)b + start, trp_pool_of(a)->size - start) ==
               0;
}

/* Objects come in tree order, so their depths give the tree's shape. */
static void add_object(TrpHasher *hasher, const ClassTerms *terms, const TrpObject *object) {
    TrpNodeHashes *hashes = hashes_of(hasher, object);
    uint64_t name =
        object->state_ & TRP_HAS_EXTRAS ? trp_hash_of_text(trp_name(object)) : hashes->name;
    uint64_t depth = object->state_ & TRP_IS_ACTOR ? ((const TrpActor *)object)->depth_ : 0;
    uint64_t identity = address_of(hasher, object, hashes) + (name << 1 | name >> 63) + 2 * depth +
                        ((object->state_ & TRP_PENDING) != 0);
    uint64_t before = hasher->hash;
    if (!have_same_values(object, hashes->last)) {
        hashes->last_sum = sum_terms(hasher, terms, (const char *)object);
        hashes->last = object;
    }
    hasher->hash = trp_hash_word(before, identity + hashes->last_sum);
    if (terms->has_tick_interval) {
        trp_hash_real(hasher, hasher->world->reached); /* it decides the next tick */
    }
}

bool trp_hash_objects(TrpHasher *hasher, const TrpAllocator *arena) {
    const TrpWorld *world = hasher->world;
    ClassTerms **by_class = trp_allocate(arena, world->head.kinds.count, sizeof *by_class);
    hasher->nodes = trp_allocate(arena, REMEMBERED_NODES, sizeof *hasher->nodes);
    hasher->labels = trp_allocate(arena, world->instances.count + 1u, sizeof *hasher->labels);
    if (!by_class || !hasher->nodes || !hasher->labels) {
        return false;
    }
    for (const TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        const TrpObject *root = (const TrpObject *)scene;
        for (const TrpObject *object = root; object;
             object = trp_next_object(world, root, object)) {
            if (trp_is_unsaved(world, object)) {
                continue;
            }
            trp_prefetch_next_of_class(object);
            const TrpClass *cls = object->kind_->cls;
            ClassTerms **terms = &by_class[cls->number];
            if (TRP_UNLIKELY(!*terms) && !(*terms = make_terms(arena, cls))) {
                return false;
            }
            add_object(hasher, *terms, object);
        }
    }
    return true;
}
