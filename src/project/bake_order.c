/* Baking what a document needs, in order. Loops, and what would expand past the limits, are found
 * from the documents alone, before anything is allocated for them. */
#include "project/feature_file.h"
#include "project/graph_file.h"
#include "project/markup.h"
#include "project/tree_walk.h"

static const uint64_t most_bytes = (uint64_t)16 << 30;

/* A chain of prefabs, each inside the next, would otherwise keep a square of its length. The links
 * of a long one are let go sooner than other prefabs, which a game may well spawn. */
enum { MOST_NODES_KEPT = 1 << 20, MOST_KEPT_OF_CHAINS = 1 << 15, LONG_CHAIN = 16 };
enum { BYTES_AN_ITEM = 16 };

typedef struct Size {
    uint64_t nodes, bytes;
} Size;

typedef struct Job {
    const TrpDocument *document;
    TrpProjectFile *file;    /* NULL for a scene */
    const TrpElement *at;    /* how far measuring has come; NULL when it is done */
    uint32_t waiting;        /* the job that needs this one, while it is measured; or NO_JOB */
    uint32_t turn, last_use; /* in the order of baking: its own, and that of its last user */
    uint32_t latest_user;    /* the last of its uses, plus one; or 0 */
    uint32_t height;         /* the longest chain of jobs that it waits for */
    uint32_t declared;
    Size size;
    bool failed;
} Job;

typedef struct Use {
    uint32_t user, used;
    uint32_t earlier; /* of the same job, plus one; or 0 */
} Use;

#define NO_JOB UINT32_MAX

typedef struct Plan {
    TrpProject *project;
    TRP_ARRAY(Job) jobs;
    TrpMap job_of; /* by class number */
    TRP_ARRAY(uint32_t) order;
    TRP_ARRAY(Use) uses;
    bool failed;
} Plan;

static const TrpAllocator *allocator_of(const Plan *plan) {
    return &plan->project->registry->allocator;
}

static bool start_job(Plan *plan, const TrpDocument *document, TrpProjectFile *file,
                      uint32_t waiting) {
    Job job = {
        .document = document, .file = file, .at = trp_document_root(document), .waiting = waiting};
    /* A prefab's root comes with its base, all but its own variables. */
    job.size =
        file ? (Size){0, file->cls->layout.size - file->cls->parent->layout.size} : (Size){1, 0};
    return (trp_list_push(allocator_of(plan), &plan->jobs, job) &&
            trp_list_reserve(allocator_of(plan), &plan->order, plan->jobs.count) &&
            (!file || trp_map_set_number(allocator_of(plan), &plan->job_of, file->cls->number,
                                         plan->jobs.count - 1))) ||
           trp_out_of_memory(&plan->project->registry->log);
}

/* The class whose contents an element brings in, or NULL. */
static const TrpClass *class_needed(const Plan *plan, const Job *job, const TrpElement *element) {
    if (element->kind == TRP_XML_PREFAB) {
        return job->file ? job->file->cls->parent : NULL;
    }
    const TrpClass *cls =
        trp_declares_node(element)
            ? trp_class_find(plan->project->registry, trp_element_get(element, "class"))
            : NULL;
    return cls && !cls->is_interface ? cls : NULL;
}

static void report_loop(const Plan *plan, uint32_t first, uint32_t last) {
    TrpBuffer loop = {.allocator = *allocator_of(plan)};
    const Job *jobs = plan->jobs.items;
    for (uint32_t i = first; i <= last; i++) {
        if (jobs[i].at) {
            trp_buffer_format(&loop, "%s %s ", jobs[i].file->cls->name,
                              jobs[i].at->kind == TRP_XML_PREFAB ? "extends" : "contains");
        }
    }
    (void)trp_error_at(jobs[last].document, jobs[last].at, TRP_CYCLE,
                       "a prefab cannot contain itself: %s%s", trp_buffer_text(&loop),
                       jobs[first].file->cls->name);
    trp_buffer_free(&loop);
}

static void grow(Job *job, Size by) {
    job->size.nodes += by.nodes;
    job->size.bytes += by.bytes;
    if (job->size.nodes > TRP_MAX_OBJECTS || job->size.bytes > most_bytes) {
        job->failed = true;
        (void)trp_error_at(job->document, job->at, TRP_LIMIT_EXCEEDED,
                           "with all that it nests, this file is past the limit of %d objects or "
                           "16 GiB",
                           TRP_MAX_OBJECTS);
    }
}

/* Adds what the job's current element brings in. Gives a prefab to measure first, if need be. */
static TrpProjectFile *measure_element(Plan *plan, uint32_t index) {
    Job *job = &plan->jobs.items[index];
    const TrpClass *cls = class_needed(plan, job, job->at);
    const TrpMapEntry *entry = cls ? trp_map_find(&plan->job_of, cls->number) : NULL;
    if (!cls) {
        grow(job,
             (Size){trp_declares_node(job->at), job->at->kind == TRP_XML_ITEM ? BYTES_AN_ITEM : 0});
    } else if (entry && plan->jobs.items[entry->number].at) {
        report_loop(plan, (uint32_t)entry->number, index);
        job->failed = true;
    } else if (entry) {
        Job *needed = &plan->jobs.items[entry->number];
        Use use = {index, (uint32_t)entry->number, needed->latest_user};
        job->failed = needed->failed || !(trp_list_push(allocator_of(plan), &plan->uses, use) ||
                                          trp_out_of_memory(&job->document->options.log));
        needed->latest_user = job->failed ? needed->latest_user : plan->uses.count;
        job->height = needed->height < job->height ? job->height : needed->height + 1;
        grow(job, needed->failed ? (Size){0} : needed->size);
    } else if (!cls->baked && cls->source) {
        TrpProjectFile *file = cls->source;
        job->failed = plan->project->is_checking_scenes && file->failed_check;
        return job->failed ? NULL : file;
    } else {
        const TrpBaked *baked = trp_class_baked(cls);
        job->failed = !baked;
        grow(job, baked ? (Size){baked->nodes.count, baked->arena.total} : (Size){0});
    }
    return NULL;
}

