/* What a world knows of the partial saves that it has made. All of it is in the world's heap. */
#include "world/internal.h"
#include "world/restore.h"

#include <string.h>

const TrpHistory *trp_history_of(const TrpWorld *world) {
    static const TrpHistory none = {0};
    return world->history ? world->history : &none;
}

static TrpHistory *require(TrpWorld *world) {
    return world->history ? world->history
                          : (world->history = trp_new(&world->allocator, TrpHistory));
}

bool trp_history_add_ticket(TrpWorld *world, uint64_t ticket) {
    return (require(world) && trp_list_push(&world->allocator, &world->history->tickets, ticket)) ||
           trp_out_of_memory(trp_world_log(world));
}

/* A level's path and its bytes share one block. */
bool trp_history_remember(TrpWorld *world, TrpRemembered level) {
    size_t path_size = strlen(level.path) + 1;
    char *block = require(world) && trp_list_reserve(&world->allocator, &world->history->levels,
                                                     world->history->levels.count + 1u)
                      ? trp_resize(&world->allocator, NULL, 0, path_size + level.size)
                      : NULL;
    if (!block) {
        return trp_out_of_memory(trp_world_log(world));
    }
    world->history->levels.items[world->history->levels.count++] =
        (TrpRemembered){memcpy(block, level.path, path_size),
                        memcpy(block + path_size, level.bytes, level.size), level.size};
    return true;
}

void trp_history_forget(TrpWorld *world, uint32_t index) {
    TrpRemembered level = world->history->levels.items[index];
    trp_resize(&world->allocator, (char *)level.path, strlen(level.path) + 1 + level.size, 0);
    trp_list_remove(&world->history->levels, index);
}

bool trp_history_restore(TrpWorld *world, const TrpHistory *saved) {
    bool done = true;
    TRP_EACH_ITEM (ticket, saved->tickets) {
        done = done && trp_history_add_ticket(world, *ticket);
    }
    TRP_EACH_ITEM (level, saved->levels) {
        done = done && trp_history_remember(world, *level);
    }
    return done;
}
