/* Cues: news for sound and particles, on which no state of this module depends. */
#include "internal.h"

#include <string.h>

static void queue(TrpAbilities *abilities, const TrpActor *target, TrpCuePhase phase,
                  TrpCueNotice what) {
    TrpCue cue = {what.tag,    phase,         trp_ref(TrpActor, target),
                  what.source, what.position, trp_world_frame(abilities->world)};
    (void)trp_abilities_push(abilities, &abilities->cues, cue);
}

/* A client works out the starts and the ends from the effects that it gets. */
void trp_cues_queue(TrpAbilities *abilities, const TrpActor *target, const TrpTags *tags,
                    TrpCuePhase phase, TrpActorRef source) {
    for (uint32_t i = 0; trp_class_if_alive(target) && i < tags->count; i++) {
        TrpCueNotice what = {tags->items[i], source, trp_world_position(target)};
        queue(abilities, target, phase, what);
        if (phase == TRP_CUE_PLAYED) {
            trp_send_notice(&trp_abilities_system, (TrpActor *)target, &what);
        }
    }
}

void trp_cues_tell(TrpAbilities *abilities, TrpActor *target, const TrpTags *tags,
                   TrpCuePhase phase, TrpActorRef source) {
    bool was_in_cue = abilities->is_in_cue;
    abilities->is_in_cue = true;
    TRP_EACH_ITEM (tag, *tags) {
        trp_call(TrpCueListener, cue, target, *tag, phase, source);
        TRP_EACH_COMPONENT (TrpCueListener, listener, target) {
            trp_call(TrpCueListener, cue, listener, *tag, phase, source);
        }
    }
    abilities->is_in_cue = was_in_cue;
}

void trp_cues_send(TrpAbilities *abilities, TrpActor *target, const TrpTags *tags,
                   TrpCuePhase phase, TrpActorRef source) {
    trp_cues_queue(abilities, target, tags, phase, source);
    trp_cues_tell(abilities, target, tags, phase, source);
}

void trp_cues_hear_server(TrpWorld *world, void *state, TrpActor *target, const void *notice) {
    TrpCueNotice what = *(const TrpCueNotice *)notice;
    TrpAbilities *abilities =
        what.tag.id ? trp_abilities_enter(target, "playing the server's cue") : NULL;
    (void)world, (void)state;
    if (abilities) {
        queue(abilities, target, TRP_CUE_PLAYED, what);
        trp_cues_tell(abilities, target, &(TrpTags){.items = &what.tag, .count = 1}, TRP_CUE_PLAYED,
                      what.source);
        trp_abilities_leave(abilities);
    }
}

/* Hooks and graphs run on both sides, so a client would play a replica's cue twice. */
void trp_play_cue_(TrpActor *target, TrpTag tag, TrpActor *source) {
    TrpAbilities *abilities =
        tag.id && !trp_is_replica(target) ? trp_abilities_enter(target, "trp_play_cue") : NULL;
    if (abilities) {
        trp_cues_send(abilities, target, &(TrpTags){.items = &tag, .count = 1}, TRP_CUE_PLAYED,
                      trp_ref(TrpActor, source));
        trp_abilities_leave(abilities);
    }
}

bool trp_take_cue(TrpWorld *world, TrpCue *cue) {
    TrpAbilities *abilities = trp_system_state(world, &trp_abilities_system);
    if (!abilities || !cue || abilities->cues_taken == abilities->cues.count) {
        return false;
    }
    *cue = abilities->cues.items[abilities->cues_taken++];
    return true;
}

/* One that came between two frames counts as the earlier one's, so that one's are kept too. */
void trp_cues_drop_old(TrpAbilities *abilities) {
    TrpCue *cues = abilities->cues.items;
    uint32_t first = abilities->cues_taken;
    while (first < abilities->cues.count &&
           cues[first].frame + 1 < trp_world_frame(abilities->world)) {
        first++;
    }
    abilities->cues.count -= first;
    abilities->cues_taken = 0;
    if (first) {
        memmove(cues, cues + first, abilities->cues.count * sizeof *cues);
    }
}

TRP_DEFINE_ENUM(TrpCuePhase,
    TRP_MEMBER(TRP_CUE_PLAYED, "Played"),
    TRP_MEMBER(TRP_CUE_STARTED, "Started"),
    TRP_MEMBER(TRP_CUE_ENDED, "Ended"));

TRP_DEFINE_STRUCT(TrpCueNotice,
    TRP_PROPERTY(TrpCueNotice, tag),
    TRP_PROPERTY(TrpCueNotice, source),
    TRP_PROPERTY(TrpCueNotice, position));

TRP_DEFINE(TrpCueListener);
