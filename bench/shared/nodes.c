#include "shared/nodes.h"

#include "harness/folder.h"

static size_t begun;

static void look_begin_play(Look *self) {
    (void)self;
    begun++;
}

TRP_DEFINE(Look,
    .begin_play = look_begin_play,
    TRP_PROPERTIES(TRP_PROPERTY(Look, color), TRP_PROPERTY(Look, region)));
TRP_DEFINE(Link,
    TRP_PROPERTIES(TRP_PROPERTY(Link, offset), TRP_PROPERTY(Link, axis),
                   TRP_PROPERTY(Link, target)));

/* NodeValues in our own types. */
typedef union Values {
    NodeValues plain;
    struct {
        TrpVec3 position;
        TrpQuat rotation;
        TrpVec3 scale;
        TrpVec4 color, region;
        TrpVec3 offset, axis;
    };
} Values;

TrpWorld *nodes_stage_create(void) {
    TrpWorld *world = stage_create();
    trp_register(Look, trp_registry(world));
    trp_register(Link, trp_registry(world));
    return world;
}

size_t nodes_begun(void) {
    size_t count = begun;
    begun = 0;
    return count;
}

/* Level by level, which is the order of their numbers. */
static void list_nodes(TrpActor *root, uint32_t size, TrpActor **nodes) {
    uint32_t count = 0;
    nodes[count++] = root;
    for (uint32_t i = 0; i < count; i++) {
        TRP_EACH_CHILD (TrpActor, child, nodes[i]) {
            BENCH_REQUIRE(count < size && node_parent(count) == i);
            nodes[count++] = child;
        }
    }
    BENCH_REQUIRE(count == size);
}

void nodes_assign(TrpActor *root, uint32_t first_number, uint32_t size) {
    TrpActor *nodes[LARGE_TREE];
    list_nodes(root, size, nodes);
    for (uint32_t i = 0; i < size; i++) {
        Values values = {node_values(first_number + i)};
        trp_set_position(nodes[i], values.position);
        trp_set_rotation(nodes[i], values.rotation);
        trp_set_scale(nodes[i], values.scale);
        Look *look = trp_component(Look, nodes[i]);
        look->color = values.color;
        look->region = values.region;
        Link *link = trp_component(Link, nodes[i]);
        link->offset = values.offset;
        link->axis = values.axis;
        link->target = trp_ref(TrpActor, nodes[node_target(i, size)]);
    }
}

TrpActor *nodes_build(TrpWorld *world, uint32_t first_number, uint32_t size) {
    TrpActor *nodes[LARGE_TREE] = {0};
    for (uint32_t i = 0; i < size; i++) {
        TrpActor *parent = i ? nodes[node_parent(i)] : NULL;
        nodes[i] = trp_spawn(world, trp_class(TrpActor, world), parent);
        NodeName name = node_name(first_number + i);
        trp_set_name(nodes[i], name.text);
        trp_spawn(world, trp_class(Look, world), nodes[i]);
        trp_spawn(world, trp_class(Link, world), nodes[i]);
    }
    nodes_assign(nodes[0], first_number, size);
    return nodes[0];
}

TrpActorClass nodes_prefab(TrpWorld *world, uint32_t size) {
    TrpActor *model = nodes_build(world, 0, size);
    TrpActorClass prefab = trp_prefab_from(TrpActor, model, "Tree");
    trp_destroy(model);
    trp_world_flush(world);
    nodes_begun();
    return prefab;
}

TrpScene *nodes_build_scene(TrpWorld *world) {
    for (uint32_t i = 0; i < SCENE_TREES; i++) {
        nodes_build(world, i * LARGE_TREE, LARGE_TREE);
    }
    nodes_begun();
    return trp_scene_current(world);
}

void nodes_write(const TrpScene *scene, TrpBuffer *text) {
    trp_buffer_free(text);
    TrpDocument *document = trp_scene_document(scene);
    BENCH_REQUIRE(trp_document_write(document, text));
    trp_document_free(document);
}

TrpBuffer nodes_scene_text(void) {
    TrpWorld *world = nodes_stage_create();
    TrpBuffer text = {0};
    nodes_write(nodes_build_scene(world), &text);
    stage_destroy(world);
    return text;
}

void nodes_write_scene_file(void) {
    TrpBuffer text = nodes_scene_text();
    bench_write_file("bench.scene", text.data, text.length);
    trp_buffer_free(&text);
}

uint64_t nodes_checksum(TrpScene *scene, uint32_t tree_size) {
    uint64_t sum = 0;
    TRP_EACH_CHILD (TrpActor, root, scene) {
        TrpActor *nodes[LARGE_TREE];
        list_nodes(root, tree_size, nodes);
        for (uint32_t i = 0; i < tree_size; i++) {
            const Look *look = trp_component(Look, nodes[i]);
            const Link *link = trp_component(Link, nodes[i]);
            BENCH_REQUIRE(look && link && *trp_name(nodes[i]) == 'n');
            BENCH_REQUIRE(trp_get(scene, link->target) == nodes[node_target(i, tree_size)]);
            Values values = {.position = trp_position(nodes[i]),
                             .rotation = trp_rotation(nodes[i]),
                             .scale = trp_scale(nodes[i]),
                             .color = look->color,
                             .region = look->region,
                             .offset = link->offset,
                             .axis = link->axis};
            sum += node_checksum(i, values.plain);
        }
    }
    return sum;
}

void nodes_write_kind(TrpBuffer *text, unsigned i) {
    trp_buffer_format(text,
                      "<prefab name=\"Kind%u\">\n"
                      "  <var name=\"life\" type=\"int\" value=\"%u\"/>\n"
                      "  <var name=\"title\" type=\"string\" value=\"Kind number %u\"/>\n"
                      "  <component id=\"look\" class=\"Look\"/>\n"
                      "  <actor id=\"hand\" class=\"Actor\">\n"
                      "    <set name=\"position\" value=\"1 0.5 %u\"/>\n"
                      "  </actor>\n"
                      "</prefab>\n",
                      i, i, i, i);
}
