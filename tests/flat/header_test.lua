-- The flat header is flat, agrees with the other headers, and reaches each of their calls.
local ffi = require("ffi")
local support = require("support")
local C = require("troupe").C

local include = support.checkout .. "/include"
local failures = {}
local function complain(what, name)
  failures[#failures + 1] = what .. ": " .. name
end

local function compile(source)
  local path = os.tmpname()
  support.write(path, source)
  local output = support.output_of(("%s -std=c11 -Wall -Wextra -pedantic -fsyntax-only -I%s -xc %s 2>&1"
    .. " && echo compiled"):format(support.quoted(os.getenv("CC")), support.quoted(include), path))
  os.remove(path)
  return output
end

---- It is flat ----

local code = support.without_comments(support.header):gsub("\n#define TROUPE_FLAT_H", "")
for _, pattern in ipairs({ "#define", "%f[%w]union%f[%W]", "%f[%w]inline%f[%W]", "%.%.%.", ":" }) do
  if code:find(pattern) then
    complain("flat.h must not have", pattern)
  end
end
support.equal(compile("#include <troupe/flat.h>\n"), "compiled\n")

local declared = {}
for _, each in ipairs(support.functions_in(support.header)) do
  declared[each.name] = true
  local is_optional = each.name:find("^trp_enet_")
  if not is_optional and not pcall(function() return C[each.name] end) then
    complain("the shared library lacks", each.name)
  end
end

local function is_struct(name)
  return name and support.header:find("typedef struct " .. name .. " {", 1, true)
end

-- LuaJIT cannot compile a call that takes a struct, nor make such a callback at all.
for _, each in ipairs(support.functions_in(support.own)) do
  for _, parameter in ipairs(each.parameters) do
    if is_struct(parameter.type) or is_struct(each.text:match("^(%w+) trp_")) then
      complain("this passes a struct by value", each.name)
    end
  end
end
for result, list in code:gmatch("(%w+) %(%*[%w_]+%)(%b())") do
  for name in (result .. " x," .. list):gmatch("(%w+) [%w_]+[,)]") do
    if is_struct(name) then
      complain("a callback passes this by value", name)
    end
  end
end

---- What it repeats is as the other headers have it ----

local checks = { "#include <troupe/base.h>\n#include <troupe/flat.h>" }
local function check(expression, value)
  checks[#checks + 1] = ('_Static_assert(%s == %d, "flat.h has another %s");')
    :format(expression, value, expression)
end
local repeated = support.without_comments(support.repeated)
for body, name in repeated:gmatch("typedef struct %w+ (%b{}) (%w+);") do
  check("sizeof(" .. name .. ")", ffi.sizeof(name))
  for field in body:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""):gmatch("([%w_]+)[,;]") do
    check(("offsetof(%s, %s)"):format(name, field), ffi.offsetof(name, field))
  end
end
for constant in repeated:gmatch("TRP_[%u_]+") do
  check(constant, C[constant])
end
check("sizeof(TrpCode)", ffi.sizeof("TrpCode"))
for _, each in ipairs(support.functions_in(support.repeated)) do
  checks[#checks + 1] = each.text:gsub(each.name, "(%0)", 1) .. ";" -- which no macro takes
end
for callback in repeated:gmatch("typedef %w+ %*?Trp%w+%b();") do
  checks[#checks + 1] = callback
end
assert(#checks > 400)
support.equal(compile(table.concat(checks, "\n") .. "\n"), "compiled\n")

---- It reaches each public call, or public_calls.txt says why not ----

local patterns = {}
for line in io.lines(support.checkout .. "/tests/flat/public_calls.txt") do
  local names, instead = line:match("^([^#:].-) %-> ([%w_]+)$")
  names = names or line:match("^([^#:].-): .")
  if instead and not (declared["trp_flat_" .. instead] or declared["trp_" .. instead]) then
    complain("flat.h has no such function", instead)
  elseif not names and line:find("^[^#]") then
    complain("this line has neither a reason nor a function", line)
  end
  for name in (names or ""):gmatch("%S+") do
    patterns[name] = { is_used = false, form = "^" .. name:gsub("%.", "%%."):gsub("%*", ".*") .. "$" }
  end
end

local calls = 0
local function check_call(header, name)
  calls = calls + 1
  if declared["trp_" .. name] or declared["trp_flat_" .. name] then
    return
  end
  local is_listed = false
  for _, pattern in pairs(patterns) do
    if name:find(pattern.form) or header:find(pattern.form) then
      is_listed, pattern.is_used = true, true
    end
  end
  if not is_listed then
    complain("give this call a flat function, or a line in public_calls.txt", name)
  end
end

-- A declaration starts its line. A name that ends in an underscore is private.
for header in support.output_of("ls " .. support.quoted(include .. "/troupe")):gmatch("[^\n]+") do
  for line in io.lines(include .. "/troupe/" .. header) do
    local name = line:match("^#define trp_([%w_]*%w)%(") or line:match("^#define (TRP_EACH[%w_]-%w?)%(")
      or line:match("^TRP_API .-%f[%w]trp_([%w_]*%w)%(")
      or line:match("^TRP_INLINE .-%f[%w]trp_([%w_]*%w)%(")
    if name and not name:find("_$") then
      check_call(header, name:lower():gsub("^trp_", ""))
    end
  end
end
for name, pattern in pairs(patterns) do
  if not pattern.is_used then
    complain("no public call needs this in public_calls.txt any more", name)
  end
end
assert(calls > 400)
assert(#failures == 0, "\n" .. table.concat(failures, "\n"))
