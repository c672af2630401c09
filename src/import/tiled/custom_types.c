/* The classes and enums of a .tiled-project. Tiled saves only the values that differ from a class's
 * defaults, so a map cannot be read whole without them. */
#include "base/number.h"
#include "import/paths.h"
#include "import/tiled/map.h"
#include "reflect/registry.h"
#include "xml/tree.h"

static uint64_t type_key(const char *name, const char *user) {
    return trp_hash(name, strlen(name), trp_hash(user, strlen(user), 0));
}

static SourceNode find_type(const Importer *importer, const char *name, const char *user) {
    const SourceNode *type =
        name ? trp_map_pointer(&importer->map->projects.types, type_key(name, user)) : NULL;
    return type ? *type : (SourceNode){0};
}

static void add_type(Importer *importer, SourceNode type, const char *user) {
    const char *name = source_get(type, "name");
    if (!name || !user || find_type(importer, name, user).element) {
        return;
    }
    SourceNode *kept = trp_arena_new(&importer->arena, SourceNode, 1);
    if (importer_memory(importer, kept && trp_map_set_pointer(&importer->lasting,
                                                              &importer->map->projects.types,
                                                              type_key(name, user), kept))) {
        *kept = type;
    }
}

/* In the XML of object types, the properties stand directly in their type. */
static SourceNode members_of(SourceNode type) {
    return source_is(source_first(type), "property") ? type : source_child(type, "properties");
}

/* Before Tiled 1.9, objects had types of their own, in a file that the project names. */
static void read_object_types(Importer *importer, SourceNode types) {
    SOURCE_EACH(importer, type, types) {
        add_type(importer, type, "object");
        add_type(importer, type, "tile");
        SOURCE_EACH(importer, member, members_of(type)) {
            const char *value = source_get(member, "default");
            importer->prefab->failed |=
                value && !trp_element_set(types.file->document, (TrpElement *)member.element,
                                          "value", value);
        }
    }
}

void trp_tiled_read_types(Importer *importer, SourceNode project) {
    TiledProjects *projects = &importer->map->projects;
    if (projects->current == project.file) {
        return;
    }
    projects->current = project.file;
    projects->types = (TrpMap){0};
    SOURCE_EACH(importer, type, project) {
        if (!source_is(type, "type")) {
            continue;
        }
        SOURCE_EACH(importer, use, type) {
            add_type(importer, type, source_is(use, "use") ? source_get(use, "value") : NULL);
        }
        /* An enum says nothing of its use, nor does a class before Tiled 1.9. */
        if (!source_child(type, "use").element) {
            add_type(importer, type, "property");
        }
    }
    SourceNode object_types = trp_tiled_open(importer, project, "objectTypesFile", "objecttypes");
    read_object_types(importer, object_types);
    trp_tiled_complete(importer, project.file);
    trp_tiled_complete(importer, object_types.file);
}

SourceNode trp_tiled_defaults(Importer *importer, const char *class_name, const char *user) {
    SourceNode members = members_of(find_type(importer, class_name, user));
    trp_importer_repeat(importer, members, trp_source_weigh(members));
    return members;
}

/* One file that is being completed. */
typedef struct Completion {
    Importer *importer;
    SourceFile *file;
    TrpBuffer to_project; /* from that file's folder to the project's; empty until it is needed */
} Completion;

static void set(Completion *completion, TrpElement *element, const char *name, const char *text) {
    completion->importer->prefab->failed |=
        !trp_element_set(completion->file->document, element, name, text);
}

/* A file in a default is named from the project's folder. */
static void rebase_path(Completion *completion, TrpElement *property) {
    Importer *importer = completion->importer;
    TrpBuffer *way = &completion->to_project;
    const char *path = trp_element_get(property, "value");
    if (!way->length &&
        !trp_import_relative_path(way, importer->map->projects.current->document->path,
                                  completion->file->document->path,
                                  &(TrpImportOptions){.files = importer->options->files})) {
        (void)importer_fail(importer);
    } else if (path) {
        TrpBuffer folder = importer_buffer(importer);
        trp_path_folder(&folder, way->data);
        SourceFile project = {.folder = importer_text(importer, &folder)};
        set(completion, property, "value",
            trp_source_path(importer, (SourceNode){&project, property}, path));
        trp_buffer_free(&folder);
    }
}

static bool check_depth(Completion *completion, const TrpElement *value) {
    enum { DEEPEST = 128 }; /* elements, of which a member takes two */
    size_t depth = 0;
    for (const TrpElement *at = value;
         trp_names_include("property properties item", at->name) && depth <= DEEPEST;
         at = at->parent) {
        depth++;
    }
    return depth <= DEEPEST || importer_refuse(completion->importer, TRP_LIMIT_EXCEEDED,
                                               ((SourceNode){completion->file, value}),
                                               "the class '%.100s' holds itself, or lies more than "
                                               "%d classes deep; mend it in Tiled's project",
                                               trp_element_get(value, "propertytype"), DEEPEST / 2);
}

