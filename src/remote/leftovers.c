#include "remote/leftovers.h"

#include "remote/markup.h"
#include "remote/text.h"

/* A search through the object's own element, and then its overrides. */
typedef struct Search {
    const TrpStage *stage;
    const TrpObject *object;
    const TrpPart *part;
    const TrpEdit *next_edit;
    TrpElement *next; /* found ahead, so that the one before may be detached */
} Search;

static Search start_search(const TrpStage *stage, const TrpObject *object) {
    const TrpPart *part = stage->file ? trp_part_of(&stage->tree, object) : NULL;
    return (Search){stage, object, part, part ? part->edits : NULL,
                    part && part->element ? part->element->first_child : NULL};
}

static bool is_leftover(const Search *search, const TrpElement *element) {
    const TrpClass *cls = search->object->kind_->cls;
    if (element->kind == TRP_XML_SET) {
        return trp_element_get(element, "name") &&
               trp_set_offset(cls->kind.registry, element, cls, &cls->layout) == TRP_NO_OFFSET;
    }
    bool is_about_part = element->kind == TRP_XML_OVERRIDE || element->kind == TRP_XML_REMOVE;
    const char *target = is_about_part ? trp_element_get(element, "target") : NULL;
    return target && element->parent == search->part->element &&
           element->parent->kind != TRP_XML_COMPONENT &&
           trp_baked_find(search->stage->baked, search->object->node_, target) == TRP_NO_NODE;
}

static TrpElement *next_leftover(Search *search) {
    while (search->next || search->next_edit) {
        TrpElement *element = trp_element_skip_to_tag(search->next);
        search->next = element ? trp_element_skip_to_tag(element->next) : NULL;
        if (element && is_leftover(search, element)) {
            return element;
        }
        if (!element && search->next_edit) {
            search->next = search->next_edit->element->first_child;
            search->next_edit = search->next_edit->next;
        }
    }
    return NULL;
}

static json_t *describe(const TrpElement *element) {
    if (element->kind != TRP_XML_SET) {
        return json_pack("{ss}", "target", trp_element_get(element, "target"));
    }
    const char *value = trp_element_get(element, "value");
    return json_pack("{ss ss*}", "property", trp_element_get(element, "name"), "value",
                     value ? value : trp_element_get(element, "ref"));
}

json_t *trp_leftovers_json(const TrpStage *stage, const TrpObject *object) {
    json_t *leftovers = json_array();
    Search search = start_search(stage, object);
    for (const TrpElement *element; (element = next_leftover(&search)) != NULL;) {
        trp_json_add(&leftovers, describe(element));
    }
    return leftovers;
}

bool trp_leftovers_remove(const TrpStage *stage, const TrpObject *object, const char *name,
                          bool is_part) {
    bool found = false;
    Search search = start_search(stage, object);
    for (TrpElement *element; (element = next_leftover(&search)) != NULL;) {
        if (is_part == (element->kind != TRP_XML_SET) &&
            trp_text_is(trp_element_get(element, is_part ? "target" : "name"), name)) {
            trp_markup_remove(element);
            found = true;
        }
    }
    return found;
}

static bool is_unknown(TrpEditor *editor, const TrpType *type, const char *text) {
    uint64_t value[2];
    json_t *outer = editor->sink;
    editor->sink = NULL;
    bool is = text &&
              (type->kind == TRP_TYPE_ENUM || type->kind == TRP_TYPE_CLASS ||
               type->kind == TRP_TYPE_TAG) &&
              trp_value_parse(editor->catalog.registry, (TrpStore){0}, type, text, value, "",
                              TRP_NOWHERE) == TRP_PARSED_UNKNOWN;
    editor->sink = outer;
    return is;
}

json_t *trp_unknown_names_json(TrpEditor *editor, const TrpType *type, const TrpElement *set) {
    bool is_list = trp_type_has_items(type);
    TrpBuffer names = trp_editor_buffer(editor);
    for (const TrpElement *at = set && is_list ? set->first_child : set; at;
         at = is_list ? at->next : NULL) {
        const char *text = trp_element_get(at, "value");
        if (is_unknown(editor, is_list ? type->item : type, text)) {
            trp_buffer_format(&names, "%s%s", names.length ? ", " : "", text);
        }
    }
    json_t *json = names.length ? trp_json_take(&names) : NULL;
    trp_buffer_free(&names);
    return json;
}
