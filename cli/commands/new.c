/* troupe new: writes a starter game, whose files are those of cli/starter. */
#include "file_request.h"
#include "platform.h"
#include "tool.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *text;
} files[] = {
#include "starter.inc"
};

/* Gives 0 or a libuv error. */
static int try_to_make_folder(const char *path) {
    uv_fs_t request;
    return finished(&request, uv_fs_mkdir(NULL, &request, path, 0777, NULL));
}

/* Only the last step says whether it worked: the first may be a drive or a server's name. */
static bool make_folder_and_parents(Tool *tool, const char *path) {
    TrpBuffer parent = {0};
    int result = 0;
    for (const char *end = path; (end = strpbrk(end + 1, PATH_SEPARATORS)) != NULL;) {
        trp_buffer_truncate(&parent, 0);
        trp_buffer_append(&parent, path, (size_t)(end - path));
        result = try_to_make_folder(trp_buffer_text(&parent));
    }
    trp_buffer_free(&parent);
    int last = try_to_make_folder(path);
    result = last == UV_ENOENT && result ? result : last;
    return !result || trp_path_kind(path, &tool->files) == TRP_PATH_FOLDER ||
           tool_error(tool, TRP_WRITE_FAILED, path, "cannot make this folder: %s",
                      uv_strerror(result));
}

/* Makes an empty file where there is nothing, not even a broken link. */
static bool claim(Tool *tool, const char *path) {
    enum { ONLY_IF_NEW = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL };
    uv_fs_t request;
    int file = finished(&request, uv_fs_open(NULL, &request, path, ONLY_IF_NEW, 0666, NULL));
    if (file == UV_EEXIST) {
        return tool_error(tool, TRP_WRITE_FAILED, path,
                          "this is there already, so nothing was written; name another folder");
    }
    if (file < 0) {
        return tool_error(tool, TRP_WRITE_FAILED, path, "cannot make this file: %s",
                          uv_strerror(file));
    }
    finished(&request, uv_fs_close(NULL, &request, file, NULL));
    return true;
}

/* All of them or none. */
static bool write_files(Tool *tool, const char *folder) {
    TrpBuffer paths[TRP_COUNT(files)] = {0};
    size_t claimed = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < TRP_COUNT(files); i++) {
        /* Not trp_path_join: "link/.." must mean here what it meant when the folder was made. */
        trp_buffer_format(&paths[i], "%s/%s", folder, files[i].name);
        ok = paths[i].failed ? tool_out_of_memory(tool) : claim(tool, paths[i].data);
        claimed += ok;
        ok =
            ok && trp_file_write(paths[i].data, files[i].text, strlen(files[i].text), &tool->files);
    }
    for (size_t i = 0; i < TRP_COUNT(files); i++) {
        if (!ok && i < claimed) {
            uv_fs_t request;
            finished(&request, uv_fs_unlink(NULL, &request, paths[i].data, NULL));
        }
        trp_buffer_free(&paths[i]);
    }
    return ok;
}

static void new_game(Tool *tool) {
    const char *folder = tool->operands[0];
    if (!*folder) {
        (void)tool_bad_call(tool, "the folder's name is empty; write . for this one");
    } else if (make_folder_and_parents(tool, folder) && write_files(tool, folder)) {
        printf("Made a game in %s. To play it, run there:\n\n"
               "  cmake -B build\n"
               "  cmake --build build\n"
               "  " STARTER_PROGRAM "\n",
               folder);
    }
}

const Command new_command = {
    .name = "new",
    .operands = "DIR",
    .summary = "Make a starter game",
    .details =
        "It has a C class, a prefab and a scene, and builds with CMake against the installed\n"
        "package. If DIR already has a file of one of its names, nothing is written.",
    .run = new_game};
