/* The tables of the classes that every world has. */
#include "world/actor_tags.h"

static void object_enabled_changed(TrpObject *self) {
    trp_log_change(self, TRP_LOGGED_ENABLED);
    trp_set_enabled(self, self->enabled_);
}

/* Object has no parent, which TRP_DEFINE cannot say, so its descriptor is written out. */
static void object_defaults(TrpObject *self, void *block, const TrpCallable *callable) {
    (void)block;
    (void)callable;
    self->enabled_ = true;
}

static void object_apply(TrpAnyFunction *function, TrpObject *self) {
    ((void (*)(TrpObject *))function)(self);
}

static void object_describe(TrpDeclaring *declaring) {
    const TrpPropertyInfo enabled =
        TRP_PROPERTY(TrpObject, enabled_, .name = "enabled",
                     .on_change = (TrpAnyFunction *)object_enabled_changed);
    trp_declare_settings_(declaring, &(TrpClassSettings){.abstract = true});
    trp_declare_hook_(declaring, TRP_HOOK_DEFAULTS, object_defaults);
    trp_declare_properties_(declaring, &enabled, 1);
}

const TrpInfo trp_info_TrpObject = {.name = "TrpObject",
                                    .kind = TRP_TYPE_OBJECT,
                                    .size = sizeof(TrpObject),
                                    .alignment = _Alignof(TrpObject),
                                    .describe = object_describe,
                                    .apply = object_apply};
TRP_REFERENCE_INFOS_(TrpObject);

const TrpActor trp_no_actor_ = {.rotation_ = {0, 0, 0, 1}, .scale_ = {1, 1, 1}};

static void actor_defaults(TrpActor *self) {
    self->rotation_ = trp_no_actor_.rotation_;
    self->scale_ = trp_no_actor_.scale_;
}

TRP_DEFINE(TrpActor,
    .defaults = actor_defaults,
    TRP_PROPERTIES(
        TRP_PROPERTY(TrpActor, position_, .name = "position", .on_change = trp_actor_moved),
        TRP_PROPERTY(TrpActor, rotation_, .name = "rotation", .on_change = trp_actor_moved),
        TRP_PROPERTY(TrpActor, scale_, .name = "scale", .on_change = trp_actor_moved),
        TRP_PROPERTY(TrpActor, tags_, .name = "tags", .on_change = trp_tags_after_set)));

TRP_DEFINE(TrpComponent);

TRP_DEFINE(TrpScene, .sealed = true, TRP_NEEDS(TrpComponent), TRP_NEEDS(TrpEndReason),
    TRP_NEEDS(TrpTagEvents));

TRP_DEFINE_ENUM(TrpEndReason,
    TRP_MEMBER(TRP_END_DESTROYED, "Destroyed"),
    TRP_MEMBER(TRP_END_SCENE_UNLOADED, "SceneUnloaded"),
    TRP_MEMBER(TRP_END_WORLD_DESTROYED, "WorldDestroyed"),
    TRP_MEMBER(TRP_END_RELOADED, "Reloaded"));
