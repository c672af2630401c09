/* Giving a new import the ids of the one before, and new ids to what is new in it. */
#include "base/names.h"
#include "base/report.h"
#include "import/ids/outline.h"
#include "xml/tree.h"

typedef struct Keeper {
    TrpDocument *prefab;
    const TrpIdScheme *scheme;
    TrpArena arena;
    TrpAllocator lasting; /* takes from `arena` */
    Outline old, new;
    /* Both by an id's hash. */
    TrpMap taken;   /* every id past and present, to the last number that was tried after it */
    TrpMap renamed; /* to what takes its place in `prefab` */
    TrpBuffer id;
} Keeper;

static bool check_memory(Keeper *keeper, bool enough) {
    return !keeper->prefab->failed &&
           (enough || trp_edit_error(keeper->prefab, TRP_OUT_OF_MEMORY, "out of memory"));
}

static uint64_t key_of(const char *id) {
    return trp_import_hash_text(id, 0);
}

static void take(Keeper *keeper, const char *id) {
    check_memory(keeper, trp_map_add(&keeper->lasting, &keeper->taken, key_of(id)));
}

/* The word of a component's id that says what it is for, such as `mesh` in `Hip-mesh_`. */
static size_t find_role(const char *id, const char **role) {
    const char *hyphen = id ? strrchr(id, '-') : NULL;
    *role = hyphen ? hyphen + 1 : "";
    size_t length = strlen(*role);
    while (length && (*role)[length - 1] == '_') {
        length--;
    }
    return length;
}

/* Only actors are listed as retired, so every id that their components could have had is barred. */
static bool is_free_for_actor(const Keeper *keeper, const char *id) {
    const char *role;
    size_t length = find_role(id, &role);
    if (trp_has_word(keeper->scheme->roles, role, length) &&
        trp_map_find(&keeper->old.by_id, trp_hash(id, (size_t)(role - 1 - id), 0))) {
        return false;
    }
    return !trp_map_find(&keeper->taken, key_of(id));
}

static const char *keep_id(Keeper *keeper) {
    const char *id =
        trp_arena_text(&keeper->arena, trp_buffer_text(&keeper->id), keeper->id.length);
    if (!check_memory(keeper, id && !keeper->id.failed)) {
        return "";
    }
    take(keeper, id);
    return id;
}

static const char *numbered_id(Keeper *keeper, const char *stem) {
    TrpMapEntry *tried = trp_map_add(&keeper->lasting, &keeper->taken, key_of(stem));
    if (!check_memory(keeper, tried)) {
        return "";
    }
    do {
        trp_buffer_truncate(&keeper->id, 0);
        trp_buffer_format(&keeper->id, "%s_%llu", stem, (unsigned long long)++tried->number + 1);
    } while (!keeper->id.failed && !is_free_for_actor(keeper, keeper->id.data));
    return keep_id(keeper);
}

/* False if it had that id already. `id` must last as long as the keeper. */
static bool change_id(Keeper *keeper, TrpElement *element, const char *id) {
    const char *own = trp_element_get(element, "id");
    return strcmp(own, id) != 0 &&
           check_memory(keeper, trp_map_set_pointer(&keeper->lasting, &keeper->renamed, key_of(own),
                                                    (void *)id)) &&
           trp_element_set(keeper->prefab, element, "id", id);
}

static void name_actors(Keeper *keeper) {
    /* Those that can have the id of a first import go first, so that no number takes it. */
    for (uint32_t i = 1; i < keeper->new.nodes.count; i++) {
        OutlineNode *node = keeper->new.nodes.items[i];
        if (node->partner) {
            node->id = node->partner->id;
        } else if (is_free_for_actor(keeper, node->id)) {
            take(keeper, node->id);
        } else {
            node->id = NULL;
        }
    }
    for (uint32_t i = 1; i < keeper->new.nodes.count && !keeper->prefab->failed; i++) {
        OutlineNode *node = keeper->new.nodes.items[i];
        node->id = node->id ? node->id : numbered_id(keeper, trp_element_get(node->element, "id"));
        if (change_id(keeper, node->element, node->id) && keeper->scheme->renamed) {
            keeper->scheme->renamed(keeper->prefab, node->element, node->traits[TRAIT_KEY]);
        }
    }
}

