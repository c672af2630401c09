/* Writing Tiled's attributes as <set>s so that none is lost. */
#include "import/tiled/map.h"
#include "reflect/registry.h"
#include "xml/tree.h"

const char *trp_tiled_class(SourceNode node) {
    const char *name = source_get(node, "class");
    name = name && *name ? name : source_get(node, "type");
    return name && *name ? name : NULL;
}

void trp_tiled_list_sources(Importer *importer, SourceNode node, const char *user,
                            SourceNode sources[2]) {
    sources[0] = trp_tiled_defaults(importer, trp_tiled_class(node), user);
    sources[1] = source_child(node, "properties");
}

void trp_tiled_set_point(Importer *importer, TrpElement *owner, const char *name,
                         TiledPoint point) {
    if (point.x != 0 || point.y != 0) {
        trp_import_set_floats(importer->prefab, owner, name,
                              (float[]){(float)point.x, (float)point.y}, 2);
    }
}

void trp_tiled_set_position(Importer *importer, TrpElement *actor, TiledPoint point,
                            bool has_class) {
    if (has_class || point.x != 0 || point.y != 0) {
        trp_import_set_floats(importer->prefab, actor, "position",
                              (float[]){(float)point.x, 0, (float)point.y}, 3);
    }
}

static void copy_field(Importer *importer, SourceNode node, const TiledField *field,
                       TrpElement *owner) {
    const char *attribute = field->attribute, *text = source_get(node, attribute);
    switch (field->kind) {
    case TILED_TEXT:
        trp_importer_set(importer, owner, field->property, text);
        break;
    case TILED_PATH:
        trp_importer_set(importer, owner, field->property, trp_source_path(importer, node, text));
        break;
    case TILED_WHOLE:
        trp_importer_set_number(
            importer, owner, field->property,
            (double)trp_source_whole(importer, node, attribute, INT32_MIN, INT32_MAX));
        break;
    case TILED_REAL:
        trp_importer_set_number(importer, owner, field->property,
                                trp_source_real(importer, node, attribute));
        break;
    case TILED_FLAG:
        trp_importer_set(importer, owner, field->property,
                         trp_source_parse_flag(importer, node, attribute, text) ? "true" : "false");
    }
}

static void add_extra(Importer *importer, const TiledForm *form, const char *name, const char *text,
                      TiledTarget *target) {
    TrpElement *item = trp_importer_add_item(importer, target->owner, "extras", &target->extras);
    trp_buffer_truncate(&importer->text, 0);
    trp_buffer_format(&importer->text, "%s%s", form->prefix ? form->prefix : "", name);
    trp_importer_set(importer, item, "name", importer_text(importer, &importer->text));
    trp_importer_set(importer, item, "text", text);
}

static void add_extra_element(Importer *importer, const TiledForm *form, SourceNode node,
                              TiledTarget *target) {
    TrpBuffer text = {.allocator = importer->options->files.allocator};
    TrpDocument *copy = trp_document_create_empty(NULL, &importer->options->files);
    if ((copy && trp_element_add_copy(copy, copy->top, node.element) &&
         trp_document_write(copy, &text)) ||
        importer_fail(importer)) {
        add_extra(importer, form, node.element->name, text.data, target);
    }
    trp_document_free(copy);
    trp_buffer_free(&text);
}

void trp_tiled_copy(Importer *importer, SourceNode node, const TrpElement *shadow,
                    const TiledForm *form, TiledTarget *target) {
    for (size_t i = 0; node.element && i < node.element->attribute_count && importer_ok(importer);
         i++) {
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
            copy_field(importer, node, field, target->owner);
        } else {
            add_extra(importer, form, attribute->name, attribute->value, target);
        }
    }
    SOURCE_EACH(importer, child, node) {
        if (!trp_names_include(form->children, child.element->name)) {
            add_extra_element(importer, form, child, target);
        }
    }
}

void trp_tiled_copy_image(Importer *importer, SourceNode image, TiledTarget *target) {
    static const TiledField fields[] = {{"source", "image.source", TILED_PATH},
                                        {"width", "image.width", TILED_WHOLE},
                                        {"height", "image.height", TILED_WHOLE}};
    /* In one order, though Tiled's versions differ in theirs. */
    for (size_t i = 0; i < TRP_COUNT(fields); i++) {
        if (source_get(image, fields[i].attribute)) {
            copy_field(importer, image, &fields[i], target->owner);
        }
    }
    trp_tiled_copy(importer, image, NULL,
                   &(TiledForm){.attributes = "source width height", .prefix = "image/"}, target);
}
