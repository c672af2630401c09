#include "remote/refactor/notes.h"

#include "remote/problems.h"
#include "remote/refactor/addresses.h"

enum { MOST_NOTES = 1000 };

static json_t *append(TrpNotes *notes, TrpCode code, const char *path, const json_t *message) {
    notes->list = notes->list ? notes->list : json_array();
    json_t *note = message ? trp_problem_json(&(TrpDiagnostic){
                                 code, TRP_NOTE, {.file = path}, json_string_value(message)})
                           : NULL;
    return json_array_append_new(notes->list, note) == 0 || trp_editor_ran_out(notes->editor)
               ? note
               : NULL;
}

static void put(const TrpNotes *notes, json_t *note, const char *name, json_t *value) {
    if (json_object_set_new(note, name, value) != 0 && note) {
        (void)trp_editor_ran_out(notes->editor);
    }
}

json_t *trp_notes_add(TrpNotes *notes, TrpCode code, const TrpEditorFile *file, const char *address,
                      json_t *message) {
    bool has_room = json_array_size(notes->list) < MOST_NOTES;
    json_t *note = has_room ? append(notes, code, file ? file->path : NULL, message) : NULL;
    notes->left_out += !has_room;
    if (address) {
        put(notes, note, "address", trp_json_text(address));
    }
    json_decref(message);
    return note;
}

/* The child of a <graph> that the element is or lies in, or NULL. */
static const TrpElement *graph_child_of(const TrpElement *element) {
    while (element->parent && element->parent->kind != TRP_XML_GRAPH) {
        element = element->parent;
    }
    return element->parent ? element : NULL;
}

/* A wire counts as part of the node that it leads to. The id ends at a dot. */
static const char *node_of(const TrpElement *graph_child) {
    return trp_element_get(graph_child, graph_child->kind == TRP_XML_WIRE ? "to" : "id");
}

/* Of the object that an element is in or, for an override, of the instance that has the part. */
static const char *label_of(const TrpElement *element) {
    while (element && !trp_declares_node(element)) {
        element = element->parent;
    }
    const char *label =
        element && element->kind < TRP_XML_PROJECT ? trp_element_get(element, "name") : NULL;
    return label ? label : "";
}

void trp_describe_place(const TrpElement *element, TrpBuffer *text) {
    const TrpElement *child = graph_child_of(element);
    const char *node = child ? node_of(child) : NULL;
    TrpBuffer address = {.allocator = text->allocator};
    trp_subject_address(element, &address);
    if (node) {
        trp_buffer_format(text, "node '%.*s'", (int)strcspn(node, "."), node);
    } else if (child || strcmp(trp_buffer_text(&address), ".") == 0) {
        trp_buffer_append_text(text, child ? "a graph" : "the root");
    } else {
        const char *label = label_of(element);
        trp_buffer_format(text, "%s%s'%s'", label, *label ? " " : "", trp_buffer_text(&address));
    }
    text->failed |= address.failed;
    trp_buffer_free(&address);
}

json_t *trp_place_json(TrpEditor *editor, const TrpEditorFile *file, const TrpElement *element) {
    const TrpElement *child = graph_child_of(element);
    json_t *place = json_pack("{so}", "file", trp_json_text(file->path));
    if (child) {
        const char *graph = trp_element_get(child->parent, "name"), *node = node_of(child);
        trp_json_put(&place, "graph", json_string(graph ? graph : ""));
        if (node) {
            trp_json_put(&place, "node", json_stringn(node, strcspn(node, ".")));
        }
    } else if (file->kind == TRP_XML_PREFAB || file->kind == TRP_XML_SCENE) {
        TrpBuffer address = trp_editor_buffer(editor);
        trp_subject_address(element, &address);
        trp_json_put(&place, "address", trp_json_take(&address));
        trp_buffer_free(&address);
    }
    return place;
}

void trp_notes_add_on(TrpNotes *notes, TrpCode code, const TrpEditorFile *file,
                      const TrpElement *element, json_t *message) {
    TrpBuffer text = trp_editor_buffer(notes->editor);
    trp_buffer_append_text(&text, "on ");
    trp_describe_place(element, &text);
    trp_buffer_format(&text, ", %s", message ? json_string_value(message) : "");
    json_t *note = trp_notes_add(notes, code, file, NULL, message ? trp_json_take(&text) : NULL);
    if (note && json_object_update_new(note, trp_place_json(notes->editor, file, element)) != 0) {
        (void)trp_editor_ran_out(notes->editor);
    }
    trp_buffer_free(&text);
    json_decref(message);
}

json_t *trp_notes_finish(TrpNotes *notes, json_t *result) {
    if (notes->left_out) {
        json_t *message = json_sprintf("and %llu more", (unsigned long long)notes->left_out);
        append(notes, TRP_LIMIT_EXCEEDED, NULL, message);
        json_decref(message);
    }
    if (notes->list) {
        trp_json_put(&result, "notes", notes->list);
    }
    return result;
}
