/* Edits to a tree's structure. Each is made to the stage's objects, with the world's own calls, and
 * the tree writer then turns the outcome into the smallest edit of the document. */
#include "remote/call.h"
#include "remote/values.h"

#include "document/project/tree_walk.h"

typedef struct Pair {
    TrpObject *original, *copy;
} Pair;

typedef struct Change {
    TrpEditor *editor;
    TrpStage *stage;
    TrpDocument *document;
    TrpObjects chosen;
    TRP_ARRAY(Pair) pairs;
    TrpMap given_ids;
    TrpTreeWriter writer; /* once the change has been written */
} Change;

static bool begin(Change *change, TrpCall *call) {
    *change = (Change){.editor = call->editor};
    TrpEditorFile *file = trp_call_file(call);
    change->stage = file ? trp_stage_fresh(call->editor, file) : NULL;
    change->document = change->stage ? trp_edit_document(call->editor, file) : NULL;
    return change->document != NULL;
}

static bool write_tree(Change *change, const TrpObject *root, const TrpBaked *baked,
                       TrpDocument *document) {
    trp_tree_close(&change->writer);
    change->writer =
        (TrpTreeWriter){root, document, document != change->document,
                        trp_editor_random(change->editor), .given_ids = &change->given_ids};
    return trp_tree_open(&change->writer, baked) && trp_tree_write(&change->writer);
}

static bool write_stage(Change *change) {
    return write_tree(change, change->stage->root, change->stage->baked, change->document);
}

static json_t *end(Change *change, json_t *result) {
    const TrpAllocator *allocator = &change->editor->io.allocator;
    trp_tree_close(&change->writer);
    trp_list_free(allocator, &change->chosen);
    trp_list_free(allocator, &change->pairs);
    trp_map_free(allocator, &change->given_ids);
    return result;
}

