/* Gathers the sides that the programs in bench/rows/ offer, and runs each row's sides in turn,
 * several times over. Every run is a process of its own, so peers that export the same symbols can
 * stand side by side, and no side inherits another's heap. */
#include "harness/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static void on_exit_of(uv_process_t *process, int64_t status, int signal) {
    *(bool *)process->data = !status && !signal;
    uv_close((uv_handle_t *)process, NULL);
}

/* Its standard output, to be closed; NULL, with a message, if it fails. `argument` may be NULL. */
static FILE *run(char *program, char *argument) {
    FILE *output = tmpfile();
    if (!output) {
        perror("error: cannot make a temporary file");
        return NULL;
    }
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                      {.flags = UV_INHERIT_FD, .data.fd = fileno(output)},
                                      {.flags = UV_INHERIT_FD, .data.fd = fileno(stderr)}};
    uv_process_options_t options = {.exit_cb = on_exit_of,
                                    .file = program,
                                    .args = (char *[]){program, argument, NULL},
                                    .stdio_count = 3,
                                    .stdio = streams};
    bool succeeded = false;
    uv_process_t process = {.data = &succeeded};
    int error = uv_spawn(uv_default_loop(), &process, &options);
    if (error) {
        uv_close((uv_handle_t *)&process, NULL);
    }
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    if (!succeeded) {
        fprintf(stderr, "error: %s %s: %s\n", program, argument ? argument : "",
                error ? uv_strerror(error) : "failed");
        fclose(output);
        return NULL;
    }
    rewind(output);
    return output;
}

/* "spawn" chooses spawn_1 and spawn_16, and "spawn_1" only itself. */
static bool chooses(const char *filter, const char *key) {
    size_t length = strlen(filter);
    return strncmp(filter, key, length) == 0 && (!key[length] || strchr("_/", key[length]));
}

static bool gather(Table *table, char *program, char **filters) {
    FILE *list = run(program, NULL);
    bool done = list != NULL;
    for (char line[256]; done && fgets(line, sizeof line, list);) {
        Side side = {.program = program, .best = INFINITY};
        int role = 0;
        int fields = sscanf(line, "%7s %39s %d %lf %79[^\n]", side.number, side.key, &role,
                            &side.target, side.name);
        side.role = (BenchRole)role;
        bool chosen = !*filters;
        for (char **filter = filters; *filter; filter++) {
            chosen |= chooses(*filter, side.key);
        }
        if (fields < 4 || table->count == MOST_SIDES ||
            (side.role < BENCH_RIVAL && table_find(table, side.key, side.role))) {
            fprintf(stderr, "error: %s lists a side that is malformed or one too many: %s", program,
                    line);
            done = false;
        } else if (chosen) {
            table->sides[table->count++] = side;
        }
    }
    if (list) {
        fclose(list);
    }
    return done;
}

static bool check_filters(const Table *table, char **filters) {
    for (; *filters; filters++) {
        bool used = false;
        for (size_t i = 0; i < table->count; i++) {
            used |= chooses(*filters, table->sides[i].key);
        }
        if (!used) {
            fprintf(stderr, "error: there is no row %s; docs/performance.md lists them\n",
                    *filters);
            return false;
        }
    }
    return true;
}

static bool is_same_side(const Side *a, const Side *b) {
    return a->program == b->program && strcmp(a->number, b->number) == 0;
}

/* The result also goes to the other rows that have this side. */
static bool measure(Table *table, Side *side, long round) {
    if (side->round == round) {
        return true;
    }
    FILE *output = run(side->program, side->number);
    if (!output) {
        return false;
    }
    double value = 0;
    bool done = fscanf(output, "%lf %7s %19s", &value, side->unit, side->checksum) >= 2;
    fclose(output);
    if (!done) {
        fprintf(stderr, "error: %s %s printed no result\n", side->program, side->number);
    }
    for (Side *same = table->sides; same < table->sides + table->count; same++) {
        if (is_same_side(same, side)) {
            same->best = fmin(same->best, value);
            same->round = round;
            memmove(same->unit, side->unit, sizeof side->unit);
            memmove(same->checksum, side->checksum, sizeof side->checksum);
        }
    }
    return done;
}

static bool measure_row(Table *table, Side *ours, long round) {
    if (!measure(table, ours, round)) {
        return false;
    }
    for (Side *side = table->sides; side < table->sides + table->count; side++) {
        if (strcmp(side->key, ours->key) != 0) {
            continue;
        }
        if (!measure(table, side, round)) {
            return false;
        }
        if (*side->checksum && strcmp(side->checksum, ours->checksum) != 0) {
            fprintf(stderr, "error: %s: our checksum is %s, but %s %s gives %s\n", ours->key,
                    ours->checksum, side->program, side->number, side->checksum);
            return false;
        }
    }
    return true;
}

/* One round goes through all the rows, so that a busy spell on the machine spoils few of any one
 * row's runs. The checks of scaling are slow, and look for a factor of ten, so fewer runs do. */
static bool run_round(Table *table, long round) {
    enum { ROUNDS_FOR_A_CHECK = 3 };
    for (Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        bool sits_out =
            round % ROUNDS_FOR_A_CHECK != 1 && table_find(table, ours->key, BENCH_SMALLER);
        if (ours->role == BENCH_OURS && !sits_out && !measure_row(table, ours, round)) {
            return false;
        }
    }
    return true;
}

int main(int count, char **arguments) {
    int divider = 4;
    while (divider < count && strcmp(arguments[divider], "--") != 0) {
        divider++;
    }
    long rounds = divider < count ? strtol(arguments[3], NULL, 10) : 0;
    if (rounds < 1) {
        fprintf(stderr, "usage: %s JSON_FILE SVG_FILE ROUNDS PROGRAM... -- [ROW...]\n",
                arguments[0]);
        return 2;
    }
    char **filters = arguments + divider + 1;
    static Table table, results;
    bool done = true;
    for (int i = 4; done && i < divider; i++) {
        done = gather(&table, arguments[i], filters);
    }
    done = done && check_filters(&table, filters);
    for (long round = 1; done && round <= rounds; round++) {
        fprintf(stderr, "round %ld of %ld\n", round, rounds);
        done = run_round(&table, round);
    }
    if (!done) {
        return EXIT_FAILURE;
    }
    table_add_worst_cases(&table, &results);
    table_print(&table, stdout);
    if (!table_write_json(&results, arguments[1]) || !table_write_chart(&table, arguments[2])) {
        fprintf(stderr, "error: cannot write %s and %s\n", arguments[1], arguments[2]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
