/* What the gameplay layer does when classes have been declared again. */
#ifndef TRP_GAMEPLAY_RELOAD_H
#define TRP_GAMEPLAY_RELOAD_H

#include <troupe/object.h>

/* Features keep their states under their classes' new gates. One that a class has gained starts in
 * the next frame, and one that it has lost leaves. No callback runs. */
void trp_gameplay_follow_reload(TrpWorld *world);

#endif
