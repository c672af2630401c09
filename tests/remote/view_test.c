/* What the viewport is told, and local edits of a scene, which must leave its stage and the
 * viewport just as baking the whole scene does. */
#include "desk.h"

#include <stdlib.h>
#include <troupe/canvas.h>
#include <troupe/troupe.h>

#define MAIN "'file':'main.scene',"

enum { SEEDS = 4, EDITS = 70 };

TRP_CLASS(Rope, TrpComponent);
struct Rope {
    TRP_EXTENDS(Rope, TrpComponent);
    TrpActorRef end;
};

static void rope_draw(const Rope *self, TrpCanvas *canvas) {
    const TrpActor *end = trp_get(self, self->end);
    TrpVec3 points[] = {{0, 0, 0}, end ? trp_position(end) : trp_vec3(0, 0, 0)};
    trp_draw(canvas, &(TrpFigure){TRP_FIGURE_LINE, .points = points, .point_count = 2});
}

TRP_DEFINE(Rope, .draw = rope_draw, .one_per_actor = true, TRP_PROPERTIES(TRP_PROPERTY(Rope, end)));

static bool register_rope(TrpRegistry *registry) {
    return trp_register(Rope, registry);
}

static void open_yard(Desk *desk) {
    desk_write(
        desk,
        FILES("units/Guard.prefab",
              "<prefab name='Guard' extends='Actor'>\n"
              "  <var name='foe' type='ref:Actor'/><var name='friends' type='ref:Actor[]'/>\n"
              "  <var name='grip' type='ref:Actor' ref='hand'/>\n"
              "  <component id='body' class='Mesh'><set name='source' "
              "value='../art/guard.glb'/></component>\n"
              "  <actor id='hand' name='Hand' class='Actor'><actor id='ring' "
              "class='Actor'/></actor>\n"
              "</prefab>\n",
              "main.scene",
              "<scene>\n"
              "  <actor id='camp' name='Camp' class='Actor'> <!-- home -->\n"
              "    <set name='position' value='1 2 3'/>\n"
              "    <actor id='ann' class='Guard'>\n"
              "      <set name='foe' ref='bob/hand'/>\n"
              "      <set name='friends'><item ref='post'/><item ref='ann/ring'/><item "
              "ref='bob'/></set>\n"
              "      <override target='hand' name='Left'><actor id='torch' "
              "class='Actor'/></override>\n"
              "    </actor> <!-- first -->\n"
              "    <actor id='post' class='Actor'>\n"
              "      <component id='rope' class='Rope'><set name='end' ref='bob'/></component>\n"
              "      <component id='pole' class='SphereShape'/>\n"
              "    </actor>\n"
              "  </actor>\n"
              "  <actor id='bob' class='Guard'><remove target='ring'/><set name='enabled' "
              "value='false'/></actor>\n"
              "  <actor id='odd' class='Dragon'><set name='prey' ref='post'/>\n"
              "    <override target='neck'><actor id='rider' class='Guard'/></override></actor>\n"
              "  <actor id='cid' class='Guard'/>\n"
              "  <actor id='hut' class='Actor'/>\n"
              "  <override target='cid/ring' parent='hut'/>\n"
              "</scene>\n"));
    desk_start(desk, (TrpEditorOptions){.register_classes = register_rope});
}

static json_t *changes_since(Desk *desk, const json_t *last) {
    return ask(desk, "view.changes", MAIN "'since':%lld",
               (long long)json_integer_value(json_object_get(last, "version")));
}

TEST(the_viewport_is_told_only_what_has_changed) {
    Desk desk;
    open_yard(&desk);
    json_t *view = changes_since(&desk, NULL);
    assert_string_equal(at(&desk, view, "is_whole"), "true");
    assert_string_equal(at(&desk, view, "looks.1.0.source"), "art/guard.glb");
    assert_string_equal(at(&desk, view = changes_since(&desk, view), "actors.*.0"), "");

    /* The rope is drawn to where its end is, but the actors below a moved one are not sent. */
    ask(&desk, "object.set", MAIN "'address':'bob','property':'position','value':'4 5 6'");
    assert_string_equal(at(&desk, view = changes_since(&desk, view), "actors.*.0"), "post bob");
    assert_string_equal(at(&desk, view, "looks.*.0.points"), "0 0 0 4 5 6");

    /* This one bakes the whole scene again. */
    ask(&desk, "object.delete", MAIN "'addresses':['ann/ring']");
    assert_string_equal(at(&desk, view = changes_since(&desk, view), "gone.*"), "ann/ring");
    assert_string_equal(at(&desk, view, "actors.*.0"), "");
    desk_close(&desk);
}

