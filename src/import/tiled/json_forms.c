/* Tiled's JSON formats, as the elements that Tiled would write for the same content in XML. Worlds
 * and projects have no XML form, and become elements by the same rules. */
#include "import/source/json.h"
#include "import/tiled/map.h"
#include "reflect/registry.h"
#include "xml/tree.h"

/* A key whose value becomes child elements: one for an object, or one for each item of an array. */
typedef struct Part {
    const char *key, *tag;
    const char *wrapper; /* an element around them, or NULL */
} Part;

typedef struct Reader Reader;

typedef struct Form {
    const char *tags;
    /* In the order of Tiled's XML. A value after `=` is the default, which XML leaves out. Any
     * other key that is not a part or `special` becomes an attribute after these. */
    const char *attributes;
    Part parts[7];
    const char *special; /* the keys that `read` sees to, or that XML does without */
    void (*read)(Reader *reader, TrpElement *element, json_t *object);
} Form;

typedef struct Waiting {
    TrpElement *element;
    json_t *object;
} Waiting;

struct Reader {
    TrpDocument *document;
    TrpMap lines;
    TRP_ARRAY(Waiting) waiting;
    TrpBuffer name, text;
};

#define reader_error(reader, element, ...) \
    ((reader)->document->failed \
         ? (void)0 \
         : ((reader)->document->failed = true, \
            trp_report(&(reader)->document->options.log, TRP_ERROR, TRP_BAD_IMPORT, \
                       trp_element_location((reader)->document, element), __VA_ARGS__)))

static bool check_memory(Reader *reader, bool enough) {
    return enough || (!reader->document->failed &&
                      trp_edit_error(reader->document, TRP_OUT_OF_MEMORY, "out of memory"));
}

static const char *text_of(Reader *reader, const TrpBuffer *buffer) {
    return check_memory(reader, !buffer->failed) ? trp_buffer_text(buffer) : "";
}

/* It lasts until the reader's `text` is next used. */
static const char *value_text(Reader *reader, const json_t *value) {
    trp_buffer_truncate(&reader->text, 0);
    trp_json_append(&reader->text, value);
    return text_of(reader, &reader->text);
}

/* NULL for null too. */
static json_t *member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static TrpElement *locate(Reader *reader, TrpElement *element, const json_t *from) {
    const TrpMapEntry *line = from ? trp_map_find(&reader->lines, trp_pointer_key(from)) : NULL;
    if (element) {
        element->line = line ? (uint32_t)line->number : element->parent->line;
        element->column = 1;
    }
    return element;
}

static TrpElement *add(Reader *reader, TrpElement *parent, const char *tag, const json_t *from) {
    return locate(reader, trp_element_add(reader->document, parent, tag, NULL), from);
}

/* Its attributes and children are read later. A lone string or number becomes its `value`. */
static TrpElement *add_object(Reader *reader, TrpElement *parent, const char *tag, json_t *object) {
    Waiting waiting = {add(reader, parent, tag, object), object};
    if (waiting.element && json_is_object(object)) {
        check_memory(
            reader, trp_list_push(&reader->document->options.allocator, &reader->waiting, waiting));
    } else if (trp_names_include("value folder use", tag)) {
        trp_element_set(reader->document, waiting.element, "value", value_text(reader, object));
    } else if (waiting.element) {
        reader_error(reader, waiting.element,
                     "each %s here must be a JSON object; save the file again in Tiled", tag);
    }
    return waiting.element;
}

static json_t *array_at(Reader *reader, TrpElement *element, const json_t *object,
                        const char *key) {
    json_t *array = member(object, key);
    if (array && !json_is_array(array)) {
        reader_error(reader, element, "\"%s\" must be an array; save the file again in Tiled", key);
    }
    return array;
}

