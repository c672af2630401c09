/* Capturing values: those that play has changed, and those that the world only keeps. */
#include "reflect/entries.h"
#include "world/state/away.h"
#include "world/state/capture.h"

/* How far an item may have moved in an array and still be known again. */
enum { ITEMS_AHEAD = 16 };

TrpAddress trp_capture_address(TrpCapture *capture, const TrpObject *object) {
    const TrpPiece *piece = object ? trp_piece_of(&capture->scope, object) : NULL;
    if (piece) {
        return (TrpAddress){piece->serial,
                            piece->source->parts[object->node_ - piece->root].address};
    }
    if (!object || trp_is_transient(object)) {
        return (TrpAddress){0};
    }
    const TrpInstance *instance = trp_instance_of(capture->world, object);
    return (TrpAddress){instance->serial, object->node_ != instance->root
                                              ? trp_capture_part(capture, instance->baked,
                                                                 instance->root, object->node_)
                                              : NULL};
}

const TrpObject *trp_capture_find(TrpCapture *capture, TrpAddress address) {
    trp_buffer_truncate(&capture->text, 0);
    trp_address_write(address, &capture->text);
    capture->store->failed |= capture->text.failed;
    return address.serial ? trp_find(capture->world, trp_buffer_text(&capture->text)) : NULL;
}

static TrpObject *target_of(const TrpCapture *capture, TrpHandle ref) {
    return trp_resolve_(capture->world, ref & ~TRP_UNFIT_);
}

static void capture_reference(TrpCapture *capture, TrpDatum *datum, const TrpType *type,
                              const void *value) {
    const char *function = trp_bound_function(type, value);
    TrpHandle ref = *(const TrpHandle *)value;
    const TrpObject *target = target_of(capture, ref);
    if (target) {
        datum->target = trp_capture_address(capture, target);
        datum->is_away = datum->target.serial && !trp_piece_of(&capture->scope, target);
    } else {
        datum->target = trp_away_address(capture->world, ref);
        datum->target.part = trp_difference_text(capture->store, datum->target.part);
        datum->is_away = datum->target.serial != 0;
    }
    datum->text = function || datum->target.serial ? function : "";
}

/* A member that an item does not name is zero, unless a definition gives it a default. */
static TrpDatum *capture_members(TrpCapture *capture, const TrpType *type, const char *value) {
    TrpDatum *first = NULL, **end = &first;
    TrpLeaves leaves = trp_leaves_of(capture->difference, &capture->leaves, type);
    TRP_EACH_ITEM (leaf, leaves) {
        if (!leaf->is_transient &&
            (type->plan_->is_defined || !trp_value_is_zero(leaf->type, value + leaf->offset))) {
            TRP_APPEND(end,
                       trp_capture_value(capture, leaf->name, leaf->type, value + leaf->offset));
        }
    }
    return first;
}

static TrpDatum *capture_items(TrpCapture *capture, const TrpType *type, const void *value) {
    TrpDatum *first = NULL, **end = &first;
    TRP_EACH_PART (item, type, value) {
        if (!capture->store->failed &&
            (capture->difference->is_live ? trp_part_is_state(capture->world, item)
                                          : trp_part_is_saved(capture->world, item))) {
            TRP_APPEND(end, trp_capture_value(capture, NULL, item.type, item.value));
        }
    }
    return first;
}

TrpDatum *trp_capture_value(TrpCapture *capture, const char *name, const TrpType *type,
                            const void *value) {
    bool is_plain = trp_type_is(type, TRP_PLAIN);
    TrpDatum *datum = trp_datum_new(capture->store, is_plain ? type : NULL);
    if (!datum) {
        return NULL;
    }
    datum->name = name;
    if (is_plain) {
        memcpy(datum + 1, value, type->size);
    } else if (trp_type_has_text(type)) {
        trp_buffer_truncate(&capture->text, 0);
        trp_value_write(capture->world->registry, type, value, &capture->text);
        datum->text = trp_difference_buffer(capture->store, &capture->text);
    } else if (trp_type_is(type, TRP_REFERS)) {
        capture_reference(capture, datum, type, value);
    } else if (type->kind == TRP_TYPE_STRUCT) {
        datum->first = capture_members(capture, type, value);
    } else {
        datum->first = capture_items(capture, type, value);
    }
    return datum;
}

/* An image's reference that leads out of its tree means nothing in another world, so one of those
 * is always captured. So is one to a part that is absent while others may join it. */
