/* What the tool does differently on Windows. */
#ifndef CLI_PLATFORM_H
#define CLI_PLATFORM_H

#include <signal.h>
#include <stdbool.h>
#include <uv.h>

#ifdef _WIN32
#define SIGNAL_TO_END SIGHUP /* libuv's name for closing the console's window */
#define PATH_SEPARATORS "/\\"
#define STARTER_PROGRAM "build\\game"
#else
#define SIGNAL_TO_END SIGTERM
#define PATH_SEPARATORS "/"
#define STARTER_PROGRAM "build/game"
#endif

/* From here until the tool ends, what it prints is UTF-8 with a line feed at each line's end.
 * Standard error may be buffered too, so flush it before waiting. */
void platform_prepare_output(void);

/* As uv_dlopen on `copy`. The libraries that it needs may stand beside `original`. */
int platform_open_module(const char *copy, const char *original, uv_lib_t *library);

/* Shows the address in the user's browser, if a person at a console started the tool and the system
 * keeps the address from its other users. Gives whether it did. */
bool platform_open_browser(const char *address);

#endif
