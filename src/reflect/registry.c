#include "reflect/registry.h"

#include "base/clock.h"
#include "reflect/built_in_names.h"
#include "reflect/late.h"
#include "tags/dictionary.h"

#include <string.h>

/* The built-in states and their parent. The first load of a save may declare them while worlds on
 * other threads read the dictionary, so there is always room for them. */
enum { INIT_STATE_TAGS = 5 };

TrpKind trp_blank_kind(TrpRegistry *registry, TrpWorld *world, const TrpAllocator *allocator) {
    static const TrpFunctionTable no_table = {0};
    return (TrpKind){
        .tables = &no_table, .world = world, .registry = registry, .allocator = allocator};
}

static void route_report(void *user, const TrpDiagnostic *diagnostic) {
    TrpRegistry *registry = user;
    if (diagnostic->code == TRP_OUT_OF_MEMORY && trp_lock_is_mine(&registry->lock)) {
        registry->memory_shortages++;
    }
    trp_log_write(&registry->game_log, diagnostic);
    /* Only the listener's own thread reads `listener`, so it can come and go while others report.
     */
    if (trp_observe(registry->listener_thread) == trp_thread_identity()) {
        trp_log_write(&registry->listener, diagnostic);
    }
}

void trp_registry_add_listener(TrpRegistry *registry, TrpLog log) {
    trp_registry_lock(registry);
    if (!registry->listener_thread) {
        registry->listener = log;
        trp_publish(registry->listener_thread, trp_thread_identity());
    }
    trp_registry_unlock(registry);
}

void trp_registry_remove_listener(TrpRegistry *registry, const void *user) {
    trp_registry_lock(registry);
    if (registry->listener.user == user) {
        trp_publish(registry->listener_thread, NULL);
    }
    trp_registry_unlock(registry);
}

/* The address tells it from registries that are alive, and the clock from one that it replaces. */
static uint64_t make_salt(const TrpRegistry *registry) {
    const uint64_t parts[] = {trp_pointer_key(registry), trp_clock_ticks()};
    return trp_hash(parts, sizeof parts, 0);
}

TrpRegistry *trp_registry_create(const TrpRegistryOptions *options) {
    TrpRegistryOptions chosen = options ? *options : (TrpRegistryOptions){0};
    TrpRegistry *registry = trp_new(&chosen.allocator, TrpRegistry);
    if (!registry) {
        (void)trp_out_of_memory(&chosen.log);
        return NULL;
    }
    registry->allocator = chosen.allocator;
    registry->game_log = chosen.log;
    registry->log = (TrpLog){route_report, registry};
    registry->salt = make_salt(registry);
    registry->arena.allocator = chosen.allocator;
    registry->names.arena.allocator = chosen.allocator;
    registry->lasting = trp_arena_allocator(&registry->arena);
    registry->declared.allocator = chosen.allocator;
    registry->until_reload = trp_arena_allocator(&registry->declared);
    registry->blank = trp_blank_kind(registry, NULL, &registry->lasting);
    registry->kind = &registry->blank;
    registry->tags = trp_tag_dictionary_create(chosen.allocator, registry->log);
    if (!registry->tags || !trp_tag_dictionary_keep_room(registry->tags, INIT_STATE_TAGS)) {
        trp_tag_dictionary_destroy(registry->tags);
        trp_delete(&chosen.allocator, registry);
        return NULL;
    }
    return registry;
}

void trp_registry_destroy(TrpRegistry *registry) {
    if (!registry) {
        return;
    }
    if (registry->worlds) {
        (void)trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                        "the registry was not destroyed, since it still has worlds; destroy them "
                        "first");
        return;
    }
    TrpAllocator allocator = registry->allocator;
    trp_registry_roll_back(registry, (TrpRegistryMark){0});
    if (registry->scenes.release) {
        registry->scenes.release(registry);
    }
    if (registry->baker.release) {
        registry->baker.release(registry->baker.user);
    }
    trp_tag_dictionary_destroy(registry->tags);
    trp_list_free(&allocator, &registry->classes);
    trp_list_free(&allocator, &registry->journal);
    trp_map_free(&allocator, &registry->index);
    trp_outgrown_maps_free(&allocator, &registry->outgrown);
    trp_names_free(&registry->names);
    trp_map_free(&allocator, &registry->reusable);
    trp_arena_free(&registry->declared);
    trp_arena_free(&registry->arena);
    trp_delete(&allocator, registry);
}

TrpTagDictionary *trp_registry_tags(const TrpRegistry *registry) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    return registry->tags;
}

TrpTag trp_tag_(const TrpRegistry *registry, const char *name) {
    if (!trp_check_given(NULL, registry)) {
        return (TrpTag){0};
    }
    return trp_tag_require(registry->tags, name, TRP_ERROR, TRP_NOWHERE);
}

TrpTag trp_native_tag_(const TrpRegistry *registry, const TrpNativeTag *native) {
    if (!trp_check_given(NULL, registry)) {
        return (TrpTag){0};
    }
    return trp_tag_of_native(registry->tags, native);
}

TrpRegistryMark trp_registry_mark(const TrpRegistry *registry) {
    return (TrpRegistryMark){registry->classes.count, registry->journal.count,
                             registry->init_order};
}

