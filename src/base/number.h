/* Numbers as text, the same in every locale. */
#ifndef TRP_BASE_NUMBER_H
#define TRP_BASE_NUMBER_H

#include <troupe/base.h>

enum { TRP_NUMBER_TEXT_SIZE = 32 };

/* Each writes the shortest text that reads back as the same bits, then a zero byte, and gives the
 * length. `text` has room for TRP_NUMBER_TEXT_SIZE bytes. The non-finite are nan, inf and -inf. */
size_t trp_float_write(char *text, float value);
size_t trp_double_write(char *text, double value);
size_t trp_int_write(char *text, int64_t value);
size_t trp_uint_write(char *text, uint64_t value);

/* Each reads one number from the start of zero-terminated text, and gives where it stopped. NULL
 * means that there was no number, or a finite one too large for the type. */
const char *trp_float_read(const char *text, float *value);
const char *trp_double_read(const char *text, double *value);
const char *trp_int_read(const char *text, int64_t *value);
const char *trp_uint_read(const char *text, uint64_t *value);

#endif
