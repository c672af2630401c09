/* The marks for a network, and the way by which a system hears calls of `runs_on` functions. */
#include "project/stage.h"

#include <stdlib.h>
#include <string.h>

#define Switch_FUNCTIONS (void, flip, (int, times))
TRP_INTERFACE(Switch);
TRP_DEFINE(Switch, TRP_RUNS_ON(flip, TRP_ON_OWNER));

TRP_CLASS(Lamp, TrpActor);
struct Lamp {
    TRP_EXTENDS(Lamp, TrpActor);
    float glow;
    int flips, flashes;
};

static void lamp_flip(Lamp *self, int times) {
    self->flips += times;
}

static void lamp_flash(Lamp *self, int times) {
    self->flashes += times;
}

TRP_DEFINE(Lamp,
    .replicated = true,
    TRP_PROPERTIES(TRP_PROPERTY(Lamp, glow, .replicated = true, .precision = 0.25),
                   TRP_PROPERTY(Lamp, flips, .replicated = TRP_TO_OWNER),
                   TRP_PROPERTY(Lamp, flashes)),
    TRP_RUNS_ON(flash, TRP_ON_EVERYONE, .unreliable = true),
    TRP_FUNCTION(lamp_flash, void, flash, (int, times)),
    TRP_PARAMETER_RANGE(flash, times, 1, 3),
    TRP_IMPLEMENTS(Switch, .flip = lamp_flip));

TRP_CLASS(Beacon, Lamp);
struct Beacon {
    TRP_EXTENDS(Beacon, Lamp);
};

static void beacon_flip(Beacon *self, int times) {
    trp_call_parent(Beacon, Switch, flip, self, 10 * times);
}

TRP_DEFINE(Beacon, TRP_IMPLEMENTS(Switch, .flip = beacon_flip));

typedef struct Heard {
    int calls, first_argument;
    bool lets_run;
} Heard;

static bool hear(TrpWorld *world, void *state, TrpObject *object, const TrpFunction *function,
                 void *block) {
    Heard *heard = state;
    assert_ptr_equal(trp_world(object), world);
    assert_true(function->runs_on != TRP_ON_CALLER);
    heard->calls++;
    memcpy(&heard->first_argument, block, sizeof(int));
    return heard->lets_run;
}

static const TrpSystem router = {"router", .state_size = sizeof(Heard), .route = hear};

static const char *const chest =
    "<prefab name='Chest' replicated='true'>"
    "<var name='gold' type='int' replicated='owner'/><var name='decides' type='bool'/>"
    "<var name='lid' type='vec3' replicated='true' precision='0.5'/>"
    "<event name='open' runs_on='server'><parameter name='take' type='int' max='9'/></event>"
    "<event name='kick'/>"
    "<graph><node id='e' type='event' name='open'/><node id='s' type='set' name='gold'/>"
    "<wire from='e.then' to='s.exec'/><wire from='e.take' to='s.value'/>"
    "<node id='k' type='event' name='kick'/>"
    "<node id='c' type='call' name='open'><set name='take' value='7'/></node>"
    "<node id='is' type='call' name='has_authority'/><node id='d' type='set' name='decides'/>"
    "<wire from='k.then' to='c.exec'/><wire from='c.then' to='d.exec'/>"
    "<wire from='is.result' to='d.value'/></graph></prefab>";
static const char *const coffer =
    "<prefab name='Coffer' extends='Chest'><graph><node id='e' type='event' name='open'/>"
    "<node id='p' type='call_parent' name='open'/><wire from='e.then' to='p.exec'/>"
    "</graph></prefab>";

static void open_stage(Stage *stage) {
    assert_true(stage_open(stage, NULL) && trp_register(Beacon, stage->registry));
    assert_true(stage_add(stage, chest, coffer) && trp_scene_create(stage->world, ""));
}

static TrpActor *spawn(Stage *stage, const char *name) {
    TrpActor *actor = trp_spawn(stage->world, trp_class_named(TrpActor, stage->world, name), NULL);
    assert_quiet(stage->probe);
    return actor;
}

static const TrpFunction *function_of(const TrpActor *actor, const char *name) {
    return trp_class_function(trp_class_of(TrpActor, actor).cls, name);
}

TEST(tables_and_files_give_the_same_marks) {
    Stage stage;
    open_stage(&stage);
    const TrpClass *beacon = trp_class_find(stage.registry, "Beacon"),
                   *box = trp_class_find(stage.registry, "Coffer");
    assert_true(trp_class_is_replicated(beacon) && trp_class_is_replicated(box));
    assert_false(trp_class_is_replicated(trp_class_find(stage.registry, "Enemy")));
    assert_int_equal(trp_class_property(beacon, "glow")->replicated, TRP_TO_EVERYONE);
    assert_int_equal(trp_class_property(box, "lid")->replicated, TRP_TO_EVERYONE);
    assert_int_equal(trp_class_property(beacon, "flips")->replicated, TRP_TO_OWNER);
    assert_int_equal(trp_class_property(box, "gold")->replicated, TRP_TO_OWNER);
    assert_int_equal(trp_class_property(box, "decides")->replicated, TRP_TO_NO_ONE);
    assert_true(trp_class_property(beacon, "glow")->precision == 0.25);
    assert_true(trp_class_property(box, "lid")->precision == 0.5);

    const TrpFunction *flash = trp_class_function(beacon, "flash"),
                      *open = trp_class_function(box, "open");
    assert_true(flash->runs_on == TRP_ON_EVERYONE && flash->unreliable);
    assert_true(open->runs_on == TRP_ON_SERVER && !open->unreliable);
    assert_true(flash->parameters->members[0]->min == 1 && flash->parameters->members[0]->max == 3);
    assert_true(open->parameters->members[0]->max == 9);
    assert_true(isinf(trp_class_function(beacon, "flip")->parameters->members[0]->max));
    stage_close(&stage);
}

