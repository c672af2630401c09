/* Finding two members of a definition that claim one former name, as a merge by lines may leave.
 * A save that has that name could be meant for either. */
#include "prefab/prefab.h"

typedef struct Claims {
    TrpRegistry *registry;
    TrpSeverity severity;
    TrpMap names; /* by the hash of a former name: the member that claims it */
} Claims;

/* A variable and a function may share a name, so each sort has a `space` of its own. */
static bool claim(Claims *claims, uint64_t space, const char *name, const char *was,
                  TrpLocation location) {
    TrpRegistry *registry = claims->registry;
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        TrpMapEntry *entry =
            trp_map_add(&registry->allocator, &claims->names, trp_hash(was, length, space));
        if (!entry) {
            return trp_out_of_memory(&registry->log);
        }
        if (entry->pointer && entry->pointer != name) {
            trp_report(&registry->log, claims->severity, TRP_DUPLICATE_NAME, location,
                       "both '%s' and '%s' were '%.*s'; remove it from the `was` of one",
                       (const char *)entry->pointer, name, (int)length, was);
            return claims->severity != TRP_ERROR;
        }
        entry->pointer = (void *)name;
    }
    return true;
}

bool trp_check_former_names(TrpRegistry *registry, const TrpDefinition *definition) {
    /* Such a prefab has always loaded. */
    Claims claims = {registry, .severity = trp_defines_type(definition) ? TRP_ERROR : TRP_WARNING};
    bool done = true;
    TRP_EACH_ITEM (member, definition->members) {
        done = done && claim(&claims, 0, member->name, member->was, member->location);
    }
    TRP_EACH_ITEM (variable, definition->variables) {
        done = done && claim(&claims, 0, variable->name, variable->was, variable->location);
    }
    TRP_EACH_ITEM (function, definition->functions) {
        done = done && claim(&claims, function->kind != TRP_DEFINES_DISPATCHER, function->name,
                             function->was, function->location);
    }
    trp_map_free(&registry->allocator, &claims.names);
    return done;
}
