#include "reflect/struct_hooks.h"

#include <string.h>

TrpPath trp_path_enter(TrpPath path, bool is_read) {
    const TrpStructHooks *hooks = path.leaf->type->hooks;
    const TrpProperty *member =
        hooks ? trp_type_member(path.leaf->type, is_read ? hooks->read : hooks->written) : NULL;
    return member ? (TrpPath){path.property, member, path.offset + member->offset} : path;
}

void trp_struct_fill(const TrpType *type, void *value) {
    if (type->hooks && type->hooks->fill) {
        type->hooks->fill(value);
    }
}

static void register_property(TrpObject *self, void *block, const TrpCallable *callable) {
    const TrpProperty *property = callable->data;
    (void)block;
    property->type->hooks->on_register(self, property);
}

static void change_property(TrpObject *self, void *block, const TrpCallable *callable) {
    const TrpProperty *property = callable->data;
    (void)block;
    property->type->hooks->on_change(self, property);
}

/* For a property of a C class that has an on_change of its own too. */
typedef struct BothChanges {
    TrpCallable of_type, own;
} BothChanges;

static void change_both(TrpObject *self, void *block, const TrpCallable *callable) {
    const BothChanges *both = callable->data;
    change_property(self, block, &both->of_type);
    if (trp_class_of_(self)) {
        both->own.call(self, block, &both->own);
    }
}

static bool add_on_change(TrpRegistry *registry, TrpProperty *property) {
    TrpCallable own = property->on_change;
    property->on_change = (TrpCallable){change_property, property};
    BothChanges *both = own.call ? trp_lasting_new(registry, BothChanges, 1) : NULL;
    if (both) {
        *both = (BothChanges){property->on_change, own};
        property->on_change = (TrpCallable){change_both, both};
    }
    return both || !own.call;
}

/* It goes before the class's own hook, which then finds the property ready. */
static bool add_on_register(TrpClass *cls, TrpProperty *property) {
    TrpCallable hook = {register_property, property};
    if (!trp_class_add_hook(cls, TRP_HOOK_ON_REGISTER, hook)) {
        return false;
    }
    TrpHooks *hooks = &cls->hooks[TRP_HOOK_ON_REGISTER];
    uint32_t first = cls->parent->hooks[TRP_HOOK_ON_REGISTER].count;
    memmove(hooks->items + first + 1, hooks->items + first,
            (hooks->count - 1 - first) * sizeof hook);
    hooks->items[first] = hook;
    return true;
}

bool trp_property_add_struct_hooks(TrpClass *cls, TrpProperty *property, TrpLocation location) {
    const TrpStructHooks *hooks = property->type->hooks;
    if ((property->min_name || property->max_name) && !(hooks && hooks->has_named_bounds)) {
        return trp_error(&cls->kind.registry->log, TRP_BAD_DECLARATION, location,
                         "%s's '%s' is of type %s, so its min and max must be numbers", cls->name,
                         property->name, property->type->name);
    }
    return !hooks || ((!hooks->on_change || add_on_change(cls->kind.registry, property)) &&
                      (!hooks->on_register || add_on_register(cls, property)));
}
