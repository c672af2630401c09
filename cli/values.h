/* A world's reflected values as JSON. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "game.h"

/* Start with `{.game = game}`, and end with values_finish. */
typedef struct Values {
    const Game *game;
    TrpBuffer output, scratch;
} Values;

/* The address that a dump gives the object. It lasts until the next call. */
const char *values_address(Values *values, const TrpObject *object);
/* Adds the object's address, or null. */
void values_add_reference(Values *values, const TrpObject *object);
/* An object itself is a value of its class's layout. */
void values_add(Values *values, const TrpType *type, const void *value);
/* Writes the rest of the output. */
void values_finish(Values *values);

#endif
