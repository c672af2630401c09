/* The public calls for named channels. */
#include "reflect/channels.h"

#include <troupe/collision.h>

bool trp_declare_channel(TrpRegistry *registry, const char *name, uint32_t bit) {
    return trp_check_given(NULL, registry) && trp_check_given(&registry->log, name) &&
           trp_channel_declare(registry, name, bit, TRP_NOWHERE);
}

uint32_t trp_channels_(const TrpRegistry *registry, const char *names) {
    uint32_t channels = 0;
    if (trp_check_given(NULL, registry) && trp_check_given(&registry->log, names)) {
        trp_channels_read(registry, &registry->log, names, "trp_channels", TRP_NOWHERE, &channels);
    }
    return channels;
}

const char *trp_channel_name_(const TrpRegistry *registry, uint32_t bit) {
    return trp_check_given(NULL, registry) ? trp_channel_named_at(registry, bit) : NULL;
}
