/* The uses that only a value's type reveals: of classes, enum members, tags and scenes as values,
 * and of the members of structs. This recurses only as deep as types nest. */
#include "remote/refactor/uses.h"

#include "remote/forms.h"

static void visit(const TrpUseSearch *search, TrpUse use) {
    if (use.length) {
        search->visit(search->user, &use);
    }
}

static TrpUse use_of_part(const TrpUseSearch *search, TrpUseKind kind, TrpElement *element,
                          const char *attribute, size_t start, size_t length) {
    return (TrpUse){kind,   search->survey->file, element, attribute, start,
                    length, .reserved = NULL};
}

static const char *interned(const TrpUseSearch *search, const TrpUse *use) {
    return trp_names_find(&search->survey->registry->names, trp_use_text(use), use->length);
}

static void visit_class(const TrpUseSearch *search, TrpUse use) {
    use.kind = TRP_USE_OF_CLASS;
    use.owner = trp_class_find(search->survey->registry, interned(search, &use));
    visit(search, use);
}

/* ---- Single values ---- */

/* A name runs to the next bracket or comma, unless it is in quotes. One that a bracket follows is
 * a word such as `all`. */
static void visit_query(const TrpUseSearch *search, TrpUse whole) {
    const char *text = trp_element_get(whole.element, whole.attribute);
    for (const char *at = text + whole.start; *(at += strspn(at, " \t\r\n(),"));) {
        const char quote[] = {*at == '"' || *at == '\'' ? *at : '\0', '\0'};
        at += *quote != '\0';
        size_t length = strcspn(at, *quote ? quote : "(),");
        const char *end = at + length;
        while (length && strchr(" \t\r\n", at[length - 1])) {
            length--;
        }
        if (*end != '(') {
            visit(search, use_of_part(search, TRP_USE_OF_TAG, whole.element, whole.attribute,
                                      (size_t)(at - text), length));
        }
        at = end + (*quote && *end);
    }
}

void trp_visit_text_use(const TrpUseSearch *search, TrpUse use, const TrpType *type) {
    const char *text = trp_use_text(&use), *field = type->ops_->field;
    while (type->kind != TRP_TYPE_STRING && use.length && strchr(" \t\r\n", text[use.length - 1])) {
        use.length--;
    }
    size_t spaces = type->kind != TRP_TYPE_STRING && use.length ? strspn(text, " \t\r\n") : 0;
    use.start += spaces;
    use.length -= spaces;
    use.type = type;
    use.kind = type->kind == TRP_TYPE_TAG    ? TRP_USE_OF_TAG
               : trp_text_is(field, "scene") ? TRP_USE_OF_SCENE
                                             : TRP_USE_OF_VALUE;
    if (type->kind == TRP_TYPE_CLASS) {
        visit_class(search, use);
    } else if (trp_text_is(field, "query")) {
        visit_query(search, use);
    } else {
        visit(search, use);
    }
}

/* ---- Structs and lists ---- */

TrpTypedPlace trp_visit_path_uses(const TrpUseSearch *search, TrpElement *element,
                                  const char *attribute, size_t start, TrpTypedPlace place) {
    const char *path = trp_element_get(element, attribute);
    while (search->wants_values && place.type && path && path[start]) {
        start += path[start] == '.';
        TrpUse use = use_of_part(search, TRP_USE_OF_STRUCT_MEMBER, element, attribute, start,
                                 strcspn(path + start, "."));
        use.type = place.type;
        use.property = trp_type_member(place.type, interned(search, &use));
        visit(search, use);
        place = (TrpTypedPlace){use.property ? use.property->type : NULL, use.property, place.type};
        start += use.length;
    }
    return place;
}

