#include "gameplay/init_order.h"

#include "tags/dictionary.h"

#include <string.h>

bool trp_init_order_start(TrpRegistry *registry) {
    static const char *const built_in[][2] = {
        {TRP_INIT_SPAWNED, "The feature has begun play"},
        {TRP_INIT_DATA_AVAILABLE, "The feature has the data that it needs"},
        {TRP_INIT_DATA_INITIALIZED, "The feature has set itself up from its data"},
        {TRP_INIT_GAMEPLAY_READY, "The feature is ready for play"},
    };
    if (registry->init_order) {
        return true;
    }
    TrpInitOrder *order = trp_lasting_new(registry, TrpInitOrder, 1);
    registry->tags->spare = 0; /* these are the tags that the room was kept for */
    for (uint32_t i = 0; order && i < TRP_COUNT(built_in); i++) {
        TrpTag state = trp_tag_declare(registry->tags, built_in[i][0], built_in[i][1], TRP_NOWHERE);
        if (!state.id) {
            return false;
        }
        order->states[order->count++] = state;
    }
    trp_publish(registry->init_order, order);
    return order != NULL;
}

TrpTag trp_init_state_at(const TrpRegistry *registry, size_t index) {
    if (!trp_check_given(NULL, registry)) {
        return (TrpTag){0};
    }
    const TrpInitOrder *order = trp_observe(registry->init_order);
    return order && index < order->count ? order->states[index] : (TrpTag){0};
}

static bool check_state(const TrpRegistry *registry, TrpTag state, const char *name,
                        TrpLocation location) {
    const TrpInitOrder *order = trp_observe(registry->init_order);
    if (order && trp_state_rank(order, state)) {
        return true;
    }
    TrpBuffer states = {.allocator = registry->allocator};
    for (uint32_t i = 0; order && i < order->count; i++) {
        trp_buffer_format(&states, "%s%s", i ? ", " : "; use one of ",
                          trp_tag_name(registry->tags, order->states[i]));
    }
    (void)trp_error(&registry->log, TRP_UNKNOWN_STATE, location, "'%s' is not an init state%s",
                    name, trp_buffer_text(&states));
    trp_buffer_free(&states);
    return false;
}

bool trp_state_check(const TrpRegistry *registry, TrpTag state, TrpLocation location) {
    return check_state(registry, state, trp_tag_name(registry->tags, state), location);
}

TrpTag trp_state_named(TrpRegistry *registry, const char *name, TrpLocation location) {
    if (!trp_init_order_start(registry)) {
        return (TrpTag){0};
    }
    name = name ? name : "";
    TrpTag state = trp_tag_find(registry->tags, name);
    return check_state(registry, state, name, location) ? state : (TrpTag){0};
}

bool trp_init_order_insert(TrpRegistry *registry, const char *name, const char *after,
                           TrpLocation location) {
    TrpTag earlier = trp_state_named(registry, after, location);
    if (!earlier.id) {
        return false;
    }
    const TrpInitOrder *old = registry->init_order;
    TrpTag state = trp_tag_find(registry->tags, name);
    uint32_t place = trp_state_rank(old, earlier), rank = trp_state_rank(old, state);
    if (rank) {
        return rank > place ||
               trp_error(&registry->log, TRP_BAD_DECLARATION, location,
                         "%s is an init state already, and cannot be moved after %s", name, after);
    }
    if (old->count == TRP_MAX_INIT_STATES) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, location,
                         "%s is past the limit of %d init states", name, TRP_MAX_INIT_STATES);
    }
    TrpInitOrder *order = trp_lasting_new(registry, TrpInitOrder, 1);
    if (order && !state.id) {
        state = trp_tag_declare(registry->tags, name, NULL, location);
    }
    if (!order || !state.id) {
        return false;
    }
    *order = *old;
    memcpy(order->states + place + 1, old->states + place, (old->count - place) * sizeof state);
    order->states[place] = state;
    order->count++;
    registry->init_order = order;
    return true;
}

bool trp_init_state_insert(TrpRegistry *registry, const char *name, const char *after) {
    if (!trp_check_given(NULL, registry)) {
        return false;
    }
    return trp_init_order_insert(registry, name ? name : "", after, TRP_NOWHERE);
}

const char *trp_state_label(const TrpRegistry *registry, TrpTag state) {
    static const char prefix[] = "InitState.";
    const char *name = trp_tag_name(registry->tags, state);
    return strncmp(name, prefix, sizeof prefix - 1) == 0 ? name + sizeof prefix - 1 : name;
}
