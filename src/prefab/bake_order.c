/* Baking what a class or a scene needs, in order. Loops, and what would expand past the limits, are
 * found from the definitions alone, before anything is allocated for them. */
#include "bake/scenes.h"
#include "base/large.h"
#include "collision/check.h"
#include "gameplay/feature.h"
#include "prefab/bake.h"
#include "prefab/prefab.h"
#include "reflect/late.h"

#include <troupe/system.h>

static const uint64_t most_bytes = (uint64_t)16 << 30;

/* A chain of prefabs, each inside the next, would otherwise keep a square of its length. The links
 * of a long one are let go sooner than other prefabs, which a game may well spawn. */
enum { MOST_NODES_KEPT = 1 << 20, MOST_KEPT_OF_CHAINS = 1 << 15, LONG_CHAIN = 16 };
enum { BYTES_AN_ITEM = 16 };
/* The texts of a large tree have left the cache, so measuring prefetches this many items ahead. */
enum { LOOK_AHEAD = 16 };

typedef struct Size {
    uint64_t nodes, bytes;
} Size;

typedef struct Job {
    TrpDefined *defined;
    TrpClass *cls;    /* NULL for a scene */
    uint32_t at;      /* what is being measured: 0 for the root, or a tree item's index plus one */
    uint32_t waiting; /* the job that needs this one, while it is measured; or NO_JOB */
    uint32_t turn, last_use; /* in the order of baking: its own, and that of its last user */
    uint32_t latest_user;    /* the last of its uses, plus one; or 0 */
    uint32_t height;         /* the longest chain of jobs that it waits for */
    Size size;
    bool is_measured, has_edits, failed;
} Job;

typedef struct Use {
    uint32_t user, used;
    uint32_t earlier; /* of the same job, plus one; or 0 */
} Use;

#define NO_JOB UINT32_MAX

typedef struct Budget {
    uint32_t least_height; /* of the jobs that count */
    uint64_t allowance, spent;
} Budget;

typedef struct Plan {
    TrpRegistry *registry;
    bool after_check; /* see trp_scene_bake */
    TRP_ARRAY(Job) jobs;
    TrpMap job_of; /* by class number */
    TRP_ARRAY(uint32_t) order;
    TRP_ARRAY(Use) uses;
    bool failed;
    bool is_check; /* it goes on past errors, to report all that it can */

    uint32_t measuring; /* a job, or NO_JOB */
    uint32_t turn;      /* the next to bake */
    Budget all, chains;
    TrpBake *bake; /* room for one, or NULL */
    bool is_baking;
    TrpBaked *scene; /* the outcome */
} Plan;

static const TrpAllocator *allocator_of(const Plan *plan) {
    return &plan->registry->allocator;
}

static bool start_job(Plan *plan, TrpDefined *defined, uint32_t waiting) {
    TrpClass *cls = defined->cls;
    /* A prefab's root comes with its base, all but its own variables. */
    Job job = {defined, cls, .waiting = waiting,
               .size = cls ? (Size){0, cls->layout.size - cls->parent->layout.size} : (Size){1, 0}};
    return (trp_list_push(allocator_of(plan), &plan->jobs, job) &&
            trp_list_reserve(allocator_of(plan), &plan->order, plan->jobs.count) &&
            (!cls || trp_map_set_number(allocator_of(plan), &plan->job_of, cls->number,
                                        plan->jobs.count - 1))) ||
           trp_out_of_memory(&plan->registry->log);
}

/* NULL while the job is at its root. */
static const TrpTreeItem *item_of(const Job *job) {
    return job->at ? &job->defined->definition.tree.items[job->at - 1] : NULL;
}

static TrpLocation location_of(const Job *job) {
    return job->at ? item_of(job)->location : job->defined->definition.location;
}

/* The class whose contents the job's current item brings in, or NULL. */
static const TrpClass *class_needed(const Plan *plan, const Job *job) {
    const TrpTreeItem *item = item_of(job);
    if (!item) {
        return job->cls ? job->cls->parent : NULL;
    }
    if (job->at + LOOK_AHEAD < job->defined->definition.tree.count) {
        trp_prefetch(item[LOOK_AHEAD].class_name);
    }
    const TrpClass *cls =
        trp_item_declares(item) ? trp_class_find(plan->registry, item->class_name) : NULL;
    return cls && !cls->is_interface ? cls : NULL;
}

