#include "world/state/leaves.h"

static TrpLeaf step_into(TrpLeaf outer, const TrpProperty *member) {
    return (TrpLeaf){outer.name,
                     member->type,
                     outer.property ? outer.property : member,
                     outer.offset + member->offset,
                     outer.is_transient || member->transient,
                     trp_type_is(member->type, TRP_PLAIN)};
}

static void add_leaves(TrpDifference *store, TrpLeaves *leaves, TrpLeaf outer) {
    for (uint32_t i = 0; i < outer.type->count && !store->failed; i++) {
        const TrpProperty *member = outer.type->members[i];
        TrpLeaf leaf = step_into(outer, member);
        TrpBuffer name = {.allocator = store->storage};
        if (outer.name) {
            trp_buffer_format(&name, "%s.%s", outer.name, member->name);
        }
        store->failed |= name.failed;
        leaf.name = outer.name ? name.data : member->name;
        if (leaf.type->kind == TRP_TYPE_STRUCT) {
            add_leaves(store, leaves, leaf);
        } else {
            (void)trp_difference_push(store, leaves, leaf);
        }
    }
}

TrpLeaves trp_leaves_of(TrpDifference *store, TrpMap *known, const TrpType *layout) {
    TrpLeaves *leaves = trp_map_pointer(known, trp_pointer_key(layout));
    if (!leaves && (leaves = trp_difference_new(store, TrpLeaves, 1)) != NULL) {
        add_leaves(store, leaves, (TrpLeaf){.type = layout});
        store->failed |=
            !trp_map_set_pointer(&store->storage, known, trp_pointer_key(layout), leaves);
    }
    return leaves && !store->failed ? *leaves : (TrpLeaves){0};
}

TrpLeaf trp_leaf_find(const TrpRegistry *registry, const TrpClass *cls, const TrpType *layout,
                      const char *name) {
    TrpLeaf leaf = {.type = layout};
    for (;; name++, cls = NULL) {
        size_t length = strcspn(name, ".");
        /* Every member's name is interned, but a former one of a struct's member need not be. */
        const char *step = name[length] ? trp_names_find(&registry->names, name, length) : name;
        const TrpProperty *member =
            cls ? trp_class_property_named(cls, name, length) : trp_type_member(leaf.type, step);
        if (!member) {
            return (TrpLeaf){0};
        }
        leaf = step_into(leaf, member);
        if (!leaf.name && member->was && !(step && strcmp(member->name, step) == 0)) {
            leaf.name = member->name;
        }
        name += length;
        if (!*name) {
            /* A number that a patch has made an attribute keeps its value. */
            member =
                leaf.type->hooks ? trp_type_member(leaf.type, leaf.type->hooks->written) : NULL;
            return member ? step_into(leaf, member) : leaf;
        }
    }
}
