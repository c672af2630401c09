/* Finding the prefabs and tag files that are older than their sources, and importing them again.
 *
 * The test is the import itself, done in memory. So it covers all that a prefab depends on, such as
 * tilesets and the project's classes, and no change that makes no difference. */
#include "base/report.h"
#include "files/options.h"
#include "import/ids/ids.h"
#include "import/origin.h"
#include "merge/markers.h"
#include "merge/stamp.h"
#include "project/project.h"

#include <troupe/import_tags.h>
#include <troupe/import_tiled.h>

/* One prefab, or one file of tags, that names its source. */
typedef struct Review {
    TrpRegistry *project;
    const TrpFileOptions *options;
    const char *path;
    TrpBuffer bytes, source, scene, first_error;
    TrpDocument *prefab;
    TrpBuffer *written; /* NULL if it is only being checked */
    bool out_of_memory;
} Review;

static void note_first_error(void *user, const TrpDiagnostic *diagnostic) {
    Review *review = user;
    review->out_of_memory |= diagnostic->code == TRP_OUT_OF_MEMORY;
    if (diagnostic->severity == TRP_ERROR && !review->first_error.length) {
        trp_buffer_append_text(&review->first_error, diagnostic->message);
    }
}

static TrpDocument *import_again(Review *review, const char *output, TrpLog log) {
    const char *source = review->source.data;
    TrpImportOptions options = {*review->options, output,
                                trp_element_get(trp_document_root(review->prefab), "name"),
                                review->project, review->scene.length ? review->scene.data : NULL};
    options.files.log = log;
    if (trp_kind_by_extension(review->path) == TRP_XML_TAGS) {
        return trp_import_unreal_tags(source, &options);
    }
    /* As on the command line, any other file is one of Tiled's. */
    return trp_path_has_extension(source, ".gltf") || trp_path_has_extension(source, ".glb")
               ? trp_import_gltf(source, &options)
               : trp_import_tiled(source, review->project, &options);
}

/* The stamp tells what the last import gave, even in a file that was edited since. */
static bool gives_the_same(Review *review, const char *output) {
    TrpDocument *fresh = import_again(review, output, (TrpLog){note_first_error, review});
    bool is_same = fresh && trp_stamp_is_of(review->prefab->top->first_child, fresh);
    trp_document_free(fresh);
    return is_same;
}

/* Actors that were added by hand would count as ones that the source has lost. An import to another
 * name in the same folder does not see them. */
static bool first_import_gives_the_same(Review *review) {
    TrpBuffer other = {.allocator = review->options->allocator};
    trp_buffer_format(&other, "%s.first.prefab", review->path);
    review->out_of_memory |= other.failed;
    bool is_same = !other.failed && gives_the_same(review, other.data);
    trp_buffer_free(&other);
    return is_same;
}

static bool update(Review *review) {
    TrpDocument *fresh = import_again(review, review->path, review->options->log);
    bool ok = fresh && trp_import_save(fresh, review->path);
    if (ok) {
        trp_buffer_append(review->written, review->path, strlen(review->path) + 1);
    }
    trp_document_free(fresh);
    return ok && (!review->written->failed || trp_out_of_memory(&review->options->log));
}

