/* The module as two systems of a world: one receives before the ticks, and one sends last of all. A
 * session lies outside the world's heap, so no snapshot or save holds it. */
#include "client.h"
#include "host.h"

#include <troupe/time_scale.h>
#include <troupe/travel.h>

enum {
    CLIENT_SEND_RATE = 60,
    TRAIT_EVENTS = TRP_OBJECT_TIME_SCALED | TRP_OBJECT_RENAMED,
    HEARD_EVENTS = TRP_OBJECT_CREATED | TRP_OBJECT_ENDING | TRAIT_EVENTS
};

static TrpHost *as_host(TrpNet *net) {
    return net && !net->is_client ? (TrpHost *)net : NULL;
}

static TrpClient *as_client(TrpNet *net) {
    return net && net->is_client ? (TrpClient *)net : NULL;
}

/* ---- Sessions ---- */

static void free_session(TrpNet *net, const char *reason) {
    TrpNetMemory *memory = &net->memory;
    if (net->is_client) {
        trp_client_free(as_client(net));
    } else {
        trp_host_free(as_host(net), reason);
    }
    if (net->transport.flush) {
        net->transport.flush(net->transport.user);
    }
    trp_transport_destroy(net->transport);
    TRP_EACH_ITEM (entity, net->entities) {
        if (entity->type) {
            trp_state_free(net, entity->type, &entity->state);
        }
    }
    trp_schema_free(net, &net->schema);
    trp_block_pools_free(memory, &net->pools);
    trp_net_free_list(memory, &net->entities);
    if (net->logged_changes.items) {
        *net->log = (TrpChangeLog){0};
    }
    trp_net_free_list(memory, &net->by_place);
    trp_net_free_list(memory, &net->logged_changes);
    trp_net_free_list(memory, &net->logged_places);
    trp_net_free_list(memory, &net->bereft);
    trp_net_free_list(memory, &net->referrers);
    trp_net_free_list(memory, &net->targets);
    trp_net_free_list(memory, &net->named);
    trp_net_free_list(memory, &net->come_or_gone);
    trp_net_free_list(memory, &net->changes);
    trp_net_free_list(memory, &net->value.room);
    trp_net_free_list(memory, &net->message.room);
    trp_net_free_list(memory, &net->text);
    trp_net_free_list(memory, &net->interned);
    TrpNetMemory last = *memory;
    trp_net_free(&last, net, net->is_client ? sizeof(TrpClient) : sizeof(TrpHost));
}

TrpNet *trp_net_create(TrpWorld *world, TrpTransport transport, bool is_client, const char *call) {
    TrpNet *net = NULL;
    if (trp_world_enter(world, call)) {
        trp_world_leave(world);
        TrpNetMemory memory = {*trp_work_allocator(world), false};
        if (!transport.receive || !transport.send || !transport.close) {
            trp_net_report(world, TRP_ERROR, TRP_BAD_CALL,
                           "%s needs a transport with `receive`, `send` and `close`", call);
        } else if (trp_register_net(trp_registry(world)) &&
                   trp_system_state(world, &trp_net_system) &&
                   !(net = trp_net_allocate(&memory,
                                            is_client ? sizeof(TrpClient) : sizeof(TrpHost)))) {
            trp_net_report(world, TRP_ERROR, TRP_OUT_OF_MEMORY, "out of memory");
        }
    }
    if (!net) {
        trp_transport_destroy(transport);
        return NULL;
    }
    *net = (TrpNet){.world = world,
                    .memory.allocator = *trp_work_allocator(world),
                    .transport = transport,
                    .is_client = is_client,
                    .log = trp_change_log(world),
                    .value.memory = &net->memory,
                    .message.memory = &net->memory};
    return net;
}

static bool begin(TrpNet *net) {
    TrpWorld *world = net->world;
    bool has_schema = trp_schema_build(net, &net->schema);
    if (!has_schema) {
        trp_net_report(world, TRP_ERROR, TRP_OUT_OF_MEMORY, "out of memory");
    }
    if (!has_schema || !trp_system_attach(world, &trp_net_system, net)) {
        free_session(net, "the server has stopped");
        return false;
    }
    trp_world_set_authority(world, !net->is_client);
    trp_system_listen(world, &trp_net_system, HEARD_EVENTS);
    if (!net->is_client) {
        trp_roster_recount(as_host(net));
        trp_owners_review(as_host(net));
    }
    return true;
}

