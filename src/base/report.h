/* Sending diagnostics to a log. A message says what is wrong, then what to do about it. */
#ifndef TRP_BASE_REPORT_H
#define TRP_BASE_REPORT_H

#include "base/memory.h"

#define TRP_NOWHERE ((TrpLocation){0})

TRP_INLINE bool trp_failed(void) {
    return false;
}

/* Gives false, so that `return trp_error(...)` fails a call. */
#define trp_error(log, ...) (trp_report(log, TRP_ERROR, __VA_ARGS__), trp_failed())
#define trp_warning(log, ...) trp_report(log, TRP_WARNING, __VA_ARGS__)
#define trp_note(log, ...) trp_report(log, TRP_NOTE, __VA_ARGS__)
#define trp_out_of_memory(log) trp_error(log, TRP_OUT_OF_MEMORY, TRP_NOWHERE, "out of memory")

/* For a look-up whose failure means different things to different callers: which log hears of it,
 * how serious it is, and which place in a file is at fault. */
typedef struct TrpDiagnosticContext {
    const TrpLog *log;
    TrpSeverity severity;
    TrpLocation location;
} TrpDiagnosticContext;

#define TRP_AS_ERROR(log, location) (&(TrpDiagnosticContext){log, TRP_ERROR, location})
#define TRP_AS_WARNING(log, location) (&(TrpDiagnosticContext){log, TRP_WARNING, location})
#define trp_report_in(context, code, ...) \
    trp_report((context)->log, (context)->severity, code, (context)->location, __VA_ARGS__)

/* Appends the line that trp_diagnostic_print prints. */
void trp_diagnostic_write(const TrpDiagnostic *diagnostic, TrpBuffer *text);
void trp_log_write(const TrpLog *log, const TrpDiagnostic *diagnostic);
/* A log that drops every diagnostic, but sets `*ran_out` if memory runs out. */
TrpLog trp_quiet_log(bool *ran_out);

/* False, with an error that names the calling function and the argument, if `pointer` is NULL.
 * `log` is only evaluated then, and is NULL for the default log. */
#define trp_check_given(log, pointer) \
    (!TRP_UNLIKELY(!(pointer)) || (trp_report_null(log, __func__, #pointer), trp_failed()))
/* The same for an array, which may be NULL while `count` is 0. */
#define trp_check_items(log, items, count) (!(count) || trp_check_given(log, items))
void trp_report_null(const TrpLog *log, const char *call, const char *argument);

#endif
