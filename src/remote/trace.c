#include "remote/play.h"
#include "remote/text.h"
#include "remote/values.h"

enum {
    MOST_READINGS = 32, /* of one step in a frame */
    MOST_REPEATS = 512, /* of all steps in a frame, beyond the first of each */
    LONGEST_READING = 200
};

void trp_trace_clear(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    trp_map_free(&editor->io.allocator, &trace->readings);
    json_decref(trace->pins);
    json_decref(trace->ran);
    trace->pins = trace->ran = NULL;
    trace->repeats = 0;
}

static json_t *table_for(json_t **tables, TrpGraphPlace place) {
    *tables = *tables ? *tables : json_object();
    return trp_json_enter(trp_json_enter(*tables, place.cls), place.graph);
}

static json_t *reading_text(const TrpStage *stage, const TrpType *type, const void *value) {
    if (type->kind > TRP_TYPE_STRUCT) {
        return json_sprintf("%lu items", (unsigned long)trp_value_items(type, value).count);
    }
    json_t *reading = trp_value_json(stage, type, value);
    size_t length = json_string_length(reading);
    if (length && length <= LONGEST_READING) {
        return reading;
    }
    TrpBuffer members = trp_editor_buffer(stage->editor);
    if (!json_is_string(reading)) {
        trp_json_write(reading, &members);
    }
    char text[LONGEST_READING + 1] = "";
    snprintf(text, sizeof text, "%s",
             json_is_string(reading) ? json_string_value(reading) : trp_buffer_text(&members));
    trp_buffer_free(&members);
    json_decref(reading);
    return trp_json_text(*text || type->kind == TRP_TYPE_STRING ? text : "none");
}

/* `*count` starts each frame at the frame's number times `most`, so nothing has to reset it. */
static bool take_one(uint64_t *count, uint64_t frame, uint64_t most) {
    *count = *count > frame * most ? *count : frame * most;
    bool is_left = *count < (frame + 1) * most;
    *count += is_left;
    return is_left;
}

/* This runs for every node of a game, for which trp_hash is too slow. */
static uint64_t key_of(const TrpGraphStep *step) {
    const uint64_t odd = 0x9E3779B97F4A7C15u;
    uint64_t key = trp_pointer_key(step->place.cls) * odd + trp_pointer_key(step->place.graph);
    return ((key * odd + trp_pointer_key(step->place.node)) * odd + trp_pointer_key(step->exit))
               << 1 |
           1;
}

bool trp_trace_wants(TrpEditor *editor, const TrpGraphStep *step) {
    TrpTrace *trace = &editor->play->trace;
    uint64_t frame = trp_world_frame(editor->play->session.world);
    TrpMapEntry *entry = trp_map_add(&editor->io.allocator, &trace->readings, key_of(step));
    return entry && take_one(&entry->number, frame, MOST_READINGS) &&
           (entry->number == frame * MOST_READINGS + 1 ||
            take_one(&trace->repeats, frame, MOST_REPEATS));
}

void trp_trace_step(const TrpStage *stage, const TrpGraphStep *step) {
    TrpTrace *trace = &stage->editor->play->trace;
    json_object_set_new(table_for(&trace->ran, step->place), step->place.node, json_true());
    json_t *values = table_for(&trace->pins, step->place);
    TrpBuffer pin = trp_editor_buffer(stage->editor);
    for (size_t i = 0; i < step->pin_count; i++) {
        trp_buffer_truncate(&pin, 0);
        trp_buffer_append_text(&pin, step->place.node);
        trp_buffer_append_text(&pin, ".");
        trp_buffer_append_text(&pin, step->pins[i].name);
        json_object_set_new(values, trp_buffer_text(&pin),
                            reading_text(stage, step->pins[i].type, trp_graph_step_value(step, i)));
    }
    trp_buffer_free(&pin);
}

/* A game's own registry may spell paths differently, so the editor's is asked. */
json_t *trp_trace_place(TrpEditor *editor, TrpGraphPlace place) {
    const TrpRegistry *registry = trp_catalog_registry(editor);
    const TrpClass *cls = registry ? trp_class_find(registry, place.cls) : NULL;
    const char *path = cls ? trp_class_path(cls) : NULL;
    return json_pack("{so ss ss}", "file", trp_json_text(path ? path : ""), "graph", place.graph,
                     "node", place.node);
}

json_t *trp_trace_take_ran(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    json_t *places = json_array(), *graphs, *nodes, *mark;
    TrpGraphPlace place;
    json_object_foreach(trace->ran, place.cls, graphs) {
        json_object_foreach(graphs, place.graph, nodes) {
            json_object_foreach(nodes, place.node, mark) {
                trp_json_add(&places, trp_trace_place(editor, place));
            }
        }
    }
    json_object_clear(trace->ran);
    return places;
}

/* ---- Breakpoints ---- */

static uint32_t find_breakpoint(const TrpTrace *trace, TrpGraphPlace place) {
    uint32_t index = 0;
    for (; index < trace->breakpoints.count; index++) {
        const TrpGraphPlace *own = &trace->breakpoints.items[index];
        if (trp_text_is(own->node, place.node) && trp_text_is(own->cls, place.cls) &&
            trp_text_is(own->graph, place.graph)) {
            break;
        }
    }
    return index;
}

bool trp_has_breakpoint(const TrpEditor *editor, TrpGraphPlace place) {
    const TrpTrace *trace = &editor->play->trace;
    return find_breakpoint(trace, place) < trace->breakpoints.count;
}

static bool keep(TrpEditor *editor, const char **text) {
    return (*text = trp_names_add(&editor->names, *text, strlen(*text))) != NULL;
}

bool trp_set_breakpoint(TrpEditor *editor, TrpGraphPlace place, bool enabled) {
    TrpTrace *trace = &editor->play->trace;
    uint32_t index = find_breakpoint(trace, place);
    if (index < trace->breakpoints.count) {
        trp_list_remove(&trace->breakpoints, index);
    }
    editor->revision++;
    return !enabled ||
           (keep(editor, &place.cls) && keep(editor, &place.graph) && keep(editor, &place.node) &&
            trp_list_push(&editor->io.allocator, &trace->breakpoints, place)) ||
           trp_editor_ran_out(editor);
}
