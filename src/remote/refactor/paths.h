/* Moving and deleting files. Each call is part of an edit, reports its own failure, and drops the
 * catalog's classes and stages. */
#ifndef TRP_REMOTE_PATHS_H
#define TRP_REMOTE_PATHS_H

#include "remote/refactor/uses.h"

/* Neither has a slash at its end. `to` is empty for the project's own folder. */
typedef struct TrpFolderMove {
    const char *from, *to;
} TrpFolderMove;

/* Sets `moved` to where the path leads afterwards. False for one outside the folder. */
bool trp_path_after_move(const TrpFolderMove *move, const char *path, TrpBuffer *moved);

typedef struct TrpFileMove {
    TrpEditorFile *file;
    const char *path;     /* where it is to go */
    TrpEditorFile *moved; /* filled in: the file that is there afterwards */
} TrpFileMove;

/* False, with an error, if a scene was once where another file is to go. A save that names that
 * path would load the wrong one. */
bool trp_check_former_paths(TrpEditor *editor, const TrpFileMove *moves, size_t count);
/* Each path that named a scene then names it at its new place, and the scene keeps the old one in
 * `was`. The paths in a moved file go on leading to the same models, images and sources.
 * With `folder`, so do those in all files that lead into it. */
bool trp_files_move(TrpFileMove *moves, size_t count, const TrpFolderMove *folder, TrpNotes *notes);
/* With all its assets. (folders.c) */
bool trp_folder_move(TrpFolderMove folder, TrpNotes *notes);
/* Lists the uses, in all other files, of what these declare. It is no edit. Free the list even
 * after a failure. */
bool trp_find_uses_elsewhere(TrpUses *uses, const TrpEditorFiles *files, TrpNotes *notes);
/* Notes each of those uses. */
bool trp_files_delete(const TrpEditorFiles *files, TrpNotes *notes);

/* Gives `paths` a member for the scene's path and for each former one, with `value` as its text. */
bool trp_scene_paths_add(json_t *paths, const TrpEditorFile *scene, const TrpElement *root,
                         const char *value);
/* That text for a use of a scene, or NULL. `scratch` is working space. */
const char *trp_scene_paths_find(const json_t *paths, const TrpUse *use, TrpBuffer *scratch);

#endif