static bool is_as_made(void *user, TrpHandle ref, TrpHandle image_ref) {
    const TrpCapture *capture = user;
    const TrpObject *target = target_of(capture, ref);
    uint32_t node = trp_ref_node(image_ref);
    if (ref && !target && trp_away_address(capture->world, ref).serial) {
        return false;
    }
    if (capture->scope.root && capture->piece->root) {
        return false; /* it may load without its file, and overrides hold no references */
    }
    if (node == TRP_NO_NODE) {
        return !image_ref && (!target || trp_scope_mark(&capture->scope, target) == TRP_LEFT_OUT);
    }
    if (target != trp_member_at(capture->world, capture->piece->instance, node)) {
        return false;
    }
    return !(capture->scope.root || capture->difference->is_arrival) ||
           (target && (trp_piece_of(&capture->scope, target) == capture->piece ||
                       trp_scope_mark(&capture->scope, target) == TRP_LEFT_OUT));
}

/* A reference that leads out of the capture is captured afresh, so that it is marked as away. */
static bool is_as_applied(void *user, TrpHandle ref, TrpHandle applied) {
    const TrpCapture *capture = user;
    const TrpObject *target = target_of(capture, ref);
    if (target && !trp_piece_of(&capture->scope, target)) {
        return !applied && trp_is_transient(target);
    }
    return target ? target->handle_ == (applied & ~TRP_UNFIT_)
                  : !applied && !trp_away_address(capture->world, ref).serial;
}

/* ---- What was kept ---- */

/* A list of its own for a datum that belongs to another. */
static TrpDatum *relink(TrpCapture *capture, const TrpDatum *datum) {
    TrpDatum *copy = trp_difference_new(capture->store, TrpDatum, 1);
    if (copy) {
        *copy = *datum;
        copy->next = NULL;
    }
    return copy;
}

/* Names and bindings that were not understood are not in the value, so they join it again, as near
 * as may be to where they stood. */
static void merge_set(TrpCapture *capture, TrpDatum *now, const TrpKeptValue *kept) {
    TrpDatum **link = &now->first;
    const bool *understood = kept->understood;
    for (const TrpDatum *item = kept->datum->first; item; item = item->next) {
        TrpDatum *copy = *understood++ ? NULL : relink(capture, item);
        if (copy) {
            copy->next = *link;
            *link = copy;
        }
        link = *link ? &(*link)->next : link;
    }
}

static void add_unknown_members(TrpCapture *capture, TrpDatum *now, const TrpDatum *then,
                                const TrpType *type) {
    TrpDatum **end = &now->first;
    while (*end) {
        end = &(*end)->next;
    }
    for (const TrpDatum *member = then->first; member; member = member->next) {
        if (member->name &&
            !trp_leaf_find(capture->world->registry, NULL, type, member->name).type) {
            TRP_APPEND(end, relink(capture, member));
        }
    }
}

/* An item that play has left alone is as it was kept, and one that it edited in place still has the
 * members that were not understood. */
static void merge_array(TrpCapture *capture, TrpDatum *now, const TrpKeptValue *kept,
                        const void *value) {
    const TrpType *type = kept->type->item;
    TrpArray live = trp_value_items(kept->type, value),
             applied = trp_value_items(kept->type, kept->applied);
    const TrpDatum *then = kept->datum->first;
    size_t next = 0, i = 0;
    for (TrpDatum *item = now->first; item && then && next < applied.count;
         item = item->next, i++) {
        size_t left = applied.count - next, needed = live.count - i, skipped = 0;
        size_t reach = left > needed + ITEMS_AHEAD ? left - needed : ITEMS_AHEAD;
        while (skipped <= reach && skipped < left &&
               !trp_value_compare(type, (char *)live.items + i * type->size,
                                  (char *)applied.items + (next + skipped) * type->size,
                                  is_as_applied, capture)) {
            skipped++;
        }
        bool is_found = skipped <= reach && skipped < left;
        if (!is_found && left < needed) {
            continue; /* play added it */
        }
        for (; is_found && skipped && then->next; skipped--, next++) {
            then = then->next;
        }
        if (is_found) {
            TrpDatum *after = item->next;
            *item = *then;
            item->next = after;
        } else if (type->kind == TRP_TYPE_STRUCT) {
            add_unknown_members(capture, item, then, type);
        }
        then = then->next;
        next++;
    }
}

/* The same for a map, whose entries are known by their keys. Those that it could not take go last.
 */
