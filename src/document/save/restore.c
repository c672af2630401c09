/* Loading a save, step by step, into a world that is thrown away if a step fails. */
#include "base/number.h"
#include "document/save/restorer.h"
#include "gameplay/saving.h"

#include <troupe/save.h>

static void relay_write(void *user, const TrpDiagnostic *diagnostic) {
    TrpRelay *relay = user;
    bool ran_out = diagnostic->code == TRP_OUT_OF_MEMORY;
    relay->ran_out |= ran_out;
    if (relay->is_muted && !ran_out) {
        return;
    }
    TrpSeverity severity = diagnostic->severity;
    if (severity == TRP_ERROR && relay->is_lenient && !ran_out) {
        severity = TRP_WARNING;
    }
    const char *message = diagnostic->message;
    TrpMapEntry *entry = severity == TRP_ERROR ? NULL
                                               : trp_map_add(relay->allocator, &relay->heard,
                                                             trp_hash(message, strlen(message), 0));
    if (!entry || !entry->number++) {
        trp_report(&relay->log, severity, diagnostic->code, diagnostic->location, "%s", message);
    }
}

bool trp_restorer_ran_out(const TrpRestorer *restorer) {
    return trp_out_of_memory(trp_world_log(restorer->world));
}

static bool check_number(const TrpRestorer *restorer, const TrpElement *element, const char *name,
                         const char *rest) {
    return (rest && !*rest) ||
           trp_error_at(restorer->document, element, TRP_BAD_DOCUMENT,
                        "the save is damaged: <%s> needs a number for %s", element->name, name);
}

bool trp_read_whole(const TrpRestorer *restorer, const TrpElement *element, const char *name,
                    uint64_t *value) {
    const char *text = trp_element_get(element, name);
    return check_number(restorer, element, name, text ? trp_uint_read(text, value) : NULL);
}

bool trp_read_real(const TrpRestorer *restorer, const TrpElement *element, const char *name,
                   double *value) {
    const char *text = trp_element_get(element, name),
               *rest = text ? trp_double_read(text, value) : NULL;
    return check_number(restorer, element, name, rest && *value >= 0 ? rest : NULL);
}

TrpObject *trp_restored_at(const TrpRestorer *restorer, const char *address) {
    return address && *address == '@' ? trp_find(restorer->world, address) : NULL;
}

static const TrpClass *find_ref(TrpValueReader *reader, const TrpElement *element,
                                const char *address, TrpHandle *handle) {
    const TrpRestorer *restorer = reader->user;
    const TrpObject *target = trp_restored_at(restorer, address);
    if (!target) {
        trp_warning_at(restorer->document, element, TRP_UNKNOWN_ADDRESS,
                       "nothing has the address '%s' any more, so references to it are null",
                       address);
        return NULL;
    }
    *handle = target->handle_;
    return trp_is_stand_in(restorer->world, target) ? NULL : target->kind_->cls;
}

static bool restore_state(TrpRestorer *restorer, const TrpElement *state) {
    TrpWorld *world = restorer->world;
    if (!state) {
        return trp_error_at(restorer->document, trp_document_root(restorer->document),
                            TRP_BAD_DOCUMENT, "the save is damaged: it has no <world>");
    }
    return trp_read_whole(restorer, state, "frame", &world->frame) &&
           trp_read_real(restorer, state, "time", &world->time) &&
           trp_read_real(restorer, state, "reached", &world->reached) &&
           trp_read_whole(restorer, state, "random", &world->random) &&
           trp_read_whole(restorer, state, "next", &world->head.next_serial) &&
           check_number(restorer, state, "time and next",
                        world->time < 1e12 && world->reached < 1e12 &&
                                world->head.next_serial - 1 < (uint64_t)1 << 40
                            ? ""
                            : NULL);
}

static void set_state(const TrpRestorer *restorer, bool (*wanted)(const TrpSavedObject *saved)) {
    TRP_EACH_ITEM (instance, restorer->instances) {
        for (const TrpSavedObject *saved = instance->objects;
             saved < instance->objects + instance->count; saved++) {
            if (trp_class_of_(saved->object) && wanted(saved)) {
                saved->object->state_ |= TRP_PENDING;
            }
        }
    }
}

static bool is_deferred(const TrpSavedObject *saved) {
    return saved->is_deferred;
}

static bool is_new(const TrpSavedObject *saved) {
    return saved->is_new;
}

static bool had_begun(const TrpSavedObject *saved) {
    return !is_new(saved) && !is_deferred(saved);
}

