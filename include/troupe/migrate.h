/* What a class's `migrate` can call.
 *
 * It runs for each object that has saved values from an earlier `version`, base class first, when
 * every object exists and has the values that could be used as they were. It may change values, but
 * not the tree. */
#ifndef TROUPE_MIGRATE_H
#define TROUPE_MIGRATE_H

#include <troupe/define.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* The class's version when the object was saved. */
TRP_API uint32_t trp_old_version(const TrpOldValues *old);
/* Reads what was saved under that name as a T, which need not be a property any more. False if the
 * save has no such value, since the object had its default, or if it is not a T. Read a string or
 * an array straight into a property, which then owns it. */
#define trp_old_read(T, old, name, value) \
    ((void)TRP_SAME_TYPE_(*(value), T, #value), trp_old_read_(old, name, &trp_info_##T, value))

TRP_API bool trp_old_read_(TrpOldValues *old, const char *name, const TrpInfo *type, void *value);

TRP_END_C

#endif
