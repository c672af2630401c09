/* Reading numbers from a file's buffers. Only instances need that. */
#include "import/gltf/model.h"
#include "import/source/encodings.h"

#include <math.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* A whole number that the object gives; 0 if it is absent, and UINT32_MAX if it is anything else.
 */
static uint64_t whole(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    double number = !value || json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < UINT32_MAX && number == trunc(number) ? (uint64_t)number
                                                                         : UINT32_MAX;
}

/* 0 for an unknown type. */
static size_t size_of(uint64_t type) {
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

double trp_gltf_scale_number(const json_t *accessor, double number) {
    static const double largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    uint64_t type = whole(accessor, "componentType") - BYTE;
    return json_is_true(json_object_get(accessor, "normalized")) && type < TRP_COUNT(largest)
               ? fmax(number / largest[type], -1)
               : number;
}

/* Every supported platform is little-endian. */
static double number_at(const char *bytes, uint64_t type) {
    union {
        int8_t byte;
        int16_t half;
        uint32_t word;
        float real;
    } value = {.word = 0};
    memcpy(&value, bytes, size_of(type));
    return type == BYTE    ? (double)value.byte
           : type == SHORT ? (double)value.half
           : type == FLOAT ? (double)value.real
                           : (double)value.word;
}

static bool read_uri(GltfModel *model, size_t index, const char *uri, TrpBuffer *bytes) {
    const TrpFileOptions *files = &model->options->files;
    const char *data = strncmp(uri, "data:", strlen("data:")) == 0 ? strstr(uri, ";base64,") : NULL;
    if (data) {
        trp_buffer_append_text(bytes, data + strlen(";base64,"));
        return bytes->failed
                   ? trp_out_of_memory(model->log)
                   : !trp_base64_decode(bytes) ||
                         gltf_error(model, "buffers[%zu].uri is not base64; export the model again",
                                    index);
    }
    TrpBuffer name = {.allocator = files->allocator}, folder = name, path = name;
    trp_url_decode(&name, uri, uri + strlen(uri));
    trp_path_folder(&folder, model->path);
    trp_path_join(&path, trp_buffer_text(&folder), trp_buffer_text(&name));
    /* A device or a pipe is refused too, since reading one might never end. */
    bool ok =
        name.failed || folder.failed || path.failed ? trp_out_of_memory(model->log)
        : trp_path_kind(path.data, files) == TRP_PATH_FILE
            ? trp_file_read(path.data, bytes, files)
            : trp_error(model->log, TRP_READ_FAILED, (TrpLocation){.file = model->path},
                        "buffers[%zu] holds instances, but there is no file '%.200s'; put it back",
                        index, path.data);
    trp_buffer_free(&name);
    trp_buffer_free(&folder);
    trp_buffer_free(&path);
    return ok;
}

typedef struct Bytes {
    const char *data;
    uint64_t length;
} Bytes;

static bool load_buffer(GltfModel *model, size_t index, Bytes *bytes) {
    const char *uri =
        json_string_value(json_object_get(trp_gltf_item(model, "buffers", index), "uri"));
    if (!uri) {
        *bytes = (Bytes){model->chunk, model->chunk_length};
        return (index == 0 && model->chunk) ||
               gltf_error(model,
                          "buffers[%zu] holds instances, but has no data; export the model without "
                          "compression",
                          index);
    }
    TrpBuffer *buffer = trp_map_pointer(&model->buffers, index + 1);
    if (!buffer) {
        buffer = trp_arena_new(&model->arena, TrpBuffer, 1);
        if (!buffer ||
            !trp_map_set_pointer(&model->arena.allocator, &model->buffers, index + 1, buffer)) {
            return trp_out_of_memory(model->log);
        }
        buffer->allocator = model->arena.allocator;
        if (!read_uri(model, index, uri, buffer)) {
            return false;
        }
        model->buffer_bytes += buffer->length;
    }
    *bytes = (Bytes){trp_buffer_text(buffer), buffer->length};
    return model->buffer_bytes <= TRP_MAX_FILE_SIZE ||
           trp_error(
               model->log, TRP_LIMIT_EXCEEDED, (TrpLocation){.file = model->path},
               "the buffers that hold instances are larger than %d MiB in all; split the model",
               TRP_MAX_FILE_SIZE >> 20);
}

/* Items in a buffer view. */
typedef struct Run {
    const char *first;
    uint64_t stride;
} Run;

/* `place` gives the view and the offset, for `count` items of `size` bytes. */
static bool find_run(GltfModel *model, size_t accessor, const json_t *place, uint64_t count,
                     uint64_t size, Run *run) {
    const json_t *view =
        trp_gltf_item(model, "bufferViews",
                      trp_gltf_index(model, "bufferViews", json_object_get(place, "bufferView")));
    size_t buffer = trp_gltf_index(model, "buffers", json_object_get(view, "buffer"));
    Bytes bytes = {0};
    if (buffer != GLTF_NONE && !load_buffer(model, buffer, &bytes)) {
        return false;
    }
    uint64_t start = whole(view, "byteOffset"), length = whole(view, "byteLength"),
             offset = whole(place, "byteOffset");
    run->stride = whole(view, "byteStride") ? whole(view, "byteStride") : size;
    if (!bytes.data || !size || !count || start + length > bytes.length ||
        offset + (count - 1) * run->stride + size > length) {
        return gltf_error(
            model,
            "accessors[%zu] does not fit its buffer view and its buffer; export the model again",
            accessor);
    }
    run->first = bytes.data + start + offset;
    return true;
}

static bool read_item(GltfModel *model, size_t index, const char *bytes, size_t width,
                      float *floats) {
    const json_t *accessor = trp_gltf_item(model, "accessors", index);
    uint64_t type = whole(accessor, "componentType");
    for (size_t i = 0; i < width; i++) {
        floats[i] = bytes ? (float)trp_gltf_scale_number(accessor,
                                                         number_at(bytes + i * size_of(type), type))
                          : 0;
        if (!isfinite(floats[i])) {
            return gltf_error(
                model, "accessors[%zu] holds a number that is not finite; export the model again",
                index);
        }
    }
    return true;
}

/* A sparse accessor lists the items that differ from those in its view, or from zero. */
static bool read_sparse(GltfModel *model, size_t index, size_t width, float *floats, size_t step) {
    const json_t *accessor = trp_gltf_item(model, "accessors", index);
    const json_t *sparse = json_object_get(accessor, "sparse"),
                 *indices = json_object_get(sparse, "indices");
    uint64_t count = whole(sparse, "count"), index_type = whole(indices, "componentType");
    Run places, values;
    bool ok = !count || (find_run(model, index, indices, count, size_of(index_type), &places) &&
                         find_run(model, index, json_object_get(sparse, "values"), count,
                                  width * size_of(whole(accessor, "componentType")), &values));
    for (uint64_t i = 0; ok && i < count; i++) {
        double place = number_at(places.first + i * places.stride, index_type);
        ok = count <= whole(accessor, "count") && place >= 0 &&
                     place < (double)whole(accessor, "count")
                 ? read_item(model, index, values.first + i * values.stride, width,
                             floats + (size_t)place * step)
                 : gltf_error(
                       model,
                       "accessors[%zu].sparse lists an item past its end; export the model again",
                       index);
    }
    return ok;
}

bool trp_gltf_read_accessor(GltfModel *model, size_t index, size_t width, float *floats,
                            size_t step) {
    const json_t *accessor = trp_gltf_item(model, "accessors", index);
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    if (!shape || strcmp(shape, width == 3 ? "VEC3" : "VEC4") != 0) {
        return gltf_error(model, "accessors[%zu].type must be VEC%zu; export the model again",
                          index, width);
    }
    uint64_t count = whole(accessor, "count");
    Run run = {0};
    bool ok = !json_object_get(accessor, "bufferView") ||
              find_run(model, index, accessor, count,
                       width * size_of(whole(accessor, "componentType")), &run);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_item(model, index, run.first ? run.first + i * run.stride : NULL, width,
                       floats + i * step);
    }
    return ok && read_sparse(model, index, width, floats, step);
}
