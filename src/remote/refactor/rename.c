/* Renaming a member. What every name in the project means is recorded first, and compared once the
 * classes have been declared again, so no rule of name lookup has to be repeated here. */
#include "remote/refactor/members.h"

#include "graph/events.h"
#include "merge/stamp.h"
#include "project/tree_walk.h"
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

bool trp_file_fits_stamp(TrpEditor *editor, TrpEditorFile *file) {
    return trp_file_is_imported(editor, file) && trp_file_document(editor, file) &&
           trp_stamp_check(file->draft->document) == TRP_STAMP_FITS;
}

/* A switch would take such a case for its output of that name. */
static bool check_case(TrpEditor *editor, const TrpUse *use, const char *name) {
    return use->element->kind != TRP_XML_WIRE || !use->type || strcmp(name, "default") != 0 ||
           trp_refuse(editor, TRP_DUPLICATE_NAME,
                      "a switch in %s has this as a case, which cannot be called 'default'",
                      use->file->path);
}

/* It goes backwards, since one attribute may hold several uses. */
bool trp_uses_respell(const TrpUses *uses) {
    TrpEditor *editor = uses->survey.editor;
    bool done = !editor->ran_out;
    for (uint32_t i = uses->list.count; done && i > 0;) {
        TrpEditorFile *file = uses->list.items[i - 1].file;
        bool keeps_stamp = trp_file_fits_stamp(editor, file);
        for (; done && i > 0 && uses->list.items[i - 1].file == file; i--) {
            const TrpUse *use = &uses->list.items[i - 1];
            done = !use->spelling || (check_case(editor, use, use->spelling) &&
                                      trp_use_respell(editor, use, use->spelling));
        }
        if (done && keeps_stamp && !trp_file_fits_stamp(editor, file)) {
            trp_stamp_replace(file->draft->document);
        }
    }
    return done;
}

bool trp_member_respell(const TrpMember *member, const TrpElement *parameter, const char *name,
                        TrpNotes *notes) {
    TrpUses uses;
    bool done = trp_find_uses(&uses, member, notes);
    TRP_EACH_ITEM (use, uses.list) {
        use->spelling = trp_use_names(use, member, parameter) && !use->is_shared ? name : NULL;
        if (use->is_shared) {
            trp_notes_add_on(notes, TRP_RENAMED, use->file, use->element,
                             json_sprintf("'%s' is left, since other classes have such an "
                                          "attribute too; it finds this one by its former name",
                                          trp_use_text(use)));
        }
    }
    done = done && trp_uses_respell(&uses);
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

bool trp_member_rename(TrpMember *member, const char *name, TrpNotes *notes) {
    TrpEditor *editor = member->editor;
    TrpElement *element = member->element;
    if (trp_declares_node(element)) {
        return trp_object_change_id(member, name, notes);
    }
    if (trp_text_is(trp_element_get(element, "name"), name)) {
        return true;
    }
    if (trp_is_named_by_values(member)) {
        return trp_declared_rename(member, name, notes);
    }
    Meanings meanings = {.editor = editor};
    bool is_graph = element->kind == TRP_XML_GRAPH;
    bool done = trp_check_member_name(editor, member->file, element->parent, element->kind, name,
                                      element) &&
                visit_all(&meanings, record) &&
                (is_graph || trp_member_respell(member, NULL, name, notes));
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
                trp_member_respell(member, parameter, name, notes);
    if (done) {
        trp_set_name_keeping_former(member->file->draft->document, parameter, name);
    }
    return done;
}

bool trp_member_forget_names(const TrpMember *member, TrpElement *parameter, TrpNotes *notes) {
    TrpElement *element = parameter ? parameter : member->element;
    const char *name = element->kind == TRP_XML_SCENE
                           ? member->file->path
                           : trp_element_get(element, trp_declares_node(element) ? "id" : "name");
    if (!trp_element_get(element, "was")) {
        return true;
    }
    Meanings meanings = {.editor = member->editor};
    bool done = element->kind == TRP_XML_GRAPH
                    ? visit_all(&meanings, record) && respell_states(&meanings)
                    : trp_member_respell(member, parameter, name, notes);
    free_meanings(&meanings);
    return done && trp_element_set(member->file->draft->document, element, "was", NULL);
}
