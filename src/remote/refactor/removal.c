/* Saying what deleting some objects does to the references to them. */
#include "remote/refactor/trees.h"

#include "remote/refactor/addresses.h"
#include "remote/refactor/survey.h"

static uint32_t node_of(const TrpRemoval *removal, const TrpObject *object) {
    const TrpPart *part = object ? trp_part_of(&removal->stage->tree, object) : NULL;
    return part ? trp_part_node(part) : 0;
}

bool trp_removal_takes(const TrpRemoval *removal, const TrpObject *object) {
    return removal->is_deleted[node_of(removal, object)];
}

typedef struct Referrer {
    TrpRemoval *removal;
    const TrpObject *object;
    const TrpProperty *property;
} Referrer;

/* Its label, if it has one, and its address. */
static void describe(const TrpStage *stage, const TrpObject *object, TrpBuffer *text) {
    if (object == stage->root) {
        trp_buffer_append_text(text, "the root");
        return;
    }
    trp_buffer_format(text, "%s%s'", trp_name(object), *trp_name(object) ? " " : "");
    trp_stage_address(stage, object, text);
    trp_buffer_append_text(text, "'");
}

static void note_if_cleared(void *user, TrpHandle *ref, const TrpType *type) {
    const Referrer *referrer = user;
    const TrpStage *stage = referrer->removal->stage;
    const TrpObject *target = trp_resolve_(stage->world, *ref & ~TRP_UNFIT_);
    (void)type;
    if (!trp_removal_takes(referrer->removal, target)) {
        return;
    }
    TrpBuffer text = trp_editor_buffer(stage->editor);
    trp_buffer_append_text(&text, "on ");
    describe(stage, referrer->object, &text);
    trp_buffer_format(&text, ", '%s' no longer refers to ", referrer->property->name);
    describe(stage, target, &text);
    json_t *message = trp_json_take(&text);
    trp_stage_address(stage, referrer->object, &text);
    trp_notes_add(referrer->removal->notes, TRP_UNKNOWN_ADDRESS, stage->file,
                  trp_buffer_text(&text), trp_result(!text.failed, message));
    trp_buffer_free(&text);
}

void trp_removal_note_cleared(TrpRemoval *removal, TrpObject *object) {
    if (trp_removal_takes(removal, object)) {
        return;
    }
    TRP_EACH_ITEM (property, object->kind_->cls->properties) {
        trp_value_visit_refs((*property)->type, (char *)object + (*property)->offset,
                             note_if_cleared, &(Referrer){removal, object, *property});
    }
}

bool trp_removal_start(TrpRemoval *removal, const TrpStage *stage, const TrpObjects *objects,
                       TrpNotes *notes) {
    uint32_t count = stage->baked->nodes.count;
    *removal = (TrpRemoval){stage, notes,
                            trp_allocate(&stage->editor->io.allocator, count, sizeof(bool)), count};
    if (!removal->is_deleted) {
        return trp_editor_ran_out(stage->editor);
    }
    TRP_EACH_ITEM (top, *objects) {
        TRP_EACH_IN_TREE (object, *top) {
            removal->is_deleted[node_of(removal, object)] = true;
        }
    }
    return true;
}

/* The name of the <set> or <var> that holds a value. */
static const char *property_of(const TrpElement *element) {
    while (element->parent->kind == TRP_XML_SET || element->parent->kind == TRP_XML_ITEM ||
           element->parent->kind == TRP_XML_VAR) {
        element = element->parent;
    }
    const char *name = trp_element_get(element, "name");
    return name ? name : "";
}

static void note_if_dangling(void *user, const TrpAddressUse *use) {
    TrpRemoval *removal = user;
    uint32_t node = trp_address_follow(removal->stage->baked, use->address).node;
    if (node == TRP_NO_NODE || !removal->is_deleted[node] || use->element->kind == TRP_XML_REMOVE) {
        return;
    }
    const char *address = trp_element_get(use->element, use->attribute);
    json_t *message =
        strcmp(use->attribute, "ref") == 0
            ? json_sprintf("'%s' refers to '%s', which is gone", property_of(use->element), address)
        : strcmp(use->attribute, "parent") == 0
            ? json_sprintf("the parent '%s' is gone", address)
            : json_string("which is gone, overrides and added objects are kept but not used");
    trp_notes_add_on(removal->notes, TRP_UNKNOWN_ADDRESS, use->file, use->element, message);
}

bool trp_removal_note_dangling(TrpRemoval *removal) {
    return trp_find_addresses(removal->notes, removal->stage->file, note_if_dangling, removal);
}

void trp_removal_free(TrpRemoval *removal) {
    if (removal->is_deleted) {
        trp_free(&removal->stage->editor->io.allocator, removal->is_deleted, removal->node_count,
                 sizeof(bool));
    }
}
