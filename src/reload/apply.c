/* Applying a reload. Every step before the last can be undone, and runs none of the game's code. */
#include "project/markup.h"
#include "reload/reload.h"
#include "tags/dictionary.h"

#include <stdio.h>

typedef struct Apply {
    TrpReload *reload;
    TrpProject *project;
    TrpRegistry *registry;
    TrpRedeclaration redeclaration;
    TrpProjectFiles former_files;
    TrpMap documents; /* of the new files */
    TrpMap scenes;
    TrpFollowers worlds;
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

static bool keeps_images_valid(const TrpRedeclaration *redeclaration, const TrpClass *cls) {
    const TrpFormerClass *former = trp_former_class(redeclaration, cls);
    bool same =
        !former || (former->cls.native == cls->native &&
                    former->cls.properties.count == cls->properties.count &&
                    trp_class_has_lifecycle(&former->cls) == trp_class_has_lifecycle(cls) &&
                    trp_class_has_registration(&former->cls) == trp_class_has_registration(cls));
    for (uint32_t i = 0; same && former && i < cls->properties.count; i++) {
        same = former->properties[i].type == cls->properties.items[i]->type &&
               former->properties[i].name == cls->properties.items[i]->name;
    }
    return same;
}

/* A prefab that was made of a live tree has no file to be baked from again, so it keeps its images.
 */
static bool declare_captured(Apply *apply, bool after_files) {
    for (uint32_t i = 0; i < apply->redeclaration.class_count; i++) {
        const TrpFormerClass *former = apply->redeclaration.former[i];
        if (!former || former->cls.defined ||
            apply->registry->classes.items[i]->stage != TRP_CLASS_RETIRED ||
            (!after_files && former->cls.parent->stage != TRP_CLASS_CLOSED)) {
            continue;
        }
        TrpClass *cls = trp_class_declare(apply->registry, former->cls.name, former->cls.parent,
                                          NULL, false, TRP_NOWHERE);
        if (cls) {
            trp_class_open(cls);
            cls->baked = former->cls.baked;
            cls->defaults = former->cls.defaults;
            TRP_EACH_ITEM (node, cls->baked->nodes) {
                node->declarer = node->item = 0;
            }
        }
        if (!cls || !trp_class_close(cls)) {
            return false;
        }
    }
    return true;
}

/* Another class has taken this one's name as a former one, and gets its objects. Its number and its
 * memory stay in use, so it lives on as an empty class that nothing can spawn. */
static bool declare_merged(Apply *apply) {
    TrpRegistry *registry = apply->registry;
    for (uint32_t i = 0; i < apply->redeclaration.class_count; i++) {
        const TrpFormerClass *former = apply->redeclaration.former[i];
        if (!former || registry->classes.items[i]->stage != TRP_CLASS_RETIRED ||
            !former->cls.defined) {
            continue;
        }
        char name[32];
        snprintf(name, sizeof name, "Merged-%lu", (unsigned long)former->cls.number);
        TrpClass *cls =
            trp_redeclare_rename(registry, name, former->cls.name)
                ? trp_class_declare(registry, name, former->cls.native, NULL, false, TRP_NOWHERE)
                : NULL;
        if (!cls) {
            return false;
        }
        trp_class_open(cls);
        cls->settings.abstract = true;
        TrpDraft draft = {0};
        if (!trp_class_close(cls) || !trp_draft_start(&draft, registry, cls, TRP_NOWHERE)) {
            trp_draft_discard(&draft);
            return false;
        }
        if (!trp_draft_finish(&draft)) {
            return false;
        }
    }
    return true;
}

static bool check_captured(const Apply *apply, const TrpClass *cls) {
    const TrpFormerClass *former = trp_former_class(&apply->redeclaration, cls);
    for (uint32_t i = 0;
         former && former->cls.baked == cls->baked && !cls->defined && i < cls->baked->nodes.count;
         i++) {
        const TrpClass *part = cls->baked->nodes.items[i].cls;
        if (!keeps_images_valid(&apply->redeclaration, part)) {
            return trp_error(
                &apply->registry->log, TRP_FORBIDDEN, part->location,
                "the variables and hooks of %s cannot change in play, since %s was made "
                "of a live one; restart the game",
                part->name, cls->name);
        }
    }
    return true;
}

/* A class that has objects, or whose instances have survivors, must be fit to run. */
static bool prepare_class(const Apply *apply, const TrpClass *cls) {
    const TrpFormerClass *former = trp_former_class(&apply->redeclaration, cls);
    if (!former || cls->is_interface || !trp_worlds_have_objects(apply->registry, cls)) {
        return !former || cls->is_interface == former->cls.is_interface ||
               !trp_worlds_have_objects(apply->registry, cls) ||
               trp_error(
                   &apply->registry->log, TRP_FORBIDDEN, cls->location,
                   "%s has objects, so it cannot become an interface in play; restart the game",
                   cls->name);
    }
    if (former->cls.native != cls->native) {
        return trp_error(&apply->registry->log, TRP_FORBIDDEN, cls->location,
                         "%s has objects, so its C base class cannot change from %s to %s in play; "
                         "restart the game",
                         cls->name, former->cls.native->name, cls->native->name);
    }
    return trp_class_baked(cls) != NULL;
}

static bool list_again(Apply *apply, TrpDefinedList *list, const TrpDefined *former) {
    TrpDefined *defined = trp_defined_add(apply->registry, list);
    if (defined) {
        defined->definition = former->definition;
    }
    return defined != NULL;
}

/* What the game defined at run time joins what the files do, since each may name the other. */
static bool declare_defined(Apply *apply) {
    TrpDefinedList list = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < apply->redeclaration.class_count; i++) {
        const TrpFormerClass *former = apply->redeclaration.former[i];
        if (former && former->cls.defined && !former->cls.source) {
            done = list_again(apply, &list, former->cls.defined);
        }
    }
    TRP_EACH_ITEM (former, apply->redeclaration.types) {
        const TrpDefined *defined = former->declaration.defined;
        done = done && (defined->has_file || list_again(apply, &list, defined));
    }
    done = done && trp_project_declare(apply->project, 0, NULL, &list);
    trp_list_free(&apply->registry->allocator, &list);
    return done;
}

