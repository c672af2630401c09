/* Declaring a set of classes, each after its ancestors. Nothing is baked. */
#include "prefab/prefab.h"
#include "reflect/built_in_names.h"

#include <stdlib.h>

typedef struct Declaring {
    TrpRegistry *registry;
    TrpDefinedList climbed;  /* a class and those of its ancestors that are not declared yet */
    TrpDefinedList declared; /* in order: interfaces first, and parents before their children */
    TrpDefinedList types, declared_types;
    TrpMap by_name, by_former_name; /* by the hash of a name */
} Declaring;

static const char *name_of(const TrpDefined *defined) {
    return defined->definition.name;
}

static int compare_classes(const void *left, const void *right) {
    const TrpDefinition *a = &(*(TrpDefined *const *)left)->definition,
                        *b = &(*(TrpDefined *const *)right)->definition;
    const char *a_file = a->location.file, *b_file = b->location.file;
    int order = b->is_interface - a->is_interface;
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a_file ? a_file : "", b_file ? b_file : "");
}

static uint64_t name_key(const char *name) {
    return trp_hash(name, strlen(name), 0);
}

/* The class of this set that has the name or, failing that and any other class, once had it. */
static TrpDefined *class_named(const Declaring *declaring, const char *name) {
    TrpDefined *defined = trp_map_pointer(&declaring->by_name, name_key(name));
    const TrpClass *other = defined ? NULL : trp_class_find(declaring->registry, name);
    return defined || (other && !trp_gives_way(other->info))
               ? defined
               : trp_map_pointer(&declaring->by_former_name, name_key(name));
}

static const TrpClass *find_parent(TrpRegistry *registry, TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    const char *name = definition->extends;
    const TrpClass *parent = trp_class_find(registry, name);
    const TrpClass *usual = definition->is_interface ? trp_class(TrpObject, registry).cls
                                                     : trp_class(TrpActor, registry).cls;
    if (name && !parent) {
        TrpSuggestion suggestion = trp_suggest_class(registry, name);
        trp_warning(&registry->log, TRP_UNKNOWN_CLASS, definition->location,
                    "%s extends '%s', which is not here, so it extends %s for now%s",
                    definition->name, name, usual->name, suggestion.hint);
    }
    defined->base_is_unknown = parent ? trp_base_is_unknown(parent) : name != NULL;
    if (parent && parent != usual && parent->is_interface != definition->is_interface) {
        (void)trp_error(&registry->log, TRP_WRONG_CLASS, definition->location,
                        "%s cannot extend %s, %s", definition->name, name,
                        parent->is_interface ? "which is an interface; use <implements>"
                                             : "since an interface extends only interfaces");
        return NULL;
    }
    return parent ? parent : usual;
}

static bool declare_class(TrpRegistry *registry, TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    const TrpClass *parent = find_parent(registry, defined);
    defined->cls = parent ? trp_class_declare(registry, definition->name, parent, NULL,
                                              definition->is_interface, definition->location)
                          : NULL;
    if (!defined->cls) {
        return false;
    }
    defined->cls->defined = defined;
    return trp_index_add_former(registry, TRP_INDEX_FORMER_CLASS, 0, definition->was, defined->cls);
}

static bool report_loop(const Declaring *declaring, const TrpDefined *start) {
    TrpBuffer loop = {.allocator = declaring->registry->allocator};
    TRP_EACH_ITEM (defined, declaring->climbed) {
        if (loop.length || *defined == start) {
            trp_buffer_format(&loop, "%s extends ", name_of(*defined));
        }
    }
    (void)trp_error(&declaring->registry->log, TRP_CYCLE, start->definition.location,
                    "a class cannot extend itself: %s%s", trp_buffer_text(&loop), name_of(start));
    trp_buffer_free(&loop);
    return false;
}

/* After a failure the classes stay marked, so that those that extend them fail without a word. */
static bool declare_with_ancestors(Declaring *declaring, TrpDefined *defined) {
    TrpRegistry *registry = declaring->registry;
    TrpDefinedList *climbed = &declaring->climbed;
    for (climbed->count = 0; defined && !defined->cls;) {
        if (defined->is_climbing) {
            bool is_loop = false;
            TRP_EACH_ITEM (each, *climbed) {
                is_loop |= *each == defined;
            }
            return is_loop && report_loop(declaring, defined);
        }
        if (!trp_list_push(&registry->allocator, climbed, defined)) {
            return trp_out_of_memory(&registry->log);
        }
        defined->is_climbing = true;
        const char *parent = defined->definition.extends;
        defined = parent ? class_named(declaring, parent) : NULL;
    }
    bool done = true;
    while (done && climbed->count) {
        defined = climbed->items[--climbed->count];
        done = declare_class(registry, defined) &&
               (trp_list_push(&registry->allocator, &declaring->declared, defined) ||
                trp_out_of_memory(&registry->log));
    }
    return done;
}

