/* Finding the .tiled-project that a map belongs to. A map does not name it. */
#include "import/paths.h"
#include "import/tiled/map.h"
#include "xml/tree.h"

typedef struct Search {
    Importer *importer;
    SourceNode map;
    TrpFileOptions quiet; /* a folder that cannot be listed holds no project */
    const char *map_path; /* resolved */
    const char *folder;   /* that is being listed */
    TRP_ARRAY(const char *) files;
} Search;

static void pass_on_lack_of_memory(void *user, const TrpDiagnostic *diagnostic) {
    importer_memory(user, diagnostic->code != TRP_OUT_OF_MEMORY);
}

static const char *joined(Importer *importer, const char *folder, const char *path) {
    trp_buffer_truncate(&importer->text, 0);
    trp_path_join(&importer->text, folder, path);
    return trp_importer_keep(importer, importer_text(importer, &importer->text));
}

static const char *folder_of(Importer *importer, const char *path) {
    trp_buffer_truncate(&importer->text, 0);
    trp_path_folder(&importer->text, path);
    return trp_importer_keep(importer, importer_text(importer, &importer->text));
}

static bool note_entry(void *user, const char *name, bool is_folder) {
    Search *search = user;
    Importer *importer = search->importer;
    if (!is_folder && *name != '.' && trp_path_has_extension(name, ".tiled-project")) {
        const char *path = joined(importer, search->folder, name);
        importer_memory(importer, trp_list_push(&importer->lasting, &search->files, path));
    }
    return importer_ok(importer);
}

static void list_folder(Search *search, const char *folder) {
    search->folder = folder;
    trp_folder_list(folder, note_entry, search, &search->quiet);
}

/* Whether one of the folders that the project lists holds the map. A project that is only being
 * looked at may be damaged without harm. */
static bool claims_map(Search *search, const char *path) {
    Importer *importer = search->importer;
    TrpBuffer bytes = importer_buffer(importer);
    TrpDocument *project = trp_path_kind(path, &search->quiet) == TRP_PATH_FILE &&
                                   trp_file_read(path, &bytes, &search->quiet) && bytes.length
                               ? trp_tiled_read_json(path, &bytes, "project", &search->quiet)
                               : NULL;
    bool claims = false;
    SOURCE_EACH(importer, folder,
                ((SourceNode){NULL, project ? trp_document_root(project) : NULL})) {
        const char *listed = source_is(folder, "folder") ? source_get(folder, "value") : NULL;
        const char *inside =
            listed ? joined(importer, joined(importer, folder_of(importer, path), listed), "file")
                   : NULL;
        bool is_outside = true;
        claims |= inside &&
                  trp_import_find_whether_outside(search->map_path, inside, &search->quiet,
                                                  &is_outside) &&
                  !is_outside;
    }
    trp_document_free(project);
    trp_buffer_free(&bytes);
    return claims;
}

/* Among the files that were listed. `any` allows one that does not list the map's folder. */
static const char *choose(Search *search, bool any) {
    if (any && search->files.count == 1) {
        return search->files.items[0];
    }
    const char *first = NULL, *second = NULL;
    TRP_EACH_ITEM (path, search->files) {
        if (!second && claims_map(search, *path)) {
            *(first ? &second : &first) = *path;
        }
    }
    if (!first && any && search->files.count) {
        first = search->files.items[0];
        second = search->files.items[1];
    }
    if (second) {
        importer_report(search->importer, TRP_WARNING, TRP_BAD_IMPORT, search->map,
                        "this map could belong to '%s' or to '%s', and takes its defaults from the "
                        "first; list its folder in only one of them",
                        first, second);
    }
    return first;
}

static const char *find_above(Search *search) {
    const char *found = NULL, *below = search->map_path, *folder;
    while (!found && importer_ok(search->importer) &&
           strcmp(folder = folder_of(search->importer, below), below) != 0 &&
           strcmp(trp_path_name(below), "..") != 0) {
        list_folder(search, folder);
        found = choose(search, true);
        below = folder;
    }
    return found;
}

/* A project may also have a folder of its own, next to those that it lists. */
static const char *find_next_door(Search *search) {
    static const char *const names[] = {"project", "projects", "tiled"};
    Importer *importer = search->importer;
    const char *around = folder_of(importer, folder_of(importer, search->map_path));
    for (size_t i = 0; i < TRP_COUNT(names) && importer_ok(importer); i++) {
        list_folder(search, joined(importer, around, names[i]));
    }
    return choose(search, false);
}

/* "" if there is none. */
static const char *find_path(Search *search) {
    Importer *importer = search->importer;
    TrpMap *known = &importer->map->projects.by_folder;
    uint64_t folder = trp_pointer_key(folder_of(importer, search->map_path));
    const char *path = trp_map_pointer(known, folder);
    path = path ? path : find_above(search);
    path = path ? path : find_next_door(search);
    path = path ? path : "";
    importer_memory(importer, trp_map_set_pointer(&importer->lasting, known, folder, (void *)path));
    return path;
}

void trp_tiled_find_project(Importer *importer, SourceNode map) {
    Search search = {importer, map, .quiet = importer->options->files};
    search.quiet.log = (TrpLog){pass_on_lack_of_memory, importer};
    TrpBuffer real = importer_buffer(importer);
    const char *path = "";
    if (trp_path_kind(map.file->document->path, &search.quiet) == TRP_PATH_FILE &&
        trp_path_resolve(&real, map.file->document->path, &search.quiet)) {
        search.map_path = real.data;
        path = find_path(&search);
    }
    trp_tiled_read_types(importer, *path ? trp_tiled_open_path(importer, map, path, "project")
                                         : (SourceNode){0});
    trp_buffer_free(&real);
}
