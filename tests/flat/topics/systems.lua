-- Systems, with reflected state and with entries of their own.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, fails, C = support.equal, support.fails, troupe.C

ffi.cdef("typedef struct { float rain; TrpString name; TrpHandle newest; } Weather;")

local classes = {
  { name = "Weather", kind = "TRP_FLAT_STRUCT",
    properties = { { name = "rain", type = "float" }, { name = "name", type = "string" } } },
  { name = "Cloud" },
  { name = "Blessing", extends = "Object" },
}
local files = {
  ["Blessed.prefab"] = "<prefab name='Blessed' extends='PawnData'>"
    .. "<set name='effects'><item value='Blessing'/></set></prefab>",
  ["Monk.prefab"] = "<prefab name='Monk' extends='Pawn'><component id='extension' class='PawnExtension'>"
    .. "<set name='pawn_data' value='Blessed'/></component></prefab>",
}

local function weather_in(state) return ffi.cast("Weather *", state) end
local blessed, moved

local weather = ffi.new("TrpFlatSystem", {
  name = "weather", state = "Weather", state_size = ffi.sizeof("Weather"), entries = "newest",
  objects = "Cloud", events = C.TRP_OBJECT_BEGUN, user = ffi.cast("void *", 3),
  frame = function(user, _, state, dt)
    weather_in(state).rain = weather_in(state).rain + dt * tonumber(ffi.cast("uintptr_t", user))
  end,
  on_world = function(_, world, state, event)
    if event == C.TRP_SYSTEM_STARTED then
      troupe.string_set(world, 0, weather_in(state).name, "fog")
    end
  end,
  on_object = function(_, _, state, event) weather_in(state).newest = event.object end,
  save = function(_, world, state, writer)
    if troupe.writing_includes(world, writer, weather_in(state).newest) then
      troupe.write_begin(writer, "newest")
      troupe.write_object(world, writer, "object", weather_in(state).newest)
      troupe.write_end(writer)
    end
  end,
  load = function(_, _, state, entry)
    local cloud = ffi.new("TrpHandle[1]")
    troupe.entry_object(entry, "object", cloud)
    weather_in(state).newest = cloud[0]
    return C.TRP_LOADED
  end,
  explain = function(_, _, state, object, text)
    troupe.buffer_append_text(text, object == weather_in(state).newest and "the newest cloud\n" or "")
  end,
  grant = function(_, _, _, pawn)
    blessed = pawn
    return true
  end,
})
local radar = ffi.new("TrpFlatSystem", {
  name = "radar", events = C.TRP_OBJECT_MOVED,
  on_object = function(_, _, _, event) moved = event.object end,
})

support.play(classes, files, function(stage, world)
  local system = troupe.register_system(stage.registry, weather)
  troupe.register_system(stage.registry, radar)
  fails("another system has or had its name", troupe.register_system, stage.registry, radar)
  fails("trp_flat_system_state: `system` is NULL", troupe.system_state, world, nil)
  troupe.world_tick(world, 2)
  stage.spawn("Cloud")
  local cloud = stage.spawn("Cloud")
  troupe.set_name(world, cloud, "second")
  equal(support.text_of(troupe.explain, world, cloud), "the newest cloud\n")

  troupe.track(world, cloud)
  troupe.world_position(world, cloud, support.vec3(0, 0, 0))
  troupe.set_position(world, cloud, support.vec3(1, 0, 0))
  equal(moved, cloud)
  local monk = stage.spawn("Monk")
  troupe.possess(world, stage.spawn("Controller"), monk)
  troupe.world_tick(world, 0)
  equal(blessed, monk)

  world = stage.save_and_load()
  local state = weather_in(troupe.system_state(world, system))
  assert(state.rain == 6 and ffi.string(state.name.text) == "fog")
  equal(ffi.string(troupe.name(world, state.newest)), "second")

  local tags = ffi.new("TrpTags")
  assert(troupe.tags_add(troupe.world_allocator(world), tags, { stage.tag("Status.Hot") }))
  equal(tags.count, 1) -- which the world frees
end)
