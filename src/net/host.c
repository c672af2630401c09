/* Hosting: connections, the handshake, players, and what clients send. */
#include "host.h"

#include <stdio.h>
#include <troupe/input.h>

enum {
    MOST_STRANGERS = 64, /* connections that have yet to join */
    PACKETS_PER_SECOND = 1000,
    EVENTS_FOR_EACH_PEER = 256, /* in one frame; the rest wait for the next */
    HELLO_SLACK = 64 << 10      /* bytes by which a client's description may be the longer */
};

static void free_player(TrpHost *host, TrpPlayer *player) {
    TrpNetMemory *memory = &host->net.memory;
    TrpIdSet *sets[] = {&player->wanted,   &player->known,       &player->parts, &player->early,
                        &player->pending,  &player->unsent,      &player->young, &player->has_owned,
                        &player->fleeting, &player->stale_traits};
    for (size_t i = 0; i < TRP_COUNT(sets); i++) {
        trp_net_free_list(memory, sets[i]);
    }
    for (size_t i = 0; i < TRP_COUNT(player->flights); i++) {
        trp_net_free_list(memory, &player->flights[i].carried);
    }
    TRP_EACH_ITEM (list, player->spare_lists) {
        trp_net_free(memory, list->items, list->capacity * sizeof(TrpIdWord));
    }
    trp_net_free_list(memory, &player->spare_lists);
    trp_net_free_list(memory, &player->postponed);
    trp_net_free_list(memory, &player->postponed_bytes);
    trp_net_free_list(memory, &player->views);
    trp_net_free_list(memory, &player->arrived_at);
    trp_net_free_list(memory, &player->due);
    trp_net_free_list(memory, &player->message_ends);
    trp_net_free_list(memory, &player->priorities);
    trp_net_free_list(memory, &player->pinned);
    trp_net_free_list(memory, &player->steps);
    host->bytes_sent += player->channel.bytes_sent;
    host->bytes_received += player->channel.bytes_received;
    trp_channel_free(&player->channel);
    trp_net_free(memory, player, sizeof *player);
}

/* ---- Joining ---- */

static TrpPlayerController *find_free_controller(const TrpHost *host) {
    TrpPlayerController *controller;
    for (int i = 0; (controller = trp_player_controller(host->net.world, i)) != NULL; i++) {
        if (!trp_owner_of(host, trp_up(TrpObject, controller)) &&
            !trp_seat_is_kept(host, controller)) {
            break;
        }
    }
    return controller;
}

static void give_pawn(const TrpHost *host, TrpPlayerController *controller, TrpNetStart start) {
    TrpPawnClass cls = host->options.pawn_class.cls ? host->options.pawn_class : start.pawn;
    if (controller && cls.cls && !trp_pawn_of(controller)) {
        trp_possess(controller, trp_spawn_with(host->net.world, cls, NULL,
                                               TRP_VALUE("position", TrpVec3, start.place)));
    }
}

/* The controller has its owner before it starts, so its begin_play can call the client. */
static void give_controller(TrpHost *host, TrpPlayer *player) {
    TrpWorld *world = host->net.world;
    TrpPlayerController *controller = trp_seat_find(host, player->key);
    if (!controller && host->options.is_dedicated) {
        controller = find_free_controller(host);
    }
    TrpPlayerControllerClass cls = host->options.controller_class;
    TrpNetStart start = trp_seats_start(host);
    cls = cls.cls ? cls : start.controller;
    cls = cls.cls ? cls : trp_class(TrpPlayerController, world);
    controller = controller ? controller : trp_spawn_deferred(world, cls, NULL);
    player->controller = trp_ref(TrpPlayerController, controller);
    (void)trp_net_push(&host->net.memory, &host->created, player->controller.handle);
    trp_roster_adopt(host);
    uint32_t id = trp_entity_id(&host->net, controller);
    if (!id) {
        trp_channel_fail(&player->channel, "the server could not spawn a %s",
                         trp_class_name(cls.cls));
        return;
    }
    trp_set_given_owner(host, id, player->number);
    trp_seat_note(host, player);
    trp_owners_follow_seat(host, player);
    if (trp_is_deferred(controller)) {
        trp_finish_spawn(controller);
    }
    trp_net_tell(&host->net, TRP_NEWS_JOINED, player->controller, "");
    give_pawn(host, trp_get(world, player->controller), start);
}

