#include "reflect/type.h"

#include "reflect/bounds.h"
#include "reflect/built_in_names.h"
#include "reflect/class.h"
#include "reflect/entries.h"

#include <string.h>
#include <troupe/map.h>

#define DEFINE_INFO(T, kind) TRP_VALUE_INFO_(T, TRP_TYPE_##kind, NULL);
TRP_BUILT_IN_TYPES_(DEFINE_INFO)
TRP_VALUE_INFO_(char, (char)-1 < 0 ? TRP_TYPE_INT : TRP_TYPE_UINT, NULL);

static bool keep_range(const TrpAllocator *lasting, TrpPlan *plan, TrpRange range) {
    uint32_t count = plan->kept.count;
    if (count &&
        plan->kept.items[count - 1].offset + plan->kept.items[count - 1].size == range.offset) {
        plan->kept.items[count - 1].size += range.size;
        return true;
    }
    return trp_list_push(lasting, &plan->kept, range);
}

static bool add_slot(const TrpAllocator *lasting, TrpPlan *plan, TrpSlot slot) {
    _Static_assert(offsetof(TrpString, capacity) == offsetof(TrpArray, capacity), "one offset");
    uint32_t capacity = slot.offset + (uint32_t)offsetof(TrpArray, capacity);
    bool owns = slot.type->kind == TRP_TYPE_STRING || trp_type_grows(slot.type);
    return trp_list_push(lasting, &plan->slots, slot) &&
           (!owns || trp_list_push(lasting, &plan->capacities, capacity));
}

static void note_contents(TrpPlan *plan, const TrpPlan *inner) {
    plan->has_refs |= inner->has_refs;
    plan->has_storage |= inner->has_storage;
    plan->nesting = inner->nesting > plan->nesting ? inner->nesting : plan->nesting;
    plan->has_bounds |= inner->has_bounds;
    plan->has_start |= inner->has_start;
    plan->is_defined |= inner->is_defined;
    plan->depth = inner->depth < plan->depth ? plan->depth : inner->depth + 1;
}

static bool embed(const TrpAllocator *lasting, TrpPlan *plan, const TrpPlan *inner, uint32_t offset,
                  bool transient) {
    note_contents(plan, inner);
    bool done = true;
    TRP_EACH_ITEM (slot, inner->slots) {
        TrpSlot moved = {slot->offset + offset, slot->type};
        done = done && add_slot(lasting, plan, moved);
    }
    TRP_EACH_ITEM (range, inner->kept) {
        TrpRange moved = {range->offset + offset, range->size};
        done = done && (transient || keep_range(lasting, plan, moved));
    }
    return done;
}

static bool fill_plan(const TrpAllocator *lasting, TrpPlan *plan, const TrpType *type) {
    bool done = !trp_type_is_entry(type) ||
                keep_range(lasting, plan, (TrpRange){0, sizeof(TrpEntryLinks_)});
    plan->has_start = type->ops_->start != NULL;
    if (type->kind == TRP_TYPE_STRUCT) {
        for (uint32_t i = 0; done && i < type->count; i++) {
            const TrpProperty *member = type->members[i];
            plan->has_bounds |= trp_is_bounded(member);
            done = embed(lasting, plan, member->type->plan_, member->offset, member->transient);
        }
        return done;
    }
    if (type->kind == TRP_TYPE_FIXED_ARRAY) {
        for (uint32_t i = 0; done && i < type->count; i++) {
            done = embed(lasting, plan, type->item->plan_, i * type->item->size, false);
        }
        return done;
    }
    plan->has_refs = trp_type_is(type, TRP_REFERS);
    plan->has_storage = type->kind == TRP_TYPE_STRING || trp_type_grows(type);
    if (plan->has_refs || plan->has_storage) {
        done = add_slot(lasting, plan, (TrpSlot){0, type});
    }
    if (trp_type_grows(type) && type->item) {
        note_contents(plan, type->item->plan_);
        plan->nesting++;
    }
    return done && keep_range(lasting, plan, (TrpRange){0, type->size});
}

