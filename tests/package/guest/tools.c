/* Links only if the importers and the editor bring every library that they need. */
#include <troupe/editor.h>
#include <troupe/import_tiled.h>

int main(void) {
    void (*volatile functions[])(void) = {(void (*)(void))trp_editor_start,
                                          (void (*)(void))trp_import_gltf,
                                          (void (*)(void))trp_import_tiled};
    return functions[0] ? 0 : 1;
}
