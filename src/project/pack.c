/* Packing a project's files. */
#include "pack/packs.h"
#include "project/definition_read.h"
#include "project/project.h"

#include <stdlib.h>
#include <troupe/pack.h>

typedef struct Entry {
    TrpPackedFile file;
    size_t offset; /* of its contents */
    uint32_t class_number, turn;
    bool is_in_base;
} Entry;

typedef struct Packing {
    TrpProject *project;
    TrpRegistry *registry;
    const char *folder;
    bool has_base; /* then the project is not open, and nothing has reported its files' problems */
    TrpMap base_files; /* the last at each path, by the path's hash */
    TRP_ARRAY(Entry) entries;
    TrpBuffer contents;
} Packing;

static bool read_definition(const Packing *packing, const TrpDocument *document, TrpArena *arena,
                            TrpDefined *defined, TrpPackedKind *kind) {
    const TrpElement *root = trp_document_root(document);
    TrpDefinition *definition = &defined->definition;
    if (root->kind == TRP_XML_PROJECT || root->kind == TRP_XML_TAGS) {
        *kind = root->kind == TRP_XML_TAGS ? TRP_PACKED_TAGS : TRP_PACKED_SETTINGS;
        definition->name = "";
        definition->values.count = 1;
        return (definition->values.items = trp_settings_read(document, arena)) != NULL;
    }
    bool is_scene = root->kind == TRP_XML_SCENE;
    if (!(is_scene || trp_require_attribute(document, root, "name")) ||
        !trp_definition_read(packing->registry, document, arena, defined)) {
        return false;
    }
    *kind = is_scene ? TRP_PACKED_SCENE : trp_packed_kind_of(definition);
    bool ran_out = false;
    TrpLog log = packing->has_base ? packing->registry->log : trp_quiet_log(&ran_out);
    bool sound = trp_problems_report(defined->member_problems, &log);
    sound &= trp_problems_report(defined->tree_problems, &log);
    return trp_problems_report(defined->graph_problems, &log) && sound;
}

/* A graph finds a static function by its name alone, so its class must be there from the start. */
static void note_class(const TrpClass *cls, Entry *entry) {
    entry->class_number = cls->number;
    TRP_EACH_ITEM (function, cls->functions) {
        entry->file.kind = (*function)->is_static ? TRP_PACKED_CLASS : entry->file.kind;
    }
}

static bool is_in_base(const Packing *packing, const Entry *entry) {
    const TrpPackedFile *file =
        trp_map_pointer(&packing->base_files, trp_text_key(entry->file.path));
    return file && file->kind != TRP_PACKED_SETTINGS && file->size == entry->file.size &&
           memcmp(file->contents, packing->contents.data + entry->offset, file->size) == 0;
}

static bool add_entry(Packing *packing, const char *file, TrpPackedKind kind,
                      const TrpDefinition *definition) {
    TrpRegistry *registry = packing->registry;
    TrpProject in_folder = {.registry = registry, packing->project->options, packing->folder};
    Entry entry = {{trp_project_path_of(&in_folder, file), trp_intern(registry, definition->name),
                    trp_intern(registry, definition->was ? definition->was : ""), .kind = kind},
                   packing->contents.length,
                   .turn = packing->entries.count};
    if (!entry.file.path || !entry.file.name || !entry.file.was) {
        return false;
    }
    trp_pack_write_contents(&packing->contents, kind, definition);
    if (packing->contents.length > TRP_MAX_FILE_SIZE) {
        return true; /* the whole is refused */
    }
    entry.file.size = (uint32_t)(packing->contents.length - entry.offset);
    bool is_class = kind == TRP_PACKED_PREFAB || kind == TRP_PACKED_CLASS;
    const TrpClass *cls =
        is_class && !packing->has_base ? trp_class_find(registry, definition->name) : NULL;
    if (cls) {
        note_class(cls, &entry);
    }
    entry.is_in_base = !packing->contents.failed && is_in_base(packing, &entry);
    return (!packing->contents.failed &&
            trp_list_push(&registry->allocator, &packing->entries, entry)) ||
           trp_out_of_memory(&registry->log);
}

/* `root` is the one that the file must have. */
static bool add_file(Packing *packing, const char *path, TrpElementKind root) {
    TrpDocument *document = trp_document_load(path, &packing->project->options);
    TrpArena arena = {.allocator = packing->registry->allocator};
    TrpDefined defined = {0};
    TrpPackedKind kind;
    bool done = document && trp_expect_root(document, root) &&
                read_definition(packing, document, &arena, &defined, &kind) &&
                add_entry(packing, path, kind, &defined.definition);
    trp_arena_free(&arena);
    trp_document_free(document);
    return done;
}

