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
} Side;

typedef struct Table {
    Side sides[MOST_SIDES];
    size_t count;
} Table;

/* The row's first side with that role, or NULL. */
const Side *table_find(const Table *table, const char *key, BenchRole role);
/* As a Markdown table, in columns that line up. */
void table_print(const Table *table, FILE *file);
bool table_write_json(const Table *table, const char *path);
bool table_write_chart(const Table *table, const char *path);

#endif
