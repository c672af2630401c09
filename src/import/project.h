/* The project that receives an import. */
#ifndef TRP_IMPORT_PROJECT_H
#define TRP_IMPORT_PROJECT_H

#include <troupe/import_tiled.h>

/* Sends all that a registry, its tags and its project's files report to another log. */
void trp_import_set_log(TrpRegistry *registry, TrpLog log);

#endif
