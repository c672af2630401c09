/* Each kind of change that merges, and each that conflicts. */
#include "merging.h"

#define OVERRIDE(target, body) "<override target='" target "'>" body "</override>"
#define GRAPH(body) "<prefab><graph>" body "</graph></prefab>"
#define FUNCTION(body) "<prefab><function name='f'>" body "</function></prefab>"
#define PARAMETER(name) "<parameter name='" #name "'/>"
#define NODE(id) "<node id='" #id "'/>"
#define WIRE(from, to) "<wire from='" #from "' to='" #to "'/>"

/* One version a line is easier to compare. */
/* clang-format off */

TEST(edits_to_different_properties_merge) {
    assert_merges(SCENE(ACTOR(a, SET(x, 1) SET(y, 1) SET(z, 1))),
                  SCENE(ACTOR(a, SET(x, 2) SET(y, 1))),
                  SCENE(ACTOR(a, SET(x, 1) SET(y, 3) SET(z, 1) SET(w, 4))),
                  SCENE(ACTOR(a, SET(x, 2) SET(y, 3) SET(w, 4))));
    assert_merges("<prefab name='P'><var name='v' type='int' value='1'/></prefab>",
                  "<prefab name='Q'><var name='v' type='float' value='1'/></prefab>",
                  "<prefab name='P' extends='E'><var name='v' type='int' hex='32'/></prefab>",
                  "<prefab name='Q' extends='E'><var name='v' type='float' hex='32'/></prefab>");
}

TEST(overrides_merge_by_property) {
    assert_merges(SCENE(ACTOR(a, "")),
                  SCENE(ACTOR(a, OVERRIDE("hand", SET(x, 1)))),
                  SCENE(ACTOR(a, OVERRIDE("hand", SET(y, 2)))),
                  SCENE(ACTOR(a, OVERRIDE("hand", SET(x, 1) SET(y, 2)))));
    assert_merges(SCENE(OVERRIDE("hand", SET(x, 1)) OVERRIDE("foot", SET(x, 1))),
                  SCENE(""),
                  SCENE(OVERRIDE("hand", SET(x, 1) SET(y, 2)) OVERRIDE("foot", SET(x, 1))),
                  SCENE(OVERRIDE("hand", SET(y, 2))));
}

TEST(additions_and_references_to_them_all_survive) {
    assert_merges(SCENE(ACTOR(a, "") ACTOR(b, "")),
                  SCENE(ACTOR(a, REF(r, "n")) ACTOR(b, "") ACTOR(n, "") ACTOR(same, "")),
                  SCENE(ACTOR(a, "") ACTOR(b, REF(r, "m")) ACTOR(m, "") ACTOR(same, "")),
                  SCENE(ACTOR(a, REF(r, "n")) ACTOR(b, REF(r, "m"))
                        ACTOR(n, "") ACTOR(m, "") ACTOR(same, "")));
}

TEST(a_move_merges_with_an_edit) {
    assert_merges(SCENE(ACTOR(a, SET(x, 1)) "<!-- of a -->" ACTOR(b, "")),
                  SCENE(ACTOR(b, ACTOR(a, SET(x, 1)) "<!-- of a -->")),
                  SCENE(ACTOR(a, SET(x, 2) ACTOR(c, "")) "<!-- edited -->" ACTOR(b, "")),
                  SCENE(ACTOR(b, ACTOR(a, SET(x, 2) ACTOR(c, "")) "<!-- edited -->")));
    assert_merges(SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(c, "")),
                  SCENE(ACTOR(c, "") ACTOR(a, "") ACTOR(b, "")),
                  SCENE(ACTOR(a, "") ACTOR(n, "") ACTOR(b, "") ACTOR(c, SET(x, 1))),
                  SCENE(ACTOR(c, SET(x, 1)) ACTOR(a, "") ACTOR(n, "") ACTOR(b, "")));
    assert_merges(SCENE(ACTOR(a, ACTOR(b, ""))),
                  SCENE(ACTOR(b, "")),
                  SCENE(ACTOR(a, ACTOR(b, SET(x, 1)))),
                  SCENE(ACTOR(b, SET(x, 1))));
}

