/* Text to a document, through expat. */
#include "base/large.h"
#include "base/memory.h"
#include "base/report.h"
#include "files/options.h"
#include "xml/stepped_read.h"
#include "xml/tree.h"

#include <expat.h>
#include <stdlib.h>

typedef struct TrpXmlRead {
    XML_Parser parser;
    TrpDocument *document;
    TrpLog log;        /* the caller's */
    const char *bytes; /* what expat reads: the file without its mark and leading white space */
    size_t length;
    uint32_t skipped_lines, skipped_columns;
    const char *counted; /* the start of line `counted_line`; NULL if only expat can count */
    uint32_t counted_line;
    TrpElement *open;
    size_t depth;
    /* The outermost open unknown tag. Whether white space in it is text shows only at its end. */
    TrpElement *unknown;
    TrpBuffer text; /* since the last markup */
    /* Most text is only indentation, so what follows `text` is counted until it matters. */
    uint32_t held_newlines, held_spaces;
    uint32_t newlines;
    bool has_words; /* `text` is more than white space */
    bool has_external_doctype;
    bool follows_return; /* outside the root */
    bool is_stopped;     /* expat may still call a handler or two */
    bool has_started;
    uint32_t tags_left; /* before it pauses; 0 for no pause */
} Reader;

static TrpLocation here(const Reader *reader) {
    uint32_t line = (uint32_t)XML_GetCurrentLineNumber(reader->parser);
    uint32_t column = (uint32_t)XML_GetCurrentColumnNumber(reader->parser) + 1;
    return (TrpLocation){reader->document->path, line + reader->skipped_lines,
                         column + (line == 1 ? reader->skipped_columns : 0)};
}

/* expat finds a position by going over every byte before it again, which takes a fifth as long as
 * parsing. For markup that starts its line, it is enough to look for the line feeds. */
static inline TrpLocation start_of_markup(Reader *reader) {
    const char *markup = reader->bytes + XML_GetCurrentByteIndex(reader->parser), *line = markup;
    while (line > reader->bytes && (line[-1] == ' ' || line[-1] == '\t')) {
        line--;
    }
    if (!reader->counted || line == reader->bytes || line[-1] != '\n') {
        return here(reader);
    }
    for (const char *at = reader->counted; at < line; reader->counted_line++) {
        at = reader->counted = (const char *)memchr(at, '\n', (size_t)(line - at)) + 1;
    }
    return (TrpLocation){reader->document->path, reader->counted_line,
                         (uint32_t)(markup - line) + 1};
}

/* Not in UTF-16, or where a carriage return alone ends a line. */
static bool lines_end_in_feeds(const char *bytes, size_t length) {
    const char *end = bytes + length;
    for (const char *at = bytes; (at = memchr(at, '\r', (size_t)(end - at))) != NULL;) {
        if (++at == end || *at != '\n') {
            return false;
        }
    }
    return length > 1 && bytes[0] && bytes[1];
}

/* The log of a document that is not yet whole: an error gets the position, and ends the parse. */
static void stop(void *user, const TrpDiagnostic *diagnostic) {
    Reader *reader = user;
    if (!reader->has_started) {
        trp_log_write(&reader->log, diagnostic);
    } else if (!reader->is_stopped) {
        trp_report(&reader->log, diagnostic->severity, diagnostic->code, here(reader), "%s",
                   diagnostic->message);
        XML_StopParser(reader->parser, XML_FALSE);
    }
    reader->is_stopped = true;
}

#define refuse(reader, ...) (void)trp_edit_error((reader)->document, __VA_ARGS__)

static void set_gap_before(TrpElement *element, uint32_t newlines) {
    element->blank_line_before = newlines > 1;
    element->ends_line = !newlines && element->kind == TRP_XML_COMMENT;
}

static void keep_indentation(Reader *reader) {
    for (; reader->held_newlines; reader->held_newlines--) {
        trp_buffer_append(&reader->text, "\n", 1);
    }
    for (; reader->held_spaces; reader->held_spaces--) {
        trp_buffer_append(&reader->text, " ", 1);
    }
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    Reader *reader = user;
    int spaces = 0;
    if (length == 1 && *text == '\n' && !reader->held_spaces) {
        reader->held_newlines++;
        reader->newlines++;
        return;
    }
    while (spaces < length && text[spaces] == ' ') {
        spaces++;
    }
    reader->held_spaces += (uint32_t)spaces;
    if (spaces < length) {
        keep_indentation(reader);
        trp_buffer_append(&reader->text, text + spaces, (size_t)(length - spaces));
    }
    for (int i = spaces; i < length && !reader->has_words; i++) {
        reader->newlines += text[i] == '\n';
        reader->has_words = (unsigned char)text[i] > ' ';
    }
}