/* The items of arrays in these values. It recurses no deeper than TRP_MAX_LITERAL_DEPTH. */
static uint64_t count_items(const TrpLiteral *values, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += !values[i].name;
        total +=
            values[i].items.count ? count_items(values[i].items.items, values[i].items.count) : 0;
    }
    return total;
}

static uint64_t count_own_items(const Job *job) {
    const TrpDefinition *definition = &job->defined->definition;
    if (job->at) {
        return count_items(item_of(job)->values.items, item_of(job)->values.count);
    }
    uint64_t total = count_items(definition->values.items, definition->values.count);
    TRP_EACH_ITEM (variable, definition->variables) {
        total += count_items(variable->value.items.items, variable->value.items.count);
    }
    return total;
}

static void report_loop(const Plan *plan, uint32_t first, uint32_t last) {
    TrpBuffer loop = {.allocator = *allocator_of(plan)};
    const Job *jobs = plan->jobs.items;
    for (uint32_t i = first; i <= last; i++) {
        if (!jobs[i].is_measured) {
            trp_buffer_format(&loop, "%s %s ", jobs[i].cls->name,
                              jobs[i].at ? "contains" : "extends");
        }
    }
    (void)trp_error(&plan->registry->log, TRP_CYCLE, location_of(&jobs[last]),
                    "a prefab cannot contain itself: %s%s", trp_buffer_text(&loop),
                    jobs[first].cls->name);
    trp_buffer_free(&loop);
}

static void grow(const Plan *plan, Job *job, Size by) {
    const TrpTreeReader *reader = job->defined->tree_reader;
    uint64_t uses = reader && job->at ? reader->uses[job->at - 1] : 1;
    job->size.nodes += by.nodes * uses;
    job->size.bytes += by.bytes * uses + BYTES_AN_ITEM * count_own_items(job);
    job->has_edits |= reader ? reader->has_edits : job->at && !trp_item_declares(item_of(job));
    if (job->size.nodes > TRP_MAX_OBJECTS || job->size.bytes > most_bytes) {
        job->failed = true;
        (void)trp_error(&plan->registry->log, TRP_LIMIT_EXCEEDED, location_of(job),
                        "with all that it nests, this file is past the limit of %d objects or "
                        "16 GiB",
                        TRP_MAX_OBJECTS);
    }
}

/* Adds what the job's current item brings in. Gives a prefab to measure first, if need be. */
static TrpDefined *measure_item(Plan *plan, uint32_t index) {
    Job *job = &plan->jobs.items[index];
    const TrpClass *cls = class_needed(plan, job);
    const TrpMapEntry *entry = cls ? trp_map_find(&plan->job_of, cls->number) : NULL;
    if (!cls) {
        grow(plan, job, (Size){job->at && trp_item_declares(item_of(job)), 0});
    } else if (entry && !plan->jobs.items[entry->number].is_measured) {
        report_loop(plan, (uint32_t)entry->number, index);
        job->failed = true;
    } else if (entry) {
        Job *needed = &plan->jobs.items[entry->number];
        Use use = {index, (uint32_t)entry->number, needed->latest_user};
        job->failed = needed->failed || !(trp_list_push(allocator_of(plan), &plan->uses, use) ||
                                          trp_out_of_memory(&plan->registry->log));
        needed->latest_user = job->failed ? needed->latest_user : plan->uses.count;
        job->height = needed->height < job->height ? job->height : needed->height + 1;
        grow(plan, job, needed->failed ? (Size){0} : needed->size);
    } else if (!cls->baked && cls->defined) {
        job->failed = plan->after_check && cls->defined->failed_check;
        return job->failed ? NULL : cls->defined;
    } else {
        const TrpBaked *baked = trp_class_baked(cls);
        job->failed = !baked;
        grow(plan, job, baked ? (Size){baked->nodes.count, baked->arena.total} : (Size){0});
    }
    return NULL;
}

