/* Diagnostics as the page gets them. */
#ifndef TRP_REMOTE_PROBLEMS_H
#define TRP_REMOTE_PROBLEMS_H

#include "bake/baked.h"
#include "remote/text.h"

#include <troupe/document.h>

/* Errors have room of their own, so that no number of warnings hides one. */
enum { TRP_MOST_WARNINGS = 1000, TRP_MOST_PROBLEMS = 2000 };

json_t *trp_problem_json(const TrpDiagnostic *diagnostic);
/* A log that adds to whichever array `*sink` is at the time, up to what a page can show. */
TrpLog trp_problem_log(json_t **sink);
bool trp_problem_is_error(const json_t *problem);
/* The first error in that file or, if `path` is NULL, in any. NULL if there is none. */
json_t *trp_first_error(const json_t *problems, const char *path);
/* A new object with an array of problems for each text of that member, which is "" if missing. */
json_t *trp_problems_by(const json_t *problems, const char *member);
/* Gives each of the document's problems the address of the object that it is about. A scene's
 * also get a `subject`, which is trp_subject_id of their elements. */
bool trp_problems_locate(json_t *problems, const TrpBaked *baked, const TrpDocument *document);
/* Gives the problems, which are of the document's graphs, their graph and node. */
void trp_problems_find_nodes(json_t *problems, const TrpDocument *document);

#endif
