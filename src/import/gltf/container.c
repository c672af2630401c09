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

/* Jansson recurses, and its own limit of 2,048 levels is more than a small stack holds. */
static bool check_nesting(GltfModel *model, const char *json, size_t length) {
    enum { DEEPEST = 128 };
    TrpLocation location = {model->path, 1, 1};
    size_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < length && depth <= DEEPEST; i++) {
        char letter = json[i];
        location.line += letter == '\n';
        if (letter == '"') {
            in_string = !in_string;
        } else if (in_string) {
            i += letter == '\\';
        } else if (letter == '[' || letter == '{') {
            depth++;
        } else if (depth && (letter == ']' || letter == '}')) {
            depth--;
        }
    }
    return depth <= DEEPEST ||
           trp_error(model->log, TRP_LIMIT_EXCEEDED, location,
                     "the JSON is nested more than %d levels deep; flatten or remove this part",
                     DEEPEST);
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
    size_t mark = starts_with(bytes, length, "\xEF\xBB\xBF") ? 3 : 0;
    if (!check_nesting(model, bytes + mark, length - mark)) {
        return false;
    }
    json_error_t error = {0};
    /* glTF allows 1.0 and 1e2 as indices, so all numbers are read alike. */
    model->json =
        json_loadb(bytes + mark, length - mark, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (model->json) {
        return check_version(model);
    }
    /* Jansson often gives no reason when memory runs out. */
    if (!*error.text || json_error_code(&error) == json_error_out_of_memory) {
        return trp_out_of_memory(model->log);
    }
    TrpLocation location = {model->path, (uint32_t)(error.line > 0 ? error.line : 1),
                            (uint32_t)(error.column > 0 ? error.column : 1)};
    return trp_error(model->log, TRP_BAD_IMPORT, location,
                     "this is neither GLB nor valid JSON in UTF-8: %s; export the model again",
                     error.text);
}
