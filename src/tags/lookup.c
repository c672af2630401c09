/* Finding a tag by name, and saying what may have been meant. */
#include "tags/dictionary.h"

/* Bounds the cost of one report, since a file can hold any number of unknown tags. */
enum { MOST_CANDIDATES = 2048 };

/* A game looks up its tags in every frame. The dictionary holds only sound names, so a name needs
 * no checks to be found there. False unless it is ASCII, and short enough. */
static bool fold_ascii(const char *name, TrpFoldedName *folded) {
    size_t length = 0;
    for (unsigned letter; (letter = (unsigned char)name[length]) != 0; length++) {
        if (letter >= 0x80 || length == TRP_MAX_TAG_LENGTH) {
            return false;
        }
        folded->text[length] = (char)(letter - 'A' < 26 ? letter - 'A' + 'a' : letter);
    }
    folded->parts = 1;
    folded->end[0] = (uint16_t)length;
    return true;
}

TrpTag trp_tag_find(const TrpTagDictionary *dictionary, const char *name) {
    if (!trp_check_given(NULL, dictionary)) {
        return (TrpTag){0};
    }
    TrpFoldedName folded;
    if (!(name && fold_ascii(name, &folded)) &&
        !trp_fold_tag_name(name, &folded, NULL, TRP_NOWHERE)) {
        return (TrpTag){0};
    }
    uint32_t key = trp_tag_find_key(dictionary, &folded, folded.parts);
    return dictionary->meanings.items[trp_tag_follow_redirects(dictionary, key)].tag;
}

/* A large dictionary is searched only under the part of the name that is spelt right. */
static void suggest(const TrpTagDictionary *dictionary, const TrpFoldedName *name,
                    TrpSuggestion *suggestion) {
    uint32_t known_parts = 0, offered = 0;
    TrpTag scope = {0};
    if (trp_tag_count(dictionary) > MOST_CANDIDATES) {
        scope = trp_tag_longest_known(dictionary, name, &known_parts);
    }
    for (TrpTag tag = {scope.id + 1};
         tag.id <= trp_tag_count(dictionary) && offered < MOST_CANDIDATES; tag.id++) {
        if (!scope.id || trp_tag_matches(dictionary, tag, scope)) {
            trp_suggestion_offer(suggestion, trp_tag_name(dictionary, tag));
            offered++;
        }
    }
}

TrpTag trp_tag_require_in(const TrpTagDictionary *dictionary, const char *name,
                          const TrpDiagnosticContext *context) {
    TrpTag tag = trp_tag_find(dictionary, name);
    if (tag.id) {
        return tag;
    }
    TrpSuggestion suggestion = {.wanted = name ? name : ""};
    TrpFoldedName folded;
    const char *advice = "; a tag is names joined by single dots, without quotes or commas";
    if (trp_fold_tag_name(name, &folded, NULL, TRP_NOWHERE)) {
        uint32_t key = trp_tag_find_key(dictionary, &folded, folded.parts);
        if (dictionary->meanings.items[key].redirect) {
            advice = "; it is redirected, but not to a declared tag";
        } else {
            suggest(dictionary, &folded, &suggestion);
            advice = suggestion.hint[0] ? suggestion.hint : "; declare it in a .tags file or in C";
        }
    }
    trp_report_in(context, TRP_UNKNOWN_TAG, "unknown tag '%s'%s", suggestion.wanted, advice);
    return tag;
}

TrpTag trp_tag_require(const TrpTagDictionary *dictionary, const char *name, TrpSeverity severity,
                       TrpLocation location) {
    if (!trp_check_given(NULL, dictionary)) {
        return (TrpTag){0};
    }
    return trp_tag_require_in(dictionary, name,
                              &(TrpDiagnosticContext){&dictionary->log, severity, location});
}
