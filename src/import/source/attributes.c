/* Reading and checking a source's attributes. */
#include "base/number.h"
#include "import/source/importer.h"
#include "reflect/registry.h"
#include "xml/tree.h"

#include <float.h>

double trp_source_parse_real(Importer *importer, SourceNode node, const char *what,
                             const char *text, double most) {
    if (!text || trp_text_is_blank(text)) {
        return 0;
    }
    double number = 0;
    const char *rest = trp_double_read(text + strspn(text, TRP_XML_SPACE), &number);
    if (rest && trp_text_is_blank(rest) && fabs(number) <= most) {
        return number;
    }
    (void)importer_error(importer, node, "%s is '%.100s'; it must be a finite number, such as 1.5",
                         what, text);
    return 0;
}

bool trp_source_parse_flag(Importer *importer, SourceNode node, const char *what,
                           const char *text) {
    if (!text || trp_names_include("true 1 True TRUE", text)) {
        return text != NULL;
    }
    return *text && !trp_names_include("false 0 False FALSE", text) &&
           importer_error(importer, node, "%s is '%.100s'; it must be true, false, 1 or 0", what,
                          text);
}

double trp_source_real(Importer *importer, SourceNode node, const char *attribute) {
    return trp_source_parse_real(importer, node, attribute, source_get(node, attribute), FLT_MAX);
}

int64_t trp_source_whole(Importer *importer, SourceNode node, const char *attribute, int64_t least,
                         int64_t most) {
    double number = trp_source_real(importer, node, attribute);
    if (number == trunc(number) && number >= (double)least && number <= (double)most) {
        return (int64_t)number;
    }
    (void)importer_error(importer, node, "<%s> needs a whole number from %lld to %lld as its %s",
                         node.element ? node.element->name : "", (long long)least, (long long)most,
                         attribute);
    return least;
}

size_t trp_source_choice(Importer *importer, SourceNode node, const char *attribute,
                         const char *const *words) {
    const char *word = source_get(node, attribute);
    if (!word || !*word) {
        return 0;
    }
    TrpSuggestion suggestion = {.wanted = word};
    for (size_t i = 0; words[i]; i++) {
        if (strcmp(words[i], word) == 0) {
            return i;
        }
        trp_suggestion_offer(&suggestion, words[i]);
    }
    (void)importer_error(importer, node, "<%s> cannot have the %s '%.100s'%s", node.element->name,
                         attribute, word, suggestion.hint);
    return 0;
}

uint64_t trp_source_weigh(SourceNode node) {
    uint64_t weight = 0;
    for (const TrpElement *at = node.element; at; at = trp_element_walk(at, node.element)) {
        weight += sizeof "<item></item>" + at->name_length + strlen(at->text);
        for (size_t i = 0; i < at->attribute_count; i++) {
            weight += sizeof "<set name='' value=''/>" + at->attributes[i].length;
        }
    }
    return weight;
}

const char *trp_source_path(Importer *importer, SourceNode node, const char *path) {
    /* A colon in the first part marks a URL or a drive. */
    if (!*path || path[strcspn(path, ":/")] == ':') {
        return path;
    }
    trp_buffer_truncate(&importer->text, 0);
    trp_path_join(&importer->text, node.file->folder, path);
    return importer_text(importer, &importer->text);
}
