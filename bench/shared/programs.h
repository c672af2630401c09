/* The five programs of graph_math, in Lua. rows/graph_math.c has the same five as graphs.
 *
 * Each runs `rounds` rounds and gives a whole number, which is the same in floats as in doubles. */
#ifndef BENCH_PROGRAMS_H
#define BENCH_PROGRAMS_H

#include "harness/bench.h"

enum { PROGRAM_ROUNDS = 500000 };

/* Floats: a ball that falls and is kicked up again. */
#define LUA_bounce \
    "local height, speed, bounces = 10.0, 0.0, 0\n" \
    "for i = 1, rounds do\n" \
    "  speed = speed - 0.125\n" \
    "  height = height + speed * 0.0625\n" \
    "  if height < 0 then height = 0.0; speed = 8.0; bounces = bounces + 1 end\n" \
    "end\n" \
    "return bounces"

/* Integers, and a branch that is hard to predict: attack rolls. */
#define LUA_dice \
    "local seed, damage = 1, 0\n" \
    "for i = 1, rounds do\n" \
    "  seed = (seed * 75 + 74) % 65537\n" \
    "  local roll = seed % 20\n" \
    "  if roll >= 14 then damage = damage + roll * 2 else damage = damage + 1 end\n" \
    "end\n" \
    "return damage"

/* An array: the cost of a path over eight kinds of ground. */
#define LUA_path \
    "local costs, total, worst = {3, 1, 4, 1, 5, 9, 2, 6}, 0, 0\n" \
    "for i = 1, rounds do\n" \
    "  local cost = costs[i * 5 % 8 + 1]\n" \
    "  total = total + cost\n" \
    "  if cost > worst then worst = cost end\n" \
    "end\n" \
    "return total + worst"

/* Vectors: a guard who walks between two posts. */
#define LUA_patrol \
    "local sqrt, x, y, z, to_x, to_y, to_z, laps = math.sqrt, 0.0, 0.0, 0.0, 20.0, 5.0, 30.0, 0\n" \
    "for i = 1, rounds do\n" \
    "  local dx, dy, dz = to_x - x, to_y - y, to_z - z\n" \
    "  local far = sqrt(dx * dx + dy * dy + dz * dz)\n" \
    "  if far < 0.5 then\n" \
    "    x, y, z = to_x, to_y, to_z\n" \
    "    to_x, to_y, to_z = -to_x, -to_y, -to_z\n" \
    "    laps = laps + 1\n" \
    "  else\n" \
    "    local part = 0.5 / far\n" \
    "    x, y, z = x + dx * part, y + dy * part, z + dz * part\n" \
    "  end\n" \
    "end\n" \
    "return laps"

/* A function of the script's own: damage less armour, within limits. */
#define LUA_armour \
    "local function absorb(blow, armour)\n" \
    "  local left = blow - armour\n" \
    "  if left < 1 then return 1 elseif left > 30 then return 30 end\n" \
    "  return left\n" \
    "end\n" \
    "local total = 0\n" \
    "for i = 1, rounds do total = total + absorb(i % 50, 12) end\n" \
    "return total"

/* Defines a side's function, time_NAME, for each. `time_program` takes what `source(NAME)` gives.
 */
#define PROGRAM_FUNCTION_(name, source) \
    static void time_##name(Bench *bench) { \
        time_program(bench, source(name)); \
    }
#define PROGRAM_FUNCTIONS(source) \
    PROGRAM_FUNCTION_(bounce, source) \
    PROGRAM_FUNCTION_(dice, source) \
    PROGRAM_FUNCTION_(path, source) \
    PROGRAM_FUNCTION_(patrol, source) \
    PROGRAM_FUNCTION_(armour, source)

/* Their sides, given the rest of a BenchSide from its role on. */
#define PROGRAM_SIDE_(name, ...) \
    { "graph_math/" #name, time_##name, __VA_ARGS__ }
#define PROGRAM_SIDES(...) \
    PROGRAM_SIDE_(bounce, __VA_ARGS__), PROGRAM_SIDE_(dice, __VA_ARGS__), \
        PROGRAM_SIDE_(path, __VA_ARGS__), PROGRAM_SIDE_(patrol, __VA_ARGS__), \
        PROGRAM_SIDE_(armour, __VA_ARGS__)

#endif
