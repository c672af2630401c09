/* Former names of tags: adding them, following their chains and finding loops. */
#include "tags/dictionary.h"

enum { LONGEST_LOOP_TEXT = 1000 };

static TrpRedirectEntry *redirect_of(const TrpTagDictionary *dictionary, uint32_t key) {
    uint32_t redirect = dictionary->meanings.items[key].redirect;
    return redirect ? &dictionary->redirects.items[redirect - 1] : NULL;
}

static bool report_conflict(const TrpTagDictionary *dictionary, const TrpRedirectEntry *first,
                            const char *to, TrpLocation location) {
    TrpBuffer place = {.allocator = dictionary->allocator};
    if (first->location.file) {
        trp_buffer_format(&place, " at %s:%lu", first->location.file,
                          (unsigned long)first->location.line);
    }
    trp_report(&dictionary->log, TRP_ERROR, TRP_DUPLICATE_NAME, location,
               "'%s' is redirected to '%s' here, but to '%s'%s; keep one of the two",
               first->names.from, to, first->names.to, trp_buffer_text(&place));
    trp_buffer_free(&place);
    return false;
}

static uint32_t key_of(TrpTagDictionary *dictionary, const char *name, TrpLocation location) {
    TrpFoldedName folded;
    if (!trp_fold_tag_name(name, &folded, &dictionary->log, location)) {
        return 0;
    }
    uint32_t key = trp_tag_add_key(dictionary, &folded, folded.parts);
    if (!key) {
        trp_out_of_memory(&dictionary->log);
    }
    return key;
}

bool trp_tag_redirect(TrpTagDictionary *dictionary, const char *from, const char *to,
                      TrpLocation location) {
    if (!trp_check_given(NULL, dictionary)) {
        return false;
    }
    TrpRedirectEntry entry = {.location = location, .added = ++dictionary->now};
    entry.from = key_of(dictionary, from, location);
    entry.to = entry.shortcut = key_of(dictionary, to, location);
    if (!entry.from || !entry.to) {
        return false;
    }
    const TrpRedirectEntry *first = redirect_of(dictionary, entry.from);
    if (first) {
        return first->to == entry.to || report_conflict(dictionary, first, to, location);
    }
    entry.names.from = trp_tag_keep_text(dictionary, from);
    entry.names.to = trp_tag_keep_text(dictionary, to);
    entry.location.file = location.file ? trp_tag_keep_text(dictionary, location.file) : NULL;
    if (!entry.names.from || !entry.names.to || (location.file && !entry.location.file) ||
        !trp_list_push(&dictionary->allocator, &dictionary->redirects, entry)) {
        return trp_out_of_memory(&dictionary->log);
    }
    dictionary->meanings.items[entry.from].redirect = dictionary->redirects.count;
    return true;
}

uint32_t trp_tag_follow_redirects(const TrpTagDictionary *dictionary, uint32_t key) {
    for (uint32_t steps = 0; steps <= dictionary->redirects.count; steps++) {
        const TrpRedirectEntry *redirect = redirect_of(dictionary, key);
        if (!redirect) {
            return key;
        }
        key = redirect->shortcut;
    }
    return 0;
}

static void report_loop(const TrpTagDictionary *dictionary, const TrpRedirectEntry *start) {
    TrpBuffer loop = {.allocator = dictionary->allocator};
    const TrpRedirectEntry *at = start;
    do {
        trp_buffer_format(&loop, "%s -> ", at->names.from);
        at = redirect_of(dictionary, at->to);
    } while (at && at != start && loop.length < LONGEST_LOOP_TEXT);
    trp_report(&dictionary->log, TRP_ERROR, TRP_CYCLE, start->location,
               "tag redirects form a loop: %s%s%s; remove one of them", trp_buffer_text(&loop),
               at == start ? "" : "... -> ", start->names.from);
    trp_buffer_free(&loop);
}

/* Points each unchecked redirect on the chain at its end, so that no chain is walked twice. */
static bool shorten_chain(TrpTagDictionary *dictionary, TrpRedirectEntry *first) {
    TrpTagTime now = ++dictionary->now;
    uint32_t end = first->from;
    TrpRedirectEntry *at = first;
    for (; at && at->visited != now; at = redirect_of(dictionary, end)) {
        at->visited = now;
        end = at->shortcut;
    }
    const TrpRedirectEntry *loop = at;
    if (loop) {
        report_loop(dictionary, loop);
    }
    for (at = first; at && at->visited == now;) {
        TrpRedirectEntry *next = redirect_of(dictionary, at->shortcut);
        at->visited = 0;
        if (!at->checked) {
            at->checked = now;
            at->shortcut = loop ? 0 : end;
        }
        at = next;
    }
    return !loop;
}

static void warn_of_source_and_target(const TrpTagDictionary *dictionary,
                                      const TrpRedirectEntry *redirect) {
    TrpTagMeaning source = dictionary->meanings.items[redirect->from];
    TrpTagMeaning target = dictionary->meanings.items[redirect->to];
    if (!target.tag.id && !target.redirect) {
        trp_warning(&dictionary->log, TRP_UNKNOWN_TAG, redirect->location,
                    "'%s' is redirected to '%s', which is not declared; declare it, or remove the "
                    "redirect",
                    redirect->names.from, redirect->names.to);
    }
    if (redirect->shortcut && trp_tag_is_explicit(dictionary, source.tag)) {
        trp_warning(&dictionary->log, TRP_DUPLICATE_NAME, redirect->location,
                    "'%s' is declared and also redirected, so it reads as '%s'; remove the "
                    "declaration or the redirect",
                    redirect->names.from, redirect->names.to);
    }
}

bool trp_tag_check_redirects(TrpTagDictionary *dictionary) {
    if (!trp_check_given(NULL, dictionary)) {
        return false;
    }
    TrpTagTime start = dictionary->now;
    bool sound = true;
    TRP_EACH_ITEM (redirect, dictionary->redirects) {
        if (!redirect->checked) {
            sound &= shorten_chain(dictionary, redirect);
        }
        if (redirect->checked > start) {
            warn_of_source_and_target(dictionary, redirect);
        }
    }
    return sound;
}

void trp_tag_roll_back_redirects(TrpTagDictionary *dictionary, TrpTagTime time) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (redirect, dictionary->redirects) {
        if (redirect->added > time) {
            dictionary->meanings.items[redirect->from].redirect = 0;
            continue;
        }
        kept++;
        if (redirect->checked > time) {
            redirect->checked = 0;
            redirect->shortcut = redirect->to;
        }
    }
    dictionary->redirects.count = kept;
}

uint32_t trp_tag_redirect_count(const TrpTagDictionary *dictionary) {
    if (!trp_check_given(NULL, dictionary)) {
        return 0;
    }
    return dictionary->redirects.count;
}

TrpTagRedirect trp_tag_redirect_at(const TrpTagDictionary *dictionary, uint32_t index) {
    if (!trp_check_given(NULL, dictionary)) {
        return (TrpTagRedirect){0};
    }
    return index < dictionary->redirects.count ? dictionary->redirects.items[index].names
                                               : (TrpTagRedirect){0};
}
