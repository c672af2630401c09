#include "remote/play_network.h"

#include "remote/play.h"
#include "remote/text.h"

#include <stdio.h>
#include <troupe/input.h>

enum { MOST_LATENCY = 2000 /* milliseconds */ };

#define EACH_SEAT(seat, network) \
    for (TrpSeat *seat = (network)->seats; (seat) < (network)->seats + (network)->count; (seat)++)

static bool read_conditions(TrpCall *call, TrpLinkOptions *conditions) {
    double loss = conditions->loss, latency = conditions->latency * 1000;
    if (!trp_call_read(call, "{s?F s?F}", "loss", &loss, "latency", &latency)) {
        return false;
    }
    if (loss < 0 || loss > 1 || latency < 0 || latency > MOST_LATENCY) {
        return trp_refuse(call->editor, TRP_BAD_VALUE,
                          "the link can lose from none to all of the packets, and delay them by 0 "
                          "to %d ms",
                          MOST_LATENCY);
    }
    *conditions = (TrpLinkOptions){
        .loss = (float)loss, .latency = latency / 1000, .allocator = call->editor->io.allocator};
    return true;
}

bool trp_network_wish_read(TrpCall *call, TrpNetworkWish *wish) {
    int clients = 0;
    *wish = (TrpNetworkWish){0};
    if (!trp_call_read(call, "{s?i}", "clients", &clients)) {
        return false;
    }
    wish->clients = (uint32_t)clients;
    return wish->clients <= TRP_MOST_CLIENTS
               ? read_conditions(call, &wish->conditions)
               : trp_refuse(call->editor, TRP_BAD_VALUE, "Play takes from 0 to %d clients",
                            TRP_MOST_CLIENTS);
}

/* ---- The worlds ---- */

static void print_line(void *user, const char *line) {
    const TrpSeat *seat = user;
    trp_play_print(seat->play, seat->name, line);
}

TrpPlayNetwork *trp_play_network_create(TrpEditor *editor, TrpRegistry *registry,
                                        TrpNetworkWish wish) {
    TrpPlayNetwork *network = trp_new(&editor->io.allocator, TrpPlayNetwork);
    if (network) {
        *network = (TrpPlayNetwork){editor->io.allocator, trp_link_create(&wish.conditions),
                                    wish.conditions, .count = 1 + wish.clients};
    }
    bool done =
        ((network && network->link) || trp_editor_ran_out(editor)) && trp_register_net(registry);
    for (uint32_t i = 0; done && i < network->count; i++) {
        TrpSeat *seat = &network->seats[i];
        seat->play = editor->play;
        snprintf(seat->name, sizeof seat->name, i ? "Client %u" : "Server", (unsigned)i);
        seat->world =
            trp_world_create(registry, &(TrpWorldOptions){.print = print_line, .user = seat});
        done = seat->world != NULL;
    }
    if (!done) {
        trp_play_network_free(network);
    }
    return done ? network : NULL;
}

void trp_play_network_free(TrpPlayNetwork *network) {
    if (network) {
        EACH_SEAT(seat, network) {
            trp_world_destroy(seat->world);
        }
        trp_link_destroy(network->link);
        TrpAllocator allocator = network->allocator;
        trp_delete(&allocator, network);
    }
}

void trp_play_network_connect(TrpPlayNetwork *network) {
    bool hosts = trp_net_host(network->seats[0].world, trp_link_server(network->link), NULL);
    for (uint32_t i = 1; hosts && i < network->count; i++) {
        trp_net_join(network->seats[i].world, trp_link_client(network->link), NULL);
    }
}

void trp_play_network_tick(TrpEditor *editor, float dt) {
    TrpPlayNetwork *network = editor->play->session.network;
    EACH_SEAT(seat, network) {
        if (seat->owes_release && network == editor->play->session.network) {
            seat->owes_release = false;
            trp_release_all_input(trp_player_controller(seat->world, 0));
        }
        if (network == editor->play->session.network) {
            trp_world_tick(seat->world, dt);
        }
    }
    trp_link_advance(network->link, dt);
}

void trp_play_network_show(TrpEditor *editor, TrpWorld *world) {
    TrpPlay *play = editor->play;
    if (world == play->session.world) {
        return;
    }
    EACH_SEAT(seat, play->session.network) {
        seat->owes_release |= seat->world == play->session.world;
    }
    trp_trace_clear(editor);
    trp_live_edits_clear(editor);
    play->inputs.count = 0;
    play->session.world = world;
    play->has_news = true;
}

/* ---- Telling the page ---- */

/* Appends nothing once the client's pawn is ready. */
static void write_wait(TrpWorld *world, TrpNetStatus status, TrpBuffer *text) {
    const TrpPawn *pawn = trp_player_pawn(world, 0);
    if (status.state == TRP_NET_DROPPED) {
        trp_buffer_format(text, "Dropped: %s", status.reason);
    } else if (status.state != TRP_NET_JOINED) {
        trp_buffer_append_text(text, "Waits for the server to let it in");
    } else if (!pawn) {
        trp_buffer_append_text(text, trp_player_controller(world, 0) ? "Its controller has no pawn"
                                                                     : "Waits for its controller");
    }
    TrpFeatureStatus feature;
    for (size_t i = 0; pawn && !text->length && (feature = trp_feature_at(pawn, i)).name; i++) {
        trp_feature_explain(pawn, feature.name, text);
    }
}

json_t *trp_play_network_json(TrpEditor *editor) {
    const TrpSession *session = &editor->play->session;
    TrpPlayNetwork *network = session->network;
    if (!network) {
        return json_null();
    }
    json_t *worlds = json_array();
    EACH_SEAT(seat, network) {
        TrpNetStatus status = trp_net_status(seat->world);
        TrpBuffer wait = trp_editor_buffer(editor);
        if (seat != network->seats) {
            write_wait(seat->world, status, &wait);
        }
        trp_json_add(&worlds, json_pack("{ss sb si sf sI so}", "name", seat->name, "shown",
                                        seat->world == session->world, "objects",
                                        (int)status.objects, "round_trip", status.round_trip * 1000,
                                        "bytes_sent", (json_int_t)status.bytes_sent, "waits_for",
                                        trp_json_text(wait.length ? wait.data : NULL)));
        trp_buffer_free(&wait);
    }
    return worlds;
}

static TrpPlayNetwork *require_network(TrpEditor *editor) {
    TrpPlayNetwork *network = editor->play->session.network;
    if (!network) {
        (void)trp_refuse(editor, TRP_BAD_CALL, "nothing is playing with clients");
    }
    return network;
}

TRP_METHOD(play, link) {
    TrpPlayNetwork *network = require_network(call->editor);
    bool done = network && read_conditions(call, &network->conditions);
    if (done) {
        trp_link_change(network->link, &network->conditions);
    }
    return trp_done(done);
}

TRP_METHOD(play, show) {
    TrpEditor *editor = call->editor;
    const TrpPlayNetwork *network = require_network(editor);
    int index;
    if (!network || !trp_call_read(call, "{si}", "world", &index)) {
        return NULL;
    }
    if ((uint32_t)index >= network->count) {
        return trp_done(trp_refuse(editor, TRP_BAD_VALUE, "there is no world %d", index));
    }
    if (editor->play->held) {
        return trp_done(
            trp_refuse(editor, TRP_FORBIDDEN, "a breakpoint holds this world; step past it first"));
    }
    trp_play_network_show(editor, network->seats[index].world);
    return trp_play_state(editor);
}
