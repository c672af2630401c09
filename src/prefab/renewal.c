#include "prefab/renewal.h"

#include "bake/scenes.h"
#include "tags/dictionary.h"
#include "world/restore.h"
#include "world/world.h"

#include <stdio.h>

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
static bool declare_captured(TrpRenewal *renewal, bool after_files) {
    for (uint32_t i = 0; i < renewal->redeclaration.class_count; i++) {
        const TrpFormerClass *former = renewal->redeclaration.former[i];
        if (!former || former->cls.defined ||
            renewal->registry->classes.items[i]->stage != TRP_CLASS_RETIRED ||
            (!after_files && former->cls.parent->stage != TRP_CLASS_CLOSED)) {
            continue;
        }
        TrpClass *cls = trp_class_declare(renewal->registry, former->cls.name, former->cls.parent,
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
static bool declare_merged(TrpRenewal *renewal) {
    TrpRegistry *registry = renewal->registry;
    for (uint32_t i = 0; i < renewal->redeclaration.class_count; i++) {
        const TrpFormerClass *former = renewal->redeclaration.former[i];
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

static bool check_captured(const TrpRenewal *renewal, const TrpClass *cls) {
    const TrpFormerClass *former = trp_former_class(&renewal->redeclaration, cls);
    for (uint32_t i = 0;
         former && former->cls.baked == cls->baked && !cls->defined && i < cls->baked->nodes.count;
         i++) {
        const TrpClass *part = cls->baked->nodes.items[i].cls;
        if (!keeps_images_valid(&renewal->redeclaration, part)) {
            return trp_error(
                &renewal->registry->log, TRP_FORBIDDEN, part->location,
                "the variables and hooks of %s cannot change in play, since %s was made "
                "of a live one; restart the game",
                part->name, cls->name);
        }
    }
    return true;
}

/* A class that has objects, or whose instances have survivors, must be fit to run. */
static bool prepare_class(const TrpRenewal *renewal, const TrpClass *cls) {
    const TrpFormerClass *former = trp_former_class(&renewal->redeclaration, cls);
    if (!former || cls->is_interface || !trp_worlds_have_objects(renewal->registry, cls)) {
        return !former || cls->is_interface == former->cls.is_interface ||
               !trp_worlds_have_objects(renewal->registry, cls) ||
               trp_error(
                   &renewal->registry->log, TRP_FORBIDDEN, cls->location,
                   "%s has objects, so it cannot become an interface in play; restart the game",
                   cls->name);
    }
    if (former->cls.native != cls->native) {
        return trp_error(&renewal->registry->log, TRP_FORBIDDEN, cls->location,
                         "%s has objects, so its C base class cannot change from %s to %s in play; "
                         "restart the game",
                         cls->name, former->cls.native->name, cls->native->name);
    }
    return trp_class_baked(cls) != NULL;
}

static bool list_again(TrpRenewal *renewal, TrpDefinedList *list, const TrpDefined *former) {
    TrpDefined *defined = trp_defined_add(renewal->registry, list);
    if (defined) {
        defined->definition = former->definition;
    }
    return defined != NULL;
}

/* What packs and the game defined joins what is new, since each may name the other. */
static bool declare_defined(TrpRenewal *renewal) {
    TrpDefinedList list = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < renewal->redeclaration.class_count; i++) {
        const TrpFormerClass *former = renewal->redeclaration.former[i];
        if (former && former->cls.defined && !former->cls.source) {
            done = list_again(renewal, &list, former->cls.defined);
        }
    }
    TRP_EACH_ITEM (former, renewal->redeclaration.types) {
        const TrpDefined *defined = former->declaration.defined;
        done = done && (defined->has_file || list_again(renewal, &list, defined));
    }
    done = done && renewal->declare(renewal, &list);
    trp_list_free(&renewal->registry->allocator, &list);
    return done;
}

static bool redeclare(TrpRenewal *renewal) {
    TrpRegistry *registry = renewal->registry;
    bool done = renewal->prepare(renewal);
    trp_scenes_changed(registry);
    done = done && declare_captured(renewal, false) && declare_defined(renewal) &&
           declare_merged(renewal) && declare_captured(renewal, true);
    for (uint32_t i = 0; done && i < registry->classes.count; i++) {
        done = check_captured(renewal, registry->classes.items[i]) &&
               prepare_class(renewal, registry->classes.items[i]);
    }
    return done && trp_worlds_bake(registry) && (!renewal->check || renewal->check(renewal));
}

/* ---- Scenes ---- */

typedef struct Scenes {
    TrpMap successors;     /* by the former one */
    TrpHeldScenes formers; /* those that have one */
} Scenes;

static bool bake_scene(TrpRenewal *renewal, Scenes *scenes, TrpBaked *former) {
    const TrpAllocator *allocator = &renewal->registry->allocator;
    TrpBaked *baked = NULL;
    if (trp_map_find(&scenes->successors, trp_pointer_key(former))) {
        return true;
    }
    if ((renewal->bake_scene && !renewal->bake_scene(renewal, former, &baked)) ||
        (!baked && renewal->changes_classes && former->bake_again &&
         !(baked = former->bake_again(former)))) {
        return false;
    }
    if (baked &&
        !(trp_list_reserve(allocator, &scenes->formers, scenes->formers.count + 1u) &&
          trp_map_set_pointer(allocator, &scenes->successors, trp_pointer_key(former), baked))) {
        trp_baked_release(baked);
        return trp_out_of_memory(&renewal->registry->log);
    }
    if (baked) {
        former->holders++;
        scenes->formers.items[scenes->formers.count++] = former;
    }
    return true;
}

static bool bake_scenes(TrpRenewal *renewal, Scenes *scenes) {
    bool done = true;
    for (TrpWorld *world = NULL; (world = trp_world_next(renewal->registry, world));) {
        TrpHeldScenes held = trp_release_scenes(world);
        TRP_EACH_ITEM (former, held) {
            done = done && bake_scene(renewal, scenes, *former);
        }
    }
    return done;
}

/* ---- The whole ---- */

bool trp_renewal_ready(TrpRegistry *registry, const char *call) {
    for (TrpWorld *world = NULL; (world = trp_world_next(registry, world));) {
        if (!trp_world_check_idle(world, call)) {
            return false;
        }
    }
    for (TrpWorld *world = NULL; (world = trp_world_next(registry, world));) {
        trp_reach_safe_point(world);
    }
    return true;
}

/* The lock keeps out a thread that is reading a scene, and the count makes that start again. */
bool trp_renew(TrpRenewal *renewal) {
    TrpRegistry *registry = renewal->registry;
    TrpRedeclaration *classes = renewal->changes_classes ? &renewal->redeclaration : NULL;
    TrpFollowers worlds = {0};
    trp_registry_lock(registry);
    registry->renewals++;
    if (!trp_worlds_capture(&worlds, registry, trp_base_is_unknown) ||
        (classes && !trp_redeclare_begin(classes, registry))) {
        trp_worlds_release(&worlds, false);
        trp_registry_unlock(registry);
        return false;
    }
    TrpTagMark tags = trp_tag_dictionary_mark(registry->tags);
    Scenes scenes = {0};
    bool done = (!classes || redeclare(renewal)) && bake_scenes(renewal, &scenes) &&
                trp_worlds_apply(&worlds, classes, &scenes.successors);
    if (done && classes) {
        trp_redeclare_keep(classes);
    }
    TRP_EACH_ITEM (former, scenes.formers) {
        (*former)->is_outdated |= done;
    }
    trp_worlds_release(&worlds, done);
    if (classes && done) {
        if (renewal->keep) {
            renewal->keep(renewal);
        }
        trp_redeclare_free(classes);
    } else if (classes) {
        trp_redeclare_undo(classes);
        trp_tag_dictionary_roll_back(registry->tags, tags);
    }
    TRP_EACH_ITEM (former, scenes.formers) {
        trp_baked_release(trp_map_pointer(&scenes.successors, trp_pointer_key(*former)));
        trp_baked_release(*former);
    }
    trp_list_free(&registry->allocator, &scenes.formers);
    trp_map_free(&registry->allocator, &scenes.successors);
    trp_registry_unlock(registry);
    return done;
}
