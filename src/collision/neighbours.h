/* Each proxy's neighbours: those that it could overlap, and whose loose bounds meet its own. A
 * shape's contacts are among them, and so is all that a short move can run into. */
#ifndef TRP_COLLISION_NEIGHBOURS_H
#define TRP_COLLISION_NEIGHBOURS_H

#include "base/bits.h"
#include "collision/space.h"

#define TRP_EACH_PAIR_END(end, space, proxy) \
    for (uint32_t end = (proxy)->first_end; end; end = trp_pair_end(&(space)->pairs, end)->next)

TRP_INLINE uint32_t trp_neighbour_at(const TrpSpace *space, uint32_t end) {
    return trp_pair_end(&space->pairs, end ^ 1)->thing;
}

/* Notes that its neighbours must be found again. */
TRP_INLINE void trp_neighbours_doubt(TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    proxy->needs_pairs = true;
    if (!proxy->unpaired) {
        proxy->unpaired = true;
        space->unpaired.items[space->unpaired.count++] = index;
    }
}

/* Whether its neighbours include each shape on those channels that its loose bounds meet, but for
 * its own actor's. They do not if one of those may ignore it. */
TRP_INLINE bool trp_neighbours_cover(const TrpSpace *space, const TrpProxy *proxy,
                                     uint32_t channels) {
    return proxy->channels &&
           !(channels & (proxy->ignores | space->ignorers[trp_lowest_bit(proxy->channels)]));
}

/* These two bring one proxy's neighbours up to date, or everyone's. They begin and end no contact,
 * so no game can tell when they ran. False, with no report, if memory runs out. */
bool trp_neighbours_find(TrpWorld *world, TrpSpace *space, uint32_t index);
bool trp_neighbours_find_all(TrpWorld *world, TrpSpace *space);
void trp_neighbours_drop(TrpSpace *space, uint32_t index);
/* Begins and ends the contacts of whatever has moved. */
void trp_contacts_update(TrpWorld *world);

#endif
