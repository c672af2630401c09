/* Giving a datum a type. The type may have changed since the capture, so this takes as much as the
 * type can hold, and says whether that was all. */
#include "base/number.h"
#include "reflect/entries.h"
#include "world/state/apply.h"
#include "world/state/away.h"

#include <float.h>

typedef struct Conversion {
    TrpApply *apply;
    const TrpDatum *outermost; /* which messages name */
    TrpStore store;
} Conversion;

#define warn(conversion, code, ...) \
    trp_apply_say((conversion)->apply, (conversion)->outermost, TRP_WARNING, code, __VA_ARGS__)
#define say_gone(conversion, code, ...) \
    trp_apply_say_gone((conversion)->apply, (conversion)->outermost, code, __VA_ARGS__)

static TrpConverted convert(const Conversion *conversion, const TrpDatum *datum,
                            const TrpType *type, void *value, bool *understood);

static TrpConverted misfit(const Conversion *conversion, const TrpType *type) {
    warn(conversion, TRP_BAD_VALUE, "what '%s' had is no %s, so it is kept but not used",
         conversion->outermost->name, type->name);
    return TRP_CONVERTED_NOT;
}

static TrpConverted worse(TrpConverted a, TrpConverted b) {
    return a == TRP_CONVERTED_WHOLE && b == TRP_CONVERTED_WHOLE ? a : TRP_CONVERTED_PARTLY;
}

/* ---- Single values ---- */

static TrpParsed parse(const Conversion *conversion, const TrpType *type, const char *text,
                       void *value, bool is_quiet) {
    TrpApply *apply = conversion->apply;
    bool was_muted = apply->is_muted;
    apply->is_muted |= is_quiet || conversion->outermost->was_kept;
    TrpParsed parsed = trp_value_parse_to(&apply->log, apply->world->registry, conversion->store,
                                          type, text, value, conversion->outermost->name,
                                          trp_apply_location(apply, conversion->outermost->line));
    apply->is_muted = was_muted;
    return parsed;
}

static void store_nearest(const TrpType *type, void *value, double number) {
    if (type->kind == TRP_TYPE_FLOAT) {
        trp_number_store(type, value, copysign(FLT_MAX, number));
    } else if (!trp_number_store(type, value, round(number))) {
        uint64_t greatest = UINT64_MAX >> (64 - 8 * type->size + (type->kind == TRP_TYPE_INT));
        uint64_t least = type->kind == TRP_TYPE_INT ? ~greatest : 0;
        trp_integer_store(type, value, (int64_t)(number > 0 ? greatest : least));
    }
}

static bool was_rounded(const TrpType *type, const void *value, const char *text) {
    char written[TRP_NUMBER_TEXT_SIZE];
    double saved = 0, now = trp_number_load(type, value);
    uint64_t whole = 0;
    const char *rest = trp_uint_read(text + (*text == '-'), &whole);
    if (type->size == sizeof(double)) {
        return rest && !*rest && (fabs(now) >= 0x1p64 || (uint64_t)fabs(now) != whole) &&
               (trp_double_write(written, now), strcmp(written, text) != 0);
    }
    trp_float_write(written, (float)now);
    return strcmp(written, text) != 0 && trp_double_read(text, &saved) &&
           trp_double_read(written, &now) && (now < saved || now > saved);
}

static TrpConverted convert_number(const Conversion *conversion, const TrpType *type,
                                   const char *text, void *value) {
    bool is_parsed = parse(conversion, type, text, value, true) == TRP_PARSED;
    if (is_parsed && (type->kind != TRP_TYPE_FLOAT || !was_rounded(type, value, text))) {
        return TRP_CONVERTED_WHOLE;
    }
    double number = NAN;
    const char *rest = trp_double_read(text, &number);
    if (!is_parsed && (!rest || *rest || isnan(number))) {
        return misfit(conversion, type);
    }
    if (!is_parsed) {
        store_nearest(type, value, number);
    }
    warn(conversion, is_parsed ? TRP_CONVERTED : TRP_BAD_VALUE,
         "'%s' is now of type %s, so %s becomes the nearest value that fits",
         conversion->outermost->name, type->name, text);
    return TRP_CONVERTED_PARTLY;
}

/* A name in a save was not misspelt, so these two go without the search for a suggestion. */
static bool names_something(const Conversion *conversion, const TrpDatum *datum,
                            const TrpType *type, const char *text) {
    const TrpRegistry *registry = conversion->apply->world->registry;
    if (*text && type->kind == TRP_TYPE_TAG && !trp_tag_find(registry->tags, text).id) {
        warn(conversion, TRP_UNKNOWN_TAG, "there is no tag '%s', so it is kept but not used", text);
        return false;
    }
    if (*text && type->kind == TRP_TYPE_CLASS && !trp_class_find(registry, text)) {
        warn(conversion, TRP_UNKNOWN_CLASS,
             "there is no class '%s', so %s'%s' is kept but not used", text,
             datum == conversion->outermost ? "" : "that part of ", conversion->outermost->name);
        return false;
    }
    return true;
}

