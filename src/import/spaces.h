/* The spaces that people leave around a name or a cell. */
#ifndef TRP_IMPORT_SPACES_H
#define TRP_IMPORT_SPACES_H

#include "xml/tree.h"

/* How many of the text's first `length` bytes are left without the spaces at their end. */
TRP_INLINE size_t trp_trimmed_length(const char *text, size_t length) {
    while (length && strchr(TRP_XML_SPACE, text[length - 1])) {
        length--;
    }
    return length;
}

#endif
