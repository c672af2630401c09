/* Capturing one instance: a record for each object that is not as its node made it. */
#include "world/state/capture.h"

/* Objects were mostly made in the order of their instances, so the next of a class lie ahead. */
enum { BYTES_AHEAD = 1024, LINES_AHEAD = 3 };

/* Once play has undone the loop that kept it out, the home is forgotten: a load would move it
 * there, though no file had changed. */
static TrpAddress home_of(const TrpKeptObject *kept, const TrpObject *object) {
    const TrpActor *parent = kept ? trp_parent(object) : NULL;
    if (!parent || parent->super.handle_ != kept->shelter) {
        return (TrpAddress){0};
    }
    const TrpObject *above = trp_resolve_(object->kind_->world, kept->living_home);
    while (above && above != object) {
        above = trp_up(TrpObject, trp_parent(above));
    }
    return above || !kept->living_home ? kept->home : (TrpAddress){0};
}

static uint32_t *turn_at(TrpCapture *capture, uint32_t place) {
    uint32_t **block = &capture->turns[trp_block_index(capture->world, place)];
    if (!*block && !(*block = trp_difference_new(capture->difference, uint32_t, TRP_BLOCK_SLOTS))) {
        return &capture->lost_turn;
    }
    return &(*block)[place % TRP_BLOCK_SLOTS];
}

/* The siblings that are where their file puts them come first, and need no turn. Gives whether any
 * of them is taken. */
static bool number_siblings(TrpCapture *capture, const TrpObject *parent, uint32_t place,
                            uint32_t *turn) {
    const TrpWorld *world = capture->world;
    uint32_t before = parent ? parent->node_ : TRP_NO_NODE;
    bool has_any = false;
    const TrpBakedNode *nodes = parent ? trp_instance_of(world, parent)->baked->nodes.items : NULL;
    for (const TrpObject *object; place; place = object->next_) {
        object = trp_object_at(world, place);
        trp_prefetch_next_of_class(object);
        if (capture->scope.marks && !trp_piece_of(&capture->scope, object)) {
            continue;
        }
        bool in_place = parent && object->instance_ == parent->instance_ &&
                        (!capture->scope.root || trp_piece_of(&capture->scope, object) ==
                                                     trp_piece_of(&capture->scope, parent)) &&
                        object->node_ > before && nodes[object->node_].parent == parent->node_ &&
                        !(world->kept && home_of(trp_kept_of(world, object), object).serial);
        if (!in_place && world->has_transients && trp_is_marked_transient(world, object)) {
            /* It shares the next one's turn, so that a reload numbers the others as a save does. */
            *turn_at(capture, place) = 1 + *turn + 1;
            continue;
        }
        before = in_place ? object->node_ : TRP_NO_NODE;
        *turn_at(capture, place) = 1 + (in_place ? 0 : ++*turn);
        has_any = true;
    }
    return has_any;
}

/* Siblings are numbered when the first of them is captured, while most are in the cache anyway. */
TRP_ALWAYS_INLINE uint32_t turn_of(TrpCapture *capture, const TrpObject *object) {
    const uint32_t *known = turn_at(capture, trp_place_of(object));
    uint32_t turn = 0;
    if (object == capture->scope.root) {
        return 1;
    }
    if (!object->parent_ && !*known) {
        number_siblings(capture, NULL, capture->world->first_scene, &turn);
    } else if (!*known) {
        const TrpActor *parent = trp_actor_at(capture->world, object->parent_);
        number_siblings(capture, &parent->super, parent->first_component_, &turn);
        if (number_siblings(capture, &parent->super, parent->first_child_, &turn)) {
            trp_capture_parent(capture, &parent->super);
        }
    }
    return *known - 1;
}

/* Parts come in their file's order, so one that is next in its parent's list needs no turn. That
 * spares most instances the numbering. */
TRP_ALWAYS_INLINE uint32_t turn_of_part(TrpCapture *capture, const TrpObject *object,
                                        const TrpBakedNode *node, uint32_t part) {
    TrpSiblingCursor *cursors = capture->cursors.items;
    const TrpActor *actor = object->state_ & TRP_IS_ACTOR ? (const TrpActor *)object : NULL;
    if (actor) {
        cursors[part] = (TrpSiblingCursor){actor->first_component_, actor->first_child_};
    }
    if (part && !capture->world->kept) {
        TrpSiblingCursor *above = &cursors[node->parent - capture->piece->root];
        uint32_t *next = actor ? &above->child : &above->component;
        if (*next == trp_members(capture->piece->instance)[capture->piece->root + part -
                                                           capture->piece->instance->root]) {
            *next = object->next_;
            if (actor) {
                trp_capture_parent(capture, trp_object_at(capture->world, object->parent_));
            }
            return 0;
        }
    }
    return turn_of(capture, object);
}

