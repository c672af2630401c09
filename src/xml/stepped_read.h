/* Parsing a file in short steps, for a stream. */
#ifndef TRP_XML_STEPPED_READ_H
#define TRP_XML_STEPPED_READ_H

#include "base/step.h"

#include <troupe/document.h>

typedef struct TrpXmlRead TrpXmlRead;

/* Reads the file's bytes. NULL with an error. */
TrpXmlRead *trp_xml_read_begin(const char *path, const TrpFileOptions *options);
/* Parses that many tags, or with 0 all the rest. */
TrpStep trp_xml_read_step(TrpXmlRead *reader, uint32_t tags);
float trp_xml_read_progress(const TrpXmlRead *reader);
/* Frees the reader, and gives the document if the last step was done. */
TrpDocument *trp_xml_read_end(TrpXmlRead *reader, bool is_done);

#endif
