/* Ids from one import to the next. */
#include "support/scratch.h"

#include <troupe/import_tiled.h>

#include <stdio.h>
#include <stdlib.h>

#define NODES(nodes) "{'asset':{'version':'2.0'},'meshes':[{},{},{}],'nodes':[" nodes "]}"
#define AT(name, x) "{'name':'" name "','translation':[" #x ",0,0]}"
#define OVER(name, ...) "{'name':'" name "','children':[" #__VA_ARGS__ "]}"
#define MAP(objects) "<map><objectgroup id='1'>" objects "</objectgroup></map>"
#define OBJECT(id, name, x) "<object id='" #id "' name='" name "' x='" #x "'/>"
#define CAR NODES(OVER("Front", 1) "," AT("Wheel", 1) "," OVER("Rear", 3) "," AT("Wheel", -1))

/* Imports a map, or a model whose JSON has single quotes, over the last import. */
static TrpDocument *import(Probe *probe, Scratch *scratch, const char *source) {
    TrpImportOptions options = {probe_file_options(probe),
                                .output = scratch_path(scratch, "Out.prefab")};
    TrpBuffer text = {0};
    for (const char *at = source; *at; at++) {
        trp_buffer_append(&text, *at == '\'' ? "\"" : at, 1);
    }
    const char *path = scratch_write(scratch, "in", text.data);
    trp_buffer_free(&text);
    TrpDocument *prefab =
        *source == '<' ? trp_import_tiled(path, NULL, &options) : trp_import_gltf(path, &options);
    if (prefab && !trp_import_save(prefab, options.output)) {
        trp_document_free(prefab);
        return NULL;
    }
    return prefab;
}

/* The ids and references in file order, but for a map's components. */
static void expect_ids(Probe *probe, Scratch *scratch, const char *source, const char *expected) {
    TrpDocument *prefab = import(probe, scratch, source);
    assert_non_null(prefab);
    TrpBuffer ids = {0};
    for (const TrpElement *at = prefab->top; at; at = trp_element_walk(at, prefab->top)) {
        const char *id = trp_element_get(at, "id"), *ref = trp_element_get(at, "ref");
        if (ref || (id && (at->kind == TRP_XML_ACTOR || *source != '<'))) {
            trp_buffer_format(&ids, "%s%s%s", ids.length ? " " : "", ref ? "@" : "",
                              ref ? ref : id);
        }
    }
    assert_string_equal(trp_buffer_text(&ids), expected);
    trp_buffer_free(&ids);
    trp_document_free(prefab);
}

/* Sources and their ids in turn. Importing any of them a second time must change nothing. Gives the
 * number of warnings that the last one drew. */
#define history(...) check_history((const char *const[]){__VA_ARGS__, NULL})
static size_t check_history(const char *const *steps) {
    Scratch scratch = scratch_create();
    size_t warnings = 0;
    for (; *steps; steps += 2) {
        Probe probe = {0};
        expect_ids(&probe, &scratch, steps[0], steps[1]);
        warnings = probe.warnings;
        const char *first = scratch_read(&scratch, "Out.prefab");
        expect_ids(&probe, &scratch, steps[0], steps[1]);
        assert_string_equal(scratch_read(&scratch, "Out.prefab"), first);
        assert_int_equal(probe.bytes, 0);
    }
    scratch_remove(&scratch);
    return warnings;
}

