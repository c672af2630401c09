/* Capturing what instances were made from. A source lists its tree as it is now, from which a later
 * apply can tell what a patch has added, removed, regrouped or given another class. */
#include "world/state/capture.h"

static TrpBuffer *start_text(TrpCapture *capture) {
    trp_buffer_truncate(&capture->text, 0);
    return &capture->text;
}

static const char *take_text(TrpCapture *capture) {
    return trp_difference_buffer(capture->difference, &capture->text);
}

/* What the map has for that key: zeroed the first time, when `*is_new` is set. */
static void *find_or_add(TrpCapture *capture, TrpMap *map, const void *key, size_t size,
                         bool *is_new) {
    TrpDifference *difference = capture->difference;
    void *found = trp_map_pointer(map, trp_pointer_key(key));
    *is_new = !found && (found = trp_difference_take(difference, 1, size)) != NULL;
    difference->failed |=
        *is_new && !trp_map_set_pointer(&difference->storage, map, trp_pointer_key(key), found);
    return found;
}

static void add_words(TrpDifference *difference, TrpClassNotes *notes, const TrpLeaf *leaf,
                      size_t object_size) {
    const size_t word_size = sizeof notes->words.items->same, last = object_size - word_size;
    for (size_t at = leaf->offset; at < leaf->offset + leaf->type->size; at++) {
        size_t aligned = at - at % sizeof(uint64_t), count = notes->words.count;
        TrpMaskedWord next = {.offset = (uint32_t)(aligned < last ? aligned : last)};
        if ((count && at - notes->words.items[count - 1].offset < word_size) ||
            trp_difference_push(difference, &notes->words, next)) {
            TrpMaskedWord *word = &notes->words.items[notes->words.count - 1];
            uint64_t *mask = leaf->type->plan_->has_refs ? word->zero : word->same;
            ((unsigned char *)mask)[at - word->offset] = 0xFF;
        }
    }
}

TrpClassNotes *trp_capture_new_class(TrpCapture *capture, const TrpClass *cls) {
    TrpClassNotes *notes = trp_difference_new(capture->difference, TrpClassNotes, 1);
    if (!notes) {
        return NULL;
    }
    capture->classes[cls->number] = notes;
    TrpBuffer *text = start_text(capture);
    for (const TrpClass *each = cls; each->parent; each = each->parent) {
        trp_buffer_format(text, "%s%s", text->length ? " " : "", each->name);
    }
    notes->lineage = take_text(capture);
    start_text(capture);
    for (const TrpClass *each = cls; each; each = each->parent) {
        if (each->settings.version) {
            trp_buffer_format(text, "%s%s:%u", text->length ? " " : "", each->name,
                              each->settings.version);
        }
    }
    notes->versions = text->length || text->failed ? take_text(capture) : NULL;
    notes->leaves = trp_leaves_of(capture->difference, &capture->leaves, &cls->layout);
    TRP_EACH_ITEM (leaf, notes->leaves) {
        if (!leaf->is_transient || capture->difference->is_live) {
            add_words(capture->difference, notes, leaf, cls->layout.size);
        }
    }
    return notes;
}

void trp_capture_number_types(TrpCapture *capture, const TrpClass *cls, TrpClassNotes *notes) {
    TrpDifference *difference = capture->difference;
    TrpSavedClass saved = {.name = cls->name};
    TRP_EACH_ITEM (leaf, notes->leaves) {
        if (trp_type_is_number(leaf->type) && !leaf->is_transient) {
            (void)trp_difference_push(difference, &saved.numbers,
                                      (TrpField){leaf->name, leaf->type->name, 0});
        }
    }
    if (saved.numbers.count) {
        (void)trp_difference_push(difference, &difference->classes, saved);
    }
    notes->is_described = true;
}

static TrpSavedLevel *capture_level(TrpCapture *capture, const TrpBaked *baked) {
    bool is_new;
    TrpSavedLevel *level =
        find_or_add(capture, &capture->known_levels, baked, sizeof *level, &is_new);
    if (is_new) {
        level->baked = baked;
        (void)trp_difference_push(capture->difference, &capture->difference->levels, level);
        level->number = capture->difference->levels.count;
    }
    return level;
}

/* A part of the root's class goes by its address there, and any other by that in its file. */
const char *trp_capture_part(TrpCapture *capture, const TrpBaked *baked, uint32_t root,
                             uint32_t node) {
    TrpBuffer *text = start_text(capture);
    if (!trp_baked_address(baked, root, node, text)) {
        trp_buffer_append_text(text, "/");
        trp_baked_address(baked, 0, node, text);
    }
    return take_text(capture);
}

/* References are left out, since they lead to the parts of no one instance. */
static TrpRecord *capture_override(TrpCapture *capture, const char *part, const TrpBakedNode *node,
                                   const TrpBakedNode *base) {
    TrpClassNotes *notes = trp_capture_class(capture, node->cls);
    TrpRecord record = {.part = part, .name = node->name != base->name ? node->name : NULL};
    TrpDatum **end = &record.values;
    for (uint32_t i = 0; notes && i < notes->leaves.count; i++) {
        const TrpLeaf *leaf = &notes->leaves.items[i];
        if (!leaf->is_transient && !leaf->type->plan_->has_refs &&
            !trp_leaf_equal(leaf, node->image, base->image, NULL, NULL)) {
            TRP_APPEND(end, trp_capture_value(capture, leaf->name, leaf->type,
                                              (const char *)node->image + leaf->offset));
        }
    }
    TrpRecord *made =
        record.name || record.values ? trp_difference_new(capture->difference, TrpRecord, 1) : NULL;
    return made ? memcpy(made, &record, sizeof record) : NULL;
}

