/* Interfaces and graphs in files. Each call reports its own failure. */
#ifndef TRP_PROJECT_GRAPH_FILE_H
#define TRP_PROJECT_GRAPH_FILE_H

#include "project/project.h"

/* These two run while the file's class is open, when every class of the set has been declared. */
bool trp_interface_describe(TrpProjectFile *file);
bool trp_prefab_declare_graph(TrpProjectFile *file);
/* Runs before the prefab is first baked, when its base has been. */
bool trp_prefab_compile_graph(TrpProjectFile *file);

#endif
