/* A game's name wins over a built-in one, so that a new release breaks no game.
 *
 * Every built-in class, type and member gives way, except for those of the first release, which no
 * game could ever have used. One that gives way has two names. Its full name (TrpTileShape,
 * trp_points) always finds it. Its short name (TileShape, points) finds it only while the game has
 * not taken that, and it is written under the full name once the game has. */
#ifndef TRP_REFLECT_BUILT_IN_NAMES_H
#define TRP_REFLECT_BUILT_IN_NAMES_H

#include "reflect/class.h"
#include "reflect/type_table.h"

/* The owner, in an index key, of a class's or a type's short name. Those are looked up last. */
enum { TRP_SHORT_NAMES = 1 };

/* Without the prefix of a built-in class or type. `info` itself has the full name. */
const char *trp_short_name(const TrpInfo *info);
/* These take NULL for a prefab, and say no. */
bool trp_is_built_in(const TrpInfo *info);
bool trp_gives_way(const TrpInfo *info);
bool trp_member_gives_way(const TrpClass *owner, const char *name);
bool trp_built_in_gives_way(const TrpBuiltInType *built_in);
/* Whether a game's type cannot have that name, since another type has it and does not give way. */
bool trp_type_name_is_taken(const TrpRegistry *registry, const char *name);

/* `space` is that of classes or of types. The first reports when memory runs out. */
bool trp_short_name_add(TrpRegistry *registry, TrpIndexSpace space, const TrpInfo *info,
                        const void *entry);
void *trp_short_name_find(const TrpRegistry *registry, TrpIndexSpace space, const char *name);

/* Gives each class that has those short names, which have spaces between them, whichever of its
 * names now finds it. `names` may be NULL. */
void trp_settle_class_names(TrpRegistry *registry, const char *names);
/* The same for every class, after some have been forgotten. */
void trp_settle_all_class_names(TrpRegistry *registry);

/* Makes a new member answer to its full name too, if it gives way. False with an error. */
bool trp_property_add_full_name(const TrpProperty *property);
bool trp_function_add_full_name(const TrpFunction *function);
/* For a property that the class is about to get: those that it inherits under the same name, or
 * under a former one, go by their full names in this class. False with an error. */
bool trp_property_claim_names(TrpClass *cls, const TrpProperty *property);
/* Whether the class has a property with that present name, and one that does not give way. */
bool trp_property_name_is_taken(const TrpClass *cls, const char *name);

#endif
