/* libuv's file calls, made without a loop. */
#ifndef CLI_FILE_REQUEST_H
#define CLI_FILE_REQUEST_H

#include <troupe/base.h>
#include <uv.h>

/* Frees what the call left in its request, and passes on its result. */
TRP_INLINE int finished(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

#endif
