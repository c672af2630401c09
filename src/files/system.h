/* The operating system's side of files. A call that gives an int gives 0 or an errno value. */
#ifndef TRP_FILES_SYSTEM_H
#define TRP_FILES_SYSTEM_H

#include <troupe/files.h>

#include <stdio.h>

/* `size` is what the file is expected to hold; a stream gives 0. */
int trp_system_open(const char *path, FILE **file, uint64_t *size);
/* Appends each name and a zero byte, as a TrpLoader's `list` does. */
int trp_system_list(const char *folder, TrpBuffer *names);
int trp_system_kind(const char *path, TrpPathKind *kind);
int trp_system_resolve(const char *path, TrpBuffer *result);
int trp_system_write(const char *path, const char *bytes, size_t length, TrpAllocator allocator);

/* Whether two tidy paths name one file, going by their text. Windows ignores letter case. */
bool trp_system_same_name(const char *one, const char *other);
/* Where the system ignores letter case, gives the names that follow `start` in a tidy path the case
 * that they have on disk. Says whether that changed any. */
bool trp_system_respell(char *path, size_t start);

#endif
