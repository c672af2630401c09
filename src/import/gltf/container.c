/* From the bytes of a .gltf or .glb file to its JSON. */
#include "import/gltf/model.h"

/* A GLB file starts with its magic, version and length, then its first chunk's length and type. */
enum { GLB_VERSION = 4, GLB_LENGTH = 8, CHUNK_LENGTH = 12, CHUNK_TYPE = 16, CHUNK_DATA = 20 };

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static size_t word_at(const char *bytes, size_t offset) {
    uint32_t word; /* every supported platform is little-endian */
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

static bool find_json_chunk(GltfModel *model, const char **bytes, size_t *length) {
    const char *glb = *bytes;
    if (*length < CHUNK_DATA) {
        return gltf_error(model, "the file ends inside its GLB header; copy or export it again");
    }
    if (word_at(glb, GLB_VERSION) != 2) {
        return gltf_error(model, "the GLB header gives version %zu; export it as glTF 2.0",
                          word_at(glb, GLB_VERSION));
    }
    size_t total = word_at(glb, GLB_LENGTH), chunk = word_at(glb, CHUNK_LENGTH);
    if (total > *length || total < CHUNK_DATA) {
        return gltf_error(model,
                          "the GLB header gives %zu bytes, but the file has %zu; copy or export it "
                          "again",
                          total, *length);
    }
    if (memcmp(glb + CHUNK_TYPE, "JSON", 4) != 0 || chunk > total - CHUNK_DATA) {
        return gltf_error(model, "the first GLB chunk is not JSON that fits in the file; export it "
                                 "again");
    }
    size_t second = CHUNK_DATA + chunk, header = CHUNK_DATA - CHUNK_LENGTH;
    if (total - second >= header && memcmp(glb + second + 4, "BIN", 4) == 0 &&
        word_at(glb, second) <= total - second - header) {
        model->chunk = glb + second + header;
        model->chunk_length = word_at(glb, second);
    }
    /* Some exporters pad with zeros, not spaces. */
    while (chunk && !glb[CHUNK_DATA + chunk - 1]) {
        chunk--;
    }
    *bytes += CHUNK_DATA;
    *length = chunk;
    return true;
}

static bool check_version(GltfModel *model) {
    const json_t *asset = json_object_get(model->json, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    const char *least = json_string_value(json_object_get(asset, "minVersion"));
    if (!version) {
        return gltf_error(model, "asset.version is missing, so this is not a glTF 2.0 file");
    }
    if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0) {
        return gltf_error(model, "asset.version is %s; export the model as glTF 2.0", version);
    }
    return !least || strcmp(least, "2.0") == 0 ||
           gltf_error(model, "asset.minVersion is %s; export the model as glTF 2.0", least);
}

bool trp_gltf_parse(GltfModel *model, const char *bytes, size_t length) {
    if (starts_with(bytes, length, "glTF")) {
        if (!find_json_chunk(model, &bytes, &length)) {
            return false;
        }
    } else if (starts_with(bytes, length, "version https://git-lfs")) {
        return gltf_error(model, "this is a Git LFS pointer, not the model; run 'git lfs pull'");
    } else if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF")) {
        return gltf_error(model, "the file is UTF-16, and glTF must be UTF-8; save it as that");
    }
    model->json = trp_json_parse(model->path, bytes, length, JSON_ALLOW_NUL,
                                 "neither GLB nor valid JSON in UTF-8", model->log);
    return model->json && check_version(model);
}
