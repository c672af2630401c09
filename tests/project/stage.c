#include "stage.h"

TRP_DEFINE(Usable);
TRP_DEFINE(DamageType);
TRP_DEFINE(Secret, .sealed = true, .attached_in_c = true);
TRP_DEFINE(Door, TRP_COMPONENT(body, TrpMesh), TRP_IMPLEMENTS(Usable));

TRP_DEFINE_ENUM(Element, TRP_MEMBER(FIRE, "Fire", .was = "Flame"), TRP_MEMBER(ACID, "Acid"),
    TRP_MEMBER(ICE, "Ice"));

TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor, .was = "armour"), TRP_PROPERTY(Stats, trainer),
    TRP_PROPERTY(Stats, motto), TRP_ARRAY_OF(Stats, marks, float));

static void enemy_defaults(Enemy *self) {
    self->life = 10;
}

static void enemy_register(Enemy *self) {
    const Enemy *target = trp_cast(Enemy, trp_get(self, self->target));
    self->target_life_at_start = target ? target->life : -1;
}

static void enemy_alarm(Enemy *self) {
    self->alarms++;
}

static TRP_DEFINE_TAG(Team_Red, "Team.Red", NULL);
static TRP_DEFINE_TAG(Team_Blue, "Team.Blue", NULL);

TRP_DEFINE(Enemy,
    .was = "Monster",
    .defaults = enemy_defaults,
    .on_register = enemy_register,
    TRP_PROPERTIES(TRP_PROPERTY(Enemy, life, .was = "hp health", .max = 1e30),
                   TRP_PROPERTY(Enemy, wealth),
                   TRP_PROPERTY(Enemy, level),
                   TRP_PROPERTY(Enemy, experience),
                   TRP_PROPERTY(Enemy, flying),
                   TRP_PROPERTY_OF(Enemy, element, Element),
                   TRP_PROPERTY(Enemy, title),
                   TRP_PROPERTY(Enemy, faction),
                   TRP_PROPERTY(Enemy, target),
                   TRP_PROPERTY_OF(Enemy, tool, UsableRef),
                   TRP_PROPERTY_OF(Enemy, damage_type, DamageTypeClass),
                   TRP_PROPERTY_OF(Enemy, stats, Stats),
                   TRP_ARRAY_OF(Enemy, history, Stats),
                   TRP_ARRAY_OF(Enemy, friends, TrpActorRef),
                   TRP_FIXED_ARRAY_OF(Enemy, slots, int),
                   TRP_PROPERTY_OF(Enemy, on_opened, Opened),
                   TRP_PROPERTY(Enemy, cache, .transient = true)),
    TRP_FUNCTION(enemy_alarm, void, alarm),
    TRP_TAGS(&Team_Red, &Team_Blue),
    TRP_NEEDS(Door),
    TRP_NEEDS(Secret));

bool stage_open(Stage *stage, Probe *probe) {
    *stage = (Stage){0};
    stage->probe = probe ? probe : &stage->own;
    stage->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(stage->probe), probe_log(stage->probe)});
    if (stage->registry && trp_register(Enemy, stage->registry)) {
        stage->world = trp_world_create(stage->registry, NULL);
    }
    return stage->world != NULL;
}

void stage_close(Stage *stage) {
    trp_world_destroy(stage->world);
    trp_registry_destroy(stage->registry);
    trp_buffer_free(&stage->text);
    assert_int_equal(stage->probe->bytes, 0);
}

bool stage_add_list(Stage *stage, const char *const *texts) {
    static const char *const names[] = {"0", "1", "2", "3", "4", "5", "6", "7"};
    TrpSource sources[TRP_COUNT(names)];
    size_t count = 0;
    for (; texts[count]; count++) {
        sources[count] = (TrpSource){names[count], texts[count], 0};
    }
    return trp_project_add(stage->registry, sources, count);
}

TrpScene *stage_load(Stage *stage, const char *text) {
    return trp_scene_load_source(stage->world, (TrpSource){"level.scene", text, 0});
}

const char *stage_write(Stage *stage, const TrpScene *scene) {
    TrpDocument *document = trp_scene_document(scene);
    trp_buffer_truncate(&stage->text, 0);
    bool done = document && trp_document_write(document, &stage->text);
    trp_document_free(document);
    return done ? stage->text.data : NULL;
}

static int position_in(const TrpObject *root, const TrpObject *target) {
    int position = 0;
    TRP_EACH_IN_TREE (object, root) {
        if (object == target) {
            return position;
        }
        position++;
    }
    return -1;
}

static void describe_value(TrpBuffer *text, const TrpObject *root, const TrpType *type,
                           const void *value) {
    if (trp_type_has_text(type)) {
        trp_value_write(trp_registry(root), type, value, text);
    } else if (type->kind == TRP_TYPE_REF || type->kind == TRP_TYPE_BINDING) {
        const TrpObjectRef *ref = value;
        const TrpObject *target = trp_ref_object(root, *ref);
        if (target || type->kind == TRP_TYPE_REF) {
            trp_buffer_format(text, "%s%d", trp_get(root, *ref) ? "#" : "?",
                              position_in(root, target));
        }
    }
    for (uint32_t i = 0; type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        const TrpProperty *member = type->members[i];
        if (!member->transient) {
            trp_buffer_format(text, " %s=", member->name);
            describe_value(text, root, member->type, (const char *)value + member->offset);
        }
    }
    TrpArray items = trp_value_items(type, value);
    for (size_t i = 0; i < items.count; i++) {
        describe_value(text, root, type->item, (char *)items.items + i * type->item->size);
        trp_buffer_append(text, ";", type->kind != TRP_TYPE_EVENT);
    }
}

TrpBuffer describe_tree(const void *root) {
    TrpBuffer text = {0};
    const TrpObject *top = root;
    TRP_EACH_IN_TREE (object, top) {
        const TrpClass *cls = trp_class_of(TrpObject, object).cls;
        trp_buffer_format(&text, "%s '%s' under %d:", object == top ? "" : trp_class_name(cls),
                          trp_name(object),
                          position_in(top, trp_up(TrpObject, trp_parent(object))));
        describe_value(&text, top, trp_class_layout(cls), object);
        trp_buffer_append_text(&text, "\n");
    }
    return text;
}
