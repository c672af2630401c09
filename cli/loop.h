/* Ending a libuv loop. */
#ifndef CLI_LOOP_H
#define CLI_LOOP_H

#include <uv.h>

/* Closes each of the loop's handles, and then the loop. */
void loop_close(uv_loop_t *loop);

#endif
