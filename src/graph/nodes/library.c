/* The built-in functions. They are reflected as a game's own are, and called in the same way. */
#include "graph/nodes/library.h"

#include "graph/compiler/node.h"

TRP_CLASS(TrpGraphLibrary, TrpObject);
struct TrpGraphLibrary {
    TRP_EXTENDS(TrpGraphLibrary, TrpObject);
};

/* ---- Objects ---- */

static void destroy(WORLD, TrpObjectRef target) {
    trp_destroy(trp_get(world, target));
}

static TrpString get_name(WORLD, TrpObjectRef target) {
    const char *name = trp_name(trp_get(world, target));
    return (TrpString){name, (uint32_t)strlen(name), 0};
}

static void set_name(WORLD, TrpObjectRef target, TrpString name) {
    spend(world, name.length / TRP_BYTES_A_STEP);
    trp_set_name(trp_get(world, target), trp_text(name));
}

static TrpObjectClass get_class(WORLD, TrpObjectRef target) {
    return trp_class_of(TrpObject, trp_get(world, target));
}

static TrpActorRef get_parent(WORLD, TrpObjectRef target) {
    return trp_ref(TrpActor, trp_parent(trp_get(world, target)));
}

static bool attach(WORLD, TrpActorRef target, TrpActorRef parent) {
    if (!check_parent(world, parent)) {
        return false;
    }
    bool done = trp_attach(trp_get(world, target), trp_get(world, parent));
    spend(world, done ? 0 : STEPS_A_REPORT);
    return done;
}

static TrpVec3 get_world_position(WORLD, TrpActorRef target) {
    return trp_world_position(trp_get(world, target));
}

static void set_world_position(WORLD, TrpActorRef target, TrpVec3 position) {
    trp_set_world_position(trp_get(world, target), position);
}

static bool has_tag(WORLD, TrpActorRef target, TrpTag tag) {
    return trp_has_tag(trp_get(world, target), tag);
}

static void add_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag)) {
        trp_add_tag(trp_get(world, target), tag);
    }
}

static void remove_tag(WORLD, TrpActorRef target, TrpTag tag) {
    if (check_tag(world, tag)) {
        trp_remove_tag(trp_get(world, target), tag);
    }
}

static bool tag_matches(WORLD, TrpTag tag, TrpTag pattern) {
    return trp_tag_matches(trp_registry(world)->tags, tag, pattern);
}

/* ---- Time and chance ---- */

static double get_time(WORLD) {
    return trp_world_time(world);
}

static float random_float(WORLD, float min, float max) {
    return min + (max - min) * trp_random(world);
}

static int random_int(WORLD, int min, int max) {
    if (TRP_UNLIKELY(min > max)) {
        fault(world, TRP_EMPTY_RANGE);
    }
    uint32_t span = min < max ? (uint32_t)max - (uint32_t)min : 0;
    return TRP_WRAP(min, +, trp_random_below(world, span < UINT32_MAX ? span + 1 : span));
}

static bool random_bool(WORLD, float chance) {
    return trp_random(world) < chance;
}

/* ---- Numbers ---- */

#define OF_ONE_FLOAT(name, function) \
    static float name##_of(WORLD, float value) { \
        return function(value); \
    }
OF_ONE_FLOAT(sqrt, sqrtf)
OF_ONE_FLOAT(sin, trp_sin)
OF_ONE_FLOAT(cos, trp_cos)

static float atan2_of(WORLD, float y, float x) {
    return trp_atan2(y, x);
}

static float power(WORLD, float base, float exponent) {
    return trp_pow(base, exponent);
}

static int saturate(TrpWorld *world, double number) {
    if ((number >= INT32_MIN && number <= INT32_MAX)) {
        return (int)number;
    }
    fault(world, "the number does not fit an int, so the nearest one was used");
    return isnan(number) ? 0 : (int)fmin(fmax(number, INT32_MIN), INT32_MAX);
}

#define TO_INT(name) \
    static int name##_of(WORLD, float value) { \
        return saturate(world, name((double)value)); \
    }
TO_INT(floor)
TO_INT(ceil)
TO_INT(round)
TO_INT(trunc)

static float lerp(WORLD, float a, float b, float t) {
    return a + (b - a) * t;
}

/* ---- Vectors and rotations ---- */

static float dot(WORLD, TrpVec3 a, TrpVec3 b) {
    return trp_vec3_dot(a, b);
}

static TrpVec3 cross(WORLD, TrpVec3 a, TrpVec3 b) {
    return trp_vec3_cross(a, b);
}

static float length(WORLD, TrpVec3 value) {
    return trp_vec3_length(value);
}

static TrpVec3 normalize(WORLD, TrpVec3 value) {
    return trp_vec3_normalize(value);
}

static float distance(WORLD, TrpVec3 a, TrpVec3 b) {
    return trp_vec3_length(trp_vec3_subtract(a, b));
}

static TrpVec3 move_towards(WORLD, TrpVec3 from, TrpVec3 to, float step) {
    TrpVec3 way = trp_vec3_subtract(to, from);
    float left = trp_vec3_length(way);
    return left <= step || left == 0 ? to : trp_vec3_add(from, trp_vec3_scale(way, step / left));
}

static TrpQuat rotation_about(WORLD, TrpVec3 axis, float angle) {
    return trp_quat_from_axis(axis, angle);
}

static TrpQuat combine_rotations(WORLD, TrpQuat first, TrpQuat second) {
    return trp_quat_multiply(second, first);
}

static TrpVec3 rotate(WORLD, TrpVec3 value, TrpQuat rotation) {
    return trp_quat_rotate(rotation, value);
}

/* ---- Strings, which count in characters rather than bytes ---- */

