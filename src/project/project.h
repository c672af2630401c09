/* The inside of a project: the files that a registry's prefabs come from. */
#ifndef TRP_PROJECT_PROJECT_H
#define TRP_PROJECT_PROJECT_H

#include "bake/scenes.h"
#include "prefab/prefab.h"

#include <troupe/project.h>

/* A prefab's or an interface's class has its file as its `source`. */
typedef struct TrpProjectFile {
    const char *path;      /* interned */
    TrpDocument *document; /* NULL for a scene */
    TrpClass *cls;
    TrpDefined *defined;
    const TrpElement **elements; /* by item of its definition's tree */
    bool is_on_disk;
    bool is_left_over; /* a reload found its class or type in no file */
} TrpProjectFile;

typedef TRP_ARRAY(TrpProjectFile *) TrpProjectFiles;

/* A registry has at most one, and frees it. */
typedef struct TrpProject {
    TrpSceneSource scenes;
    TrpRegistry *registry;
    TrpFileOptions options;
    const char *folder; /* as it was given; NULL unless one was opened */
    TrpProjectFiles files;
    bool is_checking_scenes; /* so the prefabs that failed have been reported */
} TrpProject;

/* NULL if the registry has none. */
TRP_INLINE TrpProject *trp_project_of(const TrpRegistry *registry) {
    return trp_observe(registry->baker.user);
}

/* Makes it, empty, if need be. NULL with an error. */
TrpProject *trp_project_ensure(TrpRegistry *registry);
TrpDocument *trp_source_parse(const TrpProject *project, TrpSource source);
/* False, with an error, unless it is a prefab, an interface, a type or tags: on disk, the one that
 * its extension says. */
bool trp_check_declaring_root(const TrpDocument *document, bool is_on_disk);
bool trp_is_same_file(const TrpProject *project, const char *a, const char *b);
/* The project's file at that path, however it is spelt, or NULL. */
TrpProjectFile *trp_project_file(const TrpProject *project, const char *path);
/* Appends the path of each of the project's files, each with a zero byte after it. */
bool trp_project_list(const TrpProjectInfo *info, const TrpFileOptions *options, TrpBuffer *paths);
/* Declares the files from `first` on, whose documents are loaded. Their classes join those in
 * `classes`, as one set. `settings` may be NULL. After a failure the caller rolls back. */
bool trp_project_declare(TrpProject *project, uint32_t first, const TrpDocument *settings,
                         TrpDefinedList *classes);
/* The root of troupe.xml or of a file of tags, which borrows from it. NULL with an error. */
TrpLiteral *trp_settings_read(const TrpDocument *document, TrpArena *arena);
/* Reads the children of troupe.xml's root, once the project's tags are declared. */
bool trp_settings_declare(TrpRegistry *registry, const TrpDocument *settings);
/* Compiles the graphs in a version of the class's document that declares the same members. */
bool trp_prefab_compile_document(TrpClass *cls, const TrpDocument *document);
/* Frees a prefab's bake, which no world may be using. Bakes that nest it keep their copies. */
void trp_project_file_unbake(const TrpProjectFile *file);
/* After that, gives it a version of its document that declares the same members. The caller keeps
 * the first version for as long as the class, which borrows from it. */
bool trp_project_file_redefine(TrpRegistry *registry, TrpProjectFile *file, TrpDocument *document);
/* The element that declares the node in a prefab's file. NULL if it comes from anywhere else. */
const TrpElement *trp_node_element(const TrpRegistry *registry, const TrpBakedNode *node);

/* Makes the project's folder one of the registry's sources of scenes. */
void trp_project_offer_scenes(TrpProject *project);
/* The path of a file that exists, from the project's folder. It is interned. NULL with an error. */
const char *trp_project_path_of(const TrpProject *project, const char *file);

/* Bakes every prefab, going on after errors. */
bool trp_project_bake_all(TrpProject *project);
/* Takes over the document, even on failure. The caller holds the outcome. */
TrpBaked *trp_project_bake_scene(TrpProject *project, TrpDocument *document);
/* The same for the next version of a scene. */
TrpBaked *trp_project_bake_successor(const TrpBaked *former, TrpDocument *document);
/* Gives the scene the document that it was baked from, or frees that if `baked` is NULL. */
TrpBaked *trp_scene_keep_document(TrpBaked *baked, TrpDocument *document);
TrpBaked *trp_project_bake_scene_file(TrpProject *project, const char *path);
/* For trp_project_check: `baked` is the prefab or the scene in `document`. */
bool trp_check_baked(const TrpBaked *baked, const TrpDocument *document);

#endif
