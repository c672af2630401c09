#include "remote/defaults.h"

#include "remote/markup.h"
#include "remote/refactor/survey.h"
#include "remote/values.h"

bool trp_empty_stage_open(TrpStage *stage, TrpEditor *editor) {
    TrpRegistry *registry = trp_catalog_registry(editor);
    *stage =
        (TrpStage){.editor = editor, .world = registry ? trp_world_create_inert(registry) : NULL};
    return stage->world != NULL;
}

void trp_empty_stage_close(TrpStage *stage) {
    trp_world_destroy(stage->world);
}

static json_t *read_value(const TrpStage *empty, const TrpDocument *document,
                          const TrpElement *element, const TrpType *type);

/* A member is named by a path such as "stats.armor". */
static void read_member(const TrpStage *empty, const TrpDocument *document, const TrpElement *set,
                        const TrpType *type, json_t *members) {
    const TrpRegistry *registry = trp_registry(empty->world);
    for (const char *path = trp_element_get(set, "name"); path && type;) {
        size_t length = strcspn(path, ".");
        const TrpProperty *member =
            trp_type_member(type, trp_names_find(&registry->names, path, length));
        if (member && !path[length]) {
            json_object_set_new(members, member->name,
                                read_value(empty, document, set, member->type));
        }
        members = member ? json_object_get(members, member->name) : NULL;
        type = member && path[length] ? member->type : NULL;
        path += length + 1;
    }
}

/* References are taken as they are written. This recurses only as deep as types nest. */
static json_t *read_value(const TrpStage *empty, const TrpDocument *document,
                          const TrpElement *element, const TrpType *type) {
    if (!type->plan_->has_refs) {
        TrpLooseValue value = {empty, type, NULL};
        json_t *json = trp_loose_from_element(&value, document, element, "")
                           ? trp_value_json(empty, type, value.data)
                           : NULL;
        trp_loose_free(&value);
        return json;
    }
    if (trp_type_is(type, TRP_REFERS)) {
        return json_string(trp_element_get(element, "ref") ? trp_element_get(element, "ref") : "");
    }
    json_t *description = trp_type_json(empty, type);
    json_t *json =
        trp_type_has_items(type) ? json_array() : json_incref(json_object_get(description, "zero"));
    json_decref(description);
    TRP_EACH_CHILD_TAG (child, element) {
        if (child->kind == TRP_XML_ITEM && type->kind == TRP_TYPE_MAP &&
            trp_element_get(child, "key")) {
            trp_json_add(
                &json, json_pack("{ss so}", "key", trp_element_get(child, "key"), "value",
                                 read_value(empty, document, child, type->item->members[1]->type)));
        } else if (child->kind == TRP_XML_ITEM && trp_type_has_items(type)) {
            trp_json_add(&json, read_value(empty, document, child, type->item));
        } else if (child->kind == TRP_XML_SET) {
            read_member(empty, document, child, type, json);
        }
    }
    return json;
}

json_t *trp_default_json(const TrpStage *empty, const TrpDocument *document,
                         const TrpElement *variable) {
    TrpEditor *editor = empty->editor;

    const TrpType *type = empty->world && trp_has_value(variable)
                              ? trp_type_if_known(editor, trp_element_get(variable, "type"))
                              : NULL;
    json_t *outer = editor->sink;
    editor->sink = NULL;
    json_t *value = type ? read_value(empty, document, variable, type) : NULL;
    editor->sink = outer;
    return value;
}

bool trp_default_set(TrpEditor *editor, TrpDocument *document, TrpElement *variable,
                     const json_t *value) {
    trp_markup_clear_value(document, variable);
    if (json_is_null(value)) {
        return true;
    }
    TrpStage empty;
    const char *name = trp_element_get(variable, "name"), *type = trp_element_get(variable, "type");
    TrpLooseValue read = {&empty, NULL, NULL};
    read.type =
        trp_empty_stage_open(&empty, editor)
            ? trp_type_named(trp_registry(empty.world), type ? type : "", TRP_ERROR, TRP_NOWHERE)
            : NULL;
    bool done = read.type && trp_json_into_element(document, variable, read.type, value) &&
                (read.type->plan_->has_refs ||
                 trp_loose_from_element(&read, document, variable, name ? name : ""));
    trp_loose_free(&read);
    trp_empty_stage_close(&empty);
    return done;
}
