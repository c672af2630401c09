/* The workload of the effects row, which LuaJIT runs too.
 *
 * Each actor has four attributes, of which health is limited by max_health, and hears of each
 * change. It has five effects: three grant a tag, and one of those also acts each second. Each
 * lasts 19.5 s and is applied every 20 s, so a tenth of them start or end each second. */
#ifndef BENCH_EFFECTS_H
#define BENCH_EFFECTS_H

enum {
    EFFECT_ACTORS = 10000,
    EFFECT_KINDS = 5,
    EFFECT_SLOTS = EFFECT_ACTORS * EFFECT_KINDS,
    EFFECT_FRAME_RATE = 64, /* so that every time is exact, on both sides */
    EFFECT_CYCLE = 20 * EFFECT_FRAME_RATE,
    EFFECT_SEED = 20
};

/* A frame applies the slots from here up to the next frame's, in a shuffled order. */
static inline int first_slot_of(int frame) {
    return frame * EFFECT_SLOTS / EFFECT_CYCLE;
}

#endif
