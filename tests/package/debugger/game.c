/* Stops in `inspect` with something of each kind for gdb to print. */
#include <troupe/troupe.h>

TRP_INTERFACE(Usable);
TRP_DEFINE(Usable);

TRP_CLASS(Enemy, TrpActor);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
    TrpString motto;
    EnemyRef rival;
    EnemyClass summons;
    TRP_ARRAY(int) scores;
};

TRP_DEFINE(Enemy,
    TRP_PROPERTIES(TRP_PROPERTY(Enemy, motto),
                   TRP_PROPERTY_OF(Enemy, rival, EnemyRef),
                   TRP_PROPERTY_OF(Enemy, summons, EnemyClass),
                   TRP_ARRAY_OF(Enemy, scores, int)));

static const char goblin[] = "<prefab name='Goblin' extends='Enemy'/>";
static const char camp[] = "<scene>"
                           "<actor id='a' name='Grub' class='Goblin'>"
                           "  <set name='motto' value='Say \"ouch\"'/>"
                           "  <set name='rival' ref='b'/>"
                           "  <set name='summons' value='Goblin'/>"
                           "  <set name='scores'><item value='3'/><item value='5'/></set>"
                           "</actor>"
                           "<actor id='b' name='Snag' class='Enemy'/>"
                           "</scene>";

static void inspect(void) {}

static Enemy *load(TrpWorld *world) {
    TrpScene *scene = trp_scene_load_source(world, (TrpSource){"camp.scene", camp, 0});
    return trp_cast(Enemy, trp_find(scene, "a"));
}

/* NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): gdb reads these variables */
static void with_second_world(TrpWorld *world) {
    Enemy *twin = load(world);
    trp_set_name(trp_get(twin, twin->rival), "Elsewhere");
    EnemyRef loose = twin->rival;
    inspect();
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    trp_register(Enemy, registry);
    trp_register(Usable, registry);
    trp_project_add(registry, &(TrpSource){"Goblin.prefab", goblin, 0}, 1);
    TrpWorld *world = trp_world_create(registry, NULL);

    Enemy *grub = load(world), *snag = trp_get(grub, grub->rival);
    TrpObject *object = trp_up(TrpObject, grub);
    Enemy *nameless = trp_spawn(world, grub->summons, NULL), *wild = (Enemy *)8;
    Enemy *dead = trp_clone(grub, NULL);
    EnemyRef stale = trp_ref(Enemy, dead);
    UsableRef unfit = trp_as(Usable, grub);
    trp_destroy(dead);
    inspect();

    with_second_world(trp_world_create(registry, NULL));
}
/* NOLINTEND(clang-analyzer-deadcode.DeadStores) */
