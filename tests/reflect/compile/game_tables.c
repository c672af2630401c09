#include "game.h"

TRP_DEFINE_TAG(Bell_Cracked, "Bell.Cracked", "");

TRP_DEFINE(Audible);

TRP_DEFINE(Bell,
    .tick = bell_tick,
    TRP_TAGS(&Bell_Cracked),
    TRP_PROPERTIES(TRP_PROPERTY(Bell, pitch), TRP_PROPERTY(Bell, motto),
                   TRP_PROPERTY_OF(Bell, twin, BellRef), TRP_ARRAY_OF(Bell, tolls, int),
                   TRP_PROPERTY_OF(Bell, on_tolled, Tolled)),
    TRP_FUNCTION(bell_hear, void, hear, (int, times)),
    TRP_IMPLEMENTS(Audible, .origin = bell_origin, .mute = bell_mute));
