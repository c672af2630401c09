#include "remote/splice/local_edits.h"

#include "remote/refactor/addresses.h"
#include "remote/splice/excerpt.h"

enum { MOST_ROUNDS = 6 };

typedef struct Attempt {
    TrpTreeEdit *edit;
    TrpEditor *editor;
    TrpEditorFile *file;
    TrpFocus focus;
    TrpExcerpt excerpt;
    TrpMap chosen; /* the request's objects, by the hashes of their addresses */
    /* What the tree writer placed anew, though it could not see all that this affects. */
    TRP_ARRAY(const TrpElement *) moved;
    TRP_ARRAY(const char *) reordered;
} Attempt;

bool trp_edit_write_stage(TrpTreeEdit *edit) {
    TrpStage *stage = edit->stage;
    edit->writer = (TrpTreeWriter){stage->root, stage->tree.document,
                                   .seed = trp_editor_random(stage->editor)};
    return trp_tree_open(&edit->writer, stage->baked) && trp_tree_write(&edit->writer);
}

static void close_writer(TrpTreeEdit *edit) {
    trp_tree_close(&edit->writer);
    edit->writer = (TrpTreeWriter){0};
}

static uint64_t address_key(const char *address) {
    return trp_hash(address, strlen(address), 0);
}

/* The focus keeps the id from the document, since the history will. */
static void add_object(Attempt *attempt, const TrpStage *whole, const char *address,
                       unsigned wants) {
    const TrpObject *object = trp_stage_look_up(whole, address);
    const TrpPart *part = object ? trp_part_of(&whole->tree, object) : NULL;
    if (!part) {
        return;
    }
    trp_focus_add(&attempt->focus, trp_stage_declared_id(whole, object),
                  wants & ~(part->element && object != whole->root ? 0u : TRP_BELOW_ITSELF));
    if (trp_wants(wants, TRP_ITS_TURN) && !(wants & TRP_ALL_BELOW) && object != whole->root) {
        trp_focus_add_carried(&attempt->focus, part->element, wants);
    }
}

static void choose(Attempt *attempt, const TrpStage *whole) {
    const TrpTreeEdit *edit = attempt->edit;
    const json_t *addresses = json_object_get(edit->call->parameters, "addresses");
    size_t count = !edit->wants ? 0 : addresses ? json_array_size(addresses) : 1;
    for (size_t i = 0; i < count && !attempt->focus.failed; i++) {
        const char *address = addresses ? json_string_value(json_array_get(addresses, i))
                                        : trp_json_member(edit->call->parameters, "address", NULL);
        add_object(attempt, whole, address, edit->wants);
        attempt->focus.failed |= address && !trp_map_add(&attempt->editor->io.allocator,
                                                         &attempt->chosen, address_key(address));
    }
    for (size_t i = 0; i < TRP_COUNT(edit->named); i++) {
        add_object(attempt, whole, edit->named[i], TRP_ITS_STRUCTURE);
    }
}

/* All that an edit of the folded document can change: what is shown, and the ends of the folds. */
static bool keep_elements(Attempt *attempt) {
    bool done = true;
    TRP_EACH_ITEM (shown, attempt->focus.shown) {
        TrpElement *top = shown->element;
        bool is_folded = trp_holds_node(top) || top->kind == TRP_XML_SCENE;
        for (TrpElement *at = top; done && at; at = is_folded ? NULL : trp_element_walk(at, top)) {
            done = trp_edit_keep(attempt->editor, attempt->file, at);
        }
    }
    TRP_EACH_ITEM (fold, attempt->excerpt.folds) {
        done = done && trp_edit_keep(attempt->editor, attempt->file, fold->first) &&
               trp_edit_keep(attempt->editor, attempt->file, fold->last);
    }
    return done;
}

/* The objects that were asked for go after all their siblings. Any other must keep its turn. */
static bool note_placed(Attempt *attempt) {
    const TrpTreeWriter *writer = &attempt->edit->writer;
    const TrpStage *stage = attempt->edit->stage;
    TrpBuffer address = trp_editor_buffer(attempt->editor);
    bool done = true;
    TRP_EACH_ITEM (each, writer->in_order) {
        const TrpPart *part = *each;
        if (!part->was_placed || part->group->id) {
            continue;
        }
        trp_buffer_truncate(&address, 0);
        trp_part_address(part, &address);
        done = done && (!part->element ||
                        trp_list_push(&address.allocator, &attempt->moved, part->element));
        if (!trp_map_find(&attempt->chosen, address_key(trp_buffer_text(&address)))) {
            done = done &&
                   trp_list_push(&address.allocator, &attempt->reordered,
                                 trp_stage_declared_id(stage, &trp_parent(part->object)->super));
        }
    }
    done = done && !address.failed;
    trp_buffer_free(&address);
    return done || trp_editor_ran_out(attempt->editor);
}

/* While the document is folded: the objects that the edit was about, and those that have gained
 * or lost an element. */
