#include "reflect/value.h"

#include "reflect/class.h"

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

void trp_value_start(const TrpType *type, void *zeroed) {
    if (!type->plan_->has_quats) {
        return;
    }
    if (type->kind == TRP_TYPE_VECTOR) {
        ((TrpQuat *)zeroed)->w = 1; /* all zeros would not be a rotation */
    }
    for (uint32_t i = 0; type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        trp_value_start(type->members[i]->type, (char *)zeroed + type->members[i]->offset);
    }
    TrpArray items = trp_value_items(type, zeroed);
    for (size_t i = 0; i < items.count; i++) {
        trp_value_start(type->item, (char *)items.items + i * type->item->size);
    }
}

bool trp_set_tidy(const TrpAllocator *allocator, const TrpType *type, TrpArray *array) {
    if (type->kind == TRP_TYPE_TAGS) {
        TrpTags listed = {.any = *array}, tags = {0};
        bool done = trp_tags_add_all(allocator, &tags, &listed);
        trp_tags_free(allocator, &listed);
        *array = tags.any;
        return done;
    }
    TrpBinding *bindings = array->items;
    uint32_t count = array->count;
    array->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bindings[i].function) {
            bindings[array->count++] = bindings[i];
        }
    }
    return true;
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

void trp_value_visit_refs(const TrpType *type, void *value, TrpRefVisitor *visit, void *user) {
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        void *at = (char *)value + slot->offset;
        if (!slot->type->plan_->has_refs) {
            continue;
        }
        if (trp_type_grows(slot->type)) {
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

static bool compare_items(const TrpType *type, const void *a, const void *b, TrpRefComparer *same,
                          void *user) {
    TrpArray left = trp_value_items(type, a), right = trp_value_items(type, b);
    size_t size = type->item->size;
    bool equal = left.count == right.count;
    for (size_t i = 0; equal && i < left.count; i++) {
        equal = trp_value_compare(type->item, (char *)left.items + i * size,
                                  (char *)right.items + i * size, same, user);
    }
    return equal;
}

bool trp_value_compare(const TrpType *type, const void *a, const void *b, TrpRefComparer *same,
                       void *user) {
    switch (type->kind) {
    case TRP_TYPE_STRING: {
        const TrpString *left = a, *right = b;
        return left->length == right->length &&
               (!left->length || memcmp(left->text, right->text, left->length) == 0);
    }
    case TRP_TYPE_BINDING:
        if (((const TrpBinding *)a)->function != ((const TrpBinding *)b)->function) {
            return false;
        }
        /* fall through */
    case TRP_TYPE_REF:
        return same(user, *(const TrpHandle *)a, *(const TrpHandle *)b);
    case TRP_TYPE_STRUCT:
        for (uint32_t i = 0; i < type->count; i++) {
            const TrpProperty *member = type->members[i];
            if (!member->transient &&
                !trp_value_compare(member->type, (const char *)a + member->offset,
                                   (const char *)b + member->offset, same, user)) {
                return false;
            }
        }
        return true;
    default:
        return type->kind >= TRP_TYPE_FIXED_ARRAY ? compare_items(type, a, b, same, user)
                                                  : memcmp(a, b, type->size) == 0;
    }
}

static bool same_handle(void *user, TrpHandle a, TrpHandle b) {
    (void)user;
    return a == b;
}

bool trp_value_equal(const TrpType *type, const void *a, const void *b) {
    return trp_value_compare(type, a, b, same_handle, NULL);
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
