/* Declaring a set of structs and enums, each after the types that it contains. */
#include "definition/literal.h"
#include "prefab/prefab.h"
#include "reflect/built_in_names.h"
#include "reflect/defined_types.h"
#include "reflect/replication.h"

/* A `make` node has a pin for each field, and a `switch` one for each member. */
enum { MOST_MEMBERS = 1000 };

/* A struct whose fields' types are being declared. */
typedef struct Step {
    TrpDefined *defined;
    uint32_t field; /* that the walk has come to */
} Step;

typedef struct Declaring {
    TrpRegistry *registry;
    TrpMap by_name; /* by the hash of a name, or else of a former one */
    TRP_ARRAY(Step) path;
    TrpDefinedList *declared;
    TrpAllocator scratch;
} Declaring;

/* ---- One type ---- */

static TrpTypeSource source_of(TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    return (TrpTypeSource){definition->name, definition->was, defined, definition->location};
}

/* `names` has the type's earlier members. */
static bool check_member(Declaring *declaring, TrpMap *names, const char *name,
                         TrpLocation location) {
    const TrpLog *log = &declaring->registry->log;
    TrpMapEntry *entry = trp_map_add(&declaring->scratch, names, trp_hash(name, strlen(name), 0));
    if (!entry) {
        return trp_out_of_memory(log);
    }
    if (!trp_is_plain_name(name)) {
        return trp_error(log, TRP_BAD_DECLARATION, location,
                         "'%s' cannot be a name; use letters, digits, _ and -", name);
    }
    return !entry->number++ || trp_error(log, TRP_DUPLICATE_NAME, location,
                                         "there is already a '%s'; choose another name", name);
}

static const TrpType *declare_enum(Declaring *declaring, TrpDefined *defined) {
    uint32_t count = defined->definition.members.count;
    TrpEnumMember *members = trp_allocate(&declaring->scratch, count + 1, sizeof *members);
    TrpMap names = {0};
    bool done = members || trp_out_of_memory(&declaring->registry->log);
    for (uint32_t i = 0; done && i < count; i++) {
        const TrpMemberDefinition *member = &defined->definition.members.items[i];
        members[i] = (TrpEnumMember){member->name, i, member->was};
        done = check_member(declaring, &names, member->name, member->location);
    }
    return done ? trp_define_enum(declaring->registry, source_of(defined), members, count) : NULL;
}

/* A field whose type is not here is left out, as a prefab's variable is. */
static const TrpType *declare_struct(Declaring *declaring, TrpDefined *defined) {
    TrpRegistry *registry = declaring->registry;
    uint32_t count = 0;
    TrpProperty *fields =
        trp_allocate(&declaring->scratch, defined->definition.variables.count + 1, sizeof *fields);
    TrpMap names = {0};
    bool done = fields || trp_out_of_memory(&registry->log);
    TRP_EACH_ITEM (variable, defined->definition.variables) {
        done = done && check_member(declaring, &names, variable->name, variable->location) &&
               trp_variable_describe(registry, variable, &fields[count]) &&
               (!fields[count].type ||
                trp_check_property_marks(&registry->log, defined->definition.name, true,
                                         &fields[count], variable->location));
        count += done && fields[count].type;
    }
    return done ? trp_define_struct(registry, source_of(defined), fields, count) : NULL;
}

static bool declare_type(Declaring *declaring, TrpDefined *defined) {
    const TrpDefinition *definition = &defined->definition;
    TrpRegistry *registry = declaring->registry;
    if (definition->variables.count + definition->members.count > MOST_MEMBERS) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, definition->location,
                         "%s is past the limit of %d members", definition->name, MOST_MEMBERS);
    }
    return trp_problems_report(defined->member_problems, &registry->log) &&
           trp_check_former_names(registry, definition) &&
           (defined->type = (definition->is_enum ? declare_enum
                                                 : declare_struct)(declaring, defined)) != NULL &&
           (trp_list_push(&registry->allocator, declaring->declared, defined) ||
            trp_out_of_memory(&registry->log));
}

/* ---- The order ---- */

/* The first type of this set that a type's name mentions, and that is not declared yet. A class's
 * name has a colon before it. */
static TrpDefined *first_undeclared(const Declaring *declaring, const char *name) {
    static const char separators[] = "(),[] ";
    for (size_t length; *(name += strspn(name, separators)); name += length) {
        length = strcspn(name, separators);
        TrpDefined *defined = name[length] == '('
                                  ? NULL
                                  : trp_map_pointer(&declaring->by_name, trp_hash(name, length, 0));
        if (defined && !defined->type) {
            return defined;
        }
    }
    return NULL;
}