TEST(graphs_merge_by_node_and_wire) {
    assert_merges(GRAPH(NODE(a) NODE(b) WIRE(a.then, b.exec) WIRE(a.v, b.x)),
                  GRAPH(NODE(a) NODE(b) NODE(c) WIRE(a.then, b.exec) WIRE(c.then, b.exec)),
                  GRAPH(NODE(a) "<node id='b' x='5'/>" WIRE(a.v, b.x) WIRE(a.v, b.y)),
                  GRAPH(NODE(a) "<node id='b' x='5'/>" NODE(c) WIRE(c.then, b.exec) WIRE(a.v, b.y)));
    assert_merges(GRAPH(WIRE(a.then, g.open) WIRE(b.then, g.open)),
                  GRAPH(WIRE(a.then, g.open)),
                  GRAPH(WIRE(b.then, g.open)),
                  GRAPH(""));
}

TEST(a_pins_node_says_whether_a_wire_carries_a_flow) {
#define SLIDER(wires) GRAPH("<node id='t' type='timeline'/><node id='c' type='call'/>" wires)
    assert_merges(SLIDER(""),
                  SLIDER(WIRE(a.then, t.reverse)),
                  SLIDER(WIRE(b.then, t.reverse)),
                  SLIDER(WIRE(a.then, t.reverse) WIRE(b.then, t.reverse)));
    assert_conflicts(SLIDER(""), SLIDER(WIRE(a.v, c.reverse)), SLIDER(WIRE(b.v, c.reverse)), "wire");
}

TEST(a_parameters_default_merges_with_its_rename) {
    assert_merges(FUNCTION("<parameter name='a' type='int'/>"),
                  FUNCTION("<parameter name='a' type='int' value='2'/>"),
                  FUNCTION("<parameter name='a' type='int' was='b'/>"),
                  FUNCTION("<parameter name='a' type='int' value='2' was='b'/>"));
}

#define MOOD(members) "<enum name='Mood'><member name='Calm'/>" members "</enum>"
#define LINE(fields) "<struct name='Line'>" fields "</struct>"

TEST(a_declaration_is_followed_by_its_former_name) {
    const char *base = MOOD("<member name='Angry'/>"),
               *cross = MOOD("<member name='Cross' was='Irate Angry'/>");
    assert_merges(base, cross, cross, cross);
    assert_conflicts(base, cross, MOOD("<member name='Mad' was='Irate Angry'/>"), "name of <member");
    assert_conflicts(base, cross, MOOD(""), "deleted");
    assert_conflicts(base, cross, MOOD("<member name='Angry'/><member name='Cross'/>"), "added");
    assert_merges(LINE("<var name='paid' type='int' value='1'/>"),
                  LINE("<var name='cost' type='int' value='1' was='paid'/>"),
                  LINE("<var name='paid' type='int' value='2'/>"),
                  LINE("<var name='cost' type='int' value='2' was='paid'/>"));
    assert_merges("<prefab name='P'><function name='f'/></prefab>",
                  "<prefab name='P'><function name='g' was='f'/></prefab>",
                  "<prefab name='P'><function name='f'><parameter name='a'/></function></prefab>",
                  "<prefab name='P'><function name='g' was='f'><parameter name='a'/></function></prefab>");
}

TEST(tags_and_interfaces_merge_by_name) {
    assert_merges("<tags><tag name='A'/></tags>",
                  "<tags><tag name='A' comment='c'/><tag name='B'/></tags>",
                  "<tags><tag name='A'/><tag name='B'/><redirect from='O' to='A'/></tags>",
                  "<tags><tag name='A' comment='c'/><tag name='B'/><redirect from='O' to='A'/></tags>");
    assert_merges(NULL,
                  "<interface name='I'><function name='f'/></interface>",
                  "<interface name='I'><function name='g'/></interface>",
                  "<interface name='I'><function name='f'/><function name='g'/></interface>");
}

TEST(comments_and_unknown_markup_merge) {
    assert_merges("<!--top-->" SCENE("\n<!--old-->\n<audio a='1' b='1'/><p>x<b/></p>"),
                  "<!--top 2-->" SCENE("\n<!--old-->\n<audio a='2' b='1'/><p>x<b/></p>\n<!--1-->"),
                  "<!--top-->" SCENE("<audio a='1' b='2'/><p>y <b/></p>\n<!--2--><?pi?>"),
                  "<!--top 2-->" SCENE("<audio a='2' b='2'/><p>y <b/></p><!--1--><!--2--><?pi?>"));
    assert_merges(SCENE("\n<!--old-->"),
                  SCENE(SET(x, 1) "\n<!--new-->"),
                  SCENE("\n<!--new-->"),
                  SCENE(SET(x, 1) "\n<!--new-->"));
    assert_merges(SCENE("<at x='1'/><at x='2'/><at x='3'/>"),
                  SCENE("<at x='2'/><at x='3'/>"),
                  SCENE("<at x='1'/><at x='2' y='5'/><at x='3'/>"),
                  SCENE("<at x='2' y='5'/><at x='3'/>"));
}

