/* Setting a float by reflection. */
#include "shared/settings.h"
#include "shared/stage.h"

TRP_CLASS(Health, TrpComponent);
struct Health {
    TRP_EXTENDS(Health, TrpComponent);
    float most, current;
};
TRP_DEFINE(Health, TRP_PROPERTIES(TRP_PROPERTY(Health, most), TRP_PROPERTY(Health, current)));

static Health *objects[SET_OBJECTS];

static TrpWorld *populate(void) {
    TrpWorld *world = stage_create();
    trp_register(Health, trp_registry(world));
    TrpComponentClass cls = trp_class_cast(TrpComponent, trp_class(Health, world));
    TrpActor *actor = NULL;
    for (size_t i = 0; i < SET_OBJECTS; i++) {
        TrpComponent *component = stage_add_component(world, cls, i, &actor);
        objects[i] = trp_cast(Health, component);
    }
    return world;
}

static void time_cached(Bench *bench) {
    TrpWorld *world = populate();
    const TrpProperty *property = trp_class_property(trp_class(Health, world).cls, "current");
    TIME_SETTING(bench, trp_property_set_float(objects[i], property, (float)i),
                 objects[i]->current);
    stage_destroy(world);
}

static void time_by_name(Bench *bench) {
    TrpWorld *world = populate();
    TIME_SETTING(bench, trp_set(objects[i], "current", float, (float)i), objects[i]->current);
    stage_destroy(world);
}

BENCH_SIDES({"property", time_cached, BENCH_OURS, "EnTT meta", 2},
            {"property", time_by_name, BENCH_MARK, "by name"});
