/* Finding where a project's files name the members of its classes: in values, gates and bindings,
 * and in the nodes, wires and inputs of graphs. A name means what baking or compiling would take it
 * to mean, so a former name is a use too, and a namesake in another class is not. */
#ifndef TRP_REMOTE_USES_H
#define TRP_REMOTE_USES_H

#include "remote/refactor/survey.h"

typedef enum TrpUseKind {
    TRP_USE_OF_PROPERTY, /* a variable or a dispatcher */
    TRP_USE_OF_FUNCTION, /* or a custom event */
    TRP_USE_OF_LOCAL,    /* its declaration counts as one */
    TRP_USE_OF_PARAMETER,
    TRP_USE_OF_RESULT
} TrpUseKind;

typedef struct TrpUse {
    TrpUseKind kind;
    TrpEditorFile *file;
    TrpElement *element;
    const char *attribute;
    size_t start, length; /* of the name, in the attribute's value */
    /* For a pin: the names of the node's own pins on that side, with spaces between them. */
    const char *reserved;

    /* What it means. These last as long as the catalog's registry. */
    const TrpClass *scope; /* in which the name is looked up; NULL if that is not known */
    const TrpClass *owner; /* NULL for a local variable, and for a name that means nothing */
    const char *member;    /* its present name; of a parameter or a result, its function's */
    const char *parameter;
    const TrpElement *local;
    bool is_of_property; /* the member is one, as a dispatcher with its parameters is */
    uint64_t identity;   /* of a property, a function or a local: no rename changes it. Else 0. */
} TrpUse;

/* The use, and its `reserved`, last for the call. A visitor must not change the documents. */
typedef void TrpUseVisitor(void *user, const TrpUse *use);
/* Visits every use of every member, in each file that the survey has yet to come to. */
void trp_visit_uses(TrpSurvey *survey, TrpUseVisitor *visit, void *user);

/* What a prefab or an interface declares with a <var>, <function>, <event>, <dispatcher> or
 * <graph>, or a graph with a <var>. */
typedef struct TrpMember {
    TrpEditor *editor;
    TrpEditorFile *file;
    TrpElement *element;
} TrpMember;

typedef struct TrpUses {
    TrpSurvey survey;
    TRP_ARRAY(TrpUse) list; /* by file */
    TrpArena arena;
} TrpUses;

/* Lists the uses of a member, and of its parameters and its result. `notes` may be NULL. False with
 * an error. Free the list even then. */
bool trp_find_uses(TrpUses *uses, const TrpMember *member, TrpNotes *notes);
void trp_uses_free(TrpUses *uses);
/* Whether one of those spells the member's own name or, unless it is NULL, that <parameter>'s. */
bool trp_use_names(const TrpUse *use, const TrpMember *member, const TrpElement *parameter);

/* ---- For uses.c and graph_uses.c ---- */

typedef struct TrpUseSearch {
    TrpSurvey *survey;
    TrpUseVisitor *visit;
    void *user;
} TrpUseSearch;

/* A use of the name that is the attribute's value up to any dot, with no meaning yet. Its `length`
 * is 0 if the element lacks the attribute. */
TrpUse trp_use_at(const TrpUseSearch *search, TrpUseKind kind, TrpElement *element,
                  const char *attribute);
/* These give a use its meaning, which may be NULL, and visit it unless it is empty. */
void trp_visit_property_use(const TrpUseSearch *search, TrpUse use, const TrpProperty *property);
void trp_visit_function_use(const TrpUseSearch *search, TrpUse use, const TrpFunction *function);
void trp_visit_graph_uses(const TrpUseSearch *search, TrpElement *element);

TRP_INLINE const char *trp_use_text(const TrpUse *use) {
    return use->length ? trp_element_get(use->element, use->attribute) + use->start : "";
}

/* What a use of the property has as its `identity`. */
uint64_t trp_property_identity(const TrpProperty *property);

#endif
