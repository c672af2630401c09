/* The scenes that a difference's instances came from: how a save names them, and baking them. */
#include "bake/scenes.h"
#include "world/state/capture.h"

static bool describe_levels(const TrpWorld *world, TrpDifference *difference) {
    TrpRegistry *registry = trp_registry(world);
    TrpBuffer text = {.allocator = *trp_work_allocator(world)};
    bool done = true;
    TRP_EACH_ITEM (each, difference->levels) {
        TrpSavedLevel *level = *each;
        const TrpBaked *baked = level->baked;
        level->path = baked->path ? trp_scene_path_find(registry, baked->path) : NULL;
        if (done && !level->path && baked->document) {
            trp_buffer_truncate(&text, 0);
            done = registry->scenes.write_text(baked, &text);
            level->text = trp_difference_buffer(difference, &text);
        }
    }
    trp_buffer_free(&text);
    return done && (!difference->failed || trp_out_of_memory(&registry->log));
}

bool trp_capture_save(TrpWorld *world, const TrpActor *root, TrpDifference *difference) {
    return trp_capture_with(world, difference, root, root, &difference->root) &&
           describe_levels(world, difference);
}

static TrpBaked *bake_blank(TrpRegistry *registry) {
    TrpDraft draft;
    if (!trp_draft_start(&draft, registry, NULL, TRP_NOWHERE)) {
        trp_draft_discard(&draft);
        return NULL;
    }
    return trp_draft_finish(&draft);
}

static TrpBaked *bake_level(TrpRegistry *registry, const TrpSavedLevel *level, const char *file) {
    TrpLocation location = {file, level->line, level->line != 0};
    if (level->path && !trp_scene_path_find(registry, level->path)) {
        (void)trp_error(&registry->log, TRP_READ_FAILED, location,
                        "the save needs the scene %s, which is not there; open the project that it "
                        "was saved from (for the troupe tool, put the save in that project's "
                        "folder, or give the game's pack as --base) or, if the scene has moved, "
                        "list this path in its `was`",
                        level->path);
        return NULL;
    }
    if (level->text && !registry->scenes.bake_text) {
        (void)trp_error(&registry->log, TRP_READ_FAILED, location,
                        "the save holds a scene that had no file, as XML; open a project first, or "
                        "load it with trp_world_load");
        return NULL;
    }
    return level->path   ? trp_scene_bake_path(registry, level->path)
           : level->text ? registry->scenes.bake_text(registry, file, level->text)
                         : bake_blank(registry);
}

/* So that loading an actor that a running level placed does not read that level again. */
static const TrpBaked *find_held(const TrpWorld *world, const char *path) {
    const char *today = path ? trp_scene_path_find(world->registry, path) : NULL;
    TRP_EACH_ITEM (held, world->held_scenes) {
        if (today && (*held)->path == today && !(*held)->is_outdated) {
            return *held;
        }
    }
    return NULL;
}

/* Only the levels that instances use are baked, so that a save cannot make idle work. A clone of
 * part of a level can do without it. */
bool trp_bake_levels(TrpWorld *world, const TrpDifference *difference) {
    TrpRegistry *registry = trp_registry(world);
    TRP_EACH_ITEM (instance, difference->instances) {
        TrpSavedLevel *level = instance->source->level;
        if (!level || level->baked || (level->baked = find_held(world, level->path)) ||
            (instance->source->root && level->path &&
             !trp_scene_path_find(registry, level->path))) {
            continue;
        }
        TrpBaked *baked = bake_level(registry, level, difference->path);
        level->baked = baked && trp_hold_scene(world, baked) ? baked : NULL;
        trp_baked_release(baked);
        if (!level->baked) {
            return false;
        }
    }
    return true;
}