/* expat gives no text outside the root, so the white space there arrives as it was written, in
 * pieces that may end anywhere. */
static void XMLCALL on_outer_space(void *user, const char *text, int length) {
    Reader *reader = user;
    for (int i = 0; i < length && !reader->depth; i++) {
        reader->newlines += text[i] == '\r' || (text[i] == '\n' && !reader->follows_return);
        reader->follows_return = text[i] == '\r';
    }
}

/* False if there was none. */
static bool keep_text(Reader *reader) {
    TrpBuffer *text = &reader->text;
    keep_indentation(reader);
    TrpElement *leaf =
        text->length ? trp_leaf_create(reader->document, TRP_XML_TEXT, text->data, text->length)
                     : NULL;
    if (leaf) {
        trp_element_link(leaf, reader->open, NULL);
    }
    return leaf != NULL;
}

static inline void drop_text(Reader *reader) {
    if (TRP_UNLIKELY(reader->text.failed) && !reader->document->failed) {
        refuse(reader, TRP_OUT_OF_MEMORY, "out of memory");
    }
    reader->text.length = 0;
    reader->newlines = reader->held_newlines = reader->held_spaces = 0;
    reader->has_words = reader->follows_return = false;
}

/* Ends the text before a piece of markup. Gives its line ends if it was only layout, else 1. */
static inline uint32_t end_text(Reader *reader) {
    bool is_kept = (reader->has_words || reader->unknown) && keep_text(reader);
    uint32_t newlines = is_kept ? 1 : reader->newlines;
    drop_text(reader);
    return newlines;
}

static inline void add(Reader *reader, TrpElement *element, uint32_t newlines) {
    if (element) {
        TrpLocation location = start_of_markup(reader);
        element->line = location.line;
        element->column = location.column;
        trp_element_link(element, reader->open, NULL);
        set_gap_before(element, newlines);
    }
}

static uint32_t count_newlines(const char *text) {
    uint32_t count = 0;
    for (; (text = strchr(text, '\n')) != NULL; text++) {
        count++;
    }
    return count;
}

/* Turns the white space between an unknown tag's descendants into layout, except in prose. */
static void drop_layout(TrpElement *unknown) {
    for (TrpElement *at = unknown; at;) {
        if (trp_element_is_prose(at)) {
            at = trp_element_after(at, unknown);
            continue;
        }
        for (TrpElement *child = at->first_child, *next; child; child = next) {
            next = child->next;
            if (child->kind == TRP_XML_TEXT && trp_text_is_blank(child->text)) {
                trp_element_detach(child);
                if (next) {
                    set_gap_before(next, count_newlines(child->text));
                } else {
                    at->blank_line_before_end = count_newlines(child->text) > 1;
                }
            }
        }
        at = trp_element_walk(at, unknown);
    }
}

static void check_version(Reader *reader, const TrpElement *root) {
    const char *text = trp_element_get(root, "version");
    if (!text || !trp_may_hold(TRP_XML_TOP, root->kind)) {
        return;
    }
    char *end;
    long version = strtol(text, &end, 10);
    end += *end == '.' ? 1 + strspn(end + 1, "0") : 0;
    if (version > TRP_FORMAT_VERSION) {
        refuse(reader, TRP_NEWER_VERSION,
               "this <%s> has format version %s, and Troupe " TRP_VERSION
               " reads up to version %d; update Troupe",
               root->name, text, TRP_FORMAT_VERSION);
    } else if (version < 1 || !trp_text_is_blank(end)) {
        refuse(reader, TRP_BAD_DOCUMENT, "'%s' is not a format version; write version=\"%d\"", text,
               TRP_FORMAT_VERSION);
    }
}

static void XMLCALL on_unknown_entity(void *user, const char *name, int is_parameter) {
    (void)is_parameter;
    refuse((Reader *)user, TRP_BAD_XML,
           "the entity '&%.*s;' is not known; write the character itself", (int)strcspn(name, ";"),
           name);
}

