/* The members that a world has lately found by name. A game names the same few again and again,
 * mostly with literals, so a name's address picks the entry and its text confirms it. */
#ifndef TRP_REFLECT_RECENT_NAMES_H
#define TRP_REFLECT_RECENT_NAMES_H

#include "reflect/class.h"

#include <string.h>

enum { TRP_RECENT_NAME_BITS = 6 };

typedef struct TrpRecentName {
    const TrpClass *cls;
    const char *name; /* the member's own */
    const void *member;
    const TrpInfo *type; /* a property's, as the caller gave it; NULL for a function */
    uint64_t index_changes;
} TrpRecentName;

typedef struct TrpRecentNames {
    TrpRecentName entries[1 << TRP_RECENT_NAME_BITS];
} TrpRecentNames;

/* NULL for a default object, which has no world. */
TRP_INLINE TrpRecentName *trp_recent_name(const TrpObject *object, const char *name) {
    const TrpWorldHead *world = (const void *)object->kind_->world;
    uint64_t key = trp_pointer_key(name) ^ trp_pointer_key(object->kind_);
    return world ? &world->recent_names
                        ->entries[key * 0x9E3779B97F4A7C15u >> (64 - TRP_RECENT_NAME_BITS)]
                 : NULL;
}

/* The member of a live object that was remembered under that name and type, or NULL. */
TRP_INLINE const void *trp_recall_member(const TrpObject *object, const char *name,
                                         const TrpInfo *type) {
    const TrpRecentName *recent = trp_recent_name(object, name);
    return recent && name && recent->cls == object->kind_->cls && recent->type == type &&
                   recent->index_changes == trp_observe(object->kind_->registry->index_changes) &&
                   strcmp(recent->name, name) == 0
               ? recent->member
               : NULL;
}

/* Parallel ticks only read the entries. A former name is never recalled, so it goes on warning. */
TRP_INLINE void trp_remember_member(const TrpObject *object, const char *name, const TrpInfo *type,
                                    const void *member, const char *own_name) {
    TrpRecentName *recent = trp_recent_name(object, name);
    if (recent && !trp_in_parallel(object->kind_->world) && strcmp(own_name, name) == 0) {
        *recent = (TrpRecentName){object->kind_->cls, own_name, member, type,
                                  trp_observe(object->kind_->registry->index_changes)};
    }
}

#endif
