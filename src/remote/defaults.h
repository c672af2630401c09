/* The defaults that no object shows: those of local variables, parameters and a struct's members.
 */
#ifndef TRP_REMOTE_DEFAULTS_H
#define TRP_REMOTE_DEFAULTS_H

#include "remote/stage.h"

/* A stage without objects, for values that refer to none. False with an error. Close it even then,
 * and before the catalog is outdated. */
bool trp_empty_stage_open(TrpStage *stage, TrpEditor *editor);
void trp_empty_stage_close(TrpStage *stage);

/* The value that a <var> or a <parameter> gives. Quietly NULL if it gives none that can be read. */
json_t *trp_default_json(const TrpStage *empty, const TrpDocument *document,
                         const TrpElement *variable);
/* JSON's null takes it away. False with an error. */
bool trp_default_set(TrpEditor *editor, TrpDocument *document, TrpElement *variable,
                     const json_t *value);

#endif
