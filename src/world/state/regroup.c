/* Keeping an actor in its place when it has another parent than at the capture, or its parent has
 * another origin. A position,
 * rotation or scale is relative to the parent, so one that play gave is carried over to the new
 * parent's space. One that comes from a file is meant for the parent that the file names. */
#include "world/state/apply.h"

enum { POSITION = 1, ROTATION = 2, SCALE = 4, ALL = 7 };

static TrpMatrix matrix_of(TrpTransform transform) {
    return trp_matrix_compose(transform.position, transform.rotation, transform.scale);
}

static TrpTransform transform_of(const TrpObject *object) {
    const TrpActor *actor = (const TrpActor *)object;
    return (TrpTransform){actor->position_, actor->rotation_, actor->scale_};
}

static TrpMatrix under(TrpTransform above, TrpMatrix below) {
    TrpMatrix matrix = matrix_of(above);
    return trp_matrix_multiply(&matrix, &below);
}

/* Gives which of the three the record has, and reads them unless `transform` is NULL. */
static unsigned read_transform(TrpApply *apply, const TrpRecord *record, TrpTransform *transform) {
    static const char *const names[] = {"position", "rotation", "scale"};
    static const size_t offsets[] = {offsetof(TrpTransform, position),
                                     offsetof(TrpTransform, rotation),
                                     offsetof(TrpTransform, scale)};
    unsigned found = 0;
    for (const TrpDatum *datum = record ? record->values : NULL; datum; datum = datum->next) {
        for (size_t i = 0; i < TRP_COUNT(names); i++) {
            if (strcmp(datum->name, names[i]) != 0) {
                continue;
            }
            found |= 1u << i;
            if (transform) {
                const TrpClass *actor = trp_class(TrpActor, apply->world).cls;
                trp_convert(apply, datum, trp_class_property(actor, names[i])->type,
                            (char *)transform + offsets[i], NULL);
            }
        }
    }
    return found;
}

static TrpTransform former_transform(TrpApply *apply, const TrpFormer *former) {
    if (former->instance->stands_by) {
        return transform_of(former->object);
    }
    const TrpSavedSource *source = former->instance->match->saved;
    /* A kept record may name a parent that play destroyed, whose transform is not captured. */
    bool was_destroyed = former->record && former->record->is_destroyed;
    const TrpTransform *baked =
        was_destroyed ? NULL : source->parts[trp_former_part(former)].transform;
    const TrpBakedNode *node = former->successor ? trp_target_node(former->successor) : NULL;
    TrpTransform transform = baked ? *baked
                             : (was_destroyed || !source->has_tree) && node && node->cls->is_actor
                                 ? transform_of(node->image)
                                 : trp_unmoved;
    read_transform(apply, former->record, &transform);
    return transform;
}

/* From the former parent's space to the present one's, by way of the nearest ancestor that both
 * have. So the actor still goes along when a patch moves that ancestor. */
static bool change_of_space(TrpApply *apply, const TrpTarget *target,
                            const TrpFormer *former_parent, TrpMatrix *change) {
    uint32_t mark = ++apply->marks;
    for (TrpTarget *above = target->parent; above; above = above->parent) {
        above->mark = mark;
    }
    TrpMatrix then = matrix_of(trp_unmoved), now = then, inverse;
    const TrpFormer *at = former_parent;
    for (int level = 0; at && !(at->successor && at->successor->mark == mark); level++) {
        if (level > TRP_MAX_HIERARCHY_DEPTH) {
            return false;
        }
        then = under(former_transform(apply, at), then);
        at = trp_former_parent(apply, at);
    }
    for (const TrpTarget *above = target->parent; above && !(at && above == at->successor);
         above = above->parent) {
        now = under(transform_of(above->object), now);
    }
    if (!trp_matrix_invert(&now, &inverse)) {
        return false;
    }
    *change = trp_matrix_multiply(&inverse, &then);
    return true;
}

/* A change that only shifts leaves the rotation and the scale exactly as they are. */
static void carry_over(TrpActor *actor, TrpMatrix change, unsigned parts) {
    TrpTransform moved = transform_of(&actor->super);
    TrpMatrix still = matrix_of(trp_unmoved), local = matrix_of(moved);
    TrpVec3 off[] = {trp_vec3_subtract(change.x, still.x), trp_vec3_subtract(change.y, still.y),
                     trp_vec3_subtract(change.z, still.z)};
    local = trp_matrix_multiply(&change, &local);
    moved.position = local.origin;
    if (trp_vec3_length(off[0]) + trp_vec3_length(off[1]) + trp_vec3_length(off[2]) > 0) {
        trp_matrix_decompose(&local, &moved.position, &moved.rotation, &moved.scale);
    }
    actor->position_ = parts & POSITION ? moved.position : actor->position_;
    actor->rotation_ = parts & ROTATION ? moved.rotation : actor->rotation_;
    actor->scale_ = parts & SCALE ? moved.scale : actor->scale_;
    trp_actor_moved(actor);
}

