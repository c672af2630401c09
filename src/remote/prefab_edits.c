/* Following edits to prefabs at the cost of what they reach: the prefab, those that extend or nest
 * it, and their instances in scenes. */
#include "remote/catalog.h"

#include "remote/declarations.h"
#include "remote/problems.h"
#include "remote/splice/scene_index.h"
#include "remote/text.h"

/* The registry keeps what it has made of every version, until it is opened again. */
enum { MOST_REREAD_BYTES = 8 << 20 };

typedef struct Edited {
    TrpEditorFile *file;
    TrpProjectFile *prefab; /* NULL for a new one */
    TrpDocument *document;  /* NULL for one that is gone, or once it has been handed on */
    TrpLikeness likeness;
} Edited;

typedef struct Following {
    TrpEditor *editor;
    TrpCatalog *catalog;
    TRP_ARRAY(Edited) edited;
    TrpMap changed;       /* the classes whose own trees or members have, by number */
    TrpMap affected;      /* those whose bakes hold any of these */
    TrpLikeness likeness; /* the least of all */
} Following;

/* Among the catalog's problems from `first` up to `end`. */
static bool has_problem(const TrpCatalog *catalog, const char *path, size_t first, size_t end) {
    bool found = false;
    for (size_t i = first; i < end && !found; i++) {
        found =
            trp_text_is(trp_json_member(json_array_get(catalog->problems, i), "file", NULL), path);
    }
    return found;
}

/* A file that has been waiting for a class of that name has a warning that says so. */
static bool may_await(const json_t *problems, const char *name) {
    bool may = json_array_size(problems) >= TRP_MOST_WARNINGS;
    for (size_t i = 0; i < json_array_size(problems) && !may; i++) {
        may =
            trp_text_contains(trp_json_member(json_array_get(problems, i), "message", NULL), name);
    }
    return may;
}

static bool can_add(const TrpEditor *editor, const Edited *edited) {
    const TrpElement *root = trp_document_root(edited->document);
    const char *name = trp_element_get(root, "name");
    bool can = name && !trp_element_get(root, "was") &&
               !may_await(editor->catalog.problems, name) &&
               !trp_class_find(editor->catalog.registry, name) &&
               !trp_project_class_in(editor->catalog.registry, edited->file->path);
    TRP_EACH_ITEM (file, editor->files) {
        can = can && !(*file)->is_left_out && !may_await((*file)->problems, name);
    }
    return can;
}

static bool may_name(TrpEditor *editor, TrpEditorFile *file, const char *name) {
    if (file->is_left_out || may_await(file->problems, name)) {
        return true;
    }
    if (file->kind != TRP_XML_SCENE) {
        const TrpBuffer *text = trp_file_text(editor, file);
        return !text || strstr(trp_buffer_text(text), name);
    }
    const TrpSceneIndex *index = file->problems ? trp_scene_index(editor, file) : NULL;
    return file->problems && (!index || trp_scene_may_name_class(index, name));
}

/* Only one that joined the open registry, as a bare tree, and that nothing names any more. */
static bool can_withdraw(TrpEditor *editor, const TrpProjectFile *prefab) {
    const TrpDefinition *definition = &prefab->defined->definition;
    const char *name = prefab->cls->name;
    bool can = !prefab->is_on_disk && !definition->variables.count &&
               !definition->functions.count && !definition->features.count &&
               !definition->graphs.count && !may_await(editor->catalog.problems, name);
    TRP_EACH_ITEM (file, editor->files) {
        can = can && !((*file)->draft && may_name(editor, *file, name));
    }
    return can;
}

/* A problem that is not worked out again would keep its old line. */
static TrpLikeness compare(const Following *following, const Edited *edited) {
    const TrpCatalog *catalog = following->catalog;
    const char *path = edited->file->path;
    if (!edited->prefab) {
        return can_add(following->editor, edited) ? TRP_SAME_MEMBERS : TRP_UNLIKE;
    }
    TrpLikeness most = catalog->reread_bytes > MOST_REREAD_BYTES ||
                               has_problem(catalog, path, 0, catalog->declaring_problems)
                           ? TRP_SAME_CLASS
                       : has_problem(catalog, path, catalog->declaring_problems,
                                     json_array_size(catalog->problems))
                           ? TRP_SAME_MEMBERS
                           : TRP_SAME_OBJECTS;
    TrpLikeness likeness = trp_prefabs_compare(edited->prefab->document, edited->document);
    return likeness < most ? likeness : most;
}