bool trp_type_plan(TrpRegistry *registry, const TrpAllocator *storage, TrpType *type) {
    TrpPlan *plan = trp_new(storage, TrpPlan);
    type->plan_ = plan;
    type->ops_ = type->ops_ ? type->ops_ : &trp_ops_of_kind[type->kind];
    type->traits_ = type->ops_->traits;
    return (plan && fill_plan(storage, plan, type)) || trp_out_of_memory(&registry->log);
}

bool trp_check_type_depth(const TrpLog *log, const char *name, size_t depth, TrpLocation location) {
    return depth <= TRP_MAX_VALUE_DEPTH ||
           trp_error(log, TRP_LIMIT_EXCEEDED, location,
                     "%s is past the limit of %d structs and arrays inside one another", name,
                     TRP_MAX_VALUE_DEPTH);
}

const TrpType *trp_type_make(TrpRegistry *registry, TrpType type) {
    TrpType *kept = trp_lasting_new(registry, TrpType, 1);
    if (!kept || !(type.name = trp_intern(registry, type.name))) {
        return NULL;
    }
    *kept = type;
    return trp_type_plan(registry, &registry->lasting, kept) &&
                   trp_check_type_depth(&registry->log, kept->name, kept->plan_->depth, TRP_NOWHERE)
               ? kept
               : NULL;
}

static const TrpType *keep_under(TrpRegistry *registry, const char *name, TrpType type) {
    const TrpType *kept = trp_index_find(registry, TRP_INDEX_TYPE, name);
    if (kept || !(name = trp_intern(registry, name))) {
        return kept;
    }
    kept = trp_type_make(registry, type);
    return kept && trp_index_add(registry, trp_index_key(TRP_INDEX_TYPE, 0, name), kept) ? kept
                                                                                         : NULL;
}

const TrpType *trp_type_keep(TrpRegistry *registry, TrpType type) {
    return keep_under(registry, type.name, type);
}

/* Takes over `name`. */
static const TrpType *keep_named(TrpRegistry *registry, TrpType type, TrpBuffer *name) {
    type.name = name->data;
    const TrpType *kept =
        !name->failed || trp_out_of_memory(&registry->log) ? trp_type_keep(registry, type) : NULL;
    trp_buffer_free(name);
    return kept;
}

bool trp_keep_text(TrpRegistry *registry, const char **text) {
    return !*text || (*text = trp_intern(registry, *text)) != NULL;
}

bool trp_property_intern(TrpRegistry *registry, TrpProperty *property) {
    return trp_keep_text(registry, &property->name) && trp_keep_text(registry, &property->was) &&
           trp_keep_text(registry, &property->tooltip) &&
           trp_keep_text(registry, &property->min_name) &&
           trp_keep_text(registry, &property->max_name);
}

TrpProperty *trp_property_keep(TrpRegistry *registry, TrpProperty property) {
    TrpProperty *kept =
        trp_property_intern(registry, &property) ? trp_lasting_new(registry, TrpProperty, 1) : NULL;
    return kept ? memcpy(kept, &property, sizeof property) : NULL;
}

const TrpProperty *const *trp_properties_keep(TrpRegistry *registry, const TrpProperty *properties,
                                              size_t count) {
    const TrpProperty **kept = trp_lasting_new(registry, const TrpProperty *, count + 1);
    for (size_t i = 0; kept && i < count; i++) {
        kept = (kept[i] = trp_property_keep(registry, properties[i])) != NULL ? kept : NULL;
    }
    return kept;
}

uint32_t trp_type_place(TrpType *whole, const TrpType *type) {
    uint32_t offset = (uint32_t)trp_align_up(whole->size, type->alignment);
    whole->size = offset + type->size;
    whole->alignment = type->alignment > whole->alignment ? type->alignment : whole->alignment;
    return offset;
}

