/* Saving an import without ever overwriting someone's work. */
#include "base/report.h"
#include "import/paths.h"
#include "merge/stamp.h"

#include <troupe/import.h>

static bool check_untouched(const char *path, const TrpBuffer *bytes,
                            const TrpFileOptions *options) {
    TrpStampState state = trp_stamp_check_text(bytes, &options->allocator);
    if (state == TRP_STAMP_OUT_OF_MEMORY) {
        return trp_out_of_memory(&options->log);
    }
    return state == TRP_STAMP_FITS ||
           trp_error(
               &options->log, TRP_EDITED_BY_HAND, (TrpLocation){.file = path},
               "this file was written or changed by hand, so the import will not replace "
               "it; move the changes to a variant and undo them here, or choose another output. "
               "Deleting it also works, but forgets which node had which id");
}

static bool check_replaceable(const char *path, TrpFileOptions options) {
    options.loader = (TrpLoader){0}; /* what matters is the file that would be written */
    if (trp_path_kind(path, &options) != TRP_PATH_FILE) {
        return true;
    }
    TrpBuffer bytes = {.allocator = options.allocator};
    bool ok = trp_file_read(path, &bytes, &options) &&
              (!bytes.length || check_untouched(path, &bytes, &options));
    trp_buffer_free(&bytes);
    return ok;
}

/* After writing, since a link may lead to a file that did not exist. */
static void note_if_outside(const char *path, TrpFileOptions options) {
    options.loader = (TrpLoader){0};
    TrpBuffer real = {.allocator = options.allocator};
    bool is_outside = false;
    if (trp_path_kind(path, &options) == TRP_PATH_FILE && trp_path_resolve(&real, path, &options) &&
        trp_import_find_whether_outside(real.data, path, &options, &is_outside) && is_outside) {
        trp_report(&options.log, TRP_NOTE, TRP_BAD_IMPORT, (TrpLocation){.file = path},
                   "this is a link, so the import wrote '%s', outside this folder", real.data);
    }
    trp_buffer_free(&real);
}

bool trp_import_save(const TrpDocument *document, const char *path) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, path)) {
        return false;
    }
    if (!check_replaceable(path, document->options)) {
        return false;
    }
    TrpBuffer text = {.allocator = document->options.allocator};
    bool ok = trp_stamp_write(document, &text) &&
              trp_file_write(path, text.data, text.length, &document->options);
    trp_buffer_free(&text);
    if (ok) {
        note_if_outside(path, document->options);
    }
    return ok;
}
