-- The example's game, played as a person would: by typing.
local support = require("support")
local contains, equal, quoted = support.contains, support.equal, support.quoted

local save = os.tmpname()
os.remove(save)

local function play(...)
  return support.output_of(("printf '%%s\\n' %s | %s %s %s 2>&1; echo \"status $?\""):format(
    table.concat({ ... }, " "), quoted(arg[-1]),
    quoted(support.checkout .. "/examples/lua/crypt.lua"), quoted(save)))
end

local function count(text, part)
  return select(2, text:gsub(part:gsub("%p", "%%%0"), ""))
end

-- With no save yet, a load says so and the game goes on. A wall stops the hero.
local first = play("load", "wa", "ssssd", "save", "quit")
contains(first, save)
equal(count(first, "#@.#"), 3)
contains(first, "Health 3, gems 1\nSaved.\n")
contains(first, "status 0")

-- In another run, the door's graph still waits for the third gem.
local won = play("load", "ddwwww", "ddsssswwdddww")
contains(won, "Loaded.\n")
equal(count(won, "The door opens."), 1)
contains(won, "gems 3\nYou have escaped.\nstatus 0")

-- Standing in the warden's way.
local lost = play("load", "ddd", ("."):rep(30))
contains(lost, "Ouch!")
contains(lost, "Health 0, gems 1\nYou have died.\nstatus 0")
os.remove(save)
