/* Saving a whole world in binary, at once or at the next safe point; and loading one. */
#include "save/save.h"

#include "definition/definition.h"
#include "files/options.h"

#include <time.h>

bool trp_world_save_bytes(TrpWorld *world, TrpBuffer *bytes, const char *title, int64_t saved_at) {
    return trp_check_given(NULL, world) && trp_check_given(trp_world_log(world), bytes) &&
           trp_world_check_idle(world, "trp_world_save_bytes") &&
           trp_binary_save(world, (TrpSaveRequest){.title = title, .saved_at = saved_at}, bytes);
}

static bool save_file(TrpWorld *world, const char *path, const char *title) {
    TrpFileOptions options = {.allocator = *trp_work_allocator(world),
                              .log = *trp_world_log(world)};
    TrpBuffer bytes = {.allocator = options.allocator};
    bool done = trp_world_save_bytes(world, &bytes, title, (int64_t)time(NULL)) &&
                trp_file_write(path, bytes.data, bytes.length, &options);
    trp_buffer_free(&bytes);
    return done;
}

/* The title follows the path's zero byte. */
static void save_file_later(TrpWorld *world, const void *path, bool can_run) {
    if (can_run) {
        save_file(world, path, (const char *)path + strlen(path) + 1);
    }
}

bool trp_world_save_binary(TrpWorld *world, const char *path, const char *title) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), path) ||
        !trp_check_serial(world, "saving")) {
        return false;
    }
    if (!trp_in_hook(world)) {
        return save_file(world, path, title);
    }
    TrpBuffer both = {.allocator = *trp_work_allocator(world)};
    trp_buffer_format(&both, "%s%c%s", path, '\0', title ? title : "");
    bool done = both.failed ? trp_out_of_memory(trp_world_log(world))
                            : trp_at_safe_point(world, save_file_later, both.data, both.length + 1);
    trp_buffer_free(&both);
    return done;
}

/* ---- Loading ---- */

TrpWorld *trp_world_from(TrpRegistry *registry, const TrpDifference *difference,
                         const TrpWorldOptions *options) {
    if (difference->root.serial) {
        (void)trp_error(&registry->log, TRP_BAD_DOCUMENT, (TrpLocation){.file = difference->path},
                        "this save holds one level or one actor, and no world; load it into a "
                        "running one with trp_actor_load");
        return NULL;
    }
    TrpWorld *world = trp_world_create(registry, options);
    return world && trp_world_restore(world, difference, trp_base_is_unknown) ? world : NULL;
}

static TrpWorld *load(TrpRegistry *registry, TrpSource source, const TrpWorldOptions *options) {
    TrpDifference difference;
    trp_difference_start(&difference, registry->allocator);
    difference.path = source.path;
    TrpWorld *world = trp_binary_read(registry, source.bytes, source.length, &difference)
                          ? trp_world_from(registry, &difference, options)
                          : NULL;
    trp_difference_free(&difference);
    return world;
}

TrpWorld *trp_world_load_bytes(TrpRegistry *registry, const void *bytes, size_t size,
                               const TrpWorldOptions *options) {
    return trp_check_given(NULL, registry) && trp_check_items(&registry->log, bytes, size)
               ? load(registry, (TrpSource){NULL, bytes, size}, options)
               : NULL;
}

TrpWorld *trp_world_load_binary(TrpRegistry *registry, const char *path,
                                const TrpWorldOptions *options) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    TrpFileOptions files = {.allocator = registry->allocator, .log = registry->log};
    TrpBuffer bytes = {.allocator = files.allocator};
    TrpWorld *world = trp_file_read(path, &bytes, &files)
                          ? load(registry, (TrpSource){path, bytes.data, bytes.length}, options)
                          : NULL;
    trp_buffer_free(&bytes);
    return world;
}

/* ---- Labels ---- */

bool trp_save_label_bytes(const void *bytes, size_t size, const TrpFileOptions *options,
                          TrpSaveLabel *label) {
    const TrpLog *log = &trp_file_options(options)->log;
    return trp_check_items(log, bytes, size) && trp_check_given(log, label) &&
           trp_header_read(bytes, size, log, NULL, label, NULL);
}

bool trp_save_label(const char *path, const TrpFileOptions *options, TrpSaveLabel *label) {
    options = trp_file_options(options);
    TrpBuffer start = {.allocator = options->allocator};
    bool done = trp_check_given(&options->log, label) &&
                trp_file_read_start(path, TRP_MAX_SAVE_HEADER, &start, options) &&
                trp_header_read(start.data, start.length, &options->log, path, label, NULL);
    trp_buffer_free(&start);
    return done;
}