static TrpConverted convert_single(const Conversion *conversion, const TrpDatum *datum,
                                   const TrpType *type, void *value) {
    TrpApply *apply = conversion->apply;
    if (datum->type == type) {
        memcpy(value, datum->bytes, type->size);
        return TRP_CONVERTED_WHOLE;
    }
    const char *text = trp_datum_text(apply->world->registry, datum, &apply->text);
    apply->work.failed |= apply->text.failed;
    if (!text || trp_address_is_set(datum->target)) {
        return misfit(conversion, type);
    }
    if (trp_type_is_number(type)) {
        return convert_number(conversion, type, text, value);
    }
    return names_something(conversion, datum, type, text) &&
                   parse(conversion, type, text, value, false) == TRP_PARSED
               ? TRP_CONVERTED_WHOLE
               : TRP_CONVERTED_NOT;
}

/* ---- References ---- */

/* NULL, with a warning, if it is gone; and quietly if it is away, or a plain object stands in for
 * it. */
static const TrpObject *find_object(const Conversion *conversion, const TrpDatum *datum) {
    TrpAddress address = datum->target;
    TrpApply *apply = conversion->apply;
    const TrpTarget *target = trp_apply_target(apply, address);
    if (!target && !datum->is_away) {
        trp_buffer_truncate(&apply->text, 0);
        trp_address_write(address, &apply->text);
        say_gone(conversion, TRP_UNKNOWN_ADDRESS,
                 "nothing has the address '%s' any more, so references to it are null",
                 trp_buffer_text(&apply->text));
    }
    return target && !trp_is_stand_in(target) ? target->object : NULL;
}

static TrpConverted convert_ref(const Conversion *conversion, const TrpDatum *datum,
                                const TrpType *type, TrpHandle *value) {
    bool has_target = trp_address_is_set(datum->target);
    if (datum->type || (has_target ? datum->text != NULL : !datum->text || *datum->text)) {
        return misfit(conversion, type);
    }
    const TrpObject *target = has_target ? find_object(conversion, datum) : NULL;
    if (!target && datum->is_away && datum->target.serial) {
        *value = trp_away_handle(conversion->apply, datum->target);
        return TRP_CONVERTED_WHOLE;
    }
    *value = target ? trp_ref_fit(type, target->handle_, target->kind_) : 0;
    if (target && !*value) {
        say_gone(conversion, TRP_WRONG_CLASS, "'%s' must refer to a %s, so one to a %s is null",
                 conversion->outermost->name, type->cls->name, target->kind_->cls->name);
    }
    return *value || !has_target ? TRP_CONVERTED_WHOLE : TRP_CONVERTED_PARTLY;
}

static TrpConverted convert_binding(const Conversion *conversion, const TrpDatum *datum,
                                    const TrpType *type, TrpBinding *binding) {
    if (datum->type || !datum->text || !trp_address_is_set(datum->target)) {
        return misfit(conversion, type);
    }
    const TrpObject *listener = find_object(conversion, datum);
    const TrpFunction *function = trp_class_function(trp_class_of_(listener), datum->text);
    if (listener && function && trp_function_can_listen(function, type->signature)) {
        *binding = (TrpBinding){{listener->handle_}, function};
        return TRP_CONVERTED_WHOLE;
    }
    if (listener) {
        say_gone(conversion, TRP_UNKNOWN_FUNCTION,
                 "%s has no function '%s' that can listen to '%s', so it is kept but not bound",
                 listener->kind_->cls->name, datum->text, conversion->outermost->name);
    }
    return TRP_CONVERTED_NOT;
}

/* ---- Structs and arrays ---- */

static bool holds_only_children(const TrpDatum *datum, bool are_named) {
    return !datum->type && (!datum->text || !*datum->text) && !trp_address_is_set(datum->target) &&
           (!datum->first || (datum->first->name != NULL) == are_named);
}

static TrpConverted convert_members(const Conversion *conversion, const TrpDatum *datum,
                                    const TrpType *type, char *value) {
    const TrpRegistry *registry = conversion->apply->world->registry;
    TrpConverted all = TRP_CONVERTED_WHOLE;
    if (type->plan_->is_defined) { /* a field that it has gained since starts as its default */
        trp_value_release(conversion->store.allocator, type, value);
        conversion->apply->work.failed |=
            !trp_value_start_in(conversion->store, type, memset(value, 0, type->size));
    }
    for (const TrpDatum *member = datum->first; member; member = member->next) {
        TrpLeaf leaf = trp_leaf_find(registry, NULL, type, member->name ? member->name : "");
        if (!leaf.type) {
            warn(conversion, TRP_UNKNOWN_PROPERTY,
                 "%s has no member '%s', so it is kept but not used", type->name,
                 member->name ? member->name : "");
        }
        all = worse(all, leaf.type && !leaf.is_transient
                             ? convert(conversion, member, leaf.type, value + leaf.offset, NULL)
                             : TRP_CONVERTED_NOT);
    }
    return all;
}