/* Under an external DOCTYPE, expat drops unknown entities from attributes without a word. */
static void check_entities(Reader *reader) {
    static const char *const known[] = {"#", "amp;", "lt;", "gt;", "quot;", "apos;"};
    XML_SetDefaultHandlerExpand(reader->parser, on_text);
    XML_DefaultCurrent(reader->parser);
    XML_SetDefaultHandlerExpand(reader->parser, on_outer_space);
    for (const char *at = trp_buffer_text(&reader->text); (at = strchr(at, '&')) != NULL;) {
        bool is_known = false;
        at++;
        for (size_t i = 0; i < TRP_COUNT(known); i++) {
            is_known |= strncmp(at, known[i], strlen(known[i])) == 0;
        }
        if (!is_known) {
            on_unknown_entity(reader, at, 0);
            break;
        }
    }
    drop_text(reader);
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    Reader *reader = user;
    uint32_t newlines = end_text(reader);
    if (reader->depth == TRP_MAX_ELEMENT_DEPTH) {
        refuse(reader, TRP_LIMIT_EXCEEDED, "elements nest more than %d deep; flatten them",
               TRP_MAX_ELEMENT_DEPTH);
        return;
    }
    TrpElement *element = trp_tag_create(reader->document, name, attributes);
    if (!element) {
        return;
    }
    add(reader, element, newlines);
    reader->open = element;
    if (element->kind == TRP_XML_OTHER && !reader->unknown) {
        reader->unknown = element;
    }
    if (!reader->depth++) {
        check_version(reader, element);
    }
    if (reader->has_external_doctype) {
        check_entities(reader);
    }
    if (reader->tags_left && !--reader->tags_left && !reader->is_stopped) {
        XML_StopParser(reader->parser, XML_TRUE);
    }
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    Reader *reader = user;
    TrpElement *element = reader->open;
    if (reader->document->failed) {
        return; /* expat still ends the empty tag at which it was stopped */
    }
    element->blank_line_before_end = end_text(reader) > 1;
    if (element == reader->unknown) {
        drop_layout(element);
        reader->unknown = NULL;
    }
    reader->open = element->parent;
    reader->depth--;
}

/* Its text is what has been put in the reader's buffer since end_text gave `newlines`. */
static void add_leaf(Reader *reader, TrpElementKind kind, uint32_t newlines) {
    TrpBuffer *text = &reader->text;
    add(reader, trp_leaf_create(reader->document, kind, trp_buffer_text(text), text->length),
        newlines);
    drop_text(reader);
}

static void XMLCALL on_comment(void *user, const char *text) {
    Reader *reader = user;
    uint32_t newlines = end_text(reader);
    bool starts_file = !reader->document->top->first_child && !reader->document->has_declaration;
    add(reader, trp_leaf_create(reader->document, TRP_XML_COMMENT, text, strlen(text)),
        starts_file ? 1 : newlines);
}

static void XMLCALL on_instruction(void *user, const char *target, const char *data) {
    Reader *reader = user;
    uint32_t newlines = end_text(reader);
    trp_buffer_format(&reader->text, "%s%s%s", target, *data ? " " : "", data);
    add_leaf(reader, TRP_XML_INSTRUCTION, newlines);
}

static void XMLCALL on_doctype(void *user, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    Reader *reader = user;
    if (has_declarations) {
        refuse(reader, TRP_BAD_XML,
               "entity and other declarations are not read; write them out where they are used, "
               "and remove the part of the DOCTYPE between [ and ]");
        return;
    }
    uint32_t newlines = end_text(reader);
    trp_buffer_append_text(&reader->text, name);
    if (public_id) {
        trp_buffer_format(&reader->text, " PUBLIC \"%s\"", public_id);
    }
    if (system_id) {
        char quote = strchr(system_id, '"') ? '\'' : '"';
        trp_buffer_format(&reader->text, "%s %c%s%c", public_id ? "" : " SYSTEM", quote, system_id,
                          quote);
        reader->has_external_doctype = true;
    }
    add_leaf(reader, TRP_XML_DOCTYPE, newlines);
}

static void XMLCALL on_declaration(void *user, const char *version, const char *encoding,
                                   int standalone) {
    (void)version, (void)encoding, (void)standalone;
    ((Reader *)user)->document->has_declaration = true;
}

static const char *explain_bad_character(const Reader *reader) {
    size_t index = (size_t)XML_GetCurrentByteIndex(reader->parser);
    const char *at = reader->bytes + (index < reader->length ? index : 0);
    size_t left = reader->length - (size_t)(at - reader->bytes);
    if (left >= 6 && memcmp(at, "<<<<<<", 6) == 0) {
        return "a merge conflict is unresolved here; keep one side and remove the markers";
    }
    if ((unsigned char)*at >= 0x80) {
        return "this is a typographic quote or space in markup, or the file is not UTF-8 (it may "
               "be windows-1252); retype the character, or save the file as UTF-8";
    }
    return "this character cannot stand here; check the quotes, and write & as &amp; and < as &lt;";
}

