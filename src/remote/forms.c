#include "remote/forms.h"

#include "project/input_keys.h"
#include "remote/text.h"
#include "xml/schema.h"

/* Any other attribute holds text. TRP_XML_OTHER stands for every element. */
static const struct {
    TrpElementKind element;
    const char *attributes;
    TrpAttributeKind kind;
} kinds[] = {{TRP_XML_OTHER, "abstract pure transient", TRP_HOLDS_FLAG},
             {TRP_XML_PREFAB, "replicated", TRP_HOLDS_FLAG},
             {TRP_XML_OTHER, "class extends", TRP_HOLDS_CLASS},
             {TRP_XML_IMPLEMENTS, "name", TRP_HOLDS_CLASS},
             {TRP_XML_VAR, "type", TRP_HOLDS_TYPE},
             {TRP_XML_PARAMETER, "type", TRP_HOLDS_TYPE},
             {TRP_XML_FUNCTION, "result", TRP_HOLDS_TYPE},
             {TRP_XML_NODE, "of", TRP_HOLDS_TYPE},
             {TRP_XML_TAG, "name", TRP_HOLDS_TAG},
             {TRP_XML_REDIRECT, "to", TRP_HOLDS_TAG},
             {TRP_XML_INIT_STATE, "after", TRP_HOLDS_STATE},
             {TRP_XML_INIT_STATE, "name", TRP_HOLDS_TAG},
             {TRP_XML_GATE, "state reached", TRP_HOLDS_STATE},
             {TRP_XML_GATE, "property", TRP_HOLDS_PROPERTY},
             {TRP_XML_INPUT, "action", TRP_HOLDS_TAG},
             {TRP_XML_PROJECT, "start", TRP_HOLDS_SCENE}};

TrpAttributeKind trp_attribute_kind(TrpElementKind element, const char *attribute) {
    for (size_t i = 0; i < TRP_COUNT(kinds); i++) {
        if ((kinds[i].element == element || kinds[i].element == TRP_XML_OTHER) &&
            trp_names_include(kinds[i].attributes, attribute)) {
            return kinds[i].kind;
        }
    }
    return TRP_HOLDS_TEXT;
}

static json_t *list_keys(void) {
    json_t *keys = json_array();
    for (size_t i = 0; trp_input_key_name(i); i++) {
        trp_json_add(&keys, json_string(trp_input_key_name(i)));
    }
    return keys;
}

/* The texts that an attribute may have, besides none. NULL unless they are few and fixed. */
static json_t *choices_of(TrpElementKind element, const char *attribute) {
    if (element == TRP_XML_INPUT && trp_text_is(attribute, "key")) {
        return list_keys();
    }
    return element == TRP_XML_VAR && trp_text_is(attribute, "replicated")
               ? json_pack("[ss]", "true", "owner")
           : trp_text_is(attribute, "runs_on")  ? json_pack("[sss]", "server", "owner", "everyone")
           : trp_text_is(attribute, "reliable") ? json_pack("[ss]", "true", "false")
                                                : NULL;
}

#define KIND(name) TRP_KIND_BIT(TRP_XML_##name)

static bool is_content(TrpElementKind kind) {
    return TRP_KIND_BIT(kind) &
           (KIND(SET) | KIND(ITEM) | KIND(ACTOR) | KIND(COMPONENT) | KIND(OVERRIDE) | KIND(REMOVE) |
            KIND(NODE) | KIND(WIRE) | KIND(NOTE) | KIND(SAVE));
}

static bool is_member(TrpElementKind kind) {
    return TRP_KIND_BIT(kind) & (KIND(VAR) | KIND(FUNCTION) | KIND(EVENT) | KIND(DISPATCHER) |
                                 KIND(PARAMETER) | KIND(GRAPH) | KIND(IMPLEMENTS));
}

bool trp_has_form(TrpElementKind kind) {
    return kind < TRP_XML_OTHER && !is_content(kind) && !is_member(kind) &&
           !trp_may_hold(TRP_XML_TOP, kind);
}

/* A class's or a member's name, type and value are changed by methods that follow their uses. */
static bool is_in_form(TrpElementKind kind, const char *attribute) {
    const char *left_out = trp_has_form(kind) || kind == TRP_XML_SCENE
                               ? "version was"
                               : "version was name extends type result value ref hex";
    return attribute && *attribute && !is_content(kind) && !trp_names_include(left_out, attribute);
}

enum { MOST_ATTRIBUTES = TRP_MOST_RANKED + TRP_COUNT(trp_schema->options) };

/* NULL if the form has none at that index, though it may have later ones. */
static const char *field_at(TrpElementKind kind, size_t index) {
    const TrpElementSchema *row = &trp_schema[kind];
    const char *attribute = index < TRP_MOST_RANKED ? row->attributes[index].text
                                                    : row->options[index - TRP_MOST_RANKED];
    return is_in_form(kind, attribute) ? attribute : NULL;
}

static json_t *describe_form(TrpElementKind kind) {
    static const char *const words[] = {"text", "flag",  "class", "type",
                                        "tag",  "state", "scene", "property"};
    json_t *fields = json_array(), *holds = json_array();
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        const char *name = field_at(kind, i);
        if (name) {
            trp_json_add(&fields, json_pack("{ss ss so*}", "name", name, "kind",
                                            words[trp_attribute_kind(kind, name)], "choices",
                                            choices_of(kind, name)));
        }
    }
    for (TrpElementKind child = 0; child < TRP_XML_OTHER; child++) {
        if (trp_has_form(child) && trp_may_hold(kind, child)) {
            trp_json_add(&holds, json_string(trp_schema[child].name.text));
        }
    }
    return json_pack("{so so sb}", "fields", fields, "holds", holds, "ordered",
                     trp_schema[kind].is_ordered);
}

json_t *trp_forms_json(void) {
    json_t *forms = json_object();
    for (TrpElementKind kind = 0; kind < TRP_XML_OTHER; kind++) {
        if (!is_content(kind)) {
            trp_json_put(&forms, trp_schema[kind].name.text, describe_form(kind));
        }
    }
    return forms;
}

json_t *trp_options_json(const TrpElement *element) {
    json_t *options = json_object();
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        const char *name = field_at(element->kind, i);
        const char *text = name ? trp_element_get(element, name) : NULL;
        if (text) {
            trp_json_put(&options, name, json_string(text));
        }
    }
    return options;
}

static bool has_field(TrpElementKind kind, const char *name) {
    bool has = false;
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        has |= trp_text_is(field_at(kind, i), name);
    }
    return has;
}

bool trp_options_set(TrpEditor *editor, TrpDocument *document, TrpElement *element,
                     json_t *options) {
    bool done = element && (!options || json_is_object(options) ||
                            trp_refuse(editor, TRP_BAD_CALL, "options are given as an object"));
    for (void *at = json_object_iter(options); done && at;
         at = json_object_iter_next(options, at)) {
        const char *name = json_object_iter_key(at);
        const char *text = json_string_value(json_object_iter_value(at));
        done = text && has_field(element->kind, name)
                   ? trp_element_set(document, element, name, *text ? text : NULL)
                   : trp_refuse(editor, TRP_BAD_CALL, "a %s has no option '%s' that takes text",
                                element->name, name);
    }
    return done;
}
