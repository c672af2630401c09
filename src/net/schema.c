/* Which classes are replicated, and how their values are laid out. These recurse only as deep as
 * types nest. */
#include "session.h"

#include <stdlib.h>

static bool is_a(const TrpNet *net, const TrpClass *cls, const TrpInfo *base) {
    return trp_class_is_a(cls, trp_class_(trp_registry(net->world), base));
}

/* ---- Slots ---- */

static bool has_kind(const TrpType *type, bool (*fits)(TrpTypeKind kind), int depth) {
    bool found = fits(type->kind) || depth > TRP_MAX_VALUE_DEPTH;
    for (uint32_t i = 0; !found && type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        found = trp_is_sent(type->members[i]) && has_kind(type->members[i]->type, fits, depth + 1);
    }
    return found || (trp_type_has_items(type) && has_kind(type->item, fits, depth + 1));
}

static bool is_reference(TrpTypeKind kind) {
    return kind == TRP_TYPE_REF;
}

static bool is_no_number(TrpTypeKind kind) {
    return kind != TRP_TYPE_BOOL && kind != TRP_TYPE_INT && kind != TRP_TYPE_UINT &&
           kind != TRP_TYPE_FLOAT && kind != TRP_TYPE_ENUM && kind != TRP_TYPE_VECTOR &&
           kind != TRP_TYPE_STRUCT && kind != TRP_TYPE_FIXED_ARRAY;
}

static void add_slot(TrpNet *net, TrpNetClass *type, TrpNetSlot slot) {
    static const uint32_t widths[] = {[TRP_LANE_BOOL] = 1, [TRP_LANE_8] = 8, [TRP_LANE_16] = 16};
    slot.width = slot.kind < TRP_COUNT(widths) ? widths[slot.kind] : 32;
    slot.mask = UINT32_MAX >> (32 - slot.width);
    slot.value = trp_is_lane(&slot) ? 0 : type->value_count++;
    (void)trp_net_push(&net->memory, &type->slots, slot);
}

/* `slot` has the value's offset, steps and property. */
static void add_lanes(TrpNet *net, TrpNetClass *type, const TrpType *held, TrpNetSlot slot,
                      uint64_t groups) {
    for (uint32_t i = 0; held->kind == TRP_TYPE_STRUCT && i < held->count; i++) {
        TrpNetSlot inner = slot;
        inner.offset += held->members[i]->offset;
        inner.steps = trp_steps_of(held->members[i], slot.steps);
        if (trp_is_sent(held->members[i])) {
            add_lanes(net, type, held->members[i]->type, inner, groups);
        }
    }
    for (uint32_t i = 0; held->kind == TRP_TYPE_FIXED_ARRAY && i < held->count; i++) {
        add_lanes(net, type, held->item, slot, groups);
        slot.offset += held->item->size;
    }
    if (held->kind == TRP_TYPE_STRUCT || held->kind == TRP_TYPE_FIXED_ARRAY) {
        return;
    }
    trp_watch_bytes(net, type, slot.offset, groups ? held->size : 0, groups);
    bool is_vector = held->kind == TRP_TYPE_VECTOR;
    bool has_steps = slot.steps > 0 && (is_vector || held->kind == TRP_TYPE_FLOAT);
    uint32_t size = is_vector ? sizeof(float) : held->size;
    slot.kind = held->kind == TRP_TYPE_BOOL ? TRP_LANE_BOOL
                : has_steps                 ? (size == 4 ? TRP_LANE_FLOAT : TRP_LANE_DOUBLE)
                : size == 1                 ? TRP_LANE_8
                : size == 2                 ? TRP_LANE_16
                : size == 4                 ? TRP_LANE_32
                                            : TRP_LANE_LOW;
    for (uint32_t end = slot.offset + held->size; slot.offset < end; slot.offset += size) {
        add_slot(net, type, slot);
    }
    if (slot.kind == TRP_LANE_LOW) {
        slot.kind = TRP_LANE_HIGH;
        slot.offset -= size;
        add_slot(net, type, slot);
    }
}

static void close_group(TrpNetClass *type, unsigned group, uint32_t first_slot) {
    if (!(type->all_groups >> group & 1)) {
        type->groups[group].first = first_slot;
    }
    type->groups[group].end = type->slots.count;
    type->all_groups |= (uint64_t)1 << group;
    type->number_groups &= ~((uint64_t)1 << group);
    if (type->groups[group].end == type->groups[group].first + 1 &&
        trp_is_lane(&type->slots.items[type->groups[group].first])) {
        type->number_groups |= (uint64_t)1 << group;
    }
}

