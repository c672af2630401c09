#include "import/tiled/pattern.h"

#include "base/number.h"

#include <string.h>

static bool insert(Pattern *pattern, int at, PatternStep step) {
    if (pattern->count == PATTERN_MOST_STEPS) {
        return false;
    }
    memmove(&pattern->steps[at + 1], &pattern->steps[at],
            (size_t)(pattern->count++ - at) * sizeof step);
    pattern->steps[at] = step;
    return true;
}

static bool append(Pattern *pattern, PatternStep step) {
    return insert(pattern, pattern->count, step);
}

static void allow(PatternStep *step, unsigned first, unsigned last) {
    for (unsigned byte = first; byte <= last; byte++) {
        step->bytes[byte / 8] |= (uint8_t)(1 << byte % 8);
    }
}

static void invert(PatternStep *step) {
    for (size_t i = 0; i < sizeof step->bytes; i++) {
        step->bytes[i] ^= 0xFF;
    }
}

/* Adds the letter or the escape at `text` to the step. Gives what follows it, or NULL. */
static const char *read_letter(PatternStep *step, const char *text) {
    static const struct {
        unsigned char letter;
        const char *ranges;
    } sets[] = {{'d', "09"}, {'w', "09AZaz__"}, {'s', "\t\r  "}};
    bool is_escape = *text == '\\';
    unsigned char letter = (unsigned char)text[is_escape], lower = letter | 0x20;
    for (size_t i = 0; is_escape && i < TRP_COUNT(sets); i++) {
        if (lower == sets[i].letter) {
            PatternStep set = {0};
            for (const char *range = sets[i].ranges; *range; range += 2) {
                allow(&set, (unsigned char)range[0], (unsigned char)range[1]);
            }
            for (size_t byte = 0; byte < sizeof set.bytes; byte++) {
                step->bytes[byte] |= letter == lower ? set.bytes[byte] : (uint8_t)~set.bytes[byte];
            }
            return text + 2;
        }
    }
    if (!letter ||
        (is_escape && ((lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9')))) {
        return NULL;
    }
    allow(step, letter, letter);
    return text + is_escape + 1;
}

/* `text` is just past the bracket. */
static const char *read_class(PatternStep *step, const char *text) {
    bool is_negated = *text == '^';
    text += is_negated;
    do {
        if (*text && *text != '\\' && text[1] == '-' && text[2] && !strchr("]\\", text[2])) {
            allow(step, (unsigned char)text[0], (unsigned char)text[2]);
            text += 3;
        } else {
            text = strncmp(text, "[:", 2) == 0 ? NULL : read_letter(step, text);
        }
    } while (text && *text != ']');
    if (is_negated) {
        invert(step);
    }
    return text ? text + 1 : NULL;
}

static const char *read_atom(Pattern *pattern, const char *text) {
    PatternStep step = {.kind = *text == '^'   ? PATTERN_START
                                : *text == '$' ? PATTERN_END
                                               : PATTERN_BYTE};
    if (*text == '.') {
        invert(&step);
    }
    text = strchr("^$.", *text)   ? text + 1
           : *text == '['         ? read_class(&step, text + 1)
           : strchr("*+?", *text) ? NULL
                                  : read_letter(&step, text);
    return text && append(pattern, step) ? text : NULL;
}

static PatternStep fork_to(int eager, int lazy, bool is_lazy) {
    return (PatternStep){PATTERN_FORK, .first = is_lazy ? lazy : eager,
                         .second = is_lazy ? eager : lazy};
}

/* Replaces the steps from `start` on with copies of them. `most` is UINT64_MAX for no limit. */
static bool repeat(Pattern *pattern, int start, uint64_t least, uint64_t most, bool is_lazy) {
    PatternStep body[PATTERN_MOST_STEPS];
    int length = pattern->count - start;
    memcpy(body, &pattern->steps[start], (size_t)length * sizeof *body);
    pattern->count = start;
    bool is_endless = most == UINT64_MAX;
    uint64_t copies = is_endless ? least + 1 : most;
    bool ok = least <= most && least < PATTERN_MOST_STEPS && copies <= PATTERN_MOST_STEPS;
    for (uint64_t i = 0; ok && i < copies; i++) {
        ok = i < least || append(pattern, fork_to(1, length + 1 + is_endless, is_lazy));
        for (int step = 0; ok && step < length; step++) {
            ok = append(pattern, body[step]);
        }
    }
    return ok &&
           (!is_endless || append(pattern, (PatternStep){PATTERN_JUMP, .first = -length - 1}));
}

static const char *read_repeat(Pattern *pattern, int start, const char *text) {
    uint64_t least = *text == '+', most = *text == '?' ? 1 : UINT64_MAX;
    if (*text == '{' && text[1] >= '0' && text[1] <= '9') {
        text = trp_uint_read(text + 1, &least);
        most = text && *text == ',' ? UINT64_MAX : least;
        if (text && *text == ',') {
            text = text[1] == '}' ? text + 1 : trp_uint_read(text + 1, &most);
        }
        if (!text || *text != '}') {
            return NULL;
        }
    } else if (!*text || !strchr("*+?", *text)) {
        return text;
    }
    bool is_lazy = text[1] == '?';
    return repeat(pattern, start, least, most, is_lazy) ? text + 1 + is_lazy : NULL;
}

/* A group that is still open. */
typedef struct Group {
    int start, body;
    int jump;    /* that ends its last alternative but one; 0 if there is none */
    int capture; /* -1 if it is none */
} Group;

static void end_alternative(Pattern *pattern, Group *group) {
    if (group->jump) {
        pattern->steps[group->jump].first = pattern->count - group->jump;
    }
}

static bool add_alternative(Pattern *pattern, Group *group) {
    end_alternative(pattern, group);
    group->jump = pattern->count + 1;
    return insert(pattern, group->body, fork_to(1, pattern->count - group->body + 2, false)) &&
           append(pattern, (PatternStep){.kind = PATTERN_JUMP});
}

static bool add_mark(Pattern *pattern, const Group *group, bool is_end) {
    return group->capture < 0 ||
           append(pattern, (PatternStep){PATTERN_MARK, .first = 2 * group->capture + is_end});
}

static const char *open_group(Pattern *pattern, Group *group, const char *text) {
    bool captures = strncmp(text, "(?:", 3) != 0;
    *group = (Group){pattern->count, pattern->count + captures,
                     .capture = captures ? pattern->captures++ : -1};
    return add_mark(pattern, group, false) ? text + (captures ? 1 : 3) : NULL;
}

const char *trp_pattern_read(Pattern *pattern, const char *text) {
    enum { DEEPEST = 16 };
    Group groups[DEEPEST] = {{0}}, *group = groups;
    pattern->count = pattern->captures = 0;
    for (const char *next; *text; text = next) {
        int start = pattern->count;
        if (*text == '(') {
            next = group < groups + DEEPEST - 1 ? open_group(pattern, ++group, text) : NULL;
        } else if (*text == '|') {
            next = add_alternative(pattern, group) ? text + 1 : NULL;
        } else if (*text == ')') {
            end_alternative(pattern, group);
            next = group > groups && add_mark(pattern, group, true)
                       ? read_repeat(pattern, group->start, text + 1)
                       : NULL;
            group -= group > groups;
        } else {
            next = read_atom(pattern, text);
            next = next ? read_repeat(pattern, start, next) : NULL;
        }
        if (!next) {
            return text;
        }
    }
    end_alternative(pattern, group);
    return group > groups ? text : NULL;
}

/* One way through the pattern. All of them read the name together, a byte at a time. */
typedef struct Thread {
    int step;
    uint8_t marks[4];
} Thread;

typedef struct Threads {
    Thread items[PATTERN_MOST_STEPS + 1]; /* the most preferred first */
    int count;
    bool has_reached[PATTERN_MOST_STEPS + 1];
} Threads;

/* Follows a thread to the steps that take a byte, or to the pattern's end. */
static void add_thread(const Pattern *pattern, Threads *threads, Thread first, size_t at,
                       size_t length) {
    Thread waiting[PATTERN_MOST_STEPS + 2] = {first};
    for (int count = 1; count;) {
        Thread thread = waiting[--count];
        if (threads->has_reached[thread.step]) {
            continue;
        }
        threads->has_reached[thread.step] = true;
        const PatternStep *step =
            thread.step < pattern->count ? &pattern->steps[thread.step] : NULL;
        if (!step || step->kind == PATTERN_BYTE) {
            threads->items[threads->count++] = thread;
            continue;
        }
        if (step->kind == PATTERN_FORK) {
            waiting[count] = thread;
            waiting[count++].step += step->second;
        } else if (step->kind == PATTERN_MARK && step->first < (int)sizeof thread.marks) {
            thread.marks[step->first] = (uint8_t)at;
        }
        thread.step += step->kind == PATTERN_FORK || step->kind == PATTERN_JUMP ? step->first : 1;
        if ((step->kind != PATTERN_START || at == 0) &&
            (step->kind != PATTERN_END || at == length)) {
            waiting[count++] = thread;
        }
    }
}

bool trp_pattern_match(const Pattern *pattern, const char *name, uint8_t marks[4]) {
    size_t length = strlen(name);
    Threads now = {0};
    bool matched = false;
    for (size_t at = 0; at <= length && length <= PATTERN_LONGEST_NAME; at++) {
        if (!matched) {
            add_thread(pattern, &now, (Thread){0}, at, length);
        }
        Threads next = {0};
        unsigned byte = (unsigned char)name[at];
        for (int i = 0; i < now.count; i++) {
            Thread thread = now.items[i];
            if (thread.step == pattern->count) {
                memcpy(marks, thread.marks, sizeof thread.marks);
                matched = true;
                break; /* the rest are less preferred */
            }
            if (at < length && pattern->steps[thread.step++].bytes[byte / 8] >> byte % 8 & 1) {
                add_thread(pattern, &next, thread, at + 1, length);
            }
        }
        now = next;
    }
    return matched;
}
