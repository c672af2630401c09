/* A document as text, in the canonical form. */
#include "xml/writer.h"

#include "base/memory.h"
#include "base/report.h"
#include "xml/tree.h"

enum {
    /* Indenting further would make a deep file's size quadratic. */
    DEEPEST_INDENT = 64,
    LINE_START = 1 + 2 * DEEPEST_INDENT,
    PUNCTUATION = 4 /* around a tag's name, or an attribute's name and value */
};

TrpWriter trp_writer_begin(TrpBuffer *text, bool has_declaration) {
    TrpWriter writer = {.text = text, .start = text->length, .joined = !has_declaration};
    if (has_declaration) {
        trp_buffer_append_text(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    }
    return writer;
}

bool trp_writer_end(TrpWriter *writer, const TrpDocument *document) {
    const TrpLog *log = &document->options.log;
    TrpLocation file = {.file = document->path};
    trp_buffer_append(writer->text, "\n", 1);
    bool ok = !writer->text->failed || trp_out_of_memory(log);
    if (ok && writer->too_deep) {
        ok = trp_error(log, TRP_LIMIT_EXCEEDED, file,
                       "elements nest more than %d deep; flatten them", TRP_MAX_ELEMENT_DEPTH);
    } else if (ok && writer->text->length - writer->start > TRP_MAX_FILE_SIZE) {
        ok = trp_error(log, TRP_LIMIT_EXCEEDED, file,
                       "the file would be larger than %d MiB; split it", TRP_MAX_FILE_SIZE >> 20);
    }
    if (!ok) {
        trp_buffer_truncate(writer->text, writer->start);
    }
    return ok;
}

void trp_write_blank_line(TrpWriter *writer) {
    trp_buffer_append(writer->text, "\n", !writer->joined);
}

/* Most pieces are a few bytes long, where two overlapping moves beat a call to memcpy. */
static inline char *put(char *at, const char *text, size_t length) {
    if (length > 16) {
        memcpy(at, text, length);
    } else if (length >= 8) {
        memcpy(at, text, 8);
        memcpy(at + length - 8, text + length - 8, 8);
    } else if (length >= 4) {
        memcpy(at, text, 4);
        memcpy(at + length - 4, text + length - 4, 4);
    } else if (length) {
        at[0] = text[0];
        at[length / 2] = text[length / 2];
        at[length - 1] = text[length - 1];
    }
    return at + length;
}

static inline char *reserve(TrpBuffer *text, size_t length) {
    return length < text->capacity - text->length ? text->data + text->length
                                                  : trp_buffer_reserve(text, length);
}

static inline void commit(TrpBuffer *text, char *end) {
    *end = '\0';
    text->length = (size_t)(end - text->data);
}

/* Gives room for `length` bytes after the indentation, or NULL. */
static inline char *start_line(TrpWriter *writer, size_t depth, size_t length) {
    char *at = reserve(writer->text, LINE_START + length);
    if (at && !writer->joined) {
        *at++ = '\n';
        size_t width = 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
        for (size_t done = 0; done < width; done += 16) {
            memset(at + done, ' ', 16);
        }
        at += width;
    }
    writer->joined = false;
    return at;
}

static void write_escaped(TrpBuffer *text, const char *plain, const char *escaped) {
    static const char *const references[] = {
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",  ['"'] = "&quot;",
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;"};
    while (*plain) {
        size_t length = strcspn(plain, escaped);
        trp_buffer_append(text, plain, length);
        plain += length;
        if (*plain) {
            trp_buffer_append_text(text, references[(unsigned char)*plain++]);
        }
    }
}

void trp_write_start_tag(TrpWriter *writer, const TrpElement *element, size_t depth, bool empty) {
    const TrpAttribute *attributes = element->attributes;
    size_t count = element->attribute_count, length = element->name_length + (size_t)PUNCTUATION;
    for (size_t i = 0; i < count; i++) {
        length += attributes[i].name_length + attributes[i].length + PUNCTUATION;
    }
    writer->too_deep |= depth >= TRP_MAX_ELEMENT_DEPTH;
    char *at = start_line(writer, depth, length);
    if (!at) {
        return;
    }
    *at++ = '<';
    at = put(at, element->name, element->name_length);
    for (size_t i = 0; i < count; i++) {
        *at++ = ' ';
        at = put(put(at, attributes[i].name, attributes[i].name_length), "=\"", 2);
        if (TRP_UNLIKELY(attributes[i].needs_escapes_)) {
            commit(writer->text, at);
            write_escaped(writer->text, attributes[i].value, TRP_ESCAPED_IN_VALUES);
            at = reserve(writer->text, length);
            if (!at) {
                return;
            }
        } else {
            at = put(at, attributes[i].value, attributes[i].length);
        }
        *at++ = '"';
    }
    commit(writer->text, empty ? put(at, "/>", 2) : put(at, ">", 1));
}

void trp_write_end_tag(TrpWriter *writer, const TrpElement *element, size_t depth) {
    char *at = start_line(writer, depth, element->name_length + (size_t)PUNCTUATION);
    if (at) {
        at = put(put(at, "</", 2), element->name, element->name_length);
        commit(writer->text, put(at, ">", 1));
    }
}

static void write_leaf(TrpWriter *writer, const TrpElement *leaf, size_t depth) {
    if (leaf->kind == TRP_XML_TEXT) {
        write_escaped(writer->text, leaf->text, "&<>\r");
        writer->joined = true;
        return;
    }
    if (leaf->ends_line && !writer->joined) {
        trp_buffer_append(writer->text, " ", 1);
        writer->joined = true;
    }
    char *at = start_line(writer, depth, 0);
    if (at) {
        commit(writer->text, at);
    }
    trp_buffer_format(writer->text,
                      leaf->kind == TRP_XML_COMMENT       ? "<!--%s-->"
                      : leaf->kind == TRP_XML_INSTRUCTION ? "<?%s?>"
                                                          : "<!DOCTYPE %s>",
                      leaf->text);
}

static void write_gap_before(TrpWriter *writer, const TrpElement *element) {
    if (element->blank_line_before && !element->ends_line && element->kind != TRP_XML_TEXT) {
        trp_write_blank_line(writer);
    }
}

void trp_write_element(TrpWriter *writer, const TrpElement *element, size_t depth) {
    const TrpElement *at = element, *prose = NULL;
    while (writer->text->length - writer->start <= TRP_MAX_FILE_SIZE) {
        trp_element_look_ahead(at);
        if (trp_element_is_tag(at)) {
            trp_write_start_tag(writer, at, depth, !at->first_child);
        } else {
            write_leaf(writer, at, depth);
        }
        if (at->first_child) {
            prose = !prose && trp_element_is_prose(at) ? at : prose;
            at = at->first_child;
            depth++;
        } else {
            while (at != element && !at->next) {
                at = at->parent;
                writer->joined |= prose != NULL;
                if (at->blank_line_before_end) {
                    trp_write_blank_line(writer);
                }
                trp_write_end_tag(writer, at, --depth);
                prose = at == prose ? NULL : prose;
            }
            if (at == element) {
                return;
            }
            at = at->next;
        }
        writer->joined |= prose != NULL;
        write_gap_before(writer, at);
    }
}

bool trp_document_check_whole(const TrpDocument *document) {
    size_t roots = 0, doctypes = 0;
    for (const TrpElement *at = document->top->first_child; at; at = at->next) {
        roots += trp_element_is_tag(at);
        doctypes += at->kind == TRP_XML_DOCTYPE ? 1 + roots : 0;
    }
    const char *fault = document->failed ? "an edit to it failed"
                        : roots != 1     ? "it must have exactly one root"
                        : doctypes > 1   ? "it may have one DOCTYPE, before the root"
                                         : NULL;
    return !fault ||
           trp_error(&document->options.log, TRP_BAD_CALL, (TrpLocation){.file = document->path},
                     "the document was not written: %s", fault);
}

bool trp_document_write(const TrpDocument *document, TrpBuffer *text) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, text)) {
        return false;
    }
    if (!trp_document_check_whole(document)) {
        return false;
    }
    /* A text is mostly under half its document's size. Growing to that would copy it many times. */
    size_t expected = trp_document_memory(document) / 2;
    if (expected >= TRP_LARGE_BLOCK) {
        trp_buffer_reserve(text, expected < TRP_MAX_FILE_SIZE ? expected : TRP_MAX_FILE_SIZE);
    }
    TrpWriter writer = trp_writer_begin(text, document->has_declaration);
    for (const TrpElement *at = document->top->first_child; at; at = at->next) {
        write_gap_before(&writer, at);
        trp_write_element(&writer, at, 0);
    }
    return trp_writer_end(&writer, document);
}

bool trp_document_save(const TrpDocument *document, const char *path) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, path)) {
        return false;
    }
    TrpBuffer text = {.allocator = document->options.allocator};
    bool ok = trp_document_write(document, &text) &&
              trp_file_write(path, text.data, text.length, &document->options);
    trp_buffer_free(&text);
    return ok;
}
