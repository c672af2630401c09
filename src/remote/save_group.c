/* Files are compared by the words in their attributes, without asking what each word means. That
 * now and then saves a file that could have waited, but it needs no project to be opened. */
#include "remote/save_group.h"

#include "project/tree_walk.h"

#include <stdlib.h>

/* The maps are sets of words, by their hashes. */
typedef struct Candidate {
    TrpEditorFile *file;
    TrpMap redeclared;   /* what its edits declare, stop declaring, or declare differently */
    TrpMap used_on_disk; /* what the version on disk names */
    bool is_chosen;
} Candidate;

typedef struct Search {
    TrpEditor *editor;
    TRP_ARRAY(Candidate) candidates;
    TrpMap used, redeclared; /* by the edited versions of the chosen files */
    bool ran_out;
} Search;

static void put(Search *search, TrpMap *map, uint64_t key, uint64_t number) {
    search->ran_out |= !trp_map_set_number(&search->editor->io.allocator, map, key, number);
}

static void add_words(Search *search, TrpMap *words, const char *text, const char *separators) {
    for (const char *at = text; *(at += strspn(at, separators));) {
        size_t length = strcspn(at, separators);
        put(search, words, trp_hash(at, length, 0), 0);
        at += length;
    }
}

/* A dot may be inside a tag's name, or stand between a variable and its member. */
static void list_uses(Search *search, const TrpDocument *document, TrpMap *words) {
    const TrpElement *top = document ? document->top : NULL;
    for (const TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        for (size_t i = 0; i < at->attribute_count; i++) {
            const TrpAttribute *attribute = &at->attributes[i];
            bool is_label = strcmp(attribute->name, "id") == 0 ||
                            (trp_declares_node(at) && strcmp(attribute->name, "class") != 0);
            add_words(search, words, is_label ? "" : attribute->value, " ,:/[]()");
            add_words(search, words, is_label ? "" : attribute->value, " ,:/[]().");
        }
    }
}

/* The word that other files use for what the element declares, or helps to. NULL if none. */
static const char *declared_word(const TrpElement *element) {
    switch (element->kind) {
    case TRP_XML_ACTOR:
    case TRP_XML_COMPONENT:
        return trp_element_get(element, "id");
    case TRP_XML_REMOVE:
        return trp_element_get(element, "target");
    case TRP_XML_IMPLEMENTS:
    case TRP_XML_PARAMETER:
        return trp_element_get(element->parent, "name");
    case TRP_XML_PREFAB:
    case TRP_XML_INTERFACE:
    case TRP_XML_VAR:
    case TRP_XML_FUNCTION:
    case TRP_XML_EVENT:
    case TRP_XML_DISPATCHER:
    case TRP_XML_TAG:
        return trp_element_get(element, "name");
    default:
        return NULL;
    }
}

static uint64_t hash_signature(const TrpElement *element) {
    static const char *const attributes[] = {"name", "type", "class", "extends", "result"};
    uint64_t hash = element->kind;
    for (size_t i = trp_declares_node(element); i < TRP_COUNT(attributes); i++) {
        const char *value = trp_element_get(element, attributes[i]);
        hash = value ? trp_hash(value, strlen(value), hash) : hash;
    }
    return hash;
}

/* Maps each declaration to its word. A tag also declares its ancestors. */
static void list_declarations(Search *search, const TrpDocument *document, TrpMap *declarations) {
    const TrpElement *top = document ? document->top : NULL;
    for (const TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        const char *word = declared_word(at);
        word = word ? trp_path_name(word) : NULL; /* the last step of an address */
        for (size_t end = 1; word && word[end - 1]; end++) {
            if (!word[end] || word[end] == '.') {
                uint64_t hash = trp_hash(word, end, 0);
                uint64_t signature = at->kind == TRP_XML_TAG ? 0 : hash_signature(at);
                put(search, declarations, trp_hash(&hash, sizeof hash, signature), hash);
            }
        }
    }
}

static void add_unmatched(Search *search, const TrpMap *these, const TrpMap *those, TrpMap *words) {
    for (uint32_t i = 0; i < these->capacity; i++) {
        const TrpMapEntry *entry = &these->entries[i];
        if (entry->key && !trp_map_find(those, entry->key)) {
            put(search, words, entry->number, 0);
        }
    }
}

