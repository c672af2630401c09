/* What a registry knows: its log, what it finds by name, and its reflection. */
#include "flat/arguments.h"

/* ---- Diagnostics ---- */

void trp_flat_log_to_buffer(void *buffer, const TrpDiagnostic *diagnostic) {
    if (trp_check_given(NULL, buffer) && trp_check_given(NULL, diagnostic)) {
        trp_diagnostic_write(diagnostic, buffer);
    }
}

void trp_flat_report(TrpRegistry *registry, TrpSeverity severity, const char *message) {
    const TrpLog *log = trp_context_log(registry);
    if (trp_check_given(log, message)) {
        trp_report(log, severity == TRP_WARNING || severity == TRP_NOTE ? severity : TRP_ERROR,
                   TRP_BAD_CALL, TRP_NOWHERE, "%s", message);
    }
}

/* ---- By name ---- */

const TrpClass *trp_flat_class(TrpRegistry *registry, const char *name) {
    return trp_check_given(NULL, registry) && trp_register(TrpObject, registry)
               ? trp_class_named(TrpObject, registry, name).cls
               : NULL;
}

const TrpType *trp_flat_type(TrpRegistry *registry, const char *name) {
    return trp_type_named(registry, name, TRP_ERROR, TRP_NOWHERE);
}

TrpTagId trp_flat_tag(TrpRegistry *registry, const char *name) {
    return trp_tag(registry, name).id;
}

uint32_t trp_flat_channels(TrpRegistry *registry, const char *names) {
    return trp_channels(registry, names);
}

const char *trp_flat_channel_name(TrpRegistry *registry, uint32_t bit) {
    return trp_channel_name(registry, bit);
}

void trp_flat_curve(TrpRegistry *registry, const char *text, TrpCurve *curve) {
    if (trp_check_given(trp_context_log(registry), curve)) {
        *curve = trp_curve(registry, text);
    }
}

const TrpTagQuery *trp_flat_query(TrpRegistry *registry, const char *text) {
    return trp_query(registry, text).compiled;
}

const char *trp_flat_scene_named(TrpRegistry *registry, const char *path) {
    return trp_scene_named(registry, path).path;
}

TrpRegistry *trp_flat_registry(TrpWorld *world) {
    return trp_registry(world);
}

bool trp_flat_has_authority(TrpWorld *world) {
    return trp_has_authority(world);
}

bool trp_flat_preload(const TrpClass *cls) {
    return trp_check_given(NULL, cls) && trp_defaults_(cls);
}

/* ---- Reflection ---- */

void trp_flat_type_info(const TrpType *type, TrpFlatTypeInfo *info) {
    if (trp_check_given(NULL, type) && trp_check_given(NULL, info)) {
        *info = (TrpFlatTypeInfo){type->name,        type->kind,     type->size, type->alignment,
                                  type->count,       type->item,     type->cls,  type->members,
                                  type->enumerators, type->signature};
    }
}

void trp_flat_property_info(const TrpProperty *property, TrpFlatPropertyInfo *info) {
    if (trp_check_given(NULL, property) && trp_check_given(NULL, info)) {
        *info = (TrpFlatPropertyInfo){property->name,      property->type,      property->offset,
                                      property->owner,     property->was,       property->tooltip,
                                      property->min,       property->max,       property->transient,
                                      property->read_only, property->replicated};
    }
}

void trp_flat_function_info(const TrpFunction *function, TrpFlatFunctionInfo *info) {
    if (trp_check_given(NULL, function) && trp_check_given(NULL, info)) {
        *info = (TrpFlatFunctionInfo){
            function->name,          function->owner,      function->parameters,  function->result,
            function->result_offset, function->block_size, function->overridable, function->pure,
            function->is_static,     function->latent,     function->runs_on};
    }
}