/* Ends the session if it must, now that none of its calls is under way, and starts its successor.
 */
static bool finish(TrpNet *net) {
    TrpWorld *world = net->world;
    if (net->busy || trp_net_goes_on(net)) {
        return true;
    }
    const char *reason =
        net->memory.ran_out ? "the server is out of memory" : "the server has stopped";
    if (net->memory.ran_out && !net->has_told_of_memory) {
        net->has_told_of_memory = true;
        trp_net_report(world, TRP_ERROR, TRP_OUT_OF_MEMORY,
                       "out of memory, so the network session ends");
    }
    net->busy++;
    trp_world_enter(world, "ending a session");
    if (!net->is_client) {
        trp_host_drop_all(as_host(net), reason);
    } else if (net->memory.ran_out) {
        trp_channel_fail(&as_client(net)->channel, "this client is out of memory");
        trp_client_check(as_client(net));
    }
    if (net->is_ending) {
        trp_world_take_over(world);
    }
    trp_world_leave(world);
    net->busy--;
    if (net->is_client && !net->is_ending) {
        return true; /* it stays dropped, and so does not come to have authority unawares */
    }
    TrpNet *successor = net->successor;
    trp_system_attach(world, &trp_net_system, NULL);
    trp_system_listen(world, &trp_net_system, 0);
    trp_world_set_authority(world, true);
    free_session(net, reason);
    return !successor || begin(successor);
}

static bool replace(TrpNet *net, TrpNet *successor) {
    if (net->successor) {
        free_session(net->successor, "the server has stopped");
    }
    net->successor = successor;
    net->is_ending = true;
    return finish(net);
}

bool trp_net_install(TrpNet *net) {
    TrpNet *present = trp_net_of(net->world);
    return present ? replace(present, net) : begin(net);
}

void trp_net_leave(TrpWorld *world) {
    if (trp_net_of(world) && trp_world_enter(world, "trp_net_leave")) {
        trp_world_leave(world);
        replace(trp_net_of(world), NULL);
    }
}

void trp_net_tell(TrpNet *net, TrpNews news, TrpPlayerControllerRef player, const char *reason) {
    TrpString text = {reason, (uint32_t)strlen(reason), 0};
    TRP_EACH (TrpNetListener, listener, net->world) {
        if (news == TRP_NEWS_JOINED) {
            trp_call(TrpNetListener, player_joined, listener, player);
        } else if (news == TRP_NEWS_LEFT) {
            trp_call(TrpNetListener, player_left, listener, player, text);
        } else {
            trp_call(TrpNetListener, disconnected, listener, text);
        }
    }
}

/* ---- Frames ---- */

static bool is_dropped(TrpNet *net) {
    return net->is_client && as_client(net)->state == TRP_NET_DROPPED;
}

/* `moves` is the time that pawns move by. A frame of no time counts as a usual one, so that a game
 * which pauses in that way keeps its session. */
static void receive(TrpNet *net, float dt, float moves) {
    if (!net || net->busy || is_dropped(net)) {
        return;
    }
    TrpClient *client = as_client(net);
    net->now += dt > 0 ? dt : 1.0 / CLIENT_SEND_RATE;
    net->busy++;
    if (client) {
        trp_client_receive(client);
        if (client->state == TRP_NET_JOINED && trp_client_goes_on(client)) {
            trp_predict(client, moves);
        }
        trp_client_check(client);
    } else {
        trp_host_receive(as_host(net), moves);
    }
    net->busy--;
    finish(net);
}

static bool is_due(TrpNet *net, double rate) {
    bool due = net->now >= net->next_send - 0.1 / rate;
    if (due) {
        net->next_send = fmax(net->next_send + 1 / rate, net->now + 0.5 / rate);
    }
    return due;
}

