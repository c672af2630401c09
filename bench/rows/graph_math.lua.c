/* The programs of graph_math in Lua 5.4. */
#include "shared/lua_scripts.h"

BENCH_SIDES(PROGRAM_SIDES(BENCH_PEER));