static const TrpDocument *edited_document(TrpEditor *editor, TrpEditorFile *file) {
    return file->draft ? trp_file_document(editor, file) : NULL;
}

/* A version that cannot be parsed declares and names nothing. No file names a scene's objects. */
static bool study(Search *search, Candidate *candidate) {
    TrpEditor *editor = search->editor;
    TrpEditorFile *file = candidate->file;
    TrpBuffer bytes = trp_editor_buffer(editor);
    bool done = trp_file_read_disk(editor, file, &bytes);
    TrpDocument *on_disk =
        done && bytes.length ? trp_document_parse(file->path, bytes.data, bytes.length, &editor->io)
                             : NULL;
    TrpMap before = {0}, after = {0};
    if (done && file->kind != TRP_XML_SCENE) {
        list_declarations(search, on_disk, &before);
        list_declarations(search, edited_document(editor, file), &after);
        add_unmatched(search, &before, &after, &candidate->redeclared);
        add_unmatched(search, &after, &before, &candidate->redeclared);
    }
    list_uses(search, on_disk, &candidate->used_on_disk);
    trp_map_free(&editor->io.allocator, &before);
    trp_map_free(&editor->io.allocator, &after);
    trp_document_free(on_disk);
    trp_buffer_free(&bytes);
    return done;
}

static bool share_a_word(const TrpMap *few, const TrpMap *others) {
    for (uint32_t i = 0; i < few->capacity; i++) {
        if (few->entries[i].key && trp_map_find(others, few->entries[i].key)) {
            return true;
        }
    }
    return false;
}

static void choose(Search *search, Candidate *candidate) {
    candidate->is_chosen = true;
    list_uses(search, edited_document(search->editor, candidate->file), &search->used);
    for (uint32_t i = 0; i < candidate->redeclared.capacity; i++) {
        if (candidate->redeclared.entries[i].key) {
            put(search, &search->redeclared, candidate->redeclared.entries[i].key, 0);
        }
    }
}

static bool choose_group(Search *search, const TrpEditorFile *only) {
    TRP_EACH_ITEM (candidate, search->candidates) {
        if (!study(search, candidate)) {
            return false;
        }
    }
    for (bool grew = true; grew;) {
        grew = false;
        TRP_EACH_ITEM (candidate, search->candidates) {
            if (!candidate->is_chosen &&
                (candidate->file == only || share_a_word(&candidate->redeclared, &search->used) ||
                 share_a_word(&candidate->used_on_disk, &search->redeclared))) {
                choose(search, candidate);
                grew = true;
            }
        }
    }
    json_array_clear(search->editor->sink); /* a version's bad XML is not this request's fault */
    return !search->editor->ran_out;
}

static int turn_of(const TrpEditorFile *file) {
    return !file->draft ? 3 : file->kind == TRP_XML_SCENE ? 2 : file->disk_hash ? 1 : 0;
}

static int by_turn(const void *one, const void *other) {
    const TrpEditorFile *a = *(TrpEditorFile *const *)one, *b = *(TrpEditorFile *const *)other;
    return turn_of(a) != turn_of(b) ? turn_of(a) - turn_of(b) : strcmp(a->path, b->path);
}

bool trp_save_group_find(TrpEditor *editor, TrpEditorFile *only, TrpEditorFiles *group) {
    const TrpAllocator *allocator = &editor->io.allocator;
    Search search = {.editor = editor};
    size_t unsaved = trp_editor_unsaved(editor);
    TRP_EACH_ITEM (file, editor->files) {
        Candidate candidate = {*file, .is_chosen = !only || (*file == only && unsaved == 1)};
        search.ran_out |=
            trp_file_is_unsaved(*file) && !trp_list_push(allocator, &search.candidates, candidate);
    }
    bool done = !only || unsaved == 1 || choose_group(&search, only);
    TRP_EACH_ITEM (candidate, search.candidates) {
        search.ran_out |= candidate->is_chosen && !trp_list_push(allocator, group, candidate->file);
        trp_map_free(allocator, &candidate->redeclared);
        trp_map_free(allocator, &candidate->used_on_disk);
    }
    if (group->count) {
        qsort(group->items, group->count, sizeof(TrpEditorFile *), by_turn);
    }
    trp_list_free(allocator, &search.candidates);
    trp_map_free(allocator, &search.used);
    trp_map_free(allocator, &search.redeclared);
    return done && (!search.ran_out || trp_editor_ran_out(editor));
}
