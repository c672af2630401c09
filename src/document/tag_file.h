/* A .tags document's tags and redirects, declared into a dictionary. */
#ifndef TRP_DOCUMENT_TAG_FILE_H
#define TRP_DOCUMENT_TAG_FILE_H

#include <troupe/document.h>
#include <troupe/tags.h>

/* Reports every bad row and declares the others; the caller rolls the dictionary back if it gives
 * false. After the last file, call trp_tag_check_redirects. The document may be freed before. */
bool trp_tag_file_declare(TrpTagDictionary *dictionary, const TrpDocument *document);

#endif
