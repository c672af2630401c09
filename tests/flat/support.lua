-- What the tests in Lua share: the header's declarations, checks, and a world to play in.
local ffi = require("ffi")
local troupe = require("troupe")

local support = { checkout = assert(os.getenv("CHECKOUT")) }

function support.read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

function support.write(path, text)
  local file = assert(io.open(path, "w"))
  file:write(text)
  file:close()
end

function support.quoted(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

-- A shell command's output.
function support.output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

function support.without_comments(text)
  return (text:gsub("/%*.-%*/", ""))
end

-- Each function that a part of the header declares: its name, its text and its parameters.
function support.functions_in(text)
  local functions = {}
  for whole, name, list in support.without_comments(text):gmatch("\n(%a[%w_ *]-(trp_[%w_]+)(%b()));") do
    local parameters = {}
    for parameter in list:sub(2, -2):gsub("%s+", " "):gmatch("[^,]+") do
      local c_type, parameter_name = parameter:match("^ ?(.-) ?([%w_]+)$")
      parameters[#parameters + 1] = { type = c_type, name = parameter_name }
    end
    functions[#functions + 1] = { name = name, text = whole, parameters = parameters }
  end
  return functions
end

support.header = support.read(troupe.header)
support.repeated, support.own = support.header:match("\n#else(\n.-\n)#endif(\n.*)")

function support.equal(actual, expected)
  if actual ~= expected then
    error(("expected %s, but got %s"):format(tostring(expected), tostring(actual)), 2)
  end
end

function support.contains(text, part)
  if not text:find(part, 1, true) then
    error(("expected '%s' in: %s"):format(part, text), 2)
  end
end

function support.fails(part, call, ...)
  local succeeded, problem = pcall(call, ...)
  if succeeded or not problem:find(part, 1, true) then
    error(("expected an error with '%s', but got %s"):format(part, tostring(problem)), 2)
  end
end

function support.vec3(x, y, z)
  return ffi.new("TrpVec3", x, y, z)
end

-- Calls a function that takes a TrpBuffer last, and gives the text and the result.
function support.text_of(call, ...)
  local arguments, buffer = { ... }, ffi.new("TrpBuffer")
  arguments[#arguments + 1] = buffer
  local result = call(unpack(arguments))
  local text = ffi.string(troupe.buffer_text(buffer), buffer.length)
  troupe.buffer_free(buffer)
  return text, result
end

-- Calls a function that writes a struct through its last parameter, and gives that.
function support.result_of(struct, call, ...)
  local arguments, count, result = { ... }, select("#", ...), ffi.new(struct)
  arguments[count + 1] = result
  call(unpack(arguments, 1, count + 1))
  return result
end

-- Runs `play` in a new world. `classes` are declarations, and `files` are texts by their names.
function support.play(classes, files, play)
  local folder = support.output_of("mktemp -d"):match("[^\n]+")
  support.write(folder .. "/troupe.xml", "<project><channel name='Walls'/></project>")
  for name, text in pairs(files) do
    support.write(folder .. "/" .. name, text)
  end
  local registry = troupe.new_registry()
  local stage = { registry = registry, folder = folder }
  troupe.register_abilities(registry)
  troupe.register_net(registry)
  for _, name in ipairs({ "Status.Hot", "Status.Cold", "Input.Jump" }) do
    troupe.tag_declare(troupe.registry_tags(registry), name, nil, ffi.new("TrpLocation"))
  end
  troupe.declare(registry, classes)
  troupe.project_open(registry, folder, nil)
  stage.world = troupe.world_create(registry, nil)
  stage.scene = troupe.scene_create(stage.world, "main")

  function stage.class(name) return troupe.class(registry, name) end
  function stage.type(name) return troupe.type(registry, name) end
  function stage.tag(name) return troupe.tag(registry, name) end
  function stage.object(handle) return troupe.object(stage.world, handle) end
  function stage.spawn(name, parent)
    return troupe.spawn(stage.world, stage.class(name), parent or 0)
  end
  -- Replaces the world with one that is loaded from its save, which must be the same.
  function stage.save_and_load()
    local hash = troupe.world_hash(stage.world)
    troupe.world_save_binary(stage.world, folder .. "/game.save", nil)
    local loaded = troupe.world_load(registry, folder .. "/game.save", nil)
    troupe.world_destroy(stage.world)
    stage.world = loaded
    support.equal(troupe.world_hash(loaded), hash)
    return loaded
  end

  play(stage, stage.world)
  troupe.world_destroy(stage.world)
  troupe.close(registry)
  os.execute("rm -r " .. support.quoted(folder))
end

return support
