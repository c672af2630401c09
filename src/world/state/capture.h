/* Capturing: finding how a world differs from the trees that it was made from. */
#ifndef TRP_WORLD_STATE_CAPTURE_H
#define TRP_WORLD_STATE_CAPTURE_H

#include "world/restore.h"
#include "world/state/kept.h"
#include "world/state/leaves.h"
#include "world/state/scope.h"

/* The parts of trp_capture. When memory runs out they set the difference's `failed`, and go on
 * safely. */

/* The places of an actor's first component and first child that a capture has yet to pass. */
typedef struct TrpSiblingCursor {
    uint32_t component, child;
} TrpSiblingCursor;

typedef struct TrpCapture {
    TrpWorld *world;
    TrpDifference *difference;
    TrpDifference *store; /* of records and values: `difference`, unless that is not to keep them */
    TrpScope scope;
    /* By block, made on demand, then by slot: the turn plus one, or 0 until it is numbered. */
    uint32_t **turns;
    uint32_t lost_turn;                  /* stands in for one that there was no memory for */
    TRP_ARRAY(TrpSiblingCursor) cursors; /* by part of `piece` */
    const TrpPiece *piece;               /* whose objects are being compared */
    struct TrpClassNotes **classes;      /* by number */
    TrpMap leaves, known_sources, known_levels;
    const char *recent_texts[64], *recent_names[64]; /* see write_entries.c */
    TrpBuffer text;
} TrpCapture;

/* As trp_capture, of `root` alone unless that is NULL. It also gives the address of `asked`,
 * which for an arrival is the parent of what arrives. */
bool trp_capture_with(TrpWorld *world, TrpDifference *difference, const TrpActor *root,
                      const TrpActor *asked, TrpAddress *address);

/* Sixteen bytes of an object, which most processors compare at once. */
typedef struct TrpMaskedWord {
    uint64_t same[2]; /* the bits that must be as in the image */
    uint64_t zero[2]; /* those of references, which must be zero in both */
    uint32_t offset;
} TrpMaskedWord;

/* What is worked out once for each class. */
typedef struct TrpClassNotes {
    const char *lineage, *versions;
    TrpLeaves leaves;
    TRP_ARRAY(TrpMaskedWord)
    words; /* they show at a glance that most objects are as they were made */
    bool is_described;
} TrpClassNotes;

/* capture_sources.c */
TrpClassNotes *trp_capture_new_class(TrpCapture *capture, const TrpClass *cls);
TRP_INLINE TrpClassNotes *trp_capture_class(TrpCapture *capture, const TrpClass *cls) {
    TrpClassNotes *notes = capture->classes[cls->number];
    return notes ? notes : trp_capture_new_class(capture, cls);
}
void trp_capture_number_types(TrpCapture *capture, const TrpClass *cls, TrpClassNotes *notes);
TrpSavedSource *trp_capture_source(TrpCapture *capture, const TrpPiece *piece);
/* Its address after the @n of an instance that starts at `root`. */
const char *trp_capture_part(TrpCapture *capture, const TrpBaked *baked, uint32_t root,
                             uint32_t node);
/* Notes that an object of the instance has children: see TrpSavedPart. */
void trp_capture_parent(TrpCapture *capture, const TrpObject *parent);
/* The same, with its landmarks, for an actor that a record places another under. That one need not
 * be among its children yet. See trp_find_landmarks. */
void trp_capture_landmarks(TrpCapture *capture, const TrpObject *parent);

/* capture_values.c. The address is unset for NULL, and for a transient object that is left out. */
TrpAddress trp_capture_address(TrpCapture *capture, const TrpObject *object);
/* The live object at an address that was kept, or NULL. */
const TrpObject *trp_capture_find(TrpCapture *capture, TrpAddress address);
TrpDatum *trp_capture_value(TrpCapture *capture, const char *name, const TrpType *type,
                            const void *value);
/* The values of an object or a system's state that differ from its image, or all if that is NULL;
 * and then those that it keeps. */
TrpDatum *trp_capture_values(TrpCapture *capture, const void *object, const void *image,
                             TrpLeaves leaves, const TrpKeptObject *kept);

/* capture_objects.c */
void trp_capture_instance(TrpCapture *capture, const TrpPiece *piece, TrpSavedInstance *saved);

/* In a whole capture: the address that a live object has in a partial save, if references to it
 * were noted. (crossing.c) */
void trp_capture_saved_alone(TrpCapture *capture, const TrpObject *object);
/* For an arrival among bystanders: records of the values that refer to what is away. (crossing.c)
 */
TrpRecord *trp_capture_awaiting(TrpCapture *capture, const TrpPiece *piece);
/* crossing.c, for a partial save. The last two are for an object or a value of the rest. */
void trp_capture_former_address(TrpCapture *capture, const TrpPiece *piece);
void trp_capture_incoming(TrpCapture *capture);
void trp_capture_note_incoming(TrpCapture *capture, const TrpObject *target);
void trp_capture_note_refs(TrpCapture *capture, const TrpType *type, const void *value);

#endif
