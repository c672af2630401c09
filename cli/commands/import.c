/* troupe import: another program's file as a Troupe file. */
#include "game.h"

#include <troupe/import_tags.h>
#include <troupe/import_tiled.h>

typedef struct Format {
    const char *extension, *output_extension;
    TrpDocument *(*import)(const char *path, const TrpImportOptions *options);
} Format;

static TrpDocument *import_tiled(const char *path, const TrpImportOptions *options) {
    return trp_import_tiled(path, options->project, options);
}

static const Format formats[] = {
    {".gltf", ".prefab", trp_import_gltf},     {".glb", ".prefab", trp_import_gltf},
    {".tmx", ".prefab", import_tiled},         {".tmj", ".prefab", import_tiled},
    {".json", ".prefab", import_tiled},        {".world", ".prefab", import_tiled},
    {".ini", ".tags", trp_import_unreal_tags}, {".csv", ".tags", trp_import_unreal_tags}};

static const Format *find_format(Tool *tool, const char *path) {
    for (size_t i = 0; i < TRP_COUNT(formats); i++) {
        if (trp_path_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    (void)tool_error(tool, TRP_BAD_IMPORT, path,
                     "cannot import this kind of file; name a .gltf, .glb, .tmx, .tmj, .json, "
                     ".world, .ini or .csv");
    return NULL;
}

static bool makes_prefab(const Format *format) {
    return strcmp(format->output_extension, ".prefab") == 0;
}

static bool check_options(Tool *tool, const Format *format) {
    const char *output = tool->options[OPTION_OUTPUT];
    if (tool->options[OPTION_NAME] && !makes_prefab(format)) {
        return tool_bad_call(tool, "--name names a prefab, and this import makes a %s file",
                             format->output_extension);
    }
    if (tool->options[OPTION_SCENE] && format->import != trp_import_gltf) {
        return tool_bad_call(tool, "--scene chooses among the scenes of a .gltf or a .glb");
    }
    return trp_path_has_extension(output, format->output_extension) ||
           trp_path_kind(output, &tool->files) == TRP_PATH_STREAM ||
           tool_bad_call(tool, "'%s' must end in %s for a project to find it", output,
                         format->output_extension);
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
                                  trp_import_open_project(
                                      game->registry, kind == TRP_PATH_FILE ? output : folder.data);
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

static TrpDocument *convert(Game *game, const Format *format, const char *path) {
    Tool *tool = game->tool;
    TrpImportOptions options = {.files = tool->files,
                                .output = tool->options[OPTION_OUTPUT],
                                .class_name = tool->options[OPTION_NAME],
                                .scene = tool->options[OPTION_SCENE]};
    bool needs_project =
        format->import == trp_import_gltf ? model_needs_project(tool, path) : makes_prefab(format);
    if (tool->status != STATUS_FINE ||
        !(needs_project ? open_receiver(game, options.output) : game_start(game))) {
        return NULL;
    }
    options.project = game->registry;
    return format->import(path, &options);
}

static void import(Tool *tool) {
    const Format *format = find_format(tool, tool->operands[0]);
    if (!format || !check_options(tool, format)) {
        return;
    }
    Game game = {.tool = tool};
    TrpDocument *document = convert(&game, format, tool->operands[0]);
    if (document && (!makes_prefab(format) || check_name(&game, document))) {
        trp_import_save(document, tool->options[OPTION_OUTPUT]);
    }
    trp_document_free(document);
    game_close(&game);
}

const Command import_command = {
    .name = "import",
    .operands = "FILE",
    .options = TAKES(OPTION_OUTPUT) | TAKES(OPTION_NAME) | TAKES(OPTION_SCENE),
    .required_options = TAKES(OPTION_OUTPUT),
    .summary = "Convert a glTF model, a Tiled map or Unreal's tags",
    .details = "A .gltf, .glb, .tmx, .tmj, .json or .world becomes a .prefab; an .ini or .csv\n"
               "becomes a .tags file. Objects take their classes from the project that OUT is in.\n"
               "It replaces an OUT that it wrote, and refuses one that was changed by hand:\n"
               "edits belong in a variant.",
    .run = import};