static const char *component_id(Keeper *keeper, const OutlineNode *owner, const char *first_id) {
    const char *role, *old_role;
    size_t length = find_role(first_id, &role);
    const TrpElement *old = owner->partner ? owner->partner->element : NULL;
    for (const TrpElement *at = old ? old->first_child : NULL; at; at = at->next) {
        const char *id = at->kind == TRP_XML_COMPONENT ? trp_element_get(at, "id") : NULL;
        if (find_role(id, &old_role) == length && id && memcmp(role, old_role, length) == 0) {
            return id;
        }
    }
    TrpBuffer *id = &keeper->id;
    trp_buffer_truncate(id, 0);
    trp_buffer_format(id, "%s-%.*s", owner->id, (int)length, role);
    while (!id->failed && trp_map_find(&keeper->taken, key_of(id->data))) {
        trp_buffer_append_text(id, "_");
    }
    return keep_id(keeper);
}

static void name_components(Keeper *keeper) {
    for (uint32_t i = 1; i < keeper->new.nodes.count && !keeper->prefab->failed; i++) {
        const OutlineNode *node = keeper->new.nodes.items[i];
        TRP_EACH_CHILD_TAG (child, node->element) {
            if (child->kind == TRP_XML_COMPONENT) {
                change_id(keeper, child, component_id(keeper, node, trp_element_get(child, "id")));
            }
        }
    }
}

static void follow_references(Keeper *keeper) {
    TrpElement *top = keeper->prefab->top;
    for (TrpElement *at = top; at && !keeper->prefab->failed; at = trp_element_walk(at, top)) {
        const char *ref = trp_element_get(at, "ref");
        const char *id = ref ? trp_map_pointer(&keeper->renamed, key_of(ref)) : NULL;
        if (id) {
            trp_element_set(keeper->prefab, at, "ref", id);
        }
    }
}

static void take_old_ids(Keeper *keeper) {
    TRP_EACH_ITEM (each, keeper->old.nodes) {
        const OutlineNode *node = *each;
        if (node->id) {
            take(keeper, node->id);
        }
        for (const TrpElement *at = node->element ? node->element->first_child : NULL; at;
             at = at->next) {
            if (at->kind == TRP_XML_COMPONENT && trp_element_get(at, "id")) {
                take(keeper, trp_element_get(at, "id"));
            }
        }
    }
}

/* What a node that is gone shares with a new one that it may have become, from most to least. */
typedef enum Clue { SAME_LABEL, SAME_KEY, SAME_MESH, ANY_NODE, CLUES } Clue;

static uint64_t clue_of(const OutlineNode *node, Clue clue) {
    const uint64_t *traits = node->traits;
    const uint64_t clues[CLUES] = {trp_outline_label(node), traits[TRAIT_KEY],
                                   traits[TRAIT_KIND] + traits[TRAIT_CONTENT], 0};
    return trp_hash_number(clues[clue], clue);
}

static const OutlineNode *possible_heir(const TrpMap *newcomers, const OutlineNode *node) {
    /* A node that is known by its name alone may have been renamed to anything. */
    Clue last = node->traits[TRAIT_KEY] ? SAME_KEY : node->has_own_name ? ANY_NODE : SAME_LABEL;
    const OutlineNode *heir = NULL;
    for (Clue clue = SAME_LABEL; clue <= last && !heir; clue++) {
        if (clue != SAME_KEY || node->traits[TRAIT_KEY]) {
            heir = trp_map_pointer(newcomers, clue_of(node, clue));
        }
    }
    return heir;
}

