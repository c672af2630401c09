/* The `scene` type. Looking for the scene is left to bake/scene_value.c. */
#include "reflect/type_rows.h"

TRP_VALUE_INFO_(TrpScenePath, TRP_TYPE_OPAQUE, NULL);

static void write_scene(const TrpWrite *write, const void *value) {
    const char *path = ((const TrpScenePath *)value)->path;
    trp_buffer_append_text(write->text, path ? path : "");
}

/* With no project or pack open there is nothing to check a path against. */
static TrpParsed parse_scene(const TrpParse *parse, void *value) {
    TrpRegistry *registry = parse->registry;
    const char *path = !*parse->text           ? NULL
                       : registry->scenes.read ? registry->scenes.read(parse)
                                               : trp_intern(registry, parse->text);
    if (*parse->text && !path) {
        return TRP_PARSED_BAD;
    }
    ((TrpScenePath *)value)->path = path;
    return TRP_PARSED;
}

const TrpTypeOps trp_scene_ops = {"scene", TRP_HAS_TEXT_ | TRP_DISCRETE | TRP_TRIMMED,
                                  "a path from the project's folder, such as levels/cave.scene",
                                  .write = write_scene, .parse = parse_scene};

TrpScenePath trp_scene_named_(TrpRegistry *registry, const char *path) {
    TrpScenePath scene = {0};
    if (trp_check_given(NULL, registry) && trp_check_given(&registry->log, path)) {
        parse_scene(&(TrpParse){.log = &registry->log, .registry = registry, .text = path}, &scene);
    }
    return scene;
}
