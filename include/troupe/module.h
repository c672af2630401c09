/* Native modules: how a game's C classes reach the `troupe` tool.
 *
 *     bool register_classes(TrpRegistry *registry) {
 *         return trp_register(Enemy, registry) && trp_register(Projectile, registry);
 *     }
 *     TRP_MODULE(register_classes);
 *
 * A module uses the tool's copy of the library, so it must not link one of its own: build it with
 * CMake's troupe_add_module. The same file can be part of a game that has its own `main`. */
#ifndef TROUPE_MODULE_H
#define TROUPE_MODULE_H

#include <troupe/reflect.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Exports a `bool (TrpRegistry *)`, which gives false if it failed. Once in a module. */
#define TRP_MODULE(function) \
    TRP_MODULE_EXPORT_ TrpModuleEntry trp_module_; \
    void trp_module_(TrpModule *module_) { \
        module_->header_version = TRP_VERSION; \
        module_->library_version = trp_version(); \
        module_->register_classes = function; \
    } \
    struct TrpModule

/* ==== What the macro above is made of. It is the same in every version. ==== */

#define TRP_MODULE_SYMBOL "trp_module_"

typedef struct TrpModule {
    const char *header_version;
    const char *library_version; /* its address tells one copy of the library from another */
    bool (*register_classes)(TrpRegistry *registry);
} TrpModule;

typedef void TrpModuleEntry(TrpModule *module);

#if defined(__cplusplus)
#define TRP_MODULE_EXPORT_ extern "C" TRP_EXPORT
#else
#define TRP_MODULE_EXPORT_ TRP_EXPORT
#endif

TRP_END_C

#endif
