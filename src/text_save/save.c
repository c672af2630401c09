/* Saving a world as text, at once or at the next safe point; and loading or converting one of
 * either form. */
#include "text_save/text_save.h"

#include "project/markup.h"

#include <troupe/save.h>

static TrpDocument *save_document(TrpWorld *world) {
    TrpDifference difference;
    trp_difference_start(&difference, *trp_work_allocator(world));
    TrpDocument *document = trp_capture_save(world, NULL, &difference)
                                ? trp_difference_write(trp_registry(world), &difference)
                                : NULL;
    trp_difference_free(&difference);
    return document;
}

static bool save_file(TrpWorld *world, const char *path) {
    TrpDocument *document = save_document(world);
    bool done = document && trp_document_save(document, path);
    trp_document_free(document);
    return done;
}

static bool save_text(TrpWorld *world, TrpBuffer *text) {
    TrpDocument *document = save_document(world);
    bool done = document && trp_document_write(document, text);
    trp_document_free(document);
    return done;
}

static void save_file_later(TrpWorld *world, const void *path, bool can_run) {
    if (can_run) {
        save_file(world, path);
    }
}

bool trp_world_save(TrpWorld *world, const char *path) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), path) ||
        !trp_check_serial(world, "saving")) {
        return false;
    }
    return trp_in_hook(world) ? trp_at_safe_point(world, save_file_later, path, strlen(path) + 1)
                              : save_file(world, path);
}

bool trp_world_save_text(TrpWorld *world, TrpBuffer *text) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), text) ||
        !trp_check_serial(world, "saving")) {
        return false;
    }
    return trp_in_hook(world)
               ? trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                           "trp_world_save_text cannot be called from inside a hook, where "
                           "the world is half changed; call trp_world_save_to")
               : save_text(world, text);
}

typedef struct Delivery {
    TrpSaveReceiver *receive;
    void *user;
} Delivery;

static bool deliver(TrpWorld *world, Delivery delivery, bool can_save) {
    TrpBuffer text = {.allocator = *trp_work_allocator(world)};
    bool done = can_save && save_text(world, &text);
    trp_hooks_enter(world); /* so that the receiver cannot destroy the world under its caller */
    delivery.receive(delivery.user, done ? text.data : NULL, done ? text.length : 0);
    trp_hooks_leave(world);
    trp_buffer_free(&text);
    return done;
}

static void deliver_later(TrpWorld *world, const void *delivery, bool can_run) {
    deliver(world, *(const Delivery *)delivery, can_run);
}

bool trp_world_save_to(TrpWorld *world, TrpSaveReceiver *receive, void *user) {
    if (!trp_check_given(NULL, world) || !trp_check_given(trp_world_log(world), receive) ||
        !trp_check_serial(world, "saving")) {
        return false;
    }
    Delivery delivery = {receive, user};
    return trp_in_hook(world) ? trp_at_safe_point(world, deliver_later, &delivery, sizeof delivery)
                              : deliver(world, delivery, true);
}

/* ---- Loading ---- */

/* A save of either form, with what its difference borrows from. */
typedef struct Read {
    TrpDocument *document;
    TrpDifference difference;
} Read;

static bool read_either(TrpRegistry *registry, TrpSource source, Read *read) {
    TrpProject *project = trp_project_ensure(registry);
    TrpDifference *difference = &read->difference;
    read->document = NULL;
    trp_difference_start(difference, registry->allocator);
    difference->path = source.path;
    if (project && source.bytes && trp_is_binary_save(source.bytes, source.length)) {
        return trp_binary_read(registry, source.bytes, source.length, difference);
    }
    read->document = project ? trp_source_parse(project, source) : NULL;
    return read->document && trp_expect_root(read->document, TRP_XML_SAVE) &&
           trp_difference_read(registry, read->document, trp_document_root(read->document),
                               difference);
}

static void free_read(Read *read) {
    trp_difference_free(&read->difference);
    trp_document_free(read->document);
}

TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                const TrpWorldOptions *options) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    Read read;
    TrpWorld *world = read_either(registry, source, &read)
                          ? trp_world_from(registry, &read.difference, options)
                          : NULL;
    free_read(&read);
    return world;
}

TrpWorld *trp_world_load(TrpRegistry *registry, const char *path, const TrpWorldOptions *options) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    TrpFileOptions files = {.allocator = registry->allocator, .log = registry->log};
    TrpBuffer bytes = {.allocator = files.allocator};
    TrpWorld *world =
        trp_file_read(path, &bytes, &files)
            ? trp_world_load_source(
                  registry, (TrpSource){path, trp_buffer_text(&bytes), bytes.length}, options)
            : NULL;
    trp_buffer_free(&bytes);
    return world;
}

bool trp_save_convert(TrpRegistry *registry, TrpSource source, TrpSaveForm form,
                      TrpBuffer *converted) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, converted)) {
        return false;
    }
    Read read;
    bool done = read_either(registry, source, &read);
    if (done && form == TRP_SAVE_BINARY) {
        done = trp_binary_write(registry, &read.difference, converted);
    } else if (done) {
        TrpDocument *document = trp_difference_write(registry, &read.difference);
        done = document && trp_document_write(document, converted);
        trp_document_free(document);
    }
    free_read(&read);
    return done;
}