static void capture_timers(TrpCapture *capture, TrpRecord *record, const TrpExtras *extras,
                           const TrpKeptObject *kept) {
    TrpSavedTimer **end = &record->timers;
    /* Those that were kept come first, so that one which play has set since replaces them. */
    for (const TrpSavedTimer *timer = kept ? kept->timers : NULL; timer; timer = timer->next) {
        TRP_APPEND(end, trp_saved_timer_copy(capture->store, timer));
    }
    for (uint32_t i = 0; extras && i < extras->timers.count; i++) {
        const TrpTimer *timer = &extras->timers.items[i];
        TrpSavedTimer *saved =
            timer->function ? trp_difference_new(capture->store, TrpSavedTimer, 1) : NULL;
        if (saved) {
            *saved = (TrpSavedTimer){.function = timer->function->name,
                                     .due = timer->deadline.due,
                                     .period = timer->period,
                                     .turn = timer->order};
        }
        TRP_APPEND(end, saved);
    }
}

static bool words_agree(const TrpClassNotes *notes, const char *object, const char *image) {
    uint64_t differing[2] = {0};
    TRP_EACH_ITEM (word, notes->words) {
        uint64_t now[2], then[2];
        memcpy(now, object + word->offset, sizeof now);
        memcpy(then, image + word->offset, sizeof then);
        for (int half = 0; half < 2; half++) {
            differing[half] |= ((now[half] ^ then[half]) & word->same[half]) |
                               ((now[half] | then[half]) & word->zero[half]);
        }
    }
    return !(differing[0] | differing[1]);
}

/* Most objects are as they were made, and this finds many of those quickly. */
TRP_ALWAYS_INLINE bool is_plainly_as_made(TrpCapture *capture, const TrpObject *object,
                                          const TrpBakedNode *node) {
    const TrpClassNotes *notes = capture->classes[node->cls->number];
    return notes && !capture->world->kept && !capture->world->away.count && !capture->scope.root &&
           !(object->state_ & (TRP_HAS_EXTRAS | TRP_PENDING)) &&
           words_agree(notes, (const char *)object, (const char *)node->image);
}

/* False if there is nothing to say. */
static bool capture_object(TrpCapture *capture, const TrpObject *object, TrpRecord *record) {
    const TrpKeptObject *kept = trp_kept_of(capture->world, object);
    const TrpExtras *extras = trp_extras_of(capture->world, object);
    const TrpClass *cls = object->kind_->cls;
    TrpClassNotes *notes = trp_capture_class(capture, cls);
    if (!notes) {
        return false;
    }
    if (capture->world->away.count && !capture->scope.root) {
        trp_capture_saved_alone(capture, object);
    }
    record->is_deferred = object->state_ & TRP_PENDING;
    /* Pushed tags are saved as counts, so they are out of `tags` for the moment. */
    TrpActor *counted = extras && extras->tags ? (TrpActor *)object : NULL;
    uint32_t tag_count = counted ? counted->tags_.count : 0;
    if (counted) {
        counted->tags_ = trp_added_tags(counted);
    }
    const TrpObject *image = trp_node_of(capture->world, object)->image;
    record->values = trp_capture_values(capture, object, image, notes->leaves, kept);
    if (counted) {
        counted->tags_.count = tag_count;
    }
    if (record->turn) {
        record->parent = trp_capture_address(capture, trp_up(TrpObject, trp_parent(object)));
        record->home = home_of(kept, object);
    }
    if (cls->is_actor && object->parent_ && object != capture->scope.root &&
        trp_was_placed_in_play(record)) {
        trp_capture_landmarks(capture, trp_object_at(capture->world, object->parent_));
    }
    if (record->values) {
        record->versions = kept && kept->versions ? kept->versions : notes->versions;
        if (!notes->is_described) {
            trp_capture_number_types(capture, cls, notes);
        }
    }
    if (extras && extras->renamed) {
        record->name = trp_difference_text(capture->store, trp_text(extras->name));
    }
    if (kept) {
        record->lineage = kept->lineage;
        record->unknown = kept->unknown;
    }
    if (extras || kept) {
        capture_timers(capture, record, extras, kept);
    }
    return record->turn || record->is_deferred || record->values || record->name ||
           record->timers || record->lineage || record->unknown;
}

static TrpRecord *copy_record(TrpCapture *capture, const TrpRecord *record) {
    TrpRecord *made = trp_arena_take(&capture->store->arena, sizeof *made, _Alignof(TrpRecord));
    if (made) {
        *made = *record;
        made->next = NULL;
    }
    capture->store->failed |= !made;
    return made;
}

/* A patch may bring its object back, under a parent that has no other child. */
static TrpRecord *capture_kept_record(TrpCapture *capture, const TrpRecord *record) {
    const TrpObject *parent = trp_capture_find(capture, record->parent);
    if (parent && (parent->state_ & TRP_IS_ACTOR) && trp_piece_of(&capture->scope, parent)) {
        trp_capture_landmarks(capture, parent);
    }
    return copy_record(capture, record);
}

