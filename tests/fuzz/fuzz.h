/* What every fuzz target uses. A broken promise aborts, which libFuzzer reports as a finding. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <troupe/save.h>
#include <troupe/troupe.h>

/* Each *_fuzz.c defines this. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

enum { MOST_PACKED_FILES = 16 };

/* One input's run. An input is a file, and then more files, each after a line "--- NAME". */
typedef struct Run {
    TrpFileOptions options; /* capped memory, a log that counts, and these files and no others */
    TrpSource files[MOST_PACKED_FILES];
    size_t file_count;
    size_t bytes, errors;
    bool ran_out;         /* of memory, after which a round trip proves nothing */
    char last_error[512]; /* shown with a finding */
    TrpBuffer text;
    void (*before_save)(TrpWorld *world); /* may be NULL */
} Run;

/* `name` is that of the first file. */
void run_start(Run *run, const char *name, const void *bytes, size_t length);
/* Starts on the files in project.txt. */
void run_start_project(Run *run);
/* Requires that all memory came back. */
void run_finish(Run *run);
#define require(run, promise) run_require(run, promise, #promise)
void run_require(const Run *run, bool holds, const char *promise);
/* Requires that a call that failed has said why. */
bool explained(const Run *run, bool succeeded);

TrpRegistry *run_registry(Run *run);
TrpWorld *run_world(Run *run, TrpRegistry *registry);
TrpDocument *run_parse(Run *run, TrpSource source);
/* NULL if it is refused. */
TrpWorld *run_load_save(Run *run, TrpRegistry *registry, TrpSource save);

/* Written, read and written again, the document is the same. */
void require_stable_text(Run *run, const TrpDocument *document);
/* Plays a few frames. Then the world must come back from its save as it is. */
void play_and_restore(Run *run, TrpRegistry *registry, TrpWorld *world);
/* Takes what an importer gave, which must load without an error, and frees it. */
void require_sound_import(Run *run, TrpDocument *imported);

#endif
