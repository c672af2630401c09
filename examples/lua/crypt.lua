-- A turn-based game in the terminal: take three gems, get past the guards, and climb the stairs.
-- Usage: luajit crypt.lua [SAVE_FILE]
local folder = arg[0]:match("^(.-)[^/\\]*$")
package.path = folder .. "?.lua;" .. package.path
local ffi = require("ffi")
local troupe = require("troupe")

local WIDTH, HEIGHT = 11, 7
local save_file = arg[1] or "crypt.save"
local directions = { w = { 0, 0, -1 }, a = { -1, 0, 0 }, s = { 0, 0, 1 }, d = { 1, 0, 0 } }

local registry = troupe.new_registry()
troupe.declare(registry, require("classes"))
troupe.project_open(registry, folder .. "content", nil)
local world = troupe.world_create(registry, nil)
troupe.scene_open(world, troupe.start_scene(registry))

local function hero()
  return troupe.object(world, troupe.player_pawn(world, 0))
end

-- Of the actors in a cell, the youngest shows.
local function letter_at(x, z)
  local actors = ffi.new("TrpHandle[8]")
  local count = troupe.actors_in_sphere(world, ffi.new("TrpVec3", x, 0, z), 0.1, nil, actors, 8)
  local top = count > 0 and troupe.object(world, actors[math.min(tonumber(count), 8) - 1])
  local look = top and troupe.component(world, top.handle, troupe.class(registry, "Look"))
  return look and troupe.object(world, look).letter or "."
end

local function draw()
  for z = 0, HEIGHT - 1 do
    for x = 0, WIDTH - 1 do
      io.write(letter_at(x, z))
    end
    io.write("\n")
  end
  print(("Health %d, gems %d"):format(hero().health, hero().gems))
end

local function take_turn(direction)
  local controller = troupe.player_controller(world, 0)
  troupe.set_input(world, controller, troupe.tag(registry, "Input.Move"),
                   ffi.new("TrpVec3", direction))
  troupe.release_all_input(world, controller)
  troupe.world_tick(world, 1)
end

local function save()
  troupe.world_save(world, save_file)
  print("Saved.")
end

-- A load makes a new world, so a failure leaves the game as it was.
local function load()
  local loaded = troupe.world_load(registry, save_file, nil)
  troupe.world_destroy(world)
  world = loaded
  print("Loaded.")
end

local function is_over()
  return hero().has_escaped or hero().health == 0
end

local function obey(line)
  local command = ({ save = save, load = load })[line]
  if command then
    local succeeded, problem = pcall(command)
    return succeeded or print(problem)
  end
  for key in line:gmatch("[wasd.]") do
    if not is_over() then
      take_turn(directions[key] or { 0, 0, 0 })
    end
  end
end

print("Type some of w, a, s and d to walk, or a dot to wait. Or type save, load or quit.")
draw()
for line in io.lines() do
  if line == "quit" then
    break
  end
  obey(line)
  draw()
  if is_over() then
    print(hero().has_escaped and "You have escaped." or "You have died.")
    break
  end
end
troupe.world_destroy(world)
troupe.close(registry)
