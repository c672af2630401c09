/* References that lead out of a class which trp_prefab_from made. They are handles of one world, so
 * each is captured by its address, and the class's later spawns find that object in another world
 * too. A reference is named by its node's address and its number within that node. */
#include "world/state/entries.h"

typedef struct Walk {
    TrpWorld *world;
    const TrpBaked *baked;
    uint32_t node, number;
    TrpBuffer *name;
    void (*visit)(struct Walk *walk, TrpHandle ref, const TrpType *type);
    TrpCapture *capture;
    TrpDatum **end;
    TrpApply *apply;
    TrpMap saved; /* by the hash of a name */
} Walk;

static void visit_if_outside(void *user, TrpHandle *ref, const TrpType *type) {
    Walk *walk = user;
    if (trp_ref_node(*ref) == TRP_NO_NODE) {
        trp_buffer_truncate(walk->name, 0);
        trp_baked_address(walk->baked, 0, walk->node, walk->name);
        trp_buffer_format(walk->name, " %u", ++walk->number);
        walk->visit(walk, *ref, type);
    }
}

static void walk_outside_refs(Walk *walk) {
    for (walk->node = 0; walk->node < walk->baked->count; walk->node++) {
        const TrpBakedNode *node = &walk->baked->nodes.items[walk->node];
        walk->number = 0;
        trp_value_visit_refs(&node->cls->layout, node->image, visit_if_outside, walk);
    }
}

static void capture_ref(Walk *walk, TrpHandle ref, const TrpType *type) {
    TrpDifference *difference = walk->capture->difference;
    const TrpObject *target = trp_outside_target(walk->world, walk->baked, ref);
    TrpDatum *datum = target && trp_piece_of(&walk->capture->scope, target)
                          ? trp_difference_new(difference, TrpDatum, 1)
                          : NULL;
    (void)type;
    if (datum) {
        datum->name = trp_difference_buffer(difference, walk->name);
        datum->target = trp_capture_address(walk->capture, target);
    }
    TRP_APPEND(walk->end, datum);
}

void trp_capture_outside_targets(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    const TrpRegistry *registry = capture->world->registry;
    trp_registry_lock(registry);
    TRP_EACH_ITEM (each, registry->classes) {
        const TrpClass *cls = *each;
        TrpDatum *values = NULL;
        if (cls->baked && cls->baked->home_world) {
            walk_outside_refs(&(Walk){capture->world, cls->baked, .name = &capture->text,
                                      .visit = capture_ref, .capture = capture, .end = &values});
        }
        TrpStateEntry *entry = values ? trp_difference_new(difference, TrpStateEntry, 1) : NULL;
        if (entry) {
            *entry = (TrpStateEntry){.tag = "outside", .values = values};
            (void)trp_difference_push(difference, &entry->fields,
                                      (TrpField){"class", cls->name, 0});
            (void)trp_difference_push(difference, &difference->entries, entry);
        }
    }
    trp_registry_unlock(registry);
}

static uint64_t name_key(const char *name) {
    return trp_hash(name, strlen(name), 0);
}

static void restore_ref(Walk *walk, TrpHandle ref, const TrpType *type) {
    TrpApply *apply = walk->apply;
    const TrpDatum *datum = trp_map_pointer(&walk->saved, name_key(trp_buffer_text(walk->name)));
    const TrpTarget *target =
        datum ? trp_living(trp_apply_find(apply, datum->target).target) : NULL;
    if (target && trp_ref_fit(type, target->object->handle_, target->object->kind_)) {
        apply->work.failed |=
            !trp_map_set_number(&walk->world->allocator, &walk->world->outside_targets,
                                trp_outside_key(walk->baked, ref), target->object->handle_);
    }
}

TrpLoaded trp_restore_outside_targets(TrpApply *apply, const TrpStateEntry *entry) {
    const TrpClass *cls = trp_class_find(apply->world->registry, trp_entry_get(entry, "class"));
    const TrpBaked *baked = cls && !cls->is_interface ? trp_class_baked(cls) : NULL;
    if (!baked) {
        return TRP_LOAD_KEEP;
    }
    Walk walk = {apply->world, baked, .name = &apply->text, .visit = restore_ref, .apply = apply};
    for (TrpDatum *datum = entry->values; datum; datum = datum->next) {
        apply->work.failed |=
            !trp_map_set_pointer(&apply->work.storage, &walk.saved, name_key(datum->name), datum);
    }
    walk_outside_refs(&walk);
    apply->work.failed |= apply->text.failed;
    return TRP_LOADED;
}
