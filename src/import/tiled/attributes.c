/* Reading and checking Tiled's attributes. */
#include "base/number.h"
#include "import/tiled/importer.h"
#include "reflect/registry.h"
#include "xml/tree.h"

#include <float.h>

double trp_tiled_parse_real(Tiled *tiled, TiledNode node, const char *what, const char *text) {
    if (!text || trp_text_is_blank(text)) {
        return 0;
    }
    double number = 0;
    const char *rest = trp_double_read(text + strspn(text, TRP_XML_SPACE), &number);
    if (rest && trp_text_is_blank(rest) && fabs(number) <= FLT_MAX) {
        return number;
    }
    (void)tiled_error(tiled, node, "%s is '%.100s'; it must be a finite number, such as 1.5", what,
                      text);
    return 0;
}

bool trp_tiled_parse_flag(Tiled *tiled, TiledNode node, const char *what, const char *text) {
    if (!text || trp_names_include("true 1 True TRUE", text)) {
        return text != NULL;
    }
    return *text && !trp_names_include("false 0 False FALSE", text) &&
           tiled_error(tiled, node, "%s is '%.100s'; it must be true, false, 1 or 0", what, text);
}

double trp_tiled_real(Tiled *tiled, TiledNode node, const char *attribute) {
    return trp_tiled_parse_real(tiled, node, attribute, tiled_get(node, attribute));
}

int64_t trp_tiled_whole(Tiled *tiled, TiledNode node, const char *attribute, int64_t least,
                        int64_t most) {
    double number = trp_tiled_real(tiled, node, attribute);
    if (number == trunc(number) && number >= (double)least && number <= (double)most) {
        return (int64_t)number;
    }
    (void)tiled_error(tiled, node, "<%s> needs a whole number from %lld to %lld as its %s",
                      node.element ? node.element->name : "", (long long)least, (long long)most,
                      attribute);
    return least;
}

size_t trp_tiled_choice(Tiled *tiled, TiledNode node, const char *attribute,
                        const char *const *words) {
    const char *word = tiled_get(node, attribute);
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
    (void)tiled_error(tiled, node, "<%s> cannot have the %s '%.100s'%s", node.element->name,
                      attribute, word, suggestion.hint);
    return 0;
}

const char *trp_tiled_class(TiledNode node) {
    const char *name = tiled_get(node, "class");
    name = name && *name ? name : tiled_get(node, "type");
    return name && *name ? name : NULL;
}
