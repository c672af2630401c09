-- The crypt's classes. Prefabs in content/ extend them, and graphs there call them.
local ffi = require("ffi")
local troupe = require("troupe")

-- Moves an actor by one cell, unless something solid is in the way. Gives whether it moved.
local function step(self, x, z)
  local motion, hit = ffi.new("TrpVec3", x, 0, z), ffi.new("TrpHit")
  troupe.sweep(self.world, self.body.handle, motion, nil, hit)
  if not hit.found then
    self.position = { self.position.x + x, 0, self.position.z + z }
  end
  return not hit.found
end

local function hero_input(self, input)
  if input.pressed then
    step(self, input.value.x, input.value.z)
  end
end

local function hero_collect(self, worth)
  self.gems = self.gems + worth
  self:broadcast("collected", self.gems)
end

local function hero_hurt(self, amount)
  self.health = self.health - amount
  print("Ouch!")
end

local function guard_tick(self)
  if not step(self, self.heading.x, self.heading.z) then
    self.heading = { -self.heading.x, 0, -self.heading.z }
  end
end

local function guard_meet(self, other)
  if other:is_a("Hurtable") then
    other:hurt(self.damage)
  end
end

local body = { name = "body", class_name = "SphereShape", defaults = {
  { name = "radius", text = "0.4" },
  { name = "channels", text = "2" },
  { name = "overlaps", text = "2" }, -- so that bodies pass through each other
} }

return {
  { name = "Hurtable", kind = "TRP_FLAT_INTERFACE",
    functions = { { name = "hurt", parameters = { { name = "amount", type = "int" } } } } },

  { name = "Collected", kind = "TRP_FLAT_EVENT", properties = { { name = "gems", type = "int" } } },

  { name = "Look", extends = "Component",
    properties = { { name = "letter", type = "string", value = "?" } } },

  { name = "Hero", extends = "Pawn", implements = "Hurtable",
    properties = {
      { name = "health", type = "int", value = "3", min = "0" },
      { name = "gems", type = "int" },
      { name = "has_escaped", type = "bool" },
      { name = "collected", type = "Collected" },
    },
    components = { body, { name = "look", class_name = "Look",
                           defaults = { { name = "letter", text = "@" } } } },
    functions = {
      { name = "collect", parameters = { { name = "worth", type = "int" } }, body = hero_collect },
    },
    overrides = { { name = "input", body = hero_input }, { name = "hurt", body = hero_hurt } } },

  { name = "Guard",
    properties = {
      { name = "heading", type = "vec3", value = "1 0 0" },
      { name = "damage", type = "int", value = "1" },
    },
    components = { body, { name = "look", class_name = "Look",
                           defaults = { { name = "letter", text = "g" } } } },
    overrides = {
      { name = "tick", body = guard_tick },
      { name = "begin_overlap", body = guard_meet },
    } },
}
