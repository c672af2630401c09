/* Duplicating objects.
 *
 * Each copied object that no other copied object brings along is a head, and gets a declaration of
 * its own. Then all that is said of the originals is said of the copies too. That comes from the
 * file itself and, for an inherited head, from each prefab between the file and it: these documents
 * are the layers. Last, the copies are given their parents. */
#include "remote/refactor/trees.h"

#include "remote/refactor/addresses.h"

typedef struct Copy {
    TrpElement *declaration; /* of a head */
    bool is_chosen;          /* it, or something above it */
    bool is_moved;           /* by a layer */
    bool is_layer;           /* its class's documents are among them */
    bool is_placed;          /* its declaration is in the file */
    bool has_late_child;     /* one that is placed at the file's end, which the rest must follow */
} Copy;

typedef struct Layer {
    const TrpDocument *document;
    uint32_t scope; /* the node at which its addresses start */
} Layer;

typedef struct Duplication {
    TrpEditor *editor;
    TrpStage *stage;
    const TrpBaked *baked;
    TrpDocument *document;
    Copy *copies;            /* by node */
    TRP_ARRAY(Layer) layers; /* those whose values win come first */
    const Layer *layer;      /* that is being read */
    TrpMap overrides;        /* of the copies, by the hash of an address */
    TrpMap values;           /* that are set already, by the hash of a holder and a property */
    bool leaves_parts;       /* some were moved out of a head, and are not copied */
    uint64_t next_id;
    TrpArena arena;
    TrpAllocator storage;
    TrpBuffer original, copy; /* addresses */
} Duplication;

static const TrpBakedNode *node_at(const Duplication *duplication, uint32_t node) {
    return &duplication->baked->nodes.items[node];
}

static uint32_t node_of(const Duplication *duplication, const TrpObject *object) {
    return trp_part_node(trp_part_of(&duplication->stage->tree, object));
}

static void check_memory(Duplication *duplication, bool is_fine) {
    duplication->document->failed |= !is_fine && !trp_editor_ran_out(duplication->editor);
}

static const char *text_of(Duplication *duplication, const TrpBuffer *text) {
    check_memory(duplication, !text->failed);
    return trp_buffer_text(text);
}

/* ---- Heads and addresses ---- */

/* The outermost chosen object that the node is, or is a part of. 0 if there is none. */
static uint32_t head_of(const Duplication *duplication, uint32_t node) {
    uint32_t head = 0;
    for (; node && node != TRP_NO_NODE; node = node_at(duplication, node)->scope) {
        head = duplication->copies[node].is_chosen ? node : head;
    }
    return head;
}

/* Counting in odd steps keeps the ids of one duplication apart, however many there are. */
static void declare_head(Duplication *duplication, uint32_t node) {
    const TrpBakedNode *original = node_at(duplication, node);
    const TrpElement *element = original->declarer
                                    ? trp_node_element(duplication->baked->registry, original)
                                    : duplication->stage->tree.groups->parts[node].element;
    const char *cls = trp_element_get(element, "class");
    TrpMadeId id;
    do {
        id = trp_id_make(cls, duplication->next_id += 0x2C1B3C6Du);
    } while (trp_baked_find(duplication->baked, 0, id.text) != TRP_NO_NODE);
    TrpElement *declaration = trp_markup_copy(duplication->document, NULL, element, false);
    trp_element_set(duplication->document, declaration, "id", id.text);
    trp_element_set(duplication->document, declaration, "name", NULL);
    trp_element_set(duplication->document, declaration, "was", NULL);
    duplication->copies[node].declaration = declaration;
}

/* As trp_address_follow, but it also reaches a chosen object that is only declared. */
static TrpReached follow(const Duplication *duplication, const char *address) {
    TrpReached reached = trp_address_follow(duplication->baked, address);
    const char *at = reached.node == TRP_NO_NODE ? address : reached.rest + (*reached.rest == '/');
    size_t length = strcspn(at, "/");
    uint32_t next = trp_baked_part(duplication->baked,
                                   reached.node == TRP_NO_NODE ? 0 : reached.node, at, length);
    return next != TRP_NO_NODE && duplication->copies[next].is_chosen
               ? (TrpReached){next, at + length}
               : reached;
}