static void capture_overrides(TrpCapture *capture, TrpSavedSource *source, const TrpPiece *piece) {
    const TrpBakedNode *nodes = piece->instance->baked->nodes.items + piece->root;
    const TrpBaked *own = nodes->cls->baked;
    TrpRecord **end = &source->overrides;
    for (uint32_t i = 0; own && i < source->count && !capture->difference->failed; i++) {
        const char *part = source->parts[i].address;
        uint32_t base = part ? trp_baked_find(own, 0, part) : 0;
        if (base < own->count && own->nodes.items[base].cls == nodes[i].cls) {
            TRP_APPEND(end, capture_override(capture, part, &nodes[i], &own->nodes.items[base]));
        }
    }
}

static void describe_source(TrpCapture *capture, TrpSavedSource *source, const TrpPiece *piece) {
    const TrpBaked *baked = piece->instance->baked;
    const TrpBakedNode *nodes = baked->nodes.items + piece->root;
    uint32_t count = nodes->end - piece->root;
    *source = (TrpSavedSource){
        .class_name = nodes->cls->name,
        .level = baked->cls ? NULL : capture_level(capture, baked),
        .prefab = baked->cls && piece->root ? baked->cls->name : NULL,
        .root = piece->root ? trp_capture_part(capture, baked, 0, piece->root) : NULL,
        .parts = trp_difference_new(capture->difference, TrpSavedPart, count),
        .count = count,
        .has_tree = true};
    for (uint32_t i = 0; i < source->count && !capture->difference->failed; i++) {
        const TrpClassNotes *notes = trp_capture_class(capture, nodes[i].cls);
        source->parts[i] = (TrpSavedPart){
            .address = i ? trp_capture_part(capture, baked, piece->root, piece->root + i) : NULL,
            .lineage = notes ? notes->lineage : NULL,
            .parent = i ? nodes[i].parent - piece->root : TRP_NO_NODE};
    }
    if (piece->root) {
        capture_overrides(capture, source, piece);
    }
}

TrpSavedSource *trp_capture_source(TrpCapture *capture, const TrpPiece *piece) {
    TrpDifference *difference = capture->difference;
    const TrpKeptInstance *kept = trp_kept_of_instance(capture->world, piece->serial);
    const TrpSavedSource *missing = kept ? kept->source : NULL;
    const void *key =
        missing ? (const void *)missing : &piece->instance->baked->nodes.items[piece->root];
    bool is_new;
    TrpSavedSource *source =
        find_or_add(capture, &capture->known_sources, key, sizeof *source, &is_new);
    if (!is_new) {
        return source;
    }
    if (missing) {
        *source = *missing;
    } else {
        describe_source(capture, source, piece);
    }
    (void)trp_difference_push(difference, &difference->sources, source);
    source->number = difference->sources.count;
    return source;
}

/* NULL for a stand-in, whose parts are those of the source that it keeps. */
static TrpSavedPart *part_of(const TrpCapture *capture, const TrpObject *object) {
    const TrpPiece *piece = trp_piece_of(&capture->scope, object);
    const TrpKeptInstance *kept = trp_kept_of_instance(capture->world, piece->serial);
    return kept && kept->source ? NULL : &piece->source->parts[object->node_ - piece->root];
}

static void note_transform(TrpCapture *capture, TrpSavedPart *part, const TrpBakedNode *node) {
    const TrpActor *image = (const TrpActor *)node->image;
    TrpTransform *transform =
        part->transform ? NULL : trp_difference_new(capture->difference, TrpTransform, 1);
    if (transform) {
        *transform = (TrpTransform){image->position_, image->rotation_, image->scale_};
        part->transform = transform;
    }
}

void trp_capture_parent(TrpCapture *capture, const TrpObject *parent) {
    TrpSavedPart *part = part_of(capture, parent);
    if (part) {
        note_transform(capture, part, trp_node_of(capture->world, parent));
    }
}

void trp_capture_landmarks(TrpCapture *capture, const TrpObject *parent) {
    TrpSavedPart *part = part_of(capture, parent);
    if (!part || part->has_landmarks) {
        return;
    }
    part->has_landmarks = true;
    note_transform(capture, part, trp_node_of(capture->world, parent));
    const TrpSavedSource *source = trp_piece_of(&capture->scope, parent)->source;
    uint32_t own = (uint32_t)(part - source->parts), landmarks[TRP_LANDMARKS];
    for (uint32_t i = trp_find_landmarks(source, own, landmarks); i--;) {
        note_transform(capture, &source->parts[landmarks[i]],
                       trp_node_of(capture->world, parent) + (landmarks[i] - own));
    }
}
