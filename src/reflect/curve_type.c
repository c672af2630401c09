/* The `curve` type. A value points to keys that the registry keeps, once for each distinct curve.
 */
#include "base/number.h"
#include "reflect/type_rows.h"

#include <float.h>
#include <string.h>

TRP_VALUE_INFO_(TrpCurve, TRP_TYPE_OPAQUE, NULL);

typedef TRP_ARRAY(TrpCurveKey) Keys;

static const char *const words[] = {[TRP_CURVE_LINEAR] = "linear",
                                    [TRP_CURVE_STEP] = "step",
                                    [TRP_CURVE_SMOOTH] = "smooth",
                                    [TRP_CURVE_CUBIC] = "cubic"};

/* The sums are in doubles, in which the difference of two floats cannot overflow. */
float trp_curve_evaluate(TrpCurve curve, float time) {
    if (!curve.count) {
        return time;
    }
    const TrpCurveKey *key = curve.keys;
    for (size_t left = curve.count; left > 1; left -= left / 2) {
        key += key[left / 2].time <= time ? left / 2 : 0;
    }
    if (!(time > key->time) || key == curve.keys + curve.count - 1 ||
        key->interpolation == TRP_CURVE_STEP) {
        return key->value;
    }
    double width = (double)key[1].time - key->time, rise = (double)key[1].value - key->value;
    double t = ((double)time - key->time) / width, value = key->value + rise * t;
    if (key->interpolation != TRP_CURVE_LINEAR) {
        /* A cubic Hermite spline, as its distance from the straight line. */
        value += t * (1 - t) *
                 ((1 - t) * (key->slope * width - rise) - t * (key[1].slope * width - rise));
    }
    return (float)value;
}

/* ---- Making one ---- */

static double slope_after(const TrpCurveKey *key) {
    return ((double)key[1].value - key->value) / ((double)key[1].time - key->time);
}

/* The harmonic mean of the slopes on either side is at most twice the gentler one, which keeps a
 * spline from overshooting. */
static float smooth_slope(const TrpCurveKey *key) {
    double before = slope_after(key - 1), after = slope_after(key);
    double mean = before * after > 0 ? 2 * before * after / (before + after) : 0;
    return fabs(mean) <= FLT_MAX ? (float)mean : 0;
}

static bool check_key(const TrpParse *parse, const TrpCurveKey *keys, uint32_t index) {
    const TrpCurveKey *key = &keys[index];
    bool is_finite = isfinite(key->time) && isfinite(key->value) &&
                     (key->interpolation != TRP_CURVE_CUBIC || isfinite(key->slope));
    const char *fault = !is_finite ? "has a number that is not finite"
                        : (unsigned)key->interpolation >= TRP_COUNT(words)
                            ? "has no valid interpolation"
                        : index && key->time <= key[-1].time
                            ? "is no later than the one before it; put the keys in order of time"
                            : NULL;
    return !fault || trp_error(parse->log, TRP_BAD_VALUE, parse->location, "key %u of '%s' %s",
                               index + 1, parse->what, fault);
}

