/* Edits to a tree's structure. Most are done to the stage's objects, with the world's own calls.
 * The tree writer then turns the outcome into the smallest edit of the document. */
#include "project/tree_walk.h"
#include "remote/refactor/members.h"
#include "remote/refactor/trees.h"
#include "remote/splice/local_edits.h"
#include "remote/values.h"

typedef struct Change {
    TrpTreeEdit *edit;
    TrpEditor *editor;
    TrpStage *stage;
    TrpDocument *document;
    TrpObjects chosen;
    TrpNotes notes;
} Change;

typedef struct Action {
    json_t *(*run)(Change *change, TrpCall *call);
} Action;

static json_t *run_action(TrpTreeEdit *edit) {
    TrpEditor *editor = edit->call->editor;
    Change change = {edit, editor, edit->stage, edit->stage->tree.document, .notes.editor = editor};
    json_t *result = ((const Action *)edit->user)->run(&change, edit->call);
    trp_list_free(&editor->io.allocator, &change.chosen);
    return trp_notes_finish(&change.notes, result);
}

/* `wants` is what the action must see of the request's objects. */
static json_t *run(TrpCall *call, Action action, unsigned wants) {
    return trp_edit_tree((TrpTreeEdit){call,
                                       wants,
                                       {trp_json_member(call->parameters, "parent", NULL),
                                        trp_json_member(call->parameters, "before", NULL)},
                                       run_action,
                                       .user = &action});
}

static json_t *written_address(const Change *change, const TrpObject *object) {
    TrpBuffer address = trp_editor_buffer(change->editor);
    trp_part_address(trp_part_of(&change->edit->writer, object), &address);
    json_t *text = trp_json_take(&address);
    trp_buffer_free(&address);
    return text;
}

static bool check_not_root(const Change *change, const TrpObject *object, const char *verb) {
    return object != change->stage->root ||
           trp_refuse(change->editor, TRP_FORBIDDEN, "the root of a file cannot be %s", verb);
}

static bool check_own(const Change *change, const TrpObject *object, const char *verb) {
    return check_not_root(change, object, verb) &&
           (!trp_origin_of(object).baked->nodes.items[object->node_].declared_in_c ||
            trp_refuse(change->editor, TRP_FORBIDDEN,
                       "this %s is declared in C, so it cannot be %s; disable it instead",
                       object->kind_->cls->name, verb));
}

/* Leaves out each object that lies below another, since it goes along anyway. */
static bool choose(Change *change, TrpCall *call, const char *verb) {
    const TrpAllocator *allocator = &change->editor->io.allocator;
    TrpObjects *chosen = &change->chosen;
    TrpMap times_seen = {0};
    bool done = trp_call_objects(call, change->stage, chosen);
    TRP_EACH_ITEM (object, *chosen) {
        done = done && (trp_map_add(allocator, &times_seen, trp_place_of(*object)) ||
                        trp_editor_ran_out(change->editor));
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; done && i < chosen->count; i++) {
        TrpObject *object = chosen->items[i];
        const TrpActor *above = trp_parent(object);
        while (above && !trp_map_find(&times_seen, trp_place_of(&above->super))) {
            above = trp_parent(above);
        }
        TrpMapEntry *entry = trp_map_find(&times_seen, trp_place_of(object));
        if (!above && entry && !entry->number++) {
            done = check_own(change, chosen->items[kept++] = object, verb);
        }
    }
    chosen->count = kept;
    trp_map_free(allocator, &times_seen);
    return done;
}

static TrpActor *find_parent(const Change *change, const char *address) {
    TrpObject *object = trp_stage_find(change->stage, address);
    if (object && !trp_is_a(TrpActor, object)) {
        (void)trp_refuse(change->editor, TRP_WRONG_OWNER,
                         "%s is not an actor, so it can have neither children nor components",
                         object->kind_->cls->name);
    }
    return trp_cast(TrpActor, object);
}

