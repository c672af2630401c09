#include "remote/splice/splice.h"

#include "remote/element_log.h"
#include "remote/problems.h"
#include "remote/refactor/addresses.h"
#include "remote/splice/excerpt.h"
#include "remote/view/views.h"
#include "world/graft.h"

enum { MOST_ROUNDS = 4, SPARE_BYTES = 1 << 20 };

/* What becomes of one of the excerpt's nodes. */
typedef struct Counterpart {
    uint32_t node;       /* the scene's; TRP_NO_NODE until a new one is appended */
    uint32_t head;       /* the excerpt's node whose declaration brings it */
    unsigned wants;      /* of that declaration */
    uint32_t last_actor; /* among its children so far; 0 for none */
    bool is_new;         /* its object is */
    bool is_touched;     /* the viewport has been told of it, and so of all below it */
} Counterpart;

typedef struct Splice {
    TrpEditor *editor;
    TrpStage *stage;
    TrpBaked *baked;
    TrpPart *parts;
    TrpFocus focus;
    TrpExcerpt excerpt;
    Counterpart *counterparts; /* by the excerpt's node */
    TrpMap matches;            /* the excerpt's node, by the scene's plus one */
    TrpArena arena;
    TrpBuffer address;
} Splice;

static bool check_memory(const Splice *splice, bool is_fine) {
    return is_fine || trp_editor_ran_out(splice->editor);
}

static const TrpBakedNode *source_of(const Splice *splice, uint32_t node) {
    return &splice->excerpt.baked->nodes.items[node];
}

static TrpObject *object_of(const Splice *splice, uint32_t node) {
    return node != TRP_NO_NODE ? (TrpObject *)splice->parts[node].object : NULL;
}

/* Each declared node starts a list of the parts that it brings. */
static void list_parts(TrpStage *stage, uint32_t first) {
    for (uint32_t node = first; node < stage->baked->nodes.count; node++) {
        uint32_t head = trp_baked_head(stage->baked, node);
        if (head != node) {
            stage->next_parts[node] = stage->next_parts[head];
            stage->next_parts[head] = node;
        }
    }
}

/* ---- Comparing the excerpt with the stage ---- */

/* Whether the stage's object for that node of the excerpt, or the lack of one, can stay. */
static bool is_same_object(const Splice *splice, uint32_t node) {
    const Counterpart *own = &splice->counterparts[node];
    if (own->node == TRP_NO_NODE) {
        return false;
    }
    const TrpBakedNode *now = source_of(splice, node),
                       *known = &splice->baked->nodes.items[own->node];
    return now->removed == !object_of(splice, own->node) &&
           (own->wants == TRP_ITS_PLACE ||
            (now->cls == known->cls && now->is_stand_in == known->is_stand_in));
}

static bool find_counterparts(Splice *splice) {
    const TrpBaked *source = splice->excerpt.baked;
    trp_map_free(&splice->arena.allocator, &splice->matches);
    splice->counterparts = trp_arena_new(&splice->arena, Counterpart, source->nodes.count);
    bool done = splice->counterparts != NULL;
    for (uint32_t node = 0; done && node < source->nodes.count; node++) {
        uint32_t head = trp_baked_head(source, node);
        trp_buffer_truncate(&splice->address, 0);
        trp_baked_address(source, 0, node, &splice->address);
        const char *address = trp_buffer_text(&splice->address);
        uint32_t known = trp_baked_find(splice->baked, 0, address);
        splice->counterparts[node] =
            (Counterpart){known, head, .wants = trp_focus_wants(&splice->focus, address)};
        done = !splice->address.failed &&
               (known == TRP_NO_NODE ||
                trp_map_set_number(&splice->arena.allocator, &splice->matches, known + 1u, node));
    }
    return check_memory(splice, done);
}

/* The scene's node that the object in focus declares, if the excerpt has the last word on it. */
static uint32_t first_node(const Splice *splice, const TrpFocused *object) {
    uint32_t head = trp_wants(object->wants, TRP_ITS_VALUES)
                        ? trp_baked_part(splice->baked, 0, object->id, strcspn(object->id, "/"))
                        : TRP_NO_NODE;
    return head != TRP_NO_NODE ? head : 0;
}

static bool is_gone(const Splice *splice, uint32_t node) {
    return *splice->baked->nodes.items[node].id && !trp_map_find(&splice->matches, node + 1u);
}

