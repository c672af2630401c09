/* What the pickers offer: only what fits. */
#include "remote/call.h"
#include "remote/type_choices.h"

#include <stdlib.h>

typedef TRP_ARRAY(const TrpClass *) Classes;

static bool is_component(const TrpClass *cls) {
    return trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent));
}

static bool is_scene(const TrpClass *cls) {
    return trp_fits_(&cls->kind, TRP_TARGET_(TrpScene));
}

/* Whether an object of `cls`, or one that comes with it, is an `own`. */
static bool brings_in(const TrpClass *cls, const TrpClass *own) {
    bool found = trp_class_is_a(cls, own);
    for (uint32_t i = 0; own && cls->baked && !found && i < cls->baked->nodes.count; i++) {
        found = trp_class_is_a(cls->baked->nodes.items[i].cls, own);
    }
    return found;
}

/* `own` is the class of the file that is being edited, or NULL. */
static bool serves(const TrpClass *cls, const char *purpose, const TrpClass *own) {
    if (strcmp(purpose, "interface") == 0) {
        return cls->is_interface && !trp_class_is_a(cls, own);
    }
    if (strcmp(purpose, "add") == 0) {
        return (cls->is_actor || is_component(cls)) && !trp_class_is_abstract(cls) &&
               !is_scene(cls) && !cls->settings.attached_in_c && !brings_in(cls, own);
    }
    if (strcmp(purpose, "extend") == 0) {
        return !cls->is_interface && !cls->settings.sealed && !is_scene(cls) &&
               !brings_in(cls, own);
    }
    return !cls->is_interface;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const TrpClass *const *)a)->name, (*(const TrpClass *const *)b)->name);
}

static bool sort_classes(TrpEditor *editor, const TrpRegistry *registry, Classes *classes) {
    if (!trp_list_reserve(&editor->io.allocator, classes, registry->classes.count)) {
        return trp_editor_ran_out(editor);
    }
    for (const TrpClass *cls = NULL; (cls = trp_class_next(registry, NULL, cls)) != NULL;) {
        classes->items[classes->count++] = cls;
    }
    if (classes->items) {
        qsort(classes->items, classes->count, sizeof(TrpClass *), by_name);
    }
    return true;
}

static json_t *describe_class(const TrpClass *cls) {
    const char *kind = cls->is_interface   ? "interface"
                       : cls->is_actor     ? "actor"
                       : is_component(cls) ? "component"
                                           : "object";
    return json_pack("{ss ss? ss sb so}", "name", cls->name, "parent",
                     cls->parent ? cls->parent->name : NULL, "kind", kind, "abstract",
                     trp_class_is_abstract(cls), "file", trp_json_text(trp_class_path(cls)));
}

TRP_METHOD(choices, classes) {
    TrpEditor *editor = call->editor;
    const char *base_name = NULL, *purpose = "value", *path = NULL;
    const TrpRegistry *registry = trp_catalog_registry(editor);
    const TrpClass *base = NULL;
    Classes classes = {0};
    if (!registry ||
        !trp_call_read(call, "{s?s s?s s?s}", "base", &base_name, "purpose", &purpose, "file",
                       &path) ||
        (base_name && !(base = trp_require_class(editor, registry, base_name))) ||
        !sort_classes(editor, registry, &classes)) {
        return NULL;
    }
    const TrpClass *own =
        trp_file_named(editor, path) ? trp_project_class_in(registry, path) : NULL;
    json_t *list = json_array();
    TRP_EACH_ITEM (cls, classes) {
        if ((!base || trp_class_is_a(*cls, base)) && serves(*cls, purpose, own)) {
            trp_json_add(&list, describe_class(*cls));
        }
    }
    trp_list_free(&editor->io.allocator, &classes);
    return json_pack("{so}", "classes", list);
}

