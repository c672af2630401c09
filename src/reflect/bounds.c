#include "reflect/bounds.h"

#include "reflect/entries.h"
#include "reflect/value.h"

double trp_clamp(const TrpProperty *bounds, const TrpType *type, double number) {
    bool whole = type->kind != TRP_TYPE_FLOAT;
    number = number < bounds->min ? (whole ? ceil(bounds->min) : bounds->min) : number;
    return number > bounds->max ? (whole ? floor(bounds->max) : bounds->max) : number;
}

/* Gives true to stop the walk. */
typedef bool NumberVisitor(const TrpProperty *bounds, const TrpType *type, void *number);

/* Visits each number that has a bound, and gives the property at which it was stopped. */
static const TrpProperty *visit_bounded(const TrpProperty *bounds, const TrpType *type, char *value,
                                        NumberVisitor *visit) {
    static const TrpType coordinate = {.kind = TRP_TYPE_FLOAT, .size = sizeof(float)};
    if (trp_type_is_number(type)) {
        return trp_is_bounded(bounds) && visit(bounds, type, value) ? bounds : NULL;
    }
    if (!trp_is_bounded(bounds) && !type->plan_->has_bounds) {
        return NULL;
    }
    for (uint32_t i = 0; type->kind == TRP_TYPE_VECTOR && i < type->count; i++) {
        if (visit(bounds, &coordinate, value + i * sizeof(float))) {
            return bounds;
        }
    }
    const TrpProperty *stop = NULL;
    TRP_EACH_PART (part, type, value) {
        /* A map's bounds are those of its values. */
        bool has_own = part.member && !(trp_type_is_entry(type) && part.index);
        if ((stop = visit_bounded(has_own ? part.member : bounds, part.type, part.value, visit))) {
            break;
        }
    }
    return stop;
}

static bool clamp_number(const TrpProperty *bounds, const TrpType *type, void *value) {
    double number = trp_number_load(type, value);
    if (number < bounds->min || number > bounds->max) {
        trp_number_store(type, value, trp_clamp(bounds, type, number));
    }
    return false;
}

void trp_value_clamp(const TrpProperty *bounds, const TrpType *type, void *value) {
    visit_bounded(bounds, type, value, clamp_number);
}

static bool is_nan(const TrpProperty *bounds, const TrpType *type, void *value) {
    (void)bounds;
    return isnan(trp_number_load(type, value));
}

const TrpProperty *trp_find_bounded_nan(const TrpProperty *bounds, const TrpType *type,
                                        const void *value) {
    return visit_bounded(bounds, type, (char *)value, is_nan);
}

/* A float is compared with its bound as a float holds it: 0.1f is more than 0.1. */
static bool is_outside(const TrpProperty *bounds, const TrpType *type, void *value) {
    double number = trp_number_load(type, value);
    bool is_float = type->kind == TRP_TYPE_FLOAT && type->size == sizeof(float);
    return number < (is_float ? (float)bounds->min : bounds->min) ||
           number > (is_float ? (float)bounds->max : bounds->max);
}

const TrpProperty *trp_find_out_of_bounds(const TrpProperty *bounds, const TrpType *type,
                                          const void *value) {
    return visit_bounded(bounds, type, (char *)value, is_outside);
}
