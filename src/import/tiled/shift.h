/* Finding out whether all that a map holds has moved by whole cells since the last import, as when
 * Tiled's Resize Map adds columns on the left. */
#ifndef TRP_IMPORT_TILED_SHIFT_H
#define TRP_IMPORT_TILED_SHIFT_H

#include "assets/tile_grid.h"
#include "import/tiled/map.h"

/* One import of a map. */
typedef struct TiledVersion {
    const TrpElement *holder; /* the actor or the root that has its TiledMap */
    TrpTiledMap map;          /* only what its grid and its size come from */
    TrpTileGrid grid;
} TiledVersion;

typedef enum TiledCertainty {
    TILED_UNKNOWN, /* too little is left of the earlier map to tell */
    TILED_LIKELY,
    TILED_CERTAIN
} TiledCertainty;

typedef struct TiledShift {
    TrpTiledCell by; /* may be (0, 0) */
    TiledCertainty certainty;
} TiledShift;

/* The two have cells of the same shape. Unless the map was resized, nothing is certain. */
TiledShift trp_tiled_find_shift(Importer *importer, const TiledVersion *old,
                                const TiledVersion *new);

#endif