TEST(two_values_for_one_property_conflict) {
    assert_conflicts(SCENE(ACTOR(a, SET(hp, 1))), SCENE(ACTOR(a, SET(hp, 2))),
                     SCENE(ACTOR(a, SET(hp, 3))), "\"hp\"> in <actor id=\"a\">");
    assert_conflicts(SCENE(""), SCENE(SET(hp, 2)), SCENE(REF(hp, "a")), "hp");
    assert_conflicts(SCENE(""), SCENE(SET(hp, 2)), SCENE("<set name='hp'/>"), "hp");
    assert_conflicts(SCENE(ACTOR(a, SET(x, 1))),
                     SCENE("<actor id='a' name='O'>" SET(x, 1) "</actor>"),
                     SCENE("<actor id='a' name='T'>" SET(x, 1) "</actor>"), "name of <actor");
    assert_conflicts(GRAPH(""), GRAPH(WIRE(a.then, b.exec)), GRAPH(WIRE(a.then, c.exec)), "a.then");
    assert_conflicts(GRAPH(""), GRAPH(WIRE(a.v, c.x)), GRAPH(WIRE(b.v, c.x)), "wire");
    assert_conflicts(SCENE("\n<!--b-->"), SCENE("\n<!--o-->"), SCENE("\n<!--t-->"), "value");
    assert_conflicts("<scene/>", "<prefab/>", "<tags/>", "value");
}

TEST(a_deletion_conflicts_with_work_on_what_it_deletes) {
    const char *base = SCENE(ACTOR(a, SET(x, 1) ACTOR(b, "")) ACTOR(c, ""));
    const char *const others[] = {
        SCENE(ACTOR(a, SET(x, 2) ACTOR(b, "")) ACTOR(c, "")),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, ACTOR(n, ""))) ACTOR(c, "")),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, ACTOR(n, ACTOR(c, ""))))),
        SCENE(ACTOR(c, ACTOR(a, SET(x, 1) ACTOR(b, "")))),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, "")) ACTOR(c, REF(r, "a/hand"))),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, "")) ACTOR(c, "<set name='r'><item ref='b'/></set>")),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, "")) ACTOR(c, "") OVERRIDE("a/hand", SET(x, 1))),
        SCENE(ACTOR(a, SET(x, 1) ACTOR(b, "")) ACTOR(c, "<override target='h' parent='a'/>")),
    };
    for (size_t i = 0; i < TRP_COUNT(others); i++) {
        assert_conflicts(base, SCENE(ACTOR(c, "")), others[i], "<actor id=");
    }
    assert_conflicts(SCENE(SET(x, 1)), SCENE(""), SCENE(SET(x, 2)), "\"x\"");
    assert_conflicts(GRAPH(NODE(a) NODE(b)), GRAPH(NODE(a)),
                     GRAPH(NODE(a) NODE(b) WIRE(a.then, b.exec)), "\"b\"");
    assert_merges(SCENE(ACTOR(a, "") REF(old, "a") ACTOR(c, "")),
                  SCENE(REF(old, "a") ACTOR(c, "")),
                  SCENE(ACTOR(a, "") REF(old, "a") "<!--c-->" ACTOR(c, OVERRIDE("a", SET(x, 1)))),
                  SCENE(REF(old, "a") "<!--c-->" ACTOR(c, OVERRIDE("a", SET(x, 1)))));
}

TEST(a_remove_is_a_deletion_too) {
    const char *base = SCENE(ACTOR(a, "")), *removed = SCENE(ACTOR(a, "<remove target='hand'/>"));
    assert_conflicts(base, removed, SCENE(ACTOR(a, OVERRIDE("hand/ring", SET(x, 1)))), "hand");
    assert_conflicts(base, removed, SCENE(ACTOR(a, "") REF(r, "a/hand")), "hand");
    assert_merges(base, removed, SCENE(ACTOR(a, REF(r, "a/handle"))),
                  SCENE(ACTOR(a, "<remove target='hand'/>" REF(r, "a/handle"))));
}

