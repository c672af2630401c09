/* Actors and components: the hierarchy, transforms, names, addresses and tags.
 *
 * A scene owns a tree of actors, and an actor owns its components. Reading from NULL or a
 * destroyed object gives zero, or for a transform the identity, and changing one does nothing. */
#ifndef TROUPE_ACTOR_H
#define TROUPE_ACTOR_H

#include <troupe/define.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Its fields are the library's: use the calls below. */
struct TrpActor {
    TRP_EXTENDS(TrpActor, TrpObject);
    uint32_t previous_; /* the first child's is the last child */
    uint32_t first_child_, first_component_;
    uint16_t depth_, flags_;
    TrpVec3 position_;
    TrpQuat rotation_;
    TrpVec3 scale_;
    TrpTags tags_;
};

TRP_LIBRARY_CLASS(TrpComponent, TrpObject);
struct TrpComponent {
    TRP_EXTENDS(TrpComponent, TrpObject);
};

/* The root of a scene's tree. Destroying it unloads the scene. */
TRP_LIBRARY_CLASS(TrpScene, TrpActor);
struct TrpScene {
    TRP_EXTENDS(TrpScene, TrpActor);
};

TRP_LIBRARY_TYPE(TrpEndReason);

/* ---- Any object ---- */

/* A free label, or "". It lasts until the object is renamed or destroyed. */
#define trp_name(object) trp_name_(TRP_OBJECT_(object))
#define trp_set_name(object, name) trp_set_name_(TRP_OBJECT_(object), name)
#define trp_enabled(object) trp_enabled_(TRP_OBJECT_(object))
/* Disabling an actor stops ticks and overlaps in its whole subtree. */
#define trp_set_enabled(object, enabled) trp_set_enabled_(TRP_OBJECT_(object), enabled)
/* Whether it and all its ancestors are enabled. */
#define trp_is_active(object) trp_is_active_(TRP_OBJECT_(object))
/* A transient object and all below it are in no save and no state hash, and references to them are
 * saved as null. It suits what a game generates in on_register, and local effects. A clone, a saved
 * scene or a made prefab leaves out those that play added. */
#define trp_set_transient(object, is_transient) \
    trp_set_transient_(TRP_OBJECT_(object), is_transient)
/* Whether it or one of its ancestors was made so, or has a class that is `transient`. */
#define trp_is_transient(object) trp_is_transient_(TRP_OBJECT_(object))

/* An actor's parent, which for one at the top is its scene; or a component's actor. */
#define trp_parent(object) trp_parent_(TRP_OBJECT_(object))
/* A component's actor as a T, or NULL. */
#define trp_owner(T, component) trp_cast(T, trp_parent_(TRP_OBJECT_(component)))
#define trp_scene_of(object) trp_scene_of_(TRP_OBJECT_(object))

/* ---- Addresses ---- */

/* The object at an address such as "boss/sword", "." or "@7/hand", or NULL. It starts at `from`:
 * an object, or a world, which stands for its current scene. */
#define trp_find(from, address) TRP_WITH_(TRP_FIND_, from, address)
/* Appends the object's address, as seen from the object `from` if it is one of that object's parts,
 * and otherwise from its scene. `from` may be NULL. */
#define trp_address(object, from, buffer) \
    trp_address_(TRP_OBJECT_(object), TRP_OBJECT_(from), buffer)

/* ---- The hierarchy ---- */

/* Makes `actor` the last child of `parent`, or of its scene if that is NULL. It keeps its local
 * transform. False, with an error, if that would make a loop. One that was waiting for a deferred
 * parent starts when it leaves. */
#define trp_attach(actor, parent) \
    trp_attach_(TRP_UP_(TrpActor, actor), TRP_UP_(TrpActor, parent), 0)
/* The same, but it keeps its place in the world. It changes only the parts of the local transform
 * that it must, so among parents that stand still an actor that comes home has the transform that
 * it left with, to within rounding.
 *
 * Under a mirrored parent it undoes the mirror on the same axis, and keeps its own flips. A parent
 * that is stretched along an axis that is not one of the actor's shears it, which no local
 * transform can undo: it keeps its origin, its X direction and the lengths of its axes. A parent
 * with a scale of zero flattens it, and it is placed as if that scale were 1. */
#define trp_attach_in_place(actor, parent) \
    trp_attach_(TRP_UP_(TrpActor, actor), TRP_UP_(TrpActor, parent), 1)

/* The actor's first component that is a T, which may be an interface, or NULL. */
#define trp_component(T, actor) ((T *)trp_component_(TRP_UP_(TrpActor, actor), TRP_TARGET_(T)))
#define trp_component_of_class(actor, class_ref) \
    ((TRP_TYPE_OF_((class_ref).type_))trp_component_of_class_(TRP_UP_(TrpActor, actor), \
                                                              (class_ref).cls))

/* Loops that declare `name` as each child actor, or each component, that is a T. The body may
 * spawn, destroy and reparent: those that were there at the start are visited once, unless they
 * leave before their turn. */
#define TRP_EACH_CHILD(T, name, actor) TRP_EACH_SIBLING_(T, name, TRP_UP_(TrpActor, actor), true)
#define TRP_EACH_COMPONENT(T, name, actor) \
    TRP_EACH_SIBLING_(T, name, TRP_UP_(TrpActor, actor), false)
/* Declares `TrpObject *name` as `root` and then all below it: each actor, then its components,
 * then its children. The body may destroy objects. If it moves the actor that the loop stands in,
 * the loop stops with an error. */
