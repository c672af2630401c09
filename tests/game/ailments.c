#include "game/ailments.h"

#include "game/critters.h"

#include <troupe/abilities.h>

/* Acts when an attribute changes. The attributes themselves are in its prefab, Vitals. */
TRP_CLASS(Nerves, TrpComponent);
struct Nerves {
    TRP_EXTENDS(Nerves, TrpComponent);
    TrpEffectHandle latest;
};

static void nerves_hear(Nerves *self, TrpString attribute, float before, float after,
                        TrpGameplayEffectClass effect, TrpActorRef source) {
    (void)attribute, (void)before, (void)after, (void)effect, (void)source;
    if (!((Director *)trp_world_user(trp_world(self)))->is_patching) {
        act_at_random(trp_world(self));
    }
}

TRP_DEFINE(Nerves,
    .one_per_actor = true,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Nerves, latest, TrpEffectHandle)),
    TRP_IMPLEMENTS(TrpAttributeListener, .attribute_changed = nerves_hear));

bool register_ailments(TrpRegistry *registry) {
    return trp_register_abilities(registry) && trp_register(Nerves, registry);
}

#define PICK(...) \
    ((const char *const[]){__VA_ARGS__})[random_below( \
        seed, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))]
#define SET(name, value) "<set name='" name "' value='" value "'/>"

static void add_choice(TrpBuffer *text, const char *name, const char *value) {
    trp_buffer_format(text, SET("%s", "%s"), name, value);
}

static void write_file(Scratch *scratch, const char *path, TrpBuffer *text) {
    trp_buffer_append_text(text, "</prefab>");
    scratch_write(scratch, path, text->data);
    trp_buffer_free(text);
}

static void write_effect(Scratch *scratch, const char *path, uint64_t *seed) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<prefab name='%.3s' extends='GameplayEffect'>", path);
    add_choice(&text, "duration", PICK("0", "0.1", "0.5", "2", "-1"));
    add_choice(&text, "period", PICK("0", "0", "0.07", "0.2"));
    add_choice(&text, "max_stacks", PICK("1", "3"));
    add_choice(&text, "cancels", PICK("", "", "Ill"));
    trp_buffer_format(&text, "<set name='grants'><item value='%s'/></set><set name='modifiers'>",
                      PICK("Ill.Hot", "Ill.Cold", "Fur.Long"));
    for (uint32_t count = 1 + random_below(seed, 2); count--;) {
        trp_buffer_append_text(&text, "<item>" SET("of", "most"));
        add_choice(&text, "attribute", PICK("vigour", "pep", "most"));
        add_choice(&text, "operation", PICK("Add", "Percent", "AddFinal", "Override"));
        add_choice(&text, "amount", PICK("-0.5", "0.25", "1"));
        add_choice(&text, "from", PICK("Constant", "Source", "Target", "Caller"));
        trp_buffer_append_text(&text, "</item>");
    }
    trp_buffer_append_text(&text, "</set>");
    write_file(scratch, path, &text);
}

void write_ailments(Scratch *scratch, uint64_t start) {
    uint64_t *seed = &start;
    TrpBuffer text = {0};
    scratch_write(scratch, "ailments.tags",
                  "<tags><tag name='Ill.Hot'/><tag name='Ill.Cold'/></tags>");
    write_effect(scratch, "Flu.prefab", seed);
    write_effect(scratch, "Pox.prefab", seed);
    trp_buffer_format(&text,
                      "<prefab name='Vitals' extends='Nerves'><var %s type='attribute' value='9' "
                      "min='0' max='most'/>",
                      PICK("name='vigour' was='pep'", "name='pep' was='vigour'"));
    trp_buffer_format(&text, "<var name='most' type='attribute' value='%s' min='1' max='99'/>",
                      PICK("5", "20"));
    write_file(scratch, "Vitals.prefab", &text);
    trp_buffer_format(
        &text,
        "<prefab name='Nap' extends='GameplayAbility'><set name='tags'><item value='Ill'/></set>"
        "<set name='grants'><item value='%s'/></set>"
        "<graph><node id='go' type='event' name='activate'/>"
        "<node id='hold' type='call' name='hold_effect'>" SET(
            "effect", "Pox") "</node>"
                             "<node id='wait' type='delay'>" SET(
                                 "seconds", "0.3") "</node>"
                                                   "<wire from='go.then' to='hold.exec'/><wire "
                                                   "from='hold.then' to='wait.exec'/></graph>",
        PICK("Ill.Hot", "Ill.Cold"));
    add_choice(&text, "cooldown", PICK("0", "0.6"));
    write_file(scratch, "Nap.prefab", &text);
}

void ail_at_random(TrpActor *actor, TrpActor *other) {
    TrpWorld *world = trp_world(actor);
    uint32_t choice = trp_random_below(world, 8);
    if (!trp_component(Nerves, actor)) {
        trp_spawn(world, trp_class_named(Nerves, world, "Vitals"), actor);
    }
    Nerves *nerves = trp_component(Nerves, actor);
    if (choice < 4) {
        TrpEffectHandle handle = trp_apply_effect_from(
            actor, trp_class_named(TrpGameplayEffect, world, choice % 2 ? "Flu" : "Pox"),
            trp_component(Nerves, other) ? other : actor, (float)choice);
        trp_set(nerves, "latest", TrpEffectHandle, handle);
    } else if (choice == 4 && nerves) {
        trp_remove_effect_stacks(world, nerves->latest, 1);
    } else if (choice == 5) {
        trp_set_attribute(actor, "vigour", 7);
    } else {
        trp_activate_ability(
            trp_grant_ability(actor, trp_class_named(TrpGameplayAbility, world, "Nap")));
    }
}
