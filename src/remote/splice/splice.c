#include "remote/splice/splice.h"

#include "remote/element_log.h"
#include "remote/problems.h"
#include "remote/refactor/addresses.h"
#include "remote/splice/excerpt.h"
#include "remote/splice/mentions.h"
#include "remote/view/views.h"
#include "world/graft.h"

/* What becomes of one of the excerpt's nodes. */
typedef struct Counterpart {
    uint32_t node;       /* the scene's */
    TrpElement *element; /* that declares it, if the scene does */
    TrpExtent extent;
    bool is_new;
} Counterpart;

typedef struct Splice {
    TrpStage *stage;
    TrpBaked *baked;
    TrpPart *parts;
    TrpExcerpt excerpt;
    Counterpart *counterparts; /* by the excerpt's node */
    TrpMap unordered; /* the elements of actors that await their turn among their siblings */
    TrpArena arena;
    TrpBuffer address;
} Splice;

static bool check_memory(const Splice *splice, bool is_fine) {
    return is_fine || trp_editor_ran_out(splice->stage->editor);
}

/* NULL if the stage has no such element yet. */
static TrpPart *part_of_element(const Splice *splice, const TrpElement *element) {
    TrpPart *part = element->kind == TRP_XML_SCENE
                        ? splice->parts
                        : trp_declared_part(splice->stage, trp_element_get(element, "id"));
    return part && part->element == element ? part : NULL;
}

static TrpActor *actor_of_element(const Splice *splice, const TrpElement *element) {
    const TrpPart *part = element->kind == TRP_XML_ACTOR ? part_of_element(splice, element) : NULL;
    return part ? (TrpActor *)part->object : NULL;
}

/* ---- Deleting and moving ---- */

/* Frees the node's id for use again. Its hash is one of its own, since the index of ids would take
 * two equal ones for a clash. */
static void retire(TrpBaked *baked, uint32_t index) {
    TrpBakedNode *node = &baked->nodes.items[index];
    node->id = "";
    node->id_hash = index;
    node->removed = true;
}

static void prune(Splice *splice, const TrpPart *top) {
    TrpObject *root = (TrpObject *)top->object;
    const TrpElement *element = top->element;
    trp_view_touch(splice->stage, root, NULL);
    TRP_EACH_IN_TREE (object, root) {
        splice->parts[object->node_].object = NULL;
    }
    trp_destroy(root);
    for (const TrpElement *at = element; at; at = trp_tree_next(at, element)) {
        const TrpPart *part = trp_declares_node(at) ? part_of_element(splice, at) : NULL;
        if (part) {
            retire(splice->baked, trp_part_node(part));
        }
    }
}

/* The part of the element that holds a declaration, if only the order there matters. */
static TrpPart *open_parent(const Splice *splice, const TrpElement *element) {
    TrpPart *parent = part_of_element(splice, element->parent);
    if (!trp_holds_its_children(parent)) {
        return NULL;
    }
    parent->nest = parent->element;
    return parent;
}

/* A component comes with its actor's values, so one that has moved comes again as a new one. A
 * reference to it would not follow. */
static bool drop_moved_component(Splice *splice, const TrpPart *part) {
    bool can_drop = part->object && !trp_mention_next(splice->stage, part->element, NULL);
    if (can_drop) {
        prune(splice, part);
    }
    return can_drop;
}

static bool follow_placing(Splice *splice, TrpElement *element) {
    TrpPart *part = part_of_element(splice, element);
    if (!trp_is_in_document(splice->stage, element)) {
        bool is_there = part && part->object;
        if (is_there) {
            prune(splice, part);
        }
        return is_there;
    }
    const TrpPart *parent = open_parent(splice, element);
    if (!parent || element->kind != TRP_XML_ACTOR) {
        return parent && (!part || drop_moved_component(splice, part));
    }
    if (!check_memory(splice, trp_map_add(&splice->arena.allocator, &splice->unordered,
                                          trp_pointer_key(element)))) {
        return false;
    }
    if (!part) {
        return trp_excerpt_add(&splice->excerpt, element, TRP_COPY_WHOLE);
    }
    splice->baked->nodes.items[trp_part_node(part)].parent = trp_part_node(parent);
    trp_view_touch(splice->stage, (TrpObject *)part->object, NULL);
    return part->object && trp_attach_((TrpActor *)part->object, (TrpActor *)parent->object, false);
}

