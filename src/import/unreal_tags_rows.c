/* Unreal loads a file whatever single rows of it say. So a row that a .tags file cannot hold is
 * mended or left out, with a word, and the others are kept. */
#include "import/spaces.h"
#include "import/unreal_tags.h"
#include "tags/dictionary.h"
#include "xml/tree.h"

typedef struct Sifter {
    TrpDocument *document;
    TrpLocation location; /* of the row at hand */
    TrpBuffer name;
    /* By a name's key. */
    TrpMap declared;
    TrpMap targets; /* the row that redirects it */
    TrpMap ends;    /* a name further along its chain of redirects */
} Sifter;

static bool check_memory(Sifter *sifter, bool enough) {
    return !sifter->document->failed &&
           (enough || trp_edit_error(sifter->document, TRP_OUT_OF_MEMORY, "out of memory"));
}

/* The same for all spellings of a name; 0 if no tag can have it. `log` may be NULL. */
static uint64_t key_of(const char *name, const TrpLog *log, TrpLocation location) {
    TrpFoldedName folded;
    return trp_fold_tag_name(name, &folded, log, location)
               ? trp_hash(folded.text, folded.end[folded.parts - 1], 0)
               : 0;
}

static uint64_t key_at(const TrpElement *row, const char *attribute) {
    return key_of(trp_element_get(row, attribute), NULL, TRP_NOWHERE);
}

/* Without empty parts, and without spaces around the others. */
static const char *tidy(Sifter *sifter, const char *name) {
    trp_buffer_truncate(&sifter->name, 0);
    while (*(name += strspn(name, "." TRP_XML_SPACE))) {
        size_t length = strcspn(name, ".");
        trp_buffer_append(&sifter->name, ".", sifter->name.length != 0);
        trp_buffer_append(&sifter->name, name, trp_trimmed_length(name, length));
        name += length;
    }
    check_memory(sifter, !sifter->name.failed);
    return trp_buffer_text(&sifter->name);
}

static bool is_none(const char *name) {
    return !*name || (strlen(name) == 4 && trp_unreal_tags_is_key(name, 4, "None"));
}

static void warn_of_bad_name(void *user, const TrpDiagnostic *diagnostic) {
    const Sifter *sifter = user;
    trp_warning(&sifter->document->options.log, diagnostic->code, diagnostic->location,
                "this row is left out: %s", diagnostic->message);
}

/* False if the row must go. */
static bool mend_name(Sifter *sifter, TrpElement *row, const char *attribute) {
    const TrpLog *log = &sifter->document->options.log;
    const char *given = trp_element_get(row, attribute), *name = tidy(sifter, given);
    if (is_none(name) && strcmp(attribute, "to") == 0) {
        trp_note(log, TRP_BAD_TAG, sifter->location,
                 "'%s' is redirected to no tag, so this row is left out",
                 trp_element_get(row, "from"));
        return false;
    }
    if (is_none(name)) {
        trp_warning(log, TRP_BAD_TAG, sifter->location,
                    "this row is left out: '%s' is Unreal's empty name, which is no tag", given);
        return false;
    }
    if (!key_of(name, &(TrpLog){warn_of_bad_name, sifter}, sifter->location)) {
        return false;
    }
    if (strcmp(name, given) != 0) {
        trp_warning(log, TRP_BAD_TAG, sifter->location,
                    "'%s' is read as '%s', without its stray dots and spaces", given, name);
        trp_element_set(sifter->document, row, attribute, name);
    }
    return true;
}

static bool mend_names(Sifter *sifter, TrpElement *row) {
    if (row->kind == TRP_XML_REDIRECT) {
        return mend_name(sifter, row, "from") && mend_name(sifter, row, "to");
    }
    return mend_name(sifter, row, "name") && !sifter->document->failed &&
           check_memory(sifter, trp_map_add(&sifter->name.allocator, &sifter->declared,
                                            key_at(row, "name")));
}

/* Shortens the chain as it goes, so that a long one is not walked again and again. */
static uint64_t end_of_chain(Sifter *sifter, uint64_t key) {
    for (TrpMapEntry *step; (step = trp_map_find(&sifter->ends, key)) != NULL;) {
        const TrpMapEntry *next = trp_map_find(&sifter->ends, step->number);
        key = step->number = next ? next->number : step->number;
    }
    return key;
}

static bool add_redirect(Sifter *sifter, TrpElement *row) {
    const TrpLog *log = &sifter->document->options.log;
    const char *name = trp_element_get(row, "from");
    uint64_t from = key_at(row, "from"), to = key_at(row, "to");
    const TrpElement *first = trp_map_pointer(&sifter->targets, from);
    if (first && key_at(first, "to") != to) {
        trp_warning(log, TRP_DUPLICATE_NAME, sifter->location,
                    "this row is left out: line %lu already redirects '%s', to '%s'",
                    (unsigned long)first->line, name, trp_element_get(first, "to"));
    }
    if (first) {
        return false;
    }
    if (end_of_chain(sifter, to) == from) {
        trp_warning(log, TRP_CYCLE, sifter->location,
                    "this row is left out: it would lead '%s' back to itself", name);
        return false;
    }
    const TrpAllocator *allocator = &sifter->name.allocator;
    return check_memory(sifter, trp_map_set_pointer(allocator, &sifter->targets, from, row) &&
                                    trp_map_set_number(allocator, &sifter->ends, from, to));
}

static bool leads_from_tag(const Sifter *sifter, const TrpElement *redirect) {
    return trp_map_find(&sifter->declared, key_at(redirect, "from")) != NULL;
}

static bool add_redirect_of_former_name(Sifter *sifter, TrpElement *row) {
    return row->kind != TRP_XML_REDIRECT || leads_from_tag(sifter, row) ||
           add_redirect(sifter, row);
}

static bool add_redirect_of_tag(Sifter *sifter, TrpElement *row) {
    return row->kind != TRP_XML_REDIRECT || !leads_from_tag(sifter, row) ||
           add_redirect(sifter, row);
}

void trp_unreal_tags_sift(TrpDocument *document, const char *path) {
    /* Renaming a tag and then renaming it back leaves a loop. The row to drop is the one that leads
     * away from the tag that exists, so such rows come last. */
    static bool (*const passes[])(Sifter *, TrpElement *) = {
        mend_names, add_redirect_of_former_name, add_redirect_of_tag};
    Sifter sifter = {document, .name.allocator = document->options.allocator};
    for (size_t pass = 0; pass < TRP_COUNT(passes); pass++) {
        TrpElement *next = trp_document_root(document)->first_child;
        for (TrpElement *row; !document->failed && (row = next) != NULL;) {
            next = row->next;
            sifter.location = (TrpLocation){path, row->line, row->column};
            if (!passes[pass](&sifter, row)) {
                trp_element_detach(row);
            }
        }
    }
    trp_map_free(&sifter.name.allocator, &sifter.declared);
    trp_map_free(&sifter.name.allocator, &sifter.targets);
    trp_map_free(&sifter.name.allocator, &sifter.ends);
    trp_buffer_free(&sifter.name);
}
