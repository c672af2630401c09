/* Merging three files as git hands them over: in any encoding, and not always well-formed. Git
 * takes whatever `ours` holds afterwards as the conflict, so it must show both sides. */
#include "files/options.h"
#include "files/utf16.h"
#include "merge/lines.h"
#include "merge/markers.h"
#include "merge/model.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { DEEPEST_MARKERS = 4 }; /* each level doubles the merges to try */

typedef struct Input {
    TrpBuffer text;       /* without a byte-order mark, and with line feeds */
    const char *line_end; /* the first that it had; NULL if none */
    bool has_mark;        /* in any encoding */
    bool is_utf16;
    bool is_binary;        /* it has a zero byte, so `text` is as it was read */
    TrpDocument *document; /* NULL if it is not well-formed */
} Input;

typedef struct Driver {
    TrpMergeOptions options; /* its log is pass_on */
    TrpLog log;              /* the caller's */
    bool is_quiet;           /* during a trial */
    bool out_of_memory;
    Input inputs[VERSIONS];
    Doubts *doubts; /* NULL unless the base has markers */
    TrpBuffer result;
} Driver;

static void pass_on(void *user, const TrpDiagnostic *diagnostic) {
    Driver *driver = user;
    bool is_fatal = diagnostic->code == TRP_OUT_OF_MEMORY;
    if (is_fatal ? !driver->out_of_memory : !driver->is_quiet) {
        trp_log_write(&driver->log, diagnostic);
    }
    driver->out_of_memory |= is_fatal;
}

static bool is_whole(Driver *driver, const TrpBuffer *text) {
    return !text->failed || trp_out_of_memory(&driver->options.files.log);
}

static TrpBuffer new_text(const Driver *driver) {
    return (TrpBuffer){.allocator = driver->options.files.allocator};
}

/* ---- Reading and writing ---- */

static void normalise(Input *input) {
    TrpBuffer *text = &input->text;
    input->is_utf16 = trp_is_utf16(text);
    if (input->is_utf16) {
        trp_buffer_truncate(text, text->length & ~(size_t)1); /* it may be cut off anywhere */
        trp_utf16_to_utf8(text);
    }
    const char *at = trp_buffer_text(text), *end = at + text->length;
    input->is_binary = strlen(at) < text->length;
    if (input->is_binary || at == end) {
        return;
    }
    input->has_mark = strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    at += input->has_mark ? strlen(BYTE_ORDER_MARK) : 0;
    const char *first = strpbrk(at, "\r\n");
    input->line_end = !first ? NULL : *first == '\n' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
    char *to = text->data;
    while (at < end) {
        size_t length = strcspn(at, "\r");
        to = (char *)memmove(to, at, length) + length;
        at += length;
        if (at < end && *++at != '\n') {
            *to++ = '\n';
        }
    }
    trp_buffer_truncate(text, (size_t)(to - text->data));
}

/* Then the base does not matter, whatever state it is in. */
static bool sides_agree(const Driver *driver) {
    const TrpDocument *ours = driver->inputs[OURS].document,
                      *theirs = driver->inputs[THEIRS].document;
    return ours && theirs && trp_element_equal(ours->top, theirs->top);
}

/* `shown_path` is what the caller calls the file, or NULL. */
static bool read_input(Driver *driver, int version, const char *path, const char *shown_path) {
    static const char *const names[] = {[OURS] = "ours", [THEIRS] = "theirs", [BASE] = "base"};
    const TrpFileOptions *options = &driver->options.files;
    Input *input = &driver->inputs[version];
    input->text = new_text(driver);
    if (!trp_file_read(path, &input->text, options)) {
        return false;
    }
    TrpBuffer name = new_text(driver);
    trp_buffer_format(&name, shown_path ? "%s (%s)" : "%s", shown_path ? shown_path : path,
                      names[version]);
    const char *bytes = trp_buffer_text(&input->text);
    /* An empty base stands for none, and one with markers is dealt with later. */
    driver->is_quiet = version == BASE && (!input->text.length || sides_agree(driver) ||
                                           trp_markers_size(bytes, input->text.length));
    if (is_whole(driver, &name)) {
        input->document = trp_document_parse(name.data, bytes, input->text.length, options);
    }
    driver->is_quiet = false;
    trp_buffer_free(&name);
    normalise(input);
    return is_whole(driver, &input->text) && !driver->out_of_memory;
}

