#include "remote/element_log.h"

#include "remote/text.h"
#include "remote/text_merge.h"
#include "xml/tree.h"

enum { BLANK_LINE_BEFORE = 1, BLANK_LINE_BEFORE_END = 2, ENDS_LINE = 4 };
enum { ROOM_FOR_NEW = 32 };

/* ---- Recording ---- */

typedef struct Numbered {
    const TrpElement *element;
    uint32_t next_pending; /* a number plus one, so that touching takes no memory */
    bool is_pending, was_touched;
} Numbered;

typedef struct TrpElementLog {
    TrpAllocator allocator;
    TRP_ARRAY(Numbered) elements;
    TrpMap numbers; /* by element */
    uint32_t original_count, first_pending;
} TrpElementLog;

static bool give_number(TrpElementLog *log, const TrpElement *element, bool is_new) {
    return trp_list_reserve(&log->allocator, &log->elements, log->elements.count + 1u) &&
           trp_map_set_number(&log->allocator, &log->numbers, trp_pointer_key(element),
                              log->elements.count) &&
           trp_list_push(&log->allocator, &log->elements,
                         ((Numbered){element, .was_touched = is_new}));
}

/* Of a file that the editor created, all below the top is new. */
bool trp_element_log_start(TrpDraftFile *draft) {
    if (draft->log) {
        return true;
    }
    const TrpElement *top = draft->document->top;
    bool is_created = !draft->basis.length;
    TrpElementLog *log = draft->log = trp_new(&draft->basis.allocator, TrpElementLog);
    if (!log) {
        return false;
    }
    log->allocator = draft->basis.allocator;
    log->original_count = 1;
    for (const TrpElement *at = top; !is_created && (at = trp_element_walk(at, top)) != NULL;) {
        log->original_count++;
    }
    size_t room = (size_t)log->original_count + ROOM_FOR_NEW;
    bool done = trp_list_reserve(&log->allocator, &log->elements, room) &&
                trp_map_reserve(&log->allocator, &log->numbers, room);
    for (const TrpElement *at = top; done && log->elements.count < log->original_count;
         at = trp_element_walk(at, top)) {
        done = give_number(log, at, is_created);
    }
    if (!done) {
        trp_element_log_free(draft);
    }
    return done;
}

void trp_element_log_free(TrpDraftFile *draft) {
    TrpElementLog *log = draft->log;
    if (log) {
        trp_list_free(&log->allocator, &log->elements);
        trp_map_free(&log->allocator, &log->numbers);
        trp_delete(&draft->basis.allocator, log);
        draft->log = NULL;
    }
}

/* One that has no number yet will be met through the element that links to it. */
void trp_element_log_touch(TrpDraftFile *draft, const TrpElement *element) {
    TrpElementLog *log = draft ? draft->log : NULL;
    const TrpMapEntry *entry = log ? trp_map_find(&log->numbers, trp_pointer_key(element)) : NULL;
    Numbered *numbered = entry ? &log->elements.items[entry->number] : NULL;
    if (numbered && !numbered->is_pending) {
        *numbered = (Numbered){element, log->first_pending, true, true};
        log->first_pending = (uint32_t)entry->number + 1;
    }
}

static json_t *link_json(TrpElementLog *log, const TrpElement *target) {
    const TrpMapEntry *entry = target ? trp_map_find(&log->numbers, trp_pointer_key(target)) : NULL;
    uint64_t number = entry ? entry->number : target ? log->elements.count : 0;
    return !target || entry || give_number(log, target, true) ? json_integer((json_int_t)number)
                                                              : NULL;
}

static json_t *state_json(TrpElementLog *log, uint32_t number) {
    const TrpElement *element = log->elements.items[number].element;
    json_t *attributes = json_array();
    for (size_t i = 0; i < element->attribute_count; i++) {
        trp_json_add(&attributes, json_string(element->attributes[i].name));
        trp_json_add(&attributes, json_string(element->attributes[i].value));
    }
    int layout = element->blank_line_before * BLANK_LINE_BEFORE +
                 element->blank_line_before_end * BLANK_LINE_BEFORE_END +
                 element->ends_line * ENDS_LINE;
    json_t *state =
        json_pack("[I o o i o]", (json_int_t)number, link_json(log, element->first_child),
                  link_json(log, element->next), layout, attributes);
    if (number >= log->original_count) {
        bool is_tag = trp_element_is_tag(element);
        trp_json_add(&state, json_integer(is_tag ? 0 : element->kind - TRP_XML_OTHER));
        trp_json_add(&state, json_string(is_tag ? element->name : element->text));
        trp_json_add(&state, json_integer(element->line));
        trp_json_add(&state, json_integer(element->column));
    }
    return state;
}

json_t *trp_element_log_take(TrpDraftFile *draft, bool all) {
    if (!draft->basis.length && draft->document && !trp_element_log_start(draft)) {
        return NULL;
    }
    TrpElementLog *log = draft->log;
    json_t *states = json_array();
    if (!log) {
        return states;
    }
    uint32_t first = all ? 0 : log->elements.count;
    while (log->first_pending) {
        uint32_t number = log->first_pending - 1;
        log->first_pending = log->elements.items[number].next_pending;
        log->elements.items[number].is_pending = false;
        if (!all) {
            trp_json_add(&states, state_json(log, number));
        }
    }
    /* The list grows as links lead to new elements. */
    for (uint32_t number = first; number < log->elements.count; number++) {
        if (log->elements.items[number].was_touched) {
            trp_json_add(&states, state_json(log, number));
        }
    }
    return states;
}