TEST(a_cancelled_drag_leaves_no_step) {
    Desk desk;
    open_yard(&desk);
    ask(&desk, "object.rename", MAIN "'address':'bob','name':'Bob'");
    const char *before = text_of(&desk, "main.scene");
    ask(&desk, "object.set",
        MAIN "'address':'bob','property':'scale','value':'2 2 2','gesture':'g'");
    for (int i = 0; i < 2; i++) {
        ask(&desk, "view.cancel", "'gesture':'g'");
        assert_string_equal(text_of(&desk, "main.scene"), before);
    }
    assert_null(trp_history_label(desk.editor, true));
    desk_close(&desk);
}

/* ---- Local edits ---- */

static bool is_spliced(const Desk *desk) {
    const TrpStage *stage = trp_file_named(desk->editor, "main.scene")->stage;
    return stage && stage->is_stale;
}

TEST(the_usual_edits_and_their_undoing_bake_nothing_whole) {
    static const char *const edits[][2] = {
        {"object.add", "'class':'Guard','parent':'camp','position':'1 0 0'"},
        {"object.add", "'class':'BoxShape','parent':'post'"},
        {"object.rename", "'address':'ann','name':'Ann'"},
        {"object.duplicate", "'addresses':['ann','post']"},
        {"object.reparent", "'addresses':['bob'],'parent':'camp','before':'ann'"},
        {"object.duplicate", "'addresses':['pole']"},
        {"object.reparent", "'addresses':['pole'],'parent':'camp'"},
        {"object.delete", "'addresses':['bob']"},
        {"object.delete", "'addresses':['rope']"}};
    Desk desk;
    open_yard(&desk);
    for (size_t i = 0; i < TRP_COUNT(edits); i++) {
        ask(&desk, edits[i][0], MAIN "%s", edits[i][1]);
        assert_true(is_spliced(&desk));
        ask(&desk, "project.undo", "");
        assert_true(is_spliced(&desk));
        ask(&desk, "project.redo", "");
        assert_true(is_spliced(&desk));
    }
    desk_close(&desk);
}

/* Each round leaves dead nodes behind, until the scene runs out of spare ones and is baked anew. */
TEST(an_object_can_go_and_come_back_any_number_of_times) {
    Desk desk;
    open_yard(&desk);
    ask(&desk, "object.delete", MAIN "'addresses':['bob']");
    for (int i = 0; i < 60; i++) {
        assert_non_null(trp_history_move(desk.editor, false));
        assert_true(i > 10 || is_spliced(&desk));
        assert_string_equal(detail(&desk, "main.scene", "ann", "foe", "value"), "bob/hand");
        assert_non_null(trp_history_move(desk.editor, true));
        assert_string_equal(detail(&desk, "main.scene", "ann", "foe", "value"), "");
    }
    desk_close(&desk);
}

static json_t *keep(Desk *desk, json_t *json) {
    json_array_append_new(desk->kept, json);
    return json;
}

/* Every object in tree order, with all that the details say of it. */
static json_t *describe_stage(Desk *desk) {
    json_t *all = keep(desk, json_array());
    const TrpStage *stage = trp_stage_of(desk->editor, trp_file_named(desk->editor, "main.scene"));
    assert_non_null(stage);
    TRP_EACH_ON_STAGE(object, stage) {
        json_t *about = trp_stage_describe(stage, object);
        const TrpActor *actor = trp_actor_of(object);
        json_object_set_new(about, "parent",
                            trp_stage_address_json(stage, trp_stage_parent(stage, object)));
        json_object_set_new(about, "state",
                            json_pack("[bbi]", trp_is_active(object),
                                      trp_stage_inherits(stage, object), actor->depth_));
        json_object_set(about, "details",
                        ask(desk, "object.details", MAIN "'address':'%s'",
                            trp_json_member(about, "address", "")));
        json_array_append_new(all, about);
    }
    return all;
}

/* As the page does: `actors` has each one's row, with its look in place of that look's number. */
static void follow_changes(json_t *actors, const json_t *changes) {
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(changes, "gone"), i, item) {
        json_object_del(actors, json_string_value(item));
    }
    json_array_foreach(json_object_get(changes, "actors"), i, item) {
        const char *address = json_string_value(json_array_get(item, 0));
        const json_t *number = json_array_get(item, 6);
        json_t *look = json_is_null(number) ? json_array_get(json_object_get(actors, address), 6)
                                            : json_array_get(json_object_get(changes, "looks"),
                                                             (size_t)json_integer_value(number));
        assert_int_equal(json_array_set(item, 6, look), 0);
        json_object_set(actors, address, item);
    }
}

