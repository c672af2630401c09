/* Built-in functions on actors: copying, finding and turning them. */
#include "graph/nodes/library.h"
#include "world/work_list.h"

#include <troupe/init_states.h>
#include <troupe/query.h>
#include <troupe/rotation.h>

struct TrpActorLibrary {
    TRP_EXTENDS(TrpActorLibrary, TrpObject);
};

typedef TRP_ARRAY(TrpActorRef) TrpActorList;
TRP_DEFINE_ARRAY(TrpActorList, TrpActorRef);
typedef TRP_ARRAY(TrpComponentRef) TrpComponentList;
TRP_DEFINE_ARRAY(TrpComponentList, TrpComponentRef);

/* ---- The tree ---- */

static TrpObjectRef clone(WORLD, TrpObjectRef target, TrpActorRef parent) {
    size_t before = trp_world_object_count(world);
    TrpObject *copy = check_parent(world, parent)
                          ? trp_clone(trp_get(world, target), trp_get(world, parent))
                          : NULL;
    size_t after = trp_world_object_count(world);
    spend(world, copy ? STEPS_AN_OBJECT * (after > before ? after - before : 1) : STEPS_A_REPORT);
    return trp_ref(TrpObject, copy);
}

static bool attach_in_place(WORLD, TrpActorRef target, TrpActorRef parent) {
    bool done = check_parent(world, parent) &&
                trp_attach_in_place(trp_get(world, target), trp_get(world, parent));
    spend(world, done ? 0 : STEPS_A_REPORT);
    return done;
}

static bool is_active(WORLD, TrpObjectRef target) {
    return trp_is_active(trp_get(world, target));
}

static bool is_a(WORLD, TrpObjectClass value, TrpObjectClass base) {
    return trp_class_is_a(value.cls, base.cls);
}

static TrpSceneRef get_scene(WORLD, TrpObjectRef target) {
    return trp_ref(TrpScene, trp_scene_of(trp_get(world, target)));
}

static TrpObjectRef find_object(WORLD, TrpObjectRef target, TrpString address) {
    spend(world, address.length);
    return trp_ref(TrpObject, trp_find(trp_get(world, target), trp_text(address)));
}

static TrpObjectRef component_of_class(WORLD, TrpActorRef target, TrpObjectClass component_class) {
    return trp_ref(TrpObject, trp_component_of_class(trp_get(world, target), component_class));
}

static TrpArray list_below(TrpWorld *world, TrpActorRef target, bool children) {
    TrpBuffer list = new_result(world);
    TRP_EACH_SIBLING_(TrpObject, each, trp_get(world, target), children) {
        trp_buffer_append(&list, (const char *)&each->handle_, sizeof each->handle_);
    }
    return lend(world, list, sizeof(TrpHandle));
}

static TrpActorList get_children(WORLD, TrpActorRef target) {
    return (TrpActorList){.any = list_below(world, target, true)};
}

static TrpComponentList get_components(WORLD, TrpActorRef target) {
    return (TrpComponentList){.any = list_below(world, target, false)};
}

/* ---- Searching the world ---- */

typedef struct Found {
    uint64_t seniority;
    TrpHandle actor;
} Found;

static int compare_ages(const void *a, const void *b) {
    uint64_t first = ((const Found *)a)->seniority, second = ((const Found *)b)->seniority;
    return (first > second) - (first < second);
}

/* Oldest first. Without a tag, the query decides. */
static TrpActorList find_actors(TrpWorld *world, const TrpClass *cls, const TrpTag *tag,
                                TrpQuery query) {
    TrpWorkList found = {0};
    TRP_EACH_OF ((TrpObjectClass){cls}, object, world) {
        const TrpActor *actor = trp_cast(TrpActor, object);
        spend(world, 1);
        if (actor &&
            (tag ? trp_has_tag(actor, *tag) : trp_query_matches(query, trp_actor_tags(actor)))) {
            Found one = {trp_seniority(world, object), object->handle_};
            trp_work_list_add(world, &found, &one, sizeof one);
        }
    }
    const Found *sorted = trp_work_list_sort(world, &found, sizeof(Found), compare_ages);
    TrpBuffer list = new_result(world);
    for (size_t i = 0; i < found.count; i++) {
        trp_buffer_append(&list, (const char *)&sorted[i].actor, sizeof(TrpHandle));
    }
    trp_work_list_free(world, &found);
    return (TrpActorList){.any = lend(world, list, sizeof(TrpHandle))};
}

static TrpActorList find_all_tagged(WORLD, TrpTag tag) {
    return find_actors(world, trp_class(TrpActor, world).cls, &tag, (TrpQuery){0});
}

static TrpActorList find_all_matching(WORLD, TrpQuery query) {
    return find_actors(world, trp_class(TrpActor, world).cls, NULL, query);
}

static TrpActorList find_all_of_class(WORLD, TrpActorClass actor_class) {
    return actor_class.cls ? find_actors(world, actor_class.cls, NULL, (TrpQuery){0})
                           : (TrpActorList){0};
}

static TrpActorRef find_matching(WORLD, TrpQuery query) {
    TrpActorList all = find_all_matching(world, query);
    return all.count ? all.items[0] : (TrpActorRef){0};
}

static TrpString explain_feature(WORLD, TrpActorRef target, TrpString feature) {
    TrpBuffer text = new_result(world);
    trp_feature_explain(trp_get(world, target), trp_text(feature), &text);
    TrpArray lent = lend(world, text, 1);
    return (TrpString){lent.items, lent.count, 0};
}