static bool review_source(Review *review) {
    const TrpLog *log = &review->options->log;
    const char *source = review->source.data;
    TrpLocation location = {review->path, 1, 1};
    /* A checkout may well lack the artists' files. */
    if (trp_path_kind(source, review->options) != TRP_PATH_FILE) {
        trp_note(log, TRP_STALE_IMPORT, location,
                 "its source '%s' is not there, so the two were not compared", source);
        return true;
    }
    bool is_same = !trp_markers_size(review->bytes.data, review->bytes.length) &&
                   gives_the_same(review, review->path);
    TrpStampState stamp = is_same
                              ? TRP_STAMP_FITS
                              : trp_stamp_check_text(&review->bytes, &review->options->allocator);
    is_same = is_same || (stamp == TRP_STAMP_BROKEN && first_import_gives_the_same(review));
    if (review->out_of_memory || review->first_error.failed || stamp == TRP_STAMP_OUT_OF_MEMORY) {
        return trp_out_of_memory(log);
    }
    if (is_same) {
        return true;
    }
    if (review->written) {
        return update(review);
    }
    if (review->first_error.length) {
        trp_warning(log, TRP_STALE_IMPORT, location,
                    "its source '%s' can no longer be imported: %s", source,
                    review->first_error.data);
    } else if (stamp == TRP_STAMP_FITS) {
        trp_warning(log, TRP_STALE_IMPORT, location,
                    "this is older than its source '%s'%s; run 'troupe reimport'", source,
                    trp_kind_by_extension(review->path) == TRP_XML_PREFAB
                        ? ", or than a class that it uses"
                        : "");
    } else {
        trp_warning(
            log, TRP_STALE_IMPORT, location,
            "this was changed by hand, and its source '%s' now gives something else; move the "
            "changes to a variant and import again, or remove the two comments at its top",
            source);
    }
    return false;
}

/* Leaves `source` empty unless the prefab names one. */
static bool read_origin(Review *review) {
    const TrpFileOptions *options = review->options;
    if (!trp_file_read(review->path, &review->bytes, options)) {
        return false;
    }
    if (!trp_origin_may_be_in(trp_buffer_text(&review->bytes))) {
        return true;
    }
    TrpBuffer way = {.allocator = options->allocator}, folder = way, real = way;
    bool ok = trp_import_load_earlier(review->path, options, &review->prefab);
    if (review->prefab && trp_origin_read(review->prefab, &way, &review->scene)) {
        trp_path_folder(&folder, review->path);
        /* The way was worked out between real folders, and ".." may not undo a link. */
        ok = folder.failed || trp_path_resolve(&real, folder.data, options);
        trp_path_join(&review->source, trp_buffer_text(&real), trp_buffer_text(&way));
    }
    ok = ok && (!(way.failed || folder.failed || review->source.failed || review->scene.failed) ||
                trp_out_of_memory(&options->log));
    trp_buffer_free(&way);
    trp_buffer_free(&folder);
    trp_buffer_free(&real);
    return ok;
}

static bool review_file(TrpRegistry *project, const char *path, const TrpFileOptions *options,
                        TrpBuffer *written) {
    TrpBuffer empty = {.allocator = options->allocator};
    Review review = {project, options, path, empty, empty, empty, empty, .written = written};
    TrpElementKind kind = trp_kind_by_extension(path);
    bool ok = (kind != TRP_XML_PREFAB && kind != TRP_XML_TAGS) ||
              (read_origin(&review) && (!review.source.length || review_source(&review)));
    trp_document_free(review.prefab);
    trp_buffer_free(&review.bytes);
    trp_buffer_free(&review.source);
    trp_buffer_free(&review.scene);
    trp_buffer_free(&review.first_error);
    return ok;
}

static bool review_all(TrpRegistry *project, const char *path, const TrpFileOptions *options,
                       TrpBuffer *written) {
    if (trp_path_kind(path, options) != TRP_PATH_FOLDER &&
        strcmp(trp_path_name(path), "troupe.xml") != 0) {
        return review_file(project, path, options, written);
    }
    TrpProjectInfo info;
    TrpBuffer paths = {.allocator = options->allocator};
    bool is_listed =
             trp_project_find(path, options, &info) && trp_project_list(&info, options, &paths),
         ok = is_listed;
    for (size_t at = 0; is_listed && at < paths.length; at += strlen(paths.data + at) + 1) {
        ok &= review_file(project, paths.data + at, options, written);
    }
    trp_project_info_free(&info);
    trp_buffer_free(&paths);
    return ok;
}

bool trp_import_check(TrpRegistry *project, const char *path, const TrpFileOptions *options) {
    options = trp_file_options(options);
    return trp_check_given(&options->log, path) && review_all(project, path, options, NULL);
}

bool trp_import_update(TrpRegistry *project, const char *path, const TrpFileOptions *options,
                       TrpBuffer *written) {
    options = trp_file_options(options);
    return trp_check_given(&options->log, path) && trp_check_given(&options->log, written) &&
           review_all(project, path, options, written);
}