/* An object that comes, goes or changes its class affects others, which the focus must take in. */
static void widen_focus(Splice *splice) {
    TrpFocus *focus = &splice->focus;
    for (uint32_t i = 0, count = focus->objects.count; i < count; i++) {
        const char *id = focus->objects.items[i].id;
        for (uint32_t node = first_node(splice, &focus->objects.items[i]); node;
             node = splice->stage->next_parts[node]) {
            if (is_gone(splice, node)) {
                trp_focus_add(focus, id, TRP_ITS_TURN | TRP_ITS_REFERRERS | TRP_BELOW_ITS_PARTS);
            }
        }
    }
    for (uint32_t node = 1; node < splice->excerpt.baked->nodes.count; node++) {
        const Counterpart *own = &splice->counterparts[node];
        if (!is_same_object(splice, node)) {
            trp_focus_add(focus, trp_focus_find(focus, source_of(splice, own->head)->id)->id,
                          TRP_ALL_IT_AFFECTS & ~(own->head == node ? 0u : TRP_BELOW_ITSELF));
        }
    }
}

/* ---- Nodes ---- */

static bool is_doomed(const Splice *splice, const TrpObject *object) {
    const TrpMapEntry *match = trp_map_find(&splice->matches, object->node_ + 1u);
    return !match || !is_same_object(splice, (uint32_t)match->number);
}

static bool move_under(const Splice *splice, TrpObject *object, TrpActor *parent) {
    TrpActor *actor = trp_cast(TrpActor, object);
    if (!actor) {
        trp_view_touch(splice->stage, object, NULL);
        trp_graft_move_component(object, parent);
    }
    return !actor || trp_parent(actor) == parent || trp_attach_(actor, parent, false);
}

static void destroy(const Splice *splice, uint32_t node) {
    TrpObject *root = object_of(splice, node);
    if (root) {
        trp_view_touch(splice->stage, root, NULL);
        TRP_EACH_IN_TREE (object, root) {
            splice->parts[object->node_].object = NULL;
        }
        trp_destroy(root);
    }
}

/* Frees the node's id for use again. Its hash is one of its own, since the index of ids would take
 * two equal ones for a clash. */
static void retire(TrpBaked *baked, uint32_t index) {
    TrpBakedNode *node = &baked->nodes.items[index];
    node->id = "";
    node->id_hash = index;
    node->removed = true;
}

