/* Making a prefab of an object.
 *
 * The prefab takes the object's declaration, the declarations inside that, and so on. Whatever the
 * file says of those objects and their parts goes along, unless it also names an object outside
 * them. Then it stays behind, as an override of the instance. */
#include "remote/refactor/trees.h"

#include "remote/refactor/addresses.h"
#include "remote/refactor/survey.h"
#include "remote/splice/scene_index.h"

typedef enum Fate { UNDECIDED, BEING_DECIDED, STAYS, MOVES } Fate;

typedef struct Part {
    Fate fate;
    const char *id;       /* in the prefab, of one that moves */
    bool is_id_taken;     /* some address looks for a part of that id in the instance */
    bool has_moved_child; /* by an override that has been read so far */
} Part;

/* An element that is about an object of the prefab. */
typedef struct Statement {
    TrpElement *element;
    TrpElement *copy;    /* NULL if the prefab has none */
    const char *subject; /* its address in the file */
    bool is_in_instance; /* it lies in the instance's <actor>, where its `target` will start */
    bool leaves;         /* the file has no more need of it; not used for holders */
    /* The parent of a declared object that follows a moved sibling. If that move stays in the file,
     * this object must be moved too, to keep its turn. */
    const char *parent;
} Statement;

typedef struct Extraction {
    TrpEditor *editor;
    TrpStage *stage;
    TrpDocument *document, *prefab;
    uint32_t root; /* the node that becomes the instance */
    Part *parts;   /* by node */
    TRP_ARRAY(Statement) statements;
    TrpMap statement_of; /* one plus its index, by element */
    /* Something moves into or out of the prefab's tree. Removals apply after all moves, so the
     * other moves and the removals must then stay in the file with it. */
    bool has_crossing;
    TrpArena arena;
    TrpAllocator storage;
    TrpBuffer text;
} Extraction;

/* ---- Addresses. Those that are given out last until the next call. ---- */

static const char *take_text(Extraction *extraction) {
    return !extraction->text.failed || trp_editor_ran_out(extraction->editor)
               ? trp_buffer_text(&extraction->text)
               : "";
}

static const char *subject_of(Extraction *extraction, const TrpElement *element) {
    trp_buffer_truncate(&extraction->text, 0);
    trp_subject_address(element, &extraction->text);
    return take_text(extraction);
}

static uint32_t first_node(const Extraction *extraction, const char *address) {
    return trp_baked_part(extraction->stage->baked, 0, address, strcspn(address, "/"));
}

static bool moves(const Extraction *extraction, const char *address) {
    uint32_t node = first_node(extraction, address);
    return node != TRP_NO_NODE && extraction->parts[node].fate == MOVES;
}

static bool is_instance(const Extraction *extraction, const char *address) {
    return !strchr(address, '/') && first_node(extraction, address) == extraction->root;
}

static const char *instance_id(const Extraction *extraction) {
    return extraction->stage->baked->nodes.items[extraction->root].id;
}

static const char *translate(Extraction *extraction, const char *start, const char *address) {
    const char *slash = strchr(address, '/');
    trp_buffer_truncate(&extraction->text, 0);
    trp_address_extend(&extraction->text, start);
    trp_address_extend(&extraction->text, extraction->parts[first_node(extraction, address)].id);
    trp_address_extend(&extraction->text, slash ? slash + 1 : NULL);
    return extraction->text.length ? take_text(extraction) : ".";
}

static const char *address_in_prefab(void *user, const char *address) {
    return moves(user, address) ? translate(user, NULL, address) : NULL;
}

static const char *address_in_file(void *user, const char *address) {
    return moves(user, address) ? translate(user, instance_id(user), address) : address;
}

/* ---- Deciding which objects move ---- */

/* The node whose declaration brings in the object that this one is declared in. */
static uint32_t holder_of(Extraction *extraction, uint32_t node) {
    const TrpElement *element = extraction->stage->tree.groups->parts[node].element;
    return element && node ? first_node(extraction, subject_of(extraction, element->parent))
                           : TRP_NO_NODE;
}

/* Such an address leads nowhere, or into a class that is missing, and must not come to lead to the
 * object that has the id. */
static void note_taken_id(void *user, const TrpAddressUse *use) {
    Extraction *extraction = user;
    const char *slash = strchr(use->address, '/');
    uint32_t node = slash && first_node(extraction, use->address) == extraction->root
                        ? first_node(extraction, slash + 1)
                        : TRP_NO_NODE;
    if (node != TRP_NO_NODE) {
        extraction->parts[node].is_id_taken = true;
    }
}

