#include "party.h"

#include <stdlib.h>
#include <string.h>
#include <troupe/time_scale.h>

const TrpLinkOptions bad_line = {
    .seed = 1, .loss = 0.3f, .duplicates = 0.1f, .latency = 0.05, .jitter = 0.05};

static const float frame_time = 1.0f / FRAMES_A_SECOND;

TrpRegistry *open_registry(Probe *probe) {
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    bool is_open = register_net_classes(registry) &&
                   trp_project_open(registry, TESTS_FOLDER "/net/project", NULL);
    assert_quiet(probe);
    assert_true(is_open);
    return registry;
}

TrpWorld *create_world(TrpRegistry *registry, Notes *notes) {
    return trp_world_create(registry, &(TrpWorldOptions){.print = note_line, .user = notes});
}

void party_open(Party *party, TrpLinkOptions link) {
    memset(party, 0, sizeof *party);
    party->server_registry = open_registry(&party->server_probe);
    party->client_registry = open_registry(&party->client_probe);
    party_enter(party, link);
}

void party_enter(Party *party, TrpLinkOptions link) {
    link.allocator = probe_allocator(&party->client_probe);
    party->link = trp_link_create(&link);
    party->server.world = create_world(party->server_registry, &party->server.notes);
    trp_scene_open(party->server.world, "meadow.scene");
    assert_quiet(&party->server_probe);
}

void party_host(Party *party, TrpHostOptions options) {
    options.pawn_class = trp_class_named(TrpPawn, party->server_registry, "Hero");
    assert_true(trp_net_host(party->server.world, trp_link_server(party->link), &options));
}

Seat *party_join(Party *party, TrpJoinOptions options) {
    assert_true(party->client_count < MOST_CLIENTS);
    Seat *seat = &party->clients[party->client_count++];
    seat->world = create_world(party->client_registry, &seat->notes);
    assert_true(trp_net_join(seat->world, trp_link_client(party->link), &options));
    return seat;
}

void party_start(Party *party, TrpLinkOptions link, TrpHostOptions options, int clients) {
    party_open(party, link);
    party_host(party, options);
    for (int i = 0; i < clients; i++) {
        party_join(party, (TrpJoinOptions){0});
    }
    party_settle(party);
    trp_buffer_truncate(&party->server.notes.journal, 0);
    for (int i = 0; i < clients; i++) {
        trp_buffer_truncate(&party->clients[i].notes.journal, 0);
    }
}

void party_leave(Party *party) {
    for (int i = 0; i < party->client_count; i++) {
        trp_world_destroy(party->clients[i].world);
        trp_buffer_free(&party->clients[i].notes.journal);
    }
    trp_world_destroy(party->server.world);
    trp_buffer_free(&party->server.notes.journal);
    trp_link_destroy(party->link);
    party->client_count = 0;
    memset(party->clients, 0, sizeof party->clients);
}

void party_stop(Party *party) {
    assert_quiet(&party->server_probe);
    assert_quiet(&party->client_probe);
    party_leave(party);
    trp_registry_destroy(party->server_registry);
    trp_registry_destroy(party->client_registry);
    assert_int_equal(party->server_probe.bytes, 0);
    assert_int_equal(party->client_probe.bytes, 0);
}

static void run_frame(Party *party, void (*run)(TrpWorld *world, float dt)) {
    run(party->server.world, frame_time);
    for (int i = 0; i < party->client_count; i++) {
        if (!party->clients[i].is_frozen) {
            run(party->clients[i].world, frame_time);
        }
    }
    trp_link_advance(party->link, frame_time);
}

void party_play(Party *party, int frames) {
    while (frames--) {
        run_frame(party, trp_world_tick);
    }
}

static bool is_settled(const Party *party) {
    bool settled = trp_net_status(party->server.world).is_settled;
    for (int i = 0; i < party->client_count; i++) {
        settled &=
            party->clients[i].is_frozen || trp_net_status(party->clients[i].world).is_settled;
    }
    return settled;
}

void party_settle(Party *party) {
    for (int frame = 0, calm = 0; calm < 4; frame++) {
        run_frame(party, trp_net_exchange);
        calm = is_settled(party) ? calm + 1 : 0;
        if (frame > 60 * FRAMES_A_SECOND) {
            assert_quiet(&party->server_probe);
            assert_quiet(&party->client_probe);
            fail_msg("the session does not settle");
        }
    }
}

void *required(void *object) {
    assert_non_null(object);
    return object;
}

void *twin_in(const Seat *seat, const void *object) {
    TrpBuffer address = {0};
    trp_address((const TrpObject *)object, NULL, &address);
    TrpObject *twin = object ? trp_find(seat->world, trp_buffer_text(&address)) : NULL;
    trp_buffer_free(&address);
    return twin;
}

TrpPlayerController *party_controller(const Party *party, const Seat *client) {
    return twin_in(&party->server, trp_player_controller(client->world, 0));
}

/* ---- Comparing worlds, as text that owes nothing to the module ---- */

typedef struct Viewer {
    const TrpPlayerController *controller; /* in the world that is described */
    bool is_server;
} Viewer;

static bool is_replicated(const TrpObject *object) {
    return trp_is_a(TrpActor, object)
               ? trp_class_is_replicated(trp_class_of(TrpObject, object).cls)
               : is_replicated(trp_up(TrpObject, trp_parent(object))) &&
                     (trp_is_a(Gauge, object) || trp_is_a(TrpPawnExtension, object) ||
                      trp_is_a(TrpAbilitySystem, object) || trp_is_a(TrpGameplayAbility, object));
}