static bool is_copied(const Duplication *duplication, TrpReached reached) {
    return reached.node != TRP_NO_NODE && duplication->copies[reached.node].is_chosen;
}

/* The address that the copy has, or would have if the node were copied with its head. */
static const char *address_of_copy(Duplication *duplication, TrpReached reached) {
    uint32_t head = head_of(duplication, reached.node);
    TrpBuffer *address = &duplication->copy;
    trp_buffer_truncate(address, 0);
    trp_buffer_append_text(address, trp_element_get(duplication->copies[head].declaration, "id"));
    if (reached.node != head) {
        trp_buffer_append_text(address, "/");
        trp_baked_address(duplication->baked, head, reached.node, address);
    }
    trp_buffer_append_text(address, reached.rest);
    return text_of(duplication, address);
}

/* That of the copy, or of the node itself if it has none. */
static const char *address_after(Duplication *duplication, uint32_t node) {
    if (duplication->copies[node].is_chosen) {
        return address_of_copy(duplication, (TrpReached){node, ""});
    }
    trp_buffer_truncate(&duplication->copy, 0);
    trp_baked_address(duplication->baked, 0, node, &duplication->copy);
    return text_of(duplication, &duplication->copy);
}

static TrpBuffer *start_in_layer(Duplication *duplication) {
    trp_buffer_truncate(&duplication->original, 0);
    if (duplication->layer->scope) {
        trp_baked_address(duplication->baked, 0, duplication->layer->scope, &duplication->original);
    }
    return &duplication->original;
}

static TrpReached follow_subject(Duplication *duplication, const TrpElement *element) {
    trp_subject_address(element, start_in_layer(duplication));
    return follow(duplication, text_of(duplication, &duplication->original));
}

static const char *in_file(Duplication *duplication, const char *address) {
    trp_address_extend(start_in_layer(duplication), address);
    return duplication->original.length ? text_of(duplication, &duplication->original) : ".";
}

/* A prefab's reference to a part that was removed is null, with no warning. */
static const char *redirect(void *user, const char *address) {
    Duplication *duplication = user;
    address = in_file(duplication, address);
    TrpReached reached = follow(duplication, address);
    if (is_copied(duplication, reached)) {
        return address_of_copy(duplication, reached);
    }
    uint32_t node = trp_baked_find(duplication->baked, 0, address);
    bool was_removed = node != TRP_NO_NODE && node >= duplication->baked->count;
    return was_removed && duplication->layer->document != duplication->document ? NULL : address;
}

/* An <override> or a <remove> of a part, inside its head's declaration. */
static TrpElement *add_edit(Duplication *duplication, const char *tag, TrpReached part) {
    const char *address = address_of_copy(duplication, part), *slash = strchr(address, '/');
    return trp_element_add(duplication->document,
                           duplication->copies[head_of(duplication, part.node)].declaration, tag,
                           TRP_ATTRIBUTES("target", slash ? slash + 1 : "."));
}

static TrpElement *holder_of_copy(Duplication *duplication, TrpReached subject) {
    if (duplication->copies[subject.node].declaration && !*subject.rest) {
        return duplication->copies[subject.node].declaration;
    }
    const char *address = address_of_copy(duplication, subject);
    TrpMapEntry *entry = trp_map_add(&duplication->storage, &duplication->overrides,
                                     trp_hash(address, strlen(address), 0));
    check_memory(duplication, entry != NULL);
    if (entry && !entry->pointer) {
        entry->pointer = add_edit(duplication, "override", subject);
    }
    return entry ? entry->pointer : NULL;
}

/* ---- Layers ---- */

static void add_layers(Duplication *duplication, uint32_t scope, const TrpClass *cls) {
    duplication->copies[scope].is_layer = true;
    for (; cls && cls->defined; cls = cls->parent) {
        const TrpProjectFile *file = cls->source;
        Layer layer = {file ? file->document : NULL, scope};
        check_memory(duplication,
                     !file || trp_list_push(&duplication->storage, &duplication->layers, layer));
    }
}

/* From the outside in, since a container beats what it nests. */
static void add_layers_around(Duplication *duplication, uint32_t head) {
    while (!duplication->copies[node_at(duplication, head)->scope].is_layer) {
        uint32_t scope = node_at(duplication, head)->scope;
        while (!duplication->copies[node_at(duplication, scope)->scope].is_layer) {
            scope = node_at(duplication, scope)->scope;
        }
        add_layers(duplication, scope, node_at(duplication, scope)->cls);
    }
}

