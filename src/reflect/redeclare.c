#include "reflect/redeclare.h"

#include "reflect/built_in_names.h"
#include "reflect/defined_types.h"
#include "reflect/late.h"

#include <string.h>

void *trp_take_former(TrpRegistry *registry, uint64_t key) {
    void *former = trp_map_pointer(&registry->former, key);
    trp_map_remove(&registry->former, key);
    return former;
}

static bool types_equal(const TrpType *a, const TrpType *b) {
    for (; a != b && a && b && a->kind == TRP_TYPE_ARRAY && b->kind == TRP_TYPE_ARRAY;
         a = a->item) {
        b = b->item;
    }
    return a == b || (a && b && a->cls && a->cls == b->cls && a->kind == b->kind);
}

bool trp_signatures_equal(const TrpFunction *a, const TrpFunction *b) {
    bool equal = a->parameters->count == b->parameters->count && types_equal(a->result, b->result);
    for (uint32_t i = 0; equal && i < a->parameters->count; i++) {
        equal = types_equal(a->parameters->members[i]->type, b->parameters->members[i]->type);
    }
    return equal;
}

bool trp_types_alike(const TrpType *a, const TrpType *b) {
    for (; a->kind == TRP_TYPE_ARRAY && b->kind == TRP_TYPE_ARRAY; a = a->item) {
        b = b->item;
    }
    return a == b || (a->kind == b->kind && (a->cls || a->kind == TRP_TYPE_EVENT));
}

/* A prefab's own event is named after it, with a dot that no C type has. */
static bool comes_from_a_file(uint64_t key, const void *entry) {
    switch ((TrpIndexSpace)(key >> 60)) {
    case TRP_INDEX_INFO:
    case TRP_INDEX_CHANNEL:
        return false;
    case TRP_INDEX_CLASS:
    case TRP_INDEX_FORMER_CLASS:
        return !((const TrpClass *)entry)->info;
    case TRP_INDEX_TYPE:
        return ((const TrpType *)entry)->plan_->is_defined ||
               strchr(((const TrpType *)entry)->name, '.') != NULL;
    case TRP_INDEX_PROPERTY:
    case TRP_INDEX_FORMER_PROPERTY:
    case TRP_INDEX_NODE_STATE:
    case TRP_INDEX_NODE_STATE_BY_ID:
        return !((const TrpProperty *)entry)->owner->info;
    default:
        return !((const TrpFunction *)entry)->owner->info;
    }
}

static bool copy_class(TrpRedeclaration *redeclaration, const TrpClass *cls) {
    TrpArena *arena = &redeclaration->arena;
    TrpFormerClass *former = trp_arena_new(arena, TrpFormerClass, 1);
    TrpProperty *properties = trp_arena_new(arena, TrpProperty, cls->properties.count);
    TrpFunction *functions = trp_arena_new(arena, TrpFunction, cls->functions.count);
    void *defaults = cls->defaults ? trp_arena_take(arena, cls->layout.size, 1) : NULL;
    if (!former || !properties || !functions || (cls->defaults && !defaults)) {
        return false;
    }
    *former = (TrpFormerClass){*cls, properties, functions,
                               defaults ? memcpy(defaults, cls->defaults, cls->layout.size) : NULL};
    for (uint32_t i = 0; i < cls->properties.count; i++) {
        properties[i] = *cls->properties.items[i];
    }
    for (uint32_t i = 0; i < cls->functions.count; i++) {
        functions[i] = *cls->functions.items[i];
    }
    redeclaration->former[cls->number - 1] = former;
    return true;
}

static bool list_defined_types(TrpRedeclaration *redeclaration) {
    TrpAllocator storage = trp_arena_allocator(&redeclaration->arena);
    const TrpType *type;
    for (size_t cursor = 0; (type = trp_type_next(redeclaration->registry, &cursor)) != NULL;) {
        TrpFormerType former = {type, type->plan_->declaration};
        if (former.declaration.defined && !trp_list_push(&storage, &redeclaration->types, former)) {
            return false;
        }
    }
    return true;
}