/* Ours, unless only the other side changed them. */
static const char *merged_line_end(const Input inputs[VERSIONS]) {
    const char *base = inputs[BASE].line_end, *ours = inputs[OURS].line_end;
    bool takes_theirs = !ours || (base && inputs[THEIRS].line_end && strcmp(base, ours) == 0);
    const char *merged = inputs[takes_theirs ? THEIRS : OURS].line_end;
    return merged && !inputs[OURS].is_binary && !inputs[THEIRS].is_binary ? merged : "\n";
}

static bool starts_with_mark(const Driver *driver) {
    bool marks[VERSIONS], needs_mark = false;
    for (int version = 0; version < VERSIONS; version++) {
        const Input *input = &driver->inputs[version];
        marks[version] = input->has_mark && !input->is_utf16;
        /* Its lines are kept as they were, and the mark overrules a declaration of UTF-16. */
        needs_mark |= version != BASE && input->is_utf16 && !input->document;
    }
    const char *text = trp_buffer_text(&driver->result);
    return (needs_mark || marks[marks[OURS] == marks[BASE] ? THEIRS : OURS]) &&
           strncmp(text, "<<", 2) != 0; /* a marker must start its line */
}

static bool write_result(Driver *driver, const char *path) {
    const char *line_end = merged_line_end(driver->inputs);
    const char *line = trp_buffer_text(&driver->result), *end = line + driver->result.length;
    TrpBuffer bytes = new_text(driver);
    trp_buffer_append_text(&bytes, starts_with_mark(driver) ? BYTE_ORDER_MARK : "");
    for (const char *next; line < end; line = next) {
        next = line_end[0] == '\n' ? end : trp_next_line(line, end);
        trp_buffer_append(&bytes, line, (size_t)(next - line) - 1);
        trp_buffer_append_text(&bytes, line_end);
    }
    bool done = is_whole(driver, &bytes) &&
                trp_file_write(path, bytes.data, bytes.length, &driver->options.files);
    trp_buffer_free(&bytes);
    return done;
}

/* ---- Merging ---- */

static TrpMergeResult merge_by_id(Driver *driver, const TrpDocument *base, TrpBuffer *text) {
    const TrpDocument *documents[VERSIONS] = {[OURS] = driver->inputs[OURS].document,
                                              [THEIRS] = driver->inputs[THEIRS].document,
                                              [BASE] = base};
    return trp_merge_documents(documents, &driver->options, driver->doubts, text);
}

/* The base with one side of its markers kept at each level, as the bits of `choices` say. Notes
 * how many levels there were. NULL if that is not well-formed. */
static TrpDocument *resolve_base(Driver *driver, unsigned choices, unsigned *levels) {
    const TrpBuffer *text = &driver->inputs[BASE].text;
    TrpBuffer resolved = new_text(driver);
    TrpDocument *base = NULL;
    for (unsigned level = 0; !base && level < DEEPEST_MARKERS; level++) {
        TrpBuffer kept = new_text(driver);
        size_t size = trp_markers_size(trp_buffer_text(text), text->length);
        TrpMarker part = choices >> level & 1 ? TRP_MARKER_THEIRS : TRP_MARKER_OURS;
        bool is_sound = size && trp_markers_keep(text->data, text->length, size, part, &kept) &&
                        is_whole(driver, &kept);
        trp_buffer_free(&resolved);
        resolved = kept;
        text = &resolved;
        if (!is_sound) {
            break;
        }
        *levels = level < *levels ? *levels : level + 1;
        base = trp_document_parse(NULL, text->data, text->length, &driver->options.files);
    }
    trp_buffer_free(&resolved);
    return base;
}

/* Merges quietly against each way to resolve the base. Gives one of those bases if all the results
 * are the same, else NULL. */
static TrpDocument *try_each_base(Driver *driver) {
    TrpDocument *base = NULL;
    TrpBuffer first = new_text(driver), other = new_text(driver);
    bool merges = true, agree = true;
    driver->is_quiet = true;
    for (unsigned choices = 0, levels = 0; merges && choices < 1u << levels; choices++) {
        trp_document_free(base);
        base = resolve_base(driver, choices, &levels);
        trp_buffer_truncate(&other, 0);
        merges = base && merge_by_id(driver, base, choices ? &other : &first) != TRP_MERGE_FAILED;
        agree = agree && merges &&
                (!choices || strcmp(trp_buffer_text(&first), trp_buffer_text(&other)) == 0);
    }
    driver->is_quiet = false;
    trp_buffer_free(&first);
    trp_buffer_free(&other);
    trp_document_free(agree ? NULL : base);
    return agree ? base : NULL;
}

/* Where branches have several common ancestors, git merges those first, and the base is the result
 * with any conflicts left in. The merge must not depend on which side of those is kept. If it does,
 * what the ancestors disagree on becomes a conflict, which usually ends that. */
