#include "graph/running.h"
#include "remote/graphs.h"
#include "remote/play.h"
#include "remote/readings.h"
#include "remote/running_graphs.h"
#include "remote/text.h"

#include <stdlib.h>

/* The latest run of one step of the compiled code. */
typedef struct TrpStepRecord {
    TrpGraphStep step; /* without its object and registers */
    TrpHandle object;
    TrpReadings readings;
    uint64_t order; /* among those that are fresh; 0 once it has been put into the tables */
} Record;

static void forget_records(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    const TrpAllocator *allocator = &editor->io.allocator;
    TRP_EACH_ITEM (record, trace->records) {
        trp_readings_free(&record->readings);
    }
    trp_list_free(allocator, &trace->records);
    trp_map_free(allocator, &trace->record_by_step);
    trace->steps = 0;
}

void trp_trace_clear(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    forget_records(editor);
    json_decref(trace->pins);
    json_decref(trace->ran);
    trace->pins = trace->ran = NULL;
}

void trp_trace_before_reload(TrpEditor *editor) {
    const TrpRegistry *registry = trp_catalog_registry(editor);
    json_t *graphs, *pins;
    TrpGraphPlace place = {0};
    trp_trace_settle(editor);
    forget_records(editor);
    json_object_foreach(editor->play->trace.pins, place.cls, graphs) {
        const TrpClass *cls = registry ? trp_class_find(registry, place.cls) : NULL;
        TrpEditorFile *file = cls ? trp_file_named(editor, trp_class_path(cls)) : NULL;
        json_object_foreach(graphs, place.graph, pins) {
            if (!file || trp_running_graph_is_outdated(editor, file, place)) {
                json_object_clear(pins);
            }
        }
    }
}

/* A step that is handed to a debugger is a copy, but its pins stay where they were compiled. */
static Record *record_of(TrpEditor *editor, const TrpGraphStep *step) {
    TrpTrace *trace = &editor->play->trace;
    const TrpAllocator *allocator = &editor->io.allocator;
    TrpMapEntry *entry =
        trp_map_add(allocator, &trace->record_by_step, trp_pointer_key(step->pins));
    if (entry && !entry->number) {
        Record record = {{NULL, step->place, step->exit, step->pins, step->pin_count, NULL},
                         .readings.strings = trp_editor_buffer(editor)};
        entry->number =
            trp_list_push(allocator, &trace->records, record) ? trace->records.count : 0;
    }
    return entry && entry->number ? &trace->records.items[entry->number - 1] : NULL;
}

void trp_trace_step(TrpEditor *editor, const TrpGraphStep *step) {
    Record *record = record_of(editor, step);
    if (!record) {
        return;
    }
    record->object = step->object->handle_;
    record->order = ++editor->play->trace.steps;
    trp_readings_clear(&record->readings);
    for (size_t i = 0; i < step->pin_count; i++) {
        trp_readings_add(&record->readings, step->pins[i].type, trp_graph_step_value(step, i));
    }
}

/* ---- From records to tables ---- */

static json_t *table_for(json_t **tables, TrpGraphPlace place) {
    *tables = *tables ? *tables : json_object();
    return trp_json_enter(trp_json_enter(*tables, place.cls), place.graph);
}

/* A pin whose text cannot be made is left without one, and not with an older one. */
static void enter_record(const TrpStage *stage, const Record *record) {
    TrpTrace *trace = &stage->editor->play->trace;
    const TrpGraphStep *step = &record->step;
    json_object_set_new(table_for(&trace->ran, step->place), step->place.node, json_true());
    json_t *table = table_for(&trace->pins, step->place);
    uint32_t position = 0;
    for (size_t i = 0; i < step->pin_count; i++) {
        json_t *pin = json_sprintf("%s.%s", step->place.node, step->pins[i].name);
        json_t *entry =
            json_pack("{so sb sI}", "text", trp_readings_text(&record->readings, stage, &position),
                      "output", step->pins[i].is_output, "object", (json_int_t)record->object);
        if (json_object_set_new(table, json_string_value(pin), entry) != 0) {
            json_object_del(table, json_string_value(pin));
        }
        json_decref(pin);
    }
}

static int by_order(const void *a, const void *b) {
    uint64_t left = (*(Record *const *)a)->order, right = (*(Record *const *)b)->order;
    return (left > right) - (left < right);
}

/* Several steps may show one pin, so they are entered in the order in which they last ran. */
void trp_trace_settle(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    TRP_ARRAY(Record *) fresh = {0};
    TrpStage stage;
    if (!trace->steps || !editor->play->session.world || !trp_play_stage(editor, &stage) ||
        !trp_list_reserve(&editor->io.allocator, &fresh, trace->records.count)) {
        return;
    }
    TRP_EACH_ITEM (record, trace->records) {
        fresh.items[fresh.count] = record;
        fresh.count += record->order != 0;
    }
    qsort(fresh.items, fresh.count, sizeof(Record *), by_order);
    TRP_EACH_ITEM (record, fresh) {
        enter_record(&stage, *record);
        (*record)->order = 0;
    }
    trace->steps = 0;
    trp_list_free(&editor->io.allocator, &fresh);
}

/* ---- What the page is told ---- */

static json_t *register_text(TrpEditor *editor, const TrpRunningCall *call,
                             const TrpRegister *named) {
    TrpReadings readings = {.strings = trp_editor_buffer(editor)};
    TrpStage stage;
    trp_readings_add(&readings, named->type, call->registers + named->offset);
    json_t *text = trp_play_stage(editor, &stage)
                       ? trp_readings_text(&readings, &stage, &(uint32_t){0})
                       : NULL;
    trp_readings_free(&readings);
    return text;
}