void trp_registry_roll_back(TrpRegistry *registry, TrpRegistryMark mark) {
    trp_publish(registry->index_changes, registry->index_changes + 1);
    while (registry->classes.count > mark.classes) {
        TrpClass *cls = registry->classes.items[--registry->classes.count];
        if (cls->baked) {
            registry->release_baked(cls);
        }
    }
    while (registry->journal.count > mark.journal) {
        uint64_t key = registry->journal.items[--registry->journal.count];
        if (registry->late && key >> 32 == (uint64_t)TRP_INDEX_CLASS << 28) {
            trp_late_forget(registry, trp_index_at(registry, key));
        }
        if (trp_index_at(registry, key)) {
            trp_shared_map_set(&registry->allocator, &registry->index, &registry->outgrown, key,
                               NULL);
        }
    }
    trp_settle_all_class_names(registry);
    trp_publish(registry->init_order, mark.init_order);
    if (registry->linked > mark.classes) {
        registry->linked = mark.classes;
    }
}

/* As ref:Hut[] and map(int,class:Hut) do for Hut. */
static bool is_type_of_class(const TrpType *type, const TrpClass *cls) {
    size_t length = strlen(cls->name);
    for (const char *at = type->name; (at = strchr(at, ':')) != NULL;) {
        if (strcspn(++at, "[,)") == length && memcmp(at, cls->name, length) == 0) {
            return true;
        }
    }
    return false;
}

void trp_registry_withdraw(TrpRegistry *registry, TrpClass *cls) {
    trp_publish(registry->index_changes, registry->index_changes + 1);
    cls->is_withdrawn = true;
    TRP_EACH_ITEM (key, registry->journal) {
        const void *entry = trp_index_at(registry, *key);
        if (entry == cls ||
            (entry && *key >> 60 == TRP_INDEX_TYPE && is_type_of_class(entry, cls))) {
            trp_shared_map_set(&registry->allocator, &registry->index, &registry->outgrown, *key,
                               NULL);
        }
    }
}

const char *trp_intern_part(TrpRegistry *registry, const char *text, size_t length) {
    trp_registry_lock(registry);
    const char *name = trp_names_add(&registry->names, text, length);
    trp_registry_unlock(registry);
    if (!name) {
        (void)trp_out_of_memory(&registry->log);
    }
    return name;
}

const char *trp_intern(TrpRegistry *registry, const char *text) {
    return trp_intern_part(registry, text, strlen(text));
}

const char *trp_interned(const TrpRegistry *registry, const char *text) {
    return text ? trp_names_find(&registry->names, text, strlen(text)) : NULL;
}

static void *take(TrpRegistry *registry, TrpArena *arena, size_t count, size_t size,
                  size_t alignment) {
    void *block = trp_arena_zeroed(arena, count, size, alignment);
    if (!block) {
        (void)trp_out_of_memory(&registry->log);
    }
    return block;
}

void *trp_lasting(TrpRegistry *registry, size_t count, size_t size, size_t alignment) {
    return take(registry, &registry->arena, count, size, alignment);
}

void *trp_until_reload(TrpRegistry *registry, size_t count, size_t size, size_t alignment) {
    return take(registry, &registry->declared, count, size, alignment);
}

void *trp_reusable(TrpRegistry *registry, uint64_t key, size_t size) {
    void *entry = trp_map_pointer(&registry->reusable, key);
    if (entry || !(entry = trp_lasting(registry, 1, size, sizeof(double)))) {
        return entry;
    }
    return trp_map_set_pointer(&registry->allocator, &registry->reusable, key, entry) ||
                   trp_out_of_memory(&registry->log)
               ? entry
               : NULL;
}

bool trp_index_add(TrpRegistry *registry, uint64_t key, const void *entry) {
    trp_publish(registry->index_changes, registry->index_changes + 1);
    return (trp_list_push(&registry->allocator, &registry->journal, key) &&
            trp_shared_map_set(&registry->allocator, &registry->index, &registry->outgrown, key,
                               (void *)entry)) ||
           trp_out_of_memory(&registry->log);
}

void *trp_index_find(const TrpRegistry *registry, TrpIndexSpace space, const char *name) {
    name = trp_interned(registry, name);
    return name ? trp_index_at(registry, trp_index_key(space, 0, name)) : NULL;
}

bool trp_index_add_former(TrpRegistry *registry, TrpIndexSpace space, uint32_t owner,
                          const char *names, const void *entry) {
    for (size_t length; (length = trp_next_word(&names)) != 0; names += length) {
        const char *name = trp_intern_part(registry, names, length);
        if (!name) {
            return false;
        }
        uint64_t key = trp_index_key(space, owner, name);
        if (!trp_index_at(registry, key) && !trp_index_add(registry, key, entry)) {
            return false;
        }
        if (space == TRP_INDEX_FORMER_CLASS) {
            trp_settle_class_names(registry, name);
        }
    }
    return true;
}

bool trp_names_include(const char *names, const char *name) {
    return names && trp_has_word(names, name, strlen(name));
}

bool trp_is_plain_name(const char *name) {
    for (const char *at = name; *at; at++) {
        bool letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
        if (!letter && !(*at >= '0' && *at <= '9') && *at != '_' && *at != '-' && !(*at & 0x80)) {
            return false;
        }
    }
    return *name != '\0';
}
