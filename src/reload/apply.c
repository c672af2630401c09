/* Applying a reload: giving the project its new files, as a renewal. */
#include "prefab/renewal.h"
#include "project/markup.h"
#include "reload/reload.h"

typedef struct Apply {
    TrpRenewal renewal;
    TrpReload *reload;
    TrpProject *project;
    TrpRegistry *registry;
    TrpProjectFiles former_files;
    TrpMap documents; /* of the new files */
} Apply;

static const char *declared_name(const TrpDocument *document) {
    return document ? trp_element_get(trp_document_root(document), "name") : NULL;
}

/* Notes the name that a changed file declares, and its former ones. */
static bool declare_anew(TrpRegistry *registry, TrpNames *names, const TrpDocument *document) {
    const char *name = declared_name(document);
    if (!name) {
        return true;
    }
    const char *was = trp_element_get(trp_document_root(document), "was"), *word = was;
    bool done = trp_names_add(names, name, strlen(name)) != NULL;
    for (size_t length; done && (length = trp_next_word(&word)) != 0; word += length) {
        done = trp_names_add(names, word, length) != NULL;
    }
    TrpElementKind kind = trp_document_root(document)->kind;
    return done ? kind == TRP_XML_STRUCT || kind == TRP_XML_ENUM ||
                      trp_redeclare_rename(registry, name, was)
                : trp_out_of_memory(&registry->log);
}

static bool list_file(Apply *apply, TrpProjectFile file) {
    const TrpAllocator *allocator = &apply->registry->allocator;
    TrpProjectFile *kept =
        trp_until_reload(apply->registry, 1, sizeof file, _Alignof(TrpProjectFile));
    return kept &&
           ((trp_list_push(allocator, &apply->project->files, memcpy(kept, &file, sizeof file)) &&
             (!file.document ||
              trp_map_add(allocator, &apply->documents, trp_pointer_key(file.document)))) ||
            trp_out_of_memory(&apply->registry->log));
}

static bool is_listed(const Apply *apply, const TrpDocument *document) {
    return trp_map_find(&apply->documents, trp_pointer_key(document)) != NULL;
}

/* Objects and class references may outlive the file of a class or a type, so its last version stays
 * declared. */
static bool list_files(Apply *apply) {
    TrpNames anew = {.arena.allocator = apply->registry->allocator};
    bool done = true;
    TRP_EACH_ITEM (file, apply->reload->files) {
        done = done &&
               list_file(apply, (TrpProjectFile){.path = file->path,
                                                 .document = file->document,
                                                 .is_on_disk = file->is_on_disk}) &&
               (!file->is_new || declare_anew(apply->registry, &anew, file->document));
    }
    TRP_EACH_ITEM (each, apply->former_files) {
        const TrpProjectFile *file = *each;
        const char *name = declared_name(file->document);
        if (done && file->defined && !is_listed(apply, file->document) &&
            !trp_names_find(&anew, name, strlen(name))) {
            if (!file->is_left_over) {
                trp_warning_at(
                    file->document, trp_document_root(file->document), TRP_UNKNOWN_CLASS,
                    "no file declares %s any more; it stays as it was until the game restarts",
                    name);
            }
            done = list_file(
                apply,
                (TrpProjectFile){.path = "", .document = file->document, .is_left_over = true});
        }
    }
    trp_names_free(&anew);
    return done;
}

static bool prepare(TrpRenewal *renewal) {
    Apply *apply = (Apply *)renewal;
    apply->project->files = (TrpProjectFiles){0};
    return list_files(apply);
}

static bool declare(TrpRenewal *renewal, TrpDefinedList *list) {
    return trp_project_declare(((Apply *)renewal)->project, 0, NULL, list);
}

/* So that a broken prefab is reported now, and not at its next spawn. */
static bool check(TrpRenewal *renewal) {
    bool done = true;
    TRP_EACH_ITEM (each, ((Apply *)renewal)->reload->files) {
        const TrpClass *cls = done && each->is_new
                                  ? trp_class_find(renewal->registry, declared_name(each->document))
                                  : NULL;
        done = done && (!trp_class_is_prefab(cls) || trp_class_baked(cls));
    }
    return done;
}

static bool bake_scene(TrpRenewal *renewal, const TrpBaked *former, TrpBaked **baked) {
    TrpMap *changed = &((Apply *)renewal)->reload->scenes;
    TrpDocument *document = trp_map_pointer(changed, trp_pointer_key(former));
    trp_map_remove(changed, trp_pointer_key(former));
    return !document || (*baked = trp_project_bake_successor(former, document)) != NULL;
}

/* Frees the documents that only the former files had. */
static void keep(TrpRenewal *renewal) {
    Apply *apply = (Apply *)renewal;
    TRP_EACH_ITEM (file, apply->reload->files) {
        file->is_new = false;
    }
    TRP_EACH_ITEM (file, apply->former_files) {
        trp_document_free(is_listed(apply, (*file)->document) ? NULL : (*file)->document);
    }
}

bool trp_reload_apply(TrpReload *reload) {
    TrpProject *project = reload->project;
    TrpRegistry *registry = project->registry;
    Apply apply = {
        {registry, reload->changes_classes, prepare, declare, check, bake_scene, .keep = keep},
        .reload = reload,
        .project = project,
        .registry = registry,
        .former_files = project->files};
    bool done = trp_renew(&apply.renewal);
    if (project->files.items != apply.former_files.items) {
        TrpProjectFiles unused = done ? apply.former_files : project->files;
        project->files = done ? project->files : apply.former_files;
        trp_list_free(&registry->allocator, &unused);
    }
    trp_map_free(&registry->allocator, &apply.documents);
    return done;
}
