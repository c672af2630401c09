#include "remote/refactor/uses.h"

#include "remote/markup.h"
#include "remote/refactor/addresses.h"

static uint64_t identity_in(const TrpClass *owner, uint64_t number) {
    return trp_hash(owner->name, strlen(owner->name), number);
}

uint64_t trp_property_identity(const TrpProperty *property) {
    return identity_in(property->owner, property->offset);
}

/* Every function of a file can be overridden, so it has a slot. Those of C keep their names. */
static uint64_t function_identity(const TrpFunction *function) {
    return identity_in(function->owner, function->owner->info
                                            ? trp_hash(function->name, strlen(function->name), 0)
                                            : ~(uint64_t)function->slot);
}

TrpUse trp_use_at(const TrpUseSearch *search, TrpUseKind kind, TrpElement *element,
                  const char *attribute) {
    const char *text = trp_element_get(element, attribute);
    return (TrpUse){kind, search->survey->file, element, attribute,
                    .length = text ? strcspn(text, ".") : 0};
}

void trp_visit_property_use(const TrpUseSearch *search, TrpUse use, const TrpProperty *property) {
    if (property) {
        use.owner = property->owner;
        use.member = property->name;
        use.identity = trp_property_identity(property);
    }
    use.is_of_property = true;
    if (use.length) {
        search->visit(search->user, &use);
    }
}

void trp_visit_function_use(const TrpUseSearch *search, TrpUse use, const TrpFunction *function) {
    if (function) {
        use.owner = function->owner;
        use.member = function->name;
        use.identity = function_identity(function);
    }
    if (use.length) {
        search->visit(search->user, &use);
    }
}

/* ---- Outside graphs ---- */

static TrpTypedPlace visit_property(const TrpUseSearch *search, TrpElement *element,
                                    const char *attribute, const TrpClass *cls) {
    TrpUse use = trp_use_at(search, TRP_USE_OF_PROPERTY, element, attribute);
    use.scope = cls;
    const TrpProperty *property =
        cls ? trp_class_property_named(cls, trp_use_text(&use), use.length) : NULL;
    trp_visit_property_use(search, use, property);
    return trp_visit_path_uses(search, element, attribute, use.length, trp_typed_place(property));
}

/* An attribute's bound may be another attribute, in place of a number. */
static void visit_limit(const TrpUseSearch *search, TrpElement *var, const char *attribute) {
    const char *text = trp_element_get(var, attribute);
    if (text && !trp_markup_number(var, attribute, &(double){0}) &&
        trp_class_property(search->survey->cls, text)) {
        visit_property(search, var, attribute, search->survey->cls);
    }
}

/* An <item> with both a `ref` and a `value` binds that function of that object. */
static void visit_bindings(const TrpUseSearch *search, TrpElement *value) {
    for (TrpElement *at = value; at; at = trp_element_walk(at, value)) {
        if (at->kind == TRP_XML_ITEM && trp_address_attribute(at) && trp_element_get(at, "value")) {
            TrpUse use = trp_use_at(search, TRP_USE_OF_FUNCTION, at, "value");
            use.scope = trp_survey_class_at(search->survey, trp_element_get(at, "ref"));
            trp_visit_function_use(search, use, trp_class_function(use.scope, trp_use_text(&use)));
        }
    }
}

static void visit_file(const TrpUseSearch *search) {
    TrpSurvey *survey = search->survey;
    TrpElement *root = trp_document_root(survey->document);
    const TrpElement *holder = NULL;
    const TrpClass *cls = NULL;
    for (TrpElement *at = root; (at = trp_tree_next(at, root)) != NULL;) {
        if (at->kind == TRP_XML_SET) {
            cls = at->parent == holder ? cls : trp_survey_class_of(survey, holder = at->parent);
            trp_visit_value_uses(search, at, visit_property(search, at, "name", cls));
        }
        if (at->kind == TRP_XML_VAR && survey->cls) {
            visit_limit(search, at, "min");
            visit_limit(search, at, "max");
        }
        if (at->kind == TRP_XML_SET || at->kind == TRP_XML_VAR) {
            visit_bindings(search, at);
        } else if (at->kind == TRP_XML_GRAPH && at->parent == root && survey->cls) {
            trp_visit_graph_uses(search, at);
        } else if (at->kind == TRP_XML_FEATURE && at->parent == root) {
            TRP_EACH_CHILD_TAG (gate, at) {
                visit_property(search, gate, "property", survey->cls);
            }
        }
    }
}

