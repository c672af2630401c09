/* The tool's commands, each as a process of its own on generated files, per thing in those files.
 * Each input is set beside a tenth of its size. With BENCH_DETAIL in the environment, a side also
 * prints the time and the peak memory of each command. */
/* NOLINTNEXTLINE(*-reserved-*identifier): it is how libc is asked for wait4 */
#define _DEFAULT_SOURCE
#include "harness/bench.h"
#include "harness/folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

/* In a scene, every hundredth thing has another value in each edit, so that the two merge. */
typedef enum Edit { OURS, THEIRS, UNEDITED = 100 } Edit;

typedef struct Input {
    unsigned count;
    void (*write_files)(unsigned count);
    void (*write_thing)(FILE *scene, unsigned index,
                        unsigned count); /* NULL if there is no scene */
    unsigned things;                     /* in the scene */
    const char *const (*commands)[8];
} Input;

static FILE *create_file(const char *name) {
    FILE *file = fopen(name, "w");
    BENCH_REQUIRE(file != NULL);
    return file;
}

static FILE *create_prefab(const char *family, unsigned index) {
    char name[40];
    snprintf(name, sizeof name, "%s%u.prefab", family, index);
    FILE *file = create_file(name);
    fprintf(file, "<prefab name='%s%u'", family, index);
    return file;
}

static void finish(FILE *file, const char *end) {
    BENCH_REQUIRE(fputs(end, file) >= 0 && fclose(file) == 0);
}

/* ---- Inputs ---- */

static void write_kinds(unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        FILE *file = create_prefab("Kind", i);
        fprintf(file,
                "><var name='life' type='int' value='%u'/><var name='pal' type='ref:Kind%u'/>\n"
                "<var name='next' type='class:Actor' value='Kind%u'/>\n"
                "<component id='body' class='Mesh'/><actor id='hand' class='Actor'/>\n"
                "<graph><node id='start' type='event' name='begin_play'/>"
                "<node id='heal' type='set' name='life'/><wire from='start.then' to='heal.exec'/>",
                i, i * 3 % count, i * 7 % count);
        finish(file, "</graph></prefab>\n");
    }
}

static void write_kind(FILE *scene, unsigned index, unsigned count) {
    fprintf(scene, "class='Kind%u'>", index % count);
}

static void write_lines(FILE *file, unsigned book) {
    for (unsigned i = 0; i < 100; i++) {
        fprintf(file, "<item value='Line %u of the \"book\" %u'/>\n", i, book);
    }
}

static void write_book_class(unsigned count) {
    FILE *file = create_prefab("Book", 0);
    fputs("><var name='cites' type='ref:Actor[]'/><var name='lines' type='string[]'>\n", file);
    write_lines(file, count);
    finish(file, "</var></prefab>\n");
}

static void write_book(FILE *scene, unsigned index, unsigned count) {
    uint64_t state = index;
    fputs("class='Book0'><set name='cites'>", scene);
    for (int i = 0; i < 20; i++) {
        fprintf(scene, "<item ref='a%u'/>", (unsigned)(bench_random(&state) % count));
    }
    if (index % 2) {
        fputs("</set><set name='lines'>", scene);
        write_lines(scene, index);
    }
    fputs("</set>", scene);
}

static void write_rock(FILE *scene, unsigned index, unsigned count) {
    (void)count;
    fprintf(scene, "name='Rock %u' class='Actor'>", index);
}

enum { CHAINS = 20 };

static void write_chains(unsigned length) {
    for (unsigned i = 0; i < CHAINS * length; i++) {
        FILE *file = create_prefab("Link", i);
        if (i % length) {
            fprintf(file,
                    " extends='Link%u'><override target='n%u'><set name='scale' value='2 2 2'/>"
                    "</override",
                    i - 1, i - 1);
        }
        fprintf(file, "><var name='v%u' type='float' value='1'/><actor id='n%u' class='Actor'/>", i,
                i);
        finish(file, "</prefab>\n");
    }
}

static void write_last_link(FILE *scene, unsigned index, unsigned length) {
    fprintf(scene, "class='Link%u'>", (index + 1) * length - 1);
}

