-- A binding's class on a network: replicated values, ownership and remote calls.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal = support.equal

local classes = {
  { name = "Chest", replicated = true,
    properties = { { name = "gold", type = "int", replicated = "TRP_TO_EVERYONE" },
                   { name = "secret", type = "int" } },
    functions = { { name = "add", runs_on = "TRP_ON_SERVER",
                    parameters = { { name = "amount", type = "int", max = "10" } },
                    body = function(self, amount)
                      assert(troupe.has_authority(self.world))
                      self.gold, self.secret = self.gold + amount, 1
                    end } } },
}
local files = { ["vault.scene"] = "<scene><actor id='chest' class='Chest'/></scene>" }

support.play(classes, files, function(stage, server)
  troupe.destroy(server, stage.scene)
  troupe.scene_open(server, "vault.scene")
  local client, link = troupe.world_create(stage.registry, nil), troupe.link_create(nil)
  local function exchange()
    for _ = 1, 20 do
      troupe.link_advance(link, 0.05)
      troupe.world_tick(server, 0.05)
      troupe.world_tick(client, 0.05)
    end
  end
  local options = ffi.new("TrpHostOptions", { controller_class = stage.class("PlayerController") })
  assert(troupe.net_host(server, troupe.link_server(link), options))
  assert(troupe.net_join(client, troupe.link_client(link), nil))
  exchange()

  local real = troupe.object(server, troupe.first(server, stage.class("Chest")))
  local copy = troupe.object(client, troupe.first(client, stage.class("Chest")))
  local player = troupe.player_controller(server, 0)
  assert(not troupe.net_is_local(client, copy.handle) and not troupe.net_is_replaying(client))
  assert(troupe.net_set_owner(server, real.handle, player))
  exchange()
  assert(troupe.net_is_local(client, copy.handle))
  copy:add(4)
  equal(copy.gold, 0)
  exchange()
  assert(real.gold == 4 and real.secret == 1 and copy.gold == 4 and copy.secret == 0)

  troupe.set_position(server, real.handle, ffi.new("TrpVec3", 0.5, 0, 0))
  troupe.net_mark_teleport(server, real.handle)
  for _ = 1, 30 do
    troupe.link_advance(link, 0.01)
    troupe.world_tick(server, 0.01)
    troupe.world_tick(client, 0.01)
    equal(copy.position.x % 0.5, 0)
  end
  equal(copy.position.x, 0.5)

  troupe.net_kick(server, player, "closing time")
  exchange()
  support.contains(ffi.string(troupe.net_status(client).reason), "closing time")
  troupe.world_destroy(client)
  troupe.link_destroy(link)
end)
