#ifndef BENCH_SHARED_FOLDER_H
#define BENCH_SHARED_FOLDER_H

/* With all that it holds. */
void remove_folder(const char *folder);

#endif
