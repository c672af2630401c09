/* Judging the rows against their targets, and writing them as Markdown and as JSON. */
#include "harness/table.h"

#include <jansson.h>
#include <string.h>

const Side *table_find(const Table *table, const char *key, BenchRole role) {
    for (const Side *side = table->sides; side < table->sides + table->count; side++) {
        if (side->role == role && strcmp(side->key, key) == 0) {
            return side;
        }
    }
    return NULL;
}

/* 0 if the peer was not measured. */
static double ratio_of(const Table *table, const Side *ours) {
    const Side *peer = table_find(table, ours->key, BENCH_PEER);
    return peer ? peer->best / ours->best : 0;
}

/* Of the row whose name is the first `length` bytes of the key of `first`, one of its cases. */
static const Side *worst_case(const Table *table, const Side *first, size_t length) {
    const Side *worst = first;
    for (const Side *side = first; side < table->sides + table->count; side++) {
        if (side->role == BENCH_OURS && strncmp(side->key, first->key, length + 1) == 0 &&
            ratio_of(table, side) < ratio_of(table, worst)) {
            worst = side;
        }
    }
    return worst;
}

void table_add_worst_cases(const Table *measured, Table *table) {
    const Side *end = measured->sides + measured->count;
    for (const Side *side = measured->sides; side < end; side++) {
        char row[sizeof side->key] = "";
        size_t length = strcspn(side->key, "/");
        memcpy(row, side->key, length);
        if (side->role == BENCH_OURS && side->key[length] && !table_find(table, row, BENCH_OURS)) {
            const Side *worst = worst_case(measured, side, length);
            for (const Side *each = measured->sides; each < end; each++) {
                if (strcmp(each->key, worst->key) == 0) {
                    table->sides[table->count] = *each;
                    table->sides[table->count++].key[length] = '\0';
                }
            }
        }
        table->sides[table->count++] = *side;
    }
}

static const char *verdict(const Table *table, const Side *ours) {
    double ratio = ratio_of(table, ours);
    return !ours->target ? "" : !ratio ? "no peer" : ratio >= ours->target ? "yes" : "no";
}

typedef struct Cell {
    char text[32];
} Cell;

/* To three figures or so, and never with an exponent. */
static Cell figure(double value, const char *suffix) {
    Cell cell;
    snprintf(cell.text, sizeof cell.text, "%.*f%s", (value < 10) + (value < 100), value, suffix);
    return cell;
}

static Cell cost(const Side *side) {
    if (!side) {
        return (Cell){"-"};
    }
    if (strcmp(side->unit, "bytes") == 0) {
        return figure(side->best, " B");
    }
    return side->best >= 1e6   ? figure(side->best / 1e6, " ms")
           : side->best >= 1e4 ? figure(side->best / 1e3, " us")
                               : figure(side->best, " ns");
}

static void print_marks(const Table *table, const char *key, FILE *file) {
    const char *separator = "";
    for (const Side *side = table->sides; side < table->sides + table->count; side++) {
        if (side->role == BENCH_MARK && strcmp(side->key, key) == 0) {
            fprintf(file, "%s%s %s", separator, side->name, cost(side).text);
            separator = "; ";
        }
    }
}

#define COLUMNS "| %-17s | %8s | %-28s | %9s | %6s | %6s | %-8s | "

void table_print(const Table *table, FILE *file) {
    fprintf(file, COLUMNS "Other marks |\n", "Row", "Troupe", "Peer", "Its cost", "Ratio", "Target",
            "Met");
    fprintf(file, COLUMNS "--- |\n", "---", "---:", "---", "---:", "---:", "---:", "---");
    for (const Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        if (ours->role != BENCH_OURS) {
            continue;
        }
        const Side *peer = table_find(table, ours->key, BENCH_PEER);
        Cell ratio = peer ? figure(peer->best / ours->best, "x") : cost(NULL), target = cost(NULL);
        if (ours->target) {
            snprintf(target.text, sizeof target.text, "%gx", ours->target);
        }
        fprintf(file, COLUMNS, ours->key, cost(ours).text, ours->name, cost(peer).text, ratio.text,
                target.text, verdict(table, ours));
        print_marks(table, ours->key, file);
        fprintf(file, " |\n");
    }
}

bool table_write_json(const Table *table, const char *path) {
    json_t *rows = json_array();
    bool done = true;
    for (const Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        if (ours->role != BENCH_OURS) {
            continue;
        }
        const Side *peer = table_find(table, ours->key, BENCH_PEER);
        json_t *row =
            json_pack("{ss sf ss so so}", "key", ours->key, "ours", ours->best, "peer", ours->name,
                      "peer_value", peer ? json_real(peer->best) : json_null(), "ratio",
                      peer ? json_real(peer->best / ours->best) : json_null());
        done &= json_array_append_new(rows, row) == 0;
    }
    json_t *top = json_pack("{so}", "rows", rows);
    done = done && json_dump_file(top, path, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0;
    json_decref(top);
    return done;
}
