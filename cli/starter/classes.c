/* The game's C classes. Both main.c and the troupe tool call this. */
#include "classes.h"

#include "walker.h"

bool register_classes(TrpRegistry *registry) {
    return trp_register(Walker, registry);
}
TRP_MODULE(register_classes);
