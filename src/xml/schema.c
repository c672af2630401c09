#include "xml/schema.h"

/* clang-format off */

#define W(text) {#text, sizeof #text - 1}
#define IN(kind) TRP_KIND_BIT(TRP_XML_##kind)
#define IN_TREE (IN(PREFAB) | IN(SCENE) | IN(ACTOR) | IN(COMPONENT) | IN(OVERRIDE))
#define IN_VALUE (IN(SET) | IN(ITEM) | IN(VAR) | IN(PARAMETER))

const TrpElementSchema trp_schema[TRP_XML_TOP + 1] = {
    /* Roots. The inside of a save is described in src/save, and by the systems that add to it. */
    [TRP_XML_PROJECT] = {W(project), {W(start), W(module), W(version)}, .parents = IN(TOP)},
    [TRP_XML_PREFAB] = {W(prefab), {W(name), W(extends), W(was), W(version)}, IN(TOP),
        .options = {"abstract", "transient", "replicated"}, .extension = ".prefab"},
    [TRP_XML_SCENE] = {W(scene), {W(was), W(version)}, IN(TOP), .options = {"name"}, .extension = ".scene"},
    [TRP_XML_INTERFACE] = {W(interface), {W(name), W(extends), W(was), W(version)}, IN(TOP),
        .extension = ".interface"},
    [TRP_XML_STRUCT] = {W(struct), {W(name), W(was), W(version)}, IN(TOP), .extension = ".struct"},
    [TRP_XML_ENUM] = {W(enum), {W(name), W(was), W(version)}, IN(TOP), .extension = ".enum"},
    [TRP_XML_TAGS] = {W(tags), {W(version)}, IN(TOP), .extension = ".tags"},
    [TRP_XML_SAVE] = {W(save), {W(version)}, .parents = IN(TOP)},

    /* A class's members */
    [TRP_XML_IMPLEMENTS] = {W(implements), {W(name)}, IN(PREFAB), .order = 10, .key = {"name"}},
    [TRP_XML_VAR] = {W(var), {W(name), W(type), W(value), W(ref), W(hex), W(was)},
        IN(PREFAB) | IN(GRAPH) | IN(STRUCT),
        .options = {"min", "max", "transient", "tooltip", "replicated", "precision"},
        .order = 20, .key = {"name"}, .has_value = true},
    [TRP_XML_FUNCTION] = {W(function), {W(name), W(result), W(pure), W(was)},
        IN(PREFAB) | IN(INTERFACE), .options = {"runs_on", "reliable"},
        .order = 30, .key = {"name"}, .merges_children = true},
    [TRP_XML_EVENT] = {W(event), {W(name), W(was)}, IN(PREFAB), .options = {"runs_on", "reliable"},
        .order = 40, .key = {"name"}, .merges_children = true},
    [TRP_XML_DISPATCHER] = {W(dispatcher), {W(name), W(was)}, IN(PREFAB),
        .order = 50, .key = {"name"}, .merges_children = true},
    [TRP_XML_PARAMETER] = {W(parameter), {W(name), W(type), W(value), W(hex), W(was)},
        IN(FUNCTION) | IN(EVENT) | IN(DISPATCHER), .options = {"min", "max"}, .key = {"name"},
        .is_ordered = true, .has_value = true},
    [TRP_XML_FEATURE] = {W(feature), {W(name)}, IN(PREFAB),
        .key = {"name"}, .merges_children = true},
    [TRP_XML_GATE] = {W(gate), {W(state), W(property), W(feature), W(reached)}, IN(FEATURE),
        .key = {"state", "property", "feature"}},
    [TRP_XML_MEMBER] = {W(member), {W(name), W(was)}, IN(ENUM), .key = {"name"}, .is_ordered = true},

    /* Values */
    [TRP_XML_SET] = {W(set), {W(name), W(value), W(ref), W(hex), W(append)},
        IN_TREE | IN_VALUE | IN(NODE), .order = 60, .key = {"name"}, .has_value = true},
    [TRP_XML_ITEM] = {W(item), {W(key), W(value), W(ref), W(hex)}, IN_VALUE, .has_value = true},

    /* The tree. A merge follows an object by its id, wherever in the file it moves. */
    [TRP_XML_COMPONENT] = {W(component), {W(id), W(name), W(class), W(was)}, IN_TREE,
        .order = 70, .is_ordered = true},
    [TRP_XML_ACTOR] = {W(actor), {W(id), W(name), W(class), W(was)}, IN_TREE,
        .order = 80, .is_ordered = true},
    [TRP_XML_OVERRIDE] = {W(override), {W(target), W(name), W(parent)}, IN_TREE,
        .key = {"target"}, .merges_children = true},
    [TRP_XML_REMOVE] = {W(remove), {W(target)}, IN_TREE, .key = {"target"}},

    /* Graphs. A merge knows a wire by the end that takes only one. */
    [TRP_XML_GRAPH] = {W(graph), {W(name), W(was)}, IN(PREFAB),
        .order = 120, .key = {"name"}, .merges_children = true},
    [TRP_XML_NOTE] = {W(note), {W(id), W(text), W(x), W(y), W(width), W(height)}, IN(GRAPH),
        .order = 90},
    [TRP_XML_NODE] = {W(node), {W(id), W(type), W(name), W(class), W(function), W(of), W(x), W(y)},
        IN(GRAPH), .order = 100, .key = {"id"}, .merges_children = true},
    [TRP_XML_WIRE] = {W(wire), {W(from), W(to)}, IN(GRAPH), .order = 110},

    /* Tag files and troupe.xml */
    [TRP_XML_TAG] = {W(tag), {W(name), W(comment)}, IN(TAGS), .key = {"name"}},
    [TRP_XML_REDIRECT] = {W(redirect), {W(from), W(to)}, IN(TAGS), .key = {"from"}},
    [TRP_XML_INIT_STATE] = {W(init_state), .parents = IN(PROJECT), .options = {"name", "after"},
        .key = {"name"}},
    [TRP_XML_CHANNEL] = {W(channel), {W(name), W(bit)}, IN(PROJECT),
        .key = {"name"}, .is_ordered = true},
    [TRP_XML_USE] = {W(use), {W(name)}, IN(PROJECT), .key = {"name"}},
    [TRP_XML_INPUT] = {W(input), {W(action), W(key), W(value)}, IN(PROJECT),
        .key = {"action", "key"}},
};
