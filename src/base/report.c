#include "base/report.h"

#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 2048, LONGEST_SUGGESTION = 128 };

const char *trp_version(void) {
    return TRP_VERSION;
}

const char *trp_code_name(TrpCode code) {
#define CODE_NAME(member, name) name,
    static const char *const names[] = {TRP_CODES(CODE_NAME)};
    return (size_t)code < TRP_COUNT(names) ? names[code] : "";
}

/* What a diagnostic's line has before its message. */
typedef struct Heading {
    const char *file;
    char rest[48];
} Heading;

static Heading heading_of(const TrpDiagnostic *diagnostic) {
    static const char *const severities[] = {"error", "warning", "note"};
    TrpLocation at = diagnostic->location;
    Heading heading = {.file = at.file ? at.file : "troupe"};
    char position[32] = "";
    if (at.line) {
        snprintf(position, sizeof position, ":%lu:%lu", (unsigned long)at.line,
                 (unsigned long)(at.column ? at.column : 1));
    }
    snprintf(heading.rest, sizeof heading.rest, "%s: %s: ", position,
             severities[diagnostic->severity]);
    return heading;
}

void trp_diagnostic_print(const TrpDiagnostic *diagnostic) {
    Heading heading = heading_of(diagnostic);
    fprintf(stderr, "%s%s%s\n", heading.file, heading.rest, diagnostic->message);
}

void trp_diagnostic_write(const TrpDiagnostic *diagnostic, TrpBuffer *text) {
    Heading heading = heading_of(diagnostic);
    trp_buffer_format(text, "%s%s%s\n", heading.file, heading.rest, diagnostic->message);
}

void trp_log_write(const TrpLog *log, const TrpDiagnostic *diagnostic) {
    if (log && log->write) {
        log->write(log->user, diagnostic);
    } else {
        trp_diagnostic_print(diagnostic);
    }
}

void trp_report(const TrpLog *log, TrpSeverity severity, TrpCode code, TrpLocation location,
                const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= LONGEST_MESSAGE) {
        char *end = message + sizeof message - sizeof "...";
        while (end > message && (*end & 0xC0) == 0x80) {
            end--;
        }
        memcpy(end, "...", sizeof "...");
    }
    /* Messages quote users' text, which must not forge a line or steer a terminal. */
    for (char *at = message; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
    trp_log_write(log, &(TrpDiagnostic){code, severity, location, message});
}

void trp_report_null(const TrpLog *log, const char *call, const char *argument) {
    size_t length = strlen(call);
    length -= call[length - 1] == '_'; /* the user wrote the macro, which has no underscore */
    trp_report(log, TRP_ERROR, TRP_BAD_CALL, TRP_NOWHERE, "%.*s: `%s` is NULL", (int)length, call,
               argument);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. Stops past `most`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                            size_t most) {
    uint8_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = SIZE_MAX;
        for (size_t j = 0; j <= b_length; j++) {
            size_t cost = i + j;
            if (i && j) {
                cost =
                    above[j - 1] + (size_t)(trp_lower_case(a[i - 1]) != trp_lower_case(b[j - 1]));
                cost = smaller(cost, smaller(above[j], row[j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost = smaller(cost, two_above[j - 2] + 1u);
            }
            row[j] = (uint8_t)cost;
            least = smaller(least, cost);
        }
        if (least > most) {
            return least;
        }
    }
    return rows[a_length % 3][b_length];
}

void trp_suggestion_offer(TrpSuggestion *suggestion, const char *known) {
    size_t wanted_length = strlen(suggestion->wanted), known_length = strlen(known);
    size_t most = smaller((wanted_length + 1) / 3, 3);
    if (wanted_length > LONGEST_SUGGESTION || known_length > LONGEST_SUGGESTION ||
        known_length > wanted_length + most || wanted_length > known_length + most) {
        return;
    }
    size_t distance = edit_distance(suggestion->wanted, wanted_length, known, known_length, most);
    if (distance <= most && (!suggestion->hint[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", known);
    }
}

static void note_lack_of_memory(void *user, const TrpDiagnostic *diagnostic) {
    *(bool *)user |= diagnostic->code == TRP_OUT_OF_MEMORY;
}

TrpLog trp_quiet_log(bool *ran_out) {
    return (TrpLog){note_lack_of_memory, ran_out};
}
