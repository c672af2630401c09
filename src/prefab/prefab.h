/* Making classes and scenes of definitions. Declaring a class (declare.c, members.c) gives it its
 * parent and its members, which is all that a cast needs. Baking (bake_order.c, bake.c) waits for
 * its first use. Each call reports its own failure. */
#ifndef TRP_PREFAB_PREFAB_H
#define TRP_PREFAB_PREFAB_H

#include "definition/definition.h"
#include "reflect/offers.h"

/* Adds a zeroed one to a list that is to be declared, for the caller to fill. */
TrpDefined *trp_defined_add(TrpRegistry *registry, TrpDefinedList *list);
/* Declares a set of classes and types, and sorts the list. After a failure, roll the registry back.
 */
bool trp_prefabs_declare(TrpRegistry *registry, TrpDefinedList *list);
/* Part of that, once the classes have their names. It lists the types with each after those that
 * it contains, which is the order in which to read their defaults once the classes are complete. */
bool trp_types_declare(TrpRegistry *registry, const TrpDefinedList *list, TrpDefinedList *declared);
bool trp_struct_read_defaults(TrpRegistry *registry, TrpDefined *defined);
/* A type that is not here is warned of, and left NULL. */
bool trp_variable_describe(TrpRegistry *registry, const TrpVariable *variable,
                           TrpProperty *property);
/* Part of declaring, while the class is open and every class of the set has been declared. */
bool trp_prefab_add_members(const TrpDefined *defined);
/* Gives the graphs of `defined->cls` their code. Baking does this first. */
bool trp_prefab_compile(const TrpDefined *defined);

/* Bakes a class and all that it needs. It is the registry's baker. */
bool trp_prefab_bake(TrpClass *cls);
/* Finds the mistakes in a baked tree that would otherwise show only in play. */
bool trp_check_tree(const TrpBaked *baked, TrpLocation location);
/* Bakes and checks each of them, going on after errors. */
bool trp_prefabs_bake_all(TrpRegistry *registry, const TrpDefinedList *list);
/* A scene is a definition of which only the name, the values and the tree are used. The caller
 * holds the outcome, which borrows nothing. `after_check` passes quietly over the prefabs that
 * failed in trp_prefabs_bake_all, since those have been reported. */
TrpBaked *trp_scene_bake(TrpRegistry *registry, TrpDefined *scene, bool after_check);
/* The same in short steps, between which others may use the registry, though not reload it. Ending
 * it gives the outcome, if its last step was done. */
typedef struct TrpSceneBake TrpSceneBake;
TrpSceneBake *trp_scene_bake_begin(TrpRegistry *registry, TrpDefined *scene, bool after_check);
TrpStep trp_scene_bake_step(TrpSceneBake *bake, float *progress);
TrpBaked *trp_scene_bake_end(TrpSceneBake *bake);

/* troupe.xml is held as literals, so that packs carry whatever it has. An element is a literal with
 * its name and no text. Its items are its attributes, which have texts, and then its children. */
bool trp_settings_apply(TrpRegistry *registry, const TrpLiteral *root);
/* NULL if the element has no such attribute. The second reports that, and refuses an empty one. */
const char *trp_setting_get(const TrpLiteral *element, const char *attribute);
const char *trp_setting_require(const TrpLog *log, const TrpLiteral *element,
                                const char *attribute);

/* Reports two members that claim one former name: in a struct or an enum, as an error. */
bool trp_check_former_names(TrpRegistry *registry, const TrpDefinition *definition);

#endif