/* Says what to do about the faults that people's files really have. */
static void explain(Reader *reader, enum XML_Error error) {
    const TrpElement *open = reader->open;
    const char *message = XML_ErrorString(error);
    switch (error) {
    case XML_ERROR_NO_MEMORY:
        refuse(reader, TRP_OUT_OF_MEMORY, "out of memory");
        return;
    case XML_ERROR_TAG_MISMATCH:
        refuse(reader, TRP_BAD_XML,
               "this end tag does not match <%s> on line %lu; close that first", open->name,
               (unsigned long)open->line);
        return;
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
        if (reader->depth) {
            refuse(reader, TRP_BAD_XML,
                   "the file ends inside <%s> from line %lu; it was cut off, or lacks an end tag",
                   open->name, (unsigned long)open->line);
            return;
        }
        message = reader->length ? "the file ends too early; it was cut off, or has no root element"
                                 : "the file is empty; it needs a root element, such as <scene/>";
        break;
    case XML_ERROR_INVALID_TOKEN:
        message = explain_bad_character(reader);
        break;
    case XML_ERROR_SYNTAX:
        message = "this is not XML; the file must start with a tag, such as <scene>";
        break;
    case XML_ERROR_JUNK_AFTER_DOC_ELEMENT:
        message = "only comments may follow the root element; move this inside it";
        break;
    case XML_ERROR_UNDEFINED_ENTITY:
        message = "this entity is not known; write the character itself, and & as &amp;";
        break;
    case XML_ERROR_MISPLACED_XML_PI:
        message = "the XML declaration must come first; move it to the top, or remove it";
        break;
    case XML_ERROR_UNKNOWN_ENCODING:
    case XML_ERROR_INCORRECT_ENCODING:
        message = "the declared encoding is not the file's, or cannot be read; save the file as "
                  "UTF-8 and declare that";
        break;
    default:
        break;
    }
    refuse(reader, TRP_BAD_XML, "%s", message);
}

/* expat refuses white space before a declaration, and a declaration that an editor left as it was
 * when it saved with a byte-order mark. So both are taken off here. Gives the mark's encoding. */
static const char *skip_preamble(Reader *reader) {
    static const struct {
        const char *mark, *encoding;
        size_t width, low_byte;
    } forms[] = {{"\xEF\xBB\xBF", "UTF-8", 1, 0},
                 {"\xFF\xFE", "UTF-16LE", 2, 0},
                 {"\xFE\xFF", "UTF-16BE", 2, 1},
                 {"", NULL, 1, 0}};
    __typeof__(&forms[0]) form = forms;
    while (strlen(form->mark) > reader->length ||
           memcmp(reader->bytes, form->mark, strlen(form->mark)) != 0) {
        form++;
    }
    size_t at = strlen(form->mark);
    for (char previous = 0; at + form->width <= reader->length; at += form->width) {
        char letter = reader->bytes[at + form->low_byte];
        if (!letter || !strchr(TRP_XML_SPACE, letter) ||
            (form->width == 2 && reader->bytes[at + 1 - form->low_byte])) {
            break;
        }
        reader->skipped_lines += letter == '\r' || (letter == '\n' && previous != '\r');
        reader->skipped_columns = letter == ' ' || letter == '\t' ? reader->skipped_columns + 1 : 0;
        previous = letter;
    }
    reader->bytes += at;
    reader->length -= at;
    return form->encoding;
}

/* expat gets the text in one piece. Given steps, it counts the lines of each, and before version
 * 2.6 it starts a long value again at each. Its allocator hooks take no user data, so its copy
 * comes from malloc. */
static bool hand_over(Reader *reader) {
    char *copy = XML_GetBuffer(reader->parser, (int)reader->length + 1);
    if (copy) {
        trp_expect_filling(&(TrpAllocator){0}, copy, reader->length);
        reader->bytes = memcpy(copy, reader->bytes, reader->length);
        reader->counted = lines_end_in_feeds(copy, reader->length) ? copy : NULL;
        reader->counted_line = reader->skipped_lines + 1;
    }
    return copy != NULL;
}

