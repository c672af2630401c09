#include "reflect/late.h"

#include <string.h>

static uint32_t waiting_number(const TrpRegistry *registry, const char *name, size_t length) {
    const TrpLateClasses *late = registry->late;
    uint32_t number = late ? late->number_of(late, name, length) : 0;
    return number && registry->classes.items[number - 1] == &late->placeholder ? number : 0;
}

uint32_t trp_late_number(const TrpRegistry *registry, const char *name) {
    return waiting_number(registry, name, strlen(name));
}

/* Whatever a class names is declared along with it, so nothing is left to declare meanwhile. */
static bool declare(const TrpRegistry *registry, uint32_t number) {
    TrpLateClasses *late = registry->late;
    if (late->is_declaring) {
        return true;
    }
    trp_publish(late->is_declaring, true);
    bool done = late->declare(late, number);
    late->failures += !done;
    trp_publish(late->is_declaring, false);
    return done;
}

/* A class is in the index before it is complete, so one that another thread may be declaring is
 * looked up again under the lock. */
const TrpClass *trp_late_find(const TrpRegistry *registry, const char *name) {
    const TrpLateClasses *late = registry->late;
    const TrpClass *cls = trp_index_find(registry, TRP_INDEX_CLASS, name);
    if (cls ? !trp_observe(late->is_declaring)
            : !name || !late->number_of(late, name, strlen(name))) {
        return cls;
    }
    trp_registry_lock(registry);
    uint32_t number = trp_late_number(registry, name);
    cls = !number || declare(registry, number) ? trp_index_find(registry, TRP_INDEX_CLASS, name)
                                               : NULL;
    trp_registry_unlock(registry);
    return cls;
}

const char *trp_late_name(const TrpRegistry *registry, const char *text, size_t length) {
    const char *name = trp_names_find(&registry->names, text, length);
    if (name || !registry->late) {
        return name;
    }
    trp_registry_lock(registry);
    uint32_t number = waiting_number(registry, text, length);
    bool done = !number || declare(registry, number);
    trp_registry_unlock(registry);
    return done ? trp_names_find(&registry->names, text, length) : NULL;
}

bool trp_late_declare_all(const TrpRegistry *registry) {
    trp_registry_lock(registry);
    bool done = !registry->late || !registry->late->waiting || declare(registry, 0);
    trp_registry_unlock(registry);
    return done;
}

void trp_late_forget(TrpRegistry *registry, TrpClass *cls) {
    if (cls && cls->number <= registry->classes.count) {
        if (cls->baked) {
            registry->release_baked(cls);
        }
        registry->classes.items[cls->number - 1] = &registry->late->placeholder;
        registry->late->waiting++;
    }
}
