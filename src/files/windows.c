/* Files on Windows, whose narrow calls do not take UTF-8. */
#include "files/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <wchar.h>
#include <windows.h>

/* In UTF-16 units. SUFFIX is room for a temporary file's ending or a search pattern. */
enum { LONGEST_PATH = 2048, SUFFIX = 40, LARGEST_WRITE = 1 << 30 };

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

static int widen(const char *path, WidePath *wide) {
    return error_unless(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, LONGEST_PATH));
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
    int error = widen(path, wide);
    return error ? error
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
    *file = _wfopen(wide.text, L"rb");
    return *file ? 0 : errno;
}

int trp_system_list(const char *folder, TrpBuffer *names) {
    WidePath pattern;
    int error = widen(folder, &pattern);
    if (error) {
        return error;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wcscat(pattern.text, L"\\*"), &entry);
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
    }
    return error;
}

/* Gives a path that starts with \\?\, and with \\?\UNC\ on a server. */
static int follow_links(WidePath *path) {
    HANDLE file = CreateFileW(path->text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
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
    error = error ? error : error_unless(FlushFileBuffers(file));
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

int trp_system_write(const char *path, const char *bytes, size_t length, TrpAllocator allocator) {
    (void)allocator;
    WidePath target, temporary;
    WIN32_FILE_ATTRIBUTE_DATA old;
    int error = examine(path, &target, &old);
    bool exists = !error;
    if (exists) {
        error = old.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY  ? EISDIR
                : old.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? EACCES
                                                                 : follow_links(&target);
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
    error = error ? error
                  : error_unless(MoveFileExW(temporary.text, target.text,
                                             MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
    if (error) {
        DeleteFileW(temporary.text);
    }
    return error;
}

#endif