/* clang-format off */
TEST(nodes_that_share_a_name_are_followed) {
    const char *const changes[][2] = {
        /* added and reordered */
        {NODES("{},{}," OVER("Rear", 3) "," AT("Wheel", -1) "," OVER("Front", 5) "," AT("Wheel", 1)),
         "node0 node1_2 Rear node3 Front node1"},
        /* moved, one to where the other was */
        {NODES(OVER("Front", 1) "," AT("Wheel", 3) "," OVER("Rear", 3) "," AT("Wheel", 1)),
         "Front node1 Rear node3"},
        /* reparented */
        {NODES(OVER("Front", 1, 2) "," AT("Wheel", -1) "," AT("Wheel", 1) ",{'name':'Rear'}"),
         "Front node3 node1 Rear"},
        /* under renamed parents */
        {NODES(OVER("Back", 1) "," AT("Wheel", -1) "," OVER("Nose", 3) "," AT("Wheel", 1)),
         "Rear node3 Front node1"},
        /* given names of their own */
        {NODES(OVER("Front", 1) "," AT("A", 1) "," OVER("Rear", 3) "," AT("B", -1)),
         "Front node1 Rear node3"},
        /* left as the only one of its name */
        {NODES(OVER("Rear", 1) "," AT("Wheel", -1)), "Rear node3"}};
    for (size_t i = 0; i < TRP_COUNT(changes); i++) {
        assert_int_equal(history(CAR, "Front node1 Rear node3", changes[i][0], changes[i][1]), 0);
    }
    history(NODES(OVER("Rear", 1) "," AT("Wheel", -1)), "Rear Wheel", CAR, "Front node1 Rear Wheel");
}

TEST(a_removed_id_waits_for_its_own_node) {
    const char *spare =
        NODES(OVER("Front", 1) "," AT("Wheel", 1) "," OVER("Roof", 3) "," AT("Wheel", 7));
    assert_int_equal(history(CAR, "Front node1 Rear node3", spare, "Front node1 Roof node3_2"), 2);
    history(CAR, "Front node1 Rear node3",
            NODES(OVER("Front", 1) "," AT("Wheel", 1)), "Front node1",
            NODES(OVER("Front", 1) "," AT("Wheel", 1)), "Front node1",
            spare, "Front node1 Roof node3_2",
            CAR, "Front node1 Rear node3");
    history(NODES(OVER("Rear", 1) "," AT("Wheel", 1)), "Rear Wheel",
            NODES("{'name':'Rear'}"), "Rear",
            NODES(OVER("Rear", 1) "," AT("Wheel", 2)), "Rear Wheel",
            NODES("{'name':'Rear'}"), "Rear",
            NODES(OVER("Roof", 1) "," AT("Wheel", 7)), "Roof Wheel_2");
    history(NODES("{'name':'a---b','mesh':0}"), "a---b a---b-mesh",
            NODES(""), "",
            NODES("{'name':'a---b-mesh'}"), "a---b-mesh_2",
            NODES("{'name':'a---b','mesh':0}"), "a---b a---b-mesh");
}

TEST(names_that_clean_to_one_id_stay_apart) {
    history(NODES("{'name':'a.1'}"), "a_1",
            NODES("{'name':'a_1'},{'name':'a.1'}"), "a_1_2 a_1",
            NODES("{'name':'a 1'}"), "a_1_3");
    history(NODES("{'name':'a','mesh':0}"), "a a-mesh",
            NODES("{'name':'a-mesh'},{'name':'a','mesh':0}"), "a-mesh_2 a a-mesh");
    history(NODES("{'name':'a-mesh'},{'name':'a','mesh':0}"), "a-mesh a a-mesh_",
            NODES("{'name':'a','mesh':0}"), "a a-mesh_");
}

#define MESHES(first, second) \
    "{'asset':{'version':'2.0'},'accessors':[{'count':3},{'count':6}],'meshes':[" \
    "{'primitives':[{'attributes':{'POSITION':" #first "}}]}," \
    "{'primitives':[{'attributes':{'POSITION':" #second "}}]}],'nodes':[{'mesh':0},{'mesh':1}]}"

TEST(unnamed_nodes_are_known_by_what_they_hold) {
    history(NODES("{'mesh':0},{'mesh':1}"), "node0 node0-mesh node1 node1-mesh",
            NODES("{'mesh':1},{'mesh':0}"), "node1 node1-mesh node0 node0-mesh");
    history(MESHES(0, 1), "node0 node0-mesh node1 node1-mesh",
            MESHES(1, 0), "node1 node1-mesh node0 node0-mesh");
    history(NODES(OVER("", 2) "," OVER("", 3) "," AT("A", 1) "," AT("B", 2)), "node0 A node1 B",
            NODES(OVER("", 2) "," OVER("", 3) "," AT("B", 5) "," AT("A", 6)), "node1 B node0 A");
    history(NODES(OVER("", 1) "," AT("A", 1)), "node0 A",
            NODES(OVER("", 1) "," OVER("", 2) "," AT("A", 2)), "node0_2 node0 A");
    history("{'asset':{'version':'2.0'},'skins':[{'joints':[1,2]}],'nodes':[{'skin':0},"
            AT("", 1) "," AT("", 2) "]}", "node0 node0-skin @node1 @node2 node1 node2",
            "{'asset':{'version':'2.0'},'skins':[{'joints':[1,0]}],'nodes':["
            AT("", 2) "," AT("", 1) ",{'skin':0}]}", "node2 node1 node0 node0-skin @node1 @node2");
}