TEST(two_additions_with_one_id_conflict) {
    assert_conflicts(SCENE(""), SCENE(ACTOR(n, SET(x, 1))), SCENE(ACTOR(n, SET(y, 1))), "\"n\"");
    assert_conflicts(SCENE(""), SCENE(ACTOR(n, ACTOR(m, SET(x, 1)))),
                     SCENE(ACTOR(n, ACTOR(m, SET(x, 2)))), "\"n\"");
    assert_conflicts(SCENE(ACTOR(a, "")), SCENE(ACTOR(a, ACTOR(n, ""))),
                     SCENE(ACTOR(a, "") ACTOR(n, "")), "\"n\"");
    assert_conflicts(SCENE(""), SCENE(ACTOR(n, "")), SCENE("<component id='n'/>"), "\"n\"");
    assert_conflicts(GRAPH(""), GRAPH(NODE(n)), GRAPH("<node id='n' type='print'/>"), "\"n\"");
}

TEST(two_moves_of_one_node_conflict) {
    assert_conflicts(SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(m, "")),
                     SCENE(ACTOR(a, ACTOR(m, "")) ACTOR(b, "")),
                     SCENE(ACTOR(a, "") ACTOR(b, ACTOR(m, ""))), "\"m\"");
    assert_conflicts(SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(m, "") ACTOR(c, "") ACTOR(d, "")),
                     SCENE(ACTOR(m, "") ACTOR(a, "") ACTOR(b, "") ACTOR(c, "") ACTOR(d, "")),
                     SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(c, "") ACTOR(d, "") ACTOR(m, "")), "\"m\"");
    assert_conflicts(SCENE(""), SCENE("<override target='m' parent='a'/>"),
                     SCENE("<override target='m' parent='b'/>"), "parent of");
}

TEST(opposite_reorders_conflict) {
    assert_conflicts(SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(c, "")),
                     SCENE(ACTOR(b, "") ACTOR(a, "") ACTOR(c, "")),
                     SCENE(ACTOR(a, "") ACTOR(c, "") ACTOR(b, "")), "different place");
    assert_conflicts(NULL, SCENE(ACTOR(a, "") ACTOR(b, "")), SCENE(ACTOR(b, "") ACTOR(a, "")),
                     "different place");
    assert_conflicts(FUNCTION(PARAMETER(a) PARAMETER(b) PARAMETER(c)),
                     FUNCTION(PARAMETER(b) PARAMETER(a) PARAMETER(c)),
                     FUNCTION(PARAMETER(a) PARAMETER(c) PARAMETER(b)), "different place");
    assert_merges(SCENE(ACTOR(a, "") ACTOR(b, "") ACTOR(c, "") ACTOR(d, "")),
                  SCENE(ACTOR(b, "") ACTOR(c, "") ACTOR(d, "") ACTOR(a, "")),
                  SCENE(ACTOR(a, "") ACTOR(c, "") ACTOR(b, "") ACTOR(d, "")),
                  SCENE(ACTOR(c, "") ACTOR(b, "") ACTOR(d, "") ACTOR(a, "")));
}

TEST(moves_that_form_a_loop_conflict) {
    assert_conflicts(SCENE(ACTOR(a, "") ACTOR(b, "")), SCENE(ACTOR(b, ACTOR(a, ""))),
                     SCENE(ACTOR(a, ACTOR(b, ""))), "inside itself");
    assert_conflicts(SCENE(ACTOR(a, ACTOR(c, "")) ACTOR(b, "")),
                     SCENE(ACTOR(b, ACTOR(a, ACTOR(c, "")))),
                     SCENE(ACTOR(a, ACTOR(c, ACTOR(b, "")))), "inside itself");
    assert_conflicts(SCENE(""), SCENE("<override target='a' parent='b'/>"),
                     SCENE("<override target='b' parent='a'/>"), "inside itself");
}

/* clang-format on */

static bool merge_files(Probe *probe) {
    Scratch scratch = scratch_create();
    TrpFileOptions options = probe_file_options(probe);
    const char *mine = SCENE("<actor id='a' name='O'>" SET(x, 2) "</actor><!--c-->\n\n<b/>");
    TrpMergeResult result = trp_merge_files(
        scratch_write(&scratch, "base", SCENE(ACTOR(a, SET(x, 1)) OVERRIDE("h", SET(x, 1)))),
        scratch_write(&scratch, "ours", mine),
        scratch_write(&scratch, "theirs",
                      SCENE("<actor id='a' class='T'>" SET(x, 3) "</actor>" OVERRIDE(
                          "h", SET(x, 1) REF(y, "a")))),
        &options);
    const char *merged = "<scene>\n"
                         "  <actor id=\"a\" name=\"O\" class=\"T\">\n"
                         "<<<<<<< ours\n"
                         "    <set name=\"x\" value=\"2\"/>\n"
                         "=======\n"
                         "    <set name=\"x\" value=\"3\"/>\n"
                         ">>>>>>> theirs\n"
                         "  </actor> <!--c-->\n"
                         "\n"
                         "  <b/>\n"
                         "  <override target=\"h\">\n"
                         "    <set name=\"y\" ref=\"a\"/>\n"
                         "  </override>\n"
                         "</scene>\n";
    assert_string_equal(scratch_read(&scratch, "ours"), result == TRP_MERGE_FAILED ? mine : merged);
    if (result != TRP_MERGE_FAILED) {
        assert_int_equal(assert_reported(probe, TRP_MERGE_CONFLICT)->line, 3);
        assert_int_equal(probe->errors, 1);
    }
    scratch_remove(&scratch);
    return result == TRP_MERGE_HAS_CONFLICTS;
}