/* Depth first, adding each job to the order once all that it needs is there. */
static bool measure(Plan *plan, const TrpDocument *document, TrpProjectFile *file) {
    uint32_t index = plan->jobs.count;
    if (!start_job(plan, document, file, NO_JOB)) {
        return false;
    }
    while (index != NO_JOB) {
        TrpProjectFile *needed = measure_element(plan, index);
        Job *job = &plan->jobs.items[index];
        if (needed) {
            if (!start_job(plan, needed->document, needed, index)) {
                return false;
            }
            index = plan->jobs.count - 1;
            continue;
        }
        const TrpElement *root = trp_document_root(job->document);
        trp_element_look_ahead(job->at);
        job->declared += trp_declares_node(job->at);
        bool is_foreign = job->at->kind == TRP_XML_OTHER || job->at->kind == TRP_XML_GRAPH;
        job->at = is_foreign ? trp_element_after(job->at, root) : trp_element_walk(job->at, root);
        if (job->failed || !job->at) {
            plan->failed |= job->failed;
            job->at = NULL;
            job->turn = plan->order.count;
            plan->order.items[plan->order.count++] = index;
            index = job->waiting;
        }
    }
    return true;
}

static TrpNodeCounts counts_of(const Job *job) {
    return (TrpNodeCounts){(uint32_t)job->size.nodes, job->declared};
}

static bool bake_prefab(TrpProject *project, TrpProjectFile *file, TrpNodeCounts counts) {
    file->compiled = file->compiled || trp_prefab_compile_graph(file);
    return file->compiled &&
           (file->cls->baked || trp_bake_document(project, file->document, file->cls, counts));
}

typedef struct Budget {
    uint32_t least_height; /* of the jobs that count */
    uint64_t allowance, spent;
} Budget;

/* Before a job's turn. What is let go is baked again if it is ever wanted. */
static void let_go_of_spares(const Plan *plan, const Job *next, Budget *budget) {
    for (uint32_t turn = 0; budget->spent > budget->allowance && turn < next->turn; turn++) {
        const Job *job = &plan->jobs.items[plan->order.items[turn]];
        if (job->file->cls->baked && job->last_use && job->last_use < next->turn &&
            job->height >= budget->least_height) {
            plan->project->registry->release_baked(job->file->cls);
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
        if (!job->file) {
            continue;
        }
        let_go_of_spares(plan, job, &all);
        let_go_of_spares(plan, job, &chains);
        job->failed = job->failed || (plan->failed && job->size.nodes > SMALL) ||
                      !bake_prefab(plan->project, job->file, counts_of(job));
        plan->failed |=
            job->failed || (checking && !trp_check_baked(job->file->cls->baked, job->document));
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

static bool bake_needs(TrpProject *project, const TrpDocument *document, TrpProjectFile *file,
                       TrpNodeCounts *counts) {
    Plan plan = {.project = project};
    uint32_t offers;
    trp_offers_limit(project->registry, &offers);
    bool done = measure(&plan, document, file) && bake_planned(&plan, false);
    *counts = done ? counts_of(plan.jobs.items) : (TrpNodeCounts){0};
    trp_offers_end_limit(project->registry, &offers);
    free_plan(&plan);
    return done;
}

bool trp_project_bake(void *user, TrpClass *cls) {
    TrpProjectFile *file = cls->source;
    return bake_needs(user, file->document, file, &(TrpNodeCounts){0});
}

bool trp_project_bake_all(TrpProject *project) {
    Plan plan = {.project = project};
    bool measured = true, sound = true;
    uint32_t offers;
    trp_offers_limit(project->registry, &offers);
    TRP_EACH_ITEM (each, project->files) {
        TrpProjectFile *file = *each;
        if (!trp_class_is_prefab(file->cls) || trp_map_find(&plan.job_of, file->cls->number)) {
            continue;
        }
        if (file->cls->baked) {
            sound &= trp_check_baked(file->cls->baked, file->document);
        } else {
            measured = measured && measure(&plan, file->document, file);
        }
    }
    sound &= measured && bake_planned(&plan, true);
    TRP_EACH_ITEM (job, plan.jobs) {
        job->file->failed_check = job->failed;
    }
    trp_offers_end_limit(project->registry, &offers);
    free_plan(&plan);
    return sound;
}

static void free_document(void *document) {
    trp_document_free(document);
}

TrpBaked *trp_project_bake_scene(TrpProject *project, TrpDocument *document) {
    uint32_t offers;
    trp_offers_limit(project->registry, &offers);
    TrpNodeCounts counts;
    TrpBaked *baked = document && trp_expect_root(document, TRP_XML_SCENE, "scene") &&
                              bake_needs(project, document, NULL, &counts)
                          ? trp_bake_document(project, document, NULL, counts)
                          : NULL;
    trp_offers_end_limit(project->registry, &offers);
    if (!baked) {
        trp_document_free(document);
        return NULL;
    }
    baked->document = document;
    baked->release_document = free_document;
    return baked;
}
