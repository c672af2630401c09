/* Live reload: when a project's files change, every world of the registry follows.
 *
 * References stay valid, what play has changed stays changed, everything else takes its new value,
 * and children come and go. If a file is broken, that is reported and nothing changes. A reload
 * flushes each world, may move the objects of a prefab that has gained variables, and voids earlier
 * snapshots: so not from inside a hook. docs/reload.md has the details. */
#ifndef TROUPE_RELOAD_H
#define TROUPE_RELOAD_H

#include <troupe/project.h>

TRP_BEGIN_C

/* Reads the files at these paths again, or all of them if `paths` is NULL, along with any that are
 * new to the project. */
TRP_API bool trp_project_reload(TrpRegistry *registry, const char *const *paths, size_t count);
/* The same, with contents from memory for the files or loaded scenes that have those paths. */
TRP_API bool trp_project_reload_sources(TrpRegistry *registry, const TrpSource *sources,
                                        size_t count);

TRP_END_C

#endif
