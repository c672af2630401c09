#include "platform.h"

#include <stdlib.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

typedef struct WidePath {
    wchar_t text[1024];
} WidePath;

static WidePath widen(const char *path) {
    WidePath wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, ARRAYSIZE(wide.text))) {
        abort();
    }
    if (wcslen(wide.text) >= MAX_PATH) {
        WidePath given = wide;
        wcscpy(wide.text, L"\\\\?\\");
        GetFullPathNameW(given.text, ARRAYSIZE(wide.text) - 4, wide.text + 4, NULL);
    }
    return wide;
}

const char *platform_temporary_folder(void) {
    static char folder[4 * MAX_PATH];
    wchar_t wide[MAX_PATH + 1];
    int length = (int)GetTempPathW(ARRAYSIZE(wide), wide) - 1; /* without its last separator */
    WideCharToMultiByte(CP_UTF8, 0, wide, length, folder, sizeof folder - 1, NULL, NULL);
    for (char *at = folder; (at = strchr(at, '\\')) != NULL;) {
        *at = '/';
    }
    return folder;
}

bool platform_make_unique_folder(char *pattern) {
    char *ending = pattern + strlen(pattern) - 6;
    for (unsigned number = 0; number <= 0xFFFFFF; number++) {
        snprintf(ending, 7, "%06x", number);
        if (CreateDirectoryW(widen(pattern).text, NULL)) {
            return true;
        }
        if (GetLastError() != ERROR_ALREADY_EXISTS) {
            break;
        }
    }
    return false;
}

void platform_make_folder(const char *path) {
    CreateDirectoryW(widen(path).text, NULL);
}

FILE *platform_open(const char *path, bool writing) {
    return _wfopen(widen(path).text, writing ? L"wb" : L"rb");
}

static bool remove_wide(const wchar_t *path) {
    if (DeleteFileW(path)) {
        return true;
    }
    WidePath inner;
    WIN32_FIND_DATAW entry;
    swprintf(inner.text, ARRAYSIZE(inner.text), L"%ls/*", path);
    HANDLE search = FindFirstFileW(inner.text, &entry);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0) {
            swprintf(inner.text, ARRAYSIZE(inner.text), L"%ls/%ls", path, entry.cFileName);
            remove_wide(inner.text);
        }
    }
    FindClose(search);
    return RemoveDirectoryW(path);
}

bool platform_remove(const char *path) {
    return remove_wide(widen(path).text);
}

bool platform_rename(const char *from, const char *to) {
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING);
}

bool platform_change_folder(const char *path) {
    return SetCurrentDirectoryW(widen(path).text);
}

bool platform_link(const char *path, const char *target) {
    (void)path, (void)target;
    return false;
}

#else

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

const char *platform_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool platform_make_unique_folder(char *pattern) {
    return mkdtemp(pattern) != NULL;
}

void platform_make_folder(const char *path) {
    mkdir(path, 0777);
}

FILE *platform_open(const char *path, bool writing) {
    return fopen(path, writing ? "wb" : "rb");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool platform_remove(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

bool platform_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool platform_change_folder(const char *path) {
    return chdir(path) == 0;
}

bool platform_link(const char *path, const char *target) {
    return symlink(target, path) == 0;
}

#endif