const TrpType *trp_type_of_built_in(TrpRegistry *registry, const TrpBuiltInType *built_in) {
    const TrpTypeOps *ops = built_in->ops ? built_in->ops : &trp_ops_of_kind[built_in->kind];
    TrpType type = {built_in->name, built_in->kind, built_in->size, built_in->alignment,
                    .ops_ = ops};
    type.count = type.kind == TRP_TYPE_VECTOR ? type.size / (uint32_t)sizeof(float) : 0;
    /* One that gives way leaves its name in the index free for a game's type. */
    const char *name = trp_built_in_gives_way(built_in) ? built_in->info->name : built_in->name;
    return !ops->complete || ops->complete(registry, &type) ? keep_under(registry, name, type)
                                                            : NULL;
}

const TrpBuiltInType *trp_built_in_named(const char *name) {
    const TrpBuiltInType *each = trp_built_ins;
    while (each->name && strcmp(each->name, name) != 0 &&
           !(trp_built_in_gives_way(each) && strcmp(each->info->name, name) == 0)) {
        each++;
    }
    return each->name ? each : NULL;
}

const TrpType *trp_type_built_in(TrpRegistry *registry, TrpTypeKind kind, size_t size,
                                 const TrpInfo *info) {
    const TrpBuiltInType *found = NULL;
    for (const TrpBuiltInType *each = trp_built_ins; each->name; each++) {
        bool is_alike = !each->info && each->kind == kind && each->size == size;
        found = (info && each->info == info) || (is_alike && !found) ? each : found;
    }
    if (!found) {
        (void)trp_error(&registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                        "no number or vector type has %zu bytes", size);
    }
    return found ? trp_type_of_built_in(registry, found) : NULL;
}

const TrpType *trp_type_referring(TrpRegistry *registry, TrpTypeKind kind, const TrpClass *cls) {
    bool is_ref = kind == TRP_TYPE_REF;
    TrpType type = {
        .kind = kind,
        .size = is_ref ? sizeof(TrpObjectRef) : sizeof(TrpObjectClass),
        .alignment = is_ref ? _Alignof(TrpObjectRef) : _Alignof(TrpObjectClass),
        .cls = cls,
    };
    TrpBuffer name = {.allocator = registry->allocator};
    trp_buffer_append_text(&name, is_ref ? "ref:" : "class:");
    trp_buffer_append_text(&name, trp_gives_way(cls->info) ? cls->info->name : cls->name);
    return keep_named(registry, type, &name);
}

static TrpType growing(TrpTypeKind kind, const TrpType *item) {
    return (TrpType){
        .kind = kind, .size = sizeof(TrpArray), .alignment = _Alignof(TrpArray), .item = item};
}

static bool index_type(TrpRegistry *registry, const TrpType *type) {
    uint64_t key = trp_index_key(TRP_INDEX_TYPE, 0, type->name);
    return trp_index_at(registry, key) || trp_index_add(registry, key, type);
}

/* An array is known by its item and not by its name, which two items may have in common. */
static const TrpType *keep_by_item(TrpRegistry *registry, TrpType type) {
    const uint64_t identity[] = {trp_pointer_key(type.item), type.kind, type.count};
    trp_registry_lock(registry);
    const TrpType **known =
        trp_reusable(registry, trp_hash(identity, sizeof identity, 0), sizeof(TrpType *));
    const TrpType *kept = !known   ? NULL
                          : *known ? *known
                                   : (*known = trp_type_make(registry, type));
    trp_registry_unlock(registry);
    return kept;
}

static bool check_item_alignment(TrpRegistry *registry, const TrpType *item) {
    enum { STORAGE_ALIGNMENT = 16 };
    return item->alignment <= STORAGE_ALIGNMENT ||
           trp_error(&registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                     "%s needs more than the %d-byte alignment that a growing array gives",
                     item->name, STORAGE_ALIGNMENT);
}

const TrpType *trp_type_array(TrpRegistry *registry, const TrpType *item, uint32_t fixed_count) {
    if (!fixed_count && !check_item_alignment(registry, item)) {
        return NULL;
    }
    TrpType type = growing(TRP_TYPE_ARRAY, item);
    TrpBuffer name = {.allocator = registry->allocator};
    trp_buffer_format(&name, "%s[%.0u]", item->name, fixed_count);
    if (fixed_count) {
        type.kind = TRP_TYPE_FIXED_ARRAY;
        type.size = item->size * fixed_count;
        type.alignment = item->alignment;
        type.count = fixed_count;
    }
    type.name = name.data;
    const TrpType *kept =
        !name.failed || trp_out_of_memory(&registry->log) ? keep_by_item(registry, type) : NULL;
    trp_buffer_free(&name);
    /* A file cannot spell out a fixed array, so it finds one that C has declared by its name. */
    return kept && (!fixed_count || index_type(registry, kept)) ? kept : NULL;
}

