/* Reading a text file that another program or a person saved. */
#ifndef TRP_IMPORT_TEXT_FILE_H
#define TRP_IMPORT_TEXT_FILE_H

#include <troupe/files.h>

/* Fills the empty `text` from UTF-8, or from UTF-16 with a byte-order mark. The result has no
 * byte-order mark and no zero byte, and each of its lines ends in one '\n'. */
bool trp_text_file_read(const char *path, TrpBuffer *text, const TrpFileOptions *options);

#endif
