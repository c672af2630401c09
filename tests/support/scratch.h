/* A temporary folder for a test's files. Every call fails the test if it cannot do its job. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "support/platform.h"
#include "support/support.h"

#include <troupe/files.h>

/* What its calls give lasts until scratch_remove. */
typedef struct Scratch {
    const char *folder;
    struct ScratchText *texts;
} Scratch;

Scratch scratch_create(void);
/* Deletes the folder and everything in it. */
void scratch_remove(Scratch *scratch);

/* The full path of `name`, which may have folders in it. */
const char *scratch_path(Scratch *scratch, const char *name);
/* These make any folders on the way, and give the full path. */
const char *scratch_write(Scratch *scratch, const char *name, const char *text);
const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *bytes,
                                size_t length);
/* The file's text, or NULL if there is no such file. */
const char *scratch_read(Scratch *scratch, const char *name);
void scratch_delete(Scratch *scratch, const char *name);
void scratch_rename(Scratch *scratch, const char *from, const char *to);
/* A symbolic link, where PLATFORM_HAS_LINKS. Elsewhere it skips the rest of the test. */
void scratch_link(Scratch *scratch, const char *name, const char *target);

/* Options that allocate from the probe and report to it. */
TrpFileOptions probe_file_options(Probe *probe);

#endif