static void add_property(TrpNet *net, TrpNetClass *type, const TrpProperty *property,
                         unsigned group, double precision) {
    const TrpType *held = property->type;
    uint64_t groups = (uint64_t)1 << group;
    bool is_built_in = group <= TRP_GROUP_TAGS; /* and so watched in any case */
    uint32_t first_slot = type->slots.count;
    TrpNetSlot slot = {.kind = TRP_SLOT_VALUE,
                       .offset = property->offset,
                       .steps = trp_steps_of(property, precision > 0 ? 1 / precision : 0),
                       .property = property};
    if (held->size <= TRP_LARGEST_IN_LANES && !has_kind(held, is_no_number, 0)) {
        add_lanes(net, type, held, slot, is_built_in ? 0 : groups);
    } else if (is_built_in) {
        add_slot(net, type, slot);
    } else {
        add_slot(net, type, slot);
        if (held->kind == TRP_TYPE_STRING || held->kind == TRP_TYPE_STRUCT ||
            trp_type_has_items(held)) {
            (void)trp_net_push(
                &net->memory, &type->hashed,
                (TrpWatchedValue){held, property->offset, groups, held->kind == TRP_TYPE_STRING});
        } else {
            trp_watch_bytes(net, type, property->offset, held->size, groups);
        }
    }
    type->reference_groups |= has_kind(held, is_reference, 0) ? groups : 0;
    close_group(type, group, first_slot);
}

static void add_marked(TrpNet *net, TrpNetClass *type, TrpReplicated to, unsigned group,
                       unsigned last_group) {
    const TrpType *layout = trp_class_layout(type->cls);
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->members[i]->replicated == to) {
            add_property(net, type, layout->members[i], group, 0);
            group += group < last_group;
        }
    }
}

static void add_slots(TrpNet *net, TrpNetClass *type) {
    static const char *const built_in[] = {"enabled", "position", "rotation", "scale", "tags"};
    const double precisions[] = {0, net->position_precision, net->rotation_precision, 0, 0};
    add_slot(net, type, (TrpNetSlot){.kind = TRP_LANE_ROLE});
    close_group(type, TRP_GROUP_ROLE, 0);
    add_slot(net, type, (TrpNetSlot){.kind = TRP_SLOT_PARENT});
    close_group(type, TRP_GROUP_PARENT, 1);
    const TrpClass *actor = trp_class(TrpActor, net->world).cls;
    unsigned group = TRP_GROUP_ENABLED;
    for (size_t i = 0; i < (type->is_actor ? TRP_COUNT(built_in) : 1); i++) {
        add_property(net, type, trp_class_property(actor, built_in[i]), group++, precisions[i]);
        if (i == 0 && type->is_actor && !type->is_scene) {
            add_slot(net, type, (TrpNetSlot){.kind = TRP_SLOT_PARTS});
            close_group(type, TRP_GROUP_ENABLED, 0);
        }
    }
    if (is_a(net, type->cls, TRP_INFO(TrpPawn))) {
        trp_watch_bytes(net, type, offsetof(TrpPawn, controller), sizeof(TrpHandle),
                        TRP_GROUP(ROLE));
    } else if (type->is_controller) {
        trp_watch_bytes(net, type, offsetof(TrpController, pawn), sizeof(TrpHandle),
                        TRP_GROUP(ROLE));
    }
    add_marked(net, type, TRP_TO_EVERYONE, TRP_GROUP_TAGS + 1, TRP_FIRST_OWNER_GROUP - 1);
    add_marked(net, type, TRP_TO_OWNER, TRP_FIRST_OWNER_GROUP, TRP_GROUP_COUNT - 1);
    type->row_size = (size_t)1 + type->words.count + type->hashed.count;
}

/* A default object's references lead nowhere, so a value with any starts zeroed. */
bool trp_slot_has_default(const TrpNetSlot *slot, const TrpObject *defaults) {
    return defaults && slot->property && !has_kind(slot->property->type, is_reference, 0);
}

static void add_defaults(TrpNet *net, TrpNetClass *type) {
    const TrpObject *defaults = trp_defaults((TrpObjectClass){type->cls});
    if (net->memory.ran_out || !trp_state_create(net, type, &type->defaults)) {
        return;
    }
    for (uint32_t i = 0; i < type->slots.count; i++) {
        const TrpNetSlot *slot = &type->slots.items[i];
        if (trp_slot_has_default(slot, defaults) && trp_is_lane(slot)) {
            type->defaults.slots[i].lane = trp_lane_load(slot, defaults);
        } else if (trp_slot_has_default(slot, defaults)) {
            size_t size = trp_net_encode_slot(net, slot, defaults);
            trp_net_assign(&net->memory, &type->defaults.values[slot->value], net->value.room.items,
                           size);
        }
    }
}

/* ---- Functions ---- */

static void add_own_functions(TrpNet *net, TrpNetClass *type, const TrpClass *declarer) {
    const TrpFunction *function;
    for (size_t i = 0; (function = trp_class_function_at(declarer, i)) != NULL; i++) {
        if (function->runs_on) {
            (void)trp_net_push(&net->memory, &type->functions, function);
        }
    }
}