static bool read_removed(Following *following, TrpEditorFile *file) {
    TrpEditor *editor = following->editor;
    const TrpClass *cls = trp_project_class_in(following->catalog->registry, file->path);
    if (following->likeness > TRP_SAME_MEMBERS) {
        following->likeness = TRP_SAME_MEMBERS;
    }
    return trp_class_is_prefab(cls) && !file->is_left_out && can_withdraw(editor, cls->source) &&
           trp_map_add(&editor->io.allocator, &following->changed, cls->number) &&
           trp_list_push(&editor->io.allocator, &following->edited,
                         ((Edited){file, cls->source, NULL, TRP_SAME_MEMBERS}));
}

static bool read_edited(Following *following, TrpEditorFile *file) {
    TrpEditor *editor = following->editor;
    Edited *edited = trp_list_add(&editor->io.allocator, &following->edited);
    if (!edited || file->is_left_out || !(edited->document = trp_file_parse(editor, file))) {
        return false;
    }
    const TrpElement *root = trp_document_root(edited->document);
    const TrpClass *cls =
        trp_class_find(following->catalog->registry, trp_element_get(root, "name"));
    edited->file = file;
    edited->prefab = cls && trp_text_is(trp_class_path(cls), file->path) ? cls->source : NULL;
    edited->likeness = root->kind == TRP_XML_PREFAB ? compare(following, edited) : TRP_UNLIKE;
    following->likeness =
        edited->likeness < following->likeness ? edited->likeness : following->likeness;
    following->catalog->reread_bytes += trp_file_text(editor, file)->length;
    return edited->likeness != TRP_UNLIKE &&
           (!edited->prefab || edited->likeness == TRP_SAME_OBJECTS ||
            trp_map_add(&editor->io.allocator, &following->changed, cls->number));
}

/* ---- What is affected ---- */

static bool holds_changed(const Following *following, const TrpClass *cls) {
    const TrpClass *last = NULL;
    bool holds = !cls->baked;
    for (uint32_t node = 0; !holds && node < cls->baked->nodes.count; node++) {
        const TrpClass *own = cls->baked->nodes.items[node].cls;
        for (const TrpClass *base = own; own != last && base->defined; base = base->parent) {
            holds |= trp_map_find(&following->changed, base->number) != NULL;
        }
        last = own;
    }
    return holds;
}

static bool find_affected(Following *following) {
    bool done = true;
    TRP_EACH_ITEM (file, trp_project_of(following->catalog->registry)->files) {
        const TrpClass *cls = (*file)->cls;
        done = done &&
               (!trp_class_is_prefab(cls) || !holds_changed(following, cls) ||
                trp_map_add(&following->editor->io.allocator, &following->affected, cls->number));
    }
    return done;
}

/* A scene that has errors may be mended by anything. */
static bool tell_scene(const Following *following, TrpEditorFile *scene) {
    TrpEditor *editor = following->editor;
    const TrpSceneIndex *index =
        trp_first_error(scene->problems, NULL) ? NULL : trp_scene_index(editor, scene);
    if (!index) {
        trp_catalog_outdate(editor, scene);
        return true;
    }
    TRP_EACH_ITEM (name, index->classes) {
        const TrpClass *cls = trp_class_find(following->catalog->registry, *name);
        if (!cls || !trp_map_find(&following->affected, cls->number)) {
            continue;
        }
        TRP_EACH_MENTION(each, index, TRP_INSTANTIATES, *name) {
            TrpSubject instance = {trp_element_get(each->element, "id"), true};
            if (!trp_list_push(&editor->io.allocator, &scene->changed, instance)) {
                return false;
            }
        }
    }
    return true;
}

static bool tell_scenes(const Following *following) {
    bool done = true;
    TRP_EACH_ITEM (file, following->editor->files) {
        done = done && ((*file)->kind != TRP_XML_SCENE || !(*file)->problems ||
                        tell_scene(following, *file));
    }
    return done;
}

/* ---- Taking the edits in ---- */

