/* The editor's messages say what to do on the page, and not what to write in a file. */
#include "desk.h"

#define PREFAB(inside) "<prefab name='A'>" inside "</prefab>"
#define GRAPH(inside) \
    PREFAB("<var name='n' type='int'/><var name='r' type='ref:Actor'/><graph>" inside "</graph>")
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"
#define SELF "<node id='me' type='self'/>"

/* A prefab with a fault, and words that its advice must have. */
static const char *const faults[][2] = {
    {GRAPH("<node id='x' type='call' name='use'/>"), "the one that you mean from the palette"},
    {GRAPH("<node id='x' type='sqrt'/>"), "add it again from the palette"},
    {GRAPH("<node id='x' type='call' name='branch'/>"), "add it again from the palette"},
    {GRAPH("<node id='x' type='get'/>"), "add it again from the palette"},
    {GRAPH("<node id='x' type='cast'/>"), "has no class"},
    {PREFAB("<dispatcher name='d'/><graph><node id='x' type='bind' name='d'/></graph>"),
     "has no listener"},
    {GRAPH("<node id='x' type='make_array'/>"), "choose the items' type"},
    {GRAPH("<node id='x' type='spawn'/>"), "a wire to its pin"},
    {GRAPH("<node id='x' type='call' name='unheard_of'/>"), "drag from a pin"},
    {GRAPH("<node id='x' type='event' name='unheard_of'/>"), "in the Class panel"},
    {GRAPH("<node id='x' type='event' name='tick'/><node id='y' type='event' name='tick'/>"),
     "another node in this prefab"},
    {GRAPH(SELF "<node id='x' type='gate'/>" WIRE("me.value", "x.start_closed")), "typed in"},
    {GRAPH(SELF "<node id='x' type='print'/>" WIRE("me.value", "x.text")), "To String"},
    {GRAPH("<node id='x' type='literal'/>"), "type a value"},
    {GRAPH(SELF WIRE("me.value", "me")), "text editor"},
    {GRAPH(SELF "<node id='x' type='cast' class='Actor'/>" WIRE("me.value", "x.object")),
     "Is Valid"},
    {GRAPH("<node id='x' type='is_valid'><set name='object' ref='gone'/></node>"), "choose one"},
    {GRAPH(
         "<node id='x' type='literal' of='ref:A[]'><set name='value'><item ref='.'/></set></node>"),
     "Make Array"},
    {GRAPH("<node id='x' type='print'><set name='text' value='a' ref='.'/></node>"), "text editor"},
    {PREFAB("<var name='v' type='ref:Actor' value='5'/>"), "change the type back"},
    {PREFAB("<var name='v' type='int' ref='.'/>"), "change the type back"},
    {PREFAB("<var name='v' type='int[]' value='5'/>"), "change the type back"},
    {PREFAB("<dispatcher name='d'/><set name='d'><item value='f'/></set>"), "change the type back"},
    {PREFAB("<var name='v' type='string' value='a' hex='61'/>"), "text editor"},
    {PREFAB("<var name='v' type='tag' value='Unheard.Of'/>"), "Project panel"},
    {PREFAB("<var name='v' type='Actor'/>"), "from the list"},
    {"<prefab name='A' extends='Usable'/>", "under Interfaces"},
    {PREFAB("<implements name='Actor'/>"), "as the Parent"},
    {PREFAB("<implements name='Usable'/>"), "Event node"},
    {PREFAB("<actor id='x' class='SphereShape'/>"), "placed as an actor"},
    {PREFAB("<component id='x' class='Actor'/>"), "placed as a component"},
    {PREFAB("<function name='f' pure='true'/>"), "choose its type"},
};

/* Faults in the markup itself, of which there is nothing else to speak. */
static const char *const faults_by_hand[] = {
    PREFAB("<actor>"), PREFAB("<thing/>"), PREFAB("<var type='int'/>"),
    PREFAB("<actor id='x' class='Actor'/><actor id='x' class='Actor'/>")};

static const char *messages_for(Desk *desk, const char *prefab) {
    desk_open(desk,
              FILES("A.prefab", prefab, "Usable.interface",
                    "<interface name='Usable'><function name='use'/></interface>", "Tool.interface",
                    "<interface name='Tool'><function name='use'/></interface>"));
    return at(desk, ask(desk, "project.problems", ""), "problems.*.message");
}

TEST(advice_speaks_of_the_page) {
    for (size_t i = 0; i < TRP_COUNT(faults); i++) {
        Desk desk;
        const char *messages = messages_for(&desk, faults[i][0]);
        assert_contains(messages, faults[i][1]);
        if (strstr(messages, "=\"") ||
            (strchr(messages, '<') && !strstr(messages, "text editor"))) {
            fail_msg("this speaks of XML: %s", messages);
        }
        desk_close(&desk);
    }
}

TEST(a_fault_that_the_page_cannot_mend_says_so) {
    for (size_t i = 0; i < TRP_COUNT(faults_by_hand); i++) {
        Desk desk;
        assert_contains(messages_for(&desk, faults_by_hand[i]), "in a text editor");
        desk_close(&desk);
    }
}

TEST(a_refusal_is_worded_the_same_way_and_keeps_the_users_text) {
    Desk desk;
    messages_for(&desk, GRAPH("<node id='x' type='delay'/>"));
    json_t *refusal = desk_respond(&desk, "graph.comment", "'file':'A.prefab','text':'\\u0001'");
    assert_contains(at(&desk, refusal, "error.message"), "remove its control characters");
    refusal = desk_respond(&desk, "graph.set",
                           "'file':'A.prefab','pin':'x.seconds','value':'<b>; write value=5'");
    assert_contains(at(&desk, refusal, "error.message"),
                    "'<b>; write value=5' is not; write a number");
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_speaks_of_the_page),
        cmocka_unit_test(a_fault_that_the_page_cannot_mend_says_so),
        cmocka_unit_test(a_refusal_is_worded_the_same_way_and_keeps_the_users_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
