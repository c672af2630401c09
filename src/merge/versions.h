/* The three versions in a merge. */
#ifndef TRP_MERGE_VERSIONS_H
#define TRP_MERGE_VERSIONS_H

/* The first two are also the sides and the views, so `!side` is the other one. */
enum { OURS, THEIRS, BASE, VERSIONS, SIDES = BASE };

#endif
