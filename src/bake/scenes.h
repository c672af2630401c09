/* Scenes by their paths from the project's folder, such as "levels/cave.scene". It makes no
 * difference here whether they are a project's files or are in packs.
 *
 * A path may be spelt loosely: "./levels//cave.scene" and "levels\cave.scene" are the same scene.
 */
#ifndef TRP_BAKE_SCENES_H
#define TRP_BAKE_SCENES_H

#include "bake/baked.h"

/* Reading and baking one scene, in short steps, on any thread. It is the first member of a larger
 * struct. */
typedef struct TrpSceneJob {
    TrpStep (*step)(struct TrpSceneJob *job);
    /* Frees the job, and gives the scene if its last step was done. The caller holds that. */
    TrpBaked *(*end)(struct TrpSceneJob *job);
    float progress;   /* from 0 to 1 */
    bool runs_to_end; /* so its steps need not be short */
} TrpSceneJob;

/* Where scenes come from. Each call gets a tidy path, and the source itself, which is the first
 * member of a larger struct. */
typedef struct TrpSceneSource {
    bool (*has)(const struct TrpSceneSource *source, const char *path);
    /* Appends each scene's path and a zero byte. False after an error. */
    bool (*list)(const struct TrpSceneSource *source, TrpBuffer *paths);
    /* Appends the scene's former paths, with spaces between them. Reports nothing. */
    void (*former_paths)(const struct TrpSceneSource *source, const char *path, TrpBuffer *paths);
    /* The path is interned. NULL with an error. */
    TrpSceneJob *(*read)(const struct TrpSceneSource *source, const char *path);
    void (*release)(struct TrpSceneSource *source); /* with the registry; may be NULL */
    const char *start;                              /* the scene to play, or NULL */
    struct TrpSceneSource *earlier;
} TrpSceneSource;

/* Its scenes replace those of earlier sources that have the same paths. Hold the lock. */
void trp_scenes_add_source(TrpRegistry *registry, TrpSceneSource *source);
/* Call it when a source's scenes may have changed. */
void trp_scenes_changed(TrpRegistry *registry);

/* Appends the one spelling of the path that sources and TrpBaked use. */
void trp_scene_path_tidy(TrpBuffer *tidy, const char *path);
/* The same, interned. NULL with an error. */
const char *trp_scene_path_intern(TrpRegistry *registry, const char *path);
/* As trp_next_word, for a list of former paths. One may hold spaces, so it runs to its ".scene". */
size_t trp_next_scene_path(const char **list);
/* Takes the next path off such a list, and sets `tidy` to it. False at the end, or if `tidy` has
 * failed. */
bool trp_take_scene_path(const char **list, TrpBuffer *tidy);
/* Today's path of the scene that has this path or, failing that, once had it. It is interned. NULL,
 * with no report, if there is none. The first miss reads every scene's former paths. */
const char *trp_scene_path_find(TrpRegistry *registry, const char *path);
/* The same, with an error if there is none. */
const char *trp_scene_require(TrpRegistry *registry, const char *path);
/* Names the scene whose path is nearest. */
TrpSuggestion trp_suggest_scene(const TrpRegistry *registry, const char *path);
/* The interned path that a value of the `scene` type stands for. It warns if there is no such
 * scene. NULL, with an error, if memory runs out. (scene_value.c) */
const char *trp_scene_value_read(const TrpParse *parse);
/* Reads and bakes the scene that trp_scene_path_find gives. The caller holds the outcome, and lets
 * go with trp_baked_release. NULL with an error. */
TrpBaked *trp_scene_bake_path(TrpRegistry *registry, const char *path);
/* The same in steps. NULL with an error. */
TrpSceneJob *trp_scene_job_begin(TrpRegistry *registry, const char *path);

/* ---- Warnings of former names that a save could not follow (former_check.c) ----
 *
 * Each is false only if memory runs out. */

/* `was` is the list of the scene at `path`. */
bool trp_check_path_claims(TrpRegistry *registry, const char *path, const char *was,
                           TrpLocation location);
bool trp_check_id_claims(const TrpBaked *baked, TrpLocation location);

#endif