/* Through the actors that the file puts it under, and that play has destroyed. */
static void lift_out_of_destroyed(const TrpTarget *target, unsigned parts) {
    TrpMatrix change = matrix_of(trp_unmoved);
    for (const TrpTarget *above = trp_file_parent(target); above && above->fate != TRP_FATE_LIVES;
         above = trp_file_parent(above)) {
        change = under(transform_of(trp_target_node(above)->image), change);
    }
    carry_over((TrpActor *)target->object, change, parts);
}

/* Files hold a few decimal digits, and tools round what they write. */
static bool are_near(TrpMatrix a, TrpMatrix b) {
    const TrpVec3 ours[] = {a.x, a.y, a.z, a.origin}, theirs[] = {b.x, b.y, b.z, b.origin};
    bool all = true;
    for (size_t i = 0; i < TRP_COUNT(ours); i++) {
        all &= trp_vec3_length(trp_vec3_subtract(ours[i], theirs[i])) <=
               1e-3f + 1e-5f * trp_vec3_length(ours[i]);
    }
    return all;
}

/* The tree that its former transform is from. An actor that was away is compared with its landmarks
 * as they were when it left, even with those that stayed and have been patched since. */
static const TrpSavedSource *tree_around(const TrpFormer *former) {
    const TrpSavedInstance *saved = former->instance->saved;
    const TrpSavedSource *arriving = saved->source->arriving;
    uint32_t part = trp_former_part(former);
    return arriving && part < arriving->count && !saved->places[part] ? arriving : saved->source;
}

/* Whether a patch has moved the parent, but left a landmark under it where it was. */
static bool has_new_origin(TrpApply *apply, const TrpFormer *parent) {
    TrpTransform then = former_transform(apply, parent),
                 now = transform_of(parent->successor->object);
    const TrpSavedSource *source = tree_around(parent);
    uint32_t landmarks[TRP_LANDMARKS];
    uint32_t count = are_near(matrix_of(then), matrix_of(now))
                         ? 0
                         : trp_find_landmarks(source, trp_former_part(parent), landmarks);
    for (uint32_t i = 0; i < count; i++) {
        const TrpTransform *was = source->parts[landmarks[i]].transform;
        const TrpTarget *target = parent->instance->formers[landmarks[i]].successor;
        const TrpBakedNode *node = target ? trp_target_node(target) : NULL;
        if (node && node->cls->is_actor && trp_file_parent(target) == parent->successor &&
            are_near(under(then, matrix_of(was ? *was : trp_unmoved)),
                     under(now, matrix_of(transform_of(node->image))))) {
            return true;
        }
    }
    return false;
}

/* A designer who moves a group moves all that is in it. One who moves only its origin moves
 * nothing. */
static void follow_origin(TrpApply *apply, const TrpTarget *target, TrpFormer *parent) {
    if (!parent->is_examined) {
        parent->is_examined = true;
        parent->has_new_origin = has_new_origin(apply, parent);
    }
    TrpMatrix now, inverse;
    if (parent->has_new_origin && (now = matrix_of(transform_of(target->parent->object)),
                                   trp_matrix_invert(&now, &inverse))) {
        TrpMatrix then = matrix_of(former_transform(apply, parent));
        carry_over((TrpActor *)target->object, trp_matrix_multiply(&inverse, &then),
                   target->record->turn ? ALL : read_transform(apply, target->record, NULL));
    }
}

static void keep_in_place(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    bool has_turn = record && record->turn;
    TrpFormer *before = has_turn         ? trp_apply_find(apply, record->parent).former
                        : target->former ? trp_former_parent(apply, target->former)
                                         : NULL;
    bool has_new_parent = before && before->successor != target->parent;
    bool is_lifted = target->is_placed && !has_turn;
    if (!has_new_parent && !is_lifted) {
        /* One that a patch brings back was placed before the capture, from an unknown origin. */
        if (before && target->former && trp_was_placed_in_play(record)) {
            follow_origin(apply, target, before);
        }
        return;
    }
    unsigned from_play = has_turn ? ALL : read_transform(apply, record, NULL);
    TrpMatrix change;
    if (is_lifted && from_play != ALL) {
        lift_out_of_destroyed(target, ALL & ~from_play);
    }
    if (has_new_parent && from_play && change_of_space(apply, target, before, &change)) {
        carry_over((TrpActor *)target->object, change, from_play);
    }
}

/* Parents come first, since their children's spaces depend on them. */
void trp_keep_regrouped_in_place(TrpApply *apply) {
    TRP_EACH_ITEM (target, apply->regrouped) {
        keep_in_place(apply, *target);
    }
}
