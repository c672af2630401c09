/* Finding a row's sides, and writing the rows as JSON. */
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

const Side *table_against(const Table *table, const Side *ours) {
    const Side *found = NULL;
    for (BenchRole role = BENCH_PEER; !found && role <= BENCH_SMALLER; role++) {
        found = table_find(table, ours->key, role);
    }
    return found;
}

const Side *table_strongest(const Table *table, const Side *ours) {
    const Side *strongest = table_find(table, ours->key, BENCH_PEER);
    for (const Side *side = table->sides; side < table->sides + table->count; side++) {
        if (side->role == BENCH_RIVAL && strcmp(side->key, ours->key) == 0 &&
            (!strongest || side->best < strongest->best)) {
            strongest = side;
        }
    }
    return strongest;
}

const char *table_name(const Side *ours, const Side *other) {
    return other && other->role == BENCH_RIVAL ? other->name : ours->name;
}

/* 0 if the other side was not measured. */
static double ratio_of(const Table *table, const Side *ours) {
    const Side *other = table_against(table, ours);
    return other ? other->best / ours->best : 0;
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

bool table_write_json(const Table *table, const char *path) {
    json_t *rows = json_array();
    bool done = true;
    for (const Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        if (ours->role != BENCH_OURS) {
            continue;
        }
        const Side *peer = table_against(table, ours);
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
