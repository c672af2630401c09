/* Shapes, as the viewport and the details need them. */
#ifndef TRP_REMOTE_SHAPES_H
#define TRP_REMOTE_SHAPES_H

#include "remote/call.h"

#include <troupe/collision.h>

/* Vectors as one text. What is not finite is 0. */
json_t *trp_vectors_json(const TrpVec3 *vectors, size_t count);
json_t *trp_matrix_json(TrpMatrix matrix);
json_t *trp_shape_json(const TrpShape *shape);
/* Changes when that does. A quick one leaves out the cells and the map of a tile shape. */
uint64_t trp_shape_hash(const TrpShape *shape, uint64_t seed, bool is_quick);
/* The name of each channel by its bit, or null. NULL unless the property is a set of channels and
 * the project has named some. */
json_t *trp_channels_json(const TrpProperty *property);

#endif
