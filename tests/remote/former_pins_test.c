/* A graph whose wires and values still give the former names of pins. */
#include "remote/desk.h"

TEST(a_former_name_is_shown_as_the_present_one_and_an_edit_writes_that) {
    Desk desk;
    desk_open(&desk, FILES("Hero.prefab",
                           "<prefab name='Hero'><var name='health' was='hp' type='int'/>"
                           "<event name='go'><parameter name='count' was='n' type='int'/></event>"
                           "<graph><node id='e' type='event' name='go'/>"
                           "<node id='c' type='call' name='go'><set name='n' value='3'/></node>"
                           "<node id='s' type='spawn' class='Hero'/><wire from='e.n' to='s.hp'/>"
                           "</graph></prefab>"));
    json_t *graph = ask(&desk, "graph.get", "'file':'Hero.prefab'");
    assert_string_equal(at(&desk, graph, "wires.*.to"), "s.health");
    assert_string_equal(at(&desk, graph, "nodes.id=c.pins.name=count.value"), "3");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);
    assert_contains(text_of(&desk, "Hero.prefab"), "s.hp");
    ask(&desk, "graph.add", "'file':'Hero.prefab','node':{'type':'print'}");
    assert_contains(text_of(&desk, "Hero.prefab"), "from='e.count' to='s.health'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_former_name_is_shown_as_the_present_one_and_an_edit_writes_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
