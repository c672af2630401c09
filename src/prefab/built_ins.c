/* The classes that any definition may name. */
#include "graph/compiler/node.h"
#include "graph/nodes/data_library.h"

#include <troupe/collision.h>
#include <troupe/definition.h>
#include <troupe/gameplay.h>
#include <troupe/tiled.h>
#include <troupe/travel.h>

bool trp_register_built_ins(TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_register(TrpScene, registry) && trp_register_gameplay(registry) &&
           trp_register_collision(registry) && trp_register_tiled(registry) &&
           trp_register_levels(registry) && trp_graph_library(registry) &&
           trp_register(TrpDataLibrary, registry);
}
