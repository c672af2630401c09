/* Drawing each row's ratio to its strongest peer as an SVG bar chart, on a logarithmic scale. */
#include "harness/table.h"

#include <math.h>

enum { WIDTH = 860, LEFT = 150, TOP = 50, ROW = 20, DOUBLING = 50, LOWEST = -3, HIGHEST = 5 };

static double across(double ratio) {
    return LEFT + (fmin(fmax(log2(ratio), LOWEST), HIGHEST) - LOWEST) * DOUBLING;
}

static const Side *peer_of(const Table *table, const Side *ours) {
    return ours->role == BENCH_OURS ? table_strongest(table, ours) : NULL;
}

static void draw_row(FILE *file, int y, const Side *ours, const Side *peer) {
    double ratio = peer->best / ours->best, even = across(1), end = across(ratio);
    fprintf(file, "<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 10, y + 14, ours->key);
    fprintf(file, "<rect x='%.0f' y='%d' width='%.0f' height='12' fill='%s'/>", fmin(even, end),
            y + 4, fabs(end - even), ratio >= 1 ? "#2878b5" : "#e08a2e");
    fprintf(file, "<text x='%.0f' y='%d'>%.2fx %s</text>\n", across(HUGE_VAL) + 12, y + 14, ratio,
            table_name(ours, peer));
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
            "<text x='%d' y='20'>The strongest peer's cost over Troupe's. "
            "Orange is where the peer wins.</text>\n",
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
            draw_row(file, y, ours, peer);
            y += ROW;
        }
    }
    bool done = fputs("</svg>\n", file) >= 0;
    return fclose(file) == 0 && done;
}
