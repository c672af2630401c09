/* The file system calls behind a scratch folder, all with UTF-8 paths. */
#ifndef TESTS_PLATFORM_H
#define TESTS_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

/* Where temporary files belong. */
const char *platform_temporary_folder(void);
/* Makes a new folder, whose name it leaves in place of the XXXXXX that ends `pattern`. */
bool platform_make_unique_folder(char *pattern);
void platform_make_folder(const char *path);
FILE *platform_open(const char *path, bool writing);
/* Deletes a file, or a folder and everything in it. */
bool platform_remove(const char *path);

#endif
