/* Editing a document's structure, so that loading it gives each object its parent and its turn. */
#include "project/tree_walk.h"
#include "project/tree_write.h"
#include "xml/tree.h"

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
    while (!part->element && part != part->group->parts) {
        part = &part->group->parts[trp_part_baked(part)->scope];
    }
    return part;
}

/* An <override> or a <remove>: inside its instance's element or, if `last`, at the very end. */
static TrpElement *add_edit(TrpTreeWriter *writer, TrpPart *part, const char *tag, bool last) {
    TrpPart *declarer = declarer_of(part);
    TrpElement *holder = declarer->element;
    if (last || declarer == part || !declarer->object) {
        holder = trp_document_root(writer->document);
        address_of(writer, part);
    } else {
        trp_buffer_truncate(&writer->text, 0);
        trp_baked_address(part->group->baked, trp_part_node(declarer), trp_part_node(part),
                          &writer->text);
    }
    TrpElement *edit = trp_element_add(writer->document, holder, tag,
                                       TRP_ATTRIBUTES("target", finish_text(writer)));
    writer->document->failed |=
        edit && !trp_part_note_edit(writer, part, (TrpEdit){.element = edit});
    return edit;
}

TrpElement *trp_part_around(TrpPart *part) {
    if (part->element || part->edits) {
        return part->element ? part->element : part->edits->element;
    }
    const TrpPart *declarer = declarer_of(part);
    return declarer->object ? declarer->element : part->group->parts->element;
}

TrpElement *trp_part_holder(TrpTreeWriter *writer, TrpPart *part) {
    if (part->element) {
        return part->element;
    }
    return part->edits ? part->edits->element : add_edit(writer, part, "override", false);
}

static void place_in(TrpTreeWriter *writer, TrpPart *part, TrpElement *holder) {
    const TrpClass *cls = part->object->kind_->cls;
    if (!trp_part_is_new(part)) {
        trp_move_with_comment(writer->document, part->element, holder, NULL);
    } else if (cls->settings.attached_in_c) {
        writer->document->failed = !trp_error(
            trp_world_log(writer->world), TRP_FORBIDDEN, TRP_NOWHERE,
            "only C code may attach a %s, so a file cannot hold it; destroy it first, or "
            "write a save game",
            cls->name);
    } else {
        const char *name = trp_name(part->object), *usual = trp_part_baked(part)->name;
        bool named = strcmp(name, usual ? usual : "") != 0;
        part->element = trp_tag_add_known(writer->document, holder,
                                          cls->is_actor ? TRP_XML_ACTOR : TRP_XML_COMPONENT,
                                          part->group->id, named ? name : NULL, cls->name);
    }
}

/* The part of the sibling at that place, or of the next that is not left out. */
static TrpPart *part_from(const TrpTreeWriter *writer, uint32_t place) {
    for (; place; place = trp_object_at(writer->world, place)->next_) {
        TrpPart *part = trp_part_at(writer, place);
        if (part) {
            return part;
        }
    }
    return NULL;
}

static bool lies_in(const TrpPart *part, const TrpPart *parent) {
    return part->element && !part->is_loose && part->element->parent == parent->element;
}

/* Siblings that the document already gives this parent, in this order, can stay as they are. Once
 * elements move, though, a turn that depends on where an outer element lies is not to be trusted,
 * unless that element is anchored. */
static TrpPart *first_misplaced(const TrpTreeWriter *writer, const TrpPart *parent, uint32_t first,
                                bool trusts_nested) {
    TrpPart *part = part_from(writer, first);
    for (const TrpPart *before = parent;
         part && part->group == parent->group && part > before &&
         trp_part_baked(part)->parent == trp_part_node(parent) &&
         (trusts_nested || !part->is_nested || (parent->is_anchored && lies_in(part, parent))) &&
         !(writer->restructures && part->is_loose);
         part = part_from(writer, part->object->next_)) {
        before = part;
    }
    return part;
}

static bool is_inside(const TrpElement *element, const TrpElement *outer) {
    while (element && element != outer) {
        element = element->parent;
    }
    return element != NULL;
}

/* Whether one element can hold all the parent's children that the document places. */
static bool can_nest(const TrpTreeWriter *writer, TrpPart *parent, const TrpPart *misplaced) {
    const TrpElement *around = parent->nest ? parent->nest : declarer_of(parent)->element;
    bool can = !parent->is_scattered;
    for (; can && misplaced; misplaced = part_from(writer, misplaced->object->next_)) {
        can = trp_part_is_new(misplaced) ||
              (misplaced->element && !is_inside(around, misplaced->element));
    }
    return can;
}

/* The misplaced follow the rest, in the order of the elements that place them. Where one element
 * cannot hold them, each goes at the end of the document, after all that could matter. */
static void place_siblings(TrpTreeWriter *writer, TrpPart *parent, uint32_t first) {
    bool is_fragile = writer->restructures && parent->is_scattered;
    TrpPart *part = first_misplaced(writer, parent, first, !is_fragile);
    TrpElement *holder = NULL, *root = trp_document_root(writer->document);
    if (part && can_nest(writer, parent, part)) {
        holder = parent->nest ? parent->nest : trp_part_holder(writer, parent);
    } else if (part) {
        part = first_misplaced(writer, parent, first, false);
    }
    for (; part && !writer->document->failed; part = part_from(writer, part->object->next_)) {
        part->was_placed = true;
        for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
            trp_element_set(writer->document, edit->element, "parent", NULL);
        }
        if (!part->element && !trp_part_is_new(part)) {
            TrpElement *move = add_edit(writer, part, "override", true);
            trp_element_set(writer->document, move, "parent", address_of(writer, parent));
            holder = NULL;
            continue;
        }
        if (!holder) {
            holder = parent->element == root ? root : add_edit(writer, parent, "override", true);
        }
        place_in(writer, part, holder);
    }
}