TEST(like_siblings_that_moved_are_followed_only_if_that_is_clear) {
    const char *row = NODES(AT("P", 0) "," AT("P", 10) "," AT("P", 20));
    assert_int_equal(history(row, "node0 node1 node2",
                             NODES(AT("P", 21) "," AT("P", 1) "," AT("P", 9)), "node2 node0 node1"), 0);
    assert_int_equal(history(row, "node0 node1 node2",
                             NODES(AT("P", 8) "," AT("P", 18) "," AT("P", 28)),
                             "node0_2 node1_2 node2_2"), 3);
}

#define POINTER "<object id='9'><properties><property name='to' type='object' value='7'/></properties></object>"

TEST(tiled_ids_that_are_used_twice_stay_with_their_objects) {
    const char *twice = MAP(OBJECT(7, "", 10) OBJECT(7, "", 50) POINTER);
    assert_int_equal(history(twice, "l1 o7 o7_2 o9 @o7"), 2);
    history(twice, "l1 o7 o7_2 o9 @o7",
            MAP(OBJECT(7, "", 52) OBJECT(7, "", 11) POINTER), "l1 o7_2 o7 o9 @o7_2",
            MAP(OBJECT(7, "", 52)), "l1 o7_2",
            MAP(OBJECT(7, "Far", 900)), "l1 o7_2",
            MAP(OBJECT(7, "New", 300) OBJECT(7, "Far", 900)), "l1 o7_3 o7_2");
    history(twice, "l1 o7 o7_2 o9 @o7",
            MAP(OBJECT(7, "", 10) OBJECT(30, "", 50)), "l1 o7 o7_2",
            MAP(OBJECT(30, "Edited", 10) OBJECT(7, "", 50)), "l1 o7_2 o7");
    history(MAP(OBJECT(7, "", 10)), "l1 o7", MAP(OBJECT(7, "", 50) OBJECT(7, "", 10)), "l1 o7_2 o7");
    history("<map><imagelayer id='1'/><objectgroup id='1'/></map>", "l1 l1_2",
            "<map><objectgroup id='1'/><imagelayer id='1'/></map>", "l1_2 l1");
}

TEST(tiled_ids_decide_where_a_map_has_them) {
    history(MAP(OBJECT(1, "A", 1) OBJECT(2, "A", 2)), "l1 o1 o2",
            MAP(OBJECT(1, "A", 2) OBJECT(2, "A", 3)), "l1 o1 o2",
            MAP(OBJECT(1, "B", 2) OBJECT(3, "A", 1)), "l1 o1 o3",
            MAP(OBJECT(2, "Another", 8)), "l1 o2_2",
            MAP(OBJECT(1, "B", 5)), "l1 o1");
}

#define THING(id, name, cls, x) "<object id='" #id "' name='" name "' type='" cls "' x='" #x "'/>"

