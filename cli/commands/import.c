/* troupe import: another program's file as a Troupe file. */
#include "game.h"

#include <troupe/import_tiled.h>

static bool is_model(const char *path) {
    return trp_path_has_extension(path, ".gltf") || trp_path_has_extension(path, ".glb");
}

static bool makes_prefab(const char *path) {
    return strcmp(trp_import_output_extension(path), ".prefab") == 0;
}

static bool check_options(Tool *tool, const char *path) {
    const char *extension = trp_import_output_extension(path);
    const char *output = tool->options[OPTION_OUTPUT];
    if (tool->options[OPTION_NAME] && !makes_prefab(path)) {
        return tool_bad_call(tool, "--name names a prefab, and this import makes a %s file",
                             extension);
    }
    if (tool->options[OPTION_SCENE] && !is_model(path)) {
        return tool_bad_call(tool, "--scene chooses among the scenes of a .gltf or a .glb");
    }
    return trp_path_has_extension(output, extension) ||
           trp_path_kind(output, &tool->files) == TRP_PATH_STREAM ||
           tool_bad_call(tool, "'%s' must end in %s for a project to find it", output, extension);
}

static bool check_name(Game *game, const TrpDocument *prefab) {
    const char *name = trp_element_get(trp_document_root(prefab), "name");
    const char *output = game->tool->options[OPTION_OUTPUT];
    const TrpClass *other = trp_class_find(game->registry, name);
    return !other || other == trp_project_class_in(game->registry, output) ||
           tool_error(game->tool, TRP_DUPLICATE_NAME, output,
                      "there is already a %s called '%s'; give this one another name with --name",
                      trp_class_is_prefab(other) ? "prefab" : "class", name);
}

static bool open_receiver(Game *game, const char *output) {
    Tool *tool = game->tool;
    TrpBuffer folder = {0};
    TrpPathKind kind = trp_path_kind(output, &tool->files);
    trp_path_folder(&folder, kind == TRP_PATH_STREAM ? "." : output);
    bool ok = folder.failed ? tool_out_of_memory(tool)
                            : game_prepare(game, folder.data) &&
                                  trp_import_project_open(
                                      game->receiver, kind == TRP_PATH_FILE ? output : folder.data);
    trp_buffer_free(&folder);
    return ok;
}

/* Most models have no use for the project, whose module may not even be built yet. Only these two
 * custom properties lead to it. */
static bool model_needs_project(Tool *tool, const char *path) {
    enum { GLB_HEADER = 20 }; /* has zeros in it; the JSON follows */
    TrpBuffer bytes = {0};
    bool needs = trp_path_kind(path, &tool->files) == TRP_PATH_STREAM;
    if (trp_path_kind(path, &tool->files) == TRP_PATH_FILE &&
        trp_file_read(path, &bytes, &tool->files) && bytes.length > GLB_HEADER) {
        const char *json = bytes.data + (memcmp(bytes.data, "glTF", 4) == 0 ? GLB_HEADER : 0);
        needs = strstr(json, "\"class\"") || strstr(json, "\"tags\"");
    }
    trp_buffer_free(&bytes);
    return needs;
}

static TrpDocument *convert(Game *game, const char *path) {
    Tool *tool = game->tool;
    TrpImportOptions options = {.files = tool->files,
                                .output = tool->options[OPTION_OUTPUT],
                                .class_name = tool->options[OPTION_NAME],
                                .scene = tool->options[OPTION_SCENE]};
    bool needs_project = is_model(path) ? model_needs_project(tool, path) : makes_prefab(path);
    if (tool->status != STATUS_FINE ||
        !(needs_project ? open_receiver(game, options.output) : game_start(game))) {
        return NULL;
    }
    options.project = game->registry;
    return trp_import_file(path, &options);
}

static void import(Tool *tool) {
    const char *path = tool->operands[0];
    if (!trp_import_output_extension(path)) {
        (void)trp_import_file(path,
                              &(TrpImportOptions){.files = tool->files}); /* it says why not */
        return;
    }
    if (!check_options(tool, path)) {
        return;
    }
    Game game = {.tool = tool, .only_imports = true};
    TrpDocument *document = convert(&game, path);
    if (document && (!makes_prefab(path) || check_name(&game, document))) {
        trp_import_save(document, tool->options[OPTION_OUTPUT]);
    }
    trp_document_free(document);
    game_close(&game);
}

const Command import_command = {
    .name = "import",
    .operands = "FILE",
    .options =
        TAKES(OPTION_OUTPUT) | TAKES(OPTION_NAME) | TAKES(OPTION_SCENE) | TAKES(OPTION_MODULE),
    .required_options = TAKES(OPTION_OUTPUT),
    .summary = "Convert a glTF model, a Tiled map or Unreal's tags",
    .details = "A .gltf, .glb, .tmx, .tmj, .json or .world becomes a .prefab; an .ini or .csv\n"
               "becomes a .tags file. Objects take their classes from the project that OUT is in.\n"
               "It replaces an OUT that it wrote, and refuses one that was changed by hand:\n"
               "edits belong in a variant.",
    .run = import};
