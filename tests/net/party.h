/* A server and its clients on a simulated link. The clients share a registry of their own. */
#ifndef TESTS_NET_PARTY_H
#define TESTS_NET_PARTY_H

#include "classes.h"
#include "support/support.h"

enum { MOST_CLIENTS = 4, FRAMES_A_SECOND = 60 };

typedef struct Seat {
    Notes notes;
    TrpWorld *world;
    bool is_frozen; /* it is not ticked */
} Seat;

/* Keep it in static memory, since it would fill most of WebAssembly's stack. */
typedef struct Party {
    Probe server_probe, client_probe;
    TrpRegistry *server_registry, *client_registry;
    TrpLink *link;
    Seat server, clients[MOST_CLIENTS];
    int client_count;
} Party;

#define CLEAN ((TrpLinkOptions){0})
#define USUAL ((TrpHostOptions){0})
extern const TrpLinkOptions bad_line;

TrpRegistry *open_registry(Probe *probe);
TrpWorld *create_world(TrpRegistry *registry, Notes *notes);

/* Opens both registries and the server's level. */
void party_open(Party *party, TrpLinkOptions link);
/* Joiners get a Hero. */
void party_host(Party *party, TrpHostOptions options);
/* A new client, which has yet to be let in. */
Seat *party_join(Party *party, TrpJoinOptions options);
/* All three, with that many clients, and then it settles and empties the journals. */
void party_start(Party *party, TrpLinkOptions link, TrpHostOptions options, int clients);
/* Checks that nothing was reported, and that nothing leaked. */
void party_stop(Party *party);
/* Opening and stopping, but for the registries. */
void party_enter(Party *party, TrpLinkOptions link);
void party_leave(Party *party);

void party_play(Party *party, int frames);
/* Lets the packets flow, with the game standing still, until every client has all. */
void party_settle(Party *party);
/* The controller on the server whose client that is. */
TrpPlayerController *party_controller(const Party *party, const Seat *client);

/* Fails unless the client has exactly the server's replicated objects and values. */
void assert_mirrored(const Party *party, const Seat *client);
/* The object in that world with the same address. */
void *twin_in(const Seat *seat, const void *object);

/* Fails if it is NULL. */
void *required(void *object);
#define must_be(T, object) ((T *)required(trp_cast(T, object)))
#define find_in(T, seat, address) must_be(T, trp_find((seat)->world, address))
#define spawn_in(T, seat, name) \
    trp_spawn((seat)->world, trp_class_named(T, (seat)->world, name), NULL)
/* Compares the journal, and empties it. */
#define assert_journal(seat, expected) \
    (assert_string_equal(trp_buffer_text(&(seat)->notes.journal), expected), \
     trp_buffer_truncate(&(seat)->notes.journal, 0))
/* Checks that `code` was reported with those words, and forgets all that was. */
#define assert_warned(probe, code, words) \
    (assert_contains(assert_reported(probe, code)->message, words), probe_clear(probe))

/* With seeds from 1 on. NET_SEED and NET_SEEDS choose others. */
void play_each(void (*play)(uint64_t seed), uint64_t usual_count);

int run_value_tests(void);
int run_change_tests(void);
int run_session_tests(void);
int run_call_tests(void);
int run_order_tests(void);
int run_view_tests(void);
int run_tree_tests(void);
int run_player_tests(void);
int run_notice_tests(void);
int run_trait_tests(void);
int run_node_tests(void);
int run_hostile_tests(void);
int run_random_tests(void);

#endif
