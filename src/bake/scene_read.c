#include "bake/scene_read.h"

#include "base/clock.h"

TrpSceneRead *trp_scene_read_create(TrpRegistry *registry, const char *path) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, path) ||
        !(path = trp_scene_require(registry, path))) {
        return NULL;
    }
    TrpSceneRead *read = trp_new(&registry->allocator, TrpSceneRead);
    if (!read) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    *read = (TrpSceneRead){registry, .path = path};
    return read;
}

static void forget(TrpSceneRead *read) {
    trp_baked_release(read->job ? read->job->end(read->job) : read->baked);
    read->job = NULL;
    read->baked = NULL;
}

static TrpStep take_step(TrpSceneRead *read) {
    TrpStep step = read->job ? read->job->step(read->job) : TRP_STEP_FAILED;
    if (step == TRP_STEP_MORE) {
        trp_publish(read->thousandths, (uint32_t)(read->job->progress * 999));
        return step;
    }
    read->baked = read->job ? read->job->end(read->job) : NULL;
    read->job = NULL;
    read->failed = !read->baked;
    trp_publish(read->thousandths, 1000);
    return read->failed ? TRP_STEP_FAILED : TRP_STEP_DONE;
}

/* The first step may read a large file, and uses no class, so it is taken without the lock. */
TrpStep trp_scene_read_once(TrpSceneRead *read) {
    TrpRegistry *registry = read->registry;
    if (read->failed) {
        return TRP_STEP_FAILED;
    }
    trp_registry_lock(registry);
    if (read->renewals != registry->renewals) {
        read->renewals = registry->renewals;
        forget(read);
    }
    bool has_begun = read->job || read->baked;
    TrpStep step = read->job ? take_step(read) : TRP_STEP_DONE;
    read->job = has_begun ? read->job : trp_scene_job_begin(registry, read->path);
    trp_registry_unlock(registry);
    return has_begun ? step : take_step(read);
}

bool trp_scene_read_step(TrpSceneRead *read, double seconds) {
    if (!trp_check_given(NULL, read)) {
        return false;
    }
    TrpBudget budget = trp_budget_start();
    TrpStep step;
    while ((step = trp_scene_read_once(read)) == TRP_STEP_MORE &&
           trp_budget_allows(&budget, seconds)) {
    }
    return step == TRP_STEP_MORE;
}

float trp_scene_read_progress(const TrpSceneRead *read) {
    return trp_check_given(NULL, read) ? (float)trp_observe(read->thousandths) / 1000 : 0;
}

void trp_scene_read_destroy(TrpSceneRead *read) {
    if (read) {
        forget(read);
        trp_delete(&read->registry->allocator, read);
    }
}
