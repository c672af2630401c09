/* The inside of the editor.
 *
 * Each file has one document, which edits change in place (history.c). Its text is those edits
 * merged into what was read (text_merge.c). A registry is opened on these texts, and scenes are
 * baked from their documents (catalog.c). A prefab or scene is looked at through a world of its own
 * that never runs (stage.c). The last three follow most edits piece by piece (prefab_edits.c,
 * splice/). After any other they are dropped, and made again when they are wanted. A prefab's
 * graphs are compiled apart, and only to learn their problems. */
#ifndef TRP_REMOTE_WORKSPACE_H
#define TRP_REMOTE_WORKSPACE_H

#include "project/project.h"

#include <jansson.h>
#include <troupe/editor.h>

/* A file as it was read once, and the edits made to that. */
typedef struct TrpDraftFile {
    TrpBuffer basis;                 /* empty for a file that the editor created */
    TrpDocument *document;           /* parsed from `basis` when it is first wanted */
    uint64_t disk_hash;              /* of what it last read or wrote; 0 for nothing */
    uint64_t version, saved_version; /* 0 stands for `basis` */
    TrpBuffer text;
    uint64_t text_version;
    bool is_in_history;
    bool is_stamp_checked, has_stamp; /* whether `basis` is just as an import wrote it */
    struct TrpElementLog *log;        /* for the journal; NULL until its document is edited */
    struct TrpDraftFile *earlier;
} TrpDraftFile;

/* The `saved_version` of a draft none of whose versions is on disk. */
#define TRP_NEVER_SAVED UINT64_MAX

/* What the journal last recorded of a file. Zeroed, it holds nothing of it. */
typedef struct TrpJournalMark {
    const char *path;
    const TrpDraftFile *draft;
    uint64_t version, disk_hash;
} TrpJournalMark;

/* An object of a scene, with the parts that its class brings, that an edit has changed. */
typedef struct TrpSubject {
    const char *id; /* from the scene's document; it ends at any slash, and is "." for the root */
    bool is_placed; /* it or a part may have come, gone or moved; else only values have changed */
} TrpSubject;

typedef struct TrpEditorFile {
    const char *path;       /* from the project's folder */
    const char *moved_from; /* its path before it last moved on disk, or NULL */
    TrpElementKind kind;
    TrpDraftFile *draft;            /* NULL while there is no such file */
    TrpDraftFile *all_drafts;       /* the history may bring back any of them */
    uint64_t disk_stamp, disk_hash; /* 0 if it is not on disk */
    uint64_t removed_hash; /* with no draft: of the file on disk that the next save removes */
    TrpJournalMark journaled;
    bool was_listed;
    bool leads_outside; /* through a link */

    bool is_left_out;     /* of the registry, for its errors */
    bool is_open;         /* the page has looked into it */
    json_t *problems;     /* of a scene once it was baked, or of a prefab's graphs once compiled */
    bool has_stale_lines; /* in those */
    bool has_stale_problems; /* they may be other ones by now */
    struct TrpStage *stage;

    /* Of a scene. */
    TrpBaked *baked;               /* if it is open */
    TRP_ARRAY(TrpSubject) changed; /* since its problems, its bake and its stage were up to date */
    struct TrpSceneIndex *index;

    /* Of a prefab. */
    bool is_edited;       /* since the catalog last followed it */
    TrpDocument *rewired; /* if only its graphs differ from the registry's version */
    TrpDocument
        *declared; /* the version that declared its class, if the registry has a later one */
} TrpEditorFile;

typedef TRP_ARRAY(TrpEditorFile *) TrpEditorFiles;

typedef struct TrpCatalog {
    TrpRegistry *registry;     /* NULL if the project could not be opened at all */
    json_t *problems;          /* NULL until it is built */
    size_t declaring_problems; /* so many of those come first, and the rest are from baking */
    size_t reread_bytes;       /* of the prefabs that it has followed */
    bool has_edits;            /* some file `is_edited` */
    /* A prefab whose values were edited since. Its own stage has them; what nests it has not. */
    TrpEditorFile *patched;
    TRP_ARRAY(TrpDocument *) withdrawn; /* which classes that have lost their files borrow from */
} TrpCatalog;

