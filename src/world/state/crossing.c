/* What leads into a partial save from the rest of the world. References there are noted, so that
 * they find their targets again; and the bindings of its listeners go along with it. */
#include "world/state/away.h"
#include "world/state/entries.h"

void trp_capture_note_incoming(TrpCapture *capture, const TrpObject *target) {
    if (target && trp_piece_of(&capture->scope, target)) {
        capture->difference->failed |=
            !trp_away_note(capture->world, target->handle_, trp_capture_address(capture, target));
    }
}

static void note_ref(void *user, TrpHandle *ref, const TrpType *type) {
    TrpCapture *capture = user;
    if (type->kind != TRP_TYPE_BINDING) {
        trp_capture_note_incoming(capture, trp_resolve_(capture->world, *ref & ~TRP_UNFIT_));
    }
}

void trp_capture_note_refs(TrpCapture *capture, const TrpType *type, const void *value) {
    trp_value_visit_refs(type, (void *)value, note_ref, capture);
}

/* Writes the entries that are the world's own. */
static const TrpSystem world_itself = {.name = "world", .entries = "binding saved-alone formerly"};

void trp_capture_saved_alone(TrpCapture *capture, const TrpObject *object) {
    TrpAddress address = trp_away_address(capture->world, object->handle_);
    if (address.serial) {
        TrpStateWriter writer = {.capture = capture, .system = &world_itself};
        trp_write_begin(&writer, "saved-alone");
        trp_write_object(&writer, "object", object);
        address.part = trp_difference_text(capture->difference, address.part);
        trp_write_address(&writer, "as", address);
        trp_write_end(&writer);
    }
}

TrpLoaded trp_restore_saved_alone(TrpApply *apply, const TrpSavedEntry *entry) {
    TrpObject *object;
    TrpAddress address = trp_entry_address(entry->entry_, "as");
    trp_entry_object(entry, "object", &object);
    apply->work.failed |=
        object && address.serial && !trp_away_note(apply->world, object->handle_, address);
    return TRP_LOADED;
}

/* A level that is away may know the piece by the address that it has in the world. The entry stays
 * with the piece for good, as one that is kept. */
void trp_capture_former_address(TrpCapture *capture, const TrpPiece *piece) {
    const TrpInstance *instance = piece->instance;
    TrpStateWriter writer = {.capture = capture, .system = &world_itself};
    trp_write_begin(&writer, "formerly");
    trp_write_object(&writer, "object",
                     trp_member_at(capture->world, piece->instance, piece->root));
    trp_write_address(
        &writer, "as",
        (TrpAddress){instance->serial,
                     trp_capture_part(capture, instance->baked, instance->root, piece->root)});
    trp_write_end(&writer);
}

static void capture_bindings(TrpCapture *capture, const TrpObject *owner, const TrpLeaf *leaf) {
    const TrpArray *event = (const void *)((const char *)owner + leaf->offset);
    const TrpBinding *bindings = event->items;
    for (uint32_t i = 0; i < event->count; i++) {
        const TrpObject *listener = trp_get(capture->world, bindings[i].listener);
        if (listener && trp_piece_of(&capture->scope, listener)) {
            TrpStateWriter writer = {.capture = capture, .system = &world_itself};
            trp_write_begin(&writer, "binding");
            trp_write_object(&writer, "object", listener);
            trp_write_text(&writer, "function", bindings[i].function->name);
            trp_write_object(&writer, "owner", owner);
            trp_write_text(&writer, "event", leaf->name);
            trp_write_end(&writer);
        }
    }
}

static void capture_from(TrpCapture *capture, const TrpObject *object) {
    const TrpType *layout = &object->kind_->cls->layout;
    trp_capture_note_refs(capture, layout, object);
    TrpLeaves leaves = trp_leaves_of(capture->difference, &capture->leaves, layout);
    TRP_EACH_ITEM (leaf, leaves) {
        if (leaf->type->kind == TRP_TYPE_EVENT && !leaf->is_transient) {
            capture_bindings(capture, object, leaf);
        }
    }
}

