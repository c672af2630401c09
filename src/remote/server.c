#include "remote/server.h"

#include "base/memory.h"
#include "base/report.h"
#include "remote/text.h"
#include "remote/view/assets.h"

#include <civetweb.h>
#include <string.h>
#include <troupe/files.h>
#include <uv.h>

enum {
    TOKEN_BYTES = 24,
    TOKEN_LENGTH = 2 * TOKEN_BYTES,
    MOST_UNSENT = 16 << 20, /* bytes; a page that falls further behind has to connect again */
    HEARTBEAT = 250000000   /* nanoseconds; only a write shows that a page has gone */
};
/* Each connection holds a thread, and a browser keeps several open. */
#define THREADS "24"

struct TrpServer {
    TrpAllocator allocator;
    struct mg_context *context;
    const TrpPageFile *page;
    const char *folder;
    char token[TOKEN_LENGTH + 1];
    char url[TOKEN_LENGTH + 40];

    uv_mutex_t lock;   /* of the rest */
    uv_cond_t changed; /* in any of it */
    TrpRequest *first, *last;
    TrpBuffer *unsent[TRP_MOST_PAGES]; /* of the first `page_count`; each is its own thread's */
    size_t page_count;
    bool is_stopping;
};

static TrpServer *server_of(const struct mg_connection *connection) {
    return mg_get_user_data(mg_get_context(connection));
}

/* ---- Between the threads ---- */

static void unlock_changed(TrpServer *server) {
    uv_cond_broadcast(&server->changed);
    uv_mutex_unlock(&server->lock);
}

/* NULL if there is no response. */
static json_t *ask(TrpServer *server, const TrpBuffer *message) {
    TrpRequest request = {.message = trp_buffer_text(message), .length = message->length};
    uv_mutex_lock(&server->lock);
    if (!server->is_stopping) {
        *(server->first ? &server->last->next : &server->first) = &request;
        server->last = &request;
        uv_cond_broadcast(&server->changed);
    }
    while (!request.is_answered && !server->is_stopping) {
        uv_cond_wait(&server->changed, &server->lock);
    }
    uv_mutex_unlock(&server->lock);
    return request.response;
}

void trp_server_wait(TrpServer *server, uint64_t nanoseconds) {
    uv_mutex_lock(&server->lock);
    if (!server->first) {
        (void)uv_cond_timedwait(&server->changed, &server->lock, nanoseconds);
    }
    uv_mutex_unlock(&server->lock);
}

bool trp_server_is_in_use(TrpServer *server) {
    uv_mutex_lock(&server->lock);
    bool is_in_use = server->first || server->page_count;
    uv_mutex_unlock(&server->lock);
    return is_in_use;
}

TrpRequest *trp_server_take(TrpServer *server) {
    uv_mutex_lock(&server->lock);
    TrpRequest *request = server->first;
    server->first = request ? request->next : NULL;
    uv_mutex_unlock(&server->lock);
    return request;
}

void trp_server_answer(TrpServer *server, TrpRequest *request, json_t *response) {
    uv_mutex_lock(&server->lock);
    request->response = response;
    request->is_answered = true;
    unlock_changed(server);
}

void trp_server_broadcast(TrpServer *server, json_t *notification) {
    TrpBuffer text = {0};
    trp_json_write(notification, &text);
    json_decref(notification);
    uv_mutex_lock(&server->lock);
    for (size_t i = 0; i < server->page_count; i++) {
        TrpBuffer *unsent = server->unsent[i];
        unsent->failed |= text.failed || unsent->length > MOST_UNSENT;
        trp_buffer_format(unsent, "data: %s\n\n", trp_buffer_text(&text));
    }
    unlock_changed(server);
    trp_buffer_free(&text);
}

static bool add_page(TrpServer *server, TrpBuffer *unsent) {
    uv_mutex_lock(&server->lock);
    bool has_room = server->page_count < TRP_MOST_PAGES;
    if (has_room) {
        server->unsent[server->page_count++] = unsent;
    }
    uv_mutex_unlock(&server->lock);
    return has_room;
}

static void remove_page(TrpServer *server, const TrpBuffer *unsent) {
    uv_mutex_lock(&server->lock);
    size_t index = 0;
    while (server->unsent[index] != unsent) {
        index++;
    }
    server->unsent[index] = server->unsent[--server->page_count];
    uv_mutex_unlock(&server->lock);
}

/* Waits one heartbeat at most. It has failed if the page is to be dropped. */
static TrpBuffer take_unsent(TrpServer *server, TrpBuffer *unsent) {
    uv_mutex_lock(&server->lock);
    while (!unsent->length && !unsent->failed && !server->is_stopping &&
           uv_cond_timedwait(&server->changed, &server->lock, HEARTBEAT) == 0) {
    }
    TrpBuffer taken = *unsent;
    *unsent = (TrpBuffer){0};
    taken.failed |= server->is_stopping;
    uv_mutex_unlock(&server->lock);
    return taken;
}

/* ---- HTTP ---- */

