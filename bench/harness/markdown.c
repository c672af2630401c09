/* Writing the rows as Markdown. Only the first table compares Troupe with anything but itself. */
#include "harness/table.h"

#include <string.h>

typedef enum Section { PEERS, ALONE, BASELINES, SCALING, SECTION_COUNT } Section;

static const struct {
    const char *title, *columns[6];
} sections[SECTION_COUNT] = {
    [PEERS] = {"Beside peers", {"Row", "Troupe", "Strongest peer", "Its cost", "Ratio", "Target"}},
    [ALONE] = {"With no peer", {"Row", "Troupe"}},
    [BASELINES] = {"Beside itself", {"Row", "Troupe", "Beside", "Its cost", "Ratio", "Target"}},
    [SCALING] = {"Scaling", {"Check", "Troupe", "Beside", "Its cost", "Growth"}}};

/* A negative width aligns a column to the left. */
static const int widths[6] = {-17, 8, -37, 8, 6, -1};

typedef struct Cell {
    char text[128];
} Cell;

/* To three figures or so, and never with an exponent. */
static Cell figure(double value, const char *suffix) {
    Cell cell;
    snprintf(cell.text, sizeof cell.text, "%.*f%s", (value < 10) + (value < 100), value, suffix);
    return cell;
}

static Cell cost(const Side *side) {
    if (strcmp(side->unit, "bytes") == 0) {
        return figure(side->best, " B");
    }
    return side->best >= 1e6   ? figure(side->best / 1e6, " ms")
           : side->best >= 1e4 ? figure(side->best / 1e3, " us")
                               : figure(side->best, " ns");
}

/* It names the peer that the target is set against, unless the row shows that one already. */
static Cell verdict(const Table *table, const Side *ours, const Side *shown) {
    const Side *against = table_against(table, ours);
    Cell cell = {""};
    if (!ours->target) {
        return cell;
    }
    if (!against) {
        snprintf(cell.text, sizeof cell.text, "%gx %s: not installed", ours->target, ours->name);
        return cell;
    }
    double ratio = against->best / ours->best;
    const char *word = ratio >= ours->target ? "met" : "**missed**";
    if (against == shown) {
        snprintf(cell.text, sizeof cell.text, "%gx: %s", ours->target, word);
    } else {
        snprintf(cell.text, sizeof cell.text, "%gx %s: %s, at %.12s", ours->target, ours->name,
                 word, figure(ratio, "x").text);
    }
    return cell;
}

static Section section_of(const Table *table, const Side *ours) {
    return table_find(table, ours->key, BENCH_SMALLER)    ? SCALING
           : table_find(table, ours->key, BENCH_BASELINE) ? BASELINES
           : *ours->name                                  ? PEERS
                                                          : ALONE;
}

static void print_line(Section section, const char *const cells[6], FILE *file) {
    for (size_t i = 0; i < 6 && sections[section].columns[i]; i++) {
        fprintf(file, "| %*s ", widths[i], cells[i]);
    }
    fputs("|\n", file);
}

static void print_row(const Table *table, const Side *ours, Section section, FILE *file) {
    const Side *other =
        section == PEERS ? table_strongest(table, ours) : table_against(table, ours);
    Cell own = cost(ours), its = {"-"}, ratio = {"-"}, target = verdict(table, ours, other);
    if (other) {
        its = cost(other);
        ratio =
            figure(section == SCALING ? ours->best / other->best : other->best / ours->best, "x");
    }
    print_line(section,
               (const char *[]){ours->key, own.text, table_name(ours, other), its.text, ratio.text,
                                target.text},
               file);
}

static void print_section(const Table *table, Section section, FILE *file) {
    bool has_head = false;
    for (const Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        if (ours->role != BENCH_OURS || section_of(table, ours) != section) {
            continue;
        }
        if (!has_head) {
            fprintf(file, "\n## %s\n\n", sections[section].title);
            print_line(section, sections[section].columns, file);
            print_line(section, (const char *[]){"---", "---:", "---", "---:", "---:", "---"},
                       file);
            has_head = true;
        }
        print_row(table, ours, section, file);
    }
}

/* The marks, and the rivals that were not the strongest. */
static void print_other_figures(const Table *table, FILE *file) {
    const char *head = "\n## Other figures\n\n";
    const Side *end = table->sides + table->count;
    for (const Side *ours = table->sides; ours < end; ours++) {
        size_t count = 0;
        for (const Side *side = table->sides; ours->role == BENCH_OURS && side < end; side++) {
            if (side->role < BENCH_RIVAL || strcmp(side->key, ours->key) != 0 ||
                side == table_strongest(table, ours)) {
                continue;
            }
            if (count++) {
                fputs("; ", file);
            } else {
                fprintf(file, "%s- `%s`: ", head, ours->key);
                head = "";
            }
            fprintf(file, "%s %s", side->name, cost(side).text);
        }
        fputs(count ? "\n" : "", file);
    }
}

void table_print(const Table *table, FILE *file) {
    for (Section section = 0; section < SECTION_COUNT; section++) {
        print_section(table, section, file);
    }
    print_other_figures(table, file);
}
