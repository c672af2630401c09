#include "village.h"

#include <troupe/troupe.h>

typedef struct Stats {
    int32_t armor;
    TrpActorRef friend;
} Stats;
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor), TRP_PROPERTY(Stats, friend));

typedef enum Mood { CALM, ANGRY } Mood;
TRP_DEFINE_ENUM(Mood, TRP_MEMBER(CALM, "Calm"), TRP_MEMBER(ANGRY, "Angry"));

bool village_register(TrpRegistry *registry) {
    return trp_register(Stats, registry) && trp_register(Mood, registry);
}

const char *const village_files[] = {
    "Usable.interface",
    "<interface name='Usable'>\n"
    "  <function name='use' result='int'><parameter name='count' type='int'/></function>\n"
    "</interface>\n",

    "P.prefab",
    "<prefab name='P'>\n"
    "  <implements name='Usable'/>\n"
    "  <var name='score' type='int' value='5'/> <!-- so far -->\n"
    "  <var name='link' type='ref:Actor' ref='flag'/>\n"
    "  <var name='items' type='class:Actor[]'><item value='P'/><item value='Actor'/></var>\n"
    "  <var name='stats' type='Stats'><set name='armor' value='2'/></var>\n"
    "  <event name='wake'/>\n"
    "  <event name='hear'><parameter name='news' type='int'/></event>\n"
    "  <dispatcher name='rang'><parameter name='times' type='int'/></dispatcher>\n"
    "  <actor id='tower' name='Tower' class='Actor'>\n"
    "    <set name='position' value='1 0 0'/>\n"
    "    <component id='wall' class='BoxShape'/>\n"
    "    <actor id='flag' name='Flag' class='Actor'/> <!-- red -->\n"
    "  </actor>\n"
    "  <graph>\n"
    "    <var name='spare' type='int' value='3'/>\n"
    "    <node id='used' type='event' name='use'/>\n"
    "    <node id='own' type='get' name='score'/>\n"
    "    <node id='local' type='get' name='spare'/>\n"
    "    <node id='where' type='call' name='get_name'><set name='target' ref='flag'/></node>\n"
    "    <node id='words' type='format'>\n"
    "      <set name='text' value='{a} {b} {c} {d} {e}'/>\n"
    "      <set name='e' value='!'/>\n"
    "    </node>\n"
    "    <node id='say' type='print'/>\n"
    "    <node id='ring' type='broadcast' name='rang'><set name='times' value='2'/></node>\n"
    "    <node id='give' type='return'><set name='result' value='7'/></node>\n"
    "    <wire from='used.then' to='say.exec'/>\n"
    "    <wire from='used.count' to='words.a'/>\n"
    "    <wire from='own.value' to='words.b'/>\n"
    "    <wire from='local.value' to='words.c'/>\n"
    "    <wire from='where.result' to='words.d'/>\n"
    "    <wire from='words.result' to='say.text'/>\n"
    "    <wire from='say.then' to='ring.exec'/>\n"
    "    <wire from='ring.then' to='give.exec'/>\n"
    "  </graph>\n"
    "  <graph name='ears'>\n"
    "    <node id='heard' type='event' name='hear'/>\n"
    "    <node id='once' type='do_once'/>\n"
    "    <node id='say' type='print'/>\n"
    "    <wire from='heard.then' to='once.exec'/>\n"
    "    <wire from='once.then' to='say.exec'/>\n"
    "    <wire from='heard.news' to='say.text'/>\n"
    "  </graph>\n"
    "</prefab>\n",

    "kinds/Big.prefab",
    "<prefab name='Big' extends='P'>\n"
    "  <var name='life' type='float' value='2.5'/>\n"
    "  <set name='score' value='9'/>\n"
    "  <feature name='Scoring'><gate state='InitState.DataAvailable' property='link'/></feature>\n"
    "  <override target='flag'>\n"
    "    <set name='scale' value='2 2 2'/>\n"
    "    <actor id='bird' name='Bird' class='P'><set name='link' ref='bird/flag'/></actor>\n"
    "  </override>\n"
    "  <remove target='wall'/>\n"
    "  <graph>\n"
    "    <node id='used' type='event' name='use'/>\n"
    "    <node id='base' type='call_parent' name='use'><set name='count' value='4'/></node>\n"
    "    <node id='pick' type='switch'/>\n"
    "    <node id='give' type='return'/>\n"
    "    <wire from='used.then' to='base.exec'/>\n"
    "    <wire from='base.then' to='pick.exec'/>\n"
    "    <wire from='base.result' to='pick.value'/>\n"
    "    <wire from='pick.7' to='give.exec'/>\n"
    "    <wire from='base.result' to='give.result'/>\n"
    "  </graph>\n"
    "</prefab>\n",

    /* Its own `score` has nothing to do with P's. */
    "Mayor.prefab",
    "<prefab name='Mayor'>\n"
    "  <var name='score' type='int' value='100'/>\n"
    "  <var name='home' type='ref:P' ref='house'/>\n"
    "  <event name='nod'/>\n"
    "  <actor id='house' name='House' class='P'>\n"
    "    <set name='score' value='6'/>\n"
    "    <set name='stats.friend' ref='house/flag'/>\n"
    "  </actor>\n"
    "  <graph>\n"
    "    <node id='start' type='event' name='begin_play'/>\n"
    "    <node id='home' type='get' name='home'/>\n"
    "    <node id='mine' type='get' name='score'/>\n"
    "    <node id='his' type='get' name='score'/>\n"
    "    <node id='sum' type='add'/>\n"
    "    <node id='reset' type='set' name='score'><set name='value' value='1'/></node>\n"
    "    <node id='listen' type='bind' name='rang' function='nod'/>\n"
    "    <node id='visit' type='call' name='use'/>\n"
    "    <node id='later' type='set_timer' name='wake'/>\n"
    "    <node id='build' type='spawn' class='P'><set name='score' value='8'/></node>\n"
    "    <node id='open' type='call' name='use' class='Usable'><set name='count' "
    "value='1'/></node>\n"
    "    <node id='nodded' type='event' name='nod'/>\n"
    "    <node id='say' type='print'><set name='text' value='nod'/></node>\n"
    "    <wire from='start.then' to='listen.exec'/>\n"
    "    <wire from='listen.then' to='visit.exec'/>\n"
    "    <wire from='visit.then' to='reset.exec'/>\n"
    "    <wire from='reset.then' to='later.exec'/>\n"
    "    <wire from='later.then' to='build.exec'/>\n"
    "    <wire from='build.then' to='open.exec'/>\n"
    "    <wire from='build.result' to='open.target'/>\n"
    "    <wire from='home.value' to='his.target'/>\n"
    "    <wire from='home.value' to='reset.target'/>\n"
    "    <wire from='home.value' to='listen.target'/>\n"
    "    <wire from='home.value' to='visit.target'/>\n"
    "    <wire from='home.value' to='later.target'/>\n"
    "    <wire from='mine.value' to='sum.a'/>\n"
    "    <wire from='his.value' to='sum.b'/>\n"
    "    <wire from='sum.result' to='visit.count'/>\n"
    "    <wire from='nodded.then' to='say.exec'/>\n"
    "  </graph>\n"
    "</prefab>\n",

    "main.scene",
    "<scene>\r\n"
    "\t<actor id='mayor' name='Mayor' class='Mayor'>\r\n"
    "\t\t<set name='score' value='200'/>\r\n"
    "\t\t<set name='home' ref='big'/>\r\n"
    "\t\t<override target='house/flag' name='Banner'>\r\n"
    "\t\t\t<actor id='crow' name='Crow' class='Actor'/>\r\n"
    "\t\t</override>\r\n"
    "\t</actor>\r\n"
    "\t<actor id='big' name='Big' class='Big'>\r\n"
    "\t\t<set name='score' value='11'/>\r\n"
    "\t\t<set name='link' ref='mayor/house/flag'/>\r\n"
    "\t\t<set name='rang'><item ref='big/bird' value='hear'/><item ref='hut' "
    "value='hear'/></set>\r\n"
    "\t\t<override target='bird'><set name='stats.armor' value='3'/></override>\r\n"
    "\t</actor>\r\n"
    "\t<actor id='hut' name='Hut' class='P'><set name='node-ears-once' value='true'/></actor>\r\n"
    "\t<override target='hut/flag' parent='big/flag'/>\r\n"
    "</scene>",
    NULL};

