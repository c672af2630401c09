/* JSON values as custom properties. */
#include "base/report.h"
#include "import/prefab.h"
#include "import/source/json.h"
#include "xml/tree.h"

#include <math.h>

/* An element that still needs its value. */
typedef struct Waiting {
    TrpElement *element;
    json_t *value;
} Waiting;

typedef struct Converter {
    TrpDocument *document;
    bool typed_lists;
    TRP_ARRAY(Waiting) waiting;
    TrpBuffer text;
} Converter;

static void check_memory(Converter *converter, bool enough) {
    if (!enough && !converter->document->failed) {
        (void)trp_edit_error(converter->document, TRP_OUT_OF_MEMORY, "out of memory");
    }
}

static void wait_for(Converter *converter, TrpElement *element, json_t *value) {
    Waiting waiting = {element, value};
    check_memory(converter, !element || trp_list_push(&converter->document->options.allocator,
                                                      &converter->waiting, waiting));
}

static TrpElement *add_child(TrpDocument *document, TrpElement *parent, const char *tag) {
    TrpElement *child = trp_element_add(document, parent, tag, NULL);
    if (child && parent) {
        child->line = parent->line;
        child->column = parent->column;
    }
    return child;
}

TrpElement *trp_json_add_property(TrpDocument *document, TrpElement *properties, const char *name) {
    TrpElement *property = add_child(document, properties, "property");
    if (name) {
        trp_import_set_name(document, property, name);
    }
    return property;
}

void trp_json_copy_type(TrpDocument *document, TrpElement *property, const json_t *typed) {
    /* Maps spell it in one way, and projects in the other. */
    const json_t *custom = json_object_get(typed, "propertytype");
    custom = custom ? custom : json_object_get(typed, "propertyType");
    const char *type = json_string_value(json_object_get(typed, "type"));
    trp_element_set(document, property, "type", type && *type ? type : NULL);
    trp_element_set(document, property, "propertytype", json_string_value(custom));
}

static const char *guess_type(const json_t *value) {
    double number = json_number_value(value);
    return json_is_object(value)     ? "class"
           : json_is_array(value)    ? "list"
           : json_is_boolean(value)  ? "bool"
           : !json_is_number(value)  ? "string"
           : number == trunc(number) ? "int"
                                     : "float";
}

static void add_members(Converter *converter, TrpElement *property, json_t *object) {
    TrpDocument *document = converter->document;
    TrpElement *members =
        json_object_size(object) ? add_child(document, property, "properties") : NULL;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        if (!json_is_null(value)) {
            wait_for(converter, trp_json_add_property(document, members, json_object_iter_key(at)),
                     value);
        }
    }
}

static void add_items(Converter *converter, TrpElement *list, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *value = json_array_get(array, i);
        TrpElement *item = add_child(converter->document, list, "item");
        if (converter->typed_lists && json_is_string(json_object_get(value, "type")) &&
            json_object_get(value, "value")) {
            trp_json_copy_type(converter->document, item, value);
            value = json_object_get(value, "value");
        }
        wait_for(converter, item, value);
    }
}

static void convert(Converter *converter, TrpElement *element, json_t *value) {
    TrpDocument *document = converter->document;
    const char *guess = guess_type(value), *given = trp_element_get(element, "type");
    const char *type = given ? given : guess;
    bool is_class = strcmp(type, "class") == 0, is_list = strcmp(type, "list") == 0;
    if (value && !json_is_null(value) &&
        (is_class != json_is_object(value) || is_list != json_is_array(value))) {
        document->failed = true;
        trp_report(
            &document->options.log, TRP_ERROR, TRP_BAD_IMPORT,
            trp_element_location(document, element),
            "this property's type is %.100s, but its value is of the type %s; correct one of them",
            type, guess);
        return;
    }
    /* As in Tiled's XML, a string does not say its type. */
    trp_element_set(document, element, "type", strcmp(type, "string") == 0 ? NULL : type);
    if (is_class) {
        add_members(converter, element, value);
    } else if (is_list) {
        add_items(converter, element, value);
    } else if (json_is_boolean(value)) {
        trp_element_set(document, element, "value", json_is_true(value) ? "true" : "false");
    } else {
        trp_buffer_truncate(&converter->text, 0);
        trp_json_append(&converter->text, value);
        check_memory(converter, !converter->text.failed);
        trp_element_set_string(document, element, trp_buffer_text(&converter->text));
    }
}

void trp_json_set_property(TrpDocument *document, TrpElement *property, json_t *value,
                           bool typed_lists) {
    Converter converter = {document, typed_lists, .text.allocator = document->options.allocator};
    wait_for(&converter, property, value);
    while (converter.waiting.count && !document->failed) {
        Waiting next = converter.waiting.items[--converter.waiting.count];
        convert(&converter, next.element, next.value);
    }
    trp_list_free(&document->options.allocator, &converter.waiting);
    trp_buffer_free(&converter.text);
}
