/* The graph_math row in Lua, for both Lua 5.4 and LuaJIT. */
#ifndef BENCH_LUA_SCRIPTS_H
#define BENCH_LUA_SCRIPTS_H

#include "shared/scripts.h"

#include <lauxlib.h>

/* Leaves the compiled chunk on the stack. */
static inline void load_script(lua_State *lua, const char *script) {
    BENCH_REQUIRE(luaL_loadstring(lua, script) == 0);
}

/* Closes the state. */
static inline void time_lua_math(Bench *bench, lua_State *lua) {
    load_script(lua, "local rounds = ...\n"
                     "local k, x = 0, 0.0\n"
                     "for i = 1, rounds do\n"
                     "  if i % 3 == 0 then k = k + i % 7 else x = x * 0.999 + 0.5 end\n"
                     "end\n"
                     "return k + x + 0.5");
    for (const uint64_t expected = math_outcome(); bench_next_pass(bench);) {
        lua_pushvalue(lua, -1);
        lua_pushinteger(lua, MATH_ROUNDS);
        bench_start(bench);
        lua_call(lua, 1, 1);
        bench_stop(bench, MATH_ROUNDS);
        bench_expect(bench, (uint64_t)lua_tonumber(lua, -1), expected);
        lua_pop(lua, 1);
    }
    lua_close(lua);
}

#endif
