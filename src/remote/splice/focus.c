#include "remote/splice/focus.h"

#include "remote/refactor/addresses.h"
#include "remote/text.h"

enum { ALWAYS_SMALL = 256 }; /* objects */

static const TrpAllocator *allocator_of(const TrpFocus *focus) {
    return &focus->index->editor->io.allocator;
}

static bool check_memory(TrpFocus *focus, bool is_fine) {
    focus->failed |= !is_fine && !trp_editor_ran_out(focus->index->editor);
    return is_fine;
}

TrpFocus trp_focus_start(TrpSceneIndex *index) {
    TrpFocus focus = {index, .failed = !index};
    trp_focus_add(&focus, ".", TRP_ITS_STRUCTURE);
    return focus;
}

void trp_focus_free(TrpFocus *focus) {
    if (focus->index) {
        trp_list_free(allocator_of(focus), &focus->objects);
        trp_list_free(allocator_of(focus), &focus->shown);
        trp_list_free(allocator_of(focus), &focus->waiting);
        trp_map_free(allocator_of(focus), &focus->object_numbers);
        trp_map_free(allocator_of(focus), &focus->shown_numbers);
    }
}

const TrpFocused *trp_focus_find(const TrpFocus *focus, const char *address) {
    const TrpMapEntry *entry = trp_map_find(&focus->object_numbers, trp_first_id_key(address));
    return entry ? &focus->objects.items[entry->number - 1] : NULL;
}

TrpShown *trp_focus_shown(const TrpFocus *focus, const TrpElement *element) {
    const TrpMapEntry *entry = trp_map_find(&focus->shown_numbers, trp_pointer_key(element));
    return entry ? &focus->shown.items[entry->number - 1] : NULL;
}

void trp_focus_add(TrpFocus *focus, const char *address, unsigned wants) {
    if (focus->failed || !address) {
        return;
    }
    const TrpAllocator *allocator = allocator_of(focus);
    uint64_t key = trp_first_id_key(address);
    if (!trp_map_find(&focus->object_numbers, key) &&
        !check_memory(
            focus,
            trp_list_push(allocator, &focus->objects, ((TrpFocused){.id = address})) &&
                trp_map_set_number(allocator, &focus->object_numbers, key, focus->objects.count))) {
        return;
    }
    uint32_t number = (uint32_t)trp_map_find(&focus->object_numbers, key)->number - 1;
    TrpFocused *object = &focus->objects.items[number];
    if (!trp_wants(object->wants, wants) && !object->is_waiting) {
        object->is_waiting = check_memory(focus, trp_list_push(allocator, &focus->waiting, number));
    }
    object->wants |= wants;
    focus->failed |= focus->objects.count > focus->index->declaration_count / 2 + ALWAYS_SMALL;
}

/* ---- Showing elements ---- */

/* False if it was shown already. */
static bool show_alone(TrpFocus *focus, TrpElement *element) {
    if (focus->failed || trp_focus_shown(focus, element)) {
        return false;
    }
    TrpShown *shown = trp_list_add(allocator_of(focus), &focus->shown);
    if (shown) {
        *shown = (TrpShown){element, .subject = trp_subject_id(element)};
    }
    return check_memory(focus,
                        shown && trp_map_set_number(allocator_of(focus), &focus->shown_numbers,
                                                    trp_pointer_key(element), focus->shown.count));
}

static void count_child(TrpFocus *focus, TrpElement *child) {
    TrpShown *holder = focus->failed ? NULL : trp_focus_shown(focus, child->parent);
    if (holder) {
        holder->one_child = child;
        holder->child_count++;
    }
}

/* With all that it lies in, and the comment on each one's line, which goes wherever that goes. */
static void show(TrpFocus *focus, TrpElement *element) {
    for (bool is_new = show_alone(focus, element); is_new && element->kind != TRP_XML_SCENE;
         element = element->parent) {
        is_new = show_alone(focus, element->parent);
        count_child(focus, element);
        if (element->next && element->next->ends_line && show_alone(focus, element->next)) {
            count_child(focus, element->next);
        }
        trp_focus_add(focus, trp_subject_id(element->parent), TRP_ITS_STRUCTURE);
    }
}

