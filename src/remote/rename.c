/* Renaming without a page: an editor is opened on the files, makes the one edit and saves it. */
#include "project/tree_walk.h"
#include "remote/history.h"
#include "remote/markup.h"
#include "remote/problems.h"
#include "remote/refactor/members.h"
#include "remote/save_group.h"

/* A name such as "Goblin.heal.amount", cut at its dots. */
typedef struct Name {
    const char *owner, *member, *parameter;
    bool wants_function; /* it has "()" after the member */
} Name;

static Name split(char *text) {
    Name name = {.owner = text};
    char *member = strchr(text, '.'), *parameter = member ? strchr(member + 1, '.') : NULL;
    if (parameter) {
        *parameter = '\0';
        name.parameter = parameter + 1;
    }
    if (member) {
        *member = '\0';
        name.member = member + 1;
        char *brackets = strstr(member + 1, "()");
        if ((name.wants_function = brackets && !brackets[2])) {
            *brackets = '\0';
        }
    }
    return name;
}

/* A file with errors may hide uses, and here nobody would be told where to look. */
static bool check_every_file_is_declared(TrpEditor *editor) {
    bool done = trp_catalog_registry(editor) != NULL;
    TRP_EACH_ITEM (file, editor->files) {
        done = done &&
               (!(*file)->leads_outside ||
                trp_refuse(editor, TRP_FORBIDDEN,
                           "a link puts %s outside the project, where a rename does not write",
                           (*file)->path)) &&
               (!(*file)->draft ||
                (trp_file_is_declared(editor, *file) && trp_file_document(editor, *file)));
    }
    return done;
}

static bool find_owner(TrpMember *member, const char *name) {
    TrpEditor *editor = member->editor;
    TrpSuggestion suggestion = {.wanted = name};
    TRP_EACH_ITEM (file, editor->files) {
        TrpElement *root = (*file)->draft && (*file)->kind != TRP_XML_SCENE
                               ? trp_document_root((*file)->draft->document)
                               : NULL;
        const char *own = root ? trp_element_get(root, "name") : NULL;
        if (own && trp_names_include(trp_element_get(root, "was"), name)) {
            return trp_refuse(editor, TRP_UNKNOWN_CLASS, "'%s' is now called '%s'; give that name",
                              name, own);
        }
        if (trp_text_is(own, name) && member->file) {
            return trp_refuse(editor, TRP_DUPLICATE_NAME,
                              "both %s and %s declare a '%s'; rename one in the editor",
                              member->file->path, (*file)->path, name);
        }
        *member = trp_text_is(own, name) ? (TrpMember){editor, *file, root} : *member;
        trp_suggestion_offer(&suggestion, own ? own : "");
    }
    if (!member->file &&
        (trp_class_find(editor->catalog.registry, name) || trp_type_if_known(editor, name))) {
        return trp_refuse(editor, TRP_FORBIDDEN,
                          "%s is declared in C, and not in a file; rename it there, and give the "
                          "old name as `was`",
                          name);
    }
    return member->file ||
           trp_refuse(editor, TRP_UNKNOWN_CLASS, "the project has no class, struct or enum '%s'%s",
                      name, suggestion.hint);
}

static bool refuse_member(const TrpMember *owner, Name name, const char *hint) {
    const TrpClass *cls = trp_project_class_in(owner->editor->catalog.registry, owner->file->path);
    const TrpProperty *property = cls ? trp_class_property(cls, name.member) : NULL;
    const TrpFunction *function = cls ? trp_class_function(cls, name.member) : NULL;
    if (property && !function && property->type->kind != TRP_TYPE_EVENT &&
        (name.wants_function || name.parameter)) {
        return trp_refuse(owner->editor, TRP_UNKNOWN_MEMBER,
                          "%s.%s is a variable, not a function; write its name alone", name.owner,
                          name.member);
    }
    if (property || function) {
        return trp_refuse(owner->editor, TRP_UNKNOWN_MEMBER,
                          "%s.%s is declared as %s.%s; rename that", name.owner, name.member,
                          (property ? property->owner : function->owner)->name,
                          property ? property->name : function->name);
    }
    return trp_refuse(owner->editor, TRP_UNKNOWN_MEMBER, "%s has no member '%s'%s", name.owner,
                      name.member, hint);
}

/* A variable, a function and a graph may share a name, and are preferred in that order. */
static int preference_for(const TrpElement *element, Name name) {
    bool is_function = element->kind == TRP_XML_FUNCTION || element->kind == TRP_XML_EVENT;
    bool is_callable = is_function || element->kind == TRP_XML_DISPATCHER;
    if (trp_declares_node(element) || !trp_schema_has(element->kind, "was") ||
        ((name.wants_function || name.parameter) && !is_callable)) {
        return 0;
    }
    return element->kind == TRP_XML_GRAPH ? 1 : is_function ? 2 + 2 * name.wants_function : 3;
}