static void add_default(Completion *completion, TrpElement *value, SourceNode member) {
    /* An entry in the prefab is this many times as long as its property. */
    enum { GROWTH = 4 };
    Importer *importer = completion->importer;
    TrpDocument *document = completion->file->document;
    trp_importer_repeat(importer, (SourceNode){completion->file, value},
                        GROWTH * trp_source_weigh(member));
    if (!importer_ok(importer) || !check_depth(completion, value)) {
        return;
    }
    TrpElement *members = trp_element_child(value, "properties");
    members = members ? members : trp_element_add(document, value, "properties", NULL);
    TrpElement *copy = trp_element_add_copy(document, members, member.element);
    importer->prefab->failed |= !copy;
    for (TrpElement *at = copy; at; at = trp_element_walk(at, copy)) {
        at->line = value->line;
        at->column = value->column;
        if (source_has((SourceNode){completion->file, at}, "type", "file")) {
            rebase_path(completion, at);
        }
    }
}

/* JSON gives a member no type, so one that was only guessed gives way to the declared one. */
static void adopt_type(Completion *completion, TrpElement *own, SourceNode member) {
    const char *guess = trp_element_get(own, "type"), *declared = source_get(member, "type");
    guess = guess ? guess : "string";
    const char *could_be = strcmp(guess, "string") == 0 ? "string color file"
                           : strcmp(guess, "int") == 0  ? "int float object"
                                                        : guess;
    if (trp_names_include(could_be, declared ? declared : "string")) {
        set(completion, own, "type", declared);
        if (!trp_element_get(own, "propertytype")) {
            set(completion, own, "propertytype", source_get(member, "propertytype"));
        }
    }
}

static uint64_t name_key(SourceNode property) {
    const char *name = source_get(property, "name");
    return type_key(name ? name : "", "");
}

static void complete_class(Completion *completion, TrpElement *value, SourceNode type) {
    Importer *importer = completion->importer;
    const TrpAllocator *allocator = &importer->options->files.allocator;
    TrpMap given = {0};
    SOURCE_EACH(importer, own, source_child((SourceNode){completion->file, value}, "properties")) {
        importer_memory(importer,
                        trp_map_set_pointer(allocator, &given, name_key(own), (void *)own.element));
    }
    SOURCE_EACH(importer, member, members_of(type)) {
        TrpElement *own = trp_map_pointer(&given, name_key(member));
        if (own) {
            adopt_type(completion, own, member);
        } else {
            add_default(completion, value, member);
        }
    }
    trp_map_free(allocator, &given);
}

/* Notes the `members` that an enum's number stands for, since Troupe's enums go by name. */
static void name_members(Completion *completion, TrpElement *value, SourceNode type) {
    Importer *importer = completion->importer;
    const char *text = trp_element_get(value, "value");
    bool are_flags = source_has(type, "valuesAsFlags", "1");
    uint64_t rest = 0, index = 0;
    if (!text || !trp_uint_read(text, &rest)) {
        return;
    }
    TrpBuffer names = importer_buffer(importer);
    SOURCE_EACH(importer, member, type) {
        const char *name = source_get(member, "value");
        if (name && (are_flags ? rest & 1 : rest == index)) {
            trp_buffer_format(&names, "%s%s", names.length ? "," : "", name);
        }
        if (are_flags ? !(rest >>= 1) : rest == index++) {
            set(completion, value, "members", importer_text(importer, &names));
            break;
        }
    }
    trp_buffer_free(&names);
}

void trp_tiled_complete(Importer *importer, SourceFile *file) {
    if (!file || file->weight) {
        return;
    }
    Completion completion = {importer, file, importer_buffer(importer)};
    TrpElement *top = file->document->top;
    /* The walk goes on into the members that it adds. */
    for (TrpElement *at = top; at && importer->map->projects.current && importer_ok(importer);
         at = trp_element_walk(at, top)) {
        SourceNode value = {file, at};
        SourceNode type = find_type(importer, source_get(value, "propertytype"), "property");
        if (type.element && source_has(value, "type", "class")) {
            complete_class(&completion, at, type);
        } else if (type.element && source_has(value, "type", "int")) {
            name_members(&completion, at, type);
        }
    }
    trp_buffer_free(&completion.to_project);
    file->weight = trp_source_weigh((SourceNode){file, top});
}
