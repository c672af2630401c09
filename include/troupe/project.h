/* Projects, prefabs and scenes in files: declaring them, loading them and writing them back.
 *
 * Each call succeeds whole or changes nothing. What is merely unknown draws a warning, and is kept
 * to be written back. */
#ifndef TROUPE_PROJECT_H
#define TROUPE_PROJECT_H

#include <troupe/definition.h>
#include <troupe/document.h>
#include <troupe/scenes.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* ---- Projects ---- */

/* What is known of a project before any class is registered. The paths are ready to open. */
typedef struct TrpProjectInfo {
    TrpBuffer folder;
    TrpBuffer file;   /* its troupe.xml; empty if it has none */
    TrpBuffer start;  /* the scene to play; empty if it names none */
    TrpBuffer module; /* without the platform's suffix; empty if it names none */
} TrpProjectInfo;

/* `path` is a file or a folder. Its project is the nearest folder upward that holds troupe.xml or,
 * failing that, the files in its own folder. Free `info` whether or not this succeeds. */
TRP_API bool trp_project_find(const char *path, const TrpFileOptions *options,
                              TrpProjectInfo *info);
TRP_API void trp_project_info_free(TrpProjectInfo *info);

/* The root that a file with this name has: TRP_XML_PREFAB, TRP_XML_SCENE, TRP_XML_INTERFACE or
 * TRP_XML_TAGS. TRP_XML_OTHER for a file that is not one of a project's. */
TRP_API TrpElementKind trp_kind_by_extension(const char *path);

/* Declares the tags, interfaces and prefabs of `path`'s project. Register the game's C classes
 * first. A prefab's contents are baked at its first spawn. `loader` may be NULL; it is kept, and
 * scenes are read through it too. */
TRP_API bool trp_project_open(TrpRegistry *registry, const char *path, const TrpLoader *loader);

/* Declares tags, interfaces and prefabs from memory, as one set. They may use what is declared
 * already. */
TRP_API bool trp_project_add(TrpRegistry *registry, const TrpSource *sources, size_t count);

/* The project's files as they were found, in order; NULL past the last. */
TRP_API const char *trp_project_file_at(const TrpRegistry *registry, size_t index);
/* The prefab or interface that a file of the project declares, or NULL. */
TRP_API const TrpClass *trp_project_class_in(const TrpRegistry *registry, const char *path);

/* Bakes one file or, if `path` is NULL, all of the project's, so that every problem is reported.
 * False if there was an error. */
TRP_API bool trp_project_check(TrpRegistry *registry, const char *path);

/* Checks `path`'s project and appends it, as a pack: see troupe/pack.h. It fails, appending
 * nothing, on whatever trp_project_check calls an error. The project is opened unless it is open
 * already.
 *
 * If the registry has packs open, this makes a patch or a mod for those: the files that they hold
 * already are left out, and the new pack is opened on top of them and checked there. */
TRP_API bool trp_project_pack(TrpRegistry *registry, const char *path, const TrpLoader *loader,
                              TrpBuffer *pack);

/* Declares one .tags document into any dictionary. It reports every bad row and declares the
 * others. After the last file, call trp_tag_check_redirects. */
TRP_API bool trp_tag_file_declare(TrpTagDictionary *dictionary, const TrpDocument *document);

/* ---- Scenes ---- */

/* As trp_scene_open, for a file anywhere, or for text. */
TRP_API TrpScene *trp_scene_load(TrpWorld *world, const char *path);
TRP_API TrpScene *trp_scene_load_source(TrpWorld *world, TrpSource source);

/* The scene as it is now. If it was loaded, this is its file with only what has changed since
 * edited. Free it with trp_document_free. */
TRP_API TrpDocument *trp_scene_document(const TrpScene *scene);
/* Writes that document, replacing the file whole or not at all. */
TRP_API bool trp_scene_save(const TrpScene *scene, const char *path);

/* The same for a prefab that extends the object's class and is as the object is now. */
#define trp_prefab_document(object, name) trp_prefab_document_(TRP_OBJECT_(object), name)
#define trp_prefab_save(object, name, path) trp_prefab_save_(TRP_OBJECT_(object), name, path)

TRP_API TrpDocument *trp_prefab_document_(const TrpObject *object, const char *name);
TRP_API bool trp_prefab_save_(const TrpObject *object, const char *name, const char *path);

/* ==== What the calls above are made of ==== */

/* These let the functions of the same names take a subclass or a reference. */
#define trp_scene_document(scene) trp_scene_document(TRP_UP_(TrpScene, scene))
#define trp_scene_save(scene, ...) trp_scene_save(TRP_UP_(TrpScene, scene), __VA_ARGS__)

TRP_END_C

#endif
