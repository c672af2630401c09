/* A project whose files use one another's members and parts in every way that a file can. */
#ifndef TESTS_REMOTE_VILLAGE_H
#define TESTS_REMOTE_VILLAGE_H

#include "desk.h"

extern const char *const village_files[];

/* Its only types in C are the struct Stats and the enum Mood. */
bool village_register(TrpRegistry *registry);
/* `more` may be NULL. */
void village_open(Desk *desk, const char *const *more);

/* Appends a line for each object of a tree, with its label, parent and values. No name of a class
 * or a member is in it, and no id inside the tree, so no refactoring may change it. */
void describe_tree(Desk *desk, const char *file, const char *address, TrpBuffer *text);
/* That of each scene, and what it prints in a few frames. The caller frees it. */
TrpBuffer describe_scenes(Desk *desk);
/* These fail with the first line that differs. */
void assert_same_lines(const TrpBuffer *before, const TrpBuffer *after);
void assert_scenes_are(Desk *desk, const TrpBuffer *described);

#endif
