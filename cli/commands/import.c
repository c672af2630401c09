/* troupe import: another program's file as a Troupe file. */
#include "game.h"

#include <troupe/import_tags.h>

typedef struct Format {
    const char *extension, *output_extension;
    TrpDocument *(*import)(const char *path, const TrpImportOptions *options);
} Format;

static const Format formats[] = {{".gltf", ".prefab", trp_import_gltf},
                                 {".glb", ".prefab", trp_import_gltf},
                                 {".ini", ".tags", trp_import_unreal_tags},
                                 {".csv", ".tags", trp_import_unreal_tags}};

static const Format *find_format(Tool *tool, const char *path) {
    for (size_t i = 0; i < TRP_COUNT(formats); i++) {
        if (trp_path_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    (void)tool_error(tool, TRP_BAD_IMPORT, path,
                     "cannot import this kind of file; name a .gltf, .glb, .ini or .csv");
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
    return trp_path_has_extension(output, format->output_extension) ||
           trp_path_kind(output, &tool->files) == TRP_PATH_STREAM ||
           tool_bad_call(tool, "'%s' must end in %s for a project to find it", output,
                         format->output_extension);
}

static bool check_name(Tool *tool, const TrpDocument *prefab) {
    const char *name = trp_element_get(trp_document_root(prefab), "name");
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){.log = tool->files.log});
    bool ok =
        registry && trp_register_built_ins(registry) &&
        (!trp_class_find(registry, name) ||
         tool_error(tool, TRP_DUPLICATE_NAME, tool->options[OPTION_OUTPUT],
                    "'%s' is a built-in class; give the prefab another name with --name", name));
    trp_registry_destroy(registry);
    return ok;
}

static void import(Tool *tool) {
    const char *path = tool->operands[0];
    const Format *format = find_format(tool, path);
    if (!format || !check_options(tool, format)) {
        return;
    }
    TrpImportOptions options = {.files = tool->files,
                                .output = tool->options[OPTION_OUTPUT],
                                .class_name = tool->options[OPTION_NAME]};
    TrpDocument *document = format->import(path, &options);
    if (document && (!makes_prefab(format) || check_name(tool, document))) {
        trp_import_save(document, options.output);
    }
    trp_document_free(document);
}

const Command import_command = {
    .name = "import",
    .operands = "FILE",
    .options = TAKES(OPTION_OUTPUT) | TAKES(OPTION_NAME),
    .required_options = TAKES(OPTION_OUTPUT),
    .summary = "Convert a model or Unreal's tags",
    .details =
        "A .gltf or .glb becomes a .prefab; an .ini or .csv becomes a .tags file. It replaces\n"
        "an OUT that it wrote, and refuses one that was changed by hand: edits belong in a\n"
        "variant.",
    .run = import};
