#include "scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32 /* where a path that reached a narrow call would be misread */
#define FOLDER_PATTERN "troupe-\xC5\xBC\xE9\x9B\xAA-XXXXXX"
#else
#define FOLDER_PATTERN "troupe-XXXXXX"
#endif

typedef struct ScratchText {
    struct ScratchText *next;
    char text[];
} ScratchText;

static char *new_text(Scratch *scratch, size_t length) {
    ScratchText *kept = calloc(1, sizeof *kept + length + 1);
    if (!kept) {
        abort();
    }
    kept->next = scratch->texts;
    scratch->texts = kept;
    return kept->text;
}

static char *join(Scratch *scratch, const char *folder, const char *name) {
    size_t length = strlen(folder) + 1 + strlen(name);
    char *path = new_text(scratch, length);
    snprintf(path, length + 1, "%s/%s", folder, name);
    return path;
}

Scratch scratch_create(void) {
    Scratch scratch = {0};
    char *folder = join(&scratch, platform_temporary_folder(), FOLDER_PATTERN);
    assert_true(platform_make_unique_folder(folder));
    scratch.folder = folder;
    return scratch;
}

void scratch_remove(Scratch *scratch) {
    assert_true(platform_remove(scratch->folder));
    for (ScratchText *at = scratch->texts, *next; at; at = next) {
        next = at->next;
        free(at);
    }
    *scratch = (Scratch){0};
}

const char *scratch_path(Scratch *scratch, const char *name) {
    return join(scratch, scratch->folder, name);
}

const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *bytes,
                                size_t length) {
    char *path = join(scratch, scratch->folder, name);
    for (char *at = path + strlen(scratch->folder); (at = strchr(at + 1, '/')) != NULL;) {
        *at = '\0';
        platform_make_folder(path);
        *at = '/';
    }
    FILE *file = platform_open(path, true);
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text) {
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

const char *scratch_read(Scratch *scratch, const char *name) {
    FILE *file = platform_open(scratch_path(scratch, name), false);
    if (!file) {
        return NULL;
    }
    struct stat status;
    assert_int_equal(fstat(fileno(file), &status), 0);
    char *text = new_text(scratch, (size_t)status.st_size);
    assert_int_equal(fread(text, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    return text;
}

void scratch_delete(Scratch *scratch, const char *name) {
    assert_true(platform_remove(scratch_path(scratch, name)));
}

void scratch_rename(Scratch *scratch, const char *from, const char *to) {
    assert_true(platform_rename(scratch_path(scratch, from), scratch_path(scratch, to)));
}

void scratch_link(Scratch *scratch, const char *name, const char *target) {
    if (!PLATFORM_HAS_LINKS) {
        skip();
    }
    assert_true(platform_link(scratch_path(scratch, name), target));
}

TrpFileOptions probe_file_options(Probe *probe) {
    return (TrpFileOptions){.allocator = probe_allocator(probe), .log = probe_log(probe)};
}