/* Before Tiled 1.2, properties were one object of values and another of their types. */
static void read_properties(Reader *reader, TrpElement *owner, json_t *values,
                            const json_t *types) {
    TrpDocument *document = reader->document;
    if (values && !json_is_array(values) && !json_is_object(values)) {
        reader_error(reader, owner,
                     "\"properties\" must be an array; save the file again in Tiled");
    }
    TrpElement *properties = json_array_size(values) || json_object_size(values)
                                 ? add(reader, owner, "properties", NULL)
                                 : NULL;
    for (size_t i = 0; i < json_array_size(values) && !document->failed; i++) {
        const json_t *typed = json_array_get(values, i);
        const char *name = json_string_value(member(typed, "name"));
        TrpElement *property =
            locate(reader, trp_json_add_property(document, properties, name), typed);
        trp_json_copy_type(document, property, typed);
        trp_json_set_property(document, property, member(typed, "value"), true);
    }
    for (void *at = json_object_iter(values); at && !document->failed;
         at = json_object_iter_next(values, at)) {
        const char *name = json_object_iter_key(at);
        TrpElement *property = trp_json_add_property(document, properties, name);
        trp_element_set(document, property, "type", json_string_value(member(types, name)));
        trp_json_set_property(document, property, json_object_iter_value(at), false);
    }
}

static void read_image(Reader *reader, TrpElement *owner, json_t *object) {
    if (!*value_text(reader, member(object, "image"))) {
        return;
    }
    TrpElement *image = add(reader, owner, "image", NULL);
    trp_element_set(reader->document, image, "source", reader->text.data);
    const char *color = value_text(reader, member(object, "transparentcolor"));
    trp_element_set(reader->document, image, "trans", *color ? color + (*color == '#') : NULL);
    static const char *const keys[] = {"imagewidth", "imageheight"};
    for (size_t i = 0; i < TRP_COUNT(keys); i++) {
        const json_t *size = member(object, keys[i]);
        if (size && (!json_is_number(size) || json_number_value(size) > 0)) {
            trp_element_set(reader->document, image, keys[i] + strlen("image"),
                            value_text(reader, size));
        }
    }
}

static void add_text(Reader *reader, TrpElement *element, const json_t *value) {
    if (*value_text(reader, value)) {
        trp_element_add_text(reader->document, element, reader->text.data);
    }
}

static void read_chunk(Reader *reader, TrpElement *chunk, json_t *object) {
    add_text(reader, chunk, member(object, "data"));
}

static void read_text(Reader *reader, TrpElement *text, json_t *object) {
    add_text(reader, text, member(object, "text"));
}

static void read_tile_data(Reader *reader, TrpElement *layer, json_t *object) {
    TrpDocument *document = reader->document;
    const json_t *chunks = array_at(reader, layer, object, "chunks");
    if (!chunks && !member(object, "data")) {
        return;
    }
    TrpElement *data = add(reader, layer, "data", NULL);
    const char *encoding = value_text(reader, member(object, "encoding"));
    trp_element_set(document, data, "encoding", *encoding ? encoding : "csv");
    trp_element_set(document, data, "compression",
                    value_text(reader, member(object, "compression")));
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        add_object(reader, data, "chunk", json_array_get(chunks, i));
    }
    /* Tiled 1.1 wrote an infinite layer as one block, with its corner. */
    if (member(object, "data") && (member(object, "startx") || member(object, "starty"))) {
        static const char *const keys[] = {"startx", "starty", "width", "height"};
        data = add(reader, data, "chunk", NULL);
        for (size_t i = 0; i < TRP_COUNT(keys); i++) {
            trp_element_set(document, data, keys[i] + (i < 2 ? strlen("start") : 0),
                            value_text(reader, member(object, keys[i])));
        }
    }
    add_text(reader, data, member(object, "data"));
}

