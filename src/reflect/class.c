/* Building a class: its name, its lineage and its members. */
#include "reflect/class.h"

#include "reflect/bounds.h"
#include "reflect/built_in_names.h"
#include "reflect/late.h"
#include "reflect/redeclare.h"
#include "reflect/replication.h"
#include "reflect/struct_hooks.h"
#include "reflect/type.h"

#include <string.h>

static bool check_name(TrpRegistry *registry, const char *name, TrpLocation location) {
    if (!trp_is_plain_name(name)) {
        return trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                         "'%s' cannot be a name; use letters, digits, _ and -", name);
    }
    return true;
}

bool trp_check_class_name(const TrpRegistry *registry, const char *name, TrpLocation location) {
    const TrpLog *log = &registry->log;
    const TrpClass *other = trp_index_find(registry, TRP_INDEX_CLASS, name);
    if (!other && trp_late_number(registry, name)) {
        return trp_error(log, TRP_DUPLICATE_NAME, location,
                         "there is already a class '%s', in a pack; choose another name", name);
    }
    if (other && other->location.file) {
        return trp_error(log, TRP_DUPLICATE_NAME, location,
                         "there is already a class '%s', at %s:%u; rename one of them", name,
                         other->location.file, other->location.line);
    }
    if (other) {
        return trp_error(log, TRP_DUPLICATE_NAME, location,
                         "there is already a class '%s' (%s%s); choose another name", name,
                         other->info ? "in C, " : "made at run time",
                         other->info ? other->info->name : "");
    }
    return registry->classes.count < TRP_MAX_CLASSES ||
           trp_error(log, TRP_LIMIT_EXCEEDED, location, "'%s' is past the limit of %d classes",
                     name, TRP_MAX_CLASSES);
}

static bool check_new_class(TrpRegistry *registry, const char *name, const TrpClass *parent,
                            const TrpInfo *info, TrpLocation location) {
    const TrpLog *log = &registry->log;
    if (!info && parent->kind.levels - parent->native->kind.levels >= TRP_MAX_PREFAB_DEPTH) {
        return trp_error(log, TRP_LIMIT_EXCEEDED, location,
                         "'%s' is past the limit of %d levels of prefabs that extend prefabs", name,
                         TRP_MAX_PREFAB_DEPTH);
    }
    if (!info && parent->settings.sealed) {
        return trp_error(log, TRP_FORBIDDEN, location,
                         "'%s' cannot extend %s, which only C classes may extend", name,
                         parent->name);
    }
    return check_name(registry, name, location);
}

TrpClass *trp_class_declare(TrpRegistry *registry, const char *name, const TrpClass *parent,
                            const TrpInfo *info, bool is_interface, TrpLocation location) {
    uint32_t kept = !info && registry->late && registry->late->is_declaring
                        ? trp_late_number(registry, name)
                        : 0;
    if (!(kept || trp_check_class_name(registry, name, location)) ||
        !check_new_class(registry, name, parent, info, location)) {
        return NULL;
    }
    uint32_t level = parent ? parent->kind.levels : 0;
    const TrpClass **lineage = (info ? trp_lasting : trp_until_reload)(
        registry, level + 1, sizeof *lineage, sizeof *lineage);
    if (!lineage || !(name = trp_intern(registry, name))) {
        return NULL;
    }
    uint64_t key = trp_index_key(TRP_INDEX_CLASS, 0, name);
    TrpClass *former = info ? NULL : trp_take_former(registry, key);
    TrpClass *cls = former ? former : trp_lasting_new(registry, TrpClass, 1);
    if (!cls) {
        return NULL;
    }
    uint32_t number = former ? former->number : kept ? kept : registry->classes.count + 1;
    if (location.file && !(location.file = trp_intern(registry, location.file))) {
        return NULL;
    }
    *cls = (TrpClass){
        .kind = parent ? parent->kind : registry->blank,
        .name = name,
        .parent = parent,
        .info = info,
        .native = info || !parent ? cls : parent->native,
        .key = info ? (const void *)info : cls,
        .location = location,
        .number = number,
        .first_descendant = number,
        .last_descendant = number,
        .defaults_room = cls->defaults_room,
        .defaults_room_size = cls->defaults_room_size,
        .is_interface = is_interface,
        .is_actor = parent && (parent->is_actor || info == &trp_info_TrpActor),
    };
    for (uint32_t i = 0; i < level; i++) {
        TrpClass *base = (TrpClass *)(lineage[i] = parent->kind.lineage[i]);
        trp_publish(base->first_descendant,
                    number < base->first_descendant ? number : base->first_descendant);
        trp_publish(base->last_descendant,
                    number > base->last_descendant ? number : base->last_descendant);
    }
    lineage[level] = cls;
    cls->kind.lineage = lineage;
    cls->kind.levels = level + 1;
    cls->kind.cls = cls;
    if (info) {
        cls->kind.ancestors[level] = info;
    }
    if (!former && !kept && !trp_list_push(&registry->allocator, &registry->classes, cls)) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    if (!trp_index_add(registry, key, cls)) {
        return NULL;
    }
    if (kept) {
        registry->classes.items[kept - 1] = cls;
        registry->late->waiting--;
    }
    trp_settle_class_names(registry, name);
    return cls;
}

