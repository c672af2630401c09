/* A session with the editor, on the project in project.txt and the scene below, without a socket.
 *
 * A line that starts with '{' is a request, and any other a recipe for one. So nearly every input
 * reaches real edits, also of what earlier lines made. With SHOW_REQUESTS in the environment, each
 * request is printed. */
#include "fuzz.h"

#include "project/stage.h"
#include "remote/play.h"
#include "remote/problems.h"
#include "remote/recipes.h"

#include <stdlib.h>

enum { MOST_REQUESTS = 24, MOST_COMPARED_OBJECTS = 24 };

static const char odd_scene[] =
    "<scene>\r\n"
    "\t<!-- above --><actor id='x' class='Q' name='Ex'> <!-- beside -->\r\n"
    "\t\t<set name='history'><item><set name='trainer' ref='y'/><new/></item><item/></set>\r\n"
    "\t\t<override target='arm'><actor id='z' class='Pawn'/></override>\r\n"
    "\t\t<remove target='box'/>\r\n"
    "\t</actor>\r\n\r\n"
    "\t<actor id='y' class='Dragon'><set name='scale' value='2 -1 "
    "1'/><wings>two</wings></actor>\r\n"
    "\t<override target='x/arm' parent='y'/><override target='gone' name='Gone'/>\r\n"
    "</scene>";

static unsigned long successes[TRP_COUNT(methods)];

static Scratch scratch;

/* Of the input that is being run. */
static Run run;
static bool has_saved;
static bool has_reloaded; /* which is never refused, whatever errors it brings */

/* ---- Promises ---- */

/* What a save would write, by file. */
static json_t *all_texts(Session *session) {
    json_t *texts = keep(session, json_object());
    TRP_EACH_ITEM (file, session->editor->files) {
        const TrpBuffer *text = (*file)->draft ? trp_file_text(session->editor, *file) : NULL;
        require(&run, text || !(*file)->draft || run.ran_out);
        json_object_set_new(texts, (*file)->path, text ? json_string(text->data) : NULL);
    }
    return texts;
}

/* By address, for the file's first objects. */
static json_t *properties_in(Session *session, const char *file) {
    json_t *by_address = keep(session, json_object());
    json_t *objects = look_up(session, "choices.objects",
                              json_pack("{ss ss}", "file", file, "class", "Object"), "objects");
    for (size_t i = 0; i < json_array_size(objects) && i < MOST_COMPARED_OBJECTS; i++) {
        const char *address = trp_json_member(json_array_get(objects, i), "address", "");
        json_object_set(by_address, address,
                        look_up(session, "object.details",
                                json_pack("{ss ss}", "file", file, "address", address),
                                "properties"));
    }
    return by_address;
}

static json_t *all_shown(Session *session) {
    json_t *shown = keep(session, json_array());
    TRP_EACH_ITEM (file, session->editor->files) {
        if (trp_file_is_unsaved(*file)) {
            json_array_append(shown, properties_in(session, (*file)->path));
        }
    }
    json_array_append(shown, look_up(session, "project.problems", NULL, "problems"));
    return shown;
}

#define require_same(first, second) require_equal(first, second, #first " equals " #second)
static void require_equal(const json_t *first, const json_t *second, const char *promise) {
    if (!run.ran_out && !json_equal(first, second)) {
        json_dumpf(first, stderr, JSON_INDENT(1));
        fputs("\n--- and ---\n", stderr);
        json_dumpf(second, stderr, JSON_INDENT(1));
        run_require(&run, false, promise);
    }
}

/* The page shows what the texts would give, and those have no error, except in a graph. */
static void require_true_texts(Session *session) {
    TrpEditor *editor = session->editor;
    json_t *shown = all_shown(session);
    trp_catalog_outdate(editor, NULL);
    json_t *shown_afresh = all_shown(session);
    require_same(shown, shown_afresh);
    json_t *errors = keep(session, json_array());
    editor->sink = errors;
    json_array_append(
        errors,
        trp_first_error(keep(session, trp_catalog_problems(editor, TRP_CHECK_SCENES)), NULL));
    editor->sink = NULL;
    if (!has_reloaded) {
        require_same(errors, keep(session, json_array()));
    }
    TRP_EACH_ITEM (file, editor->files) {
        const TrpDocument *edited = (*file)->draft ? (*file)->draft->document : NULL;
        const TrpBuffer *text = edited ? trp_file_text(editor, *file) : NULL;
        TrpDocument *read =
            text ? run_parse(&run, (TrpSource){"", text->data, text->length}) : NULL;
        require(&run,
                !edited || run.ran_out || (read && trp_element_equal(read->top, edited->top)));
        trp_document_free(read);
    }
}