/* Hooks may add scenes and destroy them, so the list is made first. */
static bool start_scenes(TrpRestorer *restorer,
                         bool (*start)(TrpWorld *, TrpObject *const *, size_t)) {
    TRP_ARRAY(TrpObject *) scenes = {0};
    for (TrpScene *scene = NULL; (scene = trp_scene_next(restorer->world, scene)) != NULL;) {
        if (!trp_list_push(&restorer->scratch, &scenes, trp_up(TrpObject, scene))) {
            return trp_restorer_ran_out(restorer);
        }
    }
    return start(restorer->world, scenes.items, scenes.count);
}

static TrpSavedInstance count_records(const TrpElement *element) {
    TrpSavedInstance saved = {.element = element};
    TRP_EACH_CHILD_TAG (child, element) {
        trp_element_look_ahead(child);
        saved.records += child->kind == TRP_XML_OVERRIDE || child->kind == TRP_XML_REMOVE;
        saved.removals += child->kind == TRP_XML_REMOVE;
    }
    return saved;
}

/* A large save does not fit the cache, so this is the only walk that follows its links. */
static bool sort_elements(TrpRestorer *restorer) {
    const TrpAllocator *allocator = &restorer->arena.allocator;
    TRP_EACH_CHILD_TAG (element, trp_document_root(restorer->document)) {
        trp_element_look_ahead(element);
        if (!(element->kind == TRP_XML_ACTOR || element->kind == TRP_XML_COMPONENT
                  ? trp_list_push(allocator, &restorer->instances, count_records(element))
                  : trp_list_push(allocator, &restorer->others, element))) {
            return trp_restorer_ran_out(restorer);
        }
    }
    return true;
}

static bool restore(TrpRestorer *restorer) {
    TrpWorld *world = restorer->world;
    const TrpElement *state = trp_element_child(trp_document_root(restorer->document), "world");
    if (!restore_state(restorer, state) || !sort_elements(restorer) ||
        !trp_restore_objects(restorer) || !trp_restore_links(restorer) ||
        !trp_restore_values(restorer) || restorer->relay.ran_out) {
        return false;
    }
    trp_scene_make_current(
        trp_cast(TrpScene, trp_restored_at(restorer, trp_element_get(state, "scene"))));
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        trp_refresh_active(world, trp_up(TrpObject, scene));
    }
    set_state(restorer, had_begun);
    if (!trp_gameplay_begin_restore(world) || !start_scenes(restorer, trp_resume) ||
        !trp_restore_systems(restorer) || restorer->relay.ran_out) {
        return false;
    }
    trp_gameplay_end_restore(world);
    set_state(restorer, is_new);
    bool done = start_scenes(restorer, trp_start);
    set_state(restorer, is_deferred);
    return done;
}

static TrpWorld *load(TrpRegistry *registry, TrpDocument *document,
                      const TrpWorldOptions *options) {
    TrpProject *project = document && trp_expect_root(document, TRP_XML_SAVE, "save")
                              ? trp_project_ensure(registry)
                              : NULL;
    TrpWorld *world = project ? trp_world_create(registry, options) : NULL;
    if (!world) {
        trp_document_free(document);
    }
    if (!world || !trp_remains_create(world, document)) {
        trp_world_destroy(world);
        return NULL;
    }
    TrpRestorer restorer = {.world = world,
                            .project = project,
                            .document = document,
                            .arena.allocator = world->heap.source};
    restorer.scratch = trp_arena_allocator(&restorer.arena);
    restorer.relay.allocator = &restorer.scratch;
    restorer.reader = (TrpValueReader){registry, document,  {&world->allocator, NULL},
                                       find_ref, &restorer, .scratch.allocator = restorer.scratch};
    document->options.log = (TrpLog){relay_write, &restorer.relay};
    restorer.relay.log = trp_registry_divert(registry, document->options.log);
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    bool done = restore(&restorer);
    trp_offers_end_limit(registry, &offers);
    trp_registry_end_diversion(registry, restorer.relay.log);
    document->options.log = registry->log;
    trp_list_free(&restorer.arena.allocator, &restorer.instances);
    trp_list_free(&restorer.arena.allocator, &restorer.others);
    trp_arena_free(&restorer.arena);
    if (!done) {
        trp_world_destroy(world);
        return NULL;
    }
    trp_remains_trim(world);
    trp_map_free(&world->allocator, &world->by_serial); /* so that spawning does not pay for it */
    world->indexes_serials = false;
    return world;
}

TrpWorld *trp_world_load(TrpRegistry *registry, const char *path, const TrpWorldOptions *options) {
    TrpFileOptions files = {.allocator = registry->allocator, .log = registry->log};
    return load(registry, trp_document_load(path, &files), options);
}

TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                const TrpWorldOptions *options) {
    const TrpProject *project = trp_project_ensure(registry);
    return project ? load(registry, trp_source_parse(project, source), options) : NULL;
}
