/* The server's guards, on a server that this test starts on loopback. Stopping one takes two
 * seconds, so the tests share it. */
#include "desk.h"
#include "remote/server.h"

#include <stdlib.h>
#include <uv.h>

#ifdef _WIN32
#define MSG_NOSIGNAL 0
#define close closesocket
#define poll WSAPoll
#else
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

typedef struct Site {
    Desk desk;
    uint16_t port;
    char host[32], token[64];
    TrpBuffer reply;
} Site;

#define SITE_TEST(name) \
    static void name##_on(Site *site); \
    static void name(void **state) { \
        name##_on(*state); \
    } \
    static void name##_on(Site *site)

static const char project_get[] = "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"project.get\"}";

static TrpServer *serve(Probe *probe, uint16_t port, const char *folder) {
    static const TrpPageFile page[] = {
        {"/index.html", "the page", 8}, {"/assets/a.js", "code", 4}, {0}};
    TrpLog log = probe_log(probe);
    return trp_server_start(port, page, folder, probe_allocator(probe), &log);
}

static int start_server(void **state) {
    Site *site = *state = calloc(1, sizeof *site);
    desk_open(&site->desk, FILES("main.scene", "<scene/>", "run.cgi", "#!/bin/sh\necho secret\n"));
    site->desk.editor->server = serve(&site->desk.probe, 0, site->desk.editor->folder.data);
    const char *url = trp_editor_url(site->desk.editor);
    site->port = (uint16_t)strtoul(strrchr(url, ':') + 1, NULL, 10);
    snprintf(site->host, sizeof site->host, "127.0.0.1:%u", site->port);
    snprintf(site->token, sizeof site->token, "%s", strchr(url, '=') + 1);
    return uv_chdir(site->desk.scratch.folder);
}

static int stop_server(void **state) {
    Site *site = *state;
    assert_true(platform_change_folder("..")); /* Windows deletes no folder that is in use */
    desk_close(&site->desk);
    trp_buffer_free(&site->reply);
    free(site);
    return 0;
}

static int dial(const Site *site) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(site->port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    return client;
}

static void transmit(int client, const TrpBuffer *bytes) {
    assert_int_equal(send(client, bytes->data, bytes->length, MSG_NOSIGNAL), bytes->length);
}

static bool is_readable(int client, int milliseconds) {
    return poll(&(struct pollfd){client, POLLIN, 0}, 1, milliseconds) > 0;
}

/* Runs the game's loop until `wanted` arrives or, if that is NULL, the connection closes. */
static const char *receive(Site *site, int client, const char *wanted) {
    trp_buffer_truncate(&site->reply, 0);
    for (int waits = 0; !wanted || !strstr(trp_buffer_text(&site->reply), wanted);) {
        assert_in_range(waits, 0, 5000);
        trp_editor_poll(site->desk.editor);
        char byte;
        if (!is_readable(client, 2)) {
            waits++;
        } else if (recv(client, &byte, 1, 0) == 1) {
            trp_buffer_append(&site->reply, byte ? &byte : " ", 1);
        } else {
            break;
        }
    }
    return trp_buffer_text(&site->reply);
}

typedef struct Request {
    const char *method, *path, *token, *host, *origin, *body;
    size_t claimed_length;
} Request;

/* What is left out is as the page would send it. */
static int begin(const Site *site, Request request) {
    TrpBuffer text = {0};
    const char *body = request.body ? request.body : "";
    trp_buffer_format(
        &text,
        "%s %s?token=%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %zu\r\nConnection: close\r\n",
        request.method ? request.method
        : request.body ? "POST"
                       : "GET",
        request.path ? request.path : "/rpc", request.token ? request.token : site->token,
        request.host ? request.host : site->host,
        request.claimed_length ? request.claimed_length : strlen(body));
    if (request.origin) {
        trp_buffer_format(&text, "Origin: %s\r\n", request.origin);
    }
    trp_buffer_format(&text, "\r\n%s", body);
    int client = dial(site);
    transmit(client, &text);
    trp_buffer_free(&text);
    return client;
}

static long status_of(Site *site, Request request) {
    int client = begin(site, request);
    bool is_endless = !request.body && !request.path;
    const char *reply =
        receive(site, client, is_endless || request.claimed_length ? "\r\n\r\n" : NULL);
    close(client);
    return strtol(reply + strcspn(reply, " "), NULL, 10);
}
#define STATUS(...) status_of(site, (Request){__VA_ARGS__})

static int open_page(Site *site) {
    int client = begin(site, (Request){0});
    assert_contains(receive(site, client, "\r\n\r\n"), " 200 ");
    return client;
}

