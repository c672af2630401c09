#include "scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    const char *parent = getenv("TMPDIR");
    scratch.folder = mkdtemp(join(&scratch, parent && *parent ? parent : "/tmp", "troupe-XXXXXX"));
    assert_non_null(scratch.folder);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_remove(Scratch *scratch) {
    assert_int_equal(nftw(scratch->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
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
        mkdir(path, 0777);
        *at = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text) {
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

const char *scratch_read(Scratch *scratch, const char *name) {
    const char *path = scratch_path(scratch, name);
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    char *text = new_text(scratch, (size_t)status.st_size);
    assert_int_equal(fread(text, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    return text;
}

TrpFileOptions probe_file_options(Probe *probe) {
    return (TrpFileOptions){.allocator = probe_allocator(probe), .log = probe_log(probe)};
}
