/* A loop of arithmetic in Lua 5.4. */
#include "shared/lua_scripts.h"

static void time_math(Bench *bench) {
    time_lua_math(bench, luaL_newstate());
}

BENCH_SIDES({"graph_math", time_math, BENCH_PEER});
