#include "sound.h"

/* A square wave that glides or climbs in steps from one pitch to another, and fades. */
typedef struct Tone {
    const char *cue;
    float from_hertz, to_hertz, seconds;
    int steps;  /* 0 glides */
    float hiss; /* how much of it is noise, from 0 to 1 */
} Tone;

static const Tone tones[] = {
    {"Cue.Menu", 660, 660, 0.04f, 0, 0},     {"Cue.Swing", 500, 200, 0.08f, 0, 0.9f},
    {"Cue.Hit", 220, 70, 0.12f, 0, 0.3f},    {"Cue.Break", 160, 40, 0.25f, 0, 0.7f},
    {"Cue.Shoot", 300, 700, 0.12f, 0, 0.4f}, {"Cue.Warn", 140, 190, 0.1f, 0, 0},
    {"Cue.Coin", 990, 1650, 0.14f, 2, 0},    {"Cue.Heal", 400, 900, 0.3f, 0, 0},
    {"Cue.Fanfare", 440, 880, 0.6f, 4, 0},
};

void mixer_take_cues(Mixer *mixer, TrpWorld *world) {
    for (TrpCue cue; trp_take_cue(world, &cue);) {
        for (size_t i = 0; i < TRP_COUNT(tones) && cue.phase == TRP_CUE_PLAYED; i++) {
            if (trp_tag_is(world, cue.tag, tones[i].cue)) {
                mixer->voices[mixer->next++ % VOICES] = (Voice){.tone = &tones[i]};
            }
        }
    }
}

static float next_sample(Voice *voice, float noise) {
    const Tone *tone = voice->tone;
    float progress = voice->played / tone->seconds;
    float climb = tone->steps ? floorf(progress * tone->steps) / tone->steps : progress;
    float hertz = tone->from_hertz + (tone->to_hertz - tone->from_hertz) * climb;
    voice->phase = fmodf(voice->phase + hertz / SAMPLES_A_SECOND, 1);
    voice->played += 1.0f / SAMPLES_A_SECOND;
    voice->tone = voice->played < tone->seconds ? tone : NULL;
    return ((voice->phase < 0.5f ? 1 : -1) * (1 - tone->hiss) + noise * tone->hiss) *
           (1 - progress);
}

void mixer_fill(Mixer *mixer, float *samples, size_t count) {
    const float volume = 0.06f;
    for (size_t i = 0; i < count; i++) {
        mixer->noise = mixer->noise * 1664525 + 1013904223;
        float noise = (float)(mixer->noise >> 16) / 32768 - 1;
        samples[i] = 0;
        for (Voice *voice = mixer->voices; voice < mixer->voices + VOICES; voice++) {
            samples[i] += voice->tone ? next_sample(voice, noise) * volume : 0;
        }
    }
}