static void wait_until_no_page_is_open(Site *site) {
    for (int waits = 0; trp_editor_is_in_use(site->desk.editor); waits++) {
        assert_in_range(waits, 0, 1000);
        trp_editor_wait(site->desk.editor, 10);
    }
}

/* Of this process's own sockets. */
static size_t count_listeners(uint16_t port) {
    size_t count = 0;
    for (int socket = 0; socket < 4096; socket++) {
        struct sockaddr_in address = {0};
        int listens = 0;
        if (!getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, (void *)&listens,
                        &(socklen_t){sizeof listens}) &&
            listens &&
            !getsockname(socket, (struct sockaddr *)&address, &(socklen_t){sizeof address})) {
            assert_int_equal(address.sin_family, AF_INET);
            assert_int_equal(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
            assert_int_equal(ntohs(address.sin_port), port);
            count++;
        }
    }
    return count;
}

SITE_TEST(it_listens_on_loopback_alone_and_only_when_asked) {
    assert_int_equal(count_listeners(site->port), 1);
    Probe probe = {0};
    assert_null(serve(&probe, site->port, "/"));
    assert_reported(&probe, TRP_BAD_CALL);
    assert_int_equal(probe.bytes, 0);
}

SITE_TEST(each_run_has_a_token_of_its_own) {
    Probe probe = {0};
    TrpEditor *other = trp_editor_start(
        &(TrpEditorOptions){.path = site->desk.scratch.folder, .log = probe_log(&probe)});
    if (!trp_page_files[0].path) {
        assert_contains(assert_reported(&probe, TRP_BAD_CALL)->message, "Node.js");
        other = trp_editor_create(&(TrpEditorOptions){.path = site->desk.scratch.folder});
        other->server = serve(&probe, 0, "/");
    }
    const char *token = strchr(trp_editor_url(other), '=') + 1;
    assert_int_equal(strlen(token), 48);
    assert_int_equal(STATUS(.token = token, .body = project_get), 403);
    trp_editor_stop(other);
}

SITE_TEST(every_call_takes_null) {
    char before[4096];
    assert_int_equal(uv_cwd(before, &(size_t){sizeof before}), 0);
    assert_true(platform_change_folder(site->desk.scratch.folder));
    TrpEditor *editor = trp_editor_start(NULL);
    assert_true(platform_change_folder(before));
    assert_int_equal(editor != NULL, trp_page_files[0].path != NULL);
    trp_editor_stop(editor);

    trp_editor_wait(NULL, 0);
    assert_true(trp_editor_poll(NULL) && trp_editor_keeps_unsaved(NULL));
    assert_string_equal(trp_editor_url(NULL), "");
    assert_int_equal(trp_editor_unsaved(NULL), 0);
}

SITE_TEST(the_token_is_needed_whole) {
    char wrong[3][80];
    snprintf(wrong[0], sizeof wrong[0], "%.47s", site->token);
    snprintf(wrong[1], sizeof wrong[1], "%.47sx", site->token);
    snprintf(wrong[2], sizeof wrong[2], "%s0", site->token);
    const char *tokens[] = {"", wrong[0], wrong[1], wrong[2]};
    for (size_t i = 0; i < TRP_COUNT(tokens); i++) {
        assert_int_equal(STATUS(.token = tokens[i], .path = "/"), 403);
        assert_int_equal(STATUS(.token = tokens[i], .path = "/index.html"), 403);
        assert_int_equal(STATUS(.token = tokens[i], .body = project_get), 403);
        assert_int_equal(STATUS(.token = tokens[i]), 403);
    }
    const char *paths[] = {"/rpc/", "/rpc/x", "/RPC", "/x/../rpc", "//rpc", "/%72pc"};
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        assert_in_range(STATUS(.token = "", .path = paths[i]), 400, 405);
    }
    assert_int_equal(STATUS(.token = "", .path = "/assets/a.js"), 200);
    assert_int_equal(STATUS(.body = project_get), 200);
    assert_contains(site->reply.data, "\"id\":7,\"result\"");
}

SITE_TEST(host_and_origin_must_be_its_own) {
    char own[48], local[48], longer[64];
    snprintf(own, sizeof own, "http://%s", site->host);
    snprintf(local, sizeof local, "localhost:%u", site->port);
    snprintf(longer, sizeof longer, "%s.example", own);
    const char *origins[] = {"http://other.example", "null", "http://127.0.0.1", longer};
    for (size_t i = 0; i < TRP_COUNT(origins); i++) {
        assert_int_equal(STATUS(.origin = origins[i], .body = project_get), 403);
        assert_int_equal(STATUS(.origin = origins[i]), 403);
        assert_int_equal(STATUS(.origin = origins[i], .method = "OPTIONS"), 403);
        assert_null(strstr(site->reply.data, "Access-Control"));
    }
    assert_int_equal(STATUS(.host = "other.example", .path = "/"), 403);
    assert_int_equal(STATUS(.host = "other.example", .origin = "http://other.example"), 403);
    assert_int_equal(STATUS(.host = local, .path = "/"), 200);
    assert_int_equal(STATUS(.origin = own), 200);
}

