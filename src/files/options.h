/* What the library needs of files beyond the public calls. */
#ifndef TRP_FILES_OPTIONS_H
#define TRP_FILES_OPTIONS_H

#include <troupe/files.h>

/* The defaults, for callers that pass NULL. */
const TrpFileOptions *trp_file_options(const TrpFileOptions *given);

/* As trp_file_read, but it may stop once it has `enough` bytes. */
bool trp_file_read_start(const char *path, size_t enough, TrpBuffer *bytes,
                         const TrpFileOptions *options);

#endif
