/* Starting and finishing an import, and the elements that it adds to its prefab. */
#include "import/source/importer.h"

#include "base/number.h"
#include "import/origin.h"
#include "import/paths.h"

bool trp_importer_start(Importer *importer, const char *path, TrpRegistry *project,
                        const TrpImportOptions *options) {
    TrpAllocator allocator = options->files.allocator;
    *importer = (Importer){path,
                           options,
                           project,
                           trp_import_create_prefab(path, options),
                           .arena.allocator = allocator,
                           .names.arena.allocator = allocator};
    importer->lasting = trp_arena_allocator(&importer->arena);
    importer->text = importer->long_value = importer_buffer(importer);
    importer->entry_name = importer->subject = importer_buffer(importer);
    if (importer->prefab && options->output &&
        !trp_import_load_earlier(options->output, &options->files, &importer->earlier)) {
        trp_document_free(importer->prefab);
        return false;
    }
    return importer->prefab != NULL;
}

TrpDocument *trp_importer_finish(Importer *importer, const TrpIdScheme *scheme) {
    for (SourceFile *file = importer->files; file; file = file->next) {
        trp_document_free(file->document);
    }
    trp_buffer_free(&importer->text);
    trp_buffer_free(&importer->long_value);
    trp_buffer_free(&importer->entry_name);
    trp_buffer_free(&importer->subject);
    trp_names_free(&importer->names);
    trp_arena_free(&importer->arena);
    if (importer->earlier && importer_ok(importer)) {
        trp_import_keep_ids(importer->prefab, importer->earlier, scheme);
        /* A prefab that was renamed keeps its former names, for older saves. */
        trp_element_set(importer->prefab, trp_document_root(importer->prefab), "was",
                        trp_element_get(trp_document_root(importer->earlier), "was"));
    }
    trp_document_free(importer->earlier);
    trp_origin_write(importer->prefab, importer->path, importer->options);
    if (!importer_ok(importer)) {
        trp_document_free(importer->prefab);
        return NULL;
    }
    return importer->prefab;
}

static void write_with_subject(void *user, const TrpDiagnostic *diagnostic) {
    const Importer *importer = user;
    trp_report(&importer->options->files.log, diagnostic->severity, diagnostic->code,
               diagnostic->location, "%s: %s", importer->subject.data, diagnostic->message);
}

TrpLog trp_importer_log(Importer *importer) {
    return importer->subject.length ? (TrpLog){write_with_subject, importer}
                                    : importer->options->files.log;
}

const char *trp_importer_keep(Importer *importer, const char *text) {
    const char *kept = trp_names_add(&importer->names, text, strlen(text));
    return importer_memory(importer, kept) ? kept : "";
}

SourceFile *trp_importer_add_file(Importer *importer, TrpDocument *document) {
    SourceFile *file = trp_arena_new(&importer->arena, SourceFile, 1);
    if (!(document || importer_fail(importer)) || !importer_memory(importer, file)) {
        trp_document_free(document);
        return NULL;
    }
    *file = (SourceFile){document, .next = importer->files};
    importer->files = file;
    TrpBuffer *way = &importer->text;
    trp_buffer_truncate(way, 0);
    if (!trp_import_relative_path(way, document->path, importer->path, importer->options)) {
        (void)importer_fail(importer);
        return NULL;
    }
    trp_buffer_truncate(way, (size_t)(trp_path_name(way->data) - way->data));
    trp_buffer_append_text(way, ".");
    file->folder = trp_importer_keep(importer, importer_text(importer, way));
    return importer_ok(importer) ? file : NULL;
}

void trp_importer_repeat(Importer *importer, SourceNode node, uint64_t weight) {
    importer->weight += weight;
    if (importer->weight > TRP_MAX_FILE_SIZE) {
        (void)importer_refuse(
            importer, TRP_LIMIT_EXCEEDED, node,
            "with all that its parts share written out for each, the prefab would be "
            "larger than %d MiB; split the file",
            TRP_MAX_FILE_SIZE >> 20);
    }
}

TrpElement *trp_importer_add_component(Importer *importer, TrpElement *actor, const char *suffix,
                                       const char *class_name) {
    const char *owner = actor ? trp_element_get(actor, "id") : NULL;
    trp_buffer_truncate(&importer->text, 0);
    trp_buffer_format(&importer->text, "%s-%s", owner ? owner : "map", suffix);
    return trp_element_add(
        importer->prefab, actor, "component",
        TRP_ATTRIBUTES("id", importer_text(importer, &importer->text), "class", class_name));
}

TrpElement *trp_importer_add_item(Importer *importer, TrpElement *owner, const char *name,
                                  TrpElement **array) {
    if (!*array) {
        *array = trp_element_add(importer->prefab, owner, "set", TRP_ATTRIBUTES("name", name));
    }
    return trp_element_add(importer->prefab, *array, "item", NULL);
}

void trp_importer_set(Importer *importer, TrpElement *owner, const char *name, const char *text) {
    if (text && *text && importer_ok(importer)) {
        trp_import_set_string(importer->prefab, owner, name, text);
    }
}

void trp_importer_set_number(Importer *importer, TrpElement *owner, const char *name,
                             double number) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_double_write(text, number);
    trp_importer_set(importer, owner, name, text);
}
