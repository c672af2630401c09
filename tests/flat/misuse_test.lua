-- Each function of the header gets each kind of bad argument, in each place where one can go. It
-- must say what is wrong, and leave the world as it was.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")

-- What the header says is no error.
local quiet_if_gone = "is_alive class_of is_a cast ref_object destroy writing_includes "
  .. "write_object contact_begin contact_end"
local takes_any_object = { object = true, listener = true, owner = true, reference = true }
local may_be_zero = { parent = true, source = true, from = true, owner = true }
local takes_defaults = "fields read property_at map_get invoke call_parent"

local function lists(names, name)
  return (" " .. names .. " "):find(" " .. name .. " ", 1, true)
end

local classes = {
  { name = "Rang", kind = "TRP_FLAT_EVENT" },
  { name = "Bell", extends = "Pawn",
    properties = { { name = "ring", type = "Rang" } },
    functions = { { name = "ring", body = function() end } } },
}
local files = {
  ["Buff.prefab"] = "<prefab name='Buff' extends='GameplayEffect'/>",
  ["Dash.prefab"] = "<prefab name='Dash' extends='GameplayAbility'/>",
}

support.play(classes, files, function(stage, world)
  local bell = stage.spawn("Bell")
  local good = {
    controller = stage.spawn("PlayerController"),
    shape = stage.spawn("BoxShape", bell),
    ability = stage.spawn("Dash", bell),
    layer = stage.spawn("TiledTileLayer", bell),
    map = stage.spawn("TiledMap", bell),
    scene = stage.scene,
    from = stage.scene,
    effect = stage.class("Buff"),
    ability_class = stage.class("Dash"),
    component_class = stage.class("Dash"),
    state = stage.tag("InitState.Spawned"),
  }
  local ignore = ffi.cast("void (*)(void)", function() end)
  local by_type = {
    ["TrpWorld *"] = world,
    ["TrpHandle"] = bell,
    ["TrpTagId"] = stage.tag("Status.Hot"),
    ["const char *"] = "ring",
    ["const TrpClass *"] = stage.class("Bell"),
    ["const TrpType *"] = stage.type("int"),
    ["const TrpProperty *"] = troupe.class_property(stage.class("Bell"), "enabled"),
    ["const TrpFunction *"] = troupe.class_function(stage.class("Bell"), "ring"),
    ["const TrpTagQuery *"] = troupe.query(stage.registry, "Status.Cold"),
    ["TrpSolidVisitor *"] = ffi.cast("TrpSolidVisitor *", ignore),
  }

  local destroyed = stage.spawn("Bell")
  troupe.destroy(world, destroyed)
  local replaced = stage.spawn("Bell")
  troupe.destroy(world, replaced)
  local plain = stage.spawn("Component", bell)
  local other_world = troupe.world_create(stage.registry, nil)
  troupe.scene_create(other_world, "other")
  local bad_handles = {
    { destroyed, "was destroyed, or is from another world" },
    { replaced, "was destroyed" },
    { troupe.spawn(other_world, stage.class("Bell"), 0), "is from another world" },
    { 0xDEADBEEFDEADBEEFULL, "was destroyed" },
    { 0xFFFFFFFF00000000ULL, "was destroyed" },
    { 0ULL, "is 0" },
    { plain, "is of class Component, which is not a kind of" },
    { troupe.defaults(stage.class("Bell")), "stands for a class's defaults" },
  }

  local memory = ffi.new("uint64_t[64]")
  local tried = 0
  local function try(each, place, bad, message)
    local name, arguments = each.name:sub(#"trp_flat_" + 1), {}
    ffi.fill(memory, ffi.sizeof(memory))
    for i, parameter in ipairs(each.parameters) do
      local is_pointer = parameter.type:find("%*")
      local named = (parameter.type == "TrpHandle" or by_type[parameter.type]) and good[parameter.name]
      arguments[i] = named or by_type[parameter.type] or is_pointer and ffi.cast("void *", memory) or 0
    end
    arguments[place] = bad
    local hash = troupe.world_hash(world)
    local succeeded, problem = pcall(troupe[name], unpack(arguments, 1, #each.parameters))
    local parameter = each.parameters[place].name
    local context = ("%s, given %s as %s: %s"):format(each.name, bad, parameter, problem)
    if message then
      assert(not succeeded and problem:find(each.name .. ": `" .. parameter .. "` ", 1, true), context)
      assert(problem:find(message, 1, true), context)
      assert(troupe.world_hash(world) == hash, context)
    end
    tried = tried + 1
    return succeeded, context
  end

  local function try_handles(each, place)
    local name, parameter = each.name:sub(#"trp_flat_" + 1), each.parameters[place].name
    for _, case in ipairs(bad_handles) do
      local handle, message = case[1], case[2]
      local is_fine = handle == 0 and may_be_zero[parameter]
        or handle == plain and (takes_any_object[parameter] or parameter == "from")
        or message:find("defaults") and lists(takes_defaults, name)
      if lists(quiet_if_gone, name) then
        assert(handle == plain or try(each, place, handle))
      elseif not is_fine then
        try(each, place, handle, message)
      end
    end
  end

  for round = 1, 2 do
    for _, each in ipairs(support.functions_in(support.own)) do
      for place, parameter in ipairs(each.parameters) do
        if parameter.type == "TrpHandle" then
          try_handles(each, place)
        elseif parameter.type == "TrpTagId" then
          try(each, place, 60000, "which this registry never gave")
        end
      end
    end
    -- Then again, when other objects have the destroyed ones' slots.
    troupe.world_flush(world)
    stage.spawn("Bell")
    stage.spawn("Bell")
    assert(tried > 1000 * round)
  end

  -- A NULL may be an error or mean the default. It must not crash.
  for _, each in ipairs(support.functions_in(support.own)) do
    local is_in_world = each.parameters[1].type == "TrpWorld *"
    for place, parameter in ipairs(each.parameters) do
      local needs_more = each.name:find("writ") or each.name:find("system_state")
        or each.name:find("defer$") or each.name:find("_save$") or each.name:find("destroy$")
      if is_in_world and parameter.type:find("%*") and not needs_more then
        try(each, place, nil)
      end
    end
  end
  troupe.world_destroy(other_world)
end)
