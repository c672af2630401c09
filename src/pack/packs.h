/* The packs that a registry has open. */
#ifndef TRP_PACK_PACKS_H
#define TRP_PACK_PACKS_H

#include "bake/scenes.h"
#include "pack/format.h"
#include "prefab/prefab.h"
#include "reflect/late.h"

/* The classes of a first pack that stands alone. Their numbers follow the order of their files. */
typedef struct TrpWaitingClasses {
    TrpLateClasses late;
    struct TrpPacks *packs;
    TrpMap number_by_name;      /* by the name's hash */
    TRP_ARRAY(uint32_t) files;  /* by number, less `first_number` */
    TRP_ARRAY(uint32_t) wanted; /* the files that are being declared */
    uint32_t first_number;
    bool ran_out;
} TrpWaitingClasses;

typedef struct TrpPacks {
    TrpSceneSource source;
    TrpRegistry *registry;
    TRP_ARRAY(TrpBuffer) buffers; /* the bytes of those that are not static */
    TrpPackedFiles files;         /* of every pack, earliest first */
    TrpMap scenes;                /* the file that holds today, by the hash of its path */
    TrpWaitingClasses waiting;
} TrpPacks;

TRP_INLINE uint64_t trp_text_key(const char *text) {
    return trp_hash(text, strlen(text), 0);
}

/* ---- Scenes (scenes.c) ---- */

void trp_packs_offer_scenes(TrpPacks *packs);
/* The file that holds for that path today, or NULL. */
const TrpPackedFile *trp_packs_scene(const TrpPacks *packs, const char *path);
/* Adds to `scenes` those of one pack, which are the files from `first` on. False with an error. */
bool trp_packs_add_scenes(TrpPacks *packs, uint32_t first, TrpMap *scenes);

/* ---- Classes (classes.c): each call reports its own failure ---- */

/* Reads a file's definition into memory that lasts, and adds it to the list. */
bool trp_packs_define(TrpPacks *packs, const TrpPackedFile *file, TrpDefinedList *list);
/* Gives numbers to all the classes of the only pack, and declares those that cannot wait. After a
 * failure, roll the registry back and call trp_packs_forget_waiting. */
bool trp_packs_declare_lazily(TrpPacks *packs);
void trp_packs_forget_waiting(TrpPacks *packs);

#endif
