/* Changing the type of a variable or of a node's input. */
#include "graph/nodes/kind.h"
#include "remote/refactor/members.h"

#include "remote/history.h"
#include "remote/markup.h"

#include "remote/refactor/addresses.h"
#include "remote/refactor/convert.h"

/* Words for the value, or for the items of a list that do not convert. */
static json_t *describe_value(TrpSurvey *survey, TrpElement *element, const TrpType *from,
                              const TrpType *to) {
    enum { LONGEST = 200 };
    bool is_by_item = from && trp_type_has_items(from) && to && trp_type_has_items(to);
    TrpBuffer text = trp_editor_buffer(survey->editor);
    for (TrpElement *at = element; at && text.length < LONGEST;) {
        const char *value = trp_element_get(at, trp_element_get(at, "ref") ? "ref" : "value");
        bool fits =
            is_by_item && at->parent == element &&
            trp_convert_value(survey, NULL, at, from->item, to->item) == TRP_CONVERTED_WHOLE;
        if (value && !fits) {
            trp_buffer_format(&text, "%s'%.*s'", text.length ? ", " : "", (int)LONGEST, value);
        }
        at = fits ? trp_element_after(at, element) : trp_element_walk(at, element);
    }
    trp_buffer_append_text(&text, text.length ? "" : "the value");
    json_t *words = trp_json_take(&text);
    trp_buffer_free(&text);
    return words;
}

/* `to` may be NULL, if `type` has no such member. */
static void note_kept(TrpSurvey *survey, TrpElement *element, const TrpType *from,
                      const TrpType *to, const char *type, const char *kept_as) {
    json_t *value = describe_value(survey, element, from, to);
    trp_notes_add_on(
        survey->notes, TRP_BAD_VALUE, survey->file, element,
        !value ? NULL
               : json_sprintf("%s of '%s' does not convert to %s; it is kept %s%s%s",
                              json_string_value(value), trp_element_get(element, "name"), type,
                              kept_as ? "as '" : "as it was, until you give it another",
                              kept_as ? kept_as : "", kept_as ? "', which is not used" : ""));
    json_decref(value);
}

/* A graph may be left with an error, so a value that does not convert stays where it is. */
static bool retype_in_graph(TrpSurvey *survey, TrpElement *element, const TrpType *from,
                            const TrpType *to) {
    if (!element || !to || from == to) {
        return true;
    }
    if (trp_convert_value(survey, NULL, element, from, to) != TRP_CONVERTED_WHOLE) {
        note_kept(survey, element, from, to, to->name, NULL);
        return true;
    }
    TrpDocument *document = trp_edit_document(survey->editor, survey->file);
    return document &&
           trp_convert_value(survey, document, element, from, to) == TRP_CONVERTED_WHOLE;
}

bool trp_input_retype(TrpUses *uses, const TrpUse *use, const TrpType *from, const TrpType *to) {
    trp_survey_go_to(&uses->survey, use->file);
    return use->element->kind != TRP_XML_SET ||
           retype_in_graph(&uses->survey, use->element, from, to);
}

bool trp_default_retype(const TrpMember *member, TrpElement *variable, const TrpType *type,
                        TrpNotes *notes) {
    TrpSurvey survey;
    bool done = trp_survey_open(&survey, member->editor, notes);
    if (done && trp_has_value(variable)) {
        trp_survey_go_to(&survey, member->file);
        done = retype_in_graph(&survey, variable,
                               trp_type_if_known(member->editor, trp_element_get(variable, "type")),
                               type);
    }
    trp_survey_close(&survey);
    return done;
}

/* ---- Variables ---- */

typedef struct Retyping {
    TrpUses uses;
    const char *name, *former_type;
    const TrpType *from, *to;
    size_t start; /* of the use that is being converted */
} Retyping;

/* The copy is an override whose name no member can have. Problems lists it, and the details offer
 * to remove it. */
static TrpElement *keep_copy(const Retyping *retyping, TrpDocument *document, TrpElement *element,
                             const char *path) {
    /* A struct's member may come after others, as in "stats.armor". */
    json_t *name =
        json_sprintf("%.*s%s (was %s)%s", (int)retyping->start, trp_element_get(element, "name"),
                     retyping->name, retyping->former_type, path);
    TrpElement *copy = trp_element_add(document, element->parent, "set",
                                       TRP_ATTRIBUTES("name", json_string_value(name)));
    if (copy) {
        trp_copy_value(document, copy, element);
    }
    document->failed |= !name;
    json_decref(name);
    return document->failed ? NULL : trp_put_in_order(document, copy);
}

