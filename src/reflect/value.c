#include "reflect/value.h"

#include "reflect/class.h"
#include "reflect/entries.h"

#include <float.h>
#include <string.h>

static void release_string(const TrpAllocator *allocator, TrpString *string) {
    if (string->capacity) {
        trp_resize(allocator, (char *)string->text, string->capacity, 0);
    }
    *string = (TrpString){0};
}

bool trp_string_assign(TrpStore store, TrpString *string, const char *text, size_t length) {
    if (length >= UINT32_MAX / 2) {
        return false;
    }
    TrpString made = {.length = (uint32_t)length};
    if (length && store.names) {
        made.text = trp_names_add(store.names, text, length);
    } else if (length) {
        made.capacity = (uint32_t)trp_align_up(length + 1, 16);
        char *bytes = trp_resize(store.allocator, NULL, 0, made.capacity);
        if (bytes) {
            bytes[length] = '\0';
            made.text = memcpy(bytes, text, length);
        }
    }
    if (length && !made.text) {
        return false;
    }
    release_string(store.allocator, string);
    *string = made;
    return true;
}

static bool own_string(TrpStore store, TrpString *string, TrpCopy copy) {
    TrpString source = *string;
    if (!source.capacity && copy != TRP_COPY_ALL) {
        return true;
    }
    *string = (TrpString){0};
    return trp_string_assign(store, string, source.text, source.length);
}

static bool own_array(TrpStore store, const TrpType *item, TrpArray *array, TrpCopy copy) {
    TrpArray source = *array;
    *array = (TrpArray){0};
    if (!source.count) {
        return true;
    }
    size_t size = (size_t)source.count * item->size;
    char *items = trp_resize(store.allocator, NULL, 0, size);
    if (!items) {
        return false;
    }
    *array = (TrpArray){items, source.count, source.count};
    const TrpPlan *plan = item->plan_;
    if (copy != TRP_COPY_CLONE || (plan->kept.count && plan->kept.items[0].size == item->size)) {
        memcpy(items, source.items, size);
    } else {
        memset(items, 0, size);
        for (size_t at = 0; at < size; at += item->size) {
            trp_value_copy_kept(item, items + at, (char *)source.items + at);
        }
    }
    bool done = true;
    for (size_t at = 0; plan->has_storage && at < size; at += item->size) {
        done &= trp_value_own(store, item, items + at, copy);
    }
    return done;
}

bool trp_value_own(TrpStore store, const TrpType *type, void *value, TrpCopy copy) {
    bool done = true;
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        void *at = (char *)value + slot->offset;
        if (slot->type->kind == TRP_TYPE_STRING) {
            done &= own_string(store, at, copy);
        } else if (trp_type_grows(slot->type)) {
            done &= own_array(store, slot->type->item, at, copy);
            if (TRP_UNLIKELY(slot->type->kind == TRP_TYPE_MAP) && trp_entries_lack_index(at)) {
                trp_entries_tidy(store.allocator, slot->type, at);
            }
        }
    }
    return done;
}

static void release_items(const TrpAllocator *allocator, const TrpType *item, TrpArray *array,
                          size_t first) {
    for (size_t i = first; item->plan_->has_storage && i < array->count; i++) {
        trp_value_release(allocator, item, (char *)array->items + i * item->size);
    }
}

void trp_value_release(const TrpAllocator *allocator, const TrpType *type, void *value) {
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        void *at = (char *)value + slot->offset;
        if (slot->type->kind == TRP_TYPE_STRING) {
            release_string(allocator, at);
        } else if (trp_type_grows(slot->type) && ((TrpArray *)at)->items) {
            release_items(allocator, slot->type->item, at, 0);
            trp_any_free(allocator, at, slot->type->item->size);
        }
    }
}

bool trp_value_assign(TrpStore store, const TrpType *type, void *value, const void *source) {
    if (!type->plan_->has_storage) {
        memmove(value, source, type->size);
        return true;
    }
    void *copy = trp_resize(store.allocator, NULL, 0, type->size);
    if (!copy) {
        return false;
    }
    bool done = trp_value_own(store, type, memcpy(copy, source, type->size), TRP_COPY_ALL);
    trp_value_release(store.allocator, type, done ? value : copy);
    if (done) {
        memcpy(value, copy, type->size);
    }
    trp_resize(store.allocator, copy, type->size, 0);
    return done;
}