/* With no room to spare, the first addition moves the list and leaves the parent's alone. */
static TrpArray shared(TrpArray list) {
    list.capacity = list.count;
    return list;
}

void trp_class_open(TrpClass *cls) {
    const TrpClass *parent = cls->parent;
    cls->stage = TRP_CLASS_OPEN;
    if (parent) {
        cls->settings = parent->settings;
        cls->settings.was = NULL;
        cls->settings.abstract = false;
        cls->settings.version = 0;
        cls->owner_class = parent->owner_class;
        cls->unique_class = parent->unique_class;
        cls->feature = parent->feature;
        cls->find_renamed = parent->find_renamed;
        cls->layout = parent->layout;
        cls->properties.any = shared(parent->properties.any);
        cls->implementations.any = shared(parent->implementations.any);
        cls->ticks_after.any = shared(parent->ticks_after.any);
        cls->ticks_one_by_one = parent->ticks_one_by_one;
        for (int hook = 0; hook < TRP_HOOK_COUNT; hook++) {
            cls->hooks[hook].any = shared(parent->hooks[hook].any);
        }
    }
    cls->layout.name = cls->name;
    cls->layout.kind = TRP_TYPE_STRUCT;
    if (cls->info) {
        cls->layout.size = cls->info->size;
        cls->layout.alignment = cls->info->alignment;
    }
}

static bool check_size(const TrpClass *cls, TrpLocation location) {
    return cls->layout.size <= TRP_MAX_OBJECT_SIZE ||
           trp_error(&cls->kind.registry->log, TRP_LIMIT_EXCEEDED, location,
                     "%s is past the limit of %d bytes an object; use a growing array", cls->name,
                     TRP_MAX_OBJECT_SIZE);
}

/* A field that is listed twice would be copied, rebound and freed twice. */
static bool check_no_overlap(const TrpClass *cls, const TrpProperty *added, TrpLocation location) {
    TRP_EACH_ITEM (each, cls->properties) {
        const TrpProperty *other = *each;
        if (added->offset < other->offset + other->type->size &&
            other->offset < added->offset + added->type->size) {
            return trp_error(&cls->kind.registry->log, TRP_BAD_DECLARATION, location,
                             "%s's properties '%s' and '%s' share their bytes; list only one",
                             cls->name, other->name, added->name);
        }
    }
    return true;
}

/* A member that a file declares again as it once was takes the place that it had then. */
static void *member_memory(const TrpClass *cls, uint64_t key, const TrpType *type,
                           const TrpType *result, size_t size) {
    const TrpType *types[] = {type, result};
    TrpRegistry *registry = cls->kind.registry;
    return cls->info ? trp_lasting(registry, 1, size, sizeof(double))
                     : trp_reusable(registry, trp_hash(types, sizeof types, key), size);
}

const TrpProperty *trp_class_add_property(TrpClass *cls, TrpProperty property,
                                          TrpLocation location) {
    TrpRegistry *registry = cls->kind.registry;
    if (trp_property_name_is_taken(cls, property.name)) {
        const TrpProperty *other = trp_class_property(cls, property.name);
        (void)trp_error(&registry->log, TRP_DUPLICATE_NAME, location,
                        "%s already has a property '%s', from %s; choose another name", cls->name,
                        property.name, other->owner->name);
        return NULL;
    }
    if (isnan(property.min) || isnan(property.max)) {
        (void)trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                        "the min or max of %s's '%s' is NaN", cls->name, property.name);
        return NULL;
    }
    if (!trp_check_property_marks(&registry->log, cls->name, false, &property, location) ||
        (property.offset && !check_no_overlap(cls, &property, location))) {
        return NULL;
    }
    if (!property.offset) {
        uint32_t alignment = property.type->alignment;
        property.offset = (uint32_t)trp_align_up(cls->layout.size, alignment);
        cls->layout.size = property.offset + property.type->size;
        cls->layout.alignment =
            alignment > cls->layout.alignment ? alignment : cls->layout.alignment;
    }
    if (!check_name(registry, property.name, location) || !check_size(cls, location)) {
        return NULL;
    }
    property.owner = cls;
    property.owner_level_ = cls->kind.levels - 1;
    property.plain_float_ = property.type->kind == TRP_TYPE_FLOAT &&
                            property.type->size == sizeof(float) && !property.on_change.call &&
                            !trp_is_bounded(&property);
    if (!trp_property_intern(registry, &property)) {
        return NULL;
    }
    uint64_t key = trp_index_key(TRP_INDEX_PROPERTY, cls->number, property.name);
    TrpProperty *kept = member_memory(cls, key, property.type, NULL, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    *kept = property;
    if (!trp_property_add_struct_hooks(cls, kept, location) ||
        !trp_property_claim_names(cls, kept) || !trp_property_add_full_name(kept) ||
        !trp_index_add(registry, key, kept) ||
        !trp_index_add_former(registry, TRP_INDEX_FORMER_PROPERTY, cls->number, kept->was, kept)) {
        return NULL;
    }
    return trp_list_push(trp_class_storage(cls), &cls->properties, kept) ||
                   trp_out_of_memory(&registry->log)
               ? kept
               : NULL;
}

