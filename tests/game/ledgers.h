/* A prefab that keeps maps of structs and enums from files, which a patch reshapes. */
#ifndef TESTS_GAME_LEDGERS_H
#define TESTS_GAME_LEDGERS_H

#include "support/scratch.h"

enum { LEDGER_VARIANTS = 48 };

/* Writes Ledger, its base and its types. Each variant goes by the others' names as former ones. */
void write_ledgers(Scratch *scratch, uint32_t variant);

#endif