static void write_single_files(unsigned count) {
    FILE *model = create_file("model.gltf"), *map = create_file("map.tmx");
    FILE *rows = create_file("rows.ini"), *graph = create_file("Steps.graph");
    fputs("{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [",
          model);
    fputs("<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>"
          "<objectgroup id='1'>\n",
          map);
    fputs("<prefab name='Steps'><graph><node id='n0' type='event' name='begin_play'/>\n", graph);
    for (unsigned i = 1; i <= count; i++) {
        fprintf(model, "{\"name\": \"Bone\", \"translation\": [%u, 1.5, 2]", i);
        if (2 * i <= count) {
            fprintf(model, ", \"children\": [%u, %u]", 2 * i - 1, 2 * i);
        }
        fputs("},\n", model);
        fprintf(map,
                "<object id='%u' x='%u' y='3' width='4' height='4'><properties><property "
                "name='next' type='object' value='%u'/></properties></object>\n",
                i, i, i * 7 % count + 1);
        fprintf(rows, "+GameplayTagList=(Tag=\"Group%u.Tag%u\",DevComment=\"\")\n", i % 50, i);
        fprintf(graph, "<node id='n%u' type='print'/><wire from='n%u.then' to='n%u.exec'/>\n", i,
                i - 1, i);
    }
    finish(model, "{}]}\n");
    finish(map, "</objectgroup></map>\n");
    finish(rows, "");
    finish(graph, "</graph></prefab>\n");
}

static void write_scene(const Input *input, const char *name, Edit edit) {
    FILE *scene = create_file(name);
    fputs("<scene>\n", scene);
    for (unsigned i = 0; i < input->things; i++) {
        fprintf(scene, "<actor id='a%u' ", i);
        input->write_thing(scene, i, input->count);
        fprintf(scene, "<set name='position' value='%u.25 %d 7.125'/></actor>\n", i * 5,
                i % UNEDITED == edit);
    }
    finish(scene, "</scene>\n");
}

/* ---- Running ---- */

static const char *const on_a_project[][8] = {
    {"run", "main.scene", "--frames", "10", "--save", "game.save"},
    {"run", "game.save", "--frames", "1"},
    {"check", "."},
    {"dump", "main.scene"},
    {"dump", "main.scene", "--json"},
    {"classes", "."},
    {"tags", "."},
    {"fmt", "untidy"},
    {"merge", "main.scene", "ours", "theirs"},
    {NULL}};

/* In this order, since a map is imported into its folder's project. */
static const char *const on_single_files[][8] = {{"import", "map.tmx", "-o", "Map.prefab"},
                                                 {"import", "model.gltf", "-o", "Model.prefab"},
                                                 {"import", "rows.ini", "-o", "rows.tags"},
                                                 {"tags", "rows.tags"},
                                                 {"show", "Steps.graph"},
                                                 {NULL}};

static void run_tool(const char *const words[8]) {
    const char *arguments[9] = {TOOL_PATH};
    for (size_t i = 0; words[i]; i++) {
        arguments[i + 1] = words[i];
    }
    uint64_t start = uv_hrtime();
    pid_t process = fork();
    if (!process) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(TOOL_PATH, (char *const *)arguments);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    struct rusage usage;
    BENCH_REQUIRE(process > 0 && wait4(process, &status, 0, &usage) == process && status == 0);
    if (getenv("BENCH_DETAIL")) {
        fprintf(stderr, "%7.1f ms %7ld KiB ", (double)(uv_hrtime() - start) / 1e6, usage.ru_maxrss);
        for (size_t i = 0; words[i]; i++) {
            fprintf(stderr, "%s%c", words[i], words[i + 1] ? ' ' : '\n');
        }
    }
}

/* What the last pass changed is put back. */
static void prepare_pass(const Input *input) {
    if (input->write_thing) {
        write_scene(input, "untidy", UNEDITED);
        write_scene(input, "ours", OURS);
    }
    remove("Map.prefab");
    remove("Model.prefab");
    remove("rows.tags");
}

/* A command that fails ends the run, so the checksum only says that all have succeeded. */
static void time_commands(Bench *bench, Input input) {
    bench_enter_folder();
    if (input.write_files) {
        input.write_files(input.count);
    }
    if (input.write_thing) {
        write_scene(&input, "main.scene", UNEDITED);
        write_scene(&input, "theirs", THEIRS);
    }
    while (bench_next_pass(bench)) {
        size_t succeeded = 0;
        prepare_pass(&input);
        bench_start(bench);
        for (; input.commands[succeeded][0]; succeeded++) {
            run_tool(input.commands[succeeded]);
        }
        bench_stop(bench, input.count);
        bench_checksum(bench, succeeded);
    }
}

#define INPUT(name, size, ...) \
    static void name##_at(Bench *bench, unsigned count) { \
        time_commands(bench, (Input){count, __VA_ARGS__}); \
    } \
    BENCH_AT_TWO_SIZES(name##_at, size)

INPUT(prefabs, 5000, write_kinds, write_kind, 3 * count, on_a_project)
INPUT(strings, 5000, write_book_class, write_book, count, on_a_project)
INPUT(siblings, 100000, NULL, write_rock, count, on_a_project)
INPUT(variants, 250, write_chains, write_last_link, CHAINS, on_a_project)
INPUT(files, 50000, write_single_files, NULL, 0, on_single_files)

#define ROW(name) BENCH_SCALING("tool_" #name, name##_at)

BENCH_SIDES(ROW(prefabs), ROW(strings), ROW(siblings), ROW(variants), ROW(files));
