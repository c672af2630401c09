#include "document/project/graph_file.h"

#include "document/project/markup.h"

bool trp_interface_describe(TrpProjectFile *file) {
    TRP_EACH_CHILD_TAG (child, trp_document_root(file->document)) {
        trp_warn_of_markup(file->document, child);
    }
    return true;
}

bool trp_prefab_declare_graph(TrpProjectFile *file) {
    return file != NULL;
}

bool trp_prefab_compile_graph(TrpProjectFile *file) {
    return file != NULL;
}
