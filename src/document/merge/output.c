/* Writing the two views as one text, and naming the conflicts. */
#include "document/merge/model.h"
#include "document/xml/writer.h"

#include <stdio.h>

enum { BOTH = SIDES };

typedef struct Output {
    Merge *merge;
    TrpWriter writer;
    size_t marker_end; /* where the last marker stops; 0 before the first */
    size_t counted;    /* the text up to here has `lines` line ends */
    uint32_t lines;
} Output;

typedef struct Description {
    char text[400];
} Description;

/* As in <actor id="boss">, by what names it. */
static Description describe(const TrpElement *element) {
    Description description;
    if (!trp_element_is_tag(element)) {
        snprintf(description.text, sizeof description.text, "'%.40s'", element->text);
    } else if (!element->attribute_count) {
        snprintf(description.text, sizeof description.text, "<%.60s>", element->name);
    } else {
        const char *name = trp_element_get(element, "id") ? "id" : element->attributes->name;
        snprintf(description.text, sizeof description.text, "<%.60s %.60s=\"%.200s\">",
                 element->name, name, trp_element_get(element, name));
    }
    return description;
}

static void report_conflicts(Output *output, Item *item, int view) {
    static const char *const causes[CONFLICT_KINDS] = {
        [TWO_VALUES] = "has a different value on each side",
        [DELETED_AND_EDITED] =
            "was deleted on one side, and changed, moved or added to on the other",
        [DELETED_AND_REFERRED_TO] = "was deleted on one side, and is newly used on the other",
        [TWO_ADDITIONS] = "was added differently on each side (to keep both, change one id)",
        [TWO_MOVES] = "was moved to a different place on each side",
        [LOOP] = "would be inside itself after both sides' moves"};
    const Item *holder = item->holder[view];
    bool is_nested = holder && holder->holder[view] && holder->holder[view] != output->merge->top;
    for (int kind = 0; item->conflicts; kind++) {
        if (item->conflicts & 1u << kind) {
            item->conflicts ^= (uint8_t)(1u << kind);
            const char *attribute = kind == TWO_VALUES ? item->disputed : NULL;
            trp_report(output->merge->log, TRP_ERROR, TRP_MERGE_CONFLICT,
                       (TrpLocation){output->merge->documents[OURS]->path, output->lines + 1, 1},
                       "conflict: %s%s%s%s%s %s; keep one side of the markers",
                       attribute ? attribute : "", attribute ? " of " : "",
                       describe(item->shown[view]).text, is_nested ? " in " : "",
                       is_nested ? describe(holder->shown[view]).text : "", causes[kind]);
        }
    }
}

static void write_marker(Output *output, const char *marker) {
    TrpBuffer *text = output->writer.text;
    trp_buffer_append(text, "\n", text->length > output->writer.start);
    for (; *marker == '<' && output->counted < text->length; output->counted++) {
        output->lines += text->data[output->counted] == '\n';
    }
    trp_buffer_append_text(text, marker);
    output->marker_end = text->length;
    output->writer.joined = false;
}

static void write_element(Output *output, const TrpElement *element, size_t depth) {
    TrpWriter *writer = &output->writer;
    /* These would go on with the current line, which must not be a marker's. */
    if ((element->kind == TRP_XML_TEXT || element->ends_line) && output->marker_end &&
        output->marker_end == writer->text->length) {
        trp_buffer_append(writer->text, "\n", 1);
        writer->joined = true;
    }
    trp_write_element(writer, element, depth);
}

static void write_remarks(Output *output, const TrpElement *at) {
    for (; is_remark(at); at = at->next) {
        write_element(output, at, 0);
    }
}

static bool merge_flag(bool base, bool ours, bool theirs) {
    return ours == base ? theirs : ours;
}

static void write_gap(Output *output, const Item *item, bool before_end) {
    bool blank[VERSIONS] = {false, false, false};
    for (int version = VERSIONS; version--;) {
        const TrpElement *element = item->in[version];
        blank[version] = !element     ? blank[BASE]
                         : before_end ? element->blank_line_before_end
                                      : element->blank_line_before;
    }
    if (merge_flag(blank[BASE], blank[OURS], blank[THEIRS])) {
        trp_write_blank_line(&output->writer);
    }
}

static const Place *first_shown(const Place *place, int view) {
    while (place && !(view != THEIRS && is_in_view(place, OURS)) &&
           !(view != OURS && is_in_view(place, THEIRS))) {
        place = place->next;
    }
    return place;
}

/* Where the views agree, either will do. */
static int either(int view) {
    return view == BOTH ? OURS : view;
}