static bool is_unordered(const Splice *splice, const TrpElement *element) {
    return trp_map_find(&splice->unordered, trp_pointer_key(element)) != NULL;
}

/* Orders the whole run of such actors from here on, backwards from the sibling that follows it. */
static void order_run(Splice *splice, const TrpElement *first) {
    const TrpActor *parent = (const TrpActor *)part_of_element(splice, first->parent)->object;
    const TrpElement *at = first;
    TrpActor *next = NULL;
    for (; at->next && !next; at = at->next) {
        next = is_unordered(splice, at->next) ? NULL : actor_of_element(splice, at->next);
        next = next && trp_parent(next) == parent ? next : NULL;
    }
    for (; at != first->previous; at = at->previous) {
        TrpActor *actor = is_unordered(splice, at) ? actor_of_element(splice, at) : NULL;
        if (actor) {
            trp_graft_put_before(actor, next);
            trp_map_remove(&splice->unordered, trp_pointer_key(at));
            next = actor;
        }
    }
}

/* ---- Taking over the excerpt's nodes ---- */

/* New values use one up too, so that a whole bake now and then frees the old images. */
static bool take_spare_node(Splice *splice) {
    uint32_t *spare = &splice->stage->tree.spare_nodes;
    bool has_one = *spare != 0;
    *spare -= has_one;
    return has_one;
}

/* A new node is numbered here, and appended later in the same order. */
static bool find_counterparts(Splice *splice) {
    const TrpBaked *source = splice->excerpt.baked;
    Counterpart *all = splice->counterparts =
        trp_arena_new(&splice->arena, Counterpart, source->nodes.count);
    if (!check_memory(splice, all != NULL)) {
        return false;
    }
    bool done = true;
    TRP_EACH_ITEM (each, splice->excerpt.declarations) {
        const char *id = trp_element_get(each->original, "id");
        const TrpPart *known = trp_declared_part(splice->stage, id);
        all[trp_baked_find(source, 0, id)] = (Counterpart){0, each->original, each->extent, !known};
        done &= !known || known->element == each->original;
    }
    uint32_t count = splice->baked->nodes.count;
    for (uint32_t node = 1; done && node < source->nodes.count; node++) {
        uint32_t head = node;
        while (source->nodes.items[head].scope) {
            head = source->nodes.items[head].scope;
        }
        Counterpart *own = &all[node];
        own->extent = all[head].extent;
        own->is_new = all[head].is_new;
        trp_buffer_truncate(&splice->address, 0);
        trp_baked_address(source, 0, node, &splice->address);
        own->node = own->is_new
                        ? count++
                        : trp_baked_find(splice->baked, 0, trp_buffer_text(&splice->address));
        done = check_memory(splice, !splice->address.failed) && own->node != TRP_NO_NODE &&
               (own->extent == TRP_COPY_STUB || take_spare_node(splice));
    }
    return done;
}

static void renumber(void *user, TrpHandle *ref, const TrpType *type) {
    const Splice *splice = user;
    uint32_t node = trp_ref_node(*ref);
    (void)type;
    *ref = node == TRP_NO_NODE
               ? *ref
               : trp_node_ref(splice->counterparts[node].node) | (*ref & TRP_UNFIT_);
}

