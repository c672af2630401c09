/* Declaring what troupe.xml lists: modules, init states and collision channels. */
#include "base/number.h"
#include "gameplay/init_order.h"
#include "project/input_keys.h"
#include "project/markup.h"
#include "project/project.h"
#include "reflect/channels.h"

#include <troupe/extension.h>

static bool use_module(TrpRegistry *registry, const TrpDocument *settings,
                       const TrpElement *element) {
    trp_check_markup(settings, element);
    const char *name = trp_require_attribute(settings, element, "name");
    return name && trp_use_module(registry, name, trp_element_location(settings, element));
}

static bool declare_state(TrpRegistry *registry, const TrpDocument *settings,
                          const TrpElement *element) {
    trp_check_markup(settings, element);
    const char *name = trp_require_attribute(settings, element, "name");
    const char *after = trp_require_attribute(settings, element, "after");
    return name && after &&
           trp_init_order_insert(registry, name, after, trp_element_location(settings, element));
}

/* `next_bit` is for a channel that gives none. */
static bool declare_channel(TrpRegistry *registry, const TrpDocument *settings,
                            const TrpElement *element, uint64_t *next_bit) {
    trp_check_markup(settings, element);
    const char *name = trp_require_attribute(settings, element, "name");
    const char *given = trp_element_get(element, "bit");
    uint64_t bit = *next_bit;
    const char *rest = given ? trp_uint_read(given, &bit) : "";
    bit = rest && !*rest ? bit : TRP_CHANNEL_COUNT;
    *next_bit = bit + 1;
    return name &&
           trp_channel_declare(registry, name, bit, trp_element_location(settings, element));
}

bool trp_settings_declare(TrpRegistry *registry, const TrpDocument *settings) {
    uint64_t next_bit = 0;
    bool done = true;
    TRP_EACH_CHILD_TAG (child, trp_document_root(settings)) {
        if (child->kind == TRP_XML_INIT_STATE) {
            done &= declare_state(registry, settings, child);
        } else if (child->kind == TRP_XML_USE) {
            done &= use_module(registry, settings, child);
        } else if (child->kind == TRP_XML_INPUT) {
            trp_check_markup(settings, child);
            done &= trp_input_key_read(registry, &settings->options.log, settings, child,
                                       &(TrpInputKey){0});
        } else if (child->kind == TRP_XML_CHANNEL) {
            done &= declare_channel(registry, settings, child, &next_bit);
        }
    }
    return done;
}