static void set_handlers(Reader *reader) {
    XML_Parser parser = reader->parser;
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetCommentHandler(parser, on_comment);
    XML_SetProcessingInstructionHandler(parser, on_instruction);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    XML_SetXmlDeclHandler(parser, on_declaration);
    XML_SetSkippedEntityHandler(parser, on_unknown_entity);
    XML_SetDefaultHandlerExpand(parser, on_outer_space);
}

/* The bytes may be freed afterwards. End the reader even if this fails. */
static bool begin(Reader *reader, const char *path, const void *bytes, size_t length,
                  const TrpFileOptions *options) {
    TrpFileOptions own = *trp_file_options(options);
    *reader = (Reader){.log = own.log,
                       .bytes = length ? bytes : "",
                       .length = length,
                       .text.allocator = own.allocator};
    own.log = (TrpLog){stop, reader};
    TrpDocument *document = reader->document = trp_document_create_empty(path, &own);
    if (!document) {
        return false;
    }
    reader->open = document->top;
    if (length > TRP_MAX_FILE_SIZE) {
        refuse(reader, TRP_LIMIT_EXCEEDED, "the text is larger than %d MiB; split it",
               TRP_MAX_FILE_SIZE >> 20);
    } else if ((reader->parser = XML_ParserCreate(skip_preamble(reader))) != NULL &&
               hand_over(reader) && trp_document_expect(document, length)) {
        set_handlers(reader);
    } else {
        refuse(reader, TRP_OUT_OF_MEMORY, "out of memory");
    }
    return !document->failed;
}

static bool begin_file(Reader *reader, const char *path, const TrpFileOptions *options) {
    TrpBuffer bytes = {.allocator = trp_file_options(options)->allocator};
    bool done = trp_file_read(path, &bytes, options) &&
                begin(reader, path, bytes.data, bytes.length, options);
    trp_buffer_free(&bytes);
    return done;
}

TrpStep trp_xml_read_step(TrpXmlRead *reader, uint32_t tags) {
    reader->tags_left = tags;
    bool resumes = reader->has_started;
    reader->has_started = true;
    enum XML_Status status = resumes
                                 ? XML_ResumeParser(reader->parser)
                                 : XML_ParseBuffer(reader->parser, (int)reader->length, XML_TRUE);
    if (status == XML_STATUS_ERROR && !reader->document->failed) {
        explain(reader, XML_GetErrorCode(reader->parser));
    }
    return reader->document->failed         ? TRP_STEP_FAILED
           : status == XML_STATUS_SUSPENDED ? TRP_STEP_MORE
                                            : TRP_STEP_DONE;
}

static TrpDocument *end(Reader *reader, bool is_done) {
    XML_ParserFree(reader->parser);
    trp_buffer_free(&reader->text);
    if (!is_done) {
        trp_document_free(reader->document);
        return NULL;
    }
    reader->document->options.log = reader->log;
    return reader->document;
}

TrpDocument *trp_document_parse(const char *path, const void *bytes, size_t length,
                                const TrpFileOptions *options) {
    Reader reader = {0};
    return end(&reader, trp_check_items(&trp_file_options(options)->log, bytes, length) &&
                            begin(&reader, path, bytes, length, options) &&
                            trp_xml_read_step(&reader, 0) == TRP_STEP_DONE);
}

TrpDocument *trp_document_load(const char *path, const TrpFileOptions *options) {
    Reader reader = {0};
    return end(&reader, trp_check_given(&trp_file_options(options)->log, path) &&
                            begin_file(&reader, path, options) &&
                            trp_xml_read_step(&reader, 0) == TRP_STEP_DONE);
}

TrpXmlRead *trp_xml_read_begin(const char *path, const TrpFileOptions *options) {
    Reader *reader = trp_new(&options->allocator, Reader);
    if (!reader) {
        (void)trp_out_of_memory(&options->log);
    } else if (!begin_file(reader, path, options)) {
        end(reader, false);
        trp_delete(&options->allocator, reader);
        return NULL;
    }
    return reader;
}

float trp_xml_read_progress(const TrpXmlRead *reader) {
    XML_Index at = XML_GetCurrentByteIndex(reader->parser);
    return at > 0 ? (float)at / (float)reader->length : 0;
}

TrpDocument *trp_xml_read_end(TrpXmlRead *reader, bool is_done) {
    TrpAllocator allocator = reader->document->options.allocator;
    TrpDocument *document = end(reader, is_done);
    trp_delete(&allocator, reader);
    return document;
}