static bool describe_classes(const Declaring *declaring) {
    bool done = true;
    TRP_EACH_ITEM (defined, declaring->declared) {
        TrpClass *cls = (*defined)->cls;
        if (cls->stage != TRP_CLASS_DECLARED) {
            continue;
        }
        if (cls->parent->stage != TRP_CLASS_CLOSED) {
            done = false;
            continue;
        }
        trp_class_open(cls);
        if (!trp_prefab_add_members(*defined) || !trp_class_close(cls)) {
            cls->stage = TRP_CLASS_OPEN;
            done = false;
        }
    }
    return done;
}

static bool index_names(Declaring *declaring, TrpDefined *defined) {
    const TrpAllocator *allocator = &declaring->registry->allocator;
    const char *was = defined->definition.was;
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        TrpMapEntry *entry =
            trp_map_add(allocator, &declaring->by_former_name, trp_hash(was, length, 0));
        if (!entry) {
            return false;
        }
        entry->pointer = entry->pointer ? entry->pointer : defined;
    }
    return trp_map_set_pointer(allocator, &declaring->by_name, name_key(name_of(defined)), defined);
}

static bool read_defaults(const Declaring *declaring) {
    bool done = true;
    TRP_EACH_ITEM (defined, declaring->declared_types) {
        done &= (*defined)->definition.is_enum ||
                trp_struct_read_defaults(declaring->registry, *defined);
    }
    return done;
}

static bool declare_classes(Declaring *declaring, const TrpDefinedList *sorted) {
    TRP_EACH_ITEM (defined, *sorted) {
        if (!(trp_defines_type(&(*defined)->definition)
                  ? trp_list_push(&declaring->registry->allocator, &declaring->types, *defined)
                  : index_names(declaring, *defined))) {
            return trp_out_of_memory(&declaring->registry->log);
        }
    }
    bool done = true;
    TRP_EACH_ITEM (defined, *sorted) {
        done &= trp_defines_type(&(*defined)->definition) ||
                declare_with_ancestors(declaring, *defined);
    }
    return done &&
           trp_types_declare(declaring->registry, &declaring->types, &declaring->declared_types) &&
           describe_classes(declaring) && read_defaults(declaring);
}

bool trp_prefabs_declare(TrpRegistry *registry, TrpDefinedList *list) {
    Declaring declaring = {.registry = registry};
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    registry->baker.bake = trp_prefab_bake;
    if (list->count) {
        qsort(list->items, list->count, sizeof(TrpDefined *), compare_classes);
    }
    bool done = declare_classes(&declaring, list);
    trp_offers_end_limit(registry, &offers);
    trp_list_free(&registry->allocator, &declaring.climbed);
    trp_list_free(&registry->allocator, &declaring.declared);
    trp_list_free(&registry->allocator, &declaring.types);
    trp_list_free(&registry->allocator, &declaring.declared_types);
    trp_map_free(&registry->allocator, &declaring.by_name);
    trp_map_free(&registry->allocator, &declaring.by_former_name);
    return done;
}

TrpDefined *trp_defined_add(TrpRegistry *registry, TrpDefinedList *list) {
    TrpDefined *defined = trp_until_reload(registry, 1, sizeof *defined, _Alignof(TrpDefined));
    return defined && (trp_list_push(&registry->allocator, list, defined) ||
                       trp_out_of_memory(&registry->log))
               ? defined
               : NULL;
}

bool trp_define_classes(TrpRegistry *registry, const TrpDefinition *definitions, size_t count) {
    if (!trp_check_given(NULL, registry) || !trp_check_items(&registry->log, definitions, count) ||
        !trp_register_built_ins(registry)) {
        return false;
    }
    trp_registry_lock(registry);
    TrpRegistryMark mark = trp_registry_mark(registry);
    TrpDefinedList list = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        TrpDefined *defined = trp_defined_add(registry, &list);
        done = defined && trp_definition_keep(registry, &definitions[i], &defined->definition);
    }
    if (!(done = done && trp_prefabs_declare(registry, &list))) {
        trp_registry_roll_back(registry, mark);
    }
    trp_registry_unlock(registry);
    trp_list_free(&registry->allocator, &list);
    return done;
}
