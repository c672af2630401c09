#include "classes.h"

#include <stdarg.h>
#include <stdio.h>

void note_line(void *notes, const char *line) {
    trp_buffer_format(&((Notes *)notes)->journal, "%s; ", line);
}

static Notes *notes_of(const void *object) {
    return trp_world_user(trp_world((const TrpObject *)object));
}

TRP_PRINTF(2) static void note(const void *object, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    note_line(notes_of(object), line);
}

TRP_DEFINE_ENUM(Mood, TRP_MEMBER(CALM, "Calm"), TRP_MEMBER(ANGRY, "Angry"));
TRP_DEFINE_STRUCT(Item,
    TRP_PROPERTY(Item, name),
    TRP_PROPERTY(Item, amount),
    TRP_PROPERTY(Item, weight, .precision = 0.5),
    TRP_PROPERTY(Item, holder));
TRP_DEFINE_ARRAY(Numbers, int);
TRP_DEFINE_MAP(Prices, TrpString, int);
TRP_DEFINE_MAP(Grudges, TrpActorRef, int);

static void thing_defaults(Thing *self) {
    self->health = TRP_ATTRIBUTE(100);
    self->speed = TRP_ATTRIBUTE(4);
}

static void thing_begin_play(Thing *self) {
    if (notes_of(self)->tells_life) {
        note(self, "begins with %d", self->count);
    }
}

static void thing_end_play(Thing *self, TrpEndReason reason) {
    if (notes_of(self)->tells_life && reason != TRP_END_WORLD_DESTROYED) {
        note(self, "ends with %d", self->count);
    }
}

static void thing_opened(Thing *self) {
    note(self, "%s with %d", self->is_open ? "opens" : "shuts", self->count);
}

static void thing_order(Thing *self, int number, float force, Mood mood, TrpString text,
                        TrpActorRef at) {
    note(self, "order %d %g %d '%s' %s", number, force, (int)mood, trp_text(text),
         trp_name(trp_get(self, at)));
}

static void thing_haggle(Thing *self, Prices prices, Numbers numbers) {
    const int *gold = trp_map_get(self, &prices, TRP_STRING("gold"));
    note(self, "haggle %d %u", gold ? *gold : -1, (unsigned)numbers.count);
}

static void thing_say(Thing *self, int number) {
    note(self, "%d", number);
}

static void thing_point(Thing *self, TrpActorRef at) {
    const Thing *other = trp_cast(Thing, trp_get(self, at));
    note(self, "%d at %g points to %d", self->count, trp_position(self).x,
         other ? other->serial : 0);
}

static void thing_cue(Thing *self, TrpTag tag, TrpCuePhase phase, TrpActorRef source) {
    (void)tag, (void)source;
    note(self, "cue %s",
         phase == TRP_CUE_PLAYED    ? "plays"
         : phase == TRP_CUE_STARTED ? "starts"
                                    : "ends");
}

static float thing_relevance(Thing *self, TrpPlayerControllerRef player, float usual) {
    return self->is_shy && trp_get(self, player) ? 0 : usual;
}

#define SENT .replicated = true

TRP_DEFINE(Thing,
    .replicated = true,
    .defaults = thing_defaults,
    .begin_play = thing_begin_play,
    .end_play = thing_end_play,
    TRP_PROPERTIES(TRP_PROPERTY(Thing, serial, SENT),
                   TRP_PROPERTY(Thing, is_open, SENT, .on_change = thing_opened),
                   TRP_PROPERTY(Thing, count, SENT),
                   TRP_PROPERTY(Thing, local),
                   TRP_PROPERTY(Thing, secret, .replicated = TRP_TO_OWNER),
                   TRP_PROPERTY(Thing, whisper, .replicated = TRP_TO_OWNER),
                   TRP_PROPERTY(Thing, tiny, SENT),
                   TRP_PROPERTY(Thing, heading, SENT),
                   TRP_PROPERTY(Thing, huge, SENT),
                   TRP_PROPERTY(Thing, exact, SENT),
                   TRP_PROPERTY(Thing, rough, SENT, .precision = 0.25),
                   TRP_PROPERTY(Thing, aim, SENT),
                   TRP_PROPERTY_OF(Thing, mood, Mood, SENT),
                   TRP_FIXED_ARRAY_OF(Thing, grid, int, SENT),
                   TRP_PROPERTY(Thing, label, SENT),
                   TRP_PROPERTY(Thing, mark, SENT),
                   TRP_PROPERTY_OF(Thing, kind, TrpActorClass, SENT),
                   TRP_PROPERTY_OF(Thing, filter, TrpQuery, SENT),
                   TRP_PROPERTY(Thing, target, SENT),
                   TRP_PROPERTY_OF(Thing, numbers, Numbers, SENT),
                   TRP_ARRAY_OF(Thing, items, Item, SENT),
                   TRP_PROPERTY_OF(Thing, prices, Prices, SENT),
                   TRP_PROPERTY_OF(Thing, grudges, Grudges, SENT),
                   TRP_PROPERTY_OF(Thing, health, TrpGameplayAttribute, SENT),
                   TRP_PROPERTY_OF(Thing, speed, TrpGameplayAttribute, SENT)),
    TRP_FUNCTION(thing_order, void, order, (int, number), (float, force), (Mood, mood),
                 (TrpString, text), (TrpActorRef, at)),
    TRP_RUNS_ON(order, TRP_ON_SERVER),
    TRP_PARAMETER_RANGE(order, number, 0, 1000),
    TRP_FUNCTION(thing_haggle, void, haggle, (Prices, prices), (Numbers, numbers)),
    TRP_RUNS_ON(haggle, TRP_ON_SERVER),
    TRP_FUNCTION(thing_say, void, nudge, (int, number)),
    TRP_RUNS_ON(nudge, TRP_ON_SERVER, .unreliable = true),
    TRP_FUNCTION(thing_say, void, confide, (int, number)),
    TRP_RUNS_ON(confide, TRP_ON_OWNER),
    TRP_FUNCTION(thing_say, void, announce, (int, number)),
    TRP_RUNS_ON(announce, TRP_ON_EVERYONE),
    TRP_FUNCTION(thing_say, void, flash, (int, number)),
    TRP_RUNS_ON(flash, TRP_ON_EVERYONE, .unreliable = true),
    TRP_FUNCTION(thing_point, void, point, (TrpActorRef, at)),
    TRP_RUNS_ON(point, TRP_ON_EVERYONE),
    TRP_IMPLEMENTS(TrpNetRelevant, .relevance = thing_relevance),
    TRP_IMPLEMENTS(TrpCueListener, .cue = thing_cue));

