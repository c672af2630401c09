/* A property's `min` and `max`. They hold for each number of a vector or an array, and the members
 * of a struct have their own. These recurse only as deep as types nest. */
#ifndef TRP_REFLECT_BOUNDS_H
#define TRP_REFLECT_BOUNDS_H

#include "reflect/type.h"

TRP_INLINE bool trp_is_bounded(const TrpProperty *property) {
    return !isinf(property->min) || !isinf(property->max);
}

/* Whether any number in the property has a bound. */
TRP_INLINE bool trp_has_bounds(const TrpProperty *property) {
    return trp_is_bounded(property) || property->type->plan_->has_bounds;
}

/* The nearest number within the bounds, which is whole unless `type` is a float's. */
double trp_clamp(const TrpProperty *bounds, const TrpType *type, double number);

/* For these two, `type` is the property's own or that of one of its items. */
void trp_value_clamp(const TrpProperty *bounds, const TrpType *type, void *value);
/* The property or member that has a NaN where there is a bound, or NULL. No clamp can mend that. */
const TrpProperty *trp_find_bounded_nan(const TrpProperty *bounds, const TrpType *type,
                                        const void *value);
/* The same for a number that is below its min or above its max. */
const TrpProperty *trp_find_out_of_bounds(const TrpProperty *bounds, const TrpType *type,
                                          const void *value);

#endif