static bool start_measuring(Plan *plan, TrpDefined *defined) {
    plan->measuring = plan->jobs.count;
    return start_job(plan, defined, NO_JOB);
}

/* Depth first, adding each job to the order once all that it needs is there. */
static TrpStep measure_step(Plan *plan) {
    for (uint32_t work = 0; plan->measuring != NO_JOB && work < TRP_STEP_SIZE; work++) {
        uint32_t index = plan->measuring;
        TrpDefined *needed = measure_item(plan, index);
        Job *job = &plan->jobs.items[index];
        if (needed) {
            plan->measuring = plan->jobs.count;
            if (!start_job(plan, needed, index)) {
                return TRP_STEP_FAILED;
            }
        } else if (job->failed || job->at++ == job->defined->definition.tree.count) {
            plan->failed |= job->failed;
            job->is_measured = true;
            job->turn = plan->order.count;
            plan->order.items[plan->order.count++] = index;
            plan->measuring = job->waiting;
        }
    }
    return plan->measuring == NO_JOB ? TRP_STEP_DONE : TRP_STEP_MORE;
}

static bool measure(Plan *plan, TrpDefined *defined) {
    TrpStep step = start_measuring(plan, defined) ? TRP_STEP_MORE : TRP_STEP_FAILED;
    while (step == TRP_STEP_MORE) {
        step = measure_step(plan);
    }
    return step == TRP_STEP_DONE;
}

static bool ask_systems(const TrpClass *cls, TrpLocation location) {
    bool sound = true;
    for (const TrpSystem *each = NULL; (each = trp_system_next(cls->kind.registry, each));) {
        sound &= !each->check || each->check(cls, location);
    }
    return sound;
}

static bool has_replicated_subclass(const TrpClass *cls) {
    const TrpClass *each = NULL;
    while ((each = trp_class_next(cls->kind.registry, cls, each)) && !each->settings.replicated) {
    }
    return each != NULL;
}

/* A component's variables go with its actor, and a scene is always shared. */
static void warn_of_unsent_variables(const TrpClass *cls) {
    if (!cls->defined || cls->defined->base_is_unknown || cls->settings.replicated ||
        trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent)) ||
        trp_fits_(&cls->kind, TRP_TARGET_(TrpScene))) {
        return;
    }
    TRP_EACH_ITEM (variable, cls->defined->definition.variables) {
        if (!variable->replicated) {
            continue;
        }
        if (cls->is_actor && has_replicated_subclass(cls)) {
            return;
        }
        trp_warning(&cls->kind.registry->log, TRP_BAD_DECLARATION, variable->location,
                    "'%s' is replicated, but %s is %s, so no client gets it; %s", variable->name,
                    cls->name, cls->is_actor ? "not" : "neither an actor nor a component",
                    cls->is_actor ? "mark the prefab as replicated too" : "remove the mark");
    }
}

bool trp_check_tree(const TrpBaked *baked, TrpLocation location) {
    if (baked->cls) {
        warn_of_unsent_variables(baked->cls);
    }
    return trp_check_id_claims(baked, location) && trp_baked_check_outlines(baked, location) &&
           trp_baked_check_features(baked, location) &&
           (!baked->cls || ask_systems(baked->cls, location));
}

static bool check_prefab(const TrpDefined *defined) {
    return trp_check_tree(defined->cls->baked, defined->definition.location);
}

/* Before a job's turn. What is let go is baked again if it is ever wanted. */
static void let_go_of_spares(Plan *plan, const Job *next, Budget *budget) {
    for (uint32_t turn = 0; budget->spent > budget->allowance && turn < next->turn; turn++) {
        const Job *job = &plan->jobs.items[plan->order.items[turn]];
        if (job->cls->baked && !job->cls->is_bake_shared && job->last_use &&
            job->last_use < next->turn && job->height >= budget->least_height) {
            plan->failed |= !trp_drop_spare_bake(job->cls);
        }
    }
    budget->spent = budget->spent > budget->allowance ? 0 : budget->spent;
    budget->spent += next->height >= budget->least_height ? next->size.nodes : 0;
}

