/* Reroute nodes only bend a wire on the page. Each wire through them is joined up again before the
 * graph is checked, so that they change neither its types nor its code. */
#include "graph/compiler/node.h"

static bool is_reroute(const TrpNode *node, const char *pin, const char *wanted) {
    return node->kind && node->kind->is_reroute && strcmp(pin, wanted) == 0;
}

/* A flow is followed forwards and a value backwards: the ways in which there is only one wire. */
typedef struct Walk {
    TrpChecker *checker;
    bool is_flow;
    const TrpWire **next; /* by node: the wire that leads on from a reroute */
} Walk;

/* The reroute at the wire's far end, or NULL. */
static TrpNode *far_reroute(const Walk *walk, const TrpWire *wire) {
    if (!wire) {
        return NULL;
    }
    return walk->is_flow ? (is_reroute(wire->to, wire->to_pin, "exec") ? wire->to : NULL)
                         : (is_reroute(wire->from, wire->from_pin, "value") ? wire->from : NULL);
}

static TrpNode *near_reroute(const Walk *walk, const TrpWire *wire) {
    return walk->is_flow ? (is_reroute(wire->from, wire->from_pin, "then") ? wire->from : NULL)
                         : (is_reroute(wire->to, wire->to_pin, "value") ? wire->to : NULL);
}

/* The wire in which a chain of reroutes ends; NULL if it breaks off or goes round. Each reroute on
 * the way then leads straight there, so no chain is walked twice. */
static const TrpWire *last_wire(const Walk *walk, const TrpWire *first) {
    TrpNode *nodes = walk->checker->nodes, *node;
    uint32_t visit = ++walk->checker->visits;
    const TrpWire *last = first;
    while ((node = far_reroute(walk, last)) != NULL) {
        last = node->visit == visit ? NULL : walk->next[node - nodes];
        node->visit = visit;
    }
    for (const TrpWire *wire = first; (node = far_reroute(walk, wire)) != NULL;) {
        wire = walk->next[node - nodes];
        walk->next[node - nodes] = last;
    }
    return last;
}

static void join_up(Walk *walk, TrpWire *wires, const TrpWire *end) {
    for (const TrpWire *wire = wires; wire < end; wire++) {
        const TrpNode *node = wire->from && wire->to ? near_reroute(walk, wire) : NULL;
        if (node && !walk->next[node - walk->checker->nodes]) {
            walk->next[node - walk->checker->nodes] = wire;
        }
    }
    for (TrpWire *wire = wires; wire < end; wire++) {
        const TrpWire *last = wire->from && wire->to ? last_wire(walk, wire) : NULL;
        if (last && walk->is_flow) {
            wire->to = last->to;
            wire->to_pin = last->to_pin;
        } else if (last) {
            wire->from = last->from;
            wire->from_pin = last->from_pin;
        }
    }
}

void trp_bypass_reroutes(TrpChecker *checker, TrpWire *wires) {
    uint32_t count = checker->graph->nodes.count;
    const TrpWire *end = wires + checker->graph->wires.count;
    bool has_any = false;
    for (TrpWire *wire = wires; wire < end; wire++) {
        TrpNode *ends[] = {wire->from, wire->to};
        const char *pins[] = {wire->from_pin, wire->to_pin};
        for (int i = 0; i < 2; i++) {
            if (ends[i] && ends[i]->kind && ends[i]->kind->is_reroute) {
                *(strcmp(pins[i], "value") == 0 ? &ends[i]->bends_value : &ends[i]->bends_flow) =
                    has_any = true;
            }
        }
    }
    for (int is_flow = 0; has_any && is_flow < 2; is_flow++) {
        Walk walk = {checker, is_flow, trp_checker_take(checker, count, sizeof(TrpWire *))};
        if (walk.next) {
            join_up(&walk, wires, end);
        }
    }
}