static bool redeclare(Apply *apply) {
    TrpRegistry *registry = apply->registry;
    bool done = list_files(apply);
    trp_scenes_changed(registry);
    done = done && declare_captured(apply, false) && declare_defined(apply) &&
           declare_merged(apply) && declare_captured(apply, true);
    for (uint32_t i = 0; done && i < registry->classes.count; i++) {
        done = check_captured(apply, registry->classes.items[i]) &&
               prepare_class(apply, registry->classes.items[i]);
    }
    done = done && trp_worlds_bake(registry);
    /* So that a broken prefab is reported now, and not at its next spawn. */
    TRP_EACH_ITEM (each, apply->reload->files) {
        const TrpClass *cls =
            done && each->is_new ? trp_class_find(registry, declared_name(each->document)) : NULL;
        done = done && (!trp_class_is_prefab(cls) || trp_class_baked(cls));
    }
    return done;
}

static bool bake_scenes(Apply *apply) {
    TRP_EACH_ITEM (scene, apply->reload->scenes) {
        if (!scene->document && !apply->reload->changes_classes) {
            continue;
        }
        scene->baked = trp_project_bake_scene(
            apply->project,
            scene->document ? scene->document : trp_document_copy(scene->former->document));
        scene->document = NULL;
        if (!scene->baked) {
            return false;
        }
        scene->baked->is_from_file = scene->former->is_from_file;
        scene->baked->path = scene->former->path;
        if (!trp_map_set_pointer(&apply->registry->allocator, &apply->scenes,
                                 trp_pointer_key(scene->former), scene->baked)) {
            return trp_out_of_memory(&apply->registry->log);
        }
    }
    return true;
}

/* Frees the documents that only the former files had. */
static void keep_files(Apply *apply) {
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
        .reload = reload, .project = project, .registry = registry, .former_files = project->files};
    bool redeclares = reload->changes_classes;
    if (!trp_worlds_capture(&apply.worlds, registry, trp_base_is_unknown) ||
        (redeclares && !trp_redeclare_begin(&apply.redeclaration, registry))) {
        trp_worlds_release(&apply.worlds, false);
        return false;
    }
    TrpTagMark tags = trp_tag_dictionary_mark(registry->tags);
    project->files = redeclares ? (TrpProjectFiles){0} : project->files;
    bool done =
        (!redeclares || redeclare(&apply)) && bake_scenes(&apply) &&
        trp_worlds_apply(&apply.worlds, redeclares ? &apply.redeclaration : NULL, &apply.scenes);
    if (done && redeclares) {
        trp_redeclare_keep(&apply.redeclaration);
    }
    TRP_EACH_ITEM (scene, reload->scenes) {
        scene->former->is_outdated |= done && scene->baked;
    }
    trp_worlds_release(&apply.worlds, done);
    if (redeclares && done) {
        keep_files(&apply);
        trp_redeclare_free(&apply.redeclaration);
        trp_list_free(&registry->allocator, &apply.former_files);
    } else if (redeclares) {
        trp_redeclare_undo(&apply.redeclaration);
        trp_tag_dictionary_roll_back(registry->tags, tags);
        trp_list_free(&registry->allocator, &project->files);
        project->files = apply.former_files;
    }
    trp_map_free(&registry->allocator, &apply.scenes);
    trp_map_free(&registry->allocator, &apply.documents);
    return done;
}
