/* What libraries outside the core build on. */
#include "world/systems.h"

#include <string.h>
#include <troupe/extension.h>

/* ---- Optional modules ---- */

typedef struct TrpOfferedModule {
    const char *name;
    bool (*turn_on)(TrpRegistry *registry);
    struct TrpOfferedModule *next;
} TrpOfferedModule;

/* The link to that module, or else the empty one at the end of the list. */
static TrpOfferedModule **find_module(TrpRegistry *registry, const char *name) {
    TrpOfferedModule **link = &registry->modules;
    while (*link && strcmp((*link)->name, name) != 0) {
        link = &(*link)->next;
    }
    return link;
}

bool trp_offer_module(TrpRegistry *registry, const char *name,
                      bool (*turn_on)(TrpRegistry *registry)) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, name)) {
        return false;
    }
    if (!turn_on) {
        return trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                         "the module '%s' needs a function that turns it on", name);
    }
    TrpOfferedModule **link = find_module(registry, name);
    if (!*link && (name = trp_intern(registry, name)) != NULL &&
        (*link = trp_lasting_new(registry, TrpOfferedModule, 1)) != NULL) {
        **link = (TrpOfferedModule){.name = name, .turn_on = turn_on};
    }
    return *link != NULL;
}

bool trp_use_module(TrpRegistry *registry, const char *name, TrpLocation location) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, name)) {
        return false;
    }
    TrpOfferedModule *module = *find_module(registry, name);
    if (module) {
        return module->turn_on(registry);
    }
    TrpSuggestion suggestion = {.wanted = name};
    for (module = registry->modules; module; module = module->next) {
        trp_suggestion_offer(&suggestion, module->name);
    }
    return trp_error(&registry->log, TRP_BAD_MODULE, location,
                     "the project uses the module '%s', which this program lacks%s", name,
                     *suggestion.hint ? suggestion.hint
                                      : "; link its library, and register it before the project "
                                        "is opened");
}

/* ---- Calling into a game ---- */

const TrpLog *trp_log_(const TrpRegistry *registry) {
    return trp_context_log(registry);
}

bool trp_world_enter(TrpWorld *world, const char *call) {
    if (!trp_check_given(NULL, world) || !trp_check_serial(world, call)) {
        return false;
    }
    if (world->head.is_inert) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "%s: this world is only for editing", call);
    }
    trp_hooks_enter(world);
    return true;
}

void trp_world_leave(TrpWorld *world) {
    if (trp_check_given(NULL, world)) {
        trp_hooks_leave(world);
    }
}

bool trp_is_ending_(const TrpObject *object) {
    return trp_class_of_(object) &&
           ((object->state_ & TRP_DYING) ||
            (object->handle_ && trp_is_leaving(object->kind_->world, object)));
}

bool trp_is_deferred_(const TrpObject *object) {
    return trp_class_of_(object) && (object->state_ & TRP_PENDING);
}

/* ---- Asking every system ---- */

bool trp_explain_(const TrpObject *object, TrpBuffer *text) {
    TrpWorld *world = trp_live_world(object);
    if (!world || !trp_check_given(trp_world_log(world), text) ||
        !trp_check_serial(world, "trp_explain")) {
        return false;
    }
    size_t length = text->length;
    trp_hooks_enter(world);
    TRP_EACH_SYSTEM (running, world) {
        if (running->system->explain) {
            running->system->explain(world, running->state, object, text);
        }
    }
    trp_hooks_leave(world);
    return text->length > length;
}