static void start_baking(Plan *plan) {
    Job *jobs = plan->jobs.items;
    TRP_EACH_ITEM (use, plan->uses) {
        uint32_t turn = jobs[use->user].turn;
        jobs[use->used].last_use =
            turn > jobs[use->used].last_use ? turn : jobs[use->used].last_use;
    }
    plan->all = (Budget){0, MOST_NODES_KEPT, 0};
    plan->chains = (Budget){LONG_CHAIN, MOST_KEPT_OF_CHAINS, 0};
}

/* A check spends nothing on large prefabs once it has failed. */
static bool begin_job(Plan *plan, const Job *job) {
    enum { SMALL = 50000 };
    TrpDefined *defined = job->defined;
    if (job->cls) {
        let_go_of_spares(plan, job, &plan->all);
        let_go_of_spares(plan, job, &plan->chains);
    }
    if (job->failed || (plan->failed && job->size.nodes > SMALL) ||
        (job->cls && !(defined->compiled = defined->compiled || trp_prefab_compile(defined)))) {
        return false;
    }
    if (job->cls && job->cls->baked) {
        return true;
    }
    plan->bake = plan->bake ? plan->bake : trp_new(allocator_of(plan), TrpBake);
    plan->is_baking = plan->bake != NULL;
    return plan->bake ? trp_bake_begin(plan->bake, plan->registry, defined,
                                       (uint32_t)job->size.nodes, job->has_edits)
                      : trp_out_of_memory(&plan->registry->log);
}

static TrpBaked *end_bake(Plan *plan) {
    TrpBaked *baked = plan->is_baking ? trp_bake_end(plan->bake) : NULL;
    plan->is_baking = false;
    return baked;
}

/* Between two steps, a spawn may have baked the same class. */
static TrpStep job_step(Plan *plan, const Job *job) {
    if (!plan->is_baking && !begin_job(plan, job)) {
        end_bake(plan);
        return TRP_STEP_FAILED;
    }
    if (job->cls && job->cls->baked) {
        end_bake(plan);
        return TRP_STEP_DONE;
    }
    if (trp_bake_step(plan->bake) == TRP_STEP_MORE) {
        return TRP_STEP_MORE;
    }
    TrpBaked *baked = end_bake(plan);
    plan->scene = job->cls ? NULL : baked;
    return baked ? TRP_STEP_DONE : TRP_STEP_FAILED;
}

static TrpStep bake_step(Plan *plan) {
    if (plan->turn == plan->order.count || (plan->failed && !plan->is_check)) {
        return plan->failed ? TRP_STEP_FAILED : TRP_STEP_DONE;
    }
    Job *jobs = plan->jobs.items, *job = &jobs[plan->order.items[plan->turn]];
    TrpStep step = job_step(plan, job);
    if (step != TRP_STEP_MORE) {
        job->failed = step == TRP_STEP_FAILED;
        plan->failed |= job->failed || (plan->is_check && !check_prefab(job->defined));
        for (uint32_t use = job->latest_user; job->failed && use;
             use = plan->uses.items[use - 1].earlier) {
            jobs[plan->uses.items[use - 1].user].failed = true;
        }
        plan->turn++;
    }
    return TRP_STEP_MORE;
}

static bool bake_planned(Plan *plan) {
    start_baking(plan);
    while (bake_step(plan) == TRP_STEP_MORE) {
    }
    return !plan->failed;
}

static void free_plan(Plan *plan) {
    end_bake(plan);
    trp_delete(allocator_of(plan), plan->bake);
    trp_list_free(allocator_of(plan), &plan->jobs);
    trp_list_free(allocator_of(plan), &plan->order);
    trp_list_free(allocator_of(plan), &plan->uses);
    trp_map_free(allocator_of(plan), &plan->job_of);
}

bool trp_prefab_bake(TrpClass *cls) {
    Plan plan = {.registry = cls->kind.registry};
    uint32_t offers;
    trp_offers_limit(plan.registry, &offers);
    bool done = measure(&plan, cls->defined) && bake_planned(&plan);
    trp_offers_end_limit(plan.registry, &offers);
    free_plan(&plan);
    return done;
}

