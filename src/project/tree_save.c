/* The public calls that write a live tree as a scene or a prefab. */
#include "project/project.h"
#include "project/tree_write.h"

/* Where a scene's objects are in the document that was written. */
typedef struct Written {
    TRP_ARRAY(TrpAdoption) objects;
    TrpBuffer addresses; /* one for each, with a zero byte after it */
} Written;

static bool list_written(const TrpTreeWriter *writer, Written *written) {
    bool done =
        trp_list_reserve(&written->addresses.allocator, &written->objects, writer->in_order.count);
    for (uint32_t i = 0; done && i < writer->in_order.count; i++) {
        const TrpPart *part = writer->in_order.items[i];
        written->objects.items[written->objects.count++] =
            (TrpAdoption){(TrpObject *)part->object, 0};
        trp_part_address(part, &written->addresses);
        trp_buffer_append(&written->addresses, "", 1);
    }
    return (done && !written->addresses.failed) || trp_out_of_memory(trp_world_log(writer->world));
}

/* `document` bakes to `baked`. It is freed on failure. `written` may be NULL. */
static TrpDocument *write_tree(const TrpObject *root, const TrpBaked *baked, TrpDocument *document,
                               Written *written) {
    /* Where the world lies in memory differs from run to run, so two branches will not pick one
     * id; and it stays put, so writing the same world again picks the same. */
    TrpTreeWriter writer = {.root = root,
                            .document = document,
                            .is_blank = !baked || !baked->document,
                            .seed = trp_pointer_key(root->kind_->world)};
    bool done = trp_tree_open(&writer, baked) && trp_tree_write(&writer) &&
                (!written || list_written(&writer, written));
    trp_tree_close(&writer);
    if (!done) {
        trp_document_free(document);
    }
    return done ? document : NULL;
}

static TrpDocument *create_document(const TrpWorld *world, const char *root_name) {
    TrpFileOptions options = {.allocator = trp_registry(world)->allocator,
                              .log = trp_registry(world)->game_log};
    return trp_document_create(root_name, &options);
}

static TrpDocument *write_scene(const TrpScene *scene, Written *written) {
    const TrpObject *root = trp_up(TrpObject, scene);
    const TrpWorld *world = trp_live_world(root);
    if (!world || !trp_check_serial(world, "writing a scene")) {
        return NULL;
    }
    const TrpBaked *baked = trp_origin_of(root).baked;
    TrpDocument *document =
        baked->document ? trp_document_copy(baked->document) : create_document(world, "scene");
    if (document) {
        document->options.log = trp_registry(world)->game_log; /* it may outlast the registry */
    }
    return write_tree(root, baked, document, written);
}

TrpDocument *(trp_scene_document)(const TrpScene *scene) {
    return trp_check_given(NULL, scene) ? write_scene(scene, NULL) : NULL;
}

TrpDocument *trp_prefab_document_(const TrpObject *object, const char *name) {
    const TrpWorld *world = trp_live_world(object);
    if (!world || !trp_check_serial(world, "writing a prefab")) {
        return NULL;
    }
    const TrpClass *cls = object->kind_->cls;
    if (cls->settings.sealed) {
        (void)trp_error(trp_world_log(world), TRP_FORBIDDEN, TRP_NOWHERE, "no prefab may extend %s",
                        cls->name);
        return NULL;
    }
    if (!name || !trp_is_plain_name(name) ||
        trp_class_is_a(cls, trp_class_find(trp_registry(world), name))) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "a prefab's name is letters, digits, _ and -, and not that of a class that "
                        "it extends");
        return NULL;
    }
    const TrpBaked *baked = trp_class_baked(cls);
    TrpDocument *document = baked ? create_document(world, "prefab") : NULL;
    if (document) {
        trp_element_set(document, trp_document_root(document), "name", name);
        trp_element_set(document, trp_document_root(document), "extends", cls->name);
    }
    return write_tree(object, baked, document, NULL);
}

static bool save(TrpDocument *document, const char *path) {
    bool done = document && trp_document_save(document, path);
    trp_document_free(document);
    return done;
}

static void find_nodes(Written *written, const TrpBaked *baked) {
    const char *address = trp_buffer_text(&written->addresses);
    TRP_EACH_ITEM (each, written->objects) {
        each->node = trp_baked_find(baked, 0, address);
        address += strlen(address) + 1;
    }
}

/* What play spawned is in the file now, so a save or a reload that took it for play's own would
 * make it twice. The scene becomes an instance of what was written. */
static bool save_over_own_file(TrpScene *scene, TrpBaked *former, const char *path) {
    TrpWorld *world = trp_world(scene);
    Written written = {.addresses.allocator = *trp_work_allocator(world)};
    TrpBaked *baked =
        trp_project_bake_scene(trp_project_of(trp_registry(world)), write_scene(scene, &written));
    uint32_t instance = baked ? trp_level_instance_create(world, baked) : TRP_NO_NODE;
    bool done = instance != TRP_NO_NODE && trp_document_save(baked->document, path);
    if (done) {
        find_nodes(&written, baked);
        baked->is_from_file = former->is_from_file;
        baked->path = former->path;
        former->is_from_file = false; /* what is left of it no longer follows that file */
        former->path = NULL;
        trp_level_adopt(world, instance, written.objects.items, written.objects.count);
    } else if (instance != TRP_NO_NODE) {
        trp_instance_release(world, instance);
    }
    trp_baked_release(baked);
    trp_list_free(trp_work_allocator(world), &written.objects);
    trp_buffer_free(&written.addresses);
    return done;
}

bool(trp_scene_save)(const TrpScene *scene, const char *path) {
    const TrpWorld *world = trp_live_world(scene);
    if (!trp_check_given(NULL, scene) || !world || !trp_check_given(trp_world_log(world), path)) {
        return false;
    }
    TrpBaked *baked = (TrpBaked *)trp_origin_of(trp_up(TrpObject, scene)).baked;
    const TrpDocument *own = baked->document;
    return own && own->path &&
                   trp_is_same_file(trp_project_of(trp_registry(world)), own->path, path)
               ? save_over_own_file((TrpScene *)scene, baked, path)
               : save(trp_scene_document(scene), path);
}

bool trp_prefab_save_(const TrpObject *object, const char *name, const char *path) {
    return save(trp_prefab_document_(object, name), path);
}
