/* A correct program. With -DMISTAKE=n, it holds mistake n, and then must not compile. Each `#if`
 * gives a part of the one error that the compiler must print, or of the first of a few. */
#include <troupe/events.h>
#include <troupe/world.h>

#define Usable_FUNCTIONS (void, use, (float, force))
TRP_INTERFACE(Usable);
TRP_DEFINE(Usable);

TRP_EVENT(Broke, (int, pieces));
TRP_EVENT(Mended, (int, pieces));

typedef enum Edge { BLUNT, SHARP } Edge;
TRP_DEFINE_ENUM(Edge, TRP_MEMBER(BLUNT, "Blunt"), TRP_MEMBER(SHARP, "Sharp"));

TRP_CLASS(Weapon, TrpActor);
struct Weapon {
    TRP_EXTENDS(Weapon, TrpActor);
};
TRP_DEFINE(Weapon);

#if MISTAKE == 1 /* first: Usable is an interface */
TRP_CLASS(Sword, Usable);
#else
TRP_CLASS(Sword, Weapon);
#endif
struct Sword {
#if MISTAKE == 2 /* TRP_CLASS gave Sword another parent */
    TRP_EXTENDS(Sword, TrpActor);
#elif MISTAKE == 3 /* TRP_EXTENDS must come first in struct Sword */
    int too_early;
    TRP_EXTENDS(Sword, Weapon);
#elif MISTAKE == 1
    TRP_EXTENDS(Sword, Usable);
#else
    TRP_EXTENDS(Sword, Weapon);
#endif
    float damage;
    Edge edge;
    WeaponRef twin;
    TRP_ARRAY(int) notches;
    Broke on_broke;
};

void sword_changed(Sword *self);
void sword_use(Sword *self, float force);
void sword_count(Sword *self, int count);
void weapon_changed(Weapon *self);

/* A directive cannot stand among a macro's arguments, so each case defines ENTRY. */
#if MISTAKE == 4 /* Sword.twin is not a SwordRef */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twin, SwordRef))
#elif MISTAKE == 5 /* name the type of Sword.edge */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY(Sword, edge))
#elif MISTAKE == 6 /* an item of Sword.notches is not a float */
#define ENTRY TRP_PROPERTIES(TRP_ARRAY_OF(Sword, notches, float))
#elif MISTAKE == 7 /* incompatible */
#define ENTRY .tick = sword_count
#elif MISTAKE == 8 /* incompatible */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY(Sword, damage, .on_change = weapon_changed))
#elif MISTAKE == 9 /* sword_use does not have the signature */
#define ENTRY TRP_FUNCTION(sword_use, void, swing, (int, force))
#elif MISTAKE == 10 /* incompatible */
#define ENTRY TRP_IMPLEMENTS(Usable, .use = sword_count)
#elif MISTAKE == 11 /* first: damgae */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY(Sword, damgae))
#elif MISTAKE == 12 /* begin_paly */
#define ENTRY .begin_paly = sword_changed
#elif MISTAKE == 13 /* first: mni */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY(Sword, damage, .mni = 0))
#elif MISTAKE == 14 /* uze */
#define ENTRY TRP_IMPLEMENTS(Usable, .uze = sword_use)
#elif MISTAKE == 15 /* first: Egde */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, edge, Egde))
#elif MISTAKE == 16 /* first: sword_uze */
#define ENTRY TRP_FUNCTION(sword_uze, void, swing, (float, force))
#elif MISTAKE == 17 /* first: Usabel */
#define ENTRY TRP_IMPLEMENTS(Usabel, .use = sword_use)
#elif MISTAKE == 18 /* first: inside TRP_PROPERTIES */
#define ENTRY TRP_PROPERTY(Sword, damage)
#elif MISTAKE == 19 /* first: twni */
#define ENTRY TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twni, WeaponRef))
#else
#define ENTRY \
    .tick = sword_use, .begin_play = sword_changed, \
    TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twin, WeaponRef), TRP_PROPERTY_OF(Sword, edge, Edge), \
                   TRP_ARRAY_OF(Sword, notches, int), \
                   TRP_PROPERTY(Sword, damage, .min = 0, .on_change = sword_changed)), \
    TRP_FUNCTION(sword_use, void, swing, (float, force)), TRP_IMPLEMENTS(Usable, .use = sword_use)
#endif
TRP_DEFINE(Sword, ENTRY);

void convert(Sword *sword, Weapon *weapon, SwordClass swords, WeaponClass weapons, float *number) {
    (void)weapon, (void)swords, (void)weapons, (void)number;
#if MISTAKE == 20 /* weapons is not a subclass of Sword */
    swords = trp_class_as(Sword, weapons);
#elif MISTAKE == 21 /* swords is not a subclass of TrpComponent */
    (void)trp_class_as(TrpComponent, swords);
#elif MISTAKE == 22 /* weapon is not a subclass of Sword */
    sword = trp_up(Sword, weapon);
#elif MISTAKE == 23 /* sword->twin does not refer to a subclass of Sword */
    (void)trp_ref_as(Sword, sword->twin);
#elif MISTAKE == 24 /* is not a Mended */
    trp_bind(Mended, &sword->on_broke, sword, "swing");
#elif MISTAKE == 25 /* first: Swrod */
    sword = trp_cast(Swrod, weapon);
#elif MISTAKE == 26 /* first: wepaon */
    sword = trp_cast(Sword, wepaon);
#elif MISTAKE == 27 /* structure or union */
    sword = trp_cast(Sword, number);
#elif MISTAKE == 28 /* first: uze */
    trp_call(Usable, uze, sword, 1);
#elif MISTAKE == 29 /* first: Swrod */
    swords = trp_class(Swrod, sword);
#else
    weapons = trp_class_as(Weapon, swords);
    weapon = trp_up(Weapon, trp_cast(Sword, trp_spawn(sword, weapons, NULL)));
    sword->twin = trp_ref_as(Weapon, trp_ref(Sword, sword));
    trp_bind(Broke, &sword->on_broke, weapon, "swing");
    trp_call(Usable, use, sword, 1);
#endif
}