static void send(TrpNet *net) {
    if (!net || net->busy || is_dropped(net)) {
        return;
    }
    TrpClient *client = as_client(net);
    net->busy++;
    if (client) {
        trp_revert_changes(client);
        if (is_due(net, CLIENT_SEND_RATE)) {
            trp_client_send(client);
        }
        trp_client_check(client);
    } else if (is_due(net, as_host(net)->options.send_rate)) {
        trp_host_send(as_host(net));
    }
    if (net->transport.flush) {
        net->transport.flush(net->transport.user);
    }
    net->busy--;
    finish(net);
}

/* A client's pawn moves by that client's steps, and another's replica is only shown moving. */
static bool moves_by_itself(TrpNet *net, const TrpActor *actor) {
    const TrpHost *host = as_host(net);
    for (uint32_t i = 0; host && i < host->players.count; i++) {
        if (trp_player_is_in(host->players.items[i]) &&
            trp_up(TrpActor, trp_player_drives(host, host->players.items[i])) == actor) {
            return false;
        }
    }
    return !trp_is_replica(actor);
}

static void before_ticks(TrpWorld *world, void *unused, float dt) {
    (void)unused;
    receive(trp_net_of(world), dt, dt);
    TRP_EACH (TrpPredicted, mover, world) {
        TrpActor *actor = trp_net_actor_of(trp_up(TrpObject, mover));
        if (trp_first_mover(actor) == trp_up(TrpObject, mover) &&
            moves_by_itself(trp_net_of(world), actor)) {
            trp_move_actor(actor, dt * trp_time_scale(actor));
        }
    }
}

static void last_of_all(TrpWorld *world, void *unused, float dt) {
    TrpHost *host = as_host(trp_net_of(world));
    (void)unused, (void)dt;
    if (host) {
        host->has_ticked = true;
    }
    send(trp_net_of(world));
}

void trp_net_exchange(TrpWorld *world, float dt) {
    if (trp_net_of(world) && trp_world_enter(world, "trp_net_exchange")) {
        receive(trp_net_of(world), isfinite(dt) ? dt : 0, 0);
        send(trp_net_of(world));
        trp_world_leave(world);
    }
}

/* ---- What happens in the world ---- */

static void doubt_traits(TrpNet *net, uint32_t id, bool is_renamed) {
    if (id && net->is_client) {
        trp_ids_add(&net->memory, &as_client(net)->rescaled, id);
    } else if (id) {
        trp_traits_note(as_host(net), id, is_renamed);
    }
}

static void on_object(TrpWorld *world, void *unused, const TrpObjectEvent *event) {
    TrpNet *net = trp_net_of(world);
    (void)unused;
    if (!net || trp_world_is_restoring(world)) {
        return;
    }
    if (event->kind == TRP_OBJECT_TIME_SCALED && as_host(net)) {
        trp_bearers_rescale(as_host(net), event->object);
    }
    if ((unsigned)event->kind & TRAIT_EVENTS) {
        doubt_traits(net, trp_entity_id(net, event->object), event->kind == TRP_OBJECT_RENAMED);
    } else if (event->kind == TRP_OBJECT_ENDING && net->is_client) {
        trp_mirror_spare_children(as_client(net), trp_cast(TrpActor, event->object));
    } else if (event->kind == TRP_OBJECT_ENDING) {
        trp_post_before_end(as_host(net), event->object);
    } else if (as_host(net) && trp_net_class_of(net, event->object)) {
        (void)trp_net_push(&net->memory, &as_host(net)->created, trp_handle_(event->object));
    } else if (net->is_client && as_client(net)->state == TRP_NET_JOINED &&
               !trp_has_authority(world)) {
        trp_mirror_refuse(as_client(net), event->object);
    }
}

/* A reload may move a class's properties. The entities carry on if it has changed nothing else. */
static bool renew_schema(TrpNet *net) {
    TrpSchema schema;
    if (!trp_schema_build(net, &schema)) {
        trp_schema_free(net, &schema);
        return true;
    }
    bool is_same = strcmp(trp_buffer_text(&schema.description),
                          trp_buffer_text(&net->schema.description)) == 0;
    for (uint32_t id = 1; id < net->entities.count; id++) {
        TrpEntity *entity = &net->entities.items[id];
        trp_watch_stop(net, id);
        if (entity->type && is_same) {
            entity->type = &schema.classes.items[entity->type->index];
        } else if (entity->type) {
            if (net->is_client) {
                trp_motion_stop(as_client(net), id);
            }
            trp_entity_remove(net, id);
        }
    }
    trp_schema_free(net, &net->schema);
    net->schema = schema;
    return is_same;
}

