#include "remote/type_choices.h"

#include "graph/compiler/node.h"

static const char *const family_names[] = {[TRP_PIN_ANY] = "any",
                                           [TRP_PIN_NUMBER] = "number",
                                           [TRP_PIN_ARITHMETIC] = "arithmetic",
                                           [TRP_PIN_COMPOUND] = "compound"};

const char *trp_type_family_name(TrpPinKind kind) {
    return kind < TRP_COUNT(family_names) ? family_names[kind] : NULL;
}

TrpPinKind trp_type_family_named(const char *name) {
    for (size_t kind = 0; kind < TRP_COUNT(family_names); kind++) {
        if (trp_text_is(family_names[kind], name)) {
            return (TrpPinKind)kind;
        }
    }
    return TRP_PIN_ANY;
}

bool trp_type_is_in_family(const TrpType *type, TrpPinKind family) {
    return trp_pin_takes(&(TrpPinView){.kind = family}, type);
}

json_t *trp_value_type_names(TrpRegistry *registry, TrpPinKind family) {
    json_t *all = json_object();
    for (const TrpBuiltInType *built_in = trp_built_ins; built_in->name; built_in++) {
        if (!built_in->is_rare) {
            trp_json_put(&all, built_in->name, json_true());
        }
    }
    const TrpType *declared;
    for (size_t cursor = 0; (declared = trp_type_next(registry, &cursor)) != NULL;) {
        trp_json_put(&all, declared->name, json_true());
    }
    json_t *names = all ? json_array() : NULL;
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        const TrpType *type =
            trp_type_named(registry, json_object_iter_key(at), TRP_ERROR, TRP_NOWHERE);
        if (type && trp_type_is_in_family(type, family)) {
            trp_json_add(&names, json_string(type->name));
        }
    }
    json_decref(all);
    return names;
}
