#include "remote/refactor/names.h"

#include "bake/scenes.h"
#include "graph/events.h"
#include "remote/text.h"

/* A property or a function. `owner` is NULL if there is none. */
typedef struct Found {
    const char *name, *was;
    const TrpClass *owner;
} Found;

static Found look_up(const TrpClass *cls, bool is_property, const char *name) {
    const TrpProperty *property = is_property ? trp_class_property(cls, name) : NULL;
    const TrpFunction *function = is_property ? NULL : trp_class_function(cls, name);
    return property   ? (Found){property->name, property->was, property->owner}
           : function ? (Found){function->name, function->was, function->owner}
                      : (Found){0};
}

static bool refuse_taken(TrpEditor *editor, const char *owner, const char *present,
                         const char *name) {
    if (strcmp(present, name) == 0) {
        return trp_refuse(editor, TRP_DUPLICATE_NAME, "%s has '%s' already; choose another name",
                          owner, name);
    }
    return trp_refuse(editor, TRP_DUPLICATE_NAME,
                      "%s's '%s' was once called '%s', and older saves still know it by that; "
                      "choose another name, or forget that former name first",
                      owner, present, name);
}

/* NULL for a file that could not be declared. */
static const TrpClass *class_of(TrpEditor *editor, const TrpEditorFile *file) {
    const TrpRegistry *registry = trp_catalog_registry(editor);
    return registry ? trp_project_class_in(registry, file->path) : NULL;
}

static bool check_siblings(TrpEditor *editor, const TrpElement *parent, TrpElementKind kind,
                           const char *name, const TrpElement *renamed) {
    TRP_EACH_CHILD_TAG (child, parent) {
        const char *present = trp_element_get(child, "name"),
                   *owner = trp_element_get(parent, "name");
        if (child->kind == kind && child != renamed && present &&
            (strcmp(present, name) == 0 ||
             trp_names_include(trp_element_get(child, "was"), name))) {
            return refuse_taken(editor, owner ? owner : "the graph", present, name);
        }
    }
    return true;
}

static bool check_in_class(TrpEditor *editor, const TrpClass *cls, bool is_property,
                           const char *name, Found own) {
    Found found = look_up(cls, is_property, name);
    return !found.owner || (found.owner == own.owner && trp_text_is(found.name, own.name)) ||
           refuse_taken(editor, found.owner->name, found.name, name);
}

bool trp_check_member_name(TrpEditor *editor, const TrpEditorFile *file, const TrpElement *parent,
                           TrpElementKind kind, const char *name, const TrpElement *renamed) {
    if (!trp_is_plain_name(name)) {
        return trp_refuse(editor, TRP_BAD_DECLARATION,
                          "'%s' cannot be a name; use letters, digits, _ and -", name);
    }
    const TrpClass *cls = class_of(editor, file);
    if (!check_siblings(editor, parent, kind, name, renamed)) {
        return false;
    }
    if (!cls || kind == TRP_XML_GRAPH || kind == TRP_XML_PARAMETER) {
        return true;
    }
    if (parent->kind == TRP_XML_GRAPH) {
        return check_in_class(editor, cls, true, name, (Found){0});
    }
    bool is_property = kind == TRP_XML_VAR || kind == TRP_XML_DISPATCHER;
    if (renamed && !is_property && trp_event_named(cls, name).hook) {
        return trp_refuse(editor, TRP_DUPLICATE_NAME,
                          "every object has an event '%s'; choose another name", name);
    }
    Found own = {renamed ? trp_element_get(renamed, "name") : NULL, .owner = cls};
    TRP_EACH_ITEM (other, cls->kind.registry->classes) {
        if (trp_class_is_a(*other, cls) &&
            !check_in_class(editor, *other, is_property, name, own)) {
            return false;
        }
    }
    return true;
}

bool trp_is_property_in_family(const TrpClass *cls, const char *name) {
    bool found = false;
    TRP_EACH_ITEM (other, cls->kind.registry->classes) {
        found = found || (trp_class_is_a(*other, cls) && trp_class_property(*other, name));
    }
    return found;
}