TRP_DEFINE(Gauge, TRP_PROPERTIES(TRP_PROPERTY(Gauge, level, SENT)));

static void walker_defaults(Walker *self) {
    self->health = TRP_ATTRIBUTE(100);
    self->speed = TRP_ATTRIBUTE(4);
}

static void walker_move(Walker *self, float dt) {
    TrpVec3 step = trp_vec3_scale(trp_input_value(self, trp_tag(self, "Input.Move")), 4 * dt);
    trp_set_position(self, trp_vec3_add(trp_position(self), step));
    self->walked += trp_vec3_length(step);
}

static void walker_input(Walker *self, const TrpInput *input) {
    self->shots += trp_has_authority(self) && input->pressed &&
                   input->action.id == trp_tag(self, "Input.Fire").id;
}

static const char *lacks_weapon(const Walker *self) {
    return self->needs_weapon && !trp_get(self, self->weapon) ? "it has no weapon" : NULL;
}

TRP_DEFINE(Walker,
    .replicated = true,
    .defaults = walker_defaults,
    .input = walker_input,
    TRP_PROPERTIES(TRP_PROPERTY(Walker, serial, SENT),
                   TRP_PROPERTY(Walker, shots, SENT),
                   TRP_PROPERTY(Walker, walked, SENT),
                   TRP_PROPERTY(Walker, needs_weapon, SENT),
                   TRP_PROPERTY(Walker, weapon, SENT),
                   TRP_PROPERTY_OF(Walker, health, TrpGameplayAttribute, SENT),
                   TRP_PROPERTY_OF(Walker, speed, TrpGameplayAttribute, SENT)),
    TRP_FEATURE(Armed, {TRP_INIT_DATA_AVAILABLE, .gate = lacks_weapon}),
    TRP_IMPLEMENTS(TrpPredicted, .move_step = walker_move));

static void referee_joined(Referee *self, TrpPlayerControllerRef player) {
    note(self, "%s", trp_get(self, player) ? "joined" : "nobody joined");
    if (self->leaves_at_once) {
        trp_net_leave(trp_world(self));
    }
}

static void referee_left(Referee *self, TrpPlayerControllerRef player, TrpString reason) {
    note(self, "left%s: %s", trp_pawn_of(trp_get(self, player)) ? "" : " with no pawn",
         trp_text(reason));
}

static void referee_disconnected(Referee *self, TrpString reason) {
    note(self, "disconnected: %s", trp_text(reason));
}

static void referee_entered(Referee *self, TrpScenePath from) {
    note(self, "came from %s", from.path);
}

TRP_DEFINE(Referee,
    .replicated = true,
    TRP_PROPERTIES(TRP_PROPERTY(Referee, leaves_at_once)),
    TRP_IMPLEMENTS(TrpNetListener, .player_joined = referee_joined, .player_left = referee_left,
                   .disconnected = referee_disconnected),
    TRP_IMPLEMENTS(TrpTravelListener, .level_entered = referee_entered));

bool register_net_classes(TrpRegistry *registry) {
    return trp_register_abilities(registry) && trp_offer_net(registry) &&
           trp_register(Thing, registry) && trp_register(Gauge, registry) &&
           trp_register(Walker, registry) && trp_register(Referee, registry);
}
