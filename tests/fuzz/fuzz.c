#include "fuzz.h"

#include "project/project.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 64 << 20, GRAPH_STEPS = 2000, FRAMES = 4, MOST_PLAYED_OBJECTS = 500 };

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    Run *run = user;
    if (new_size > old_size && new_size - old_size > MOST_BYTES - run->bytes) {
        run->ran_out = true;
        return NULL;
    }
    run->bytes += new_size - old_size;
    if (!new_size) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void note_diagnostic(void *user, const TrpDiagnostic *diagnostic) {
    Run *run = user;
    require(run, *diagnostic->message != '\0');
    run->ran_out |= diagnostic->code == TRP_OUT_OF_MEMORY;
    if (diagnostic->severity == TRP_ERROR) {
        run->errors++;
        snprintf(run->last_error, sizeof run->last_error, "%s:%u: %s",
                 diagnostic->location.file ? diagnostic->location.file : "",
                 diagnostic->location.line, diagnostic->message);
    }
}

static int read_packed(void *user, const char *path, TrpBuffer *bytes) {
    const Run *run = user;
    for (size_t i = 0; i < run->file_count; i++) {
        if (strcmp(run->files[i].path, trp_path_name(path)) == 0) {
            trp_buffer_append(bytes, run->files[i].bytes, run->files[i].length);
            return 0;
        }
    }
    return ENOENT;
}

static int list_packed(void *user, const char *folder, TrpBuffer *names) {
    const Run *run = user;
    if (strcmp(folder, ".") != 0) {
        return ENOENT;
    }
    for (size_t i = 0; i < run->file_count; i++) {
        const char *name = run->files[i].path;
        if (*name && !strchr(name, '/')) {
            trp_buffer_append(names, name, strlen(name) + 1);
        }
    }
    return 0;
}

void run_start(Run *run, const char *name, const void *bytes, size_t length) {
    static const char mark[] = "\n--- ";
    *run =
        (Run){.options = {{resize, run}, {note_diagnostic, run}, {read_packed, list_packed, run}},
              .file_count = 1};
    trp_buffer_append(&run->text, bytes, length);
    trp_buffer_append_text(&run->text, "\n");
    TrpSource *file = run->files;
    *file = (TrpSource){name, run->text.data, length};
    run->text.data[length] = '\0';
    for (char *at = run->text.data;
         run->file_count < MOST_PACKED_FILES && (at = strstr(at, mark)) != NULL;) {
        char *title = at + strlen(mark), *end = strchr(title, '\n');
        if (!end) {
            break;
        }
        *at = *end = '\0';
        file->length = (size_t)(at - file->bytes);
        at = end + 1;
        file = &run->files[run->file_count++];
        *file = (TrpSource){title, at, length - (size_t)(at - run->text.data)};
    }
}

void run_start_project(Run *run) {
    TrpBuffer text = {0};
    if (!trp_file_read(TESTS_FOLDER "/fuzz/project.txt", &text, NULL)) {
        abort();
    }
    run_start(run, "description", text.data, text.length);
    trp_buffer_free(&text);
}

void run_finish(Run *run) {
    require(run, run->bytes == 0);
    trp_buffer_free(&run->text);
}

void run_require(const Run *run, bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\nlast error: %s\n", promise, run->last_error);
        abort();
    }
}

bool explained(const Run *run, bool succeeded) {
    require(run, succeeded || run->errors > 0);
    return succeeded;
}

TrpRegistry *run_registry(Run *run) {
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){run->options.allocator, run->options.log});
    require(run, registry && trp_register_built_ins(registry));
    return registry;
}

static void ignore_line(void *user, const char *line) {
    require(user, strlen(line) <= MOST_BYTES);
}

static TrpWorldOptions world_options(Run *run) {
    return (TrpWorldOptions){.allocator = run->options.allocator,
                             .print = ignore_line,
                             .user = run,
                             .graph_steps = GRAPH_STEPS};
}

TrpWorld *run_world(Run *run, TrpRegistry *registry) {
    TrpWorldOptions options = world_options(run);
    return trp_world_create(registry, &options);
}

TrpWorld *run_load_save(Run *run, TrpRegistry *registry, TrpSource save) {
    TrpWorldOptions options = world_options(run);
    return trp_world_load_source(registry, save, &options);
}

TrpDocument *run_parse(Run *run, TrpSource source) {
    return trp_document_parse(source.path, source.bytes, source.length, &run->options);
}

static void require_same(const Run *run, const TrpBuffer *first, const TrpBuffer *second, bool same,
                         const char *promise) {
    if (!same && !run->ran_out) {
        fprintf(stderr, "first:\n%s\nsecond:\n%s\n", trp_buffer_text(first),
                trp_buffer_text(second));
        run_require(run, false, promise);
    }
}

void require_stable_text(Run *run, const TrpDocument *document) {
    TrpBuffer first = {0}, second = {0};
    require(run, trp_document_write(document, &first) || run->ran_out);
    TrpDocument *again = run_parse(run, (TrpSource){"written", first.data, first.length});
    require_same(run, &first, &second,
                 again && trp_document_write(again, &second) &&
                     strcmp(first.data, second.data) == 0 &&
                     trp_element_equal(document->top, again->top),
                 "a written document reads back the same");
    trp_document_free(again);
    trp_buffer_free(&first);
    trp_buffer_free(&second);
}

/* Graphs may spawn without end, and that is no finding. */
static bool play(TrpWorld *world) {
    for (int frame = 0; frame < FRAMES; frame++) {
        if (trp_world_object_count(world) > MOST_PLAYED_OBJECTS) {
            return false;
        }
        trp_world_tick(world, 0.25f);
    }
    return true;
}

/* A save puts a plain object in the place of one whose prefab has lost its base. */
static bool has_every_base(const TrpWorld *world) {
    TRP_EACH (TrpObject, object, world) {
        if (trp_base_is_unknown(trp_class_of(TrpObject, object).cls)) {
            return false;
        }
    }
    return true;
}

void play_and_restore(Run *run, TrpRegistry *registry, TrpWorld *world) {
    TrpBuffer first = {0}, second = {0};
    bool has_played = play(world);
    if (run->before_save) {
        run->before_save(world);
    }
    if (has_played && explained(run, trp_world_save_text(world, &first))) {
        TrpWorld *restored =
            run_load_save(run, registry, (TrpSource){"written.save", first.data, first.length});
        require_same(
            run, &first, &second,
            restored && trp_world_save_text(restored, &second) &&
                (trp_world_hash(restored) == trp_world_hash(world) || !has_every_base(world)),
            "a saved world loads as it was");
        if (restored) {
            play(restored);
        }
        trp_world_destroy(restored);
    }
    trp_buffer_free(&first);
    trp_buffer_free(&second);
}

void require_sound_import(Run *run, TrpDocument *imported) {
    TrpBuffer text = {0};
    if (explained(run, imported != NULL) && trp_document_write(imported, &text)) {
        TrpRegistry *registry = run_registry(run);
        require_same(run, &text, &(TrpBuffer){0},
                     trp_project_add(registry, &(TrpSource){"imported", text.data, 0}, 1) &&
                         trp_project_check(registry, NULL),
                     "what was imported loads");
        trp_registry_destroy(registry);
    }
    trp_document_free(imported);
    trp_buffer_free(&text);
}