static void read_layers(Reader *reader, TrpElement *parent, json_t *object) {
    const json_t *layers = array_at(reader, parent, object, "layers");
    for (size_t i = 0; i < json_array_size(layers) && !reader->document->failed; i++) {
        json_t *layer = json_array_get(layers, i);
        const char *type = value_text(reader, member(layer, "type"));
        bool is_known = trp_names_include("objectgroup imagelayer group", type);
        TrpElement *element = add_object(reader, parent, is_known ? type : "layer", layer);
        if (element && !is_known && strcmp(type, "tilelayer") != 0) {
            reader_error(reader, element,
                         "a layer cannot have the type '%.100s'; it must be tilelayer, "
                         "objectgroup, imagelayer or group",
                         type);
        }
    }
}

static void read_map(Reader *reader, TrpElement *map, json_t *object) {
    if (!member(object, "layers")) {
        reader_error(reader, map, "this is not a Tiled map: it has no \"layers\"");
    }
    read_layers(reader, map, object);
}

static void read_layer(Reader *reader, TrpElement *layer, json_t *object) {
    read_image(reader, layer, object);
    read_tile_data(reader, layer, object);
    read_layers(reader, layer, object);
}

static void read_points(Reader *reader, TrpElement *owner, const json_t *object, const char *tag) {
    const json_t *points = array_at(reader, owner, object, tag);
    trp_buffer_truncate(&reader->text, 0);
    for (size_t i = 0; i < json_array_size(points); i++) {
        trp_buffer_append(&reader->text, " ", i != 0);
        trp_json_append(&reader->text, member(json_array_get(points, i), "x"));
        trp_buffer_append_text(&reader->text, ",");
        trp_json_append(&reader->text, member(json_array_get(points, i), "y"));
    }
    if (points) {
        trp_element_set(reader->document, add(reader, owner, tag, NULL), "points",
                        text_of(reader, &reader->text));
    }
}

static void read_object(Reader *reader, TrpElement *element, json_t *object) {
    static const char *const shapes[] = {"ellipse", "capsule", "point"};
    for (size_t i = 0; i < TRP_COUNT(shapes); i++) {
        const json_t *flag = member(object, shapes[i]);
        if (json_is_true(flag) || json_number_value(flag) != 0) {
            add(reader, element, shapes[i], NULL);
        }
    }
    read_points(reader, element, object, "polygon");
    read_points(reader, element, object, "polyline");
}

/* Before Tiled 1.2, the tiles and their properties were objects, with the tiles' ids as keys. */
static void read_old_tiles(Reader *reader, TrpElement *tileset, json_t *object) {
    json_t *tiles = member(object, "tiles"), *properties = member(object, "tileproperties");
    for (void *at = json_object_iter(tiles); at; at = json_object_iter_next(tiles, at)) {
        const char *id = json_object_iter_key(at);
        TrpElement *tile = add_object(reader, tileset, "tile", json_object_iter_value(at));
        trp_element_set(reader->document, tile, "id", id);
        read_properties(reader, tile, member(properties, id),
                        member(member(object, "tilepropertytypes"), id));
    }
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        const char *id = json_object_iter_key(at);
        if (!member(tiles, id)) {
            TrpElement *tile = add(reader, tileset, "tile", json_object_iter_value(at));
            trp_element_set(reader->document, tile, "id", id);
            read_properties(reader, tile, json_object_iter_value(at),
                            member(member(object, "tilepropertytypes"), id));
        }
    }
}

static void read_tileset(Reader *reader, TrpElement *tileset, json_t *object) {
    read_image(reader, tileset, object);
    read_old_tiles(reader, tileset, object);
    const json_t *tiles =
        json_is_object(member(object, "tiles")) ? NULL : array_at(reader, tileset, object, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        add_object(reader, tileset, "tile", json_array_get(tiles, i));
    }
}

static void read_members(Reader *reader, TrpElement *type, json_t *object) {
    read_properties(reader, type, member(object, "members"), NULL);
}

#define IMAGE " image imagewidth imageheight transparentcolor"
#define SETTINGS \
    { "editorsettings", "editorsettings", NULL }

