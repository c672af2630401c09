-- Scenes, travel, packs and partial saves.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, result_of = support.equal, support.result_of

local classes = { { name = "Chest", properties = { { name = "gold", type = "int" } } } }
local files = {
  ["town.scene"] = "<scene><actor id='chest' class='Chest'><set name='gold' value='5'/></actor></scene>",
  ["cave.scene"] = "<scene/>",
  ["attic.scene"] = "<scene/>",
}

support.play(classes, files, function(stage, world)
  local function chest() return stage.object(troupe.first(world, stage.class("Chest"))) end
  local town = troupe.scene_open(world, "town.scene")
  equal(ffi.string(troupe.scene_path(world, town)), "town.scene")
  equal(troupe.scene_next(world, troupe.scene_next(world, 0)), town)
  troupe.scene_make_current(world, town)
  equal(troupe.scene_current(world), town)
  chest().gold = 1

  assert(troupe.travel(world, "cave.scene", nil))
  equal(ffi.string(troupe.travel_destination(world)), "cave.scene")
  troupe.world_tick(world, 0)
  equal(chest(), nil)
  world = stage.save_and_load()
  assert(troupe.level_add(world, "town.scene", false))
  troupe.world_tick(world, 0)
  equal(chest().gold, 1)
  assert(troupe.set_level_time_scale(world, 0.25) and troupe.time_scale(world, chest().handle) == 0.25)
  assert(troupe.level_leave(world, troupe.scene_loaded(world, "town.scene")) and not chest())
  assert(troupe.level_enter(world, "town.scene") ~= 0 and chest().gold == 1)

  local path = stage.folder .. "/chest.save"
  assert(troupe.actor_save(world, chest().handle, path))
  local bytes = support.text_of(troupe.actor_save_bytes, world, chest().handle)
  assert(troupe.level_remove(world, "town.scene", true))
  troupe.world_tick(world, 0)
  equal(chest(), nil)
  local carrier = stage.spawn("Actor")
  equal(troupe.parent(world, troupe.actor_load(world, path, carrier)), carrier)
  equal(stage.object(troupe.actor_load_bytes(world, bytes, #bytes, 0)).gold, 1)

  assert(troupe.stream_scene(world, "attic.scene", ffi.new("TrpStreamOptions", { objects = 9 })))
  assert(result_of("TrpFlatStreamStatus", troupe.stream_status, world, "attic.scene").is_streaming)
  troupe.world_tick(world, 0)
  troupe.world_tick(world, 0)
  local status = result_of("TrpFlatStreamStatus", troupe.stream_status, world, "attic.scene")
  assert(status.progress == 1 and status.scene ~= 0 and status.scene == troupe.scene_loaded(world, "attic.scene"))
end)

-- Writing files, and playing the project from a pack.
support.play(classes, files, function(stage, world)
  local path = stage.folder .. "/town.scene"
  local town = troupe.scene_load(world, path)
  local chest = stage.object(troupe.find(world, town, "chest"))
  chest.gold = 77
  assert(troupe.scene_save(world, town, path))
  assert(troupe.prefab_save(world, chest.handle, "Hoard", stage.folder .. "/Hoard.prefab"))
  local text = support.read(path)
  local again = troupe.scene_load_source(world, ffi.new("TrpSource", "again.scene", text, #text))
  equal(stage.object(troupe.find(world, again, "chest")).gold, 77)

  troupe.project_reload(stage.registry, nil, 0)
  local pack = support.text_of(troupe.project_pack, stage.registry, stage.folder, ffi.cast("void *", nil))
  local shipped = troupe.new_registry()
  troupe.declare(shipped, classes)
  troupe.packs_open(shipped, ffi.new("TrpPack", "game.pack", pack, #pack, false), 1)
  local played = troupe.world_create(shipped, nil)
  troupe.scene_open(played, "cave.scene")
  equal(troupe.object(played, troupe.spawn(played, troupe.class(shipped, "Hoard"), 0)).gold, 77)
  troupe.world_destroy(played)
  troupe.registry_destroy(shipped)
end)
