-- What each function of the flat header does. The topics must call every one between them.
local support = require("support")
local troupe = require("troupe")

local called = {}
for _, each in ipairs(support.functions_in(support.own)) do
  local name = each.name:sub(#"trp_flat_" + 1)
  local real = troupe[name]
  -- The binding calls these two itself, in every topic.
  called[name] = name == "declare" or name == "log_to_buffer"
  troupe[name] = function(...)
    called[name] = true
    return real(...)
  end
end

for topic in ("declaring values objects levels systems collision gameplay abilities net"):gmatch("%S+") do
  require("topics." .. topic)
end

local untested = {}
for name, was_called in pairs(called) do
  untested[#untested + 1] = not was_called and name or nil
end
assert(#untested == 0, "no topic calls: " .. table.concat(untested, " "))
