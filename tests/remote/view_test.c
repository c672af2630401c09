/* What the viewport is told, and local edits of a scene, which must leave its stage and the
 * viewport just as baking the whole scene does. */
#include "desk.h"

#include <stdlib.h>
#include <troupe/canvas.h>
#include <troupe/troupe.h>

#define MAIN "'file':'main.scene',"
#define GUARD "'file':'units/Guard.prefab',"

enum { SEEDS = 3, EDITS = 60 };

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
              "units/Pair.prefab",
              "<prefab name='Pair' extends='Guard'><actor id='mate' class='Guard'>"
              "<set name='foe' ref='ring'/></actor></prefab>",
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
              "  <actor id='hut' class='Actor'><actor id='bed' class='Actor'/>\n"
              "    <actor id='duo' class='Pair'><override target='mate/hand' parent='camp'/>\n"
              "      <override target='.'><actor id='cat' class='Actor'/></override>\n"
              "      <actor id='dog' class='Actor'/></actor>\n"
              "    <actor id='rug' class='Actor'/><actor id='pot' class='Actor'/></actor>\n"
              "  <override target='rug' parent='.'/>\n"
              "  <actor id='well' class='Actor'/><actor id='tree' class='Actor'/>\n"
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

/* Only a splice leaves a scene's stage stale, and a whole bake makes a new one. */
static bool is_spliced(const Desk *desk) {
    const TrpStage *stage = trp_stage_of(desk->editor, trp_file_named(desk->editor, "main.scene"));
    return stage && stage->is_stale;
}

TEST(the_usual_edits_and_their_undoing_bake_nothing_whole) {
    static const char *const edits[][2] = {
        {"object.add", MAIN "'class':'Guard','parent':'camp','position':'1 0 0'"},
        {"object.add", MAIN "'class':'BoxShape','parent':'post'"},
        {"object.rename", MAIN "'address':'ann','name':'Ann'"},
        {"object.duplicate", MAIN "'addresses':['ann','post']"},
        {"object.reparent", MAIN "'addresses':['bob'],'parent':'camp','before':'ann'"},
        {"object.duplicate", MAIN "'addresses':['pole']"},
        {"object.reparent", MAIN "'addresses':['pole','rope'],'parent':'camp'"},
        {"object.add", MAIN "'class':'Actor','parent':'cid/hand'"},
        {"object.rename", MAIN "'address':'cid/ring','name':'Ring'"},
        {"object.reparent", MAIN "'addresses':['ann/hand'],'parent':'hut'"},
        {"object.reparent", MAIN "'addresses':['hut'],'parent':'well'"},
        {"object.duplicate", MAIN "'addresses':['duo/mate']"},
        {"object.apply", MAIN "'address':'bob','property':'enabled','base':'units/Guard.prefab'"},
        {"object.revert", MAIN "'address':'ann','property':'foe'"},
        {"object.add", GUARD "'class':'BoxShape','parent':'hand'"},
        {"object.set", GUARD "'address':'hand','property':'scale','value':'2 2 2'"},
        {"object.delete", MAIN "'addresses':['ann/ring']"},
        {"object.delete", GUARD "'addresses':['ring']"},
        {"object.delete", MAIN "'addresses':['bob','cid']"},
        {"object.delete", MAIN "'addresses':['rope']"}};
    Desk desk;
    open_yard(&desk);
    for (size_t i = 0; i < TRP_COUNT(edits); i++) {
        ask(&desk, edits[i][0], "%s", edits[i][1]);
        assert_contains(
            at(&desk, ask(&desk, "project.problems", "'quick':true"), "problems.*.address"), "odd");
        assert_true(is_spliced(&desk));
        ask(&desk, "project.undo", "");
        assert_true(is_spliced(&desk));
        ask(&desk, "project.redo", "");
        assert_true(is_spliced(&desk));
    }
    desk_close(&desk);
}

TEST(a_new_prefab_reaches_the_objects_that_lacked_it) {
    Desk desk;
    open_yard(&desk);
    assert_non_null(
        strstr(at(&desk, ask(&desk, "project.problems", ""), "problems"), "no class 'Dragon'"));
    ask(&desk, "file.create", "'kind':'prefab','name':'Dragon'");
    assert_string_equal(at(&desk, ask(&desk, "object.details", MAIN "'address':'odd'"), "class"),
                        "Dragon");
    desk_close(&desk);
}

