#include "graph/nodes/kind.h"

#include <string.h>

const TrpNodeKind *const trp_node_families[] = {
    trp_flow_nodes,   trp_wait_nodes,        trp_call_nodes,     trp_timer_nodes,
    trp_object_nodes, trp_variable_nodes,    trp_operator_nodes, trp_value_nodes,
    trp_array_nodes,  trp_array_order_nodes, trp_map_nodes,      NULL};

const TrpNodeKind *trp_node_kind(const char *type) {
    static const TrpNodeKind unknown = {0};
    TRP_EACH_NODE_KIND (kind) {
        if (type && *kind->type == *type && strcmp(kind->type, type) == 0) {
            return kind;
        }
    }
    return &unknown;
}
