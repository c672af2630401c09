/* Opening packs, whole or not at all. */
#include "pack/packs.h"
#include "prefab/renewal.h"
#include "tags/dictionary.h"

#include <troupe/files.h>
#include <troupe/pack.h>

typedef struct Opening {
    TrpRenewal renewal;
    TrpPacks *packs;
    TrpRegistry *registry;
    uint32_t first_file, first_buffer; /* of the packs that are being opened */
    TRP_ARRAY(uint32_t) starts;        /* each one's first file */
    bool *is_replaced;                 /* by file, less `first_file` */
    TrpNames names;                    /* that their classes and types have, or once had */
    bool stands_alone;
    TrpMap other_scenes; /* the packs' next scenes, and once they have those, their former ones */
    const char *start;
    TrpArena arena;
} Opening;

static TrpPacks *ensure_packs(TrpRegistry *registry) {
    if (!registry->packs && trp_register_built_ins(registry) &&
        (registry->packs = trp_lasting_new(registry, TrpPacks, 1)) != NULL) {
        registry->packs->registry = registry;
        trp_packs_offer_scenes(registry->packs);
    }
    return registry->packs;
}

/* Unless the pack is static, its bytes go into `buffer`. */
static bool read_pack(const TrpRegistry *registry, TrpPack pack, TrpBuffer *buffer, uint32_t *flags,
                      TrpPackedFiles *files) {
    TrpFileOptions options = {.allocator = registry->allocator, .log = registry->log};
    if (!pack.bytes && !(trp_check_given(&registry->log, pack.path) &&
                         trp_file_read(pack.path, buffer, &options))) {
        return false;
    }
    if (pack.bytes && !pack.is_static) {
        trp_buffer_append(buffer, pack.bytes, pack.size);
    }
    bool is_borrowed = pack.bytes && pack.is_static;
    return (!buffer->failed || trp_out_of_memory(&registry->log)) &&
           trp_pack_read(registry, pack.path, is_borrowed ? pack.bytes : buffer->data,
                         is_borrowed ? pack.size : buffer->length, flags, files);
}

static bool add_pack(Opening *opening, TrpPack pack) {
    TrpPacks *packs = opening->packs;
    const TrpAllocator *allocator = &opening->registry->allocator;
    uint32_t first = packs->files.count, flags = 0;
    if (!trp_list_push(allocator, &opening->starts, first) ||
        !trp_list_push(allocator, &packs->buffers, (TrpBuffer){.allocator = *allocator})) {
        return trp_out_of_memory(&opening->registry->log);
    }
    bool done = read_pack(opening->registry, pack, &packs->buffers.items[packs->buffers.count - 1],
                          &flags, &packs->files) &&
                trp_packs_add_scenes(packs, first, &opening->other_scenes);
    opening->stands_alone = packs->buffers.count == 1 && (flags & TRP_PACK_STANDS_ALONE);
    return done;
}

/* ---- Layers ---- */

static bool note_names(TrpNames *names, const char *words) {
    bool done = true;
    for (size_t length; done && (length = trp_next_word(&words)) != 0; words += length) {
        done = trp_names_add(names, words, length) != NULL;
    }
    return done;
}

/* Goes from the last pack to the first. Settings add up, and scenes are replaced in their map. */
static bool find_replaced(Opening *opening) {
    const TrpPackedFile *files = opening->packs->files.items;
    uint32_t end = opening->packs->files.count;
    TrpNames paths = {.arena.allocator = opening->registry->allocator}, *names = &opening->names;
    *names = paths;
    opening->is_replaced = trp_arena_new(&opening->arena, bool, end - opening->first_file);
    bool done = opening->is_replaced != NULL;
    for (uint32_t pack = opening->starts.count; done && pack-- > 0;) {
        uint32_t first = opening->starts.items[pack];
        for (uint32_t i = first; paths.by_hash.count && i < end; i++) {
            opening->is_replaced[i - opening->first_file] =
                files[i].kind != TRP_PACKED_SETTINGS &&
                (trp_names_find(&paths, files[i].path, strlen(files[i].path)) ||
                 (files[i].kind > TRP_PACKED_SCENE &&
                  trp_names_find(names, files[i].name, strlen(files[i].name))));
        }
        for (uint32_t i = first; done && first && i < end; i++) {
            done = trp_names_add(&paths, files[i].path, strlen(files[i].path)) &&
                   (files[i].kind <= TRP_PACKED_SCENE ||
                    (note_names(names, files[i].name) && note_names(names, files[i].was)));
        }
        end = first;
    }
    trp_names_free(&paths);
    return done || trp_out_of_memory(&opening->registry->log);
}