static bool is_seen(Viewer viewer, const TrpObject *object) {
    return object && (!trp_is_a(TrpPlayerController, object) ||
                      object == trp_up(TrpObject, viewer.controller));
}

static void write_identity(Viewer viewer, const TrpObject *object, TrpBuffer *text) {
    const TrpClass *cls = trp_class_of(TrpObject, object).cls;
    if (!is_seen(viewer, object)) {
        trp_buffer_append_text(text, "null");
    } else if (trp_class_property(cls, "serial") && trp_read(int, object, "serial")) {
        trp_buffer_format(text, "#%d", trp_read(int, object, "serial"));
    } else if (trp_is_a(TrpScene, object)) {
        trp_buffer_append_text(text, trp_scene_path((const TrpScene *)object));
    } else if (trp_is_a(TrpPlayerController, object) || trp_is_a(Referee, object)) {
        trp_buffer_append_text(text, trp_class_name(cls));
    } else {
        write_identity(viewer, trp_up(TrpObject, trp_parent(object)), text);
        trp_buffer_format(text, "/%s", trp_class_name(cls));
    }
}

static void write_value(Viewer viewer, const TrpType *type, const void *value, TrpBuffer *text) {
    const TrpWorld *world = trp_world(viewer.controller);
    if (type->kind == TRP_TYPE_REF) {
        write_identity(viewer, trp_get(world, *(const TrpObjectRef *)value), text);
    } else if (trp_type_has_text(type)) {
        trp_value_write(trp_registry(world), type, value, text);
    }
    TRP_EACH_PART (part, type, value) {
        const TrpValuePart key = trp_value_part(part.type, part.value, 0);
        if (type->kind != TRP_TYPE_MAP || !key.type || key.type->kind != TRP_TYPE_REF ||
            is_seen(viewer, trp_get(world, *(const TrpObjectRef *)key.value))) {
            trp_buffer_append_text(text, "(");
            write_value(viewer, part.type, part.value, text);
            trp_buffer_append_text(text, ")");
        }
    }
}

/* It knows only of pawns, and not of trp_net_set_owner. */
static bool is_owned(Viewer viewer, const TrpObject *object) {
    for (; object; object = trp_up(TrpObject, trp_parent(object))) {
        const TrpController *controller = trp_controller_of(trp_cast(TrpPawn, object));
        if (controller) {
            return controller == trp_up(TrpController, viewer.controller);
        }
    }
    return false;
}

static void write_object(Viewer viewer, const TrpObject *object, TrpBuffer *text) {
    static const char *const built_in[] = {"enabled", "position", "rotation", "scale", "tags"};
    const TrpClass *cls = trp_class_of(TrpObject, object).cls;
    const TrpType *layout = trp_class_layout(cls);
    write_identity(viewer, object, text);
    trp_buffer_format(text, " %s under ", trp_class_name(cls));
    write_identity(viewer, trp_up(TrpObject, trp_parent(object)), text);
    trp_buffer_format(text, " '%s' at %g", trp_name(object),
                      trp_own_time_scale(trp_cast(TrpActor, object)));
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        bool is_sent = property->replicated != TRP_TO_NO_ONE;
        for (size_t each = 0; each < TRP_COUNT(built_in); each++) {
            is_sent |= strcmp(property->name, built_in[each]) == 0 &&
                       (!each || trp_is_a(TrpActor, object));
        }
        bool is_withheld =
            viewer.is_server && property->replicated == TRP_TO_OWNER && !is_owned(viewer, object);
        const TrpObject *holder = is_withheld ? trp_defaults((TrpObjectClass){cls}) : object;
        if (is_sent) {
            trp_buffer_format(text, " %s=", property->name);
            write_value(viewer, property->type, (const char *)holder + property->offset, text);
        }
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(((const TrpBuffer *)a)->data, ((const TrpBuffer *)b)->data);
}

static size_t write_world(Viewer viewer, TrpBuffer *lines, size_t room) {
    size_t count = 0;
    TRP_EACH (TrpScene, scene, viewer.controller) {
        TRP_EACH_IN_TREE (object, scene) {
            if (object != trp_up(TrpObject, scene) && is_replicated(object) &&
                (!viewer.is_server || is_seen(viewer, object))) {
                assert_true(count < room);
                write_object(viewer, object, &lines[count++]);
            }
        }
    }
    qsort(lines, count, sizeof *lines, compare_lines);
    return count;
}

void assert_mirrored(const Party *party, const Seat *client) {
    enum { ROOM = 512 };
    static TrpBuffer expected[ROOM], found[ROOM];
    memset(expected, 0, sizeof expected);
    memset(found, 0, sizeof found);
    Viewer server = {party_controller(party, client), true};
    assert_non_null(server.controller);
    size_t count = write_world(server, expected, ROOM);
    size_t found_count =
        write_world((Viewer){trp_player_controller(client->world, 0), false}, found, ROOM);
    for (size_t i = 0; i < count || i < found_count; i++) {
        assert_string_equal(trp_buffer_text(&found[i]), trp_buffer_text(&expected[i]));
        trp_buffer_free(&expected[i]);
        trp_buffer_free(&found[i]);
    }
}

void play_each(void (*play)(uint64_t seed), uint64_t usual_count) {
    const char *first = getenv("NET_SEED"), *count = getenv("NET_SEEDS");
    uint64_t seed = first ? strtoull(first, NULL, 10) : 1;
    for (uint64_t end = seed + (count ? strtoull(count, NULL, 10) : usual_count); seed < end;
         seed++) {
        if (first || count) {
            print_message("seed %u\n", (unsigned)seed);
        }
        play(seed);
    }
}