void trp_visit_uses(TrpSurvey *survey, TrpUseVisitor *visit, void *user) {
    while (trp_survey_next(survey)) {
        visit_file(&(TrpUseSearch){survey, visit, user, false});
    }
}

void trp_visit_all_uses(TrpSurvey *survey, TrpUseVisitor *visit, void *user) {
    TrpUseSearch search = {survey, visit, user, true};
    survey->covers_every_kind = true;
    while (trp_survey_next(survey)) {
        trp_visit_declaration_uses(&search);
        visit_file(&search);
    }
}

const char *trp_use_copy_text(const TrpUse *use, TrpBuffer *text) {
    trp_buffer_truncate(text, 0);
    trp_buffer_append(text, trp_use_text(use), use->length);
    return trp_buffer_text(text);
}

/* ---- Of one member ---- */

typedef struct Wanted {
    TrpUses *uses;
    const TrpMember *member;
    const char *name;
    const TrpClass *owner; /* NULL if its file could not be declared */
} Wanted;

/* A class lacks a member whose type is missing, so the uses of that one mean nothing. They are
 * found by their spelling. */
static bool is_wanted(const Wanted *wanted, const TrpUse *use) {
    const TrpElement *element = wanted->member->element;
    if (use->local || element->parent->kind == TRP_XML_GRAPH) {
        return use->local == element;
    }
    bool is_property = element->kind == TRP_XML_VAR || element->kind == TRP_XML_DISPATCHER;
    if (element->kind == TRP_XML_GRAPH || use->is_of_property != is_property) {
        return false;
    }
    if (use->owner) {
        return use->owner == wanted->owner && strcmp(use->member, wanted->name) == 0;
    }
    bool is_in_scope =
        wanted->owner ? trp_class_is_a(use->scope, wanted->owner)
                      : use->file == wanted->member->file && use->scope == wanted->uses->survey.cls;
    return is_in_scope && use->length == strlen(wanted->name) &&
           strncmp(trp_use_text(use), wanted->name, use->length) == 0;
}

void trp_uses_keep(TrpUses *uses, const TrpUse *use, const char *spelling) {
    TrpUse kept = *use;
    if ((spelling && !(kept.spelling = trp_arena_text(&uses->arena, spelling, strlen(spelling)))) ||
        (use->reserved &&
         !(kept.reserved = trp_arena_text(&uses->arena, use->reserved, strlen(use->reserved)))) ||
        !trp_list_push(&uses->arena.allocator, &uses->list, kept)) {
        (void)trp_editor_ran_out(uses->survey.editor);
    }
}

static void keep_if_wanted(void *user, const TrpUse *use) {
    const Wanted *wanted = user;
    if (is_wanted(wanted, use)) {
        trp_uses_keep(wanted->uses, use, NULL);
    }
}

bool trp_uses_open(TrpUses *uses, TrpEditor *editor, TrpNotes *notes) {
    *uses = (TrpUses){.arena.allocator = editor->io.allocator};
    return trp_survey_open(&uses->survey, editor, notes);
}

bool trp_find_uses(TrpUses *uses, const TrpMember *member, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    const char *name = trp_element_get(member->element, "name");
    if (!trp_uses_open(uses, editor, notes)) {
        return false;
    }
    if (trp_declares_node(member->element)) {
        return trp_find_object_uses(uses, member);
    }
    if (trp_is_named_by_values(member)) {
        return trp_find_uses_of_files(
            uses, &member->file, 1,
            member->element->parent->kind == TRP_XML_TOP ? NULL : member->element);
    }
    Wanted wanted = {uses, member, name ? name : "",
                     trp_project_class_in(uses->survey.registry, member->file->path)};
    trp_visit_uses(&uses->survey, keep_if_wanted, &wanted);
    trp_find_effect_uses(uses, member, wanted.owner);
    return !editor->ran_out;
}

void trp_uses_free(TrpUses *uses) {
    trp_survey_close(&uses->survey);
    trp_list_free(&uses->arena.allocator, &uses->list);
    trp_arena_free(&uses->arena);
}

bool trp_use_names(const TrpUse *use, const TrpMember *member, const TrpElement *parameter) {
    return parameter ? trp_text_is(use->parameter, trp_element_get(parameter, "name"))
                     : use->kind <= TRP_USE_OF_LOCAL && use->element != member->element;
}