/* ---- Tags and settings ---- */

/* NULL with an error. */
static const TrpLiteral *unpack_root(TrpRegistry *registry, const TrpPackedFile *file,
                                     TrpArena *arena) {
    TrpUnpacker unpacker = {.registry = registry, .arena = arena};
    TrpDefined defined = {0};
    bool done = trp_unpack(&unpacker, file, &defined);
    trp_unpacker_free(&unpacker);
    return done ? defined.definition.values.items : NULL;
}

static bool declare_tags(Opening *opening, const TrpLiteral *root) {
    TrpTagDictionary *tags = opening->registry->tags;
    const TrpLog *log = &opening->registry->log;
    bool done = true;
    for (uint32_t i = 0; done && i < root->items.count; i++) {
        const TrpLiteral *row = &root->items.items[i];
        if (row->name && !row->text && strcmp(row->name, "tag") == 0) {
            const char *name = trp_setting_require(log, row, "name");
            done = name &&
                   trp_tag_declare(tags, name, trp_setting_get(row, "comment"), row->location).id;
        } else if (row->name && !row->text) {
            const char *from = trp_setting_require(log, row, "from");
            const char *to = trp_setting_require(log, row, "to");
            done = from && to && trp_tag_redirect(tags, from, to, row->location);
        }
    }
    return done;
}

static bool declare_settings(Opening *opening, const TrpLiteral *root) {
    const char *start = trp_setting_get(root, "start");
    return trp_settings_apply(opening->registry, root) &&
           (!start || !*start ||
            (opening->start = trp_scene_path_intern(opening->registry, start)) != NULL);
}

static bool declare_each(Opening *opening, TrpPackedKind kind,
                         bool (*declare)(Opening *opening, const TrpLiteral *root)) {
    bool done = true;
    for (uint32_t i = opening->first_file; done && i < opening->packs->files.count; i++) {
        const TrpPackedFile *file = &opening->packs->files.items[i];
        if (file->kind == kind && !opening->is_replaced[i - opening->first_file]) {
            const TrpLiteral *root = unpack_root(opening->registry, file, &opening->arena);
            done = root && declare(opening, root);
        }
    }
    return done;
}

/* ---- Classes ---- */

static bool define_classes(Opening *opening, TrpDefinedList *list) {
    bool done = true;
    for (uint32_t i = opening->first_file; done && i < opening->packs->files.count; i++) {
        const TrpPackedFile *file = &opening->packs->files.items[i];
        done = file->kind <= TRP_PACKED_SCENE || opening->is_replaced[i - opening->first_file] ||
               trp_packs_define(opening->packs, file, list);
    }
    return done;
}

static bool rename_classes(TrpRenewal *renewal) {
    const Opening *opening = (Opening *)renewal;
    bool done = true;
    for (uint32_t i = opening->first_file; done && i < opening->packs->files.count; i++) {
        const TrpPackedFile *file = &opening->packs->files.items[i];
        done = file->kind != TRP_PACKED_CLASS || opening->is_replaced[i - opening->first_file] ||
               trp_redeclare_rename(opening->registry, file->name, file->was);
    }
    return done;
}

/* What was declared before stays, unless a new file has its name, now or as a former one. */
static bool declare_again(TrpRenewal *renewal, TrpDefinedList *list) {
    Opening *opening = (Opening *)renewal;
    uint32_t kept = 0;
    TRP_EACH_ITEM (defined, *list) {
        const char *name = (*defined)->definition.name;
        if (!trp_names_find(&opening->names, name, strlen(name))) {
            list->items[kept++] = *defined;
        }
    }
    list->count = kept;
    return define_classes(opening, list) && trp_prefabs_declare(opening->registry, list);
}

/* Only a reload can declare a project's own classes again. */
static bool has_project_classes(const TrpRegistry *registry) {
    return registry->baker.has_files && registry->baker.has_files(registry->baker.user);
}

static bool declare_classes(Opening *opening) {
    if (opening->stands_alone) {
        return trp_packs_declare_lazily(opening->packs);
    }
    if (opening->first_buffer && !has_project_classes(opening->registry)) {
        opening->renewal =
            (TrpRenewal){opening->registry, true, rename_classes, .declare = declare_again};
        return trp_renew(&opening->renewal);
    }
    TrpDefinedList list = {0};
    bool done = define_classes(opening, &list) && trp_prefabs_declare(opening->registry, &list);
    trp_list_free(&opening->registry->allocator, &list);
    return done;
}

