/* The files whose unsaved edits cannot stay once others are discarded, found by their words. */
#include "remote/discard.h"

#include "remote/words.h"

/* Of a file: on disk, with its unsaved edits, and after the discard. */
typedef enum Version { ON_DISK, EDITED, PLANNED, VERSION_COUNT } Version;

typedef struct Study {
    TrpFate *fate;
    TrpMap used[VERSION_COUNT], declared[VERSION_COUNT];
    size_t overrides[VERSION_COUNT];
} Study;

typedef struct Search {
    TrpDiscard *discard;
    TrpWordReader words;
    TRP_ARRAY(Study) studies;
    TrpMap withdrawn; /* the words that the discard leaves undeclared */
    TrpMap revived;   /* those that it brings back into use */
    bool drops_old_prefab_edits;
} Search;

/* A version that cannot be parsed declares and names nothing. No file names a scene's objects. */
static void read_words(Search *search, Study *study, Version version, const TrpBuffer *text) {
    TrpFileOptions quiet = {.allocator = *search->words.allocator,
                            .log = trp_quiet_log(&search->words.ran_out)};
    TrpDocument *document =
        text->length ? trp_document_parse(NULL, text->data, text->length, &quiet) : NULL;
    TrpMap declarations = {0};
    trp_words_used(&search->words, document, &study->used[version]);
    trp_words_declared(&search->words, study->fate->file->kind == TRP_XML_SCENE ? NULL : document,
                       &declarations);
    for (uint32_t i = 0; i < declarations.capacity; i++) {
        if (declarations.entries[i].key) {
            trp_words_put(&search->words, &study->declared[version], declarations.entries[i].number,
                          0);
        }
    }
    const TrpElement *top = document ? document->top : NULL;
    for (const TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        study->overrides[version] += at->kind == TRP_XML_SET;
    }
    trp_map_free(search->words.allocator, &declarations);
    trp_document_free(document);
}

/* Whether the word in that slot of `these` is missing from `those`. */
static bool is_only_in(const TrpMap *these, uint32_t slot, const TrpMap *those) {
    return these->entries[slot].key && !trp_map_find(those, these->entries[slot].key);
}

static void add_difference(Search *search, const TrpMap *these, const TrpMap *those, TrpMap *to) {
    for (uint32_t i = 0; i < these->capacity; i++) {
        if (is_only_in(these, i, those)) {
            trp_words_put(&search->words, to, these->entries[i].key, 0);
        }
    }
}

static bool difference_meets(const TrpMap *these, const TrpMap *those, const TrpMap *words) {
    for (uint32_t i = 0; i < these->capacity; i++) {
        if (is_only_in(these, i, those) && trp_map_find(words, these->entries[i].key)) {
            return true;
        }
    }
    return false;
}

/* Such as edits that came from the journal. */
static bool has_edits_without_steps(const TrpEditorFile *file) {
    return file->draft && file->draft->saved_version == TRP_NEVER_SAVED;
}

static bool add_study(Search *search, TrpFate *fate) {
    TrpEditor *editor = search->discard->editor;
    TrpBuffer disk = trp_editor_buffer(editor), edited = disk;
    bool done = (trp_list_push(search->words.allocator, &search->studies, (Study){.fate = fate}) ||
                 trp_editor_ran_out(editor)) &&
                trp_file_read_disk(editor, fate->file, &disk) &&
                (!fate->file->draft || trp_file_copy_text(editor, fate->file, &edited));
    if (done) {
        Study *study = &search->studies.items[search->studies.count - 1];
        read_words(search, study, ON_DISK, &disk);
        read_words(search, study, EDITED, &edited);
        read_words(search, study, PLANNED,
                   fate->is_discarded  ? &disk
                   : fate->is_reverted ? &fate->text
                                       : &edited);
        add_difference(search, &study->declared[EDITED], &study->declared[PLANNED],
                       &search->withdrawn);
        add_difference(search, &study->used[PLANNED], &study->used[EDITED], &search->revived);
        search->drops_old_prefab_edits |= fate->is_discarded &&
                                          fate->file->kind == TRP_XML_PREFAB &&
                                          has_edits_without_steps(fate->file);
    }
    trp_buffer_free(&disk);
    trp_buffer_free(&edited);
    return done;
}

/* An override that has gone may have been applied to a prefab, which then has the only copy. */
static bool must_go(const Search *search, const Study *study) {
    return difference_meets(&study->used[PLANNED], &study->used[ON_DISK], &search->withdrawn) ||
           difference_meets(&study->declared[ON_DISK], &study->declared[PLANNED],
                            &search->revived) ||
           (search->drops_old_prefab_edits && has_edits_without_steps(study->fate->file) &&
            study->overrides[PLANNED] < study->overrides[ON_DISK]);
}

bool trp_discard_follow_needs(TrpDiscard *discard) {
    const TrpAllocator *allocator = &discard->editor->io.allocator;
    Search search = {discard, .words = {.allocator = allocator}};
    bool done = true;
    TRP_EACH_ITEM (fate, discard->fates) {
        if (fate->is_reverted || trp_file_is_unsaved(fate->file)) {
            done = done && add_study(&search, fate);
        }
    }
    TRP_EACH_ITEM (study, search.studies) {
        if (done && trp_file_is_unsaved(study->fate->file) && must_go(&search, study)) {
            trp_discard_add(discard, study->fate);
        }
        for (int version = 0; version < VERSION_COUNT; version++) {
            trp_map_free(allocator, &study->used[version]);
            trp_map_free(allocator, &study->declared[version]);
        }
    }
    trp_list_free(allocator, &search.studies);
    trp_map_free(allocator, &search.withdrawn);
    trp_map_free(allocator, &search.revived);
    return done && (!search.words.ran_out || trp_editor_ran_out(discard->editor));
}
