/* The open packs as a source of scenes. */
#include "pack/packs.h"

const TrpPackedFile *trp_packs_scene(const TrpPacks *packs, const char *path) {
    const TrpMapEntry *entry = trp_map_find(&packs->scenes, trp_text_key(path));
    const TrpPackedFile *file = entry ? &packs->files.items[entry->number] : NULL;
    return file && strcmp(file->path, path) == 0 ? file : NULL;
}

static const TrpPackedFile *find(const TrpSceneSource *source, const char *path) {
    return trp_packs_scene((const TrpPacks *)source, path);
}

static bool has(const TrpSceneSource *source, const char *path) {
    return find(source, path) != NULL;
}

static bool list(const TrpSceneSource *source, TrpBuffer *paths) {
    TRP_EACH_ITEM (file, ((const TrpPacks *)source)->files) {
        if (file->kind == TRP_PACKED_SCENE && find(source, file->path) == file) {
            trp_buffer_append(paths, file->path, strlen(file->path) + 1);
        }
    }
    return true;
}

static void former_paths(const TrpSceneSource *source, const char *path, TrpBuffer *paths) {
    trp_buffer_append_text(paths, find(source, path)->was);
}

typedef struct Job {
    TrpSceneJob job;
    const char *path;
    TrpArena arena;
    TrpUnpacker unpacker;
    TrpDefined scene;
    TrpSceneBake *bake;
} Job;

static TrpStep step_job(TrpSceneJob *job) {
    return trp_scene_bake_step(((Job *)job)->bake, &job->progress);
}

static TrpBaked *bake_again(const TrpBaked *former) {
    return trp_scene_bake_path(former->registry, former->path);
}

static TrpBaked *end_job(TrpSceneJob *ended) {
    Job *job = (Job *)ended;
    TrpBaked *baked = job->bake ? trp_scene_bake_end(job->bake) : NULL;
    if (baked) {
        baked->path = job->path;
        baked->bake_again = bake_again;
    }
    trp_unpacker_free(&job->unpacker);
    trp_arena_free(&job->arena);
    trp_delete(&job->unpacker.registry->allocator, job);
    return baked;
}

static TrpSceneJob *read_scene(const TrpSceneSource *source, const char *path) {
    TrpRegistry *registry = ((const TrpPacks *)source)->registry;
    Job *job = trp_new(&registry->allocator, Job);
    if (!job) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    *job = (Job){{step_job, .end = end_job},
                 path,
                 {.allocator = registry->allocator},
                 .unpacker = {.registry = registry, .arena = &job->arena}};
    if (!trp_unpack(&job->unpacker, find(source, path), &job->scene) ||
        !(job->bake = trp_scene_bake_begin(registry, &job->scene, false))) {
        end_job(&job->job);
        return NULL;
    }
    return &job->job;
}

static void release(TrpSceneSource *source) {
    TrpPacks *packs = (TrpPacks *)source;
    const TrpAllocator *allocator = &packs->registry->allocator;
    trp_packs_forget_waiting(packs);
    TRP_EACH_ITEM (buffer, packs->buffers) {
        trp_buffer_free(buffer);
    }
    trp_list_free(allocator, &packs->buffers);
    trp_list_free(allocator, &packs->files);
    trp_map_free(allocator, &packs->scenes);
}

void trp_packs_offer_scenes(TrpPacks *packs) {
    packs->source = (TrpSceneSource){.has = has,
                                     .list = list,
                                     .former_paths = former_paths,
                                     .read = read_scene,
                                     .release = release};
    trp_scenes_add_source(packs->registry, &packs->source);
}

/* Takes an earlier pack's scene away, and adds its former paths to `was`. */
static void take_over(const TrpPacks *packs, const char *path, TrpMap *scenes, TrpBuffer *was) {
    const TrpMapEntry *entry = trp_map_find(scenes, trp_text_key(path));
    if (entry && *packs->files.items[entry->number].was) {
        trp_buffer_format(was, " %s", packs->files.items[entry->number].was);
    }
    trp_map_remove(scenes, trp_text_key(path));
}

/* A patch's scene replaces those at its former paths, or else at its own. It inherits their former
 * paths, so an old save finds it even if the patch lists only the latest. */
static bool replace_earlier(const TrpPacks *packs, TrpPackedFile *file, bool by_former_paths,
                            TrpMap *scenes) {
    TrpBuffer path = {.allocator = packs->registry->allocator}, was = path;
    trp_buffer_append_text(&was, file->was);
    for (const char *list = file->was; by_former_paths && trp_take_scene_path(&list, &path);) {
        take_over(packs, path.data, scenes, &was);
    }
    if (!by_former_paths) {
        take_over(packs, file->path, scenes, &was);
    }
    bool done = !path.failed && !was.failed &&
                (file->was = trp_intern(packs->registry, trp_buffer_text(&was))) != NULL;
    trp_buffer_free(&path);
    trp_buffer_free(&was);
    return done;
}

bool trp_packs_add_scenes(TrpPacks *packs, uint32_t first, TrpMap *scenes) {
    TrpPackedFile *files = packs->files.items;
    bool done = true;
    for (int pass = 0; first && pass < 2; pass++) {
        for (uint32_t i = first; done && i < packs->files.count; i++) {
            done = files[i].kind != TRP_PACKED_SCENE ||
                   replace_earlier(packs, &files[i], pass == 0, scenes);
        }
    }
    for (uint32_t i = first; done && i < packs->files.count; i++) {
        done =
            files[i].kind != TRP_PACKED_SCENE ||
            trp_map_set_number(&packs->registry->allocator, scenes, trp_text_key(files[i].path), i);
    }
    return done || trp_out_of_memory(&packs->registry->log);
}
