#include "remote/splice/local_edits.h"

#include "remote/overrides.h"
#include "remote/refactor/addresses.h"
#include "remote/refactor/trees.h"
#include "remote/splice/excerpt.h"
#include "remote/splice/mentions.h"
#include "remote/splice/splice.h"
#include "remote/values.h"
#include "remote/view/views.h"
#include "xml/tree.h"

#include <stdlib.h>

/* The element into which the actor's new children go, or NULL. */
static TrpElement *holder_of(const TrpStage *stage, const TrpActor *actor) {
    const TrpPart *part = trp_part_of(&stage->tree, &actor->super);
    return trp_holds_its_children(part) ? part->element : NULL;
}

/* The object's element, if that holds all that the file says of it and of what is below it. */
static TrpElement *whole_element(TrpStage *stage, const TrpObject *object) {
    TrpElement *element = trp_part_of(&stage->tree, object)->element;
    bool is_whole = element && element->parent == holder_of(stage, trp_parent(object));
    for (const TrpElement *at = element; at && is_whole; at = trp_tree_next(at, element)) {
        is_whole = trp_declares_node(at)          ? !trp_is_edited_from_outside(stage, at)
                   : at->kind == TRP_XML_OVERRIDE ? !trp_element_get(at, "parent")
                                                  : true;
        /* An override inside a component is about the parts of the actor around it. */
        is_whole &= element->kind == TRP_XML_ACTOR ||
                    (at->kind != TRP_XML_OVERRIDE && at->kind != TRP_XML_REMOVE);
    }
    return is_whole ? element : NULL;
}

static bool set_unless_same(TrpStage *stage, TrpActor *actor, const char *name, const void *value,
                            const void *before, size_t size) {
    TrpField field;
    return memcmp(value, before, size) == 0 ||
           (trp_field_find(&field, stage, &actor->super, name) && trp_field_set(&field, value));
}

/* ---- Adding and renaming ---- */

/* NULL for the name that the class gives anyway. */
static const char *own_name(const TrpClass *cls, const char *name) {
    const TrpBaked *baked = trp_class_baked(cls);
    const char *usual = baked ? baked->nodes.items[0].name : NULL;
    return trp_text_is(name, usual ? usual : "") ? NULL : name;
}

json_t *trp_local_add(TrpStage *stage, const TrpClass *cls, const TrpActor *parent,
                      const char *name, const TrpVec3 *position) {
    TrpMadeId id = trp_id_make(cls->name, trp_editor_random(stage->editor));
    TrpElement *holder = holder_of(stage, parent);
    TrpElement *element =
        holder ? trp_tag_create(
                     stage->tree.document, cls->is_actor ? "actor" : "component",
                     TRP_ATTRIBUTES("id", id.text, "name", own_name(cls, name), "class", cls->name))
               : NULL;
    if (!element || !trp_edit_place(stage->editor, stage->file, element, holder, NULL) ||
        !trp_edit_splice(stage->editor, stage->file)) {
        return NULL;
    }
    TrpActor *actor = position ? trp_cast(TrpActor, trp_stage_look_up(stage, id.text)) : NULL;
    return !actor || set_unless_same(stage, actor, "position", position, &actor->position_,
                                     sizeof *position)
               ? json_pack("{ss}", "address", id.text)
               : NULL;
}

json_t *trp_local_rename(TrpStage *stage, TrpObject *object, const char *name) {
    const TrpPart *part = trp_part_of(&stage->tree, object);
    bool done = object != stage->root && part->element && !part->edits &&
                trp_edit_element(stage->editor, stage->file, part->element) &&
                trp_element_set(stage->tree.document, part->element, "name",
                                own_name(object->kind_->cls, name)) &&
                trp_set_name(object, name);
    stage->is_stale = true;
    trp_view_touch(stage, object, NULL);
    return trp_done(done);
}

/* ---- Deleting ---- */

/* A property that refers to something that is being deleted. */
typedef struct Referrer {
    TrpObject *object;
    const char *property;
} Referrer;

typedef TRP_ARRAY(Referrer) Referrers;

static bool add_referrer(const TrpRemoval *removal, const TrpElement *set, Referrers *referrers) {
    TrpEditor *editor = removal->stage->editor;
    while (set->parent->kind == TRP_XML_SET || set->parent->kind == TRP_XML_ITEM) {
        set = set->parent;
    }
    TrpBuffer address = trp_editor_buffer(editor);
    trp_subject_address(set, &address);
    Referrer referrer = {trp_stage_look_up(removal->stage, trp_buffer_text(&address)),
                         trp_element_get(set, "name")};
    trp_buffer_free(&address);
    return !referrer.object || !referrer.property || trp_removal_takes(removal, referrer.object) ||
           trp_list_push(&editor->io.allocator, referrers, referrer) || trp_editor_ran_out(editor);
}

