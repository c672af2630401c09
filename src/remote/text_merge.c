#include "remote/text_merge.h"

#include "base/memory.h"
#include "base/report.h"
#include "remote/markup.h"
#include "remote/text.h"
#include "xml/tree.h"
#include "xml/writer.h"

enum { DEEPEST_INDENT = 64 };

typedef struct Range {
    uint32_t from, to;
} Range;

/* Where an element of the original lies. A gap is all between two pieces of markup. */
typedef struct Span {
    const TrpElement *element;
    uint64_t position;
    uint32_t parent;
    Range gap, start;   /* for a leaf, `start` is all of it */
    Range end_gap, end; /* empty for <a/> */
    Range indent;       /* the gap before its first child tag, from its last line end on */
    bool has_indent;
} Span;

/* Positions count code units. Markup is ASCII in every encoding that is read, so it is scanned in
 * `units`, which has one byte for each. */
typedef struct Merge {
    const TrpBuffer *original;
    const char *units;
    uint32_t length;
    size_t width, low_byte;
    bool is_utf8;
    const char *line_end;
    Range step;            /* one level of indentation; empty for two spaces */
    TRP_ARRAY(Span) spans; /* by position; the first is the top's */
    uint32_t latest;       /* the one that was written last */
    TrpBuffer *result;
    const TrpElement *moved; /* the outermost open element that is new or has moved */
    bool follows_text;
} Merge;

/* ---- Finding the original's elements. It is known to be well formed. ---- */

static bool starts_with(const Merge *merge, uint32_t at, const char *text) {
    return strncmp(merge->units + at, text, strlen(text)) == 0;
}

static uint32_t past(const Merge *merge, uint32_t at, const char *ending) {
    while (at < merge->length && (merge->units[at] != *ending || !starts_with(merge, at, ending))) {
        at++;
    }
    return at < merge->length ? at + (uint32_t)strlen(ending) : at;
}

static uint32_t past_markup(const Merge *merge, uint32_t at) {
    if (starts_with(merge, at, "<!--")) {
        return past(merge, at + 4, "-->");
    }
    if (merge->units[at + 1] == '?') {
        return past(merge, at, "?>");
    }
    for (;;) {
        at += (uint32_t)strcspn(merge->units + at, "\"'>");
        if (merge->units[at] != '"' && merge->units[at] != '\'') {
            return at + 1;
        }
        at = past(merge, at + 1, merge->units[at] == '"' ? "\"" : "'");
    }
}

static bool is_declaration(const Merge *merge, uint32_t at) {
    return starts_with(merge, at, "<?xml") && strchr(TRP_XML_SPACE, merge->units[at + 5]);
}

/* CDATA and the XML declaration are no elements, so they stay in the gap. */
static void take_markup(const Merge *merge, uint32_t *at, Range *gap, Range *markup) {
    gap->from = *at;
    for (;;) {
        *at += (uint32_t)strcspn(merge->units + *at, "<");
        if (starts_with(merge, *at, "<![CDATA[")) {
            *at = past(merge, *at, "]]>");
        } else if (is_declaration(merge, *at)) {
            *at = past_markup(merge, *at);
        } else {
            break;
        }
    }
    gap->to = markup->from = *at;
    markup->to = *at = *at < merge->length ? past_markup(merge, *at) : *at;
}

static bool is_text(const TrpElement *element) {
    return element && element->kind == TRP_XML_TEXT;
}

static bool closes_itself(const Merge *merge, const Span *span) {
    return merge->units[span->start.to - 2] == '/';
}

static void note_indent(const Merge *merge, Span *parent, const Span *child) {
    if (parent->has_indent || !trp_element_is_tag(child->element) ||
        is_text(child->element->previous)) {
        return;
    }
    parent->has_indent = true;
    parent->indent = child->gap;
    for (uint32_t at = child->gap.from; at < child->gap.to; at++) {
        parent->indent.from = starts_with(merge, at, merge->line_end) ? at : parent->indent.from;
    }
}

