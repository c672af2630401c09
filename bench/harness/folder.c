#include "harness/folder.h"

#include "harness/bench.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = P_tmpdir "/troupe-bench-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

void bench_enter_folder(void) {
    BENCH_REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0 && chdir(folder) == 0);
}

void bench_write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    BENCH_REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
