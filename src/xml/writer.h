/* The canonical form in pieces, for a caller that lays out a tree of its own. */
#ifndef TRP_XML_WRITER_H
#define TRP_XML_WRITER_H

#include <troupe/document.h>

/* Reports why the document cannot be written, if it cannot. */
bool trp_document_check_whole(const TrpDocument *document);

/* Each piece starts with the line break before it. `depth` is 0 at the root. */
typedef struct TrpWriter {
    TrpBuffer *text;
    size_t start;
    bool joined; /* the next piece follows with no white space, as it must after text */
    bool too_deep;
} TrpWriter;

TrpWriter trp_writer_begin(TrpBuffer *text, bool has_declaration);
/* Reports why the text cannot be used, and then takes it back. */
bool trp_writer_end(TrpWriter *writer, const TrpDocument *document);

void trp_write_blank_line(TrpWriter *writer);
void trp_write_start_tag(TrpWriter *writer, const TrpElement *element, size_t depth, bool empty);
void trp_write_end_tag(TrpWriter *writer, const TrpElement *element, size_t depth);
/* With all that it holds, but not the blank line before it. */
void trp_write_element(TrpWriter *writer, const TrpElement *element, size_t depth);

#endif