static int64_t get_frame(WORLD) {
    return (int64_t)trp_world_frame(world);
}

static bool has_authority(WORLD) {
    return trp_has_authority(world);
}

/* ---- Transforms ---- */

static TrpQuat get_world_rotation(WORLD, TrpActorRef target) {
    return trp_world_rotation(trp_get(world, target));
}

static void set_world_rotation(WORLD, TrpActorRef target, TrpQuat rotation) {
    trp_set_world_rotation(trp_get(world, target), rotation);
}

static TrpVec3 get_world_scale(WORLD, TrpActorRef target) {
    return trp_world_scale(trp_get(world, target));
}

static void set_world_scale(WORLD, TrpActorRef target, TrpVec3 scale) {
    trp_set_world_scale(trp_get(world, target), scale);
}

static void look_at(WORLD, TrpActorRef target, TrpVec3 point, TrpVec3 up, TrpVec3 forward) {
    trp_look_at(trp_get(world, target), point, up, forward);
}

static TrpQuat rotation_towards(WORLD, TrpVec3 direction, TrpVec3 up, TrpVec3 forward) {
    return trp_quat_towards(direction, up, forward);
}

static TrpQuat inverse_rotation(WORLD, TrpQuat rotation) {
    return trp_quat_inverse(rotation);
}

static TrpVec3 point_to_world(WORLD, TrpActorRef target, TrpVec3 point) {
    TrpMatrix place = trp_world_transform(trp_get(world, target));
    return trp_matrix_point(&place, point);
}

static TrpVec3 direction_to_world(WORLD, TrpActorRef target, TrpVec3 direction) {
    TrpMatrix place = trp_world_transform(trp_get(world, target));
    return trp_matrix_direction(&place, direction);
}

static TrpMatrix inverse_of(TrpWorld *world, TrpActorRef target) {
    TrpMatrix place = trp_world_transform(trp_get(world, target)), inverse = {0};
    if (!trp_matrix_invert(&place, &inverse)) {
        fault(world, "its target has a scale of zero, so it gave zero");
    }
    return inverse;
}

static TrpVec3 point_to_local(WORLD, TrpActorRef target, TrpVec3 point) {
    TrpMatrix inverse = inverse_of(world, target);
    return trp_matrix_point(&inverse, point);
}

static TrpVec3 direction_to_local(WORLD, TrpActorRef target, TrpVec3 direction) {
    TrpMatrix inverse = inverse_of(world, target);
    return trp_matrix_direction(&inverse, direction);
}

#define TARGET (TrpActorRef, target)

TRP_DEFINE(TrpActorLibrary,
    .abstract = true,
    .sealed = true,
    IMPURE(clone, TrpObjectRef, clone, (TrpObjectRef, target), (TrpActorRef, parent)),
    IMPURE(attach_in_place, bool, attach_in_place, TARGET, (TrpActorRef, parent)),
    PURE(is_active, bool, is_active, (TrpObjectRef, target)),
    PURE(is_a, bool, class_is_a, (TrpObjectClass, value), (TrpObjectClass, base)),
    PURE(get_scene, TrpSceneRef, get_scene, (TrpObjectRef, target)),
    PURE(find_object, TrpObjectRef, find_object, (TrpObjectRef, target), (TrpString, address)),
    PURE(component_of_class, TrpObjectRef, component_of_class, TARGET, (TrpObjectClass, component_class)),
    PURE(get_children, TrpActorList, get_children, TARGET),
    PURE(get_components, TrpComponentList, get_components, TARGET),
    PURE(find_all_tagged, TrpActorList, find_all_tagged, (TrpTag, tag)),
    PURE(find_all_matching, TrpActorList, find_all_matching, (TrpQuery, query)),
    PURE(find_all_of_class, TrpActorList, find_all_of_class, (TrpActorClass, actor_class)),
    PURE(find_matching, TrpActorRef, find_matching, (TrpQuery, query)),
    PURE(explain_feature, TrpString, explain_feature, TARGET, (TrpString, feature)),
    PURE(get_frame, int64_t, get_frame),
    PURE(has_authority, bool, has_authority),
    PURE(get_world_rotation, TrpQuat, get_world_rotation, TARGET),
    IMPURE(set_world_rotation, void, set_world_rotation, TARGET, (TrpQuat, rotation)),
    PURE(get_world_scale, TrpVec3, get_world_scale, TARGET),
    IMPURE(set_world_scale, void, set_world_scale, TARGET, (TrpVec3, scale)),
    IMPURE(look_at, void, look_at, TARGET, (TrpVec3, point), (TrpVec3, up), (TrpVec3, forward)),
    PURE(rotation_towards, TrpQuat, rotation_towards, (TrpVec3, direction), (TrpVec3, up), (TrpVec3, forward)),
    PURE(inverse_rotation, TrpQuat, inverse_rotation, (TrpQuat, rotation)),
    PURE(point_to_world, TrpVec3, point_to_world, TARGET, (TrpVec3, point)),
    PURE(point_to_local, TrpVec3, point_to_local, TARGET, (TrpVec3, point)),
    PURE(direction_to_world, TrpVec3, direction_to_world, TARGET, (TrpVec3, direction)),
    PURE(direction_to_local, TrpVec3, direction_to_local, TARGET, (TrpVec3, direction)));
