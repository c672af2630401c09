#include "values.h"

#include "output.h"

static void add(Values *values, const char *text) {
    trp_buffer_append_text(&values->output, text);
}

const char *values_address(Values *values, const TrpObject *object) {
    const Game *game = values->game;
    trp_buffer_truncate(&values->scratch, 0);
    /* Beside a prefab, "." is taken, and the scene around it has no address. */
    if (!game->prefab.handle || !trp_is_a(TrpScene, object)) {
        trp_address(object, trp_get(game->world, game->prefab), &values->scratch);
    }
    return trp_buffer_text(&values->scratch);
}

void values_add_reference(Values *values, const TrpObject *object) {
    output_name(&values->output, values_address(values, object));
}

static const char *file_text(Values *values, const TrpType *type, const void *value) {
    trp_buffer_truncate(&values->scratch, 0);
    trp_value_write(values->game->registry, type, value, &values->scratch);
    return trp_buffer_text(&values->scratch);
}

/* Turns numbers with spaces between them into JSON, which has none for nan and inf. */
static void add_floats(Values *values, const char *text) {
    while (*text) {
        size_t length = strcspn(text, " ");
        if (memchr(text, 'n', length)) {
            output_quoted_bytes(&values->output, text, length);
        } else {
            trp_buffer_append(&values->output, text, length);
        }
        text += length;
        if (*text) {
            add(values, ", ");
            text++;
        }
    }
}

static void add_binding(Values *values, const TrpBinding *binding) {
    add(values, "{\"listener\": ");
    values_add_reference(values, trp_get(values->game->world, binding->listener));
    add(values, ", \"function\": ");
    output_name(&values->output, binding->function ? binding->function->name : "");
    add(values, "}");
}

static void add_parts(Values *values, const TrpType *type, const void *value) {
    add(values, trp_type_has_items(type) ? "[" : "{");
    TRP_EACH_PART (part, type, value) {
        if (!output_drain(&values->output)) {
            break;
        }
        add(values, part.index ? ", " : "");
        if (part.member) {
            output_quoted(&values->output, part.member->name);
            add(values, ": ");
        }
        values_add(values, part.type, part.value);
    }
    add(values, trp_type_has_items(type) ? "]" : "}");
}

/* Types nest no deeper than TRP_MAX_VALUE_DEPTH. */
void values_add(Values *values, const TrpType *type, const void *value) {
    switch (type->kind) {
    case TRP_TYPE_BOOL:
    case TRP_TYPE_INT:
    case TRP_TYPE_UINT:
        trp_value_write(values->game->registry, type, value, &values->output);
        break;
    case TRP_TYPE_FLOAT:
        add_floats(values, file_text(values, type, value));
        break;
    case TRP_TYPE_VECTOR:
        add(values, "[");
        add_floats(values, file_text(values, type, value));
        add(values, "]");
        break;
    case TRP_TYPE_STRING:
        output_quoted_bytes(&values->output, trp_text(*(const TrpString *)value),
                            ((const TrpString *)value)->length);
        break;
    case TRP_TYPE_REF:
        values_add_reference(values, trp_get(values->game->world, *(const TrpObjectRef *)value));
        break;
    case TRP_TYPE_BINDING:
        add_binding(values, value);
        break;
    default:
        if (trp_type_has_text(type)) {
            output_name(&values->output, file_text(values, type, value));
        } else {
            add_parts(values, type, value);
        }
    }
}

void values_finish(Values *values) {
    values->output.failed |= values->scratch.failed;
    trp_buffer_free(&values->scratch);
    output_finish(values->game->tool, &values->output);
}