static TrpMergeResult merge_with_disputed_base(Driver *driver) {
    Doubts doubts = {0};
    driver->doubts = &doubts;
    TrpDocument *base = try_each_base(driver);
    if (!base && !driver->out_of_memory) {
        doubts.are_known = true;
        base = try_each_base(driver);
    }
    TrpMergeResult result = base && !driver->out_of_memory
                                ? merge_by_id(driver, base, &driver->result)
                                : TRP_MERGE_FAILED;
    driver->doubts = NULL;
    trp_document_free(base);
    trp_map_free(&driver->options.files.allocator, &doubts.origins);
    return result;
}

/* A side that is not well-formed may have been cut off, so what it lacks must not count as deleted.
 * Then, or if the lines merge with no conflict to draw the eye, the base is left out. */
static TrpMergeResult merge_by_line(Driver *driver) {
    Input *inputs = driver->inputs;
    const TrpBuffer none = {0};
    const TrpBuffer *texts[VERSIONS] = {&inputs[0].text, &inputs[1].text, &inputs[2].text};
    TrpMergeResult result = TRP_MERGE_CLEAN;
    if (inputs[OURS].document && inputs[THEIRS].document) {
        /* A base that this driver wrote is in the canonical form, so the sides must be too. */
        for (int side = 0; side < SIDES; side++) {
            trp_buffer_truncate(&inputs[side].text, 0);
            if (!trp_document_write(inputs[side].document, &inputs[side].text)) {
                return TRP_MERGE_FAILED;
            }
        }
        result = trp_merge_lines(texts, &driver->options, &driver->result);
    }
    if (result == TRP_MERGE_CLEAN) {
        texts[BASE] = &none;
        trp_buffer_truncate(&driver->result, 0);
        result = trp_merge_lines(texts, &driver->options, &driver->result);
    }
    /* Without a conflict, both sides have the same fault, which has been reported. */
    return result == TRP_MERGE_CLEAN ? TRP_MERGE_FAILED : result;
}

static TrpMergeResult merge_inputs(Driver *driver) {
    const Input *base = &driver->inputs[BASE];
    TrpMergeResult result = TRP_MERGE_FAILED;
    if (driver->inputs[OURS].document && driver->inputs[THEIRS].document) {
        result = base->document || !base->text.length || sides_agree(driver)
                     ? merge_by_id(driver, base->document, &driver->result)
                     : merge_with_disputed_base(driver);
    }
    return result == TRP_MERGE_FAILED && !driver->out_of_memory ? merge_by_line(driver) : result;
}

TrpMergeResult trp_merge_files_with(const char *base, const char *ours, const char *theirs,
                                    const TrpMergeOptions *given) {
    if (!trp_check_given(given ? &given->files.log : NULL, base) ||
        !trp_check_given(given ? &given->files.log : NULL, ours) ||
        !trp_check_given(given ? &given->files.log : NULL, theirs)) {
        return TRP_MERGE_FAILED;
    }
    Driver driver = {0};
    if (given) {
        driver.options = *given;
    }
    TrpMergeOptions *options = &driver.options;
    const char *shown_path = options->path;
    driver.log = options->files.log;
    driver.result = new_text(&driver);
    options->files.log = (TrpLog){pass_on, &driver};
    options->path = shown_path ? shown_path : ours;
    /* Refusing a size would leave git a file that shows only one side. */
    options->marker_size = !options->marker_size                        ? TRP_USUAL_MARKER_SIZE
                           : options->marker_size < TRP_MAX_MARKER_SIZE ? options->marker_size
                                                                        : TRP_MAX_MARKER_SIZE;
    TrpMergeResult result = TRP_MERGE_FAILED;
    if (read_input(&driver, OURS, ours, shown_path) &&
        read_input(&driver, THEIRS, theirs, shown_path) &&
        read_input(&driver, BASE, base, shown_path)) {
        result = merge_inputs(&driver);
    }
    if (result != TRP_MERGE_FAILED && !write_result(&driver, ours)) {
        result = TRP_MERGE_FAILED;
    }
    for (int version = 0; version < VERSIONS; version++) {
        trp_document_free(driver.inputs[version].document);
        trp_buffer_free(&driver.inputs[version].text);
    }
    trp_buffer_free(&driver.result);
    return result;
}

TrpMergeResult trp_merge_files(const char *base, const char *ours, const char *theirs,
                               const TrpFileOptions *options) {
    return trp_merge_files_with(base, ours, theirs,
                                &(TrpMergeOptions){.files = *trp_file_options(options)});
}
