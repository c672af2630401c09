/* Baking what a class or a scene needs, in order. Loops, and what would expand past the limits, are
 * found from the definitions alone, before anything is allocated for them. */
#include "base/large.h"
#include "collision/check.h"
#include "gameplay/feature.h"
#include "prefab/prefab.h"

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
    bool is_measured, failed;
} Job;

typedef struct Use {
    uint32_t user, used;
    uint32_t earlier; /* of the same job, plus one; or 0 */
} Use;

#define NO_JOB UINT32_MAX

typedef struct Plan {
    TrpRegistry *registry;
    bool after_check; /* see trp_scene_bake */
    TRP_ARRAY(Job) jobs;
    TrpMap job_of; /* by class number */
    TRP_ARRAY(uint32_t) order;
    TRP_ARRAY(Use) uses;
    bool failed;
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
    job->size.nodes += by.nodes;
    job->size.bytes += by.bytes + BYTES_AN_ITEM * count_own_items(job);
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

/* Depth first, adding each job to the order once all that it needs is there. */
static bool measure(Plan *plan, TrpDefined *defined) {
    uint32_t index = plan->jobs.count;
    if (!start_job(plan, defined, NO_JOB)) {
        return false;
    }
    while (index != NO_JOB) {
        TrpDefined *needed = measure_item(plan, index);
        Job *job = &plan->jobs.items[index];
        if (needed) {
            if (!start_job(plan, needed, index)) {
                return false;
            }
            index = plan->jobs.count - 1;
            continue;
        }
        if (job->failed || job->at++ == job->defined->definition.tree.count) {
            plan->failed |= job->failed;
            job->is_measured = true;
            job->turn = plan->order.count;
            plan->order.items[plan->order.count++] = index;
            index = job->waiting;
        }
    }
    return true;
}

static bool bake_prefab(const Plan *plan, const Job *job) {
    TrpDefined *defined = job->defined;
    defined->compiled = defined->compiled || trp_prefab_compile(defined);
    return defined->compiled && (job->cls->baked || trp_bake_definition(plan->registry, defined,
                                                                        (uint32_t)job->size.nodes));
}

static bool ask_systems(const TrpClass *cls, TrpLocation location) {
    bool sound = true;
    for (const TrpSystem *each = NULL; (each = trp_system_next(cls->kind.registry, each));) {
        sound &= !each->check || each->check(cls, location);
    }
    return sound;
}

bool trp_check_tree(const TrpBaked *baked, TrpLocation location) {
    return trp_baked_check_outlines(baked, location) && trp_baked_check_features(baked, location) &&
           (!baked->cls || ask_systems(baked->cls, location));
}

static bool check_prefab(const TrpDefined *defined) {
    return trp_check_tree(defined->cls->baked, defined->definition.location);
}

typedef struct Budget {
    uint32_t least_height; /* of the jobs that count */
    uint64_t allowance, spent;
} Budget;

/* Before a job's turn. What is let go is baked again if it is ever wanted. */
static void let_go_of_spares(Plan *plan, const Job *next, Budget *budget) {
    for (uint32_t turn = 0; budget->spent > budget->allowance && turn < next->turn; turn++) {
        const Job *job = &plan->jobs.items[plan->order.items[turn]];
        if (job->cls->baked && job->last_use && job->last_use < next->turn &&
            job->height >= budget->least_height) {
            plan->failed |= !trp_drop_spare_bake(job->cls);
        }
    }
    budget->spent = budget->spent > budget->allowance ? 0 : budget->spent;
    budget->spent += next->height >= budget->least_height ? next->size.nodes : 0;
}

/* Bakes the plan's prefabs. A check goes on past errors, to report all that it can, but spends
 * nothing on large prefabs once it has failed. */
static bool bake_planned(Plan *plan, bool checking) {
    enum { SMALL = 50000 };
    Job *jobs = plan->jobs.items;
    TRP_EACH_ITEM (use, plan->uses) {
        uint32_t turn = jobs[use->user].turn;
        jobs[use->used].last_use =
            turn > jobs[use->used].last_use ? turn : jobs[use->used].last_use;
    }
    Budget all = {0, MOST_NODES_KEPT, 0}, chains = {LONG_CHAIN, MOST_KEPT_OF_CHAINS, 0};
    for (uint32_t turn = 0; turn < plan->order.count && (checking || !plan->failed); turn++) {
        Job *job = &jobs[plan->order.items[turn]];
        if (!job->cls) {
            continue;
        }
        let_go_of_spares(plan, job, &all);
        let_go_of_spares(plan, job, &chains);
        job->failed =
            job->failed || (plan->failed && job->size.nodes > SMALL) || !bake_prefab(plan, job);
        plan->failed |= job->failed || (checking && !check_prefab(job->defined));
        for (uint32_t use = job->latest_user; job->failed && use;
             use = plan->uses.items[use - 1].earlier) {
            jobs[plan->uses.items[use - 1].user].failed = true;
        }
    }
    return !plan->failed;
}

static void free_plan(Plan *plan) {
    trp_list_free(allocator_of(plan), &plan->jobs);
    trp_list_free(allocator_of(plan), &plan->order);
    trp_list_free(allocator_of(plan), &plan->uses);
    trp_map_free(allocator_of(plan), &plan->job_of);
}

bool trp_prefab_bake(TrpClass *cls) {
    Plan plan = {.registry = cls->kind.registry};
    uint32_t offers;
    trp_offers_limit(plan.registry, &offers);
    bool done = measure(&plan, cls->defined) && bake_planned(&plan, false);
    trp_offers_end_limit(plan.registry, &offers);
    free_plan(&plan);
    return done;
}

bool trp_prefabs_bake_all(TrpRegistry *registry, const TrpDefinedList *list) {
    Plan plan = {.registry = registry};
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
    sound &= measured && bake_planned(&plan, true);
    TRP_EACH_ITEM (job, plan.jobs) {
        job->defined->failed_check = job->failed;
    }
    trp_offers_end_limit(registry, &offers);
    free_plan(&plan);
    return sound;
}

TrpBaked *trp_scene_bake(TrpRegistry *registry, TrpDefined *scene, bool after_check) {
    Plan plan = {.registry = registry, .after_check = after_check};
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    bool ready = measure(&plan, scene) && bake_planned(&plan, false);
    uint32_t nodes = ready ? (uint32_t)plan.jobs.items[0].size.nodes : 0;
    free_plan(&plan);
    TrpBaked *baked = ready ? trp_bake_definition(registry, scene, nodes) : NULL;
    trp_offers_end_limit(registry, &offers);
    return baked;
}
