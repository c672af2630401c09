/* Writing a definition's values into the images of a bake. */
#include "prefab/bake.h"
#include "reflect/bounds.h"
#include "reflect/offers.h"

/* A value that waits until every address can be found. */
typedef struct TrpLaterValue {
    struct TrpLaterValue *next;
    TrpPath path;
    TrpLiteral literal;
    uint32_t node;
} TrpLaterValue;

/* ---- Addresses ---- */

void trp_bake_warn_of_address(const TrpBake *bake, TrpLocation location, uint32_t scope,
                              const char *address, const char *outcome) {
    TrpSuggestion suggestion = {.wanted = address};
    TrpBuffer known = {.allocator = bake->registry->allocator};
    const TrpBaked *baked = bake->draft.baked;
    bool may_offer = trp_offers_take(bake->registry, baked->nodes.count);
    for (uint32_t node = scope + 1; may_offer && node < baked->nodes.count; node++) {
        trp_buffer_truncate(&known, 0);
        if (!baked->nodes.items[node].removed && trp_baked_address(baked, scope, node, &known)) {
            trp_suggestion_offer(&suggestion, trp_buffer_text(&known));
        }
    }
    trp_buffer_free(&known);
    trp_warning(bake->log, TRP_UNKNOWN_ADDRESS, location, "nothing has the address '%s', so %s%s",
                address, outcome, suggestion.hint);
}

static const TrpClass *find_ref(void *user, const TrpLiteral *literal, TrpHandle *handle) {
    const TrpBake *bake = user;
    uint32_t node = trp_baked_find(bake->draft.baked, 0, literal->ref);
    if (!trp_bake_has_node(bake, node)) {
        trp_bake_warn_of_address(bake, literal->location, 0, literal->ref,
                                 "this reference is null");
        return NULL;
    }
    *handle = trp_node_ref(node);
    return trp_bake_node(bake, node)->is_stand_in ? NULL : trp_bake_node(bake, node)->cls;
}

void trp_bake_start_values(TrpBake *bake) {
    bake->reader =
        (TrpLiteralReader){bake->registry, trp_draft_store(&bake->draft), find_ref, .user = bake};
    bake->next_later = &bake->later;
}

/* ---- Setting each thing once ---- */

static uint64_t setting_key(uint32_t node, uint32_t offset) {
    return (uint64_t)(node + 1) << 32 | offset;
}

TRP_ALWAYS_INLINE const TrpSetting *last_setting(const TrpBake *bake, uint32_t node) {
    if (bake->has_edits) {
        return bake->settings.items[node];
    }
    return bake->listed_count ? &bake->listed[bake->listed_count - 1] : NULL;
}

/* Gives the line and the column. */
TRP_ALWAYS_INLINE bool find_setting(const TrpBake *bake, uint32_t node, uint32_t offset,
                                    TrpLocation *found) {
    const TrpSetting *last = last_setting(bake, node);
    for (const TrpSetting *setting = last; setting; setting = setting->earlier) {
        if (TRP_UNLIKELY(setting->offset == offset)) {
            *found = (TrpLocation){found->file, setting->line, setting->column};
            return true;
        }
    }
    const TrpMapEntry *entry =
        last && last->count == TRP_MOST_LISTED_SETTINGS
            ? trp_map_find(&bake->further_settings, setting_key(node, offset))
            : NULL;
    if (entry) {
        *found =
            (TrpLocation){found->file, (uint32_t)(entry->number >> 32), (uint32_t)entry->number};
    }
    return entry != NULL;
}

bool trp_bake_is_set(const TrpBake *bake, uint32_t node, uint32_t offset) {
    return find_setting(bake, node, offset, &(TrpLocation){0});
}

TRP_ALWAYS_INLINE bool set_once(TrpBake *bake, uint32_t node, uint32_t offset,
                                const TrpLocation *location, const char *what) {
    TrpLocation first = {.file = location->file};
    uint64_t bit = (uint64_t)1 << (offset / sizeof(float) + offset % sizeof(float)) % 64;
    bool may_be_set = bake->has_edits || (bake->listed_offsets & bit);
    bake->listed_offsets |= bit;
    if (may_be_set && find_setting(bake, node, offset, &first)) {
        return trp_report_set_twice(bake->log, first, *location, what);
    }
    const TrpSetting *earlier = last_setting(bake, node);
    uint32_t count = earlier ? earlier->count : 0;
    if (TRP_UNLIKELY(count == TRP_MOST_LISTED_SETTINGS)) {
        return trp_map_set_number(&bake->registry->allocator, &bake->further_settings,
                                  setting_key(node, offset),
                                  (uint64_t)location->line << 32 | location->column) ||
               trp_out_of_memory(bake->log);
    }
    TrpSetting *setting = bake->has_edits ? trp_arena_take(&bake->draft.scratch, sizeof *setting,
                                                           _Alignof(TrpSetting))
                                          : &bake->listed[bake->listed_count++];
    if (!setting) {
        return trp_out_of_memory(bake->log);
    }
    *setting = (TrpSetting){earlier, offset, count + 1, location->line, location->column};
    if (bake->has_edits) {
        bake->settings.items[node] = setting;
    }
    return true;
}

bool trp_bake_set_once(TrpBake *bake, uint32_t node, uint32_t offset, const TrpLocation *location,
                       const char *what) {
    return set_once(bake, node, offset, location, what);
}

/* ---- Values ---- */

bool trp_bake_spell(TrpBake *bake, TrpLiteral *value, TrpFloats floats) {
    char text[TRP_FLOATS_TEXT_SIZE];
    trp_floats_write(text, floats);
    return (value->text = trp_arena_text(&bake->draft.scratch, text, strlen(text))) != NULL ||
           trp_out_of_memory(bake->log);
}

