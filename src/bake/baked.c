/* Getting a class baked, and the rules about what may be spawned where. */
#include "bake/baked.h"

#include <troupe/world.h>

bool trp_check_spawnable_in(const TrpClass *cls, const TrpLog *log, TrpLocation location) {
    if (trp_class_is_abstract(cls)) {
        return trp_error(log, TRP_NOT_SPAWNABLE, location, "%s is %s; use a class that %s it",
                         cls->name, cls->is_interface ? "an interface" : "abstract",
                         cls->is_interface ? "implements" : "extends");
    }
    if (trp_fits_(&cls->kind, TRP_TARGET_(TrpScene))) {
        return trp_error(log, TRP_NOT_SPAWNABLE, location,
                         "a scene is created or loaded, and cannot be put inside another");
    }
    return cls->is_actor || trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent)) ||
           trp_error(log, TRP_NOT_SPAWNABLE, location,
                     "%s is neither an actor nor a component; use it through a class reference",
                     cls->name);
}

bool trp_check_component(const TrpClass *cls, const TrpClass *actor, const TrpClass *sibling,
                         TrpLocation location) {
    const TrpLog *log = &cls->kind.registry->log;
    if (trp_fits_(&actor->kind, TRP_TARGET_(TrpScene))) {
        return trp_error(log, TRP_WRONG_OWNER, location,
                         "a scene cannot have a %s component; put it on an actor", cls->name);
    }
    if (cls->owner_class && !trp_class_is_a(actor, cls->owner_class)) {
        return trp_error(log, TRP_WRONG_OWNER, location,
                         "a %s component needs an actor that is a %s, and %s is not", cls->name,
                         cls->owner_class->name, actor->name);
    }
    return !trp_class_is_a(sibling, cls->unique_class) ||
           trp_error(log, TRP_DUPLICATE_COMPONENT, location,
                     "an actor may have only one %s, and this %s already has one",
                     cls->unique_class->name, actor->name);
}

static bool add_native_component(TrpDraft *draft, const TrpNativeComponent *component) {
    TrpRegistry *registry = draft->baked->registry;
    const TrpClass *cls = component->field->type->cls;
    uint32_t other = trp_baked_find(draft->baked, 0, component->id);
    if (other != TRP_NO_NODE && trp_is_plain_name(component->id)) {
        return trp_error(&registry->log, TRP_DUPLICATE_ID, TRP_NOWHERE,
                         "the id '%s' is already that of a %s; choose another", component->id,
                         draft->baked->nodes.items[other].cls->name);
    }
    uint32_t index = trp_draft_add(draft, cls, 0, component->id, TRP_NOWHERE);
    if (index == TRP_NO_NODE) {
        return false;
    }
    TrpBakedNode *nodes = draft->baked->nodes.items;
    nodes[index].declared_in_c = true;
    *(TrpHandle *)(void *)((char *)nodes[0].image + component->field->offset) = trp_node_ref(index);
    registry->declaration_failed = false;
    if (component->defaults.call) {
        registry->filling_component = true;
        component->defaults.call(nodes[index].image, NULL, &component->defaults);
        registry->filling_component = false;
    }
    return !registry->declaration_failed;
}

static bool bake_native(const TrpClass *cls) {
    if (!cls->defaults) {
        return trp_error(&cls->kind.registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                         "%s has no default object yet; register it before the class that reads it",
                         cls->name);
    }
    TrpDraft draft;
    bool done = trp_draft_start(&draft, cls->kind.registry, cls, TRP_NOWHERE);
    for (uint32_t level = 0; level < cls->kind.levels; level++) {
        TRP_EACH_ITEM (component, cls->kind.lineage[level]->components) {
            done = done && add_native_component(&draft, component);
        }
    }
    if (!done) {
        trp_draft_discard(&draft);
    }
    return done && trp_draft_finish(&draft);
}

TRP_NEVER_INLINE const TrpBaked *bake_once(TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    trp_registry_lock(registry);
    bool done = cls->baked || (cls->info ? bake_native(cls) : registry->baker.bake(cls));
    const TrpBaked *baked = done ? cls->baked : NULL;
    /* A larger bake that is under way may yet let go of it. */
    if (baked && registry->lock.depth == 1) {
        trp_publish(cls->is_bake_shared, true);
    }
    trp_registry_unlock(registry);
    return baked;
}

const TrpBaked *trp_class_baked(const TrpClass *cls) {
    return trp_observe(cls->is_bake_shared) && cls->baked ? cls->baked : bake_once((TrpClass *)cls);
}

const TrpObject *trp_defaults_(const TrpClass *cls) {
    return cls && !cls->is_interface && trp_class_baked(cls) ? cls->defaults : NULL;
}

void trp_baked_release(TrpBaked *baked) {
    if (!baked || --baked->holders) {
        return;
    }
    const TrpAllocator *allocator = &baked->registry->allocator;
    if (baked->release_document) {
        baked->release_document(baked->document);
    }
    trp_list_free(allocator, &baked->nodes);
    trp_list_free(allocator, &baked->groups);
    trp_list_free(allocator, &baked->grouped);
    trp_list_free(allocator, &baked->patches);
    trp_list_free(allocator, &baked->deep);
    trp_list_free(allocator, &baked->starting);
    trp_list_free(allocator, &baked->ids);
    trp_arena_free(&baked->arena);
    trp_delete(allocator, baked);
}
