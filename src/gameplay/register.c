/* Registering all of the gameplay layer's classes. */
#include <troupe/gameplay.h>

bool trp_register_gameplay(TrpRegistry *registry) {
    return trp_register(TrpPlayerController, registry) && trp_register(TrpCharacter, registry) &&
           trp_register(TrpPawnExtension, registry) && trp_register(TrpMesh, registry) &&
           trp_register(TrpSkin, registry);
}
