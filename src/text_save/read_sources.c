/* Reading what a text save's instances were made from: its <level>s, <class>es and <source>s. */
#include "base/number.h"
#include "project/markup.h"
#include "text_save/text_save.h"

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

static bool write_embedded(TrpSaveReader *reader, const TrpElement *scene) {
    TrpDocument *document = trp_document_create("scene", &reader->document->options);
    if (document) {
        trp_element_detach(trp_document_root(document));
    }
    trp_buffer_truncate(&reader->scratch, 0);
    bool done = document && trp_element_add_copy(document, document->top, scene) &&
                trp_document_write(document, &reader->scratch);
    trp_document_free(document);
    return done;
}

static bool is_blank(const TrpElement *scene) {
    const char *name = trp_element_get(scene, "name");
    return !scene->first_child && scene->attribute_count == 1 && name && !*name;
}

bool trp_save_read_level(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    const TrpElement *scene = trp_element_child(element, "scene");
    const char *path = trp_element_get(element, "path");
    TrpSavedLevel *level = trp_difference_new(difference, TrpSavedLevel, 1);
    if (!level || !trp_difference_push(difference, &difference->levels, level)) {
        return false;
    }
    *level = (TrpSavedLevel){.path = scene  ? NULL
                                     : path ? path
                                            : "",
                             .number = difference->levels.count,
                             .line = element->line};
    if (scene && !is_blank(scene)) {
        if (!write_embedded(reader, scene)) {
            return false;
        }
        level->text = trp_difference_buffer(difference, &reader->scratch);
    }
    return add_by_id(reader, &reader->levels, element, level);
}

static TrpSavedLevel *find_level(TrpSaveReader *reader, const TrpElement *source) {
    uint64_t id = 0;
    if (!trp_save_read_whole(reader, source, "level", &id)) {
        return NULL;
    }
    TrpSavedLevel *level = trp_map_pointer(&reader->levels, id);
    if (!level) {
        (void)trp_save_damaged(reader, source, "it has no <level> with the id %llu",
                               (unsigned long long)id);
    }
    return level;
}

bool trp_save_read_class(TrpSaveReader *reader, const TrpElement *element) {
    TrpDifference *difference = reader->difference;
    const char *lineage = trp_element_get(element, "lineage");
    TrpSavedClass saved = {.name = trp_element_get(element, "name"), .line = element->line};
    TRP_EACH_CHILD_TAG (var, element) {
        TrpField number = {trp_element_get(var, "name"), trp_element_get(var, "type"), 0};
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
