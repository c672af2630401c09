/* C classes for files to use, and a registry with a world to load them into. */
#ifndef TESTS_PROJECT_STAGE_H
#define TESTS_PROJECT_STAGE_H

#include "support/scratch.h"

#include <troupe/troupe.h>

TRP_INTERFACE(Usable);

TRP_CLASS(DamageType, TrpObject);
struct DamageType {
    TRP_EXTENDS(DamageType, TrpObject);
};

typedef enum Element { FIRE, ACID, ICE } Element;

typedef struct Stats {
    int armor;
    TrpActorRef trainer;
    TrpString motto;
    TRP_ARRAY(float) marks;
} Stats;

TRP_EVENT(Opened, (TrpActorRef, by));

TRP_CLASS(Enemy, TrpActor);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
    float life;
    double wealth;
    uint8_t level;
    int64_t experience;
    bool flying;
    Element element;
    TrpString title;
    TrpTag faction;
    TrpActorRef target;
    UsableRef tool;
    DamageTypeClass damage_type;
    Stats stats;
    TRP_ARRAY(Stats) history;
    TRP_ARRAY(TrpActorRef) friends;
    int slots[3];
    Opened on_opened;
    int cache;
    int alarms;
    float target_life_at_start;
};

/* Has a Mesh component `body`, declared in C. */
TRP_CLASS(Door, TrpActor);
struct Door {
    TRP_EXTENDS(Door, TrpActor);
    TrpMeshRef body;
};

/* Prefabs may neither extend it nor attach it. */
TRP_CLASS(Secret, TrpComponent);
struct Secret {
    TRP_EXTENDS(Secret, TrpComponent);
};

typedef struct Stage {
    Probe own, *probe;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpBuffer text;
} Stage;

/* `probe` may be NULL. False if that probe failed an allocation; close the stage either way. */
bool stage_open(Stage *stage, Probe *probe);
void stage_close(Stage *stage);

/* Declares files from memory, which are called 0, 1, 2... in diagnostics. */
#define stage_add(stage, ...) stage_add_list(stage, (const char *const[]){__VA_ARGS__, NULL})
bool stage_add_list(Stage *stage, const char *const *texts);
TrpScene *stage_load(Stage *stage, const char *text);
/* The scene's file, or NULL. It lasts until the next call. */
const char *stage_write(Stage *stage, const TrpScene *scene);
/* The whole tree with every value, and with references as positions in it. Free the outcome. */
TrpBuffer describe_tree(const void *root);

#define find_enemy(from, address) trp_cast(Enemy, trp_find(from, address))
#define find_actor(from, address) trp_cast(TrpActor, trp_find(from, address))
#define assert_reported_at(stage, code, line_number) \
    assert_int_equal(assert_reported((stage)->probe, code)->line, line_number)

#endif
