#ifndef WALKER_H
#define WALKER_H

#include <troupe/troupe.h>

/* An actor that walks to its goal, and says when it is there. */
TRP_CLASS(Walker, TrpActor);
struct Walker {
    TRP_EXTENDS(Walker, TrpActor);
    float speed;      /* units a second */
    TrpActorRef goal; /* reads as null once that actor is destroyed */
};

#endif
