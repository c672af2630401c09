/* troupe dump: the object tree as text or JSON. */
#include "network.h"
#include "output.h"
#include "values.h"

#include <troupe/init_states.h>
#include <troupe/system.h>
#include <troupe/time_scale.h>

/* Indenting further would make the text of a deep tree quadratic. */
enum { DEEPEST_INDENT = 64 };

/* The scene, and the actor under a component prefab, are not part of what was asked for. */
static bool is_shown(const Game *game, const TrpObject *object) {
    return !trp_is_a(TrpScene, object) && object != trp_ref_object(game->world, game->stand);
}

static const TrpObject *shown_parent(const Game *game, const TrpObject *object) {
    const TrpObject *parent = trp_up(TrpObject, trp_parent(object));
    return is_shown(game, parent) ? parent : NULL;
}

static const TrpClass *class_of(const TrpObject *object) {
    return trp_class_of(TrpObject, object).cls;
}

/* The product down the tree, so that a paused scene shows in its actors. */
static void add_time_scale(Values *values, const TrpActor *actor, bool json, int indent) {
    float scale = trp_time_scale(actor);
    if (scale != 1) {
        trp_buffer_format(&values->output, json ? "%*s, \"time_scale\": " : "%*stime scale ",
                          indent, "");
        values_add(values, trp_type(float, actor), &scale);
        trp_buffer_append_text(&values->output, json ? "" : "\n");
    }
}

static void add_json_states(Values *values, const TrpActor *actor) {
    TrpBuffer *output = &values->output;
    TrpFeatureStatus feature;
    trp_buffer_append_text(output, "{");
    for (size_t i = 0; (feature = trp_feature_at(actor, i)).name; i++) {
        trp_buffer_append_text(output, i ? ", " : "");
        output_quoted(output, feature.name);
        trp_buffer_append_text(output, ": ");
        values_add(values, trp_type(TrpTag, actor), &feature.state);
    }
    trp_buffer_append_text(output, "}");
}

/* What the systems have to say of the object, a line at a time. */
static void add_explanations(Values *values, const TrpObject *object, bool json, int indent) {
    TrpBuffer *output = &values->output;
    trp_buffer_truncate(&values->scratch, 0);
    if (!trp_explain(object, &values->scratch)) {
        return;
    }
    const char *before = json ? ", \"explanations\": [" : "";
    for (const char *line = trp_buffer_text(&values->scratch); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        trp_buffer_format(output, "%*s%s", indent, "", json ? before : "why ");
        output_quoted_bytes(output, line, length);
        trp_buffer_append_text(output, json ? "" : "\n");
        before = ", ";
        line += length;
    }
    trp_buffer_append_text(output, json ? "]" : "");
}

static void add_json(Values *values, TrpObject *object) {
    TrpBuffer *output = &values->output;
    trp_buffer_append_text(output, "{\"id\": ");
    values_add_reference(values, object);
    trp_buffer_append_text(output, ", \"class\": ");
    output_quoted(output, trp_class_name(class_of(object)));
    trp_buffer_append_text(output, ", \"name\": ");
    output_quoted(output, trp_name(object));
    trp_buffer_append_text(output, ", \"parent\": ");
    values_add_reference(values, shown_parent(values->game, object));
    trp_buffer_append_text(output, ", \"properties\": ");
    values_add(values, trp_class_layout(class_of(object)), object);
    TrpActor *actor = trp_cast(TrpActor, object);
    if (actor) {
        TrpVec3 position = trp_world_position(actor);
        trp_buffer_append_text(output, ", \"world_position\": ");
        values_add(values, trp_type(TrpVec3, actor), &position);
        trp_buffer_append_text(output, ", \"init_states\": ");
        add_json_states(values, actor);
        add_time_scale(values, actor, true, 0);
    }
    add_explanations(values, object, true, 0);
    trp_buffer_append_text(output, "}");
}

/* Whether it is a property that every actor has, with the value that a plain actor has. */
static bool goes_without_saying(TrpObject *object, const TrpProperty *property) {
    const void *usual = trp_property_at(trp_defaults(trp_class(TrpActor, object)), property);
    return usual && trp_value_equal(property->type, usual, trp_property_at(object, property));
}

static void add_text_states(Values *values, const TrpActor *actor, int indent) {
    TrpBuffer *output = &values->output;
    TrpFeatureStatus feature;
    for (size_t i = 0; (feature = trp_feature_at(actor, i)).name; i++) {
        trp_buffer_format(output, "%*sfeature %s at ", indent, "", feature.name);
        values_add(values, trp_type(TrpTag, actor), &feature.state);
        trp_buffer_truncate(&values->scratch, 0);
        if (trp_feature_explain(actor, feature.name, &values->scratch)) {
            trp_buffer_append_text(output, ", stalled: ");
            output_quoted(output, trp_buffer_text(&values->scratch));
        }
        trp_buffer_append_text(output, "\n");
    }
}