static void take_seat(TrpHost *host, TrpPlayer *player) {
    uint32_t seated = 0;
    TRP_EACH_ITEM (other, host->players) {
        if ((*other)->number && !(*other)->is_kicked &&
            trp_is_same_key((*other)->key, player->key, sizeof player->key)) {
            player->number = (*other)->number;
            player->controller = (*other)->controller;
            (*other)->number = 0;
            (*other)->has_made_way = true;
            trp_channel_fail(&(*other)->channel, "its player has joined again from elsewhere");
            return;
        }
        seated += (*other)->number != 0;
    }
    if (seated < host->options.max_players) {
        player->number = ++host->last_number;
    } else {
        trp_channel_fail(&player->channel, "the server is full");
    }
}

static void take_hello(TrpHost *host, TrpPlayer *player, TrpBitReader *message) {
    TrpNet *net = &host->net;
    TrpChannel *channel = &player->channel;
    char why[TRP_REASON_SIZE];
    uint64_t protocol = trp_take_number(message, UINT32_MAX);
    trp_take_sized_text(message, player->key, sizeof player->key);
    const char *description = trp_net_take_text(net, message), *refusal = NULL;
    if (protocol != TRP_NET_PROTOCOL) {
        trp_channel_fail(channel, "the server speaks version %d of the protocol, and the client %u",
                         TRP_NET_PROTOCOL, (unsigned)protocol);
    } else if (message->failed || trp_bytes_left(message)) {
        trp_channel_fail(channel, "a message is malformed");
    } else if (host->options.admit &&
               (refusal = host->options.admit(host->options.user, player->key)) != NULL) {
        trp_channel_fail(channel, "%s", *refusal ? refusal : "it is not admitted");
    } else if (trp_schema_differs(trp_buffer_text(&net->schema.description), description, why,
                                  sizeof why)) {
        trp_channel_fail(channel, "the builds differ: %s", why);
    } else {
        take_seat(host, player);
    }
    if (player->number) {
        TrpBitWriter *welcome = trp_message_begin(net, TRP_MESSAGE_WELCOME);
        trp_put_number(welcome, player->number);
        trp_put_float(welcome, host->options.send_rate);
        trp_put_float(welcome, net->position_precision);
        trp_put_float(welcome, net->rotation_precision);
        trp_message_post(net, channel);
        player->is_new = true;
        player->told_lead = NAN;
    }
}

/* ---- Leaving ---- */

void trp_host_dismiss(TrpHost *host, TrpPlayerController *controller, const char *reason) {
    if (controller) {
        trp_net_tell(&host->net, TRP_NEWS_LEFT, trp_ref(TrpPlayerController, controller), reason);
        trp_destroy(trp_pawn_of(controller));
        trp_destroy(controller);
    }
}

static void remove_player(TrpHost *host, TrpPlayer *player) {
    TrpNet *net = &host->net;
    uint32_t number = player->number;
    player->number = 0;
    trp_host_dismiss(host, trp_get(net->world, player->controller), player->channel.fault);
    for (uint32_t id = 1; id < net->entities.count; id++) {
        if (net->entities.items[id].type && net->entities.items[id].given_owner == number) {
            trp_set_given_owner(host, id, 0);
        }
    }
}

