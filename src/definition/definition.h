/* A definition as a registry holds it.
 *
 *     an XML document ---.
 *                         +--> TrpDefinition --declare--> class --bake--> baked tree
 *     trp_define_classes -'
 *
 * Whoever makes a definition sees that it is well formed: it has each string that is needed, and
 * its values and its tree nest properly. What the names mean is checked by src/prefab. */
#ifndef TRP_DEFINITION_DEFINITION_H
#define TRP_DEFINITION_DEFINITION_H

#include "bake/baked.h"

#include <troupe/definition.h>

/* No type nests deeper than this. A struct and an array are a level each, and a binding one more.
 */
enum { TRP_MAX_LITERAL_DEPTH = 2 * TRP_MAX_VALUE_DEPTH + 2 };

/* Something that was wrong with the text of a definition. It is reported when that part of the
 * definition is used, so a mistake in one prefab's contents does not keep a project from opening.
 */
typedef struct TrpProblem {
    TrpDiagnostic diagnostic;
    struct TrpProblem *next;
} TrpProblem;

/* A text that a pack holds as the floats that it spells. They may lie at any address. */
typedef struct TrpFloats {
    const void *bytes;
    uint32_t count;
} TrpFloats;

enum { TRP_MOST_FLOATS = 4, TRP_FLOATS_TEXT_SIZE = 128 };

/* Spells them, as a file has them, into TRP_FLOATS_TEXT_SIZE bytes. Gives `text`. */
char *trp_floats_write(char *text, TrpFloats floats);

/* A scene's tree that is read item by item as it is baked, and so is never whole in memory. The
 * definition's own tree then has just one item for each class that is used. */
typedef struct TrpTreeReader {
    /* The item, and its list of values, last until the next call. What those point to lasts as long
     * as the reader, and their strings as long as the registry. NULL with an error. */
    const TrpTreeItem *(*next)(struct TrpTreeReader *reader);
    uint32_t count;
    bool has_edits;
    const uint32_t *uses;    /* of each class, by the item of the definition's tree */
    const TrpFloats *floats; /* by value of the last item; those that have any have no other text */
} TrpTreeReader;

/* A class that has a definition points to one of these, which lasts until the next reload. */
typedef struct TrpDefined {
    TrpDefinition definition;
    /* After an error, what it was about is left out. A tree item stays, less the missing string. */
    TrpProblem *member_problems, *tree_problems, *graph_problems;
    TrpTreeReader *tree_reader; /* or NULL */
    TrpClass *cls;              /* once it is declared, unless it is a struct or an enum */
    const TrpType *type;        /* if it is */
    bool has_file;              /* so a reload reads it again */
    bool base_is_unknown; /* it, or a prefab that it extends, extends a class that is not here */
    bool compiled;        /* its graphs, if it has any */
    bool failed_check;    /* when all were last baked */
    bool is_climbing;     /* while its ancestors, or its fields' types, are being declared */
} TrpDefined;

typedef TRP_ARRAY(TrpDefined *) TrpDefinedList;

TRP_INLINE bool trp_defines_type(const TrpDefinition *definition) {
    return definition->is_struct || definition->is_enum;
}

TRP_INLINE bool trp_base_is_unknown(const TrpClass *cls) {
    return cls->defined && cls->defined->base_is_unknown;
}

/* Whether it adds an object, as opposed to changing one that a class brings. */
TRP_INLINE bool trp_item_declares(const TrpTreeItem *item) {
    return item->kind == TRP_TREE_ACTOR || item->kind == TRP_TREE_COMPONENT;
}

TRP_INLINE bool trp_literal_is_given(const TrpLiteral *literal) {
    return literal->text || literal->ref || literal->items.count;
}

/* The values in a graph must. */
TRP_INLINE bool trp_literal_has_one_form(const TrpLiteral *literal) {
    return !!literal->text + !!literal->ref + !!literal->items.count <= 1;
}

/* False if one of them is an error. */
bool trp_problems_report(const TrpProblem *first, const TrpLog *log);

/* Makes a deep copy, in memory that lasts as long as the registry. False, with an error, unless the
 * definition is well formed. */
bool trp_definition_keep(TrpRegistry *registry, const TrpDefinition *given,
                         TrpDefinition *definition);

/* Finds the classes of a class's parts from definitions alone, since its graphs are compiled before
 * it is baked. The caller fills the first two members, and frees `known`. */
typedef struct TrpPartFinder {
    const TrpClass *cls;
    const TrpDefinition *definition; /* stands for the class's own, which an editor has changed */
    TrpMap known;                    /* by the hash of a class and an id */
} TrpPartFinder;

/* NULL if nothing has that address, or after reporting a lack of memory. */
const TrpClass *trp_part_class(TrpPartFinder *finder, const char *address);

#endif