/* It keeps its id, unless the prefab's base has that one. */
static const char *choose_id(Extraction *extraction, uint32_t node) {
    const TrpBaked *baked = extraction->stage->baked;
    const char *id = baked->nodes.items[node].id;
    if (!extraction->parts[node].is_id_taken &&
        trp_baked_part(baked, extraction->root, id, strlen(id)) == TRP_NO_NODE) {
        return id;
    }
    TrpMadeId made = trp_id_make(id, trp_editor_random(extraction->editor));
    const char *kept = trp_arena_text(&extraction->arena, made.text, strlen(made.text));
    return kept || trp_editor_ran_out(extraction->editor) ? kept : id;
}

static void decide_fates(Extraction *extraction) {
    Part *parts = extraction->parts;
    parts[extraction->root].fate = MOVES;
    for (uint32_t node = 0; node < extraction->stage->baked->nodes.count; node++) {
        uint32_t at = node;
        for (; at != TRP_NO_NODE && parts[at].fate == UNDECIDED; at = holder_of(extraction, at)) {
            parts[at].fate = BEING_DECIDED;
        }
        Fate fate = at != TRP_NO_NODE && parts[at].fate == MOVES ? MOVES : STAYS;
        for (at = node; at != TRP_NO_NODE && parts[at].fate == BEING_DECIDED;
             at = holder_of(extraction, at)) {
            parts[at] = (Part){fate, .id = fate == MOVES ? choose_id(extraction, at) : NULL};
        }
    }
}

static Statement *statement_of(const Extraction *extraction, const TrpElement *element) {
    const TrpMapEntry *entry = trp_map_find(&extraction->statement_of, trp_pointer_key(element));
    return entry ? &extraction->statements.items[entry->number - 1] : NULL;
}

static void note_move(Extraction *extraction, const char *subject, const char *parent) {
    uint32_t node = trp_baked_find(extraction->stage->baked, 0, parent);
    if (node != TRP_NO_NODE) {
        extraction->parts[node].has_moved_child = true;
    }
    extraction->has_crossing |= !is_instance(extraction, subject) &&
                                moves(extraction, parent) != moves(extraction, subject);
}

static bool follows_moved_sibling(const Extraction *extraction, const char *id) {
    const TrpStage *stage = extraction->stage;
    uint32_t node = first_node(extraction, id);
    return node < stage->baked->count && !stage->tree.groups->parts[node].is_loose &&
           extraction->parts[stage->baked->nodes.items[node].parent].has_moved_child;
}

static bool list_statements(Extraction *extraction) {
    TrpElement *root = trp_document_root(extraction->document);
    for (TrpElement *at = root; (at = trp_tree_next(at, root)) != NULL;) {
        const char *subject = subject_of(extraction, at);
        const char *parent = at->kind == TRP_XML_OVERRIDE ? trp_element_get(at, "parent") : NULL;
        if (parent) {
            note_move(extraction, subject, parent);
        }
        if (!moves(extraction, subject)) {
            continue;
        }
        const Statement *holder = statement_of(extraction, at->parent);
        Statement statement = {
            at, .subject = trp_arena_text(&extraction->arena, subject, strlen(subject)),
            .is_in_instance =
                holder && (holder->is_in_instance || (at->parent->kind == TRP_XML_ACTOR &&
                                                      is_instance(extraction, holder->subject)))};
        if (holder && trp_declares_node(at) && follows_moved_sibling(extraction, subject)) {
            statement.parent = holder->subject;
        }
        if (!statement.subject ||
            !trp_list_push(&extraction->storage, &extraction->statements, statement) ||
            !trp_map_set_number(&extraction->storage, &extraction->statement_of,
                                trp_pointer_key(at), extraction->statements.count)) {
            return trp_editor_ran_out(extraction->editor);
        }
    }
    return true;
}

/* An object inside an override whose target is missing is left out of its prefab's tree. A move
 * that stays in the file could then no longer take it out, nor put another object under it. */
static bool check_moves_can_stay(const Extraction *extraction) {
    TRP_EACH_ITEM (statement, extraction->statements) {
        const Statement *holder = statement_of(extraction, statement->element->parent);
        if (extraction->has_crossing && holder && trp_declares_node(statement->element) &&
            trp_baked_find(extraction->stage->baked, 0, holder->subject) == TRP_NO_NODE) {
            return trp_refuse(extraction->editor, TRP_FORBIDDEN,
                              "'%s' lies under '%s', which is missing, and objects have been moved "
                              "into or out of this one; bring that back or remove its override "
                              "first",
                              statement->subject, holder->subject);
        }
    }
    return true;
}

