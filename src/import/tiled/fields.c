/* Writing Tiled's attributes as <set>s so that none is lost. */
#include "base/number.h"
#include "import/tiled/importer.h"
#include "reflect/registry.h"
#include "xml/tree.h"

TrpElement *trp_tiled_add_component(Tiled *tiled, TrpElement *actor, const char *suffix,
                                    const char *class_name) {
    const char *owner = actor ? trp_element_get(actor, "id") : NULL;
    trp_buffer_truncate(&tiled->text, 0);
    trp_buffer_format(&tiled->text, "%s-%s", owner ? owner : "map", suffix);
    return trp_element_add(
        tiled->prefab, actor, "component",
        TRP_ATTRIBUTES("id", tiled_text(tiled, &tiled->text), "class", class_name));
}

TrpElement *trp_tiled_add_item(Tiled *tiled, TrpElement *owner, const char *name,
                               TrpElement **array) {
    if (!*array) {
        *array = trp_element_add(tiled->prefab, owner, "set", TRP_ATTRIBUTES("name", name));
    }
    return trp_element_add(tiled->prefab, *array, "item", NULL);
}

void trp_tiled_set(Tiled *tiled, TrpElement *owner, const char *name, const char *text) {
    if (text && *text && tiled_ok(tiled)) {
        trp_import_set_string(tiled->prefab, owner, name, text);
    }
}

void trp_tiled_set_number(Tiled *tiled, TrpElement *owner, const char *name, double number) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_double_write(text, number);
    trp_tiled_set(tiled, owner, name, text);
}

void trp_tiled_set_point(Tiled *tiled, TrpElement *owner, const char *name, TiledPoint point) {
    if (point.x != 0 || point.y != 0) {
        trp_import_set_floats(tiled->prefab, owner, name, (float[]){(float)point.x, (float)point.y},
                              2);
    }
}

void trp_tiled_set_position(Tiled *tiled, TrpElement *actor, TiledPoint point, bool has_class) {
    if (has_class || point.x != 0 || point.y != 0) {
        trp_import_set_floats(tiled->prefab, actor, "position",
                              (float[]){(float)point.x, 0, (float)point.y}, 3);
    }
}

static void copy_field(Tiled *tiled, TiledNode node, const TiledField *field, TrpElement *owner) {
    const char *attribute = field->attribute, *text = tiled_get(node, attribute);
    switch (field->kind) {
    case TILED_TEXT:
        trp_tiled_set(tiled, owner, field->property, text);
        break;
    case TILED_PATH:
        trp_tiled_set(tiled, owner, field->property, trp_tiled_path(tiled, node, text));
        break;
    case TILED_WHOLE:
        trp_tiled_set_number(tiled, owner, field->property,
                             (double)trp_tiled_whole(tiled, node, attribute, INT32_MIN, INT32_MAX));
        break;
    case TILED_REAL:
        trp_tiled_set_number(tiled, owner, field->property, trp_tiled_real(tiled, node, attribute));
        break;
    case TILED_FLAG:
        trp_tiled_set(tiled, owner, field->property,
                      trp_tiled_parse_flag(tiled, node, attribute, text) ? "true" : "false");
    }
}

static void add_extra(Tiled *tiled, const TiledForm *form, const char *name, const char *text,
                      TiledTarget *target) {
    TrpElement *item = trp_tiled_add_item(tiled, target->owner, "extras", &target->extras);
    trp_buffer_truncate(&tiled->text, 0);
    trp_buffer_format(&tiled->text, "%s%s", form->prefix ? form->prefix : "", name);
    trp_tiled_set(tiled, item, "name", tiled_text(tiled, &tiled->text));
    trp_tiled_set(tiled, item, "text", text);
}

static void add_extra_element(Tiled *tiled, const TiledForm *form, TiledNode node,
                              TiledTarget *target) {
    TrpBuffer text = {.allocator = tiled->options->files.allocator};
    TrpDocument *copy = trp_document_create_empty(NULL, &tiled->options->files);
    if ((copy && trp_element_add_copy(copy, copy->top, node.element) &&
         trp_document_write(copy, &text)) ||
        tiled_fail(tiled)) {
        add_extra(tiled, form, node.element->name, text.data, target);
    }
    trp_document_free(copy);
    trp_buffer_free(&text);
}

void trp_tiled_copy(Tiled *tiled, TiledNode node, const TrpElement *shadow, const TiledForm *form,
                    TiledTarget *target) {
    for (size_t i = 0; node.element && i < node.element->attribute_count && tiled_ok(tiled); i++) {
        const TrpAttribute *attribute = &node.element->attributes[i];
        if (trp_names_include(form->attributes, attribute->name) ||
            (shadow && trp_element_get(shadow, attribute->name))) {
            continue;
        }
        const TiledField *field = form->fields;
        while (field && field->attribute && strcmp(field->attribute, attribute->name) != 0) {
            field++;
        }
        if (field && field->attribute) {
            copy_field(tiled, node, field, target->owner);
        } else {
            add_extra(tiled, form, attribute->name, attribute->value, target);
        }
    }
    TILED_EACH(tiled, child, node) {
        if (!trp_names_include(form->children, child.element->name)) {
            add_extra_element(tiled, form, child, target);
        }
    }
}

void trp_tiled_copy_image(Tiled *tiled, TiledNode image, TiledTarget *target) {
    static const TiledField fields[] = {{"source", "image.source", TILED_PATH},
                                        {"width", "image.width", TILED_WHOLE},
                                        {"height", "image.height", TILED_WHOLE},
                                        {0}};
    trp_tiled_copy(tiled, image, NULL, &(TiledForm){fields, .prefix = "image/"}, target);
}