/* Turns come from the order of elements, so only neighbours in the file can trade places. */
static void put_before(const Change *change, const TrpObject *object, TrpElement *other) {
    TrpElement *element = trp_part_of(&change->edit->writer, object)->element;
    if (element && other && other != element && other->parent == element->parent) {
        trp_move_with_comment(change->document, element, other->parent, other);
    }
}

/* ---- Adding, renaming, moving and deleting ---- */

static json_t *add(Change *change, TrpCall *call) {
    const char *class_name, *parent_address = ".", *name = NULL, *position = NULL;
    if (!trp_call_read(call, "{ss s?s s?s s?s}", "class", &class_name, "parent", &parent_address,
                       "name", &name, "position", &position)) {
        return NULL;
    }
    TrpWorld *world = change->stage->world;
    const TrpClass *cls = trp_require_class(change->editor, trp_registry(world), class_name);
    TrpActor *parent = cls ? find_parent(change, parent_address) : NULL;
    TrpVec3 place;
    bool is_placed = parent && position && cls->is_actor;
    if (!parent || (is_placed && (!trp_check_finite(&change->editor->io.log, position) ||
                                  trp_value_parse(trp_registry(world), trp_store_of(&parent->super),
                                                  trp_type(TrpVec3, world), position, &place,
                                                  "position", TRP_NOWHERE) != TRP_PARSED))) {
        return NULL;
    }
    TrpObject *object = trp_spawn_(world, cls, parent, NULL, 0, true);
    bool done = object && (!name || trp_set_name(object, name));
    if (done && is_placed) {
        ((TrpActor *)object)->position_ = place;
    }
    return done && trp_edit_write_stage(change->edit)
               ? json_pack("{so}", "address", written_address(change, object))
               : NULL;
}

TRP_METHOD(object, add) {
    return run(call, (Action){add}, 0);
}

/* The writer knows nothing of a label that is taken back to what the class gives. */
static void drop_own_label(const Change *change, const TrpObject *object) {
    TrpElement *element = trp_part_of(&change->edit->writer, object)->element;
    const TrpBaked *baked = object->kind_->cls->baked;
    const char *usual = baked && baked->nodes.items[0].name ? baked->nodes.items[0].name : "";
    if (element && trp_declares_node(element) && strcmp(trp_name(object), usual) == 0) {
        trp_element_set(change->document, element, "name", NULL);
    }
}

static json_t *rename_object(Change *change, TrpCall *call) {
    const char *name;
    TrpObject *object = trp_call_read(call, "{ss}", "name", &name)
                            ? trp_call_object(call, change->stage, "address")
                            : NULL;
    bool done = object && trp_set_name(object, name) && trp_edit_write_stage(change->edit);
    if (done) {
        drop_own_label(change, object);
    }
    return trp_done(done);
}

TRP_METHOD(object, rename) {
    return run(call, (Action){rename_object}, TRP_ITS_VALUES);
}

static bool move_under(TrpWorld *world, TrpObject *object, TrpActor *parent) {
    TrpActor *actor = trp_cast(TrpActor, object);
    if (actor) {
        return trp_attach_in_place(actor, parent);
    }
    /* No running game may move a component, but baking will check this one where it lands. */
    trp_unlink(world, object);
    trp_link(world, object, parent);
    return true;
}

static json_t *reparent(Change *change, TrpCall *call) {
    const char *parent_address, *before_address = NULL;
    TrpActor *parent =
        trp_call_read(call, "{ss s?s}", "parent", &parent_address, "before", &before_address)
            ? find_parent(change, parent_address)
            : NULL;
    const TrpObject *before = trp_stage_look_up(change->stage, before_address);
    bool done = parent && choose(change, call, "moved");
    TRP_EACH_ITEM (object, change->chosen) {
        done = done && (*object == before || move_under(change->stage->world, *object, parent));
    }
    done = done && trp_edit_write_stage(change->edit);
    for (uint32_t i = 0; done && before && i < change->chosen.count; i++) {
        put_before(change, change->chosen.items[i],
                   trp_part_of(&change->edit->writer, before)->element);
    }
    return trp_done(done);
}

TRP_METHOD(object, reparent) {
    return run(call, (Action){reparent}, TRP_ITS_TURN);
}