static int characters_in(TrpWorld *world, const char *text, size_t bytes) {
    int count = 0;
    for (size_t i = 0; i < bytes; i++) {
        count += (text[i] & 0xC0) != 0x80;
    }
    spend(world, bytes / 2);
    return count;
}

static uint32_t skip_characters(TrpWorld *world, TrpString text, uint32_t at, int count) {
    uint32_t start = at;
    for (; at < text.length && count > 0; count--) {
        do {
            at++;
        } while (at < text.length && (text.text[at] & 0xC0) == 0x80);
    }
    spend(world, at - start);
    return at;
}

static int string_length(WORLD, TrpString text) {
    return characters_in(world, text.text, text.length);
}

static int string_find(WORLD, TrpString text, TrpString part) {
    const char *start = trp_text(text), *found = strstr(start, trp_text(part));
    spend(world, text.length / TRP_BYTES_A_STEP);
    return found ? characters_in(world, start, (size_t)(found - start)) : -1;
}

/* A string must end in a zero byte, so the part is copied. */
static TrpString substring(WORLD, TrpString text, int start, int count) {
    uint32_t first = skip_characters(world, text, 0, start);
    uint32_t end = skip_characters(world, text, first, count);
    TrpBuffer part = new_result(world);
    trp_buffer_append(&part, trp_text(text) + first, end - first);
    TrpArray lent = lend(world, part, 1);
    return (TrpString){lent.items, lent.count, 0};
}

/* 0 unless the whole text, apart from spaces around it, is a number. */
static double number_in(TrpWorld *world, TrpString text) {
    double number;
    spend(world, text.length);
    return trp_read_real_literal(trp_text(text), &number) ? number : 0;
}

static int string_to_int(WORLD, TrpString text) {
    return saturate(world, trunc(number_in(world, text)));
}

static float string_to_float(WORLD, TrpString text) {
    return (float)number_in(world, text);
}

TRP_DEFINE(TrpGraphLibrary,
    .abstract = true,
    .sealed = true,
    TRP_NEEDS(TrpEndReason),
    TRP_NEEDS(TrpActorLibrary),
    TRP_NEEDS(TrpTagLibrary),
    IMPURE(destroy, void, destroy, (TrpObjectRef, target)),
    PURE(get_name, TrpString, get_name, (TrpObjectRef, target)),
    IMPURE(set_name, void, set_name, (TrpObjectRef, target), (TrpString, name)),
    PURE(get_class, TrpObjectClass, get_class, (TrpObjectRef, target)),
    PURE(get_parent, TrpActorRef, get_parent, (TrpObjectRef, target)),
    IMPURE(attach, bool, attach, (TrpActorRef, target), (TrpActorRef, parent)),
    PURE(get_world_position, TrpVec3, get_world_position, (TrpActorRef, target)),
    IMPURE(set_world_position, void, set_world_position, (TrpActorRef, target), (TrpVec3, position)),
    PURE(has_tag, bool, has_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(add_tag, void, add_tag, (TrpActorRef, target), (TrpTag, tag)),
    IMPURE(remove_tag, void, remove_tag, (TrpActorRef, target), (TrpTag, tag)),
    PURE(tag_matches, bool, tag_matches, (TrpTag, tag), (TrpTag, pattern)),
    PURE(get_time, double, get_time),
    PURE(random_float, float, random_float, (float, min), (float, max)),
    PURE(random_int, int, random_int, (int, min), (int, max)),
    PURE(random_bool, bool, random_bool, (float, chance)),
    PURE(sqrt_of, float, sqrt, (float, value)),
    PURE(sin_of, float, sin, (float, value)),
    PURE(cos_of, float, cos, (float, value)),
    PURE(atan2_of, float, atan2, (float, y), (float, x)),
    PURE(power, float, power, (float, base), (float, exponent)),
    PURE(floor_of, int, floor, (float, value)),
    PURE(ceil_of, int, ceil, (float, value)),
    PURE(round_of, int, round, (float, value)),
    PURE(trunc_of, int, truncate, (float, value)),
    PURE(lerp, float, lerp, (float, a), (float, b), (float, t)),
    PURE(dot, float, dot, (TrpVec3, a), (TrpVec3, b)),
    PURE(cross, TrpVec3, cross, (TrpVec3, a), (TrpVec3, b)),
    PURE(length, float, length, (TrpVec3, value)),
    PURE(normalize, TrpVec3, normalize, (TrpVec3, value)),
    PURE(distance, float, distance, (TrpVec3, a), (TrpVec3, b)),
    PURE(move_towards, TrpVec3, move_towards, (TrpVec3, from), (TrpVec3, to), (float, step)),
    PURE(rotation_about, TrpQuat, rotation_about, (TrpVec3, axis), (float, angle)),
    PURE(combine_rotations, TrpQuat, combine_rotations, (TrpQuat, first), (TrpQuat, second)),
    PURE(rotate, TrpVec3, rotate, (TrpVec3, value), (TrpQuat, rotation)),
    PURE(string_length, int, string_length, (TrpString, text)),
    PURE(string_find, int, string_find, (TrpString, text), (TrpString, part)),
    PURE(substring, TrpString, substring, (TrpString, text), (int, start), (int, count)),
    PURE(string_to_int, int, string_to_int, (TrpString, text)),
    PURE(string_to_float, float, string_to_float, (TrpString, text)));

const TrpClass *trp_graph_library(TrpRegistry *registry) {
    return trp_register(TrpGraphLibrary, registry) && trp_register(TrpWaitLibrary, registry) &&
                   trp_register_system(registry, &trp_graph_system)
               ? trp_class(TrpGraphLibrary, registry).cls
               : NULL;
}