void village_open(Desk *desk, const char *const *more) {
    desk_write(desk, village_files);
    for (; more && *more; more += 2) {
        scratch_write(&desk->scratch, more[0], more[1]);
    }
    desk_start(desk, (TrpEditorOptions){.register_classes = village_register});
}

/* ---- Describing scenes ---- */

/* A tree on a stage. */
typedef struct Described {
    const TrpStage *stage;
    uint32_t top, end; /* its nodes */
    TrpBuffer *text;
} Described;

static uint32_t node_of(const TrpStage *stage, const TrpObject *object) {
    return trp_part_node(trp_part_of(&stage->tree, object));
}

/* An object is known by its number in the tree or, outside that, by its address. */
static void describe_object(const Described *tree, const TrpObject *object) {
    uint32_t node = object ? node_of(tree->stage, object) : TRP_NO_NODE;
    trp_buffer_append_text(tree->text, " #");
    if (node >= tree->top && node < tree->end) {
        trp_buffer_format(tree->text, "%u", node - tree->top);
    } else {
        trp_stage_address(tree->stage, object, tree->text);
    }
}

static void describe_value(const Described *tree, const TrpType *type, const char *value) {
    TrpBuffer *text = tree->text;
    if (trp_type_has_text(type)) {
        trp_buffer_append_text(text, " ");
        trp_value_write(trp_registry(tree->stage->world), type, value, text);
    } else if (trp_type_is(type, TRP_REFERS)) {
        TrpHandle handle = *(const TrpHandle *)(const void *)value;
        const TrpBinding *binding = (const void *)value;
        const TrpObject *target = trp_resolve_(tree->stage->world, handle & ~TRP_UNFIT_);
        /* A reference to the stand-in for a missing class is null, so this counts as null too. */
        describe_object(tree, target && !trp_base_is_unknown(target->kind_->cls) ? target : NULL);
        trp_buffer_format(text, ":%u", type->kind == TRP_TYPE_REF ? 0 : binding->function->slot);
    } else if (type->kind == TRP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            describe_value(tree, type->members[i]->type, value + type->members[i]->offset);
        }
    } else {
        TrpArray items = trp_value_items(type, value);
        trp_buffer_format(text, " [%u]", items.count);
        for (uint32_t i = 0; i < items.count; i++) {
            describe_value(tree, type->item, (char *)items.items + i * type->item->size);
        }
    }
}