static json_t *written_address(const Change *change, const TrpObject *object) {
    TrpBuffer address = trp_editor_buffer(change->editor);
    trp_part_address(trp_part_of(&change->writer, object), &address);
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
           (!trp_node_of(change->stage->world, object)->declared_in_c ||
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
    TrpElement *element = trp_part_of(&change->writer, object)->element;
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
    const TrpClass *cls = trp_require_class(change->editor, world->registry, class_name);
    TrpActor *parent = cls ? find_parent(change, parent_address) : NULL;
    TrpObject *object = parent ? trp_spawn_(world, cls, parent, NULL, 0, true) : NULL;
    TrpActor *actor = trp_cast(TrpActor, object);
    bool done =
        object && (!name || trp_set_name(object, name)) &&
        (!position || !actor ||
         (trp_check_finite(&change->editor->io.log, position) &&
          trp_value_parse(world->registry, trp_store_of(object), trp_type(TrpVec3, world), position,
                          &actor->position_, "position", TRP_NOWHERE) == TRP_PARSED));
    return done && write_stage(change)
               ? json_pack("{so}", "address", written_address(change, object))
               : NULL;
}

TRP_METHOD(object, add) {
    Change change;
    return end(&change, begin(&change, call) ? add(&change, call) : NULL);
}

/* The writer knows nothing of a label that is taken back to what the class gives. */
static void drop_own_label(const Change *change, const TrpObject *object) {
    TrpElement *element = trp_part_of(&change->writer, object)->element;
    const TrpBaked *baked = object->kind_->cls->baked;
    const char *usual = baked && baked->nodes.items[0].name ? baked->nodes.items[0].name : "";
    if (element && trp_declares_node(element) && strcmp(trp_name(object), usual) == 0) {
        trp_element_set(change->document, element, "name", NULL);
    }
}

TRP_METHOD(object, rename) {
    Change change;
    const char *name;
    TrpObject *object = begin(&change, call) && trp_call_read(call, "{ss}", "name", &name)
                            ? trp_call_object(call, change.stage, "address")
                            : NULL;
    bool done = object && trp_set_name(object, name) && write_stage(&change);
    if (done) {
        drop_own_label(&change, object);
    }
    return end(&change, trp_done(done));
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

static bool reparent(Change *change, TrpCall *call) {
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
    done = done && write_stage(change);
    for (uint32_t i = 0; done && before && i < change->chosen.count; i++) {
        put_before(change, change->chosen.items[i], trp_part_of(&change->writer, before)->element);
    }
    return done;
}

TRP_METHOD(object, reparent) {
    Change change;
    return end(&change, trp_done(begin(&change, call) && reparent(&change, call)));
}

TRP_METHOD(object, delete) {
    Change change;
    bool done = begin(&change, call) && choose(&change, call, "deleted");
    for (uint32_t i = 0; done && i < change.chosen.count; i++) {
        trp_destroy(change.chosen.items[i]);
    }
    return end(&change, trp_done(done && write_stage(&change)));
}

/* ---- Copies ---- */

static bool pair_trees(Change *change, TrpObject *original, TrpObject *copy) {
    for (Pair pair = {original, copy}; pair.original || pair.copy;
         pair = (Pair){trp_next_in_tree_(original, pair.original),
                       trp_next_in_tree_(copy, pair.copy)}) {
        if (!pair.original || !pair.copy) {
            return trp_refuse(change->editor, TRP_FORBIDDEN,
                              "a file cannot hold this tree as it is; move its inherited parts "
                              "back under it first");
        }
        if (!trp_list_push(&change->editor->io.allocator, &change->pairs, pair)) {
            return trp_editor_ran_out(change->editor);
        }
    }
    return true;
}

static bool holds_reference(const TrpElement *set) {
    bool found = false;
    for (const TrpElement *at = set; at && !found; at = trp_element_walk(at, set)) {
        found = trp_element_get(at, "ref") != NULL;
    }
    return found;
}

/* Whether the writer, which sees only values, left this child of a holder out of the copy. */
static bool was_left_out(const TrpPart *copy, const TrpHeldValues *written,
                         const TrpElement *child) {
    if (child->kind != TRP_XML_SET) {
        return child->kind == TRP_XML_OTHER || child->kind == TRP_XML_COMMENT;
    }
    const TrpClass *cls = copy->object->kind_->cls;
    const char *name = trp_element_get(child, "name");
    TrpPath path;
    return !trp_path_find(cls->kind.registry, cls, &cls->layout, name, &path, TRP_NOTE,
                          TRP_NOWHERE) ||
           (!holds_reference(child) && !trp_held_find(written, path.offset));
}

static void carry_children(Change *change, const TrpElement *holder, TrpPart *copy,
                           const TrpHeldValues *written) {
    bool is_new_root = copy->object == change->writer.root;
    for (const TrpElement *child = holder->first_child; child; child = child->next) {
        if (was_left_out(copy, written, child) &&
            !(is_new_root && trp_text_is(trp_element_get(child, "name"), "position"))) {
            trp_element_add_copy(change->writer.document, trp_part_holder(&change->writer, copy),
                                 child);
        }
    }
}

/* Copies keep what objects cannot show: overrides that equal their base, comments, and all that
 * this build does not understand. */
static bool carry_over(Change *change) {
    TrpDocument *document = change->writer.document;
    TrpHeldValues written = {.tree = &change->writer};
    TRP_EACH_ITEM (pair, change->pairs) {
        const TrpPart *original = trp_part_of(&change->stage->tree, pair->original);
        TrpPart *copy = trp_part_of(&change->writer, pair->copy);
        document->failed |= !trp_held_list(&written, copy);
        if (original->element && copy->element) {
            trp_element_set(document, copy->element,
                            trp_declares_node(copy->element) ? "class" : "extends",
                            trp_element_get(original->element, "class"));
        }
        if (original->element) {
            carry_children(change, original->element, copy, &written);
        }
        for (const TrpEdit *edit = original->edits; edit; edit = edit->next) {
            carry_children(change, edit->element, copy, &written);
        }
    }
    trp_held_free(&written);
    return !document->failed;
}

static bool clone_chosen(Change *change, TrpObject **copies) {
    bool done = trp_clone_set_(change->chosen.items, change->chosen.count, NULL, copies);
    for (uint32_t i = 0; done && i < change->chosen.count; i++) {
        done = pair_trees(change, change->chosen.items[i], copies[i]);
    }
    return done;
}

static json_t *duplicate(Change *change) {
    const TrpAllocator *allocator = &change->editor->io.allocator;
    TrpObjects copies = {0};
    bool done = (trp_list_reserve(allocator, &copies, change->chosen.count) ||
                 trp_editor_ran_out(change->editor)) &&
                clone_chosen(change, copies.items) && write_stage(change) && carry_over(change);
    json_t *addresses = done ? json_array() : NULL;
    for (uint32_t i = 0; done && i < change->chosen.count; i++) {
        trp_json_add(&addresses, written_address(change, copies.items[i]));
    }
    trp_list_free(allocator, &copies);
    return json_pack("{so}", "addresses", addresses);
}

TRP_METHOD(object, duplicate) {
    Change change;
    bool may = begin(&change, call) && choose(&change, call, "duplicated");
    return end(&change, may ? duplicate(&change) : NULL);
}

/* ---- Making a prefab ---- */

/* From the places of some objects to what references to them become. */
typedef struct Redirect {
    TrpMap targets;
    bool clears_others;
} Redirect;

static void redirect_reference(void *user, TrpHandle *ref, const TrpType *type) {
    const Redirect *redirect = user;
    const TrpObject *target = trp_map_pointer(&redirect->targets, *ref & TRP_PLACE_MASK);
    if (target || redirect->clears_others) {
        *ref = target ? trp_ref_fit(type, target->handle_, target->kind_) : 0;
    }
}

/* Below `root`, references to originals go to their copies. With `clears_others`, only references
 * to copies stay. */
static bool redirect_references(const Change *change, TrpObject *root, bool clears_others) {
    const TrpAllocator *allocator = &change->editor->io.allocator;
    Redirect redirect = {.clears_others = clears_others};
    bool done = true;
    TRP_EACH_ITEM (pair, change->pairs) {
        done = done && trp_map_set_pointer(
                           allocator, &redirect.targets,
                           trp_place_of(clears_others ? pair->copy : pair->original), pair->copy);
    }
    TRP_EACH_IN_TREE (object, done ? root : NULL) {
        trp_value_visit_refs(&object->kind_->cls->layout, object, redirect_reference, &redirect);
    }
    trp_map_free(allocator, &redirect.targets);
    return done || trp_editor_ran_out(change->editor);
}

static bool give_id(Change *change, const TrpObject *object, const char *id) {
    return trp_map_set_pointer(&change->editor->io.allocator, &change->given_ids,
                               trp_place_of(object), (void *)id) ||
           trp_editor_ran_out(change->editor);
}

/* What this file declares keeps its id, unless the prefab's base has that one. */
static bool keep_ids(Change *change, const TrpBaked *base) {
    bool done = true;
    TRP_EACH_ITEM (pair, change->pairs) {
        const TrpBakedNode *node = trp_node_of(change->stage->world, pair->original);
        if (!node->scope && trp_baked_find(base, 0, node->id) == TRP_NO_NODE) {
            done = done && give_id(change, pair->copy, node->id);
        }
    }
    return done;
}

/* The prefab is written from a copy that lacks what belongs to this one placing of it: its label,
 * its position, and references that lead out of it. */
static const TrpClass *write_prefab(Change *change, TrpEditorFile *file, const char *name) {
    const TrpClass *base = change->chosen.items[0]->kind_->cls;
    const TrpBaked *baked = trp_class_baked(base);
    TrpDocument *document = baked ? trp_edit_create(change->editor, file, "prefab") : NULL;
    TrpObject *copy;
    if (!document || !clone_chosen(change, &copy)) {
        return NULL;
    }
    if (base->is_actor) {
        trp_set_position((TrpActor *)copy, ((const TrpActor *)base->defaults)->position_);
    }
    trp_element_set(document, trp_document_root(document), "name", name);
    bool done = trp_set_name(copy, baked->nodes.items[0].name) &&
                redirect_references(change, copy, true) && keep_ids(change, baked) &&
                write_tree(change, copy, baked, document) && carry_over(change);
    trp_destroy(copy);
    change->pairs.count = 0;
    trp_map_free(&change->editor->io.allocator, &change->given_ids);
    const TrpBuffer *text = done ? trp_file_text(change->editor, file) : NULL;
    TrpRegistry *registry = base->kind.registry;
    return text && trp_project_add(registry, &(TrpSource){file->path, text->data, text->length}, 1)
               ? trp_class_find(registry, name)
               : NULL;
}

static bool take_values(TrpObject *object, const TrpObject *source) {
    bool done = trp_set_name(object, trp_name(source));
    TRP_EACH_ITEM (each, source->kind_->cls->properties) {
        const TrpProperty *property = *each;
        done = done && (trp_value_assign(trp_store_of(object), property->type,
                                         (char *)object + property->offset,
                                         (const char *)source + property->offset) ||
                        trp_owner_ran_out(object));
    }
    return done;
}

/* The instance takes the object's id, its turn and its values, so the file gives what it gave. */
static json_t *replace_with_instance(Change *change, const TrpClass *prefab) {
    TrpWorld *world = change->stage->world;
    TrpObject *object = change->chosen.items[0];
    TrpElement *following = trp_part_of(&change->stage->tree, object)->element->next;
    TrpActor *parent = trp_parent(object);
    const TrpBaked *baked = trp_class_baked(prefab);
    TrpObject *instance = baked ? trp_instantiate_inert(world, baked, parent) : NULL;
    bool done = instance && pair_trees(change, object, instance) &&
                give_id(change, instance, trp_node_of(world, object)->id);
    TRP_EACH_ITEM (pair, change->pairs) {
        done = done && take_values(pair->copy, pair->original);
    }
    if (!done || !redirect_references(change, change->stage->root, false)) {
        return NULL;
    }
    trp_destroy(object);
    following = following && following->ends_line ? following->next : following;
    if (!write_stage(change)) {
        return NULL;
    }
    put_before(change, instance, following);
    return written_address(change, instance);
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
    TrpEditorFile *file = trp_file_reserve(change->editor, folder, name, ".prefab");
    const TrpClass *prefab = file ? write_prefab(change, file, name) : NULL;
    return prefab ? json_pack("{ss so}", "file", file->path, "address",
                              replace_with_instance(change, prefab))
                  : NULL;
}

TRP_METHOD(object, make_prefab) {
    Change change;
    return end(&change, begin(&change, call) ? make_prefab(&change, call) : NULL);
}
