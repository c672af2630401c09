/* Choosing an importer by a file's extension. */
#include "import/prefab.h"

#include "base/report.h"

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

static const Format *find_format(const char *path) {
    for (size_t i = 0; path && i < TRP_COUNT(formats); i++) {
        if (trp_path_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    return NULL;
}

const char *trp_import_output_extension(const char *path) {
    const Format *format = find_format(path);
    return format ? format->output_extension : NULL;
}

TrpDocument *trp_import_file(const char *path, const TrpImportOptions *options) {
    const Format *format = find_format(path);
    options = trp_import_options(options);
    if (!format) {
        (void)trp_error(&options->files.log, TRP_BAD_IMPORT, (TrpLocation){.file = path},
                        "cannot import this kind of file; name a .gltf, .glb, .tmx, .tmj, .json, "
                        ".world, .ini or .csv");
    }
    return format ? format->import(path, options) : NULL;
}
