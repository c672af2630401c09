/* Reading the document of a prefab, an interface or a scene into a definition. What is wrong with
 * the markup is not reported, but listed among the definition's problems. A definition borrows the
 * document's strings. */
#ifndef TRP_PROJECT_DEFINITION_READ_H
#define TRP_PROJECT_DEFINITION_READ_H

#include "base/step.h"
#include "definition/definition.h"
#include "project/markup.h"

typedef struct TrpTreeCursor {
    const TrpElement *at;
    uint32_t depth, count;
    bool has_counted;
} TrpTreeCursor;

typedef struct TrpSceneCursor {
    TrpTreeCursor tree;
    TrpProblem **next_problem;
} TrpSceneCursor;

/* Each of these takes its memory from `arena`, and is false, with an error, if that runs out. */

/* Fills the definition and the problems of a zeroed `defined`. */
bool trp_definition_read(TrpRegistry *registry, const TrpDocument *document, TrpArena *arena,
                         TrpDefined *defined);
/* The same for a scene, in short steps. The cursor starts zeroed. */
TrpStep trp_scene_definition_step(TrpRegistry *registry, const TrpDocument *document,
                                  TrpArena *arena, TrpDefined *defined, TrpSceneCursor *cursor);
/* Reads only the graphs, which needs no registry. If `only` is given, it is the one <graph> to
 * read, and the tree is read too. */
bool trp_definition_read_graphs(const TrpDocument *document, const TrpElement *only,
                                TrpArena *arena, TrpDefined *defined);
/* Reads one <set> or <item>. This reports its problems at once, and is false after an error. */
bool trp_literal_read_element(const TrpDocument *document, const TrpElement *element,
                              TrpArena *arena, TrpLiteral *literal);

#endif
