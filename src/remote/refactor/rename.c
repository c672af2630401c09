/* Renaming a member. What every name in the project means is recorded first, and compared once the
 * classes have been declared again, so no rule of name lookup has to be repeated here. */
#include "remote/refactor/members.h"

#include "graph/events.h"
#include "remote/history.h"
#include "remote/refactor/names.h"

/* A pin gets an underscore after a name that one of its node's own pins has. */
bool trp_use_respell(TrpEditor *editor, const TrpUse *use, const char *name) {
    const char *whole = trp_element_get(use->element, use->attribute);
    TrpBuffer text = trp_editor_buffer(editor);
    trp_buffer_format(&text, "%.*s%s", (int)use->start, whole, name);
    while (!text.failed && trp_names_include(use->reserved, text.data + use->start)) {
        trp_buffer_append_text(&text, "_");
    }
    trp_buffer_append_text(&text, whole + use->start + use->length);
    bool done = !text.failed || trp_editor_ran_out(editor);
    if (done && strcmp(text.data, whole) != 0) {
        TrpDocument *document = trp_edit_document(editor, use->file);
        done = document && trp_element_set(document, use->element, use->attribute, text.data);
    }
    trp_buffer_free(&text);
    return done;
}

/* Those of the member itself or, unless it is NULL, of one parameter. An imported file must stay as
 * it is, so it goes on by the former name for as long as that is kept. */
static bool respell_uses(const TrpMember *member, const TrpElement *parameter, const char *name,
                         bool keeps_former, TrpNotes *notes) {
    TrpUses uses;
    bool done = trp_find_uses(&uses, member, notes);
    TRP_EACH_ITEM (use, uses.list) {
        if (trp_use_names(use, member, parameter) &&
            !(keeps_former && trp_file_is_imported(member->editor, use->file))) {
            done = done && trp_use_respell(member->editor, use, name);
        }
    }
    trp_uses_free(&uses);
    return done;
}

/* ---- What every name means ---- */

typedef struct Meaning {
    TrpUse use; /* only its place and its identity outlast the registry */
    bool is_state, is_kept;
} Meaning;

typedef struct Meanings {
    TrpEditor *editor;
    TRP_ARRAY(Meaning) list;
    TrpMap by_place; /* an index */
    bool has_changed;
} Meanings;

static uint64_t place_of(const TrpUse *use) {
    return trp_hash(use->attribute, strlen(use->attribute), trp_pointer_key(use->element));
}

static bool has_meaning(const TrpUse *use) {
    return use->identity && use->kind <= TRP_USE_OF_LOCAL;
}

static void record(void *user, const TrpUse *use) {
    Meanings *meanings = user;
    const TrpAllocator *allocator = &meanings->editor->io.allocator;
    if (!has_meaning(use)) {
        return;
    }
    Meaning meaning = {*use, .is_state = use->kind == TRP_USE_OF_PROPERTY &&
                                         trp_is_state(trp_class_property(use->owner, use->member))};
    meaning.use.reserved = NULL;
    if (!trp_map_set_number(allocator, &meanings->by_place, place_of(use), meanings->list.count) ||
        !trp_list_push(allocator, &meanings->list, meaning)) {
        (void)trp_editor_ran_out(meanings->editor);
    }
}

static void refuse_change(Meanings *meanings, const TrpUse *use, const char *outcome) {
    TrpBuffer place = trp_editor_buffer(meanings->editor);
    trp_describe_place(use->element, &place);
    (void)trp_error(&meanings->editor->io.log, TRP_DUPLICATE_NAME,
                    ((TrpLocation){.file = use->file->path}),
                    "on %s, '%s' would %s; change that first, or choose another name",
                    trp_buffer_text(&place), trp_use_text(use), outcome);
    trp_buffer_free(&place);
    meanings->has_changed = true;
}

static void compare(void *user, const TrpUse *use) {
    Meanings *meanings = user;
    if (!has_meaning(use) || meanings->has_changed) {
        return;
    }
    const TrpMapEntry *entry = trp_map_find(&meanings->by_place, place_of(use));
    Meaning *former = entry ? &meanings->list.items[entry->number] : NULL;
    if (former && former->use.identity == use->identity) {
        former->is_kept = true;
    } else {
        refuse_change(meanings, use, "come to mean something else");
    }
}

