/* Linking restored objects: first those that are where their baked tree puts them, and then the
 * others in their turns. */
#include "document/save/restorer.h"

#include <stdlib.h>

typedef struct Placed {
    TrpObject *object;
    const TrpElement *record;
    uint64_t turn;
} Placed;

typedef TRP_ARRAY(Placed) PlacedList;

static bool link_in_place(TrpRestorer *restorer, const TrpSavedInstance *saved,
                          PlacedList *placed) {
    TrpWorld *world = restorer->world;
    for (uint32_t i = 0; i < saved->count; i++) {
        const TrpSavedObject *each = &saved->objects[i];
        Placed moved = {each->object, each->record, 0};
        if (!each->object) {
            continue;
        }
        if (i && !(each->record && trp_element_get(each->record, "turn"))) {
            uint32_t parent = trp_node_of(world, each->object)->parent;
            trp_link(
                world, each->object,
                (TrpActor *)trp_member_at(world, trp_instance_of(world, each->object), parent));
        } else if (!trp_read_whole(restorer, each->record, "turn", &moved.turn)) {
            return false;
        } else if (!trp_list_push(&restorer->scratch, placed, moved)) {
            return trp_restorer_ran_out(restorer);
        }
    }
    return true;
}

static int compare_turns(const void *left, const void *right) {
    const Placed *a = left, *b = right;
    bool a_is_scene = trp_is_a(TrpScene, a->object), b_is_scene = trp_is_a(TrpScene, b->object);
    if (a_is_scene != b_is_scene) {
        return a_is_scene ? -1 : 1;
    }
    if (a->turn != b->turn) {
        return a->turn < b->turn ? -1 : 1;
    }
    return (a->object->handle_ > b->object->handle_) - (a->object->handle_ < b->object->handle_);
}

/* An object whose parent is gone goes to the root of that parent's instance or, failing that, to a
 * scene. Losing the player along with a platform that a patch took out would be far worse. */
static bool link_to_fallback(TrpRestorer *restorer, const Placed *placed, bool may_use_instance) {
    TrpWorld *world = restorer->world;
    const char *address = trp_element_get(placed->record, "parent");
    const char *root =
        address ? trp_arena_text(&restorer->arena, address, strcspn(address, "/")) : "";
    TrpRemnants *remnants =
        root ? trp_remnants_add(world, &world->remains->by_handle, placed->object->handle_) : NULL;
    if (!remnants) {
        return trp_restorer_ran_out(restorer);
    }
    TrpActor *parent =
        may_use_instance ? trp_cast(TrpActor, trp_restored_at(restorer, root)) : NULL;
    parent = parent ? parent : trp_up(TrpActor, trp_scene_next(world, NULL));
    if (!parent) {
        return trp_error_at(restorer->document, placed->record, TRP_BAD_DOCUMENT,
                            "the save is damaged: it has objects, but no scene");
    }
    if (!trp_is_stand_in(world, &parent->super) && !trp_is_stand_in(world, placed->object)) {
        trp_warning_at(restorer->document, placed->record, TRP_UNKNOWN_ADDRESS,
                       "'%s' can no longer be this %s's parent, so it goes under %s",
                       address ? address : "", placed->object->kind_->cls->name,
                       trp_is_a(TrpScene, parent) ? "the scene" : root);
    }
    remnants->parent = address;
    remnants->fallback = parent->super.handle_;
    trp_link(world, placed->object, parent);
    return true;
}

static bool link_placed(TrpRestorer *restorer, const Placed *placed) {
    TrpActor *parent =
        trp_cast(TrpActor, trp_restored_at(restorer, trp_element_get(placed->record, "parent")));
    bool is_scene = trp_is_a(TrpScene, placed->object);
    if (!parent && !is_scene) {
        return link_to_fallback(restorer, placed, true);
    }
    trp_link(restorer->world, placed->object, is_scene ? NULL : parent);
    return true;
}

/* A level that now puts a parent under its saved child makes a loop, which no scene reaches. */
static bool break_loops(TrpRestorer *restorer, const PlacedList *placed) {
    TrpWorld *world = restorer->world;
    TrpLocation location =
        trp_element_location(restorer->document, trp_document_root(restorer->document));
    bool done = true;
    for (TrpScene *scene = NULL; done && (scene = trp_scene_next(world, scene)) != NULL;) {
        done = trp_set_depths(world, &scene->super, location);
    }
    TRP_EACH_ITEM (each, *placed) {
        TrpActor *actor = trp_cast(TrpActor, each->object);
        if (done && actor && !actor->depth_ && !trp_is_a(TrpScene, actor)) {
            trp_unlink(world, each->object);
            done =
                link_to_fallback(restorer, each, false) && trp_set_depths(world, actor, location);
        }
    }
    return done;
}

bool trp_restore_links(TrpRestorer *restorer) {
    PlacedList placed = {0};
    bool done = true;
    TRP_EACH_ITEM (saved, restorer->instances) {
        done = done && link_in_place(restorer, saved, &placed);
    }
    if (done && placed.count) {
        qsort(placed.items, placed.count, sizeof(Placed), compare_turns);
    }
    TRP_EACH_ITEM (each, placed) {
        done = done && link_placed(restorer, each);
    }
    return done && break_loops(restorer, &placed);
}
