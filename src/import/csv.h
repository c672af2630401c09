/* Splitting CSV text into rows of cells. */
#ifndef TRP_IMPORT_CSV_H
#define TRP_IMPORT_CSV_H

#include "base/memory.h"

/* Set `at`, `line`, `separator` and the allocator of `cell_text`. The text is as
 * trp_text_file_read gives it, and has ended when `*at` is zero. */
typedef struct TrpCsv {
    const char *at;
    uint32_t line; /* of `at` */
    char separator;
    bool single_line; /* a quoted cell may not run past the line's end */
    TrpBuffer cell_text;
    TRP_ARRAY(size_t) cell_starts;
} TrpCsv;

typedef enum TrpCsvResult { TRP_CSV_ROW, TRP_CSV_BAD_QUOTE, TRP_CSV_NO_MEMORY } TrpCsvResult;

/* Reads the next row. Spaces around a cell are dropped unless they are inside its quotes, and so
 * are empty cells at the row's end: a blank row has no cells. */
TrpCsvResult trp_csv_read_row(TrpCsv *csv);
/* Empty past the row's end. */
const char *trp_csv_cell(const TrpCsv *csv, size_t column);
void trp_csv_free(TrpCsv *csv);

#endif
