/* Saving a world as text, at once or at the next safe point; and loading one. */
#include "save/save.h"

#include "project/markup.h"

#include <troupe/save.h>

static TrpDocument *save_document(TrpWorld *world) {
    TrpDifference difference;
    trp_difference_start(&difference, *trp_work_allocator(world));
    TrpDocument *document =
        trp_capture(world, &difference) ? trp_difference_write(world, &difference) : NULL;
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

static TrpWorld *load(TrpProject *project, TrpDocument *document, const TrpWorldOptions *options) {
    TrpWorld *world = document && trp_expect_root(document, TRP_XML_SAVE)
                          ? trp_world_create(project->registry, options)
                          : NULL;
    if (world) {
        TrpDifference difference;
        trp_difference_start(&difference, *trp_work_allocator(world));
        bool is_read = trp_difference_read(world, project, document, &difference);
        if (!trp_world_restore(world, is_read ? &difference : NULL, trp_base_is_unknown)) {
            world = NULL;
        }
        trp_difference_free(&difference);
    }
    trp_document_free(document);
    return world;
}

TrpWorld *trp_world_load(TrpRegistry *registry, const char *path, const TrpWorldOptions *options) {
    TrpProject *project = trp_check_given(NULL, registry) && trp_check_given(&registry->log, path)
                              ? trp_project_ensure(registry)
                              : NULL;
    if (!project) {
        return NULL;
    }
    TrpFileOptions files = {.allocator = registry->allocator, .log = registry->log};
    return load(project, trp_document_load(path, &files), options);
}

TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                const TrpWorldOptions *options) {
    TrpProject *project = trp_check_given(NULL, registry) ? trp_project_ensure(registry) : NULL;
    return project ? load(project, trp_source_parse(project, source), options) : NULL;
}
