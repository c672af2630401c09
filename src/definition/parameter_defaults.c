#include "definition/parameter_defaults.h"

#include "definition/literal.h"
#include "reflect/declare.h"
#include "reflect/type.h"

#include <string.h>

static void pass_errors(void *log, const TrpDiagnostic *diagnostic) {
    if (diagnostic->severity == TRP_ERROR) {
        trp_log_write(log, diagnostic);
    }
}

static bool is_given(const TrpLiteral *value) {
    return trp_literal_is_given(value) || value->items.count;
}

/* `into` is zeroed. */
static bool read_default(const TrpClass *cls, const TrpLog *log, const TrpProperty *parameter,
                         const TrpLiteral *value, void *into) {
    TrpRegistry *registry = cls->kind.registry;
    TrpLiteralReader reader = {registry, {trp_class_storage(cls), &registry->names}, .log = log};
    return (trp_value_start_in(reader.store, parameter->type, into) ||
            trp_out_of_memory(&registry->log)) &&
           (!value || trp_literal_read(&reader, value, parameter->type, into, parameter->name));
}

static void *new_value(const TrpClass *cls, const TrpType *type) {
    return trp_class_new(cls, max_align_t, type->size / sizeof(max_align_t) + 1);
}

static bool make_room(const TrpClass *cls, TrpFunction *function) {
    if (function->defaults_) {
        return true;
    }
    TrpLiteral *values = trp_class_new(cls, TrpLiteral, function->parameters->count + 1);
    function->defaults_ = values ? trp_class_new(cls, TrpParameterDefaults, 1) : NULL;
    if (function->defaults_) {
        function->defaults_->values = values;
    }
    return function->defaults_ != NULL;
}

bool trp_parameter_set_default(const TrpClass *cls, TrpFunction *function, uint32_t index,
                               const TrpLiteral *value) {
    TrpRegistry *registry = cls->kind.registry;
    if (!is_given(value)) {
        return true;
    }
    const TrpProperty *parameter = function->parameters->members[index];
    void *trial = make_room(cls, function) ? new_value(cls, parameter->type) : NULL;
    const TrpLog errors_only = {pass_errors, &registry->log};
    if (!trial ||
        !read_default(cls, cls->info ? &errors_only : &registry->log, parameter, value, trial)) {
        return false;
    }
    function->defaults_->values[index] = *value;
    return true;
}

const TrpLiteral *trp_parameter_default(const TrpFunction *function, uint32_t index) {
    const TrpLiteral *value = function->defaults_ ? &function->defaults_->values[index] : NULL;
    return value && is_given(value) ? value : NULL;
}

const TrpLiteral *trp_dispatcher_default(const TrpProperty *dispatcher, uint32_t index) {
    const TrpDefined *defined = dispatcher->owner->defined;
    for (uint32_t i = 0; defined && i < defined->definition.functions.count; i++) {
        const TrpFunctionDefinition *written = &defined->definition.functions.items[i];
        if (written->kind == TRP_DEFINES_DISPATCHER && index < written->parameters.count &&
            strcmp(written->name, dispatcher->name) == 0) {
            const TrpLiteral *value = &written->parameters.items[index].value;
            return is_given(value) ? value : NULL;
        }
    }
    return NULL;
}

/* The function that a table's entry names, and the index of its parameter. NULL with an error. */
static TrpFunction *find_parameter(TrpDeclaring *declaring, const char *entry, const char *name,
                                   const char *parameter_name, uint32_t *index) {
    const TrpClass *cls = declaring->cls;
    if (declaring->failed) {
        return NULL;
    }
    TrpFunction *function = (TrpFunction *)trp_class_present_function(cls, name);
    for (*index = 0; function && function->owner == cls && *index < function->parameters->count;
         ++*index) {
        if (strcmp(function->parameters->members[*index]->name, parameter_name) == 0) {
            return function;
        }
    }
    declaring->failed = !trp_error(&declaring->registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                                   "%s(%s, %s) in %s must follow a function of that table which "
                                   "has such a parameter",
                                   entry, name, parameter_name, cls->name);
    return NULL;
}

void trp_declare_parameter_default_(TrpDeclaring *declaring, const char *name,
                                    const char *parameter_name, const char *text) {
    uint32_t index;
    TrpFunction *function =
        find_parameter(declaring, "TRP_PARAMETER_DEFAULT", name, parameter_name, &index);
    declaring->failed = !function || !trp_parameter_set_default(declaring->cls, function, index,
                                                                &(TrpLiteral){.text = text});
}

/* Functions share their lists of parameters, so this one gets another list. */
void trp_declare_parameter_range_(TrpDeclaring *declaring, const char *name,
                                  const char *parameter_name, double min, double max) {
    uint32_t index;
    TrpFunction *function =
        find_parameter(declaring, "TRP_PARAMETER_RANGE", name, parameter_name, &index);
    uint32_t count = function ? function->parameters->count : 0;
    TrpParameter *parameters =
        function ? trp_lasting_new(declaring->registry, TrpParameter, count) : NULL;
    for (uint32_t i = 0; parameters && i < count; i++) {
        const TrpProperty *member = function->parameters->members[i];
        parameters[i] = (TrpParameter){member->name,
                                       member->type,
                                       member->was,
                                       .is_bounded = true,
                                       .min = i == index ? min : member->min,
                                       .max = i == index ? max : member->max};
    }
    declaring->failed = !parameters || !trp_function_lay_out(declaring->registry, function,
                                                             parameters, count, function->result);
}

/* They are read once, and kept with the function. */
static const void *default_arguments(TrpFunction *function) {
    const TrpClass *cls = function->owner;
    const TrpType *parameters = function->parameters;
    if (trp_class_function(cls, function->name) != function) {
        (void)trp_error(&cls->kind.registry->log, TRP_UNKNOWN_FUNCTION, TRP_NOWHERE,
                        "%s no longer has this '%s'; look it up again after a reload", cls->name,
                        function->name);
        return NULL;
    }
    if (function->defaults_ && function->defaults_->arguments) {
        return function->defaults_->arguments;
    }
    char *arguments = make_room(cls, function) ? new_value(cls, parameters) : NULL;
    for (uint32_t i = 0; arguments && i < parameters->count; i++) {
        const TrpProperty *parameter = parameters->members[i];
        if (!read_default(cls, NULL, parameter, trp_parameter_default(function, i),
                          arguments + parameter->offset)) {
            return NULL;
        }
    }
    return arguments ? function->defaults_->arguments = arguments : NULL;
}

bool trp_function_defaults(const TrpFunction *function, void *block) {
    if (!trp_check_given(NULL, function) || !trp_check_given(NULL, function->owner) ||
        !trp_check_given(NULL, block)) {
        return false;
    }
    const TrpRegistry *registry = function->owner->kind.registry;
    trp_registry_lock(registry);
    const void *arguments = default_arguments((TrpFunction *)function);
    trp_registry_unlock(registry);
    memset(block, 0, function->block_size);
    return arguments && memcpy(block, arguments, function->parameters->size);
}
