/* Keeping the wires and values of a `format` node when its text changes. */
#include "remote/refactor/members.h"

#include "graph/compiler/node.h"

typedef struct Placeholders {
    const char *names[TRP_MOST_PINS];
    size_t count, unmatched;
} Placeholders;

static void list_placeholders(const TrpNodeView *node, Placeholders *list) {
    list->count = 0;
    for (const TrpPinView *pin = node->pins; pin < node->pins + node->pin_count; pin++) {
        if (!pin->is_output && pin->kind == TRP_PIN_TEXT) {
            list->names[list->count++] = pin->name;
        }
    }
    list->unmatched = list->count;
}

/* Those that both texts have become NULL. */
static void strike_out_common(Placeholders *before, Placeholders *after) {
    for (size_t i = 0; i < before->count; i++) {
        for (size_t j = 0; before->names[i] && j < after->count; j++) {
            if (trp_text_is(before->names[i], after->names[j])) {
                before->names[i] = after->names[j] = NULL;
                before->unmatched--;
                after->unmatched--;
            }
        }
    }
}

/* If as many names came as went, they pair off in order. Otherwise a name is taken to be renamed
 * only to the new one in its position. NULL if it was removed. */
static const char *successor_of(const Placeholders *before, const Placeholders *after,
                                size_t index) {
    if (before->unmatched != after->unmatched) {
        return index < after->count ? after->names[index] : NULL;
    }
    size_t rank = 0;
    for (size_t i = 0; i < index; i++) {
        rank += before->names[i] != NULL;
    }
    for (size_t i = 0; i < after->count; i++) {
        if (after->names[i] && rank-- == 0) {
            return after->names[i];
        }
    }
    return NULL;
}

static bool follow(TrpNotes *notes, TrpUse use, const Placeholders *before,
                   const Placeholders *after) {
    const char *name = trp_element_get(use.element, use.attribute);
    for (size_t i = 0; name && i < before->count; i++) {
        if (trp_text_is(before->names[i], name + use.start)) {
            const char *successor = successor_of(before, after, i);
            use.length = strlen(before->names[i]);
            return successor ? trp_use_respell(notes->editor, &use, successor)
                             : trp_drop_pin_use(notes, &use);
        }
    }
    return true;
}

bool trp_follow_placeholders(TrpNotes *notes, TrpEditorFile *file, TrpElement *node,
                             const TrpNodeView *old_view, const TrpNodeView *new_view) {
    Placeholders before, after;
    list_placeholders(old_view, &before);
    list_placeholders(new_view, &after);
    strike_out_common(&before, &after);
    bool done = true;
    for (TrpElement *at = node->first_child, *next; done && at; at = next) {
        next = trp_element_skip_to_tag(at->next);
        done = follow(notes, (TrpUse){.file = file, at, "name"}, &before, &after);
    }
    size_t length = strlen(old_view->id);
    for (TrpElement *at = node->parent->first_child, *next; done && at; at = next) {
        const char *to = at->kind == TRP_XML_WIRE ? trp_element_get(at, "to") : NULL;
        next = trp_element_skip_to_tag(at->next);
        if (to && strncmp(to, old_view->id, length) == 0 && to[length] == '.') {
            done = follow(notes, (TrpUse){.file = file, at, "to", length + 1}, &before, &after);
        }
    }
    return done;
}
