#include "platform.h"

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <objbase.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

/* troupe.manifest makes UTF-8 the code page of the arguments, and of the narrow calls here. */

/* Windows' shells leave *.prefab to the program. This has MinGW's start-up code expand it. */
int _dowildcard = -1;

/* The console outlives the tool, and atexit passes no argument. */
static UINT former_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(former_code_page);
}

void platform_prepare_output(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* Unbuffered, MinGW's printf writes each byte alone, and a console garbles a split character.
     */
    enum { BUFFER_SIZE = 64 << 10 };
    setvbuf(stdout, NULL, _IOFBF, BUFFER_SIZE);
    setvbuf(stderr, NULL, _IOFBF, BUFFER_SIZE);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
    }
}

int platform_open_module(const char *copy, const char *original, uv_lib_t *library) {
    /* The loader takes only whole paths with backslashes. */
    char path[4096], *name = NULL;
    if (GetFullPathNameA(original, sizeof path, path, &name) && name) {
        *name = '\0';
        SetDllDirectoryA(path);
    }
    /* Otherwise a file that is no DLL brings up a dialog, and the tool waits for a click. */
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
    DWORD length = GetFullPathNameA(copy, sizeof path, path, NULL);
    return uv_dlopen(length && length < sizeof path ? path : copy, library);
}

bool platform_open_browser(const char *address) {
    enum { LAST_ERROR_CODE = 32 };
    if (uv_guess_handle(_fileno(stdout)) != UV_TTY) {
        return false;
    }
    CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    return (INT_PTR)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) >
           LAST_ERROR_CODE;
}

#else

void platform_prepare_output(void) {}

int platform_open_module(const char *copy, const char *original, uv_lib_t *library) {
    (void)original; /* the module itself lists the folders of what it needs */
    return uv_dlopen(copy, library);
}

/* Every user can read a browser's arguments here, and the address holds the editor's token. */
bool platform_open_browser(const char *address) {
    (void)address;
    return false;
}

#endif
