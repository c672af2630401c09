/* The files that must be saved together, so that the disk never holds a file that names something
 * which is not there: a new prefab, variable, part or tag, or one that was renamed or removed. */
#ifndef TRP_REMOTE_SAVE_GROUP_H
#define TRP_REMOTE_SAVE_GROUP_H

#include "remote/workspace.h"

/* Lists the unsaved files that go with `only` or, if that is NULL, all of them. What others depend
 * on comes first, in case the save stops halfway. False with an error. */
bool trp_save_group_find(TrpEditor *editor, TrpEditorFile *only, TrpEditorFiles *group);

#endif
