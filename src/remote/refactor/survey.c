#include "remote/refactor/survey.h"

#include "remote/refactor/addresses.h"

bool trp_survey_open(TrpSurvey *survey, TrpEditor *editor, TrpNotes *notes) {
    *survey = (TrpSurvey){editor, trp_catalog_registry(editor), notes,
                          .address = trp_editor_buffer(editor)};
    return survey->registry != NULL;
}

void trp_survey_close(TrpSurvey *survey) {
    trp_map_free(&survey->editor->io.allocator, &survey->declarations);
    trp_buffer_free(&survey->address);
}

const TrpType *trp_type_if_known(TrpEditor *editor, const char *name) {
    json_t *outer = editor->sink;
    editor->sink = NULL;
    TrpRegistry *registry = name ? trp_catalog_registry(editor) : NULL;
    const TrpType *type = registry ? trp_type_named(registry, name, TRP_NOTE, TRP_NOWHERE) : NULL;
    editor->sink = outer;
    return type;
}

bool trp_file_is_declared(TrpEditor *editor, const TrpEditorFile *file) {
    return trp_catalog_registry(editor) && (!file->is_left_out || trp_file_class(editor, file));
}

TrpDocument *trp_file_document_if_sound(TrpEditor *editor, TrpEditorFile *file) {
    json_t *outer = editor->sink;
    editor->sink = NULL;
    TrpDocument *document = trp_file_document(editor, file);
    editor->sink = outer;
    return document;
}

static const TrpClass *class_of_prefab(const TrpSurvey *survey) {
    const TrpElement *root = trp_document_root(survey->document);
    const TrpClass *cls = trp_class_find(survey->registry, trp_element_get(root, "name"));
    if (cls && trp_text_is(trp_class_path(cls), survey->file->path)) {
        return cls;
    }
    cls = trp_class_find(survey->registry, trp_element_get(root, "extends"));
    return cls ? cls : trp_class(TrpActor, survey->registry).cls;
}

void trp_survey_go_to(TrpSurvey *survey, TrpEditorFile *file) {
    survey->file = file;
    survey->document = trp_file_document_if_sound(survey->editor, file);
    survey->cls = survey->document && file->kind == TRP_XML_PREFAB ? class_of_prefab(survey) : NULL;
}

bool trp_survey_next(TrpSurvey *survey) {
    TrpEditor *editor = survey->editor;
    while (survey->registry && !editor->ran_out && survey->next_file < editor->files.count) {
        TrpEditorFile *file = editor->files.items[survey->next_file++];
        if (!file->draft || (!survey->covers_every_kind && file->kind != TRP_XML_PREFAB &&
                             file->kind != TRP_XML_SCENE)) {
            continue;
        }
        trp_survey_go_to(survey, file);
        if (survey->notes && !survey->notes->is_surveyed &&
            (!survey->document || file->is_left_out)) {
            trp_notes_add(survey->notes, TRP_BAD_DOCUMENT, file, NULL,
                          json_string("this file has errors, so uses in it and in its instances "
                                      "may have been missed; check them once it is mended"));
        }
        if (survey->document) {
            return true;
        }
    }
    if (survey->notes) {
        survey->notes->is_surveyed = true;
    }
    return false;
}

/* ---- Following addresses ---- */

static uint64_t key_of(const TrpEditorFile *file, const char *id, size_t length) {
    return trp_hash(id, length, trp_pointer_key(file));
}

/* The entry for "/", which no id can be, says that the file has been listed. */
static void list_declarations(TrpSurvey *survey, TrpEditorFile *file) {
    const TrpAllocator *allocator = &survey->editor->io.allocator;
    const TrpDocument *document = trp_file_document_if_sound(survey->editor, file);
    TrpElement *root = document ? trp_document_root(document) : NULL;
    bool done = trp_map_add(allocator, &survey->declarations, key_of(file, "/", 1)) != NULL;
    for (TrpElement *at = root; done && at; at = trp_tree_next(at, root)) {
        const char *id = trp_declares_node(at) ? trp_element_get(at, "id") : NULL;
        done = !id || trp_map_set_pointer(allocator, &survey->declarations,
                                          key_of(file, id, strlen(id)), at);
    }
    if (!done) {
        (void)trp_editor_ran_out(survey->editor);
    }
}

static const TrpElement *declaration_in(TrpSurvey *survey, TrpEditorFile *file, const char *id,
                                        size_t length) {
    if (file && !trp_map_find(&survey->declarations, key_of(file, "/", 1))) {
        list_declarations(survey, file);
    }
    return file ? trp_map_pointer(&survey->declarations, key_of(file, id, length)) : NULL;
}

