-- Properties and what they hold, events and timers.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, fails, result_of = support.equal, support.fails, support.result_of

ffi.cdef("typedef struct { TrpString label; TrpArray friends, prices; } Shop;")

local classes = {
  { name = "Sold", kind = "TRP_FLAT_EVENT",
    properties = { { name = "price", type = "int" }, { name = "to", type = "ref:Pawn" } } },
  { name = "Usable", kind = "TRP_FLAT_INTERFACE" },
  { name = "Shop",
    properties = {
      { name = "label", type = "string", value = "closed" },
      { name = "friends", type = "ref:Pawn[]" },
      { name = "prices", type = "map(string, int)" },
      { name = "sold", type = "Sold" },
      { name = "gold", type = "int" },
      { name = "sign", type = "tag" },
      { name = "stock", type = "class:Pawn" },
      { name = "till", type = "ref:Usable" },
    },
    functions = {
      { name = "earn", parameters = { { name = "price", type = "int" } },
        body = function(self, price) self.gold = self.gold + price end },
      { name = "tip", body = function(self) self.gold = self.gold + 1 end },
    } },
}
local files = {
  ["cave.scene"] = "<scene><actor id='rock' class='Actor'/>"
    .. "<actor id='shop' class='Shop'><set name='till' ref='rock'/></actor></scene>",
}

local function one(c_type, value) return ffi.new(c_type .. "[1]", { value }) end

support.play(classes, files, function(stage, world)
  local handle, pawn = stage.spawn("Shop"), stage.spawn("Pawn")
  local shop, class = stage.object(handle), stage.class("Shop")
  local fields = ffi.cast("Shop *", troupe.fields(world, handle, class))

  assert(troupe.set(world, handle, "gold", stage.type("double"), one("double", 12)))
  equal(result_of("float[1]", troupe.read, world, handle, "gold", stage.type("float"))[0], 12)
  fails("cannot be read as string", troupe.read, world, handle, "gold", stage.type("string"), ffi.new("TrpString"))
  local gold = troupe.class_property(class, "gold")
  assert(troupe.property_set(world, handle, gold, one("int32_t", 5)))
  equal(ffi.cast("int32_t *", troupe.property_at(world, handle, gold))[0], 5)
  fails("Pawn has no property 'gold'", troupe.property_at, world, pawn, gold)
  fails("tag id 60000", function() shop.sign = 60000 end)
  fails("class:Pawn, which Shop does not fit", function() shop.stock = class end)

  equal(shop.label, "closed")
  assert(troupe.string_set(world, handle, fields.label, "open"))
  equal(shop.label, "open")
  fails("not in a reflected property", troupe.string_set, world, pawn, fields.label, "stolen")

  assert(troupe.array_push(world, handle, fields.friends, one("TrpHandle", pawn)))
  for _ = 1, 40 do
    assert(troupe.array_push(world, handle, fields.friends, fields.friends.items))
  end
  equal(ffi.cast("TrpHandle *", fields.friends.items)[40], pawn)
  fails("ref:Pawn, which Shop does not fit", troupe.array_push, world, handle, fields.friends, one("TrpHandle", handle))
  fails("not an array", troupe.array_push, world, handle, fields.prices, one("TrpHandle", pawn))
  assert(troupe.array_resize(world, handle, fields.friends, 3) and troupe.array_remove(world, handle, fields.friends, 0))
  equal(fields.friends.count, 2)

  local key = ffi.new("TrpString", "sword", 5, 0)
  assert(troupe.map_put(world, handle, fields.prices, key, one("int32_t", 30)))
  equal(ffi.cast("int32_t *", troupe.map_get(world, handle, fields.prices, key))[0], 30)
  assert(troupe.map_erase(world, handle, fields.prices, key))
  equal(troupe.map_get(world, handle, fields.prices, key), nil)
  fails("not a map", troupe.map_get, world, handle, fields.friends, key)

  assert(troupe.bind(world, handle, "sold", handle, "earn"))
  shop:broadcast("sold", 10, stage.object(pawn))
  equal(shop.gold, 15)
  fails("ref:Pawn, which Shop does not fit", shop.broadcast, shop, "sold", 10, shop)
  fails("which is no event", troupe.bind, world, handle, "gold", handle, "earn")
  troupe.unbind(world, handle, "sold", handle, "earn")
  shop:broadcast("sold", 10)
  equal(shop.gold, 15)

  assert(troupe.timer_once(world, handle, "tip", 1))
  troupe.world_tick(world, 3)
  equal(shop.gold, 16)
  assert(troupe.timer_repeat(world, handle, "tip", 1))
  troupe.world_tick(world, 2.25)
  equal(shop.gold, 18)
  equal(troupe.timer_remaining(world, handle, "tip"), 0.75)
  troupe.timer_cancel(world, handle, "tip")
  assert(troupe.timer_remaining(world, handle, "tip") < 0)
  assert(troupe.defer(world, function(_, data) shop.gold = ffi.cast("int32_t *", data)[0] end, one("int32_t", 2), 4))
  equal(shop.gold, 2)

  local cave = troupe.scene_open(world, ffi.string(troupe.scene_named(stage.registry, "cave.scene")))
  local till = result_of("TrpHandle[1]", troupe.read, world, troupe.find(world, cave, "shop"), "till", stage.type("ref:Usable"))[0]
  assert(not troupe.is_alive(world, till))
  equal(troupe.ref_object(world, till), troupe.find(world, cave, "rock"))

  equal(troupe.curve_evaluate(result_of("TrpCurve", troupe.curve, stage.registry, "0 0, 2 8"), 1), 4)
  stage.save_and_load()
end)
