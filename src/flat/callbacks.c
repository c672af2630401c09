/* Calling a binding back: for functions, hooks and the rules of features. */
#include "flat/declared.h"

typedef struct TrpKeptCallback {
    /* What a caller passes unless it is a graph that waits. It must come first. */
    TrpLatentCall no_wait;
    TrpFlatCallback flat;
    const TrpDeclaredClass *declarer;
    uint32_t result_offset, result_size;
} Callback;

static Callback *keep(TrpClass *cls, TrpFlatCallback flat) {
    Callback *kept = trp_lasting_new(cls->kind.registry, Callback, 1);
    if (kept) {
        *kept = (Callback){.no_wait.data = kept, .flat = flat, .declarer = trp_declared_class(cls)};
    }
    return kept;
}

static void call_back(const Callback *callback, TrpObject *self, void *arguments,
                      TrpWaitToken wait) {
    const TrpKind *kind = self->kind_;
    if (!kind->world) {
        (void)trp_error(trp_log_of(self), TRP_BAD_CALL, TRP_NOWHERE,
                        "the functions of %s need a world; call them on trp_defaults_in",
                        callback->declarer->info.name);
        return;
    }
    /* A static function's object may be of any class, and an interface has no fields. */
    const TrpDeclaredClass *declarer = callback->declarer;
    bool has_fields = kind->ancestors[declarer->level] == &declarer->info;
    callback->flat.call(&(TrpFlatCall){
        .user = callback->flat.user,
        .world = kind->world,
        .self = self->handle_ ? self->handle_ : trp_flat_defaults(kind->cls),
        .fields = has_fields ? (char *)self + declarer->fields_offset : NULL,
        .arguments = arguments,
        .wait = wait,
    });
}

static void call_with_block(TrpObject *self, void *block, const TrpCallable *callable) {
    const TrpLatentCall *call = callable->data;
    call_back(call->data, self, block, call->token);
}

/* A callback need not write its result: it is then zero. */
static void call_function(TrpObject *self, void *block, const TrpCallable *callable) {
    const Callback *callback = ((const TrpLatentCall *)callable->data)->data;
    if (callback->result_size) {
        memset((char *)block + callback->result_offset, 0, callback->result_size);
    }
    call_with_block(self, block, callable);
}

bool trp_flat_callable(TrpClass *cls, TrpFlatCallback flat, const TrpFunction *function,
                       TrpCallable *callable) {
    Callback *callback = keep(cls, flat);
    if (callback && function && function->result) {
        callback->result_offset = function->result_offset;
        callback->result_size = function->result->size;
    }
    *callable = (TrpCallable){call_function, callback};
    return callback != NULL;
}

void *trp_flat_fields(TrpWorld *world, TrpHandle object, const TrpClass *cls) {
    TrpObject *found = GIVEN(cls) ? READABLE(object) : NULL;
    if (!found) {
        return NULL;
    }
    const TrpDeclaredClass *declared = cls->is_interface ? NULL : trp_declared_class(cls);
    if (declared && trp_kind_is_a(found->kind_, cls)) {
        return (char *)found + declared->fields_offset;
    }
    if (declared) {
        trp_report_bad_handle(world, object, cls->info, ARGUMENT(object));
    } else {
        (void)trp_error(trp_log_of(found), TRP_BAD_CALL, TRP_NOWHERE,
                        "%s: %s is not a class that trp_flat_declare made; use "
                        "trp_flat_property_at",
                        __func__, cls->name);
    }
    return NULL;
}

/* ---- Hooks ---- */

static const TrpWaitToken no_token = {.number_ = 0};

static void call_each_tick(TrpObject *first, void *block, const TrpCallable *callable) {
    const TrpRun *run = block;
    for (size_t i = 0; i < run->count; i++) {
        TrpObject *object = trp_run_at(first, run->stride, i);
        float dt = run->dt;
        if (trp_is_active(object)) {
            call_back(callable->data, object, &dt, no_token);
        }
    }
}

static void call_with_actor(TrpObject *self, void *block, const TrpCallable *callable) {
    TrpHandle other = trp_flat_handle(*(TrpActor **)block);
    call_back(callable->data, self, &other, no_token);
}

