/* Reading what a text save's instances were made from: its <level>s, <class>es and <source>s. */
#include "base/number.h"
#include "project/markup.h"
#include "save/save.h"

static bool add_by_id(TrpSaveReader *reader, TrpMap *map, const TrpElement *element,
                      const void *item) {
    uint64_t id = 0;
    if (!trp_save_read_whole(reader, element, "id", &id)) {
        return false;
    }
    reader->difference->failed |=
        id && !trp_map_set_pointer(&reader->difference->storage, map, id, (void *)item);
    return !reader->difference->failed;
}

static TrpBaked *bake_embedded(const TrpSaveReader *reader, const TrpElement *scene) {
    TrpProject *project = reader->project;
    TrpDocument *document = trp_document_create("scene", &project->options);
    if (document) {
        trp_element_detach(trp_document_root(document));
        document->path =
            trp_intern(project->registry, reader->document->path ? reader->document->path : "");
    }
    if (document && !(document->path && trp_element_add_copy(document, document->top, scene))) {
        trp_document_free(document);
        return NULL;
    }
    return trp_project_bake_scene(project, document);
}

static TrpBaked *bake_file(const TrpSaveReader *reader, const TrpElement *level) {
    TrpProject *project = reader->project;
    const char *path = trp_element_get(level, "path");
    TrpBuffer full = {.allocator = reader->difference->storage};
    trp_path_join(&full, project->folder ? project->folder : ".", path ? path : "");
    if (full.failed) {
        reader->difference->failed = true;
        return NULL;
    }
    if (trp_kind_by_extension(full.data) != TRP_XML_SCENE ||
        trp_path_kind(full.data, &project->options) != TRP_PATH_FILE) {
        (void)trp_error_at(reader->document, level, TRP_READ_FAILED,
                           "the save needs the scene %s, which is not there; open the project that "
                           "it was saved from",
                           full.data);
        return NULL;
    }
    return trp_project_bake_scene_file(project, full.data);
}

/* Baked at its first use, so that a save cannot make work for levels that it has no use for. */
typedef struct Level {
    TrpSavedLevel saved;
    const TrpElement *element;
} Level;

bool trp_save_read_level(TrpSaveReader *reader, const TrpElement *element) {
    Level *level = trp_difference_new(reader->difference, Level, 1);
    if (level) {
        level->element = element;
    }
    return level && add_by_id(reader, &reader->levels, element, level);
}

static TrpSavedLevel *find_level(TrpSaveReader *reader, const TrpElement *source) {
    uint64_t id = 0;
    if (!trp_save_read_whole(reader, source, "level", &id)) {
        return NULL;
    }
    Level *level = trp_map_pointer(&reader->levels, id);
    if (!level) {
        (void)trp_save_damaged(reader, source, "it has no <level> with the id %llu",
                               (unsigned long long)id);
    }
    if (!level || level->saved.baked) {
        return level ? &level->saved : NULL;
    }
    const TrpElement *scene = trp_element_child(level->element, "scene");
    TrpBaked *baked = scene ? bake_embedded(reader, scene) : bake_file(reader, level->element);
    level->saved.baked = baked && trp_hold_scene(reader->world, baked) ? baked : NULL;
    trp_baked_release(baked);
    return level->saved.baked ? &level->saved : NULL;
}

bool trp_save_read_class(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    const char *lineage = trp_element_get(element, "lineage");
    TrpSavedClass saved = {.name = trp_element_get(element, "name"), .line = element->line};
    TRP_EACH_CHILD_TAG (var, element) {
        TrpField number = {trp_element_get(var, "name"), trp_element_get(var, "type")};
        if (number.name && number.text) {
            (void)trp_difference_push(difference, &saved.numbers, number);
        }
    }
    return (!saved.name || trp_difference_push(difference, &difference->classes, saved)) &&
           (!lineage || add_by_id(reader, &reader->lineages, element, lineage));
}

static bool read_parts(TrpSaveReader *reader, TrpSavedSource *source, const char *listed) {
    char *text = (char *)trp_difference_text(reader->difference, listed);
    source->count = 1;
    for (const char *at = listed; (at = strchr(at, ' ')) != NULL; at++) {
        source->count++;
    }
    source->parts = trp_difference_new(reader->difference, TrpSavedPart, source->count);
    for (uint32_t i = 0; text && source->parts && i < source->count; i++) {
        source->parts[i] = (TrpSavedPart){.address = i ? text : NULL, .parent = TRP_NO_NODE};
        text += strcspn(text, " ");
        *text++ = '\0';
    }
    return !reader->difference->failed;
}

static bool read_tree(TrpSaveReader *reader, TrpSavedSource *source, const TrpElement *element) {
    const char *classes = trp_element_get(element, "classes"),
               *parents = trp_element_get(element, "parents");
    source->has_tree = classes || parents;
    parents = parents && *parents == '-' ? parents + 1 : NULL;
    for (uint32_t i = 0; source->has_tree && i < source->count; i++) {
        uint64_t id = 0, parent = 0;
        classes = classes ? trp_uint_read(classes + (*classes == ' '), &id) : NULL;
        parents = parents && i ? trp_uint_read(parents + (*parents == ' '), &parent) : parents;
        source->parts[i].lineage = trp_map_pointer(&reader->lineages, id);
        source->parts[i].parent = i ? (uint32_t)parent : TRP_NO_NODE;
        if (!classes || !parents || !source->parts[i].lineage || (i && parent >= i)) {
            return trp_save_damaged(reader, element,
                                    "this <source> needs a class and a parent for each part");
        }
    }
    return true;
}

static bool read_transform(TrpSaveReader *reader, TrpSavedSource *source,
                           const TrpElement *element) {
    float numbers[sizeof(TrpTransform) / sizeof(float)];
    const char *text = trp_element_get(element, "value");
    uint64_t part = 0;
    for (size_t i = 0; text && i < TRP_COUNT(numbers); i++) {
        text = trp_float_read(text + (*text == ' '), &numbers[i]);
    }
    if (!trp_save_read_whole(reader, element, "part", &part)) {
        return false;
    }
    if (!text || part >= source->count) {
        return trp_save_damaged(reader, element, "<transform> needs a part, and ten numbers");
    }
    TrpTransform *transform = trp_difference_new(reader->difference, TrpTransform, 1);
    source->parts[part].transform = transform ? memcpy(transform, numbers, sizeof numbers) : NULL;
    return transform != NULL;
}

bool trp_save_read_source(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    TrpSavedSource *source = trp_difference_new(difference, TrpSavedSource, 1);
    if (!source || !trp_difference_push(difference, &difference->sources, source)) {
        return false;
    }
    *source =
        (TrpSavedSource){.class_name = trp_require_attribute(reader->document, element, "class"),
                         .prefab = trp_element_get(element, "prefab"),
                         .root = trp_element_get(element, "root"),
                         .number = difference->sources.count,
                         .line = element->line};
    const char *parts = trp_require_attribute(reader->document, element, "parts");
    bool done =
        source->class_name && parts && add_by_id(reader, &reader->sources, element, source) &&
        (!trp_element_get(element, "level") || (source->level = find_level(reader, element))) &&
        read_parts(reader, source, parts) && read_tree(reader, source, element);
    TrpRecord **end = &source->overrides;
    TRP_EACH_CHILD_TAG (child, element) {
        if (done && trp_is_named(child, "transform")) {
            done = read_transform(reader, source, child);
        } else if (done && child->kind == TRP_XML_OVERRIDE) {
            done = (*end = trp_save_read_record(reader, child)) != NULL;
            end = done ? &(*end)->next : end;
        }
    }
    return done;
}
