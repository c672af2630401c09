#include "merge/stamp.h"

#include "base/report.h"
#include "merge/markers.h"
#include "xml/tree.h"

#include <inttypes.h>
#include <stdio.h>

#define WORDS " Imported: keep your own changes in another file, such as a variant. Checksum "

typedef struct Checksum {
    char text[16 + sizeof " "];
} Checksum;

static Checksum checksum_of(const TrpDocument *document) {
    Checksum checksum;
    snprintf(checksum.text, sizeof checksum.text, "%016" PRIx64 " ",
             trp_element_hash(document->top));
    return checksum;
}

bool trp_is_stamp(const TrpElement *element) {
    if (element->kind != TRP_XML_COMMENT || element->parent->kind != TRP_XML_TOP ||
        strncmp(element->text, WORDS, strlen(WORDS)) != 0) {
        return false;
    }
    const char *checksums = element->text + strlen(WORDS);
    return !checksums[strspn(checksums, "0123456789abcdef ")];
}

bool trp_stamp_write(const TrpDocument *document, TrpBuffer *text) {
    TrpDocument headless = *document;
    headless.has_declaration = false; /* it could not follow the stamp */
    trp_buffer_format(text, "<!--" WORDS "%s-->\n", checksum_of(document).text);
    return trp_document_write(&headless, text);
}

void trp_stamp_replace(TrpDocument *document) {
    char text[sizeof WORDS + sizeof(Checksum)];
    trp_element_detach(document->top->first_child);
    snprintf(text, sizeof text, WORDS "%s", checksum_of(document).text);
    TrpElement *first = document->top->first_child;
    trp_element_move(document, trp_element_add_comment(document, document->top, text),
                     document->top, first);
}

bool trp_stamp_is_of(const TrpElement *element, const TrpDocument *document) {
    return trp_is_stamp(element) &&
           strcmp(element->text + strlen(WORDS), checksum_of(document).text) == 0;
}

/* What a document holds, and what its stamp says. */
typedef struct Reading {
    TrpStampState state;
    bool has_stamp;
    Checksum checksum;
} Reading;

/* Frees the document, which may be NULL. */
static Reading read_and_free(TrpDocument *document) {
    Reading reading = {.state = TRP_STAMP_BROKEN};
    TrpElement *stamp = document ? document->top->first_child : NULL;
    if (stamp && trp_is_stamp(stamp)) {
        trp_element_detach(stamp);
        reading.has_stamp = true;
        reading.checksum = checksum_of(document);
        reading.state =
            strstr(stamp->text, reading.checksum.text) ? TRP_STAMP_FITS : TRP_STAMP_BROKEN;
    }
    trp_document_free(document);
    return reading;
}

TrpStampState trp_stamp_check(const TrpDocument *document) {
    if (!trp_is_stamp(document->top->first_child)) {
        return TRP_STAMP_BROKEN;
    }
    TrpDocument quiet = *document;
    quiet.options.log = trp_quiet_log(&(bool){false});
    TrpDocument *copy = trp_document_copy(&quiet);
    return copy ? read_and_free(copy).state : TRP_STAMP_OUT_OF_MEMORY;
}

/* A text that does not even parse was not left so by an import: its faults are no news. */
static Reading read_text(const char *text, size_t length, const TrpAllocator *allocator) {
    bool out_of_memory = false;
    TrpFileOptions quiet = {.allocator = *allocator, .log = trp_quiet_log(&out_of_memory)};
    Reading reading = read_and_free(trp_document_parse(NULL, text, length, &quiet));
    return out_of_memory ? (Reading){.state = TRP_STAMP_OUT_OF_MEMORY} : reading;
}

/* Reads the text as it is or, if that has no stamp, each side of its conflicts. Gives how many. */
static size_t read_sides(const char *text, size_t length, const TrpAllocator *allocator,
                         Reading readings[2]) {
    readings[0] = read_text(text, length, allocator);
    size_t size = readings[0].has_stamp ? 0 : trp_markers_size(text, length);
    if (!size || readings[0].state == TRP_STAMP_OUT_OF_MEMORY) {
        return 1;
    }
    for (size_t i = 0; i < 2; i++) {
        TrpBuffer side = {.allocator = *allocator};
        bool is_whole =
            trp_markers_keep(text, length, size, i ? TRP_MARKER_THEIRS : TRP_MARKER_OURS, &side);
        readings[i] = side.failed ? (Reading){.state = TRP_STAMP_OUT_OF_MEMORY}
                      : is_whole  ? read_text(side.data, side.length, allocator)
                                  : (Reading){.state = TRP_STAMP_BROKEN};
        trp_buffer_free(&side);
    }
    return 2;
}

TrpStampState trp_stamp_check_text(const TrpBuffer *bytes, const TrpAllocator *allocator) {
    Reading readings[2];
    size_t count = read_sides(trp_buffer_text(bytes), bytes->length, allocator, readings);
    return readings[readings[0].state == TRP_STAMP_FITS ? count - 1 : 0].state;
}

bool trp_stamp_renew(TrpBuffer *text, size_t start, const TrpFileOptions *options) {
    Reading readings[2];
    size_t count =
        read_sides(text->data + start, text->length - start, &options->allocator, readings);
    TrpBuffer rest = {.allocator = options->allocator};
    for (size_t i = 0; i < count; i++) {
        if (!readings[i].has_stamp) {
            trp_buffer_free(&rest);
            return readings[i].state != TRP_STAMP_OUT_OF_MEMORY;
        }
        trp_buffer_append_text(&rest, readings[i].checksum.text);
    }
    const char *checksums = strstr(text->data + start, WORDS) + strlen(WORDS);
    trp_buffer_append_text(&rest, strstr(checksums, "-->"));
    trp_buffer_truncate(text, (size_t)(checksums - text->data));
    trp_buffer_append(text, trp_buffer_text(&rest), rest.length);
    bool done = !rest.failed && !text->failed;
    trp_buffer_free(&rest);
    return done;
}
