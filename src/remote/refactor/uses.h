/* Finding where a project's files name the members of its classes: in values, gates and bindings,
 * and in the nodes, wires and inputs of graphs. A name means what baking or compiling would take it
 * to mean, so a former name is a use too, and a namesake in another class is not. */
#ifndef TRP_REMOTE_USES_H
#define TRP_REMOTE_USES_H

#include "remote/refactor/survey.h"

typedef enum TrpUseKind {
    TRP_USE_OF_PROPERTY, /* a variable or a dispatcher */
    TRP_USE_OF_FUNCTION, /* or a custom event */
    /* Only trp_visit_all_uses visits these six. */
    TRP_USE_OF_CLASS,         /* `owner` */
    TRP_USE_OF_TYPE,          /* `type`, by its name */
    TRP_USE_OF_STRUCT_MEMBER, /* `property` */
    TRP_USE_OF_TAG,
    TRP_USE_OF_SCENE,
    TRP_USE_OF_VALUE,  /* any other text of a `type` */
    TRP_USE_OF_OBJECT, /* its id, in an address */
    TRP_USE_OF_LOCAL,  /* its declaration counts as one */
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
    const TrpType *type;
    const TrpProperty *property; /* for a value, the one that it is given to, if that is known */
    const TrpType *holder;       /* the struct which has that property, or NULL for a class */
    const char *spelling;        /* for trp_uses_respell */
    bool is_shared;              /* it names members of other classes too, so a rename leaves it */
    bool is_of_property;         /* the member is one, as a dispatcher with its parameters is */
    uint64_t identity; /* of a property, a function or a local: no rename changes it. Else 0. */
} TrpUse;

/* The use, and its `reserved`, last for the call. A visitor must not change the documents. */
typedef void TrpUseVisitor(void *user, const TrpUse *use);
/* Visits every use of every member, in each file that the survey has yet to come to. */
void trp_visit_uses(TrpSurvey *survey, TrpUseVisitor *visit, void *user);

/* The same, with the uses of classes, types, tags and scenes too, and in every kind of file. */
void trp_visit_all_uses(TrpSurvey *survey, TrpUseVisitor *visit, void *user);

/* Whatever has a name that others use: a file's root, what the root declares with an element such
 * as <var>, <function> or <tag>, a graph's <var>, or an <actor> or <component>. */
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
/* Starts an empty list in the same way. */
bool trp_uses_open(TrpUses *uses, TrpEditor *editor, TrpNotes *notes);
/* Adds a copy of the use. `spelling` may be NULL. */
void trp_uses_keep(TrpUses *uses, const TrpUse *use, const char *spelling);
/* Adds the uses of what the files declare or, unless it is NULL, of one child of the only file's
 * root. */
bool trp_find_uses_of_files(TrpUses *uses, TrpEditorFile *const *files, size_t count,
                            const TrpElement *row);
void trp_uses_free(TrpUses *uses);
/* Whether it is found through types and values, and not as the member of a class. */
bool trp_is_named_by_values(const TrpMember *member);
/* Puts the use's text alone into `text`, and gives that. */
const char *trp_use_copy_text(const TrpUse *use, TrpBuffer *text);
/* Whether one of those spells the member's own name or, unless it is NULL, that <parameter>'s. */
bool trp_use_names(const TrpUse *use, const TrpMember *member, const TrpElement *parameter);

/* ---- For the files that search ---- */

typedef struct TrpUseSearch {
    TrpSurvey *survey;
    TrpUseVisitor *visit;
    void *user;
    bool wants_values;
} TrpUseSearch;

/* A use of the name that is the attribute's value up to any dot, with no meaning yet. Its `length`
 * is 0 if the element lacks the attribute. */
TrpUse trp_use_at(const TrpUseSearch *search, TrpUseKind kind, TrpElement *element,
                  const char *attribute);
/* These give a use its meaning, which may be NULL, and visit it unless it is empty. */
void trp_visit_property_use(const TrpUseSearch *search, TrpUse use, const TrpProperty *property);
void trp_visit_function_use(const TrpUseSearch *search, TrpUse use, const TrpFunction *function);
void trp_visit_graph_uses(const TrpUseSearch *search, TrpElement *element);

/* What a value is given to. Its `type` is NULL if that is not known. */
typedef struct TrpTypedPlace {
    const TrpType *type;
    const TrpProperty *property;
    const TrpType *holder;
} TrpTypedPlace;

/* These two do nothing unless the search `wants_values`. The first visits the members that the
 * attribute names from `start` on, as in ".stats.armor", and gives where they lead. */
TrpTypedPlace trp_visit_path_uses(const TrpUseSearch *search, TrpElement *element,
                                  const char *attribute, size_t start, TrpTypedPlace place);
void trp_visit_value_uses(const TrpUseSearch *search, TrpElement *element, TrpTypedPlace place);
/* Of a single value's text, wherever that stands. */
void trp_visit_text_use(const TrpUseSearch *search, TrpUse use, const TrpType *type);
/* Of the current file: its attributes that name something, and its variables' defaults. */
void trp_visit_declaration_uses(const TrpUseSearch *search);

/* Parts of trp_find_uses. `owner` may be NULL. */

bool trp_find_object_uses(TrpUses *uses, const TrpMember *member);
void trp_find_effect_uses(TrpUses *uses, const TrpMember *member, const TrpClass *owner);

TRP_INLINE TrpTypedPlace trp_typed_place(const TrpProperty *property) {
    return (TrpTypedPlace){property ? property->type : NULL, property, NULL};
}

TRP_INLINE const char *trp_use_text(const TrpUse *use) {
    return use->length ? trp_element_get(use->element, use->attribute) + use->start : "";
}

/* What a use of the property has as its `identity`. */
uint64_t trp_property_identity(const TrpProperty *property);

#endif