static bool list_referrers(TrpStage *stage, const TrpRemoval *removal, const TrpElement *element,
                           Referrers *referrers) {
    bool done = element != NULL;
    for (const TrpElement *at = element; at && done; at = trp_tree_next(at, element)) {
        for (const TrpMention *mention = NULL;
             done && trp_declares_node(at) && (mention = trp_mention_next(stage, at, mention));) {
            done = add_referrer(removal, mention->element, referrers);
        }
    }
    return done;
}

static int compare_referrers(const void *left, const void *right) {
    const Referrer *a = left, *b = right;
    return a->object != b->object ? (int)a->object->node_ - (int)b->object->node_
                                  : strcmp(a->property, b->property);
}

static void clear_if_taken(void *user, TrpHandle *ref, const TrpType *type) {
    const TrpRemoval *removal = user;
    (void)type;
    *ref = trp_removal_takes(removal, trp_resolve_(removal->stage->world, *ref & ~TRP_UNFIT_))
               ? 0
               : *ref;
}

static bool clear_references(TrpStage *stage, TrpRemoval *removal, const Referrer *referrer) {
    TrpField field;
    if (!trp_field_find(&field, stage, referrer->object, referrer->property)) {
        return false;
    }
    TrpLooseValue value = {stage, field.path.leaf->type, NULL};
    bool done = trp_loose_copy(&value, trp_field_value(&field));
    if (done) {
        trp_value_visit_refs(value.type, value.data, clear_if_taken, removal);
    }
    done = done && (trp_value_equal(value.type, value.data, trp_field_value(&field)) ||
                    trp_field_set(&field, value.data));
    trp_loose_free(&value);
    return done;
}

static bool clear_referrers(TrpStage *stage, const TrpObjects *objects, TrpNotes *notes) {
    TrpRemoval removal;
    Referrers referrers = {0};
    bool done = trp_removal_start(&removal, stage, objects, notes);
    TRP_EACH_ITEM (object, *objects) {
        done = done && list_referrers(stage, &removal, whole_element(stage, *object), &referrers);
    }
    if (referrers.count) {
        qsort(referrers.items, referrers.count, sizeof(Referrer), compare_referrers);
    }
    for (uint32_t i = 0; done && i < referrers.count; i++) {
        const Referrer *referrer = &referrers.items[i];
        if (!i || referrer[-1].object != referrer->object) {
            trp_removal_note_cleared(&removal, referrer->object);
        }
        done = (i && compare_referrers(referrer - 1, referrer) == 0) ||
               clear_references(stage, &removal, referrer);
    }
    trp_list_free(&stage->editor->io.allocator, &referrers);
    trp_removal_free(&removal);
    return done;
}

static bool is_mentioned(TrpStage *stage, const TrpElement *element) {
    const TrpElement *at = element;
    while (at && !(trp_declares_node(at) && trp_mention_next(stage, at, NULL))) {
        at = trp_tree_next(at, element);
    }
    return at != NULL;
}

/* An address that is left dangling, such as one in an unknown property, needs the full survey. */
json_t *trp_local_delete(TrpStage *stage, const TrpObjects *objects, TrpNotes *notes) {
    bool done = clear_referrers(stage, objects, notes);
    TRP_EACH_ITEM (object, *objects) {
        done = done && trp_edit_place(stage->editor, stage->file,
                                      trp_part_of(&stage->tree, *object)->element, NULL, NULL);
    }
    TRP_EACH_ITEM (object, *objects) {
        done = done && !is_mentioned(stage, trp_part_of(&stage->tree, *object)->element);
    }
    return trp_done(done && trp_edit_splice(stage->editor, stage->file));
}

/* ---- Duplicating ---- */

