/* Declaring a binding's set of classes and types, as one registration. */
#include "flat/declared.h"
#include "reflect/built_in_names.h"

typedef struct Set {
    const TrpFlatDeclaration *declarations;
    size_t count;
} Set;

static bool is_class_or_interface(const TrpFlatDeclaration *flat) {
    return flat->kind == TRP_FLAT_CLASS || flat->kind == TRP_FLAT_INTERFACE;
}

/* The first thing that it has, but that its kind cannot have; or NULL. */
static const char *find_stray(const TrpFlatDeclaration *flat) {
    bool is_class = flat->kind == TRP_FLAT_CLASS, is_enum = flat->kind == TRP_FLAT_ENUM;
    if (flat->member_count && !is_enum) {
        return "members";
    }
    if (flat->property_count && (is_enum || flat->kind == TRP_FLAT_INTERFACE)) {
        return "properties";
    }
    if (!is_class && (flat->component_count || flat->default_count || flat->feature_count)) {
        return "components, defaults or features";
    }
    return !is_class_or_interface(flat) && (flat->function_count || flat->override_count ||
                                            flat->extends || flat->implements || flat->was)
               ? "functions, a base or former names"
               : NULL;
}

static bool check(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    const TrpLog *log = &registry->log;
    if (!flat->name || !trp_is_plain_name(flat->name) ||
        trp_is_built_in(&(TrpInfo){.name = flat->name})) {
        return trp_refuse_declaration(registry,
                                      "'%s' cannot be a name; use letters, digits, _ and -, and "
                                      "leave the prefix Trp to the library",
                                      flat->name ? flat->name : "");
    }
    if ((unsigned)flat->kind > TRP_FLAT_ENUM) {
        return trp_refuse_declaration(registry, "the `kind` of %s is no TrpFlatKind", flat->name);
    }
    const char *stray = find_stray(flat);
    if (stray) {
        return trp_refuse_declaration(registry, "%s is of a kind that cannot have %s", flat->name,
                                      stray);
    }
    return trp_check_items(log, flat->properties, flat->property_count) &&
           trp_check_items(log, flat->components, flat->component_count) &&
           trp_check_items(log, flat->functions, flat->function_count) &&
           trp_check_items(log, flat->overrides, flat->override_count) &&
           trp_check_items(log, flat->features, flat->feature_count) &&
           trp_check_items(log, flat->members, flat->member_count);
}

static const TrpClass *find_parent(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    bool is_interface = flat->kind == TRP_FLAT_INTERFACE;
    if (!flat->extends) {
        return trp_class_(registry, is_interface ? TRP_INFO(TrpObject) : TRP_INFO(TrpActor));
    }
    const TrpClass *parent = trp_native_class(registry, flat->extends);
    if (parent && parent->is_interface != is_interface) {
        (void)trp_refuse_declaration(registry, "%s cannot extend %s; %s", flat->name, parent->name,
                                     is_interface ? "an interface extends only interfaces"
                                                  : "name an interface in `implements`");
        return NULL;
    }
    if (parent && parent->kind.levels >= TRP_MAX_NATIVE_DEPTH) {
        (void)trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "%s is past the limit of %d levels of classes", flat->name,
                        TRP_MAX_NATIVE_DEPTH);
        return NULL;
    }
    return parent;
}

/* A descriptor is known for a class's by having a `parent`. Only a class that is not declared yet
 * is asked for it, and these are declared along with their descriptors. */
static const TrpInfo *root_info(void) {
    return TRP_INFO(TrpObject);
}

static bool declare_class(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    const TrpClass *parent = find_parent(registry, flat);
    TrpDeclaredClass *declared = parent ? trp_lasting_new(registry, TrpDeclaredClass, 1) : NULL;
    const char *name = declared ? trp_intern(registry, flat->name) : NULL;
    if (!name) {
        return false;
    }
    *declared = (TrpDeclaredClass){.info = {.name = name,
                                            .kind = TRP_TYPE_OBJECT,
                                            .is_interface = flat->kind == TRP_FLAT_INTERFACE,
                                            .describe = trp_describe_declared_class,
                                            .parent = root_info,
                                            .apply = trp_apply_flat_handler},
                                   .declaration = flat,
                                   .level = parent->kind.levels};
    const TrpInfo *info = &declared->info;
    TrpClass *cls =
        trp_class_declare(registry, name, parent, info, info->is_interface, TRP_NOWHERE);
    return cls && trp_index_add(registry, trp_pointer_key(info), cls);
}

/* Classes get their names first, so that types can refer to them. The registration then describes
 * them, when the types are there for their properties. */
static bool declare_set(TrpRegistry *registry, const void *user) {
    const Set *set = user;
    bool done = true;
    for (size_t i = 0; done && i < set->count; i++) {
        const TrpFlatDeclaration *flat = &set->declarations[i];
        done = check(registry, flat) &&
               (!is_class_or_interface(flat) || declare_class(registry, flat));
    }
    for (size_t i = 0; done && i < set->count; i++) {
        const TrpFlatDeclaration *flat = &set->declarations[i];
        done = is_class_or_interface(flat) || trp_declare_flat_type(registry, flat);
    }
    return done;
}

bool trp_flat_declare(TrpRegistry *registry, const TrpFlatDeclaration *declarations, size_t count) {
    return trp_check_given(NULL, registry) &&
           trp_check_items(&registry->log, declarations, count) &&
           trp_register_built_ins(registry) &&
           trp_register_with(registry, declare_set, &(Set){declarations, count});
}