bool trp_prefabs_bake_all(TrpRegistry *registry, const TrpDefinedList *list) {
    Plan plan = {.registry = registry, .is_check = true};
    bool measured = true, sound = true;
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    TRP_EACH_ITEM (each, *list) {
        const TrpClass *cls = (*each)->cls;
        if (cls->is_interface || trp_map_find(&plan.job_of, cls->number)) {
            continue;
        }
        if (cls->baked) {
            sound &= check_prefab(*each);
        } else {
            measured = measured && measure(&plan, *each);
        }
    }
    sound &= measured && bake_planned(&plan);
    TRP_EACH_ITEM (job, plan.jobs) {
        job->defined->failed_check = job->failed;
    }
    trp_offers_end_limit(registry, &offers);
    free_plan(&plan);
    return sound;
}

/* ---- Scenes ---- */

struct TrpSceneBake {
    Plan plan;
    uint32_t offers;
    uint64_t nodes, baked_nodes; /* of every job, and of those that are done */
};

TrpSceneBake *trp_scene_bake_begin(TrpRegistry *registry, TrpDefined *scene, bool after_check) {
    TrpSceneBake *bake = trp_new(&registry->allocator, TrpSceneBake);
    if (!bake) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    *bake = (TrpSceneBake){{.registry = registry, .after_check = after_check},
                           .offers = TRP_MOST_OFFERS};
    if (!start_measuring(&bake->plan, scene)) {
        trp_scene_bake_end(bake);
        return NULL;
    }
    return bake;
}

static TrpStep scene_step(TrpSceneBake *bake, float *progress) {
    Plan *plan = &bake->plan;
    if (plan->measuring != NO_JOB) {
        TrpStep step = measure_step(plan);
        if (step == TRP_STEP_DONE) {
            start_baking(plan);
            TRP_EACH_ITEM (job, plan->jobs) {
                bake->nodes += job->size.nodes;
            }
        }
        return step == TRP_STEP_FAILED ? step : TRP_STEP_MORE;
    }
    uint32_t turn = plan->turn;
    TrpStep step = bake_step(plan);
    if (step == TRP_STEP_MORE) {
        uint64_t nodes = plan->jobs.items[plan->order.items[turn]].size.nodes;
        bake->baked_nodes += plan->turn > turn ? nodes : 0;
        float part = plan->is_baking ? trp_bake_progress(plan->bake) * (float)nodes : 0;
        *progress = ((float)bake->baked_nodes + part) / (float)bake->nodes;
    }
    return step;
}

/* A class of a pack that cannot be declared has said why, and must not pass for an unknown one. */
static uint32_t late_failures(const TrpRegistry *registry) {
    return registry->late ? registry->late->failures : 0;
}

TrpStep trp_scene_bake_step(TrpSceneBake *bake, float *progress) {
    TrpRegistry *registry = bake->plan.registry;
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    offers = bake->offers; /* one limit for all the steps */
    uint32_t failures = late_failures(registry);
    TrpStep step = scene_step(bake, progress);
    bake->plan.failed |= step == TRP_STEP_FAILED || failures != late_failures(registry);
    bake->offers = offers;
    trp_offers_end_limit(registry, &offers);
    return bake->plan.failed ? TRP_STEP_FAILED : step;
}

TrpBaked *trp_scene_bake_end(TrpSceneBake *bake) {
    TrpRegistry *registry = bake->plan.registry;
    TrpBaked *baked = bake->plan.scene;
    trp_registry_lock(registry);
    free_plan(&bake->plan);
    trp_registry_unlock(registry);
    if (bake->plan.failed) {
        trp_baked_release(baked);
        baked = NULL;
    }
    trp_delete(&registry->allocator, bake);
    return baked;
}

TrpBaked *trp_scene_bake(TrpRegistry *registry, TrpDefined *scene, bool after_check) {
    TrpSceneBake *bake = trp_scene_bake_begin(registry, scene, after_check);
    for (float progress; bake && trp_scene_bake_step(bake, &progress) == TRP_STEP_MORE;) {
    }
    return bake ? trp_scene_bake_end(bake) : NULL;
}
