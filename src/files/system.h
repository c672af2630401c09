/* The operating system's side of files. Each call gives 0 or an errno value. */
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

#endif
