#ifndef TRP_GRAPH_NODES_DATA_LIBRARY_H
#define TRP_GRAPH_NODES_DATA_LIBRARY_H

#include <troupe/define.h>

TRP_CLASS(TrpDataLibrary, TrpObject);

#endif
