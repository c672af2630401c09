#include "gameplay/age.h"

#include <stdlib.h>

static int compare_ages(const void *left, const void *right) {
    const TrpAged *a = left, *b = right;
    return trp_aged_before(*b, *a) - trp_aged_before(*a, *b);
}

/* Most lists are in order already. */
void trp_sort_by_age(TrpAgedList *list) {
    for (uint32_t i = 1; i < list->count; i++) {
        if (trp_aged_before(list->items[i], list->items[i - 1])) {
            qsort(list->items, list->count, sizeof *list->items, compare_ages);
            return;
        }
    }
}

bool trp_list_actors(TrpWorld *world, const TrpClass *cls, TrpAgedList *actors) {
    *actors = (TrpAgedList){0};
    TRP_EACH_OF ((TrpObjectClass){cls}, actor, world) {
        if (!trp_list_push(trp_work_allocator(world), actors, trp_aged(actor))) {
            trp_list_free(trp_work_allocator(world), actors);
            return trp_out_of_memory(trp_world_log(world));
        }
    }
    trp_sort_by_age(actors);
    return true;
}
