/* Declaring what troupe.xml lists. */
#include "base/number.h"
#include "gameplay/init_order.h"
#include "prefab/prefab.h"
#include "reflect/channels.h"

#include <troupe/extension.h>

typedef struct Settings {
    TrpRegistry *registry;
    uint64_t next_bit; /* for a channel that gives none */
} Settings;

const char *trp_setting_get(const TrpLiteral *element, const char *attribute) {
    TRP_EACH_ITEM (item, element->items) {
        if (item->text && item->name && strcmp(item->name, attribute) == 0) {
            return item->text;
        }
    }
    return NULL;
}

const char *trp_setting_require(const TrpLog *log, const TrpLiteral *element,
                                const char *attribute) {
    const char *text = trp_setting_get(element, attribute);
    return (text && *text) || trp_error(log, TRP_BAD_DOCUMENT, element->location,
                                        "<%s> needs %s=\"...\"", element->name, attribute)
               ? text
               : NULL;
}

static bool declare_state(Settings *settings, const TrpLiteral *element) {
    const char *name = trp_setting_require(&settings->registry->log, element, "name");
    const char *after = trp_setting_require(&settings->registry->log, element, "after");
    return name && after &&
           trp_init_order_insert(settings->registry, name, after, element->location);
}

static bool declare_channel(Settings *settings, const TrpLiteral *element) {
    const char *name = trp_setting_require(&settings->registry->log, element, "name");
    const char *given = trp_setting_get(element, "bit");
    uint64_t bit = settings->next_bit;
    const char *rest = given ? trp_uint_read(given, &bit) : "";
    bit = rest && !*rest ? bit : TRP_CHANNEL_COUNT;
    settings->next_bit = bit + 1;
    return name && trp_channel_declare(settings->registry, name, bit, element->location);
}

static bool use_module(Settings *settings, const TrpLiteral *element) {
    const char *name = trp_setting_require(&settings->registry->log, element, "name");
    return name && trp_use_module(settings->registry, name, element->location);
}

static const struct {
    const char *element;
    bool (*declare)(Settings *settings, const TrpLiteral *element);
} declarers[] = {{"init_state", declare_state}, {"channel", declare_channel}, {"use", use_module}};

bool trp_settings_apply(TrpRegistry *registry, const TrpLiteral *root) {
    Settings settings = {registry, 0};
    bool done = true;
    TRP_EACH_ITEM (element, root->items) {
        for (size_t i = 0; element->name && !element->text && i < TRP_COUNT(declarers); i++) {
            if (strcmp(element->name, declarers[i].element) == 0) {
                done &= declarers[i].declare(&settings, element);
            }
        }
    }
    return done;
}