/* An object that the file declares but does not give, such as one under a part of a missing class,
 * is copied with the object that it is declared in. */
static void choose_if_only_declared(Duplication *duplication, const TrpElement *element) {
    uint32_t node = trp_declares_node(element)
                        ? trp_baked_find(duplication->baked, duplication->layer->scope,
                                         trp_element_get(element, "id"))
                        : TRP_NO_NODE;
    if (node != TRP_NO_NODE && node >= duplication->baked->count &&
        is_copied(duplication, follow_subject(duplication, element->parent))) {
        duplication->copies[node].is_chosen = true;
        declare_head(duplication, node);
    }
}

static uint64_t value_key(const TrpElement *holder, uint32_t offset) {
    return trp_hash(&offset, sizeof offset, ~trp_pointer_key(holder));
}

static bool is_first_value(Duplication *duplication, const TrpElement *holder, TrpReached subject,
                           const TrpElement *set) {
    const TrpClass *cls = node_at(duplication, subject.node)->cls;
    const char *name = trp_element_get(set, "name");
    uint32_t offset =
        *subject.rest ? TRP_NO_OFFSET : trp_set_offset(cls->kind.registry, set, cls, &cls->layout);
    uint64_t key = offset == TRP_NO_OFFSET && name
                       ? trp_hash(name, strlen(name) + 1, trp_pointer_key(holder))
                       : value_key(holder, offset);
    TrpMapEntry *entry = trp_map_add(&duplication->storage, &duplication->values, key);
    check_memory(duplication, entry != NULL);
    return entry && !entry->number++;
}

static void copy_leaf(Duplication *duplication, TrpReached subject, const TrpElement *element) {
    TrpElement *holder = holder_of_copy(duplication, subject);
    if (!holder ||
        (element->kind == TRP_XML_SET && !is_first_value(duplication, holder, subject, element))) {
        return;
    }
    TrpElement *copy = trp_markup_copy(duplication->document, holder, element, true);
    if (copy) {
        copy->ends_line &= element->previous && element->previous->kind == TRP_XML_SET;
        trp_redirect_addresses(duplication->document, copy, redirect, duplication);
    }
}

static void set_once(Duplication *duplication, TrpElement *holder, const char *attribute,
                     const char *value) {
    if (holder && !trp_element_get(holder, attribute)) {
        trp_element_set(duplication->document, holder, attribute, value);
    }
}

/* A move that takes effect is left to place_tree. One that does not is copied as it stands. */
static void copy_holder(Duplication *duplication, TrpReached subject, const TrpElement *element) {
    const char *name = trp_element_get(element, "name");
    const char *parent =
        element->kind == TRP_XML_OVERRIDE ? trp_element_get(element, "parent") : NULL;
    bool is_present = subject.node < duplication->baked->count && !*subject.rest;
    bool moves = parent && is_present &&
                 trp_baked_find(duplication->baked, duplication->layer->scope, parent) <
                     duplication->baked->count;
    duplication->copies[subject.node].is_moved |= moves;
    TrpElement *holder = name || (parent && !moves) ? holder_of_copy(duplication, subject) : NULL;
    set_once(duplication, holder, "name", name);
    if (holder && parent && !moves && holder->kind == TRP_XML_OVERRIDE) {
        set_once(duplication, holder, "parent", redirect(duplication, parent));
    }
    if (trp_declares_node(element) && !is_present && !*subject.rest) {
        TrpElement *declaration = duplication->copies[subject.node].declaration;
        trp_element_move(duplication->document, declaration,
                         holder_of_copy(duplication, follow_subject(duplication, element->parent)),
                         NULL);
    }
}

