/* Putting back what the modules keep. What is about an object or a class that is not here is kept;
 * whatever is missing has been warned of already. */
#include "document/save/facts.h"
#include "document/save/restorer.h"
#include "graph/waiting.h"
#include "world/overlap.h"

static bool keep(TrpRestorer *restorer, const TrpElement *element) {
    return trp_remnant_add(restorer->world, &restorer->world->remains->at_root, element) != NULL;
}

/* False if the attribute names something that is not here. */
static bool find_object(const TrpRestorer *restorer, const TrpElement *element, const char *name,
                        TrpObject **object) {
    const char *address = trp_element_get(element, name);
    *object = trp_restored_at(restorer, address);
    return !address || (*object && !trp_is_stand_in(restorer->world, *object));
}

static bool find_class(const TrpRestorer *restorer, const TrpElement *element, const char *name,
                       const TrpClass **cls) {
    const char *class_name = trp_element_get(element, name);
    *cls = trp_class_find(restorer->world->registry, class_name);
    if (class_name && !*cls) {
        trp_warning_at(restorer->document, element, TRP_UNKNOWN_CLASS,
                       "there is no class '%s', so this <%s> is kept but not used", class_name,
                       element->name);
    }
    return !class_name || *cls;
}

static bool restore_fact(TrpRestorer *restorer, const TrpElement *element, TrpFactKind kind) {
    TrpLocation location = trp_element_location(restorer->document, element);
    const char *state = trp_element_get(element, "state");
    TrpGameplayFact fact = {.kind = kind,
                            .feature = trp_element_get(element, "name"),
                            .function = trp_element_get(element, "function")};
    TrpObject *actor;
    uint64_t count = 0;
    if (kind == TRP_FACT_REQUEST && !trp_read_whole(restorer, element, "count", &count)) {
        return false;
    }
    fact.count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
    fact.state =
        state ? trp_tag_require(restorer->world->registry->tags, state, TRP_WARNING, location)
              : fact.state;
    if (!find_object(restorer, element, "object", &fact.object) ||
        !find_object(restorer, element, "actor", &actor) ||
        !find_class(restorer, element, "class", &fact.actor_class) ||
        !find_class(restorer, element, "component", &fact.component_class) ||
        (state && !fact.state.id)) {
        /* A feature that is here starts afresh, and will be saved as it then is. */
        return (kind == TRP_FACT_FEATURE && fact.object &&
                !trp_is_stand_in(restorer->world, fact.object)) ||
               keep(restorer, element);
    }
    fact.actor = trp_cast(TrpActor, actor);
    restorer->relay.is_lenient = true;
    (void)trp_gameplay_restore(restorer->world, &fact, location);
    restorer->relay.is_lenient = false;
    return !restorer->relay.ran_out;
}

static bool restore_overlap(TrpRestorer *restorer, const TrpElement *element) {
    TrpObject *a, *b;
    if (find_object(restorer, element, "object", &a) &&
        find_object(restorer, element, "actor", &b)) {
        (void)trp_overlap_restore(trp_cast(TrpActor, a), trp_cast(TrpActor, b));
    }
    return !restorer->relay.ran_out;
}

static void restore_registers(TrpRestorer *restorer, const TrpElement *element,
                              TrpWaitingFrame *frame) {
    TRP_EACH_CHILD_TAG (var, element) {
        const char *name = trp_element_get(var, "name");
        const TrpRegister *found = name ? trp_waiting_register(frame, name) : NULL;
        if (found) {
            trp_restore_value(restorer, var, found->type, frame->registers + found->offset, name);
        }
    }
}

static bool restore_call(TrpRestorer *restorer, const TrpElement *call) {
    TrpWaitingFrame *outermost = NULL, *frame = NULL;
    double due;
    bool failed = !trp_read_real(restorer, call, "due", &due), is_whole = !failed, is_here = true;
    TRP_EACH_CHILD_TAG (element, call) {
        const char *cls = trp_element_get(element, "class"),
                   *event = trp_element_get(element, "event"),
                   *place = trp_element_get(element, "place");
        TrpObject *self = NULL;
        is_here = is_here && find_object(restorer, element, "object", &self);
        is_whole = is_whole && self && is_here && cls && event && place &&
                   (frame = trp_waiting_frame_create(
                        frame, self, cls, event, place,
                        trp_element_location(restorer->document, element), &failed));
        if (is_whole) {
            outermost = outermost ? outermost : frame;
            restore_registers(restorer, element, frame);
        }
    }
    /* If only a function that it waits for is gone, the call goes on, as it does after a reload. */
    if (outermost && is_here && !failed) {
        return trp_waiting_queue(restorer->world, outermost, due);
    }
    if (outermost) {
        trp_waiting_frame_free(restorer->world, outermost);
    }
    return !failed && (is_here || keep(restorer, call));
}

static bool restore_element(TrpRestorer *restorer, const TrpElement *element) {
    if (trp_names_include("world level source class held", element->name)) {
        return true; /* read earlier */
    }
    for (int kind = 0; kind < TRP_FACT_KIND_COUNT; kind++) {
        if (trp_is_named(element, trp_fact_tags[kind])) {
            return restore_fact(restorer, element, (TrpFactKind)kind);
        }
    }
    if (trp_is_named(element, "overlap")) {
        return restore_overlap(restorer, element);
    }
    if (trp_is_named(element, "call")) {
        return restore_call(restorer, element);
    }
    trp_warn_of_markup(restorer->document, element);
    return keep(restorer, element);
}

bool trp_restore_systems(TrpRestorer *restorer) {
    bool done = true;
    TRP_EACH_ITEM (element, restorer->others) {
        done = done && restore_element(restorer, *element);
    }
    return done;
}
