/* Init states and channels in files, and the checks that need no play. Each call reports its own
 * failure. */
#ifndef TRP_PROJECT_FEATURE_FILE_H
#define TRP_PROJECT_FEATURE_FILE_H

#include "project/project.h"

/* Reads the children of troupe.xml's root, once the project's tags are declared. */
bool trp_settings_declare(TrpRegistry *registry, const TrpDocument *settings);
/* Runs while the file's class is open, after its variables were added. */
bool trp_prefab_declare_feature(TrpProjectFile *file);
/* For trp_project_check: `baked` is the prefab or the scene in `document`. */
bool trp_check_baked(const TrpBaked *baked, const TrpDocument *document);

#endif