TRP_METHOD(choices, objects) {
    const char *name, *search = "";
    const TrpStage *stage = trp_call_stage(call);
    const TrpClass *cls =
        stage && trp_call_read(call, "{ss s?s}", "class", &name, "search", &search)
            ? trp_require_class(call->editor, trp_registry(stage->world), name)
            : NULL;
    if (!cls) {
        return NULL;
    }
    size_t most = trp_call_count(call, "count", 200, 1000), total = 0;
    json_t *objects = json_array();
    TrpBuffer scratch = trp_editor_buffer(call->editor);
    TRP_EACH_ON_STAGE(object, stage) {
        if (trp_kind_is_a(object->kind_, cls) && !trp_is_a(TrpScene, object) &&
            trp_stage_matches(stage, object, search, &scratch) && total++ < most) {
            trp_json_add(&objects, trp_stage_describe(stage, object));
        }
    }
    trp_buffer_free(&scratch);
    return json_pack("{so sI}", "objects", objects, "total", (json_int_t)total);
}

static void add_listeners(json_t **names, const TrpClass *owner, const TrpFunction *signature) {
    TRP_EACH_ITEM (function, owner->functions) {
        if (trp_function_can_listen(*function, signature)) {
            trp_json_add(names, json_string((*function)->name));
        }
    }
}

TRP_METHOD(choices, listeners) {
    const char *name;
    const TrpStage *stage = trp_call_stage(call);
    const TrpClass *cls = trp_class_of_(trp_call_object(call, stage, "address"));
    const TrpClass *listener = cls ? trp_class_of_(trp_call_object(call, stage, "listener")) : NULL;
    if (!listener || !trp_call_read(call, "{ss}", "property", &name)) {
        return NULL;
    }
    const TrpProperty *event = trp_class_property(cls, name);
    if (!event || event->type->kind != TRP_TYPE_EVENT) {
        return trp_done(trp_refuse(call->editor, TRP_UNKNOWN_PROPERTY, "%s has no event '%s'",
                                   cls->name, name));
    }
    json_t *names = json_array();
    for (const TrpClass *owner = listener; owner; owner = owner->parent) {
        add_listeners(&names, owner, event->type->signature);
    }
    for (size_t i = 0; trp_class_interface_at(listener, i); i++) {
        add_listeners(&names, trp_class_interface_at(listener, i), event->type->signature);
    }
    return json_pack("{so}", "functions", names);
}

TRP_METHOD(choices, tags) {
    const TrpRegistry *registry = trp_catalog_registry(call->editor);
    json_t *list = registry ? json_array() : NULL;
    for (uint32_t i = 0; list && i < trp_tag_count(registry->tags); i++) {
        const TrpTagDictionary *tags = registry->tags;
        TrpTag tag = trp_tag_at(tags, i), parent = trp_tag_parent(tags, tag);
        trp_json_add(&list, json_pack("{ss ss? so}", "name", trp_tag_name(tags, tag), "parent",
                                      parent.id ? trp_tag_name(tags, parent) : NULL, "comment",
                                      trp_json_text(trp_tag_comment(tags, tag))));
    }
    return json_pack("{so}", "tags", list);
}

TRP_METHOD(choices, types) {
    TrpRegistry *registry = trp_catalog_registry(call->editor);
    TrpPinKind family = trp_type_family_named(trp_json_member(call->parameters, "among", NULL));
    Classes classes = {0};
    if (!registry || (family == TRP_PIN_ANY && !sort_classes(call->editor, registry, &classes))) {
        return NULL;
    }
    json_t *types = trp_value_type_names(registry, family);
    TRP_EACH_ITEM (cls, classes) {
        trp_json_add(&types, json_sprintf("ref:%s", (*cls)->name));
    }
    TRP_EACH_ITEM (cls, classes) {
        trp_json_add(&types, json_sprintf("class:%s", (*cls)->name));
    }
    trp_list_free(&call->editor->io.allocator, &classes);
    return json_pack("{so}", "types", types);
}
