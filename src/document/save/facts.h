/* The elements that hold what the gameplay layer keeps, by the kind of fact. */
#ifndef TRP_DOCUMENT_SAVE_FACTS_H
#define TRP_DOCUMENT_SAVE_FACTS_H

#include "gameplay/saving.h"

static const char *const trp_fact_tags[TRP_FACT_KIND_COUNT] = {
    [TRP_FACT_FEATURE] = "feature",
    [TRP_FACT_LISTENER] = "listener",
    [TRP_FACT_REQUEST] = "request",
    [TRP_FACT_REQUESTED] = "requested",
    [TRP_FACT_EXTENSION_HANDLER] = "extension-handler",
};

#endif