static void assert_same(const json_t *found, const json_t *expected) {
    for (size_t i = 0; i < json_array_size(expected); i++) {
        if (!json_equal(json_array_get(found, i), json_array_get(expected, i))) {
            found = json_array_get(found, i);
            expected = json_array_get(expected, i);
            break;
        }
    }
    if (!json_equal(found, expected)) {
        fprintf(stderr, "%s\nin place of\n%s\n", json_dumps(found, JSON_SORT_KEYS),
                json_dumps(expected, JSON_SORT_KEYS));
        fail();
    }
}

static const char *pick(const json_t *objects, uint64_t *seed) {
    return trp_json_member(
        json_array_get(objects, random_below(seed, (uint32_t)json_array_size(objects))), "address",
        "");
}

static void edit_at_random(Desk *desk, const json_t *objects, uint64_t *seed) {
    static const char *const classes[] = {"Actor", "Guard", "Guard", "Rope", "SphereShape"};
    const char *a = pick(objects, seed), *b = pick(objects, seed), *c = pick(objects, seed);
    uint32_t choice = random_below(seed, 14), number = random_below(seed, 5);
    if (choice < 2) {
        desk_respond(desk, "object.add", MAIN "'class':'%s','parent':'%s','position':'%u 0 0'",
                     classes[number], choice ? a : ".", number);
    } else if (choice < 4) {
        desk_respond(desk,
                     choice == 2 && json_array_size(objects) < 40 ? "object.duplicate"
                                                                  : "object.delete",
                     MAIN "'addresses':['%s','%s']", a, number ? a : b);
    } else if (choice < 6) {
        desk_respond(desk, "object.reparent",
                     MAIN "'addresses':['%s','%s'],'parent':'%s','before':'%s'", a, number ? a : c,
                     choice == 4 ? b : ".", number % 2 ? c : "");
    } else if (choice == 6) {
        desk_respond(desk, "object.rename", MAIN "'address':'%s','name':'%.*s'", a, (int)number,
                     "Hand");
    } else if (choice < 10) {
        /* A reference to an object whose class is missing reads null once it is baked. */
        b = strstr(b, "odd") || strstr(b, "dragon") ? "." : b;
        const char *const values[][2] = {{"foe", b},
                                         {"end", b},
                                         {"position", "0 7 0"},
                                         {"enabled", "false"},
                                         {"scale", "2 2 2"}};
        desk_respond(desk, "object.set",
                     MAIN "'address':'%s','property':'%s','value':'%s','gesture':'g'", a,
                     values[number][0], values[number][1]);
    } else {
        for (uint32_t i = 0; i <= number / 2; i++) {
            desk_respond(desk, choice < 13 ? "project.undo" : "project.redo", "");
        }
    }
}

/* A second editor opens the text that a save would write, so the first goes on splicing. */
static void compare_with_whole_bake(Desk *desk, const json_t *objects, const json_t *actors,
                                    bool lists_problems) {
    Desk whole;
    desk_write(&whole, FILES("units/Guard.prefab", text_of(desk, "units/Guard.prefab"),
                             "main.scene", text_of(desk, "main.scene")));
    desk_start(&whole, (TrpEditorOptions){.register_classes = register_rope});
    assert_same(objects, describe_stage(&whole));
    json_t *expected = keep(&whole, json_object());
    follow_changes(expected, changes_since(&whole, NULL));
    assert_same(actors, expected);
    if (lists_problems) {
        assert_same(ask(desk, "project.problems", ""), ask(&whole, "project.problems", ""));
    }
    desk_close(&whole);
}

TEST(local_edits_leave_what_a_whole_bake_gives) {
    const char *more = getenv("TROUPE_SEEDS");
    uint64_t seeds = more ? strtoull(more, NULL, 10) : SEEDS, spliced = 0;
    for (uint64_t first = 1; first <= seeds; first++) {
        Desk desk;
        uint64_t seed = first;
        open_yard(&desk);
        desk.editor->seed = first;
        const char *original = text_of(&desk, "main.scene");
        json_t *actors = keep(&desk, json_object()), *view = NULL, *objects = describe_stage(&desk);
        for (int i = 0; i < EDITS; i++) {
            edit_at_random(&desk, objects, &seed);
            spliced += is_spliced(&desk);
            follow_changes(actors, view = changes_since(&desk, view));
            compare_with_whole_bake(&desk, objects = describe_stage(&desk), actors, i % 16 == 15);
        }
        while (trp_history_move(desk.editor, false)) {
        }
        assert_string_equal(text_of(&desk, "main.scene"), original);
        desk_close(&desk);
    }
    assert_true(spliced > seeds * EDITS / 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewport_is_told_only_what_has_changed),
        cmocka_unit_test(a_cancelled_drag_leaves_no_step),
        cmocka_unit_test(the_usual_edits_and_their_undoing_bake_nothing_whole),
        cmocka_unit_test(an_object_can_go_and_come_back_any_number_of_times),
        cmocka_unit_test(local_edits_leave_what_a_whole_bake_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
