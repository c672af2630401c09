/* What the modules above the world keep, as the entries of a difference. */
#ifndef TRP_STATE_SYSTEMS_H
#define TRP_STATE_SYSTEMS_H

#include "state/apply.h"
#include "state/capture.h"

typedef enum TrpRestoreStage {
    TRP_BEFORE_HOOKS,     /* the objects have their values, and a snapshot can still undo it all */
    TRP_AFTER_ON_REGISTER /* those that had begun have registered, and count as begun */
} TrpRestoreStage;

void trp_capture_systems(TrpCapture *capture);
/* Call it for each stage in turn. What is about something that is not here is kept. */
bool trp_restore_systems(TrpApply *apply, TrpRestoreStage stage);

/* ---- For each module's own file ---- */

/* Makes one, for the caller to add to the difference or to another entry. `fields` holds
 * names and texts in turn, and then NULL. The texts are borrowed, and NULL ones are left out. */
TrpStateEntry *trp_capture_entry(TrpCapture *capture, const char *tag, const char *const *fields);
#define TRP_FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Each gives text that lasts as long as the difference. The address of NULL is NULL. */
const char *trp_capture_address_text(TrpCapture *capture, const void *object);
const char *trp_capture_number_text(TrpCapture *capture, double number);

typedef enum TrpOutcome {
    TRP_RESTORED, /* or else given up for good, with a warning */
    TRP_KEEP,     /* for a build or a patch that has what it is about */
    TRP_FAILED    /* with an error, or for want of memory */
} TrpOutcome;

/* False if the field names an object that is not here. One that is absent gives NULL. */
bool trp_entry_object(TrpApply *apply, const TrpStateEntry *entry, const char *name,
                      TrpObject **object);
/* False, with an error, unless the field is a number that is not negative. */
bool trp_entry_number(TrpApply *apply, const TrpStateEntry *entry, const char *name,
                      double *number);

void trp_capture_gameplay(TrpCapture *capture);
void trp_capture_calls(TrpCapture *capture);
void trp_capture_outside_targets(TrpCapture *capture);
TrpOutcome trp_restore_possession(TrpApply *apply, const TrpStateEntry *entry);
TrpOutcome trp_restore_fact(TrpApply *apply, const TrpStateEntry *entry);
TrpOutcome trp_restore_call(TrpApply *apply, const TrpStateEntry *entry);
TrpOutcome trp_restore_outside_targets(TrpApply *apply, const TrpStateEntry *entry);

/* Whether an entry with this tag means anything to this build. */
bool trp_is_known_entry(const char *tag);

#endif
