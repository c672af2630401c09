#include "shared/folder.h"

#include "harness/bench.h"

#include <ftw.h>
#include <stdio.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(const char *folder) {
    BENCH_REQUIRE(nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS) == 0);
}