void describe_tree(Desk *desk, const char *file, const char *address, TrpBuffer *text) {
    const TrpStage *stage = trp_stage_fresh(desk->editor, trp_file_named(desk->editor, file));
    assert_non_null(stage);
    uint32_t top = node_of(stage, trp_stage_find(stage, address));
    Described tree = {stage, top, stage->baked->nodes.items[top].end, text};
    for (uint32_t node = top; node < tree.end; node++) {
        const TrpObject *object = stage->tree.groups->parts[node].object;
        /* The top of a copy has a number after its name. */
        const char *name = trp_name(object);
        size_t length = strlen(name);
        while (node == top && length && strchr(" 0123456789", name[length - 1])) {
            length--;
        }
        trp_buffer_format(text, "'%.*s' under", (int)length, name);
        describe_object(&tree, trp_stage_parent(stage, object));
        describe_value(&tree, &object->kind_->cls->layout, (const char *)object);
        trp_buffer_append_text(text, "\n");
    }
}

static void add_line(void *text, const char *line) {
    trp_buffer_format(text, "%s\n", line);
}

static void describe_play(Desk *desk, const char *path, TrpBuffer *text) {
    Probe probe = {0};
    TrpRegistry *registry = trp_catalog_open(desk->editor, probe_log(&probe));
    TrpWorld *world = registry
                          ? trp_world_create(registry, &(TrpWorldOptions){.print = add_line,
                                                                          .user = text,
                                                                          .graph_steps = 20000})
                          : NULL;
    bool plays = world && trp_scene_load(world, path);
    for (int frame = 0; plays && frame < 2; frame++) {
        trp_world_tick(world, 0.1f);
    }
    trp_buffer_format(text, "%d objects\n", plays ? (int)trp_world_object_count(world) : -1);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

TrpBuffer describe_scenes(Desk *desk) {
    TrpBuffer text = {0};
    TRP_EACH_ITEM (file, desk->editor->files) {
        if ((*file)->draft && (*file)->kind == TRP_XML_SCENE) {
            describe_tree(desk, (*file)->path, ".", &text);
            describe_play(desk, (*file)->path, &text);
        }
    }
    return text;
}

void assert_same_lines(const TrpBuffer *before, const TrpBuffer *after) {
    const char *expected = trp_buffer_text(before), *found = trp_buffer_text(after);
    for (size_t length; *expected || *found; expected += length + 1, found += length + 1) {
        length = strcspn(expected, "\n");
        if (strncmp(expected, found, length + 1) != 0) {
            fail_msg("expected\n%.*s\nand found\n%.*s", (int)length, expected,
                     (int)strcspn(found, "\n"), found);
        }
    }
}

void assert_scenes_are(Desk *desk, const TrpBuffer *described) {
    TrpBuffer now = describe_scenes(desk);
    assert_same_lines(described, &now);
    trp_buffer_free(&now);
}