void trp_capture_incoming(TrpCapture *capture) {
    const TrpWorld *world = capture->world;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        const TrpObject *root = trp_up(TrpObject, scene);
        for (const TrpObject *object = root; object;
             object = trp_next_object(world, root, object)) {
            if (trp_pool_of(object)->has_refs &&
                trp_scope_mark(&capture->scope, object) == TRP_OUTSIDE) {
                capture_from(capture, object);
            }
        }
    }
}

typedef struct AwaySearch {
    const TrpWorld *world;
    bool found;
} AwaySearch;

static void look_for_away(void *user, TrpHandle *ref, const TrpType *type) {
    AwaySearch *search = user;
    search->found |= type->kind != TRP_TYPE_BINDING &&
                     !trp_resolve_(search->world, *ref & ~TRP_UNFIT_) &&
                     trp_away_address(search->world, *ref).serial;
}

static bool refers_away(const TrpWorld *world, const TrpType *type, const void *value) {
    AwaySearch search = {world, false};
    trp_value_visit_refs(type, (void *)value, look_for_away, &search);
    return search.found;
}

static TrpDatum *capture_awaiting_values(TrpCapture *capture, const TrpObject *object) {
    TrpLeaves leaves =
        trp_leaves_of(capture->difference, &capture->leaves, &object->kind_->cls->layout);
    TrpDatum *first = NULL, **end = &first;
    TRP_EACH_ITEM (leaf, leaves) {
        if (refers_away(capture->world, leaf->type, (const char *)object + leaf->offset)) {
            TRP_APPEND(end, trp_capture_values(capture, object, NULL,
                                               (TrpLeaves){.items = leaf, .count = 1}, NULL));
        }
    }
    return first;
}

TrpRecord *trp_capture_awaiting(TrpCapture *capture, const TrpPiece *piece) {
    TrpRecord *first = NULL, **end = &first;
    for (uint32_t part = 0; part < piece->source->count; part++) {
        const TrpObject *object = trp_piece_member(&capture->scope, piece, piece->root + part);
        TrpRecord *record = object && trp_pool_of(object)->has_refs &&
                                    refers_away(capture->world, &object->kind_->cls->layout, object)
                                ? trp_difference_new(capture->store, TrpRecord, 1)
                                : NULL;
        if (record) {
            record->part = piece->source->parts[part].address;
            record->values = capture_awaiting_values(capture, object);
        }
        TRP_APPEND(end, record);
    }
    return first;
}

TrpLoaded trp_restore_binding(TrpApply *apply, const TrpSavedEntry *entry) {
    TrpObject *listener, *owner;
    if (trp_entry_object(entry, "object", &listener) != TRP_PRESENT ||
        trp_entry_object(entry, "owner", &owner) != TRP_PRESENT) {
        return TRP_LOAD_KEEP;
    }
    const char *name = trp_entry_text(entry, "event"), *called = trp_entry_text(entry, "function");
    if (!listener || !owner || !name || !called) {
        return TRP_LOADED;
    }
    const TrpClass *cls = owner->kind_->cls;
    TrpLeaf leaf = trp_leaf_find(apply->world->registry, cls, &cls->layout, name);
    const TrpFunction *function = trp_class_function(listener->kind_->cls, called);
    if (!leaf.type || leaf.type->kind != TRP_TYPE_EVENT || !function ||
        !trp_function_can_listen(function, leaf.type->signature)) {
        trp_warning(entry->log, TRP_UNKNOWN_FUNCTION, entry->location,
                    "%s's '%s' can no longer listen to %s's '%s', so it is kept but not bound",
                    listener->kind_->cls->name, called, cls->name, name);
        return TRP_LOAD_KEEP;
    }
    return trp_event_add((TrpArray *)(void *)((char *)owner + leaf.offset), listener, function)
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}