static void copy_element(Duplication *duplication, const TrpElement *element) {
    TrpReached subject = follow_subject(duplication, element);
    uint32_t head = head_of(duplication, subject.node);
    if (!head) {
        return;
    }
    Copy *copy = &duplication->copies[subject.node];
    if (!copy->is_chosen) {
        /* A part that was moved out of its head is not copied. */
        if (element->kind == TRP_XML_OVERRIDE && trp_element_get(element, "parent") &&
            !*subject.rest && !copy->is_moved) {
            add_edit(duplication, "remove", subject);
            duplication->leaves_parts = copy->is_moved = true;
        }
    } else if (*subject.rest && !node_at(duplication, head)->cls->is_actor) {
        return; /* a component has no parts, whatever its class */
    } else if (element->kind == TRP_XML_REMOVE) {
        if (subject.node == head && !*subject.rest) {
            trp_element_add(duplication->document, trp_document_root(duplication->document),
                            "remove",
                            TRP_ATTRIBUTES("target", address_of_copy(duplication, subject)));
        } else {
            add_edit(duplication, "remove", subject);
        }
    } else if (trp_holds_node(element)) {
        copy_holder(duplication, subject, element);
    } else {
        copy_leaf(duplication, subject, element);
    }
}

static void read_layers(Duplication *duplication,
                        void (*read)(Duplication *duplication, const TrpElement *element)) {
    TRP_EACH_ITEM (layer, duplication->layers) {
        const TrpElement *root = trp_document_root(layer->document);
        duplication->layer = layer;
        for (const TrpElement *at = root;
             !duplication->document->failed && (at = trp_tree_next(at, root)) != NULL;) {
            read(duplication, at);
        }
    }
}

/* ---- References to the parts that are not copied ----
 *
 * A class's own reference to such a part would be null in the copy, so it gets an override that
 * leads to the original. The value writer finds them, by comparing each object with itself as it
 * would be without those parts. */

typedef struct Referrer {
    Duplication *duplication;
    uint32_t node;
} Referrer;

static bool write_address(TrpValueWriter *writer, const TrpObject *target, TrpBuffer *text) {
    trp_buffer_append_text(text, address_after(writer->user, node_of(writer->user, target)));
    return true;
}

static const TrpObject *target_unless_left(TrpValueWriter *writer, TrpHandle ref) {
    const Duplication *duplication = writer->user;
    const TrpObject *target = trp_resolve_(writer->world, ref & ~TRP_UNFIT_);
    uint32_t node = target ? node_of(duplication, target) : 0;
    return head_of(duplication, node) && !duplication->copies[node].is_chosen ? NULL : target;
}

static TrpElement *holder_of_sets(TrpSets *sets) {
    const Referrer *referrer = sets->user;
    return holder_of_copy(referrer->duplication, (TrpReached){referrer->node, ""});
}

/* A value that a layer gave is right already, so the writer gets an element to throw away. */
static TrpElement *find_set(TrpSets *sets, uint32_t offset) {
    Duplication *duplication = ((const Referrer *)sets->user)->duplication;
    return trp_map_find(&duplication->values, value_key(holder_of_sets(sets), offset))
               ? trp_tag_create(duplication->document, "set", NULL)
               : NULL;
}

static void refer_to_parts_left(Duplication *duplication) {
    TrpBuffer empty = trp_editor_buffer(duplication->editor);
    TrpValueWriter writer = {duplication->stage->world,
                             duplication->document,
                             write_address,
                             target_unless_left,
                             NULL,
                             duplication,
                             empty,
                             empty,
                             NULL};
    for (uint32_t node = 1; node < duplication->baked->count; node++) {
        const TrpObject *object = duplication->stage->tree.groups->parts[node].object;
        if (duplication->copies[node].is_chosen) {
            trp_members_write(
                &writer, &object->kind_->cls->layout, object, object,
                &(TrpSets){find_set, holder_of_sets, .user = &(Referrer){duplication, node}});
        }
    }
    trp_buffer_free(&writer.text);
    trp_buffer_free(&writer.path);
}

/* ---- Parents ---- */

static TrpElement *override_at_end(Duplication *duplication, uint32_t node) {
    return trp_element_add(duplication->document, trp_document_root(duplication->document),
                           "override", TRP_ATTRIBUTES("target", address_after(duplication, node)));
}