#define TRP_EACH_IN_TREE(name, root_object) \
    for (TrpTreeLoop name##_loop_ = trp_tree_loop_(TRP_OBJECT_(root_object)); \
         name##_loop_.running; name##_loop_.running = false) \
        for (TrpObject *name = name##_loop_.root; name; \
             name = trp_tree_loop_next_(&name##_loop_, name))

/* ---- Transforms ---- */

#define trp_position(actor) (trp_readable_(TRP_UP_(TrpActor, actor))->position_)
#define trp_rotation(actor) (trp_readable_(TRP_UP_(TrpActor, actor))->rotation_)
#define trp_scale(actor) (trp_readable_(TRP_UP_(TrpActor, actor))->scale_)
#define trp_set_position(actor, ...) trp_set_position_(TRP_UP_(TrpActor, actor), __VA_ARGS__)
#define trp_set_rotation(actor, ...) trp_set_rotation_(TRP_UP_(TrpActor, actor), __VA_ARGS__)
#define trp_set_scale(actor, ...) trp_set_scale_(TRP_UP_(TrpActor, actor), __VA_ARGS__)
/* The product of the local transforms from the scene down. It is cached until one changes. */
#define trp_world_transform(actor) trp_world_transform_(TRP_UP_(TrpActor, actor))
#define trp_world_position(actor) (trp_world_transform(actor).origin)
/* A parent with a scale of zero flattens the outcome; the position is worked out as if it were 1.
 */
#define trp_set_world_position(actor, ...) \
    trp_set_world_position_(TRP_UP_(TrpActor, actor), __VA_ARGS__)

/* ---- Tags ---- */

#define trp_actor_tags(actor) (&trp_readable_(TRP_UP_(TrpActor, actor))->tags_)
/* Whether the actor has the tag or one below it. */
#define trp_has_tag(actor, tag) trp_has_tag_(TRP_UP_(TrpActor, actor), tag)
#define trp_add_tag(actor, tag) trp_add_tag_(TRP_UP_(TrpActor, actor), tag)
#define trp_remove_tag(actor, tag) trp_remove_tag_(TRP_UP_(TrpActor, actor), tag)

/* ==== What the macros above are made of ==== */

typedef struct TrpSiblings {
    const TrpActor *parent;
    uint64_t departures_seen;
    uint32_t next, last;
    bool running;
} TrpSiblings;

typedef struct TrpTreeLoop {
    TrpObject *root;
    uint64_t departures_seen;
    bool running;
} TrpTreeLoop;

#define TRP_FIND_(x, address) \
    (TRP_IS_WORLD_(x) ? trp_find_in_world_ : trp_find_)(TRP_OWNER_IN_(x, ~), address)

/* Two loops, so that `break` leaves both. */
#define TRP_EACH_SIBLING_(T, name, actor, children) \
    for (TrpSiblings name##_loop_ = trp_siblings_(actor, children); name##_loop_.running; \
         name##_loop_.running = false) \
        for (T * name; (name = (T *)trp_next_sibling_(&name##_loop_, TRP_TARGET_(T))) != NULL;)

TRP_API const char *trp_name_(const TrpObject *object);
TRP_API bool trp_set_name_(TrpObject *object, const char *name);
TRP_API void trp_set_enabled_(TrpObject *object, bool enabled);
TRP_API bool trp_set_transient_(TrpObject *object, bool is_transient);
TRP_API bool trp_is_transient_(const TrpObject *object);
TRP_API TrpActor *trp_parent_(const TrpObject *object);
TRP_API TrpScene *trp_scene_of_(const TrpObject *object);
TRP_API TrpObject *trp_find_(const void *from, const char *address);
TRP_API TrpObject *trp_find_in_world_(const void *world, const char *address);
TRP_API void trp_address_(const TrpObject *object, const TrpObject *from, TrpBuffer *buffer);
TRP_API bool trp_attach_(TrpActor *actor, TrpActor *parent, bool in_place);
TRP_API TrpObject *trp_component_(const TrpActor *actor, const TrpInfo *target, int depth);
TRP_API TrpObject *trp_component_of_class_(const TrpActor *actor, const TrpClass *cls);
TRP_API TrpSiblings trp_siblings_(const TrpActor *parent, bool children);
TRP_API TrpObject *trp_next_sibling_(TrpSiblings *loop, const TrpInfo *target, int depth);
TRP_API TrpObject *trp_next_in_tree_(const TrpObject *root, const TrpObject *object);
TRP_API TrpTreeLoop trp_tree_loop_(TrpObject *root);
TRP_API TrpObject *trp_tree_loop_next_(TrpTreeLoop *loop, const TrpObject *object);
TRP_API void trp_set_position_(TrpActor *actor, TrpVec3 position);
TRP_API void trp_set_rotation_(TrpActor *actor, TrpQuat rotation);
TRP_API void trp_set_scale_(TrpActor *actor, TrpVec3 scale);
TRP_API TrpMatrix trp_world_transform_(const TrpActor *actor);
TRP_API void trp_set_world_position_(TrpActor *actor, TrpVec3 position);
TRP_API bool trp_has_tag_(const TrpActor *actor, TrpTag tag);
TRP_API bool trp_add_tag_(TrpActor *actor, TrpTag tag);
TRP_API void trp_remove_tag_(TrpActor *actor, TrpTag tag);

TRP_EXTERN_ TRP_API const TrpActor trp_no_actor_;

TRP_INLINE const TrpActor *trp_readable_(const TrpActor *actor) {
    return actor && actor->super.kind_->cls ? actor : &trp_no_actor_;
}

TRP_INLINE bool trp_enabled_(const TrpObject *object) {
    return trp_class_of_(object) && object->enabled_;
}

TRP_INLINE bool trp_is_active_(const TrpObject *object) {
    return object && (object->state_ & TRP_STATE_ACTIVE_);
}

TRP_END_C

#endif