bool trp_value_resize(TrpStore store, const TrpType *type, TrpArray *array, size_t count) {
    if (count > array->count) {
        return trp_any_insert(store.allocator, array, array->count, count - array->count,
                              type->item->size) != NULL;
    }
    release_items(store.allocator, type->item, array, count);
    array->count = (uint32_t)count;
    return true;
}

bool trp_items_begin(TrpStore store, const TrpType *type, void *value, size_t count) {
    trp_value_release(store.allocator, type, value);
    memset(value, 0, type->size);
    return !trp_type_grows(type) || trp_value_resize(store, type, value, count);
}

bool trp_value_start_in(TrpStore store, const TrpType *type, void *zeroed) {
    const void *defaults = store.allocator ? type->plan_->declaration.defaults : NULL;
    if (defaults) {
        return trp_value_own(store, type, memcpy(zeroed, defaults, type->size), TRP_COPY_BAKED);
    }
    bool done = true;
    if (type->ops_->start) {
        type->ops_->start(zeroed);
    } else if (type->plan_->has_start) {
        TRP_EACH_PART (part, type, zeroed) {
            done &= trp_value_start_in(store, part.type, part.value);
        }
    }
    return done;
}

void trp_value_start(const TrpType *type, void *zeroed) {
    trp_value_start_in((TrpStore){0}, type, zeroed);
}

bool trp_value_is_set(const TrpType *type, const void *value) {
    static const uint64_t zero[TRP_LARGEST_SINGLE / sizeof(uint64_t)] = {0};
    return !(type->ops_->equal ? type->ops_->equal : trp_value_equal)(type, value, zero);
}

void trp_value_copy_kept(const TrpType *type, void *value, const void *source) {
    TRP_EACH_ITEM (range, type->plan_->kept) {
        memcpy((char *)value + range->offset, (const char *)source + range->offset, range->size);
    }
}

TrpArray trp_value_items(const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_FIXED_ARRAY) {
        return (TrpArray){(void *)value, type->count, 0};
    }
    const TrpArray *array = value;
    return trp_type_grows(type) ? (TrpArray){array->items, array->count, 0} : (TrpArray){0};
}

/* It writes to the map only if a key changes, since a visit that only reads may be to an image. */
static void visit_entries(const TrpType *type, TrpArray *map, TrpRefVisitor *visit, void *user) {
    bool has_changed = false;
    TRP_EACH_PART (entry, type, map) {
        const TrpHandle *key = (void *)((char *)entry.value + trp_key_member(type)->offset);
        TrpHandle before = *key;
        trp_value_visit_refs(entry.type, entry.value, visit, user);
        has_changed |= *key != before;
    }
    if (has_changed) {
        trp_entries_index(type, map);
    }
}

void trp_value_visit_refs(const TrpType *type, void *value, TrpRefVisitor *visit, void *user) {
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        void *at = (char *)value + slot->offset;
        if (!slot->type->plan_->has_refs) {
            continue;
        }
        if (slot->type->kind == TRP_TYPE_MAP && trp_key_member(slot->type)->type->plan_->has_refs) {
            visit_entries(slot->type, at, visit, user);
        } else if (trp_type_grows(slot->type)) {
            const TrpArray *array = at;
            const TrpType *item = slot->type->item;
            for (size_t i = 0; i < array->count; i++) {
                trp_value_visit_refs(item, (char *)array->items + i * item->size, visit, user);
            }
        } else if (*(TrpHandle *)at) {
            visit(user, at, slot->type);
        }
    }
}

bool trp_value_compare(const TrpType *type, const void *a, const void *b, TrpRefComparer *same,
                       void *user) {
    if (type->kind == TRP_TYPE_STRING) {
        const TrpString *left = a, *right = b;
        return left->length == right->length &&
               (!left->length || memcmp(left->text, right->text, left->length) == 0);
    }
    if (trp_type_has_text(type)) {
        return memcmp(a, b, type->size) == 0;
    }
    if (trp_type_is(type, TRP_REFERS)) {
        const TrpBinding *left = a, *right = b;
        TrpHandle x = *(const TrpHandle *)a, y = *(const TrpHandle *)b;
        return (type->kind != TRP_TYPE_BINDING || left->function == right->function) &&
               (same ? same(user, x, y) : x == y);
    }
    if (trp_type_grows(type) && ((const TrpArray *)a)->count != ((const TrpArray *)b)->count) {
        return false;
    }
    TRP_EACH_PART (part, type, a) {
        if (!(part.member && part.member->transient) &&
            !trp_value_compare(part.type, part.value, trp_value_part(type, b, part.index).value,
                               same, user)) {
            return false;
        }
    }
    return true;
}

