#include "remote/splice/scene_index.h"

#include "remote/refactor/addresses.h"

#define SPACES " \t\r\n"

/* Most values are numbers, which would only swell the index. */
static const char *unless_number(const char *text) {
    while (text && *text && strchr(SPACES, *text)) {
        text++;
    }
    return text && *text != '-' && (*text < '0' || *text > '9') ? text : NULL;
}

/* NULL if the element does not have that role. */
static const char *name_in(const TrpElement *element, TrpRole role) {
    if (role == TRP_DECLARES || role == TRP_INSTANTIATES) {
        return trp_declares_node(element)
                   ? trp_element_get(element, role == TRP_DECLARES ? "id" : "class")
                   : NULL;
    }
    if (role == TRP_HOLDS_WORD || role == TRP_HAS_KEY) {
        return unless_number(trp_element_get(element, role == TRP_HAS_KEY ? "key" : "value"));
    }
    if (role == TRP_EDITS) {
        return trp_is_edit(element) ? trp_subject_id(element) : NULL;
    }
    const char *attribute = (element->kind == TRP_XML_OVERRIDE) == (role == TRP_MOVES_UNDER)
                                ? trp_address_attribute(element)
                                : NULL;
    return attribute ? trp_element_get(element, attribute) : NULL;
}

static uint64_t key_of(TrpRole role, const char *name) {
    return trp_hash(name, strcspn(name, "/" SPACES), role);
}

static bool add_mention(TrpSceneIndex *index, TrpElement *element, TrpRole role, const char *name) {
    const TrpAllocator *allocator = &index->arena.allocator;
    uint64_t key = key_of(role, name);
    if (index->is_made) {
        TrpMapEntry *noted =
            trp_map_add(allocator, &index->noted, trp_hash_word(key, trp_pointer_key(element)) | 1);
        if (!noted || noted->number++) {
            return noted != NULL;
        }
    }
    TrpMention *mention = trp_arena_new(&index->arena, TrpMention, 1);
    TrpMapEntry *entry = mention ? trp_map_add(allocator, &index->mentions, key) : NULL;
    if (!entry || (role == TRP_INSTANTIATES && !entry->pointer &&
                   !trp_list_push(allocator, &index->classes, name))) {
        return false;
    }
    *mention = (TrpMention){element, entry->pointer};
    entry->pointer = mention;
    index->declaration_count += role == TRP_DECLARES && !index->is_made;
    return true;
}

static bool is_value(const TrpElement *element) {
    return element->kind == TRP_XML_SET || element->kind == TRP_XML_ITEM;
}

/* What an unknown tag holds is no part of the scene. */
static bool note(TrpSceneIndex *index, TrpElement *within, bool is_deep) {
    bool done = true;
    for (TrpElement *at = within; done && at;) {
        trp_element_look_ahead(at);
        TrpRole last = is_value(at) ? TRP_HAS_KEY : TRP_REFERS_TO;
        for (TrpRole role = is_value(at) ? TRP_REFERS_TO : TRP_DECLARES; done && role <= last;
             role++) {
            const char *name = name_in(at, role);
            done = !name || add_mention(index, at, role, name);
        }
        bool enters = trp_holds_node(at) || is_value(at) || at->kind == TRP_XML_SCENE;
        at = !is_deep ? NULL
             : enters ? trp_element_walk(at, within)
                      : trp_element_after(at, within);
    }
    return done || trp_editor_ran_out(index->editor);
}

TrpSceneIndex *trp_scene_index(TrpEditor *editor, TrpEditorFile *file) {
    TrpDocument *document = file->index ? NULL : trp_file_document(editor, file);
    if (!document) {
        return file->index;
    }
    TrpSceneIndex *index = file->index = trp_new(&editor->io.allocator, TrpSceneIndex);
    if (!index) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    *index = (TrpSceneIndex){editor, document, .arena.allocator = editor->io.allocator};
    if (!(index->is_made = note(index, trp_document_root(document), true))) {
        trp_scene_index_free(file);
    }
    return file->index;
}

void trp_scene_index_free(TrpEditorFile *file) {
    TrpSceneIndex *index = file->index;
    if (index) {
        const TrpAllocator *allocator = &index->editor->io.allocator;
        trp_map_free(allocator, &index->mentions);
        trp_map_free(allocator, &index->noted);
        trp_list_free(allocator, &index->classes);
        trp_arena_free(&index->arena);
        trp_delete(allocator, index);
        file->index = NULL;
    }
}

void trp_scene_index_note(TrpEditorFile *file, TrpElement *element, bool is_deep) {
    if (file->index && !note(file->index, element, is_deep)) {
        trp_scene_index_free(file);
    }
}

/* Nothing is ever taken out of the index, so each entry is checked as it is read. */
const TrpMention *trp_mention_next(const TrpSceneIndex *index, TrpRole role, const char *name,
                                   const TrpMention *after) {
    uint64_t key = key_of(role, name);
    for (const TrpMention *mention = after ? after->next : trp_map_pointer(&index->mentions, key);
         mention; mention = mention->next) {
        const char *now = trp_is_in_document(index->document, mention->element)
                              ? name_in(mention->element, role)
                              : NULL;
        if (now && key_of(role, now) == key) {
            return mention;
        }
    }
    return NULL;
}

bool trp_scene_may_name_class(const TrpSceneIndex *index, const char *name) {
    return !unless_number(name) || trp_mention_next(index, TRP_INSTANTIATES, name, NULL) ||
           trp_mention_next(index, TRP_HOLDS_WORD, name, NULL) ||
           trp_mention_next(index, TRP_HAS_KEY, name, NULL);
}

bool trp_is_in_document(const TrpDocument *document, const TrpElement *element) {
    while (element->parent) {
        element = element->parent;
    }
    return element == document->top;
}