static const char *new_parent(const TrpElement *edit) {
    return edit->kind == TRP_XML_OVERRIDE ? trp_element_get(edit, "parent") : NULL;
}

/* Whether an edit is about a declared object itself, and not about one of its parts. */
static bool is_about_whole(const TrpElement *edit) {
    const char *target = trp_element_get(edit, "target");
    return trp_enclosing_actor(edit) ? trp_text_is(target, ".") : target && !strchr(target, '/');
}

static bool may_be_elsewhere(const TrpFocus *focus, const char *id) {
    TRP_EACH_MENTION(each, focus->index, TRP_EDITS, id) {
        if ((each->element->kind == TRP_XML_REMOVE || new_parent(each->element)) &&
            is_about_whole(each->element)) {
            return true;
        }
    }
    return false;
}

/* The nearest actor, from this sibling backwards, that stands where it is declared. */
static void add_last_actor(TrpFocus *focus, const TrpElement *element) {
    for (bool goes_on = true; goes_on && element; element = element->previous) {
        const char *id = element->kind == TRP_XML_ACTOR ? trp_element_get(element, "id") : NULL;
        goes_on = !id || may_be_elsewhere(focus, id);
        trp_focus_add(focus, id, goes_on ? TRP_ITS_STRUCTURE : TRP_ITS_PLACE);
    }
}

/* Several elements may hold one parent's children, even one inside another. Each shows its last
 * actor, so the sibling before is one of those, or is just before something around this element. */
static void add_turn(TrpFocus *focus, const TrpElement *element) {
    for (; element->kind != TRP_XML_SCENE; element = element->parent) {
        add_last_actor(focus, element->previous);
    }
}

static void show_value(TrpFocus *focus, TrpElement *value) {
    show(focus, value);
    for (const TrpElement *at = value; at; at = trp_element_walk(at, value)) {
        trp_focus_add(focus, trp_address_attribute(at) ? trp_element_get(at, "ref") : NULL,
                      TRP_ITS_STRUCTURE);
    }
}

static bool sets_transform(const TrpElement *element) {
    const char *name = element->kind == TRP_XML_SET ? trp_element_get(element, "name") : NULL;
    return name && trp_names_include("position rotation scale", name);
}

/* `below` is what is wanted of the objects in it, or 0. */
static void show_contents(TrpFocus *focus, TrpElement *holder, unsigned wants, unsigned below) {
    add_last_actor(focus, holder->last_child);
    bool is_bare_root = holder->kind == TRP_XML_SCENE && wants == TRP_ITS_STRUCTURE;
    for (TrpElement *at = is_bare_root ? NULL : holder->first_child; at && !focus->failed;
         at = at->next) {
        trp_element_look_ahead(at);
        if (at->kind == TRP_XML_ACTOR) {
            unsigned own = below | (wants & TRP_ITS_CHILDREN ? TRP_ITS_STRUCTURE : 0);
            trp_focus_add(focus, own ? trp_subject_id(at) : NULL, own);
        } else if (at->kind == TRP_XML_COMPONENT) {
            trp_focus_add(focus, trp_subject_id(at), TRP_ITS_STRUCTURE | below);
        } else if (trp_is_edit(at)) {
            trp_focus_add(focus, trp_subject_id(at), TRP_ITS_STRUCTURE | (below & TRP_ITS_TURN));
        } else if (trp_wants(wants, TRP_ITS_VALUES) || sets_transform(at)) {
            show_value(focus, at);
        }
    }
}

static unsigned wants_below(unsigned wants, bool is_of_whole) {
    return wants & (is_of_whole ? TRP_BELOW_ITSELF : TRP_BELOW_ITS_PARTS) ? wants | TRP_ALL_BELOW
                                                                          : 0;
}

