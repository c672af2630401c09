/* Editing a document's structure, so that loading it gives each object its parent and its turn. */
#include "document/project/tree_walk.h"
#include "document/project/tree_write.h"

static const char *finish_text(TrpTreeWriter *writer) {
    if (writer->text.failed && !writer->document->failed) {
        writer->document->failed = !trp_out_of_memory(trp_world_log(writer->world));
    }
    return trp_buffer_text(&writer->text);
}

static const char *address_of(TrpTreeWriter *writer, const TrpPart *part) {
    trp_buffer_truncate(&writer->text, 0);
    trp_part_address(part, &writer->text);
    return finish_text(writer);
}

/* The part whose element brings this one in: itself, or the instance that it comes with. */
static TrpPart *declarer_of(TrpPart *part) {
    while (!part->element) {
        part = &part->group->parts[trp_part_baked(part)->scope];
    }
    return part;
}

/* An <override> or a <remove>: inside its instance's element or, if `last`, at the very end. */
static TrpElement *add_edit(TrpTreeWriter *writer, TrpPart *part, const char *tag, bool last) {
    TrpPart *declarer = declarer_of(part);
    TrpElement *holder = declarer->element;
    if (last || declarer == part) {
        holder = trp_document_root(writer->document);
        address_of(writer, part);
    } else {
        trp_buffer_truncate(&writer->text, 0);
        trp_baked_address(part->group->baked, trp_part_node(declarer), trp_part_node(part),
                          &writer->text);
    }
    TrpElement *edit = trp_element_add(writer->document, holder, tag,
                                       TRP_ATTRIBUTES("target", finish_text(writer)));
    writer->document->failed |= !trp_part_note_edit(writer, part, edit);
    return edit;
}

TrpElement *trp_part_holder(TrpTreeWriter *writer, TrpPart *part) {
    if (part->element) {
        return part->element;
    }
    return part->edits ? part->edits->element : add_edit(writer, part, "override", false);
}