SITE_TEST(only_the_embedded_page_is_served) {
    const char *paths[] = {"/main.scene", "/run.cgi", "/assets/", "/assets/../troupe.xml",
                           "/%2e%2e/troupe.xml"};
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        assert_int_equal(STATUS(.path = paths[i]), 404);
    }
    assert_int_equal(STATUS(.method = "PUT", .path = "/main.scene"), 405);
    assert_int_equal(STATUS(.method = "DELETE", .path = "/main.scene"), 405);
    assert_int_equal(STATUS(.path = "/"), 200);
    assert_contains(site->reply.data, "\r\n\r\nthe page");
    assert_contains(site->reply.data, "Referrer-Policy: no-referrer\r\n");
    assert_contains(site->reply.data,
                    "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_contains(site->reply.data, "frame-ancestors 'none'");
    assert_null(strstr(site->reply.data, "unsafe"));
}

static long status_of_file(Site *site, const char *path) {
    TrpBuffer query = {0};
    trp_buffer_format(&query, "%s&path=", site->token);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        trp_buffer_format(&query, *at < 0x80 ? "%c" : "%%%02x", *at);
    }
    long status = STATUS(.path = "/file", .token = query.data);
    trp_buffer_free(&query);
    return status;
}

SITE_TEST(only_files_inside_the_project_are_served) {
    Scratch *project = &site->desk.scratch, other = scratch_create();
    const char *secret = scratch_write(&other, "secret.png", "secret");
    scratch_write(project, "art/a b.html", "<script>");
    scratch_write(project, ".git/config", "secret");
    assert_int_equal(status_of_file(site, "away/../art/a%20b.html"), 200);
    assert_contains(site->reply.data, "Content-Type: application/octet-stream\r\n");
    assert_contains(site->reply.data, "\r\n\r\n<script>");
    const char *forbidden[] = {secret, ".git/config", "../x.png", "%2e%2e%2fx.png"};
    for (size_t i = 0; i < TRP_COUNT(forbidden); i++) {
        assert_int_equal(status_of_file(site, forbidden[i]), 403);
    }
    assert_int_equal(status_of_file(site, "gone.png"), 404);
    assert_int_equal(status_of_file(site, "art"), 404);
    assert_int_equal(status_of_file(site, "main.scene%00"), 400);
    assert_int_equal(STATUS(.path = "/file", .token = "0&path=main.scene"), 403);
    scratch_remove(&other);
}

/* Elsewhere these are odd names inside the project, of files that are not there. */
SITE_TEST(windows_spellings_reach_nothing_more) {
    scratch_write(&site->desk.scratch, ".git/config", "secret");
    static const char *const paths[] = {"..%5Cx.png",
                                        "art%5C..%5C..%5Cx.png",
                                        "art%5C..%5C.git%5Cconfig",
                                        "C:%5Cx.png",
                                        "C:x.png",
                                        "%5Cx.png",
                                        "%5C%5C%3F%5CC:%5Cx.png",
                                        "%5C%5C.%5CNUL",
                                        "NUL",
                                        "art/com1.png",
                                        "main.scene::$DATA",
                                        "main.scene:hidden",
                                        "main.scene.",
                                        "main.scene%20"};
#ifdef _WIN32
    enum { REFUSAL = 403 };
#else
    enum { REFUSAL = 404 };
#endif
    for (size_t i = 0; i < TRP_COUNT(paths); i++) {
        assert_in_range(status_of_file(site, paths[i]), 403, REFUSAL);
    }
}

