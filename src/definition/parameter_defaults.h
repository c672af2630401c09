/* The values that a function's parameters have when a graph gives them none. */
#ifndef TRP_DEFINITION_PARAMETER_DEFAULTS_H
#define TRP_DEFINITION_PARAMETER_DEFAULTS_H

#include "definition/definition.h"

/* They stay literals until they are used, since a C table may name a prefab or a tag that is
 * declared later. */
typedef struct TrpParameterDefaults {
    TrpLiteral *values; /* one for each parameter, which may not be given */
    void *arguments;    /* all of them, once trp_function_defaults has read them */
} TrpParameterDefaults;

/* Gives one of a class's functions, which is laid out, a default for a parameter. It borrows what
 * the literal points to. False, with an error, if that cannot be a value of the parameter's type.
 */
bool trp_parameter_set_default(const TrpClass *cls, TrpFunction *function, uint32_t index,
                               const TrpLiteral *value);
/* NULL if it has none. */
const TrpLiteral *trp_parameter_default(const TrpFunction *function, uint32_t index);
/* The same for a parameter of a dispatcher. */
const TrpLiteral *trp_dispatcher_default(const TrpProperty *dispatcher, uint32_t index);

#endif
