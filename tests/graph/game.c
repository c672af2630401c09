#include "graph/game.h"

TRP_DEFINE(Highlightable);
TRP_DEFINE_ENUM(Mood, TRP_MEMBER(CALM, "Calm"), TRP_MEMBER(ANGRY, "Angry"));
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor), TRP_PROPERTY(Stats, motto));

static void fighter_defaults(Fighter *self) {
    self->health = 10;
    self->x = 1;
}

static void fighter_register(Fighter *self) {
    self->health_at_start = self->health;
}

static void count_change(Fighter *self) {
    self->changes++;
}

static float fighter_hurt(Fighter *self, float amount) {
    self->health -= amount;
    if (self->health <= 0) {
        trp_broadcast(Died, self, &self->on_died, trp_ref(TrpActor, self));
    }
    return self->health;
}

static TrpString fighter_title(Fighter *self) {
    return self->nick;
}

static float heal(Fighter *self, float amount) {
    return self->health += amount;
}

/* It claims to be pure, so that tests can count how often a pure node runs. */
static int next_number(const Fighter *self) {
    return ++((Fighter *)self)->counter;
}

static float attack(Fighter *self, FighterRef target, float amount) {
    return trp_call(Fighter, hurt, trp_get(self, target), amount).value;
}

/* The first result must outlast the second call. */
static TrpString introduce(Fighter *self, FighterRef who) {
    TrpString first = trp_call(Fighter, title, trp_get(self, who)).value;
    TrpString second = trp_call(Fighter, title, trp_get(self, who)).value;
    TrpBuffer both = {0};
    /* Cut short, since a random graph may feed it its own result in every frame. */
    trp_buffer_format(&both, "%.200s and %.200s", trp_text(first), trp_text(second));
    trp_string_set(self, &self->nick, both.data);
    trp_buffer_free(&both);
    return self->nick;
}

static void point_at(Fighter *self, TrpActorRef what) {
    trp_call(Highlightable, highlight, trp_get(self, what), true);
}

/* These two have the names of built-in functions. */
static int length(const Fighter *self) {
    (void)self;
    return 42;
}

static float lerp(TrpWorld *world, float a) {
    (void)world;
    return -a;
}

TRP_DEFINE(Fighter,
    .defaults = fighter_defaults,
    .on_register = fighter_register,
    TRP_NEEDS(Highlightable),
    TRP_PROPERTIES(TRP_PROPERTY(Fighter, health, .min = 0, .on_change = count_change),
                   TRP_PROPERTY(Fighter, health_at_start), TRP_PROPERTY(Fighter, x),
                   TRP_PROPERTY(Fighter, counter), TRP_PROPERTY(Fighter, changes),
                   TRP_FIXED_ARRAY_OF(Fighter, slots, int), TRP_PROPERTY(Fighter, level),
                   TRP_PROPERTY(Fighter, wealth), TRP_PROPERTY_OF(Fighter, mood, Mood),
                   TRP_PROPERTY(Fighter, nick),
                   TRP_PROPERTY_OF(Fighter, stats, Stats, .on_change = count_change),
                   TRP_PROPERTY_OF(Fighter, on_died, Died)),
    TRP_COMPONENT(body, TrpMesh),
    TRP_OVERRIDES(Fighter, .hurt = fighter_hurt, .title = fighter_title),
    TRP_FUNCTION(heal, float, heal, (float, amount)),
    TRP_PURE_FUNCTION(next_number, int, next_number),
    TRP_FUNCTION(attack, float, attack, (FighterRef, target), (float, amount)),
    TRP_FUNCTION(introduce, TrpString, introduce, (FighterRef, who)),
    TRP_FUNCTION(point_at, void, point_at, (TrpActorRef, what)),
    TRP_PURE_FUNCTION(length, int, length),
    TRP_STATIC_PURE_FUNCTION(lerp, float, lerp, (float, a)));

static void record_line(void *user, const char *line) {
    Game *game = user;
    trp_buffer_format(&game->output, "%u: %s\n", (unsigned)trp_world_frame(game->world), line);
}

static TrpWorldOptions options_of(Game *game) {
    return (TrpWorldOptions){.print = record_line, .user = game, .graph_steps = GAME_STEPS};
}

bool game_load(Game *game, const TrpBuffer *save) {
    TrpWorldOptions options = options_of(game);
    trp_world_destroy(game->world);
    game->world = trp_world_load_source(
        game->registry, (TrpSource){"game.save", save->data, save->length}, &options);
    return game->world != NULL;
}

bool game_open(Game *game, Probe *probe, const TrpLog *log) {
    *game = (Game){.probe = probe ? probe : &game->own};
    game->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(game->probe), log ? *log : probe_log(game->probe)});
    if (game->registry && trp_register(Fighter, game->registry)) {
        TrpWorldOptions options = options_of(game);
        game->world = trp_world_create(game->registry, &options);
    }
    return game->world && trp_scene_create(game->world, "main");
}

void game_close(Game *game) {
    trp_world_destroy(game->world);
    trp_registry_destroy(game->registry);
    trp_buffer_free(&game->output);
    assert_int_equal(game->probe->bytes, 0);
}

TrpDocument *game_parse(Game *game, const char *text) {
    TrpFileOptions options = probe_file_options(game->probe);
    return trp_document_parse("Main.prefab", text, strlen(text), &options);
}

TrpActor *game_spawn(Game *game, const char *prefab) {
    if (!trp_project_add(game->registry, &(TrpSource){"Main.prefab", prefab, 0}, 1)) {
        return NULL;
    }
    return trp_spawn(game->world, trp_class_named(TrpActor, game->world, "Main"), NULL);
}

void game_tick(Game *game, int frames, float dt) {
    while (frames--) {
        trp_world_tick(game->world, dt);
    }
}
