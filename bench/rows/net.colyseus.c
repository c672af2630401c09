/* The peer is JavaScript, so each side becomes a run of colyseus/units.js. */
#include "harness/bench.h"

#include <unistd.h>

#define SIDE(key) \
    static void run_##key(Bench *bench) { \
        (void)bench; \
        execl(NODE_PATH, NODE_PATH, COLYSEUS_FOLDER "/units.js", #key, (char *)NULL); \
        bench_fail("Node.js starts"); \
    }

SIDE(net_encode)
SIDE(net_views)
SIDE(net_bytes)

BENCH_SIDES({"net_encode", run_net_encode, BENCH_PEER}, {"net_views", run_net_views, BENCH_PEER},
            {"net_bytes", run_net_bytes, BENCH_PEER});