/* Duplicates the objects within their excerpt. The copies follow their siblings, in their order. */
static json_t *duplicate_excerpt(TrpExcerpt *excerpt, const TrpObjects *originals,
                                 const json_t *names) {
    const TrpStage *stage = excerpt->stage;
    TrpStage *small =
        trp_stage_create(stage->editor, stage->file, excerpt->baked, excerpt->document);
    TrpObjects objects = {0};
    bool done = small != NULL;
    TRP_EACH_ITEM (original, *originals) {
        const char *id = stage->baked->nodes.items[(*original)->node_].id;
        TrpObject *object = done ? trp_stage_look_up(small, id) : NULL;
        done = object && trp_list_push(&stage->editor->io.allocator, &objects, object);
    }
    json_t *addresses = done ? trp_duplicate_objects(small, &objects, names) : NULL;
    trp_list_free(&stage->editor->io.allocator, &objects);
    trp_stage_free(small);
    return addresses;
}

/* A component comes with its actor. Gives the excerpt's element at whose end the copies will stand,
 * or NULL unless the objects are all actors, or all components of one actor. */
static const TrpElement *excerpt_originals(TrpExcerpt *excerpt, const TrpObjects *objects) {
    const TrpActor *owner = NULL;
    bool done = true;
    TRP_EACH_ITEM (object, *objects) {
        TrpElement *element = whole_element(excerpt->stage, *object);
        const TrpActor *own = trp_is_a(TrpActor, *object) ? NULL : trp_parent(*object);
        done = done && element && (object == objects->items || own == owner) &&
               trp_excerpt_add(excerpt, own ? element->parent : element,
                               own ? TRP_COPY_ALONE : TRP_COPY_WHOLE);
        owner = own;
    }
    const TrpElement *root =
        done && trp_excerpt_bake(excerpt) ? trp_document_root(excerpt->document) : NULL;
    return root && owner ? root->first_child : root;
}

json_t *trp_local_duplicate(TrpStage *stage, const TrpObjects *objects, const json_t *names) {
    TrpExcerpt excerpt = {.stage = stage};
    const TrpElement *around = excerpt_originals(&excerpt, objects);
    const TrpElement *copy = around ? around->last_child : NULL;
    const TrpElement *root = around ? trp_document_root(excerpt.document) : NULL;
    const TrpElement *last = root ? root->last_child : NULL;
    json_t *addresses = copy ? duplicate_excerpt(&excerpt, objects, names) : NULL;
    bool done = addresses && (around == root || !last->next);
    for (uint32_t i = 0; done && i < objects->count; i++) {
        copy = copy->next;
        TrpElement *holder = holder_of(stage, trp_parent(objects->items[i]));
        bool is_head = copy && trp_text_is(trp_element_get(copy, "id"),
                                           json_string_value(json_array_get(addresses, i)));
        TrpElement *element =
            is_head ? trp_markup_copy(stage->tree.document, NULL, copy, true) : NULL;
        done = element && trp_edit_place(stage->editor, stage->file, element, holder, NULL);
    }
    done = done && !copy->next && trp_edit_splice(stage->editor, stage->file);
    trp_excerpt_free(&excerpt);
    return trp_result(done, addresses);
}

/* ---- Moving ---- */

/* The world works out where it stands under its new parent. */
static bool keep_in_place(TrpStage *stage, TrpActor *actor, TrpActor *parent) {
    TrpActor before = *actor;
    if (!trp_attach_in_place(actor, parent)) {
        return false;
    }
    TrpActor after = *actor;
    actor->position_ = before.position_;
    actor->rotation_ = before.rotation_;
    actor->scale_ = before.scale_;
    return set_unless_same(stage, actor, "position", &after.position_, &before.position_,
                           sizeof(TrpVec3)) &&
           set_unless_same(stage, actor, "rotation", &after.rotation_, &before.rotation_,
                           sizeof(TrpQuat)) &&
           set_unless_same(stage, actor, "scale", &after.scale_, &before.scale_, sizeof(TrpVec3));
}

json_t *trp_local_reparent(TrpStage *stage, const TrpObjects *objects, TrpActor *parent,
                           const TrpObject *before) {
    TrpElement *holder = holder_of(stage, parent);
    TrpElement *next = before ? trp_part_of(&stage->tree, before)->element : NULL;
    bool done = holder && (!before || (next && next->parent == holder));
    TRP_EACH_ITEM (object, *objects) {
        done = done && *object != before && whole_element(stage, *object);
    }
    TRP_EACH_ITEM (object, *objects) {
        TrpActor *actor = trp_cast(TrpActor, *object);
        done = done && (!actor || keep_in_place(stage, actor, parent)) &&
               trp_edit_place(stage->editor, stage->file,
                              trp_part_of(&stage->tree, *object)->element, holder, next);
    }
    return trp_done(done && trp_edit_splice(stage->editor, stage->file));
}