/* An edit that holds nothing any more goes. */
static void forget_moves(TrpTreeWriter *writer, TrpPart *part) {
    for (TrpEdit **link = &part->edits; *link;) {
        TrpElement *element = (*link)->element;
        bool moves = trp_element_get(element, "parent") != NULL;
        trp_element_set(writer->document, element, "parent", NULL);
        if (moves && element->attribute_count == 1 && !element->first_child) {
            trp_element_detach(element);
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
}

static bool is_new(const TrpPart *part) {
    return part->group->id && part == part->group->parts;
}

/* A comment at the end of an element's line goes with it. */
static TrpElement *comment_after(const TrpElement *element) {
    return element->next && element->next->ends_line ? element->next : NULL;
}

static void place_in(TrpTreeWriter *writer, TrpPart *part, TrpElement *holder) {
    const TrpClass *cls = part->object->kind_->cls;
    if (!is_new(part)) {
        TrpElement *comment = comment_after(part->element);
        trp_element_move(writer->document, part->element, holder, NULL);
        if (comment) {
            trp_element_move(writer->document, comment, holder, NULL);
        }
    } else if (cls->settings.attached_in_c) {
        writer->document->failed = !trp_error(
            trp_world_log(writer->world), TRP_FORBIDDEN, TRP_NOWHERE,
            "only C code may attach a %s, so a file cannot hold it; destroy it first, or "
            "write a save game",
            cls->name);
    } else {
        const char *name = trp_name(part->object), *usual = trp_part_baked(part)->name;
        bool named = strcmp(name, usual ? usual : "") != 0;
        part->element = trp_element_add(
            writer->document, holder, cls->is_actor ? "actor" : "component",
            TRP_ATTRIBUTES("id", part->group->id, "name", named ? name : NULL, "class", cls->name));
    }
}

static TrpPart *part_at(const TrpTreeWriter *writer, uint32_t place) {
    return place ? trp_map_pointer(&writer->part_of, place) : NULL;
}

/* Siblings that the document already gives this parent, in this order, stay as they are. */
static TrpPart *first_misplaced(const TrpTreeWriter *writer, const TrpPart *parent,
                                uint32_t first) {
    TrpPart *part = part_at(writer, first);
    for (const TrpPart *before = parent; part && part->group == parent->group && part > before &&
                                         trp_part_baked(part)->parent == trp_part_node(parent);
         part = part_at(writer, part->object->next_)) {
        before = part;
    }
    return part;
}

/* The others follow, in the order of their elements. That is simple where the parent's own element
 * can hold them all. Otherwise each goes at the end of the document, after all that could matter.
 */
static void place_siblings(TrpTreeWriter *writer, TrpPart *parent, uint32_t first) {
    TrpPart *misplaced = first_misplaced(writer, parent, first);
    bool at_end = parent->is_scattered || writer->nests_loosely;
    for (TrpPart *part = misplaced; part && !at_end; part = part_at(writer, part->object->next_)) {
        at_end = !part->element && !is_new(part);
    }
    TrpElement *holder = NULL;
    for (TrpPart *part = misplaced; part && !writer->document->failed;
         part = part_at(writer, part->object->next_)) {
        forget_moves(writer, part);
        if (!part->element && !is_new(part)) {
            TrpElement *move = add_edit(writer, part, "override", true);
            trp_element_set(writer->document, move, "parent", address_of(writer, parent));
            holder = NULL;
            continue;
        }
        if (!holder) {
            bool is_root = parent == writer->groups->parts;
            holder = !parent->element && !at_end ? add_edit(writer, parent, "override", false)
                     : at_end && !is_root        ? add_edit(writer, parent, "override", true)
                                                 : parent->element;
        }
        place_in(writer, part, holder);
    }
}

/* Marks the elements that something live still needs: its own, its instance's, and all around. */
static bool mark_needed(TrpTreeWriter *writer, TrpMap *needed, const TrpElement *element) {
    for (; element && !trp_map_find(needed, trp_pointer_key(element)); element = element->parent) {
        if (!trp_map_add(&writer->arena.allocator, needed, trp_pointer_key(element))) {
            return trp_out_of_memory(trp_world_log(writer->world));
        }
    }
    return true;
}

static bool mark_all_needed(TrpTreeWriter *writer, TrpMap *needed) {
    bool done = true;
    TRP_EACH_ITEM (part, writer->in_order) {
        done = done && mark_needed(writer, needed, declarer_of(*part)->element);
        for (const TrpEdit *edit = (*part)->edits; edit; edit = edit->next) {
            done = done && mark_needed(writer, needed, edit->element);
        }
    }
    return done;
}

static bool is_needed(const TrpMap *needed, const TrpElement *element) {
    return trp_map_find(needed, trp_pointer_key(element)) != NULL;
}

static void detach(TrpElement *element) {
    TrpElement *comment = comment_after(element);
    trp_element_detach(element);
    if (comment) {
        trp_element_detach(comment);
    }
}

/* A part that is gone loses its edits, and its own element unless something live needs that. If
 * the document would still give it, it gets a <remove>. */
static bool drop_part(TrpTreeWriter *writer, TrpPart *part, const TrpMap *needed) {
    const TrpBakedNode *node = trp_part_baked(part);
    TrpPart *declarer = declarer_of(part), *parent = &part->group->parts[node->parent];
    bool was_moved = false, stays_declared = is_needed(needed, declarer->element);
    for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
        was_moved |= trp_element_get(edit->element, "parent") != NULL;
        trp_element_set(writer->document, edit->element, "parent", NULL);
        if (!is_needed(needed, edit->element)) {
            detach(edit->element);
        }
    }
    if (!stays_declared && declarer == part) {
        detach(part->element);
    }
    if (!stays_declared ||
        !(parent->object || was_moved || !is_needed(needed, declarer_of(parent)->element))) {
        return true;
    }
    if (node->declared_in_c) {
        return trp_error(
            trp_world_log(writer->world), TRP_FORBIDDEN, TRP_NOWHERE,
            "'%s' is declared in C and was destroyed, which a file cannot say; disable "
            "it instead, or write a save game",
            address_of(writer, part));
    }
    return add_edit(writer, part, "remove", false) != NULL;
}

/* A node that was removed before has an edit that would name nothing once its instance goes. */
static void drop_stale_edits(TrpPart *part, const TrpMap *needed) {
    for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
        if (!is_needed(needed, declarer_of(part)->element) && !is_needed(needed, edit->element)) {
            detach(edit->element);
        }
    }
}

static bool drop_missing(TrpTreeWriter *writer) {
    size_t expected = 0;
    for (const TrpGroup *group = writer->groups; group; group = group->next) {
        expected += group->baked->count;
    }
    TrpMap needed = {0};
    bool all_there = expected == writer->in_order.count;
    bool done = all_there || mark_all_needed(writer, &needed);
    for (TrpGroup *group = writer->groups; !all_there && group; group = group->next) {
        for (uint32_t node = 1; done && node < group->baked->nodes.count; node++) {
            if (node >= group->baked->count) {
                drop_stale_edits(&group->parts[node], &needed);
            } else if (!group->parts[node].object) {
                done = drop_part(writer, &group->parts[node], &needed);
            }
        }
    }
    trp_map_free(&writer->arena.allocator, &needed);
    return done;
}

bool trp_tree_place(TrpTreeWriter *writer) {
    TRP_EACH_ITEM (part, writer->in_order) {
        const TrpActor *actor = trp_cast(TrpActor, (*part)->object);
        if (actor && !writer->document->failed) {
            place_siblings(writer, *part, actor->first_component_);
            place_siblings(writer, *part, actor->first_child_);
        }
    }
    return !writer->document->failed && drop_missing(writer) && !writer->document->failed;
}