TEST(an_object_keeps_its_id_under_another_number) {
    const char *const changes[][3] = {
        {MAP(THING(11, "gold", "Coin", 9)),
         MAP(THING(11, "trap", "Spikes", 5) THING(12, "gold", "Coin", 9)), "l1 o11_2 o11"},
        {MAP(THING(11, "gold", "Coin", 9)),
         MAP(THING(11, "trap", "Spikes", 5) THING(12, "gold", "Coin", 70)), "l1 o11_2 o11"},
        {MAP(THING(11, "", "Coin", 9)),
         MAP(THING(11, "", "Coin", 5) THING(12, "", "Coin", 9)), "l1 o11_2 o11"},
        {MAP(OBJECT(11, "", 9)), MAP(OBJECT(12, "", 9)), "l1 o11"},
        /* These keep their numbers: a copy on top, a new class, and a new class and place. */
        {MAP(THING(11, "", "Coin", 9)),
         MAP(THING(12, "", "Coin", 9) THING(11, "", "Coin", 9)), "l1 o12 o11"},
        {MAP(THING(11, "", "Coin", 9)),
         MAP(THING(11, "", "Gem", 9) THING(12, "", "Coin", 5)), "l1 o11 o12"},
        {MAP(THING(11, "prize", "Coin", 9)), MAP(THING(11, "prize", "Gem", 5)), "l1 o11"}};
    for (size_t i = 0; i < TRP_COUNT(changes); i++) {
        assert_int_equal(history(changes[i][0], "l1 o11", changes[i][1], changes[i][2]), 0);
    }
    history(MAP(OBJECT(7, "Gate", 1) POINTER), "l1 o7 o9 @o7",
            MAP(OBJECT(8, "Gate", 1) OBJECT(7, "Door", 5) POINTER), "l1 o7 o7_2 o9 @o7_2",
            MAP(OBJECT(8, "Wall", 4) OBJECT(7, "Arch", 6) POINTER), "l1 o7 o7_2 o9 @o7_2");
    history("<map><imagelayer id='4' name='Sky'/></map>", "l4",
            "<map><imagelayer id='4' name='Sea'/><imagelayer id='5' name='Sky'/></map>", "l4_2 l4");
}

TEST(a_number_alone_does_not_pass_an_id_to_another_object) {
    assert_int_equal(history(MAP(THING(11, "", "Coin", 9)), "l1 o11",
                             MAP(THING(11, "", "Spikes", 5)), "l1 o11_2"), 1);
}

TEST(an_id_that_two_branches_gave_out_stays_with_ours) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    scratch_write(&scratch, "Out.prefab",
        "<prefab name='Out' extends='Actor'>\n<<<<<<< ours\n<actor id='o11' name='gold'/>\n"
        "=======\n<actor id='o11' name='trap'/>\n>>>>>>> theirs\n</prefab>\n");
    TrpDocument *prefab = trp_import_tiled(
        scratch_write(&scratch, "in", MAP(OBJECT(11, "gold", 0) OBJECT(12, "trap", 0))), NULL,
        &(TrpImportOptions){probe_file_options(&probe),
                            .output = scratch_path(&scratch, "Out.prefab")});
    assert_contains(assert_reported(&probe, TRP_DUPLICATE_ID)->message, "'o11'");
    trp_document_free(prefab);
    scratch_remove(&scratch);
}

#define SHOWN(name, mesh, x) "{'name':'" name "','mesh':" #mesh ",'translation':[" #x ",0,0]}"

TEST(a_renamed_node_is_known_if_nothing_else_changed) {
    const char *coin = NODES(SHOWN("Coin", 0, 5));
    assert_int_equal(history(coin, "Coin Coin-mesh", NODES(SHOWN("Gold", 0, 5)), "Coin Coin-mesh",
                             NODES(SHOWN("Gold", 0, 7) "," AT("Coin", 5)), "Coin Coin-mesh Coin_2"), 0);
    assert_int_equal(history(NODES(OVER("A", 1) "," OVER("B", 2) "," AT("C", 1)), "A B C",
                             NODES(OVER("X", 1) "," OVER("Y", 2) "," AT("C", 1)), "A B C",
                             NODES(OVER("X", 1) "," OVER("Y", 2) "," AT("Z", 1)), "A B C"), 0);
    const char *const doubtful[][2] = {
        {NODES(SHOWN("Gold", 0, 6)), "Gold Gold-mesh"},
        {NODES(SHOWN("Gold", 1, 5)), "Gold Gold-mesh"},
        {NODES(OVER("Box", 1) "," SHOWN("Gold", 0, 5)), "Box Gold Gold-mesh"},
        {NODES(SHOWN("A", 0, 5) "," SHOWN("B", 0, 5)), "A A-mesh B B-mesh"}};
    for (size_t i = 0; i < TRP_COUNT(doubtful); i++) {
        assert_int_equal(history(coin, "Coin Coin-mesh", doubtful[i][0], doubtful[i][1]), 1);
    }
    const char *none = NODES("");
    assert_int_equal(history(coin, "Coin Coin-mesh", none, ""), 0);
}

