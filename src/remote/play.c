#include "remote/play.h"

#include "graph/running.h"
#include "remote/conditions.h"
#include "remote/text.h"

#include <troupe/init_states.h>
#include <uv.h>

enum {
    FRAMES_PER_SECOND = 60,
    FRAME_TIME = 1000000000 / FRAMES_PER_SECOND,
    MOST_FRAMES_BEHIND = 4, /* past that, time slips rather than racing to catch up */
    REPORT_INTERVAL = 100000000,
    HELD_WAIT_MILLISECONDS = 50,
    MOST_LINES = 1000 /* between two reports */
};

static TrpStage stage_of(TrpEditor *editor, TrpWorld *world) {
    return (TrpStage){editor, .world = world, .root = (TrpObject *)trp_scene_current(world)};
}

/* ---- Telling the page ---- */

/* A data prefab's graph, or one that has destroyed its object, has no address. */
static json_t *stack_entry_json(const TrpStage *stage, TrpStackEntry entry) {
    const TrpClass *cls = entry.self->kind_->cls;
    json_t *json = trp_trace_place(stage->editor, entry.place);
    trp_json_update(
        &json, json_pack("{ss so so ss}", "event", entry.event, "address",
                         cls && entry.self->handle_ ? trp_stage_address_json(stage, entry.self)
                                                    : json_null(),
                         "name", trp_json_text(entry.self->handle_ ? trp_name(entry.self) : ""),
                         "class", cls ? cls->name : entry.place.cls));
    return json;
}

static json_t *breakpoint_json(TrpEditor *editor) {
    const TrpPlay *play = editor->play;
    TrpStage stage = stage_of(editor, play->session.world);
    TrpStackEntry entry = trp_graph_stack_next(stage.world, NULL);
    entry.place = play->held->place;
    json_t *breakpoint = stack_entry_json(&stage, entry), *stack = json_array();
    for (; entry.frame; entry = trp_graph_stack_next(stage.world, &entry)) {
        trp_json_add(&stack, stack_entry_json(&stage, entry));
    }
    trp_json_update(&breakpoint,
                    json_pack("{so so}", "stack", stack, "fault",
                              trp_json_text(play->fault.length ? play->fault.data : NULL)));
    return breakpoint;
}

json_t *trp_play_state(TrpEditor *editor) {
    const TrpPlay *play = editor->play;
    TrpWorld *world = play->session.world;
    json_t *breakpoint = play->held ? breakpoint_json(editor) : json_null();
    const char *state = !world ? "stopped" : play->is_paused ? "paused" : "playing";
    return json_pack("{ss so sI sf so sO? so}", "state", state, "file",
                     trp_json_text(play->session.file ? play->session.file->path : NULL), "frame",
                     (json_int_t)(world ? trp_world_frame(world) : 0), "time",
                     world ? trp_world_time(world) : 0.0, "breakpoint", breakpoint, "obstacle",
                     play->reload.obstacle, "worlds", trp_play_network_json(editor));
}

static void report(TrpEditor *editor) {
    TrpPlay *play = editor->play;
    json_t *news = trp_play_state(editor);
    trp_json_update(&news,
                    json_pack("{so so so}", "output", play->output, "problems",
                              trp_play_log_take_news(editor), "ran", trp_trace_take_ran(editor)));
    play->output = json_array();
    play->has_news = false;
    play->next_report = uv_hrtime() + REPORT_INTERVAL;
    trp_editor_notify(editor, "played", news);
}

/* A world that was stopped at a breakpoint must still finish its frame, but nobody hears it. */
void trp_play_print(const TrpPlay *play, const char *speaker, const char *line) {
    if (play->ended.world) {
        return;
    }
    if (json_array_size(play->output) == MOST_LINES) {
        json_array_remove(play->output, 0);
    }
    json_t *text = trp_json_text(line);
    json_array_append_new(play->output,
                          speaker ? json_sprintf("%s: %s", speaker, json_string_value(text))
                                  : json_incref(text));
    json_decref(text);
}

