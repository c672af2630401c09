/* Turns the world's cues into beeps and hisses. */
#ifndef RPG_SOUND_H
#define RPG_SOUND_H

#include <troupe/abilities.h>

enum { SAMPLES_A_SECOND = 22050, VOICES = 6 };

typedef struct Voice {
    const struct Tone *tone; /* NULL while it is silent */
    float played, phase;
} Voice;

/* Zeroed, it is silent. */
typedef struct Mixer {
    Voice voices[VOICES];
    unsigned next;
    uint32_t noise;
} Mixer;

void mixer_take_cues(Mixer *mixer, TrpWorld *world);
void mixer_fill(Mixer *mixer, float *samples, size_t count);

#endif
