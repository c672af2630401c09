/* Temporary folders for the files of a row. */
#ifndef BENCH_FOLDER_H
#define BENCH_FOLDER_H

#include <stddef.h>

/* Makes an empty folder the current one, until the program ends and it is removed. */
void bench_enter_folder(void);
void bench_write_file(const char *name, const void *bytes, size_t size);

#endif