static bool has_end_tag(const Item *item, int view) {
    return item->is_container && (first_shown(item->first_place, view) ||
                                  is_remark(item->shown[either(view)]->first_child));
}

static void write_opening(Output *output, Item *item, int view, size_t depth, bool is_empty) {
    const TrpElement *shown = item->shown[either(view)];
    if (view != BOTH) {
        report_conflicts(output, item, view);
    }
    write_gap(output, item, false);
    if (!item->is_container) {
        write_element(output, shown, depth);
        return;
    }
    if (trp_element_is_tag(shown)) {
        trp_write_start_tag(&output->writer, shown, depth, is_empty);
    }
    write_remarks(output, shown->first_child);
}

static void write_closing(Output *output, const Item *item, int view, size_t depth) {
    const TrpElement *shown = item->shown[either(view)];
    if (trp_element_is_tag(shown) && has_end_tag(item, view)) {
        write_gap(output, item, true);
        trp_write_end_tag(&output->writer, shown, depth);
    }
    write_remarks(output, shown->next);
}

static void write_tree(Output *output, const Place *start, int view, size_t depth);

/* The two halves of a loop are one choice, so where they are neighbours they share markers. */
static const Place *last_of_conflict(const Place *place) {
    const Place *next = first_shown(place->next, BOTH);
    bool pairs = next && is_in_view(place, OURS) != is_in_view(next, OURS) &&
                 is_in_view(place, THEIRS) != is_in_view(next, THEIRS) &&
                 place->item->place[OURS] && place->item->place[THEIRS] &&
                 next->item->place[OURS] && next->item->place[THEIRS];
    return pairs ? next : place;
}

/* Without a `last`, only the start tag of `first`. */
static void write_both_sides(Output *output, const Place *first, const Place *last, size_t depth) {
    for (int view = 0; view < SIDES; view++) {
        const Place *place = last && is_in_view(last, view) ? last : first;
        write_marker(output, view == OURS ? "<<<<<<< ours" : "=======");
        if (!last) {
            write_opening(output, place->item, view, depth, false);
        } else if (is_in_view(place, view)) {
            write_tree(output, place, view, depth);
        }
    }
    write_marker(output, ">>>>>>> theirs");
}

/* Whether more than the start tag must stand between markers. */
static bool is_split(const Item *item) {
    return item->place[OURS] != item->place[THEIRS] || (item->clashes && item->differs_below) ||
           (item->shown[OURS] != item->shown[THEIRS] &&
            (item->differs_past_start_tag || !first_shown(item->first_place, BOTH)));
}

/* For BOTH, this calls itself once for each side of a conflict, and no deeper. */
static void write_tree(Output *output, const Place *start, int view, size_t depth) {
    for (const Place *place = start;;) {
        Item *item = place->item;
        if (view == BOTH && is_split(item)) {
            const Place *first = place;
            place = last_of_conflict(first);
            write_both_sides(output, first, place, depth);
        } else {
            if (view == BOTH && item->shown[OURS] != item->shown[THEIRS]) {
                write_both_sides(output, place, NULL, depth);
            } else {
                write_opening(output, item, view, depth, !has_end_tag(item, view));
            }
            const Place *child = first_shown(item->first_place, view);
            if (child) {
                place = child;
                depth++;
                continue;
            }
            write_closing(output, item, view, depth);
        }
        const Place *next = NULL;
        while (place != start && !(next = first_shown(place->next, view))) {
            /* A place in one view only is under the holder that it has in that view. */
            int own = view != BOTH ? view : is_in_view(place, OURS) ? OURS : THEIRS;
            const Item *holder = place->item->holder[own];
            place = holder->place[own];
            write_closing(output, holder, view, --depth);
        }
        if (place == start) {
            return;
        }
        place = next;
    }
}

TrpMergeResult trp_merge_write(Merge *merge, TrpBuffer *text) {
    const TrpDocument *const *documents = merge->documents;
    bool declared =
        merge_flag(documents[BASE] && documents[BASE]->has_declaration,
                   documents[OURS]->has_declaration, documents[THEIRS]->has_declaration);
    Output output = {.merge = merge, .counted = text->length};
    output.writer = trp_writer_begin(text, declared);
    write_tree(&output, merge->top->place[OURS], BOTH, (size_t)-1); /* the root is at 0 */
    if (!trp_writer_end(&output.writer, documents[OURS])) {
        return TRP_MERGE_FAILED;
    }
    return output.marker_end ? TRP_MERGE_HAS_CONFLICTS : TRP_MERGE_CLEAN;
}
