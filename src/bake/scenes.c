#include "bake/scenes.h"

#include <stdlib.h>
#include <troupe/files.h>
#include <troupe/scenes.h>

static TrpSceneSource *newest_source(const TrpRegistry *registry) {
    return trp_observe(registry->scenes.newest);
}

static void release_sources(TrpRegistry *registry) {
    for (TrpSceneSource *source = registry->scenes.newest, *earlier; source; source = earlier) {
        earlier = source->earlier;
        if (source->release) {
            source->release(source);
        }
    }
    trp_scenes_changed(registry);
}

void trp_scenes_add_source(TrpRegistry *registry, TrpSceneSource *source) {
    source->earlier = registry->scenes.newest;
    registry->scenes.read = trp_scene_value_read;
    registry->scenes.release = release_sources;
    trp_publish(registry->scenes.newest, source);
    trp_scenes_changed(registry);
}

void trp_scenes_changed(TrpRegistry *registry) {
    TrpScenes *scenes = &registry->scenes;
    trp_registry_lock(registry);
    trp_list_free(&registry->allocator, &scenes->paths);
    trp_map_free(&registry->allocator, &scenes->by_former_path);
    scenes->knows_paths = scenes->knows_former_paths = false;
    trp_registry_unlock(registry);
}

void trp_scene_path_tidy(TrpBuffer *tidy, const char *path) {
    TrpBuffer slashed = {.allocator = tidy->allocator};
    trp_buffer_append_text(&slashed, path);
    for (char *at = slashed.data; at && (at = strchr(at, '\\')) != NULL;) {
        *at = '/';
    }
    trp_path_join(tidy, ".", trp_buffer_text(&slashed));
    tidy->failed |= slashed.failed;
    trp_buffer_free(&slashed);
}

const char *trp_scene_path_intern(TrpRegistry *registry, const char *path) {
    TrpBuffer tidy = {.allocator = registry->allocator};
    trp_scene_path_tidy(&tidy, path);
    path =
        !tidy.failed || trp_out_of_memory(&registry->log) ? trp_intern(registry, tidy.data) : NULL;
    trp_buffer_free(&tidy);
    return path;
}

size_t trp_next_scene_path(const char **list) {
    static const char extension[] = ".scene";
    size_t first = trp_next_word(list), length = first;
    for (const char *word = *list; length; word += length, length = trp_next_word(&word)) {
        size_t same = 0, wanted = sizeof extension - 1;
        while (length >= wanted && same < wanted &&
               (word[length - wanted + same] | 0x20) == extension[same]) {
            same++;
        }
        if (same == wanted) {
            return (size_t)(word + length - *list);
        }
    }
    return first;
}

bool trp_take_scene_path(const char **list, TrpBuffer *tidy) {
    size_t length = trp_next_scene_path(list);
    if (!length) {
        return false;
    }
    TrpBuffer word = {.allocator = tidy->allocator};
    trp_buffer_append(&word, *list, length);
    *list += length;
    trp_buffer_truncate(tidy, 0);
    trp_scene_path_tidy(tidy, trp_buffer_text(&word));
    tidy->failed |= word.failed;
    trp_buffer_free(&word);
    return !tidy->failed;
}

static const TrpSceneSource *source_of(const TrpRegistry *registry, const char *path) {
    const TrpSceneSource *source = newest_source(registry);
    while (source && !source->has(source, path)) {
        source = source->earlier;
    }
    return source;
}

/* ---- Lists, which are made when they are first wanted. Hold the lock. ---- */

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool list_paths(TrpRegistry *registry) {
    TrpScenes *scenes = &registry->scenes;
    if (scenes->knows_paths) {
        return true;
    }
    TrpBuffer listed = {.allocator = registry->allocator};
    bool done = true;
    scenes->paths.count = 0;
    for (const TrpSceneSource *source = scenes->newest; done && source; source = source->earlier) {
        trp_buffer_truncate(&listed, 0);
        done =
            source->list(source, &listed) && (!listed.failed || trp_out_of_memory(&registry->log));
        for (size_t at = 0; done && at < listed.length; at += strlen(listed.data + at) + 1) {
            const char *path = trp_intern(registry, listed.data + at);
            done = path && (source_of(registry, path) != source ||
                            trp_list_push(&registry->allocator, &scenes->paths, path) ||
                            trp_out_of_memory(&registry->log));
        }
    }
    trp_buffer_free(&listed);
    if (scenes->paths.count) {
        qsort((void *)scenes->paths.items, scenes->paths.count, sizeof(char *), compare_paths);
    }
    return scenes->knows_paths = done;
}

static uint64_t path_key(const TrpBuffer *path) {
    return trp_hash(path->data, path->length, 0);
}

