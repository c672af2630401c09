#include "remote/refactor/addresses.h"

const char *trp_address_attribute(const TrpElement *element) {
    bool holds_value = element->kind == TRP_XML_SET || element->kind == TRP_XML_ITEM ||
                       element->kind == TRP_XML_VAR;
    const char *name = holds_value ? "ref" : element->kind == TRP_XML_OVERRIDE ? "parent" : NULL;
    const char *address = name ? trp_element_get(element, name) : NULL;
    return address && *address ? name : NULL;
}

const TrpElement *trp_enclosing_actor(const TrpElement *element) {
    do {
        element = element->parent;
    } while (element && element->kind != TRP_XML_ACTOR);
    return element;
}

void trp_address_extend(TrpBuffer *address, const char *rest) {
    if (rest && *rest && strcmp(rest, ".") != 0) {
        trp_buffer_append(address, "/", address->length != 0);
        trp_buffer_append_text(address, rest);
    }
}

/* Moves `*element` out to the one that names its subject, and gives the declaration at which that
 * subject's address starts. Either may be NULL. */
static const TrpElement *find_subject(const TrpElement **element) {
    while (*element && !trp_declares_node(*element) && !trp_is_edit(*element)) {
        *element = (*element)->parent;
    }
    return !*element || trp_declares_node(*element) ? *element : trp_enclosing_actor(*element);
}

const char *trp_subject_id(const TrpElement *element) {
    const TrpElement *declaration = find_subject(&element);
    const char *id = declaration ? trp_element_get(declaration, "id")
                     : element   ? trp_element_get(element, "target")
                                 : NULL;
    return id ? id : ".";
}

void trp_subject_address(const TrpElement *element, TrpBuffer *address) {
    const TrpElement *declaration = find_subject(&element);
    trp_address_extend(address, declaration ? trp_element_get(declaration, "id") : NULL);
    trp_address_extend(address, element != declaration ? trp_element_get(element, "target") : NULL);
    trp_buffer_append(address, ".", !address->length);
}

TrpReached trp_address_follow(const TrpBaked *baked, const char *address) {
    TrpReached reached = {strcmp(address, ".") == 0 ? 0 : TRP_NO_NODE, ""};
    uint32_t node = 0;
    for (const char *at = address; node != TRP_NO_NODE && *at; at += *at == '/') {
        size_t length = strcspn(at, "/");
        node = trp_baked_part(baked, node, at, length);
        at += length;
        reached = node < baked->count ? (TrpReached){node, at} : reached;
    }
    return reached;
}

void trp_redirect_addresses(TrpDocument *document, TrpElement *within, TrpRedirect *redirect,
                            void *user) {
    for (TrpElement *at = within, *next; at; at = next) {
        const char *attribute = trp_address_attribute(at);
        const char *address = attribute ? trp_element_get(at, attribute) : NULL;
        const char *wanted = address ? redirect(user, address) : NULL;
        bool is_cleared = address && !wanted;
        next = trp_element_walk(at, within);
        if (is_cleared && at->kind == TRP_XML_ITEM && trp_element_get(at, "value")) {
            next = trp_element_after(at, within);
            trp_element_detach(at);
        } else if (address && (is_cleared || strcmp(wanted, address) != 0)) {
            trp_element_set(document, at, attribute, wanted);
            if (is_cleared && at->kind != TRP_XML_OVERRIDE) {
                trp_element_set(document, at, "value", "");
            }
        }
    }
}

TrpElement *trp_markup_copy(TrpDocument *document, TrpElement *parent, const TrpElement *source,
                            bool is_deep) {
    TrpElement alone = *source;
    alone.first_child = alone.last_child = NULL;
    TrpElement *copy = parent ? trp_element_add_copy(document, parent, is_deep ? source : &alone)
                              : trp_element_copy(document, is_deep ? source : &alone);
    for (TrpElement *at = copy; at; at = trp_element_walk(at, copy)) {
        at->line = at->column = 0;
    }
    return copy;
}