/* A node that is gone while another is new may be the same one, changed past recognition. */
static void warn_of_doubts(Keeper *keeper) {
    enum { MOST_WARNINGS = 20 };
    TrpMap newcomers = {0};
    TRP_EACH_ITEM (node, keeper->new.nodes) {
        for (Clue clue = SAME_LABEL; clue < CLUES && !(*node)->partner; clue++) {
            check_memory(keeper, trp_map_set_pointer(&keeper->lasting, &newcomers,
                                                     clue_of(*node, clue), *node));
        }
    }
    unsigned doubts = 0;
    const TrpLog *log = &keeper->prefab->options.log;
    TrpLocation location = {.file = keeper->prefab->path};
    TRP_EACH_ITEM (each, keeper->old.nodes) {
        const OutlineNode *node = *each;
        const OutlineNode *heir =
            node->element && !node->partner ? possible_heir(&newcomers, node) : NULL;
        if (heir && ++doubts <= MOST_WARNINGS) {
            trp_warning(log, TRP_UNKNOWN_ADDRESS, location,
                        "nothing shows that '%s' is one of the new nodes, such as '%s', so its id "
                        "is retired, and overrides and saves no longer reach it; if it is, go back "
                        "to the earlier prefab and import one change of it at a time",
                        node->id, heir->id);
        }
    }
    if (doubts > MOST_WARNINGS) {
        trp_warning(log, TRP_UNKNOWN_ADDRESS, location,
                    "the same goes for %u more ids, which the end of this file lists",
                    doubts - MOST_WARNINGS);
    }
}

static void warn_of_contests(Keeper *keeper) {
    TRP_EACH_ITEM (node, keeper->old.nodes) {
        if (trp_import_find_comment((*node)->element, CONTESTED_ID)) {
            trp_warning(&keeper->prefab->options.log, TRP_DUPLICATE_ID,
                        (TrpLocation){.file = keeper->prefab->path},
                        "'%s' has another name or class on each side of the merge, and the id "
                        "stays with our side's; if players' saves know the other, take this file "
                        "from their branch and import again",
                        (*node)->id);
        }
    }
}

/* Earlier ones keep their order, so that the list only grows at its end and merges cleanly. */
static void list_retired(Keeper *keeper) {
    for (int is_fresh = 0; is_fresh < 2; is_fresh++) {
        TRP_EACH_ITEM (node, keeper->old.nodes) {
            if (!(*node)->partner && ((*node)->element != NULL) == is_fresh &&
                !keeper->prefab->failed) {
                trp_outline_retire(keeper->prefab, *node);
            }
        }
    }
}

static void keep_ids(Keeper *keeper, const TrpDocument *earlier) {
    Outline *old = &keeper->old, *new = &keeper->new;
    if (!check_memory(keeper, trp_outline_read(old, earlier, keeper->scheme) &&
                                  trp_outline_read(new, keeper->prefab, keeper->scheme) &&
                                  trp_outline_summarise(old, old->has_contents) &&
                                  trp_outline_summarise(new, old->has_contents) &&
                                  trp_outline_match(old, new))) {
        return;
    }
    static void (*const steps[])(Keeper *) = {take_old_ids,      name_actors,  name_components,
                                              follow_references, list_retired, warn_of_doubts,
                                              warn_of_contests};
    for (size_t i = 0; i < TRP_COUNT(steps) && !keeper->prefab->failed; i++) {
        steps[i](keeper);
    }
}

void trp_import_keep_ids(TrpDocument *prefab, const TrpDocument *earlier,
                         const TrpIdScheme *scheme) {
    TrpAllocator allocator = prefab->options.allocator;
    Keeper keeper = {prefab, scheme, .arena.allocator = allocator, .id.allocator = allocator};
    keeper.lasting = trp_arena_allocator(&keeper.arena);
    keeper.old.arena = keeper.new.arena = &keeper.arena;
    keep_ids(&keeper, earlier);
    trp_buffer_free(&keeper.id);
    trp_arena_free(&keeper.arena);
}