/* Checks the keys and works out their slopes. `*curve` changes only if it succeeds. */
static bool keep_keys(const TrpParse *parse, Keys keys, TrpCurve *curve) {
    for (uint32_t i = 0; i < keys.count; i++) {
        if (!check_key(parse, keys.items, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < keys.count; i++) {
        if (keys.items[i].interpolation != TRP_CURVE_CUBIC) {
            keys.items[i].slope = i && i + 1 < keys.count ? smooth_slope(&keys.items[i]) : 0;
        }
    }
    if (!keys.count) {
        *curve = (TrpCurve){0};
        return true;
    }
    size_t size = keys.count * sizeof *keys.items;
    trp_registry_lock(parse->registry);
    TrpCurveKey *kept = trp_reusable(
        parse->registry, trp_hash(keys.items, size, trp_pointer_key(&trp_curve_ops)), size);
    /* Other threads may be reading one that was there already. */
    if (kept && memcmp(kept, keys.items, size) != 0) {
        memcpy(kept, keys.items, size);
    }
    trp_registry_unlock(parse->registry);
    *curve = kept ? (TrpCurve){kept, keys.count} : *curve;
    return kept != NULL;
}

TrpCurve trp_curve_of_keys_(TrpRegistry *registry, const TrpCurveKey *keys, size_t count) {
    TrpCurve curve = {0};
    if (!trp_check_given(NULL, registry) || !trp_check_items(&registry->log, keys, count) ||
        !count) {
        return curve;
    }
    Keys copy = {0};
    if (trp_any_insert(&registry->allocator, &copy.any, 0, count, sizeof *keys) ||
        trp_out_of_memory(&registry->log)) {
        memcpy(copy.items, keys, count * sizeof *keys);
        keep_keys(&(TrpParse){.log = &registry->log, .registry = registry, .what = "curve"}, copy,
                  &curve);
    }
    trp_list_free(&registry->allocator, &copy);
    return curve;
}

/* ---- Its text ---- */

static void write_number(TrpBuffer *text, const char *before, float number) {
    char digits[TRP_NUMBER_TEXT_SIZE];
    trp_buffer_append_text(text, before);
    trp_buffer_append(text, digits, trp_float_write(digits, number));
}

static void write_curve(const TrpWrite *write, const void *value) {
    const TrpCurve *curve = value;
    for (size_t i = 0; i < curve->count; i++) {
        const TrpCurveKey *key = &curve->keys[i];
        write_number(write->text, i ? ", " : "", key->time);
        write_number(write->text, " ", key->value);
        if (key->interpolation != TRP_CURVE_LINEAR) {
            trp_buffer_format(write->text, " %s", words[key->interpolation]);
        }
        if (key->interpolation == TRP_CURVE_CUBIC) {
            write_number(write->text, " ", key->slope);
        }
    }
}

/* Reads a number that a space sets apart from `text`, which may be NULL. */
static const char *read_next_number(const char *text, float *number) {
    return text && trp_skip_spaces(text) != text ? trp_float_read(trp_skip_spaces(text), number)
                                                 : NULL;
}

/* Gives where the next key starts, or NULL if this is no key. */
static const char *read_key(const char *text, TrpCurveKey *key) {
    text = read_next_number(trp_float_read(text, &key->time), &key->value);
    for (size_t i = 0; text && i < TRP_COUNT(words); i++) {
        const char *rest = trp_skip_word(trp_skip_spaces(text), words[i]);
        if (rest) {
            key->interpolation = (TrpInterpolation)i;
            text = i == TRP_CURVE_CUBIC ? read_next_number(rest, &key->slope) : rest;
            break;
        }
    }
    if (!text || !*(text = trp_skip_spaces(text))) {
        return text;
    }
    return *text == ',' || *text == ';' ? trp_skip_spaces(text + 1) : NULL;
}

static TrpParsed parse_curve(const TrpParse *parse, void *value) {
    const TrpAllocator *allocator = &parse->registry->allocator;
    Keys keys = {0};
    bool done = true;
    for (const char *text = trp_skip_spaces(parse->text); done && *text;) {
        TrpCurveKey key = {0};
        text = read_key(text, &key);
        done = text ? trp_list_push(allocator, &keys, key) || trp_out_of_memory(parse->log)
                    : trp_error(parse->log, TRP_BAD_VALUE, parse->location,
                                "key %u of '%s' cannot be read; write %s", keys.count + 1,
                                parse->what, trp_curve_ops.form);
    }
    done = done && keep_keys(parse, keys, value);
    trp_list_free(allocator, &keys);
    return done ? TRP_PARSED : TRP_PARSED_BAD;
}

const TrpTypeOps trp_curve_ops = {
    "curve", TRP_HAS_TEXT_,
    "a time and a value for each key, then step, smooth or cubic and a slope if it is not linear, "
    "as in 0 0 smooth, 0.5 1, 2 0",
    .write = write_curve, .parse = parse_curve};

TrpCurve trp_curve_(TrpRegistry *registry, const char *text) {
    TrpCurve curve = {0};
    if (trp_check_given(NULL, registry) && trp_check_given(&registry->log, text)) {
        parse_curve(
            &(TrpParse){.log = &registry->log, .registry = registry, .text = text, .what = "curve"},
            &curve);
    }
    return curve;
}
