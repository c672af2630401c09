/* Packs: all that a project declares, in one file that opens quickly and needs no XML code. `troupe
 * pack` writes one, and CMake's troupe_embed_pack puts one inside a program. docs/shipping.md has
 * the rules. */
#ifndef TROUPE_PACK_H
#define TROUPE_PACK_H

#include <troupe/definition.h>
#include <troupe/scenes.h>

TRP_BEGIN_C

/* A pack in a file or, if `bytes` is set, in memory. Then the path only names it in diagnostics. */
typedef struct TrpPack {
    const char *path;
    const void *bytes;
    size_t size;
    bool is_static; /* the bytes outlast the registry and never change, so they need no copy */
} TrpPack;

/* Declares the pack's tags, settings and classes, and makes its scenes the registry's. Register the
 * game's C classes first. It succeeds whole or changes nothing.
 *
 * A pack adds to those that are open, and replaces their files that have the same paths or that
 * declare the same names. Worlds that are running follow, as they follow a reload. Nothing else may
 * use the registry meanwhile. */
TRP_API bool trp_pack_open(TrpRegistry *registry, const char *path);
/* The same for several, earliest first, as one step. */
TRP_API bool trp_packs_open(TrpRegistry *registry, const TrpPack *packs, size_t count);

/* Bakes every prefab and scene of the open packs, so that every problem is reported. False if there
 * was an error. */
TRP_API bool trp_packs_check(TrpRegistry *registry);

/* Appends the `module` of the pack's troupe.xml, if it names one: a path from the project's folder.
 * False, with an error, if the pack cannot be read. */
TRP_API bool trp_pack_module(TrpRegistry *registry, const TrpPack *pack, TrpBuffer *module);

TRP_END_C

#endif