/* An object that outlives its parent waits under the root. */
static bool drop_objects(Splice *splice) {
    uint32_t count = splice->excerpt.baked->nodes.count;
    bool done = true;
    for (uint32_t node = 1; done && node < count; node++) {
        Counterpart *own = &splice->counterparts[node];
        TrpObject *object = object_of(splice, own->node);
        own->is_new = !is_same_object(splice, node);
        done = !object || own->is_new || !is_doomed(splice, &trp_parent(object)->super) ||
               move_under(splice, object, (TrpActor *)splice->stage->root);
    }
    for (uint32_t node = 1; done && node < count; node++) {
        if (splice->counterparts[node].is_new) {
            destroy(splice, splice->counterparts[node].node);
        }
    }
    /* The viewport is told by address, so all go before any loses its id. */
    for (int retires = 0; done && retires < 2; retires++) {
        TRP_EACH_ITEM (object, splice->focus.objects) {
            for (uint32_t node = first_node(splice, object); node;
                 node = splice->stage->next_parts[node]) {
                if (is_gone(splice, node)) {
                    retires ? retire(splice->baked, node) : destroy(splice, node);
                }
            }
        }
    }
    trp_world_flush(splice->stage->world);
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

static bool take_node(Splice *splice, uint32_t index) {
    TrpBaked *baked = splice->baked;
    uint32_t own = splice->counterparts[index].node;
    TrpBakedNode node = *source_of(splice, index), *known = &baked->nodes.items[own];
    const TrpType *layout = &node.cls->layout;
    TrpObject *image = known->cls == node.cls
                           ? known->image
                           : trp_arena_take(&baked->arena, layout->size, layout->alignment);
    if (!image || !trp_value_own((TrpStore){&baked->storage, &baked->registry->names}, layout,
                                 memcpy(image, node.image, layout->size), TRP_COPY_BAKED)) {
        return false;
    }
    trp_value_visit_refs(layout, image, renumber, splice);
    node.image = image;
    if (index) {
        /* The ids of a prefab's parts are interned. */
        node.id = known->id    ? known->id
                  : node.scope ? node.id
                               : trp_arena_text(&baked->arena, node.id, strlen(node.id));
        node.parent = splice->counterparts[node.parent].node;
        node.scope = splice->counterparts[node.scope].node;
        splice->parts[own].element = NULL;
    }
    node.end = index ? own + 1 : known->end;
    *known = node;
    splice->parts[own].edits = NULL;
    return !index || node.id;
}

static bool take_nodes(Splice *splice) {
    TrpBaked *baked = splice->baked;
    uint32_t count = splice->excerpt.baked->nodes.count, first_new = baked->nodes.count;
    for (uint32_t node = 1; node < count; node++) {
        if (splice->counterparts[node].node != TRP_NO_NODE) {
            continue;
        }
        if (!splice->stage->tree.spare_nodes-- ||
            !check_memory(splice, trp_list_add(&baked->registry->allocator, &baked->nodes))) {
            return false;
        }
        splice->counterparts[node].node = baked->nodes.count - 1;
        splice->parts[baked->nodes.count - 1] = (TrpPart){.group = splice->parts->group};
    }
    for (uint32_t node = 0; node < count; node++) {
        if (trp_wants(splice->counterparts[node].wants, TRP_ITS_VALUES) &&
            !check_memory(splice, take_node(splice, node))) {
            return false;
        }
    }
    list_parts(splice->stage, first_new);
    return trp_baked_index_all(baked);
}

/* Tells the parts which elements declare and edit them. */
static bool note_elements(Splice *splice) {
    bool done = true;
    TRP_EACH_ITEM (each, splice->excerpt.tree) {
        TrpElement *element = *each;
        trp_buffer_truncate(&splice->address, 0);
        trp_subject_address(element, &splice->address);
        const char *address = trp_buffer_text(&splice->address);
        uint32_t node = trp_wants(trp_focus_wants(&splice->focus, address), TRP_ITS_VALUES)
                            ? trp_baked_find(splice->baked, 0, address)
                            : TRP_NO_NODE;
        if (node != TRP_NO_NODE && trp_declares_node(element)) {
            splice->parts[node].element = element;
        } else if (node != TRP_NO_NODE && trp_element_get(element, "target")) {
            done = done && trp_part_note_edit(&splice->stage->tree, &splice->parts[node],
                                              (TrpEdit){.element = element});
        }
    }
    return done && check_memory(splice, !splice->address.failed);
}

/* ---- Objects ---- */

/* In tree order, so each parent and each earlier sibling is in its place already. Components are
 * only ever linked last, so those after a placed one are linked again. */
static bool place_objects(Splice *splice) {
    bool done = true, follows_placed = false;
    for (uint32_t node = 1; done && node < splice->excerpt.baked->count; node++) {
        const Counterpart *own = &splice->counterparts[node];
        Counterpart *parent = &splice->counterparts[source_of(splice, node)->parent];
        bool is_actor = source_of(splice, node)->cls->is_actor;
        bool is_placed = trp_wants(own->wants, TRP_ITS_TURN) || (!is_actor && follows_placed);
        follows_placed = !is_actor && is_placed;
        TrpObject *object = object_of(splice, own->node);
        if (own->is_new) {
            object = trp_graft_create(splice->stage->root, own->node);
            done =
                object && trp_tree_adopt(&splice->stage->tree, &splice->parts[own->node], object);
        } else if (is_placed) {
            done = move_under(splice, object, (TrpActor *)object_of(splice, parent->node));
        }
        if (done && is_actor && is_placed) {
            trp_graft_put_after(
                (TrpActor *)object,
                parent->last_actor ? (TrpActor *)object_of(splice, parent->last_actor) : NULL);
        }
        parent->last_actor = is_actor ? own->node : parent->last_actor;
    }
    return done;
}

static bool give_values(Splice *splice) {
    bool done = true;
    for (uint32_t node = 0; done && node < splice->excerpt.baked->count; node++) {
        Counterpart *own = &splice->counterparts[node];
        TrpObject *object = object_of(splice, own->node);
        bool has_values = trp_wants(own->wants, TRP_ITS_VALUES);
        bool is_covered = node && splice->counterparts[source_of(splice, node)->parent].is_touched;
        done = !has_values || (own->is_new ? trp_graft_bind(object) : trp_graft_refresh(object));
        if (has_values && !is_covered) {
            trp_view_touch(splice->stage, object, NULL);
        }
        own->is_touched = has_values || is_covered;
    }
    return done;
}

/* ---- The whole ---- */

static size_t bytes_held(const TrpStage *stage) {
    return stage->baked->arena.total + stage->tree.arena.total;
}

bool trp_splice_prepare(TrpStage *stage) {
    TrpBaked *baked = stage->file ? stage->file->baked : NULL;
    if (!baked || stage->next_parts) {
        return true;
    }
    if (!trp_scene_index(stage->editor, stage->file)) {
        return false;
    }
    uint32_t *next = trp_element_log_start(stage->file->draft) &&
                             trp_list_reserve(&baked->registry->allocator, &baked->nodes,
                                              baked->nodes.count + 1u)
                         ? trp_arena_new(&stage->tree.arena, uint32_t,
                                         (size_t)baked->nodes.count + stage->tree.spare_nodes)
                         : NULL;
    if ((stage->next_parts = next) != NULL) {
        list_parts(stage, 1);
    }
    stage->most_bytes = 2 * bytes_held(stage) + SPARE_BYTES;
    return next || trp_editor_ran_out(stage->editor);
}

/* Bakes excerpts until one has all that has changed. */
static bool settle_focus(Splice *splice) {
    for (int round = 0; round < MOST_ROUNDS && trp_focus_complete(&splice->focus); round++) {
        trp_excerpt_free(&splice->excerpt);
        json_array_clear(splice->editor->sink);
        if (!trp_excerpt_bake(&splice->excerpt, &splice->focus) ||
            (splice->stage && !find_counterparts(splice))) {
            return false;
        }
        if (splice->stage) {
            widen_focus(splice);
        }
        if (!splice->focus.waiting.count) {
            return !splice->focus.failed &&
                   trp_check_baked(splice->excerpt.baked, splice->excerpt.baked->document);
        }
    }
    return false;
}

/* Without a stage there is no telling what has come or gone. */
static unsigned wanted_of(const Splice *splice, TrpSubject subject) {
    const TrpSceneIndex *index = splice->focus.index;
    bool was_and_is =
        splice->stage &&
        (strcmp(subject.id, ".") == 0 ||
         (trp_mention_next(index, TRP_DECLARES, subject.id, NULL) &&
          trp_baked_part(splice->baked, 0, subject.id, strcspn(subject.id, "/")) != TRP_NO_NODE));
    return !was_and_is ? TRP_ALL_IT_AFFECTS : subject.is_placed ? TRP_ITS_TURN : TRP_ITS_VALUES;
}

static bool follow(Splice *splice, const TrpEditorFile *file) {
    for (uint32_t i = 0; i < file->changed.count && !splice->focus.failed; i++) {
        TrpSubject subject = file->changed.items[i];
        trp_focus_add(&splice->focus, subject.id, wanted_of(splice, subject));
    }
    return settle_focus(splice) && !trp_first_error(splice->editor->sink, NULL) &&
           (!splice->stage ||
            (drop_objects(splice) && take_nodes(splice) && note_elements(splice) &&
             place_objects(splice) && give_values(splice)));
}

/* A warning with no subject is about the scene as a whole, which an excerpt cannot judge. */
static bool is_in_focus(const Splice *splice, TrpEditorFile *file, const json_t *problem) {
    const char *subject = trp_json_member(problem, "subject", NULL);
    file->has_stale_problems |= !subject;
    return subject && trp_wants(trp_focus_wants(&splice->focus, subject), TRP_ITS_VALUES);
}

/* The excerpt has the last word on the objects whose values it holds. */
static bool take_warnings(const Splice *splice, TrpEditorFile *file) {
    json_t *found = splice->editor->sink;
    const TrpBaked *excerpt = splice->excerpt.baked;
    file->has_stale_problems |= json_array_size(file->problems) >= TRP_MOST_WARNINGS;
    for (size_t i = file->has_stale_problems ? 0 : json_array_size(file->problems); i-- > 0;) {
        if (is_in_focus(splice, file, json_array_get(file->problems, i))) {
            json_array_remove(file->problems, i);
        }
    }
    bool done = trp_problems_locate(found, excerpt, excerpt->document);
    for (size_t i = 0; done && i < json_array_size(found); i++) {
        json_t *problem = json_array_get(found, i);
        done = !(is_in_focus(splice, file, problem) || file->has_stale_problems) ||
               json_array_append(file->problems, problem) == 0;
    }
    return done;
}

/* Splices leave old arrays and dead nodes behind, so a whole bake now and then frees those. */
bool trp_splice(TrpEditor *editor, TrpEditorFile *file) {
    TrpStage *stage = file->stage;
    json_t *outer = editor->sink;
    editor->sink = json_array();
    Splice splice = {editor,
                     stage,
                     file->baked,
                     stage ? stage->tree.groups->parts : NULL,
                     trp_focus_start(trp_scene_index(editor, file)),
                     .arena.allocator = editor->io.allocator,
                     .address = trp_editor_buffer(editor)};
    bool done = editor->sink &&
                (!stage || (trp_splice_prepare(stage) && bytes_held(stage) < stage->most_bytes)) &&
                follow(&splice, file) && !editor->ran_out && !trp_first_error(editor->sink, NULL) &&
                take_warnings(&splice, file);
    json_decref(editor->sink);
    editor->sink = outer;
    file->has_stale_lines = true;
    if (stage) {
        stage->is_stale = true;
        trp_world_flush(stage->world);
    }
    trp_excerpt_free(&splice.excerpt);
    trp_focus_free(&splice.focus);
    trp_map_free(&splice.arena.allocator, &splice.matches);
    trp_arena_free(&splice.arena);
    trp_buffer_free(&splice.address);
    return done;
}
