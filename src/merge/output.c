/* Writing the two views as one text, and naming the conflicts. */
#include "merge/markers.h"
#include "merge/model.h"
#include "xml/writer.h"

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
        [LOOP] = "would be inside itself after both sides' moves",
        [TWO_SETTLEMENTS] = "was in conflict before, and each side settled that differently",
        [TWO_PAINTINGS] = "holds tiles that the two sides changed in ways that do not fit together",
        [RENUMBERED_TILES] =
            "was changed on one side, while the other changed the tilesets under it"};
    const Item *holder = item->holder[view];
    bool is_nested = holder && holder->holder[view] && holder->holder[view] != output->merge->top;
    for (int kind = 0; item->conflicts; kind++) {
        if (item->conflicts & 1u << kind) {
            item->conflicts ^= (uint16_t)(1u << kind);
            const char *attribute = kind == TWO_VALUES ? item->disputed : NULL;
            trp_report(output->merge->log, TRP_ERROR, TRP_MERGE_CONFLICT,
                       (TrpLocation){output->merge->scratch->path, output->lines + 1, 1},
                       "conflict: %s%s%s%s%s %s; keep one side of the markers",
                       attribute ? attribute : "", attribute ? " of " : "",
                       describe(item->shown[view]).text, is_nested ? " in " : "",
                       is_nested ? describe(holder->shown[view]).text : "", causes[kind]);
        }
    }
}

static void write_marker(Output *output, TrpMarker marker) {
    TrpBuffer *text = output->writer.text;
    trp_buffer_append(text, "\n", text->length > output->writer.start);
    for (; marker == TRP_MARKER_OURS && output->counted < text->length; output->counted++) {
        output->lines += text->data[output->counted] == '\n';
    }
    trp_marker_write(text, marker, output->merge->marker_size);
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

static bool is_reordered(const Place *place) {
    return place && place->item->is_misordered;
}

/* The two halves of a loop are one choice, so where they are neighbours they share markers. So do
 * neighbours whose order is in dispute. */
static const Place *last_of_conflict(const Place *place) {
    const Place *next = first_shown(place->next, BOTH);
    if (is_reordered(place) && is_reordered(next)) {
        for (; is_reordered(next); next = first_shown(next->next, BOTH)) {
            place = next;
        }
        return place;
    }
    bool pairs = next && is_in_view(place, OURS) != is_in_view(next, OURS) &&
                 is_in_view(place, THEIRS) != is_in_view(next, THEIRS) &&
                 place->item->place[OURS] && place->item->place[THEIRS] &&
                 next->item->place[OURS] && next->item->place[THEIRS];
    return pairs ? next : place;
}

/* Without a `last`, only the start tag of `first`. */
static void write_both_sides(Output *output, const Place *first, const Place *last, size_t depth) {
    for (int view = 0; view < SIDES; view++) {
        write_marker(output, view == OURS ? TRP_MARKER_OURS : TRP_MARKER_THEIRS);
        if (!last) {
            write_opening(output, first->item, view, depth, false);
        }
        for (const Place *place = first; last && place != last->next; place = place->next) {
            if (is_in_view(place, view)) {
                write_tree(output, place, view, depth);
            }
        }
    }
    write_marker(output, TRP_MARKER_END);
}

static void write_children(Output *output, const TrpElement *from, const TrpElement *end,
                           size_t depth) {
    for (const TrpElement *at = from; at != end; at = at->next) {
        if (at->blank_line_before && !at->ends_line) {
            trp_write_blank_line(&output->writer);
        }
        write_element(output, at, depth);
    }
}

static bool holds_only_tags_and_comments(const TrpElement *element) {
    const TrpElement *at = element->first_child;
    while (at && at->kind != TRP_XML_TEXT) {
        at = at->next;
    }
    return element->first_child && !at;
}

/* Whether it is an array or a struct whose views differ only in their children. */
static bool differs_inside(const Item *item) {
    const TrpElement *ours = item->shown[OURS], *theirs = item->shown[THEIRS];
    return item->place[OURS] == item->place[THEIRS] && !item->takes_sides &&
           !item->differs_past_start_tag && trp_schema[ours->kind].has_value &&
           trp_element_equal_alone(ours, theirs) && holds_only_tags_and_comments(ours) &&
           holds_only_tags_and_comments(theirs);
}

static bool same_child(const TrpElement *ours, const TrpElement *theirs) {
    return ours && theirs && ours->ends_line == theirs->ends_line &&
           trp_element_equal(ours, theirs);
}

/* The children that both views start and end with stay outside the markers. */
static void write_disputed_children(Output *output, Item *item, size_t depth) {
    const TrpElement *const *shown = item->shown;
    const TrpElement *first[SIDES] = {shown[OURS]->first_child, shown[THEIRS]->first_child};
    const TrpElement *end[SIDES] = {NULL, NULL};
    for (const TrpElement *ours = first[OURS], *theirs = first[THEIRS]; same_child(ours, theirs);) {
        ours = ours->next;
        theirs = theirs->next;
        if (!is_remark(ours) && !is_remark(theirs)) {
            first[OURS] = ours;
            first[THEIRS] = theirs;
        }
    }
    for (const TrpElement *ours = shown[OURS]->last_child, *theirs = shown[THEIRS]->last_child;
         end[OURS] != first[OURS] && end[THEIRS] != first[THEIRS] && same_child(ours, theirs);
         ours = ours->previous, theirs = theirs->previous) {
        if (!is_remark(ours)) {
            end[OURS] = ours;
            end[THEIRS] = theirs;
        }
    }
    write_gap(output, item, false);
    trp_write_start_tag(&output->writer, shown[OURS], depth, false);
    write_children(output, shown[OURS]->first_child, first[OURS], depth + 1);
    for (int view = 0; view < SIDES; view++) {
        write_marker(output, view == OURS ? TRP_MARKER_OURS : TRP_MARKER_THEIRS);
        report_conflicts(output, item, view);
        write_children(output, first[view], end[view], depth + 1);
    }
    write_marker(output, TRP_MARKER_END);
    write_children(output, end[OURS], NULL, depth + 1);
    trp_write_end_tag(&output->writer, shown[OURS], depth);
    write_remarks(output, shown[OURS]->next);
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
        if (view == BOTH && is_split(item) && differs_inside(item)) {
            write_disputed_children(output, item, depth);
        } else if (view == BOTH && is_split(item)) {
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
    if (!trp_writer_end(&output.writer, merge->scratch)) {
        return TRP_MERGE_FAILED;
    }
    return output.marker_end ? TRP_MERGE_HAS_CONFLICTS : TRP_MERGE_CLEAN;
}