static TrpObject *copy_image(Splice *splice, const TrpBakedNode *source) {
    TrpBaked *baked = splice->baked;
    const TrpType *layout = &source->cls->layout;
    TrpObject *image = trp_arena_take(&baked->arena, layout->size, layout->alignment);
    if (!image || !trp_value_own((TrpStore){&baked->storage, &baked->registry->names}, layout,
                                 memcpy(image, source->image, layout->size), TRP_COPY_BAKED)) {
        return NULL;
    }
    trp_value_visit_refs(layout, image, renumber, splice);
    return image;
}

static bool append_node(Splice *splice, TrpBakedNode node, const Counterpart *own) {
    TrpBaked *baked = splice->baked;
    TrpElement *element = own->element;
    /* The excerpt has at its top what the scene has anywhere. */
    bool is_at_top = !node.parent && !node.removed;
    const TrpPart *holder = is_at_top && element ? part_of_element(splice, element->parent) : NULL;
    node.parent = holder ? trp_part_node(holder) : splice->counterparts[node.parent].node;
    node.scope = splice->counterparts[node.scope].node;
    node.id = element ? trp_arena_text(&baked->arena, node.id, strlen(node.id)) : node.id;
    node.end = own->node + 1;
    if (!check_memory(splice,
                      node.id && trp_list_push(&baked->registry->allocator, &baked->nodes, node))) {
        return false;
    }
    if (!trp_baked_index_all(baked)) {
        return false;
    }
    TrpPart *part = &splice->parts[own->node], *parent = &splice->parts[node.parent];
    *part = (TrpPart){.group = splice->parts->group, .element = element};
    if (node.removed) {
        return true;
    }
    if (element) {
        parent->is_scattered |= parent->nest && parent->nest != element->parent;
        parent->nest = element->parent;
    }
    TrpObject *object = parent->object ? trp_graft_create(splice->stage->root, own->node) : NULL;
    return object && trp_tree_adopt(&splice->stage->tree, part, object);
}

static bool take_node(Splice *splice, TrpBakedNode node, const Counterpart *own) {
    if (!check_memory(splice, (node.image = copy_image(splice, &node)) != NULL)) {
        return false;
    }
    if (own->is_new) {
        return append_node(splice, node, own);
    }
    TrpBakedNode *known = &splice->baked->nodes.items[own->node];
    known->image = node.image;
    known->name = node.name;
    splice->parts[own->node].edits = NULL;
    return known->cls == node.cls;
}

/* Components are only ever linked last, so those after a new one are linked again. */
static bool update_object(Splice *splice, const Counterpart *own, bool follows_new) {
    TrpObject *object = (TrpObject *)splice->parts[own->node].object;
    if (object && follows_new) {
        TrpActor *actor = trp_parent(object);
        trp_unlink(splice->stage->world, object);
        trp_link(splice->stage->world, object, actor);
    }
    return !object || (own->is_new ? trp_graft_bind(object) : trp_graft_refresh(object));
}

/* Tells the stage of the overrides and the references in a declaration, short of nested ones. */
static bool note_markup(Splice *splice, TrpElement *declaration) {
    bool done = true;
    for (TrpElement *at = trp_tree_next(declaration, declaration); at && done;
         at = trp_declares_node(at) ? trp_element_after(at, declaration)
                                    : trp_tree_next(at, declaration)) {
        if (at->kind == TRP_XML_SET) {
            trp_mentions_note(splice->stage, at);
        } else if (at->kind == TRP_XML_OVERRIDE || at->kind == TRP_XML_REMOVE) {
            trp_buffer_truncate(&splice->address, 0);
            trp_subject_address(at, &splice->address);
            uint32_t node = trp_baked_find(splice->baked, 0, trp_buffer_text(&splice->address));
            done = check_memory(splice, !splice->address.failed) &&
                   (node == TRP_NO_NODE || !trp_element_get(at, "target") ||
                    trp_part_note_edit(&splice->stage->tree, &splice->parts[node],
                                       (TrpEdit){.element = at}));
        }
    }
    return done;
}

