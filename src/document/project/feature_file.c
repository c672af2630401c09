#include "document/project/feature_file.h"

#include "document/project/markup.h"

bool trp_settings_declare_states(TrpRegistry *registry, const TrpDocument *settings) {
    TRP_EACH_CHILD_TAG (child, trp_document_root(settings)) {
        trp_warn_of_markup(settings, child);
    }
    return registry != NULL;
}

bool trp_prefab_declare_feature(TrpProjectFile *file) {
    return file != NULL;
}

bool trp_check_features(const TrpBaked *baked, const TrpDocument *document) {
    return baked && document;
}
