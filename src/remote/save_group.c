/* Comparing files by their words now and then saves one that could have waited. */
#include "remote/save_group.h"

#include "remote/words.h"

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
    TrpWordReader words;
} Search;

static void add_unmatched(Search *search, const TrpMap *these, const TrpMap *those, TrpMap *words) {
    for (uint32_t i = 0; i < these->capacity; i++) {
        const TrpMapEntry *entry = &these->entries[i];
        if (entry->key && !trp_map_find(those, entry->key)) {
            trp_words_put(&search->words, words, entry->number, 0);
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
        trp_words_declared(&search->words, on_disk, &before);
        trp_words_declared(&search->words, edited_document(editor, file), &after);
        add_unmatched(search, &before, &after, &candidate->redeclared);
        add_unmatched(search, &after, &before, &candidate->redeclared);
    }
    trp_words_used(&search->words, on_disk, &candidate->used_on_disk);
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
    trp_words_used(&search->words, edited_document(search->editor, candidate->file), &search->used);
    for (uint32_t i = 0; i < candidate->redeclared.capacity; i++) {
        if (candidate->redeclared.entries[i].key) {
            trp_words_put(&search->words, &search->redeclared, candidate->redeclared.entries[i].key,
                          0);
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

/* A file that goes may have moved to one of its kind that comes. Other files name a scene by its
 * path, which is no word of its own, so all of them wait for such a move. */
static bool may_have_moves(const TrpEditor *editor) {
    uint64_t going = 0, coming = 0;
    TRP_EACH_ITEM (file, editor->files) {
        if (trp_file_is_unsaved(*file) && !((*file)->draft && (*file)->disk_hash)) {
            *((*file)->draft ? &coming : &going) |= (uint64_t)1 << (*file)->kind;
        }
    }
    return (going & coming) != 0;
}

bool trp_save_group_find(TrpEditor *editor, TrpEditorFile *only, TrpEditorFiles *group) {
    const TrpAllocator *allocator = &editor->io.allocator;
    Search search = {.editor = editor, .words = {.allocator = allocator}};
    size_t unsaved = trp_editor_unsaved(editor);
    only = may_have_moves(editor) ? NULL : only;
    TRP_EACH_ITEM (file, editor->files) {
        Candidate candidate = {*file, .is_chosen = !only || (*file == only && unsaved == 1)};
        search.words.ran_out |=
            trp_file_is_unsaved(*file) && !trp_list_push(allocator, &search.candidates, candidate);
    }
    bool done = !only || unsaved == 1 || choose_group(&search, only);
    TRP_EACH_ITEM (candidate, search.candidates) {
        search.words.ran_out |=
            candidate->is_chosen && !trp_list_push(allocator, group, candidate->file);
        trp_map_free(allocator, &candidate->redeclared);
        trp_map_free(allocator, &candidate->used_on_disk);
    }
    if (group->count) {
        qsort(group->items, group->count, sizeof(TrpEditorFile *), by_turn);
    }
    trp_list_free(allocator, &search.candidates);
    trp_map_free(allocator, &search.used);
    trp_map_free(allocator, &search.redeclared);
    return done && (!search.words.ran_out || trp_editor_ran_out(editor));
}
