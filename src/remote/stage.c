#include "remote/stage.h"

#include "remote/refactor/addresses.h"
#include "remote/text.h"

void trp_stage_free(TrpStage *stage) {
    if (stage) {
        trp_tree_close(&stage->tree);
        trp_world_destroy(stage->world);
        trp_delete(&stage->editor->io.allocator, stage);
    }
}

static TrpObject *instantiate(TrpStage *stage) {
    if (!stage->baked->cls) {
        return (TrpObject *)trp_scene_instantiate(stage->world, (TrpBaked *)stage->baked);
    }
    TrpScene *scene = trp_scene_create(stage->world, "");
    return scene ? trp_tree_instantiate(stage->world, stage->baked, &scene->super) : NULL;
}

TrpStage *trp_stage_create(TrpEditor *editor, TrpEditorFile *file, const TrpBaked *baked,
                           TrpDocument *document) {
    enum { LEAST_SPARE_NODES = 256 };
    TrpStage *stage = trp_new(&editor->io.allocator, TrpStage);
    if (!stage) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    *stage = (TrpStage){editor, file, trp_world_create_inert(baked->registry), .baked = baked};
    stage->root = stage->world ? instantiate(stage) : NULL;
    stage->tree =
        (TrpTreeWriter){.root = stage->root,
                        .document = document,
                        .spare_nodes = baked->cls ? 0 : baked->count / 4 + LEAST_SPARE_NODES};
    if (!stage->root || !trp_tree_open(&stage->tree, baked)) {
        trp_stage_free(stage);
        return NULL;
    }
    return stage;
}

TrpStage *trp_stage_of(TrpEditor *editor, TrpEditorFile *file) {
    const TrpCatalog *catalog = &editor->catalog;
    if (file->stage && catalog->patched == file && !catalog->has_edits) {
        return file->stage;
    }
    const TrpBaked *baked = trp_file_baked(editor, file);
    if (baked && file->stage) {
        return file->stage;
    }
    TrpDocument *document = baked ? trp_file_document(editor, file) : NULL;
    return document ? file->stage = trp_stage_create(editor, file, baked, document) : NULL;
}

TrpStage *trp_stage_fresh(TrpEditor *editor, TrpEditorFile *file) {
    if (trp_stage_of(editor, file) && file->stage->is_stale) {
        trp_catalog_outdate(editor, file);
        return trp_stage_of(editor, file);
    }
    return file->stage;
}

TrpObject *trp_stage_look_up(const TrpStage *stage, const char *address) {
    bool may_exist = stage->root && address && !(stage->file && *address == '@');
    return may_exist ? trp_find(stage->root, address) : NULL;
}

TrpObject *trp_stage_find(const TrpStage *stage, const char *address) {
    TrpObject *object = trp_stage_look_up(stage, address);
    if (!object) {
        (void)trp_refuse(stage->editor, TRP_UNKNOWN_ADDRESS, "nothing has the address '%s'",
                         address ? address : "");
    }
    return object;
}

/* A plain address starts at the current scene, so in any other it is given the scene's number. */
void trp_stage_address(const TrpStage *stage, const TrpObject *object, TrpBuffer *address) {
    TrpOrigin origin = object ? trp_origin_of(object) : (TrpOrigin){0};
    if (origin.is_scene && !stage->file && object->instance_ != stage->root->instance_) {
        trp_buffer_format(address, "@%llu%s", (unsigned long long)origin.serial,
                          object->node_ ? "/" : "");
        if (object->node_) {
            trp_baked_address(origin.baked, 0, object->node_, address);
        }
    } else if (object) {
        trp_address(object, stage->root, address);
    }
}

json_t *trp_stage_address_json(const TrpStage *stage, const TrpObject *object) {
    TrpBuffer address = trp_editor_buffer(stage->editor);
    trp_stage_address(stage, object, &address);
    json_t *text = trp_json_take(&address);
    trp_buffer_free(&address);
    return text;
}

json_t *trp_stage_describe(const TrpStage *stage, const TrpObject *object) {
    return json_pack("{so so ss}", "address", trp_stage_address_json(stage, object), "name",
                     trp_json_text(trp_name(object)), "class", object->kind_->cls->name);
}

bool trp_stage_matches(const TrpStage *stage, const TrpObject *object, const char *search,
                       TrpBuffer *scratch) {
    if (trp_text_contains(trp_name(object), search) ||
        trp_text_contains(object->kind_->cls->name, search)) {
        return true;
    }
    trp_buffer_truncate(scratch, 0);
    trp_stage_address(stage, object, scratch);
    return trp_text_contains(trp_buffer_text(scratch), search);
}

TrpObject *trp_stage_parent(const TrpStage *stage, const TrpObject *object) {
    return object == stage->root ? NULL : (TrpObject *)trp_parent(object);
}

const TrpObject *trp_stage_owner(const TrpStage *stage, const TrpObject *object) {
    TrpOrigin origin = trp_origin_of(object);
    uint32_t node = trp_baked_head(origin.baked, object->node_);
    bool is_spawned = !stage->file && !origin.is_scene;
    const TrpObject *owner = trp_made_with(object, is_spawned ? origin.root : node);
    return owner ? owner : object;
}

const char *trp_stage_declared_id(const TrpStage *stage, const TrpObject *object) {
    uint32_t node = trp_baked_head(stage->baked, object->node_);
    return node ? trp_element_get(stage->tree.groups->parts[node].element, "id") : ".";
}

TrpObject *trp_stage_next(const TrpStage *stage, const TrpObject *object, bool enters) {
    const TrpWorld *world = stage->world;
    if (!object) {
        return stage->file ? stage->root : (TrpObject *)trp_scene_next(world, NULL);
    }
    if (!enters && (object->state_ & TRP_IS_ACTOR)) {
        const TrpActor *actor = (const TrpActor *)object;
        TrpObject *next = (TrpObject *)trp_actor_after(
            world, stage->file ? (void *)stage->root : trp_scene_of(actor), actor);
        return next || stage->file ? next : (TrpObject *)trp_scene_next(world, trp_scene_of(actor));
    }
    TrpScene *scene = stage->file ? NULL : trp_scene_of(object);
    TrpObject *next = trp_next_object(world, scene ? (TrpObject *)scene : stage->root, object);
    return next || !scene ? next : (TrpObject *)trp_scene_next(world, scene);
}

bool trp_stage_inherits(const TrpStage *stage, const TrpObject *object) {
    const TrpPart *part = stage->file ? trp_part_of(&stage->tree, object) : NULL;
    return part && !part->element;
}
