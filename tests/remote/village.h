/* A project whose files use one another's members and parts in every way that a file can. */
#ifndef TESTS_REMOTE_VILLAGE_H
#define TESTS_REMOTE_VILLAGE_H

#include "desk.h"

extern const char *const village_files[];

/* Its only types in C are the struct Stats and the enum Mood. */
bool village_register(TrpRegistry *registry);
/* `more` may be NULL. */
void village_open(Desk *desk, const char *const *more);

/* Each object of each scene, in order, with its label and values; then what the scenes print in a
 * few frames. No name of a class, member or object is in it, so no refactoring may change it. The
 * caller frees it. */
TrpBuffer describe_scenes(Desk *desk);
/* Fails, showing the first line that differs, unless the scenes are still as described. */
void assert_scenes_are(Desk *desk, const TrpBuffer *described);

#endif
