/* The graph rows in LuaJIT's interpreter, which is all of it that consoles allow.
 *
 * Bodies are light userdata, behind plain C functions that the script holds in locals. A binding
 * with metatables is slower, and so is the FFI without the compiler. */
#include "shared/lua_scripts.h"

#include <luajit.h>

enum { BODY_CLASS = 7 };

typedef struct Body {
    int cls;
    float x, y, z;
    unsigned notices;
} Body;

static lua_State *open_interpreter(void) {
    lua_State *lua = luaL_newstate();
    luaJIT_setmode(lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
    return lua;
}

static void time_math(Bench *bench) {
    time_lua_math(bench, open_interpreter());
}

static int is_body(lua_State *lua) {
    const Body *body = lua_touserdata(lua, 1);
    lua_pushboolean(lua, body && body->cls == BODY_CLASS);
    return 1;
}

#define BIND_FIELD(field) \
    static int get_##field(lua_State *lua) { \
        lua_pushnumber(lua, ((Body *)lua_touserdata(lua, 1))->field); \
        return 1; \
    } \
    static int set_##field(lua_State *lua) { \
        ((Body *)lua_touserdata(lua, 1))->field = (float)lua_tonumber(lua, 2); \
        return 0; \
    }
BIND_FIELD(x)
BIND_FIELD(y)
BIND_FIELD(z)

static int notice(lua_State *lua) {
    ((Body *)lua_touserdata(lua, 1))->notices++;
    return 0;
}

static void push_body(lua_State *lua, Body *body) {
    lua_pushvalue(lua, 1);
    lua_pushlightuserdata(lua, body);
    lua_pushnumber(lua, EVENT_AMOUNT);
    BENCH_REQUIRE(lua_pcall(lua, 2, 0, 0) == 0);
}

static void time_event(Bench *bench) {
    static const lua_CFunction bound[] = {is_body, get_x, set_x, get_y,
                                          set_y,   get_z, set_z, notice};
    static Body bodies[EVENT_BODIES];
    lua_State *lua = open_interpreter();
    load_script(lua, "local is_body, get_x, set_x, get_y, set_y, get_z, set_z, notice = ...\n"
                     "return function(other, amount)\n"
                     "  if is_body(other) then\n"
                     "    set_x(other, get_x(other) + amount)\n"
                     "    set_y(other, get_y(other) + amount)\n"
                     "    set_z(other, get_z(other) + amount)\n"
                     "    notice(other)\n"
                     "  end\n"
                     "end");
    int count = sizeof bound / sizeof *bound;
    for (int i = 0; i < count; i++) {
        lua_pushcfunction(lua, bound[i]);
    }
    lua_call(lua, count, 1);
    for (size_t i = 0; i < EVENT_BODIES; i++) {
        bodies[i].cls = BODY_CLASS;
    }
    TIME_EVENTS(bench, push_body(lua, &bodies[i]), &bodies[i]);
    lua_close(lua);
}

BENCH_SIDES({"graph_event", time_event, BENCH_PEER},
            {"graph_math", time_math, BENCH_MARK, "LuaJIT interpreter"});
