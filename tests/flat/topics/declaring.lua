-- Declaring classes and types, and all that calls a binding back.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local equal, fails, result_of = support.equal, support.fails, support.result_of
local C = troupe.C

ffi.cdef([[
typedef struct { float armor; int32_t mood; } Stats;
typedef struct { bool on; double age; Stats stats; int32_t slots[3]; TrpQuat aim; TrpHandle shape; } Robot;
]])

local heard = {}
local function hear(what)
  return function(_, argument) heard[#heard + 1] = what .. (type(argument) == "number" and argument or "") end
end
local function take_heard()
  local text = table.concat(heard, " ")
  heard = {}
  return text
end

local amount = { { name = "amount", type = "int", value = "7" } }
local token
local classes = {
  { name = "Machine", abstract = true,
    functions = { { name = "power", parameters = amount, result = "int", overridable = true,
                    body = function(_, given) return given end } } },
  { name = "Robot", extends = "Machine", implements = "Named", was = "Droid",
    properties = {
      { name = "on", type = "bool", value = "true", on_change = hear("changed") },
      { name = "age", type = "double", min = "0", max = "99", was = "years", tooltip = "In years",
        replicated = "TRP_TO_OWNER" },
      { name = "stats", type = "Stats" },
      { name = "slots", type = "int", fixed_count = 3 },
      { name = "aim", type = "quat" },
    },
    components = { { name = "shape", class_name = "SphereShape",
                     defaults = { { name = "radius", text = "2" } } } },
    defaults = { { name = "stats.mood", text = "Angry" }, { name = "scale", text = "2 2 2" },
                 { name = "tags", text = "Status.Hot" }, { name = "tags", text = "Status.Cold" } },
    functions = {
      { name = "twice", parameters = amount, result = "int", is_static = true, pure = true,
        body = function(_, given) return given * 2 end },
      { name = "ask", result = "int", latent = true, body = function(_, wait) token = wait end },
      { name = "beep", runs_on = "TRP_ON_SERVER", body = hear("beep") },
      { name = "break", body = function() error("a fault in Lua") end },
    },
    overrides = {
      { name = "on_register", body = hear("register") },
      { name = "begin_play", body = hear("begin") },
      { name = "tick", body = hear("tick") },
      { name = "tag_changed", body = function(_, change) hear("tag")(_, change.tag.id) end },
      { name = "on_restore", body = hear("restore") },
      { name = "end_play", body = function(_, reason) hear("end")(_, tonumber(reason)) end },
      { name = "on_unregister", body = hear("unregister") },
      { name = "power", body = function(self, given)
        local class = troupe.class(troupe.registry(self.world), "Robot")
        local block = ffi.new("int32_t[2]", given, 0)
        troupe.call_parent(self.world, self.handle, class, troupe.class_function(class, "power"), block)
        return block[1] + 100
      end },
    } },
  { name = "Named", kind = "TRP_FLAT_INTERFACE",
    functions = { { name = "title", result = "string", body = function() return "nobody" end } } },
  { name = "Mood", kind = "TRP_FLAT_ENUM", members = { { name = "Calm" }, { name = "Angry", value = -4 } } },
  { name = "Stats", kind = "TRP_FLAT_STRUCT",
    properties = { { name = "armor", type = "float" }, { name = "mood", type = "Mood" } } },
}
local files = {
  ["Asker.prefab"] = [[<prefab name="Asker" extends="Droid"><set name="years" value="3"/><graph>
    <node id="start" type="event" name="begin_play"/><node id="ask" type="call" name="ask"/>
    <node id="double" type="call" name="twice"/><node id="keep" type="set" name="age"/>
    <wire from="start.then" to="ask.exec"/><wire from="ask.then" to="keep.exec"/>
    <wire from="ask.result" to="double.amount"/><wire from="double.result" to="keep.value"/>
  </graph></prefab>]],
}

-- Fields lie as C would lay them out, and hooks come in C's order.
support.play(classes, files, function(stage, world)
  local class, handle = stage.class("Robot"), stage.spawn("Robot")
  local robot, fields = stage.object(handle), ffi.cast("Robot *", troupe.fields(world, handle, class))
  assert(fields.on and fields.stats.mood == -4 and fields.aim.w == 1 and robot.scale.y == 2)
  equal(fields.shape, robot.shape.handle)
  equal(robot.shape.radius, 2)
  equal(troupe.actor_tags(world, handle).count, 2)
  fails("Component, which is not a kind of Robot", troupe.fields, world, stage.spawn("Component", handle), class)
  fails("Actor is not a class that trp_flat_declare made", troupe.fields, world, handle, stage.class("Actor"))
  fails("abstract", stage.spawn, "Machine")

  robot.age = 500
  equal(fields.age, 99)
  robot.on = false
  robot:beep()
  troupe.world_tick(world, 0.5)
  troupe.remove_tag(world, handle, stage.tag("Status.Hot"))
  local snapshot = troupe.snapshot_create(world)
  fields.slots[2] = 5
  troupe.snapshot_restore(snapshot)
  troupe.snapshot_destroy(snapshot)
  equal(fields.slots[2], 0)
  troupe.destroy(world, handle)
  equal(take_heard(), ("register begin changed beep tick0.5 tag%d restore end0 unregister"):format(stage.tag("Status.Hot")))
end)

-- Functions of each kind, from Lua and from a graph, and through a save and a reload.
support.play(classes, files, function(stage, world)
  local robot = stage.object(stage.spawn("Robot"))
  equal(robot:power(1), 101)
  equal(robot:power(), 107)
  equal(robot:title(), "nobody")
  fails("a fault in Lua", robot["break"], robot)
  local block = ffi.new("int32_t[2]", 4, 0)
  assert(troupe.invoke(world, 0, troupe.class_function(stage.class("Robot"), "twice"), block))
  equal(block[1], 8)
  equal(stage.object(troupe.defaults(stage.class("Asker"))).age, 3)
  equal(stage.object(troupe.defaults(stage.class("Asker"))):power(2), 102)
  local plain = stage.spawn("Actor")
  equal(troupe.invoke(world, plain, troupe.class_function(stage.class("Named"), "title"), ffi.new("TrpString")), false)
  fails("is a function of Machine", troupe.invoke, world, plain, troupe.class_function(stage.class("Robot"), "power"), block)

  local asker = stage.spawn("Asker")
  assert(troupe.is_waiting(world, token) and troupe.has_waits(world, asker))
  troupe.project_reload(stage.registry, nil, 0)
  fails("cannot be resumed with float", troupe.wait_resume, world, token, stage.type("float"), block)
  assert(troupe.wait_resume(world, token, stage.type("int"), ffi.new("int32_t[1]", 21)))
  troupe.world_tick(world, 0)
  equal(stage.object(asker).age, 42)
  stage.spawn("Asker")
  assert(troupe.wait_cancel(world, token) and not troupe.is_waiting(world, token))
  troupe.cancel_waits(world, stage.spawn("Asker"))
  assert(not troupe.is_waiting(world, token))
  equal(robot:ask(), 0)
  equal(token.number_, 0ULL)

  equal(stage.object(troupe.clone(world, asker, 0)).age, 42)
  world = stage.save_and_load()
  equal(stage.object(troupe.first(world, stage.class("Asker"))).age, 42)
end)

-- Reflection.
support.play(classes, files, function(stage, world)
  local class = stage.class("Robot")
  local age = result_of("TrpFlatPropertyInfo", troupe.property_info, troupe.class_property(class, "years"))
  assert(ffi.string(age.name) == "age" and age.max == 99 and age.owner == class and not age.read_only)
  assert(ffi.string(age.tooltip) == "In years" and age.replicated == "TRP_TO_OWNER")
  local stats = result_of("TrpFlatTypeInfo", troupe.type_info, stage.type("Stats"))
  assert(stats.kind == "TRP_TYPE_STRUCT" and stats.count == 2 and stats.size == ffi.sizeof("Stats"))
  local twice = result_of("TrpFlatFunctionInfo", troupe.function_info, troupe.class_function(class, "twice"))
  assert(twice.is_static and twice.pure and not twice.latent and twice.result_offset == 4)
  assert(troupe.preload(stage.class("Asker")) and troupe.has_authority(world))
  fails("from the binding", troupe.report, stage.registry, C.TRP_ERROR, "from the binding")
  fails("did you mean 'Robot'?", stage.class, "Robit")
end)

-- Tick order, whole runs, and drawing.
local function run_tick(_, _, called)
  local run, handles = ffi.cast("TrpRun *", called.arguments), {}
  for i = 0, tonumber(run.count) - 1 do
    ffi.cast("float *", ffi.cast("char *", called.fields) + i * run.stride)[0] = i + run.dt
    handles[i + 1] = troupe.run_at(called, i)
  end
  equal(troupe.run_at(called, run.count), 0ULL)
  equal(troupe.object(called.world, handles[3]).value, 2.5)
  hear("run")(_, #handles)
end
support.play({
  { name = "Last", tick_after = "Spark", overrides = { { name = "tick", body = hear("last") } } },
  { name = "Spark", properties = { { name = "value", type = "float" } },
    overrides = { { name = "tick_run", body = run_tick } } },
  { name = "First", tick_group = "TRP_TICK_EARLY", overrides = { { name = "tick", body = hear("first") } } },
  { name = "Wheel", extends = "Component", owner = "Pawn", one_per_actor = true },
}, {}, function(stage, world)
  take_heard()
  stage.spawn("Last")
  troupe.spawn_many(world, stage.class("Spark"), 0, 3, nil)
  stage.spawn("First")
  troupe.world_tick(world, 0.5)
  equal(take_heard(), "first0.5 run3 last0.5")
  fails("needs an actor that is a Pawn", stage.spawn, "Wheel", stage.spawn("Actor"))

  local drawn
  local add = ffi.cast("void (*)(void *, const TrpFigure *)", function(_, figure) drawn = figure.layer end)
  troupe.draw(ffi.cast("TrpCanvas *", ffi.new("void *[1]", add)), ffi.new("TrpFigure", { layer = 3 }))
  equal(drawn, 3)
end)

-- A later build migrates an earlier one's save, each class in its turn.
local old_save
support.play({ { name = "Base" }, { name = "Chest", extends = "Base",
                                    properties = { { name = "pence", type = "int" } } } }, {}, function(stage, world)
  stage.object(stage.spawn("Chest")).pence = 250
  old_save = support.text_of(troupe.world_save_text, world)
end)
local function migrate(self, _, called)
  local pence = ffi.new("double[1]")
  assert(troupe.old_read(called, "pence", troupe.type(troupe.registry(self.world), "double"), pence))
  self.pounds = pence[0] / 100 + troupe.old_version(called.arguments)
end
support.play({
  { name = "Base", version = 1, overrides = { { name = "migrate", body = hear("base") } } },
  { name = "Chest", extends = "Base", version = 2, properties = { { name = "pounds", type = "float" } },
    overrides = { { name = "migrate", body = migrate } } },
}, {}, function(stage)
  local loaded = troupe.world_load_source(stage.registry, ffi.new("TrpSource", "old.save", old_save, 0), nil)
  equal(troupe.object(loaded, troupe.first(loaded, stage.class("Chest"))).pounds, 2.5)
  equal(take_heard(), "base")
  troupe.world_destroy(loaded)
end)

-- A mistake is named, and nothing of its set is declared.
support.play({}, { ["Goblin.prefab"] = "<prefab name='Goblin'/>",
                   ["Line.struct"] = "<struct name='Line'><var name='a' type='int'/></struct>" }, function(stage)
  local function nothing() end
  local function property(options) return { name = "Bad", properties = { options } } end
  local function method(options) return { name = "Bad", functions = { options } } end
  local int = { name = "a", type = "int" }
  for message, declaration in pairs({
    ["cannot be a name"] = { name = "two words" },
    ["leave the prefix Trp"] = { name = "TrpMine" },
    ["is no TrpFlatKind"] = { name = "Bad", kind = 9 },
    ["already a class 'Actor'"] = { name = "Actor" },
    ["did you mean 'Pawn'?"] = { name = "Bad", extends = "Pown" },
    ["Goblin comes from a file"] = { name = "Bad", extends = "Goblin" },
    ["ref:Goblin[] comes from a file"] = property({ name = "a", type = "ref:Goblin[]" }),
    ["map(int,Line) comes from a file"] = property({ name = "a", type = "map(int,Line)" }),
    ["did you mean 'float'?"] = property({ name = "a", type = "flaot" }),
    ["'a' needs a type"] = property({ name = "a" }),
    ["'many'"] = property({ name = "a", type = "int", value = "many" }),
    ["past the limit of 512000 bytes"] = property({ name = "a", type = "vec4", fixed_count = 2 ^ 28 }),
    ["already has a property 'a'"] = { name = "Bad", properties = { int, int } },
    ["has no property 'helth'"] = { name = "Bad", defaults = { { name = "helth", text = "1" } } },
    ["needs a body"] = method({ name = "f" }),
    ["lists 'a' twice"] = method({ name = "f", body = nothing, parameters = { int, int } }),
    ["is pure"] = method({ name = "f", body = nothing, pure = true }),
    ["cannot be overridable"] = method({ name = "f", overridable = true, latent = true }),
    ["did you mean 'tick'?"] = { name = "Bad", overrides = { { name = "tock", body = nothing } } },
    ["Pawn is a class, not an interface"] = { name = "Bad", implements = "Pawn" },
    ["lacks CueListener's function 'cue'"] = { name = "Bad", implements = "CueListener" },
    ["must be a component"] = { name = "Bad", components = { { name = "a", class_name = "Pawn" } } },
    ["must extend Shape"] = { name = "Bad", overrides = { { name = "shape_solid", body = nothing } } },
    ["cannot have properties"] = { name = "Bad", kind = "TRP_FLAT_INTERFACE", properties = { int } },
    ["at least one member"] = { name = "Bad", kind = "TRP_FLAT_STRUCT" },
    ["fits 32 bits"] = { name = "Bad", kind = "TRP_FLAT_ENUM", members = { { name = "A", value = 2 ^ 40 } } },
    ["two types are called 'Line'"] = { name = "Line", kind = "TRP_FLAT_STRUCT", properties = { int } },
  }) do
    fails(message, troupe.declare, stage.registry, { { name = "Good" }, declaration })
    equal(troupe.class_find(stage.registry, "Good"), nil)
  end

  local line = {}
  for i = 1, 19 do
    line[i] = { name = "Level" .. i, extends = line[i - 1] and line[i - 1].name }
  end
  fails("Level19 is past the limit of 20 levels", troupe.declare, stage.registry, line)
  line[19] = nil
  troupe.declare(stage.registry, line)
  assert(stage.object(stage.spawn("Level18")):is_a("Level1"))
end)
