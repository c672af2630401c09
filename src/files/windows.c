/* Files on Windows, whose narrow calls do not take UTF-8. */
#include "files/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

/* In UTF-16 units. SUFFIX is room for a temporary file's ending or a search pattern. */
enum { LONGEST_PATH = 2048, SUFFIX = 40, LARGEST_WRITE = 1 << 30 };
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

typedef struct WidePath {
    wchar_t text[LONGEST_PATH + SUFFIX];
} WidePath;

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

static int error_unless(bool succeeded) {
    return succeeded ? 0 : last_error();
}

/* A virus scanner, an indexer or another reader often has a file open for a moment. This waits a
 * little longer each time, and gives false after about half a second in all. */
static bool wait_for_others(unsigned attempt) {
    enum { ATTEMPTS = 9 };
    if (attempt < ATTEMPTS) {
        Sleep(1u << attempt);
    }
    return attempt < ATTEMPTS;
}

/* Gives a whole path. A long one starts with \\?\, without which Windows stops at MAX_PATH. */
static int widen(const char *path, WidePath *wide) {
    static const wchar_t local[] = L"\\\\?\\", remote[] = L"\\\\?\\UNC";
    WidePath given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, LONGEST_PATH)) {
        return last_error();
    }
    DWORD room = LONGEST_PATH - TRP_COUNT(remote);
    DWORD length = GetFullPathNameW(given.text, room, wide->text, NULL);
    if (!length || length >= room) {
        return length ? ENAMETOOLONG : ENOENT;
    }
    bool on_server = wide->text[0] == L'\\';
    if (length + SUFFIX >= MAX_PATH && !(on_server && wcschr(L"?.", wide->text[2]))) {
        wcscpy(given.text, wide->text + on_server);
        wcscat(wcscpy(wide->text, on_server ? remote : local), given.text);
    }
    return 0;
}

/* Such as NUL, CON or a named pipe. */
static bool is_device(const WidePath *path) {
    return wcsncmp(path->text, L"\\\\.\\", 4) == 0;
}

static void add_narrow(TrpBuffer *result, const wchar_t *text) {
    int length = (int)wcslen(text);
    char *room = trp_buffer_reserve(result, (size_t)length * 3);
    if (room) {
        int written = WideCharToMultiByte(CP_UTF8, 0, text, length, room, length * 3, NULL, NULL);
        trp_buffer_commit(result, (size_t)written);
    }
}

static int examine(const char *path, WidePath *wide, WIN32_FILE_ATTRIBUTE_DATA *status) {
    *status = (WIN32_FILE_ATTRIBUTE_DATA){0};
    int error = widen(path, wide);
    return error || is_device(wide)
               ? error
               : error_unless(GetFileAttributesExW(wide->text, GetFileExInfoStandard, status));
}

