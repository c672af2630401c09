-- Spawning, finding and arranging objects, and their tags.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, fails, result_of, vec3 = support.equal, support.fails, support.result_of, support.vec3

local files = {
  ["Knight.prefab"] = "<prefab name='Knight' extends='Pawn'><var name='gold' type='int'/>"
    .. "<component id='skin' class='Mesh'/><actor id='hand' class='Actor'/></prefab>",
}

local function near(vector, x, y, z)
  local distance = math.abs(vector.x - x) + math.abs(vector.y - y) + math.abs(vector.z - z)
  assert(distance < 1e-4, ("got %g %g %g"):format(vector.x, vector.y, vector.z))
end

support.play({}, files, function(stage, world)
  local class, found = stage.class("Knight"), ffi.new("TrpHandle[8]")
  local knight = stage.spawn("Knight")
  local hand, skin = troupe.find(world, knight, "hand"), troupe.component(world, knight, stage.class("Mesh"))
  assert(troupe.is_alive(world, knight) and troupe.class_of(world, knight) == class)
  equal(troupe.cast(world, knight, stage.class("Pawn")), knight)
  equal(troupe.cast(world, hand, stage.class("Pawn")), 0ULL)
  equal(troupe.parent(world, skin), knight)
  equal(troupe.scene_of(world, skin), stage.scene)
  equal(support.text_of(troupe.address, world, hand, knight), "hand")
  equal(troupe.find(world, 0, (support.text_of(troupe.address, world, hand, 0))), hand)
  assert(troupe.each_child(world, knight, found, 8) == 1 and found[0] == hand)
  assert(troupe.each_component(world, knight, found, 8) == 1 and found[0] == skin)
  assert(troupe.each_in_tree(world, knight, found, 2) == 3 and found[1] == skin and found[2] == 0)

  assert(troupe.set_name(world, knight, "Kay") and ffi.string(troupe.name(world, knight)) == "Kay")
  troupe.set_enabled(world, knight, false)
  assert(troupe.enabled(world, hand) and not troupe.is_active(world, hand))
  assert(troupe.set_transient(world, hand, true) and troupe.is_transient(world, hand))
  assert(not troupe.is_transient(world, knight) and not troupe.is_ending(world, knight))

  local gold = ffi.new("int32_t[1]", 9)
  local rich = troupe.spawn_with(world, class, knight, ffi.new("TrpFlatValue", "gold", stage.type("int"), gold), 1)
  assert(stage.object(rich).gold == 9 and troupe.parent(world, rich) == knight)
  local late = troupe.spawn_deferred(world, class, 0)
  assert(troupe.is_deferred(world, late) and troupe.finish_spawn(world, late) and not troupe.is_deferred(world, late))
  local copies = ffi.new("TrpHandle[2]")
  assert(troupe.clone_set(world, ffi.new("TrpHandle[2]", rich, late), 2, 0, copies))
  assert(copies[0] ~= rich and stage.object(copies[0]).gold == 9 and stage.object(copies[1]).gold == 0)
  equal(troupe.each(world, class, nil, 0), 5ULL)
  troupe.destroy_many(world, copies, 2)
  equal(troupe.each(world, class, found, 8), 3ULL)
  fails("`roots[i]` was destroyed", troupe.clone_set, world, copies, 2, 0, nil)
  equal(stage.object(troupe.spawn(world, troupe.prefab_from(world, rich, "Baron"), 0)).gold, 9)
end)

-- Objects are keys, however each was come by.
support.play({}, files, function(stage, world)
  local ranks, found = {}, ffi.new("TrpHandle[8]")
  for rank = 1, 8 do
    local knight = stage.object(stage.spawn("Knight"))
    knight.gold, ranks[knight] = rank, rank
  end
  collectgarbage()
  equal(troupe.each(world, stage.class("Knight"), found, 8), 8ULL)
  for i = 0, 7 do
    equal(ranks[stage.object(found[i])], stage.object(found[i]).gold)
  end
  fails("never give one to tonumber", stage.object, tonumber(found[0]))
end)

support.play({}, files, function(stage, world)
  local parent, actor = stage.spawn("Actor"), stage.spawn("Actor")
  local function get(name, struct) return result_of(struct or "TrpVec3", troupe[name], world, actor) end
  local half_turn = ffi.new("TrpQuat", 0, 1, 0, 0)
  troupe.set_position(world, parent, vec3(10, 0, 0))
  troupe.set_rotation(world, parent, half_turn)
  troupe.set_scale(world, parent, vec3(2, 2, 2))
  troupe.set_position(world, actor, vec3(1, 0, 0))
  assert(troupe.attach(world, actor, parent))
  near(get("position"), 1, 0, 0)
  near(get("world_position"), 8, 0, 0)
  near(get("world_scale"), 2, 2, 2)
  near(get("world_rotation", "TrpQuat"), 0, 1, 0)
  near(get("world_transform", "TrpMatrix").x, -2, 0, 0)
  troupe.set_world_position(world, actor, vec3(4, 0, 0))
  troupe.set_world_scale(world, actor, vec3(1, 1, 1))
  troupe.set_world_rotation(world, actor, ffi.new("TrpQuat", 0, 0, 0, 1))
  near(get("position"), 3, 0, 0)
  near(get("scale"), 0.5, 0.5, 0.5)
  equal(math.abs(get("rotation", "TrpQuat").y), 1)
  assert(troupe.attach_in_place(world, actor, 0))
  near(get("position"), 4, 0, 0)
  troupe.look_at(world, actor, vec3(9, 0, 0), vec3(0, 0, 0), vec3(0, 0, 0))
  near(get("world_transform", "TrpMatrix").z, -1, 0, 0)

  local status, hot, cold = stage.tag("Status"), stage.tag("Status.Hot"), stage.tag("Status.Cold")
  assert(troupe.tag_matches(world, hot, status) and not troupe.tag_matches(world, status, hot))
  assert(troupe.add_tag(world, actor, hot) and troupe.push_tag(world, actor, hot))
  equal(troupe.count_tag(world, actor, hot), 2)
  assert(troupe.pop_tag(world, actor, hot) and not troupe.pop_tag(world, actor, hot))
  assert(troupe.has_tag(world, actor, status) and not troupe.has_tag(world, actor, cold))
  equal(troupe.find_tagged(world, status), actor)
  equal(troupe.find_matching(world, troupe.query(stage.registry, "all(Status, none(Status.Cold))")), actor)
  assert(stage.object(troupe.tag_events(world, actor)):is_a("TagEvents"))

  assert(troupe.attach(world, actor, parent) and troupe.set_time_scale(world, parent, 0.5))
  assert(troupe.own_time_scale(world, actor) == 1 and troupe.time_scale(world, actor) == 0.5)
  local deadline = result_of("TrpDeadline", troupe.deadline_after, world, actor, 3)
  equal(deadline.due, 6)
  troupe.set_time_scale(world, parent, 1)
  assert(troupe.deadline_follow(world, deadline, actor) and deadline.due == 3)
end)
