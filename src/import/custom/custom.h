/* Custom properties, and the class of the project that they are set on.
 *
 * Every source gives them in the form of Tiled's XML: <properties> holds a <property> for each,
 * with a name, a type and a value. One of the type `class` holds <properties> in turn, and a `list`
 * holds an <item> for each of its values. */
#ifndef TRP_IMPORT_CUSTOM_CUSTOM_H
#define TRP_IMPORT_CUSTOM_CUSTOM_H

#include "import/source/importer.h"

#include <troupe/collision.h>
#include <troupe/import_tiled.h>

/* An actor that a property of the type `object` can lead to. */
typedef struct CustomTarget {
    const char *id;      /* in the prefab */
    const TrpClass *cls; /* NULL for a plain actor */
    uint32_t line;
    bool has_namesake; /* a later one has the same number in the source */
} CustomTarget;

/* ---- classes.c ---- */

/* The project's actor class of that name, which may be NULL; or NULL for a plain actor. */
const TrpClass *trp_custom_class(Importer *importer, SourceNode node, const char *name);
/* The class's BoxShape called `bounds`, or NULL. `*box_class` becomes that box's own class. */
const TrpBoxShape *trp_custom_bounds(const TrpClass *cls, const TrpClass **box_class);
/* The scale that the actor will have: the one that is set on it, or else its class's. */
TrpVec3 trp_custom_scale(Importer *importer, const TrpElement *actor, const TrpClass *cls);

/* ---- properties.c ---- */

/* The value of a <property> or an <item>, checked against its type. */
typedef struct CustomValue {
    TrpEntryType type;
    const char *type_name;
    const char *text; /* may be in the importer's scratch */
    double number;
    const CustomTarget *object;
} CustomValue;

CustomValue trp_custom_value(Importer *importer, SourceNode property);
/* Warns if a reference could mean another object as well. */
void trp_custom_check_target(Importer *importer, SourceNode property, const CustomTarget *target);

/* Custom properties come from each of `nodes`, which are <properties>, and a later one beats an
 * earlier. An actor gets those that `cls` has, or only `tags` if that is NULL, and a component for
 * the rest. This gives that component, if there is one. */
TrpElement *trp_custom_add_properties(Importer *importer, const SourceNode *nodes, size_t count,
                                      TrpElement *actor, const TrpClass *cls);
/* The same for the `properties` of an item, such as a tileset. */
void trp_custom_list_properties(Importer *importer, const SourceNode *nodes, size_t count,
                                TrpElement *item);
/* The <property> of that name that wins among them, if any. */
SourceNode trp_custom_find(Importer *importer, const SourceNode *nodes, size_t count,
                           const char *name);

/* ---- class_values.c ---- */

typedef enum CustomMatch { CUSTOM_UNMATCHED, CUSTOM_SET, CUSTOM_STRUCT } CustomMatch;

/* Sets the custom property called `name` on the actor if its class has a place for it. `taken`
 * remembers the places that are set. A struct is matched member by member, by the caller. */
CustomMatch trp_custom_match(Importer *importer, SourceNode property, const char *name,
                             TrpElement *actor, const TrpClass *cls, TrpMap *taken);

#endif