/* ---- A new base ---- */

/* Two present names that are alike are left for declaring to judge. */
static bool check_against_base(TrpEditor *editor, const TrpClass *base, bool is_property,
                               Found own) {
    Found found = look_up(base, is_property, own.name);
    if (found.owner && found.owner != own.owner && strcmp(found.name, own.name) != 0) {
        return refuse_taken(editor, found.owner->name, found.name, own.name);
    }
    for (size_t length; (length = trp_next_word(&own.was)) != 0; own.was += length) {
        const char *former = trp_names_find(&base->kind.registry->names, own.was, length);
        found = look_up(base, is_property, former);
        if (found.owner && found.owner != own.owner) {
            return refuse_taken(editor, own.owner->name, own.name, former);
        }
    }
    return true;
}

static bool check_functions(TrpEditor *editor, const TrpClass *owner, const TrpClass *base) {
    bool is_fine = true;
    TRP_EACH_ITEM (function, owner->functions) {
        Found own = {(*function)->name, (*function)->was, owner};
        is_fine = is_fine && check_against_base(editor, base, false, own);
    }
    return is_fine;
}

/* What the class declares or implements itself. */
static bool check_own_members(TrpEditor *editor, const TrpClass *cls, const TrpClass *base) {
    bool is_fine = check_functions(editor, cls, base);
    for (uint32_t i = cls->parent->properties.count; is_fine && i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        is_fine =
            trp_is_state(property) ||
            check_against_base(editor, base, true, (Found){property->name, property->was, cls});
    }
    const TrpClass *interface;
    for (size_t i = 0; is_fine && (interface = trp_class_interface_at(cls, i)) != NULL; i++) {
        is_fine =
            trp_class_is_a(cls->parent, interface) || check_functions(editor, interface, base);
    }
    return is_fine;
}

bool trp_check_names_of_base(TrpEditor *editor, const TrpEditorFile *file, const TrpClass *base) {
    const TrpClass *cls = class_of(editor, file);
    if (!cls || trp_class_is_a(base, cls)) {
        return true;
    }
    bool is_fine = true, keeps_parents = base->is_interface && !cls->is_interface;
    TRP_EACH_ITEM (other, cls->kind.registry->classes) {
        if (trp_class_is_a(*other, cls) ||
            (keeps_parents && (*other)->parent && trp_class_is_a(cls, *other))) {
            is_fine = is_fine && check_own_members(editor, *other, base);
        }
    }
    return is_fine;
}

void trp_update_former_names(TrpDocument *document, TrpElement *element, const char *taken,
                             const char *given_up) {
    const char *was = trp_element_get(element, "was");
    TrpBuffer names = {.allocator = document->options.allocator};
    size_t (*next)(const char **) =
        element->kind == TRP_XML_SCENE ? trp_next_scene_path : trp_next_word;
    for (size_t length; (length = next(&was)) != 0; was += length) {
        if (length != strlen(taken) || strncmp(was, taken, length) != 0) {
            trp_buffer_format(&names, "%s%.*s", names.length ? " " : "", (int)length, was);
        }
    }
    if (given_up && strcmp(given_up, taken) != 0) {
        trp_buffer_format(&names, "%s%s", names.length ? " " : "", given_up);
    }
    document->failed |= names.failed && !trp_out_of_memory(&document->options.log);
    trp_element_set(document, element, "was", names.length ? trp_buffer_text(&names) : NULL);
    trp_buffer_free(&names);
}

/* A name that was refused, such as one with a space, is in no save. */
void trp_set_name_keeping_former(TrpDocument *document, TrpElement *element, const char *name) {
    const char *present = trp_element_get(element, "name");
    trp_update_former_names(document, element, name,
                            present && trp_is_plain_name(present) ? present : NULL);
    trp_element_set(document, element, "name", name);
}