/* A prefab with problems is baked again too, which reports those again. */
static bool drop_bakes(const Following *following) {
    TrpCatalog *catalog = following->catalog;
    json_t *by_file = trp_problems_by(catalog->problems, "file");
    TRP_EACH_ITEM (each, trp_project_of(catalog->registry)->files) {
        TrpClass *cls = (*each)->cls;
        if (trp_class_is_prefab(cls) && (trp_map_find(&following->affected, cls->number) ||
                                         json_object_get(by_file, (*each)->path))) {
            TrpEditorFile *file = trp_file_entry(following->editor, (*each)->path);
            trp_file_close(file);
            json_decref(file->problems);
            file->problems = NULL;
            trp_project_file_unbake(*each);
        }
    }
    json_decref(by_file);
    for (size_t count;
         (count = json_array_size(catalog->problems)) > catalog->declaring_problems;) {
        json_array_remove(catalog->problems, count - 1);
    }
    return by_file != NULL;
}

/* A scene has objects of the class until it is next spliced, so its documents are kept. */
static bool withdraw(const Following *following, const Edited *edited) {
    TrpCatalog *catalog = following->catalog;
    TrpProjectFiles *files = &trp_project_of(catalog->registry)->files;
    if (!trp_list_reserve(&following->editor->io.allocator, &catalog->withdrawn,
                          catalog->withdrawn.count + 2u)) {
        return false;
    }
    catalog->withdrawn.items[catalog->withdrawn.count++] = edited->prefab->document;
    catalog->withdrawn.items[catalog->withdrawn.count++] = edited->file->declared;
    trp_document_free(edited->file->rewired);
    edited->file->declared = edited->file->rewired = NULL;
    uint32_t kept = 0;
    TRP_EACH_ITEM (file, *files) {
        files->items[kept] = *file;
        kept += *file != edited->prefab;
    }
    files->count = kept;
    trp_registry_withdraw(catalog->registry, edited->prefab->cls);
    return true;
}

/* A class borrows from the document that declared it, so the file keeps that one. */
static bool take_in(const Following *following, Edited *edited) {
    TrpEditorFile *file = edited->file;
    TrpRegistry *registry = following->catalog->registry;
    if (!file->draft) {
        return withdraw(following, edited);
    }
    if (!edited->prefab) {
        const TrpBuffer *text = trp_file_text(following->editor, file);
        return trp_project_add(
            registry, &(TrpSource){.path = file->path, .bytes = text->data, .length = text->length},
            1);
    }
    TrpDocument *document = edited->document, *former = edited->prefab->document;
    edited->document = NULL;
    trp_document_free(file->rewired);
    file->rewired = edited->likeness == TRP_SAME_OBJECTS ? document : NULL;
    if (file->rewired) {
        return true;
    }
    trp_document_free(file->declared ? former : NULL);
    file->declared = file->declared ? file->declared : former;
    return trp_project_file_redefine(registry, edited->prefab, document);
}

static bool follow(Following *following) {
    TrpEditor *editor = following->editor;
    bool done = true;
    TRP_EACH_ITEM (file, editor->files) {
        done = done && (!(*file)->is_edited ||
                        ((*file)->draft ? read_edited : read_removed)(following, *file));
        (*file)->is_edited = false;
    }
    bool bakes = following->likeness < TRP_SAME_OBJECTS;
    done = done && (!bakes || (find_affected(following) && tell_scenes(following)));
    if (done && following->likeness == TRP_SAME_CLASS) {
        trp_catalog_reopen(editor);
        return true;
    }
    done = done && (!bakes || drop_bakes(following));
    json_array_clear(editor->sink);
    TRP_EACH_ITEM (edited, following->edited) {
        done = done && take_in(following, edited) && !json_array_size(editor->sink);
    }
    if (done && bakes) {
        trp_catalog_check_prefabs(editor);
    }
    return done;
}

bool trp_prefab_edits_follow(TrpEditor *editor) {
    const TrpAllocator *allocator = &editor->io.allocator;
    Following following = {editor, &editor->catalog, .likeness = TRP_SAME_OBJECTS};
    json_t *outer = editor->sink;
    editor->sink = json_array();
    bool done = editor->sink && editor->catalog.registry && follow(&following);
    json_decref(editor->sink);
    editor->sink = outer;
    TRP_EACH_ITEM (edited, following.edited) {
        trp_document_free(edited->document);
    }
    trp_list_free(allocator, &following.edited);
    trp_map_free(allocator, &following.changed);
    trp_map_free(allocator, &following.affected);
    return done;
}