static void end(TrpRedeclaration *redeclaration, TrpMap *index, TrpArray *journal) {
    const TrpAllocator *allocator = &redeclaration->registry->allocator;
    trp_map_free(allocator, index);
    trp_any_free(allocator, journal, sizeof(uint64_t));
    trp_map_free(allocator, &redeclaration->registry->former);
    trp_outgrown_maps_free(allocator, &redeclaration->registry->outgrown);
    trp_arena_free(&redeclaration->arena);
}

bool trp_redeclare_begin(TrpRedeclaration *redeclaration, TrpRegistry *registry) {
    if (!trp_late_declare_all(registry)) {
        return false;
    }
    *redeclaration = (TrpRedeclaration){registry,
                                        {.allocator = registry->allocator},
                                        NULL,
                                        registry->classes.count,
                                        registry->index,
                                        registry->journal.any,
                                        .declared = registry->declared};
    bool done = list_defined_types(redeclaration);
    registry->declared = (TrpArena){.allocator = registry->allocator};
    registry->index = (TrpMap){0};
    registry->journal.any = (TrpArray){0};
    redeclaration->former =
        trp_arena_new(&redeclaration->arena, TrpFormerClass *, registry->classes.count);
    done = done && redeclaration->former;
    TRP_EACH_ITEM (cls, registry->classes) {
        done = done && ((*cls)->info || copy_class(redeclaration, *cls));
    }
    const uint64_t *keys = redeclaration->journal.items;
    for (uint32_t i = 0; done && i < redeclaration->journal.count; i++) {
        void *entry = trp_map_pointer(&redeclaration->index, keys[i]);
        done = !entry ||
               (comes_from_a_file(keys[i], entry)
                    ? trp_map_set_pointer(&registry->allocator, &registry->former, keys[i], entry)
                    : trp_index_add(registry, keys[i], entry));
    }
    if (!done) {
        redeclaration->former = NULL;
        trp_redeclare_undo(redeclaration);
        return trp_out_of_memory(&registry->log);
    }
    TRP_EACH_ITEM (former, redeclaration->types) {
        trp_type_set_declaration(former->type, (TrpTypeDeclaration){0});
    }
    TRP_EACH_ITEM (cls, registry->classes) {
        if (!(*cls)->info) {
            (*cls)->stage = TRP_CLASS_RETIRED;
            (*cls)->baked = NULL;
            /* The game may still point to a function that is not declared again. */
            TRP_EACH_ITEM (function, (*cls)->functions) {
                ((TrpFunction *)*function)->defaults_ = NULL;
            }
        }
    }
    return true;
}

bool trp_redeclare_rename(TrpRegistry *registry, const char *name, const char *former_names) {
    if (!former_names || !(name = trp_intern(registry, name))) {
        return !former_names;
    }
    uint64_t key = trp_index_key(TRP_INDEX_CLASS, 0, name);
    for (size_t length;
         !trp_map_find(&registry->former, key) && (length = trp_next_word(&former_names)) != 0;
         former_names += length) {
        const char *word = trp_names_find(&registry->names, former_names, length);
        uint64_t former_key = word ? trp_index_key(TRP_INDEX_CLASS, 0, word) : 0;
        const TrpClass *cls = word ? trp_map_pointer(&registry->former, former_key) : NULL;
        /* Under a name that is not its own, it has already been claimed. */
        if (cls && cls->name == word &&
            !trp_map_set_pointer(&registry->allocator, &registry->former, key,
                                 trp_take_former(registry, former_key))) {
            return trp_out_of_memory(&registry->log);
        }
    }
    return true;
}

static void do_nothing(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)self;
    (void)block;
    (void)callable;
}

static void retire_function(TrpFunction *function, TrpCallable callable) {
    function->overridable = false;
    function->callable = callable;
}

/* Some may be ones that an earlier reload had retired, and that a game still points to. */
static void retire_all_members(const TrpClass *cls) {
    TRP_EACH_ITEM (property, cls->properties) {
        if ((*property)->owner == cls) {
            ((TrpProperty *)*property)->owner = NULL;
        }
    }
    TRP_EACH_ITEM (function, cls->functions) {
        retire_function((TrpFunction *)*function, (TrpCallable){do_nothing, NULL});
    }
}

