/* Changing the parameters and the result of a function, an event or a dispatcher. */
#include "remote/refactor/members.h"

#include "remote/defaults.h"
#include "remote/forms.h"
#include "remote/history.h"
#include "remote/markup.h"
#include "remote/refactor/addresses.h"
#include "remote/refactor/names.h"

bool trp_drop_pin_use(TrpNotes *notes, const TrpUse *use) {
    TrpElement *element = use->element;
    if (!element->parent) {
        return true; /* a wire whose other end has gone as well */
    }
    if (!trp_edit_document(notes->editor, use->file)) {
        return false;
    }
    const char *value = trp_element_get(element, trp_element_get(element, "ref") ? "ref" : "value");
    trp_notes_add_on(notes, TRP_BAD_WIRE, use->file, element,
                     element->kind == TRP_XML_WIRE
                         ? json_sprintf("the wire from '%s' to '%s' went with its pin",
                                        trp_element_get(element, "from"),
                                        trp_element_get(element, "to"))
                         : json_sprintf("the value '%s' went with the input '%s'",
                                        value ? value : "...", trp_use_text(use)));
    trp_detach_with_comment(element);
    return true;
}

static const TrpNewParameter *successor_of(const TrpNewParameter *parameters, size_t count,
                                           const TrpElement *element) {
    for (size_t i = 0; element && i < count; i++) {
        if (parameters[i].element == element) {
            return &parameters[i];
        }
    }
    return NULL;
}

static bool update_pins(const TrpMember *member, const TrpNewParameter *parameters, size_t count,
                        TrpNotes *notes) {
    TrpUses uses;
    bool done = trp_find_uses(&uses, member, notes);
    TRP_EACH_ITEM (use, uses.list) {
        if (!done || !use->parameter || !use->element->parent) {
            continue;
        }
        const TrpElement *element =
            trp_child_with(member->element, TRP_XML_PARAMETER, "name", use->parameter);
        const TrpNewParameter *parameter = successor_of(parameters, count, element);
        done = !parameter
                   ? trp_drop_pin_use(notes, use)
                   : trp_use_respell(member->editor, use, parameter->name) &&
                         trp_input_retype(
                             &uses, use,
                             trp_type_if_known(member->editor, trp_element_get(element, "type")),
                             parameter->type);
    }
    trp_uses_free(&uses);
    return done;
}

static TrpElement *next_parameter(TrpElement *element) {
    while (element && element->kind != TRP_XML_PARAMETER) {
        element = element->next;
    }
    return element;
}

/* Names are checked once all have changed, since one that is given up becomes a former name. */
static bool declare_parameters(const TrpMember *member, const TrpNewParameter *parameters,
                               size_t count, TrpNotes *notes) {
    TrpDocument *document = member->file->draft->document;
    TrpElement *function = member->element;
    for (TrpElement *at = next_parameter(function->first_child), *next; at; at = next) {
        next = next_parameter(at->next);
        if (!successor_of(parameters, count, at)) {
            trp_detach_with_comment(at);
        }
    }
    TrpElement *place = next_parameter(function->first_child);
    for (const TrpNewParameter *each = parameters; each < parameters + count; each++) {
        TrpElement *element =
            each->element ? each->element : trp_element_add(document, function, "parameter", NULL);
        if (!element) {
            return false;
        }
        if (element == place) {
            place = next_parameter(place->next);
        } else if (place) {
            trp_move_with_comment(document, element, function, place);
        }
        trp_set_name_keeping_former(document, element, each->name);
        if ((!each->value && !trp_default_retype(member, element, each->type, notes)) ||
            !trp_element_set(document, element, "type", each->type->name) ||
            !trp_options_set(member->editor, document, element, each->options) ||
            (each->value && !trp_default_set(member->editor, document, element, each->value))) {
            return false;
        }
    }
    bool done = !document->failed;
    for (TrpElement *at = next_parameter(function->first_child); done && at;
         at = next_parameter(at->next)) {
        const TrpNewParameter *known = successor_of(parameters, count, at);
        done = (known && !known->is_renamed) ||
               trp_check_member_name(member->editor, member->file, function, TRP_XML_PARAMETER,
                                     trp_element_get(at, "name"), at);
    }
    return done;
}

bool trp_member_set_parameters(const TrpMember *member, const TrpNewParameter *parameters,
                               size_t count, TrpNotes *notes) {
    return update_pins(member, parameters, count, notes) &&
           declare_parameters(member, parameters, count, notes);
}

bool trp_member_set_result(const TrpMember *member, const TrpType *type, TrpNotes *notes) {
    const char *former = trp_element_get(member->element, "result");
    bool done = true;
    if (former && !(type && strcmp(former, type->name) == 0)) {
        TrpUses uses;
        done = trp_find_uses(&uses, member, notes);
        TRP_EACH_ITEM (use, uses.list) {
            if (done && use->kind == TRP_USE_OF_RESULT) {
                done = type ? trp_input_retype(&uses, use,
                                               trp_type_if_known(member->editor, former), type)
                            : trp_drop_pin_use(notes, use);
            }
        }
        trp_uses_free(&uses);
    }
    return done && trp_element_set(member->file->draft->document, member->element, "result",
                                   type ? type->name : NULL);
}
