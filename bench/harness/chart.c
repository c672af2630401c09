/* Drawing the rows' ratios as an SVG bar chart, on a logarithmic scale. */
#include "harness/table.h"

#include <math.h>

enum { WIDTH = 740, LEFT = 150, TOP = 50, ROW = 20, DOUBLING = 70, LOWEST = -2, HIGHEST = 5 };

static double across(double ratio) {
    return LEFT + (fmin(fmax(log2(ratio), LOWEST), HIGHEST) - LOWEST) * DOUBLING;
}

static const Side *peer_of(const Table *table, const Side *ours) {
    return ours->role == BENCH_OURS ? table_find(table, ours->key, BENCH_PEER) : NULL;
}

static void draw_row(FILE *file, int y, const Side *ours, double ratio) {
    double even = across(1), end = across(ratio);
    fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 10, y + 14, ours->key);
    fprintf(file, "<rect x='%.0f' y='%d' width='%.0f' height='12' fill='%s'/>", fmin(even, end),
            y + 4, fabs(end - even), ratio >= ours->target ? "#2878b5" : "#e08a2e");
    if (ours->target) {
        fprintf(file, "<path d='M%.0f %dv16' stroke='#222' stroke-width='2'/>",
                across(ours->target), y + 2);
    }
    fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%.2fx</text>\n", WIDTH - 20, y + 14,
            ratio);
}

bool table_write_chart(const Table *table, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    int bottom = TOP;
    for (size_t i = 0; i < table->count; i++) {
        bottom += peer_of(table, &table->sides[i]) ? ROW : 0;
    }
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='13' "
            "font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='%d' y='20'>The peer's cost over Troupe's. A tick is the target; "
            "orange falls short of it.</text>\n",
            WIDTH, bottom + 10, LEFT);
    for (int power = LOWEST; power <= HIGHEST; power++) {
        double ratio = exp2(power), x = across(ratio);
        fprintf(file, "<path d='M%.0f %dV%d' stroke='%s'/>", x, TOP, bottom,
                power ? "#ddd" : "#888");
        fprintf(file, "<text x='%.0f' y='%d' text-anchor='middle'>%gx</text>\n", x, TOP - 6, ratio);
    }
    int y = TOP;
    for (const Side *ours = table->sides; ours < table->sides + table->count; ours++) {
        const Side *peer = peer_of(table, ours);
        if (peer) {
            draw_row(file, y, ours, peer->best / ours->best);
            y += ROW;
        }
    }
    bool done = fputs("</svg>\n", file) >= 0;
    return fclose(file) == 0 && done;
}