static void print_line(void *play, const char *line) {
    trp_play_print(play, NULL, line);
}

json_t *trp_features_json(const TrpEditor *editor, const TrpActor *actor, bool *is_stalled) {
    const TrpTagDictionary *tags = trp_registry(actor)->tags;
    json_t *features = json_array();
    TrpBuffer cause = trp_editor_buffer(editor);
    TrpFeatureStatus feature;
    for (size_t i = 0; (feature = trp_feature_at(actor, i)).name; i++) {
        bool waits = trp_feature_explain(actor, feature.name, &cause);
        trp_json_add(&features,
                     json_pack("{ss ss? sb so}", "name", feature.name, "state",
                               feature.state.id ? trp_tag_name(tags, feature.state) : NULL,
                               "finished", feature.finished, "waits_for",
                               waits ? trp_json_take(&cause) : json_null()));
        if (waits && is_stalled) {
            *is_stalled = true;
        }
    }
    trp_buffer_free(&cause);
    return features;
}

/* ---- Breakpoints ---- */

/* Gives each of the session's worlds that debugger. */
static void debug(const TrpSession *session, const TrpGraphDebugger *debugger) {
    trp_graph_debug(session->world, debugger);
    for (uint32_t i = 0; session->network && i < session->network->count; i++) {
        trp_graph_debug(session->network->seats[i].world, debugger);
    }
}

/* The game is inside its tick, so requests are answered from here until one lets it go on. */
static void hold(TrpEditor *editor, const TrpGraphStep *step) {
    TrpPlay *play = editor->play;
    play->held = step;
    play->is_paused = true;
    play->stops_at_next_node = false;
    play->frames_owed = 0;
    report(editor);
    while (play->held) {
        if (!trp_editor_serve(editor)) {
            trp_editor_wait(editor, HELD_WAIT_MILLISECONDS);
        }
        if (play->held && editor->options.while_held &&
            !editor->options.while_held(editor->options.user)) {
            trp_play_run(editor, false, 0);
            debug(&play->session, NULL);
        }
    }
}

static bool is_at_breakpoint(TrpEditor *editor, const TrpGraphStep *step) {
    const char *condition = trp_breakpoint_condition(editor, step->place);
    if (!condition || !*condition) {
        return condition != NULL;
    }
    TrpStage stage = stage_of(editor, trp_world(step->object));
    return trp_condition_holds(&stage, condition, step, &editor->play->fault);
}

/* A graph that a request set off cannot be held: the page waits for that request's answer. A
 * breakpoint in a world that is not shown turns the page to that one. */
static void on_step(void *user, const TrpGraphStep *step) {
    TrpEditor *editor = user;
    const TrpPlay *play = editor->play;
    TrpWorld *world = trp_world(step->object);
    bool is_shown = !play->session.network || world == play->session.world;
    bool holds = !step->exit && !editor->sink &&
                 ((is_shown && play->stops_at_next_node) || is_at_breakpoint(editor, step));
    if (holds && !is_shown) {
        trp_play_network_show(editor, world);
    }
    if (holds || is_shown) {
        trp_trace_step(editor, step);
    }
    if (holds) {
        hold(editor, step);
    }
}

/* ---- Sessions ---- */

bool trp_play_create(TrpEditor *editor) {
    TrpPlay *play = editor->play = trp_new(&editor->io.allocator, TrpPlay);
    if (play) {
        *play = (TrpPlay){.session.world = editor->options.world,
                          .fault = trp_editor_buffer(editor),
                          .output = json_array(),
                          .debugger = {.on_step = on_step, .user = editor}};
        trp_play_log_open(editor);
    }
    if (play && editor->options.world) {
        trp_world_listen_to_prints(editor->options.world, print_line, play);
    }
    return play || trp_editor_ran_out(editor);
}

static void end_session(TrpSession *session) {
    trp_world_destroy(session->network ? NULL : session->world);
    trp_play_network_free(session->network);
    trp_baked_release(session->scene);
    trp_registry_destroy(session->registry);
    *session = (TrpSession){0};
}

