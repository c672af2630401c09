/* The arena for several players: one hosts, and the others join. */
#include "app/play.h"
#include "app/start.h"
#include "stride.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <troupe/enet.h>

enum { HEADLESS_SPEED = 10, PATIENCE = 30 * HEADLESS_SPEED /* seconds of the game's */ };

typedef struct Request {
    bool hosts, is_headless, is_demo;
    const char *address;
} Request;

static bool read_request(char **words, Request *request) {
    request->hosts = *words && strcmp(*words, "--host") == 0;
    if (!request->hosts && !(*words && strcmp(*words, "--join") == 0)) {
        return false;
    }
    words++;
    request->address = *words && **words != '-' ? *words++ : NULL;
    request->is_headless = *words && strcmp(*words, "--headless") == 0;
    request->is_demo = *words && strcmp(*words, "--demo") == 0;
    return !words[request->is_headless || request->is_demo];
}

static bool host(TrpWorld *world, Request request) {
    TrpTransport transport = trp_enet_listen(&(TrpEnetOptions){.address = request.address});
    if (!transport.receive) {
        return false;
    }
    TrpBuffer address = {0};
    trp_enet_address(transport, &address);
    printf("Hosting on %s\n", trp_buffer_text(&address));
    fflush(stdout);
    trp_buffer_free(&address);
    return trp_net_host(world, transport,
                        &(TrpHostOptions){.timeout = request.is_headless ? PATIENCE : 0});
}

static bool join(TrpWorld *world, Request request) {
    TrpTransport transport = trp_enet_connect(&(TrpEnetOptions){.address = request.address});
    return transport.receive &&
           trp_net_join(world, transport,
                        &(TrpJoinOptions){.timeout = request.is_headless ? PATIENCE : 0});
}

static bool is_connected(TrpWorld *world) {
    return trp_net_status(world).state != TRP_NET_DROPPED;
}

static void rest(void) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * STEP_SECONDS / HEADLESS_SPEED)}, NULL);
}

/* The host's level stands still until someone has joined, and again until they have seen the end.
 */
static void wait_for_clients(TrpWorld *world, bool to_come) {
    while (trp_has_authority(world) && (trp_net_status(world).clients == 0) == to_come) {
        trp_net_exchange(world, STEP_SECONDS);
        rest();
    }
}

static void play_without_window(TrpWorld *world) {
    wait_for_clients(world, true);
    while (match_goes_on(world) && is_connected(world)) {
        trp_world_tick(world, STEP_SECONDS);
        rest();
    }
    print_outcome(world);
    wait_for_clients(world, false);
}

static bool play(TrpWorld *world, Request request) {
#ifdef WITH_WINDOW
    if (!request.is_headless &&
        play_in_window(&world, (PlayOptions){!request.is_demo, is_connected})) {
        return is_connected(world);
    }
#endif
    if (!request.is_headless) {
        fputs("There is no window to play in. With --headless a script plays.\n", stderr);
        return false;
    }
    play_without_window(world);
    return is_connected(world);
}

int main(int count, char **arguments) {
    Request request;
    if (count < 2 || !read_request(arguments + 1, &request)) {
        fputs("Usage: arena_coop --host | --join [ADDRESS] [--demo | --headless]\n"
              "  ADDRESS     HOST, PORT or HOST:PORT, if not 127.0.0.1:7777\n"
              "  --demo      a script plays, in the window\n"
              "  --headless  a script plays at ten times the speed, once both sides are there\n",
              stderr);
        return 2;
    }
    TrpRegistry *registry = open_arena();
    TrpWorld *world = !registry       ? NULL
                      : request.hosts ? start_match(registry)
                                      : trp_world_create(registry, NULL);
    bool done = world && predict_heroes(world) && (request.hosts ? host : join)(world, request) &&
                play(world, request);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return done ? 0 : 1;
}
