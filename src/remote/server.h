/* HTTP on loopback, with every guard. Its threads only pass messages on, so nothing that a client
 * does, or fails to do, holds up the game. There is no WebSocket, because civetweb takes in a whole
 * frame of up to 2 GiB before it says how long that is. */
#ifndef TRP_REMOTE_SERVER_H
#define TRP_REMOTE_SERVER_H

#include "remote/page.h"

#include <jansson.h>
#include <troupe/base.h>

/* A browser opens six connections to a host. Each page holds one, and requests need another. */
enum { TRP_MAX_REQUEST_SIZE = 4 << 20, TRP_MOST_PAGES = 5 };

typedef struct TrpServer TrpServer;

/* It belongs to the thread that received it, which waits until it is answered. */
typedef struct TrpRequest {
    const char *message;
    size_t length;
    json_t *response;
    bool is_answered;
    struct TrpRequest *next;
} TrpRequest;

/* NULL with an error. `folder` is the project's, absolute and without links, and must outlast the
 * server. `allocator` is used only here and in stopping. */
TrpServer *trp_server_start(uint16_t port, const TrpPageFile *page, const char *folder,
                            TrpAllocator allocator, const TrpLog *log);
void trp_server_stop(TrpServer *server);
const char *trp_server_url(const TrpServer *server);

/* Sleeps until a request waits, or at most that long. */
void trp_server_wait(TrpServer *server, uint64_t nanoseconds);
/* Whether a request waits or a page is connected. */
bool trp_server_is_in_use(TrpServer *server);
/* The oldest waiting request, or NULL. */
TrpRequest *trp_server_take(TrpServer *server);
/* Takes over the response, which may be NULL. Another thread frees it, and not every compiler makes
 * jansson's counts atomic, so it must share no part with anything else. */
void trp_server_answer(TrpServer *server, TrpRequest *request, json_t *response);
/* Takes over the notification. */
void trp_server_broadcast(TrpServer *server, json_t *notification);

#endif
