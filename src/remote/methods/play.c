/* Play, pause, step and stop, and looking into the world meanwhile. */
#include "remote/play.h"
#include "remote/call.h"
#include "remote/conditions.h"
#include "remote/running_graphs.h"
#include "remote/values.h"

#include <troupe/init_states.h>
#include <troupe/system.h>

TRP_METHOD(play, get) {
    return trp_play_state(call->editor);
}

TRP_METHOD(play, resume) {
    trp_play_run(call->editor, false, 0);
    return trp_play_state(call->editor);
}

TRP_METHOD(play, start) {
    TrpEditor *editor = call->editor;
    if (editor->options.world) {
        return trp_method_play_resume(call);
    }
    bool is_named = json_object_get(call->parameters, "file") != NULL;
    TrpEditorFile *file = is_named ? trp_call_file(call) : trp_start_file(editor);
    if (!file && !is_named) {
        (void)trp_refuse(editor, TRP_NO_SCENE,
                         "the project has no start scene; open a scene or a prefab to play it");
    }
    TrpNetworkWish wish;
    return file && trp_network_wish_read(call, &wish) && trp_play_start(editor, file, wish)
               ? trp_play_state(editor)
               : NULL;
}

TRP_METHOD(play, pause) {
    if (!call->editor->play->held) {
        trp_play_run(call->editor, true, 0);
    }
    return trp_play_state(call->editor);
}

TRP_METHOD(play, step) {
    enum { MOST_FRAMES = 3600 };
    if (!trp_play_stage(call->editor, &call->live)) {
        return NULL;
    }
    trp_play_run(call->editor, true, trp_call_count(call, "frames", 1, MOST_FRAMES));
    return trp_play_state(call->editor);
}

TRP_METHOD(play, stop) {
    trp_play_stop(call->editor);
    return trp_play_state(call->editor);
}

static bool read_place(TrpCall *call, TrpGraphPlace *place) {
    const TrpEditorFile *file = trp_call_file(call);
    const TrpClass *cls = file ? trp_file_class(call->editor, file) : NULL;
    *place = (TrpGraphPlace){cls ? cls->name : NULL, "", NULL};
    return cls && trp_call_read(call, "{s?s}", "graph", &place->graph);
}

TRP_METHOD(play, breakpoint) {
    TrpGraphPlace place;
    int enabled;
    const char *condition = "";
    return trp_done(read_place(call, &place) &&
                    trp_call_read(call, "{ss sb s?s}", "node", &place.node, "enabled", &enabled,
                                  "condition", &condition) &&
                    trp_condition_check(call->editor, condition += strspn(condition, " \t")) &&
                    trp_set_breakpoint(call->editor, place, enabled ? condition : NULL));
}

TRP_METHOD(play, condition) {
    TrpGraphPlace place;
    return read_place(call, &place) && trp_call_read(call, "{ss}", "node", &place.node)
               ? json_pack("{ss?}", "condition", trp_breakpoint_condition(call->editor, place))
               : NULL;
}

TRP_METHOD(play, pins) {
    TrpGraphPlace place;
    if (!read_place(call, &place)) {
        return NULL;
    }
    bool is_outdated = trp_running_graph_is_outdated(call->editor, trp_call_file(call), place);
    json_t *readings = is_outdated ? json_pack("{s{} s[]}", "values", "inputs")
                                   : trp_trace_pins(call->editor, place);
    trp_json_put(&readings, "outdated", json_boolean(is_outdated));
    return readings;
}

TRP_METHOD(play, problems) {
    return json_pack("{so}", "problems", trp_play_log_kept(call->editor));
}

TRP_METHOD(play, clear_problems) {
    trp_play_log_clear(call->editor);
    return json_object();
}

/* Explaining may run graphs, which must not happen while one is held at a breakpoint. */
static json_t *explained_objects(TrpCall *call, TrpStage *stage) {
    size_t most = call->editor->play->held ? 0 : trp_call_count(call, "count", 200, 1000);
    json_t *objects = json_array();
    TRP_EACH_ON_STAGE(object, stage) {
        if (json_array_size(objects) == most) {
            break;
        }
        TrpBuffer text = trp_editor_buffer(call->editor);
        bool is_explained = trp_explain(object, &text);
        bool is_alive = trp_class_of(TrpObject, object).cls != NULL;
        if (is_explained && is_alive) {
            json_t *entry = trp_stage_describe(stage, object);
            trp_json_put(&entry, "explanations", trp_json_take(&text));
            trp_json_add(&objects, entry);
        }
        trp_buffer_free(&text);
        if (!is_alive) {
            break;
        }
    }
    return objects;
}

TRP_METHOD(play, systems) {
    TrpStage *stage = &call->live;
    if (!trp_play_stage(call->editor, stage)) {
        return NULL;
    }
    json_t *systems = json_array();
    for (const TrpSystem *each = NULL;
         (each = trp_system_next(trp_registry(stage->world), each));) {
        const TrpType *type = trp_system_type(stage->world, each);
        const void *state = type ? trp_system_find_(stage->world, each) : NULL;
        if (state) {
            trp_json_add(&systems, json_pack("{ss so}", "name", each->name, "state",
                                             trp_value_json(stage, type, state)));
        }
    }
    return json_pack("{so so}", "systems", systems, "objects", explained_objects(call, stage));
}

TRP_METHOD(play, states) {
    TrpStage *stage = &call->live;
    if (!trp_play_stage(call->editor, stage)) {
        return NULL;
    }
    size_t most = trp_call_count(call, "count", 200, 1000), total = 0;
    json_t *order = json_array(), *stalled = json_array(), *others = json_array();
    const TrpRegistry *registry = trp_registry(stage->world);
    for (size_t i = 0; trp_init_state_at(registry, i).id; i++) {
        trp_json_add(&order,
                     json_string(trp_tag_name(registry->tags, trp_init_state_at(registry, i))));
    }
    TrpTag last = trp_init_state_at(registry, json_array_size(order) - 1);
    TRP_EACH_ON_STAGE(object, stage) {
        const TrpActor *actor = trp_cast(TrpActor, object);
        bool is_stalled = false, has_features = actor && trp_feature_at(actor, 0).name;
        total += has_features;
        if (!has_features || json_array_size(stalled) == most ||
            (json_array_size(others) == most && trp_features_reached(actor, last, NULL))) {
            continue;
        }
        json_t *entry = trp_stage_describe(stage, object);
        trp_json_put(&entry, "features", trp_features_json(call->editor, actor, &is_stalled));
        if (is_stalled || json_array_size(others) < most) {
            trp_json_add(is_stalled ? &stalled : &others, json_incref(entry));
        }
        json_decref(entry);
    }
    for (size_t i = 0; i < json_array_size(others) && stalled && json_array_size(stalled) < most;
         i++) {
        trp_json_add(&stalled, json_incref(json_array_get(others, i)));
    }
    json_decref(others);
    return json_pack("{so so sI}", "order", order, "actors", stalled, "total", (json_int_t)total);
}