static bool has_misplaced_elements(const TrpTreeWriter *writer, const TrpPart *parent,
                                   uint32_t first) {
    const TrpPart *part = first_misplaced(writer, parent, first, true);
    while (part && trp_part_is_new(part)) {
        part = part_from(writer, part->object->next_);
    }
    return part != NULL;
}

static bool must_restructure(const TrpTreeWriter *writer) {
    const TrpGroup *own = writer->groups;
    for (const TrpPart *part = own->parts; part < own->parts + own->baked->count; part++) {
        if (!part->object) {
            return true;
        }
    }
    bool found = false;
    for (uint32_t i = 0; !writer->is_blank && !found && i < writer->in_order.count; i++) {
        const TrpPart *part = writer->in_order.items[i];
        const TrpActor *actor = trp_cast(TrpActor, part->object);
        found = actor && (has_misplaced_elements(writer, part, actor->first_component_) ||
                          has_misplaced_elements(writer, part, actor->first_child_));
    }
    return found;
}

/* An edit is safe in the element of a live actor, which is where its target starts from. Anywhere
 * else it could be lost or misread, so it moves to the top, with its whole address. */
static void secure_edits(TrpTreeWriter *writer) {
    TrpElement *root = trp_document_root(writer->document);
    const TrpGroup *own = writer->groups;
    for (const TrpPart *part = own->parts; part < own->parts + own->baked->nodes.count; part++) {
        for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
            if (!edit->around || !trp_is_a(TrpActor, edit->around->object)) {
                trp_element_set(writer->document, edit->element, "target",
                                address_of(writer, part));
                trp_element_move(writer->document, edit->element, root, NULL);
            }
        }
    }
}

/* A part that is gone loses its edits and its element. If the document would still give it, or has
 * to go on declaring it for the sake of a survivor, it gets a <remove>. */
static bool drop_part(TrpTreeWriter *writer, TrpPart *part) {
    const TrpBakedNode *node = trp_part_baked(part);
    bool stays_declared = declarer_of(part)->has_survivor;
    bool was_present = trp_part_node(part) < part->group->baked->count;
    if (!was_present && is_inside(declarer_of(part)->element, writer->document->top)) {
        return true;
    }
    bool may_come_back = part->element || part->group->parts[node->parent].object;
    for (const TrpEdit *edit = part->edits; edit; edit = edit->next) {
        may_come_back |= trp_element_get(edit->element, "parent") != NULL;
        trp_detach_with_comment(edit->element);
    }
    if (part->element) {
        trp_detach_with_comment(part->element);
    }
    if (!stays_declared || !may_come_back) {
        return true;
    }
    if (node->declared_in_c) {
        return trp_error(trp_world_log(writer->world), TRP_FORBIDDEN, TRP_NOWHERE,
                         "'%s' is declared in C and was destroyed, which a file cannot say; "
                         "disable it instead, or write a save game",
                         address_of(writer, part));
    }
    if (part->element) {
        part->element = trp_element_add(
            writer->document, trp_document_root(writer->document), part->element->name,
            TRP_ATTRIBUTES("id", node->id, "class", trp_element_get(part->element, "class")));
    }
    return !writer->document->failed && add_edit(writer, part, "remove", false);
}

static bool drop_missing(TrpTreeWriter *writer) {
    bool done = true;
    for (TrpGroup *group = writer->groups; group; group = group->next) {
        bool may_lack = group->id || writer->restructures;
        for (uint32_t node = 1; done && may_lack && node < group->baked->nodes.count; node++) {
            done = group->parts[node].object || drop_part(writer, &group->parts[node]);
        }
    }
    return done;
}

/* Once its parent's children have been placed. */
static bool is_anchored(const TrpTreeWriter *writer, const TrpPart *part) {
    if (part->was_placed || part->object == writer->root) {
        return !part->was_placed;
    }
    const TrpPart *parent = trp_part_at(writer, part->object->parent_);
    return parent && parent->is_anchored && lies_in(part, parent);
}

bool trp_tree_place(TrpTreeWriter *writer) {
    writer->restructures = must_restructure(writer);
    if (writer->restructures) {
        secure_edits(writer);
    }
    TRP_EACH_ITEM (part, writer->in_order) {
        trp_tree_look_ahead(writer, (uint32_t)(part - writer->in_order.items));
        const TrpActor *actor = trp_cast(TrpActor, (*part)->object);
        declarer_of(*part)->has_survivor = true;
        if (actor && !writer->document->failed) {
            (*part)->is_anchored = is_anchored(writer, *part);
            place_siblings(writer, *part, actor->first_component_);
            place_siblings(writer, *part, actor->first_child_);
        }
    }
    return !writer->document->failed && drop_missing(writer);
}

void trp_tree_tidy(const TrpTreeWriter *writer) {
    TRP_EACH_ITEM (part, writer->in_order) {
        for (const TrpEdit *edit = (*part)->edits; edit; edit = edit->next) {
            if (!edit->was_empty && edit->element->attribute_count == 1 &&
                !edit->element->first_child) {
                trp_detach_with_comment(edit->element);
            }
        }
    }
}
