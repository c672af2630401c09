-- Shapes, queries, overlaps and tiles.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, result_of, vec3 = support.equal, support.result_of, support.vec3

local heard = {}
local classes = {
  { name = "Ball", components = { { name = "shape", class_name = "SphereShape" } },
    overrides = {
      { name = "hit", body = function(_, hit) heard.hit = hit.actor end },
      { name = "begin_overlap", body = function(_, other) heard.begun = other.handle end },
      { name = "end_overlap", body = function(_, other) heard.ended = other.handle end },
    } },
}
local files = {
  ["Map.prefab"] = [[<prefab name="Map"><component id="map" class="TiledMap">
    <set name="tile_width" value="10"/><set name="tile_height" value="10"/>
    <set name="tilesets"><item><set name="first_gid" value="1"/><set name="name" value="stones"/>
      <set name="tile_count" value="9"/><set name="tiles"><item><set name="id" value="2"/></item></set>
    </item></set></component><component id="layer" class="TiledTileLayer"/>
    <component id="notes" class="Properties">
      <set name="entries"><item><set name="name" value="music"/></item></set></component></prefab>]],
}

local function near(actual, expected)
  assert(math.abs(actual - expected) < 0.02, ("expected about %g, but got %g"):format(expected, actual))
end

support.play(classes, files, function(stage, world)
  local ball, wall = stage.spawn("Ball"), stage.spawn("Actor")
  local shape, box = stage.object(ball).shape.handle, stage.spawn("BoxShape", wall)
  local found, hits = ffi.new("TrpHandle[4]"), ffi.new("TrpHit[4]")
  troupe.set_position(world, wall, vec3(4, 0, 0))
  stage.object(box).half_extents = { 1, 9, 9 }
  equal(ffi.string(troupe.channel_name(stage.registry, 0)), "Walls")
  local filter = ffi.new("TrpFilter", troupe.channels(stage.registry, "Walls"), ball)

  local ray = troupe.ray_between(vec3(-2, 0, 0), vec3(9, 0, 0))
  local hit = result_of("TrpHit", troupe.cast_ray, world, ray, filter)
  assert(hit.actor == wall and hit.shape == box and hit.distance == 5)
  assert(troupe.cast_ray_all(world, ray, nil, hits, 4) == 2 and hits[0].actor == ball)
  local camera = ffi.new("TrpCamera", { position = { 0, 0, 5 }, view_height = 2, screen = { 10, 10 } })
  equal(result_of("TrpHit", troupe.pick, world, camera, ffi.new("TrpVec2", 5, 5), nil).actor, ball)
  assert(troupe.actors_in_sphere(world, vec3(2, 0, 0), 1.1, nil, found, 4) == 1 and found[0] == wall)
  equal(troupe.actors_in_capsule(world, vec3(0, 0, 0), vec3(3, 0, 0), 0.1, nil, found, 4), 2ULL)
  local upright = ffi.new("TrpQuat", 0, 0, 0, 1)
  assert(troupe.actors_in_box(world, vec3(0, 1, 0), upright, vec3(1, 1, 1), nil, found, 4) == 1 and found[0] == ball)

  for name, ends_at in pairs({ sweep = { 0, 0 }, sweep_move = { 2.5, 2.5 }, slide = { 2.5, 5 },
                               slide_level = { 2.5, 5 } }) do
    troupe.set_position(world, ball, vec3(0, 0, 0))
    heard.hit = nil
    equal(result_of("TrpHit", troupe[name], world, shape, vec3(5, 0, 5), nil).actor, wall)
    near(stage.object(ball).position.x, ends_at[1])
    near(stage.object(ball).position.z, ends_at[2])
    equal(heard.hit, name ~= "sweep" and wall or nil)
  end

  troupe.set_position(world, ball, vec3(4, 0, 0))
  assert(troupe.touching(world, ball, wall) and not troupe.overlapping(world, ball, wall))
  troupe.world_tick(world, 0)
  assert(heard.begun == wall and troupe.overlapping(world, ball, wall))
  assert(troupe.overlapping_actors(world, ball, found, 4) == 1 and found[0] == wall)
  troupe.destroy(world, wall)
  equal(heard.ended, wall)
  local ghost = stage.spawn("Actor")
  assert(troupe.contact_begin(world, ball, ghost) and troupe.touching(world, ball, ghost))
  troupe.contact_end(world, ball, ghost)
  assert(not troupe.touching(world, ball, ghost))

  local fence, walls = stage.spawn("PolylineShape", ghost), 0
  assert(troupe.shape_set_points(world, fence, ffi.new("TrpVec2[3]", { { 0, 0 }, { 1, 0 }, { 1, 1 } }), 3))
  troupe.shape_solids(world, fence, function() walls = walls + 1; return true end, nil)
  equal(walls, 2)
end)

support.play(classes, files, function(stage, world)
  local root = stage.spawn("Map")
  local layer, map = troupe.find(world, root, "layer"), troupe.find(world, root, "map")
  equal(troupe.map_of(world, layer), map)
  assert(troupe.set_tile(world, layer, 4, 2, ffi.new("TrpTiledTile", 3)))
  equal(result_of("TrpTiledTile", troupe.tile_at, world, layer, 4, 2).gid, 3)
  equal(result_of("TrpTiledArea", troupe.tile_area, world, layer).last.x, 4)
  local center = result_of("TrpVec3", troupe.cell_center, world, map, 4, 2)
  assert(center.x == 45 and center.z == 25)
  equal(result_of("TrpTiledCell", troupe.cell_at, world, map, center).y, 2)
  equal(ffi.cast("const uint32_t *", troupe.tileset_of(world, map, 3))[0], 1) -- its first_gid
  equal(ffi.cast("const int32_t *", troupe.tile_info(world, map, 3))[0], 2) -- its id
  equal(ffi.string(ffi.cast("const TrpString *", troupe.custom_property(world, root, "music")).text), "music")
end)

-- A kind of shape: two balls, with a gap between them.
local function shape_call(called) return ffi.cast("TrpFlatShapeCall *", called.arguments) end
local function bounds(self, _, called)
  shape_call(called).solid = troupe.solid_sphere(shape_call(called).place.origin, self.reach + 1)
end
local function balls(self, _, called)
  for side = -1, 1, 2 do
    local ball = troupe.solid_sphere(shape_call(called).place.origin, 1)
    ball.centre.x = ball.centre.x + side * self.reach
    troupe.probe_solid(shape_call(called).probe, ball)
  end
end
support.play({
  { name = "Dumbbell", extends = "Shape",
    properties = { { name = "reach", type = "float", value = "3",
                     on_change = function(self) troupe.shape_changed(self.world, self.handle) end } },
    overrides = { { name = "shape_solid", body = bounds }, { name = "shape_parts", body = balls } } },
}, {}, function(stage, world)
  local shape = stage.object(stage.spawn("Dumbbell", stage.spawn("Actor")))
  local function is_solid_at(x) return troupe.actors_in_sphere(world, vec3(x, 0, 0), 0.1, nil, nil, 0) == 1 end
  assert(is_solid_at(3) and is_solid_at(-3) and not is_solid_at(0) and not is_solid_at(20))
  shape.reach = 20
  assert(is_solid_at(20) and not is_solid_at(3))
end)
