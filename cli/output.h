/* Text and JSON on their way to standard output. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "tool.h"

/* Adds a JSON string, whatever the bytes. What is not UTF-8 becomes U+FFFD, and control characters
 * are escaped, so it is safe on a terminal too. */
void output_quoted_bytes(TrpBuffer *output, const char *bytes, size_t length);
void output_quoted(TrpBuffer *output, const char *text);
/* The same, but null for an empty name. */
void output_name(TrpBuffer *output, const char *name);
/* Starts item `index` of a JSON array that has an item on each line. */
void output_item(TrpBuffer *output, size_t index);

/* Writes what has gathered, once that is worth a call. False if there is no use in going on. */
bool output_drain(TrpBuffer *output);
/* Writes the rest, and frees the buffer. */
void output_finish(Tool *tool, TrpBuffer *output);

#endif