static bool visit_all(Meanings *meanings, TrpUseVisitor *visit) {
    TrpSurvey survey;
    bool done = trp_survey_open(&survey, meanings->editor, NULL);
    trp_visit_uses(&survey, visit, meanings);
    trp_survey_close(&survey);
    return done && !meanings->editor->ran_out;
}

static bool check_meanings(Meanings *meanings) {
    bool done = visit_all(meanings, compare);
    TRP_EACH_ITEM (meaning, meanings->list) {
        if (done && !meaning->is_kept && !meanings->has_changed) {
            refuse_change(meanings, &meaning->use, "clash with the new name");
        }
    }
    return done && !meanings->has_changed;
}

/* What a node such as do_once remembers is a property that is named after its graph. */
static bool respell_states(Meanings *meanings) {
    TrpEditor *editor = meanings->editor;
    const TrpRegistry *registry = trp_catalog_registry(editor);
    TrpMap names = {0};
    bool done = registry != NULL;
    for (const TrpClass *cls = NULL; done && (cls = trp_class_next(registry, NULL, cls));) {
        for (uint32_t i = cls->source ? cls->parent->properties.count : UINT32_MAX;
             done && i < cls->properties.count; i++) {
            const TrpProperty *property = cls->properties.items[i];
            done = !trp_is_state(property) ||
                   trp_map_set_pointer(&editor->io.allocator, &names,
                                       trp_property_identity(property), (void *)property->name) ||
                   trp_editor_ran_out(editor);
        }
    }
    TRP_EACH_ITEM (meaning, meanings->list) {
        const char *name =
            meaning->is_state ? trp_map_pointer(&names, meaning->use.identity) : NULL;
        done = done && (!name || trp_use_respell(editor, &meaning->use, name));
    }
    trp_map_free(&editor->io.allocator, &names);
    return done;
}

static void free_meanings(Meanings *meanings) {
    trp_list_free(&meanings->editor->io.allocator, &meanings->list);
    trp_map_free(&meanings->editor->io.allocator, &meanings->by_place);
}

/* ---- The calls ---- */

bool trp_member_rename(const TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    TrpElement *element = member->element;
    if (trp_text_is(trp_element_get(element, "name"), name)) {
        return true;
    }
    Meanings meanings = {.editor = editor};
    bool is_graph = element->kind == TRP_XML_GRAPH;
    bool done = trp_check_member_name(editor, member->file, element->parent, element->kind, name,
                                      element) &&
                visit_all(&meanings, record) &&
                (is_graph || respell_uses(member, NULL, name, true, notes));
    /* Renaming may be what mends a file, and then its names are meant to gain a meaning. */
    bool is_mending = member->file->is_left_out;
    if (done) {
        trp_set_name_keeping_former(member->file->draft->document, element, name);
        trp_edit_publish(editor);
        done = is_mending || (trp_file_class(editor, member->file) &&
                              (is_graph ? respell_states(&meanings) : check_meanings(&meanings)));
    }
    free_meanings(&meanings);
    return done;
}

bool trp_parameter_rename(const TrpMember *member, TrpElement *parameter, const char *name,
                          TrpNotes *notes) {
    bool done = trp_check_member_name(member->editor, member->file, member->element,
                                      TRP_XML_PARAMETER, name, parameter) &&
                respell_uses(member, parameter, name, true, notes);
    if (done) {
        trp_set_name_keeping_former(member->file->draft->document, parameter, name);
    }
    return done;
}

bool trp_member_forget_names(const TrpMember *member, TrpElement *parameter, TrpNotes *notes) {
    TrpElement *element = parameter ? parameter : member->element;
    const char *name = trp_element_get(element, "name");
    if (!trp_element_get(element, "was")) {
        return true;
    }
    Meanings meanings = {.editor = member->editor};
    bool done = element->kind == TRP_XML_GRAPH
                    ? visit_all(&meanings, record) && respell_states(&meanings)
                    : respell_uses(member, parameter, name, false, notes);
    free_meanings(&meanings);
    return done && trp_element_set(member->file->draft->document, element, "was", NULL);
}
