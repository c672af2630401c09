/* Writing a save. docs/file-formats.md describes the file. A failure, which is reported, sets the
 * document's `failed`, and what follows does nothing. */
#ifndef TRP_DOCUMENT_SAVE_SAVER_H
#define TRP_DOCUMENT_SAVE_SAVER_H

#include "base/number.h"
#include "document/project/value_write.h"
#include "document/save/remains.h"

typedef struct TrpSaver {
    TrpWorld *world;
    TrpDocument *document;
    TrpElement *root;
    TrpValueWriter values;
    TrpInstance *instance; /* that is being written */
    uint32_t *turns; /* by block and slot: non-zero for an object that is not in its baked place */
    TrpMap sources, levels, described; /* to their numbers */
    TrpBuffer text;
} TrpSaver;

typedef struct TrpNumberText {
    char text[TRP_NUMBER_TEXT_SIZE];
} TrpNumberText;

/* The text lasts until the end of the statement. */
TRP_INLINE TrpNumberText trp_whole_text(uint64_t number) {
    TrpNumberText made;
    trp_uint_write(made.text, number);
    return made;
}

TRP_INLINE TrpNumberText trp_real_text(double number) {
    TrpNumberText made;
    trp_double_write(made.text, number);
    return made;
}

/* Notes a lack of memory unless `done`, and gives whether all is still well. */
bool trp_saver_check(TrpSaver *saver, bool done);
/* Empties the working text; and gives it, or NULL after a failure. */
TrpBuffer *trp_saver_start_text(TrpSaver *saver);
const char *trp_saver_text(TrpSaver *saver);
/* Sets an attribute to an address that starts with an @n. Does nothing for a NULL object. */
void trp_saver_set_address(TrpSaver *saver, TrpElement *element, const char *name,
                           const void *object);

/* The number of the <source> that says what the instance was made from; it is added if need be. */
uint32_t trp_save_source(TrpSaver *saver, const TrpInstance *instance);
void trp_save_instance(TrpSaver *saver, TrpInstance *instance);
/* What the modules above the world keep. */
void trp_save_systems(TrpSaver *saver);

#endif
