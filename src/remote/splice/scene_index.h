/* Which elements of a scene name each of its ids and classes, so that an edit need not search the
 * whole file. The index is made when it is first wanted, and lasts until the scene is outdated. */
#ifndef TRP_REMOTE_SPLICE_SCENE_INDEX_H
#define TRP_REMOTE_SPLICE_SCENE_INDEX_H

#include "remote/workspace.h"

/* How an element names something. An address counts for the id at which it starts. */
typedef enum TrpRole {
    TRP_DECLARES,     /* an <actor> or a <component>, by its id */
    TRP_INSTANTIATES, /* the same, by its class */
    TRP_EDITS,        /* an <override> or a <remove>, by its subject */
    TRP_MOVES_UNDER,  /* an <override>, by its `parent` */
    TRP_REFERS_TO,    /* a <set> or an <item>, by its `ref` */
    TRP_HOLDS_WORD,   /* the same, by the first word of a `value` that is no number */
    TRP_HAS_KEY       /* likewise, by its `key` */
} TrpRole;

/* One element may be met twice. */
typedef struct TrpMention {
    TrpElement *element;
    const struct TrpMention *next;
} TrpMention;

typedef struct TrpSceneIndex {
    TrpEditor *editor;
    TrpDocument *document;
    TrpArena arena;
    TrpMap mentions;                 /* by the hash of a role and a name */
    TrpMap noted;                    /* the mentions that edits have added, to add each once */
    TRP_ARRAY(const char *) classes; /* every name that was ever instantiated */
    uint32_t declaration_count;      /* when it was made */
    bool is_made;
} TrpSceneIndex;

/* NULL with an error. */
TrpSceneIndex *trp_scene_index(TrpEditor *editor, TrpEditorFile *file);
void trp_scene_index_free(TrpEditorFile *file);
/* Tells the index, if the file has one, of a changed element or, with `is_deep`, of a new one. */
void trp_scene_index_note(TrpEditorFile *file, TrpElement *element, bool is_deep);

/* Start with `after` NULL. */
const TrpMention *trp_mention_next(const TrpSceneIndex *index, TrpRole role, const char *name,
                                   const TrpMention *after);
#define TRP_EACH_MENTION(mention, index, role, name) \
    for (const TrpMention *mention = NULL; \
         (mention = trp_mention_next(index, role, name, mention)) != NULL;)

/* False only if no object is of that class, and no value names it. */
bool trp_scene_may_name_class(const TrpSceneIndex *index, const char *name);

bool trp_is_in_document(const TrpDocument *document, const TrpElement *element);

#endif
