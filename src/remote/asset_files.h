/* Assets: the models, maps, images and all other files in a project's folder that are not its own.
 * The editor holds no drafts of them, so whatever it does to them reaches the disk at once.
 *
 * A move therefore copies them. Both the saved project and the edited one then find theirs, and the
 * spare copies go once the two agree. Paths start at the project's folder. */
#ifndef TRP_REMOTE_ASSET_FILES_H
#define TRP_REMOTE_ASSET_FILES_H

#include "remote/workspace.h"

/* Visits each file that is neither hidden nor behind a link to a folder, until a visit gives false.
 * False with an error. */
bool trp_visit_disk_files(TrpEditor *editor, bool (*visit)(void *user, const char *path),
                          void *user);
/* With the folders that this leaves empty. */
void trp_asset_remove(TrpEditor *editor, const char *path);

/* `moves` has each new path under the old one, and may be NULL. False with an error, and then some
 * may have been moved. */
bool trp_assets_move(TrpEditor *editor, json_t *moves, bool is_backwards);
/* Call it when files have been saved, or an edit may have left none unsaved. */
void trp_assets_sweep(TrpEditor *editor, bool has_saved);

#endif