TEST(ours_is_replaced_whole_or_memory_runs_out) {
    fail_each_allocation(merge_files);
}

TEST(a_duplicate_id_is_reported_with_its_line) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    const char *empty = scratch_write(&scratch, "base", "");
    const char *ours = scratch_write(&scratch, "ours", SCENE(""));
    const char *theirs = scratch_write(&scratch, "theirs", SCENE(ACTOR(a, "\n" ACTOR(a, ""))));
    assert_int_equal(trp_merge_files(empty, ours, theirs, &options), TRP_MERGE_HAS_CONFLICTS);
    assert_int_equal(assert_reported(&probe, TRP_DUPLICATE_ID)->line, 2);
    assert_side(scratch_read(&scratch, "ours"), ALL_OURS, SCENE(""));
    assert_side(scratch_read(&scratch, "ours"), ALL_THEIRS, SCENE(ACTOR(a, ACTOR(a, ""))));
    scratch_write(&scratch, "ours", SCENE(""));
    assert_int_equal(trp_merge_files(empty, ours, ours, &options), TRP_MERGE_CLEAN);
    scratch_remove(&scratch);
    assert_int_equal(probe.bytes, 0);
}

/* `step` of -1 reverses the siblings, and `value` goes to each of their properties. */
static void add_siblings(TrpBuffer *text, int count, int step, int value) {
    trp_buffer_append_text(text, "<scene>");
    for (int i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step) {
        trp_buffer_format(text, "<actor id='a%d'><set name='x' value='%d'/></actor>", i, value);
    }
    for (int i = 0; i < TRP_MAX_HIERARCHY_DEPTH; i++) {
        trp_buffer_format(text, "<actor id='d%d' name='%d'>", i, value);
    }
    for (int i = 0; i < TRP_MAX_HIERARCHY_DEPTH; i++) {
        trp_buffer_append_text(text, "</actor>");
    }
    trp_buffer_append_text(text, "</scene>");
}

TEST(wide_and_deep_files_merge) {
    TrpBuffer texts[4] = {{0}};
    for (int i = 0; i < 4; i++) {
        add_siblings(&texts[i], 100000, i % 2 ? -1 : 1, i / 2);
    }
    assert_merges(texts[0].data, texts[1].data, texts[2].data, texts[3].data);
    for (int i = 0; i < 4; i++) {
        trp_buffer_free(&texts[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_to_different_properties_merge),
        cmocka_unit_test(overrides_merge_by_property),
        cmocka_unit_test(additions_and_references_to_them_all_survive),
        cmocka_unit_test(a_move_merges_with_an_edit),
        cmocka_unit_test(graphs_merge_by_node_and_wire),
        cmocka_unit_test(a_pins_node_says_whether_a_wire_carries_a_flow),
        cmocka_unit_test(a_parameters_default_merges_with_its_rename),
        cmocka_unit_test(a_declaration_is_followed_by_its_former_name),
        cmocka_unit_test(tags_and_interfaces_merge_by_name),
        cmocka_unit_test(comments_and_unknown_markup_merge),
        cmocka_unit_test(two_values_for_one_property_conflict),
        cmocka_unit_test(a_deletion_conflicts_with_work_on_what_it_deletes),
        cmocka_unit_test(a_remove_is_a_deletion_too),
        cmocka_unit_test(two_additions_with_one_id_conflict),
        cmocka_unit_test(two_moves_of_one_node_conflict),
        cmocka_unit_test(opposite_reorders_conflict),
        cmocka_unit_test(moves_that_form_a_loop_conflict),
        cmocka_unit_test(ours_is_replaced_whole_or_memory_runs_out),
        cmocka_unit_test(a_duplicate_id_is_reported_with_its_line),
        cmocka_unit_test(wide_and_deep_files_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