TEST(old_maps_without_ids_keep_those_that_they_were_given) {
    history("<map><objectgroup name='A'><object x='1'/><object x='9'/></objectgroup></map>",
            "l1 o1 o2",
            "<map><imagelayer/><objectgroup name='A'><object x='9'/><object x='4'/><object x='1'/>"
            "</objectgroup></map>", "l1_2 l1 o2 o2_2 o1",
            "<map><imagelayer id='1'/><objectgroup id='2' name='A'><object id='1' x='9'/>"
            "<object id='2' x='4'/><object id='3' x='1'/></objectgroup></map>", "l1_2 l1 o2 o2_2 o1",
            "<map><objectgroup id='2' name='B'><object id='3' x='9'/></objectgroup></map>", "l1 o1");
}

TEST(a_prefab_of_the_first_release_keeps_its_ids) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    scratch_write(&scratch, "Out.prefab",
        "<!-- Imported: keep your own changes in another file, such a"
        "s a variant. Checksum 89ba5aa45178ba09 --><prefab name='Out' extends='Actor'>"
        "<component id='map-settings' class='TiledMap'/><actor id='l1' name='A' class='Actor'>"
        "<component id='l1-layer' class='TiledLayer'/><actor id='o1' class='Actor'>"
        "<set name='position' value='1 0 0'/><component id='o1-object' class='TiledObject'>"
        "<set name='shape.kind' value='rectangle'/></component></actor></actor></prefab>");
    expect_ids(&probe, &scratch,
               "<map><objectgroup name='New'/><objectgroup name='A'><object x='5'/><object x='1'/>"
               "</objectgroup></map>", "l1_2 l1 o1_2 o1");
    scratch_write(&scratch, "Out.prefab",
        "<!-- Imported: keep your own changes in another file, such a"
        "s a variant. Checksum d12bf23e5561edf3 --><prefab name='Out' extends='Actor'>"
        "<actor id='node0' name='Wheel' class='Actor'><set name='position' value='1 0 0'/>"
        "</actor><actor id='node1' name='Wheel' class='Actor'>"
        "<set name='position' value='-1 0 0'/></actor></prefab>");
    expect_ids(&probe, &scratch, NODES(AT("Wheel", -1) "," AT("Wheel", 1)), "node1 node0");
    assert_quiet(&probe);
    scratch_remove(&scratch);
}
/* clang-format on */

enum { MOST_PARTS = 64, LASTING_PARTS = 3 };

/* Its number is its x, which no edit changes. A parent has a lower number than its child. */
typedef struct Part {
    bool is_present;
    int parent; /* 0 at a root */
    const char *name;
    char id[32];
} Part;

static void edit(Part *parts, int *count, uint64_t *seed) {
    static const char *const names[] = {"", "", "Wheel", "Wheel", "a.b", "a_b"};
    int chosen = 1 + (int)random_below(seed, (uint32_t)*count - 1);
    uint32_t action = (uint32_t)random_below(seed, 4);
    if (action < 2) {
        chosen = (*count)++;
        parts[chosen] = (Part){true, .name = names[random_below(seed, TRP_COUNT(names))]};
    } else if (action == 2) {
        parts[chosen].is_present = chosen <= LASTING_PARTS;
        return;
    }
    parts[chosen].parent = (int)random_below(seed, (uint32_t)chosen);
}

static int parent_of(const Part *parts, int part) {
    do {
        part = parts[part].parent;
    } while (part && !parts[part].is_present);
    return part;
}