/* Siblings come in the order of the elements that place them. */
static void place_tree(Duplication *duplication, uint32_t top) {
    TrpTreeWriter *tree = &duplication->stage->tree;
    TrpDocument *document = duplication->document;
    for (uint32_t node = top; !document->failed && node < node_at(duplication, top)->end; node++) {
        Copy *copy = &duplication->copies[node];
        uint32_t parent = node_at(duplication, node)->parent;
        if (copy->declaration) {
            bool can_nest = !duplication->copies[parent].has_late_child &&
                            duplication->copies[head_of(duplication, parent)].is_placed;
            TrpElement *holder = node == top ? trp_part_holder(tree, &tree->groups->parts[parent])
                                 : can_nest  ? holder_of_copy(duplication, (TrpReached){parent, ""})
                                             : override_at_end(duplication, parent);
            duplication->copies[parent].has_late_child |= !can_nest;
            copy->is_placed = trp_element_move(document, copy->declaration, holder, NULL);
        } else if (copy->is_moved) {
            TrpElement *move = override_at_end(duplication, node);
            trp_element_set(document, move, "parent", address_after(duplication, parent));
            duplication->copies[parent].has_late_child = true;
        }
    }
}

/* A head that a class brings is copied from the files of the classes around it. */
static bool check_has_files(const Duplication *duplication, uint32_t head) {
    const TrpClass *own = duplication->baked->cls;
    bool is_own = node_at(duplication, head)->declarer == (own ? own->number : 0);
    for (uint32_t node = head; node && !is_own;) {
        node = node_at(duplication, node)->scope;
        for (const TrpClass *cls = node_at(duplication, node)->cls; cls->defined;
             cls = cls->parent) {
            if (!cls->source && cls->defined->definition.tree.count) {
                return trp_refuse(duplication->editor, TRP_FORBIDDEN,
                                  "%s is defined in code, so its parts cannot be duplicated",
                                  cls->name);
            }
        }
    }
    return true;
}

static json_t *duplicate(Duplication *duplication, const TrpObjects *objects, const json_t *names) {
    const TrpBaked *baked = duplication->baked;
    TRP_EACH_ITEM (object, *objects) {
        uint32_t top = node_of(duplication, *object);
        for (uint32_t node = top; node < node_at(duplication, top)->end; node++) {
            duplication->copies[node].is_chosen = true;
        }
    }
    check_memory(duplication, trp_list_push(&duplication->storage, &duplication->layers,
                                            ((Layer){duplication->document, 0})));
    add_layers(duplication, 0, baked->cls ? baked->cls->parent : NULL);
    for (uint32_t node = 1; node < baked->count; node++) {
        if (head_of(duplication, node) == node) {
            if (!check_has_files(duplication, node)) {
                return NULL;
            }
            declare_head(duplication, node);
            add_layers_around(duplication, node);
        }
    }
    for (uint32_t i = 0; i < objects->count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        TrpReached top = {node_of(duplication, objects->items[i]), ""};
        set_once(duplication, name ? holder_of_copy(duplication, top) : NULL, "name", name);
    }
    read_layers(duplication, choose_if_only_declared);
    read_layers(duplication, copy_element);
    if (duplication->leaves_parts) {
        refer_to_parts_left(duplication);
    }
    json_t *addresses = json_array();
    for (uint32_t i = 0; !duplication->document->failed && i < objects->count; i++) {
        uint32_t top = node_of(duplication, objects->items[i]);
        place_tree(duplication, top);
        trp_json_add(&addresses, json_string(address_after(duplication, top)));
    }
    return trp_result(!duplication->document->failed, addresses);
}

json_t *trp_duplicate_objects(TrpStage *stage, const TrpObjects *objects, const json_t *names) {
    TrpEditor *editor = stage->editor;
    Duplication duplication = {editor,
                               stage,
                               stage->baked,
                               stage->tree.document,
                               .next_id = trp_editor_random(editor),
                               .arena.allocator = editor->io.allocator,
                               .original = trp_editor_buffer(editor),
                               .copy = trp_editor_buffer(editor)};
    duplication.storage = trp_arena_allocator(&duplication.arena);
    duplication.copies = trp_arena_new(&duplication.arena, Copy, stage->baked->nodes.count);
    json_t *addresses = duplication.copies || trp_editor_ran_out(editor)
                            ? duplicate(&duplication, objects, names)
                            : NULL;
    trp_buffer_free(&duplication.original);
    trp_buffer_free(&duplication.copy);
    trp_arena_free(&duplication.arena);
    return addresses;
}