/* While this call waited at a delay, or called itself, others may have run the same nodes, so its
 * own registers have the last word. One that is zero may belong to a node that has yet to run, so
 * it is shown only if it is a parameter, or if the latest reading agrees. */
static void show_held_call(TrpEditor *editor, const TrpRunningCall *call, json_t **values) {
    const TrpBody *body = call->body;
    const char *held = call->is_innermost ? editor->play->held->place.node : "";
    TRP_EACH_ITEM (named, body->registers) {
        if (!strchr(named->name, '.') || trp_is_pin_of(named->name, held)) {
            continue;
        }
        json_t *text = register_text(editor, call, named);
        if (!trp_bytes_are_zero(call->registers + named->offset, named->type->size) ||
            trp_is_pin_of(named->name, body->nodes[body->event_node].id) ||
            json_equal(text, json_object_get(*values, named->name))) {
            trp_json_put(values, named->name, text);
        } else {
            json_object_del(*values, named->name);
            json_decref(text);
        }
    }
}

json_t *trp_trace_pins(TrpEditor *editor, TrpGraphPlace place) {
    trp_trace_settle(editor);
    TrpRunningCall held = editor->play->held
                              ? trp_graph_running_call(editor->play->session.world, place)
                              : (TrpRunningCall){0};
    json_t *table =
        json_object_get(json_object_get(editor->play->trace.pins, place.cls), place.graph);
    json_t *values = json_object(), *inputs = json_array(), *entry;
    const char *pin;
    json_object_foreach(table, pin, entry) {
        if (held.body &&
            (TrpHandle)json_integer_value(json_object_get(entry, "object")) != held.self->handle_) {
            continue;
        }
        trp_json_put(&values, pin, json_incref(json_object_get(entry, "text")));
        if (json_is_false(json_object_get(entry, "output"))) {
            trp_json_add(&inputs, json_string(pin));
        }
    }
    if (held.body) {
        show_held_call(editor, &held, &values);
    }
    return json_pack("{so so}", "values", values, "inputs", inputs);
}

json_t *trp_editor_path_of(TrpEditor *editor, const char *class_name) {
    const TrpRegistry *registry = trp_catalog_registry(editor);
    const TrpClass *cls = registry ? trp_class_find(registry, class_name) : NULL;
    const char *path = cls ? trp_class_path(cls) : NULL;
    return trp_json_text(path ? path : "");
}

json_t *trp_trace_place(TrpEditor *editor, TrpGraphPlace place) {
    return json_pack("{so ss ss}", "file", trp_editor_path_of(editor, place.cls), "graph",
                     place.graph, "node", place.node);
}

json_t *trp_trace_take_ran(TrpEditor *editor) {
    TrpTrace *trace = &editor->play->trace;
    json_t *places = json_array(), *graphs, *nodes, *mark;
    TrpGraphPlace place;
    trp_trace_settle(editor);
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
        const TrpGraphPlace *own = &trace->breakpoints.items[index].place;
        if (trp_text_is(own->node, place.node) && trp_text_is(own->cls, place.cls) &&
            trp_text_is(own->graph, place.graph)) {
            break;
        }
    }
    return index;
}

const char *trp_breakpoint_condition(const TrpEditor *editor, TrpGraphPlace place) {
    const TrpTrace *trace = &editor->play->trace;
    uint32_t index = find_breakpoint(trace, place);
    return index < trace->breakpoints.count ? trace->breakpoints.items[index].condition : NULL;
}

static bool keep(TrpEditor *editor, const char **text) {
    return (*text = trp_names_add(&editor->names, *text, strlen(*text))) != NULL;
}

bool trp_set_breakpoint(TrpEditor *editor, TrpGraphPlace place, const char *condition) {
    TrpTrace *trace = &editor->play->trace;
    uint32_t index = find_breakpoint(trace, place);
    if (index < trace->breakpoints.count) {
        trp_list_remove(&trace->breakpoints, index);
    }
    editor->revision++;
    return !condition ||
           (keep(editor, &place.cls) && keep(editor, &place.graph) && keep(editor, &place.node) &&
            keep(editor, &condition) &&
            trp_list_push(&editor->io.allocator, &trace->breakpoints,
                          ((TrpBreakpoint){place, condition}))) ||
           trp_editor_ran_out(editor);
}

void trp_clear_breakpoints(TrpEditor *editor, const char *cls, const char *graph,
                           const json_t *ids) {
    TrpTrace *trace = &editor->play->trace;
    for (uint32_t i = trace->breakpoints.count; i-- > 0;) {
        const TrpGraphPlace *own = &trace->breakpoints.items[i].place;
        if (trp_text_is(own->cls, cls) && trp_text_is(own->graph, graph) &&
            (!ids || json_object_get(ids, own->node))) {
            trp_list_remove(&trace->breakpoints, i);
        }
    }
}

bool trp_move_breakpoints(TrpEditor *editor, const char *cls, const char *graph,
                          const char *new_name) {
    if (!keep(editor, &new_name)) {
        return trp_editor_ran_out(editor);
    }
    TRP_EACH_ITEM (own, editor->play->trace.breakpoints) {
        if (trp_text_is(own->place.cls, cls) && trp_text_is(own->place.graph, graph)) {
            own->place.graph = new_name;
        }
    }
    return true;
}