/* ---- Writing the prefab ---- */

static bool refers_outside(const Extraction *extraction, const TrpElement *set) {
    bool found = false;
    for (const TrpElement *at = set; at && !found; at = trp_element_walk(at, set)) {
        const char *attribute = trp_address_attribute(at);
        found = attribute && !moves(extraction, trp_element_get(at, attribute));
    }
    return found;
}

/* The instance's position belongs to this one placing of it. A list that refers outside is copied
 * for the sake of its other items. A comment at the end of a line goes where that line goes. */
static void copy_leaf(Extraction *extraction, Statement *statement, TrpElement *holder) {
    const TrpElement *element = statement->element;
    const Statement *before =
        element->previous ? statement_of(extraction, element->previous) : NULL;
    bool is_on_root = is_instance(extraction, statement->subject);
    bool stays = false, is_partial = false;
    if (element->kind == TRP_XML_SET) {
        is_partial = refers_outside(extraction, element);
        stays = (is_on_root && trp_text_is(trp_element_get(element, "name"), "position")) ||
                (is_partial && trp_address_attribute(element));
    } else if (element->ends_line) {
        stays = element->previous ? !before || !before->copy : is_on_root;
    }
    statement->copy = stays ? NULL : trp_markup_copy(extraction->prefab, holder, element, true);
    statement->leaves = !stays && !is_partial;
}

static void copy_statement(Extraction *extraction, Statement *statement) {
    TrpDocument *prefab = extraction->prefab;
    const TrpElement *element = statement->element;
    const Statement *around = statement_of(extraction, element->parent);
    TrpElement *holder = around && around->copy ? around->copy : trp_document_root(prefab);
    bool removes = element->kind == TRP_XML_REMOVE;
    if (!removes && !trp_holds_node(element)) {
        copy_leaf(extraction, statement, holder);
    } else if (is_instance(extraction, statement->subject)) {
        statement->copy = trp_document_root(prefab);
    } else if (!removes || !extraction->has_crossing) {
        TrpElement *copy = statement->copy = trp_markup_copy(prefab, holder, element, removes);
        statement->leaves = removes;
        if (trp_declares_node(element) || !trp_enclosing_actor(element)) {
            trp_element_set(prefab, copy, trp_declares_node(element) ? "id" : "target",
                            address_in_prefab(extraction, statement->subject));
        }
        if (extraction->has_crossing && element->kind == TRP_XML_OVERRIDE) {
            trp_element_set(prefab, copy, "parent", NULL);
        }
    }
}

/* An <override> that only holds others gives way to them. */
static void drop_if_idle(TrpDocument *document, TrpElement *element) {
    bool is_idle = element && element->kind == TRP_XML_OVERRIDE && element->attribute_count == 1;
    for (const TrpElement *at = is_idle ? element->first_child : NULL; at; at = at->next) {
        is_idle &= at->kind == TRP_XML_OVERRIDE || at->kind == TRP_XML_REMOVE;
    }
    while (is_idle && element->first_child &&
           trp_element_move(document, element->first_child, element->parent, element)) {
    }
    trp_element_detach(is_idle ? element : NULL);
}

/* ---- What is left in the file ---- */

static TrpElement *replace_with_override(TrpDocument *document, TrpElement *declaration) {
    TrpElement *override = trp_element_add(document, declaration->parent, "override", NULL);
    trp_element_move(document, override, declaration->parent, declaration);
    while (override && declaration->first_child &&
           trp_element_move(document, declaration->first_child, override, NULL)) {
    }
    trp_element_detach(declaration);
    return override;
}

static void trim_statement(Extraction *extraction, const Statement *statement) {
    TrpDocument *document = extraction->document;
    TrpElement *element = statement->element;
    if (statement->leaves) {
        trp_element_detach(element);
        return;
    }
    if ((trp_holds_node(element) || element->kind == TRP_XML_REMOVE) &&
        !is_instance(extraction, statement->subject)) {
        element = trp_declares_node(element) ? replace_with_override(document, element) : element;
        trp_element_set(document, element, "target",
                        statement->is_in_instance
                            ? address_in_prefab(extraction, statement->subject)
                            : address_in_file(extraction, statement->subject));
        trp_element_set(document, element, "name", NULL);
        if (!extraction->has_crossing || statement->parent) {
            trp_element_set(document, element, "parent",
                            extraction->has_crossing ? statement->parent : NULL);
        }
    }
    drop_if_idle(document, element);
}