bool trp_value_equal(const TrpType *type, const void *a, const void *b) {
    return trp_value_compare(type, a, b, NULL, NULL);
}

/* Every supported platform is little-endian, so an integer's low bytes come first. */
int64_t trp_integer_load(const TrpType *type, const void *value) {
    uint64_t bits = 0, sign = (uint64_t)1 << (type->size * 8 - 1);
    memcpy(&bits, value, type->size);
    bool is_signed = (type->kind == TRP_TYPE_ENUM ? type->item : type)->kind == TRP_TYPE_INT;
    return (int64_t)(is_signed ? (bits ^ sign) - sign : bits);
}

void trp_integer_store(const TrpType *type, void *value, int64_t number) {
    memcpy(value, &number, type->size);
}

double trp_number_load(const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_FLOAT) {
        return type->size == sizeof(float) ? *(const float *)value : *(const double *)value;
    }
    int64_t number = trp_integer_load(type, value);
    return type->kind == TRP_TYPE_UINT ? (double)(uint64_t)number : (double)number;
}

bool trp_number_store(const TrpType *type, void *value, double number) {
    if (type->kind == TRP_TYPE_FLOAT && type->size == sizeof(double)) {
        *(double *)value = number;
        return true;
    }
    if (type->kind == TRP_TYPE_FLOAT) {
        bool fits = !isfinite(number) || fabs(number) <= FLT_MAX;
        *(float *)value = fits ? (float)number : *(float *)value;
        return fits;
    }
    bool is_signed = type->kind == TRP_TYPE_INT;
    double past = ldexp(1, (int)type->size * 8 - is_signed);
    if (!(number >= (is_signed ? -past : 0) && number < past) || number != floor(number)) {
        return false;
    }
    trp_integer_store(type, value, is_signed ? (int64_t)number : (int64_t)(uint64_t)number);
    return true;
}

bool trp_number_convert(const TrpType *type, void *value, const TrpType *given,
                        const void *number) {
    if (type->kind == TRP_TYPE_FLOAT || given->kind == TRP_TYPE_FLOAT) {
        return trp_number_store(type, value, trp_number_load(given, number));
    }
    /* Not by way of a double, which would round what is past 2^53. */
    int64_t whole = trp_integer_load(given, number);
    bool fits =
        trp_integer_load(type, &whole) == whole && (whole >= 0 || type->kind == given->kind);
    if (fits) {
        trp_integer_store(type, value, whole);
    }
    return fits;
}

TrpHandle trp_ref_fit(const TrpType *type, TrpHandle handle, const TrpKind *kind) {
    handle &= ~TRP_UNFIT_;
    if (!type->cls || trp_kind_is_a(kind, type->cls)) {
        return handle;
    }
    return type->cls->is_interface ? handle | TRP_UNFIT_ : 0;
}

void trp_value_write(const TrpRegistry *registry, const TrpType *type, const void *value,
                     TrpBuffer *text) {
    if (trp_check_given(NULL, registry) && trp_check_given(&registry->log, type) &&
        trp_check_given(&registry->log, value) && trp_check_given(&registry->log, text) &&
        type->ops_->write) {
        type->ops_->write(&(TrpWrite){registry, type, text}, value);
    }
}

TrpParsed trp_parsed_if(const TrpParse *parse, bool is_good) {
    return is_good || trp_error(parse->log, TRP_BAD_VALUE, parse->location,
                                "'%s' is of type %s, and '%.200s' is not; write %s", parse->what,
                                parse->type->name, parse->text, parse->type->ops_->form)
               ? TRP_PARSED
               : TRP_PARSED_BAD;
}

/* NULL if memory runs out. */
static const char *trim(TrpRegistry *registry, const char *text) {
    static const char spaces[] = " \t\n\v\f\r";
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length && strchr(spaces, text[length - 1])) {
        length--;
    }
    return text[length] ? trp_intern_part(registry, text, length) : text;
}

TrpParsed trp_value_parse_to(const TrpLog *log, TrpRegistry *registry, TrpStore store,
                             const TrpType *type, const char *text, void *value, const char *what,
                             TrpLocation location) {
    if (trp_type_is(type, TRP_TRIMMED) && !(text = trim(registry, text))) {
        (void)trp_out_of_memory(log);
        return TRP_PARSED_BAD;
    }
    TrpParse parse = {log, registry, store, type, text, what, location};
    return type->ops_->parse ? type->ops_->parse(&parse, value) : trp_parsed_if(&parse, false);
}
