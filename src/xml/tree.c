/* A document's memory: making and copying elements, with attributes in canonical order. */
#include "xml/tree.h"

#include "base/arena.h"
#include "base/report.h"
#include "files/options.h"

typedef struct Storage {
    TrpDocument document;
    TrpArena arena;
    TrpElement top;
} Storage;

TrpDocument *trp_document_create_empty(const char *path, const TrpFileOptions *options) {
    options = trp_file_options(options);
    Storage *storage = trp_new(&options->allocator, Storage);
    if (storage) {
        storage->arena.allocator = options->allocator;
        storage->top = (TrpElement){.name = "", .text = "", .kind = TRP_XML_TOP};
        storage->document = (TrpDocument){.top = &storage->top, .options = *options};
        storage->document.path = path ? trp_arena_text(&storage->arena, path, strlen(path)) : NULL;
        if (!path || storage->document.path) {
            return &storage->document;
        }
        trp_document_free(&storage->document);
    }
    (void)trp_out_of_memory(&options->log);
    return NULL;
}

void trp_document_free(TrpDocument *document) {
    if (document) {
        Storage *storage = (Storage *)document;
        TrpAllocator allocator = storage->arena.allocator;
        trp_arena_free(&storage->arena);
        trp_delete(&allocator, storage);
    }
}

bool trp_document_expect(TrpDocument *document, size_t size) {
    return trp_arena_expect(&((Storage *)document)->arena, size);
}

size_t trp_document_memory(const TrpDocument *document) {
    return ((const Storage *)document)->arena.total;
}

static inline void *take(TrpDocument *document, size_t size, size_t alignment) {
    void *block = trp_arena_take(&((Storage *)document)->arena, size, alignment);
    if (TRP_UNLIKELY(!block) && !document->failed) {
        (void)trp_edit_error(document, TRP_OUT_OF_MEMORY, "out of memory");
    }
    return block;
}

