/* A map is imported whatever is wrong with the project's other files. */
#include "tiled_level.h"

#define BOUNDS "<component id='bounds' class='BoxShape'/>"
#define DOOR(more) "<prefab name='Door'><var name='key' type='int'/>" BOUNDS more "</prefab>"

static const char map[] =
    OBJECTS("<object id='1' type='Door' width='8' height='8'><properties>"
            "<property name='key' type='int' value='3'/><property name='tags' value='Red'/>"
            "</properties></object>");

/* What is in the prefab besides the object's class. */
enum { KEY = 1, TAGS = 2, FITTED = 4, ALL = 7 };

static int import_beside(Probe *probe, const char *name, const char *text) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml",
                  "<project><init_state name='Armed' after='InitState.Spawned'/>"
                  "<input action='Red' key='R'/></project>");
    scratch_write(&scratch, "Door.prefab", DOOR(""));
    scratch_write(&scratch, "game.tags", "<tags><tag name='Red'/></tags>");
    scratch_write(&scratch, name, text);
    TrpImportProject *project =
        trp_import_project_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    TrpDocument *prefab =
        project && trp_import_project_open(project, scratch.folder)
            ? trp_import_tiled(scratch_write(&scratch, "m.tmx", map),
                               trp_import_project_registry(project),
                               &(TrpImportOptions){.files = probe_file_options(probe)})
            : NULL;
    TrpBuffer written = {0};
    int found = -1;
    if (prefab && trp_document_write(prefab, &written)) {
        assert_contains(written.data, "class=\"Door\"");
        found = (strstr(written.data, "<set name=\"key\"") ? KEY : 0) |
                (strstr(written.data, "<item value=\"Red\"") ? TAGS : 0) |
                (strstr(written.data, "half_extents") ? FITTED : 0);
    }
    trp_buffer_free(&written);
    trp_document_free(prefab);
    trp_import_project_destroy(project);
    scratch_remove(&scratch);
    return found;
}

TEST(a_fault_costs_only_what_it_touches) {
    static const struct {
        const char *name, *text;
        int found;
        size_t warnings;
    } cases[] = {{"Door.prefab",
                  DOOR("<graph><node id='a' type='call' name='unfinished'/></graph>"), ALL, 0},
                 {"Door.prefab", DOOR("<var type='int'/>"), ALL, 1},
                 {"Door.prefab", DOOR("<set name='key' value='x'/>"), KEY | TAGS, 1},
                 {"Door.prefab", DOOR("<actor id='a' class='Door'/>"), KEY | TAGS, 1},
                 {"Door.prefab", "<<<<<<< ours", TAGS, 1},
                 {"Door.prefab", "", TAGS, 1},
                 {"Door.prefab", "<prefab name='Door' extends='Door'/>", TAGS, 1},
                 {"Other.prefab", "<prefab name='Other'", ALL, 1},
                 {"Other.prefab", "<prefab/>", ALL, 1},
                 {"Other.prefab", "<scene/>", ALL, 1},
                 {"Other.prefab", "<prefab name='Door'/>", ALL, 1},
                 {"Other.interface", "<interface name='Actor'/>", ALL, 1},
                 {"Other.prefab",
                  "<prefab name='Other'><feature name='F'><gate state='Armed' "
                  "feature='G'/></feature></prefab>",
                  ALL, 0},
                 {"game.tags", "<tags><tag name='a..b'/><tag name='Red'/><tag/></tags>", ALL, 1},
                 {"more.tags", "<tags><redirect from='a' to='a'/></tags>", ALL, 1}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Probe probe = {0};
        int found = import_beside(&probe, cases[i].name, cases[i].text);
        if (found != cases[i].found || probe.errors || probe.warnings != cases[i].warnings) {
            fail_msg("%s gave %d, with %zu warnings", cases[i].text, found, (size_t)probe.warnings);
        }
        assert_int_equal(probe.bytes, 0);
    }
}

static bool import_beside_fault(Probe *probe) {
    return import_beside(probe, "Other.prefab", "<prefab name='Other'><var/></prefab>") >= 0;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(import_beside_fault);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_fault_costs_only_what_it_touches),
                                       cmocka_unit_test(running_out_of_memory_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