static bool keeps_every_value(const char *method) {
    return strcmp(method, "object.add") == 0 || strcmp(method, "object.rename") == 0 ||
           strcmp(method, "object.duplicate") == 0;
}

static void require_values(Session *session, const char *file, json_t *former_values) {
    json_t *values = keep(session, json_copy(former_values));
    json_object_update_existing(values, properties_in(session, file));
    require_same(values, former_values);
}

/* Undoing deletes no file that has been saved. */
static void require_history(Session *session, json_t *first_texts) {
    json_t *last_texts = all_texts(session);
    size_t steps = 0;
    while (trp_history_move(session->editor, false)) {
        steps++;
    }
    json_t *undone = all_texts(session);
    if (has_saved) {
        json_object_update_missing(first_texts, undone);
    }
    require_same(undone, first_texts);
    for (; steps; steps--) {
        trp_history_move(session->editor, true);
    }
    require_same(all_texts(session), last_texts);
}

/* ---- Sessions ---- */

static void run_line(Session *session, const char *line, size_t length) {
    TrpEditor *editor = session->editor;
    json_t *request = *line == '{' ? keep(session, json_loadb(line, length, 0, NULL))
                                   : follow_recipe(session, line, length);
    const char *method = trp_json_member(request, "method", "");
    if (getenv("SHOW_REQUESTS")) {
        json_dumpf(request, stderr, JSON_COMPACT);
        fputc('\n', stderr);
    }
    const char *file = trp_json_member(json_object_get(request, "params"), "file", "");
    session->parameters = keep(session, json_object());
    json_t *values = keeps_every_value(method) ? properties_in(session, file) : NULL;
    json_t *before = all_texts(session);
    json_t *response =
        *line == '{' ? send_text(session, line, length) : send_request(session, request);
    if (json_object_get(response, "error")) {
        require_same(all_texts(session), before);
    } else if (values) {
        require_values(session, file, values);
    }
    for (size_t i = 0; i < TRP_COUNT(methods); i++) {
        successes[i] += json_object_get(response, "result") && strcmp(methods[i], method) == 0;
    }
    has_reloaded |= strcmp(method, "file.reload") == 0;
    has_saved |= strcmp(method, "project.save") == 0;
    /* One frame a request, whatever the clock says. */
    trp_play_run(editor, true, 1);
    trp_editor_poll(editor);
}

static void write_project(void) {
    Run project;
    run_start_project(&project);
    scratch = scratch_create();
    for (size_t i = 1; i < project.file_count; i++) {
        scratch_write(&scratch, project.files[i].path, project.files[i].bytes);
    }
    scratch_write(&scratch, "odd.scene", odd_scene);
    run_finish(&project);
}

static void finish(void) {
    scratch_remove(&scratch);
    for (size_t i = 0; i < TRP_COUNT(methods); i++) {
        fprintf(stderr, "%s succeeded %lu times\n", methods[i], successes[i]);
    }
}

static bool register_classes(TrpRegistry *registry) {
    return trp_register(Enemy, registry) && trp_register(Door, registry);
}

static bool let_go(void *user) {
    return user != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (!scratch.folder) {
        write_project();
        atexit(finish);
    }
    Session session = {.kept = json_array()};
    has_saved = has_reloaded = false;
    run_start(&run, "requests", "", 0);
    session.parameters = keep(&session, json_object());
    session.editor = trp_editor_create(&(TrpEditorOptions){.path = scratch.folder,
                                                           .register_classes = register_classes,
                                                           .while_held = let_go,
                                                           .allocator = run.options.allocator,
                                                           .log = run.options.log});
    if (!session.editor) {
        abort();
    }
    session.editor->seed = 1;
    json_t *first_texts = all_texts(&session);
    for (size_t at = 0, count = 0; at < length && count < MOST_REQUESTS && !run.ran_out; count++) {
        const uint8_t *end = memchr(bytes + at, '\n', length - at);
        size_t line_length = end ? (size_t)(end - bytes) - at : length - at;
        run_line(&session, (const char *)bytes + at, line_length);
        at += line_length + 1;
    }
    require_true_texts(&session);
    require_history(&session, first_texts);
    require(&run, run.ran_out || !session.was_out_of_memory);
    trp_editor_stop(session.editor);
    json_decref(session.kept);
    run_finish(&run);
    if (has_saved) {
        scratch_remove(&scratch);
        write_project();
    }
    return 0;
}