static const char *keep(TrpDocument *document, const char *text, size_t length) {
    char *copy = take(document, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static const char *keep_name(TrpDocument *document, const char *name, uint16_t *kept_length) {
    size_t length = strlen(name);
    if (length > TRP_MAX_MARKUP_NAME) {
        (void)trp_edit_error(document, TRP_LIMIT_EXCEEDED,
                             "the name '%.20s...' is longer than %d bytes; shorten it", name,
                             TRP_MAX_MARKUP_NAME);
        return NULL;
    }
    *kept_length = (uint16_t)length;
    return keep(document, name, length);
}

/* Sets the top bit of some byte if any is not printable ASCII, or is one that values escape. */
static inline uint64_t unusual_bytes(uint64_t word) {
    const uint64_t each = 0x0101010101010101u;
    uint64_t quote_or_ampersand = (word | 4 * each) ^ '&' * each, angle = word ^ '<' * each;
    return (word | (word - ' ' * each) | (quote_or_ampersand - each) | (angle - each)) &
           0x80 * each;
}

/* Copies a word at a time, the last overlapping. Gives whether all the bytes were usual. */
static inline bool copy_usual(char *copy, const char *text, size_t length) {
    uint64_t word = 0, unusual = 0;
    if (length >= 8) {
        for (size_t at = 0; at + 8 < length; at += 8) {
            memcpy(&word, text + at, 8);
            memcpy(copy + at, &word, 8);
            unusual |= unusual_bytes(word);
        }
        memcpy(&word, text + length - 8, 8);
        memcpy(copy + length - 8, &word, 8);
    } else if (length >= 4) {
        uint32_t first, last;
        memcpy(copy, memcpy(&first, text, 4), 4);
        memcpy(copy + length - 4, memcpy(&last, text + length - 4, 4), 4);
        word = (uint64_t)first << 32 | last;
    } else {
        word = 0x2020202020202020u;
        for (size_t at = 0; at < length; at++) {
            word = word << 8 | (unsigned char)(copy[at] = text[at]);
        }
    }
    copy[length] = '\0';
    return !(unusual | unusual_bytes(word));
}

static inline bool keep_value(TrpDocument *document, TrpAttribute *attribute, const char *value) {
    size_t length = strlen(value);
    if (length > TRP_MAX_FILE_SIZE) {
        return trp_edit_error(document, TRP_LIMIT_EXCEEDED,
                              "the value of '%s' is too long for a file", attribute->name);
    }
    char *copy = take(document, length + 1, 1);
    if (!copy) {
        return false;
    }
    bool is_usual = copy_usual(copy, value, length);
    if (!is_usual && !trp_check_xml_text(document, attribute->name, copy)) {
        return false;
    }
    attribute->value = copy;
    attribute->length = (uint32_t)length;
    attribute->needs_escapes_ = !is_usual && strpbrk(copy, TRP_ESCAPED_IN_VALUES);
    return true;
}

bool trp_attribute_set_value(TrpDocument *document, TrpAttribute *attribute, const char *value) {
    return keep_value(document, attribute, value);
}

/* Fills the place after the last attribute, without counting it. */
static inline bool add_known(TrpDocument *document, TrpElement *element, uint8_t rank,
                             const char *value) {
    const TrpWord *word = &trp_schema[element->kind].attributes[rank];
    TrpAttribute *attribute = &element->attributes[element->attribute_count];
    attribute->name = word->text;
    attribute->name_length = word->length;
    attribute->rank_ = rank;
    return keep_value(document, attribute, value);
}

/* The element has room for one more. */
static inline bool place_attribute(TrpDocument *document, TrpElement *element, const char *name,
                                   const char *value) {
    const TrpWord *known = trp_schema[element->kind].attributes;
    uint8_t rank = known->length ? 0 : TRP_UNRANKED;
    while (rank < TRP_UNRANKED && !(known[rank].length && trp_word_is(&known[rank], name))) {
        rank++;
    }
    TrpAttribute *at = element->attributes + element->attribute_count;
    if (rank == TRP_UNRANKED) {
        *at = (TrpAttribute){.rank_ = TRP_UNRANKED};
        at->name = keep_name(document, name, &at->name_length);
    }
    if (rank == TRP_UNRANKED ? !at->name || !keep_value(document, at, value)
                             : !add_known(document, element, rank, value)) {
        return false;
    }
    element->attribute_count++;
    for (; at > element->attributes && at[-1].rank_ > rank; at--) {
        TrpAttribute later = at[-1];
        at[-1] = *at;
        *at = later;
    }
    return true;
}

static bool allows_attributes(TrpDocument *document, const char *name, size_t count) {
    return count <= TRP_MAX_ATTRIBUTES ||
           trp_edit_error(document, TRP_LIMIT_EXCEEDED,
                          "<%s> has more than %d attributes; make some of them children", name,
                          TRP_MAX_ATTRIBUTES);
}

bool trp_tag_add_attribute(TrpDocument *document, TrpElement *element, const char *name,
                           const char *value) {
    size_t count = element->attribute_count;
    TrpAttribute *grown = allows_attributes(document, element->name, count + 1)
                              ? take(document, (count + 1) * sizeof *grown, _Alignof(TrpAttribute))
                              : NULL;
    if (!grown) {
        return false;
    }
    element->attributes = memcpy(grown, element->attributes, count * sizeof *grown);
    return place_attribute(document, element, name, value);
}

/* With room for its attributes right behind it. */
static inline TrpElement *create(TrpDocument *document, uint8_t kind, size_t attribute_count) {
    TrpElement *element = take(document, sizeof *element + attribute_count * sizeof(TrpAttribute),
                               _Alignof(TrpElement));
    if (element) {
        *element = (TrpElement){
            .name = "", .text = "", .attributes = (TrpAttribute *)(element + 1), .kind = kind};
    }
    return element;
}

static inline TrpElement *create_known(TrpDocument *document, uint8_t kind,
                                       size_t attribute_count) {
    TrpElement *element = create(document, kind, attribute_count);
    if (element) {
        element->name = trp_schema[kind].name.text;
        element->name_length = trp_schema[kind].name.length;
    }
    return element;
}

static TrpElement *create_tag(TrpDocument *document, const char *name, size_t attribute_count) {
    uint8_t kind = (uint8_t)trp_kind_of_tag(name);
    if (!allows_attributes(document, name, attribute_count)) {
        return NULL;
    }
    if (kind < TRP_XML_OTHER) {
        return create_known(document, kind, attribute_count);
    }
    TrpElement *element = create(document, kind, attribute_count);
    if (element) {
        element->name = keep_name(document, name, &element->name_length);
    }
    return element && element->name ? element : NULL;
}

TrpElement *trp_tag_add_known(TrpDocument *document, TrpElement *parent, TrpElementKind kind,
                              const char *first, const char *second, const char *third) {
    const char *values[] = {first, second, third};
    size_t count = (size_t)(first != NULL) + (second != NULL) + (third != NULL);
    TrpElement *element = parent ? create_known(document, (uint8_t)kind, count) : NULL;
    document->failed |= !element;
    for (uint8_t rank = 0; element && rank < TRP_COUNT(values); rank++) {
        if (values[rank] && !add_known(document, element, rank, values[rank])) {
            return NULL;
        }
        element->attribute_count = (uint16_t)(element->attribute_count + (values[rank] != NULL));
    }
    if (element) {
        trp_element_link(element, parent, NULL);
    }
    return element;
}

TrpElement *trp_tag_create(TrpDocument *document, const char *name, const char *const *attributes) {
    size_t count = 0;
    while (attributes && attributes[2 * count]) {
        count++;
    }
    TrpElement *element = create_tag(document, name, count);
    for (; element && count; count--, attributes += 2) {
        if (attributes[1] && !place_attribute(document, element, attributes[0], attributes[1])) {
            return NULL;
        }
    }
    return element;
}

TrpElement *trp_leaf_create(TrpDocument *document, TrpElementKind kind, const char *text,
                            size_t length) {
    const char *copy = keep(document, text, length);
    TrpElement *element = copy ? create(document, (uint8_t)kind, 0) : NULL;
    if (element) {
        element->text = copy;
    }
    return element;
}

/* The schema's words are shared, and what the source has already worked out is kept. */
static bool copy_attribute(TrpDocument *document, TrpAttribute *copy, const TrpAttribute *source) {
    *copy = *source;
    if (source->rank_ == TRP_UNRANKED) {
        copy->name = keep(document, source->name, source->name_length);
    }
    copy->value = keep(document, source->value, source->length);
    return copy->name && copy->value;
}

static TrpElement *copy_alone(TrpDocument *document, const TrpElement *source) {
    TrpElement *copy = create(document, source->kind, source->attribute_count);
    if (!copy) {
        return NULL;
    }
    copy->name = source->kind == TRP_XML_OTHER ? keep(document, source->name, source->name_length)
                                               : source->name;
    copy->text = *source->text ? keep(document, source->text, strlen(source->text)) : "";
    bool done = copy->name && copy->text;
    for (size_t i = 0; done && i < source->attribute_count; i++) {
        done = copy_attribute(document, &copy->attributes[i], &source->attributes[i]);
    }
    copy->attribute_count = source->attribute_count;
    copy->name_length = source->name_length;
    copy->line = source->line;
    copy->column = source->column;
    copy->blank_line_before = source->blank_line_before;
    copy->blank_line_before_end = source->blank_line_before_end;
    copy->ends_line = source->ends_line;
    return done ? copy : NULL;
}

TrpElement *trp_element_copy(TrpDocument *document, const TrpElement *source) {
    TrpElement *whole = copy_alone(document, source), *open = whole;
    for (const TrpElement *at = source->first_child; at && open;) {
        trp_element_look_ahead(at);
        TrpElement *copy = copy_alone(document, at);
        if (!copy) {
            return NULL;
        }
        trp_element_link(copy, open, NULL);
        if (at->first_child) {
            at = at->first_child;
            open = copy;
            continue;
        }
        for (; !at->next && open && open != whole; open = open->parent) {
            at = at->parent;
        }
        at = at->next;
    }
    return whole;
}

TrpDocument *trp_document_copy(const TrpDocument *document) {
    if (!trp_check_given(NULL, document)) {
        return NULL;
    }
    TrpDocument *copy = trp_document_create_empty(document->path, &document->options);
    TrpElement *top = copy ? trp_element_copy(copy, document->top) : NULL;
    if (!top) {
        trp_document_free(copy);
        return NULL;
    }
    copy->top = top;
    copy->has_declaration = document->has_declaration;
    copy->failed = document->failed;
    return copy;
}