TEST(a_prefab_is_made_and_given_members_without_a_whole_bake) {
    Desk desk;
    desk_open(
        &desk,
        FILES("main.scene",
              "<scene><actor id='a' class='Actor'><actor id='b' class='Actor'/></actor></scene>"));
    ask(&desk, "object.make_prefab", MAIN "'address':'a','name':'Hut'");
    assert_true(is_spliced(&desk));
    assert_string_equal(detail(&desk, "main.scene", "a/b", "scale", "value"), "1 1 1");
    ask(&desk, "variable.add", "'file':'Hut.prefab','name':'size','type':'int','value':'3'");
    ask(&desk, "project.problems", "");
    assert_null(trp_file_named(desk.editor, "main.scene")->baked);
    assert_string_equal(detail(&desk, "main.scene", "a", "size", "value"), "3");
    desk_close(&desk);
}

static void make_hut(Desk *desk) {
    const char *scene = "<scene><actor id='a' class='Actor'><actor id='b' class='Actor'/></actor>"
                        "<actor id='c' class='Plan'/><actor id='d' class='Actor'/>"
                        "<actor id='e' class='Actor'/><actor id='f' class='Actor'/></scene>";
    desk_open(desk, FILES("Plan.prefab",
                          "<prefab name='Plan'><var name='of' type='class:Actor'/></prefab>",
                          "main.scene", scene));
    ask(desk, "object.make_prefab", MAIN "'address':'a','name':'Hut'");
    assert_true(is_spliced(desk));
}

TEST(making_a_prefab_is_undone_and_redone_without_a_whole_bake) {
    Desk desk;
    make_hut(&desk);
    for (int round = 0; round < 3; round++) {
        TrpRegistry *registry = trp_catalog_registry(desk.editor);
        assert_ptr_equal(trp_type_named(registry, "ref:Hut[]", TRP_ERROR, TRP_NOWHERE)->item->cls,
                         trp_class_find(registry, "Hut"));
        ask(&desk, "project.undo", "");
        assert_true(is_spliced(&desk));
        assert_string_equal(detail(&desk, "main.scene", "b", "scale", "value"), "1 1 1");
        assert_null(strstr(at(&desk, ask(&desk, "choices.classes", ""), "classes"), "Hut"));
        ask(&desk, "project.redo", "");
        assert_true(is_spliced(&desk));
        assert_string_equal(detail(&desk, "main.scene", "a/b", "scale", "value"), "1 1 1");
    }
    desk_close(&desk);
}