void trp_play_run(TrpEditor *editor, bool pauses, size_t frames) {
    TrpPlay *play = editor->play;
    play->stops_at_next_node = pauses && play->held;
    play->frames_owed = play->held || !play->session.world ? 0 : frames;
    play->is_paused = pauses;
    play->held = NULL;
    trp_buffer_truncate(&play->fault, 0);
    play->has_news = true;
    play->next_frame = uv_hrtime();
}

void trp_play_stop(TrpEditor *editor) {
    TrpPlay *play = editor->play;
    bool is_in_call = play->held != NULL;
    trp_trace_settle(editor);
    trp_play_run(editor, false, 0);
    if (play->session.registry) {
        debug(&play->session, NULL);
        trp_live_edits_clear(editor);
        trp_play_reload_free(editor);
        play->inputs.count = 0;
        if (is_in_call) {
            play->ended = play->session;
            play->session = (TrpSession){0};
        }
        end_session(&play->session);
    }
}

void trp_play_free(TrpEditor *editor) {
    TrpPlay *play = editor->play;
    if (!play) {
        return;
    }
    trp_play_stop(editor);
    if (play->session.world && trp_graph_debugger(play->session.world) == &play->debugger) {
        trp_graph_debug(play->session.world, NULL);
    }
    if (editor->options.world) {
        trp_world_listen_to_prints(editor->options.world, NULL, NULL);
    }
    trp_live_edits_clear(editor);
    trp_trace_clear(editor);
    trp_play_reload_free(editor);
    trp_buffer_free(&play->fault);
    trp_list_free(&editor->io.allocator, &play->inputs);
    trp_list_free(&editor->io.allocator, &play->trace.breakpoints);
    json_decref(play->output);
    trp_play_log_close(editor);
    trp_delete(&editor->io.allocator, play);
}

bool trp_play_check_whole_project(TrpEditor *editor) {
    bool is_whole = trp_catalog_registry(editor) != NULL;
    TRP_EACH_ITEM (file, editor->files) {
        if (is_whole && (*file)->is_left_out) {
            is_whole = trp_file_class(editor, *file) != NULL;
        }
    }
    return is_whole;
}

static bool prepare(TrpEditor *editor, TrpEditorFile *file, TrpSession *session) {
    TrpRegistry *registry = session->registry = trp_catalog_open(editor, trp_play_log(editor));
    if (registry && file->kind == TRP_XML_SCENE) {
        TrpBaked *scene = session->scene = trp_scene_file_bake(editor, file, registry);
        if (scene) { /* so that a reload reads it again, and travel knows the level */
            scene->is_from_file = true;
            scene->path = trp_project_path_of(trp_project_of(registry), file->path);
        }
        return scene && scene->path;
    }
    const TrpClass *prefab = registry ? trp_project_class_in(registry, file->path) : NULL;
    session->prefab = prefab;
    return registry &&
           (prefab ? trp_check_spawnable(prefab, TRP_NOWHERE) && trp_class_baked(prefab)
                   : trp_refuse(editor, TRP_BAD_CALL, "only a scene or a prefab can be played"));
}

static TrpWorld *create_worlds(TrpEditor *editor, TrpSession *session, TrpNetworkWish wish) {
    if (!wish.clients) {
        return trp_world_create(session->registry,
                                &(TrpWorldOptions){.print = print_line, .user = editor->play});
    }
    session->network = trp_play_network_create(editor, session->registry, wish);
    return session->network ? session->network->seats[0].world : NULL;
}

bool trp_play_start(TrpEditor *editor, TrpEditorFile *file, TrpNetworkWish wish) {
    TrpPlay *play = editor->play;
    TrpSession session = {.file = file, .is_due = true};
    play->log.is_preparing = true;
    if (trp_play_check_whole_project(editor) && prepare(editor, file, &session)) {
        session.world = create_worlds(editor, &session, wish);
    }
    play->log.is_preparing = false;
    if (!session.world) {
        end_session(&session);
        return false;
    }
    trp_play_stop(editor);
    trp_live_edits_clear(editor);
    trp_trace_clear(editor);
    trp_play_log_clear(editor);
    play->session = session;
    trp_play_reload_start(editor);
    return true;
}