/* Of the <var>, or of a <set> of the member at that path. */
static bool retype_on_object(Retyping *retyping, TrpElement *element, const char *path) {
    TrpSurvey *survey = &retyping->uses.survey;
    const TrpType *from = trp_type_at(survey, retyping->from, path);
    const TrpType *to = trp_type_at(survey, retyping->to, path);
    TrpConverted outcome =
        to ? trp_convert_value(survey, NULL, element, from, to) : TRP_NOT_CONVERTED;
    TrpDocument *document = trp_edit_document(survey->editor, survey->file);
    const TrpElement *kept = document && outcome != TRP_CONVERTED_WHOLE
                                 ? keep_copy(retyping, document, element, path)
                                 : NULL;
    if (!document || document->failed) {
        return false;
    }
    if (kept) {
        note_kept(survey, element, from, to, retyping->to->name, trp_element_get(kept, "name"));
    }
    if (outcome != TRP_NOT_CONVERTED) {
        trp_convert_value(survey, document, element, from, to);
    } else if (element->kind == TRP_XML_VAR) {
        trp_markup_clear_value(document, element);
    } else {
        trp_element_detach(element);
    }
    return true;
}

/* A `set` node's input has the variable's type, and that of a node such as array_add its item's. */
static bool retype_node(Retyping *retyping, const TrpElement *node, const char *path) {
    TrpSurvey *survey = &retyping->uses.survey;
    const TrpType *from = trp_type_at(survey, retyping->from, path);
    const TrpType *to = trp_type_at(survey, retyping->to, path);
    TrpNodeName names = trp_node_kind(trp_element_get(node, "type"))->names;
    return retype_in_graph(survey, trp_child_with(node, TRP_XML_SET, "name", "value"), from,
                           names == TRP_NAMES_WRITTEN_VARIABLE ? to : NULL) &&
           (!to || !trp_type_has_items(to) ||
            retype_in_graph(survey, trp_child_with(node, TRP_XML_SET, "name", "item"),
                            from && trp_type_has_items(from) ? from->item : NULL, to->item));
}

static bool retype_use(Retyping *retyping, const TrpUse *use) {
    const char *path = trp_use_text(use) + use->length;
    if (use->kind == TRP_USE_OF_VALUE) {
        return true;
    }
    retyping->start = use->start;
    trp_survey_go_to(&retyping->uses.survey, use->file);
    if (use->element->parent->kind == TRP_XML_NODE) {
        return trp_input_retype(&retyping->uses, use, retyping->from, retyping->to);
    }
    return use->element->kind == TRP_XML_NODE  ? retype_node(retyping, use->element, path)
           : use->element->kind == TRP_XML_SET ? retype_on_object(retyping, use->element, path)
                                               : true;
}

bool trp_variable_retype(const TrpMember *member, const TrpType *type, TrpNotes *notes) {
    TrpElement *var = member->element;
    const char *former_type = trp_element_get(var, "type");
    if (trp_text_is(former_type, type->name)) {
        return true;
    }
    Retyping retyping = {.name = trp_element_get(var, "name"),
                         .former_type = former_type ? former_type : "untyped",
                         .from = trp_type_if_known(member->editor, former_type),
                         .to = type};
    bool done = trp_find_uses(&retyping.uses, member, notes);
    bool is_property = var->parent->kind == TRP_XML_PREFAB;
    if (!is_property) {
        done = done && trp_default_retype(member, var, type, notes);
    } else if (done && trp_has_value(var)) {
        trp_survey_go_to(&retyping.uses.survey, member->file);
        done = retype_on_object(&retyping, var, "");
    }
    TRP_EACH_ITEM (use, retyping.uses.list) {
        done = done && retype_use(&retyping, use);
    }
    trp_uses_free(&retyping.uses);
    if (!done || !trp_element_set(member->file->draft->document, var, "type", type->name)) {
        return false;
    }
    trp_edit_publish(member->editor);
    return (!is_property && var->parent->kind != TRP_XML_STRUCT) || trp_variable_unpark(member);
}
