/* troupe dump --client, and troupe run as a server and as a client. */
#include "running.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* It counts its frames on the server, and greets everyone in each. */
static Scratch create_chest_project(void) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml", "<project start='main.scene'/>");
    scratch_write(&scratch, "main.scene", "<scene><actor id='chest' class='Chest'/></scene>");
    scratch_write(
        &scratch, "Chest.prefab",
        "<prefab name='Chest' replicated='true'><var name='gold' type='int' replicated='true'/>"
        "<var name='secret' type='int' replicated='owner'/><event name='greet' runs_on='everyone'/>"
        "<graph><node id='tick' type='event' name='tick'/><node id='if' type='branch'/>"
        "<node id='decides' type='call' name='has_authority'/><node id='get' type='get' "
        "name='gold'/>"
        "<node id='more' type='add'><set name='b' value='1'/></node>"
        "<node id='set' type='set' name='gold'/><node id='hide' type='set' name='secret'/>"
        "<node id='call' type='call' name='greet'/><node id='greet' type='event' name='greet'/>"
        "<node id='say' type='print'><set name='text' value='hello'/></node>"
        "<wire from='tick.then' to='if.exec'/><wire from='decides.result' to='if.condition'/>"
        "<wire from='get.value' to='more.a'/><wire from='more.result' to='set.value'/>"
        "<wire from='get.value' to='hide.value'/><wire from='if.true' to='set.exec'/>"
        "<wire from='set.then' to='hide.exec'/><wire from='hide.then' to='call.exec'/>"
        "<wire from='greet.then' to='say.exec'/></graph></prefab>");
    return scratch;
}

static int clients_gold(Scratch *scratch, const char *address, const char *const *words) {
    json_t *dump = run_for_json(scratch, words);
    json_t *object, *chest = NULL;
    size_t index;
    json_array_foreach(json_object_get(dump, "objects"), index, object) {
        chest = strcmp(json_string_value(json_object_get(object, "id")), address) ? chest : object;
    }
    int gold, secret;
    assert_int_equal(
        json_unpack(chest, "{s{si si}}", "properties", "gold", &gold, "secret", &secret), 0);
    assert_int_equal(secret, 0);
    json_decref(dump);
    return gold;
}

#define DUMP(path, ...) WORDS("dump", path, "--json", "--client", "--frames", __VA_ARGS__)

TEST(a_clients_dump_is_as_late_as_its_link) {
    Scratch scratch = create_chest_project();
    assert_int_equal(clients_gold(&scratch, "chest", DUMP(".", "0")), 0);
    assert_in_range(clients_gold(&scratch, "chest", DUMP(".", "120")), 117, 120);
    assert_in_range(clients_gold(&scratch, ".", DUMP("Chest.prefab", "120")), 117, 120);
    assert_in_range(clients_gold(&scratch, "chest", DUMP("main.scene", "120", "--latency", "500")),
                    86, 90);
    assert_in_range(clients_gold(&scratch, "chest", DUMP(".", "120", "--loss", "0.3")), 100, 120);
    const char *printed = run_tool(&scratch, DUMP(".", "9")).errors;
    assert_contains(printed, "server: hello\n");
    assert_contains(printed, "\nhello\n");
    Outcome cut_off = run_tool(&scratch, DUMP(".", "9", "--loss", "1"));
    assert_int_equal(cut_off.status, 1);
    assert_string_equal(cut_off.output, "");
    scratch_remove(&scratch);
}

TEST(options_that_do_not_go_together_are_wrong_calls) {
    const char *const *calls[] = {
        WORDS("dump", ".", "--loss", "0.1"),   DUMP(".", "1", "--loss", "20"),
        DUMP(".", "1", "--loss", "nan"),       DUMP(".", "1", "--latency", "-5"),
        WORDS("run", ".", "--host", "--join"), WORDS("run", ".", "--host", "--watch"),
        WORDS("run", ".", "--host=")};
    Scratch scratch = create_chest_project();
    for (size_t i = 0; i < TRP_COUNT(calls); i++) {
        assert_int_equal(run_tool(&scratch, calls[i]).status, 2);
    }
    scratch_remove(&scratch);
}

#ifdef WITH_ENET
TEST(one_process_hosts_and_another_joins_unless_its_classes_differ) {
    Scratch host = create_chest_project(), guest = create_chest_project();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t server = start_tool(&host, WORDS("run", "--host", "0", "."), ends[1]);
    FILE *output = fdopen(ends[0], "r");
    char address[32];
    assert_int_equal(fscanf(output, "Hosting on %31s", address), 1);
    assert_contains(address, "127.0.0.1:");

    assert_int_equal(pipe(ends), 0);
    pid_t client = start_tool(&guest, WORDS("run", ".", "--join", address), ends[1]);
    FILE *heard = fdopen(ends[0], "r");
    char line[32];
    assert_string_equal(fgets(line, sizeof line, heard) ? line : "", "hello\n");

    Scratch other = create_chest_project();
    scratch_write(&other, "Chest.prefab",
                  "<prefab name='Chest' replicated='true'><var name='gold' type='float' "
                  "replicated='true'/></prefab>");
    Outcome refused = run_tool(&other, WORDS("run", ".", "--join", address));
    assert_int_equal(refused.status, 1);
    assert_contains(refused.errors, "Chest");

    kill(server, SIGTERM);
    assert_int_equal(finish_tool(&host, server).status, 0);
    assert_int_equal(finish_tool(&guest, client).status, 0);
    fclose(heard);
    fclose(output);
    scratch_remove(&other);
    scratch_remove(&guest);
    scratch_remove(&host);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clients_dump_is_as_late_as_its_link),
        cmocka_unit_test(options_that_do_not_go_together_are_wrong_calls),
#ifdef WITH_ENET
        cmocka_unit_test(one_process_hosts_and_another_joins_unless_its_classes_differ),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