static void update_other_file(void *user, const TrpAddressUse *use) {
    Extraction *extraction = user;
    if (use->file == extraction->stage->file || !moves(extraction, use->address) ||
        first_node(extraction, use->address) == extraction->root) {
        return;
    }
    const char *whole = trp_element_get(use->element, use->attribute);
    json_t *address = json_sprintf("%.*s%s", (int)(strlen(whole) - strlen(use->address)), whole,
                                   address_in_file(extraction, use->address));
    TrpDocument *document = trp_edit_document(extraction->editor, use->file);
    extraction->document->failed |=
        !document || !(address || trp_editor_ran_out(extraction->editor)) ||
        !trp_element_set(document, use->element, use->attribute, json_string_value(address));
    json_decref(address);
}

/* A scene is asked through its index, which also knows what an excerpt folds away. */
static bool uses_class(const TrpSurvey *survey, const char *name) {
    if (survey->file->kind == TRP_XML_SCENE) {
        const TrpSceneIndex *index = trp_scene_index(survey->editor, survey->file);
        return index && trp_mention_next(index, TRP_INSTANTIATES, name, NULL);
    }
    const TrpElement *root = trp_document_root(survey->document), *at = root;
    while (at && !trp_text_is(trp_element_get(at, at == root ? "extends" : "class"), name)) {
        at = trp_tree_next(at, root);
    }
    return at != NULL;
}

/* Objects whose class of that name is missing would all become instances of the new prefab. */
static bool check_name_is_unused(TrpEditor *editor, const char *name) {
    TrpSurvey survey;
    bool is_unused = trp_survey_open(&survey, editor, NULL);
    while (is_unused && trp_survey_next(&survey)) {
        is_unused = !uses_class(&survey, name) ||
                    trp_refuse(editor, TRP_DUPLICATE_NAME,
                               "%s uses a class '%s' that is missing; choose another name",
                               survey.file->path, name);
    }
    trp_survey_close(&survey);
    return is_unused;
}

static bool extract(Extraction *extraction, const char *name, TrpNotes *notes) {
    TrpDocument *document = extraction->document, *prefab = extraction->prefab;
    TrpElement *instance = extraction->stage->tree.groups->parts[extraction->root].element;
    if (!check_name_is_unused(extraction->editor, name) ||
        !trp_find_addresses(notes, extraction->stage->file, note_taken_id, extraction)) {
        return false;
    }
    decide_fates(extraction);
    if (!list_statements(extraction) || !check_moves_can_stay(extraction) ||
        !trp_find_addresses(notes, extraction->stage->file, update_other_file, extraction)) {
        return false;
    }
    trp_element_set(prefab, trp_document_root(prefab), "name", name);
    trp_element_set(prefab, trp_document_root(prefab), "extends",
                    trp_element_get(instance, "class"));
    trp_element_set(document, instance, "class", name);
    TRP_EACH_ITEM (statement, extraction->statements) {
        copy_statement(extraction, statement);
    }
    for (uint32_t i = extraction->statements.count; !prefab->failed && i-- > 0;) {
        drop_if_idle(prefab, extraction->statements.items[i].copy);
        trim_statement(extraction, &extraction->statements.items[i]);
    }
    trp_redirect_addresses(prefab, trp_document_root(prefab), address_in_prefab, extraction);
    trp_redirect_addresses(document, trp_document_root(document), address_in_file, extraction);
    return !prefab->failed && !document->failed;
}

bool trp_extract_prefab(TrpStage *stage, const TrpObject *object, TrpEditorFile *file,
                        const char *name, TrpNotes *notes) {
    TrpEditor *editor = stage->editor;
    Extraction extraction = {editor,
                             stage,
                             stage->tree.document,
                             trp_edit_create(editor, file, "prefab"),
                             trp_part_node(trp_part_of(&stage->tree, object)),
                             .arena.allocator = editor->io.allocator,
                             .text = trp_editor_buffer(editor)};
    extraction.storage = trp_arena_allocator(&extraction.arena);
    extraction.parts = trp_arena_new(&extraction.arena, Part, stage->baked->nodes.count);
    bool done = extraction.prefab && (extraction.parts || trp_editor_ran_out(editor)) &&
                extract(&extraction, name, notes);
    trp_buffer_free(&extraction.text);
    trp_arena_free(&extraction.arena);
    return done;
}