SITE_TEST(no_link_leads_outside_and_no_pipe_is_read) {
    Scratch *project = &site->desk.scratch, other = scratch_create();
    scratch_write(project, ".git/config", "secret");
    const char *const links[][2] = {{"out.png", scratch_write(&other, "secret.png", "secret")},
                                    {"away", other.folder},
                                    {"config.png", ".git/config"},
                                    {"in.png", "main.scene"}};
    for (size_t i = 0; i < TRP_COUNT(links); i++) {
        scratch_link(project, links[i][0], links[i][1]);
    }
    assert_int_equal(status_of_file(site, "in.png"), 200);
    assert_int_equal(status_of_file(site, "away/../main.scene"), 200);
    assert_int_equal(status_of_file(site, "out.png"), 403);
    assert_int_equal(status_of_file(site, "away/secret.png"), 403);
    assert_int_equal(status_of_file(site, "config.png"), 403);
#ifndef _WIN32
    assert_int_equal(mkfifo(scratch_path(project, "pipe.png"), 0600), 0);
    assert_int_equal(status_of_file(site, "pipe.png"), 404);
#endif
    for (size_t i = 0; i < TRP_COUNT(links); i++) {
        scratch_delete(project, links[i][0]);
    }
    scratch_remove(&other);
}

/* The refusal comes although none of the body has been sent. */
SITE_TEST(request_sizes_are_capped) {
    assert_int_equal(STATUS(.body = "", .claimed_length = TRP_MAX_REQUEST_SIZE + 1), 413);
    TrpBuffer largest = {0};
    trp_buffer_format(&largest, "%-*s", (int)TRP_MAX_REQUEST_SIZE, project_get);
    assert_int_equal(STATUS(.body = largest.data), 200);
    assert_contains(site->reply.data, "\"id\":7,\"result\"");
    trp_buffer_free(&largest);
}

SITE_TEST(a_page_that_has_gone_makes_room_for_another) {
    int clients[TRP_MOST_PAGES];
    wait_until_no_page_is_open(site);
    for (size_t i = 0; i < TRP_COUNT(clients); i++) {
        clients[i] = open_page(site);
    }
    assert_int_equal(STATUS(0), 503);
    assert_int_equal(STATUS(.body = project_get), 200);
    for (size_t i = 0; i < TRP_COUNT(clients); i++) {
        close(clients[i]);
    }
    wait_until_no_page_is_open(site);
    assert_int_equal(STATUS(0), 200);
}

SITE_TEST(requests_wait_for_the_games_loop) {
    int client = begin(site, (Request){.body = project_get});
    trp_editor_wait(site->desk.editor, 5000);
    assert_false(is_readable(client, 50));
    assert_contains(receive(site, client, NULL), "main.scene");
    close(client);
}

SITE_TEST(every_page_hears_of_a_change) {
    static const char add[] = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"object.add\","
                              "\"params\":{\"file\":\"main.scene\",\"class\":\"Actor\"}}";
    int client = open_page(site);
    assert_int_equal(STATUS(.body = add), 200);
    assert_contains(receive(site, client, "}}"), "\"method\":\"changed\"");
    scratch_write(&site->desk.scratch, "other.scene", "<scene/>");
    assert_contains(receive(site, client, "}}"), "\"method\":\"changed\"");
    close(client);
    assert_int_equal(STATUS(.body = project_get), 200);
    assert_contains(site->reply.data,
                    "\"path\":\"main.scene\",\"kind\":\"scene\",\"unsaved\":true");
    assert_contains(site->reply.data, "other.scene");
}

SITE_TEST(what_is_not_a_request_gets_its_error) {
    const char *const cases[][2] = {
        {"{", "-32700"},
        {"[]", "-32600"},
        {"{\"id\":1,\"method\":\"project.get\"}", "-32600"},
        {"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"nothing\"}", "-32601"},
        {"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"file.text\",\"params\":[]}", "-32602"},
        {"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"file.text\",\"params\":{\"file\":3}}",
         "-32602"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        assert_int_equal(STATUS(.body = cases[i][0]), 200);
        assert_contains(site->reply.data, cases[i][1]);
    }
    assert_int_equal(STATUS(.body = "{\"jsonrpc\":\"2.0\",\"method\":\"project.get\"}"), 204);
}
int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_listens_on_loopback_alone_and_only_when_asked),
        cmocka_unit_test(each_run_has_a_token_of_its_own),
        cmocka_unit_test(every_call_takes_null),
        cmocka_unit_test(the_token_is_needed_whole),
        cmocka_unit_test(host_and_origin_must_be_its_own),
        cmocka_unit_test(only_the_embedded_page_is_served),
        cmocka_unit_test(only_files_inside_the_project_are_served),
        cmocka_unit_test(windows_spellings_reach_nothing_more),
        cmocka_unit_test(no_link_leads_outside_and_no_pipe_is_read),
        cmocka_unit_test(request_sizes_are_capped),
        cmocka_unit_test(a_page_that_has_gone_makes_room_for_another),
        cmocka_unit_test(requests_wait_for_the_games_loop),
        cmocka_unit_test(every_page_hears_of_a_change),
        cmocka_unit_test(what_is_not_a_request_gets_its_error),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
