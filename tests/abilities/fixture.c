#include "fixture.h"

#include <stdio.h>

enum { MOST_FILES = 32 };

static void called(const void *object, TrpActor *actor, const char *line) {
    Game *game = trp_world_user(trp_world((const TrpObject *)object));
    trp_buffer_format(&game->journal, "%s; ", line);
    game->calls++;
    if (game->on_call) {
        game->on_call(game, actor);
    }
}

static bool writes_all(const Fighter *self) {
    return ((Game *)trp_world_user(trp_world(self)))->writes_all;
}

static void fighter_changed(Fighter *self, TrpString attribute, float before, float after,
                            TrpGameplayEffectClass effect, TrpActorRef source) {
    char line[128];
    snprintf(line, sizeof line, "%s %g>%g %s%s%s", attribute.text, before, after,
             effect.cls ? trp_class_name(effect.cls) : "set", source.handle ? " by " : "",
             trp_name(trp_get(self, source)));
    called(self, trp_up(TrpActor, self), line);
}

static void write_tag(Fighter *self, const char *before, TrpTag tag) {
    char line[128];
    snprintf(line, sizeof line, "%s%s", before,
             trp_tag_name(trp_registry_tags(trp_registry(self)), tag));
    if (writes_all(self)) {
        called(self, trp_up(TrpActor, self), line);
    }
}

static void fighter_tag_changed(Fighter *self, TrpTag tag, bool present) {
    write_tag(self, present ? "+" : "-", tag);
}

static void fighter_cue(Fighter *self, TrpTag tag, TrpCuePhase phase, TrpActorRef source) {
    static const char *const phases[] = {"played ", "started ", "ended "};
    (void)source;
    write_tag(self, phases[phase], tag);
}

static void fighter_defaults(Fighter *self) {
    self->health = self->max_health = TRP_ATTRIBUTE(100);
    self->speed = TRP_ATTRIBUTE(4);
    self->strength = self->mana = TRP_ATTRIBUTE(10);
}

TRP_DEFINE(Fighter,
    .defaults = fighter_defaults,
    .tag_changed = fighter_tag_changed,
    TRP_PROPERTIES(
        TRP_PROPERTY_OF(Fighter, health, TrpGameplayAttribute, .min = 0, .max_name = "max_health"),
        TRP_PROPERTY_OF(Fighter, max_health, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Fighter, speed, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Fighter, strength, TrpGameplayAttribute, .was = "might"),
        TRP_PROPERTY_OF(Fighter, mana, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Fighter, kept, TrpEffectHandle)),
    TRP_IMPLEMENTS(TrpAttributeListener, .attribute_changed = fighter_changed),
    TRP_IMPLEMENTS(TrpCueListener, .cue = fighter_cue));

static void move_says(Move *self, const char *what) {
    char line[128];
    snprintf(line, sizeof line, "%s %s", trp_class_name(trp_class_of(Move, self).cls), what);
    called(self, trp_parent(self), line);
}

static bool move_can_activate(Move *self) {
    return !self->is_unwilling;
}

static void move_activate(Move *self, TrpActorRef source, float value) {
    move_says(self, source.handle && value == 7 ? "starts with 7" : "starts");
}

static void move_released(Move *self) {
    move_says(self, "is released");
}

static void move_ended(Move *self, bool cancelled) {
    move_says(self, cancelled ? "is cancelled" : "ends");
}

static void move_ring(Move *self) {
    move_says(self, "rings");
}

TRP_DEFINE(Move,
    TRP_PROPERTIES(TRP_PROPERTY(Move, is_unwilling)),
    TRP_FUNCTION(move_ring, void, ring),
    TRP_OVERRIDES(TrpGameplayAbility, .can_activate = move_can_activate, .activate = move_activate,
                  .released = move_released, .ended = move_ended));

/* An effect in C, whose amount is the difference between the two fighters' strengths. */
TRP_CLASS(Shove, TrpGameplayEffect);
struct Shove {
    TRP_EXTENDS(Shove, TrpGameplayEffect);
};

static float shove_force(const Shove *self, TrpActorRef target, TrpActorRef source) {
    return trp_attribute(trp_get(self, source), "strength").current -
           trp_attribute(trp_get(self, target), "strength").current;
}

static float shove_spill(const Shove *self, TrpActorRef target, TrpActorRef source, float value) {
    (void)source;
    return fmaxf(value - trp_attribute(trp_get(self, target), "mana").current, 0);
}

