/* Registering classes: what comes along, what is refused, and that a failure leaves nothing. */
#include "world/stage.h"

#include <troupe/tiled.h>

typedef struct vec3 {
    double x, y, z;
} vec3;
TRP_DEFINE_STRUCT(vec3, TRP_PROPERTY(vec3, x));

typedef struct Tree {
    TRP_ARRAY(struct Tree) branches;
} Tree;
TRP_TYPE(Tree);
TRP_DEFINE_STRUCT(Tree, TRP_ARRAY_OF(Tree, branches, Tree));

TRP_DEFINE_TAG(Brought, "Brought.Along", "");

#define CLASS_OF_LINK(T, Parent) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
        Link link; \
    }

TRP_TYPE(Link);
CLASS_OF_LINK(Shadow, Crate);
TRP_DEFINE(Shadow, TRP_TAGS(&Brought), TRP_PROPERTIES(TRP_PROPERTY_OF(Shadow, link, Link)));

CLASS_OF_LINK(Twice, TrpActor);
TRP_DEFINE(Twice, TRP_PROPERTIES(TRP_PROPERTY_OF(Twice, link, Link),
                                 TRP_PROPERTY(Twice, link.label, .name = "label")));

CLASS_OF_LINK(Component, TrpActor);
TRP_DEFINE(Component);

CLASS_OF_LINK(Nosy, TrpActor);

static void nosy_defaults(Nosy *self) {
    assert_null(trp_defaults(trp_class(Nosy, self)));
}

TRP_DEFINE(Nosy, .defaults = nosy_defaults);

CLASS_OF_LINK(Kit, TrpComponent);
TRP_DEFINE(Kit, .was = "Bag Sack", TRP_PROPERTIES(TRP_PROPERTY_OF(Kit, link, Link)));

TRP_CLASS(Camp, TrpActor);
struct Camp {
    TRP_EXTENDS(Camp, TrpActor);
    TrpActorClass guard;
    KitRef kit;
};

static void camp_defaults(Camp *self) {
    self->guard = trp_class_as(TrpActor, trp_class(Veteran, self));
    trp_add_tag(self, trp_native_tag(self, &Brought));
}

static void camp_kit_defaults(Kit *kit) {
    trp_string_set(kit, &kit->link.label, "rope");
}

TRP_DEFINE(Camp,
    .defaults = camp_defaults,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Camp, guard, TrpActorClass)),
    TRP_COMPONENT(kit, Kit, .id = "stores", .defaults = camp_kit_defaults),
    TRP_TAGS(&Brought));

STAGE_TEST(a_class_brings_what_it_needs) {
    assert_false(trp_class(Kit, stage->world).cls);
    assert_contains(assert_reported(&stage->probe, TRP_NOT_REGISTERED)->message, "Kit");
    probe_clear(&stage->probe);
    assert_true(trp_register(Camp, stage->registry) && trp_register(Camp, stage->registry));
    assert_ptr_equal(trp_class_find(stage->registry, "Sack"), trp_class(Kit, stage->world).cls);
    Camp *camp = stage_spawn(stage, Camp, NULL, "");
    Kit *kit = trp_get(camp, camp->kit);
    assert_ptr_equal(trp_find(camp, "stores"), kit);
    assert_string_equal(trp_text(kit->link.label), "rope");
    assert_true(trp_has_tag(camp, trp_tag(camp, "Brought")));
    assert_true(trp_is_a(Veteran, trp_spawn(camp, camp->guard, camp)));
}

TRP_CLASS(Depot, Camp);
struct Depot {
    TRP_EXTENDS(Depot, Camp);
    KitRef spare;
};
TRP_DEFINE(Depot, TRP_COMPONENT(spare, Kit, .id = "stores"));

STAGE_TEST(two_components_in_c_cannot_share_an_id) {
    assert_refused(stage,
                   trp_register(Depot, stage->registry) &&
                       trp_spawn(stage->world, trp_class(Depot, stage->world), NULL),
                   TRP_DUPLICATE_ID);
}

STAGE_TEST(a_bad_table_is_refused_and_leaves_nothing) {
    TrpRegistry *registry = stage->registry;
    assert_refused(stage, trp_register(Shadow, registry), TRP_DUPLICATE_NAME);
    assert_null(trp_class_find(registry, "Shadow"));
    assert_int_equal(trp_tag_count(trp_registry_tags(registry)), 0);
    assert_refused(stage, trp_register(Twice, registry), TRP_BAD_DECLARATION);
    assert_refused(stage, trp_register(Component, registry), TRP_DUPLICATE_NAME);
    assert_refused(stage, trp_register(Tree, registry), TRP_LIMIT_EXCEEDED);
    assert_refused(stage, !trp_register(Nosy, registry), TRP_BAD_CALL);
}

/* An event of the same name as the stage's, as another C file might declare it. */
TRP_EVENT(OtherRang, (float, volume));

TEST(a_type_cannot_take_anothers_name) {
    Stage stage = {0};
    stage.registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&stage.probe), probe_log(&stage.probe)});
    assert_refused(&stage, trp_register(vec3, stage.registry), TRP_DUPLICATE_NAME);
    assert_true(trp_register(Crate, stage.registry) && trp_register(Rang, stage.registry));
    TrpInfo trp_info_Impostor = trp_info_OtherRang;
    trp_info_Impostor.name = "Rang";
    assert_refused(&stage, trp_register(Impostor, stage.registry), TRP_DUPLICATE_NAME);
    stage_close(&stage);
}

/* After a failure, a second try must work. */
static bool register_and_bake(Probe *probe) {
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    bool done = trp_register(Camp, registry) && trp_preload(trp_class(Camp, registry));
    probe->fail_at = 0;
    if (registry) {
        assert_true(trp_register(Crate, registry) && trp_register(Camp, registry));
        const Camp *camp = trp_defaults(trp_class(Camp, registry));
        assert_true(camp->guard.cls && trp_has_tag(camp, trp_tag(camp, "Brought")));
    }
    trp_registry_destroy(registry);
    return done;
}

TEST(registering_survives_each_allocation_failing) {
    fail_each_allocation(register_and_bake);
}

STAGE_TEST(the_tiled_classes_and_their_members_are_found_without_a_project) {
    assert_null(
        trp_type_member(trp_class_layout(trp_class_find(stage->registry, "TiledObject")), "shape"));
    assert_true(trp_register_tiled(stage->registry));
    const TrpType *layout = trp_class_layout(trp_class_find(stage->registry, "TiledObject"));
    const TrpType *shape = trp_type_member(layout, "shape")->type;
    assert_int_equal(trp_type_member(shape, "size")->offset, offsetof(TrpTiledShape, size));
    assert_null(trp_type_member(shape, "opacity"));
    assert_null(trp_type_member(shape, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_brings_what_it_needs),
        cmocka_unit_test(two_components_in_c_cannot_share_an_id),
        cmocka_unit_test(a_bad_table_is_refused_and_leaves_nothing),
        cmocka_unit_test(a_type_cannot_take_anothers_name),
        cmocka_unit_test(registering_survives_each_allocation_failing),
        cmocka_unit_test(the_tiled_classes_and_their_members_are_found_without_a_project),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