/* The caller passes the class whose turn it is. */
static void migrate(TrpObject *self, void *old, const TrpCallable *callable) {
    call_back(trp_declared_class(callable->data)->migrate, self, old, no_token);
}

static const struct {
    const char *name;
    TrpHook hook;
    TrpThunk *call; /* NULL for those that are no TrpHook */
} hooks[] = {
    {"on_register", TRP_HOOK_ON_REGISTER, call_with_block},
    {"begin_play", TRP_HOOK_BEGIN_PLAY, call_with_block},
    {"tick", TRP_HOOK_TICK, call_each_tick},
    {"tick_run", TRP_HOOK_TICK_RUN, call_with_block},
    {"end_play", TRP_HOOK_END_PLAY, call_with_block},
    {"on_unregister", TRP_HOOK_ON_UNREGISTER, call_with_block},
    {"on_restore", TRP_HOOK_ON_RESTORE, call_with_block},
    {"begin_overlap", TRP_HOOK_BEGIN_OVERLAP, call_with_actor},
    {"end_overlap", TRP_HOOK_END_OVERLAP, call_with_actor},
    {"hit", TRP_HOOK_HIT, call_with_block},
    {"tag_changed", TRP_HOOK_TAG_CHANGED, call_with_block},
    {"input", TRP_HOOK_INPUT, call_with_block},
    {"draw", TRP_HOOK_DRAW, call_with_block},
    {"migrate", TRP_HOOK_MIGRATE, migrate},
    {.name = "shape_solid"},
    {.name = "shape_parts"},
};

static bool add_hook(TrpDeclaring *declaring, size_t row, Callback *callback) {
    TrpClass *cls = declaring->cls;
    TrpDeclaredClass *declared = trp_declared_class(cls);
    if (!hooks[row].call) {
        bool is_solid = strcmp(hooks[row].name, "shape_solid") == 0;
        *(is_solid ? &declared->shape_solid : &declared->shape_parts) = callback;
        return true;
    }
    if (hooks[row].hook == TRP_HOOK_MIGRATE) {
        cls->migrate = hooks[row].call;
        declared->migrate = callback;
        return true;
    }
    bool added = trp_class_add_hook(cls, hooks[row].hook, (TrpCallable){hooks[row].call, callback});
    cls->settings.tick_parallel |= declaring->tick_parallel;
    return added;
}

bool trp_add_flat_hook(TrpDeclaring *declaring, const TrpFlatOverride *hook) {
    TrpClass *cls = declaring->cls;
    TrpSuggestion suggestion = {.wanted = hook->name};
    for (size_t i = 0; !cls->is_interface && i < TRP_COUNT(hooks); i++) {
        if (strcmp(hooks[i].name, hook->name) == 0) {
            Callback *callback = keep(cls, hook->body);
            return callback && add_hook(declaring, i, callback);
        }
        trp_suggestion_offer(&suggestion, hooks[i].name);
    }
    return trp_refuse_declaration(cls->kind.registry,
                                  "%s overrides '%s', which is neither a hook nor an overridable "
                                  "function that it has%s",
                                  cls->name, hook->name, suggestion.hint);
}

TrpHandle trp_flat_run_at(const TrpFlatCall *call, size_t index) {
    if (!trp_check_given(NULL, call) || !trp_check_given(NULL, call->arguments)) {
        return 0;
    }
    const TrpRun *run = call->arguments;
    const TrpObject *first = trp_resolve_(call->world, call->self);
    return first && index < run->count ? trp_flat_handle(trp_run_at(first, run->stride, index)) : 0;
}

bool trp_flat_old_read(const TrpFlatCall *call, const char *name, const TrpType *type,
                       void *value) {
    TrpWorld *world = trp_check_given(NULL, call) ? call->world : NULL;
    const TrpInfo *info = world && GIVEN(type) ? trp_info_of_type(trp_registry(world), type) : NULL;
    return info && trp_old_read_(call->arguments, name, info, value);
}