/* One that was turned out is not waited for. */
static void disconnect(TrpHost *host, TrpPlayer *player) {
    TrpNet *net = &host->net;
    TrpChannel *channel = &player->channel;
    trp_net_say_farewell(&net->transport, channel->peer, channel->fault);
    snprintf(net->reason, sizeof net->reason, "%s", channel->fault);
    if (!channel->has_said_farewell && !player->has_made_way && !player->is_kicked) {
        trp_net_report(net->world, TRP_WARNING, TRP_PEER_DROPPED, "client %u is dropped: %s",
                       (unsigned)channel->peer, channel->fault);
    }
    player->is_lost = true;
    bool may_return =
        (player->is_cut_off || channel->has_said_farewell) && *player->key && !player->is_kicked;
    player->kept_until = net->now + (may_return ? host->options.reconnect_seconds : 0);
    trp_release_all_input(
        trp_get(net->world, player->number ? player->controller : (TrpPlayerControllerRef){0}));
}

static void sweep(TrpHost *host) {
    for (uint32_t i = 0; i < host->players.count;) {
        TrpPlayer *player = host->players.items[i];
        if (!player->is_lost && *player->channel.fault) {
            disconnect(host, player);
        }
        if (!player->is_lost ||
            (player->number && !player->is_kicked && host->net.now < player->kept_until)) {
            i++;
            continue;
        }
        if (player->number) {
            remove_player(host, player);
        }
        memmove(&host->players.items[i], &host->players.items[i + 1],
                (--host->players.count - i) * sizeof(TrpPlayer *));
        free_player(host, player);
    }
}

void trp_host_drop_all(TrpHost *host, const char *reason) {
    TRP_EACH_ITEM (player, host->players) {
        trp_post_parting_calls(host, *player);
        trp_channel_fail(&(*player)->channel, "%s", reason);
        (*player)->is_kicked = true;
    }
    sweep(host);
}

/* ---- Receiving ---- */

static void take_call(TrpHost *host, TrpPlayer *player, TrpBitReader *bytes) {
    TrpNet *net = &host->net;
    TrpChannel *channel = &player->channel;
    TrpIncomingCall call;
    if (!trp_allowance_take(&player->call_allowance, net->now, host->options.calls_per_second)) {
        trp_channel_fail(channel, "it makes more than %u calls a second",
                         (unsigned)host->options.calls_per_second);
        return;
    }
    const TrpObject *object =
        trp_call_take(net, channel, bytes, &call) ? trp_entity_object(net, call.id) : NULL;
    if (object && trp_owner_of(host, object) == player->number) {
        trp_call_run(net, channel, call, &player->known);
    } else if (object && !trp_ids_have(&player->has_owned, call.id)) {
        trp_channel_fail(channel, "it called %s on an object that it does not own",
                         call.function->name);
    }
}

static void take_messages(TrpHost *host, TrpPlayer *player) {
    size_t hello = host->net.schema.description.length + HELLO_SLACK;
    for (TrpBitReader message;
         trp_net_goes_on(&host->net) &&
         trp_channel_take_message(&player->channel, player->number ? TRP_NET_MAX_CALL : hello,
                                  &message);) {
        uint64_t kind = trp_take_bits(&message, 8);
        if (message.failed || kind != (player->number ? TRP_MESSAGE_CALL : TRP_MESSAGE_HELLO)) {
            trp_channel_fail(&player->channel, "a message is malformed");
        } else if (player->number) {
            take_call(host, player, &message);
        } else {
            take_hello(host, player, &message);
        }
    }
}

static void take_packet(TrpHost *host, TrpPlayer *player, TrpBitReader packet) {
    TrpChannel *channel = &player->channel;
    uint32_t number;
    if (!trp_allowance_take(&player->packet_allowance, host->net.now, PACKETS_PER_SECOND)) {
        trp_channel_fail(channel, "it sends more than %d packets a second", PACKETS_PER_SECOND);
    }
    if (*channel->fault ||
        !trp_channel_open(channel, &packet, &number, trp_host_hear_acknowledged, player)) {
        return;
    }
    for (uint64_t section;
         !packet.failed && !*channel->fault && trp_net_goes_on(&host->net) &&
         (section = trp_take_bits(&packet, TRP_SECTION_BITS)) != TRP_SECTION_END;) {
        if (section == TRP_SECTION_SEGMENT) {
            trp_channel_take_segment(channel, &packet);
            take_messages(host, player);
        } else if (section == TRP_SECTION_CALL && player->number) {
            TrpBitReader call = trp_take_sized_bytes(&packet, TRP_LARGEST_SECTION);
            take_call(host, player, &call);
        } else if (section == TRP_SECTION_INPUT && player->number) {
            trp_host_take_steps(host, player, &packet);
        } else {
            packet.failed = true;
        }
    }
    if (trp_net_goes_on(&host->net)) {
        trp_channel_accept(channel, &packet, number);
    }
}

