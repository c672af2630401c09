-- A small binding of troupe/flat.h for LuaJIT. docs/bindings.md explains it.
--
-- TROUPE_LIBRARY and TROUPE_HEADER say where the shared library and the header are, if they are not
-- in the build and include folders of a checkout that holds this file.
local ffi = require("ffi")

local checkout = debug.getinfo(1, "S").source:match("^@(.-)[^/\\]*$") .. "../../"
local troupe = { header = os.getenv("TROUPE_HEADER") or checkout .. "include/troupe/flat.h" }

local declarations = {}
for line in io.lines(troupe.header) do
  declarations[#declarations + 1] = line:sub(1, 1) == "#" and "" or line
end
ffi.cdef(table.concat(declarations, "\n"))

local C = ffi.load(os.getenv("TROUPE_LIBRARY") or checkout .. "build/libtroupe.so")
troupe.C = C

---- Calls, whose errors become Lua's ----

local log = ffi.new("TrpBuffer")

local function raise_errors(start)
  if log.length > start then
    local text = ffi.string(log.data + start, log.length - start)
    C.trp_buffer_truncate(log, start)
    if text:find(": error: ", 1, true) then
      error(text:gsub("^troupe: error: ", ""):gsub("\n$", ""), 0)
    end
    io.stderr:write(text)
  end
end

-- LuaJIT aborts if compiled code calls a C function that calls Lua back, as any hook does.
local function call(name, ...)
  local start = log.length
  local result = C[name](...)
  raise_errors(start)
  return result
end
jit.off(call)

-- troupe.spawn(...) calls trp_flat_spawn, and troupe.world_tick(...) calls trp_world_tick.
setmetatable(troupe, {
  __index = function(_, name)
    local is_flat = pcall(function() return C["trp_flat_" .. name] end)
    local symbol = (is_flat and "trp_flat_" or "trp_") .. name
    troupe[name] = function(...) return call(symbol, ...) end
    return troupe[name]
  end,
})

function troupe.new_registry()
  local options = { log = { write = C.trp_flat_log_to_buffer, user = log } }
  return call("trp_registry_create", ffi.new("TrpRegistryOptions", options))
end

function troupe.close(registry)
  call("trp_registry_destroy", registry)
  C.trp_buffer_free(log)
end

---- Values ----

local function reflection(struct, getter)
  return function(reflected)
    local info = ffi.new(struct)
    getter(reflected, info)
    return info
  end
end
local type_info = reflection("TrpFlatTypeInfo", C.trp_flat_type_info)
local property_info = reflection("TrpFlatPropertyInfo", C.trp_flat_property_info)
local function_info = reflection("TrpFlatFunctionInfo", C.trp_flat_function_info)

local Object = {}

local objects = setmetatable({}, { __mode = "v" })

-- A handle and its world as one Lua value; nil if there is no such object. An object always gives
-- the same value, so that can be a table's key.
function troupe.object(world, handle)
  if type(handle) == "number" and handle ~= 0 then
    error("a handle does not fit in a Lua number: never give one to tonumber", 2)
  elseif C.trp_flat_class_of(world, handle) == nil then
    return nil
  end
  local key = tostring(world) .. tostring(handle)
  local object = objects[key] or setmetatable({ world = world, handle = handle }, Object)
  objects[key] = object
  return object
end

local function c_type(info)
  local kind, bits = info.kind, info.size * 8
  return kind == C.TRP_TYPE_BOOL and "bool"
    or (kind == C.TRP_TYPE_INT or kind == C.TRP_TYPE_ENUM) and "int" .. bits .. "_t"
    or (kind == C.TRP_TYPE_UINT or kind == C.TRP_TYPE_TAG) and "uint" .. bits .. "_t"
    or kind == C.TRP_TYPE_FLOAT and (bits == 32 and "float" or "double")
    or kind == C.TRP_TYPE_VECTOR and "TrpVec" .. info.count
    or kind == C.TRP_TYPE_STRING and "TrpString"
    or kind == C.TRP_TYPE_CLASS and "const TrpClass *"
    or kind == C.TRP_TYPE_REF and "TrpHandle"
    or error("this binding does not convert values of type " .. ffi.string(info.name), 0)
end

local function to_lua(world, value_type, pointer)
  local info = type_info(value_type)
  local value = ffi.cast(c_type(info) .. " *", pointer)[0]
  if info.kind == C.TRP_TYPE_REF then
    return troupe.object(world, value)
  elseif info.kind == C.TRP_TYPE_STRING then
    return ffi.string(value.text, value.length)
  end
  return info.kind == C.TRP_TYPE_VECTOR and ffi.new(c_type(info), value) or value
end

-- A string is only borrowed, so the caller must keep `value` for as long as it is in use.
local function from_lua(value_type, pointer, value)
  local info = type_info(value_type)
  if info.kind == C.TRP_TYPE_REF then
    value = value and value.handle or 0
  elseif info.kind == C.TRP_TYPE_STRING then
    value = { value, #value, 0 }
  end
  ffi.cast(c_type(info) .. " *", pointer)[0] = value
end

-- Gives the type and the address of each parameter in a function's block.
local function parameters_of(info, block)
  local list, parameters = type_info(info.parameters), {}
  for i = 1, list.count do
    local parameter = property_info(list.members[i - 1])
    parameters[i] = { type = parameter.type, at = ffi.cast("char *", block) + parameter.offset }
  end
  return parameters
end

-- Words of eight bytes are aligned for any value.
local function new_memory(size)
  return ffi.new("uint64_t[?]", math.floor(size / 8) + 1)
end

local function fill_block(info, block, arguments)
  for i, parameter in ipairs(parameters_of(info, block)) do
    if arguments[i] ~= nil then
      from_lua(parameter.type, parameter.at, arguments[i])
    end
  end
end

---- Objects: their properties and functions, by name ----

local methods = {}

function methods:is_a(class_name)
  local class = troupe.class(troupe.registry(self.world), class_name)
  return troupe.is_a(self.world, self.handle, class)
end

local function property_of(self, name)
  local class = troupe.class_of(self.world, self.handle)
  if class == nil then
    error("'" .. name .. "' is used on an object that was destroyed", 3)
  end
  local property = C.trp_class_property(class, name)
  return property ~= nil and property_info(property) or nil, class
end

function methods:broadcast(event, ...)
  local property = assert(property_of(self, event), "there is no event " .. event)
  local info = function_info(type_info(property.type).signature)
  local block = new_memory(info.block_size)
  fill_block(info, block, { ... })
  troupe.broadcast(self.world, self.handle, event, block)
end

local function invoke(self, reflected, ...)
  local info = function_info(reflected)
  local block = new_memory(info.block_size)
  troupe.function_defaults(reflected, block)
  fill_block(info, block, { ... })
  troupe.invoke(self.world, self.handle, reflected, block)
  if info.result ~= nil then
    return to_lua(self.world, info.result, ffi.cast("char *", block) + info.result_offset)
  end
end

function Object:__index(name)
  if methods[name] then
    return methods[name]
  end
  local property, class = property_of(self, name)
  if property then
    local value = new_memory(type_info(property.type).size)
    troupe.read(self.world, self.handle, name, property.type, value)
    return to_lua(self.world, property.type, value)
  end
  local reflected = C.trp_class_function(class, name)
  if reflected == nil then
    error(ffi.string(C.trp_class_name(class)) .. " has no member '" .. name .. "'", 2)
  end
  return function(object, ...) return invoke(object, reflected, ...) end
end

function Object:__newindex(name, value)
  local property = property_of(self, name) or error("there is no property '" .. name .. "'", 2)
  local memory = new_memory(type_info(property.type).size)
  from_lua(property.type, memory, value)
  troupe.set(self.world, self.handle, name, property.type, memory)
end

---- Callbacks. LuaJIT has room for few, so one serves them all, by the number in `user`. ----

local bodies = {}

local dispatch = ffi.cast("void (*)(const TrpFlatCall *)", function(called)
  local body = bodies[tonumber(ffi.cast("uintptr_t", called.user))]
  -- An error must not unwind through Troupe, so it goes to the log, and the caller raises it.
  local succeeded, problem = pcall(body, troupe.object(called.world, called.self), called)
  if not succeeded then
    C.trp_flat_report(C.trp_flat_registry(called.world), C.TRP_ERROR, tostring(problem))
  end
end)

-- `body` gets the object and the TrpFlatCall.
function troupe.callback(body)
  bodies[#bodies + 1] = body
  return { dispatch, ffi.cast("void *", #bodies) }
end

local function pointing_to(name)
  return function(called) return ffi.cast("const " .. name .. " *", called.arguments)[0] end
end
local function other_actor(called)
  return troupe.object(called.world, ffi.cast("TrpHandle *", called.arguments)[0])
end
local hook_arguments = {
  tick = pointing_to("float"),
  end_play = pointing_to("TrpEndReason"),
  hit = pointing_to("TrpHit"),
  input = pointing_to("TrpInput"),
  tag_changed = pointing_to("TrpTagChange"),
  begin_overlap = other_actor,
  end_overlap = other_actor,
}

local borrowed = {} -- the last string that each function gave

-- For a function or a hook. A latent function gets its token before its arguments.
local function member_callback(class_name, name, body)
  return troupe.callback(function(self, called)
    local class = troupe.class(troupe.registry(called.world), class_name)
    local reflected = C.trp_class_function(class, name)
    if reflected == nil then
      local argument = hook_arguments[name]
      return body(self, argument and argument(called), called)
    end
    local info = function_info(reflected)
    local arguments = { info.latent and ffi.new("TrpWaitToken", called.wait) or nil }
    local count = #arguments
    for _, parameter in ipairs(parameters_of(info, called.arguments)) do
      count = count + 1
      arguments[count] = to_lua(called.world, parameter.type, parameter.at)
    end
    local result = body(self, unpack(arguments, 1, count))
    if info.result ~= nil and result ~= nil then
      borrowed[body] = type(result) == "string" and result or nil
      from_lua(info.result, ffi.cast("char *", called.arguments) + info.result_offset, result)
    end
  end)
end

---- Declaring: tables that have the members of TrpFlatDeclaration and its parts ----

local lists = {
  properties = { "TrpFlatProperty", "property_count" },
  parameters = { "TrpFlatProperty", "parameter_count" },
  components = { "TrpFlatComponent", "component_count" },
  defaults = { "TrpFlatDefault", "default_count" },
  functions = { "TrpFlatFunction", "function_count" },
  overrides = { "TrpFlatOverride", "override_count" },
  features = { "TrpFlatFeature", "feature_count" },
  rules = { "TrpFlatRule", "rule_count" },
  members = { "TrpEnumMember", "member_count" },
}

-- `kept` holds the arrays, which would otherwise be collected while only C points to them.
local function to_structs(struct, items, kept, class_name)
  local array = ffi.new(struct .. "[?]", #items)
  kept[#kept + 1] = array
  for i, item in ipairs(items) do
    local owner = class_name or item.name
    for key, value in pairs(item) do
      if lists[key] then
        array[i - 1][lists[key][2]] = #value
        value = to_structs(lists[key][1], value, kept, owner)
      elseif type(value) == "function" then
        value = key == "body" and member_callback(owner, item.name, value) or troupe.callback(value)
      end
      array[i - 1][key] = value
    end
  end
  return array
end

function troupe.declare(registry, set)
  local kept = {}
  call("trp_flat_declare", registry, to_structs("TrpFlatDeclaration", set, kept), #set)
end

return troupe