/* `framing` is the headers that say where the body ends. */
static void send_head(struct mg_connection *connection, int status, const char *type,
                      const char *framing) {
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\n"
              "Content-Type: %s\r\n"
              "%s\r\n"
              "Cache-Control: no-store\r\n"
              "Referrer-Policy: no-referrer\r\n"
              "X-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Cross-Origin-Opener-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
              "img-src 'self' data:; font-src 'self'; connect-src 'self'; "
              "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, framing);
}

/* Gives the status, as civetweb wants of a request that has been dealt with. */
static int reply(struct mg_connection *connection, int status, const char *type, const void *body,
                 size_t length) {
    char framing[64];
    snprintf(framing, sizeof framing, "Content-Length: %lu%s", (unsigned long)length,
             status < 400 ? "" : "\r\nConnection: close");
    send_head(connection, status, type, framing);
    mg_write(connection, body, length);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *why) {
    return reply(connection, status, "text/plain; charset=utf-8", why, strlen(why));
}

/* Another name may lead here too, but only because someone else's DNS says so. */
static bool is_own_host(const char *host, int port) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    bool is_own = false;
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        char own[32];
        snprintf(own, sizeof own, "%s:%d", names[i], port);
        is_own |= trp_text_is(host, own) || (port == 80 && trp_text_is(host, names[i]));
    }
    return is_own;
}

static bool comes_from_own_page(const struct mg_connection *connection) {
    static const char scheme[] = "http://";
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    return is_own_host(host, mg_get_request_info(connection)->server_port) &&
           (!origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                        trp_text_is(origin + strlen(scheme), host)));
}

/* How long this takes says nothing of how much was right. */
static bool has_token(const TrpServer *server, const char *query) {
    char given[TOKEN_LENGTH + 2] = "";
    if (!query || mg_get_var(query, strlen(query), "token", given, sizeof given) != TOKEN_LENGTH) {
        return false;
    }
    volatile int difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++) {
        difference |= given[i] ^ server->token[i];
    }
    return !difference;
}

static int answer_post(TrpServer *server, struct mg_connection *connection) {
    long long length = mg_get_request_info(connection)->content_length;
    if (length < 0) {
        return refuse(connection, 411, "Give the request a Content-Length.\n");
    }
    if (length > TRP_MAX_REQUEST_SIZE) {
        return refuse(connection, 413, "A request may be at most 4 MiB.\n");
    }
    TrpBuffer message = {0};
    char *room = trp_buffer_reserve(&message, (size_t)length);
    long long left = length;
    for (int got; room && left && (got = mg_read(connection, room, (size_t)left)) > 0;) {
        room += got;
        left -= got;
    }
    bool is_whole = room && !left;
    if (is_whole) {
        trp_buffer_commit(&message, (size_t)length);
    }
    json_t *response = is_whole ? ask(server, &message) : NULL;
    trp_buffer_truncate(&message, 0);
    if (response) {
        trp_json_write(response, &message);
    }
    int status = message.failed ? refuse(connection, 500, "The editor is out of memory.\n")
                 : !is_whole    ? refuse(connection, 400, "The request was cut short.\n")
                                : reply(connection, response ? 200 : 204, "application/json",
                                        trp_buffer_text(&message), message.length);
    json_decref(response);
    trp_buffer_free(&message);
    return status;
}

/* As server-sent events, of which a line that starts with a colon says nothing. */
static int send_notifications(TrpServer *server, struct mg_connection *connection) {
    TrpBuffer unsent = {0};
    if (!add_page(server, &unsent)) {
        return refuse(connection, 503, "Too many of the editor's pages are open; close one.\n");
    }
    send_head(connection, 200, "text/event-stream", "Transfer-Encoding: chunked");
    for (bool goes_on = true; goes_on;) {
        TrpBuffer text = take_unsent(server, &unsent);
        trp_buffer_append_text(&text, text.length ? "" : ":\n");
        goes_on = !text.failed && mg_send_chunk(connection, text.data, (unsigned)text.length) > 0;
        trp_buffer_free(&text);
    }
    remove_page(server, &unsent);
    trp_buffer_free(&unsent);
    mg_send_chunk(connection, "", 0);
    return 200;
}

static int send_page_file(const TrpServer *server, struct mg_connection *connection,
                          const char *path) {
    for (const TrpPageFile *file = server->page; file->path; file++) {
        if (trp_text_is(file->path, path)) {
            const char *type = trp_path_has_extension(path, ".txt")
                                   ? "text/plain; charset=utf-8"
                                   : mg_get_builtin_mime_type(path);
            return reply(connection, 200, type, file->bytes, file->length);
        }
    }
    return refuse(connection, 404, "There is no such page.\n");
}