static const Form forms[] = {
    {"map",
     "class= orientation renderorder width height tilewidth tileheight infinite hexsidelength "
     "staggeraxis staggerindex skewx skewy parallaxoriginx parallaxoriginy backgroundcolor "
     "nextlayerid nextobjectid",
     {SETTINGS, {"tilesets", "tileset", NULL}},
     "type layers",
     read_map},
    {"layer objectgroup imagelayer group",
     "color draworder=topdown id name= class= x=0 y=0 width height visible=1 locked=0 opacity=1 "
     "tintcolor offsetx offsety parallaxx parallaxy mode repeatx repeaty",
     {{"objects", "object", NULL}},
     "type layers data chunks encoding compression startx starty" IMAGE,
     read_layer},
    {"chunk", "x y width height", .special = "data", .read = read_chunk},
    {"object",
     "id template name= type= class= gid x y width height rotation opacity=1 visible=1",
     {{"text", "text", NULL}},
     "ellipse capsule point polygon polyline",
     read_object},
    {"text",
     "fontfamily pixelsize wrap color bold italic underline strikeout kerning halign valign",
     .special = "text", .read = read_text},
    {"template", .parts = {{"tileset", "tileset", NULL}, {"object", "object", NULL}},
     .special = "type"},
    {"tileset",
     "firstgid source name class= tilewidth tileheight spacing=0 margin=0 tilecount columns "
     "backgroundcolor objectalignment tilerendersize fillmode",
     {SETTINGS,
      {"tileoffset", "tileoffset", NULL},
      {"grid", "grid", NULL},
      {"transformations", "transformations", NULL},
      {"terrains", "terrain", "terraintypes"},
      {"wangsets", "wangset", "wangsets"}},
     "type tiles tileproperties tilepropertytypes" IMAGE,
     read_tileset},
    {"tile",
     "id x y width height type= class= terrain probability",
     {{"objectgroup", "objectgroup", NULL}, {"animation", "frame", "animation"}},
     IMAGE,
     read_image},
    {"wangset", "name class= type tile",
     .parts = {{"colors", "wangcolor", NULL},
               {"cornercolors", "wangcornercolor", NULL},
               {"edgecolors", "wangedgecolor", NULL},
               {"wangtiles", "wangtile", NULL}}},
    {"editorsettings", .parts = {{"chunksize", "chunksize", NULL}, {"export", "export", NULL}}},
    {"world", .parts = {{"maps", "worldmap", NULL}, {"patterns", "pattern", NULL}},
     .special = "type"},
    {"project", .parts = {{"folders", "folder", NULL}, {"propertyTypes", "type", NULL}},
     .special = "commands"},
    {"type", .parts = {{"useAs", "use", NULL}, {"values", "value", NULL}}, .special = "members",
     .read = read_members},
    /* Every other element. */
    {.attributes = "name class= orientation x y width height color tile probability tileid wangid "
                   "duration hflip vflip rotate preferuntransformed target format"}};

static const Form *form_of(const TrpElement *element) {
    const Form *form = forms;
    while (form->tags && !trp_names_include(form->tags, element->name)) {
        form++;
    }
    return form;
}

static void read_known_attributes(Reader *reader, const Form *form, TrpElement *element,
                                  json_t *object) {
    /* In a template's instance, a default is an override like any other value. */
    bool keeps_defaults = member(object, "template") != NULL;
    const char *word = form->attributes;
    for (size_t length; (length = trp_next_word(&word)) != 0; word += length) {
        size_t name_length = strcspn(word, "= ");
        trp_buffer_truncate(&reader->name, 0);
        trp_buffer_append(&reader->name, word, name_length);
        const char *name = text_of(reader, &reader->name);
        const json_t *value = member(object, name);
        const char *text = value_text(reader, value);
        bool is_default = !keeps_defaults && name_length + 1 + strlen(text) == length &&
                          memcmp(text, word + name_length + 1, strlen(text)) == 0;
        if (value && !is_default && strcmp(name, "name") == 0) {
            trp_import_set_name(reader->document, element, text);
        } else if (value && !is_default) {
            trp_element_set(reader->document, element, name, text);
        }
    }
}

