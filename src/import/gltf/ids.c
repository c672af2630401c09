/* The ids that a first import gives to nodes and their components. Where it can, an id depends on
 * the node's name alone. import/ids keeps the others through later imports. */
#include "base/map.h"
#include "import/gltf/model.h"
#include "import/prefab.h"

typedef struct Namer {
    GltfModel *model;
    TrpBuffer id;
} Namer;

/* The model's tally says how many there are of a text, in each of these. */
typedef enum Group { NAMES, SPELLINGS, IDS } Group;

static uint64_t tally(Namer *namer, Group group, const char *text, uint64_t more) {
    TrpMapEntry *entry = trp_map_add(&namer->model->arena.allocator, &namer->model->tally,
                                     trp_hash(text, strlen(text), group));
    namer->id.failed |= !entry;
    return entry ? entry->number += more : 0;
}

/* Puts the name in `id` with '_' for what an id cannot hold. False if whole letters were lost. */
static bool spell(Namer *namer, const char *name) {
    bool is_ascii = true;
    trp_buffer_truncate(&namer->id, 0);
    for (; *name; name++) {
        is_ascii &= (unsigned char)*name < 0x80;
        trp_buffer_append(&namer->id, trp_is_word_letter(*name) || *name == '-' ? name : "_",
                          (*name & 0xC0) != 0x80);
    }
    return is_ascii;
}

/* Takes what is in `id`, or the nearest that is free. */
static const char *claim(Namer *namer) {
    TrpBuffer *id = &namer->id;
    while (!id->failed && tally(namer, IDS, id->data, 1) > 1) {
        trp_buffer_append_text(id, "_");
    }
    const char *kept = trp_arena_text(&namer->model->arena, trp_buffer_text(id), id->length);
    id->failed |= !kept;
    trp_buffer_truncate(id, 0);
    return kept;
}

static void count_name(Namer *namer, GltfNode *node) {
    if (node->name) {
        tally(namer, NAMES, node->name, 1);
        spell(namer, node->name);
        tally(namer, SPELLINGS, trp_buffer_text(&namer->id), 1);
    }
}

static void use_name_as_it_is(Namer *namer, GltfNode *node) {
    node->has_unique_name = node->name && tally(namer, NAMES, node->name, 0) == 1;
    if (node->has_unique_name && spell(namer, node->name) &&
        strcmp(trp_buffer_text(&namer->id), node->name) == 0) {
        node->id = claim(namer);
    }
}

static void use_spelling(Namer *namer, GltfNode *node) {
    if (!node->id && node->has_unique_name) {
        if (!spell(namer, node->name) ||
            tally(namer, SPELLINGS, trp_buffer_text(&namer->id), 0) > 1) {
            trp_buffer_format(&namer->id, "_%08x",
                              (unsigned)trp_hash(node->name, strlen(node->name), 0));
        }
        node->id = claim(namer);
    }
}

static void use_index(Namer *namer, GltfNode *node) {
    if (!node->id) {
        trp_buffer_truncate(&namer->id, 0);
        trp_buffer_format(&namer->id, "node%td", node - namer->model->nodes);
        node->id = claim(namer);
    }
}

static void name_components(Namer *namer, GltfNode *node) {
    trp_buffer_truncate(&namer->id, 0);
    if (node->mesh != GLTF_NONE) {
        trp_buffer_format(&namer->id, "%s-mesh", node->id);
        node->mesh_id = claim(namer);
    }
    if (node->skin != GLTF_NONE) {
        trp_buffer_format(&namer->id, "%s-skin", node->id);
        node->skin_id = claim(namer);
    }
}

bool trp_gltf_choose_ids(GltfModel *model) {
    /* An earlier pass has the better claim to an id. */
    static void (*const passes[])(Namer *, GltfNode *) = {count_name, use_name_as_it_is,
                                                          use_spelling, use_index, name_components};
    Namer namer = {.model = model, .id.allocator = model->arena.allocator};
    for (size_t pass = 0; pass < TRP_COUNT(passes); pass++) {
        for (size_t i = 0; i < model->scene_count && !namer.id.failed; i++) {
            passes[pass](&namer, model->scene[i]);
        }
    }
    bool ok = !namer.id.failed || trp_out_of_memory(model->log);
    trp_buffer_free(&namer.id);
    return ok;
}

const char *trp_gltf_claim_id(GltfModel *model, Importer *importer, const char *owner,
                              const char *role) {
    Namer namer = {model, importer_buffer(importer)};
    trp_buffer_format(&namer.id, "%s-%s", owner ? owner : "scene", role);
    const char *id = claim(&namer);
    bool ok = importer_memory(importer, !namer.id.failed);
    trp_buffer_free(&namer.id);
    return ok ? id : "";
}