struct TrpEditor {
    TrpEditorOptions options;
    TrpFileOptions io; /* its log adds to `sink` */
    json_t *sink;      /* an array of problems */
    bool ran_out;      /* of memory, so what was worked out meanwhile is not to be trusted */
    TrpProjectInfo project;
    TrpBuffer folder; /* absolute, without links */
    TrpBuffer named;  /* the way from there to the path that it was started on */
    TrpNames names;
    TRP_ARRAY(TrpEditorFile *) files;
    TrpMap file_by_path; /* by the interned path */
    uint64_t next_scan;  /* in nanoseconds */
    uint64_t revision, announced_revision;
    uint64_t seed;
    TrpBuffer upload; /* the pieces so far of a file that the page is sending */
    uint64_t upload_identity;
    struct TrpUploads *uploads; /* those that can be withdrawn, or NULL */
    json_t *spare_assets;       /* see asset_files.h */
    TrpCatalog catalog;
    struct TrpHistory *history;
    struct TrpJournal *journal;
    struct TrpPlay *play;
    struct TrpViews *views;   /* NULL until a viewport asks */
    struct TrpServer *server; /* NULL until it listens */
};

#define trp_refuse(editor, code, ...) trp_error(&(editor)->io.log, code, TRP_NOWHERE, __VA_ARGS__)
#define trp_editor_ran_out(editor) trp_out_of_memory(&(editor)->io.log)

TRP_INLINE TrpBuffer trp_editor_buffer(const TrpEditor *editor) {
    return (TrpBuffer){.allocator = editor->io.allocator};
}

/* Differs from call to call and from run to run. */
TRP_INLINE uint64_t trp_editor_random(TrpEditor *editor) {
    return editor->seed = trp_hash(&editor->seed, sizeof editor->seed, 0);
}

/* ---- editor.c ---- */

/* An editor of the files as they are on disk. It has no journal, and can answer no request. */
TrpEditor *trp_editor_open(const TrpEditorOptions *options);
/* An editor that does not listen yet. */
TrpEditor *trp_editor_create(const TrpEditorOptions *options);
/* Answers one waiting request, and sends what it changed. False if there was none. */
bool trp_editor_serve(TrpEditor *editor);
/* Whether a page is connected or a request waits. */
bool trp_editor_is_in_use(const TrpEditor *editor);
/* Takes over `parameters`. */
void trp_editor_notify(TrpEditor *editor, const char *method, json_t *parameters);

/* ---- methods/import_sources.c ---- */

/* Keeps what was uploaded for good. */
void trp_uploads_forget(TrpEditor *editor);

/* ---- scan.c ---- */

/* Notices what changed on disk. A file without unsaved edits takes the change, and one that moved
 * takes its edits along. False with an error. */
bool trp_files_scan(TrpEditor *editor);

/* ---- files.c: each call reports its own failure ---- */

void trp_files_free(TrpEditor *editor);
/* Quietly NULL if there is no such file. */
TrpEditorFile *trp_file_named(const TrpEditor *editor, const char *path);
/* The same, but also a file that does not exist, or is to be removed. */
TrpEditorFile *trp_file_entry(const TrpEditor *editor, const char *path);
/* Adds the entry if need be. */
TrpEditorFile *trp_file_entry_ensure(TrpEditor *editor, const char *path);
/* Adds the full path, once each part of it that exists is known to be in the project. */
bool trp_locate(TrpEditor *editor, const char *path, bool makes_folders, TrpBuffer *full);
/* Whether the files in that folder, which need not exist, would be the project's. */
bool trp_check_folder(TrpEditor *editor, const char *folder);
/* Whether a file at that path, which need not exist, would be one of the project's. */
bool trp_check_project_path(TrpEditor *editor, const char *path);
/* Of something that exists, once its links are followed. A dangling link leads outside. */
bool trp_find_whether_outside(TrpEditor *editor, const char *full_path, bool *is_outside);
/* The one that troupe.xml names, or NULL. */
TrpEditorFile *trp_start_file(TrpEditor *editor);
/* The entry for a file that does not exist yet, and may be made. `folder` may be NULL. */
TrpEditorFile *trp_file_reserve(TrpEditor *editor, const char *folder, const char *name,
                                const char *extension);
TrpEditorFile *trp_file_reserve_path(TrpEditor *editor, const char *path);
/* Whether nothing is there, or only a file that the next save removes. */
bool trp_path_is_free(TrpEditor *editor, const char *path);
/* A draft that is not the file's current one yet: blank, or what the disk holds. */
TrpDraftFile *trp_draft_file_add(TrpEditor *editor, TrpEditorFile *file);
bool trp_draft_file_read(TrpEditor *editor, TrpEditorFile *file, TrpDraftFile **draft);
/* A draft of a text that grew from the disk's version with that hash. It takes over the text. */
TrpDraftFile *trp_draft_file_of(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *text,
                                uint64_t disk_hash);