static void follow_restore(TrpNet *net, bool may_have_reloaded) {
    static const char changed[] = "a reload has changed the replicated classes; join again";
    TrpClient *client = as_client(net);
    bool is_same = !may_have_reloaded || renew_schema(net);
    if (!client && !is_same) {
        trp_roster_forget(as_host(net), changed);
    }
    if (!client) {
        as_host(net)->has_reviewed_seats = false;
        trp_forget_shapes(&as_host(net)->records); /* they point at the classes */
        trp_roster_recount(as_host(net));
        trp_owners_review(as_host(net));
    } else if (!is_same) {
        trp_ids_clear(&client->homeless);
        trp_channel_fail(&client->channel, "%s", changed);
    }
    for (uint32_t id = 1; client && id < net->entities.count; id++) {
        trp_watch_stop(net, id);
        if (net->entities.items[id].is_shown) {
            trp_ids_add(&net->memory, &client->doubted, id);
        }
    }
    for (uint32_t id = 1; id < net->entities.count; id++) {
        doubt_traits(net, id, false);
    }
}

static void on_world(TrpWorld *world, void *unused, TrpWorldEvent event) {
    TrpNet *net = trp_net_of(world);
    (void)unused;
    if (net && event == TRP_WORLD_ENDS) {
        trp_system_attach(world, &trp_net_system, NULL);
        free_session(net, "the server has stopped");
    } else if (net && (event == TRP_RESTORE_ENDS || event == TRP_WORLD_ROLLED_BACK)) {
        trp_system_listen(world, &trp_net_system, HEARD_EVENTS);
        follow_restore(net, event != TRP_WORLD_ROLLED_BACK);
    }
}

static bool route(TrpWorld *world, void *unused, TrpObject *object, const TrpFunction *function,
                  void *block) {
    TrpNet *net = trp_net_of(world);
    (void)unused;
    return !net || (net->is_client ? trp_client_route(as_client(net), object, function, block)
                                   : trp_host_route(as_host(net), object, function, block));
}

static void carry_notice(TrpWorld *world, void *unused, const TrpSystem *sender, TrpActor *actor,
                         const void *notice) {
    TrpHost *host = as_host(trp_net_of(world));
    (void)unused;
    if (host) {
        trp_notice_queue(host, sender, &actor->super, notice);
    }
}

static bool mirrors(TrpWorld *world, void *unused, const TrpObject *object) {
    const TrpClient *client = as_client(trp_net_of(world));
    (void)unused;
    return client && client->state != TRP_NET_JOINING && trp_entity_id(&client->net, object);
}

const TrpSystem trp_net_system = {
    .name = "TrpNet",
    .phase = TRP_BEFORE_TICKS,
    .order = -100,
    .frame = before_ticks,
    .on_world = on_world,
    .objects = TRP_INFO(TrpObject),
    .on_object = on_object,
    .explain = trp_net_explain,
    .route = route,
    .mirrors = mirrors,
    .carry_notice = carry_notice,
    .report_stalls = trp_net_report_stalls,
};

static const TrpSystem sending_system = {
    .name = "TrpNetSending", .phase = TRP_LAST_PHASE, .order = 1000, .frame = last_of_all};

bool trp_offer_net(TrpRegistry *registry) {
    return trp_offer_module(registry, "net", trp_register_net);
}

bool trp_register_net(TrpRegistry *registry) {
    return trp_offer_net(registry) && trp_register_gameplay(registry) &&
           trp_register_levels(registry) && trp_register_net_nodes(registry) &&
           trp_register(TrpNetInput, registry) && trp_register(TrpNetOwner, registry) &&
           trp_register_system(registry, &trp_net_system) &&
           trp_register_system(registry, &sending_system) &&
           trp_register_system(registry, &trp_seat_system);
}