/* Looks in `file`, which may be NULL, and then in the class and its bases. */
static const TrpClass *class_of_part(TrpSurvey *survey, TrpEditorFile *file, const TrpClass *cls,
                                     const char *id, size_t length) {
    const TrpElement *declaration = declaration_in(survey, file, id, length);
    for (; !declaration && cls; cls = cls->parent) {
        TRP_EACH_ITEM (component, cls->components) {
            if (strncmp(component->id, id, length) == 0 && !component->id[length]) {
                return component->field->type->cls;
            }
        }
        declaration =
            declaration_in(survey, trp_file_named(survey->editor, trp_class_path(cls)), id, length);
    }
    return declaration ? trp_class_find(survey->registry, trp_element_get(declaration, "class"))
                       : NULL;
}

/* Gives the class at the end. `*inside` becomes the shortest end of the address that starts at an
 * object of class `wanted`, if there is one: a variant may hold an instance of its own base. */
static const TrpClass *follow(TrpSurvey *survey, const char *address, const TrpClass *wanted,
                              const char **inside) {
    const TrpClass *cls = survey->cls;
    TrpEditorFile *file = survey->file;
    for (const char *at = strcmp(address, ".") == 0 ? "" : address; *at && (cls || file);
         at += *at == '/') {
        size_t length = strcspn(at, "/");
        if (trp_class_is_a(cls, wanted)) {
            *inside = at;
        }
        cls = class_of_part(survey, file, cls, at, length);
        file = NULL;
        at += length;
    }
    return cls;
}

const TrpClass *trp_survey_class_at(TrpSurvey *survey, const char *address) {
    const char *unused;
    return follow(survey, address, NULL, &unused);
}

static const char *subject_of(TrpSurvey *survey, const TrpElement *element) {
    trp_buffer_truncate(&survey->address, 0);
    trp_subject_address(element, &survey->address);
    return !survey->address.failed || trp_editor_ran_out(survey->editor)
               ? trp_buffer_text(&survey->address)
               : "";
}

const TrpClass *trp_survey_class_of(TrpSurvey *survey, const TrpElement *element) {
    return trp_declares_node(element)
               ? trp_class_find(survey->registry, trp_element_get(element, "class"))
               : trp_survey_class_at(survey, subject_of(survey, element));
}

/* ---- Finding the addresses that lead into a file ---- */

typedef struct AddressSearch {
    TrpSurvey survey;
    const TrpEditorFile *file;
    const TrpClass *cls;
    TrpAddressVisitor *visit;
    void *user;
} AddressSearch;

/* `whole` is the attribute's address from the top of its own file. */
static void consider(AddressSearch *search, TrpElement *element, const char *attribute,
                     const char *whole) {
    const char *inside = NULL;
    if (search->survey.file == search->file) {
        inside = whole;
    } else {
        follow(&search->survey, whole, search->cls, &inside);
        /* One that starts at the id of an enclosing <actor> leads to a variant's own object. */
        bool starts_outside = inside == whole && strcmp(attribute, "target") == 0 &&
                              trp_enclosing_actor(element) != NULL;
        inside = starts_outside ? NULL : inside;
    }
    if (inside) {
        search->visit(search->user,
                      &(TrpAddressUse){search->survey.file, element, attribute, inside});
    }
}

static void search_file(AddressSearch *search) {
    TrpElement *root = trp_document_root(search->survey.document);
    for (TrpElement *at = root; at; at = trp_element_walk(at, root)) {
        const char *attribute = trp_address_attribute(at);
        if (attribute) {
            consider(search, at, attribute, trp_element_get(at, attribute));
        }
        if ((at->kind == TRP_XML_OVERRIDE || at->kind == TRP_XML_REMOVE) &&
            trp_element_get(at, "target")) {
            consider(search, at, "target", subject_of(&search->survey, at));
        }
    }
}

bool trp_find_addresses(TrpNotes *notes, TrpEditorFile *file, TrpAddressVisitor *visit,
                        void *user) {
    TrpEditor *editor = notes->editor;
    AddressSearch search = {.file = file, .visit = visit, .user = user};
    bool done = trp_survey_open(&search.survey, editor, notes);
    if (done && file->kind == TRP_XML_SCENE) {
        trp_survey_go_to(&search.survey, file);
        search_file(&search);
    } else if ((done = done && (search.cls = trp_file_class(editor, file)) != NULL)) {
        while (trp_survey_next(&search.survey)) {
            search_file(&search);
        }
    }
    trp_survey_close(&search.survey);
    return done && !editor->ran_out;
}
