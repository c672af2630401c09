/* The file system calls behind a scratch folder, all with UTF-8 paths. */
#ifndef TESTS_PLATFORM_H
#define TESTS_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
#define PLATFORM_NULL_DEVICE "NUL"
#else
#define PLATFORM_NULL_DEVICE "/dev/null"
#endif

/* Where temporary files belong. */
const char *platform_temporary_folder(void);
/* Makes a new folder, whose name it leaves in place of the XXXXXX that ends `pattern`. */
bool platform_make_unique_folder(char *pattern);
void platform_make_folder(const char *path);
FILE *platform_open(const char *path, bool writing);
/* Deletes a file, or a folder and everything in it. */
bool platform_remove(const char *path);
/* Replaces a file that is at `to`. */
bool platform_rename(const char *from, const char *to);
bool platform_change_folder(const char *path);

/* Symbolic links need a privilege on Windows, and Wine cannot make them. */
#ifdef _WIN32
enum { PLATFORM_HAS_LINKS = false };
#else
enum { PLATFORM_HAS_LINKS = true };
#endif
bool platform_link(const char *path, const char *target);

#endif