static const TrpVariable *field_at(const Step *step) {
    return &step->defined->definition.variables.items[step->field];
}

/* Says nothing unless `start` is on the path. Otherwise it has failed, and said why. */
static bool report_loop(const Declaring *declaring, const TrpDefined *start) {
    TrpBuffer loop = {.allocator = declaring->scratch};
    const Step *last = NULL;
    TRP_EACH_ITEM (step, declaring->path) {
        if (last || step->defined == start) {
            last = step;
            trp_buffer_format(&loop, "%s.%s holds ", step->defined->definition.name,
                              field_at(step)->name);
        }
    }
    return last && trp_error(&declaring->registry->log, TRP_CYCLE, field_at(last)->location,
                             "a struct cannot contain itself: %s%s; make it a prefab, and use "
                             "references",
                             trp_buffer_text(&loop), start->definition.name);
}

/* After a failure the types stay marked, so that those that contain them fail without a word. */
static bool declare_with_contents(Declaring *declaring, TrpDefined *next) {
    declaring->path.count = 0;
    while (next || declaring->path.count) {
        if (next && next->is_climbing) {
            return report_loop(declaring, next);
        }
        if (next && !trp_list_push(&declaring->scratch, &declaring->path, ((Step){next, 0}))) {
            return trp_out_of_memory(&declaring->registry->log);
        }
        Step *step = &declaring->path.items[declaring->path.count - 1];
        step->defined->is_climbing = true;
        next = NULL;
        while (step->field < step->defined->definition.variables.count &&
               !(next = first_undeclared(declaring, field_at(step)->type))) {
            step->field++;
        }
        if (!next && !declare_type(declaring, step->defined)) {
            return false;
        }
        declaring->path.count -= !next;
    }
    return true;
}

/* A former name never hides a present one. */
static bool index_names(Declaring *declaring, TrpDefined *defined) {
    const char *name = defined->definition.name, *was = defined->definition.was;
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        const char *word = trp_intern_part(declaring->registry, was, length);
        uint64_t key = trp_hash(was, length, 0);
        if (!word ||
            (!trp_type_name_is_taken(declaring->registry, word) &&
             !trp_map_find(&declaring->by_name, key) &&
             !trp_map_set_pointer(&declaring->scratch, &declaring->by_name, key, defined))) {
            return false;
        }
    }
    return trp_map_set_pointer(&declaring->scratch, &declaring->by_name,
                               trp_hash(name, strlen(name), 0), defined);
}

bool trp_types_declare(TrpRegistry *registry, const TrpDefinedList *list,
                       TrpDefinedList *declared) {
    TrpArena arena = {.allocator = registry->allocator};
    Declaring declaring = {registry, .declared = declared, .scratch = trp_arena_allocator(&arena)};
    bool is_indexed = true;
    TRP_EACH_ITEM (defined, *list) {
        is_indexed =
            is_indexed && (index_names(&declaring, *defined) || trp_out_of_memory(&registry->log));
    }
    bool done = is_indexed;
    TRP_EACH_ITEM (defined, *list) {
        done &= is_indexed && ((*defined)->type || declare_with_contents(&declaring, *defined));
    }
    trp_arena_free(&arena);
    return done;
}

/* ---- Defaults ---- */

bool trp_struct_read_defaults(TrpRegistry *registry, TrpDefined *defined) {
    const TrpType *type = defined->type;
    TrpLiteralReader reader = {registry, .store = {&registry->until_reload, &registry->names}};
    void *defaults = trp_until_reload(registry, 1, type->size, type->alignment);
    if (!defaults ||
        !(trp_value_start_in(reader.store, type, defaults) || trp_out_of_memory(&registry->log))) {
        return false;
    }
    bool done = true;
    uint32_t index = 0;
    TRP_EACH_ITEM (variable, defined->definition.variables) {
        const TrpProperty *field = index < type->count ? type->members[index] : NULL;
        if (field && strcmp(field->name, variable->name) == 0) {
            index++;
            done &= !trp_literal_is_given(&variable->value) ||
                    trp_literal_assign(&reader, &variable->value,
                                       (TrpPath){field, field, field->offset}, defaults);
        }
    }
    trp_type_set_declaration(type, (TrpTypeDeclaration){defined, defaults});
    return done;
}
