/* The effects row in LuaJIT, with its compiler on. It too keeps a heap, so that a frame looks only
 * at what falls due. The whole loop is in Lua, functions and tables are in locals, the heap is two
 * flat arrays, and records are pooled, so that the collector has nothing to do. */
#include "shared/effects.h"

#include "harness/bench.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static const char effects_script[] =
    "local floor, huge = math.floor, math.huge\n"
    "local ADD, PERCENT, MULTIPLY, ADD_FINAL, OVERRIDE = 1, 2, 3, 4, 5\n"
    "local times, records, count, pool, pooled = {}, {}, 0, {}, 0\n"

    "local function push(time, record)\n"
    "  count = count + 1\n"
    "  local at = count\n"
    "  while at > 1 do\n"
    "    local up = floor(at / 2)\n"
    "    if times[up] <= time then break end\n"
    "    times[at], records[at], at = times[up], records[up], up\n"
    "  end\n"
    "  times[at], records[at] = time, record\n"
    "end\n"

    "local function replace_first(time, record)\n"
    "  local at, child, last = 1, 2, count\n"
    "  while child <= last do\n"
    "    if child < last and times[child + 1] < times[child] then child = child + 1 end\n"
    "    if times[child] >= time then break end\n"
    "    times[at], records[at], at, child = times[child], records[child], child, child * 2\n"
    "  end\n"
    "  times[at], records[at] = time, record\n"
    "end\n"

    "local function update(actor, attribute, cause)\n"
    "  local add, percent, product, final, override = 0, 0, 1, 0, nil\n"
    "  local effects, index = actor.effects, attribute.index\n"
    "  for i = 1, #effects do\n"
    "    local record = effects[i]\n"
    "    local m = record.kind.held[index]\n"
    "    if m then\n"
    "      local op, amount, stacks = m.operation, m.amount, record.stacks\n"
    "      if op == ADD then add = add + amount * stacks\n"
    "      elseif op == PERCENT then percent = percent + amount * stacks\n"
    "      elseif op == MULTIPLY then product = product * amount ^ stacks\n"
    "      elseif op == ADD_FINAL then final = final + amount * stacks\n"
    "      else override = amount end\n"
    "    end\n"
    "  end\n"
    "  local low, high = attribute.min, attribute.max and attribute.max.current or huge\n"
    "  local base, before = math.max(low, math.min(high, attribute.base)), attribute.current\n"
    "  local after = override or (base + add) * (1 + percent / 100) * product + final\n"
    "  after = math.max(low, math.min(high, after))\n"
    "  attribute.base, attribute.current = base, after\n"
    "  if after ~= before then\n"
    "    actor.on_change(actor, attribute, before, after, cause)\n"
    "    if attribute.limits then return update(actor, attribute.limits, cause) end\n"
    "  end\n"
    "end\n"

    "local function refresh(actor, kind, tag_step)\n"
    "  local tag = kind.grants\n"
    "  if tag then actor.tags[tag] = actor.tags[tag] + tag_step end\n"
    "  if kind.period == huge then update(actor, actor[kind.modifier.attribute], kind) end\n"
    "end\n"

    "local function apply(actor, kind, now)\n"
    "  local effects = actor.effects\n"
    "  for i = 1, #effects do\n"
    "    local record = effects[i]\n"
    "    if record.kind == kind then\n"
    "      record.stacks = math.min(record.stacks + 1, kind.max_stacks)\n"
    "      record.ends = now + kind.duration\n"
    "      return refresh(actor, kind, 0)\n"
    "    end\n"
    "  end\n"
    "  local record\n"
    "  if pooled > 0 then record, pooled = pool[pooled], pooled - 1\n"
    "  else record = {actor = actor, kind = kind, stacks = 1, ends = 0, acts = 0} end\n"
    "  record.actor, record.kind, record.stacks = actor, kind, 1\n"
    "  record.ends, record.acts = now + kind.duration, now + kind.period\n"
    "  effects[#effects + 1] = record\n"
    "  push(math.min(record.ends, record.acts), record)\n"
    "  refresh(actor, kind, 1)\n"
    "end\n";

