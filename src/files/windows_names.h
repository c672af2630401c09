/* The names that a file cannot have on Windows. */
#ifndef TRP_FILES_WINDOWS_NAMES_H
#define TRP_FILES_WINDOWS_NAMES_H

/* Why Windows would refuse this tidy, relative path, or take it for a device, another file or a
 * file's hidden stream. NULL if it would not. The answer is the same on every system. */
const char *trp_windows_objection(const char *path);

/* That on Windows, and NULL elsewhere. */
const char *trp_system_objection(const char *path);

#endif
