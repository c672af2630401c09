/* The inside of the catalog. Only catalog.c and prefab_edits.c include this. */
#ifndef TRP_REMOTE_CATALOG_H
#define TRP_REMOTE_CATALOG_H

#include "remote/workspace.h"

/* What a save would write, as a document of its own whose lines are right. NULL with an error. */
TrpDocument *trp_file_parse(TrpEditor *editor, TrpEditorFile *file);
/* Drops the file's stage and its bake, but not its problems. */
void trp_file_close(TrpEditorFile *file);
/* Bakes the prefabs that are not baked, and checks them all. */
void trp_catalog_check_prefabs(TrpEditor *editor);
/* Opens the project again. Scenes keep their problems, unless that leaves a file out. */
void trp_catalog_reopen(TrpEditor *editor);

/* Brings the catalog up to date with the prefabs that were edited, and tells each scene which of
 * its objects that affects. False if the whole catalog must be dropped. */
bool trp_prefab_edits_follow(TrpEditor *editor);

#endif