static void add_text(Values *values, TrpObject *object, int depth) {
    TrpBuffer *output = &values->output;
    int indent = 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
    trp_buffer_format(output, "%*s", indent, "");
    if (depth > DEEPEST_INDENT) {
        trp_buffer_format(output, "(level %d) ", depth);
    }
    trp_buffer_format(output, "%s: %s", values_address(values, object),
                      trp_class_name(class_of(object)));
    if (*trp_name(object)) {
        trp_buffer_append_text(output, " ");
        output_quoted(output, trp_name(object));
    }
    trp_buffer_append_text(output, "\n");
    const TrpType *layout = trp_class_layout(class_of(object));
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        if (!goes_without_saying(object, property)) {
            trp_buffer_format(output, "%*s%s = ", indent + 2, "", property->name);
            values_add(values, property->type, trp_property_at(object, property));
            trp_buffer_append_text(output, "\n");
        }
    }
    add_time_scale(values, trp_cast(TrpActor, object), false, indent + 2);
    add_text_states(values, trp_cast(TrpActor, object), indent + 2);
    add_explanations(values, object, false, indent + 2);
}

static void add_objects(Values *values, bool json) {
    const Game *game = values->game;
    const TrpObject *previous = NULL;
    size_t count = 0;
    int depth = 0;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(game->world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            if (!is_shown(game, object)) {
                continue;
            }
            if (json) {
                output_item(&values->output, count++);
                add_json(values, object);
            } else {
                for (const TrpObject *parent = shown_parent(game, object); previous != parent;
                     previous = shown_parent(game, previous)) {
                    depth--;
                }
                add_text(values, object, depth++);
                previous = object;
            }
            if (!output_drain(&values->output)) {
                return;
            }
        }
    }
}

static void add_systems(Values *values, bool json) {
    TrpWorld *world = values->game->world;
    TrpBuffer *output = &values->output;
    bool is_first = true;
    for (const TrpSystem *system = NULL; (system = trp_system_next(trp_registry(world), system));) {
        const TrpType *type = trp_system_type(world, system);
        const void *state = type ? trp_system_state(world, system) : NULL;
        if (state) {
            trp_buffer_append_text(output, !json      ? "system "
                                           : is_first ? ", \"systems\": {"
                                                      : ", ");
            trp_buffer_format(output, json ? "\"%s\": " : "%s = ", system->name);
            values_add(values, type, state);
            trp_buffer_append_text(output, json ? "" : "\n");
            is_first = false;
        }
    }
    trp_buffer_append_text(output, json && !is_first ? "}" : "");
}

static bool check_options(Tool *tool) {
    const char *const *given = tool->options;
    return given[OPTION_CLIENT] ||
           !(given[OPTION_LOSS] || given[OPTION_LATENCY] || given[OPTION_SEED]) ||
           tool_bad_call(tool, "--loss, --latency and --seed are for the link of --client");
}

static bool play(Game *game) {
    uint64_t frames = game->tool->numbers[OPTION_FRAMES];
    if (game->tool->options[OPTION_CLIENT]) {
        return network_play_with_client(game, frames);
    }
    game_play(game, frames);
    return true;
}

static void dump(Tool *tool) {
    bool json = tool->options[OPTION_JSON];
    Game game = {.tool = tool};
    if (check_options(tool) && game_load(&game, tool->operands[0]) && play(&game)) {
        Values values = {.game = &game};
        trp_buffer_append_text(&values.output, json ? "{\"objects\": [" : "");
        add_objects(&values, json);
        trp_buffer_append_text(&values.output, json ? "\n]" : "");
        add_systems(&values, json);
        trp_buffer_append_text(&values.output, json ? "}\n" : "");
        values_finish(&values);
    }
    game_close(&game);
}

const Command dump_command = {
    .name = "dump",
    .operands = "PATH",
    .options = TAKES(OPTION_FRAMES) | TAKES(OPTION_JSON) | TAKES(OPTION_BASE) |
               TAKES(OPTION_MODULE) | TAKES(OPTION_CLIENT) | TAKES(OPTION_LOSS) |
               TAKES(OPTION_LATENCY) | TAKES(OPTION_SEED),
    .summary = "Print the object tree, as loaded or after some frames",
    .details =
        "PATH is a .scene, a .prefab, or a .pack or a project's folder for its start scene.\n"
        "The text leaves out a transform, tags and `enabled` that are as usual. The JSON holds\n"
        "every property, and what graphs print then goes to standard error.\n"
        "With --client the frames start once a client has joined, and its world is printed.",
    .run = dump};
