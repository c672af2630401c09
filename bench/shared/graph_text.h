/* Macros that write a graph's XML. Pins are given as "node.pin". */
#ifndef BENCH_GRAPH_TEXT_H
#define BENCH_GRAPH_TEXT_H

/* clang-format off */
#define NODE(id, type, attributes) "<node id='" id "' type='" type "' " attributes "/>"
#define VALUE(pin, value) "<set name='" pin "' value='" value "'/>"
#define NODE_WITH(id, type, values) "<node id='" id "' type='" type "'>" values "</node>"
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"

/* A local variable, and a node of the same name that reads it. */
#define LOCAL(name, type, value) \
    "<var name='" name "' type='" type "' value='" value "'/>" NODE(name, "get", "name='" name "'")
/* Sets a variable, as the node set_NAME. */
#define SET(after, name, value) SET_AS("set_" name, after, name, value)
#define SET_AS(id, after, name, value) \
    NODE(id, "set", "name='" name "'") WIRE(after, id ".exec") WIRE(value, id ".value")
#define BRANCH(after, id, condition) \
    NODE(id, "branch", "") WIRE(after, id ".exec") WIRE(condition, id ".condition")
/* An operator on two pins, or on a pin and a constant. */
#define OP(id, type, a, b) NODE(id, type, "") WIRE(a, id ".a") WIRE(b, id ".b")
#define OP_K(id, type, a, b) NODE_WITH(id, type, VALUE("b", b)) WIRE(a, id ".a")
/* clang-format on */

#endif
