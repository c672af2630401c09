#include "remote/bases.h"

static bool add_bases(const TrpStage *stage, uint32_t scope, uint32_t node, TrpBases *bases) {
    TrpBuffer address = trp_editor_buffer(stage->editor);
    trp_baked_address(stage->baked, scope, node, &address);
    const TrpClass *cls = stage->baked->nodes.items[scope].cls;
    bool done = !address.failed;
    for (cls = scope ? cls : cls->parent; done && trp_class_is_prefab(cls); cls = cls->parent) {
        const TrpBaked *baked = trp_class_baked(cls);
        TrpBase base = {cls, scope, baked ? trp_baked_find(baked, 0, address.data) : TRP_NO_NODE};
        bool is_new = baked && base.node < baked->count;
        TRP_EACH_ITEM (other, *bases) {
            is_new &= other->prefab != cls;
        }
        done = baked && (!is_new || trp_list_push(&address.allocator, bases, base));
    }
    trp_buffer_free(&address);
    return done || trp_editor_ran_out(stage->editor);
}

bool trp_bases_find(const TrpStage *stage, const TrpObject *object, TrpBases *bases) {
    const TrpAllocator *allocator = &stage->editor->io.allocator;
    TRP_ARRAY(uint32_t) scopes = {0};
    bool done = true;
    bases->count = 0;
    for (uint32_t scope = object->node_; done && stage->file && scope != TRP_NO_NODE;
         scope = stage->baked->nodes.items[scope].scope) {
        done = trp_list_push(allocator, &scopes, scope) || trp_editor_ran_out(stage->editor);
    }
    while (done && scopes.count) {
        done = add_bases(stage, scopes.items[--scopes.count], object->node_, bases);
    }
    trp_list_free(allocator, &scopes);
    return done;
}

bool trp_base_has(const TrpBase *base, const TrpProperty *property) {
    const TrpBaked *baked = trp_class_baked(base->prefab);
    return baked && trp_class_is_a(baked->nodes.items[base->node].cls, property->owner);
}
