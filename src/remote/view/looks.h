/* An actor's look: the list of what it and its components draw, in the actor's own space.
 *
 * The same code either hashes a look or writes it as JSON. Hashing is many times quicker, and tells
 * whether the page has the look already. */
#ifndef TRP_REMOTE_VIEW_LOOKS_H
#define TRP_REMOTE_VIEW_LOOKS_H

#include "remote/stage.h"

#include <troupe/canvas.h>
#include <troupe/tiled.h>

typedef struct TrpLook {
    TrpCanvas canvas;
    const TrpStage *stage;
    const TrpObject *object; /* that is being described */
    bool is_written;         /* else it is hashed */
    bool reads_others;       /* a `draw` hook may have followed a reference to another actor */
    uint64_t hash;
    json_t *parts, *part; /* `part` is the last of them; both are NULL once memory has run out */
    TrpBuffer text;
} TrpLook;

/* Gives the hash, `reads_others` and, if it `is_written`, the parts for the caller to free. */
TrpLook trp_look_of(const TrpStage *stage, TrpActor *actor, bool is_written);
/* A chunk's cells, row by row, in one text. */
json_t *trp_chunk_json(const TrpTiledTileLayer *layer, int32_t x, int32_t y);

/* ---- Describing a look ---- */

/* Starts a part. The next calls give it members. */
void trp_look_part(TrpLook *look, const char *kind);
void trp_look_number(TrpLook *look, const char *name, double number);
/* As one text. */
void trp_look_floats(TrpLook *look, const char *name, const void *floats, size_t count);
/* NULL and "" are left out. */
void trp_look_text(TrpLook *look, const char *name, const char *text);
/* A path from the folder of the file that declares the object, as one from the project's. */
void trp_look_source(TrpLook *look, TrpString path);

/* Describes the object if it is one of a Tiled map's components. */
void trp_look_tiled(TrpLook *look);

#endif
