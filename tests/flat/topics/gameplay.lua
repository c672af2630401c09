-- Pawns, input, extending actors, and init states.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, fails, result_of, vec3 = support.equal, support.fails, support.result_of, support.vec3

local function counter(name)
  return { name = name, body = function(self) self[name] = self[name] + 1 end }
end
local is_armed = false
local reason = ffi.new("char[9]", "no sword")

local classes = {
  { name = "Ear", properties = { { name = "heard", type = "int" }, { name = "members", type = "int" } },
    functions = {
      counter("heard"),
      { name = "extend", parameters = { { name = "actor", type = "ref:Actor" }, { name = "added", type = "bool" } },
        body = function(self, _, added) self.members = self.members + (added and 1 or -1) end },
    } },
  { name = "Hero", extends = "Pawn",
    properties = { { name = "possessed", type = "int" }, { name = "input", type = "int" },
                   { name = "readied", type = "int" } },
    overrides = { counter("possessed"), counter("input") },
    features = { { name = "Arms", rules = { {
      state = "InitState.DataAvailable",
      gate = function(_, called)
        ffi.cast("const char **", called.arguments)[0] = not is_armed and reason or nil
      end,
      handler = counter("readied").body,
    } } } } },
}

support.play(classes, {}, function(stage, world)
  local hero, player, ear = stage.spawn("Hero"), stage.spawn("PlayerController"), stage.spawn("Ear")
  troupe.possess(world, player, hero)
  equal(stage.object(hero).possessed, 1)
  assert(troupe.controller_of(world, hero) == player and troupe.pawn_of(world, player) == hero)
  assert(troupe.player_controller(world, 0) == player and troupe.player_pawn(world, 0) == hero)

  local jump = stage.tag("Input.Jump")
  assert(troupe.bind_input(world, hero, jump, "TRP_PRESSED", ear, "heard"))
  assert(troupe.set_input(world, player, jump, vec3(0, 2, 0)) and troupe.input_held(world, hero, jump))
  equal(result_of("TrpVec3", troupe.input_value, world, hero, jump).y, 2)
  troupe.release_all_input(world, player)
  troupe.unbind_input(world, hero, jump, "TRP_PRESSED", ear, "heard")
  troupe.set_input(world, player, jump, vec3(1, 0, 0))
  assert(stage.object(ear).heard == 1 and stage.object(hero).input == 3)
  troupe.unpossess(world, player)
  equal(troupe.pawn_of(world, player), 0ULL)

  local class, mesh = stage.class("Hero"), stage.class("Mesh")
  fails("`actor_class` is Mesh, which is not a kind of Actor", troupe.request_component, world, mesh, mesh)
  assert(troupe.request_component(world, class, mesh) and troupe.component(world, hero, mesh) ~= 0)
  assert(troupe.withdraw_component(world, class, mesh) and troupe.component(world, hero, mesh) == 0)
  assert(troupe.add_extension_handler(world, class, ear, "extend") and stage.object(ear).members == 1)
  assert(troupe.remove_extension_handler(world, class, ear, "extend") and stage.object(ear).members == 0)
end)

support.play(classes, {}, function(stage, world)
  local hero, class = stage.spawn("Hero"), stage.class("Hero")
  local ready = stage.tag("InitState.GameplayReady")
  equal(troupe.feature_state(world, hero, "Arms"), stage.tag("InitState.Spawned"))
  support.contains(support.text_of(troupe.feature_explain, world, hero, "Arms"), "no sword")
  assert(not troupe.feature_reached(world, hero, "Arms", ready) and troupe.features_reached(world, hero, ready, "Arms"))

  local listening, deaf = stage.spawn("Ear"), stage.spawn("Ear")
  for _, ear in ipairs({ listening, deaf }) do
    assert(troupe.listen_to_actor(world, hero, ear, "heard", nil))
    assert(troupe.listen_to_class(world, class, ear, "heard", ffi.new("TrpInitFilter", "Arms", { ready })))
  end
  troupe.stop_listening_to_actor(world, hero, deaf, "heard")
  troupe.stop_listening_to_class(world, class, deaf, "heard")
  is_armed = true
  troupe.features_retry(world, hero)
  local status = result_of("TrpFlatFeatureStatus", troupe.feature_at, world, hero, 0)
  assert(status.finished and status.implementer == hero and status.state == ready)
  assert(stage.object(hero).readied == 1 and stage.object(listening).heard == 4 and stage.object(deaf).heard == 0)
end)