void trp_visit_value_uses(const TrpUseSearch *search, TrpElement *element, TrpTypedPlace place) {
    const TrpType *type = search->wants_values ? place.type : NULL;
    const char *text = type && trp_type_has_text(type) ? trp_element_get(element, "value") : NULL;
    if (text) {
        TrpUse use = use_of_part(search, TRP_USE_OF_VALUE, element, "value", 0, strlen(text));
        use.property = place.property;
        use.holder = place.holder;
        trp_visit_text_use(search, use, type);
    }
    for (TrpElement *child = type ? element->first_child : NULL; child; child = child->next) {
        const char *key = type->kind == TRP_TYPE_MAP ? trp_element_get(child, "key") : NULL;
        if (child->kind == TRP_XML_ITEM && key) {
            trp_visit_text_use(search,
                               use_of_part(search, TRP_USE_OF_VALUE, child, "key", 0, strlen(key)),
                               type->item->members[0]->type);
            trp_visit_value_uses(
                search, child,
                (TrpTypedPlace){type->item->members[1]->type, place.property, place.holder});
        } else if (child->kind == TRP_XML_ITEM && trp_type_has_items(type)) {
            trp_visit_value_uses(search, child,
                                 (TrpTypedPlace){type->item, place.property, place.holder});
        } else if (child->kind == TRP_XML_SET && type->kind == TRP_TYPE_STRUCT &&
                   trp_element_get(child, "name") && *trp_element_get(child, "name")) {
            trp_visit_value_uses(search, child,
                                 trp_visit_path_uses(search, child, "name", 0, place));
        }
    }
}

/* ---- Attributes that name a class, a type, a tag or a scene ---- */

/* Each name in a text such as "ref:Enemy[]". */
static void visit_type_names(const TrpUseSearch *search, TrpElement *element,
                             const TrpAttribute *attribute) {
    static const char marks[] = " :,<>[]{}()";
    const char *text = attribute->value;
    for (const char *at = text, *word = ""; *(at += strspn(at, marks));) {
        TrpUse use = use_of_part(search, TRP_USE_OF_TYPE, element, attribute->name,
                                 (size_t)(at - text), strcspn(at, marks));
        bool is_class = strncmp(word, "ref:", 4) == 0 || strncmp(word, "class:", 6) == 0;
        if (is_class) {
            visit_class(search, use);
        } else {
            use.type = trp_type_if_known(search->survey->editor, interned(search, &use));
            visit(search, use);
        }
        word = at;
        at += use.length;
    }
}

static void visit_attribute(const TrpUseSearch *search, TrpElement *element,
                            const TrpAttribute *attribute) {
    TrpAttributeKind kind = trp_attribute_kind(element->kind, attribute->name);
    TrpUse use = use_of_part(search, kind == TRP_HOLDS_SCENE ? TRP_USE_OF_SCENE : TRP_USE_OF_TAG,
                             element, attribute->name, 0, attribute->length);
    if (kind == TRP_HOLDS_CLASS) {
        visit_class(search, use);
    } else if (kind == TRP_HOLDS_TYPE) {
        visit_type_names(search, element, attribute);
    } else if (kind == TRP_HOLDS_TAG || kind == TRP_HOLDS_STATE || kind == TRP_HOLDS_SCENE) {
        visit(search, use);
    }
}

/* What an unknown element holds is another program's. */
void trp_visit_declaration_uses(const TrpUseSearch *search) {
    TrpElement *root = trp_document_root(search->survey->document);
    for (TrpElement *at = root; at;) {
        bool is_declaration =
            at->kind < TRP_XML_OTHER && at->kind != TRP_XML_SET && at->kind != TRP_XML_ITEM;
        for (size_t i = 0; is_declaration && i < at->attribute_count; i++) {
            visit_attribute(search, at, &at->attributes[i]);
        }
        if (at->kind == TRP_XML_VAR || at->kind == TRP_XML_PARAMETER) {
            const TrpType *type =
                trp_type_if_known(search->survey->editor, trp_element_get(at, "type"));
            trp_visit_value_uses(search, at, (TrpTypedPlace){type, NULL, NULL});
        }
        at = is_declaration ? trp_element_walk(at, root) : trp_element_after(at, root);
    }
}