static const char game_script[] =
    "local function tick(now)\n"
    "  while count > 0 and times[1] <= now do\n"
    "    local record = records[1]\n"
    "    local actor, kind = record.actor, record.kind\n"
    "    if record.acts <= now and record.acts <= record.ends then\n"
    "      local m = kind.modifier\n"
    "      local attribute = actor[m.attribute]\n"
    "      record.acts = record.acts + kind.period\n"
    "      replace_first(math.min(record.ends, record.acts), record)\n"
    "      attribute.base = attribute.base + m.amount * record.stacks\n"
    "      update(actor, attribute, kind)\n"
    "    elseif record.ends <= now then\n"
    "      count = count - 1\n"
    "      replace_first(times[count + 1], records[count + 1])\n"
    "      local effects = actor.effects\n"
    "      local last, at = #effects, 1\n"
    "      while effects[at] ~= record do at = at + 1 end\n"
    "      for i = at, last do effects[i] = effects[i + 1] end\n"
    "      pooled = pooled + 1\n"
    "      pool[pooled] = record\n"
    "      refresh(actor, kind, -1)\n"
    "    else\n"
    "      replace_first(math.min(record.ends, record.acts), record)\n"
    "    end\n"
    "  end\n"
    "end\n"

    "local slots, actor_count, frames, rate = ...\n"
    "local SPEED, ARMOR, HEALTH, MAX_HEALTH = 1, 2, 3, 4\n"
    "local function kind(attribute, operation, amount, grants, period)\n"
    "  local m = {attribute = attribute, operation = operation, amount = amount}\n"
    "  local held = {false, false, false, false}\n"
    "  held[attribute] = not period and m\n"
    "  return {duration = 19.5, period = period or huge, max_stacks = 1, grants = grants or "
    "false,\n"
    "          modifier = m, held = held}\n"
    "end\n"
    "local kinds = {kind(SPEED, PERCENT, 25, 1), kind(SPEED, ADD, 1), kind(ARMOR, MULTIPLY, 0.5, "
    "2),\n"
    "               kind(MAX_HEALTH, PERCENT, 25), kind(HEALTH, ADD, -1, 3, 1)}\n"
    "local function attribute(index, value, min)\n"
    "  return {index = index, base = value, current = value, min = min, max = false, limits = "
    "false}\n"
    "end\n"
    "local function hear(actor) actor.changes = actor.changes + 1 end\n"
    "local actors, now = {}, 0\n"
    "for i = 1, actor_count do\n"
    "  local health, most = attribute(HEALTH, 1e5, 0), attribute(MAX_HEALTH, 1e5, -huge)\n"
    "  health.max, most.limits = most, health\n"
    "  actors[i] = {attribute(SPEED, 4, 0), attribute(ARMOR, 4, -huge), health, most,\n"
    "               effects = {}, tags = {0, 0, 0}, changes = 0, on_change = hear}\n"
    "end\n"

    "local function play_cycle()\n"
    "  local total, each = #slots, #kinds\n"
    "  for frame = 0, frames - 1 do\n"
    "    for i = floor(frame * total / frames) + 1, floor((frame + 1) * total / frames) do\n"
    "      local slot = slots[i]\n"
    "      apply(actors[floor(slot / each) + 1], kinds[slot % each + 1], now)\n"
    "    end\n"
    "    now = now + 1 / rate\n"
    "    tick(now)\n"
    "  end\n"
    "end\n"

    "return play_cycle, function()\n"
    "  local sum = 0\n"
    "  for _, actor in ipairs(actors) do\n"
    "    local tags = actor.tags\n"
    "    sum = sum + actor.changes + actor[SPEED].current * 4 + tags[1] + tags[2] + tags[3]\n"
    "    actor.changes = 0\n"
    "  end\n"
    "  return sum\n"
    "end\n";

enum { PLAY_CYCLE = 1, TAKE_CHECKSUM };

static uint64_t call(lua_State *lua, int function) {
    lua_pushvalue(lua, function);
    lua_call(lua, 0, 1);
    uint64_t result = (uint64_t)lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return result;
}

static void time_effects(Bench *bench) {
    static char script[sizeof effects_script + sizeof game_script];
    snprintf(script, sizeof script, "%s%s", effects_script, game_script);
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    BENCH_REQUIRE(luaL_loadstring(lua, script) == 0);
    uint32_t *slots = bench_shuffled(EFFECT_SLOTS, EFFECT_SEED);
    lua_createtable(lua, EFFECT_SLOTS, 0);
    for (int i = 0; i < EFFECT_SLOTS; i++) {
        lua_pushinteger(lua, slots[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    free(slots);
    lua_pushinteger(lua, EFFECT_ACTORS);
    lua_pushinteger(lua, EFFECT_CYCLE);
    lua_pushinteger(lua, EFFECT_FRAME_RATE);
    lua_call(lua, 4, 2);
    call(lua, PLAY_CYCLE);
    call(lua, TAKE_CHECKSUM);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        call(lua, PLAY_CYCLE);
        bench_stop(bench, EFFECT_CYCLE);
        bench_checksum(bench, call(lua, TAKE_CHECKSUM));
    }
    lua_close(lua);
}

BENCH_SIDES({"effects", time_effects, BENCH_PEER});
