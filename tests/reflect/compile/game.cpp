/* The headers from C++17: this runs as a test. See mistakes.c for MISTAKE. */
#include "game.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECK(condition) check(condition, __LINE__)

static void check(bool holds, int line) {
    if (!holds) {
        std::fprintf(stderr, "%s:%d: failed\n", __FILE__, line);
        std::exit(1);
    }
}

void bell_tick(Bell *self, float) {
    trp_broadcast(Tolled, self, &self->on_tolled, 3);
}

void bell_hear(Bell *self, int times) {
    trp_array_push(self, &self->tolls, times);
}

void bell_mute(Bell *self) {
    self->pitch = 0;
}

TrpVec3 bell_origin(Bell *self, float height) {
    return trp_vec3_add(trp_world_position(self), {0, height, 0});
}

static void cast(Bell *bell) {
    const TrpActor *actor = trp_up(TrpActor, bell);
    static_assert(std::is_same_v<decltype(trp_cast(Bell, actor)), const Bell *>);
    CHECK(trp_cast(Bell, actor) == bell && !trp_cast(TrpComponent, actor));
    CHECK(!trp_cast(Bell, nullptr) && trp_cast_exact(Bell, actor) && trp_cast_checked(Bell, actor));
    AudibleRef sound = trp_as(Audible, actor);
    CHECK(trp_call(Audible, origin, trp_get(bell, sound), 1).value.y == 3);
    CHECK(trp_get(bell, trp_ref_as(TrpActor, trp_ref_cast(Bell, bell, sound))) == actor);
    TrpActorClass any = trp_class_as(TrpActor, trp_class_of(Bell, bell));
    CHECK(trp_class_cast(Bell, any).cls == trp_class_named(Bell, bell, "Bell").cls);
#if MISTAKE == 1 /* does not fit */
    (void)trp_class_as(Bell, any);
#elif MISTAKE == 2 /* does not fit */
    (void)trp_up(Bell, actor);
#elif MISTAKE == 3 /* in a .c file */
    TRP_DEFINE(Bell);
#endif
}

static void loop(TrpWorld *world, BellClass prefab) {
    int visits = 0;
    TRP_EACH (Audible, audible, world) {
        visits += trp_call(Audible, mute, audible).ran;
    }
    TRP_EACH_OF (prefab, bell, world) {
        TRP_EACH_CHILD (Bell, child, bell) {
            TRP_EACH_ITEM (times, child->tolls) {
                visits += *times * 10;
            }
        }
    }
    TRP_EACH_IN_TREE (object, trp_scene_current(world)) {
        visits += 100;
    }
    CHECK(visits == 736);
}

static void tag(Bell *bell) {
    TrpTag cracked = trp_native_tag(bell, &Bell_Cracked);
    TrpQueryStep steps[] = {TRP_QUERY_ANY(TRP_QUERY_HAS(cracked))};
    TrpTagQuery *query =
        trp_tag_query_create(trp_registry_tags(trp_registry(bell)), steps, TRP_COUNT(steps));
    CHECK(trp_add_tag(bell, cracked) && trp_find_tagged(bell, cracked) == trp_up(TrpActor, bell));
    int visits = 0;
    TRP_EACH_TAGGED (Bell, found, bell, cracked) {
        visits += found == bell;
    }
    TRP_EACH_MATCHING (Bell, found, bell, query) {
        visits += found == bell;
    }
    CHECK(visits == 2);
    trp_tag_query_destroy(query);
}

static void listen_to_nobody(Bell *bell) {
    CHECK(!trp_listen_to_actor(nullptr, bell, "hear", "Ringing", TrpTag{}, true));
}

static void write_document() {
    TrpDocument *document = trp_document_create("scene", nullptr);
    TrpElement *root = trp_document_root(document);
    TrpElement *actor = trp_element_add(document, root, "actor", TRP_ATTRIBUTES("id", "bell"));
    CHECK(std::strcmp(trp_element_get(actor, "id"), "bell") == 0);
    TRP_EACH_CHILD_TAG (child, root) {
        CHECK(child == actor);
    }
    trp_document_free(document);
}

static bool register_classes(TrpRegistry *registry) {
    return trp_register(Bell, registry);
}
TRP_MODULE(register_classes);

int main() {
    TrpRegistry *registry = trp_registry_create(nullptr);
    CHECK(register_classes(registry));
    TrpWorld *world = trp_world_create(registry, nullptr);
    trp_scene_create(world, "main");
    BellClass bells = trp_class(Bell, registry);
    Bell *bell = trp_spawn_with(world, bells, NULL, TRP_VALUE("pitch", float, 440),
                                TRP_VALUE("position", TrpVec3, {1, 2, 3}));
    Bell *small = trp_spawn(bell, bells, bell);
    bell->twin = trp_ref(Bell, small);
    CHECK(trp_set(bell, "motto", TrpString, TRP_STRING("peace")));
    CHECK(trp_bind(Tolled, &bell->on_tolled, small, "hear"));
    CHECK(trp_read(double, bell, "pitch") == 440 && trp_defaults(bells)->pitch == 0);
    cast(bell);

    Bell *copy = trp_clone(bell, nullptr);
    CHECK(trp_parent(trp_get(world, copy->twin)) == trp_up(TrpActor, copy));
    CHECK(std::strcmp(trp_text(copy->motto), "peace") == 0 && trp_find(copy, "."));
    BellClass prefab = trp_prefab_from(Bell, bell, "Carillon");
    CHECK(!trp_component_of_class(trp_spawn(world, prefab, nullptr), bells));
    trp_world_tick(world, 1);
    loop(world, prefab);
    tag(bell);
    listen_to_nobody(bell);
    write_document();
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}
