/* What libraries outside the core build on. */
#include "reflect/value.h"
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

/* ---- Values of any type ---- */

bool trp_property_store_(TrpObject *object, const TrpProperty *property, const void *value) {
    return trp_property_assign(object, property, value, false);
}

bool trp_value_adopt(const TrpAllocator *arena, const TrpType *type, void *value) {
    return trp_check_given(NULL, arena) && trp_check_given(NULL, type) &&
           trp_check_given(NULL, value) &&
           trp_value_own((TrpStore){arena, NULL}, type, value, TRP_COPY_ALL);
}

bool trp_value_read(TrpRegistry *registry, const TrpType *type, const char *text, void *value) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, type) ||
        !trp_check_given(&registry->log, text) || !trp_check_given(&registry->log, value)) {
        return false;
    }
    TrpStore store = {&registry->allocator, &registry->names};
    trp_registry_lock(registry);
    TrpParsed parsed = trp_value_parse(registry, store, type, text, value, "value", TRP_NOWHERE);
    trp_registry_unlock(registry);
    return parsed == TRP_PARSED;
}

/* ---- Keeping a copy of another world ---- */

bool trp_is_replica_(const TrpObject *object) {
    TrpWorld *world = trp_live_world(object);
    if (trp_has_authority(world) || world->ending) {
        return false;
    }
    TRP_EACH_SYSTEM (running, world) {
        if (running->system->mirrors && running->system->mirrors(world, running->state, object)) {
            return true;
        }
    }
    return false;
}

void trp_send_notice_(const TrpSystem *system, TrpActor *actor, const void *notice) {
    TrpWorld *world = trp_live_world(actor);
    if (!world || !trp_check_given(trp_world_log(world), system) ||
        !trp_check_given(trp_world_log(world), system->notice) ||
        !trp_check_given(trp_world_log(world), notice) ||
        !trp_check_serial(world, "trp_send_notice")) {
        return;
    }
    TRP_EACH_SYSTEM (running, world) {
        if (running->system->carry_notice) {
            running->system->carry_notice(world, running->state, system, actor, notice);
        }
    }
}

double trp_server_time(const TrpWorld *world) {
    return trp_world_time(world) + (trp_has_authority(world) ? 0 : world->head.server_lead);
}

void trp_set_server_time(TrpWorld *world, double time) {
    if (trp_check_given(NULL, world)) {
        world->head.server_lead = time - world->time;
    }
}

void trp_world_take_over(TrpWorld *world) {
    if (trp_check_given(NULL, world) && !trp_has_authority(world) &&
        trp_world_enter(world, "trp_world_take_over")) {
        trp_systems_tell(world, TRP_TAKEOVER_BEGINS);
        trp_world_set_authority(world, true);
        trp_systems_tell(world, TRP_TAKEOVER_ENDS);
        trp_world_leave(world);
    }
}

uint64_t trp_spawn_number_(const TrpObject *object) {
    return trp_live_world(object) ? trp_origin_of(object).serial : 0;
}

bool trp_is_spawn_root_(const TrpObject *object) {
    return trp_live_world(object) && trp_origin_of(object).root == object->node_;
}

bool trp_set_spawn_number_(TrpObject *object, uint64_t number, uint64_t first_own) {
    TrpWorld *world = trp_live_world(object);
    if (!world || !trp_check_serial(world, "trp_set_spawn_number")) {
        return false;
    }
    if (!trp_is_deferred(object) || !number || (number | first_own) >> TRP_SPAWN_NUMBER_BITS) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "only a deferred spawn can be given a number, from 1 to below 2^%d",
                         TRP_SPAWN_NUMBER_BITS);
    }
    uint64_t *next = &world->head.next_serial;
    *next = *next > first_own ? *next : first_own;
    *next = *next > number ? *next : number + 1;
    return trp_instance_renumber(world, trp_instance_of(world, object), number);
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
