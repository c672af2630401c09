/* Curves: a number that changes with time, or with any other number. The type is `curve` in files.
 *
 *     TRP_PROPERTY_OF(Lamp, flicker, TrpCurve)
 *     <set name="flicker" value="0 0 smooth, 0.5 1, 2 0.25"/>
 *
 * A registry keeps each distinct curve for as long as it lasts. So a value is copied by assignment,
 * and its keys never change. Make curves as the game loads, and not in every frame. */
#ifndef TROUPE_CURVE_H
#define TROUPE_CURVE_H

#include <troupe/reflect.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* How a curve goes from a key to the next. */
typedef enum TrpInterpolation {
    TRP_CURVE_LINEAR,
    TRP_CURVE_STEP,   /* holds the key's value until the next key */
    TRP_CURVE_SMOOTH, /* bends, flat at the ends and at peaks, and never overshoots */
    TRP_CURVE_CUBIC   /* bends, passing the key at the slope that is given */
} TrpInterpolation;

typedef struct TrpCurveKey {
    float time, value;
    TrpInterpolation interpolation;
    float slope; /* value over time. It is worked out for you unless the key is cubic. */
} TrpCurveKey;

/* Zeroed, it has no keys, and is the straight line on which the value equals the time. */
typedef struct TrpCurve {
    const TrpCurveKey *keys;
    size_t count;
} TrpCurve;
TRP_LIBRARY_TYPE(TrpCurve);

/* The curve that a file writes as `text`. After a mistake: an error, and a curve with no keys. */
#define trp_curve(context, text) trp_curve_(trp_registry(context), text)
/* The same from keys, which are copied. Their numbers must be finite, and their times must rise. */
#define trp_curve_of_keys(context, keys, count) \
    trp_curve_of_keys_(trp_registry(context), keys, count)

/* Before the first key it is that key's value, and likewise after the last. */
TRP_API float trp_curve_evaluate(TrpCurve curve, float time);

/* ==== What the macros above are made of ==== */

TRP_API TrpCurve trp_curve_(TrpRegistry *registry, const char *text);
TRP_API TrpCurve trp_curve_of_keys_(TrpRegistry *registry, const TrpCurveKey *keys, size_t count);

TRP_END_C

#endif
