#include "project/graph_file.h"

#include "project/graph_read.h"
#include "project/markup.h"

enum { MOST_PARAMETERS = 64 };

static TrpLocation location_of(const TrpProjectFile *file, const TrpElement *element) {
    return trp_element_location(file->document, element);
}

/* ---- Functions, events and dispatchers ---- */

typedef struct Signature {
    TrpParameter parameters[MOST_PARAMETERS];
    size_t count;
    bool is_known; /* all its types are here; if not, there was a warning */
} Signature;

static bool read_type(const TrpProjectFile *file, const TrpElement *element, const char *name,
                      const TrpType **type, Signature *signature) {
    bool done = trp_read_type(file->cls->kind.registry, name, location_of(file, element), type);
    signature->is_known &= *type != NULL;
    return done;
}

static bool read_parameter(const TrpProjectFile *file, const TrpElement *element,
                           Signature *signature) {
    const TrpDocument *document = file->document;
    trp_check_own_attributes(document, element);
    const char *name = trp_require_attribute(document, element, "name");
    const char *type = trp_require_attribute(document, element, "type");
    if (!name || !type) {
        return false;
    }
    if (!trp_is_plain_name(name)) {
        return trp_error_at(document, element, TRP_BAD_DECLARATION,
                            "'%s' cannot be a name; use letters, digits, _ and -", name);
    }
    for (size_t i = 0; i < signature->count; i++) {
        if (strcmp(signature->parameters[i].name, name) == 0) {
            return trp_error_at(document, element, TRP_DUPLICATE_NAME,
                                "there is already a parameter '%s'; choose another name", name);
        }
    }
    if (signature->count == MOST_PARAMETERS) {
        return trp_error_at(document, element, TRP_LIMIT_EXCEEDED,
                            "this is past the limit of %d parameters", MOST_PARAMETERS);
    }
    TrpParameter *parameter = &signature->parameters[signature->count++];
    *parameter = (TrpParameter){name, .was = trp_element_get(element, "was")};
    return read_type(file, element, type, &parameter->type, signature);
}

/* Leaves the function without parameters, not even an empty list, if a type is not here. */
static bool read_function(const TrpProjectFile *file, const TrpElement *element,
                          TrpFunction *function) {
    TrpRegistry *registry = file->cls->kind.registry;
    const TrpDocument *document = file->document;
    bool is_function = element->kind == TRP_XML_FUNCTION;
    trp_check_own_attributes(document, element);
    *function = (TrpFunction){.name = trp_require_attribute(document, element, "name"),
                              .was = trp_element_get(element, "was")};
    Signature signature = {.is_known = true};
    const char *result_name = is_function ? trp_element_get(element, "result") : NULL;
    const TrpType *result = NULL;
    bool done =
        function->name &&
        (!is_function || trp_read_flag(registry, document, element, "pure", &function->pure)) &&
        (!result_name || read_type(file, element, result_name, &result, &signature));
    if (done && function->pure && !result_name) {
        done = trp_error_at(document, element, TRP_BAD_SIGNATURE,
                            "a pure function needs a result=\"type\"");
    }
    for (const TrpElement *child = element->first_child; done && child; child = child->next) {
        if (child->kind == TRP_XML_PARAMETER) {
            done = read_parameter(file, child, &signature);
        } else {
            trp_warn_of_markup(document, child);
        }
    }
    return done &&
           (!signature.is_known || trp_function_lay_out(registry, function, signature.parameters,
                                                        signature.count, result));
}

static bool declare_dispatcher(const TrpProjectFile *file, const TrpElement *element,
                               TrpFunction signature) {
    TrpRegistry *registry = file->cls->kind.registry;
    TrpBuffer name = {.allocator = registry->allocator};
    trp_buffer_format(&name, "%s.%s", file->cls->name, signature.name);
    TrpProperty property = {.name = signature.name,
                            .type = !name.failed || trp_out_of_memory(&registry->log)
                                        ? trp_type_event(registry, name.data, signature)
                                        : NULL,
                            .was = signature.was,
                            .min = -HUGE_VAL,
                            .max = HUGE_VAL};
    trp_buffer_free(&name);
    return property.type && trp_class_add_property(file->cls, property, location_of(file, element));
}

