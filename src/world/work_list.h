/* A list that one call gathers, sorts and is done with. Start it zeroed. It is in the world's
 * working space, so no hook may run meanwhile; a parallel tick gets memory of its own. */
#ifndef TRP_WORLD_WORK_LIST_H
#define TRP_WORLD_WORK_LIST_H

#include "world/world.h"

#include <stdlib.h>

typedef struct TrpWorkList {
    void *items;
    size_t count, room; /* `room` is in bytes */
    bool failed;
    TRP_ARRAY(char) own;
} TrpWorkList;

/* False, with `failed` set, if memory runs out. */
bool trp_work_list_grow(TrpWorld *world, TrpWorkList *list, size_t room);

TRP_INLINE void trp_work_list_add(TrpWorld *world, TrpWorkList *list, const void *item,
                                  size_t size) {
    size_t needed = (list->count + 1) * size;
    if (needed <= list->room || trp_work_list_grow(world, list, needed)) {
        memcpy((char *)list->items + list->count++ * size, item, size);
    }
}

/* Gives the items. If memory ran out, it reports that and empties the list. */
TRP_INLINE void *trp_work_list_sort(TrpWorld *world, TrpWorkList *list, size_t size,
                                    int (*compare)(const void *a, const void *b)) {
    if (list->failed) {
        list->count = trp_out_of_memory(trp_world_log(world));
    }
    if (list->count > 1) {
        qsort(list->items, list->count, size, compare);
    }
    return list->items;
}

TRP_INLINE void trp_work_list_free(TrpWorld *world, TrpWorkList *list) {
    if (list->own.items) {
        trp_list_free(trp_world_allocator(world), &list->own);
    }
}

#endif
