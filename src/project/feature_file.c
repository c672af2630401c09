#include "project/feature_file.h"

#include "base/number.h"
#include "collision/check.h"
#include "gameplay/feature.h"
#include "project/markup.h"
#include "reflect/channels.h"

static bool declare_state(TrpRegistry *registry, const TrpDocument *settings,
                          const TrpElement *element) {
    trp_check_attributes(settings, element, TRP_ATTRIBUTES("name", "after"));
    trp_warn_of_children(settings, element);
    const char *name = trp_require_attribute(settings, element, "name");
    const char *after = trp_require_attribute(settings, element, "after");
    return name && after &&
           trp_init_order_insert(registry, name, after, trp_element_location(settings, element));
}

/* `next_bit` is for a channel that gives none. */
static bool declare_channel(TrpRegistry *registry, const TrpDocument *settings,
                            const TrpElement *element, uint64_t *next_bit) {
    trp_check_attributes(settings, element, TRP_ATTRIBUTES("name", "bit"));
    trp_warn_of_children(settings, element);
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
        if (strcmp(child->name, "init_state") == 0) {
            done &= declare_state(registry, settings, child);
        } else if (strcmp(child->name, "channel") == 0) {
            done &= declare_channel(registry, settings, child, &next_bit);
        } else {
            trp_warn_of_markup(settings, child);
        }
    }
    return done;
}

static bool declare_gate(TrpFeature *feature, const TrpDocument *document, const TrpElement *gate) {
    trp_check_own_attributes(document, gate);
    trp_warn_of_children(document, gate);
    TrpFeatureRule rule = {.state = trp_element_get(gate, "state"),
                           .property = trp_element_get(gate, "property"),
                           .feature = trp_element_get(gate, "feature"),
                           .reached = trp_element_get(gate, "reached")};
    return trp_feature_add_gates(feature, &rule, NULL, trp_element_location(document, gate));
}

static bool declare_feature(TrpClass *cls, const TrpDocument *document, const TrpElement *element) {
    trp_check_own_attributes(document, element);
    const char *name = trp_require_attribute(document, element, "name");
    TrpFeature *feature =
        name ? trp_class_add_feature(cls, name, trp_element_location(document, element)) : NULL;
    bool done = feature != NULL;
    for (const TrpElement *child = element->first_child; feature && child; child = child->next) {
        if (child->kind == TRP_XML_GATE) {
            done &= declare_gate(feature, document, child);
        } else {
            trp_warn_of_markup(document, child);
        }
    }
    return done;
}

bool trp_prefab_declare_feature(TrpProjectFile *file) {
    bool done = true;
    TRP_EACH_CHILD_TAG (child, trp_document_root(file->document)) {
        done &= child->kind != TRP_XML_FEATURE || declare_feature(file->cls, file->document, child);
    }
    return trp_class_finish_features(file->cls) && done;
}

bool trp_check_baked(const TrpBaked *baked, const TrpDocument *document) {
    TrpLocation location = trp_element_location(document, trp_document_root(document));
    return trp_baked_check_outlines(baked, location) && trp_baked_check_features(baked, location);
}