int trp_system_open(const char *path, FILE **file, uint64_t *size) {
    WidePath wide;
    WIN32_FILE_ATTRIBUTE_DATA status;
    int error = examine(path, &wide, &status);
    if (error || status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        return error ? error : EISDIR;
    }
    *size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    /* _wfopen would keep others from renaming or deleting the file meanwhile. */
    HANDLE handle;
    unsigned attempt = 0;
    do {
        handle = CreateFileW(wide.text, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
        error = error_unless(handle != INVALID_HANDLE_VALUE);
    } while (error == EBUSY && wait_for_others(attempt++));
    if (error) {
        return error;
    }
    int descriptor = _open_osfhandle((intptr_t)handle, _O_RDONLY);
    *file = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (!*file) {
        (void)(descriptor < 0 ? CloseHandle(handle) : _close(descriptor));
    }
    return *file ? 0 : EMFILE;
}

int trp_system_list(const char *folder, TrpBuffer *names) {
    WidePath pattern;
    int error = widen(folder, &pattern);
    if (error) {
        return error;
    }
    WIN32_FIND_DATAW entry;
    bool has_separator = pattern.text[wcslen(pattern.text) - 1] == L'\\';
    HANDLE search = FindFirstFileW(wcscat(pattern.text, has_separator ? L"*" : L"\\*"), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0) {
            add_narrow(names, entry.cFileName);
            trp_buffer_append(names, "/", (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0);
            trp_buffer_append(names, "", 1);
        }
    } while (FindNextFileW(search, &entry));
    error = error_unless(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return error;
}

int trp_system_kind(const char *path, TrpPathKind *kind) {
    WidePath wide;
    WIN32_FILE_ATTRIBUTE_DATA status;
    int error = examine(path, &wide, &status);
    if (!error && status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        *kind = TRP_PATH_FOLDER;
    } else if (!error && is_device(&wide)) {
        *kind = TRP_PATH_STREAM;
    }
    return error;
}

/* Gives a path that starts with \\?\, and with \\?\UNC\ on a server. */
static int follow_links(WidePath *path) {
    HANDLE file = CreateFileW(path->text, 0, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    DWORD length = GetFinalPathNameByHandleW(file, path->text, LONGEST_PATH, 0);
    int error = length >= LONGEST_PATH ? ENAMETOOLONG : error_unless(length);
    CloseHandle(file);
    return error;
}

int trp_system_resolve(const char *path, TrpBuffer *result) {
    WidePath wide;
    int error = widen(path, &wide);
    error = error ? error : follow_links(&wide);
    if (!error) {
        for (wchar_t *at = wide.text; (at = wcschr(at, L'\\')) != NULL;) {
            *at = L'/';
        }
        bool on_server = wcsncmp(wide.text, L"//?/UNC/", 8) == 0;
        trp_buffer_append(result, "/", on_server);
        add_narrow(result, wide.text + (on_server ? 7 : 4));
    }
    return error;
}

static int write_and_close(HANDLE file, const char *bytes, size_t length) {
    int error = 0;
    for (DWORD written = 0; length && !error; bytes += written, length -= written) {
        DWORD step = length < LARGEST_WRITE ? (DWORD)length : LARGEST_WRITE;
        error = error_unless(WriteFile(file, bytes, step, &written, NULL));
    }
    error =
        error || GetFileType(file) != FILE_TYPE_DISK ? error : error_unless(FlushFileBuffers(file));
    int closing = error_unless(CloseHandle(file));
    return error ? error : closing;
}

/* ReplaceFileW would do this itself, but leaves a moment in which neither file has the name. */
static int copy_permissions(const WidePath *from, const WidePath *to) {
    DWORD descriptor[2048], size;
    SetFileAttributesW(to->text, GetFileAttributesW(from->text));
    bool has_some = GetFileSecurityW(from->text, DACL_SECURITY_INFORMATION, descriptor,
                                     sizeof descriptor, &size);
    return error_unless(!has_some ||
                        SetFileSecurityW(to->text, DACL_SECURITY_INFORMATION, descriptor));
}

/* Windows replaces no file that is open, and then only says that access is denied. */
static int replace(const WidePath *target, const WidePath *with) {
    int error;
    unsigned attempt = 0;
    do {
        error = error_unless(MoveFileExW(with->text, target->text,
                                         MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
    } while ((error == EACCES || error == EBUSY) && wait_for_others(attempt++));
    if (error != EACCES) {
        return error;
    }
    HANDLE alone = CreateFileW(target->text, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (alone == INVALID_HANDLE_VALUE) {
        return last_error();
    }
    CloseHandle(alone);
    return EACCES;
}

int trp_system_write(const char *path, const char *bytes, size_t length, TrpAllocator allocator) {
    (void)allocator;
    WidePath target, temporary;
    WIN32_FILE_ATTRIBUTE_DATA old;
    int error = examine(path, &target, &old);
    bool exists = !error;
    if (exists && is_device(&target)) {
        HANDLE device =
            CreateFileW(target.text, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
        return device == INVALID_HANDLE_VALUE ? last_error()
                                              : write_and_close(device, bytes, length);
    }
    if (exists) {
        error = old.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY       ? EISDIR
                : old.dwFileAttributes & FILE_ATTRIBUTE_READONLY      ? EACCES
                : old.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT ? follow_links(&target)
                                                                      : 0;
    }
    if (error && (exists || error != ENOENT)) {
        return error;
    }
    HANDLE file;
    unsigned attempt = 0;
    do {
        swprintf(temporary.text, TRP_COUNT(temporary.text), L"%ls.%lu-%u.tmp", target.text,
                 GetCurrentProcessId(), attempt++);
        file = CreateFileW(temporary.text, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        error = error_unless(file != INVALID_HANDLE_VALUE);
    } while (error == EEXIST);
    if (error) {
        return error;
    }
    error = write_and_close(file, bytes, length);
    error = error || !exists ? error : copy_permissions(&target, &temporary);
    error = error ? error : replace(&target, &temporary);
    if (error) {
        DeleteFileW(temporary.text);
    }
    return error;
}

bool trp_system_same_name(const char *one, const char *other) {
    WidePath first, second;
    return MultiByteToWideChar(CP_UTF8, 0, one, -1, first.text, LONGEST_PATH) &&
           MultiByteToWideChar(CP_UTF8, 0, other, -1, second.text, LONGEST_PATH) &&
           CompareStringOrdinal(first.text, -1, second.text, -1, TRUE) == CSTR_EQUAL;
}

/* `name` is the last in `path`. */
static bool respell_name(const char *path, char *name) {
    WidePath wide;
    WIN32_FIND_DATAW entry;
    HANDLE search = widen(path, &wide) ? INVALID_HANDLE_VALUE : FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    FindClose(search);
    char spelt[3 * MAX_PATH];
    bool differs =
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, spelt, sizeof spelt, NULL, NULL) &&
        strlen(spelt) == strlen(name) && strcmp(spelt, name) != 0 &&
        trp_system_same_name(spelt, name);
    if (differs) {
        strcpy(name, spelt);
    }
    return differs;
}

bool trp_system_respell(char *path, size_t start) {
    bool changed = false;
    for (char *name = path + start; *name; name += *name == '/') {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        changed |= respell_name(path, name);
        *end = after;
        name = end;
    }
    return changed;
}

#endif