static void write_model(TrpBuffer *json, const Part *parts, int count, uint64_t *seed) {
    int order[MOST_PARTS] = {0}, present = 0;
    for (int part = 1; part < count; part++) {
        if (parts[part].is_present) {
            int place = (int)random_below(seed, (uint32_t)++present);
            order[present - 1] = order[place];
            order[place] = part;
        }
    }
    trp_buffer_append_text(json, "{'asset':{'version':'2.0'},'nodes':[");
    for (int i = 0; i < present; i++) {
        trp_buffer_format(json, "%s{'name':'%s','translation':[%d,0,0],'children':[", i ? "," : "",
                          parts[order[i]].name, order[i]);
        for (int j = 0, listed = 0; j < present; j++) {
            if (parent_of(parts, order[j]) == order[i]) {
                trp_buffer_format(json, "%s%d", listed++ ? "," : "", j);
            }
        }
        trp_buffer_append_text(json, "]}");
    }
    trp_buffer_append_text(json, "]}");
}

static void check_parts(const TrpDocument *prefab, Part *parts, int count) {
    for (const TrpElement *at = prefab->top; at; at = trp_element_walk(at, prefab->top)) {
        if (at->kind != TRP_XML_ACTOR) {
            continue;
        }
        const char *id = trp_element_get(at, "id");
        Part *part = &parts[strtol(trp_element_get(at->first_child, "value"), NULL, 10)];
        for (int other = 1; other < count && !*part->id; other++) {
            assert_string_not_equal(parts[other].id, id);
        }
        if (!*part->id) {
            snprintf(part->id, sizeof part->id, "%s", id);
        }
        assert_string_equal(id, part->id);
    }
}

TEST(random_edits_never_move_an_id) {
    for (uint64_t round = 1; round <= 10; round++) {
        uint64_t seed = round;
        Scratch scratch = scratch_create();
        /* So that these names are shared: a node with a unique one is known by that alone. */
        Part parts[MOST_PARTS] = {
            {0}, {true, .name = "a.b"}, {true, .name = "a_b"}, {true, .name = "Wheel"}};
        int count = LASTING_PARTS + 1;
        for (int step = 0; step < 12; step++) {
            for (int edits = step ? 1 : 30; edits; edits--) {
                edit(parts, &count, &seed);
            }
            Probe probe = {0};
            TrpBuffer json = {0};
            write_model(&json, parts, count, &seed);
            TrpDocument *prefab = import(&probe, &scratch, json.data);
            check_parts(prefab, parts, count);
            trp_document_free(prefab);
            trp_buffer_free(&json);
        }
        scratch_remove(&scratch);
    }
}

static bool import_again(Probe *probe) {
    static const char *const sources[] = {CAR, NODES("{'mesh':0}," AT("Wheel", 7)),
                                          MAP(OBJECT(7, "", 1) OBJECT(7, "", 5) "<object/>"),
                                          MAP(OBJECT(7, "", 5) OBJECT(8, "", 1) POINTER)};
    Scratch scratch = scratch_create();
    bool ok = true;
    for (size_t i = 0; ok && i < TRP_COUNT(sources); i++) {
        TrpDocument *prefab = import(probe, &scratch, sources[i]);
        ok = prefab != NULL;
        trp_document_free(prefab);
    }
    scratch_remove(&scratch);
    return ok;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(import_again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_that_share_a_name_are_followed),
        cmocka_unit_test(a_removed_id_waits_for_its_own_node),
        cmocka_unit_test(names_that_clean_to_one_id_stay_apart),
        cmocka_unit_test(unnamed_nodes_are_known_by_what_they_hold),
        cmocka_unit_test(like_siblings_that_moved_are_followed_only_if_that_is_clear),
        cmocka_unit_test(tiled_ids_that_are_used_twice_stay_with_their_objects),
        cmocka_unit_test(tiled_ids_decide_where_a_map_has_them),
        cmocka_unit_test(an_object_keeps_its_id_under_another_number),
        cmocka_unit_test(a_number_alone_does_not_pass_an_id_to_another_object),
        cmocka_unit_test(an_id_that_two_branches_gave_out_stays_with_ours),
        cmocka_unit_test(a_renamed_node_is_known_if_nothing_else_changed),
        cmocka_unit_test(old_maps_without_ids_keep_those_that_they_were_given),
        cmocka_unit_test(a_prefab_of_the_first_release_keeps_its_ids),
        cmocka_unit_test(random_edits_never_move_an_id),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
