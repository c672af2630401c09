/* A correct program. With -DMISTAKE=n, it holds mistake n, and then must not compile. Each `#if`
 * gives a part of the one error that the compiler must print, or of the first of a few. */
#include <troupe/troupe.h>

#define Usable_FUNCTIONS (void, use, (float, force))
TRP_INTERFACE(Usable);
TRP_DEFINE(Usable);

TRP_EVENT(Broke, (int, pieces));
TRP_EVENT(Mended, (int, pieces));

typedef enum Edge { BLUNT, SHARP } Edge;
TRP_DEFINE_ENUM(Edge, TRP_MEMBER(BLUNT, "Blunt"), TRP_MEMBER(SHARP, "Sharp"));

typedef struct Rune {
    int power;
} Rune;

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
    Rune rune;
    Weapon *sheath;
};

void sword_changed(Sword *self);
void sword_use(Sword *self, float force);
void sword_count(Sword *self, int count);
void weapon_changed(Weapon *self);

#if MISTAKE == 4 /* Sword.twin is not a SwordRef */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twin, SwordRef)));
#elif MISTAKE == 5  /* name the type of Sword.edge */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(Sword, edge)));
#elif MISTAKE == 6  /* an item of Sword.notches is not a float */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_ARRAY_OF(Sword, notches, float)));
#elif MISTAKE == 7  /* incompatible */
TRP_DEFINE(Sword, .tick = sword_count);
#elif MISTAKE == 8  /* incompatible */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(Sword, damage, .on_change = weapon_changed)));
#elif MISTAKE == 9  /* sword_use is void sword_use(Sword *, int force) */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (int, force)));
#elif MISTAKE == 10 /* incompatible */
TRP_DEFINE(Sword, TRP_IMPLEMENTS(Usable, .use = sword_count));
#elif MISTAKE == 11 /* first: damgae */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(Sword, damgae)));
#elif MISTAKE == 12 /* begin_paly */
TRP_DEFINE(Sword, .begin_paly = sword_changed);
#elif MISTAKE == 13 /* first: mni */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(Sword, damage, .mni = 0)));
#elif MISTAKE == 14 /* uze */
TRP_DEFINE(Sword, TRP_IMPLEMENTS(Usable, .uze = sword_use));
#elif MISTAKE == 15 /* first: Egde */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, edge, Egde)));
#elif MISTAKE == 16 /* first: sword_uze */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_uze, void, swing, (float, force)));
#elif MISTAKE == 17 /* first: Usabel */
TRP_DEFINE(Sword, TRP_IMPLEMENTS(Usabel, .use = sword_use));
#elif MISTAKE == 18 /* first: inside TRP_PROPERTIES */
TRP_DEFINE(Sword, TRP_PROPERTY(Sword, damage));
#elif MISTAKE == 19 /* first: twni */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twni, WeaponRef)));
#elif MISTAKE == 30 /* sword_use: write each parameter as (type, name) */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, float, force));
#elif MISTAKE == 31 /* write each parameter as (type, name) */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (float force)));
#elif MISTAKE == 32 /* write each parameter as (type, name) */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (void)));
#elif MISTAKE == 33 /* put a comma between */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (int, a)(int, b)));
#elif MISTAKE == 34 /* write a result type and a name */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, (float, force)));
#elif MISTAKE == 35 /* give at most 10 parameters */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, int, a, int, b, int, c, int, d, int, e, int, f));
#elif MISTAKE == 36 /* write TrpString for text */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (const char *, name)));
#elif MISTAKE == 37 /* unsigned int is not a one-word type */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, unsigned int, swing));
#elif MISTAKE == 38 /* first: Weapon * is not a one-word type */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (Weapon *, other)));
#elif MISTAKE == 39 /* first: For a class write WeaponRef */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (Weapon, other)));
#elif MISTAKE == 40 /* first: Rune is not a reflected type */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (Rune, rune)));
#elif MISTAKE == 41 /* first: flaot */
TRP_DEFINE(Sword, TRP_FUNCTION(sword_use, void, swing, (flaot, force)));
#elif MISTAKE == 42 /* first: Rune is not a reflected type */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, rune, Rune)));
#elif MISTAKE == 43 /* in place of a pointer, use a reference */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(Sword, sheath)));
#elif MISTAKE == 44 /* first: Weapon * is not a one-word type */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, sheath, Weapon *)));
#elif MISTAKE == 45 /* name the class and the field */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY(damage)));
#elif MISTAKE == 46 /* name the class, the field and its type */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, edge)));
#elif MISTAKE == 47 /* first: declare Sword.damage as TRP_ARRAY(float) */
TRP_DEFINE(Sword, TRP_PROPERTIES(TRP_ARRAY_OF(Sword, damage, float)));
#elif MISTAKE == 48 /* write each parameter as (type, name) */
TRP_DEFINE(Sword, TRP_LATENT_FUNCTION(sword_use, void, swing, float force));
#elif MISTAKE == 79 /* first: The names of built-in ones start with Trp */
TRP_DEFINE(Sword, TRP_COMPONENT(twin, SphereShape));
#else
TRP_DEFINE(Sword,
    .tick = sword_use, .begin_play = sword_changed,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Sword, twin, WeaponRef), TRP_PROPERTY_OF(Sword, edge, Edge),
                   TRP_ARRAY_OF(Sword, notches, int),
                   TRP_PROPERTY(Sword, damage, .min = 0, .on_change = sword_changed)),
    TRP_FUNCTION(sword_use, void, swing, (float, force)), TRP_IMPLEMENTS(Usable, .use = sword_use));
#endif

