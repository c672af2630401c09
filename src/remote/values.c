#include "remote/values.h"

#include "base/number.h"
#include "definition/literal.h"
#include "project/definition_read.h"
#include "remote/text.h"

static json_t *text_json(const TrpStage *stage, const TrpType *type, const void *value) {
    TrpBuffer text = trp_editor_buffer(stage->editor);
    trp_value_write(trp_registry(stage->world), type, value, &text);
    json_t *json = trp_json_take(&text);
    trp_buffer_free(&text);
    return json;
}

json_t *trp_value_json(const TrpStage *stage, const TrpType *type, const void *value) {
    if (trp_type_has_text(type)) {
        return text_json(stage, type, value);
    }
    if (trp_type_is(type, TRP_REFERS)) {
        const char *function = trp_bound_function(type, value);
        json_t *target = trp_stage_address_json(
            stage, trp_resolve_(stage->world, *(const TrpHandle *)value & ~TRP_UNFIT_));
        return function ? json_pack("{so ss}", "ref", target, "function", function) : target;
    }
    json_t *json = trp_type_has_items(type) ? json_array() : json_object();
    TRP_EACH_PART (part, type, value) {
        if (part.member) {
            trp_json_put(&json, part.member->name, trp_value_json(stage, part.type, part.value));
        } else {
            trp_json_add(&json, trp_value_json(stage, part.type, part.value));
        }
    }
    return json;
}

static bool start_zeroed(TrpLooseValue *value) {
    value->data = trp_allocate(&value->stage->editor->io.allocator, 1, value->type->size);
    return value->data || trp_editor_ran_out(value->stage->editor);
}

static json_t *zero_json(const TrpStage *stage, const TrpType *type) {
    TrpLooseValue zero = {stage, type, NULL};
    json_t *json = NULL;
    TrpStore store = {trp_world_allocator(stage->world), NULL};
    if (start_zeroed(&zero) && trp_value_start_in(store, type, zero.data)) {
        json = trp_value_json(stage, type, zero.data);
    }
    trp_loose_free(&zero);
    return json;
}

json_t *trp_type_json(const TrpStage *stage, const TrpType *type) {
    json_t *json =
        json_pack("{ss ss so ss*}", "name", type->name, "kind", type->ops_->field, "zero",
                  zero_json(stage, type), "class", type->cls ? type->cls->name : NULL);
    if (type->kind == TRP_TYPE_VECTOR || type->kind == TRP_TYPE_FIXED_ARRAY) {
        trp_json_put(&json, "count", json_integer(type->count));
    }
    if (trp_type_has_items(type)) {
        trp_json_put(&json, "item", trp_type_json(stage, type->item));
    }
    bool is_enum = type->kind == TRP_TYPE_ENUM;
    if (is_enum || type->kind == TRP_TYPE_STRUCT) {
        json_t *list = json_array();
        for (uint32_t i = 0; i < type->count; i++) {
            trp_json_add(&list, is_enum
                                    ? json_string(type->enumerators[i].name)
                                    : json_pack("{ss so}", "name", type->members[i]->name, "type",
                                                trp_type_json(stage, type->members[i]->type)));
        }
        trp_json_put(&json, is_enum ? "options" : "members", list);
    }
    return json;
}

static bool refuse_shape(const TrpDocument *document, const TrpType *type, const char *shape) {
    return trp_error(&document->options.log, TRP_BAD_VALUE, TRP_NOWHERE,
                     "a value of type %s is given as %s", type->name, shape);
}

bool trp_check_finite(const TrpLog *log, const char *numbers) {
    double number = 0;
    for (const char *at = numbers; at && isfinite(number);) {
        at = trp_double_read(at + strspn(at, " \t\n\r,"), &number);
    }
    return isfinite(number) || trp_error(log, TRP_BAD_VALUE, TRP_NOWHERE,
                                         "'%s' is not finite; type a number such as 1.5", numbers);
}

bool trp_json_check_finite(const TrpLog *log, const TrpType *type, const json_t *value) {
    if (trp_type_is(type, TRP_REAL)) {
        return trp_check_finite(log, json_string_value(value));
    }
    bool is_fine = true;
    for (uint32_t i = 0; is_fine && type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        const TrpProperty *member = type->members[i];
        is_fine = trp_json_check_finite(log, member->type, json_object_get(value, member->name));
    }
    for (size_t i = 0; is_fine && trp_type_has_items(type) && i < json_array_size(value); i++) {
        is_fine = trp_json_check_finite(log, type->item, json_array_get(value, i));
    }
    return is_fine;
}

static bool fill_element(TrpDocument *document, TrpElement *element, const TrpType *type,
                         const json_t *value);

