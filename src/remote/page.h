/* The editor's page, which the build embeds: see cmake/editor_embed.cmake. */
#ifndef TRP_REMOTE_PAGE_H
#define TRP_REMOTE_PAGE_H

#include <stddef.h>

typedef struct TrpPageFile {
    const char *path; /* such as "/index.html"; NULL past the last */
    const void *bytes;
    size_t length;
} TrpPageFile;

/* Empty in a build without Node.js. */
extern const TrpPageFile trp_page_files[];

#endif