static void connect_peer(TrpHost *host, uint32_t peer) {
    TrpNet *net = &host->net;
    uint32_t strangers = 0;
    TRP_EACH_ITEM (each, host->players) {
        strangers += !(*each)->number;
    }
    if (strangers >= MOST_STRANGERS + host->options.max_players) {
        trp_net_say_farewell(&net->transport, peer, "the server is busy");
        return;
    }
    TrpPlayer *player = trp_net_reserve(&net->memory, &host->players, host->players.count + 1u)
                            ? trp_net_allocate(&net->memory, sizeof *player)
                            : NULL;
    if (player) {
        trp_channel_start(&player->channel, &net->memory, &net->transport, peer, false);
        player->host = host;
        player->channel.now = player->channel.last_heard = player->connected = net->now;
        player->packet_allowance = player->call_allowance = player->step_allowance = -INFINITY;
        host->players.items[host->players.count++] = player;
    }
}

static void take_event(TrpHost *host, TrpTransportEvent event) {
    TrpPlayer *player = NULL;
    TRP_EACH_ITEM (each, host->players) {
        player = (*each)->channel.peer == event.peer && !(*each)->is_lost ? *each : player;
    }
    if (player && event.kind == TRP_PEER_PACKET) {
        take_packet(host, player, trp_bit_reader(event.data, event.size));
    } else if (player && event.kind == TRP_PEER_DISCONNECTED) {
        player->is_cut_off = !*player->channel.fault;
        trp_channel_fail(&player->channel, "the connection was lost");
        disconnect(host, player); /* at once, since the transport may reuse its number */
    } else if (!player && event.kind == TRP_PEER_CONNECTED) {
        connect_peer(host, event.peer);
    }
}

void trp_host_receive(TrpHost *host, float dt) {
    TrpNet *net = &host->net;
    TRP_EACH_ITEM (player, host->players) {
        (*player)->channel.now = net->now;
    }
    if (!host->has_reviewed_seats) {
        host->has_reviewed_seats = true;
        trp_seats_review(host);
    }
    TrpTransportEvent event;
    for (uint32_t left = (host->players.count + 4) * EVENTS_FOR_EACH_PEER;
         left && trp_net_goes_on(net) && net->transport.receive(net->transport.user, &event);
         left--) {
        take_event(host, event);
    }
    for (uint32_t i = 0; i < host->players.count && trp_net_goes_on(net); i++) {
        TrpPlayer *player = host->players.items[i];
        double waited =
            net->now - (player->number ? player->channel.last_heard : player->connected);
        if (waited > host->options.timeout && !*player->channel.fault) {
            player->is_cut_off = true;
            trp_channel_fail(&player->channel,
                             player->number ? "it has timed out" : "it has not joined in time");
        }
        /* It may have lost its controller, as in travel to a new game. */
        if (trp_player_is_in(player) && !trp_get(net->world, player->controller) &&
            trp_scene_current(net->world)) {
            give_controller(host, player);
        }
        if (trp_player_is_in(player)) {
            trp_host_run_steps(host, player, dt);
        }
    }
    sweep(host);
}

/* ---- From the game ---- */

bool trp_host_route(TrpHost *host, TrpObject *object, const TrpFunction *function, void *block) {
    TrpNet *net = &host->net;
    if (function->runs_on == TRP_ON_SERVER || host->is_sending) {
        return true;
    }
    trp_roster_adopt(host);
    uint32_t id = trp_entity_id(net, object);
    uint32_t owner = id && function->runs_on == TRP_ON_OWNER ? trp_owner_of(host, object) : 0;
    if (id && (owner || function->runs_on == TRP_ON_EVERYONE) && host->players.count &&
        trp_call_encode(net, id, function, block)) {
        trp_host_queue(
            host, object,
            (TrpQueuedCall){.id = id, .owner = owner, .is_reliable = !function->unreliable});
    }
    return !owner;
}