static void show_declaration(TrpFocus *focus, TrpElement *declaration, unsigned wants) {
    show(focus, declaration);
    if (trp_wants(wants, TRP_ITS_STRUCTURE)) {
        show_contents(focus, declaration, wants, wants_below(wants, true));
    }
    if (trp_wants(wants, TRP_ITS_TURN)) {
        add_turn(focus, declaration);
    }
}

static void show_edit(TrpFocus *focus, TrpElement *edit, unsigned wants) {
    show(focus, edit);
    if (edit->kind == TRP_XML_OVERRIDE) {
        show_contents(focus, edit, wants, wants_below(wants, is_about_whole(edit)));
    }
    trp_focus_add(focus, new_parent(edit), TRP_ITS_STRUCTURE);
    if (new_parent(edit) && trp_wants(wants, TRP_ITS_TURN)) {
        add_turn(focus, edit);
    }
}

static void show_object(TrpFocus *focus, const char *id, unsigned wants) {
    const TrpSceneIndex *index = focus->index;
    if (strcmp(id, ".") == 0) {
        show_declaration(focus, trp_document_root(index->document), wants);
    }
    TRP_EACH_MENTION(each, index, TRP_DECLARES, id) {
        show_declaration(focus, each->element, wants);
    }
    if (!trp_wants(wants, TRP_ITS_STRUCTURE)) {
        return;
    }
    TRP_EACH_MENTION(each, index, TRP_EDITS, id) {
        show_edit(focus, each->element, wants);
    }
    TRP_EACH_MENTION(each, index, TRP_MOVES_UNDER, id) {
        unsigned below = wants_below(wants, !strchr(new_parent(each->element), '/'));
        below &= is_about_whole(each->element) ? ~0u : ~(unsigned)TRP_BELOW_ITSELF;
        trp_focus_add(focus, trp_subject_id(each->element), TRP_ITS_STRUCTURE | below);
    }
    if (wants & TRP_ITS_REFERRERS) {
        TRP_EACH_MENTION(each, index, TRP_REFERS_TO, id) {
            trp_focus_add(focus, trp_subject_id(each->element), TRP_ITS_VALUES);
        }
    }
}

bool trp_focus_complete(TrpFocus *focus) {
    while (!focus->failed && focus->waiting.count) {
        TrpFocused *object = &focus->objects.items[focus->waiting.items[--focus->waiting.count]];
        object->is_waiting = false;
        show_object(focus, object->id, object->wants);
    }
    return !focus->failed;
}

/* ---- What an element carries ---- */

static bool holds_objects(const TrpElement *element) {
    const TrpElement *child = element->first_child;
    while (child && !trp_declares_node(child)) {
        child = child->next;
    }
    return child != NULL;
}

/* Whether an element outside the declaration gives it or its parts a child. */
static bool is_given_children(const TrpSceneIndex *index, const char *id) {
    TRP_EACH_MENTION(each, index, TRP_EDITS, id) {
        if (!trp_enclosing_actor(each->element) && holds_objects(each->element)) {
            return true;
        }
    }
    return trp_mention_next(index, TRP_MOVES_UNDER, id, NULL) != NULL;
}

/* Siblings come in the order of the elements that place them. That can change where some of those
 * lie in the declaration and others do not. */
void trp_focus_add_carried(TrpFocus *focus, const TrpElement *declaration, unsigned wants) {
    for (const TrpElement *at = declaration; at && !focus->failed;
         at = trp_tree_next(at, declaration)) {
        const char *id = trp_holds_node(at) ? trp_subject_id(at) : NULL;
        if (id &&
            (trp_declares_node(at) ? is_given_children(focus->index, id) : !!new_parent(at))) {
            trp_focus_add(focus, id, wants | TRP_ALL_BELOW);
        }
    }
}
