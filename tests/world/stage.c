#include "stage.h"

TRP_DEFINE(Usable);

TRP_DEFINE_STRUCT(Link, TRP_PROPERTY(Link, target), TRP_PROPERTY(Link, label),
    TRP_ARRAY_OF(Link, more, TrpActorRef), TRP_PROPERTY(Link, cache, .transient = true));

static void crate_defaults(Crate *self) {
    self->scratch = 7;
    self->unreflected = 9;
}

static int crate_use(Crate *self, int times) {
    return self->weight += times;
}

TRP_DEFINE(Crate,
    .defaults = crate_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(Crate, weight), TRP_PROPERTY(Crate, label),
                   TRP_PROPERTY(Crate, target), TRP_FIXED_ARRAY_OF(Crate, pair, TrpActorRef),
                   TRP_PROPERTY_OF(Crate, handle, UsableRef), TRP_PROPERTY_OF(Crate, link, Link),
                   TRP_ARRAY_OF(Crate, links, Link), TRP_PROPERTY_OF(Crate, on_rang, Rang),
                   TRP_PROPERTY(Crate, scratch, .transient = true)),
    TRP_IMPLEMENTS(Usable, .use = crate_use));

void stage_trace(TrpObject *object, const char *hook) {
    Stage *stage = trp_world_user(trp_world(object));
    if (!stage) {
        return;
    }
    const char *name =
        *trp_name(object) ? trp_name(object) : trp_class_name(trp_class_of(TrpObject, object).cls);
    trp_buffer_format(&stage->trace, "%s.%s ", name, hook);
    if (stage->react) {
        stage->react(stage, object, hook);
    }
}

static void trace_end(TrpObject *object, const char *hook, TrpEndReason reason) {
    Stage *stage = trp_world_user(trp_world(object));
    if (stage) {
        stage->reason = reason;
    }
    stage_trace(object, hook);
}

#define TRACER(T, function, text) \
    static void T##_##function(T *self) { \
        stage_trace(trp_up(TrpObject, self), text); \
    }
#define TRACED_HOOKS(T, registered, begun, ticked, ended, unregistered) \
    TRACER(T, register, registered) \
    TRACER(T, begin, begun) \
    TRACER(T, unregister, unregistered) \
    static void T##_tick(T *self, float dt) { \
        (void)dt; \
        stage_trace(trp_up(TrpObject, self), ticked); \
    } \
    static void T##_end(T *self, TrpEndReason reason) { \
        trace_end(trp_up(TrpObject, self), ended, reason); \
    }
#define TRACED(T) \
    .on_register = T##_register, .begin_play = T##_begin, .tick = T##_tick, .end_play = T##_end, \
    .on_unregister = T##_unregister

TRACED_HOOKS(Part, "register", "begin", "tick", "end", "unregister")
TRACED_HOOKS(Unit, "register", "begin", "tick", "end", "unregister")
TRACED_HOOKS(Veteran, "REGISTER", "BEGIN", "TICK", "END", "UNREGISTER")
TRACER(Unit, restore, "restore")
TRACER(Unit, ping, "ping")
TRACER(Unit, pong, "pong")

static void unit_hear(Unit *self, int volume) {
    self->heard += volume;
    stage_trace(trp_up(TrpObject, self), "hear");
}

TRP_DEFINE(Part, TRACED(Part));

TRP_DEFINE(Unit, TRACED(Unit),
    .on_restore = Unit_restore,
    TRP_PROPERTIES(TRP_PROPERTY(Unit, health), TRP_PROPERTY_OF(Unit, ally, UnitRef)),
    TRP_FUNCTION(Unit_ping, void, ping),
    TRP_FUNCTION(Unit_pong, void, pong),
    TRP_FUNCTION(unit_hear, void, hear, (int, volume)));

TRP_DEFINE(Veteran, TRACED(Veteran), TRP_COMPONENT(gear, Part));

bool stage_register(TrpRegistry *registry) {
    return trp_register(Crate, registry) && trp_register(Veteran, registry);
}

void stage_open(Stage *stage) {
    *stage = (Stage){0};
    stage->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&stage->probe), probe_log(&stage->probe)});
    assert_true(stage_register(stage->registry));
    stage->world = trp_world_create(stage->registry, &(TrpWorldOptions){.user = stage});
    stage->scene = trp_scene_create(stage->world, "scene");
    assert_non_null(stage->scene);
}

void stage_close(Stage *stage) {
    stage->react = NULL;
    trp_world_destroy(stage->world);
    trp_registry_destroy(stage->registry);
    trp_buffer_free(&stage->trace);
    assert_quiet(&stage->probe);
    assert_int_equal(stage->probe.bytes, 0);
}

bool stage_is_at(const Stage *stage, const char *step) {
    size_t length = strlen(step) + 1;
    return stage->trace.length >= length &&
           strncmp(stage->trace.data + stage->trace.length - length, step, length - 1) == 0;
}

void stage_forget(Stage *stage) {
    trp_buffer_truncate(&stage->trace, 0);
}

TrpObject *stage_object(Stage *stage, const char *name) {
    for (TrpScene *scene = NULL; (scene = trp_scene_next(stage->world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            if (strcmp(trp_name(object), name) == 0) {
                return object;
            }
        }
    }
    fail_msg("no object is called %s", name);
    return NULL;
}

TrpObject *stage_spawn_named(Stage *stage, const TrpClass *cls, TrpActor *parent,
                             const char *name) {
    TrpObject *object = trp_spawn_deferred(stage->world, (TrpObjectClass){cls}, parent);
    assert_true(trp_set_name(object, name) && trp_finish_spawn(object));
    return object;
}

void stage_check_addresses(Stage *stage) {
    TrpBuffer address = {0};
    for (TrpScene *scene = NULL; (scene = trp_scene_next(stage->world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            trp_buffer_truncate(&address, 0);
            trp_address(object, NULL, &address);
            if (trp_find(scene, trp_buffer_text(&address)) != object) {
                fail_msg("%s does not find its object again", trp_buffer_text(&address));
            }
        }
    }
    trp_buffer_free(&address);
}