/* A component is played on an actor of its own. */
static void load(TrpSession session) {
    TrpWorld *world = session.network ? session.network->seats[0].world : session.world;
    TrpObject *root = (TrpObject *)(session.scene ? trp_scene_instantiate(world, session.scene)
                                                  : trp_scene_create(world, ""));
    if (root && session.scene) {
        trp_start(world, &root, 1);
    } else if (root) {
        TrpActor *parent = session.prefab->is_actor
                               ? (TrpActor *)root
                               : trp_spawn(world, trp_class(TrpActor, world), NULL);
        trp_spawn_(world, session.prefab, parent, NULL, 0, false);
    }
    if (session.network) {
        trp_play_network_connect(session.network);
    }
}

bool trp_play_stage(TrpEditor *editor, TrpStage *stage) {
    TrpWorld *world = editor->play->session.world;
    if (world) {
        *stage = stage_of(editor, world);
    }
    return world || trp_refuse(editor, TRP_BAD_CALL, "nothing is playing; press Play first");
}

/* ---- Frames ---- */

static bool take_frame(TrpPlay *play, uint64_t now) {
    if (play->frames_owed) {
        play->frames_owed--;
        play->has_news = true;
        return true;
    }
    uint64_t earliest = now - (uint64_t)MOST_FRAMES_BEHIND * FRAME_TIME;
    bool is_due = !play->is_paused && play->next_frame <= now;
    if (is_due) {
        play->next_frame = (play->next_frame > earliest ? play->next_frame : earliest) + FRAME_TIME;
    }
    return is_due;
}

static void run_own_world(TrpEditor *editor, uint64_t now) {
    TrpPlay *play = editor->play;
    const TrpRegistry *registry = play->session.registry;
    if (play->session.is_due) {
        play->session.is_due = false;
        load(play->session);
    }
    /* Slow frames are played one at a time, with the page's requests between them. */
    for (bool has_time = true; registry == play->session.registry &&
                               (has_time || play->frames_owed) && take_frame(play, now);
         has_time = uv_hrtime() - now < FRAME_TIME) {
        trp_play_input_deliver(editor);
        if (registry == play->session.registry && play->session.network) {
            trp_play_network_tick(editor, 1.0f / FRAMES_PER_SECOND);
        } else if (registry == play->session.registry) {
            trp_world_tick(play->session.world, 1.0f / FRAMES_PER_SECOND);
        }
    }
    end_session(&play->ended);
}

/* Graphs run slower when they are watched, so a game's are only while a page is there. */
bool trp_play_advance(TrpEditor *editor) {
    TrpPlay *play = editor->play;
    TrpWorld *world = play->session.world;
    uint64_t now = uv_hrtime();
    bool is_watched = world && (play->session.registry || trp_editor_is_in_use(editor) ||
                                play->trace.breakpoints.count);
    if (is_watched || (world && trp_graph_debugger(world) == &play->debugger)) {
        debug(&play->session, is_watched ? &play->debugger : NULL);
    }
    play->stops_at_next_node = false;
    trp_play_reload_if_due(editor, play->is_paused);
    if (play->session.registry) {
        run_own_world(editor, now);
    }
    if (play->has_news || (is_watched && !play->is_paused && now >= play->next_report)) {
        report(editor);
    }
    bool ticks = !play->is_paused || (editor->options.world && take_frame(play, now));
    if (ticks && editor->options.world) {
        trp_play_input_deliver(editor);
    }
    return ticks;
}

uint64_t trp_play_idle_time(const TrpEditor *editor) {
    const TrpPlay *play = editor->play;
    uint64_t now = uv_hrtime();
    if (play->held || !play->session.registry || (play->is_paused && !play->frames_owed)) {
        return UINT64_MAX;
    }
    return play->next_frame > now && !trp_play_owes_steps(editor) ? play->next_frame - now : 0;
}
