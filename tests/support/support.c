#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER = 16 };

static void *probe_resize(void *user, void *block, size_t old_size, size_t new_size) {
    Probe *probe = user;
    char *start = block ? (char *)block - HEADER : NULL;
    if (start) {
        assert_int_equal(*(size_t *)(void *)start, old_size);
    }
    if (!new_size) {
        probe->bytes -= old_size;
        free(start);
        return NULL;
    }
    if (++probe->allocations == probe->fail_at) {
        return NULL;
    }
    char *moved = realloc(start, new_size + HEADER);
    if (!moved) {
        abort();
    }
    probe->bytes += new_size - (block ? old_size : 0);
    memcpy(moved, &new_size, sizeof new_size);
    return moved + HEADER;
}

TrpAllocator probe_allocator(Probe *probe) {
    return (TrpAllocator){probe_resize, probe};
}

static void probe_write(void *user, const TrpDiagnostic *diagnostic) {
    Probe *probe = user;
    probe->errors += diagnostic->severity == TRP_ERROR;
    probe->warnings += diagnostic->severity == TRP_WARNING;
    probe->notes += diagnostic->severity == TRP_NOTE;
    if (probe->count < TRP_COUNT(probe->recorded)) {
        TrpLocation at = diagnostic->location;
        Recorded *entry = &probe->recorded[probe->count++];
        *entry = (Recorded){diagnostic->code, diagnostic->severity, at.line, at.column, "", ""};
        snprintf(entry->file, sizeof entry->file, "%s", at.file ? at.file : "");
        snprintf(entry->message, sizeof entry->message, "%s", diagnostic->message);
    }
}

TrpLog probe_log(Probe *probe) {
    return (TrpLog){probe_write, probe};
}

void probe_clear(Probe *probe) {
    probe->errors = probe->warnings = probe->notes = probe->count = 0;
}

const Recorded *probe_find(const Probe *probe, TrpCode code) {
    for (size_t i = 0; i < probe->count; i++) {
        if (probe->recorded[i].code == code) {
            return &probe->recorded[i];
        }
    }
    return NULL;
}

static void fail_with_log(const Probe *probe, const char *wanted, const char *file, int line) {
    for (const Recorded *at = probe->recorded; at < probe->recorded + probe->count; at++) {
        fprintf(stderr, "  %s:%u: %s: %s\n", at->file, at->line, trp_code_name(at->code),
                at->message);
    }
    fail_msg("%s:%d: expected %s", file, line, wanted);
}

const Recorded *probe_expect(const Probe *probe, TrpCode code, const char *file, int line) {
    const Recorded *found = probe_find(probe, code);
    if (!found) {
        fail_with_log(probe, trp_code_name(code), file, line);
    }
    return found;
}

void probe_expect_quiet(const Probe *probe, const char *file, int line) {
    if (probe->errors || probe->warnings) {
        fail_with_log(probe, "no diagnostics", file, line);
    }
}

void expect_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        fail_msg("%s:%d: expected \"%s\" in \"%s\"", file, line, part, text);
    }
}

void fail_each_allocation(bool (*job)(Probe *probe)) {
    for (size_t fail_at = 1;; fail_at++) {
        Probe probe = {.fail_at = fail_at};
        bool succeeded = job(&probe);
        assert_int_equal(probe.bytes, 0);
        if (probe.allocations < fail_at) {
            assert_true(succeeded);
            assert_true(fail_at > 1);
            return;
        }
        if (!succeeded) {
            assert_reported(&probe, TRP_OUT_OF_MEMORY);
        }
    }
}

uint64_t random_next(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return mixed ^ mixed >> 31;
}

uint32_t random_below(uint64_t *seed, uint32_t bound) {
    return (uint32_t)((random_next(seed) >> 32) * bound >> 32);
}

float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)(random_next(seed) >> 40) / (float)(1 << 24);
}
