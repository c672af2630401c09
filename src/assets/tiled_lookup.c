/* Looking up properties and tilesets in an imported Tiled map. */
#include <stdlib.h>
#include <string.h>
#include <troupe/tiled.h>

const TrpPropertyEntry *trp_entry_find(const TrpPropertyEntries *entries, const char *name) {
    for (uint32_t i = 0; entries && name && i < entries->count; i++) {
        if (strcmp(trp_text(entries->items[i].name), name) == 0) {
            return &entries->items[i];
        }
    }
    return NULL;
}

/* The component from the map comes after any that the actor's class has, and takes precedence. */
const TrpPropertyEntry *trp_custom_property_(const TrpActor *actor, const char *name) {
    const TrpPropertyEntry *found = NULL;
    TRP_EACH_COMPONENT (TrpProperties, properties, actor) {
        const TrpPropertyEntry *entry = trp_entry_find(&properties->entries, name);
        found = entry ? entry : found;
    }
    return found;
}

const TrpTiledTileset *(trp_tileset_of)(const TrpTiledMap *map, uint32_t gid) {
    for (uint32_t i = map && gid ? map->tilesets.count : 0; i > 0; i--) {
        if (map->tilesets.items[i - 1].first_gid <= gid) {
            return &map->tilesets.items[i - 1];
        }
    }
    return NULL;
}

static int compare_tile(const void *key, const void *item) {
    int64_t wanted = *(const uint32_t *)key, found = ((const TrpTiledTileInfo *)item)->id;
    return (wanted > found) - (wanted < found);
}

const TrpTiledTileInfo *(trp_tile_info)(const TrpTiledMap *map, uint32_t gid) {
    const TrpTiledTileset *tileset = trp_tileset_of(map, gid);
    if (!tileset || !tileset->tiles.count) {
        return NULL;
    }
    uint32_t id = gid - tileset->first_gid;
    return bsearch(&id, tileset->tiles.items, tileset->tiles.count, sizeof(TrpTiledTileInfo),
                   compare_tile);
}
