/* Loading a project's native module. */
#ifndef CLI_NATIVE_H
#define CLI_NATIVE_H

#include "tool.h"

#include <troupe/module.h>

typedef struct Native Native;

/* Loads a copy of the module, so that the original can be rebuilt meanwhile. `stem` is its path
 * without the platform's suffix. NULL after reporting why not. */
Native *native_load(Tool *tool, const char *stem);
/* Whether there is no such file, as before the first build. */
bool native_is_missing(Tool *tool, const char *stem);
/* What --module gives, or else `named`. It is "" if there is no module. */
TRP_INLINE const char *native_choose(const Tool *tool, const char *named) {
    return tool->options[OPTION_MODULE] ? tool->options[OPTION_MODULE] : named;
}
const TrpModule *native_module(const Native *native);
bool native_register(Tool *tool, const Native *native, TrpRegistry *registry);
/* Only once its registry is destroyed. `native` may be NULL. */
void native_unload(Native *native);

#endif