static int compare_functions(const void *left, const void *right) {
    const TrpFunction *a = *(const TrpFunction *const *)left,
                      *b = *(const TrpFunction *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(trp_class_name(a->owner), trp_class_name(b->owner));
}

static void add_functions(TrpNet *net, TrpNetClass *type) {
    const TrpClass *each;
    for (each = type->cls; each; each = trp_class_parent(each)) {
        add_own_functions(net, type, each);
    }
    for (size_t i = 0; (each = trp_class_interface_at(type->cls, i)) != NULL; i++) {
        add_own_functions(net, type, each);
    }
    if (type->functions.count) {
        qsort(type->functions.items, type->functions.count, sizeof(TrpFunction *),
              compare_functions);
    }
}

/* ---- Classes ---- */

static void free_class(TrpNet *net, TrpNetClass *type) {
    trp_state_free(net, type, &type->defaults);
    trp_net_free_list(&net->memory, &type->slots);
    trp_net_free_list(&net->memory, &type->functions);
    trp_net_free_list(&net->memory, &type->words);
    trp_net_free_list(&net->memory, &type->hashed);
    trp_net_free_list(&net->memory, &type->rows);
    trp_net_free_list(&net->memory, &type->watched);
}

/* A component needs no mark of its own, if any of its members has one. */
static bool has_marks(const TrpNetClass *type) {
    const TrpType *layout = trp_class_layout(type->cls);
    bool found = type->functions.count != 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        found |= layout->members[i]->replicated != TRP_TO_NO_ONE;
    }
    return found;
}

static void consider(TrpNet *net, TrpSchema *schema, const TrpClass *cls) {
    TrpNetClass type = {.cls = cls,
                        .is_actor = is_a(net, cls, TRP_INFO(TrpActor)),
                        .is_scene = is_a(net, cls, TRP_INFO(TrpScene)),
                        .is_controller = is_a(net, cls, TRP_INFO(TrpPlayerController))};
    bool is_component = is_a(net, cls, TRP_INFO(TrpComponent));
    if (trp_class_is_abstract(cls) || (!type.is_actor && !is_component)) {
        return;
    }
    add_functions(net, &type);
    if (!(type.is_scene || trp_class_is_replicated(cls) || (is_component && has_marks(&type))) ||
        !trp_net_push(&net->memory, &schema->classes, type)) {
        free_class(net, &type);
    }
}

static int compare_classes(const void *a, const void *b) {
    return strcmp(trp_class_name(((const TrpNetClass *)a)->cls),
                  trp_class_name(((const TrpNetClass *)b)->cls));
}

bool trp_schema_build(TrpNet *net, TrpSchema *schema) {
    *schema = (TrpSchema){.description.allocator = net->memory.allocator};
    for (const TrpClass *cls = NULL; (cls = trp_class_next(trp_registry(net->world), NULL, cls));) {
        if (!trp_class_is_interface(cls)) {
            consider(net, schema, cls);
        }
    }
    if (schema->classes.count) {
        qsort(schema->classes.items, schema->classes.count, sizeof(TrpNetClass), compare_classes);
    }
    TRP_EACH_ITEM (type, schema->classes) {
        type->index = (uint32_t)(type - schema->classes.items);
        add_slots(net, type);
        add_defaults(net, type);
        if (!net->memory.ran_out) {
            trp_schema_describe(net, type, &schema->description);
        }
        schema->has_relevant |= is_a(net, type->cls, TRP_INFO(TrpNetRelevant));
        (void)trp_net_push(&net->memory, &schema->by_class,
                           (TrpNamed){.key = (uintptr_t)type->cls, .pointer = type});
    }
    trp_names_sort(&schema->by_class);
    net->memory.ran_out |= schema->description.failed;
    return !net->memory.ran_out;
}

void trp_schema_free(TrpNet *net, TrpSchema *schema) {
    TRP_EACH_ITEM (type, schema->classes) {
        free_class(net, type);
    }
    trp_net_free_list(&net->memory, &schema->classes);
    trp_net_free_list(&net->memory, &schema->by_class);
    trp_net_free_list(&net->memory, &schema->class_names);
    trp_net_free_list(&net->memory, &schema->tag_names);
    trp_buffer_free(&schema->description);
}

/* A class that was made after the session began goes as its nearest ancestor. */
static TrpNetClass *find_class(const TrpNet *net, const TrpClass *cls) {
    for (; cls; cls = trp_class_parent(cls)) {
        const TrpNamed *found = trp_names_search(&net->schema.by_class, (uintptr_t)cls);
        if (found) {
            return (TrpNetClass *)found->pointer;
        }
    }
    return NULL;
}

TrpNetClass *trp_net_class_of(const TrpNet *net, const TrpObject *object) {
    TrpNetClass *type = find_class(net, trp_class_of_(object));
    return type && !type->is_actor &&
                   !find_class(net, trp_class_of(TrpActor, trp_parent(object)).cls)
               ? NULL
               : type;
}