TEST(with_no_network_every_call_runs_where_it_is_made) {
    Stage stage;
    open_stage(&stage);
    TrpActor *box = spawn(&stage, "Coffer");
    assert_true(trp_invoke(box, function_of(box, "kick"), NULL));
    assert_int_equal(trp_read(int, box, "gold"), 7);
    assert_true(trp_read(bool, box, "decides"));
    Lamp *lamp = trp_cast(Lamp, spawn(&stage, "Beacon"));
    assert_true(trp_call(Switch, flip, lamp, 2).ran);
    assert_int_equal(lamp->flips, 20);
    stage_close(&stage);
}

TEST(a_system_hears_each_call_once_and_may_keep_it_from_running) {
    Stage stage;
    open_stage(&stage);
    Heard *heard = trp_system_state(stage.world, &router);
    trp_world_set_authority(stage.world, false);
    TrpActor *box = spawn(&stage, "Coffer"), *beacon = spawn(&stage, "Beacon");
    Lamp *lamp = trp_cast(Lamp, beacon);
    for (int runs = 0; runs < 2; runs++) {
        *heard = (Heard){.lets_run = runs};
        trp_invoke(box, function_of(box, "kick"), NULL);
        assert_int_equal(heard->first_argument, 7);
        trp_call(Switch, flip, lamp, 2);
        assert_int_equal(heard->first_argument, 2);
        trp_invoke(lamp, function_of(beacon, "flash"), (int[2]){3});
        assert_int_equal(heard->calls, 3);
        assert_int_equal(trp_read(int, box, "gold"), 7 * runs);
        assert_int_equal(lamp->flips, 20 * runs);
        assert_int_equal(lamp->flashes, 3 * runs);
        assert_false(trp_read(bool, box, "decides"));
    }
    *heard = (Heard){0};
    assert_true(trp_invoke_here(box, function_of(box, "open"), (int[2]){4}));
    assert_true(trp_invoke_here(lamp, function_of(beacon, "flip"), (int[2]){1}));
    assert_int_equal(trp_read(int, box, "gold"), 4);
    assert_int_equal(lamp->flips, 30);
    assert_int_equal(heard->calls, 0);
    stage_close(&stage);
}

TEST(a_reload_can_take_a_route_away_and_put_it_back) {
    Stage stage;
    open_stage(&stage);
    TrpActorRef box = trp_ref(TrpActor, spawn(&stage, "Coffer"));
    char *local = strdup(chest);
    memset(strstr(local, "runs_on"), ' ', strlen("runs_on='server'"));
    for (int is_routed = 0; is_routed < 2; is_routed++) {
        TrpSource sources[] = {{"0", is_routed ? chest : local, 0}, {"1", coffer, 0}};
        assert_true(trp_project_reload_sources(stage.registry, sources, 2));
        Heard *heard = trp_system_state(stage.world, &router);
        TrpActor *now = trp_get(stage.world, box);
        trp_invoke(now, function_of(now, "open"), (int[2]){5 + is_routed});
        assert_int_equal(heard->calls, is_routed);
        assert_int_equal(trp_read(int, now, "gold"), 5);
    }
    free(local);
    stage_close(&stage);
}

TEST(a_mark_that_can_mean_nothing_is_refused_at_its_line) {
    static const struct {
        const char *text;
        TrpCode code;
    } mistakes[] = {
        {"<prefab name='A'>\n<var name='v' type='int' replicated='all'/></prefab>", TRP_BAD_VALUE},
        {"<prefab name='A'>\n<var name='v' type='int' precision='2'/></prefab>",
         TRP_BAD_DECLARATION},
        {"<prefab name='A'>\n<var name='v' type='float' precision='-1'/></prefab>",
         TRP_BAD_DECLARATION},
        {"<prefab name='A'>\n<var name='v' type='float' precision='nan'/></prefab>",
         TRP_BAD_DECLARATION},
        {"<struct name='A'>\n<var name='v' type='int' replicated='true'/></struct>",
         TRP_BAD_DECLARATION},
        {"<prefab name='A'>\n<event name='e' runs_on='client'/></prefab>", TRP_BAD_VALUE},
        {"<prefab name='A'>\n<event name='e' reliable='false'/></prefab>", TRP_BAD_SIGNATURE},
        {"<prefab name='A'>\n<function name='f' result='int' runs_on='server'/></prefab>",
         TRP_BAD_SIGNATURE},
        {"<prefab name='A' extends='FunctionLibrary'>\n<function name='f' "
         "runs_on='owner'/></prefab>",
         TRP_BAD_SIGNATURE},
    };
    for (size_t i = 0; i < TRP_COUNT(mistakes); i++) {
        Stage stage;
        assert_true(stage_open(&stage, NULL));
        assert_false(stage_add(&stage, mistakes[i].text));
        assert_reported_at(&stage, mistakes[i].code, 2);
        probe_clear(stage.probe);
        stage_close(&stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_and_files_give_the_same_marks),
        cmocka_unit_test(with_no_network_every_call_runs_where_it_is_made),
        cmocka_unit_test(a_system_hears_each_call_once_and_may_keep_it_from_running),
        cmocka_unit_test(a_reload_can_take_a_route_away_and_put_it_back),
        cmocka_unit_test(a_mark_that_can_mean_nothing_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