TEST(a_value_that_names_a_prefab_misses_it_once_it_is_unmade) {
    static const char *const files[][2] = {
        {"other.scene",
         "<scene><actor id='c' class='Plan'><set name='of' value='Hut'/></actor></scene>"},
        {"other.scene", "<scene><actor id='c' class='Hut'/></scene>"},
        {"Plan.prefab",
         "<prefab name='Plan'><var name='of' type='class:Actor' value='Hut'/></prefab>"}};
    for (size_t i = 0; i < TRP_COUNT(files); i++) {
        Desk desk;
        make_hut(&desk);
        scratch_write(&desk.scratch, files[i][0], files[i][1]);
        desk_scan(&desk);
        assert_int_equal(
            json_array_size(json_object_get(ask(&desk, "project.problems", ""), "problems")), 0);
        ask(&desk, "project.undo", "");
        assert_non_null(
            strstr(at(&desk, ask(&desk, "project.problems", ""), "problems"), "no class 'Hut'"));
        desk_close(&desk);
    }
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
static json_t *describe_stage(Desk *desk, const char *file) {
    json_t *all = keep(desk, json_array());
    const TrpStage *stage = trp_stage_of(desk->editor, trp_file_named(desk->editor, file));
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
                        ask(desk, "object.details", "'file':'%s','address':'%s'", file,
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

typedef struct Edit {
    const char *method;
    char parameters[400];
} Edit;

#define EDIT(edit, name, ...) \
    ((edit).method = (name), snprintf((edit).parameters, sizeof(edit).parameters, __VA_ARGS__))

static Edit choose_edit(const json_t *objects, uint64_t *seed) {
    static const char *const classes[] = {"Actor", "Guard", "Pair", "Rope", "SphereShape"};
    const char *a = pick(objects, seed), *b = pick(objects, seed), *c = pick(objects, seed);
    uint32_t choice = random_below(seed, 17), number = random_below(seed, 5);
    /* A reference to an object whose class is missing reads null once it is baked. */
    const char *target = strstr(b, "odd") || strstr(b, "dragon") ? "." : b;
    const char *const values[][2] = {{"foe", target},
                                     {"end", target},
                                     {"position", "0 7 0"},
                                     {"enabled", "false"},
                                     {"scale", "2 2 2"}};
    Edit edit;
    if (choice < 2) {
        EDIT(edit, "object.add", "'class':'%s','parent':'%s','position':'%u 0 0'", classes[number],
             choice ? a : ".", number);
    } else if (choice < 4) {
        EDIT(edit,
             choice == 2 && json_array_size(objects) < 50 ? "object.duplicate" : "object.delete",
             "'addresses':['%s','%s']", a, number ? a : b);
    } else if (choice < 8) {
        EDIT(edit, "object.reparent", "'addresses':['%s','%s'],'parent':'%s','before':'%s'", a,
             number ? a : c, choice > 4 ? b : ".", number % 2 ? c : "");
    } else if (choice == 8) {
        EDIT(edit, "object.rename", "'address':'%s','name':'%.*s'", a, (int)number, "Hand");
    } else if (choice < 12) {
        EDIT(edit, "object.set", "'address':'%s','property':'%s','value':'%s','gesture':'g'", a,
             values[number][0], values[number][1]);
    } else if (choice < 14) {
        EDIT(edit, choice == 12 ? "object.revert" : "object.apply",
             "'address':'%s','property':'%s','base':'units/Guard.prefab'", a, values[number][0]);
    } else if (choice == 14) {
        EDIT(edit, number ? "object.make_prefab" : "variable.add",
             "'address':'%s','name':'N%u','type':'int'", a, random_below(seed, 1000));
    } else {
        EDIT(edit, number ? "project.undo" : "project.redo", "'count':%u", number);
    }
    return edit;
}

/* Another editor, on the texts that a save would write. */
static void open_copy(Desk *desk, Desk *copy) {
    desk_write(copy, (const char *const[]){NULL});
    TRP_EACH_ITEM (file, desk->editor->files) {
        if ((*file)->draft) {
            scratch_write(&copy->scratch, (*file)->path, text_of(desk, (*file)->path));
        }
    }
    desk_start(copy, (TrpEditorOptions){.register_classes = register_rope});
}

/* Ids are drawn at random, so each address becomes its object's number. The root is left out. */
static json_t *describe_tree(Desk *desk, const json_t *objects) {
    json_t *numbers = keep(desk, json_object()), *tree = keep(desk, json_array()), *object;
    size_t i;
    json_array_foreach(objects, i, object) {
        json_object_set_new(numbers, trp_json_member(object, "address", ""),
                            json_integer((json_int_t)i));
    }
    for (i = 1; (object = json_array_get(objects, i)) != NULL; i++) {
        json_t *row = json_pack("[ssO]", at(desk, object, "name"), at(desk, object, "class"),
                                json_object_get(numbers, at(desk, object, "parent")));
        const json_t *properties =
            json_object_get(json_object_get(object, "details"), "properties");
        for (size_t k = 0; k < json_array_size(properties); k++) {
            json_t *value = json_object_get(json_array_get(properties, k), "value");
            size_t count = json_is_array(value) ? json_array_size(value) : 1;
            for (size_t n = 0; n < count; n++) {
                json_t *item = json_is_array(value) ? json_array_get(value, n) : value;
                json_t *number = json_object_get(numbers, json_string_value(item));
                json_array_append(row, number ? number : item);
            }
        }
        json_array_append_new(tree, row);
    }
    return tree;
}

/* An edit of a prefab always has the whole of it, so the copy makes one of the scene. */
static void compare_with_whole_edit(Desk *desk, Desk *before, const Edit *edit,
                                    const json_t *result, const json_t *objects) {
    const char *scene = text_of(before, "main.scene") + strlen("<scene>");
    json_t *prefab = keep(desk, json_sprintf("<prefab name='Yard'>%.*s</prefab>",
                                             (int)(strstr(scene, "</scene>") - scene), scene));
    scratch_write(&before->scratch, "Yard.prefab", json_string_value(prefab));
    desk_scan(before);
    json_t *whole = ask(before, edit->method, "'file':'Yard.prefab',%s", edit->parameters);
    assert_same(describe_tree(desk, objects),
                describe_tree(desk, describe_stage(before, "Yard.prefab")));
    assert_int_equal(json_array_size(json_object_get(result, "notes")),
                     json_array_size(json_object_get(whole, "notes")));
}

/* How often each occurs. Lines and suggestions are left out, since those take the whole scene. */
static json_t *count_problems(Desk *desk) {
    json_t *counts = keep(desk, json_object()), *problem;
    size_t i;
    json_array_foreach(json_object_get(ask(desk, "project.problems", "'quick':true"), "problems"),
                       i, problem) {
        const char *message = at(desk, problem, "message");
        char key[400];
        snprintf(key, sizeof key, "%s %s %.*s", at(desk, problem, "file"),
                 at(desk, problem, "address"), (int)strcspn(message, ";"), message);
        json_object_set_new(counts, key,
                            json_integer(json_integer_value(json_object_get(counts, key)) + 1));
    }
    return counts;
}

static void compare_with_whole_bake(Desk *desk, Desk *whole, const json_t *objects,
                                    const json_t *actors, bool lists_problems) {
    assert_same(objects, describe_stage(whole, "main.scene"));
    assert_same(describe_stage(desk, "units/Pair.prefab"),
                describe_stage(whole, "units/Pair.prefab"));
    json_t *expected = keep(whole, json_object());
    follow_changes(expected, changes_since(whole, NULL));
    assert_same(actors, expected);
    assert_same(count_problems(desk), count_problems(whole));
    if (lists_problems) {
        assert_same(ask(desk, "project.problems", ""), ask(whole, "project.problems", ""));
    }
}

/* Gives how many of its steps were spliced. */
static uint64_t run_session(uint64_t seed) {
    static const char *const files[] = {"main.scene", "units/Guard.prefab", "units/Pair.prefab"};
    Desk desk, copy;
    open_yard(&desk);
    open_copy(&desk, &copy);
    desk.editor->seed = seed;
    const char *original = text_of(&desk, "main.scene");
    json_t *actors = keep(&desk, json_object()), *view = NULL;
    uint64_t spliced = 0;
    for (int i = 0; i < EDITS; i++) {
        uint32_t choice = random_below(&seed, 10);
        const char *file = files[choice < TRP_COUNT(files) ? choice : 0];
        Edit edit = choose_edit(describe_stage(&copy, file), &seed);
        json_t *result = json_object_get(
            desk_respond(&desk, edit.method, "'file':'%s',%s", file, edit.parameters), "result");
        spliced += is_spliced(&desk);
        follow_changes(actors, view = changes_since(&desk, view));
        const json_t *objects = describe_stage(&desk, "main.scene");
        if (result && file == files[0] && strncmp(edit.method, "object.", 7) == 0) {
            compare_with_whole_edit(&desk, &copy, &edit, result, objects);
        }
        desk_close(&copy);
        open_copy(&desk, &copy);
        compare_with_whole_bake(&desk, &copy, objects, actors, i % 16 == 15);
    }
    while (trp_history_move(desk.editor, false)) {
    }
    assert_string_equal(text_of(&desk, "main.scene"), original);
    desk_close(&copy);
    desk_close(&desk);
    return spliced;
}

TEST(local_edits_leave_what_a_whole_bake_gives) {
    const char *more = getenv("TROUPE_SEEDS");
    uint64_t seeds = more ? strtoull(more, NULL, 10) : SEEDS, spliced = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        spliced += run_session(seed);
    }
    assert_true(spliced > seeds * EDITS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewport_is_told_only_what_has_changed),
        cmocka_unit_test(a_cancelled_drag_leaves_no_step),
        cmocka_unit_test(the_usual_edits_and_their_undoing_bake_nothing_whole),
        cmocka_unit_test(a_prefab_is_made_and_given_members_without_a_whole_bake),
        cmocka_unit_test(a_new_prefab_reaches_the_objects_that_lacked_it),
        cmocka_unit_test(making_a_prefab_is_undone_and_redone_without_a_whole_bake),
        cmocka_unit_test(a_value_that_names_a_prefab_misses_it_once_it_is_unmade),
        cmocka_unit_test(an_object_can_go_and_come_back_any_number_of_times),
        cmocka_unit_test(local_edits_leave_what_a_whole_bake_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