/* ---- Replaying ---- */

typedef struct Replayed {
    TrpElement *element;
    json_int_t links[2]; /* its first child and its next, by number */
    bool has_links;
} Replayed;

typedef struct Replay {
    TrpDocument *document;
    TRP_ARRAY(Replayed) elements;
} Replay;

static bool add_element(Replay *replay, TrpElement *element) {
    return (element && trp_list_push(&replay->document->options.allocator, &replay->elements,
                                     ((Replayed){.element = element}))) ||
           (element && trp_out_of_memory(&replay->document->options.log));
}

static bool create_element(Replay *replay, json_t *state) {
    int kind, line, column;
    const char *words;
    json_t *skipped;
    if (json_unpack(state, "[ooooo i s i i]", &skipped, &skipped, &skipped, &skipped, &skipped,
                    &kind, &words, &line, &column) != 0 ||
        kind < 0 || kind >= TRP_XML_TOP - TRP_XML_OTHER) {
        return false;
    }
    TrpElement *element =
        kind ? trp_leaf_create(replay->document, (TrpElementKind)(TRP_XML_OTHER + kind), words,
                               strlen(words))
             : trp_tag_create(replay->document, words, NULL);
    if (element) {
        element->line = (uint32_t)line;
        element->column = (uint32_t)column;
    }
    return add_element(replay, element);
}

static bool set_attributes(TrpDocument *document, TrpElement *element, const json_t *attributes) {
    bool done = trp_element_is_tag(element) || !json_array_size(attributes);
    element->attribute_count = 0;
    for (size_t i = 0; done && i < json_array_size(attributes); i += 2) {
        const char *name = json_string_value(json_array_get(attributes, i));
        const char *value = json_string_value(json_array_get(attributes, i + 1));
        done = name && value && !trp_element_get(element, name) &&
               trp_tag_add_attribute(document, element, name, value);
    }
    return done;
}

static bool apply_state(Replay *replay, json_t *state) {
    json_int_t number, links[2];
    int layout;
    json_t *attributes;
    if (json_unpack(state, "[I I I i o]", &number, &links[0], &links[1], &layout, &attributes) !=
            0 ||
        number < 0 || number > replay->elements.count ||
        (number == replay->elements.count && !create_element(replay, state))) {
        return false;
    }
    TrpElement *element = replay->elements.items[number].element;
    replay->elements.items[number] = (Replayed){element, {links[0], links[1]}, true};
    element->blank_line_before = layout & BLANK_LINE_BEFORE;
    element->blank_line_before_end = layout & BLANK_LINE_BEFORE_END;
    element->ends_line = layout & ENDS_LINE;
    return set_attributes(replay->document, element, attributes);
}

static bool link_forwards(const Replay *replay) {
    TRP_EACH_ITEM (each, replay->elements) {
        TrpElement *element = each->element, **links[] = {&element->first_child, &element->next};
        element->parent = element->previous = element->last_child = NULL;
        for (size_t i = 0; each->has_links && i < TRP_COUNT(links); i++) {
            if (each->links[i] < 0 || each->links[i] >= replay->elements.count) {
                return false;
            }
            *links[i] = each->links[i] ? replay->elements.items[each->links[i]].element : NULL;
        }
    }
    return true;
}

/* False unless the forward links make a tree, in which nothing is reached twice. */
static bool link_backwards(TrpElement *top) {
    for (TrpElement *at = top; at; at = trp_element_walk(at, top)) {
        for (TrpElement *child = at->first_child; child; child = child->next) {
            if (child->parent || (at != top && !trp_element_is_tag(at))) {
                return false;
            }
            child->parent = at;
            child->previous = at->last_child;
            at->last_child = child;
        }
    }
    return !top->next;
}

bool trp_element_log_replay(const TrpBuffer *basis, const json_t *states,
                            const TrpFileOptions *options, TrpBuffer *text) {
    if (!json_array_size(states)) {
        trp_buffer_append(text, trp_buffer_text(basis), basis->length);
        return !text->failed || trp_out_of_memory(&options->log);
    }
    Replay replay = {.document = basis->length
                                     ? trp_document_parse(NULL, basis->data, basis->length, options)
                                     : trp_document_create_empty(NULL, options)};
    TrpElement *top = replay.document ? replay.document->top : NULL;
    bool done = top != NULL;
    for (TrpElement *at = top; done && at; at = trp_element_walk(at, top)) {
        done = add_element(&replay, at);
    }
    for (size_t i = 0; done && i < json_array_size(states); i++) {
        done = apply_state(&replay, json_array_get(states, i));
    }
    done = done && link_forwards(&replay) && link_backwards(top) &&
           (basis->length ? trp_text_merge(basis, replay.document, text)
                          : trp_document_write(replay.document, text));
    trp_list_free(&options->allocator, &replay.elements);
    trp_document_free(replay.document);
    return done;
}