static bool find_spans(Merge *merge, const TrpDocument *document) {
    const TrpAllocator *allocator = &document->options.allocator;
    if (!trp_list_push(allocator, &merge->spans, ((Span){.element = document->top}))) {
        return false;
    }
    uint32_t at = 0, open = 0;
    for (const TrpElement *element = document->top; element;) {
        element = trp_element_walk(element, document->top);
        while (open && (!element || merge->spans.items[open].element != element->parent)) {
            Span *span = &merge->spans.items[open];
            take_markup(merge, &at, &span->end_gap, &span->end);
            open = span->parent;
        }
        if (!element || is_text(element)) {
            continue;
        }
        Span span = {element, trp_position_of(element), .parent = open};
        take_markup(merge, &at, &span.gap, &span.start);
        note_indent(merge, &merge->spans.items[open], &span);
        if (!trp_list_push(allocator, &merge->spans, span)) {
            return false;
        }
        open = trp_element_is_tag(element) && !closes_itself(merge, &span) ? merge->spans.count - 1
                                                                           : open;
    }
    merge->spans.items[0].end_gap = (Range){at, merge->length};
    return true;
}

/* The last span that starts at or before the position. Most elements are still in their order, so
 * the search widens from the one that was written last. */
static const Span *span_near(const Merge *merge, uint64_t position) {
    const Span *spans = merge->spans.items;
    uint32_t low = merge->latest, high = low + 1, count = merge->spans.count;
    for (uint32_t reach = 1; low && spans[low].position > position; reach *= 2) {
        high = low;
        low -= reach < low ? reach : low;
    }
    for (uint32_t reach = 1; high < count && spans[high].position <= position; reach *= 2) {
        low = high;
        high = reach < count - high ? high + reach : count;
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(spans[middle].position <= position ? &low : &high) = middle;
    }
    return &spans[low];
}

/* An element that was pasted has a position in some other text, so all else is compared too. */
static const Span *span_of(const Merge *merge, const TrpElement *element) {
    if (element->kind == TRP_XML_TOP) {
        return merge->spans.items;
    }
    const Span *span = element->line ? span_near(merge, trp_position_of(element)) : NULL;
    return span && span->position == trp_position_of(element) &&
                   span->element->kind == element->kind &&
                   strcmp(span->element->name, element->name) == 0 &&
                   strcmp(span->element->text, element->text) == 0
               ? span
               : NULL;
}

/* ---- Writing ---- */

static void copy(const Merge *merge, Range range) {
    trp_buffer_append(merge->result, merge->original->data + range.from * merge->width,
                      (range.to - range.from) * merge->width);
}

static void put_bytes(const Merge *merge, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        char unit[2] = {0};
        unit[merge->low_byte] = text[i];
        trp_buffer_append(merge->result, unit, merge->width);
    }
}

static void put(const Merge *merge, const char *text) {
    put_bytes(merge, text, strlen(text));
}

/* `quote` is 0 outside an attribute. */
static void put_escaped(const Merge *merge, const char *text, char quote) {
    while (*text) {
        const char *start = text;
        uint32_t character = trp_next_character(&text);
        const char *entity = character == '&'                   ? "&amp;"
                             : character == '<'                 ? "&lt;"
                             : character == '>' && !quote       ? "&gt;"
                             : character == '"' && quote == '"' ? "&quot;"
                                                                : NULL;
        if (entity) {
            put(merge, entity);
        } else if (character < ' ' || *start == quote || (character > 0x7F && !merge->is_utf8)) {
            char reference[16];
            snprintf(reference, sizeof reference, "&#%lu;", (unsigned long)character);
            put(merge, reference);
        } else {
            put_bytes(merge, start, (size_t)(text - start));
        }
    }
}

static void start_line(const Merge *merge, size_t depth) {
    put(merge, merge->line_end);
    for (size_t level = 0; level < depth && level < DEEPEST_INDENT; level++) {
        copy(merge, merge->step);
        put(merge, merge->step.from == merge->step.to ? "  " : "");
    }
}

/* Those of the first `end` attributes that the original, which may be NULL, lacks. */
static void put_new_attributes(const Merge *merge, const TrpElement *element,
                               const TrpElement *original, size_t *next, size_t end) {
    for (; *next < end; ++*next) {
        const TrpAttribute *attribute = &element->attributes[*next];
        if (!original || !trp_element_get(original, attribute->name)) {
            put(merge, " ");
            put(merge, attribute->name);
            put(merge, "=\"");
            put_escaped(merge, attribute->value, '"');
            put(merge, "\"");
        }
    }
}

