/* Structs and enums that a definition declares, as opposed to C. Each call reports its own failure.
 *
 * A type never changes, but for its defaults. One that a reload declares as it was before is the
 * same TrpType. One that has changed is a new TrpType, and the old one lasts, so that the values
 * which were made with it can still be read and freed. */
#ifndef TRP_REFLECT_DEFINED_TYPES_H
#define TRP_REFLECT_DEFINED_TYPES_H

#include "reflect/type.h"

typedef struct TrpTypeSource {
    const char *name, *was;
    struct TrpDefined *defined;
    TrpLocation location;
} TrpTypeSource;

/* It gives the fields their offsets. The caller has checked the names of the fields and members. */
const TrpType *trp_define_struct(TrpRegistry *registry, TrpTypeSource source, TrpProperty *fields,
                                 uint32_t count);
const TrpType *trp_define_enum(TrpRegistry *registry, TrpTypeSource source,
                               const TrpEnumMember *members, uint32_t count);

/* For a struct or an enum that one of those gave. */
TRP_INLINE void trp_type_set_declaration(const TrpType *type, TrpTypeDeclaration declaration) {
    ((TrpPlan *)type->plan_)->declaration = declaration;
}

#endif
