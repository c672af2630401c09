/* Reading a value of the `scene` type, as people type paths. */
#include "bake/scenes.h"
#include "reflect/offers.h"
#include "reflect/type_rows.h"

#include <troupe/files.h>
#include <troupe/scenes.h>

static bool is_same_but_for_case(const char *a, const char *b) {
    const char *rest = trp_skip_word(a, b);
    return rest && !*rest;
}

/* Some file systems ignore letter case and packs do not, so the project's own spelling is taken.
 * NULL unless exactly one scene fits. */
static const char *respell(const TrpRegistry *registry, const char *path) {
    const char *found = NULL, *known;
    size_t count = 0;
    for (size_t i = 0; (known = trp_scene_path_at(registry, i)) != NULL; i++) {
        if (is_same_but_for_case(known, path)) {
            found = known;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* The path of a scene with the same file name, in whichever folder and with or without .scene. */
static const char *find_elsewhere(const TrpRegistry *registry, const char *path) {
    const char *known;
    for (size_t i = 0; (known = trp_scene_path_at(registry, i)) != NULL; i++) {
        const char *rest = trp_skip_word(trp_path_name(known), trp_path_name(path));
        if (rest && (!*rest || is_same_but_for_case(rest, ".scene"))) {
            return known;
        }
    }
    return NULL;
}

static void report_unknown(const TrpParse *parse, const char *path) {
    const TrpRegistry *registry = parse->registry;
    if (!trp_offers_take(registry, registry->scenes.paths.count)) {
        trp_warning(parse->log, TRP_UNKNOWN_SCENE, parse->location, "there is no scene '%s'",
                    parse->text);
        return;
    }
    const char *elsewhere = find_elsewhere(registry, path);
    if (elsewhere) {
        trp_warning(parse->log, TRP_UNKNOWN_SCENE, parse->location,
                    "there is no scene '%s'; a path starts at the project's folder, as in '%s'",
                    parse->text, elsewhere);
        return;
    }
    TrpSuggestion suggestion = trp_suggest_scene(registry, path);
    trp_warning(parse->log, TRP_UNKNOWN_SCENE, parse->location, "there is no scene '%s'%s",
                parse->text,
                *suggestion.hint ? suggestion.hint : "; give its path from the project's folder");
}

/* A missing scene's path is kept, since a later pack or patch may bring it. One outside the
 * project counts as missing, since no pack would hold it. */
static const char *look_up(const TrpParse *parse, const char *path) {
    TrpRegistry *registry = parse->registry;
    bool is_inside = strncmp(path, "../", 3) != 0 && !strchr(path, ':');
    const char *found = is_inside ? trp_scene_path_find(registry, path) : NULL;
    if (found && strcmp(found, path) != 0) {
        trp_note(parse->log, TRP_RENAMED, parse->location, "the scene '%s' is now '%s'", path,
                 found);
    }
    found = found ? found : respell(registry, path);
    if (!found) {
        report_unknown(parse, path);
    }
    return found ? found : trp_intern(registry, path);
}

const char *trp_scene_value_read(const TrpParse *parse) {
    TrpBuffer tidy = {.allocator = parse->registry->allocator};
    trp_scene_path_tidy(&tidy, parse->text + strspn(parse->text, "/\\"));
    const char *path = !tidy.failed || trp_out_of_memory(parse->log)
                           ? look_up(parse, trp_buffer_text(&tidy))
                           : NULL;
    trp_buffer_free(&tidy);
    return path;
}
