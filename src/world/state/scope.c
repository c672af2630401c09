#include "world/state/scope.h"

#include "world/state/kept.h"

#include <stdlib.h>

enum { TAKEN = 1 }; /* the mark of an object until its piece has a number */

static uint32_t *mark_of(const TrpScope *scope, const TrpObject *object) {
    return &scope->marks[trp_slot_number(scope->world, object->handle_)];
}

/* Parents come first, so each object needs only its parent's mark. */
static void mark_tree(const TrpScope *scope, const TrpObject *root) {
    const TrpWorld *world = scope->world;
    for (const TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        bool is_left_out =
            trp_is_marked_transient(world, object) ||
            (object != root && *mark_of(scope, trp_object_at(world, object->parent_)) != TAKEN);
        *mark_of(scope, object) = is_left_out ? TRP_LEFT_OUT : TAKEN;
    }
}

static bool is_taken(const TrpScope *scope, const TrpObject *object) {
    return object && *mark_of(scope, object) == TAKEN;
}

static bool has_taken_member(const TrpScope *scope, TrpInstance *instance) {
    bool found = !scope->marks && instance->live;
    for (uint32_t i = 0; scope->marks && !found && i < instance->count; i++) {
        found = is_taken(scope, trp_member_at(scope->world, instance, instance->root + i));
    }
    return found;
}

/* An instance with no object only holds what is kept of it, which matters while the objects that
 * it was under may return. */
static bool may_return(const TrpScope *scope, const TrpInstance *instance) {
    const TrpKeptInstance *kept = trp_kept_of_instance(scope->world, instance->serial);
    for (const TrpRecord *record = kept ? kept->records : NULL; record; record = record->next) {
        TrpInstance *above =
            record->parent.serial ? trp_instance_find(scope->world, record->parent.serial) : NULL;
        if (above && (!scope->root || has_taken_member(scope, above))) {
            return true;
        }
    }
    return false;
}

/* Whether a taken node comes with the class of one that is taken too. */
static bool is_part_of_taken(const TrpScope *scope, TrpInstance *instance, uint32_t node) {
    const TrpBakedNode *nodes = instance->baked->nodes.items;
    uint32_t owner = nodes[node].scope;
    return owner != TRP_NO_NODE && owner < node && node < nodes[owner].end &&
           is_taken(scope, trp_member_at(scope->world, instance, owner));
}

/* An actor that a level placed must load where that level is not. So each object that is taken
 * without the one that declares it starts an instance of its own, as its clone would. That gets its
 * serial once the pieces are sorted. */
static void add_subtrees(TrpScope *scope, TrpDifference *difference, TrpInstance *instance) {
    for (uint32_t node = instance->root; node < instance->root + instance->count; node++) {
        if (is_taken(scope, trp_member_at(scope->world, instance, node)) &&
            !is_part_of_taken(scope, instance, node)) {
            uint64_t serial = node == instance->root ? instance->serial : 0;
            (void)trp_difference_push(difference, &scope->pieces,
                                      (TrpPiece){instance, node, serial, NULL});
        }
    }
}

static void add_pieces(TrpScope *scope, TrpDifference *difference, TrpInstance *instance) {
    if (instance->live && scope->root && scope->root->parent_) {
        add_subtrees(scope, difference, instance);
    } else if (instance->live ? has_taken_member(scope, instance) : may_return(scope, instance)) {
        (void)trp_difference_push(difference, &scope->pieces,
                                  (TrpPiece){instance, instance->root, instance->serial, NULL});
    }
}

static int compare_pieces(const void *left, const void *right) {
    const TrpPiece *a = left, *b = right;
    if (!a->serial != !b->serial) {
        return a->serial ? -1 : 1;
    }
    if (a->instance != b->instance) {
        return a->instance->serial < b->instance->serial ? -1 : 1;
    }
    return (a->root > b->root) - (a->root < b->root);
}

static void number_pieces(TrpScope *scope) {
    bool is_sorted = true;
    for (uint32_t i = 1; i < scope->pieces.count; i++) {
        is_sorted &= compare_pieces(&scope->pieces.items[i - 1], &scope->pieces.items[i]) < 0;
    }
    if (!is_sorted) {
        qsort(scope->pieces.items, scope->pieces.count, sizeof(TrpPiece), compare_pieces);
    }
    TRP_EACH_ITEM (piece, scope->pieces) {
        piece->serial = piece->serial ? piece->serial : scope->world->head.next_serial++;
    }
    /* Backwards, so that of two pieces of one instance the inner has its members first. */
    for (uint32_t i = scope->pieces.count; i--;) {
        const TrpPiece *piece = &scope->pieces.items[i];
        if (!scope->marks) {
            scope->by_instance[piece->instance - scope->world->instances.items] = i + 1;
            continue;
        }
        for (uint32_t node = piece->root, end = piece->instance->baked->nodes.items[node].end;
             node < end; node++) {
            const TrpObject *object = trp_member_at(scope->world, piece->instance, node);
            if (is_taken(scope, object)) {
                *mark_of(scope, object) = i + 1;
            }
        }
    }
}

void trp_scope_find(TrpScope *scope, TrpDifference *difference) {
    TrpWorld *world = scope->world;
    if (scope->root || (world->has_transients && !difference->is_live)) {
        scope->marks =
            trp_difference_new(difference, uint32_t, (size_t)world->blocks.count * TRP_BLOCK_SLOTS);
    } else {
        scope->by_instance = trp_difference_new(difference, uint32_t, world->instances.count);
    }
    difference->failed |= !scope->root && !trp_list_reserve(&difference->storage, &scope->pieces,
                                                            world->used_instances);
    if (difference->failed) {
        return;
    }
    for (TrpScene *scene = NULL;
         scope->marks && !scope->root && (scene = trp_scene_next(world, scene));) {
        mark_tree(scope, trp_up(TrpObject, scene));
    }
    if (scope->root) {
        mark_tree(scope, scope->root);
    }
    TRP_EACH_ITEM (instance, world->instances) {
        if (instance->baked) {
            add_pieces(scope, difference, instance);
        }
    }
    number_pieces(scope);
}