static bool assign(TrpBake *bake, uint32_t node, const TrpLiteral *value, const TrpPath *path) {
    if (!bake->next_later || !path->leaf->type->plan_->has_refs) {
        return trp_literal_assign(&bake->reader, value, *path, trp_bake_node(bake, node)->image);
    }
    TrpLaterValue *later =
        trp_arena_take(&bake->draft.scratch, sizeof *later, _Alignof(TrpLaterValue));
    if (!later) {
        return trp_out_of_memory(bake->log);
    }
    *later = (TrpLaterValue){NULL, *path, *value, node};
    *bake->next_later = later;
    bake->next_later = &later->next;
    return true;
}

static uint32_t count_plain_floats(TrpPath path) {
    const TrpType *type = path.leaf->type;
    bool is_floats = type->kind == TRP_TYPE_VECTOR ||
                     (type->kind == TRP_TYPE_FLOAT && type->size == sizeof(float));
    return is_floats && !trp_is_bounded(path.leaf) && !path.property->type->hooks
               ? type->size / (uint32_t)sizeof(float)
               : 0;
}

/* There are too few for a call to memcpy to pay. */
TRP_ALWAYS_INLINE void copy_floats(char *to, const char *from, uint32_t count) {
    size_t last = (count - 1) * sizeof(float), middle = count / 2 * sizeof(float),
           second = count > 1 ? sizeof(float) : 0;
    memcpy(to, from, sizeof(float));
    memcpy(to + second, from + second, sizeof(float));
    memcpy(to + middle, from + middle, sizeof(float));
    memcpy(to + last, from + last, sizeof(float));
}

/* After a warning the path has no leaf. A stand-in takes the properties that it has, and says
 * nothing of the rest. */
static bool find_property(TrpBake *bake, const TrpBakedNode *node, const TrpLiteral *value,
                          TrpKnownProperty *known) {
    const TrpClass *cls = node->cls;
    *known = (TrpKnownProperty){0};
    if (node->is_stand_in && !trp_class_property(cls, value->name)) {
        return true;
    }
    bool done = trp_literal_find(&bake->reader, value, cls, &cls->layout, &known->path);
    if (done && known->path.leaf && bake->defined->tree_reader) {
        known->floats = count_plain_floats(known->path);
        /* Each use of a former name draws a note. */
        known->cls = known->path.property->was || known->path.leaf->was ? NULL : cls;
        known->name = value->name;
    }
    return done;
}

bool trp_bake_values(TrpBake *bake, uint32_t index, const TrpLiteral *values, uint32_t count,
                     const TrpFloats *floats) {
    const TrpBakedNode *node = trp_bake_node(bake, index);
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        const TrpLiteral *value = &values[i];
        TrpKnownProperty *known =
            &bake->properties[trp_bake_cache_index(value->name, node->cls->number << 16)];
        if (known->name != value->name || known->cls != node->cls || node->is_stand_in) {
            done &= find_property(bake, node, value, known);
        }
        if (!known->path.leaf) {
            continue;
        }
        uint32_t given = floats ? floats[i].count : 0;
        if (!set_once(bake, index, known->path.offset, &value->location, known->path.leaf->name)) {
            done = false;
        } else if (!given) {
            done &= assign(bake, index, value, &known->path);
        } else if (given == known->floats && !value->ref && !value->items.count &&
                   !value->is_string && !value->append) {
            copy_floats((char *)node->image + known->path.offset, floats[i].bytes, given);
        } else {
            TrpLiteral spelt = *value;
            done &= trp_bake_spell(bake, &spelt, floats[i]) &&
                    assign(bake, index, &spelt, &known->path);
        }
    }
    return done;
}

bool trp_bake_variables(TrpBake *bake) {
    const TrpClass *cls = bake->cls;
    char *image = (char *)trp_bake_node(bake, 0)->image;
    for (uint32_t i = cls->parent->properties.count; i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        if (!trp_value_start_in(bake->reader.store, property->type, image + property->offset)) {
            return trp_out_of_memory(bake->log);
        }
    }
    bool done = true;
    TRP_EACH_ITEM (variable, bake->defined->definition.variables) {
        const TrpProperty *property = trp_class_property(cls, variable->name);
        const TrpLiteral *value = &variable->value;
        /* If it is not the class's own, its type is not here. */
        if (property && property->owner == cls && trp_literal_is_given(value)) {
            done &= set_once(bake, 0, property->offset, &value->location, property->name) &&
                    assign(bake, 0, value, &(TrpPath){property, property, property->offset});
        }
    }
    return done;
}

/* In a large scene, each look-up and each image is a cache miss. Starting all those of a batch
 * first lets them overlap. */
bool trp_bake_later_values(TrpBake *bake) {
    const char *ids[TRP_ID_BATCH];
    uint32_t id_count = 0;
    const TrpLaterValue *end = bake->later;
    for (int count = 0; end && count < TRP_ID_BATCH; end = end->next, count++) {
        trp_prefetch(end->literal.ref);
        trp_prefetch(trp_bake_node(bake, end->node));
    }
    for (const TrpLaterValue *later = bake->later; later != end; later = later->next) {
        trp_prefetch((char *)trp_bake_node(bake, later->node)->image + later->path.offset);
        if (later->literal.ref) {
            ids[id_count++] = later->literal.ref;
        }
    }
    trp_baked_prefetch_ids(bake->draft.baked, ids, id_count);
    bool done = true;
    for (; bake->later != end; bake->later = bake->later->next) {
        done &= assign(bake, bake->later->node, &bake->later->literal, &bake->later->path);
    }
    return done;
}