static bool declare_function(const TrpProjectFile *file, const TrpElement *element) {
    TrpFunction function;
    TrpLocation location = location_of(file, element);
    bool done = read_function(file, element, &function);
    if (!done || !function.parameters) {
        return done;
    }
    if (element->kind == TRP_XML_DISPATCHER) {
        return declare_dispatcher(file, element, function);
    }
    if (file->cls->is_interface) {
        function.overridable = true;
        return trp_class_add_function(file->cls, function, location) != NULL;
    }
    return trp_graph_declare_function(file->cls, function, element->kind == TRP_XML_EVENT,
                                      location);
}

/* ---- Interfaces ---- */

bool trp_interface_describe(TrpProjectFile *file) {
    const TrpElement *root = trp_document_root(file->document);
    bool done = true;
    trp_check_attributes(file->document, root, TRP_ATTRIBUTES("name", "extends", "version", "was"));
    for (const TrpElement *child = root->first_child; child; child = child->next) {
        if (child->kind == TRP_XML_FUNCTION) {
            done &= declare_function(file, child);
        } else {
            trp_warn_of_markup(file->document, child);
        }
    }
    return done;
}

static bool declare_implements(const TrpProjectFile *file, const TrpElement *element) {
    const TrpDocument *document = file->document;
    TrpRegistry *registry = file->cls->kind.registry;
    trp_check_attributes(document, element, TRP_ATTRIBUTES("name"));
    const char *name = trp_require_attribute(document, element, "name");
    const TrpClass *interface = trp_class_find(registry, name);
    if (name && !interface) {
        TrpSuggestion suggestion = trp_suggest_class(registry, name);
        trp_warning_at(document, element, TRP_UNKNOWN_CLASS,
                       "there is no interface '%s', so %s does not implement it%s", name,
                       file->cls->name, suggestion.hint);
        return true;
    }
    if (interface && !interface->is_interface) {
        return trp_error_at(document, element, TRP_WRONG_CLASS,
                            "%s is a class, not an interface; use extends", name);
    }
    /* One that is still open has failed, and said why. */
    return interface && interface->stage == TRP_CLASS_CLOSED &&
           trp_class_add_interface(file->cls, interface);
}

/* ---- Graphs ---- */

/* A graph's problems are reported when it is compiled. */
static void pass_on_lack_of_memory(void *user, const TrpDiagnostic *diagnostic) {
    *(bool *)user |= diagnostic->code == TRP_OUT_OF_MEMORY;
}

bool trp_prefab_declare_graph(TrpProjectFile *file) {
    const TrpElement *root = trp_document_root(file->document);
    bool done = true, ran_out = false;
    TRP_EACH_CHILD_TAG (child, root) {
        if (child->kind == TRP_XML_IMPLEMENTS) {
            done &= declare_implements(file, child);
        }
    }
    TRP_EACH_CHILD_TAG (child, root) {
        if (child->kind == TRP_XML_FUNCTION || child->kind == TRP_XML_EVENT ||
            child->kind == TRP_XML_DISPATCHER) {
            done &= declare_function(file, child);
        }
    }
    TrpGraphReader reader;
    trp_graph_reader_start(&reader, file->document);
    reader.document.options.log = (TrpLog){pass_on_lack_of_memory, &ran_out};
    trp_graphs_read(&reader);
    done = done && (!ran_out || trp_out_of_memory(&file->document->options.log)) &&
           trp_graph_declare(file->cls, &reader.source);
    trp_graph_reader_free(&reader);
    return done;
}

/* Without its base class a graph cannot be checked, and the rest of the prefab should still load.
 */
bool trp_prefab_compile_graph(TrpProjectFile *file) {
    TrpGraphReader reader;
    trp_graph_reader_start(&reader, file->document);
    bool done = trp_graphs_read(&reader);
    if (done && file->base_is_unknown && reader.source.graphs.count) {
        trp_warning(&file->document->options.log, TRP_UNKNOWN_CLASS,
                    reader.source.graphs.items[0].location,
                    "the base class of %s is missing, so its graphs do not run", file->cls->name);
    } else if (done) {
        done = trp_graph_compile(file->cls, &reader.source);
    }
    trp_graph_reader_free(&reader);
    return done;
}
