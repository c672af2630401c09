/* Warning of polygons that have no clear inside. */
#include "collision/chain.h"
#include "import/tiled/map.h"

static const char *fault_of(Importer *importer) {
    const TrpAllocator *allocator = &importer->options->files.allocator;
    TrpOutlineSpec drawing = {TRP_OUTLINE_POLYGON, .count = importer->map->points.count};
    size_t chain_size = trp_chain_size(&drawing),
           size = chain_size + drawing.count * sizeof(TrpVec2);
    char *memory = trp_allocate(allocator, size, 1);
    if (!importer_memory(importer, memory)) {
        return NULL;
    }
    TrpVec2 *points = (void *)(memory + chain_size);
    for (uint32_t i = 0; i < drawing.count; i++) {
        TiledPoint point = importer->map->points.items[i];
        points[i] = (TrpVec2){(float)point.x, (float)point.y};
    }
    drawing.points = points;
    const char *fault = trp_chain_fault(trp_chain_make(&drawing, memory));
    trp_free(allocator, memory, size, 1);
    return fault;
}

void trp_tiled_check_polygon(Importer *importer, const TiledObject *object) {
    const char *fault = fault_of(importer);
    const char *id = source_get(object->node, "id"), *name = trp_tiled_name(object);
    if (fault) {
        importer_report(importer, TRP_WARNING, TRP_BAD_SHAPE, object->node,
                        "object %s%s%.100s%s %s; redraw it in Tiled", id ? id : "without an id",
                        name ? " '" : "", name ? name : "", name ? "'" : "", fault);
    }
}
