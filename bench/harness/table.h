/* The rows that the programs in bench/rows/ declare between them, and what was measured. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "harness/bench.h"

#include <stdio.h>

enum { MOST_SIDES = 256 };

typedef struct Side {
    char *program;
    char number[8], key[40], name[80];
    BenchRole role;
    double target;
    double best; /* in `unit`, for each operation */
    char unit[8];
    char checksum[20]; /* empty if it gave none */
    long round;        /* in which it was last measured */
} Side;

typedef struct Table {
    Side sides[2 * MOST_SIDES]; /* with room for the copies of worst cases */
    size_t count;
} Table;

/* The row's first side with that role, or NULL. */
const Side *table_find(const Table *table, const char *key, BenchRole role);
/* What the row's ratio is taken against, or NULL if that was not measured. */
const Side *table_against(const Table *table, const Side *ours);
/* Of the row's peer and rivals, the one that costs least; NULL if there is none. */
const Side *table_strongest(const Table *table, const Side *ours);
/* A peer has its name on our side, so that the name shows where the peer is not installed. */
const char *table_name(const Side *ours, const Side *other);
/* Copies `measured` to the empty `table`, with a row ROW before the cases ROW/CASE that repeats the
 * worst of them. */
void table_add_worst_cases(const Table *measured, Table *table);
/* As Markdown tables, in columns that line up (markdown.c). */
void table_print(const Table *table, FILE *file);
bool table_write_json(const Table *table, const char *path);
/* The rows that have a peer (chart.c). */
bool table_write_chart(const Table *table, const char *path);

#endif