static bool find_member(TrpMember *member, Name name) {
    TrpSuggestion suggestion = {.wanted = name.member};
    TrpElement *found = NULL;
    TRP_EACH_CHILD_TAG (child, member->element) {
        const char *own = preference_for(child, name) ? trp_element_get(child, "name") : NULL;
        if (trp_text_is(own, name.member) &&
            (!found || preference_for(child, name) > preference_for(found, name))) {
            found = child;
        }
        trp_suggestion_offer(&suggestion, own ? own : "");
    }
    member->element = found ? found : trp_find_declaration(member->element, name.member);
    return member->element || refuse_member(member, name, suggestion.hint);
}

/* The new name may repeat what comes before the old one's last part. */
static const char *last_part(const char *new_name, const char *old_name) {
    const char *dot = strrchr(old_name, '.');
    size_t length = dot ? (size_t)(dot + 1 - old_name) : 0;
    return strncmp(new_name, old_name, length) == 0 ? new_name + length : new_name;
}

static bool rename_named(TrpNotes *notes, Name name, const char *new_name) {
    TrpEditor *editor = notes->editor;
    TrpMember member = {.editor = editor};
    if (!check_every_file_is_declared(editor) || !find_owner(&member, name.owner) ||
        (name.member && !(find_member(&member, name) && trp_edit_document(editor, member.file)))) {
        return false;
    }
    if (!name.parameter) {
        return trp_member_rename(&member, new_name, notes);
    }
    TrpElement *parameter =
        trp_child_with(member.element, TRP_XML_PARAMETER, "name", name.parameter);
    return parameter ? trp_parameter_rename(&member, parameter, new_name, notes)
                     : trp_refuse(editor, TRP_UNKNOWN_MEMBER, "%s.%s has no parameter '%s'",
                                  name.owner, name.member, name.parameter);
}

static void add_full_path(const TrpEditor *editor, const char *path, TrpBuffer *text) {
    trp_path_join(text, editor->project.folder.data, path);
    trp_buffer_append(text, "", 1);
}

static bool save(TrpEditor *editor, TrpBuffer *written) {
    TrpEditorFiles files = {0};
    bool done = trp_save_group_find(editor, NULL, &files);
    TRP_EACH_ITEM (file, files) {
        done = done && trp_file_recheck(editor, *file) &&
               (!trp_file_has_conflict(*file) ||
                trp_refuse(editor, TRP_EDITED_BY_HAND, "%s changed meanwhile; try again",
                           (*file)->path));
        if (written && (*file)->draft) {
            add_full_path(editor, (*file)->path, written);
        }
    }
    done = done && (!written || !written->failed || trp_editor_ran_out(editor)) &&
           trp_files_save(editor, &files);
    trp_list_free(&editor->io.allocator, &files);
    return done;
}

static void report(const TrpEditor *editor, const json_t *problem, TrpSeverity severity) {
    const char *file = trp_json_member(problem, "file", NULL);
    TrpCode code = 0;
    while (*trp_code_name(code + 1) &&
           !trp_text_is(trp_code_name(code), trp_json_member(problem, "code", NULL))) {
        code++;
    }
    TrpBuffer path = trp_editor_buffer(editor);
    add_full_path(editor, file ? file : "", &path);
    TrpLocation location = {file ? trp_buffer_text(&path) : NULL,
                            (uint32_t)json_integer_value(json_object_get(problem, "line")),
                            (uint32_t)json_integer_value(json_object_get(problem, "column"))};
    trp_report(&editor->options.log, severity, code, location, "%s",
               trp_json_member(problem, "message", ""));
    trp_buffer_free(&path);
}

bool trp_project_rename(const TrpEditorOptions *options, const char *old_name, const char *new_name,
                        TrpBuffer *written) {
    TrpEditor *editor = trp_check_given(NULL, options) &&
                                trp_check_given(&options->log, old_name) &&
                                trp_check_given(&options->log, new_name)
                            ? trp_editor_open(options)
                            : NULL;
    if (!editor) {
        return false;
    }
    TrpNotes notes = {.editor = editor};
    TrpBuffer text = trp_editor_buffer(editor);
    size_t start = written ? written->length : 0;
    trp_buffer_append(&text, old_name, strlen(old_name) + 1);
    editor->sink = json_array();
    bool done = editor->sink && !text.failed &&
                rename_named(&notes, split(text.data), last_part(new_name, old_name));
    done = trp_edit_finish(editor, done, "Rename", NULL) && save(editor, written);
    for (size_t i = 0; done && i < json_array_size(notes.list); i++) {
        report(editor, json_array_get(notes.list, i), TRP_NOTE);
    }
    if (!done && trp_first_error(editor->sink, NULL)) {
        report(editor, trp_first_error(editor->sink, NULL), TRP_ERROR);
    } else if (!done) {
        (void)trp_out_of_memory(&options->log);
    }
    if (!done && written) {
        trp_buffer_truncate(written, start);
    }
    json_decref(notes.list);
    json_decref(editor->sink);
    editor->sink = NULL;
    trp_buffer_free(&text);
    trp_editor_stop(editor);
    return done;
}