static json_t *delete_objects(Change *change, TrpCall *call) {
    if (!choose(change, call, "deleted")) {
        return NULL;
    }
    TrpRemoval removal;
    bool done = trp_removal_start(&removal, change->stage, &change->chosen, &change->notes);
    for (TrpObject *object = NULL;
         done && (object = trp_stage_next(change->stage, object, true));) {
        trp_removal_note_cleared(&removal, object);
    }
    for (uint32_t i = 0; done && i < change->chosen.count; i++) {
        trp_destroy(change->chosen.items[i]);
    }
    done = done && trp_edit_write_stage(change->edit) && trp_removal_note_dangling(&removal);
    trp_removal_free(&removal);
    return trp_done(done);
}

TRP_METHOD(object, delete) {
    return run(call, (Action){delete_objects}, TRP_ALL_IT_AFFECTS);
}

/* ---- Copies and prefabs ---- */

/* An excerpt lacks most siblings, so the names come from the file's own stage. */
static json_t *name_copies(const Change *change) {
    const TrpStage *whole = change->stage->file->stage;
    TrpBuffer address = trp_editor_buffer(change->editor);
    TrpObjects originals = {0};
    bool done = true;
    TRP_EACH_ITEM (object, change->chosen) {
        trp_buffer_truncate(&address, 0);
        trp_stage_address(change->stage, *object, &address);
        done =
            done && !address.failed &&
            trp_list_push(&address.allocator, &originals, trp_stage_look_up(whole, address.data));
    }
    json_t *names =
        done || trp_editor_ran_out(change->editor) ? trp_names_for_copies(whole, &originals) : NULL;
    trp_list_free(&address.allocator, &originals);
    trp_buffer_free(&address);
    return names;
}

static json_t *duplicate(Change *change, TrpCall *call) {
    json_t *names = choose(change, call, "duplicated") ? name_copies(change) : NULL;
    json_t *addresses = names ? trp_duplicate_objects(change->stage, &change->chosen, names) : NULL;
    json_decref(names);
    return json_pack("{so}", "addresses", addresses);
}

TRP_METHOD(object, duplicate) {
    return run(call, (Action){duplicate}, TRP_ITS_VALUES | TRP_ALL_BELOW);
}

static json_t *make_prefab(Change *change, TrpCall *call) {
    const char *name, *folder = NULL;
    if (!trp_call_read(call, "{ss s?s}", "name", &name, "folder", &folder) ||
        !choose(change, call, "made a prefab of")) {
        return NULL;
    }
    if (change->chosen.count != 1 || trp_stage_inherits(change->stage, change->chosen.items[0])) {
        return trp_done(trp_refuse(change->editor, TRP_FORBIDDEN,
                                   "choose one object that this file declares; for one that comes "
                                   "with a prefab, open that prefab"));
    }
    const TrpClass *namesake = trp_class_find(trp_registry(change->stage->world), name);
    if (namesake) {
        return trp_done(trp_refuse(change->editor, TRP_DUPLICATE_NAME,
                                   "the class %s answers to '%s' already; choose another name",
                                   namesake->name, name));
    }
    const TrpObject *object = change->chosen.items[0];
    const TrpStage *stage = change->stage;
    /* A prefab whose base is missing is taken for an actor's, so no component could be of it. */
    if (!object->kind_->cls->is_actor &&
        stage->baked->nodes.items[trp_part_node(trp_part_of(&stage->tree, object))].is_stand_in) {
        return trp_done(trp_refuse(change->editor, TRP_UNKNOWN_CLASS,
                                   "this component's class is missing; bring that back first"));
    }
    TrpEditorFile *file = trp_file_reserve(change->editor, folder, name, ".prefab");
    return file && trp_check_new_file(change->editor, file, name) &&
                   trp_extract_prefab(change->stage, object, file, name, &change->notes)
               ? json_pack("{ss so}", "file", file->path, "address",
                           trp_stage_address_json(change->stage, object))
               : NULL;
}

TRP_METHOD(object, make_prefab) {
    return run(call, (Action){make_prefab}, TRP_ALL_IT_AFFECTS);
}