static bool is_known_key(const Form *form, const char *key) {
    const char *word = form->attributes;
    for (size_t length; (length = trp_next_word(&word)) != 0; word += length) {
        if (strcspn(word, "= ") == strlen(key) && memcmp(word, key, strlen(key)) == 0) {
            return true;
        }
    }
    for (const Part *part = form->parts; part->key; part++) {
        if (strcmp(part->key, key) == 0) {
            return true;
        }
    }
    return trp_names_include(form->special, key) ||
           trp_names_include("properties propertytypes", key);
}

static void read_other_attributes(Reader *reader, const Form *form, TrpElement *element,
                                  json_t *object) {
    for (void *at = json_object_iter(object); at && !reader->document->failed;
         at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (is_known_key(form, key) || !member(object, key)) {
            continue;
        }
        trp_buffer_truncate(&reader->name, 0);
        trp_buffer_append(&reader->name, "_", *key <= '9');
        for (const char *letter = key; *letter; letter++) {
            trp_buffer_append(&reader->name, trp_is_word_letter(*letter) ? letter : "_", 1);
        }
        trp_element_set(reader->document, element, text_of(reader, &reader->name),
                        value_text(reader, json_object_iter_value(at)));
    }
}

static void read_element(Reader *reader, TrpElement *element, json_t *object) {
    const Form *form = form_of(element);
    read_known_attributes(reader, form, element, object);
    read_other_attributes(reader, form, element, object);
    for (const Part *part = form->parts; part->key; part++) {
        json_t *value = member(object, part->key);
        if (value && !json_is_array(value)) {
            add_object(reader, element, part->tag, value);
        }
        TrpElement *parent = part->wrapper && json_array_size(value)
                                 ? add(reader, element, part->wrapper, NULL)
                                 : element;
        for (size_t i = 0; i < json_array_size(value); i++) {
            add_object(reader, parent, part->tag, json_array_get(value, i));
        }
    }
    read_properties(reader, element, member(object, "properties"), member(object, "propertytypes"));
    if (form->read) {
        form->read(reader, element, object);
    }
}

static void read_root(Reader *reader, json_t *json, const char *root) {
    const char *type = json_string_value(member(json, "type"));
    root = type && trp_names_include("map tileset template world", type) ? type : root;
    TrpElement *top = reader->document->top;
    top->line = 1;
    if (json_is_array(json) && strcmp(root, "objecttypes") == 0) {
        TrpElement *types = add(reader, top, root, NULL);
        for (size_t i = 0; i < json_array_size(json); i++) {
            add_object(reader, types, "objecttype", json_array_get(json, i));
        }
    } else {
        add_object(reader, top, root, json);
    }
    for (uint32_t i = 0; i < reader->waiting.count && !reader->document->failed; i++) {
        read_element(reader, reader->waiting.items[i].element, reader->waiting.items[i].object);
    }
}

TrpDocument *trp_tiled_read_json(const char *path, const TrpBuffer *bytes, const char *root,
                                 const TrpFileOptions *options) {
    json_t *json = trp_json_parse(path, bytes->data, bytes->length, JSON_REJECT_DUPLICATES,
                                  "not valid JSON in UTF-8", &options->log);
    Reader reader = {json ? trp_document_create_empty(path, options) : NULL,
                     .name.allocator = options->allocator, .text.allocator = options->allocator};
    if (reader.document &&
        check_memory(&reader,
                     trp_json_find_lines(json, bytes, &options->allocator, &reader.lines))) {
        read_root(&reader, json, root);
    }
    json_decref(json);
    trp_map_free(&options->allocator, &reader.lines);
    trp_list_free(&options->allocator, &reader.waiting);
    trp_buffer_free(&reader.name);
    trp_buffer_free(&reader.text);
    if (reader.document && reader.document->failed) {
        trp_document_free(reader.document);
        return NULL;
    }
    return reader.document;
}
