/* What the game draws. These classes only hold the facts: app/scenery.c makes pixels of them. */
#ifndef RPG_LOOKS_H
#define RPG_LOOKS_H

#include <troupe/troupe.h>

/* A picture from art/, which turns and grows with its actor. */
TRP_CLASS(Sprite, TrpComponent);
struct Sprite {
    TRP_EXTENDS(Sprite, TrpComponent);
    TrpString picture;
    float glow; /* the radius of its light */
    bool hovers;
};

/* Something that drifts and is soon gone, such as smoke or a number. No save holds it. */
TRP_CLASS(Flourish, TrpActor);
struct Flourish {
    TRP_EXTENDS(Flourish, TrpActor);
    TrpString text;
    TrpVec3 color, velocity;
    float seconds;
};

/* Each scene has one. */
TRP_CLASS(Region, TrpActor);
struct Region {
    TRP_EXTENDS(Region, TrpActor);
    TrpString title;
    TrpVec3 daylight;
};

/* Lets a few words rise from over a point. */
void float_text(TrpWorld *world, TrpVec3 point, TrpVec3 color, const char *text);

#endif