static void merge_map(TrpCapture *capture, TrpDatum *now, const TrpKeptValue *kept,
                      const void *value) {
    const TrpType *type = kept->type;
    const TrpArray *applied = kept->applied;
    const TrpDatum **then =
        trp_difference_new(capture->store, const TrpDatum *, applied->count + 1);
    TrpDatum *left_out = NULL, **end = &left_out, **link = &now->first;
    const bool *was_taken = kept->understood;
    uint32_t count = 0;
    for (const TrpDatum *item = kept->datum->first; then && item; item = item->next) {
        if (*was_taken++) {
            then[count++] = item;
        } else {
            TRP_APPEND(end, relink(capture, item));
        }
    }
    for (uint32_t i = 0; then && *link; link = &(*link)->next, i++) {
        const char *entry = trp_value_part(type, value, i).value;
        const char *former =
            trp_entries_find(capture->world, type, applied, entry + trp_key_member(type)->offset);
        const TrpDatum *item =
            former ? then[(size_t)(former - (char *)applied->items) / type->item->size] : NULL;
        if (item && trp_value_compare(type->item, entry, former, is_as_applied, capture)) {
            (*link)->first = item->first;
        } else if (item) {
            add_unknown_members(capture, *link, item, type->item);
        }
    }
    *link = then ? left_out : *link;
}

static bool is_untouched(TrpCapture *capture, const void *object, const TrpKeptValue *kept) {
    return !kept->type || trp_value_compare(kept->type, (const char *)object + kept->offset,
                                            kept->applied, is_as_applied, capture);
}

/* A kept reference has its target's address in the world. In a partial save the target may have
 * another, or lie outside. This recurses only as deep as values nest. */
static void readdress(TrpCapture *capture, TrpDatum *datum) {
    for (; datum; datum = datum->next) {
        const TrpObject *target = trp_capture_find(capture, datum->target);
        if (target && !trp_is_transient(target)) {
            datum->target = trp_capture_address(capture, target);
            datum->is_away = !trp_piece_of(&capture->scope, target);
        }
        readdress(capture, datum->first);
    }
}

/* NULL once play has given the property another value. */
static TrpDatum *capture_kept(TrpCapture *capture, const void *object, const TrpKeptValue *kept) {
    TrpKeptValue readdressed = *kept;
    if (capture->scope.root) {
        /* A writer knows names by their addresses, so these must outlast the instance's store. */
        TrpDatum *copy = trp_datum_copy(capture->difference, capture->world->registry, kept->datum);
        if (capture->difference->failed) {
            return NULL;
        }
        readdress(capture, copy);
        readdressed.datum = copy;
        kept = &readdressed;
    }
    if (is_untouched(capture, object, kept)) {
        return relink(capture, kept->datum);
    }
    const void *value = (const char *)object + kept->offset;
    TrpDatum *now =
        kept->understood ? trp_capture_value(capture, kept->datum->name, kept->type, value) : NULL;
    if (!now) {
        return NULL;
    }
    now->was_kept = true;
    if (trp_type_is(kept->type, TRP_SET) || trp_hides_unknown_items(kept->type)) {
        merge_set(capture, now, kept);
    } else if (kept->type->kind == TRP_TYPE_MAP) {
        merge_map(capture, now, kept, value);
    } else {
        merge_array(capture, now, kept, value);
    }
    return now;
}

static bool is_covered(TrpCapture *capture, const void *object, const TrpKeptValue *kept,
                       const TrpLeaf *leaf) {
    for (; kept; kept = kept->next) {
        if (kept->was_used && kept->offset == leaf->offset &&
            (kept->understood || is_untouched(capture, object, kept))) {
            return true;
        }
    }
    return false;
}

TrpDatum *trp_capture_values(TrpCapture *capture, const void *object, const void *image,
                             TrpLeaves leaves, const TrpKeptObject *kept) {
    const TrpKeptValue *kept_values = kept ? kept->values : NULL;
    TrpDatum *first = NULL, **end = &first;
    TRP_EACH_ITEM (leaf, leaves) {
        if ((leaf->is_transient && !capture->difference->is_live) ||
            (image && trp_leaf_equal(leaf, object, image, is_as_made, capture)) ||
            is_covered(capture, object, kept_values, leaf)) {
            continue;
        }
        TrpDatum *datum =
            trp_capture_value(capture, leaf->name, leaf->type, (const char *)object + leaf->offset);
        if (datum) {
            datum->is_transient = leaf->is_transient;
        }
        TRP_APPEND(end, datum);
    }
    for (; kept_values; kept_values = kept_values->next) {
        TRP_APPEND(end, capture_kept(capture, object, kept_values));
    }
    return first;
}
