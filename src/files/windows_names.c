#include "files/windows_names.h"

#include "base/names.h"

#include <string.h>

/* A device keeps its meaning in every folder, and with spaces and any extension after it. */
static bool is_device(const char *name) {
    static const char *const plain[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const raised_digits[] = {"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
    size_t length = strcspn(name, "./");
    while (length && name[length - 1] == ' ') {
        length--;
    }
    char stem[sizeof "conout$"] = "";
    for (size_t i = 0; length < sizeof stem && i < length; i++) {
        stem[i] = (char)trp_lower_case(name[i]);
    }
    bool is_port = strncmp(stem, "com", 3) == 0 || strncmp(stem, "lpt", 3) == 0;
    bool found = is_port && length == 4 && stem[3] >= '1' && stem[3] <= '9';
    for (size_t i = 0; i < TRP_COUNT(raised_digits); i++) {
        found |= is_port && strcmp(stem + 3, raised_digits[i]) == 0;
    }
    for (size_t i = 0; i < TRP_COUNT(plain); i++) {
        found |= strcmp(stem, plain[i]) == 0;
    }
    return found;
}

const char *trp_windows_objection(const char *path) {
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at < ' ' || strchr("<>:\"\\|?*", *at)) {
            return "has one of < > : \" \\ | ? * or a control character, which Windows forbids";
        }
    }
    for (const char *name = path; *name; name += strspn(name, "/")) {
        if (is_device(name)) {
            return "has a name that Windows keeps for a device";
        }
        size_t length = strcspn(name, "/");
        bool is_here = length == 1 && *name == '.';
        name += length;
        if (length && !is_here && (name[-1] == '.' || name[-1] == ' ')) {
            return "has a name that ends in a dot or a space, which Windows drops";
        }
    }
    return NULL;
}

const char *trp_system_objection(const char *path) {
#ifdef _WIN32
    return trp_windows_objection(path);
#else
    (void)path;
    return NULL;
#endif
}
