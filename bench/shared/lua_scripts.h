/* The sides of graph_math, for both Lua 5.4 and LuaJIT. */
#ifndef BENCH_LUA_SCRIPTS_H
#define BENCH_LUA_SCRIPTS_H

#include "shared/programs.h"

#include <lauxlib.h>
#include <lualib.h>

/* Gives a new state, with the compiled chunk on its stack. Opening LuaJIT's libraries is what turns
 * its compiler on. */
static inline lua_State *load_script(const char *script) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    BENCH_REQUIRE(luaL_loadstring(lua, script) == 0);
    return lua;
}

static inline void time_program(Bench *bench, const char *script) {
    lua_State *lua = load_script(script);
    while (bench_next_pass(bench)) {
        lua_pushvalue(lua, -1);
        lua_pushinteger(lua, PROGRAM_ROUNDS);
        bench_start(bench);
        lua_call(lua, 1, 1);
        bench_stop(bench, PROGRAM_ROUNDS);
        bench_checksum(bench, (uint64_t)lua_tonumber(lua, -1));
        lua_pop(lua, 1);
    }
    lua_close(lua);
}

#define SCRIPT_OF(name) "local rounds = ...\n" LUA_##name
PROGRAM_FUNCTIONS(SCRIPT_OF)

#endif