static bool index_by_name_alone(const TrpFunction *function, const char *interned, bool is_former) {
    static const TrpIndexSpace spaces[2][2] = {
        {TRP_INDEX_INTERFACE_FUNCTION, TRP_INDEX_STATIC_FUNCTION},
        {TRP_INDEX_FORMER_INTERFACE_FUNCTION, TRP_INDEX_FORMER_STATIC_FUNCTION}};
    TrpRegistry *registry = function->owner->kind.registry;
    if (!function->is_static && !function->owner->is_interface) {
        return true;
    }
    for (uint32_t rank = 0; rank < 2; rank++) {
        uint64_t key = trp_index_key(spaces[is_former][function->is_static], rank, interned);
        const TrpFunction *other = trp_index_at(registry, key);
        if (!other || other == function) {
            return other || trp_index_add(registry, key, function);
        }
    }
    return true;
}

bool trp_function_set_former_names(TrpFunction *function, const char *was) {
    TrpRegistry *registry = function->owner->kind.registry;
    bool done = !was || ((function->was = trp_intern(registry, was)) != NULL &&
                         trp_index_add_former(registry, TRP_INDEX_FORMER_FUNCTION,
                                              function->owner->number, was, function));
    for (size_t length; done && (length = trp_next_word(&was)) != 0; was += length) {
        done = index_by_name_alone(function, trp_names_find(&registry->names, was, length), true);
    }
    return done;
}

const TrpFunction *trp_class_add_function(TrpClass *cls, TrpFunction function,
                                          TrpLocation location) {
    TrpRegistry *registry = cls->kind.registry;
    const TrpFunction *other = trp_class_present_function(cls, function.name);
    if (other && (other->owner == cls || !trp_member_gives_way(other->owner, other->name))) {
        (void)trp_error(&registry->log, TRP_DUPLICATE_NAME, location,
                        "%s already has a function '%s', from %s; choose another name", cls->name,
                        function.name, other->owner->name);
        return NULL;
    }
    if (!check_name(registry, function.name, location) ||
        !trp_check_function_marks(&registry->log, cls->name, &function, location) ||
        !(function.name = trp_intern(registry, function.name))) {
        return NULL;
    }
    uint64_t key = trp_index_key(TRP_INDEX_FUNCTION, cls->number, function.name);
    TrpFunction *former = trp_take_former(registry, key);
    TrpFunction *kept =
        former && trp_signatures_equal(former, &function)
            ? former
            : member_memory(cls, key, function.parameters, function.result, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    *kept = function;
    kept->owner = cls;
    if (cls->functions.count) {
        const TrpFunction *last = cls->functions.items[cls->functions.count - 1];
        kept->slot = last->slot + last->overridable;
    }
    if (!trp_list_push(trp_class_storage(cls), &cls->functions, kept)) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    bool added = trp_index_add(registry, key, kept) && trp_function_add_full_name(kept) &&
                 index_by_name_alone(kept, kept->name, false) &&
                 trp_function_set_former_names(kept, function.was) &&
                 (!kept->overridable || trp_class_override(cls, kept, kept->callable));
    return added ? kept : NULL;
}

bool trp_class_add_hook(TrpClass *cls, TrpHook hook, TrpCallable callable) {
    TrpRegistry *registry = cls->kind.registry;
    cls->settings.tick_parallel &= hook != TRP_HOOK_TICK && hook != TRP_HOOK_TICK_RUN;
    cls->ticks_one_by_one |= hook == TRP_HOOK_TICK;
    if (hook == TRP_HOOK_HIT && !cls->is_actor && !registry->components_hear_hits) {
        registry->components_hear_hits = true;
    }
    TrpHooks *hooks = &cls->hooks[hook == TRP_HOOK_TICK_RUN ? TRP_HOOK_TICK : hook];
    return trp_list_push(trp_class_storage(cls), hooks, callable) ||
           trp_out_of_memory(&registry->log);
}

bool trp_class_close(TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    bool has_own_properties = !cls->parent || cls->properties.count > cls->parent->properties.count;
    cls->stage = TRP_CLASS_CLOSED;
    cls->layout.size = (uint32_t)trp_align_up(cls->layout.size, cls->layout.alignment);
    cls->layout.members = cls->properties.items;
    cls->layout.count = cls->properties.count;
    return check_size(cls, cls->location) &&
           (!has_own_properties || trp_type_plan(registry, trp_class_storage(cls), &cls->layout)) &&
           trp_class_add_routes(cls) && trp_class_build_tables(cls) &&
           trp_index_add_former(registry, TRP_INDEX_FORMER_CLASS, 0, cls->settings.was, cls);
}
