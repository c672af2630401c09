/* What the attributes of declarations hold. The page builds its forms from this and the schema, and
 * a rename learns from it which attributes can name a class, a type, a tag or a scene. */
#ifndef TRP_REMOTE_FORMS_H
#define TRP_REMOTE_FORMS_H

#include "remote/workspace.h"

typedef enum TrpAttributeKind {
    TRP_HOLDS_TEXT,
    TRP_HOLDS_FLAG,
    TRP_HOLDS_CLASS,
    TRP_HOLDS_TYPE,
    TRP_HOLDS_TAG,
    TRP_HOLDS_STATE, /* an init state, which is a tag */
    TRP_HOLDS_SCENE,
    TRP_HOLDS_PROPERTY
} TrpAttributeKind;

TrpAttributeKind trp_attribute_kind(TrpElementKind element, const char *attribute);

/* Whether elements of that kind are added, changed and removed through a form. The others, such as
 * actors, nodes and variables, have methods of their own, which keep their uses right. */
bool trp_has_form(TrpElementKind kind);
/* The protocol's Form of each kind of element, by its tag. */
json_t *trp_forms_json(void);
/* The attributes of the element that its form has, by name. */
json_t *trp_options_json(const TrpElement *element);
/* Sets those that are members of `options`, which may be NULL. An empty text removes one. False
 * with an error. */
bool trp_options_set(TrpEditor *editor, TrpDocument *document, TrpElement *element,
                     json_t *options);

#endif
