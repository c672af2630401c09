/* The graph rows in LuaJIT. The peer is its interpreter, which is all of it that consoles allow.
 *
 * There, bodies are light userdata, behind plain C functions that the script holds in locals. A
 * binding with metatables is slower, and so is the FFI without the compiler. */
#include "shared/lua_scripts.h"
#include "shared/scripts.h"

#include <luajit.h>

enum { BODY_CLASS = 7 };

typedef struct Body {
    int cls;
    float x, y, z;
    unsigned notices;
} Body;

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

static Body bodies[EVENT_BODIES];

/* LuaJIT compiles no code that converts a light userdata, so the FFI is given an index. */
static inline void push_body(lua_State *lua, size_t index, bool by_index) {
    lua_pushvalue(lua, 1);
    if (by_index) {
        lua_pushinteger(lua, (lua_Integer)index);
    } else {
        lua_pushlightuserdata(lua, &bodies[index]);
    }
    lua_pushnumber(lua, EVENT_AMOUNT);
    BENCH_REQUIRE(lua_pcall(lua, 2, 0, 0) == 0);
}

/* The event's function is on the stack. Closes the state. */
static void time_pushes(Bench *bench, lua_State *lua, bool by_index) {
    for (size_t i = 0; i < EVENT_BODIES; i++) {
        bodies[i].cls = BODY_CLASS;
    }
    TIME_EVENTS(bench, push_body(lua, i, by_index), &bodies[i]);
    lua_close(lua);
}

static void time_interpreted_event(Bench *bench) {
    static const lua_CFunction bound[] = {is_body, get_x, set_x, get_y,
                                          set_y,   get_z, set_z, notice};
    lua_State *lua =
        load_script("local is_body, get_x, set_x, get_y, set_y, get_z, set_z, notice = ...\n"
                    "return function(other, amount)\n"
                    "  if is_body(other) then\n"
                    "    set_x(other, get_x(other) + amount)\n"
                    "    set_y(other, get_y(other) + amount)\n"
                    "    set_z(other, get_z(other) + amount)\n"
                    "    notice(other)\n"
                    "  end\n"
                    "end");
    luaJIT_setmode(lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
    int count = sizeof bound / sizeof *bound;
    for (int i = 0; i < count; i++) {
        lua_pushcfunction(lua, bound[i]);
    }
    lua_call(lua, count, 1);
    time_pushes(bench, lua, false);
}

static void notice_body(Body *body) {
    body->notices++;
}

static void time_compiled_event(Bench *bench) {
    static void (*functions[])(Body *) = {notice_body};
    lua_State *lua = load_script(
        "local ffi, memory, functions, body_class = require 'ffi', ...\n"
        "ffi.cdef 'typedef struct { int cls; float x, y, z; unsigned notices; } Body;'\n"
        "local bodies = ffi.cast('Body *', memory)\n"
        "local notice = ffi.cast('void (**)(Body *)', functions)[0]\n"
        "return function(other, amount)\n"
        "  local body = bodies[other]\n"
        "  if body.cls == body_class then\n"
        "    body.x, body.y, body.z = body.x + amount, body.y + amount, body.z + amount\n"
        "    notice(body)\n"
        "  end\n"
        "end");
    lua_pushlightuserdata(lua, bodies);
    lua_pushlightuserdata(lua, (void *)functions);
    lua_pushinteger(lua, BODY_CLASS);
    lua_call(lua, 3, 1);
    time_pushes(bench, lua, true);
}

BENCH_SIDES({"graph_event", time_interpreted_event, BENCH_PEER},
            {"graph_event", time_compiled_event, BENCH_RIVAL, "LuaJIT, compiled, with its FFI"},
            PROGRAM_SIDES(BENCH_RIVAL, "LuaJIT, compiled"));
