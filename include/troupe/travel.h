/* Going from level to level. docs/levels.md has examples. */
#ifndef TROUPE_TRAVEL_H
#define TROUPE_TRAVEL_H

#include <troupe/world.h>

TRP_BEGIN_C

/* Registers the graph nodes for levels and time scales. Opening a project does so too. */
TRP_API bool trp_register_levels(TrpRegistry *registry);

TRP_END_C

#endif
