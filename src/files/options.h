/* The default TrpFileOptions, for callers that pass NULL. */
#ifndef TRP_FILES_OPTIONS_H
#define TRP_FILES_OPTIONS_H

#include <troupe/files.h>

const TrpFileOptions *trp_file_options(const TrpFileOptions *given);

#endif
