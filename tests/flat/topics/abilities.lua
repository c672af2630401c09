-- Attributes, effects, abilities and cues.
local ffi = require("ffi")
local support = require("support")
local troupe = require("troupe")
local contains, equal, fails, text_of = support.contains, support.equal, support.fails, support.text_of

local endings = {}
local classes = {
  { name = "Runner", properties = { { name = "speed", type = "attribute", value = "4", max = "top" },
                                    { name = "top", type = "attribute", value = "20" } } },
  { name = "Boost", extends = "GameplayEffect",
    functions = { { name = "strength", result = "float", body = function() return 50 end } } },
  { name = "Dash", extends = "GameplayAbility",
    defaults = { { name = "until_ended", text = "true" }, { name = "cooldown", text = "1" },
                 { name = "tags", text = "Input.Jump" }, { name = "on_event", text = "Status.Cold" } },
    overrides = { { name = "ended", body = function(_, cancelled) endings[#endings + 1] = cancelled end } } },
}
local files = {
  ["Haste.prefab"] = [[<prefab name="Haste" extends="Boost"><set name="duration" value="2"/>
    <set name="max_stacks" value="3"/><set name="requires" value="none(Status.Cold)"/>
    <set name="grants"><item value="Status.Hot"/></set><set name="modifiers"><item>
      <set name="attribute" value="speed"/><set name="operation" value="Percent"/>
      <set name="from" value="Function"/><set name="of" value="strength"/></item></set></prefab>]],
}

support.play(classes, files, function(stage, world)
  local runner, haste = stage.spawn("Runner"), stage.class("Haste")
  local function speed()
    return support.result_of("TrpGameplayAttribute", troupe.attribute, world, runner, "speed").current
  end
  equal(speed(), 4)
  local applied = ffi.new("TrpEffectHandle")
  assert(troupe.apply_effect(world, runner, haste, 0, 0, nil) and troupe.apply_effect(world, runner, haste, runner, 0, applied))
  assert(speed() == 8 and troupe.effect_stacks(world, runner, haste) == 2)
  equal(applied.system, troupe.ability_system(world, runner))
  equal(troupe.effect_remaining(world, runner, haste), 2)
  contains(text_of(troupe.attribute_explain, world, runner, "speed"), "Haste")
  assert(troupe.remove_effect(world, applied, 1) and speed() == 6)
  assert(troupe.set_attribute(world, runner, "speed", 16) and speed() == 20)
  equal(troupe.remove_effects(world, runner, haste), 1)
  troupe.apply_effect(world, runner, haste, 0, 0, nil)
  equal(troupe.remove_effects_matching(world, runner, troupe.query(stage.registry, "Status.Hot")), 1)
  fails("`effect` is Dash, which is not a kind of GameplayEffect", troupe.apply_effect, world, runner, stage.class("Dash"), 0, 0, nil)

  local dash, jump, cold = troupe.grant_ability(world, runner, stage.class("Dash")), stage.tag("Input.Jump"), stage.tag("Status.Cold")
  assert(troupe.activate_ability(world, dash) and troupe.hold_effect(world, dash, runner, haste, 0, nil))
  equal(speed(), 20)
  troupe.end_ability(world, dash)
  assert(speed() == 16 and troupe.cooldown_remaining(world, dash) == 1)
  contains(text_of(troupe.ability_explain, world, dash), "cool")
  troupe.world_tick(world, 1)
  equal(troupe.activate_abilities(world, runner, jump), 1)
  troupe.cancel_ability(world, dash)
  troupe.world_tick(world, 1)
  equal(troupe.send_ability_event(world, runner, cold, 0, 0), 1)
  equal(troupe.cancel_abilities(world, runner, troupe.query(stage.registry, "Input")), 1)
  assert(#endings == 3 and not endings[1] and endings[2] and endings[3])
  assert(troupe.revoke_ability(world, runner, stage.class("Dash")) and not troupe.is_alive(world, dash))

  troupe.add_tag(world, runner, cold)
  contains(text_of(troupe.effect_explain, world, runner, haste, 0), "Status.Cold")
  troupe.play_cue(world, runner, jump, 0)
  local cue = ffi.new("TrpCue")
  assert(troupe.take_cue(world, cue) and cue.target == runner and cue.tag.id == jump)
  stage.save_and_load()
end)