TrpHost *trp_host_of(const TrpActor *actor, const char *call) {
    TrpNet *net = trp_net_of(trp_class_of(TrpActor, actor).cls ? trp_world(actor) : NULL);
    if (!net || net->is_client || !trp_world_enter(net->world, call)) {
        return NULL;
    }
    trp_world_leave(net->world);
    return (TrpHost *)net;
}

void trp_net_kick_(TrpPlayerController *controller, const char *reason) {
    TrpHost *host = trp_host_of(trp_up(TrpActor, controller), "trp_net_kick");
    for (uint32_t i = 0; host && i < host->players.count; i++) {
        TrpPlayer *player = host->players.items[i];
        if (player->number && trp_get(controller, player->controller) == controller) {
            trp_post_parting_calls(host, player);
            player->is_kicked = true;
            trp_channel_fail(&player->channel, "%s", reason && *reason ? reason : "it was kicked");
        }
    }
}

bool trp_net_host(TrpWorld *world, TrpTransport transport, const TrpHostOptions *options) {
    TrpHost *host = (TrpHost *)trp_net_create(world, transport, false, "trp_net_host");
    if (!host) {
        return false;
    }
    TrpHostOptions *own = &host->options;
    *own = options ? *options : (TrpHostOptions){0};
    own->max_players = own->max_players ? own->max_players : 32;
    own->send_rate = own->send_rate > 0 ? fminf(own->send_rate, TRP_FASTEST_SEND_RATE) : 30;
    own->bytes_per_second = own->bytes_per_second ? own->bytes_per_second : 256000;
    own->calls_per_second = own->calls_per_second ? own->calls_per_second : 200;
    own->timeout = own->timeout > 0 ? own->timeout : TRP_USUAL_TIMEOUT;
    own->reconnect_seconds = own->reconnect_seconds != 0 ? own->reconnect_seconds : 30;
    host->net.position_precision = own->position_precision > 0 ? own->position_precision : 0;
    host->net.rotation_precision = own->rotation_precision > 0 ? own->rotation_precision : 0;
    trp_records_start(&host->records, &host->net);
    return trp_net_install(&host->net);
}

void trp_host_free(TrpHost *host, const char *reason) {
    TrpNetMemory *memory = &host->net.memory;
    TRP_EACH_ITEM (player, host->players) {
        if (!(*player)->is_lost) {
            trp_post_parting_calls(host, *player);
            trp_net_say_farewell(&host->net.transport, (*player)->channel.peer, reason);
        }
        free_player(host, *player);
    }
    TrpIdSet *sets[] = {&host->unused,  &host->fresh,    &host->doubted,     &host->unwatched,
                        &host->loose,   &host->indirect, &host->changed,     &host->dead,
                        &host->touched, &host->listed,   &host->pinned,      &host->called,
                        &host->polled,  &host->carried,  &host->with_secrets};
    for (size_t i = 0; i < TRP_COUNT(sets); i++) {
        trp_net_free_list(memory, sets[i]);
    }
    trp_net_free_list(memory, &host->players);
    trp_net_free_list(memory, &host->joined);
    trp_net_free_list(memory, &host->changed_at);
    trp_net_free_list(memory, &host->bearers);
    trp_net_free_list(memory, &host->created);
    trp_records_free(&host->records);
    trp_net_free_list(memory, &host->pieces);
    trp_net_free_list(memory, &host->lists);
    trp_net_free_list(memory, &host->arriving);
    trp_net_free_list(memory, &host->ranked);
    trp_net_free_list(memory, &host->calls);
    trp_net_free_list(memory, &host->call_bytes);
    trp_net_free_list(memory, &host->needed);
    trp_net_free_list(memory, &host->with_traits);
}
