#include "remote/splice/excerpt.h"

#include "remote/refactor/addresses.h"

static TrpEditor *editor_of(const TrpExcerpt *excerpt) {
    return excerpt->focus->index->editor;
}

/* Of the children between two that are shown. NULL stands for the holder's start or end. */
static bool add_fold(TrpExcerpt *excerpt, TrpElement *holder, const TrpElement *before,
                     const TrpElement *after) {
    TrpFold fold = {holder, before ? before->next : holder->first_child,
                    .last = after ? after->previous : holder->last_child};
    return fold.first == after ||
           trp_list_push(&editor_of(excerpt)->io.allocator, &excerpt->folds, fold);
}

/* It goes backwards, since most new objects stand last. */
static bool list_folds(TrpExcerpt *excerpt, const TrpShown *holder) {
    const TrpElement *after = NULL;
    const TrpElement *at =
        holder->child_count == 1 ? holder->one_child : holder->element->last_child;
    bool done = true;
    for (uint32_t left = holder->child_count; done && left; at = at->previous) {
        trp_prefetch_beyond(at, (size_t)-4096, 3); /* see trp_element_look_ahead */
        if (trp_focus_shown(excerpt->focus, at)) {
            done = add_fold(excerpt, holder->element, at, after);
            after = at;
            left--;
        }
    }
    return done && add_fold(excerpt, holder->element, NULL, after);
}

/* Puts the siblings from `first` to `last` between two of the holder's children. */
static void link_run(TrpElement *holder, TrpElement *before, TrpElement *first, TrpElement *last,
                     TrpElement *after) {
    *(before ? &before->next : &holder->first_child) = first;
    *(after ? &after->previous : &holder->last_child) = last;
    first->previous = before;
    last->next = after;
}

void trp_excerpt_fold(TrpExcerpt *excerpt) {
    TRP_EACH_ITEM (fold, excerpt->folds) {
        fold->stand_in = (TrpElement){"", "", fold->holder, .kind = TRP_XML_COMMENT};
        link_run(fold->holder, fold->first->previous, &fold->stand_in, &fold->stand_in,
                 fold->last->next);
    }
}

bool trp_excerpt_unfold(TrpExcerpt *excerpt) {
    bool is_intact = true;
    TRP_EACH_ITEM (fold, excerpt->folds) {
        const TrpElement *stand_in = &fold->stand_in;
        is_intact &= stand_in->parent == fold->holder;
        if (stand_in->parent == fold->holder) {
            link_run(fold->holder, stand_in->previous, fold->first, fold->last, stand_in->next);
        }
    }
    return is_intact;
}

/* New elements have no lines, and a warning finds its element by one. */
static void number_lines(TrpDocument *copy) {
    uint32_t line = 0;
    for (TrpElement *at = copy->top; at; at = trp_element_walk(at, copy->top)) {
        at->line = ++line;
    }
}

/* The two documents are alike, so they are walked side by side. */
static bool adapt_copy(TrpExcerpt *excerpt, TrpDocument *copy) {
    const TrpElement *root = trp_document_root(excerpt->focus->index->document);
    TrpElement *copied = trp_document_root(copy);
    bool done = true;
    for (TrpElement *at = trp_tree_next(root, root); done && at; at = trp_tree_next(at, root)) {
        copied = trp_tree_next(copied, trp_document_root(copy));
        const char *id = at->kind == TRP_XML_ACTOR ? trp_element_get(at, "id") : NULL;
        done = (!id || trp_focus_wants(excerpt->focus, id) != TRP_ITS_PLACE ||
                trp_element_set(copy, copied, "class", "Actor")) &&
               (!(trp_declares_node(at) || trp_is_edit(at)) ||
                trp_list_push(&editor_of(excerpt)->io.allocator, &excerpt->tree, at) ||
                trp_editor_ran_out(editor_of(excerpt)));
    }
    return done;
}

bool trp_excerpt_bake(TrpExcerpt *excerpt, const TrpFocus *focus) {
    *excerpt = (TrpExcerpt){.focus = focus};
    TRP_EACH_ITEM (shown, focus->shown) {
        if ((trp_holds_node(shown->element) || shown->element->kind == TRP_XML_SCENE) &&
            !list_folds(excerpt, shown)) {
            return trp_editor_ran_out(editor_of(excerpt));
        }
    }
    trp_excerpt_fold(excerpt);
    TrpDocument *copy = trp_document_copy(focus->index->document);
    bool is_copied = copy && adapt_copy(excerpt, copy);
    (void)trp_excerpt_unfold(excerpt);
    if (!is_copied) {
        trp_document_free(copy);
        return false;
    }
    number_lines(copy);
    excerpt->baked =
        trp_project_bake_scene(trp_project_of(editor_of(excerpt)->catalog.registry), copy);
    return excerpt->baked != NULL;
}

void trp_excerpt_free(TrpExcerpt *excerpt) {
    if (excerpt->focus) {
        trp_list_free(&editor_of(excerpt)->io.allocator, &excerpt->folds);
        trp_list_free(&editor_of(excerpt)->io.allocator, &excerpt->tree);
        trp_baked_release(excerpt->baked);
    }
    *excerpt = (TrpExcerpt){0};
}
