/* The project's models and images, which the viewport reads. These calls work on any thread. */
#ifndef TRP_REMOTE_VIEW_ASSETS_H
#define TRP_REMOTE_VIEW_ASSETS_H

#include <troupe/base.h>

typedef struct TrpAsset {
    const char *problem; /* NULL if it is open; else the end of a sentence: "is missing" */
    bool is_forbidden;
    int descriptor;
    uint64_t size, position;
    uint64_t stamp; /* changes with the file */
} TrpAsset;

/* Opens only a plain file that lies in `folder` once its links are followed, and is not hidden.
 * `folder` is absolute and without links, and `path` starts from there. */
TrpAsset trp_asset_open(const char *folder, const char *path);
/* Gives how many bytes it read: 0 at the end, or after an error. */
size_t trp_asset_read(TrpAsset *asset, char *bytes, size_t most);
void trp_asset_close(const TrpAsset *asset);

#endif