/* ---- The whole ---- */

static bool copy_scenes(Opening *opening) {
    const TrpMap *scenes = &opening->packs->scenes;
    bool done = true;
    for (uint32_t i = 0; done && i < scenes->capacity; i++) {
        done = !scenes->entries[i].key ||
               trp_map_set_number(&opening->registry->allocator, &opening->other_scenes,
                                  scenes->entries[i].key, scenes->entries[i].number);
    }
    return done || trp_out_of_memory(&opening->registry->log);
}

static void swap_scenes(Opening *opening) {
    TrpMap scenes = opening->packs->scenes;
    opening->packs->scenes = opening->other_scenes;
    opening->other_scenes = scenes;
    trp_scenes_changed(opening->registry);
}

static bool declare_all(Opening *opening) {
    TrpRegistry *registry = opening->registry;
    TrpRegistryMark classes = trp_registry_mark(registry);
    TrpTagMark tags = trp_tag_dictionary_mark(registry->tags);
    swap_scenes(opening);
    if (declare_each(opening, TRP_PACKED_TAGS, declare_tags) &&
        trp_tag_check_redirects(registry->tags) &&
        declare_each(opening, TRP_PACKED_SETTINGS, declare_settings) && declare_classes(opening)) {
        opening->packs->source.start = opening->start;
        return true;
    }
    if (opening->stands_alone) {
        trp_packs_forget_waiting(opening->packs);
    }
    trp_registry_roll_back(registry, classes);
    trp_tag_dictionary_roll_back(registry->tags, tags);
    swap_scenes(opening);
    return false;
}

static bool open_packs(TrpPacks *packs, const TrpPack *given, size_t count) {
    TrpRegistry *registry = packs->registry;
    Opening opening = {.packs = packs,
                       registry,
                       packs->files.count,
                       packs->buffers.count,
                       .start = packs->source.start,
                       .arena.allocator = registry->allocator};
    bool done = (!packs->buffers.count || trp_renewal_ready(registry, "opening a further pack")) &&
                copy_scenes(&opening);
    for (size_t i = 0; done && i < count; i++) {
        done = add_pack(&opening, given[i]);
    }
    done =
        done && find_replaced(&opening) && trp_late_declare_all(registry) && declare_all(&opening);
    while (!done && packs->buffers.count > opening.first_buffer) {
        trp_buffer_free(&packs->buffers.items[--packs->buffers.count]);
    }
    packs->files.count = done ? packs->files.count : opening.first_file;
    trp_list_free(&registry->allocator, &opening.starts);
    trp_map_free(&registry->allocator, &opening.other_scenes);
    trp_names_free(&opening.names);
    trp_arena_free(&opening.arena);
    return done;
}

bool trp_packs_open(TrpRegistry *registry, const TrpPack *packs, size_t count) {
    if (!trp_check_given(NULL, registry) || !trp_check_items(&registry->log, packs, count)) {
        return false;
    }
    trp_registry_lock(registry);
    bool done = !count || (ensure_packs(registry) && open_packs(registry->packs, packs, count));
    trp_registry_unlock(registry);
    return done;
}

bool trp_pack_open(TrpRegistry *registry, const char *path) {
    return trp_packs_open(registry, &(TrpPack){.path = path}, 1);
}

bool trp_pack_module(TrpRegistry *registry, const TrpPack *pack, TrpBuffer *module) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, pack) ||
        !trp_check_given(&registry->log, module)) {
        return false;
    }
    TrpBuffer buffer = {.allocator = registry->allocator};
    TrpArena arena = {.allocator = registry->allocator};
    TrpPackedFiles files = {0};
    uint32_t flags;
    bool done = read_pack(registry, *pack, &buffer, &flags, &files);
    for (uint32_t i = 0; done && i < files.count; i++) {
        if (files.items[i].kind == TRP_PACKED_SETTINGS) {
            const TrpLiteral *root = unpack_root(registry, &files.items[i], &arena);
            const char *named = root ? trp_setting_get(root, "module") : NULL;
            trp_buffer_append_text(module, named ? named : "");
            done = root && (!module->failed || trp_out_of_memory(&registry->log));
        }
    }
    trp_list_free(&registry->allocator, &files);
    trp_arena_free(&arena);
    trp_buffer_free(&buffer);
    return done;
}