/* Always as plain bytes, so that a browser never runs a project's file as a page or a script. */
static int send_asset(const TrpServer *server, struct mg_connection *connection,
                      const char *query) {
    char path[4096], bytes[1 << 14];
    int length = mg_get_var(query, strlen(query), "path", path, sizeof path);
    if (length <= 0 || (size_t)length != strlen(path)) {
        return refuse(connection, 400, "Give the file's path from the project's folder.\n");
    }
    TrpAsset asset = trp_asset_open(server->folder, path);
    if (asset.problem) {
        return refuse(connection, asset.is_forbidden ? 403 : 404, asset.problem);
    }
    /* Closing the connection tells the page of a file that shrank meanwhile. */
    snprintf(bytes, sizeof bytes, "Content-Length: %lu\r\nConnection: close",
             (unsigned long)asset.size);
    send_head(connection, 200, "application/octet-stream", bytes);
    for (size_t got; (got = trp_asset_read(&asset, bytes, sizeof bytes)) != 0 &&
                     mg_write(connection, bytes, got) > 0;) {
    }
    trp_asset_close(&asset);
    return 200;
}

/* Every request ends here, so none reaches what civetweb would do with it. */
static int on_request(struct mg_connection *connection) {
    TrpServer *server = server_of(connection);
    const struct mg_request_info *request = mg_get_request_info(connection);
    const char *path = trp_text_is(request->local_uri, "/") ? "/index.html" : request->local_uri;
    bool is_rpc = trp_text_is(path, "/rpc"), is_get = trp_text_is(request->request_method, "GET");
    bool is_asset = trp_text_is(path, "/file");
    if (!comes_from_own_page(connection)) {
        return refuse(connection, 403, "The editor answers only its own page, on this machine.\n");
    }
    if ((is_rpc || is_asset || trp_text_is(path, "/index.html")) &&
        !has_token(server, request->query_string)) {
        return refuse(
            connection, 403,
            "Open the address that the editor printed when it started, token included.\n");
    }
    if (is_rpc && is_get) {
        return send_notifications(server, connection);
    }
    if (is_rpc && trp_text_is(request->request_method, "POST")) {
        return answer_post(server, connection);
    }
    if (is_asset && is_get) {
        return send_asset(server, connection, request->query_string);
    }
    return is_get ? send_page_file(server, connection, path)
                  : refuse(connection, 405, "That method is not served here.\n");
}

/* ---- Starting and stopping ---- */

static bool make_token(TrpServer *server, const TrpLog *log) {
    unsigned char bytes[TOKEN_BYTES];
    int error = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    for (size_t i = 0; !error && i < sizeof bytes; i++) {
        snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
    }
    return !error || trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                               "the system gives no random numbers for the editor's token: %s",
                               uv_strerror(error));
}

/* With no document_root, civetweb serves no file, lists no folder and runs no script. */
static bool start_listening(TrpServer *server, uint16_t port, const TrpLog *log) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", port);
    /* clang-format off */
    const char *options[] = {"listening_ports", address,
                             "num_threads", THREADS,
                             "max_request_size", "65536", /* of the headers, others' cookies included */
                             "request_timeout_ms", "10000",
                             "enable_keep_alive", "yes",
                             "keep_alive_timeout_ms", "5000",
                             "enable_directory_listing", "no",
                             "access_control_allow_origin", "",
                             "access_control_allow_methods", "",
                             "tcp_nodelay", "1",
                             NULL};
    /* clang-format on */
    struct mg_server_port bound;
    server->context =
        mg_start(&(struct mg_callbacks){.begin_request = on_request}, server, options);
    if (!server->context || mg_get_server_ports(server->context, 1, &bound) != 1) {
        return trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                         "the editor cannot listen on %s; choose another port", address);
    }
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d/?token=%s", bound.port,
             server->token);
    return true;
}

static bool create_locks(TrpServer *server) {
    if (uv_mutex_init(&server->lock) == 0) {
        if (uv_cond_init(&server->changed) == 0) {
            return true;
        }
        uv_mutex_destroy(&server->lock);
    }
    return false;
}

TrpServer *trp_server_start(uint16_t port, const TrpPageFile *page, const char *folder,
                            TrpAllocator allocator, const TrpLog *log) {
    TrpServer *server = trp_new(&allocator, TrpServer);
    if (!server || !create_locks(server)) {
        trp_delete(&allocator, server);
        (void)trp_out_of_memory(log);
        return NULL;
    }
    mg_init_library(0);
    server->allocator = allocator;
    server->page = page;
    server->folder = folder;
    if (!make_token(server, log) || !start_listening(server, port, log)) {
        trp_server_stop(server);
        return NULL;
    }
    return server;
}

void trp_server_stop(TrpServer *server) {
    if (!server) {
        return;
    }
    uv_mutex_lock(&server->lock);
    server->is_stopping = true;
    server->first = NULL;
    unlock_changed(server);
    if (server->context) {
        mg_stop(server->context);
    }
    mg_exit_library();
    uv_cond_destroy(&server->changed);
    uv_mutex_destroy(&server->lock);
    TrpAllocator allocator = server->allocator;
    trp_delete(&allocator, server);
}

const char *trp_server_url(const TrpServer *server) {
    return server->url;
}
