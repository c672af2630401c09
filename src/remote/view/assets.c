#include "remote/view/assets.h"

#include "base/map.h"
#include "files/windows_names.h"

#include <string.h>
#include <troupe/files.h>
#include <uv.h>

/* Why that tidy, absolute path may not be read, or NULL. Hidden files, such as those of version
 * control, may hold secrets. */
static const char *prohibition(const char *folder, const char *path) {
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/';
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) {
        return "is outside the project";
    }
    return strstr(path + length, "/.") ? "is hidden, or in a hidden folder"
                                       : trp_system_objection(path + length);
}

/* The path's own text is judged first, so that nothing shows which files exist outside. */
static void resolve(TrpAsset *asset, const char *folder, const char *path, TrpBuffer *real) {
    trp_path_join(real, folder, path);
    asset->problem = prohibition(folder, trp_buffer_text(real));
    uv_fs_t request;
    int error = asset->problem ? 0 : uv_fs_realpath(NULL, &request, real->data, NULL);
    if (!asset->problem && !error) {
        trp_buffer_truncate(real, 0);
        trp_path_join(real, ".", request.ptr);
        uv_fs_req_cleanup(&request);
        asset->problem = prohibition(folder, trp_buffer_text(real));
    }
    asset->is_forbidden = asset->problem && !real->failed;
    if (error || real->failed) {
        asset->problem =
            error == UV_ENOENT || error == UV_ENOTDIR ? "is missing" : "cannot be read";
    }
}

/* It does not block, or a pipe would hold the editor up. */
static void open_resolved(TrpAsset *asset, const char *real) {
    uv_fs_t request;
    asset->descriptor = uv_fs_open(NULL, &request, real,
                                   UV_FS_O_RDONLY | UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (asset->descriptor < 0 || uv_fs_fstat(NULL, &request, asset->descriptor, NULL) != 0) {
        asset->problem = "cannot be read";
        return;
    }
    const uv_stat_t *status = &request.statbuf;
    uint64_t facts[] = {status->st_size, status->st_ino, (uint64_t)status->st_mtim.tv_sec,
                        (uint64_t)status->st_mtim.tv_nsec};
    asset->size = status->st_size;
    asset->stamp = (uint32_t)trp_hash(facts, sizeof facts, 0);
    asset->problem = (status->st_mode & S_IFMT) != S_IFREG ? "is not a file"
                     : asset->size > TRP_MAX_FILE_SIZE     ? "is larger than 512 MiB"
                                                           : NULL;
    uv_fs_req_cleanup(&request);
}

TrpAsset trp_asset_open(const char *folder, const char *path) {
    TrpAsset asset = {.descriptor = -1};
    TrpBuffer real = {0};
    resolve(&asset, folder, path, &real);
    if (!asset.problem) {
        open_resolved(&asset, real.data);
    }
    if (asset.problem) {
        trp_asset_close(&asset);
        asset.descriptor = -1;
    }
    trp_buffer_free(&real);
    return asset;
}

size_t trp_asset_read(TrpAsset *asset, char *bytes, size_t most) {
    uv_fs_t request;
    uint64_t left = asset->size - asset->position;
    uv_buf_t room = uv_buf_init(bytes, (unsigned)(left < most ? left : most));
    int got = uv_fs_read(NULL, &request, asset->descriptor, &room, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    asset->position += got > 0 ? (size_t)got : 0;
    return got > 0 ? (size_t)got : 0;
}

void trp_asset_close(const TrpAsset *asset) {
    uv_fs_t request;
    if (asset->descriptor >= 0) {
        (void)uv_fs_close(NULL, &request, asset->descriptor, NULL);
        uv_fs_req_cleanup(&request);
    }
}