/* Frees those that are neither the file's current one nor in the history. */
void trp_drafts_trim(TrpEditor *editor, TrpEditorFile *file);
/* Adds what the disk holds, and brings `disk_hash` up to date. */
bool trp_file_read_disk(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *bytes);
TrpDocument *trp_file_document(TrpEditor *editor, TrpEditorFile *file);
/* Whether it is as an import wrote it. Any edit would keep the next import from replacing it. */
bool trp_file_is_imported(TrpEditor *editor, const TrpEditorFile *file);
const TrpBuffer *trp_file_text(TrpEditor *editor, TrpEditorFile *file);
/* Adds that text to `copy`, which fails if the call does. */
bool trp_file_copy_text(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *copy);
/* Reads the file again, however unchanged it looks, to bring `disk_hash` up to date. */
bool trp_file_recheck(TrpEditor *editor, TrpEditorFile *file);
/* Writes each in turn or, if it has no draft, removes it from the disk. After a failure it puts
 * back what the earlier ones held. */
bool trp_files_save(TrpEditor *editor, const TrpEditorFiles *files);

/* The hash of the disk's version that the unsaved edits started from. */
TRP_INLINE uint64_t trp_file_expected_hash(const TrpEditorFile *file) {
    return file->draft ? file->draft->disk_hash : file->removed_hash;
}

TRP_INLINE bool trp_file_is_unsaved(const TrpEditorFile *file) {
    return file->draft ? file->draft->version != file->draft->saved_version
                       : file->removed_hash && file->disk_hash;
}

TRP_INLINE bool trp_file_has_conflict(const TrpEditorFile *file) {
    return trp_file_is_unsaved(file) && trp_file_expected_hash(file) != file->disk_hash;
}

/* A conflict in which the file was deleted on disk, or moved to where it was not found again. */
TRP_INLINE bool trp_file_is_missing(const TrpEditorFile *file) {
    return trp_file_has_conflict(file) && !file->disk_hash;
}

/* ---- catalog.c ---- */

/* The project's classes, for inert worlds alone. NULL with an error. */
TrpRegistry *trp_catalog_registry(TrpEditor *editor);
/* A registry for playing, which reports to `log`. */
TrpRegistry *trp_catalog_open(TrpEditor *editor, TrpLog log);
/* The class that a prefab or an interface declares. NULL with an error. */
const TrpClass *trp_file_class(TrpEditor *editor, const TrpEditorFile *file);
/* NULL with an error. It may drop every stage. */
const TrpBaked *trp_file_baked(TrpEditor *editor, TrpEditorFile *file);
/* The registry, with every edited value in it too. NULL with an error. */
TrpRegistry *trp_catalog_refresh(TrpEditor *editor);
/* Drops all that was worked out from the file or, if that is NULL, from any. What depends on a
 * prefab is dropped when the catalog is next used. */
void trp_catalog_outdate(TrpEditor *editor, TrpEditorFile *file);
/* Tells of an edit that has changed only those objects of a scene or, with none, anything. */
void trp_catalog_follow_edit(TrpEditor *editor, TrpEditorFile *file, const TrpSubject *subjects,
                             uint32_t count);
/* What compiling the graphs of the stage's prefab reports. It lasts as long as the stage. */
const json_t *trp_stage_graph_problems(const struct TrpStage *stage);

/* Each takes in the one before, and costs more. */
typedef enum TrpCheck {
    TRP_CHECK_CLASSES,
    TRP_CHECK_SCENES, /* their errors are exact, but their warnings may be out of date */
    TRP_CHECK_GRAPHS, /* and every problem, but an edited scene's may come without their lines */
    TRP_CHECK_ALL     /* each problem as it would be after a save */
} TrpCheck;

/* A new array, or NULL if memory runs out. Only the last two checks drop a stage that is fresh. */
json_t *trp_catalog_problems(TrpEditor *editor, TrpCheck check);

/* The scene as it has been edited, for the caller to release. NULL with an error. */
TrpBaked *trp_scene_file_bake(TrpEditor *editor, TrpEditorFile *file, TrpRegistry *registry);

/* NULL for a class that is written in C. */
TRP_INLINE const char *trp_class_path(const TrpClass *cls) {
    return cls->source ? ((const TrpProjectFile *)cls->source)->path : NULL;
}

#endif