/* Where two scenes claim one former path, the first in order has it. */
static bool note_former_paths(TrpRegistry *registry, const char *path, TrpBuffer *words) {
    TrpBuffer tidy = {.allocator = registry->allocator};
    const TrpSceneSource *source = source_of(registry, path);
    trp_buffer_truncate(words, 0);
    if (source) {
        source->former_paths(source, path, words);
    }
    bool done = !words->failed;
    for (const char *was = trp_buffer_text(words); done && trp_take_scene_path(&was, &tidy);) {
        TrpMapEntry *entry =
            trp_map_add(&registry->allocator, &registry->scenes.by_former_path, path_key(&tidy));
        if ((done = entry != NULL) && !entry->pointer) {
            entry->pointer = (void *)path;
        }
    }
    done &= !tidy.failed;
    trp_buffer_free(&tidy);
    return done || trp_out_of_memory(&registry->log);
}

static const char *follow_former_path(TrpRegistry *registry, const TrpBuffer *former) {
    TrpScenes *scenes = &registry->scenes;
    if (!scenes->knows_former_paths && list_paths(registry)) {
        TrpBuffer words = {.allocator = registry->allocator};
        scenes->knows_former_paths = true;
        TRP_EACH_ITEM (path, scenes->paths) {
            scenes->knows_former_paths &= note_former_paths(registry, *path, &words);
        }
        trp_buffer_free(&words);
    }
    return trp_map_pointer(&scenes->by_former_path, path_key(former));
}

/* ---- Finding and baking ---- */

const char *trp_scene_path_find(TrpRegistry *registry, const char *path) {
    TrpBuffer tidy = {.allocator = registry->allocator};
    trp_scene_path_tidy(&tidy, path);
    const char *found = NULL;
    if (tidy.failed) {
        (void)trp_out_of_memory(&registry->log);
    } else if (source_of(registry, tidy.data)) {
        found = trp_intern(registry, tidy.data);
    } else {
        trp_registry_lock(registry);
        found = follow_former_path(registry, &tidy);
        trp_registry_unlock(registry);
    }
    trp_buffer_free(&tidy);
    return found;
}

TrpSuggestion trp_suggest_scene(const TrpRegistry *registry, const char *path) {
    TrpSuggestion suggestion = {.wanted = path};
    const char *known;
    for (size_t i = 0; (known = trp_scene_path_at(registry, i)) != NULL; i++) {
        trp_suggestion_offer(&suggestion, known);
    }
    return suggestion;
}

const char *trp_scene_require(TrpRegistry *registry, const char *path) {
    const char *found = trp_scene_path_find(registry, path);
    if (!found) {
        TrpSuggestion suggestion = trp_suggest_scene(registry, path);
        (void)trp_error(&registry->log, TRP_READ_FAILED, TRP_NOWHERE, "there is no scene '%s'%s",
                        path,
                        !newest_source(registry) ? "; open a project or a pack first"
                        : *suggestion.hint       ? suggestion.hint
                                                 : "; give its path from the project's folder");
    }
    return found;
}

TrpSceneJob *trp_scene_job_begin(TrpRegistry *registry, const char *path) {
    const char *found = trp_scene_require(registry, path);
    const TrpSceneSource *source = found ? source_of(registry, found) : NULL;
    if (found && !source) {
        (void)trp_error(&registry->log, TRP_READ_FAILED, TRP_NOWHERE,
                        "the scene '%s' is no longer there", found);
    }
    return source ? source->read(source, found) : NULL;
}

TrpBaked *trp_scene_bake_path(TrpRegistry *registry, const char *path) {
    TrpSceneJob *job = trp_scene_job_begin(registry, path);
    if (job) {
        job->runs_to_end = true;
    }
    while (job && job->step(job) == TRP_STEP_MORE) {
    }
    return job ? job->end(job) : NULL;
}

bool trp_scene_exists(const TrpRegistry *registry, const char *path) {
    return trp_check_given(NULL, registry) && trp_check_given(&registry->log, path) &&
           trp_scene_path_find((TrpRegistry *)registry, path);
}

const char *trp_scene_path_at(const TrpRegistry *registry, size_t index) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    trp_registry_lock(registry);
    const char *path = list_paths((TrpRegistry *)registry) && index < registry->scenes.paths.count
                           ? registry->scenes.paths.items[index]
                           : NULL;
    trp_registry_unlock(registry);
    return path;
}

const char *trp_start_scene(const TrpRegistry *registry) {
    const TrpSceneSource *source = trp_check_given(NULL, registry) ? newest_source(registry) : NULL;
    while (source && !source->start) {
        source = source->earlier;
    }
    return source ? source->start : NULL;
}
