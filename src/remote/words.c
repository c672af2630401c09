#include "remote/words.h"

#include "project/tree_walk.h"

void trp_words_put(TrpWordReader *reader, TrpMap *map, uint64_t key, uint64_t number) {
    reader->ran_out |= !trp_map_set_number(reader->allocator, map, key, number);
}

static void add_words(TrpWordReader *reader, TrpMap *words, const char *text,
                      const char *separators) {
    for (const char *at = text; *(at += strspn(at, separators));) {
        size_t length = strcspn(at, separators);
        trp_words_put(reader, words, trp_hash(at, length, 0), 0);
        at += length;
    }
}

/* A dot may be inside a tag's name, or stand between a variable and its member. */
void trp_words_used(TrpWordReader *reader, const TrpDocument *document, TrpMap *words) {
    const TrpElement *top = document ? document->top : NULL;
    for (const TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        for (size_t i = 0; i < at->attribute_count; i++) {
            const TrpAttribute *attribute = &at->attributes[i];
            bool is_label = strcmp(attribute->name, "id") == 0 ||
                            (trp_declares_node(at) && strcmp(attribute->name, "class") != 0);
            add_words(reader, words, is_label ? "" : attribute->value, " ,:/[]()");
            add_words(reader, words, is_label ? "" : attribute->value, " ,:/[]().");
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
    case TRP_XML_MEMBER:
        return trp_element_get(element->parent, "name");
    case TRP_XML_PREFAB:
    case TRP_XML_INTERFACE:
    case TRP_XML_STRUCT:
    case TRP_XML_ENUM:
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

/* A tag also declares its ancestors. */
void trp_words_declared(TrpWordReader *reader, const TrpDocument *document, TrpMap *declarations) {
    const TrpElement *top = document ? document->top : NULL;
    for (const TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        const char *word = declared_word(at);
        word = word ? trp_path_name(word) : NULL; /* the last step of an address */
        for (size_t end = 1; word && word[end - 1]; end++) {
            if (!word[end] || word[end] == '.') {
                uint64_t hash = trp_hash(word, end, 0);
                uint64_t signature = at->kind == TRP_XML_TAG ? 0 : hash_signature(at);
                trp_words_put(reader, declarations, trp_hash(&hash, sizeof hash, signature), hash);
            }
        }
    }
}