static void shove_defaults(Shove *self) {
    trp_array_push(self, &self->super.modifiers,
                   (TrpModifier){TRP_STRING("health"), TRP_MODIFY_ADD, -1, TRP_FROM_FUNCTION,
                                 TRP_STRING("force")});
}

TRP_DEFINE(Shove,
    .defaults = shove_defaults,
    TRP_PURE_FUNCTION(shove_spill, float, spill, (TrpActorRef, target), (TrpActorRef, source),
                      (float, value)),
    TRP_PURE_FUNCTION(shove_force, float, force, (TrpActorRef, target), (TrpActorRef, source)));

/* ---- The game ---- */

typedef struct Sources {
    TrpSource items[MOST_FILES];
    char paths[MOST_FILES][16];
    size_t count;
} Sources;

static void list_sources(Sources *sources, const char *const *files) {
    for (sources->count = 0; files[sources->count]; sources->count++) {
        size_t i = sources->count;
        snprintf(sources->paths[i], sizeof sources->paths[i], "%zu.prefab", i);
        sources->items[i] = (TrpSource){sources->paths[i], files[i], 0};
    }
}

static bool open_registry(Game *game, Probe *probe, const char *const *files) {
    static const char tags[] =
        "<tags><tag name='Status.Hasted'/><tag name='Status.Immune'/><tag name='Status.Stunned'/>"
        "<tag name='Status.Burning'/><tag name='Status.Dashing'/><tag name='Kind.Fire'/>"
        "<tag name='Move.Dash'/><tag name='Move.Cast'/><tag name='Input.Dash'/>"
        "<tag name='Event.Hit.Hard'/><tag name='Cue.Flames'/></tags>";
    Sources sources;
    list_sources(&sources, files);
    *game = (Game){.probe = probe ? probe : &game->own_probe};
    game->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(game->probe), probe_log(game->probe)});
    return game->registry && trp_register_abilities(game->registry) &&
           trp_register(Fighter, game->registry) && trp_register(Move, game->registry) &&
           trp_register(Shove, game->registry) &&
           trp_project_add(game->registry, &(TrpSource){"game.tags", tags, 0}, 1) &&
           trp_project_add(game->registry, sources.items, sources.count);
}

static void print_line(void *game, const char *line) {
    trp_buffer_format(&((Game *)game)->journal, "%s; ", line);
}

static Fighter *spawn_named(Game *game, const char *name) {
    Fighter *fighter = trp_spawn(game->world, trp_class(Fighter, game->world), NULL);
    return fighter && trp_set_name(fighter, name) ? fighter : NULL;
}

static void find_fighters(Game *game) {
    game->hero = trp_cast(Fighter, trp_find(game->world, "@2"));
    game->foe = trp_cast(Fighter, trp_find(game->world, "@3"));
}

bool game_try_start(Game *game, Probe *probe, const char *const *files) {
    return open_registry(game, probe, files) &&
           (game->world = trp_world_create(
                game->registry, &(TrpWorldOptions){.print = print_line, .user = game})) &&
           trp_scene_create(game->world, "ring") && (game->hero = spawn_named(game, "hero")) &&
           (game->foe = spawn_named(game, "foe"));
}

void game_start_(Game *game, const char *const *files) {
    bool started = game_try_start(game, NULL, files);
    assert_quiet(game->probe);
    assert_true(started);
}

void game_reload_(Game *game, const char *const *files) {
    Sources sources;
    list_sources(&sources, files);
    if (!trp_project_reload_sources(game->registry, sources.items, sources.count)) {
        assert_quiet(game->probe);
    }
    find_fighters(game);
}

void game_load_(Game *loaded, const Game *game, const char *const *files) {
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(game->world, &save) && open_registry(loaded, NULL, files));
    loaded->world =
        trp_world_load_source(loaded->registry, (TrpSource){"slot.save", save.data, save.length},
                              &(TrpWorldOptions){.print = print_line, .user = loaded});
    assert_non_null(loaded->world);
    find_fighters(loaded);
    trp_buffer_free(&save);
}

void game_stop(Game *game) {
    game->on_call = NULL;
    trp_world_destroy(game->world);
    trp_registry_destroy(game->registry);
    trp_buffer_free(&game->journal);
    if (game->probe == &game->own_probe) {
        assert_quiet(game->probe);
        assert_int_equal(game->probe->bytes, 0);
    }
}

void play(Game *game, double seconds) {
    for (long frames = lround(seconds * 60); frames > 0; frames--) {
        trp_world_tick(game->world, 1.0f / 60);
    }
}