static bool add_files(Packing *packing, const char *path) {
    const TrpFileOptions *options = &packing->project->options;
    TrpProjectInfo info;
    TrpBuffer paths = {.allocator = options->allocator};
    bool listed =
        trp_project_find(path, options, &info) && trp_project_list(&info, options, &paths);
    packing->folder = info.folder.data;
    bool done =
        listed && (info.file.length
                       ? add_file(packing, info.file.data, TRP_XML_PROJECT)
                       : paths.length || trp_error(&options->log, TRP_READ_FAILED,
                                                   ((TrpLocation){.file = path}),
                                                   "there is nothing to pack: no troupe.xml here "
                                                   "or above, and no project's file here"));
    for (size_t at = 0; listed && at < paths.length; at += strlen(paths.data + at) + 1) {
        done &= add_file(packing, paths.data + at, trp_kind_by_extension(paths.data + at));
    }
    trp_buffer_free(&paths);
    trp_project_info_free(&info);
    return done;
}

/* A scene at a former path of one of the patch's own stays in, or that one would replace it. */
static bool leave_out_base(Packing *packing) {
    const TrpAllocator *allocator = &packing->registry->allocator;
    TrpBuffer path = {.allocator = *allocator};
    TrpMap former_paths = {0};
    bool done = true;
    TRP_EACH_ITEM (entry, packing->entries) {
        const char *was = entry->file.kind == TRP_PACKED_SCENE ? entry->file.was : NULL;
        while (done && trp_take_scene_path(&was, &path)) {
            done = trp_map_add(allocator, &former_paths, trp_text_key(path.data)) != NULL;
        }
    }
    uint32_t kept = 0;
    TRP_EACH_ITEM (entry, packing->entries) {
        if (!entry->is_in_base || trp_map_find(&former_paths, trp_text_key(entry->file.path))) {
            packing->entries.items[kept++] = *entry;
        }
    }
    packing->entries.count = kept;
    done &= !path.failed;
    trp_buffer_free(&path);
    trp_map_free(allocator, &former_paths);
    return done || trp_out_of_memory(&packing->registry->log);
}

/* Classes go last, in the order of their numbers. */
static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->class_number != b->class_number ? (a->class_number > b->class_number ? 1 : -1)
                                              : (a->turn > b->turn) - (a->turn < b->turn);
}

static bool write_pack(Packing *packing, TrpBuffer *pack) {
    TrpRegistry *registry = packing->registry;
    uint32_t count = packing->entries.count;
    TrpPackedFile *files = trp_allocate(&registry->allocator, count, sizeof *files);
    if (!files) {
        return trp_out_of_memory(&registry->log);
    }
    if (count) {
        qsort(packing->entries.items, count, sizeof(Entry), compare_entries);
    }
    for (uint32_t i = 0; i < count; i++) {
        files[i] = packing->entries.items[i].file;
        files[i].contents = packing->contents.data + packing->entries.items[i].offset;
    }
    size_t start = pack->length;
    trp_pack_write(pack, packing->has_base ? 0 : TRP_PACK_STANDS_ALONE, files, count);
    trp_free(&registry->allocator, files, count, sizeof *files);
    if (packing->contents.length > TRP_MAX_FILE_SIZE || pack->length - start > TRP_MAX_FILE_SIZE) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                         "the pack would be past the limit of %d MiB; put some scenes in another",
                         TRP_MAX_FILE_SIZE >> 20);
    }
    return !pack->failed || trp_out_of_memory(&registry->log);
}

static bool index_base(Packing *packing) {
    TrpRegistry *registry = packing->registry;
    TRP_EACH_ITEM (file, registry->packs->files) {
        if (!trp_map_set_pointer(&registry->allocator, &packing->base_files,
                                 trp_text_key(file->path), file)) {
            return trp_out_of_memory(&registry->log);
        }
    }
    return true;
}

bool trp_project_pack(TrpRegistry *registry, const char *path, const TrpLoader *loader,
                      TrpBuffer *pack) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, path) ||
        !trp_check_given(&registry->log, pack) || !trp_project_ensure(registry)) {
        return false;
    }
    Packing packing = {trp_project_of(registry), registry,
                       .has_base = registry->packs && registry->packs->buffers.count,
                       .contents.allocator = registry->allocator};
    size_t start = pack->length;
    if (packing.has_base && loader) {
        packing.project->options.loader = *loader;
    }
    bool done =
        (packing.has_base ? index_base(&packing)
                          : (packing.project->folder || trp_project_open(registry, path, loader)) &&
                                trp_project_check(registry, NULL)) &&
        add_files(&packing, path) && leave_out_base(&packing) && write_pack(&packing, pack);
    if (done && packing.has_base) {
        TrpPack made = {path, pack->data + start, .size = pack->length - start};
        done = trp_packs_open(registry, &made, 1) && trp_packs_check(registry);
    }
    trp_buffer_truncate(pack, done ? pack->length : start);
    trp_map_free(&registry->allocator, &packing.base_files);
    trp_list_free(&registry->allocator, &packing.entries);
    trp_buffer_free(&packing.contents);
    return done;
}
