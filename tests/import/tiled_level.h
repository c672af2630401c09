/* Importing a map or a model into a project, and spawning what comes of it. */
#ifndef TESTS_IMPORT_TILED_LEVEL_H
#define TESTS_IMPORT_TILED_LEVEL_H

#include "support/scratch.h"

#include <troupe/import_tiled.h>
#include <troupe/troupe.h>

/* The start of an orthogonal map, all on its first line, with a tileset of 100,000 tiles. */
#define MAP_START \
    "<map width='2' height='2' tilewidth='16' tileheight='16'>" \
    "<tileset firstgid='1' tilewidth='16' tileheight='16' tilecount='100000'/>"
#define OBJECTS(objects) MAP_START "<objectgroup id='1'>" objects "</objectgroup></map>"

typedef struct Level {
    Probe probe;
    Scratch scratch;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpActor *root;
    size_t prefab_size;
    const char *scene; /* to choose in a model */
} Level;

void level_start(Level *level);
/* Checks that nothing is left allocated. */
void level_end(Level *level);
void level_declare(Level *level, const char *source);

/* Writes a file in the scratch folder, with double quotes for single ones, and gives its path. */
const char *level_write_json(Level *level, const char *name, const char *json);

/* Imports the file as "Level.prefab" in the scratch folder, and spawns it if that works. */
bool level_load_file(Level *level, const char *path);
/* The same for a map's text, which is written to "maps/level.tmx". */
bool level_load(Level *level, const char *map);
void level_load_quietly(Level *level, const char *map);
/* Imports a map that must be refused with one error, of that code and at that line. */
void expect_refusal(const char *map, TrpCode code, uint32_t line);

/* These fail the test if there is no such thing. */
TrpActor *level_actor(const Level *level, const char *id);
const TrpTiledShape *level_shape(const Level *level, const char *id);
const TrpPropertyEntry *level_entry(const Level *level, const char *id, const char *name);
/* Where a property of that actor is. */
const void *level_value(const Level *level, const char *id, const char *name);

void assert_near(TrpVec3 found, float x, float y, float z);

#endif