/* `name` is working space. */
static const TrpType *make_map(TrpRegistry *registry, const TrpType *key, const TrpType *value,
                               TrpBuffer *name) {
    TrpType entry = {.kind = TRP_TYPE_STRUCT,
                     .size = sizeof(TrpEntryLinks_),
                     .alignment = _Alignof(TrpEntryLinks_),
                     .count = 2,
                     .ops_ = &trp_entry_ops};
    TrpProperty members[] = {{"key", key, .min = -HUGE_VAL, .max = HUGE_VAL},
                             {"value", value, .min = -HUGE_VAL, .max = HUGE_VAL}};
    members[0].offset = trp_type_place(&entry, key);
    members[1].offset = trp_type_place(&entry, value);
    entry.size = (uint32_t)trp_align_up(entry.size, entry.alignment);
    trp_buffer_format(name, "an entry of map(%s,%s)", key->name, value->name);
    if (name->failed) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    entry.name = name->data;
    entry.members = trp_properties_keep(registry, members, entry.count);
    TrpType map = growing(TRP_TYPE_MAP, entry.members ? trp_type_make(registry, entry) : NULL);
    map.name = strstr(entry.name, "map(");
    return map.item ? trp_type_make(registry, map) : NULL;
}

const TrpType *trp_type_map(TrpRegistry *registry, const TrpType *key, const TrpType *value,
                            const TrpDiagnosticContext *context) {
    if (!trp_type_is(key, TRP_DISCRETE) && key->kind != TRP_TYPE_BOOL &&
        key->kind != TRP_TYPE_REF) {
        (void)trp_error(context->log, TRP_BAD_DECLARATION, context->location,
                        "%s cannot be a map's key; use a bool, an integer, a string, an enum, a "
                        "tag, a class or a reference",
                        key->name);
        return NULL;
    }
    if (!check_item_alignment(registry, value)) {
        return NULL;
    }
    const uint64_t identity[] = {trp_pointer_key(value), TRP_TYPE_MAP, trp_pointer_key(key)};
    TrpBuffer name = {.allocator = registry->allocator};
    trp_registry_lock(registry);
    const TrpType **known =
        trp_reusable(registry, trp_hash(identity, sizeof identity, 0), sizeof(TrpType *));
    const TrpType *map = !known   ? NULL
                         : *known ? *known
                                  : (*known = make_map(registry, key, value, &name));
    trp_registry_unlock(registry);
    trp_buffer_free(&name);
    return map;
}

/* A reload takes a prefab's events out of the index, and mostly puts the same ones back. */
typedef struct Event {
    TrpFunction signature;
    const TrpType *type;
} Event;

static bool make_event(TrpRegistry *registry, Event *event, TrpFunction signature) {
    event->signature = signature;
    event->signature.was = NULL; /* those belong to the property */
    TrpType binding = {.kind = TRP_TYPE_BINDING,
                       .size = sizeof(TrpBinding),
                       .alignment = _Alignof(TrpBinding),
                       .signature = &event->signature};
    TrpBuffer binding_name = {.allocator = registry->allocator};
    trp_buffer_format(&binding_name, "binding:%s", signature.name);
    TrpType type = growing(TRP_TYPE_EVENT, keep_named(registry, binding, &binding_name));
    type.name = signature.name;
    type.signature = &event->signature;
    event->type = type.item ? trp_type_keep(registry, type) : NULL;
    return event->type != NULL;
}

