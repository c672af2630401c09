/* The editor keeps the names of collision channels in a designer's file. */
#include "remote/desk.h"

TEST(a_set_of_channels_is_written_by_name) {
    const char *ball =
        "<prefab name='Ball' extends='Actor'><component id='body' class='SphereShape'/></prefab>";
    Desk desk;
    desk_open(&desk, FILES("troupe.xml",
                           "<project><channel name='Walls'/><channel name='Heroes'/></project>",
                           "Ball.prefab", ball));
    ask(&desk, "object.set",
        "'file':'Ball.prefab','address':'body','property':'ignores','value':'3'");
    assert_contains(text_of(&desk, "Ball.prefab"), "value=\"Walls, Heroes\"");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_of_channels_is_written_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
