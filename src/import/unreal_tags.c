/* Turns one of Unreal's tag files into a .tags document, and checks it as a project would. */
#include "import/unreal_tags.h"

#include "base/names.h"
#include "files/options.h"
#include "import/origin.h"
#include "import/prefab.h"
#include "import/spaces.h"
#include "import/text_file.h"
#include "tags/dictionary.h"
#include <troupe/project.h>

bool trp_unreal_tags_is_key(const char *text, size_t length, const char *known) {
    for (size_t i = 0; i < length; i++) {
        if (!strchr(" \t_", text[i]) && trp_lower_case(text[i]) != trp_lower_case(*known++)) {
            return false;
        }
    }
    return !*known;
}

static void set_name(TrpDocument *document, TrpElement *row, const char *attribute,
                     const char *name) {
    name += strspn(name, TRP_XML_SPACE);
    TrpBuffer trimmed = {.allocator = document->options.allocator};
    trp_buffer_append(&trimmed, name, trp_trimmed_length(name, strlen(name)));
    trp_import_set_from_buffer(document, row, attribute, &trimmed);
}

TrpElement *trp_unreal_tags_add(TrpDocument *document, bool redirect, const char *first,
                                const char *second, TrpLocation location) {
    if (!trp_text_fits_xml(first) || !trp_text_fits_xml(second)) {
        trp_report(&document->options.log, TRP_ERROR, TRP_BAD_IMPORT, location,
                   "this row is not UTF-8, or holds a control character; save the file as UTF-8");
        return NULL;
    }
    TrpElement *row =
        trp_element_add(document, trp_document_root(document), redirect ? "redirect" : "tag", NULL);
    set_name(document, row, redirect ? "from" : "name", first);
    if (redirect) {
        set_name(document, row, "to", second);
    } else if (*second) {
        trp_element_set(document, row, "comment", second);
    }
    if (document->failed) {
        return NULL;
    }
    row->line = location.line;
    row->column = location.column;
    return row;
}

/* Gives the document if all of it went into the dictionary. */
static TrpDocument *read_into(TrpTagDictionary *dictionary, const char *path,
                              const TrpFileOptions *options) {
    TrpBuffer text = {.allocator = options->allocator};
    TrpDocument *document =
        trp_text_file_read(path, &text, options) ? trp_document_create("tags", options) : NULL;
    bool sound = document && (trp_path_has_extension(path, ".csv")
                                  ? trp_unreal_tags_read_csv(document, path, text.data)
                                  : trp_unreal_tags_read_ini(document, path, text.data));
    trp_buffer_free(&text);
    if (document) {
        trp_unreal_tags_sift(document, path);
        sound &= !document->failed;
    }
    if (document && !document->failed) { /* even after a bad row, to report all in one go */
        TrpDocument source = *document;
        source.path = path;
        sound &= trp_tag_file_declare(dictionary, &source);
    }
    if (!sound || !trp_tag_check_redirects(dictionary)) {
        trp_document_free(document);
        return NULL;
    }
    if (!trp_document_root(document)->first_child) {
        trp_warning(&options->log, TRP_BAD_IMPORT, (TrpLocation){.file = path},
                    "this file lists no tags; Unreal keeps them in DefaultGameplayTags.ini, in "
                    "Config/Tags and in data tables, which it exports as .csv");
    }
    return document;
}

TrpDocument *trp_import_unreal_tags(const char *path, const TrpImportOptions *options) {
    if (!trp_check_given(options ? &options->files.log : NULL, path)) {
        return NULL;
    }
    const TrpFileOptions *files = &trp_import_options(options)->files;
    TrpTagDictionary *dictionary = trp_tag_dictionary_create(files->allocator, files->log);
    TrpDocument *document = dictionary ? read_into(dictionary, path, files) : NULL;
    trp_tag_dictionary_destroy(dictionary);
    if (document) {
        trp_origin_write(document, path, trp_import_options(options));
    }
    if (document && document->failed) {
        trp_document_free(document);
        return NULL;
    }
    return document;
}

bool trp_tag_declare_unreal_file(TrpTagDictionary *dictionary, const char *path,
                                 const TrpFileOptions *options) {
    if (!trp_check_given(&trp_file_options(options)->log, dictionary) ||
        !trp_check_given(&trp_file_options(options)->log, path)) {
        return false;
    }
    TrpTagMark mark = trp_tag_dictionary_mark(dictionary);
    TrpDocument *document = read_into(dictionary, path, trp_file_options(options));
    if (!document) {
        trp_tag_dictionary_roll_back(dictionary, mark);
        return false;
    }
    trp_document_free(document);
    return true;
}