/* The index of the attribute whose name is at that place, or the number of attributes. */
static size_t attribute_at(const TrpElement *element, const char *name) {
    size_t index = 0, length = strcspn(name, "=" TRP_XML_SPACE);
    while (index < element->attribute_count &&
           (element->attributes[index].name_length != length ||
            memcmp(element->attributes[index].name, name, length) != 0)) {
        index++;
    }
    return index;
}

/* Attributes keep their order, spacing and quotes. Gives where they end in the original. */
static uint32_t patch_attributes(const Merge *merge, const TrpElement *element, const Span *span) {
    const char *units = merge->units;
    const TrpElement *original = span->element;
    uint32_t at =
        span->start.from + (uint32_t)strcspn(units + span->start.from, "/>" TRP_XML_SPACE);
    size_t next_new = 0;
    copy(merge, (Range){span->start.from, at});
    for (size_t left = original->attribute_count; left; left--) {
        const char *name = units + at + strspn(units + at, TRP_XML_SPACE);
        uint32_t quote = at + (uint32_t)strcspn(units + at, "\"'");
        uint32_t end = past(merge, quote + 1, units[quote] == '"' ? "\"" : "'");
        size_t now = attribute_at(element, name), then = attribute_at(original, name);
        if (then == original->attribute_count) {
            copy(merge, (Range){at, end}); /* its name is not ASCII, so no edit is about it */
        } else if (now < element->attribute_count) {
            const char *value = element->attributes[now].value;
            bool is_same = strcmp(value, original->attributes[then].value) == 0;
            put_new_attributes(merge, element, original, &next_new, now);
            copy(merge, (Range){at, is_same ? end - 1 : quote + 1});
            put_escaped(merge, is_same ? "" : value, units[quote]);
            put_bytes(merge, units + quote, 1);
        }
        at = end;
    }
    put_new_attributes(merge, element, original, &next_new, element->attribute_count);
    return at;
}

/* <a></a> stays so, but an element that loses its children becomes <a/>. */
static bool needs_end_tag(const Merge *merge, const TrpElement *element, const Span *span) {
    return element->first_child ||
           (span && !span->element->first_child && !closes_itself(merge, span));
}

static void put_start_tag(const Merge *merge, const TrpElement *element, const Span *span) {
    bool stays_open = needs_end_tag(merge, element, span);
    if (!span) {
        put(merge, "<");
        put(merge, element->name);
        put_new_attributes(merge, element, NULL, &(size_t){0}, element->attribute_count);
    } else if (stays_open == closes_itself(merge, span)) {
        patch_attributes(merge, element, span);
    } else {
        copy(merge, (Range){trp_element_equal_alone(element, span->element)
                                ? span->start.from
                                : patch_attributes(merge, element, span),
                            span->start.to});
        return;
    }
    put(merge, stays_open ? ">" : "/>");
}

static void put_end_tag(Merge *merge, const TrpElement *element, size_t depth) {
    const Span *span = span_of(merge, element);
    bool had_end = span && !closes_itself(merge, span);
    if (needs_end_tag(merge, element, span)) {
        bool keeps_gap = had_end && !merge->moved && !is_text(span->element->last_child) &&
                         !span->element->first_child == !element->first_child;
        if (keeps_gap && !merge->follows_text) {
            copy(merge, span->end_gap);
        } else if (element->first_child && !merge->follows_text) {
            start_line(merge, depth);
        }
        if (had_end) {
            copy(merge, span->end);
        } else {
            put(merge, "</");
            put(merge, element->name);
            put(merge, ">");
        }
    }
    merge->follows_text = false;
}

/* Text has no position of its own: it is the gap before what follows it. */
static void put_text(Merge *merge, const TrpElement *text) {
    const Span *span = span_of(merge, text->next ? text->next : text->parent);
    const TrpElement *original = !span        ? NULL
                                 : text->next ? span->element->previous
                                              : span->element->last_child;
    if (span && is_text(original) && strcmp(original->text, text->text) == 0) {
        copy(merge, text->next ? span->gap : span->end_gap);
    } else {
        put_escaped(merge, text->text, 0);
    }
    merge->follows_text = true;
}