/* An entry needs its key, and its value too if that is a name. A reference that has lost its object
 * is still a key, though one that is never found. */
static bool is_usable_entry(const Conversion *conversion, const TrpDatum *item, const TrpType *type,
                            char *entry) {
    const TrpProperty *key = trp_key_member(type), *value = trp_value_member(type);
    bool has_key = false;
    for (const TrpDatum *member = item->first; member && member->name; member = member->next) {
        const TrpProperty *part = trp_type_member(type->item, member->name);
        if ((part == key || (part == value && trp_type_is_name(value->type))) &&
            convert(conversion, member, part->type, entry + part->offset, NULL) ==
                TRP_CONVERTED_NOT) {
            return false;
        }
        has_key |= part == key;
    }
    return has_key;
}

/* The map has room for them all. `taken` says which of them it has in the end. */
static TrpConverted convert_entries(const Conversion *conversion, const TrpDatum *datum,
                                    const TrpType *type, TrpArray *map, bool *taken) {
    TrpConverted all = TRP_CONVERTED_WHOLE;
    map->count = 0;
    for (const TrpDatum *item = datum->first; item; item = item->next) {
        char *entry = (char *)map->items + (size_t)map->count * type->item->size;
        TrpConverted one =
            convert(conversion, item, type->item, memset(entry, 0, type->item->size), NULL);
        bool is_known =
            one == TRP_CONVERTED_WHOLE || is_usable_entry(conversion, item, type, entry);
        bool is_taken = is_known && trp_entries_admit(type, map);
        if (is_known && !is_taken) {
            warn(conversion, TRP_BAD_VALUE,
                 "two keys of '%s' are now the same, so the later entry is kept but not used",
                 conversion->outermost->name);
        }
        if (!is_taken) {
            trp_value_release(conversion->store.allocator, type->item, entry);
        }
        all = worse(all, is_taken ? one : TRP_CONVERTED_NOT);
        if (taken) {
            *taken++ = is_taken;
        }
    }
    return all;
}

static TrpConverted convert_items(const Conversion *conversion, const TrpDatum *datum,
                                  const TrpType *type, void *value, bool *understood) {
    size_t count = 0, i = 0, hidden = 0;
    for (const TrpDatum *item = datum->first; item; item = item->next) {
        count++;
    }
    if (!trp_type_grows(type) && trp_type_is_name(type->item) && count <= type->count) {
        /* No item can be left out, so one that is unknown stays as it was. */
        memset((char *)value + count * type->item->size, 0,
               (type->count - count) * type->item->size);
    } else if (!trp_items_begin(conversion->store, type, value, count)) {
        conversion->apply->work.failed = true;
        return TRP_CONVERTED_PARTLY;
    }
    if (type->kind == TRP_TYPE_MAP) {
        return convert_entries(conversion, datum, type, value, understood);
    }
    TrpArray items = trp_value_items(type, value);
    TrpConverted all = count > items.count ? TRP_CONVERTED_PARTLY : TRP_CONVERTED_WHOLE;
    if (count > items.count) {
        warn(conversion, TRP_BAD_VALUE,
             "'%s' now holds %u items, so the rest are kept but not used",
             conversion->outermost->name, items.count);
    }
    for (const TrpDatum *item = datum->first; i < items.count && item; item = item->next, i++) {
        TrpConverted one = convert(conversion, item, type->item,
                                   (char *)items.items + (i - hidden) * type->item->size, NULL);
        hidden += one == TRP_CONVERTED_NOT && trp_hides_unknown_items(type);
        all = worse(all, one);
        if (understood) {
            understood[i] = one == TRP_CONVERTED_WHOLE;
        }
    }
    if (hidden) {
        ((TrpArray *)value)->count -= (uint32_t)hidden;
    }
    conversion->apply->work.failed |= !trp_items_end(conversion->store, type, value);
    return all;
}

static TrpConverted convert(const Conversion *conversion, const TrpDatum *datum,
                            const TrpType *type, void *value, bool *understood) {
    if (trp_type_has_text(type)) {
        return convert_single(conversion, datum, type, value);
    }
    if (trp_type_is(type, TRP_REFERS)) {
        return type->kind == TRP_TYPE_BINDING ? convert_binding(conversion, datum, type, value)
                                              : convert_ref(conversion, datum, type, value);
    }
    if (!holds_only_children(datum, !trp_type_has_items(type))) {
        return misfit(conversion, type);
    }
    return trp_type_has_items(type) ? convert_items(conversion, datum, type, value, understood)
                                    : convert_members(conversion, datum, type, value);
}

TrpConverted trp_convert(TrpApply *apply, const TrpDatum *datum, const TrpType *type, void *value,
                         bool *understood) {
    Conversion conversion = {apply, datum, {&apply->world->allocator, NULL}};
    return convert(&conversion, datum, type, value, understood);
}