static bool name_subjects(Attempt *attempt) {
    const TrpFocus *focus = &attempt->focus;
    const TrpDocument *document = focus->index->document;
    bool done = true;
    TRP_EACH_ITEM (object, focus->objects) {
        done = done &&
               (!trp_wants(object->wants, TRP_ITS_VALUES) ||
                trp_edit_subject(attempt->editor, attempt->file,
                                 (TrpSubject){object->id, trp_wants(object->wants, TRP_ITS_TURN)}));
    }
    TRP_EACH_ITEM (shown, focus->shown) {
        done = done &&
               (trp_is_in_document(document, shown->element) ||
                trp_edit_subject(attempt->editor, attempt->file,
                                 (TrpSubject){shown->subject, trp_holds_node(shown->element)}));
    }
    const TrpElement *root = trp_document_root(document);
    for (const TrpElement *at = root; done && at; at = trp_tree_next(at, root)) {
        done = !(trp_declares_node(at) || trp_is_edit(at)) || trp_focus_shown(focus, at) ||
               trp_edit_subject(attempt->editor, attempt->file,
                                (TrpSubject){trp_subject_id(at), true});
    }
    return done;
}

/* False if it could not be tried. */
static bool run_folded(Attempt *attempt, json_t **result) {
    TrpTreeEdit *edit = attempt->edit;
    TrpDraftFile *draft = attempt->file->draft;
    trp_excerpt_fold(&attempt->excerpt);
    edit->stage =
        trp_stage_create(attempt->editor, attempt->file, attempt->excerpt.baked, draft->document);
    *result = edit->stage ? edit->run(edit) : NULL;
    *result = trp_result(*result && note_placed(attempt) && name_subjects(attempt), *result);
    close_writer(edit);
    trp_stage_free(edit->stage);
    draft->text_version = 0; /* or a text that was written meanwhile would lack the folds */
    return trp_excerpt_unfold(&attempt->excerpt) && edit->stage;
}

/* What the excerpt's bake reports is among the scene's problems already. */
static bool bake_quietly(Attempt *attempt) {
    json_t *outer = attempt->editor->sink;
    attempt->editor->sink = NULL;
    trp_excerpt_free(&attempt->excerpt);
    bool done =
        trp_focus_complete(&attempt->focus) && trp_excerpt_bake(&attempt->excerpt, &attempt->focus);
    attempt->editor->sink = outer;
    return done;
}

static bool widen_focus(Attempt *attempt) {
    TrpFocus *focus = &attempt->focus;
    TRP_EACH_ITEM (element, attempt->moved) {
        trp_focus_add(focus, trp_subject_id(*element), TRP_ITS_STRUCTURE);
        trp_focus_add_carried(focus, *element, TRP_ITS_STRUCTURE);
    }
    TRP_EACH_ITEM (id, attempt->reordered) {
        trp_focus_add(focus, *id, TRP_ITS_STRUCTURE | TRP_ITS_CHILDREN);
    }
    attempt->moved.count = attempt->reordered.count = 0;
    return focus->waiting.count || focus->failed;
}

/* False, with nothing changed, if the edit needs the whole scene. */
static bool try_locally(Attempt *attempt, json_t **result) {
    TrpEditor *editor = attempt->editor;
    bool has_run = true;
    for (int round = 0; has_run && round < MOST_ROUNDS && bake_quietly(attempt); round++) {
        has_run = trp_edit_excerpt(editor, attempt->file) && keep_elements(attempt) &&
                  run_folded(attempt, result);
        if (has_run && (!*result || !widen_focus(attempt))) {
            return true;
        }
        *result = trp_result(false, *result);
        (void)trp_edit_finish(editor, false, NULL, NULL);
    }
    return false;
}

json_t *trp_edit_tree(TrpTreeEdit edit) {
    TrpEditor *editor = edit.call->editor;
    TrpEditorFile *file = trp_call_file(edit.call);
    const TrpStage *whole = file ? trp_stage_of(editor, file) : NULL;
    json_t *result = NULL;
    if (whole && file->kind == TRP_XML_SCENE) {
        Attempt attempt = {&edit, editor, file,
                           .focus = trp_focus_start(trp_scene_index(editor, file))};
        choose(&attempt, whole);
        bool is_done = try_locally(&attempt, &result);
        trp_excerpt_free(&attempt.excerpt);
        trp_focus_free(&attempt.focus);
        trp_map_free(&editor->io.allocator, &attempt.chosen);
        trp_list_free(&editor->io.allocator, &attempt.moved);
        trp_list_free(&editor->io.allocator, &attempt.reordered);
        if (is_done) {
            return result;
        }
    }
    edit.stage = whole ? trp_stage_fresh(editor, file) : NULL;
    result = edit.stage && trp_edit_document(editor, file) ? edit.run(&edit) : NULL;
    close_writer(&edit);
    return result;
}
