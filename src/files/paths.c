/* The text of paths. Nothing here looks at a disk. */
#include "base/names.h"
#include "base/report.h"

#include <string.h>
#include <troupe/files.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

static bool is_separator(char letter) {
    return letter && strchr(SEPARATORS, letter);
}

/* The length of a leading "/", or on Windows "C:/" or the "//" before a server's name. 0 for a
 * relative path. */
static size_t root_length(const char *path) {
#ifdef _WIN32
    if (path[0] && path[1] == ':') {
        return 2u + is_separator(path[2]);
    }
    if (is_separator(path[0]) && is_separator(path[1])) {
        return 2;
    }
#endif
    return is_separator(path[0]);
}

const char *trp_path_name(const char *path) {
    if (!trp_check_given(NULL, path)) {
        return "";
    }
    const char *name = path + strlen(path), *start = path + root_length(path);
    while (name > start && !is_separator(name[-1])) {
        name--;
    }
    return name;
}

bool trp_path_has_extension(const char *path, const char *extension) {
    if (!trp_check_given(NULL, path) || !trp_check_given(NULL, extension)) {
        return false;
    }
    size_t length = strlen(path), wanted = strlen(extension);
    while (length && wanted &&
           trp_lower_case(path[length - 1]) == trp_lower_case(extension[wanted - 1])) {
        length--;
        wanted--;
    }
    return !wanted;
}

/* Steps over separators to the next part of a path, and gives its length. */
static size_t next_part(const char **path) {
    *path += strspn(*path, SEPARATORS);
    return strcspn(*path, SEPARATORS);
}

/* Appends the parts of `path`, resolving "." and "..". A ".." never removes the first `start` bytes
 * of `result`, which are the root or the caller's own text. */
static void add_parts(TrpBuffer *result, size_t start, bool absolute, const char *path) {
    for (size_t length; (length = next_part(&path)) != 0; path += length) {
        const char *text = trp_buffer_text(result);
        size_t last = result->length;
        while (last > start && text[last - 1] != '/') {
            last--;
        }
        bool goes_up = length == 2 && path[0] == '.' && path[1] == '.';
        if (goes_up && last < result->length && strcmp(text + last, "..") != 0) {
            trp_buffer_truncate(result, last > start ? last - 1 : start);
        } else if (!(goes_up && absolute) && !(length == 1 && path[0] == '.')) {
            trp_buffer_append(result, "/", result->length > start);
            trp_buffer_append(result, path, length);
        }
    }
}

void trp_path_join(TrpBuffer *result, const char *folder, const char *path) {
    if (!trp_check_given(NULL, result) || !trp_check_given(NULL, folder) ||
        !trp_check_given(NULL, path)) {
        return;
    }
    if (root_length(path)) {
        folder = path;
        path = "";
    }
    size_t root = root_length(folder);
    for (size_t i = 0; i < root; i++) {
        trp_buffer_append(result, is_separator(folder[i]) ? "/" : folder + i, 1);
    }
    size_t start = result->length;
    add_parts(result, start, root, folder + root);
    add_parts(result, start, root, path);
    trp_buffer_append(result, ".", !root && result->length == start);
}

void trp_path_folder(TrpBuffer *result, const char *path) {
    if (!trp_check_given(NULL, result) || !trp_check_given(NULL, path)) {
        return;
    }
    trp_path_join(result, path, "..");
}

void trp_path_relative(TrpBuffer *result, const char *folder, const char *path) {
    if (!trp_check_given(NULL, result) || !trp_check_given(NULL, folder) ||
        !trp_check_given(NULL, path)) {
        return;
    }
    size_t root = root_length(path), start = result->length;
    if (root != root_length(folder) || strncmp(folder, path, root) != 0) {
        trp_buffer_append_text(result, path); /* on another drive */
        return;
    }
    folder += strcmp(folder, ".") == 0;
    size_t length = next_part(&folder);
    for (; length && length == next_part(&path) && memcmp(folder, path, length) == 0;
         length = next_part(&folder)) {
        folder += length;
        path += length;
    }
    for (; length; length = next_part(&folder)) {
        add_parts(result, start, false, "..");
        folder += length;
    }
    add_parts(result, start, false, path);
    trp_buffer_append(result, ".", result->length == start);
}
