/* Shapes, as the viewport and the details need them. */
#ifndef TRP_REMOTE_SHAPES_H
#define TRP_REMOTE_SHAPES_H

#include "remote/call.h"

/* Vectors as one text. What is not finite is 0. */
json_t *trp_vectors_json(const TrpVec3 *vectors, size_t count);
/* Adds the component to the list, if it is a shape. */
void trp_add_shape_json(json_t **shapes, const TrpStage *stage, const TrpObject *component);
/* The name of each channel by its bit, or null. NULL unless the property is a set of channels and
 * the project has named some. */
json_t *trp_channels_json(const TrpProperty *property);

#endif