static void put_gap(Merge *merge, const TrpElement *element, const Span *span, size_t depth) {
    const Span *parent = merge->moved ? NULL : span_of(merge, element->parent);
    bool stays = span && parent == &merge->spans.items[span->parent];
    if (merge->follows_text) {
        merge->follows_text = false;
    } else if (stays && !is_text(span->element->previous) &&
               span->element->ends_line == element->ends_line) {
        copy(merge, span->gap);
    } else if (element->ends_line) {
        put(merge, " ");
    } else if (parent && parent->has_indent && depth) {
        copy(merge, parent->indent);
    } else if (depth || element->previous) {
        put(merge, element->blank_line_before ? merge->line_end : "");
        start_line(merge, depth);
    }
    merge->moved = merge->moved || stays ? merge->moved : element;
}

static void put_opening(Merge *merge, const TrpElement *element, size_t depth) {
    if (is_text(element)) {
        put_text(merge, element);
        return;
    }
    const Span *span = span_of(merge, element);
    merge->latest = span ? (uint32_t)(span - merge->spans.items) : merge->latest;
    put_gap(merge, element, span, depth);
    if (trp_element_is_tag(element)) {
        put_start_tag(merge, element, span);
    } else if (span) {
        copy(merge, span->start);
    } else {
        put(merge, element->kind == TRP_XML_COMMENT ? "<!--" : "<?");
        put(merge, element->text);
        put(merge, element->kind == TRP_XML_COMMENT ? "-->" : "?>");
    }
}

static void put_document(Merge *merge, const TrpElement *top) {
    size_t depth = 0;
    for (const TrpElement *at = top->first_child; at;) {
        put_opening(merge, at, depth);
        if (at->first_child) {
            at = at->first_child;
            depth++;
            continue;
        }
        for (;; at = at->parent, depth--) {
            if (trp_element_is_tag(at)) {
                put_end_tag(merge, at, depth);
            }
            merge->moved = merge->moved == at ? NULL : merge->moved;
            if (at->next || at->parent == top) {
                break;
            }
        }
        at = at->next;
    }
    copy(merge, merge->spans.items[0].end_gap);
}

/* ---- The original's habits ---- */

static void read_encoding(Merge *merge, TrpBuffer *narrowed) {
    const unsigned char *bytes = (const unsigned char *)merge->original->data;
    bool big = bytes[0] == 0xFE || !bytes[0], little = bytes[0] == 0xFF || !bytes[1];
    merge->width = big || little ? 2 : 1;
    merge->low_byte = big;
    merge->length = (uint32_t)(merge->original->length / merge->width);
    for (size_t i = 0; merge->width == 2 && i < merge->length; i++) {
        const unsigned char *unit = bytes + 2 * i;
        trp_buffer_append(narrowed, unit[!big] ? (const void *)"_" : unit + big, 1);
    }
    merge->units = merge->width == 2 ? trp_buffer_text(narrowed) : merge->original->data;
    char declaration[80] = "";
    const char *first = merge->units + strspn(merge->units, TRP_XML_SPACE);
    if (is_declaration(merge, (uint32_t)(first - merge->units))) {
        snprintf(declaration, sizeof declaration, "%.*s", (int)strcspn(first, ">"), first);
    }
    merge->is_utf8 = merge->width == 1 &&
                     (!strstr(declaration, "encoding") || trp_text_contains(declaration, "utf-8"));
    const char *line_end = merge->units + strcspn(merge->units, "\r\n");
    merge->line_end = *line_end != '\r' ? "\n" : line_end[1] == '\n' ? "\r\n" : "\r";
}

bool trp_text_merge(const TrpBuffer *original, const TrpDocument *edited, TrpBuffer *result) {
    const TrpFileOptions *options = &edited->options;
    TrpDocument *before =
        trp_document_check_whole(edited)
            ? trp_document_parse(edited->path, original->data, original->length, options)
            : NULL;
    if (!before) {
        return false;
    }
    Merge merge = {.original = original, .result = result};
    TrpBuffer narrowed = {.allocator = options->allocator};
    read_encoding(&merge, &narrowed);
    bool done = !narrowed.failed && find_spans(&merge, before);
    const Span *root = done ? span_of(&merge, trp_document_root(before)) : NULL;
    if (root && root->has_indent && starts_with(&merge, root->indent.from, merge.line_end)) {
        merge.step = (Range){root->indent.from + (uint32_t)strlen(merge.line_end), root->indent.to};
    }
    if (done) {
        put_document(&merge, edited->top);
    }
    trp_list_free(&options->allocator, &merge.spans);
    trp_buffer_free(&narrowed);
    trp_document_free(before);
    return (done && !result->failed) || trp_out_of_memory(&options->log);
}