void trp_flat_draw(TrpCanvas *canvas, const TrpFigure *figure) {
    if (trp_check_given(NULL, canvas) && trp_check_given(NULL, figure)) {
        trp_draw(canvas, figure);
    }
}

/* ---- Kinds of shape ---- */

typedef struct ShapeKind {
    TrpShapeKind row;
    const TrpDeclaredClass *declarer;
} ShapeKind;

static TrpSolid shape_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    TrpFlatShapeCall call = {.place = place, .solid = trp_solid_sphere(place->origin, 0)};
    (void)data;
    call_back(((const ShapeKind *)shape->kind)->declarer->shape_solid, (TrpObject *)shape, &call,
              no_token);
    return call.solid;
}

static void shape_parts(const TrpShape *shape, const TrpMatrix *place, const void *data,
                        TrpProbe *probe) {
    (void)data;
    call_back(((const ShapeKind *)shape->kind)->declarer->shape_parts, (TrpObject *)shape,
              &(TrpFlatShapeCall){.place = place, .probe = probe}, no_token);
}

bool trp_set_flat_shape_kind(TrpObject *defaults) {
    TrpRegistry *registry = defaults->kind_->registry;
    const TrpDeclaredClass *declared = trp_declared_class(defaults->kind_->cls);
    TrpShape *shape = trp_cast(TrpShape, defaults);
    if (!declared->shape_solid && !declared->shape_parts) {
        return true;
    }
    if (!shape || !declared->shape_solid) {
        return trp_refuse_declaration(
            registry, "to be a kind of shape, %s must extend Shape and override shape_solid",
            declared->info.name);
    }
    ShapeKind *kind = trp_lasting_new(registry, ShapeKind, 1);
    if (kind) {
        *kind = (ShapeKind){
            {.solid = shape_solid, .parts = declared->shape_parts ? shape_parts : NULL}, declared};
        shape->kind = &kind->row;
    }
    return kind != NULL;
}

/* ---- Features ---- */

/* A rule holds its gate and its handler as function pointers, which it never calls itself: it hands
 * them back to the two functions below. So they can carry a callback's address. */
typedef union RuleFunction {
    TrpAnyFunction *function;
    Callback *callback;
} RuleFunction;
_Static_assert(sizeof(TrpAnyFunction *) == sizeof(Callback *), "a rule cannot hold a callback");

static const char *call_gate(TrpAnyFunction *gate, const TrpObject *self) {
    const char *reason = NULL;
    call_back((RuleFunction){gate}.callback, (TrpObject *)self, &reason, no_token);
    return reason;
}

void trp_apply_flat_handler(TrpAnyFunction *handler, TrpObject *self) {
    call_back((RuleFunction){handler}.callback, self, NULL, no_token);
}

static bool keep_for_rule(TrpClass *cls, TrpFlatCallback flat, TrpAnyFunction **function) {
    *function = flat.call ? (RuleFunction){.callback = keep(cls, flat)}.function : NULL;
    return *function || !flat.call;
}

bool trp_add_flat_feature(TrpDeclaring *declaring, const TrpFlatFeature *feature) {
    TrpRegistry *registry = declaring->registry;
    if (!feature->name || (feature->rule_count && !feature->rules)) {
        return trp_refuse_declaration(registry, "a feature of %s lacks its name or its rules",
                                      declaring->cls->name);
    }
    TrpFeatureRule *rules = trp_lasting_new(registry, TrpFeatureRule, feature->rule_count);
    for (size_t i = 0; rules && i < feature->rule_count; i++) {
        const TrpFlatRule *flat = &feature->rules[i];
        rules[i] = (TrpFeatureRule){.state = flat->state,
                                    .property = flat->property,
                                    .feature = flat->feature,
                                    .reached = flat->reached};
        if (!keep_for_rule(declaring->cls, flat->gate, &rules[i].gate) ||
            !keep_for_rule(declaring->cls, flat->handler, &rules[i].handler)) {
            return false;
        }
    }
    if (rules) {
        trp_declare_feature_(declaring, feature->name, rules, feature->rule_count, call_gate);
    }
    return rules && !declaring->failed;
}