static void capture_members(TrpCapture *capture, TrpSavedInstance *saved, bool stands_in) {
    TrpDifference *difference = capture->difference;
    const TrpPiece *piece = capture->piece;
    if (capture->scope.root || (stands_in && !difference->is_live)) {
        return;
    }
    const uint32_t *members = trp_members(piece->instance);
    uint32_t *list = trp_difference_new(capture->store, uint32_t, saved->source->count);
    for (uint32_t i = 0; list && i < piece->instance->count; i++) {
        bool is_taken = members[i] && (!capture->scope.marks ||
                                       trp_piece_member(&capture->scope, piece, piece->root + i));
        list[i] = difference->is_live ? members[i]
                  : is_taken          ? trp_slot_of(capture->world, members[i])
                                      : TRP_ANY_SLOT;
    }
    *(difference->is_live ? &saved->places : &saved->slots) = list;
}

/* A transient part that is still where its file put it starts afresh in a load, with what its file
 * put in it. Any other that is left out is as good as destroyed. */
static bool starts_afresh(const TrpCapture *capture, uint32_t node) {
    const TrpScope *scope = &capture->scope;
    const TrpPiece *piece = capture->piece;
    const TrpObject *object = trp_member_at(scope->world, piece->instance, node);
    while (object && trp_scope_mark(scope, object) == TRP_LEFT_OUT && node != piece->root) {
        node = piece->instance->baked->nodes.items[node].parent;
        const TrpObject *above = trp_member_at(scope->world, piece->instance, node);
        object = above && trp_place_of(above) == object->parent_ ? above : NULL;
        if (object && trp_piece_of(scope, object)) {
            return true;
        }
    }
    return false;
}

/* Copying this is quicker than the string instruction with which compilers clear a record. */
static const TrpRecord empty_record;

void trp_capture_instance(TrpCapture *capture, const TrpPiece *piece, TrpSavedInstance *saved) {
    TrpDifference *difference = capture->difference;
    const TrpBakedNode *top = &piece->instance->baked->nodes.items[piece->root];
    const TrpKeptInstance *kept = trp_kept_of_instance(capture->world, piece->serial);
    const TrpRecord *kept_records = kept ? kept->records : NULL;
    TrpMap kept_parts = {0};
    for (const TrpRecord *each = kept_records; each; each = each->next) {
        difference->failed |=
            !trp_map_add(&difference->storage, &kept_parts, trp_part_key(each->part));
    }
    saved->is_actor = kept && kept->source ? kept->is_actor : top->cls->is_actor;
    saved->is_requested = piece->instance->requested;
    capture->piece = piece;
    if (piece->serial != piece->instance->serial) {
        trp_capture_former_address(capture, piece);
    }
    capture_members(capture, saved, kept && kept->source);
    if (difference->has_bystanders) {
        saved->records = capture->world->away.count ? trp_capture_awaiting(capture, piece) : NULL;
        return;
    }
    TrpRecord **end = &saved->records, *record = NULL;
    while (capture->cursors.count < top->end - piece->root) {
        if (!trp_difference_push(difference, &capture->cursors, (TrpSiblingCursor){0})) {
            return;
        }
    }
    for (uint32_t node = piece->root; node < top->end; node++) {
        const TrpObject *object = trp_piece_member(&capture->scope, piece, node);
        uint32_t part = node - piece->root, turn = 0;
        capture->cursors.items[part] = (TrpSiblingCursor){0};
        if (object && kept_records) {
            /* It was kept for another spawn that had this number: see trp_set_spawn_number. */
            trp_map_remove(&kept_parts, trp_part_key(saved->source->parts[part].address));
        }
        if (object) {
            trp_prefetch_beyond(object, BYTES_AHEAD, LINES_AHEAD);
            turn = turn_of_part(capture, object, top + part, part);
            if (!turn && is_plainly_as_made(capture, object, top + part)) {
                continue;
            }
        }
        /* One that had nothing to say is as good as empty, and serves the next part. */
        if (!record && !(record = copy_record(capture, &empty_record))) {
            return;
        }
        record->part = saved->source->parts[part].address;
        record->turn = turn;
        record->is_transient = !object && capture->scope.marks && starts_afresh(capture, node);
        record->is_destroyed = !object && !record->is_transient;
        /* A part that could not be made was not destroyed, and the record that is kept stands. */
        if (object ? capture_object(capture, object, record)
                   : !kept_records || !trp_map_find(&kept_parts, trp_part_key(record->part))) {
            TRP_APPEND(end, record);
            record = NULL;
        }
    }
    for (; kept_records; kept_records = kept_records->next) {
        if (trp_map_find(&kept_parts, trp_part_key(kept_records->part))) {
            TRP_APPEND(end, capture_kept_record(capture, kept_records));
        }
    }
}
