/* The C classes of the project in this folder, which write what they hear in a journal. */
#ifndef TESTS_NET_CLASSES_H
#define TESTS_NET_CLASSES_H

#include <troupe/abilities.h>
#include <troupe/net.h>
#include <troupe/troupe.h>

typedef enum Mood { CALM, ANGRY = 5 } Mood;
TRP_TYPE(Mood);

typedef struct Item {
    TrpString name;
    int16_t amount;
    float weight; /* in steps of 0.5 */
    TrpActorRef holder;
} Item;
TRP_TYPE(Item);

typedef TRP_ARRAY(int) Numbers;
TRP_TYPE(Numbers);
TRP_MAP(Prices, TrpString, int);
TRP_MAP(Grudges, TrpActorRef, int);

TRP_CLASS(Thing, TrpActor);
struct Thing {
    TRP_EXTENDS(Thing, TrpActor);
    int serial; /* by which a test finds it in another world */
    int count, local, secret;
    bool is_open;
    int8_t tiny;
    uint16_t heading;
    int64_t huge;
    double exact;
    float rough; /* in steps of 0.25 */
    TrpVec2 aim;
    Mood mood;
    int grid[3];
    TrpString label, whisper;
    TrpTag mark;
    TrpActorClass kind;
    TrpQuery filter;
    TrpActorRef target;
    Numbers numbers;
    TRP_ARRAY(Item) items;
    Prices prices;
    Grudges grudges;
    TrpGameplayAttribute health, speed;
    bool is_shy; /* no client gets it */
};

TRP_CLASS(Gauge, TrpComponent);
struct Gauge {
    TRP_EXTENDS(Gauge, TrpComponent);
    int level;
};

/* A pawn that is predicted, and whose feature Armed waits for its `weapon` if it `needs_weapon`. */
TRP_CLASS(Walker, TrpPawn);
struct Walker {
    TRP_EXTENDS(Walker, TrpPawn);
    int serial, shots;
    float walked;
    bool needs_weapon;
    TrpActorRef weapon;
    TrpGameplayAttribute health, speed;
};

/* A listener of the session and of travel. */
TRP_CLASS(Referee, TrpActor);
struct Referee {
    TRP_EXTENDS(Referee, TrpActor);
    bool leaves_at_once;
};

/* A world's `user`. */
typedef struct Notes {
    TrpBuffer journal;
    bool tells_life; /* begin_play and end_play too */
} Notes;

void note_line(void *notes, const char *line);
bool register_net_classes(TrpRegistry *registry);

#endif