const TrpType *trp_type_event(TrpRegistry *registry, const char *name, TrpFunction signature) {
    const TrpType *known = trp_index_find(registry, TRP_INDEX_TYPE, name);
    if (known && !(trp_function_can_listen(&signature, known->signature) &&
                   trp_function_can_listen(known->signature, &signature))) {
        (void)trp_error(&registry->log, TRP_DUPLICATE_NAME, TRP_NOWHERE,
                        "two events with different parameters are called '%s'; rename one of them",
                        name);
        return NULL;
    }
    if (known || !(signature.name = trp_intern(registry, name))) {
        return known;
    }
    const void *identity[] = {signature.name, signature.parameters};
    Event *event = trp_reusable(registry, trp_hash(identity, sizeof identity, 0), sizeof *event);
    if (!event || (!event->type && !make_event(registry, event, signature))) {
        return NULL;
    }
    return index_type(registry, event->type->item) && index_type(registry, event->type)
               ? event->type
               : NULL;
}

const TrpProperty *trp_type_member(const TrpType *type, const char *name) {
    if (!type || !name) {
        return NULL;
    }
    const TrpProperty *former = NULL;
    for (uint32_t i = 0; type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        if (strcmp(type->members[i]->name, name) == 0) {
            return type->members[i];
        }
        if (!former && trp_names_include(type->members[i]->was, name)) {
            former = type->members[i];
        }
    }
    return former;
}

bool trp_type_accepts(const TrpType *to, const TrpType *from) {
    return to == from || (to->cls && to->kind == from->kind && trp_class_is_a(from->cls, to->cls) &&
                          /* A reference to an interface that its object lacks must stay false. */
                          (to->cls->is_interface || !from->cls->is_interface));
}

static bool make_parameters(TrpRegistry *registry, TrpType *list, const TrpParameter *parameters,
                            size_t count) {
    const TrpProperty **members = trp_lasting_new(registry, const TrpProperty *, count);
    TrpType made = {.name = "parameters",
                    .kind = TRP_TYPE_STRUCT,
                    .alignment = 1,
                    .count = (uint32_t)count,
                    .members = members};
    for (size_t i = 0; members && i < count; i++) {
        members[i] = trp_property_keep(
            registry, (TrpProperty){
                          .name = parameters[i].name,
                          .type = parameters[i].type,
                          .offset = trp_type_place(&made, parameters[i].type),
                          .was = parameters[i].was,
                          .min = parameters[i].is_bounded ? parameters[i].min : -HUGE_VAL,
                          .max = parameters[i].is_bounded ? parameters[i].max : HUGE_VAL,
                      });
        if (!members[i]) {
            return false;
        }
    }
    bool done = members && trp_type_plan(registry, &registry->lasting, &made);
    if (done) {
        *list = made;
    }
    return done;
}

/* Functions that have the same parameters share one list of them. */
bool trp_function_lay_out(TrpRegistry *registry, TrpFunction *function,
                          const TrpParameter *parameters, size_t count, const TrpType *result) {
    uint64_t key = 1;
    for (const TrpParameter *each = parameters; count && each < parameters + count; each++) {
        key = trp_hash(each->name, strlen(each->name), key + trp_pointer_key(each->type));
        key = each->was ? trp_hash(each->was, strlen(each->was), key) : key;
        const double range[] = {each->min, each->max};
        key = each->is_bounded ? trp_hash(range, sizeof range, key) : key;
    }
    TrpType *list = trp_reusable(registry, key, sizeof *list);
    if (!list || (!list->plan_ && !make_parameters(registry, list, parameters, count))) {
        return false;
    }
    TrpType block = *list;
    function->parameters = list;
    function->result = result;
    function->result_offset = result ? trp_type_place(&block, result) : block.size;
    function->block_size = (uint32_t)trp_align_up(block.size, block.alignment);
    return true;
}

bool trp_function_can_listen(const TrpFunction *listener, const TrpFunction *signature) {
    const TrpType *taken = listener->parameters;
    if (listener->result || taken->count > (signature ? signature->parameters->count : 0)) {
        return false;
    }
    for (uint32_t i = 0; signature && i < taken->count; i++) {
        if (!trp_type_accepts(taken->members[i]->type, signature->parameters->members[i]->type)) {
            return false;
        }
    }
    return true;
}
