#include "native.h"

#include "file_request.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>

#define HOW_TO_BUILD "build it with CMake's troupe_add_module"

struct Native {
    TrpBuffer path, copy_folder, copy;
    uv_lib_t library;
    bool opened;
    TrpModule module;
};

/* Gives 0 or a libuv error. */
static int make_copy(Native *native) {
    enum { ROOM = 4096 };
    char temporary[ROOM];
    size_t length = sizeof temporary;
    int result = uv_os_tmpdir(temporary, &length);
    if (result) {
        return result;
    }
    uv_fs_t request;
    TrpBuffer pattern = {0};
    trp_buffer_format(&pattern, "%s/troupe-XXXXXX", temporary);
    result = uv_fs_mkdtemp(NULL, &request, trp_buffer_text(&pattern), NULL);
    if (!result) {
        trp_buffer_append_text(&native->copy_folder, request.path);
        trp_buffer_format(&native->copy, "%s/%s", request.path, trp_path_name(native->path.data));
    }
    trp_buffer_free(&pattern);
    if (finished(&request, result)) {
        return result;
    }
    return finished(&request, uv_fs_copyfile(NULL, &request, native->path.data,
                                             trp_buffer_text(&native->copy), 0, NULL));
}

static void remove_copy(Native *native) {
    uv_fs_t request;
    if (native->copy_folder.length) {
        finished(&request, uv_fs_unlink(NULL, &request, trp_buffer_text(&native->copy), NULL));
        if (!finished(&request, uv_fs_rmdir(NULL, &request, native->copy_folder.data, NULL))) {
            trp_buffer_free(&native->copy_folder);
        }
    }
}

static bool open_library(Tool *tool, Native *native) {
    const char *path = native->path.data;
    if (trp_path_kind(path, &tool->files) != TRP_PATH_FILE) {
        return tool_error(tool, TRP_BAD_MODULE, path,
                          "the project's module is missing; " HOW_TO_BUILD
                          " (cmake -B build && cmake --build build), or correct `module` in "
                          "troupe.xml, which is written without a suffix");
    }
    int result = make_copy(native);
    if (result) {
        return tool_error(tool, TRP_BAD_MODULE, path,
                          "cannot copy the module to the temporary folder: %s",
                          uv_strerror(result));
    }
    native->opened = true;
    result = platform_open_module(native->copy.data, path, &native->library);
    remove_copy(native); /* so that a crash leaves nothing; Windows allows it only later */
    const char *why = uv_dlerror(&native->library); /* Windows ends it with a line break */
    return !result ||
           tool_error(tool, TRP_BAD_MODULE, path,
                      "cannot load the module (%.*s); " HOW_TO_BUILD " against Troupe " TRP_VERSION,
                      (int)strcspn(why, "\r\n"), why);
}

static bool find_function(Native *native, const char *name, void *function) {
    void *address = NULL;
    bool found = uv_dlsym(&native->library, name, &address) == 0 && address;
    memcpy(function, &address, sizeof address);
    return found;
}

static bool read_entry(Tool *tool, Native *native) {
    const char *path = native->path.data;
    TrpModuleEntry *entry;
    if (!find_function(native, TRP_MODULE_SYMBOL, &entry)) {
        return tool_error(tool, TRP_BAD_MODULE, path,
                          "this is not a Troupe module; name the function that registers its "
                          "classes with TRP_MODULE, from <troupe/module.h>");
    }
    entry(&native->module);
    if (strcmp(native->module.header_version, trp_version()) != 0) {
        return tool_error(tool, TRP_BAD_MODULE, path,
                          "the module was built for Troupe %s, and this tool is %s; rebuild it",
                          native->module.header_version, trp_version());
    }
    /* The dynamic linker may send the module's own call to the tool, so look inside it too. */
    const char *(*own_version)(void);
    if (native->module.library_version != trp_version() ||
        (find_function(native, "trp_version", &own_version) && own_version != trp_version)) {
        return tool_error(tool, TRP_BAD_MODULE, path,
                          "the module holds a second copy of the Troupe library; " HOW_TO_BUILD
                          ", and do not link troupe::troupe into it");
    }
    return true;
}

static void find_path(Tool *tool, const char *stem, TrpBuffer *path) {
    bool is_whole = trp_path_has_extension(stem, MODULE_SUFFIX) &&
                    trp_path_kind(stem, &tool->files) == TRP_PATH_FILE;
    trp_buffer_format(path, "%s%s", stem, is_whole ? "" : MODULE_SUFFIX);
}

bool native_is_missing(Tool *tool, const char *stem) {
    TrpBuffer path = {0};
    find_path(tool, stem, &path);
    bool is_missing = !path.failed && trp_path_kind(path.data, &tool->files) == TRP_PATH_MISSING;
    trp_buffer_free(&path);
    return is_missing;
}

Native *native_load(Tool *tool, const char *stem) {
    Native *native = calloc(1, sizeof *native);
    if (native) {
        find_path(tool, stem, &native->path);
    }
    if (!native || native->path.failed ? tool_out_of_memory(tool)
                                       : open_library(tool, native) && read_entry(tool, native)) {
        return native;
    }
    native_unload(native);
    return NULL;
}

const TrpModule *native_module(const Native *native) {
    return &native->module;
}

bool native_register(Tool *tool, const Native *native, TrpRegistry *registry) {
    return native->module.register_classes(registry) ||
           tool_error(tool, TRP_BAD_MODULE, native->path.data,
                      "the module could not register its classes");
}

void native_unload(Native *native) {
    if (!native) {
        return;
    }
    if (native->opened) {
        uv_dlclose(&native->library);
    }
    remove_copy(native);
    trp_buffer_free(&native->path);
    trp_buffer_free(&native->copy_folder);
    trp_buffer_free(&native->copy);
    free(native);
}
