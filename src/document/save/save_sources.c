/* Writing what instances were made from: the <level>s and <source>s of a save. */
#include "document/project/project.h"
#include "document/save/saver.h"

/* The entry's number. It is 0 if the entry was just added, or after a failure. */
static uint64_t *number_in(TrpSaver *saver, TrpMap *map, uint64_t key) {
    TrpMapEntry *entry = trp_map_add(&saver->world->heap.source, map, key);
    return trp_saver_check(saver, entry != NULL) && entry ? &entry->number : NULL;
}

/* From the project's folder, so that the game can be installed anywhere. */
static const char *path_in_project(TrpSaver *saver, const TrpProject *project, const char *path) {
    if (!project->folder) {
        return path;
    }
    TrpBuffer folder = {.allocator = project->options.allocator}, file = folder;
    if (trp_path_resolve(&folder, project->folder, &project->options) &&
        trp_path_resolve(&file, path, &project->options)) {
        trp_path_relative(trp_saver_start_text(saver), folder.data, file.data);
    } else {
        saver->document->failed = true;
    }
    trp_buffer_free(&folder);
    trp_buffer_free(&file);
    return trp_saver_text(saver);
}

/* A scene that cannot be read again goes into the save whole. */
static uint64_t save_level(TrpSaver *saver, const TrpBaked *baked) {
    uint64_t *number = number_in(saver, &saver->levels, trp_pointer_key(baked));
    if (!number || *number) {
        return number ? *number : 0;
    }
    *number = saver->levels.count;
    const TrpProject *project = trp_project_of(baked->registry);
    const TrpDocument *scene = baked->document;
    bool has_file = baked->is_from_file && trp_kind_by_extension(scene->path) == TRP_XML_SCENE &&
                    trp_path_kind(scene->path, &project->options) == TRP_PATH_FILE;
    const char *path = has_file ? path_in_project(saver, project, scene->path) : NULL;
    TrpElement *level =
        trp_element_add(saver->document, saver->root, "level",
                        TRP_ATTRIBUTES("id", trp_whole_text(*number).text, "path", path));
    if (!has_file) {
        TrpElement *copy =
            scene ? trp_element_add_copy(saver->document, level, trp_document_root(scene))
                  : trp_element_add(saver->document, level, "scene", NULL);
        const char *name = baked->nodes.items[0].name;
        trp_element_set(saver->document, copy, "name", name ? name : "");
    }
    return *number;
}

/* The parts tell a load which objects a level or a prefab has gained since. */
static void describe_source(TrpSaver *saver, const TrpInstance *instance, uint64_t number) {
    const TrpBaked *baked = instance->baked;
    uint64_t level = baked->cls ? 0 : save_level(saver, baked);
    TrpElement *source =
        trp_element_add(saver->document, saver->root, "source",
                        TRP_ATTRIBUTES("id", trp_whole_text(number).text, "class",
                                       baked->nodes.items[instance->root].cls->name, "level",
                                       level ? trp_whole_text(level).text : NULL, "prefab",
                                       baked->cls && instance->root ? baked->cls->name : NULL));
    if (instance->root) {
        trp_baked_address(baked, 0, instance->root, trp_saver_start_text(saver));
        trp_element_set(saver->document, source, "root", trp_saver_text(saver));
    }
    TrpBuffer *parts = trp_saver_start_text(saver);
    for (uint32_t i = 0; i < instance->count; i++) {
        trp_buffer_append(parts, " ", i != 0);
        trp_baked_address_below(baked, instance->root, instance->root + i, parts);
    }
    trp_element_set(saver->document, source, "parts", trp_saver_text(saver));
}

uint32_t trp_save_source(TrpSaver *saver, const TrpInstance *instance) {
    const TrpRemnants *remnants = trp_remnants_of_instance(saver->world, instance->serial);
    const TrpElement *unknown = remnants ? remnants->source : NULL;
    const void *key =
        unknown ? (const void *)unknown : &instance->baked->nodes.items[instance->root];
    uint64_t *number = number_in(saver, &saver->sources, trp_pointer_key(key));
    if (!number || *number) {
        return number ? (uint32_t)*number : 0;
    }
    *number = saver->sources.count;
    if (unknown) {
        TrpElement *copy = trp_element_add_copy(saver->document, saver->root, unknown);
        trp_element_set(saver->document, copy, "id", trp_whole_text(*number).text);
        trp_element_set(saver->document, copy, "level", NULL);
    } else {
        describe_source(saver, instance, *number);
    }
    return saver->sources.count;
}