/* `name` holds the names of the structs around these members. */
static bool add_members(TrpDocument *document, TrpElement *element, const TrpType *type,
                        const json_t *value, TrpBuffer *name) {
    bool done = json_is_object(value) || refuse_shape(document, type, "an object");
    size_t length = name->length;
    for (uint32_t i = 0; done && i < type->count; i++) {
        const TrpProperty *member = type->members[i];
        const json_t *given = json_object_get(value, member->name);
        trp_buffer_format(name, "%s%s", length ? "." : "", member->name);
        if (given && member->type->kind == TRP_TYPE_STRUCT) {
            done = add_members(document, element, member->type, given, name);
        } else if (given) {
            TrpElement *set = trp_element_add(document, element, "set",
                                              TRP_ATTRIBUTES("name", trp_buffer_text(name)));
            done = fill_element(document, set, member->type, given);
        }
        trp_buffer_truncate(name, length);
    }
    return done && (!name->failed || trp_out_of_memory(&document->options.log));
}

static bool fill_element(TrpDocument *document, TrpElement *element, const TrpType *type,
                         const json_t *value) {
    if (!element) {
        return false;
    }
    if (type->kind == TRP_TYPE_STRUCT) {
        TrpBuffer name = {.allocator = document->options.allocator};
        bool done = add_members(document, element, type, value, &name);
        trp_buffer_free(&name);
        return done;
    }
    if (trp_type_has_items(type)) {
        bool done = json_is_array(value) || refuse_shape(document, type, "an array");
        for (size_t i = 0; done && i < json_array_size(value); i++) {
            done = fill_element(document, trp_element_add(document, element, "item", NULL),
                                type->item, json_array_get(value, i));
        }
        return done;
    }
    if (type->kind == TRP_TYPE_BINDING) {
        return trp_element_set(document, element, "ref", trp_json_member(value, "ref", NULL)) &&
               trp_element_set(document, element, "value",
                               trp_json_member(value, "function", NULL));
    }
    const char *text = json_string_value(value);
    if (!text) {
        return refuse_shape(document, type, "a string");
    }
    return type->kind == TRP_TYPE_STRING
               ? trp_element_set_string(document, element, text)
               : trp_element_set(document, element,
                                 type->kind == TRP_TYPE_REF && *text ? "ref" : "value", text);
}

bool trp_json_into_element(TrpDocument *document, TrpElement *element, const TrpType *type,
                           const json_t *value) {
    return trp_json_check_finite(&document->options.log, type, value) &&
           fill_element(document, element, type, value);
}

static const TrpClass *find_target(void *stage, const TrpLiteral *literal, TrpHandle *handle) {
    const TrpObject *target = trp_stage_find(stage, literal->ref);
    *handle = target ? target->handle_ : 0;
    return trp_class_of_(target);
}

bool trp_loose_from_element(TrpLooseValue *value, const TrpDocument *document,
                            const TrpElement *element, const char *what) {
    const TrpStage *stage = value->stage;
    TrpEditor *editor = stage->editor;
    TrpRegistry *registry = trp_registry(stage->world);
    TrpLiteralReader reader = {registry,
                               {trp_world_allocator(stage->world), NULL},
                               find_target,
                               .user = (void *)stage,
                               .log = &editor->io.log};
    TrpArena arena = {.allocator = editor->io.allocator};
    TrpLiteral literal;
    size_t reported = json_array_size(editor->sink);
    bool done = start_zeroed(value) &&
                trp_literal_read_element(document, element, &arena, &literal) &&
                trp_literal_read(&reader, &literal, value->type, value->data, what);
    trp_arena_free(&arena);
    return done && json_array_size(editor->sink) == reported;
}

bool trp_loose_from_json(TrpLooseValue *value, const json_t *json, const char *what) {
    TrpDocument *document = trp_document_create("item", &value->stage->editor->io);
    bool done = document &&
                fill_element(document, trp_document_root(document), value->type, json) &&
                trp_loose_from_element(value, document, trp_document_root(document), what);
    trp_document_free(document);
    return done;
}

bool trp_loose_copy(TrpLooseValue *value, const void *source) {
    TrpStore store = {trp_world_allocator(value->stage->world), NULL};
    return start_zeroed(value) && (trp_value_assign(store, value->type, value->data, source) ||
                                   trp_editor_ran_out(value->stage->editor));
}

void trp_loose_free(TrpLooseValue *value) {
    if (value->data) {
        trp_value_release(trp_world_allocator(value->stage->world), value->type, value->data);
        trp_free(&value->stage->editor->io.allocator, value->data, 1, value->type->size);
        value->data = NULL;
    }
}