void trp_redeclare_undo(TrpRedeclaration *redeclaration) {
    TrpRegistry *registry = redeclaration->registry;
    TrpRegistryMark mark = trp_registry_mark(registry);
    mark.classes = redeclaration->class_count;
    trp_registry_roll_back(registry, mark);
    for (uint32_t i = 0; redeclaration->former && i < redeclaration->class_count; i++) {
        TrpClass *cls = registry->classes.items[i];
        const TrpFormerClass *former = redeclaration->former[i];
        if (!former) {
            continue;
        }
        if (cls->baked && cls->baked != former->cls.baked) {
            registry->release_baked(cls);
        }
        retire_all_members(cls);
        *cls = former->cls;
        if (former->defaults) {
            memcpy(cls->defaults, former->defaults, cls->layout.size);
        }
        for (uint32_t member = 0; member < cls->properties.count; member++) {
            *(TrpProperty *)cls->properties.items[member] = former->properties[member];
        }
        for (uint32_t member = 0; member < cls->functions.count; member++) {
            *(TrpFunction *)cls->functions.items[member] = former->functions[member];
        }
    }
    TRP_EACH_ITEM (former, redeclaration->types) {
        trp_type_set_declaration(former->type, former->declaration);
    }
    end(redeclaration, &registry->index, &registry->journal.any);
    registry->index = redeclaration->index;
    registry->journal.any = redeclaration->journal;
    trp_arena_free(&registry->declared);
    registry->declared = redeclaration->declared;
    trp_settle_all_class_names(registry);
}

static void call_successor(TrpObject *self, void *block, const TrpCallable *callable) {
    trp_invoke(self, callable->data, block);
}

static void retire_members(const TrpClass *cls, const TrpFormerClass *former) {
    TRP_EACH_ITEM (property, former->cls.properties) {
        if ((*property)->owner == cls && trp_class_property(cls, (*property)->name) != *property) {
            ((TrpProperty *)*property)->owner = NULL;
        }
    }
    TRP_EACH_ITEM (each, former->cls.functions) {
        TrpFunction *function = (TrpFunction *)*each;
        const TrpFunction *now = trp_class_function(cls, function->name);
        if (now != function) {
            retire_function(function, now && trp_signatures_equal(now, function)
                                          ? (TrpCallable){call_successor, (void *)now}
                                          : (TrpCallable){do_nothing, NULL});
        }
    }
}

void trp_redeclare_keep(TrpRedeclaration *redeclaration) {
    TrpRegistry *registry = redeclaration->registry;
    for (uint32_t i = 0; i < redeclaration->class_count; i++) {
        if (redeclaration->former[i]) {
            retire_members(registry->classes.items[i], redeclaration->former[i]);
        }
    }
    trp_map_free(&registry->allocator, &registry->former);
    trp_settle_all_class_names(registry);
}

/* A default object that no bake has replaced stays readable, without the arrays of its old bake. */
static void empty_stale_defaults(const TrpFormerClass *former, const TrpClass *cls) {
    if (former->defaults && former->cls.defaults != cls->defaults) {
        TRP_EACH_ITEM (slot, former->cls.layout.plan_->slots) {
            if (trp_type_grows(slot->type)) {
                memset((char *)former->cls.defaults + slot->offset, 0, sizeof(TrpArray));
            }
        }
    }
}

void trp_redeclare_free(TrpRedeclaration *redeclaration) {
    TrpRegistry *registry = redeclaration->registry;
    for (uint32_t i = 0; i < redeclaration->class_count; i++) {
        TrpFormerClass *former = redeclaration->former[i];
        if (former && former->cls.baked && former->cls.baked != registry->classes.items[i]->baked) {
            empty_stale_defaults(former, registry->classes.items[i]);
            registry->release_baked(&former->cls);
        }
    }
    end(redeclaration, &redeclaration->index, &redeclaration->journal);
    trp_arena_free(&redeclaration->declared);
}