#if MISTAKE == 49 /* Heavy: write each parameter as (type, name) */
#define Heavy_FUNCTIONS (void, lift, float, height)
TRP_INTERFACE(Heavy);
TRP_DEFINE(Heavy);
#elif MISTAKE == 50 /* put each function in parentheses */
#define Heavy_FUNCTIONS void, lift, (float, height)
TRP_INTERFACE(Heavy);
TRP_DEFINE(Heavy);
#elif MISTAKE == 51 /* put a comma between */
#define Heavy_FUNCTIONS (void, lift)(void, drop)
TRP_INTERFACE(Heavy);
TRP_DEFINE(Heavy);
#elif MISTAKE == 52 /* first: Weapon * is not a one-word type */
#define Heavy_FUNCTIONS (void, lift, (Weapon *, with))
TRP_INTERFACE(Heavy);
TRP_DEFINE(Heavy);
#elif MISTAKE == 53 /* first: Rune is not a reflected type */
#define Heavy_FUNCTIONS (Rune, lift)
TRP_INTERFACE(Heavy);
TRP_DEFINE(Heavy);
#elif MISTAKE == 54 /* Fell: write each parameter as (type, name) */
TRP_EVENT(Fell, float, height);
#elif MISTAKE == 55 /* first: Weapon * is not a one-word type */
TRP_EVENT(Fell, (Weapon *, with));
#elif MISTAKE == 56 /* first: The names of built-in ones start with Trp */
TRP_CLASS(Axe, Actor);
struct Axe {
    TRP_EXTENDS(Axe, Actor);
};
TRP_DEFINE(Axe);
#elif MISTAKE == 57 /* first: put TRP_CLASS(Axe, Weapon) */
struct Axe {
    TRP_EXTENDS(Axe, Weapon);
};
#elif MISTAKE == 58 /* first: start it with TRP_EXTENDS(Axe */
TRP_CLASS(Axe, Weapon);
struct Axe {
    int weight;
};
TRP_DEFINE(Axe);
#elif MISTAKE == 59 /* first: Swrod is not a class */
TRP_DEFINE(Swrod);
#elif MISTAKE == 81 /* with no TRP_PROPERTIES around them */
TRP_DEFINE_STRUCT(Rune, TRP_PROPERTIES(TRP_PROPERTY(Rune, power)));
#endif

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
#elif MISTAKE == 60 /* write trp_get(world, reference) */
    trp_destroy(sword->twin);
#elif MISTAKE == 61 /* there is no self here */
    (void)trp_get(sword->twin);
#elif MISTAKE == 62 /* a pointer can be used as it is */
    (void)trp_get(sword, weapon);
#elif MISTAKE == 63 /* first: the context is a world */
    (void)trp_get(sword->twin, sword->twin);
#elif MISTAKE == 64 /* first: this call takes an object */
    trp_destroy(swords);
#elif MISTAKE == 65 /* is_a_troupe_object_ */
    trp_destroy(&sword->twin);
#elif MISTAKE == 66 /* first: twni */
    trp_set_scale(trp_parent(trp_cast(Sword, sword->twni)), trp_vec3(1, 1, 1));
#elif MISTAKE == 67 /* first: write trp_as(Class, object) */
    trp_ref_set(&sword->twin, trp_parent(sword));
#elif MISTAKE == 68 /* first: put & before it */
    trp_ref_set(sword->twin, sword);
#elif MISTAKE == 69 /* first: put & before it */
    trp_array_push(sword, sword->notches, 1);
#elif MISTAKE == 70 /* first: put & before it */
    trp_broadcast(Broke, sword, sword->on_broke, 1);
#elif MISTAKE == 71 /* first: give its name in quotes */
    trp_timer_once(sword, sword_changed, 1);
#elif MISTAKE == 72 /* first: give a class reference: trp_class(T */
    trp_spawn(sword, Weapon, NULL);
#elif MISTAKE == 73 /* first: Sword * is not a class */
    sword = trp_cast(Sword *, weapon);
#elif MISTAKE == 74 /* first: weapon is not a class */
    sword = trp_cast(weapon, Sword);
#elif MISTAKE == 75 /* first: give use all its arguments */
    trp_call(Usable, use, sword);
#elif MISTAKE == 76 /* first: write TrpString for text */
    trp_set(sword, "name", const char *, "Sting");
#elif MISTAKE == 77 /* not a subclass of TrpPawn */
    Sword *self = sword;
    (void)trp_controller_of(self->twin);
#elif MISTAKE == 78 /* is_a_troupe_object_ */
    Rune *self = &sword->rune;
    trp_destroy(sword->twin);
#elif MISTAKE == 82 /* first: give a name, a type and a value */
    trp_spawn_with(sword, swords, NULL, TRP_VALUE("position", trp_vec3(1, 2, 3)));
#elif MISTAKE == 83 /* give a name, a type and a value */
    trp_set(sword, "position", (TrpVec3){1, 2, 3});
#elif MISTAKE == 80 /* first: write trp_read(float, object, name) */
    *number = trp_read(sword, "damage", float);
#else
#define max(a, b) as_windows_has_it
    float max = 1;
    trp_set(sword, "damage", float, max);
    trp_set(sword, "damage", float, (float)trp_read(int, trp_parent(trp_parent(sword)), "gold"));
    weapons = trp_class_as(Weapon, swords);
    weapon = trp_up(Weapon, trp_cast(Sword, trp_spawn(sword, weapons, NULL)));
    sword->twin = trp_ref_as(Weapon, trp_ref(Sword, sword));
    trp_bind(Broke, &sword->on_broke, weapon, "swing");
    trp_call(Usable, use, sword, 1);
#endif
}
