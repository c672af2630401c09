/* The editor's calls on a scene of 100,000 siblings, made over loopback as its page makes them. */
#include "harness/bench.h"
#include "harness/folder.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <troupe/editor.h>
#include <unistd.h>

enum { LARGE = 100000 };

#define SCENE "\"file\":\"main.scene\""
#define ADD SCENE ",\"class\":\"Actor\""

typedef struct Site {
    TrpBuffer reply;
    TrpEditor *editor;
    int objects;
    long version; /* of what the viewport has */
} Site;

/* Gives the response. */
static const char *ask(Site *site, const char *method, const char *parameters) {
    const char *url = trp_editor_url(site->editor);
    uint16_t port = (uint16_t)strtoul(strrchr(url, ':') + 1, NULL, 10);
    TrpBuffer body = {0}, *text = &site->reply;
    trp_buffer_format(&body, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":{%s}}",
                      method, parameters);
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text,
                      "POST /rpc%s HTTP/1.0\r\nHost: 127.0.0.1:%u\r\nContent-Length: %zu\r\n\r\n%s",
                      strchr(url, '?'), port, body.length, trp_buffer_text(&body));
    trp_buffer_free(&body);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    BENCH_REQUIRE(connect(client, (struct sockaddr *)&address, sizeof address) == 0);
    BENCH_REQUIRE(write(client, text->data, text->length) == (ssize_t)text->length);
    while (!poll(&(struct pollfd){client, POLLIN, 0}, 1, 0)) {
        trp_editor_poll(site->editor);
    }
    trp_buffer_truncate(text, 0);
    char bytes[1 << 16];
    for (ssize_t length; (length = read(client, bytes, sizeof bytes)) > 0;) {
        trp_buffer_append(text, bytes, (size_t)length);
    }
    close(client);
    BENCH_REQUIRE(strstr(trp_buffer_text(text), "\"result\":") != NULL);
    return text->data;
}

/* An edit is over once the page can show it. Gives how many objects the scene has gained. */
static int look(Site *site) {
    char since[64];
    snprintf(since, sizeof since, SCENE ",\"since\":%ld", site->version);
    const char *version = strstr(ask(site, "view.changes", since), "\"version\":");
    site->version = strtol(version + strlen("\"version\":"), NULL, 10);
    const char *total = strstr(ask(site, "outline.rows", SCENE), "\"total\":");
    return (int)strtol(total + strlen("\"total\":"), NULL, 10) - 1 - site->objects;
}

/* It is never closed: stopping the editor would take two seconds, and the process soon ends. */
static Site open_site(int objects) {
    Site site = {.objects = objects};
    TrpBuffer text = {0};
    bench_enter_folder();
    trp_buffer_append_text(&text, "<scene>\n");
    for (int i = 0; i < objects; i++) {
        trp_buffer_format(&text,
                          "  <actor id=\"a%d\" name=\"Thing %d\" class=\"Actor\">\n"
                          "    <set name=\"position\" value=\"%d 0 %d\"/>\n  </actor>\n",
                          i, i, i % 300, i / 300);
    }
    trp_buffer_append_text(&text, "</scene>\n");
    bench_write_file("main.scene", text.data, text.length);
    trp_buffer_free(&text);
    site.editor = trp_editor_start(&(TrpEditorOptions){.path = "main.scene"});
    BENCH_REQUIRE(site.editor != NULL && look(&site) == 0);
    return site;
}

static void time_adding(Bench *bench, int objects) {
    Site site = open_site(objects);
    while (bench_next_pass(bench)) {
        int before = look(&site);
        bench_start(bench);
        ask(&site, "object.add", ADD);
        int after = look(&site);
        bench_stop(bench, 1);
        bench_expect(bench, (uint64_t)(after - before), 1);
    }
}

BENCH_AT_TWO_SIZES(time_adding, LARGE)

static void time_call(Bench *bench, bool adds_first, const char *method, const char *parameters) {
    Site site = open_site(LARGE);
    while (bench_next_pass(bench)) {
        if (adds_first) {
            ask(&site, "object.add", ADD);
            look(&site);
        }
        bench_start(bench);
        ask(&site, method, parameters);
        look(&site);
        bench_stop(bench, 1);
    }
}

static void time_setting(Bench *bench) {
    Site site = open_site(LARGE);
    for (int x = 0; bench_next_pass(bench); x++) {
        char parameters[128];
        snprintf(parameters, sizeof parameters,
                 SCENE ",\"address\":\"a777\",\"property\":\"position\",\"value\":\"%d 2 3\"", x);
        bench_start(bench);
        ask(&site, "object.set", parameters);
        look(&site);
        bench_stop(bench, 1);
    }
}

static void time_undoing(Bench *bench) {
    time_call(bench, true, "project.undo", "");
}

static void time_saving(Bench *bench) {
    time_call(bench, true, "project.save", "");
}

static void time_viewing(Bench *bench) {
    time_call(bench, false, "view.changes", SCENE);
}

/* Each pass takes another object. `rest` has the parameters besides its address. */
static void time_editing(Bench *bench, const char *method, const char *rest) {
    Site site = open_site(LARGE);
    for (int i = 1; bench_next_pass(bench); i++) {
        char parameters[128];
        snprintf(parameters, sizeof parameters, SCENE ",\"addresses\":[\"a%d\"]%s", i, rest);
        bench_start(bench);
        ask(&site, method, parameters);
        look(&site);
        bench_stop(bench, 1);
    }
}

static void time_deleting(Bench *bench) {
    time_editing(bench, "object.delete", "");
}

static void time_duplicating(Bench *bench) {
    time_editing(bench, "object.duplicate", "");
}

static void time_moving(Bench *bench) {
    time_editing(bench, "object.reparent", ",\"parent\":\"a0\"");
}

BENCH_SIDES(BENCH_SCALING("editor_add", time_adding),
            {"editor_add", time_setting, BENCH_MARK, "set a value"},
            {"editor_add", time_deleting, BENCH_MARK, "delete"},
            {"editor_add", time_duplicating, BENCH_MARK, "duplicate"},
            {"editor_add", time_moving, BENCH_MARK, "move"},
            {"editor_add", time_undoing, BENCH_MARK, "undo"},
            {"editor_add", time_saving, BENCH_MARK, "save"},
            {"editor_add", time_viewing, BENCH_MARK, "fill the viewport"});