static bool take_excerpt(Splice *splice) {
    bool done = trp_excerpt_bake(&splice->excerpt) && find_counterparts(splice);
    const TrpBaked *source = splice->excerpt.baked;
    const Counterpart *all = splice->counterparts;
    for (uint32_t node = 1; done && node < source->nodes.count; node++) {
        done = all[node].extent == TRP_COPY_STUB ||
               take_node(splice, source->nodes.items[node], &all[node]);
    }
    bool follows_new = false;
    for (uint32_t node = 1; done && node < source->nodes.count; node++) {
        follows_new = !source->nodes.items[node].cls->is_actor && (follows_new || all[node].is_new);
        done = all[node].extent == TRP_COPY_STUB ||
               (update_object(splice, &all[node], follows_new) &&
                (!all[node].element || note_markup(splice, all[node].element)));
    }
    return done;
}

/* ---- The whole ---- */

/* An actor that is new or gone has been dealt with whole. */
static bool follow_values(Splice *splice, TrpElement *actor) {
    if (!actor || !part_of_element(splice, actor)) {
        return actor != NULL;
    }
    bool is_apart = !trp_is_edited_from_outside(splice->stage, actor);
    TRP_EACH_CHILD_TAG (child, actor) {
        is_apart = is_apart && (child->kind != TRP_XML_COMPONENT ||
                                !trp_is_edited_from_outside(splice->stage, child));
    }
    return is_apart && trp_excerpt_add(&splice->excerpt, actor, TRP_COPY_ALONE);
}

static bool follow(Splice *splice, const TrpSubject *subjects, uint32_t count) {
    const TrpSubject *end = subjects + count;
    bool done = true;
    for (const TrpSubject *each = subjects; done && each < end; each++) {
        done = !each->is_placed || follow_placing(splice, each->element);
    }
    for (const TrpSubject *each = subjects; done && each < end; each++) {
        done = each->is_placed || follow_values(splice, each->element);
    }
    done = done && (!splice->excerpt.document || take_excerpt(splice));
    for (const TrpSubject *each = subjects; done && each < end; each++) {
        if (is_unordered(splice, each->element)) {
            order_run(splice, each->element);
        }
        trp_view_touch(splice->stage, (TrpObject *)actor_of_element(splice, each->element), NULL);
    }
    trp_world_flush(splice->stage->world);
    return done;
}

/* Whatever there is no memory for is tried again by the edit. */
void trp_splice_prepare(TrpStage *stage) {
    TrpBaked *baked = stage->file ? stage->file->baked : NULL;
    if (baked && !stage->has_mentions) {
        trp_mentions_prepare(stage);
        (void)trp_element_log_start(stage->file->draft);
        (void)trp_list_reserve(&baked->registry->allocator, &baked->nodes, baked->nodes.count + 1u);
    }
}

/* The excerpt's warnings join the file's, which are worked out anew before they are next listed. */
bool trp_stage_splice(TrpEditor *editor, TrpEditorFile *file, const TrpSubject *subjects,
                      uint32_t count) {
    TrpStage *stage = file->stage;
    if (!stage || !file->baked || editor->catalog.patched) {
        return false;
    }
    Splice splice = {stage,
                     file->baked,
                     stage->tree.groups->parts,
                     {.stage = stage},
                     .arena.allocator = editor->io.allocator,
                     .address = trp_editor_buffer(editor)};
    json_t *outer = editor->sink;
    editor->sink = json_array();
    stage->is_stale = file->has_stale_lines = true;
    bool done = editor->sink && follow(&splice, subjects, count) && !editor->ran_out &&
                !trp_first_error(editor->sink, NULL) &&
                json_array_extend(file->problems, editor->sink) == 0;
    json_decref(editor->sink);
    editor->sink = outer;
    trp_excerpt_free(&splice.excerpt);
    trp_map_free(&splice.arena.allocator, &splice.unordered);
    trp_arena_free(&splice.arena);
    trp_buffer_free(&splice.address);
    return done;
}
