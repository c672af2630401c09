/* A C++ game's classes, which its C file of tables sees too. */
#ifndef TESTS_REFLECT_GAME_H
#define TESTS_REFLECT_GAME_H

#include <troupe/troupe.h>

#define Audible_FUNCTIONS (TrpVec3, origin, (float, height)), (void, mute)
TRP_INTERFACE(Audible);

TRP_DECLARE_TAG(Bell_Cracked);

TRP_EVENT(Tolled, (int, times));

TRP_CLASS(Bell, TrpActor);
struct Bell {
    TRP_EXTENDS(Bell, TrpActor);
    float pitch;
    TrpString motto;
    BellRef twin;
    TRP_ARRAY(int) tolls;
    Tolled on_tolled;
};

TRP_BEGIN_C
void bell_tick(Bell *self, float dt);
void bell_hear(Bell *self, int times);
void bell_mute(Bell *self);
TrpVec3 bell_origin(Bell *self, float height);
TRP_END_C

#endif
