/* The parts of a prefab that every importer writes in the same way. */
#include "import/prefab.h"

#include "base/number.h"
#include "base/report.h"
#include "reflect/registry.h"
#include "xml/tree.h"

const TrpImportOptions *trp_import_options(const TrpImportOptions *given) {
    static const TrpImportOptions defaults = {0};
    return given ? given : &defaults;
}

void trp_import_add_class_name(TrpBuffer *name, const char *path) {
    const char *file = trp_path_name(path), *end = strrchr(file, '.');
    end = end && end > file ? end : file + strlen(file);
    trp_buffer_append(name, "_", *file >= '0' && *file <= '9');
    for (const char *at = file; at < end; at++) {
        trp_buffer_append(name, trp_is_word_letter(*at) || (unsigned char)*at >= 0x80 ? at : "_",
                          1);
    }
}

void trp_import_set_from_buffer(TrpDocument *document, TrpElement *element, const char *name,
                                TrpBuffer *text) {
    if (text->failed) {
        (void)trp_edit_error(document, TRP_OUT_OF_MEMORY, "out of memory");
    } else {
        trp_element_set(document, element, name, trp_buffer_text(text));
    }
    trp_buffer_free(text);
}

TrpDocument *trp_import_create_prefab(const char *source, const TrpImportOptions *options) {
    TrpDocument *document = trp_document_create_empty(options->output, &options->files);
    if (!document) {
        return NULL;
    }
    TrpBuffer name = {.allocator = options->files.allocator};
    if (options->class_name) {
        trp_buffer_append_text(&name, options->class_name);
    } else {
        trp_import_add_class_name(&name, options->output ? options->output : source);
    }
    if (!name.failed && !trp_is_plain_name(trp_buffer_text(&name))) {
        (void)trp_edit_error(document, TRP_BAD_CALL,
                             "'%s' cannot be a prefab's name; use letters, digits, _ and -",
                             trp_buffer_text(&name));
    }
    TrpElement *root =
        trp_element_add(document, document->top, "prefab", TRP_ATTRIBUTES("extends", "Actor"));
    trp_import_set_from_buffer(document, root, "name", &name);
    if (document->failed) {
        trp_document_free(document);
        return NULL;
    }
    return document;
}

void trp_import_set_name(TrpDocument *document, TrpElement *element, const char *name) {
    if (trp_text_fits_xml(name)) {
        trp_element_set(document, element, "name", name);
        return;
    }
    TrpBuffer label = {.allocator = document->options.allocator};
    while (*name) {
        size_t length = trp_xml_text_length(name);
        trp_buffer_append(&label, length ? name : "?", length ? length : 1);
        name += length ? length : 1;
    }
    trp_import_set_from_buffer(document, element, "name", &label);
}

TrpElement *trp_import_add_actor(TrpDocument *document, TrpElement *parent, const char *id,
                                 const char *name, const char *class_name) {
    TrpElement *actor =
        trp_element_add(document, parent, "actor", TRP_ATTRIBUTES("id", id, "class", class_name));
    if (name) {
        trp_import_set_name(document, actor, name);
    }
    return actor;
}

void trp_import_set_string(TrpDocument *document, TrpElement *owner, const char *name,
                           const char *text) {
    trp_element_set_string(
        document, trp_element_add(document, owner, "set", TRP_ATTRIBUTES("name", name)), text);
}

void trp_import_give_floats(TrpDocument *document, TrpElement *element, const float *values,
                            size_t count) {
    char text[4 * (TRP_NUMBER_TEXT_SIZE + 1)] = "", *at = text;
    for (size_t i = 0; i < count; i++) {
        if (i) {
            *at++ = ' ';
        }
        at += trp_float_write(at, values[i] + 0.0f); /* turns -0 into 0 */
    }
    trp_element_set(document, element, "value", text);
}

void trp_import_set_floats(TrpDocument *document, TrpElement *owner, const char *name,
                           const float *values, size_t count) {
    trp_import_give_floats(document,
                           trp_element_add(document, owner, "set", TRP_ATTRIBUTES("name", name)),
                           values, count);
}
