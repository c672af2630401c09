#include "import/origin.h"

#include "base/report.h"
#include "import/ids/ids.h"
#include "import/paths.h"
#include "import/source/encodings.h"
#include "xml/tree.h"

/* Then comes the path and, after a '#', any scene. They are escaped as in a URL. */
#define WORDS " Imported from "

static void append_escaped(TrpBuffer *text, const char *plain) {
    const char *unfit = plain + trp_xml_text_length(plain);
    for (const char *at = plain; *at; at++) {
        /* A comment cannot hold two hyphens in a row. */
        bool escapes = (unsigned char)*at < ' ' || *at == '%' || *at == '#' ||
                       (*at == '-' && at[1] == '-') || (at >= unfit && (unsigned char)*at >= 0x80);
        trp_buffer_format(text, escapes ? "%%%02X" : "%c", (unsigned char)*at);
    }
}

void trp_origin_set(TrpDocument *prefab, const char *way, const char *scene) {
    TrpBuffer text = {.allocator = prefab->options.allocator};
    trp_buffer_append_text(&text, WORDS);
    append_escaped(&text, way);
    if (scene) {
        trp_buffer_append_text(&text, "#");
        append_escaped(&text, scene);
    }
    trp_buffer_append_text(&text, " ");
    TrpElement *former = prefab->top->first_child;
    while (former &&
           !(former->kind == TRP_XML_COMMENT && strncmp(former->text, WORDS, strlen(WORDS)) == 0)) {
        former = former->next;
    }
    if (!text.failed || trp_edit_error(prefab, TRP_OUT_OF_MEMORY, "out of memory")) {
        TrpElement *comment = trp_element_add_comment(prefab, prefab->top, text.data);
        trp_element_move(prefab, comment, prefab->top, former ? former : trp_document_root(prefab));
        trp_element_detach(former);
    }
    trp_buffer_free(&text);
}

void trp_origin_write(TrpDocument *prefab, const char *source, const TrpImportOptions *options) {
    if (prefab->failed || options->files.loader.read || !options->output ||
        !(trp_path_has_extension(options->output, ".prefab") ||
          trp_path_has_extension(options->output, ".tags")) ||
        trp_path_kind(source, &options->files) != TRP_PATH_FILE) {
        return;
    }
    TrpBuffer way = {.allocator = options->files.allocator};
    prefab->failed = !trp_import_relative_path(&way, source, source, options);
    if (!prefab->failed) {
        trp_origin_set(prefab, trp_buffer_text(&way), options->scene);
    }
    trp_buffer_free(&way);
}

bool trp_origin_read(const TrpDocument *prefab, TrpBuffer *source, TrpBuffer *scene) {
    const char *text = trp_import_find_comment(prefab->top, WORDS);
    if (!text || !*text) {
        return false;
    }
    const char *end = text + strlen(text) - 1, *hash = strchr(text, '#');
    trp_url_decode(source, text, hash ? hash : end);
    trp_url_decode(scene, hash ? hash + 1 : end, end);
    return true;
}

bool trp_origin_may_be_in(const char *text) {
    return strstr(text, "<!--" WORDS) != NULL;
}
